//! Pairs of functions, and what the checker must say of them in each direction.

use gyre_interp::DifferenceKind::{self, Events, Memory, Result, Termination};
use gyre_interp::{Budget, NotChecked, Side, Undefined, Unsupported, Verdict, check};
use gyre_ir_text::Document;

const PRELUDE: &str = "
@g = global i8 0
declare void @use(i8)
declare void @lend(ptr)
declare i8 @pure(i8) memory(none) willreturn nounwind
declare i8 @peek(ptr) memory(argmem: read) willreturn nounwind
declare i8 @look() memory(read) willreturn nounwind
declare noalias ptr @make()
declare i32 @personality(...)
define i8 @twice(i8 %x) { %y = add i8 %x, %x ret i8 %y }
";
const HEAD: &str = "i8 @f(i8 noundef %x, ptr noundef %p, ptr noundef %q)";

/// Checks two bodies, each in a module of its own.
fn verdict(head: &str, before: &str, after: &str) -> Verdict {
    let texts = [before, after]
        .map(|body| format!("{PRELUDE}define {head} {{\n{}\n}}", body.replace("; ", "\n")));
    let documents = texts.map(|text| Document::parse(text).unwrap());
    let [old, new] = documents.each_ref().map(|document| document.functions().unwrap());
    let (before, after) =
        (Side { function: &old[1], bodies: &old }, Side { function: &new[1], bodies: &new });
    check(before, after, &Budget::default())
}

#[track_caller]
fn refines_in(head: &str, before: &str, after: &str) {
    match verdict(head, before, after) {
        Verdict::NoDifference(_) => {}
        Verdict::Differs(difference) => panic!("{difference}"),
        Verdict::NotChecked(reason) => panic!("{reason}"),
    }
}

#[track_caller]
fn differs_in(head: &str, kind: DifferenceKind, before: &str, after: &str) {
    match verdict(head, before, after) {
        Verdict::Differs(difference) => assert_eq!(difference.kind, kind, "{difference}"),
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn differs(kind: DifferenceKind, before: &str, after: &str) {
    differs_in(HEAD, kind, before, after);
}

#[track_caller]
fn equivalent(first: &str, second: &str) {
    refines_in(HEAD, first, second);
    refines_in(HEAD, second, first);
}

/// `tight` may replace `loose`, but not the other way round.
#[track_caller]
fn one_way(kind: DifferenceKind, loose: &str, tight: &str) {
    refines_in(HEAD, loose, tight);
    differs(kind, tight, loose);
}

#[test]
fn the_new_function_may_be_more_defined() {
    one_way(Result, "%y = add nsw i8 %x, 1; ret i8 %y", "%y = add i8 %x, 1; ret i8 %y");
    one_way(Result, "ret i8 poison", "ret i8 undef");
    one_way(Result, "%y = and i8 undef, 3; ret i8 %y", "ret i8 2");
    differs(Result, "%y = and i8 undef, 3; ret i8 %y", "ret i8 4");
    one_way(Memory, "store i8 undef, ptr %p; ret i8 0", "store i8 1, ptr %p; ret i8 0");
    one_way(Events, "call void @use(i8 poison); ret i8 0", "call void @use(i8 1); ret i8 0");
    one_way(DifferenceKind::Undefined(Undefined::Division), "udiv i8 1, %x; ret i8 0", "ret i8 0");
    one_way(
        DifferenceKind::Undefined(Undefined::OutOfBounds),
        "load i8, ptr %p; ret i8 0",
        "ret i8 0",
    );
}

#[test]
fn a_frozen_value_may_be_anything_but_poison() {
    one_way(Result, "%y = freeze i8 poison; ret i8 %y", "ret i8 77");
    differs(Result, "%y = freeze i8 poison; ret i8 %y", "ret i8 poison");
    let fork = |condition| {
        format!("%c = {condition}; br i1 %c, label %a, label %b; a: ret i8 1; b: ret i8 2")
    };
    one_way(Result, &fork("freeze i1 poison"), "ret i8 2");
    one_way(Result, &fork("freeze i1 poison"), "ret i8 1");
    differs(Result, &fork("freeze i1 poison"), "ret i8 3");
    differs(
        DifferenceKind::Undefined(Undefined::Branch),
        &fork("freeze i1 poison"),
        &fork("or i1 poison, 0"),
    );
}

#[test]
fn arguments_may_be_poison_unless_they_are_noundef() {
    let (plain, branching) = ("ret i8 0", "br i1 %c, label %a, label %a; a: ret i8 0");
    differs_in("i8 @f(i1 %c)", DifferenceKind::Undefined(Undefined::Branch), plain, branching);
    refines_in("i8 @f(i1 noundef %c)", plain, branching);
}

#[test]
fn narrow_arguments_are_exhausted_and_wide_ones_meet_the_constants() {
    differs_in("i1 @f(i12 %x)", Result, "ret i1 false", "%c = icmp eq i12 %x, 1717; ret i1 %c");
    let below = |predicate| format!("%c = icmp {predicate} i64 %x, 123456789; ret i1 %c");
    differs_in("i1 @f(i64 %x)", Result, &below("ult"), &below("ule"));
}

#[test]
fn only_a_promised_loop_may_be_made_to_end() {
    let spin =
        "e: br label %l; l: %c = icmp eq i8 %x, 3; br i1 %c, label %l, label %out; out: ret i8 0";
    equivalent(spin, spin);
    differs(Termination, spin, "ret i8 0");
    differs(Termination, "ret i8 0", spin);
    refines_in(&format!("{HEAD} mustprogress"), spin, "ret i8 0");
    let count =
        "e: br label %l; l: %i = phi i64 [0, %e], [%n, %l]; %n = add i64 %i, 1; br label %l";
    differs(Termination, "ret i8 0", count);
    assert!(matches!(verdict(HEAD, count, "ret i8 0"), Verdict::NotChecked(NotChecked::OutOfFuel)));
}

#[test]
fn events_keep_their_order_and_see_memory() {
    let (first, second, store) =
        ("call void @use(i8 1)", "call void @use(i8 2)", "store i8 1, ptr @g");
    differs(
        Events,
        &format!("{first}; {second}; ret i8 0"),
        &format!("{second}; {first}; ret i8 0"),
    );
    differs(Events, "load volatile i8, ptr @g; ret i8 0", "ret i8 0");
    differs(Memory, &format!("{store}; {first}; ret i8 0"), &format!("{first}; {store}; ret i8 0"));
    differs(
        Result,
        &format!("{first}; %y = load i8, ptr @g; ret i8 %y"),
        &format!("%y = load i8, ptr @g; {first}; ret i8 %y"),
    );
    let (early, late) = (
        format!("store i8 1, ptr %p; {first}; ret i8 0"),
        format!("{first}; store i8 1, ptr %p; ret i8 0"),
    );
    refines_in("i8 @f(ptr noalias %p)", &early, &late);
    differs_in("i8 @f(ptr noalias %p)", Memory, &early, &format!("{first}; ret i8 0"));
}

#[test]
fn an_original_that_is_sure_to_be_undefined_later_decides_nothing() {
    differs(Events, "call void @use(i8 1); unreachable", "call void @use(i8 2); ret i8 0");
    let before = "call void @use(i8 1) willreturn nounwind; unreachable";
    let verdict = verdict(HEAD, before, "call void @use(i8 2); ret i8 0");
    assert!(matches!(verdict, Verdict::NotChecked(NotChecked::AlwaysUndefined)));
}

#[test]
fn deoptimization_shows_its_state() {
    let leave = |state| {
        format!(
            "%y = call i8 (...) @llvm.experimental.deoptimize.i8() [\"deopt\"(i8 {state})]; ret i8 %y"
        )
    };
    equivalent(&leave("%x"), &leave("%x"));
    differs(Events, &leave("%x"), &leave("0"));
    differs(Memory, &format!("store i8 1, ptr %p; {}", leave("0")), &leave("0"));
}

#[test]
fn handlers_are_reached() {
    let invoke = |value| {
        format!(
            "invoke void @use(i8 0) to label %a unwind label %b; a: ret i8 0; b: landingpad i8 cleanup; ret i8 {value}"
        )
    };
    differs_in("i8 @f() personality ptr @personality", Result, &invoke(1), &invoke(2));
}

#[test]
fn a_call_that_writes_nothing_is_a_function_of_what_it_reads() {
    equivalent(
        "call i8 @pure(i8 1); call i8 @pure(i8 %x); %y = call i8 @pure(i8 %x); ret i8 %y",
        "%y = call i8 @pure(i8 %x); ret i8 %y",
    );
    differs(Result, "%y = call i8 @pure(i8 %x); ret i8 %y", "%y = call i8 @pure(i8 0); ret i8 %y");
    for call in ["%y = call i8 @peek(ptr @g)", "%y = call i8 @look()"] {
        differs(
            Result,
            &format!("store i8 1, ptr @g; {call}; ret i8 %y"),
            &format!("{call}; store i8 1, ptr @g; ret i8 %y"),
        );
        equivalent(
            &format!("%v = load i8, ptr @g; store i8 %v, ptr @g; {call}; ret i8 %y"),
            &format!("{call}; ret i8 %y"),
        );
    }
}

#[test]
fn only_objects_that_escape_matter() {
    let lend = |value| {
        format!(
            "%b = alloca i8; store i8 {value}, ptr %b; call void @lend(ptr %b); %y = load i8, ptr %b; ret i8 %y"
        )
    };
    equivalent(&format!("%a = alloca i8; store i8 9, ptr %a; {}", lend(1)), &lend(1));
    differs(Memory, &lend(1), &lend(2));
    differs(Result, &lend(1), &lend(1).replace("ret i8 %y", "ret i8 1"));
    let publish = |value| {
        format!(
            "%b = alloca i8; store i8 {value}, ptr %b; store ptr %b, ptr %p; call void @use(i8 0); ret i8 0"
        )
    };
    differs(Memory, &publish(1), &publish(2));
    refines_in(
        HEAD,
        "%m = call ptr @make(); store i8 1, ptr %m; ret i8 0",
        "%m = call ptr @make(); ret i8 0",
    );
    differs_in(
        "ptr @f()",
        Memory,
        "%m = call ptr @make(); store i8 1, ptr %m; ret ptr %m",
        "%m = call ptr @make(); ret ptr %m",
    );
}

#[test]
fn invented_memory_is_the_same_however_it_is_read() {
    equivalent(
        "%w = load i16, ptr %p, align 1; %y = trunc i16 %w to i8; ret i8 %y",
        "load i16, ptr %p, align 1; %y = load i8, ptr %p; ret i8 %y",
    );
    equivalent(
        "call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false); ret i8 0",
        "%v = load i8, ptr %q; store i8 %v, ptr %p; ret i8 0",
    );
    equivalent(
        "%n = ptrtoint ptr %q to i8; ret i8 %n",
        "%a = alloca i8; %n = ptrtoint ptr %q to i8; ret i8 %n",
    );
}

#[test]
fn pointers_may_be_equal_and_lists_end() {
    differs(
        Result,
        "store i8 1, ptr %p; store i8 2, ptr %q; %y = load i8, ptr %p; ret i8 %y",
        "store i8 1, ptr %p; store i8 2, ptr %q; ret i8 1",
    );
    let length =
        "e: br label %l; l: %at = phi ptr [%p, %e], [%next, %l]; %i = phi i8 [0, %e], [%n, %l]
        %next = load ptr, ptr %at; %n = add i8 %i, 1; %end = icmp eq ptr %next, null
        br i1 %end, label %out, label %l; out:";
    differs(
        Result,
        &format!("{length} ret i8 %n"),
        &format!("{length} %y = and i8 %n, 7; ret i8 %y"),
    );
}

#[test]
fn inlining_is_no_difference() {
    let call = "%y = call i8 @twice(i8 %x); ret i8 %y";
    equivalent(call, "%y = shl i8 %x, 1; ret i8 %y");
    differs(Result, call, "%y = shl i8 %x, 2; ret i8 %y");
}

#[test]
fn fast_math_allows_other_roundings() {
    let sum = |flags, a, b| {
        format!("%s = fadd {flags} float %x, {a}; %t = fadd {flags} float %s, {b}; ret float %t")
    };
    let (head, large) = ("float @f(float %x)", "0x4190000000000000");
    differs_in(head, Result, &sum("", large, "3.0"), &sum("", "3.0", large));
    assert!(!matches!(
        verdict(head, &sum("reassoc", large, "3.0"), &sum("reassoc", "3.0", large)),
        Verdict::Differs(_)
    ));
}

#[test]
fn what_cannot_be_run_is_named() {
    let body = "%v = add <vscale x 1 x i8> zeroinitializer, zeroinitializer; ret i8 0";
    let unsupported = NotChecked::Unsupported(Unsupported::Type);
    assert!(
        matches!(verdict(HEAD, body, "ret i8 0"), Verdict::NotChecked(it) if it == unsupported)
    );
    assert!(
        matches!(verdict(HEAD, "ret i8 0", body), Verdict::NotChecked(it) if it == unsupported)
    );
}

#[test]
fn another_optimizer_may_know_an_intrinsic_that_is_unknown_here() {
    let call = "%y = call i8 @llvm.loop.decrement.reg.i8(i8 3, i8 1); ret i8 %y";
    let unsupported = NotChecked::Unsupported(Unsupported::Intrinsic);
    assert!(
        matches!(verdict(HEAD, call, "ret i8 2"), Verdict::NotChecked(it) if it == unsupported)
    );
}

#[test]
fn a_local_keeps_its_identity_in_an_address_space_of_another_width() {
    let text = |setup, value| {
        format!(
            "target datalayout = \"p5:32:32-A5\" declare void @lend(ptr)
            define void @f() {{ {setup} %b = alloca i8, addrspace(5)
            %p = addrspacecast ptr addrspace(5) %b to ptr
            store i8 {value}, ptr %p call void @lend(ptr %p) ret void }}"
        )
    };
    let verdict = |texts: [String; 2]| {
        let documents = texts.map(|text| Document::parse(text).unwrap());
        let [old, new] = documents.each_ref().map(|document| document.functions().unwrap());
        check(Side::alone(&old[0]), Side::alone(&new[0]), &Budget::QUICK)
    };
    let unused = "%a = alloca i8, addrspace(5)";
    assert!(matches!(verdict([text(unused, 1), text("", 1)]), Verdict::NoDifference(_)));
    assert!(matches!(verdict([text(unused, 1), text("", 2)]), Verdict::Differs(_)));
}
