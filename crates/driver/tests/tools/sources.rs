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
            "sum\n  loop at kernels.c:5:3: runs count times\n",
            "loop at kernels.c:11:3: trip count unknown: an exit depends on `",
            "- licm: a load stays: it may be changed by the store to `out` at kernels.c:12:",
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
        ", in ",
    ];
    assert_has(&text, &parts);
}

#[test]
fn cpp_names_copies_and_advice() {
    let desk = Desk::with("words.cpp", include_str!("inputs/words.cpp"));
    desk.run(
        "clang-22",
        "-g -O2 -march=x86-64 -Xclang -disable-llvm-passes -S -emit-llvm words.cpp",
    );
    let text = desk.run(OPT, "-O3 --explain -disable-output words.ll");
    let parts = [
        "inlined at words.cpp:15:41: runs count times\n",
        "to compute `sum` at words.cpp:12:50\n",
        "2 more copies of this loop end the same way\n",
        "loop at words.cpp:19:3: runs rounds times\n",
        "loop at words.cpp:23:3: runs grid->width times\n",
        "read ahead in `in` at words.cpp:29:36\n",
        "loop at words.cpp:35:10, in accumulate: trip count known on entry\n",
        "try: if rounding may differ, compile with -ffast-math\n",
        "out.push_back(i);\n         |                                 ^^^^^^^^^^^^\n    try: if the final size",
        "^^^^^^^^^^^^^^^^\n    try: if the function is small, define it in a header",
        "try: if the loop does not change the result, make the call once",
        // The copy of the outer loop for `taps <= 0` is no part of its outcome.
        "loop at words.cpp:51:3: runs width times\n    vectorized as an outer loop: 32 iterations at once, in vectors of 4\n",
        "a fill became one memset; ",
    ];
    assert_has(&text, &parts);
    assert_eq!(text.matches("loop at words.cpp:12:3").count(), 1, "{text}");
    assert!(!text.contains(['%', '@']) && !text.contains(".h:"), "{text}");
}

#[test]
fn rust_names_instances_and_advice() {
    let desk = Desk::with("words.rs", include_str!("inputs/words.rs"));
    let flags = "-g -O -Cno-prepopulate-passes -Ccodegen-units=1 --crate-type=lib --emit=llvm-ir";
    desk.run("rustc", &format!("{flags} words.rs"));
    let text = desk.run(OPT, "-O2 --explain -disable-output words.ll");
    let parts = [
        "runs bytes.len() times\n    not vectorized; 1 check remains, at words.rs:5:9\n",
        "try: index an array of fixed size",
        "an exit depends on `span`, which",
        ": runs span times\n",
        "words::total<u32>\n  loop at words.rs:22:19, in fold: runs values.len() times\n    vectorized",
        "words::total<f32>\n",
        "try: if rounding may differ, keep 8 running values",
        // That advice is not given again once it has been followed.
        "runs values.len() / 8 times\n    not vectorized, but each iteration uses vectors\n    loop",
    ];
    assert_has(&text, &parts);
}

#[test]
fn a_file_with_only_a_librarys_loops_says_so() {
    let source = "#include <algorithm>\nvoid order(int *a, int n) { std::make_heap(a, a + n); }\n";
    let desk = Desk::with("heap.cpp", source);
    desk.run("clang-22", "-g -O2 -Xclang -disable-llvm-passes -S -emit-llvm heap.cpp");
    let explain = |flag| desk.run(OPT, &format!("-passes=sroa {flag} -disable-output heap.ll"));
    assert_eq!(
        explain("--explain"),
        "note: only libraries' loops are left; --explain=all tells of them\n"
    );
    assert_has(&explain("--explain=all"), &["stl_heap.h:"]);
}
