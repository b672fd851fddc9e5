//! Comparisons that need only be made once, on the values of the first iteration.

use gyre_edit::{Expander, Part, Recipe};
use gyre_ir::{Inst, Op, Position};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::{Claim, ProgramPoint, Scev};

/// Which outcomes of the first iteration must be shown to last.
#[derive(Clone, Copy)]
pub(crate) enum Needed {
    BothWays,
    /// Only this one, since the other ends the loop.
    Only(bool),
}

/// Plans `comparison` in the preheader, if its outcome there lasts.
pub(crate) fn plan(
    scev: &mut Scev,
    canonical: CanonicalLoop,
    comparison: Inst,
    needed: Needed,
    budget: u32,
) -> Option<(Recipe, Part)> {
    let function = scev.function;
    let (Op::ICmp(predicate), &[left, right]) =
        (function.op(comparison), function.operands(comparison))
    else {
        return None;
    };
    let (now_left, now_right) =
        (scev.expr_in(left, canonical.header)?, scev.expr_in(right, canonical.header)?);
    let difference = scev.sub(now_left, now_right);
    // Sides that drift apart will cross, for one of the two outcomes.
    if !matches!(needed, Needed::Only(_)) && !scev.is_invariant(difference, canonical.id) {
        return None;
    }
    let mut first = |expr| {
        let zero = scev.constant_like(expr, 0);
        scev.at_iteration(expr, canonical.id, zero)
    };
    let starts = [first(now_left)?, first(now_right)?];
    let (always, at_first) =
        (Claim::values(predicate, left, right), Claim::exprs(predicate, starts[0], starts[1]));
    let point = ProgramPoint::At(Position::Before(comparison));
    let mut lasts = |outcome| match outcome {
        true => scev.proves_assuming(always, point, Some(at_first)),
        false => scev.proves_assuming(always.inverse(), point, Some(at_first.inverse())),
    };
    let is_lasting = match needed {
        Needed::BothWays => lasts(true) && lasts(false),
        Needed::Only(outcome) => lasts(outcome),
    };
    let before = Position::Before(function.terminator(canonical.preheader));
    let mut expander = is_lasting.then(|| Expander::new(scev, before, budget + 1))?;
    let operands = [
        expander.replacement(left, starts[0], canonical.id).ok()?,
        expander.replacement(right, starts[1], canonical.id).ok()?,
    ];
    let part =
        expander.operation(Op::ICmp(predicate), function.ty(comparison.value()), &operands).ok()?;
    Some((expander.finish(), part))
}
