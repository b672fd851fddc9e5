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
    desk.run(OPT, "-f in.ll -o forced");
    assert!(desk.read("forced").starts_with(b"BC"));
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

#[test]
fn several_modules_are_refused() {
    let desk = Desk::with("in.ll", ODD_NAMES);
    for triple in ["x86_64-linux-gnu", "arm64-apple-macosx"] {
        let source = "struct Shape { virtual int sides(); }; int Shape::sides() { return 3; }";
        desk.write("shape.cpp", source);
        desk.run("clang-22", &format!("--target={triple} -c -emit-llvm shape.cpp -o one.bc"));
        desk.run(OPT, "one.bc -disable-output");
    }
    desk.run("clang-22", "-O1 -flto=thin -fwhole-program-vtables -c shape.cpp -o two.bc");
    desk.write("none.bc", b"BC\xC0\xDE");
    let (before, listing) = (desk.read("two.bc"), desk.run("ls", "-A"));
    for (program, arguments, part) in [
        (OPT, "-O2 two.bc -o two.bc", "two.bc: it is bitcode with 2 modules"),
        (CHECK, "two.bc in.ll", "two.bc: it is bitcode with 2 modules"),
        (OPT, "none.bc -o two.bc", "cannot read none.bc"),
    ] {
        let (is_success, text) = attempt(&mut desk.command(program, arguments));
        assert!(!is_success && text.contains(part), "{text}");
    }
    assert_eq!((desk.read("two.bc"), desk.run("ls", "-A")), (before, listing));
}

/// ThinLTO renames each `count` by its module's hash, and imports by what the summary lists.
#[test]
fn thin_lto_gets_a_new_summary_and_hash() {
    let part = |name| {
        format!(
            "int gone(void); static int count; int {name}(void) {{ int n = 0; return n ? gone() : ++count; }}"
        )
    };
    let desk = Desk::with("main.c", "int x(void), y(void); int main(void) { return x() - y(); }");
    desk.write("x.c", part("x"));
    desk.write("y.c", part("y"));
    for name in ["main", "x", "y"] {
        let flags = "-Xclang -disable-O0-optnone -flto=thin -fno-pic -c";
        desk.run("clang-22", &format!("{flags} {name}.c -o {name}.bc"));
        desk.run(OPT, &format!("-O2 {name}.bc -o {name}.bc"));
    }
    let text = desk.run("llvm-dis-22", "x.bc -o -");
    assert_has(&text, &["^0 = module:", "insts: 4,"]);
    assert!(!text.contains("hash: (0, 0") && !text.contains("calls: "), "{text}");
    let symbols = "-r main.bc,main,plx -r main.bc,x,l -r main.bc,y,l -r x.bc,x,pl -r y.bc,y,pl";
    desk.run("llvm-lto2-22", &format!("run main.bc x.bc y.bc -o part {symbols}"));
    desk.run("clang-22", "-no-pie part.1 part.2 part.3 -o program");
    desk.run("env", "./program");
}
