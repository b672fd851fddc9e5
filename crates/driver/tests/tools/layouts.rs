//! The layout that Gyre takes a triple to imply is the one that LLVM gives it.

use gyre::Document;
use gyre::ir::{AddressSpace, Module};

use crate::Desk;

const ARCHITECTURES: &str = "x86_64 amd64 i386 i486 i586 i686 aarch64 arm64 riscv64 riscv32 \
    loongarch64 powerpc64le wasm32";
const SYSTEMS: &str = "unknown-linux-gnu linux-android unknown-linux-gnux32 linux-gnu_ilp32 \
    unknown-freebsd unknown-openbsd apple-macosx apple-watchos pc-windows-msvc pc-windows-gnu \
    unknown-elf unknown-emscripten unknown-wasi pc-elfiamcu ibm-aix";
const TYPES: &str = "i1, i8, i16, i32, i64, i128, half, float, double, x86_fp80, fp128, \
    <2 x i32>, <4 x i32>, <8 x i32>, {}, ptr, ptr addrspace(10), ptr addrspace(270)";

/// All that passes can ask of a layout.
fn answers(triple: &str, layout: &str) -> Option<String> {
    let text = format!("{layout}\ntarget triple = \"{triple}\"\n@g = external global {{{TYPES}}}");
    let document = Document::parse(text).unwrap();
    let module: &Module = document.module();
    let layout = module.layout()?;
    let all = module.global(module.find_named(b"g").unwrap()).value_type;
    let fields = module.types().as_struct(all).unwrap().fields.iter();
    let types: Vec<_> = fields.map(|&ty| (layout.alloc_size(ty), layout.align(ty))).collect();
    let spaces = [0, 1, 10, 270].map(AddressSpace);
    let spaces = spaces.map(|it| (layout.index_width(it), layout.is_integral(it)));
    Some(format!("{types:?} {spaces:?} {:?} {}", layout.native_widths(), layout.is_big_endian()))
}

#[test]
fn implied_layouts_are_llvms() {
    let (desk, mut known, mut wrong) = (Desk::with("in.ll", ""), 0, Vec::new());
    for architecture in ARCHITECTURES.split_whitespace() {
        for system in SYSTEMS.split_whitespace() {
            let triple = format!("{architecture}-{system}");
            let Some(implied) = answers(&triple, "") else { continue };
            let (_, text) =
                crate::attempt(&mut desk.command("opt-22", &format!("-S -mtriple={triple} in.ll")));
            // LLVM refuses some pairs of an architecture and a system.
            if let Some(layout) = text.lines().find(|line| line.starts_with("target datalayout")) {
                if Some(implied) != answers(&triple, layout) {
                    wrong.push(format!("{triple}: {layout}"));
                }
                known += 1;
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(known > 100, "only {known} triples were compared");
}
