//! Replaces an induction variable by an equal one, or by the low bits of a wider one.

use std::cmp::Reverse;

use gyre_edit::{Edit, Editor};
use gyre_fold::is_never_undef_or_poison;
use gyre_ir::Signedness::{self, Unsigned};
use gyre_ir::hash::Map;
use gyre_ir::{BinaryOp, CastOp, Flags, Inst, Op, Position, Value};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::{Expr, Scev};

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

/// Returns how many induction variables went.
pub(crate) fn run(editor: &mut Editor, canonical: CanonicalLoop) -> usize {
    let plans = plan(&mut editor.scev(), canonical);
    for &Plan { kept, dropped, flags } in &plans {
        editor.set_flags(kept.next, editor.function().flags(kept.next) & flags);
        let (function, mut value) = (editor.function(), kept.phi.value());
        let ty = function.ty(dropped.phi.value());
        let is_twin = function.op(kept.next) == function.op(dropped.next)
            && kept.amount == dropped.amount
            && function.flags(dropped.next).contains(function.flags(kept.next));
        if ty != function.ty(value) {
            let at = function
                .insertion_point(canonical.header)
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
    for plan in plans.iter() {
        editor.erase_if_dead(plan.dropped.next.value());
    }
    plans.len()
}

fn plan(scev: &mut Scev, canonical: CanonicalLoop) -> Vec<Plan> {
    let function = scev.function;
    if function.phis(canonical.header).nth(1).is_none() {
        return Vec::new();
    }
    let mut ivs: Vec<Simple> =
        function.phis(canonical.header).filter_map(|phi| simple(scev, canonical, phi)).collect();
    ivs.sort_by_key(|iv| Reverse(scev.width(iv.recurrence)));
    let mut widths: Vec<u32> = ivs.iter().map(|iv| scev.width(iv.recurrence)).collect();
    widths.dedup();
    let (mut known, mut plans) = (Map::<Expr, Simple>::default(), Vec::new());
    for iv in ivs {
        match known.get(&iv.recurrence).and_then(|&kept| pair(scev, kept, iv)) {
            Some(plan) => plans.push(plan),
            None => {
                let own = scev.width(iv.recurrence);
                for &width in widths.iter().filter(|&&width| width <= own) {
                    known.entry(scev.resize(iv.recurrence, width, Unsigned)).or_insert(iv);
                }
            }
        }
    }
    plans
}

fn simple(scev: &mut Scev, canonical: CanonicalLoop, phi: Inst) -> Option<Simple> {
    let function = scev.function;
    let next = function.as_inst(function.phi_input(phi, canonical.back_edge))?;
    let (Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::GetElementPtr(_), &[base, amount]) =
        (function.op(next), function.operands(next))
    else {
        return None;
    };
    let iv = scev
        .induction_variable(phi)
        .filter(|_| base == phi.value() && scev.view(canonical.id).is_invariant(amount))?;
    Some(Simple { phi, next, start: iv.start, amount, recurrence: iv.recurrence })
}

/// Equal expressions are not enough: the kept induction variable must never be poison where the
/// other is not.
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
    if !is_alike || !is_covered(kept.amount, dropped.amount) {
        return None;
    }
    let is_twin = wide == narrow
        && function.op(kept.next) == function.op(dropped.next)
        && kept.amount == dropped.amount;
    let mut flags = if is_twin { function.flags(dropped.next) } else { Flags::empty() };
    // A flag that holds on every back edge can only spoil the value after the last iteration.
    let is_rising = function.op(kept.next) == Op::Binary(BinaryOp::Add)
        && function.as_int(kept.amount).is_some_and(|it| !it.is_negative());
    for signedness in Signedness::ALL.into_iter().filter(|_| is_rising) {
        flags.set(
            no_wrap(signedness),
            flags.contains(no_wrap(signedness)) || scev.is_no_wrap(kept.recurrence, signedness),
        );
    }
    Some(Plan { kept, dropped, flags })
}
