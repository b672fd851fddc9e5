//! `--explain` speaks of the lines and names of C and Rust programs.

use crate::{Desk, OPT, assert_has};

#[test]
fn c() {
    let desk = Desk::with("kernels.c", include_str!("inputs/kernels.c"));
    let explain = |flags: &str| {
        desk.run("clang-22", &format!("-g -S -emit-llvm {flags} kernels.c"));
        desk.run(OPT, "-O2 --explain=all -disable-output kernels.ll")
    };
    assert_has(&explain("-O0"), &["warning: no loop was optimized"]);
    // Both of that warning's remedies work.
    for flags in ["-O2 -Xclang -disable-llvm-passes", "-O0 -Xclang -disable-O0-optnone"] {
        let parts = [
            "@sum\n  loop at kernels.c:5:3: runs count times\n",
            "loop at kernels.c:11:3: trip count unknown: an exit depends on a load at kernels.c:11:",
            "- licm: a load stays: it may be changed by the store to out at kernels.c:12:",
        ];
        assert_has(&explain(flags), &parts);
    }
}

#[test]
fn rust() {
    let desk = Desk::with("kernels.rs", include_str!("inputs/kernels.rs"));
    desk.run(
        "rustc",
        "-g -O -Cno-prepopulate-passes -Clink-dead-code --crate-type=lib --emit=llvm-ir kernels.rs",
    );
    let text = desk.run(
        OPT,
        "-O2 --explain -disable-output -filter-print-funcs=bump,kernels::total kernels.ll",
    );
    let parts = [
        "kernels::bump\n  loop at kernels.rs:4:",
        ": runs 4 times",
        "kernels::total\n  loop at kernels.rs:10:",
        ", in macros.rs:",
    ];
    assert_has(&text, &parts);
}
