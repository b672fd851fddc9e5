//! Properties of the passes that take range checks out of loops.
//!
//! Indices are five bits wide, so runs fail at the first, a middle and the last iteration, and meet
//! lengths of zero and near the limit of the type. `%len` and `%w` may be poison.

use gyre_generate::checked_loops;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::harness::passes;

properties! {
    irce: passes("irce").on(nests(Failure::Panic)).showing("checks decided"), fires 40%;
    irce_nests: passes("loop(licm),irce").on(nests(Failure::Panic)).showing("before the nest"), fires 20%;
    irce_splits: passes("irce").on(searches()).showing("last iterations"), fires 15%;
    irce_edges: passes("irce").on(guarded_nests()).showing("checks decided"), fires 15%;
    irce_guards: passes("irce").on(nests(Failure::Guard)).showing("checks decided"), fires 40%;
    irce_rows: passes("loop(licm),irce").on(rows()).showing("checks decided"), fires 70%;
    irce_kernels: passes("loop(loop-rotate,licm),irce").on(checked_loops()).showing("checks "), fires 10%;
    irce_cursors: passes("irce").on(cursors()).showing("checks decided"), fires 10%;
    irce_closing: passes("irce").on(closing_cursors()).showing("checks decided"), fires 10%;
    irce_neighbours: passes("irce").on(cursors()).showing("checks merged"), fires 15%;
    offset_phis: passes("loop(loop-rotate,indvars),irce").on(cursors()).showing("counters merged"), fires 2%;
    loop_predication: passes("loop(loop-predication)").on(nests(Failure::Guard)).showing("made invariant"), fires 40%;
    guard_widening: passes("guard-widening").on(nests(Failure::Guard)), fires 30%;
    o2_checks: passes("default<O2>").on(prop_oneof![nests(Failure::Panic), rows()]).showing("checks decided"), fires 20%;
}

/// The checker judges no run that asks a widenable condition, so this mostly tests for validity.
#[test]
fn widenable_branches() {
    for pipeline in ["loop(loop-predication)", "guard-widening", "irce"] {
        passes(pipeline).on(nests(Failure::Widenable)).check_briefly();
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Failure {
    Panic,
    Guard,
    Widenable,
}

const DECLARATIONS: &str = "
    declare void @fail(i5, i5) noreturn
    declare void @llvm.experimental.guard(i1, ...)
    declare i1 @llvm.experimental.widenable.condition()
    declare i5 @llvm.experimental.deoptimize.i5(...)
    @seen = global i5 0\n";

/// Code that computes `%index.K`.
fn index() -> impl Strategy<Value = String> {
    let shapes = select(
        &[
            "%index.K = add FLAGS i5 %j, OFFSET",
            "%index.K = add FLAGS i5 %j, %i",
            "%index.K = add FLAGS i5 %i, OFFSET",
            "%index.K = sub FLAGS i5 %n, %j",
            "%index.K = mul FLAGS i5 %j, %w",
            "%index.K = lshr i5 %j, 1",
            "%square.K = mul FLAGS i5 %i, %i\n%index.K = add i5 %square.K, %j",
            "%row.K = mul FLAGS i5 %i, %w\n%index.K = add i5 %row.K, %j",
            "%twice.K = shl FLAGS i5 %j, 1\n%index.K = add i5 %twice.K, OFFSET",
            "%low.K = trunc i5 %j to i3\n%index.K = zext i3 %low.K to i5",
            "%low.K = trunc i5 %j to i4\n%index.K = sext i4 %low.K to i5",
            "%index.K = xor i5 %j, %sum",
        ][..],
    );
    (shapes, -2..=3i32, select(&["", "", "nuw", "nsw"][..])).prop_map(|(shape, offset, flags)| {
        shape.replace("OFFSET", &offset.to_string()).replace("FLAGS", flags)
    })
}

/// Code that computes `%ok.K` from `%index.K`.
fn test() -> impl Strategy<Value = String> {
    let predicates = select(&["ult", "ult", "ult", "ule", "slt", "sle", "ne", "ugt", "sge"][..]);
    let limits = select(&["%len", "%len", "%len", "%w", "-1", "15", "%j", "%i"][..]);
    let comparison = (predicates, limits)
        .prop_map(|(predicate, limit)| format!("%ok.K = icmp {predicate} i5 %index.K, {limit}"));
    let ops = select(&["uadd", "sadd", "usub", "ssub", "umul", "smul"][..]);
    let overflow = (ops, select(&["1", "-2", "3", "%w"][..])).prop_map(|(op, other)| {
        format!(
            "%pair.K = call {{ i5, i1 }} @llvm.{op}.with.overflow.i5(i5 %index.K, i5 {other})
             %wraps.K = extractvalue {{ i5, i1 }} %pair.K, 1\n%ok.K = xor i1 %wraps.K, true"
        )
    });
    let both = "%above.K = icmp sge i5 %index.K, 0\n%below.K = icmp slt i5 %index.K, %len
                %ok.K = select i1 %above.K, i1 %below.K, i1 false";
    prop_oneof![6 => comparison, 2 => overflow, 1 => Just(both.to_owned())]
}

/// A check, and the block in which it fails.
fn check(failure: Failure) -> (&'static str, &'static str) {
    match failure {
        Failure::Panic => (
            "br i1 %ok.K, label %passed.K, label %failed.K\npassed.K:",
            "failed.K:\ncall void @fail(i5 %index.K, i5 %sum)\nunreachable",
        ),
        Failure::Guard => {
            (r#"call void (i1, ...) @llvm.experimental.guard(i1 %ok.K) [ "deopt"(i5 %sum) ]"#, "")
        }
        Failure::Widenable => (
            "%may.K = call i1 @llvm.experimental.widenable.condition()\n%go.K = and i1 %ok.K, %may.K
             br i1 %go.K, label %passed.K, label %failed.K\npassed.K:",
            r#"failed.K:
               %resumed.K = call i5 (...) @llvm.experimental.deoptimize.i5() [ "deopt"(i5 %sum) ]
               ret i5 %resumed.K"#,
        ),
    }
}

/// A nest of two loops with some checks in the inner one.
fn nests(failure: Failure) -> impl Strategy<Value = String> {
    let counters = select(
        &[
            ("0", "1", "ult", "%n"),
            ("0", "1", "ne", "%n"),
            ("1", "2", "ult", "%n"),
            ("%i", "1", "slt", "%n"),
            ("0", "1", "ule", "%i"),
            ("%n", "-1", "sgt", "0"),
            ("%n", "-1", "ne", "-1"),
            ("0", "1", "ult", "3"),
        ][..],
    );
    let parts = (vec((index(), test()), 1..4), counters, 0..5, select(&["2", "3", "%m"][..]));
    parts.prop_map(move |(checks, (start, step, predicate, end), variant, rows)| {
        let (mut body, mut failures) = (String::new(), String::new());
        for (number, (index, test)) in checks.iter().enumerate() {
            let (check, failed) = check(failure);
            body += &format!("{index}\n{test}\n{check}\n").replace(".K", &format!(".{number}"));
            failures += &format!("{failed}\n").replace(".K", &format!(".{number}"));
        }
        let more = |counter| format!("%more = icmp {predicate} i5 {counter}, {end}");
        let (top, bottom) = match variant {
            0 => (
                format!("{}\nbr i1 %more, label %body, label %next", more("%j")),
                "br label %inner".to_owned(),
            ),
            _ => (
                "br label %body".to_owned(),
                format!("{}\nbr i1 %more, label %inner, label %next", more("%j.next")),
            ),
        };
        let on = if variant == 1 { "i1 %found, label %next, label %latch" } else { "label %latch" };
        format!(
            "{DECLARATIONS}
             define i5 @f(i5 noundef %n, i5 %len, i5 %w, i2 noundef %few) {{
             entry:\n%m = zext i2 %few to i5\nbr label %outer
             outer:
               %i = phi i5 [ 0, %entry ], [ %i.next, %next ]
               %total = phi i5 [ 1, %entry ], [ %sum, %next ]
               br label %inner
             inner:
               %j = phi i5 [ {start}, %outer ], [ %j.next, %latch ]
               %sum = phi i5 [ %total, %outer ], [ %sum.next, %latch ]
               {top}
             body:\n{body}
               %mixed = mul i5 %sum, 3\n%sum.next = add i5 %mixed, %j
               store i5 %sum.next, ptr @seen
               %found = icmp eq i5 %sum.next, 9
               br {on}
             latch:\n%j.next = add i5 %j, {step}\n{bottom}
             next:
               %i.next = add i5 %i, 1
               %again = icmp ult i5 %i.next, {rows}
               br i1 %again, label %outer, label %done
             done:\nret i5 %sum\n{failures}}}"
        )
    })
}

/// Nests whose first check, perhaps of a frozen condition, is behind a test of a counter.
fn guarded_nests() -> impl Strategy<Value = String> {
    let tests = select(
        &[
            "ne i5 %j, 0",
            "ugt i5 %j, 0",
            "sge i5 %j, 0",
            "ne i5 %j, 1",
            "ne i5 %j, %i",
            "ne i5 %j, %n",
            "ult i5 %j, 2",
            "eq i5 %j, 0",
            "ne i5 %i, 0",
            "ult i5 %i, 2",
        ][..],
    );
    (nests(Failure::Panic), tests, any::<bool>()).prop_map(|(text, test, is_frozen)| {
        let check = "br i1 %ok.0, label %passed.0, label %failed.0";
        let passing = if is_frozen { "%frozen" } else { "%ok.0" };
        let guarded = format!(
            "%inside = icmp {test}\nbr i1 %inside, label %guarded, label %passed.0
             guarded:\n%frozen = freeze i1 %ok.0\nbr i1 {passing}, label %passed.0, label %failed.0"
        );
        text.replace(check, &guarded)
    })
}

/// Nests whose inner loop may end early, and whose outer loop cannot be counted.
fn searches() -> impl Strategy<Value = String> {
    nests(Failure::Panic).prop_map(|text| {
        text.replace("br label %latch", "br i1 %found, label %next, label %latch")
            .replace("icmp ult i5 %i.next,", "icmp ult i5 %sum,")
    })
}

/// A loop whose cursor moves by any amount, with checks of the elements near it and effects between.
fn cursors() -> impl Strategy<Value = String> {
    let steps = select(&["%w", "%w", "%sum", "%small", "%small", "3"][..]);
    let predicates = select(&["ult", "ult", "ule", "slt", "sle", "ugt"][..]);
    let indices = select(&["%j", "%j", "%ahead", "%ahead", "%mixed"][..]);
    let widths =
        select(&[("bitcast", "i5"), ("bitcast", "i5"), ("zext", "i6"), ("sext", "i6")][..]);
    let checks = vec((select(&[0, 0, 0, 1, 1, 2, 4, -1][..]), 0..8), 1..5);
    let shape = (select(&[0, 0, 2][..]), any::<bool>(), select(&["-1", "-1", "15"][..]));
    (steps, predicates, indices, widths, checks, shape).prop_map(
        |(step, predicate, index, (cast, ty), checks, (lead, tests_first, mask))| {
            let (mut body, mut failures) = (String::new(), String::new());
            for (k, (offset, variant)) in checks.into_iter().enumerate() {
                let on = if variant == 0 { "i1 %found, label %done," } else { "" };
                let length = match variant {
                    1 => "%other",
                    2 => "%stepped",
                    _ => "%length",
                };
                body += &format!(
                    "%index.{k} = add {ty} %base, {offset}
                     %ok.{k} = icmp ult {ty} %index.{k}, {length}
                     br i1 %ok.{k}, label %passed.{k}, label %failed.{k}
                     passed.{k}:\nstore i5 {k}, ptr @seen\nbr {on} label %after.{k}\nafter.{k}:\n"
                );
                failures += &format!("failed.{k}:\ncall void @fail(i5 {k}, i5 %j)\nunreachable\n");
            }
            let test = |cursor, next| {
                format!(
                    "%ahead = add i5 {cursor}, {lead}\n%more = icmp {predicate} i5 %ahead, %n
                     br i1 %more, label {next}, label %done"
                )
            };
            let index = if index == "%ahead" && !tests_first { "%j" } else { index };
            let (top, bottom) = match tests_first {
                true => (test("%j", "%body"), "br label %loop".to_owned()),
                false => ("br label %body".to_owned(), test("%j.next", "%loop")),
            };
            format!(
                "{DECLARATIONS}
                 define i5 @f(i5 noundef %start, i5 %n, i5 %len, i5 %w) {{
                 entry:
                   %masked = and i5 %len, {mask}
                   %length = {cast} i5 %masked to {ty}\n%other = {cast} i5 %w to {ty}
                   br label %loop
                 loop:
                   %j = phi i5 [ %start, %entry ], [ %j.next, %latch ]
                   %sum = phi i5 [ 1, %entry ], [ %sum.next, %latch ]
                   {top}
                 body:
                   %mixed = mul i5 %sum, 3\n%sum.next = add i5 %mixed, %j
                   %found = icmp eq i5 %sum.next, 9\n%base = {cast} i5 {index} to {ty}
                   %stepped = add {ty} %base, %other
                   {body}br label %latch
                 latch:
                   %small = and i5 %sum, 3\n%j.next = add i5 %j, {step}\n{bottom}
                 done:\nret i5 %sum\n{failures}}}"
            )
        },
    )
}

/// A loop that moves one of two cursors, mostly towards the other.
fn closing_cursors() -> impl Strategy<Value = String> {
    let indices = select(&["%middle", "%middle", "%low", "%high", "%above", "%up", "%mean"][..]);
    let highs = select(&["%middle", "%middle", "%down", "%below", "%up", "%mean", "%low"][..]);
    let (lows, lengths) = (select(&["%above", "%up"][..]), select(&["%len", "%end"][..]));
    let parts = (indices, lows, highs, lengths, select(&["ult", "ult", "ule"][..]), any::<bool>());
    parts.prop_map(|(index, low, high, length, predicate, is_guarded)| {
        let enters = if is_guarded { "%enters" } else { "true" };
        format!(
            "{DECLARATIONS}
             define i5 @f(i5 noundef %start, i5 noundef %end, i5 %len, i5 noundef %key) {{
             entry:
               %enters = icmp {predicate} i5 %start, %end\nbr i1 {enters}, label %loop, label %done
             loop:
               %low = phi i5 [ %start, %entry ], [ %low.next, %latch ]
               %high = phi i5 [ %end, %entry ], [ %high.next, %latch ]
               %gap = sub i5 %high, %low\n%half = lshr i5 %gap, 1\n%middle = add i5 %low, %half
               %both = add i5 %low, %high\n%mean = lshr i5 %both, 1
               %above = add i5 %middle, 1\n%below = add i5 %middle, -1
               %up = add i5 %low, 1\n%down = add i5 %high, -1
               %ok = icmp ult i5 {index}, {length}\nbr i1 %ok, label %latch, label %failed
             latch:
               store i5 {index}, ptr @seen\n%is_left = icmp ult i5 %key, %middle
               %low.next = select i1 %is_left, i5 %low, i5 {low}
               %high.next = select i1 %is_left, i5 {high}, i5 %high
               %more = icmp {predicate} i5 %low.next, %high.next
               br i1 %more, label %loop, label %done
             done:\nret i5 0
             failed:\ncall void @fail(i5 %low, i5 %high)\nunreachable\n}}"
        )
    })
}

/// A loop that stores into rows whose lengths and addresses it loads from the same array.
fn rows() -> impl Strategy<Value = String> {
    let row = (0..2, 0..3, any::<bool>());
    (vec(row, 1..3), select(&["0", "3", "100"][..])).prop_map(|(rows, stored)| {
        let (mut body, mut failures) = (String::new(), String::new());
        for (k, (row, offset, is_written)) in rows.into_iter().enumerate() {
            let access = match is_written || k == 0 {
                true => format!("store i8 {stored}, ptr %at.{k}"),
                false => format!("%read.{k} = load i8, ptr %at.{k}\nstore i8 %read.{k}, ptr %out"),
            };
            body += &format!(
                "%index.{k} = add i64 %j, {offset}
                 %header.{k} = getelementptr [2 x i8], ptr %all, i64 {row}
                 %short.{k} = load i8, ptr %header.{k}\n%len.{k} = zext i8 %short.{k} to i64
                 %ok.{k} = icmp ult i64 %index.{k}, %len.{k}
                 br i1 %ok.{k}, label %passed.{k}, label %failed.{k}
                 passed.{k}:
                 %field.{k} = getelementptr i8, ptr %header.{k}, i64 1
                 %start.{k} = load i8, ptr %field.{k}\n%wide.{k} = zext i8 %start.{k} to i64
                 %row.{k} = getelementptr i8, ptr %all, i64 %wide.{k}
                 %at.{k} = getelementptr i8, ptr %row.{k}, i64 %index.{k}\n{access}\n"
            );
            failures += &format!("failed.{k}:\ncall void @stop(i64 %index.{k})\nunreachable\n");
        }
        format!(
            "target datalayout = \"e-i64:64-n8:16:32:64\"
             declare void @stop(i64) noreturn
             @memory = global [128 x i8] zeroinitializer
             define i8 @f(i3 noundef %a, i3 noundef %b, i4 noundef %c, i2 noundef %count) {{
             entry:
               %out = alloca i8\nstore i8 0, ptr %out
               %all = getelementptr i8, ptr @memory, i64 8
               %first = zext i3 %a to i32\n%second = zext i3 %b to i32\n%size = zext i4 %c to i32
               %sizes = mul i32 %size, 65537\n%low = shl i32 %first, 8\n%high = shl i32 %second, 24
               %starts = or i32 %low, %high\n%headers = or i32 %sizes, %starts
               store i32 %headers, ptr %all, align 1
               %n = zext i2 %count to i64
               br label %loop
             loop:\n%j = phi i64 [ 0, %entry ], [ %j.next, %latch ]\n{body}br label %latch
             latch:
               %j.next = add i64 %j, 1\n%more = icmp ule i64 %j.next, %n
               br i1 %more, label %loop, label %done
             done:\n%result = load i8, ptr %out\nret i8 %result\n{failures}}}"
        )
    })
}
