//! Text that starts like what the reader has a shortcut for, and goes on differently.

use gyre_ir::{Md, MdOrigin};
use gyre_ir_text::Document;

use crate::reprint;

const DECLARATIONS: &str = "declare void @g(ptr, i32)\n";
const TRAILER: &str = "\nattributes #1 = { cold }\nattributes #12 = { hot }\n\n!0 = !{}\n";

fn module(body: &str) -> String {
    let header = "define void @f(ptr %p, i32 %n) {";
    format!("{DECLARATIONS}\n{header}\n  {body}\n  ret void\n}}\n{TRAILER}")
}

#[track_caller]
fn check(body: &str, printed: &str) {
    assert_eq!(reprint(module(body)).unwrap(), module(printed));
}

#[test]
fn a_call_keeps_what_tells_it_from_an_earlier_one() {
    let calls = [
        "call void @g(ptr %p, i32 1)",
        "call void @g(ptr null, i32 %n)",
        "tail call void @g(ptr %p, i32 1)",
        "call void @g(ptr %p, i32 1) #1",
        "call void @g(ptr %p, i32 1) #12",
        "call void @g(ptr %p, i32 1) #1 nounwind",
        "call void @g(ptr %p, i32 1) [ \"tag\"(i32 %n) ]",
        "call void @g(ptr noundef %p, i32 1)",
        "call void @g(ptr noundef nonnull %p, i32 1)",
        "call void @g(ptr %p, i32 1, i32 2)",
        "call void @g(ptr %p, i32 1), !dbg !0",
        "call void @g(ptr %p, metadata !0)",
        "call void @g(ptr %p, metadata i32 1)",
    ];
    for first in calls {
        for second in calls {
            let body = [first, second, first, second].join("\n  ");
            check(&body, &body);
        }
    }
}

#[test]
fn an_instruction_may_go_on_in_the_next_line() {
    for (start, rest, printed) in [
        ("%a = getelementptr [2 x i8], ptr %p, i32 0", ", i32 1", ", i32 1"),
        ("%a = inttoptr i32 %n to ptr", "addrspace(1)", " addrspace(1)"),
        ("%a = load i32, ptr %p, align 4, !dbg !0", ", !tbaa !0", ", !tbaa !0"),
        ("call void @g(ptr %p, i32 1)\n  call void @g(ptr %p, i32 1)", "cold", " cold"),
    ] {
        check(&format!("{start}\n  {rest}"), &format!("{start}{printed}"));
    }
    check("%a = inttoptr i32 %n to i8\n  *", "%a = inttoptr i32 %n to ptr");
}

#[test]
fn names_that_share_their_first_bytes_stay_apart() {
    let name = |length| format!("%{}", "a".repeat(length));
    let mut lines = vec![format!("{} = add i32 %n, 1", name(1))];
    lines.extend((2..40).map(|it| format!("{} = add i32 {}, 1", name(it), name(it - 1))));
    lines.push("%\"a\\00\" = add i32 %a, 1".to_owned());
    check(&lines.join("\n  "), &lines.join("\n  "));
    check("%\"a\" = add i32 1, 1\n  %b = add i32 %a, 1", "%a = add i32 1, 1\n  %b = add i32 %a, 1");
}

#[test]
fn a_known_literal_is_checked_against_each_type() {
    let error =
        reprint(module("store ptr null, ptr %p, align 8\n  store i32 null, ptr %p, align 8"));
    assert_eq!(error.unwrap_err().position().to_string(), "5:13");
}

#[test]
fn constants_and_callees_are_made_anew_in_each_body() {
    let call = "call void @g(ptr null, i32 7)\n  ret void\n}\n";
    let text = format!(
        "{DECLARATIONS}\ndefine void @a() {{\n  {call}\ndefine void @b(i8 %x, i8 %y) {{\n  {call}"
    );
    assert_eq!(reprint(&*text).unwrap(), text);
}

#[test]
fn each_node_decodes_as_itself_every_time() {
    let nodes: String = (0..600).map(|it| format!("!{it} = !{{!\"{it}\"}}\n")).collect();
    let document = Document::parse(format!("define void @f() {{ ret void }}\n{nodes}")).unwrap();
    let function = &document.functions().unwrap()[0];
    for number in (0..600).chain(0..600) {
        let node = function.node(Md::new(MdOrigin::Numbered(number))).unwrap();
        assert_eq!(node.tag(), Some(number.to_string().as_bytes()));
    }
}
