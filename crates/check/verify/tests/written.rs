//! One short body for each rule, with a valid neighbour where the line is fine.

use gyre_domtree::DomTree;
use gyre_ir_text::Document;
use gyre_verify::Problem::{self, *};
use gyre_verify::{Verifier, check_links};

fn problem(body: &str) -> Option<Problem> {
    let text = format!(
        "%opaque = type opaque
        @g = global i8 0
        declare i8 @llvm.umax.i8(i8, i8)
        define i32 @f(i32 %x, i1 %c, ptr %p, float %r, <2 x i32> %v) personality ptr null {{
        entry:
          {body}
        }}"
    );
    let document = Document::parse(text).unwrap();
    let function = &document.functions().unwrap()[0];
    check_links(function).unwrap();
    Verifier::default().verify(function, &DomTree::new(function)).err().map(|it| it.problem)
}

fn check_bodies(cases: &[(&str, Option<Problem>)]) {
    for &(body, expected) in cases {
        // The wording of what an operand must be is not part of the rule.
        let found = problem(body)
            .map(|it| if let Operand(index, _) = it { Operand(index, "") } else { it });
        assert_eq!(found, expected, "{body}");
    }
}

fn check_insts(cases: &[(&str, Option<Problem>)]) {
    for &(inst, expected) in cases {
        check_bodies(&[(&format!("{inst}\n ret i32 0"), expected)]);
    }
}

#[test]
fn types() {
    check_insts(&[
        ("add float %r, %r", Some(Operand(0, ""))),
        ("fcmp oeq i32 %x, %x", Some(Operand(0, ""))),
        ("select i32 %x, i32 1, i32 2", Some(Operand(0, ""))),
        ("select i1 %c, <2 x i32> %v, <2 x i32> %v", None),
        ("zext i32 %x to i32", Some(Cast("zext"))),
        ("sext <2 x i32> %v to i64", Some(Cast("sext"))),
        ("bitcast <2 x i32> %v to double", None),
        ("bitcast ptr %p to i64", Some(Cast("bitcast"))),
        ("bitcast ptr %p to <1 x ptr>", None),
        ("ptrtoaddr ptr %p to i32", Some(Cast("ptrtoaddr"))),
        ("getelementptr { i8, i8 }, ptr %p, i32 0, i32 2", Some(Indices)),
        ("getelementptr { i8, i8 }, ptr %p, i32 0, i32 %x", Some(Indices)),
        ("getelementptr { i8, i8 }, ptr %p, <2 x i32> %v, <2 x i32> splat (i32 1)", None),
        ("shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4>", Some(Operand(2, ""))),
        ("insertvalue { i8 } poison, i32 %x, 0", Some(Operand(1, ""))),
    ]);
}

#[test]
fn memory() {
    check_insts(&[
        ("load i32, i32 %x", Some(Operand(0, ""))),
        ("alloca { i8, [2 x %opaque] }", Some(Unsized)),
        ("load <vscale x 2 x i8>, ptr %p", None),
        ("load atomic i32, ptr %p release, align 4", Some(Ordering)),
        ("load atomic i24, ptr %p acquire, align 4", Some(AtomicType)),
        ("load atomic <2 x i32>, ptr %p unordered, align 8", None),
        ("cmpxchg ptr %p, float %r, float %r seq_cst seq_cst", Some(AtomicType)),
        ("atomicrmw fadd ptr %p, i32 %x monotonic", Some(AtomicType)),
        ("fence monotonic", Some(Ordering)),
    ]);
}

#[test]
fn calls() {
    check_insts(&[
        ("call i32 @llvm.smax.i32(i32 %x)", Some(IntrinsicType("smax"))),
        ("call i8 @llvm.bswap.i8(i8 1)", Some(IntrinsicType("bswap"))),
        ("call i32 @llvm.abs.i32(i32 %x, i1 %c)", Some(IntrinsicOption("abs"))),
        (
            "musttail call i32 %p(i32 %x, i1 %c, ptr %p, float %r, <2 x i32> %v)",
            Some(MissingReturn),
        ),
        (
            r#"call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]"#,
            Some(MissingReturn),
        ),
    ]);
    let returned =
        r#"%d = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ] ret i32 %d"#;
    check_bodies(&[(returned, None)]);
}

#[test]
fn sizes() {
    let pair = "{ <vscale x 2 x i8>, <vscale x 2 x i8> }";
    check_insts(&[
        (r#"alloca target("ours")"#, Some(Unsized)),
        (r#"getelementptr [2 x target("ours")], ptr %p, i32 1"#, Some(Unsized)),
        (r#"load { target("ours") }, ptr %p"#, Some(Unsized)),
        (r#"alloca target("aarch64.svcount")"#, None),
        (r#"alloca target("amdgcn.named.barrier", 0)"#, Some(NotLocal)),
        ("alloca x86_amx", Some(NotLocal)),
        ("alloca { i8, <vscale x 2 x i8> }", Some(Unsized)),
        (&format!("alloca {pair}"), None),
        (&format!("alloca {{ {pair} }}"), Some(Unsized)),
        (&format!("getelementptr {pair}, ptr %p, i32 1"), Some(ScalableStruct)),
        ("getelementptr [2 x <vscale x 2 x i8>], ptr %p, i32 1", None),
    ]);
}

#[test]
fn lifetime_markers() {
    let start = |pointer: &str| format!("call void @llvm.lifetime.start.p0(ptr {pointer})");
    let refused = Some(LifetimeOperand("lifetime.start"));
    let phi = "%a = alloca i8 br label %b b: %q = phi ptr [ %a, %entry ]";
    check_insts(&[
        (&format!("%a = alloca i8 {}", start("%a")), None),
        (&start("poison"), None),
        (&start("undef"), refused),
        (&start("@g"), refused),
        (&start("%p"), refused),
        (&format!("{phi} {}", start("%q")), refused),
        ("call void @llvm.lifetime.end.p0(ptr null)", Some(LifetimeOperand("lifetime.end"))),
        // LLVM drops a marker of the older form that is on no `alloca`.
        ("call void @llvm.lifetime.start.p0(i64 1, ptr @g)", None),
    ]);
}

#[test]
fn intrinsics() {
    check_insts(&[
        ("call i32 @llvm.umax.i8(i32 %x, i32 %x)", Some(IntrinsicDeclaration("umax"))),
        ("call ptr @llvm.ptrmask.p0.i32(ptr %p, i32 %x)", Some(IntrinsicType("ptrmask"))),
        ("call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)", None),
        (
            "call void @llvm.va_copy.p0(ptr %p, ptr addrspace(1) null)",
            Some(IntrinsicType("va_copy")),
        ),
        ("call i1 @llvm.is.constant.i32(i32 %x)", None),
        ("call i8 @llvm.is.constant.i32(i32 %x)", Some(IntrinsicType("is.constant"))),
        ("call <2 x i32> @llvm.vscale.v2i32()", None),
        ("call i1 @llvm.is.fpclass.f32(float %r, i32 1023)", None),
        ("call i1 @llvm.is.fpclass.f32(float %r, i32 1024)", Some(IntrinsicOption("is.fpclass"))),
        (
            "%d = fpext float %r to double call i32 @llvm.expect.with.probability.i32(i32 %x, i32 1, double %d)",
            Some(IntrinsicOption("expect.with.probability")),
        ),
        (
            "call void (i1, ...) @llvm.experimental.guard(i1 %c)",
            Some(DeoptBundle("experimental.guard")),
        ),
        (r#"call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]"#, None),
    ]);
}

#[test]
fn control_flow() {
    let twice = |ty: &str, first: &str, second: &str| {
        format!(
            "br i1 %c, label %a, label %a a: phi {ty} [ {first}, %entry ], [ {second}, %entry ] ret i32 0"
        )
    };
    check_bodies(&[
        ("br label %entry", Some(EdgeIntoEntry)),
        (
            "switch i32 %x, label %a [ i32 1, label %a i32 1, label %a ] a: ret i32 0",
            Some(DuplicateCase(2)),
        ),
        ("br label %a a: freeze i1 %c phi i1 [ %c, %entry ] ret i32 0", Some(LatePhi)),
        (&twice("i32", "0", "1"), Some(PhiInputsDiffer)),
        (&twice("<1 x i8>", "zeroinitializer", "<i8 1>"), Some(PhiInputsDiffer)),
        (&twice("<1 x i8>", "zeroinitializer", "<i8 0>"), None),
        ("br label %a a: landingpad i32 cleanup ret i32 0", Some(EdgeIntoPad)),
        ("ret i32 0 a: freeze i1 %c landingpad i32 cleanup ret i32 0", Some(MisplacedPad)),
        ("ret i32 0 a: landingpad i32 ret i32 0", Some(EmptyLandingPad)),
        ("invoke void %p() to label %a unwind label %a a: ret i32 0", Some(UnwindWithoutPad)),
    ]);
}

#[test]
fn dominance() {
    let invoke = |normal: &str, unwind: &str| {
        format!(
            "%i = invoke i32 %p() to label %a unwind label %b a: {normal} b: landingpad i32 cleanup {unwind}"
        )
    };
    check_bodies(&[
        ("%a = add i32 1, %a ret i32 0", Some(NotDominated(1))),
        ("ret i32 0 dead: %a = add i32 1, %a br label %dead", None),
        (
            "br i1 %c, label %a, label %b a: %y = add i32 1, 1 br label %b b: ret i32 %y",
            Some(NotDominated(0)),
        ),
        ("br label %a a: %y = phi i32 [ %y, %entry ] ret i32 0", Some(NotDominated(0))),
        ("call void @llvm.note(metadata i32 %y) %y = add i32 1, 1 ret i32 0", None),
        (&invoke("ret i32 %i", "ret i32 0"), None),
        (&invoke("ret i32 0", "ret i32 %i"), Some(NotDominated(0))),
        (&invoke("ret i32 %i", "br label %a"), Some(NotDominated(0))),
        (&invoke("%y = phi i32 [ %i, %entry ], [ 0, %b ] ret i32 %y", "br label %a"), None),
    ]);
}
