//! What is refused, and where.

use gyre_ir_text::{Document, ErrorKind, Limit, limits};

use crate::{MODULES, reprint};

/// Checks the message, and that the fault starts at the `¦`.
#[track_caller]
fn check(marked: &str, message: &str) {
    let error = reprint(marked.replace('¦', "")).expect_err(marked);
    assert_eq!(
        (Some(error.span().start), &*error.to_string()),
        (marked.find('¦'), message),
        "{marked}"
    );
}

#[track_caller]
fn check_body(marked: &str, message: &str) {
    check(&format!("@g = global i8 0 define void @f(i32 %a, ptr %p) {{ {marked} }}"), message);
}

#[test]
fn a_position_counts_lines_and_characters() {
    let error = reprint("; é\r\n@\"é\" = global i8 @nothing").unwrap_err();
    assert_eq!(error.position().to_string(), "2:18");
    assert_eq!(&error.text()[error.span()], b"@nothing");
}

#[test]
fn undefined_names() {
    check("@a = global [1 x ptr] [ptr ¦@b]", "`@b` is not defined");
    check("!0 = !{ptr ¦@b}", "`@b` is not defined");
    check("declare void @f(ptr byval(¦%t))", "`%t` is not defined");
    check("@a = global i8 0, comdat(¦$c)", "`$c` is not defined");
    check("@a = global i8 0, ¦comdat", "`$a` is not defined");
    check("!0 = !{!0, ¦!2, !1}", "`!2` is not defined");
    check("!0 = !DILocation(scope:  ¦!1000000000)", "`!1000000000` is not defined");
    check(
        "@a = global ptr blockaddress(@f, ¦%b) define void @f() { ret void }",
        "`%b` is not defined",
    );
    check_body("ret void, !dbg ¦!3", "`!3` is not defined");
    check_body("call void ¦@h() ret void", "`@h` is not defined");
    check_body("store ptr ¦@llvm.trap, ptr %p ret void", "`@llvm.trap` is not defined");
    check_body("alloca ¦%t ret void", "`%t` is not defined");
    check_body("freeze i8 ¦%4000000000 br label %b", "`%4000000000` is not defined");
    check_body("br label ¦%b", "`%b` is not defined");
}

#[test]
fn redefinitions() {
    check("@a = global i8 0 declare void ¦@\"a\"()", "`@\"a\"` is already defined");
    check("%t = type opaque ¦%t = type {}", "`%t` is already defined");
    check("$c = comdat any ¦$c = comdat any", "`$c` is already defined");
    check("!0 = !{}\n¦!0 = !{}", "`!0` is already defined");
    check("@1 = global i8 0 ¦@0 = global i8 0", "numbers must increase: expected 2 or greater");
    check("define void @f(i8 %a, i8 ¦%a) { ret void }", "`%a` is already defined");
    check_body("¦%a = freeze i8 0 ret void", "`%a` is already defined");
    check_body("ret void ¦a: ret void", "`a` is already defined");
    check_body("¦%0 = freeze i8 0 ret void", "numbers must increase: expected 1 or greater");
}

#[test]
fn types_that_differ() {
    check("@a = addrspace(1) global ptr ¦@a", "expected type `ptr`, found `ptr addrspace(1)`");
    check("@a = global { i8 } { ¦i16 0 }", "expected type `i8`, found `i16`");
    check("@a = global [2 x i8] ¦c\"a\"", "expected type `[2 x i8]`, found `[1 x i8]`");
    check_body("freeze i64 ¦%a ret void", "expected type `i64`, found `i32`");
    check_body("freeze i64 %b ¦%b = freeze i8 0 ret void", "expected type `i64`, found `i8`");
    check_body("freeze i64 ¦@g ret void", "expected type `i64`, found `ptr`");
    check_body("ret ¦i32 %a", "expected type `void`, found `i32`");
    check_body("call void (i8) %p(¦i32 %a) ret void", "expected type `i8`, found `i32`");
    check_body(
        "call void (i8) %p¦() ret void",
        "the function's type has another number of parameters",
    );
    check_body("br label ¦%a", "this name is used for a value elsewhere");
}

#[test]
fn malformed_items() {
    check("@a = global float ¦0.1", "this is no constant of type `float`");
    check("@a = global i8 ¦null", "this is no constant of type `i8`");
    check("@a = global i8 ¦1x", "this is no constant of type `i8`");
    check("@a = global [2 x i8] ¦[i8 0]", "this has a different number of members than its type");
    check("@a = global i16 ¦trunc (i8 0 to i16)", "these operands do not suit the operation");
    check("@a = global i8 0, align ¦3", "an alignment is a power of two, up to 2^32");
    check("@a = global i8¦", "expected a constant, found the end of the input");
    check("!0 = !{!0 ¦!0}", "expected `,` or `}`, found `!0`");
    check("!0 = ¦!DIMadeUp()", "expected a metadata node, found `!DIMadeUp`");
    check("!0 = !DIFile(filename: ¦)", "expected a field's value, found `)`");
    check("attributes #0 = { ¦nounwound }", "expected an attribute, found `nounwound`");
    check("¦%a = type { [1 x %b] } %b = type { %a }", "a struct here contains itself");
    check("@a = global i8 0 allocsize(¦*)", "expected a word, a number or a string, found `*`");
    check("module asm ¦\"nop", "this string is never closed");
    check("¦/* open", "expected a top-level item, found a comment that is never closed");
    check("define void @f() ¦{ ret void", "this body is never closed");
    check("¦target datalayout = \"q\"", "malformed data layout specification `q`");
    check(
        "declare void @f() @a = global ptr blockaddress(¦@f, %b)",
        "only a function with a body has blocks",
    );
}

#[test]
fn malformed_bodies() {
    check("define void @f() { freeze i8 0 ¦}", "the block before this has no terminator");
    check_body("freeze i8 0 ¦next: ret void", "the block before this has no terminator");
    check_body("¦frobnicate i8 0", "expected an instruction, found `frobnicate`");
    check_body("add ¦exact i8 0, 0", "expected a type, found `exact`");
    check_body("¦%s = store i8 0, ptr %p ret void", "this instruction has no result to name");
    check_body("extractvalue [1 x i8] undef, ¦1", "the aggregate has no such member");
    check_body(
        "br label %b b: ¦%x = phi i8 [ 0, %b ] ret void",
        "a phi must have one entry for each edge into its block",
    );
}

#[test]
fn limits_are_enforced() {
    let limit = |text: String| match reprint(text).unwrap_err().kind() {
        ErrorKind::Limit(limit) => *limit,
        other => panic!("{other}"),
    };
    let many =
        |count: usize, make: &dyn Fn(usize) -> String| (0..count).map(make).collect::<String>();
    let nestings = [
        ("@a = global ", "{"),
        ("@a = global ", "void ("),
        ("@a = global i8 ", "add (i8 "),
        ("!0 = ", "!{"),
    ];
    for (head, level) in nestings {
        assert_eq!(limit(head.to_owned() + &level.repeat(100_000)), Limit::Nesting);
    }
    let chain = many(10_000, &|n| format!("%s{n} = type {{ %s{} }}\n", n + 1));
    assert_eq!(limit(chain + "%s10000 = type {}"), Limit::Nesting);
    let doubling = many(99, &|n| format!("%a{} = type [1 x {{ %a{n}, %a{n} }}]\n", n + 1));
    assert_eq!(limit("%a0 = type i8\n".to_owned() + &doubling), Limit::TypeAliasSize);
    let attachments = many(limits::MAX_ATTACHMENTS + 1, &|n| format!(", !k{n} !{{}}"));
    assert_eq!(limit(format!("define void @f() {{ ret void{attachments} }}")), Limit::Attachments);
    let fences =
        many(limits::MAX_SYNC_SCOPES + 1, &|n| format!("fence syncscope(\"s{n}\") acquire\n"));
    assert_eq!(limit(format!("define void @f() {{ {fences} ret void }}")), Limit::SyncScopes);
    assert_eq!(limit("!4000000000 = !{}".to_owned()), Limit::MetadataNumber);
    assert_eq!(limit(format!("@a = global i8 {}", "9".repeat(1_000_000))), Limit::ConstantSize);
    assert_eq!(limit("@a = global i8388608 -1".to_owned()), Limit::ConstantSize);
    // Zeroed pages are not touched, so this costs no memory.
    let error = Document::parse(vec![0; limits::MAX_INPUT_BYTES + 1]).err().unwrap();
    assert_eq!(*error.kind(), ErrorKind::Limit(Limit::InputSize));
}

#[test]
fn the_deepest_nesting_fits_a_threads_stack() {
    let depth = limits::MAX_NESTING - 1;
    let ty = format!("{}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
    let sum = format!("{}1{}", "add (i8 ".repeat(depth), ", i8 1)".repeat(depth));
    let node = format!("{}{}", "!{".repeat(depth), "}".repeat(depth));
    let text = format!("define i8 @f() {{\n  %1 = alloca {ty}\n  ret i8 {sum}, !k {node}\n}}\n");
    assert_eq!(reprint(text.clone()).unwrap(), text);
}

/// Whatever is accepted prints as something that is accepted, and prints the same again.
fn check_refused_or_stable(text: &[u8]) {
    match reprint(text) {
        Ok(printed) => assert_eq!(reprint(printed.clone()).unwrap(), printed),
        Err(error) => assert!(error.span().end <= text.len() && error.position().line > 0),
    }
}

#[test]
fn truncation_at_any_byte_never_panics() {
    for module in MODULES.map(str::as_bytes) {
        for end in 0..module.len() {
            check_refused_or_stable(&module[..end]);
            check_refused_or_stable(&[&module[..end], b"}"].concat());
        }
    }
}

#[test]
fn damage_to_any_byte_never_panics() {
    const DAMAGE: [&[u8]; 11] =
        [b"", b"0", b"*", b"%", b"!", b"(", b"\"", b",", b"\0", b" ", b"\xFF"];
    for module in MODULES.map(str::as_bytes) {
        for at in 0..module.len() {
            for damage in [DAMAGE[0], DAMAGE[at % DAMAGE.len()]] {
                check_refused_or_stable(&[&module[..at], damage, &module[at + 1..]].concat());
            }
        }
    }
}
