//! Small counted loops around one idiom, for the transforms that general programs seldom set off.
//!
//! Counters are four bits wide, so runs reach trip counts of one, of each factor, and of sixteen.

use proptest::prelude::*;
use proptest::sample::select;

const PREDICATES: &[&str] = &["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
const FLAGS: &[&str] = &["", "nsw", "nuw"];

/// Compares the counter with a bound near its first value.
pub(crate) fn comparing_with_start() -> impl Strategy<Value = String> {
    around(comparison("%start"))
}

/// Compares the counter with a bound near its last value.
pub(crate) fn comparing_with_end() -> impl Strategy<Value = String> {
    let is_short_of_end = |text: &String| {
        let is_below = text.contains("i4 %end, -");
        text.contains(if is_below { "i4 %i, 1\n" } else { "i4 %i, -1\n" })
    };
    around(comparison("%end")).prop_filter("a step of one toward the bound", is_short_of_end)
}

/// Has a phi that is invariant or a counter after an iteration or two.
pub(crate) fn lagging() -> impl Strategy<Value = String> {
    let sources = select(&["%x", "%i", "%i.next", "%older", "%chosen"][..]);
    around(sources.prop_map(|source| {
        format!(
            "%old = phi i4 [ 3, %entry ], [ {source}, %latch ]
             %older = phi i4 [ %end, %entry ], [ %x, %latch ]
             %is.odd = trunc i4 %older to i1
             %chosen = select i1 %is.odd, i4 %x, i4 %end
             %value = xor i4 %old, %sum"
        )
    }))
}

/// Keeps a running total.
pub(crate) fn totalling() -> impl Strategy<Value = String> {
    let ops = select(&["add", "add nsw", "sub", "sub nuw", "mul", "and", "or", "xor"][..]);
    around((ops, any::<bool>()).prop_map(|(op, is_first)| {
        let operands = if is_first { "%sum, %term" } else { "%term, %sum" };
        format!("%term = xor i4 %i, %x\n%value = {op} i4 {operands}")
    }))
}

fn comparison(near: &'static str) -> impl Strategy<Value = String> {
    let test = select(PREDICATES).prop_map(|predicate| {
        format!("%test = icmp {predicate} i4 SIDES\n%term = select i1 %test, i4 %x, i4 %i")
    });
    let choice = select(&["smin", "smax", "umin", "umax"][..])
        .prop_map(|name| format!("%term = call i4 @llvm.{name}.i4(i4 SIDES)"));
    let parts = (prop_oneof![3 => test, 1 => choice], -2..=2, select(FLAGS), any::<bool>());
    parts.prop_map(move |(term, offset, flags, is_first)| {
        let comma = if term.contains("call") { ", i4 " } else { ", " };
        let sides = if is_first { ["%i", "%bound"] } else { ["%bound", "%i"] };
        let term = term.replace("SIDES", &sides.join(comma));
        format!(
            "%bound = add {flags} i4 {near}, {offset}\n{term}
             %mixed = mul i4 %sum, 3\n%value = add i4 %mixed, %term"
        )
    })
}

/// A loop whose `body` computes `%value`, the next `%sum`.
fn around(body: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let (starts, steps) =
        (select(&["%a", "0", "1", "7", "-1"][..]), select(&[1, 1, -1, -1, 2, 3][..]));
    let parts = (body, starts, steps, select(FLAGS), any::<bool>(), 0..4);
    parts.prop_map(|(body, start, step, flags, tests_order, side_exit)| {
        // A promise that the first step breaks would leave nothing to compare.
        let breaks =
            matches!((flags, start, step), ("nuw", _, ..0) | ("nuw", "-1", _) | ("nsw", "7", 1..));
        let flags = if breaks { "" } else { flags };
        let (ahead, behind) = if flags == "nuw" { ("ult", "ugt") } else { ("slt", "sgt") };
        let predicate = if !tests_order {
            "ne"
        } else if step > 0 {
            ahead
        } else {
            behind
        };
        let on =
            if side_exit == 0 { "i1 %found, label %exit, label %latch" } else { "label %latch" };
        let early = if side_exit == 0 { ", [ %i, %loop ]" } else { "" };
        let body = body.replace("%start", start);
        format!(
            "define i4 @f(i4 noundef %a, i4 noundef %end, i4 %x) {{
             entry:\nbr label %loop
             loop:
               %i = phi i4 [ {start}, %entry ], [ %i.next, %latch ]
               %sum = phi i4 [ 5, %entry ], [ %value, %latch ]
               {body}
               %found = icmp eq i4 %i, %x
               br {on}
             latch:
               %i.next = add {flags} i4 %i, {step}
               %again = icmp {predicate} i4 %i.next, %end
               br i1 %again, label %loop, label %exit
             exit:
               %result = phi i4 [ %value, %latch ]{early}
               ret i4 %result
             }}"
        )
    })
}
