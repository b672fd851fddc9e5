//! Bounds an index by the upper of two cursors that close in on each other, as in a binary search.
//!
//! ```text
//!   while low < high {                      if first high <= len { the loop without its check }
//!       check(middle < len)         =>      else { the loop as it was }
//!       low = middle + 1, or high = middle
//!   }
//! ```
//!
//! The exit test makes `low < high` hold on every iteration if it does on the first. Given that, the
//! prover shows that `high` never rises, and that the index does not exceed it.

use gyre_conditions::Comparison;
use gyre_fold::is_never_poison;
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Inst, IntPredicate, Op, Position};
use gyre_loopinfo::Loop;
use gyre_scev::{Claim, ProgramPoint, Scev};

use crate::bound::Bound;

/// Two header phis, of which the upper never rises.
#[derive(Clone, Copy)]
pub(crate) struct Closing {
    /// How they compare on every iteration.
    order: Bound,
    /// How their first values must compare.
    first: Bound,
    /// Whether `first` needs no test.
    is_guarded: bool,
}

impl Closing {
    /// The two phis whose next values `stays` compares. It must hold on the loop's back edge.
    pub(crate) fn of(scev: &mut Scev, id: Loop, stays: Comparison) -> Option<Self> {
        let (function, canonical) = (scev.function, scev.view(id).canonical()?);
        let Comparison { predicate, left, right } = [stays, stays.swapped()]
            .into_iter()
            .find(|it| matches!(it.predicate, IntPredicate::Ult | IntPredicate::Ule))?;
        let cursor = |next| {
            let mut phis = function.phis(canonical.header);
            let phi = phis.find(|&it| function.phi_input(it, canonical.back_edge) == next)?;
            let start = function.phi_input(phi, canonical.entering);
            (function.ty(start).is_int() && is_never_poison(function, start))
                .then_some([phi.value(), start])
        };
        let ([low, first_low], [high, first_high]) = (cursor(left)?, cursor(right)?);
        let is_strict = predicate == IntPredicate::Ult;
        let [order, first] = [[low, high], [first_low, first_high]].map(|sides| {
            let [low, high] = sides.map(|it| scev.expr_in(it, canonical.header));
            Some(Bound { low: low?, high: high?, signedness: Unsigned, is_strict })
        });
        let (order, first) = (order?, first?);
        let choices = match function.as_op(right) {
            Some((Op::Select, &[_, yes, no])) => [yes, no],
            _ => [right; 2],
        };
        for next in choices.into_iter().filter(|&it| it != high) {
            let falls = Claim::exprs(IntPredicate::Ule, scev.expr(next)?, order.high);
            let point = ProgramPoint::Along(canonical.back_edge);
            if !scev.proves_assuming(falls, point, Some(order.claim())) {
                return None;
            }
        }
        Some(Self { order, first, is_guarded: scev.proves(first.claim(), scev.entry_of(id)) })
    }

    /// Invariant bounds that are enough for `wanted`, whose high side is invariant, to hold at `check`.
    pub(crate) fn lift(self, scev: &mut Scev, check: Inst, wanted: Bound) -> Option<Vec<Bound>> {
        let (index, high) = (wanted.low, self.order.high);
        if scev.width(index) != scev.width(high) {
            return None;
        }
        let point = ProgramPoint::At(Position::Before(check));
        let mut proves = |predicate| {
            let claim = Claim::exprs(predicate, index, high);
            scev.proves_assuming(claim, point, Some(self.order.claim()))
        };
        let is_strict = match proves(IntPredicate::Ult) {
            true => false,
            false => proves(IntPredicate::Ule).then_some(wanted.is_strict)?,
        };
        let mut bounds = vec![Bound { low: self.first.high, is_strict, ..wanted }];
        bounds.extend((!self.is_guarded).then_some(self.first));
        Some(bounds)
    }
}
