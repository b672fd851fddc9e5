//! What single runs give, with the expected values worked out from the language reference.

use gyre_interp::{Action, Argument, Datum, End, Input, Observer, Outcome, Side, Undefined, run};
use gyre_ir::{Block, Edge, Int, Value};
use gyre_ir_text::Document;

const PRELUDE: &str = r#"
@bytes = global [4 x i8] c"\01\02\03\00", align 4
@fixed = constant { i8, i32, ptr } { i8 7, i32 9, ptr @bytes }
@nothing = global ptr null
declare void @use(i8 noundef)
declare void @read(ptr dereferenceable(8))
declare void @exit() noreturn
declare i64 @strlen(ptr)
define i8 @twice(i8 %x) { %y = add i8 %x, %x ret i8 %y }
define void @spoil(ptr byval(i8) %p) { store i8 0, ptr %p ret void }
!0 = !{i8 2, i8 5}
!1 = !{}
!2 = !{i64 8}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.mustprogress"}
"#;

/// Runs the last function of a module.
fn run_module(text: &str, arguments: Vec<Argument>, observer: &mut dyn Observer) -> Outcome {
    let document = Document::parse(text).unwrap_or_else(|error| panic!("{error} in {text}"));
    let functions = document.functions().unwrap_or_else(|error| panic!("{error} in {text}"));
    let side = Side { function: functions.last().unwrap(), bodies: &functions };
    run(side, &Input::of(arguments), 10_000, observer)
}

fn end_of(definition: &str) -> End {
    run_module(&format!("{PRELUDE}{definition}"), Vec::new(), &mut ()).end
}

/// Each line is `type: instructions => value`. The last instruction's result is the value.
fn assert_values(table: &str) {
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let ((ty, _), (code, expected)) =
            (line.split_once(": ").unwrap(), line.split_once(" => ").unwrap());
        let code = &code[ty.len() + 2..];
        let (setup, last) = code.rsplit_once("; ").unwrap_or(("", code));
        let setup = setup.replace("; ", "\n");
        match end_of(&format!(
            "define {ty} @f() {{\n{setup}\n%result = {last}\nret {ty} %result\n}}"
        )) {
            End::Returned(Some(value)) => assert_eq!(value.to_string(), expected, "{line}"),
            other => panic!("{line}: {other:?}"),
        }
    }
}

fn assert_undefined(kind: Undefined, bodies: &[&str]) {
    for body in bodies {
        let end =
            end_of(&format!("define void @f() {{\n{}\nret void\n}}", body.replace("; ", "\n")));
        assert_eq!(end, End::Undefined(kind), "{body}");
    }
}

#[test]
fn a_broken_flag_gives_poison() {
    assert_values(
        "i8: add i8 127, 1 => -128
         i8: add nsw i8 127, 1 => poison
         i8: add nuw i8 127, 1 => -128
         i8: add nuw i8 -1, 1 => poison
         i8: add nsw i8 -1, 1 => 0
         i8: sub nsw i8 -128, 1 => poison
         i8: sub nuw i8 -128, 1 => 127
         i8: sub nuw i8 0, 1 => poison
         i8: mul nsw i8 16, 8 => poison
         i8: mul nuw i8 16, 8 => -128
         i8: mul nuw i8 16, 16 => poison
         i8: shl nsw i8 64, 1 => poison
         i8: shl nuw i8 64, 1 => -128
         i8: shl nuw i8 -1, 1 => poison
         i8: shl nsw i8 -1, 7 => -128
         i8: shl i8 1, 8 => poison
         i8: lshr exact i8 6, 1 => 3
         i8: lshr exact i8 6, 2 => poison
         i8: ashr exact i8 -3, 1 => poison
         i8: ashr i8 -3, 1 => -2
         i8: udiv exact i8 7, 2 => poison
         i8: sdiv exact i8 -8, 2 => -4
         i8: srem i8 -7, 2 => -1
         i8: or disjoint i8 5, 2 => 7
         i8: or disjoint i8 5, 4 => poison
         i16: zext nneg i8 -1 to i16 => poison
         i16: zext i8 -1 to i16 => 255
         float: uitofp nneg i8 -1 to float => poison
         i8: trunc nuw i16 255 to i8 => -1
         i8: trunc nsw i16 255 to i8 => poison
         i8: trunc nuw i16 -1 to i8 => poison
         i1: icmp samesign ult i8 1, -1 => poison
         i1: icmp samesign ult i8 -2, -1 => true
         i128: mul nuw i128 18446744073709551616, 18446744073709551616 => poison
         i128: add i128 18446744073709551615, 1 => 18446744073709551616",
    );
}

#[test]
fn poison_spreads_unless_it_is_not_chosen() {
    assert_values(
        "i8: and i8 poison, 0 => poison
         i8: udiv i8 poison, 3 => poison
         i8: select i1 true, i8 1, i8 poison => 1
         i8: select i1 poison, i8 1, i8 1 => poison
         i8: %x = freeze i8 poison; sub i8 %x, %x => 0
         <2 x i8>: add nuw <2 x i8> <i8 -1, i8 1>, splat (i8 1) => {poison, 2}
         i8: extractelement <2 x i8> <i8 1, i8 2>, i32 2 => poison
         <2 x i8>: shufflevector <1 x i8> <i8 1>, <1 x i8> <i8 2>, <2 x i32> <i32 1, i32 poison> => {2, poison}
         <2 x i16>: bitcast <4 x i8> <i8 1, i8 2, i8 3, i8 poison> to <2 x i16> => {513, poison}
         i16: store i8 poison, ptr @bytes; load i16, ptr @bytes => poison",
    );
}

#[test]
fn undef_is_tracked_by_the_bit() {
    assert_values(
        "i8: and i8 undef, 0 => 0
         i8: and i8 undef, 3 => 0 with the bits of 3 undef
         i8: mul i8 undef, 0 => 0
         i8: %x = and i8 undef, 1; add i8 %x, 5 => 4 with the bits of 3 undef
         i1: %x = and i8 undef, 3; icmp ult i8 %x, 4 => true
         i1: %x = and i8 undef, 3; icmp ult i8 %x, 3 => undef
         i1: %x = or i8 undef, 1; icmp eq i8 %x, 0 => false
         i8: shl i8 1, undef => poison
         i8: select i1 undef, i8 4, i8 5 => 4 with the bits of 1 undef
         i8: %p = alloca i8; load i8, ptr %p => undef
         i8: %p = alloca i8; call void @llvm.lifetime.start.p0(ptr %p); store i8 1, ptr %p; call void @llvm.lifetime.start.p0(ptr %p); load i8, ptr %p => undef
         i8: %p = alloca i8; store i8 1, ptr %p; call void @llvm.lifetime.end.p0(ptr %p); load i8, ptr %p => poison",
    );
}

#[test]
fn address_arithmetic_keeps_its_promises() {
    assert_values(
        "i1: %p = getelementptr inbounds i8, ptr @bytes, i64 4; icmp ugt ptr %p, @bytes => true
         ptr: getelementptr inbounds i8, ptr @bytes, i64 5 => poison
         ptr: getelementptr inbounds [4 x i8], ptr @bytes, i64 2, i64 -8 => poison
         ptr: getelementptr inbounds i8, ptr null, i64 1 => poison
         ptr: getelementptr inbounds i8, ptr null, i64 0 => null
         ptr: getelementptr i32, ptr null, i8 3 => 0xc
         ptr: getelementptr nuw i8, ptr @bytes, i64 -1 => poison
         i1: %p = getelementptr nusw i8, ptr @bytes, i64 -1; icmp ult ptr %p, @bytes => true
         ptr: getelementptr nusw i8, ptr null, i64 -1 => poison
         ptr: getelementptr nusw i32, ptr null, i64 2305843009213693952 => poison",
    );
}

#[test]
fn metadata_and_attributes_give_poison() {
    assert_values(
        "i8: load i8, ptr @bytes, !range !0 => poison
         i8: store i8 4, ptr @bytes; load i8, ptr @bytes, !range !0 => 4
         ptr: load ptr, ptr @nothing, !nonnull !1 => poison
         ptr: store ptr inttoptr (i64 4 to ptr), ptr @nothing; load ptr, ptr @nothing, !align !2 => poison
         i8: call range(i8 0, 6) i8 @twice(i8 3) => poison
         i8: call i8 @twice(i8 range(i8 0, 3) 3) => poison",
    );
}

#[test]
fn memory_holds_bytes_and_pointers() {
    assert_values(
        "i32: load i32, ptr @bytes => 197121
         i32: %s = load { i8, i32, ptr }, ptr @fixed; extractvalue { i8, i32, ptr } %s, 1 => 9
         i8: %p = load ptr, ptr getelementptr (i8, ptr @fixed, i64 8); load i8, ptr %p => 1
         i8: %n = ptrtoint ptr @bytes to i64; %m = add i64 %n, 2; %p = inttoptr i64 %m to ptr; load i8, ptr %p => 3
         <4 x i1>: store i8 5, ptr @bytes; load <4 x i1>, ptr @bytes => {true, false, true, false}
         i32: call void @llvm.memset.p0.i64(ptr @bytes, i8 0, i64 2, i1 false); load i32, ptr @bytes => 196608
         i8: call void @llvm.memcpy.p0.p0.i64(ptr @bytes, ptr @fixed, i64 1, i1 false); load i8, ptr @bytes => 7
         i8: call void @spoil(ptr byval(i8) @bytes); load i8, ptr @bytes => 1
         i8: %old = atomicrmw add ptr @bytes, i8 5 seq_cst; load i8, ptr @bytes => 6
         { i8, i1 }: cmpxchg ptr @bytes, i8 1, i8 5 seq_cst seq_cst => {1, true}
         i64: call i64 @strlen(ptr @bytes) => 3",
    );
    let text = format!(
        "target datalayout = \"E\"{PRELUDE}define i16 @f() {{ %x = load i16, ptr @bytes ret i16 %x }}"
    );
    let big_endian = run_module(&text, Vec::new(), &mut ()).end;
    assert_eq!(big_endian, End::Returned(Some(Datum::Bits(Int::new(16, 258)))));
}

#[test]
fn intrinsics_and_floats_compute() {
    assert_values(
        "i8: call i8 @llvm.abs.i8(i8 -128, i1 true) => poison
         i8: call i8 @llvm.abs.i8(i8 -128, i1 false) => -128
         i8: call i8 @llvm.ctlz.i8(i8 0, i1 true) => poison
         i8: call i8 @llvm.cttz.i8(i8 0, i1 false) => 8
         i8: call i8 @llvm.fshl.i8(i8 15, i8 15, i8 11) => 120
         i8: call i8 @llvm.fshr.i8(i8 15, i8 15, i8 8) => 15
         i16: call i16 @llvm.bswap.i16(i16 258) => 513
         i8: call i8 @llvm.bitreverse.i8(i8 6) => 96
         i8: call i8 @llvm.ssub.sat.i8(i8 0, i8 -128) => 127
         i8: call i8 @llvm.usub.sat.i8(i8 1, i8 2) => 0
         i8: call i8 @llvm.sshl.sat.i8(i8 -100, i8 1) => -128
         i8: call i8 @llvm.scmp.i8.i32(i32 -5, i32 1) => -1
         i8: call i8 @llvm.umin.i8(i8 0, i8 undef) => 0
         { i8, i1 }: call { i8, i1 } @llvm.umul.with.overflow.i8(i8 16, i8 17) => {16, true}
         i8: call i8 @llvm.vector.reduce.smax.v3i8(<3 x i8> <i8 -1, i8 4, i8 2>) => 4
         i32: %x = fdiv double 7.0, 2.0; fptosi double %x to i32 => 3
         i8: fptoui float -0.5 to i8 => 0
         i8: fptoui float 256.0 to i8 => poison
         i8: fptosi float -128.5 to i8 => -128
         i8: call i8 @llvm.fptosi.sat.i8.f32(float -1000.0) => -128
         float: fdiv nnan float 0.0, 0.0 => poison
         float: fdiv ninf float 1.0, 0.0 => poison
         i1: %x = fdiv float 0.0, 0.0; fcmp une float %x, %x => true
         i1: call i1 @llvm.is.fpclass.f32(float -0.0, i32 32) => true
         i16: %x = sitofp i8 -2 to half; bitcast half %x to i16 => -16384",
    );
}

#[test]
fn undefined_control_flow_and_arithmetic() {
    assert_undefined(
        Undefined::Branch,
        &[
            "br i1 poison, label %a, label %a; a:",
            "br i1 undef, label %a, label %a; a:",
            "switch i8 undef, label %a []; a:",
        ],
    );
    assert_undefined(
        Undefined::Division,
        &[
            "udiv i8 1, 0",
            "urem i8 1, poison",
            "udiv i8 1, undef",
            "sdiv i8 -128, -1",
            "srem i8 poison, -1",
        ],
    );
    assert_undefined(Undefined::Unreachable, &["unreachable; a:"]);
    assert_undefined(Undefined::Assumption, &["call void @llvm.assume(i1 false)"]);
    assert_undefined(
        Undefined::Target,
        &["call void null()", "indirectbr ptr @bytes, [label %a]; a:"],
    );
    assert_undefined(
        Undefined::NoUndef,
        &["call void @use(i8 undef)", "load i8, ptr @bytes, !range !0, !noundef !1"],
    );
    assert_eq!(end_of("define noundef i8 @f() { ret i8 poison }"), Undefined::NoUndef.into());
    assert_eq!(end_of("define void @f() noreturn { ret void }"), Undefined::Exit.into());
}

#[test]
fn undefined_accesses() {
    assert_undefined(Undefined::Address, &["load i8, ptr poison", "store i8 0, ptr undef"]);
    assert_undefined(
        Undefined::OutOfBounds,
        &[
            "load i8, ptr null",
            "load i64, ptr @bytes, align 1",
            "store i8 0, ptr getelementptr (i8, ptr @bytes, i64 -1)",
        ],
    );
    assert_undefined(
        Undefined::Misaligned,
        &["load i16, ptr getelementptr (i8, ptr @bytes, i64 1)"],
    );
    assert_undefined(
        Undefined::NotWritable,
        &[
            "store i8 7, ptr @fixed",
            "%p = alloca i8; call void @llvm.lifetime.end.p0(ptr %p); store i8 1, ptr %p",
        ],
    );
    assert_undefined(
        Undefined::Overlap,
        &[
            "call void @llvm.memcpy.p0.p0.i64(ptr @bytes, ptr getelementptr (i8, ptr @bytes, i64 1), i64 2, i1 false)",
        ],
    );
    assert_undefined(Undefined::Size, &["alloca i8, i32 poison"]);
    assert_undefined(Undefined::NotDereferenceable, &["call void @read(ptr @bytes)"]);
}

#[test]
fn a_loop_that_repeats_its_state_is_undefined_only_if_progress_was_promised() {
    let spin = |attributes: &str, work: &str, metadata: &str| {
        end_of(&format!(
            "define void @f() {attributes} {{ e: br label %l
             l: %i = phi i4 [0, %e], [%n, %l] %n = add i4 %i, 1 {work} br label %l {metadata} }}"
        ))
    };
    assert_eq!(spin("", "", ""), End::Forever);
    assert_eq!(spin("mustprogress", "", ""), Undefined::NoProgress.into());
    assert_eq!(spin("willreturn", "store i8 9, ptr @bytes", ""), Undefined::NoProgress.into());
    assert_eq!(spin("", "", ", !llvm.loop !3"), Undefined::NoProgress.into());
    assert_eq!(spin("mustprogress", "fence seq_cst", ""), End::Forever);
    assert_eq!(spin("mustprogress", "call void @use(i8 0)", ""), End::OutOfFuel);
    let inner_only = "define void @f() { e: br label %outer outer: br label %l
        l: %i = phi i1 [true, %outer], [false, %l] br i1 %i, label %l, label %on, !llvm.loop !3
        on: br label %outer }";
    assert_eq!(end_of(inner_only), End::Forever);
}

#[test]
fn events_are_recorded_in_order() {
    let body = "define void @f() { call void @use(i8 3) store volatile i8 1, ptr @bytes call void @exit() unreachable }";
    let outcome = run_module(&format!("{PRELUDE}{body}"), Vec::new(), &mut ());
    let actions: Vec<Action> = outcome.events.iter().map(|event| event.action.clone()).collect();
    assert_eq!(
        actions,
        [Action::Call("use".into()), Action::VolatileStore, Action::Call("exit".into())]
    );
    assert_eq!(outcome.events[0].operands, [Datum::Bits(Int::new(8, 3))]);
    assert_eq!(outcome.end, End::Exited);
}

#[test]
fn an_observer_sees_the_top_frame_only() {
    struct Log(Vec<String>);
    impl Observer for Log {
        fn enter(&mut self, _: Block, edge: Option<Edge>) {
            self.0.push(edge.map_or("entry".into(), |edge| format!("edge{}", edge.index)));
        }
        fn define(&mut self, _: Value, datum: &Datum) {
            self.0.push(datum.to_string());
        }
    }
    let body = "define void @f(i8 %x) { e: br label %l
        l: %i = phi i8 [%x, %e], [%n, %l] %n = call i8 @twice(i8 %i) %c = icmp ult i8 %n, 7
        br i1 %c, label %l, label %out out: ret void }";
    let mut log = Log(Vec::new());
    run_module(
        &format!("{PRELUDE}{body}"),
        vec![Argument::Given(Datum::Bits(Int::new(8, 3)))],
        &mut log,
    );
    assert_eq!(log.0.join(" "), "3 entry edge0 3 6 true edge0 6 12 false edge1");
}
