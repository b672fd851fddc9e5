//! What comes out when nothing is changed.

use gyre_ir_text::{Document, Options};

use crate::{MODULES, reprint};

#[track_caller]
fn check(input: &str, output: &str) {
    assert_eq!(reprint(input).unwrap(), output);
}

#[test]
fn every_construct_prints_as_it_was_written() {
    MODULES.iter().for_each(|module| check(module, module));
}

#[test]
fn a_summary_is_dropped() {
    check(
        "@g = global i8 0\n\n^0 = module: (path: \"m\", hash: (0, 0, 0, 0, 0))\n^1 = flags: 8\n",
        "@g = global i8 0\n",
    );
}

/// Replaces each run of white space outside strings, and adds `padding` around punctuation.
fn with_gaps(text: &str, gap: &str, padding: &str) -> String {
    let outside = |part: &str| {
        let words: Vec<&str> = part.split([' ', '\n']).collect();
        let pad = |c: char| match c {
            '(' | ')' | '[' | ']' | '<' | '>' | '{' | '}' | ',' | '=' | '|' => {
                format!("{padding}{c}{padding}")
            }
            _ => c.to_string(),
        };
        words.iter().map(|word| word.chars().map(pad).collect()).collect::<Vec<String>>().join(gap)
    };
    let parts = text.split('"').enumerate();
    let parts = parts.map(|(n, part)| if n % 2 == 0 { outside(part) } else { part.to_owned() });
    parts.collect::<Vec<_>>().join("\"")
}

#[test]
fn spacing_and_comments_change_nothing() {
    for module in MODULES {
        check(&module.replace('\n', "\r\n"), module);
        check(module.trim_end(), module);
        check(&format!("\u{FEFF}{module}; the end"), module);
        check(&module.replace(", ", ",").replace(" = ", "="), module);
        for gap in
            [" ", "\t", "\r\n", "          ", " ; } \" blockaddress(@calls, %9)\n", "/* { \" ; */"]
        {
            check(&with_gaps(module, gap, ""), module);
            check(&with_gaps(module, gap, gap), module);
        }
    }
}

#[test]
fn typed_pointers_become_opaque() {
    check(
        r#"%node = type { %node*, [2 x i8* (i32*, ...)*], <2 x i8 addrspace(3)*>* }
           @g = global { i8 }* addrspace(1)* null
           declare i8** @f(%node* byval({ i8* }), void ()*)
           define i8* @h(i32 addrspace(1)* %p) { ret i8* bitcast (i8** (%node*, void ()*)* @f to i8*) }"#,
        "%node = type { ptr, [2 x ptr], ptr }\n\n\
         @g = global ptr addrspace(1) null\n\n\
         declare ptr @f(ptr byval({ ptr }), ptr)\n\n\
         define ptr @h(ptr addrspace(1) %p) {\n  ret ptr @f\n}\n",
    );
}

#[test]
fn numbers_may_be_skipped_or_left_out() {
    check(
        r#"define i8 @f(i8, i8 %7) { add i8 %0, %7 %"" = add i8 %9, 300 br label %4000000000
           4000000000: %4000000005 = add i8 %10, s0x0F ret i8 %4000000005 }"#,
        "define i8 @f(i8 %0, i8 %1) {\n  %3 = add i8 %0, %1\n  %4 = add i8 %3, 44\n  br label %5\n\n\
         5:\n  %6 = add i8 %4, -1\n  ret i8 %6\n}\n",
    );
}

#[test]
fn use_list_orders_are_dropped() {
    check(
        "define void @f(i8 %a) { uselistorder: ret void uselistorder i8 %a, { 1, 0 } }
         uselistorder ptr @f, { 1, 0 } uselistorder_bb @f, %uselistorder, { 1, 0 }",
        "define void @f(i8 %a) {\nuselistorder:\n  ret void\n}\n",
    );
}

#[test]
fn debug_intrinsics_become_records() {
    check(
        "define void @f(ptr %p) {
           tail call void @llvm.dbg.value(metadata ptr %p, metadata !0, metadata !DIExpression()) #0, !dbg !0
           call void @llvm.dbg.value(metadata !{}, i64 0, metadata !0, metadata !0)
           call void @llvm.dbg.value(metadata ptr %p, i64 8, metadata !0, metadata !0), !dbg !0
           call void @llvm.dbg.addr(metadata ptr %p, metadata !0, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 8)), !dbg !0
           call void @llvm.dbg.label(metadata !0), !dbg !0
           ret void
         } !0 = !{}",
        "define void @f(ptr %p) {
    #dbg_value(ptr %p, !0, !DIExpression(), !0)
    #dbg_value(!{}, !0, !0, !{})
    #dbg_value(ptr %p, !0, !DIExpression(DW_OP_deref, DW_OP_LLVM_fragment, 0, 8), !0)
    #dbg_label(!0, !0)
  ret void\n}\n\n!0 = !{}\n",
    );
}

#[test]
fn the_last_attachment_of_a_kind_wins() {
    check(
        r"define void @f() { ret void, !tbaa !0, !t\62aa !1, !\64bg !0 } !0 = !{} !1 = !{}",
        "define void @f() {\n  ret void, !dbg !0, !tbaa !1\n}\n\n!0 = !{}\n!1 = !{}\n",
    );
}

#[test]
fn a_triple_implies_the_address_space_of_code() {
    check(
        "target triple = \"avr\" define void @f() { call void @f() ret void }",
        "target triple = \"avr\"\n\ndefine void @f() {\n  call addrspace(1) void @f()\n  ret void\n}\n",
    );
}

#[test]
fn bytes_that_are_no_utf8_keep_their_meaning() {
    assert_eq!(reprint(b"!0 = !{!\"\xFF\xC3\xA9\"}").unwrap(), "!0 = !{!\"\\FFé\"}\n");
}

#[test]
fn an_option_overrides_the_triple() {
    let options = Options { triple: Some("i686-linux".to_owned()) };
    for input in ["target triple = \"x86_64-linux\" @g = global i8 0", "@g = global i8 0"] {
        let document = Document::parse_with(input, &options).unwrap();
        assert_eq!(document.to_text(&[]), "target triple = \"i686-linux\"\n\n@g = global i8 0\n");
        assert_eq!(document.module().layout().unwrap().alloc_size(gyre_ir::Type::PTR), Some(4));
    }
}
