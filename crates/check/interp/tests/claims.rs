//! Claims that are added rightly and wrongly, library functions, vectors and `setjmp`.

use gyre_interp::DifferenceKind::{self, Events, Memory, Result};
use gyre_interp::{Budget, Claim, Comparison, ModuleSide, Undefined, Verdict, check_module};
use gyre_ir_text::Document;

const PRELUDE: &str = r#"
@g = global i8 0
@slot = global ptr null
@env = global [32 x i64] zeroinitializer
@line = constant [4 x i8] c"hi\0A\00"
@word = constant [3 x i8] c"hi\00"
declare void @use(i8)
declare void @lend(ptr)
declare void @calm(i8) nounwind willreturn nofree nosync
declare ptr @find()
declare noalias ptr @malloc(i64)
declare void @free(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @setjmp(ptr) returns_twice nounwind
declare void @longjmp(ptr, i32) noreturn nounwind
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = !{!"root"}
!4 = !{!"one", !3, i64 0}
!5 = !{!"two", !3, i64 0}
!6 = !{!4, !4, i64 0}
!7 = !{!5, !5, i64 0}
"#;

/// The first difference between two modules. Without one, every changed function must be checked.
#[track_caller]
fn difference(before: &str, after: &str) -> Option<(DifferenceKind, String)> {
    let parse =
        |text: &str| Document::parse(format!("{PRELUDE}{}", text.replace("; ", "\n"))).unwrap();
    let documents = [&parse(before), &parse(after)];
    let [old, new] = documents.each_ref().map(|it| ModuleSide { module: it.module(), bodies: it });
    let mut is_checked = false;
    for (_, comparison) in check_module(old, new, &Budget::default()) {
        match comparison {
            Comparison::Changed(Verdict::Differs(it)) => return Some((it.kind, it.to_string())),
            Comparison::Changed(Verdict::NotChecked(reason)) => panic!("{reason}"),
            Comparison::Changed(Verdict::NoDifference(_)) => is_checked = true,
            Comparison::Unchanged | Comparison::Removed => {}
        }
    }
    assert!(is_checked, "nothing changed");
    None
}

#[track_caller]
fn refines(before: &str, after: &str) {
    assert_eq!(difference(before, after), None);
}

#[track_caller]
fn differs(kind: DifferenceKind, before: &str, after: &str) {
    let found = difference(before, after);
    assert_eq!(found.as_ref().map(|it| it.0), Some(kind), "{found:?}");
}

fn breach(claim: Claim) -> DifferenceKind {
    DifferenceKind::Undefined(claim.into())
}

/// In `text`, the claim between `«` and `»` is wrong: it may be dropped, but not added.
#[track_caller]
fn wrong(kind: DifferenceKind, text: &str) {
    let (without, with) = versions(text);
    differs(kind, &without, &with);
    if !matches!(
        kind,
        DifferenceKind::Undefined(Undefined::Claim(
            Claim::Captures | Claim::Memory | Claim::NoFree
        ))
    ) {
        refines(&with, &without);
    }
}

/// In `text`, the claim between `«` and `»` may be added.
#[track_caller]
fn right(text: &str) {
    let (without, with) = versions(text);
    refines(&without, &with);
}

fn versions(text: &str) -> (String, String) {
    (text.split(['«', '»']).step_by(2).collect(), text.replace(['«', '»'], ""))
}

#[test]
fn noalias_is_about_bytes_that_are_written() {
    wrong(
        breach(Claim::NoAlias),
        "define i8 @f(ptr «noalias» %p, ptr %q) { store i8 1, ptr %p; %v = load i8, ptr %q; ret i8 %v }",
    );
    right(
        "define i8 @f(ptr «noalias» %p, ptr %q) { load i8, ptr %p; %v = load i8, ptr %q; ret i8 %v }",
    );
    right(
        "define i8 @f(ptr «noalias» %p) { %a = alloca ptr; store ptr %p, ptr %a; %q = load ptr, ptr %a; store i8 1, ptr %q; %v = load i8, ptr %p; ret i8 %v }",
    );
    wrong(
        breach(Claim::NoAlias),
        "define «noalias» ptr @f() { %p = call ptr @find(); ret ptr %p }",
    );
    right("define «noalias» ptr @f() { %p = call ptr @malloc(i64 1); ret ptr %p }");
}

#[test]
fn a_callee_s_noalias_excuses_reordering_and_becomes_scopes() {
    let callee = "define internal i8 @h(ptr noalias %p, ptr %q) { store i8 1, ptr %p; store i8 2, ptr %q; %v = load i8, ptr %p; ret i8 %v }";
    let caller = |body| format!("{callee} define i8 @f(ptr %p, ptr %q) {{ {body} }}");
    let call = caller("%v = call i8 @h(ptr %p, ptr %q); ret i8 %v");
    let inlined =
        caller("store i8 2, ptr %q, !noalias !2; store i8 1, ptr %p, !alias.scope !2; ret i8 1");
    refines(&call, &inlined);
    differs(
        Result,
        &call.replace("noalias", ""),
        &inlined.replace(", !noalias !2", "").replace("noalias", ""),
    );
}

#[test]
fn scopes_hold_within_one_declaration() {
    let pair = |between| {
        format!(
            "define void @f(ptr %p, ptr %q) {{ store i8 1, ptr %p«, !alias.scope !2»; {between} store i8 2, ptr %q«, !noalias !2»; ret void }}"
        )
    };
    wrong(breach(Claim::Scopes), &pair(""));
    right(&pair("call void @llvm.experimental.noalias.scope.decl(metadata !2);"));
}

#[test]
fn pointers_of_one_type_overlap_and_those_of_two_do_not() {
    let text = |tag, result| {
        format!(
            "define i8 @f(ptr %p, ptr %q) {{ store i8 1, ptr %p, !tbaa !6; store i8 2, ptr %q, !tbaa {tag}; %v = load i8, ptr %p, !tbaa !6; ret i8 {result} }}"
        )
    };
    differs(Result, &text("!6", "%v"), &text("!6", "1"));
    refines(&text("!7", "%v"), &text("!7", "1"));
    differs(breach(Claim::Types), &text("!6", "%v"), &text("!7", "%v"));
}

#[test]
fn memory_effects_cover_accesses_and_callees() {
    wrong(
        breach(Claim::Memory),
        "define void @f() «memory(none)» { store i8 1, ptr @g; ret void }",
    );
    wrong(Result, "define i8 @f() «memory(none)» { %v = load i8, ptr @g; ret i8 %v }");
    wrong(
        breach(Claim::Memory),
        "define void @f() «memory(read)» { call void @use(i8 0); ret void }",
    );
    wrong(
        breach(Claim::Memory),
        "define void @f(ptr «readonly» %p) { store i8 1, ptr %p; ret void }",
    );
    wrong(
        breach(Claim::Memory),
        "define void @f(ptr «readonly» %p) { call void @lend(ptr %p); ret void }",
    );
    wrong(
        breach(Claim::Memory),
        "define void @f(ptr %p) «memory(argmem: readwrite)» { %q = load ptr, ptr %p; store i8 1, ptr %q; ret void }",
    );
    right(
        "define i8 @f(ptr %p) «memory(argmem: write)» { store i8 1, ptr %p; %v = load i8, ptr %p; ret i8 %v }",
    );
    right(
        "define i8 @f() «memory(none)» { %a = alloca i8; %c = load i8, ptr @word; store i8 %c, ptr %a; %v = load i8, ptr %a; ret i8 %v }",
    );
}

#[test]
fn a_pointer_is_captured_if_a_copy_outlives_the_call() {
    let captures = breach(Claim::Captures);
    wrong(
        captures,
        "define void @f(ptr «captures(none)» nonnull %p) { store ptr %p, ptr @slot; ret void }",
    );
    wrong(captures, "define ptr @f(ptr «captures(none)» nonnull %p) { ret ptr %p }");
    wrong(
        captures,
        "define void @f(ptr «captures(none)» %p) { call void @lend(ptr %p); ret void }",
    );
    right("define ptr @f(ptr «captures(ret: address, provenance)» %p) { ret ptr %p }");
    right(
        "define void @f(ptr «captures(none)» %p) { store ptr %p, ptr @slot; store ptr null, ptr @slot; ret void }",
    );
}

#[test]
fn claims_about_control_are_held_against_unknown_callees() {
    let calling = |attribute, callee| {
        format!("define void @f() «{attribute}» {{ call void @{callee}(i8 0); ret void }}")
    };
    for (attribute, kind) in [
        ("nofree", breach(Claim::NoFree)),
        ("nosync", breach(Claim::NoSync)),
        ("willreturn", breach(Claim::WillReturn)),
        ("nounwind", DifferenceKind::Undefined(Undefined::Exit)),
    ] {
        wrong(kind, &calling(attribute, "use"));
        right(&calling(attribute, "calm"));
    }
    wrong(
        breach(Claim::NoFree),
        "define void @f(ptr «nofree» nonnull %p) { call void @free(ptr %p); ret void }",
    );
    wrong(
        breach(Claim::NoRecurse),
        "define void @f(i1 noundef %c) «norecurse» { br i1 %c, label %a, label %b; a: call void @h(); ret void; b: ret void } define void @h() { call void @f(i1 false); ret void }",
    );
}

#[test]
fn claims_about_values() {
    wrong(Result, "define «nonnull» ptr @f(ptr %p) { ret ptr %p }");
    wrong(Result, "define «nofpclass(zero)» float @f(float %x) { ret float %x }");
    right(
        "define «nofpclass(nan inf)» float @f(i8 %x) { %y = sitofp i8 %x to float; ret float %y }",
    );
    wrong(breach(Claim::Returned), "define i8 @f(i8 «returned» %x, i8 %y) { ret i8 %y }");
    wrong(Memory, "define void @f(ptr «initializes((0, 2))» %p) { store i8 1, ptr %p; ret void }");
    right("define void @f(ptr «initializes((0, 1))» %p) { store i8 1, ptr %p; ret void }");
    wrong(
        DifferenceKind::Undefined(Undefined::Assumption),
        "define void @f(ptr noundef %p) { «call void @llvm.assume(i1 true) [\"nonnull\"(ptr %p)];» ret void }",
    );
}

#[test]
fn a_slot_is_as_aligned_and_as_alive_as_it_says() {
    let slot = |align| {
        format!(
            "define void @f() {{ %a = alloca i64, align 4; store i64 0, ptr %a, align {align}; ret void }}"
        )
    };
    differs(DifferenceKind::Undefined(Undefined::Misaligned), &slot(4), &slot(8));
    let (start, store) = ("call void @llvm.lifetime.start.p0(ptr %a)", "store i8 1, ptr %a");
    let order = |first, second| {
        format!("define void @f() {{ %a = alloca i8; {first}; {second}; ret void }}")
    };
    differs(
        DifferenceKind::Undefined(Undefined::NotWritable),
        &order(start, store),
        &order(store, start),
    );
}

#[test]
fn a_division_may_not_move_above_a_call_that_need_not_return() {
    let order = |first: &str, second: &str| {
        format!("define i8 @f(i8 noundef %x) nounwind {{ {first}; {second}; ret i8 %y }}")
    };
    let (call, divide) = ("call void @use(i8 0)", "%y = udiv i8 1, %x");
    differs(
        DifferenceKind::Undefined(Undefined::Division),
        &order(call, divide),
        &order(divide, call),
    );
    let call = "call void @calm(i8 0)";
    refines(&order(call, divide), &order(divide, call));
}

#[test]
fn library_functions_may_be_replaced_by_what_they_do() {
    let body = |text: &str| format!("define i8 @f(ptr %p, ptr %q) {{ {text} }}");
    let allocating = body(
        "%m = call ptr @malloc(i64 1); store i8 7, ptr %m; %v = load i8, ptr %m; call void @free(ptr %m); ret i8 %v",
    );
    refines(&allocating, &body("ret i8 7"));
    differs(Result, &allocating, &body("ret i8 8"));
    let printing = body("call i32 (ptr, ...) @printf(ptr @line); ret i8 0");
    refines(&printing, &body("call i32 @puts(ptr @word); ret i8 0"));
    differs(Events, &printing, &body("call i32 @puts(ptr @line); ret i8 0"));
    let comparing = body(
        "%r = call i32 @memcmp(ptr %p, ptr %q, i64 2); %e = icmp eq i32 %r, 0; %v = zext i1 %e to i8; ret i8 %v",
    );
    let loading = |ty| {
        body(&format!(
            "%a = load {ty}, ptr %p, align 1; %b = load {ty}, ptr %q, align 1; %e = icmp eq {ty} %a, %b; %v = zext i1 %e to i8; ret i8 %v"
        ))
    };
    refines(&comparing, &loading("i16"));
    differs(Result, &comparing, &loading("i8"));
}

#[test]
fn longjmp_returns_to_setjmp() {
    let text = |result| {
        format!("define i8 @f() {{ %a = alloca i8; %r = call i32 @setjmp(ptr @env); %z = icmp eq i32 %r, 0; br i1 %z, label %first, label %again
        first: store ptr %a, ptr @slot; call void @longjmp(ptr @env, i32 1); unreachable
        again: store i8 1, ptr %a; %p = load ptr, ptr @slot; store i8 2, ptr %p; %v = load i8, ptr %a; ret i8 {result} }}")
    };
    differs(Result, &text("%v"), &text("1"));
}

#[test]
fn masked_lanes_are_not_accessed() {
    let body = |text: &str| format!("define i8 @f(ptr %p, i8 noundef %x) {{ {text} }}");
    let scalar = body("%v = load i8, ptr %p; store i8 %x, ptr %p; ret i8 %v");
    let vector = |read, write| {
        body(&format!(
        "%w = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 true, i1 {read}>, <2 x i8> poison)
        %s = insertelement <2 x i8> zeroinitializer, i8 %x, i32 0; %at = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 1>
        call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> %s, <2 x ptr> %at, <2 x i1> <i1 true, i1 {write}>)
        %r = call <2 x i8> @llvm.vector.reverse.v2i8(<2 x i8> %w); %v = extractelement <2 x i8> %r, i32 1; ret i8 %v"))
    };
    refines(&scalar, &vector(false, false));
    differs(DifferenceKind::Undefined(Undefined::OutOfBounds), &scalar, &vector(true, false));
    assert!(difference(&scalar, &vector(false, true)).is_some());
}

#[test]
fn an_object_may_end_at_the_last_access() {
    let load = |offset| {
        format!("%p{offset} = getelementptr i8, ptr %p, i64 {offset}; load i8, ptr %p{offset}; ")
    };
    let body = |loads: String| format!("define void @f(ptr %p) {{ {loads} ret void }}");
    differs(
        DifferenceKind::Undefined(Undefined::OutOfBounds),
        &body(load(300)),
        &body(load(300) + &load(301)),
    );
}

#[test]
fn an_exception_passes_through_an_inlined_cleanup() {
    let invoke = |callee, handler| {
        format!(
            "invoke void {callee} to label %ok unwind label %pad; ok: ret void; pad: %e = landingpad ptr cleanup; {handler}"
        )
    };
    let define =
        |name, body: String| format!("define void @{name}() personality ptr @find {{ {body} }}");
    let callee = define("h", invoke("@use(i8 0)", "call void @calm(i8 1); resume ptr %e"));
    let before = define("f", invoke("@h()", "call void @lend(ptr %e); ret void")) + &callee;
    let after = |value| define("f", invoke("@use(i8 0)", value)) + &callee;
    refines(&before, &after("call void @calm(i8 1); call void @lend(ptr %e); ret void"));
    differs(Events, &before, &after("call void @lend(ptr %e); ret void"));
}

#[test]
fn main_shows_what_its_callees_do_on_its_inputs() {
    let text = |result| {
        format!("define i1 @h(i32 %x) {{ %y = mul i32 %x, %x; %c = icmp eq i32 %y, -1938485248; ret i1 {result} }}
        define i1 @main() {{ %c = call i1 @h(i32 123456); ret i1 %c }}")
    };
    differs(Result, &text("%c"), &text("false"));
}

#[test]
fn wide_integers_cost_fuel() {
    let text = "define i1 @f(i65536 %x) { e: br label %l; l: %v = phi i65536 [%x, %e], [%w, %l]; %s = mul i65536 %v, %v; %w = add i65536 %s, 3; br label %l }";
    let document = Document::parse(text.replace("; ", "\n")).unwrap();
    let function = &document.functions().unwrap()[0];
    let input = gyre_interp::Input::of([gyre_interp::Argument::Invented]);
    struct Count(u32);
    impl gyre_interp::Observer for Count {
        fn enter(&mut self, _: gyre_ir::Block, _: Option<gyre_ir::Edge>) {
            self.0 += 1;
        }
    }
    let mut blocks = Count(0);
    let outcome = gyre_interp::run(gyre_interp::Side::alone(function), &input, 20_000, &mut blocks);
    assert_eq!((outcome.end, blocks.0 < 10), (gyre_interp::End::OutOfFuel, true));
}

#[test]
fn a_temporary_that_is_not_kept_may_be_replaced_by_its_destination() {
    let text = |body: &str| {
        format!(
            "declare void @fill(ptr captures(none)) define void @f(ptr noalias dereferenceable(2) %p) nounwind {{ %t = alloca i8; {body}; ret void }}"
        )
    };
    let copying = text("call void @fill(ptr %t); %v = load i8, ptr %t; store i8 %v, ptr %p");
    refines(&copying, &text("call void @fill(ptr %p)"));
    differs(
        Memory,
        &copying,
        &text("%q = getelementptr i8, ptr %p, i64 1; call void @fill(ptr %q)"),
    );
}

#[test]
fn local_globals_may_be_merged_and_split() {
    let returning = |name| {
        format!(
            r#"@a = internal constant [2 x i8] c"a\00" @b = private unnamed_addr constant [2 x i8] c"b\00"
        define ptr @f() {{ ret ptr @{name} }}"#
        )
    };
    let merged =
        r#"@c = private unnamed_addr constant [2 x i8] c"a\00" define ptr @f() { ret ptr @c }"#;
    refines(&returning("a"), merged);
    differs(Result, &returning("b"), merged);
    let counting = |global, ty, step| {
        format!("@{global} = internal global {ty} zeroinitializer
        define i8 @f() {{ %v = load i8, ptr @{global}; %w = add i8 %v, {step}; store i8 %w, ptr @{global}; call void @use(i8 0); ret i8 %w }}")
    };
    refines(&counting("pair", "[2 x i8]", 1), &counting("pair.0", "i8", 1));
    differs(Result, &counting("pair", "[2 x i8]", 1), &counting("pair.0", "i8", 2));
}

#[test]
fn an_allocation_may_be_published_as_an_integer() {
    let text = |setup, value| {
        format!(
            "define void @f(ptr %p) {{ {setup} %m = call ptr @malloc(i64 1); store i8 {value}, ptr %m; store ptr %m, ptr %p; ret void }}"
        )
    };
    let as_integer = |value| {
        text("", value).replace("store ptr %m", "%n = ptrtoint ptr %m to i64; store i64 %n")
    };
    let before = text("call ptr @malloc(i64 1); ", 1);
    refines(&before, &as_integer(1));
    differs(Memory, &before, &as_integer(2));
}
