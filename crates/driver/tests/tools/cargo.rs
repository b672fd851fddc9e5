//! `cargo gyre`, on a project with a proc macro, a build script, C code and unwinding.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::{Desk, assert_has, attempt, succeed};

const CARGO_GYRE: &str = env!("CARGO_BIN_EXE_cargo-gyre");

/// `numbers` is outside the workspace's folder, as a registry's crate is.
const FILES: [(&str, &str); 8] = [
    (
        "app/Cargo.toml",
        "[package]\nname = 'app'\nedition = '2024'\n[workspace]\n[profile.release]\nlto = true\n\
         [dependencies]\nnumbers.path = '../numbers'\nanswer.path = '../answer'\n",
    ),
    (
        "app/src/main.rs",
        r#"#[inline(never)]
fn total(values: &[u32]) -> u32 {
    let mut total = 0;
    for value in values { total += value }
    total
}
fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    let caught = std::panic::catch_unwind(|| numbers::squares(0)).is_err();
    println!("{} {caught} {} {}", total(&numbers::squares(4)), answer::answer!(), cfg!(flagged));
}
#[test]
fn adds() { assert_eq!(total(&numbers::squares(3)), 5) }
"#,
    ),
    (
        "numbers/Cargo.toml",
        "[package]\nname = 'numbers'\nedition = '2024'\n[lib]\ncrate-type = ['lib']\n",
    ),
    (
        "numbers/build.rs",
        r#"fn main() {
    let out = std::env::var("OUT_DIR").unwrap();
    let script = "cd \"$OUT_DIR\" && clang-22 -c \"$OLDPWD/square.c\" && ar rc libsquare.a square.o";
    assert!(std::process::Command::new("sh").args(["-c", script]).status().unwrap().success());
    println!("cargo::rustc-link-search={out}\ncargo::rustc-link-lib=static=square");
}"#,
    ),
    ("numbers/square.c", "unsigned square(unsigned x) { return x * x; }\n"),
    (
        "numbers/src/lib.rs",
        r#"unsafe extern "C" { safe fn square(x: u32) -> u32; }
#[inline(never)]
pub fn squares(count: u32) -> Vec<u32> {
    assert!(count > 0);
    (0..count).map(|x| square(x)).collect()
}"#,
    ),
    (
        "answer/Cargo.toml",
        "[package]\nname = 'answer'\nedition = '2024'\n[lib]\nproc-macro = true\n",
    ),
    (
        "answer/src/lib.rs",
        "use proc_macro::TokenStream as Tokens;\n\
         #[proc_macro] pub fn answer(_: Tokens) -> Tokens { \"42\".parse().unwrap() }",
    ),
];

fn project() -> Desk {
    let desk = Desk::with("rust-toolchain.toml", include_str!("../../../../rust-toolchain.toml"));
    for (name, text) in FILES {
        fs::create_dir_all(desk.0.path().join(name).parent().unwrap()).unwrap();
        desk.write(name, text);
    }
    desk
}

/// A project whose one crate has this one source.
fn lone_crate(name: &str, source: &str) -> Desk {
    let desk = project();
    desk.write("app/Cargo.toml", "[package]\nname = 'app'\nedition = '2024'\n[workspace]\n");
    desk.run("rm", "app/src/main.rs");
    desk.write(&format!("app/src/{name}"), source);
    desk
}

fn cargo_gyre(desk: &Desk, arguments: &str) -> Command {
    let mut command = desk.command(CARGO_GYRE, &format!("gyre {arguments}"));
    command.current_dir(desk.0.path().join("app")).env_remove("CARGO_TARGET_DIR");
    command.env("RUSTFLAGS", "--cfg flagged -Aunexpected_cfgs").env("CARGO_TERM_COLOR", "never");
    command
}

#[test]
fn runs_and_tests_with_cargos_cache() {
    let desk = project();
    let run = |arguments| succeed(&mut cargo_gyre(&desk, arguments));
    assert_has(&run("run"), &["14 true 42 true\n", "app: LTO is off", "target/gyre/release/app"]);
    assert!(!run("build").contains("Compiling"));
    let tested = run("test -- adds");
    assert_has(&tested, &["1 passed"]);
    assert!(!tested.contains("Compiling numbers"));
    let flagged = succeed(cargo_gyre(&desk, "build").env("GYREFLAGS", "-pass-remarks=loop-rotate"));
    assert_has(&flagged, &["Compiling numbers", "squares", "rotated"]);
    assert!(!flagged.contains("Compiling answer"));
}

#[test]
fn explains_only_the_workspaces_crates() {
    let desk = project();
    let run = |arguments| succeed(&mut cargo_gyre(&desk, arguments));
    run("build");
    for _ in ["when it is built", "and from the cache"] {
        let explained = run("explain -- --report=app.html");
        assert_has(&explained, &["app::total", "src/main.rs:4:"]);
        assert!(!explained.contains("numbers"), "{explained}");
    }
    assert_has(&String::from_utf8_lossy(&desk.read("app/app.html")), &["app::total"]);
}

#[test]
fn libraries_for_c_hold_machine_code() {
    let desk = project();
    desk.write(
        "app/src/main.rs",
        "#[unsafe(no_mangle)] extern \"C\" fn third() -> u32 { numbers::squares(3)[2] }",
    );
    let library = "[lib]\npath = 'src/lib.rs'\ncrate-type = ['staticlib', 'cdylib']\n";
    desk.write("app/Cargo.toml", FILES[0].1.to_owned() + library);
    desk.run("mv", "app/src/main.rs app/src/lib.rs");
    succeed(&mut cargo_gyre(&desk, "build --target-dir=../built"));
    desk.write("main.c", "int third(void); int main(void) { return third() != 4; }");
    for library in ["libapp.a", "libapp.so"] {
        desk.run("clang-22", &format!("main.c built/gyre/release/{library}"));
        desk.run("env", "./a.out");
    }
}

/// Only the loader uses these internal items, and each needs a section of its own.
const UNSEEN_USES: &str = r#"use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
static COUNT: AtomicU32 = AtomicU32::new(0);
extern "C" fn count() { COUNT.fetch_add(1, Relaxed); }
#[used]
#[unsafe(link_section = ".init_array")]
static FIRST: extern "C" fn() = count;
#[unsafe(no_mangle)]
extern "C" fn never_called() {}
fn main() { println!("counted {}", COUNT.load(Relaxed)); }
"#;

#[test]
fn rustcs_back_end_and_llc_keep_what_is_used_and_no_more() {
    let desk = lone_crate("main.rs", UNSEEN_USES);
    let script =
        "#!/bin/sh\n[ \"$1\" = --print=target-libdir ] && echo /nowhere || exec rustc \"$@\"\n";
    desk.write("script", script);
    desk.run("install", "script rustc-without-lld");
    for (rustc, has_lld) in
        [("rustc".into(), true), (desk.0.path().join("rustc-without-lld"), false)]
    {
        let mut run = cargo_gyre(&desk, &format!("run --target-dir=../{has_lld}"));
        assert_has(&succeed(run.env("RUSTC", rustc)), &["counted 1\n"]);
        let symbols = desk.run("llvm-nm-22", &format!("--debug-syms {has_lld}/gyre/release/app"));
        assert!(!symbols.contains("never_called"));
        // This is lld's name for the source of an object.
        assert_eq!(symbols.contains("ld-temp.o"), has_lld);
    }
}

/// Only the assembly uses `local`, and other objects define the rest of its symbols.
const ASSEMBLY: &str = r#"extern "C" fn local() {}
std::arch::global_asm!(
    ".globl pulled_in", ".hidden private", ".protected bound", ".weak optional",
    ".pushsection .data", ".dc.a private, bound, optional, {}", ".popsection", sym local,
);
"#;

#[test]
fn assembly_gives_the_symbols_that_it_gives_under_cargo() {
    let desk = lone_crate("lib.rs", ASSEMBLY);
    succeed(&mut cargo_gyre(&desk, "build --target-dir=../built"));
    desk.run("cargo", "build --release --manifest-path=app/Cargo.toml --target-dir=built");
    let [ours, theirs] = ["built/gyre", "built"].map(|folder| {
        let table = desk.run("llvm-readelf-22", &format!("-s {folder}/release/libapp.rlib"));
        let rows = table.lines().filter(|row| row.contains(" UND "));
        // The first three columns are a symbol's number, value and size.
        rows.map(|row| row.split_whitespace().skip(3).collect::<Vec<_>>().join(" "))
            .collect::<BTreeSet<_>>()
    });
    assert!(ours.contains("NOTYPE GLOBAL HIDDEN UND private"), "{ours:?}");
    assert_eq!(ours, theirs);
}

#[test]
fn a_library_is_the_same_in_each_build() {
    let desk = lone_crate("lib.rs", "pub fn name() -> String { file!().to_uppercase() }");
    let build = |folder: &str, flags: &str| {
        desk.run("rm", &format!("-rf {folder}"));
        succeed(
            cargo_gyre(&desk, &format!("build --target-dir=../{folder}")).env("RUSTFLAGS", flags),
        );
        desk.read(&format!("{folder}/gyre/release/libapp.rlib"))
    };
    assert!(build("here", "") == build("here", ""));
    let remapped = "--remap-path-prefix=src=sources";
    assert!(build("here", remapped) == build("there", remapped));
}

#[test]
fn the_module_of_a_failed_build_is_not_used_again() {
    let desk = lone_crate("main.rs", "");
    let source = "unsafe extern \"C\" { safe fn absent(); } fn main() { absent() }";
    for command in ["build", "explain"] {
        desk.write("app/src/main.rs", source);
        let (is_success, text) = attempt(&mut cargo_gyre(&desk, "build"));
        assert!(!is_success && text.contains("linking with"), "{text}");
        desk.write("app/src/main.rs", format!("fn main() {{ println!(\"after {command}\") }}"));
        succeed(&mut cargo_gyre(&desk, command));
        assert_eq!(desk.run("env", "app/target/gyre/release/app"), format!("after {command}\n"));
    }
}

#[test]
fn builds_under_a_wrapper_and_with_spaces_in_its_folders() {
    let desk = project();
    let spaced = desk.0.path().join("two words");
    fs::create_dir(&spaced).unwrap();
    for (variable, value) in [("RUSTC_WRAPPER", "env".into()), ("TMPDIR", spaced)] {
        let mut run = cargo_gyre(&desk, "run --target-dir");
        run.arg(desk.0.path().join(&value));
        assert_has(&succeed(run.env(variable, value)), &["14 true 42 true\n"]);
    }
}

#[test]
fn rustcs_options_for_the_optimizer_hold() {
    let source = "#[inline(never)] fn total(values: &[u32]) -> u32 { values.iter().sum() }
        #[inline(never)] fn add(a: &mut [u32; 4], b: &[u32; 4]) {
            a[0] += b[0]; a[1] += b[1]; a[2] += b[2]; a[3] += b[3];
        }
        fn main() { std::hint::black_box((total as fn(&_) -> _, add as fn(&mut _, &_))); }";
    let desk = lone_crate("main.rs", source);
    let build = |flags: &str| {
        let mut build = cargo_gyre(&desk, "build");
        succeed(build.env("RUSTFLAGS", flags).env("GYREFLAGS", "-stats"))
    };
    let passes = ["loop-vectorize", "slp-vectorizer"];
    let ran = |flags| {
        let said = build(flags);
        passes.map(|pass| said.contains(pass))
    };
    assert_eq!(ran("-Cno-vectorize-loops"), [false, true]);
    assert_eq!(ran("-Cno-vectorize-slp"), [true, false]);
    assert_has(&build("-Cremark=inline"), &["not Gyre, for LLVM's remarks", "inlined into"]);
    assert_has(&build("-Cno-prepopulate-passes"), &["not Gyre, for the passes"]);
}

#[test]
fn coverage_gets_llvms_passes_and_bad_flags_stop_the_build() {
    let desk = project();
    let mut covered = cargo_gyre(&desk, "run");
    covered.env("RUSTFLAGS", "-Cinstrument-coverage").env("LLVM_PROFILE_FILE", "run.profraw");
    assert_has(&succeed(&mut covered), &["app: using LLVM's optimizer, not Gyre, for coverage"]);
    assert!(!desk.read("app/run.profraw").is_empty());
    let (is_success, text) = attempt(cargo_gyre(&desk, "build").env("GYREFLAGS", "-o out.ll"));
    assert!(!is_success && !text.contains("Compiling"));
    assert_has(&text, &["GYREFLAGS cannot name"]);
}
