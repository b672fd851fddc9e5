//! Bitcode goes in and out through LLVM's tools.

use crate::{CHECK, Desk, ODD_NAMES, OPT, assert_has, attempt};

#[test]
fn bitcode_is_optimized_as_text_is() {
    let desk = Desk::with("in.ll", ODD_NAMES);
    desk.run("llvm-as-22", "in.ll -o in.bc");
    desk.run(OPT, "-O2 in.bc -o out.bc");
    assert!(desk.read("out.bc").starts_with(b"BC"));
    assert_has(&desk.run("llvm-dis-22", "out.bc -o -"), &["%more.guard = icmp"]);
    assert_has(&desk.run(CHECK, "in.bc out.bc"), &["checked 4 of 4 changed functions: 0 with"]);
    desk.run(OPT, "-S in.bc -o text.bc");
    assert_has(&String::from_utf8_lossy(&desk.read("text.bc")), &["define void @null"]);
}

#[test]
fn a_failure_says_what_to_do_and_keeps_the_old_file() {
    let desk = Desk::with("in.ll", ODD_NAMES);
    desk.write("out.bc", "old");
    desk.write("torn.bc", b"BC\xC0\xDE12");
    let complaint = |command: &mut std::process::Command| {
        let (is_success, text) = attempt(command);
        assert!(!is_success && desk.read("out.bc") == b"old", "{text}");
        text
    };
    let without_llvm =
        |arguments| complaint(desk.command(OPT, arguments).env("PATH", desk.0.path()));
    assert_has(
        &without_llvm("in.ll -o out.bc"),
        &["cannot write out.bc", "llvm-as", "install llvm-22"],
    );
    assert_has(&without_llvm("torn.bc"), &["cannot read torn.bc", "llvm-dis", "install llvm-22"]);
    let torn = complaint(&mut desk.command(OPT, "torn.bc -o out.bc"));
    assert_has(&torn, &["cannot read torn.bc: llvm-dis failed"]);
}
