//! Whether the caller's processor can do all that the callee's can.
//!
//! rustc lists only the features that a function asks for. So `_mm_movemask_epi8` has `+sse2`, and
//! its caller has no list at all, although its `target-cpu` has that feature.

use gyre_ir::Function;
use gyre_pass::Callee;
use gyre_target::Target;

/// On other targets a feature may be a mode, such as Thumb, and not only an addition.
const ADDITIVE: [&str; 8] = ["x86_64", "i386", "i586", "i686", "aarch64", "arm64", "riscv", "wasm"];

/// The features of x86's vector units, each of which a processor has with all before it.
const X86_FEATURES: [&str; 9] =
    ["sse", "sse2", "sse3", "ssse3", "sse4.1", "sse4.2", "crc32", "avx", "avx2"];

pub(crate) fn has_features(caller: &Function, callee: &Callee) -> bool {
    let sets = [caller.attributes(), callee.body.attributes()];
    let [outer_cpu, inner_cpu] = sets.map(|set| set.string(b"target-cpu").unwrap_or_default());
    let [outer, inner] = sets.map(|set| set.string(b"target-features").unwrap_or_default());
    if (outer_cpu, outer) == (inner_cpu, inner) {
        return true;
    }
    let triple = caller.module().triple();
    let removes_any = named(outer, b'-').next().is_some() || is_named(outer, b'+', b"soft-float");
    let implied = if removes_any { &[] } else { features_of_cpu(triple, outer_cpu) };
    let is_covered = |list: &[u8], other: &[u8]| {
        named(list, b'+').all(|feature| {
            is_named(other, b'+', feature) || implied.iter().any(|it| it.as_bytes() == feature)
        })
    };
    // With other features, the callee's own calls might pass vectors in other registers.
    let is_same = || {
        outer_cpu == inner_cpu && is_covered(outer, inner) && named(inner, b'-').next().is_none()
    };
    ADDITIVE.iter().any(|name| triple.starts_with(name))
        && (outer_cpu == inner_cpu || matches!(inner_cpu, b"" | b"generic" | b"x86-64"))
        && is_covered(inner, outer)
        && named(outer, b'-').all(|feature| is_named(inner, b'-', feature))
        && (!callee.summary.passes_vectors || is_same())
}

/// Features that a processor has without being told.
fn features_of_cpu(triple: &str, cpu: &[u8]) -> &'static [&'static str] {
    match Target::of_triple(triple).vector_unit(cpu, b"").map(|unit| unit.name) {
        Some("sse2") => &X86_FEATURES[..2],
        Some("sse4.1") => &X86_FEATURES[..5],
        Some("avx2" | "avx512") => &X86_FEATURES,
        Some("neon") => &["fp-armv8", "neon"],
        _ => &[],
    }
}

/// The features that have this sign in a list of `target-features`.
fn named(list: &[u8], sign: u8) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == b',').filter_map(move |it| it.strip_prefix(&[sign]))
}

/// Whether the last mention of a feature has this sign. rustc keeps the mentions that it overrides.
fn is_named(list: &[u8], sign: u8, feature: &[u8]) -> bool {
    let mut mentions = list.rsplit(|&byte| byte == b',').filter_map(<[u8]>::split_first);
    mentions.find(|it| it.1 == feature).is_some_and(|it| *it.0 == sign)
}
