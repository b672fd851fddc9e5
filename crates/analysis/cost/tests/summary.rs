//! Sizes and obstacles of small functions.

use gyre_cost::{Cost, Obstacle, Summary};
use gyre_ir_text::Document;

const X86_64: &str = r#"target triple = "x86_64-unknown-linux-gnu""#;

/// The summary of the block `%body`, which holds `insts` and leads to `%exit`.
fn summary(header: &str, insts: &str, exit: &str) -> Summary {
    let text = format!(
        "{header}
        declare void @plain(...)
        define void @f(i32 %a, i64 %b, ptr %p, double %d) personality ptr null {{
        entry:
          br label %body
        body:
          {insts}
        exit:
          {exit}
          ret void
        }}"
    );
    let document = Document::parse(text).unwrap();
    let function = &document.functions().unwrap()[0];
    Summary::of(function, function.blocks().nth(1))
}

fn of(insts: &str) -> Summary {
    summary("", &format!("{insts}\n br label %exit"), "")
}

/// The expected sizes are those that LLVM 22 prints for `-cost-kind=code-size`.
#[test]
fn sizes_follow_the_target() {
    for (inst, generic, x86_64) in [
        ("phi i32 [ 0, %entry ]", 0, 0),
        ("freeze i32 %a", 0, 0),
        ("mul i32 %a, %a", 1, 1),
        ("sdiv i32 %a, %a", 4, 4),
        ("udiv i32 %a, 8", 4, 1),
        ("fdiv double %d, %d", 4, 1),
        ("zext i32 %a to i64", 1, 0),
        ("sext i32 %a to i64", 1, 1),
        ("trunc i64 %b to i32", 1, 0),
        ("ptrtoint ptr %p to i64", 1, 0),
        ("ptrtoint ptr %p to i32", 1, 1),
        ("bitcast i64 %b to double", 1, 1),
        ("getelementptr i8, ptr %p, i64 %b", 0, 0),
        ("getelementptr i32, ptr %p, i64 4", 1, 0),
        ("getelementptr i32, ptr %p, i64 %b", 1, 0),
        ("getelementptr [3 x i32], ptr %p, i64 %b, i64 1", 1, 1),
        ("alloca i32, i32 %a", 1, 1),
        ("call void (...) @plain(i32 1, i32 2, i32 3)", 4, 4),
        ("call void @llvm.assume(i1 true)", 0, 0),
    ] {
        let size = |header| summary(header, &format!("{inst}\n br label %exit"), "").size();
        assert_eq!(
            [size(""), size(X86_64)],
            [generic, x86_64].map(|it| Cost(it) + Cost::BASIC),
            "{inst}"
        );
    }
}

#[test]
fn what_only_feeds_an_assumption_is_free() {
    let insts = "
        %half = lshr i32 %a, 1
        %square = mul i32 %half, %half
        %small = icmp ult i32 %square, 9
        call void @llvm.assume(i1 %small)
        br label %exit";
    assert_eq!(summary("", insts, "").size(), Cost(1));
    assert_eq!(summary("", insts, "store i32 %half, ptr %p").size(), Cost(2));
    assert_eq!(summary("", insts, "store i1 %small, ptr %p").size(), Cost(4));
    assert_eq!(of("%v = load volatile i1, ptr %p\n call void @llvm.assume(i1 %v)").size(), Cost(2));
}

#[test]
fn only_real_calls_count() {
    let summary = of(r#"
        call void (...) @plain()
        call void %p()
        call void asm "nop", ""()
        call i32 @llvm.smax.i32(i32 %a, i32 0)"#);
    assert_eq!((summary.calls(), summary.is_convergent(), summary.obstacle()), (2, false, None));
}

#[test]
fn convergence_is_no_obstacle() {
    let summary = of("call void %p() convergent");
    assert_eq!((summary.is_convergent(), summary.obstacle()), (true, None));
}

#[test]
fn obstacles_are_named() {
    use Obstacle::*;
    let ending = |terminator| summary("", terminator, "").obstacle();
    assert!(matches!(of("call void %p() noduplicate").obstacle(), Some(NoDuplicate(_))));
    assert!(matches!(of("call i32 @llvm.coro.size.i32()").obstacle(), Some(Coroutine(_))));
    assert!(matches!(of("cleanuppad within none []").obstacle(), Some(Funclet(_))));
    assert!(matches!(ending("indirectbr ptr %p, [label %exit]"), Some(IndirectBr(_))));
    assert!(matches!(ending(r#"callbr void asm "", ""() to label %exit []"#), Some(CallBr(_))));
    let pinned = summary("@g = global ptr blockaddress(@f, %body)", "br label %exit", "");
    assert!(matches!(pinned.obstacle(), Some(AddressTaken(_))));
}

#[test]
fn a_token_may_only_be_used_inside() {
    let (define, consume) = ("%t = call token %p()", r#"call void %p() [ "tag"(token %t) ]"#);
    assert_eq!(of(&format!("{define}\n {consume}")).obstacle(), None);
    let escaping = summary("", &format!("{define}\n br label %exit"), consume);
    assert!(matches!(escaping.obstacle(), Some(Obstacle::EscapingToken(_))));
}
