//! Replaces a counter by an equal one, or by the low bits of a wider one.

use std::cmp::Reverse;

use gyre_edit::{Edit, Editor};
use gyre_fold::is_never_undef_or_poison;
use gyre_ir::Signedness::{self, Unsigned};
use gyre_ir::hash::Map;
use gyre_ir::{BinaryOp, CastOp, Flags, Inst, Op, Position, Value};
use gyre_scev::{Expr, Scev};

use crate::Shape;
use crate::simplify::no_wrap;

/// A phi that one instruction steps by an invariant amount.
#[derive(Clone, Copy)]
struct Simple {
    phi: Inst,
    next: Inst,
    start: Value,
    amount: Value,
    recurrence: Expr,
}

struct Plan {
    kept: Simple,
    dropped: Simple,
    /// The flags that the kept increment may still have.
    flags: Flags,
}

/// Returns how many counters went.
pub(crate) fn run(editor: &mut Editor, shape: Shape) -> usize {
    let plans = plan(&mut editor.scev(), shape);
    for &Plan { kept, dropped, flags } in &plans {
        editor.set_flags(kept.next, editor.function().flags(kept.next) & flags);
        let (function, mut value) = (editor.function(), kept.phi.value());
        let ty = function.ty(dropped.phi.value());
        let is_twin = function.op(kept.next) == function.op(dropped.next)
            && kept.amount == dropped.amount
            && function.flags(dropped.next).contains(function.flags(kept.next));
        if ty != function.ty(value) {
            let at = function
                .insertion_point(shape.header)
                .expect("a simplified loop's header has room");
            value =
                editor.insert(at, Op::Cast(CastOp::Trunc), Flags::empty(), ty, &[value]).value();
            editor.name_after(value, editor.function().name(dropped.phi.value()), "");
        } else if is_twin
            && editor.dominators().is_available_at(
                function,
                kept.next.value(),
                Position::Before(dropped.next),
            )
        {
            editor.replace_all_uses(dropped.next.value(), kept.next.value());
        }
        editor.replace(dropped.phi, value);
    }
    plans.iter().for_each(|plan| editor.erase_if_dead(plan.dropped.next.value()));
    plans.len()
}

fn plan(scev: &mut Scev, shape: Shape) -> Vec<Plan> {
    let function = scev.function;
    if function.phis(shape.header).nth(1).is_none() {
        return Vec::new();
    }
    let mut counters: Vec<Simple> =
        function.phis(shape.header).filter_map(|phi| simple(scev, shape, phi)).collect();
    counters.sort_by_key(|counter| Reverse(scev.width(counter.recurrence)));
    let mut widths: Vec<u32> =
        counters.iter().map(|counter| scev.width(counter.recurrence)).collect();
    widths.dedup();
    let (mut known, mut plans) = (Map::<Expr, Simple>::default(), Vec::new());
    for counter in counters {
        match known.get(&counter.recurrence).and_then(|&kept| pair(scev, kept, counter)) {
            Some(plan) => plans.push(plan),
            None => {
                let own = scev.width(counter.recurrence);
                for &width in widths.iter().filter(|&&width| width <= own) {
                    known
                        .entry(scev.resize(counter.recurrence, width, Unsigned))
                        .or_insert(counter);
                }
            }
        }
    }
    plans
}

fn simple(scev: &mut Scev, shape: Shape, phi: Inst) -> Option<Simple> {
    let function = scev.function;
    let next = function.as_inst(function.phi_input(phi, shape.back_edge))?;
    let (Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::GetElementPtr(_), &[base, amount]) =
        (function.op(next), function.operands(next))
    else {
        return None;
    };
    let counter = scev
        .counter(phi)
        .filter(|_| base == phi.value() && scev.view(shape.id).is_invariant(amount))?;
    Some(Simple { phi, next, start: counter.start, amount, recurrence: counter.recurrence })
}

/// Equal expressions are not enough: the kept counter must never be poison where the other is not.
fn pair(scev: &mut Scev, kept: Simple, dropped: Simple) -> Option<Plan> {
    let function = scev.function;
    let (wide, narrow) = (function.ty(kept.phi.value()), function.ty(dropped.phi.value()));
    let is_covered = |own: Value, other: Value| {
        let is_extension =
            matches!(function.as_op(own), Some((Op::Cast(CastOp::SExt), &[it])) if it == other);
        own == other || is_extension || is_never_undef_or_poison(function, own)
    };
    // Pointers must have the same provenance too.
    let is_alike = if wide.is_int() {
        narrow.is_int() && is_covered(kept.start, dropped.start)
    } else {
        kept.start == dropped.start
    };
    (is_alike && is_covered(kept.amount, dropped.amount)).then_some(())?;
    let is_twin = wide == narrow
        && function.op(kept.next) == function.op(dropped.next)
        && kept.amount == dropped.amount;
    let mut flags = if is_twin { function.flags(dropped.next) } else { Flags::empty() };
    // A flag that holds on every back edge can only spoil the value after the last iteration.
    let is_rising = function.op(kept.next) == Op::Binary(BinaryOp::Add)
        && function.as_int(kept.amount).is_some_and(|it| !it.is_negative());
    for reading in Signedness::ALL.into_iter().filter(|_| is_rising) {
        flags.set(
            no_wrap(reading),
            flags.contains(no_wrap(reading)) || scev.is_steady(kept.recurrence, reading),
        );
    }
    Some(Plan { kept, dropped, flags })
}
