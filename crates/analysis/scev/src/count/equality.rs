//! Counts for `!=` and `==`.

use gyre_ir::Signedness::{self, Unsigned};
use gyre_ir::{Int, IntPredicate};
use gyre_loopinfo::Loop;

use super::ExitCount;
use super::comparison::{Operand, TestContext};
use super::ordering::Direction;
use crate::simplify::inverse;
use crate::{Affine, Claim, Expr, MinMax, Scev};

impl Scev<'_> {
    /// The first `n` with `start + n * step == 0`, for the difference of the operands.
    pub(super) fn count_until_equal(
        &mut self,
        left: Operand,
        right: Operand,
        context: TestContext,
    ) -> Option<ExitCount> {
        let (id, difference) = (context.id, self.sub(left.expr, right.expr));
        let Affine { start, step } = self.as_affine(difference, id)?;
        let direction = self.direction(step, id)?;
        let (distance, stride) = match direction {
            Direction::Up => (self.neg(start), step),
            Direction::Down => (start, self.neg(step)),
        };
        let constant = self.as_constant(stride).cloned();
        let divides = |scev: &mut Self| {
            let divisor = constant.as_ref().and_then(Int::to_u64);
            divisor.is_some_and(|it| {
                it == 1
                    || scev.with_multiples(distance, scev.entry_of(id), |scev, known| {
                        scev.is_multiple(distance, it, known)
                    })
            })
        };
        // An induction variable that must not wrap, and that nothing else stops, has to hit its
        // bound exactly.
        let must_hit = |scev: &mut Self| {
            let is_flagged =
                |signedness| scev.has_no_wrap_flags(left, signedness, direction, context);
            Signedness::ALL.into_iter().any(is_flagged)
                && scev.is_invariant(right.expr, id)
                && scev.is_only_way_out(context)
        };
        if divides(self) || must_hit(self) {
            return Some(ExitCount::Exactly(self.quotient(distance, stride)));
        }
        self.solve_congruence(distance, &constant?, context)
    }

    /// The sign of a step that is never zero.
    fn direction(&mut self, step: Expr, id: Loop) -> Option<Direction> {
        let zero = self.constant_like(step, 0);
        let signs = [(IntPredicate::Sgt, Direction::Up), (IntPredicate::Slt, Direction::Down)];
        let known = self
            .as_constant(step)
            .map(|it| if it.is_negative() { Direction::Down } else { Direction::Up });
        known.or_else(|| {
            signs
                .into_iter()
                .find(|sign| self.proves(Claim::exprs(sign.0, step, zero), self.entry_of(id)))
                .map(|sign| sign.1)
        })
    }

    /// The least `n` with `n * stride == distance`, wrapping as often as it takes.
    ///
    /// There is one exactly if the distance has at least the stride's trailing zeros. The rest of
    /// the stride is odd, so it has a multiplicative inverse.
    fn solve_congruence(
        &mut self,
        distance: Expr,
        stride: &Int,
        context: TestContext,
    ) -> Option<ExitCount> {
        let twos = stride.trailing_zeros();
        let zeros = self.with_multiples(distance, self.entry_of(context.id), |scev, known| {
            scev.trailing_zeros(distance, known)
        });
        if zeros < twos && self.as_constant(distance).is_some() {
            return Some(ExitCount::Never);
        }
        if zeros < twos && !self.must_fail(context) {
            return None;
        }
        let scaled = self.scale(distance, inverse(&stride.shr(twos, Unsigned)));
        let divisor = self.constant(Int::one(stride.width()).shl(twos));
        Some(ExitCount::Exactly(self.quotient(scaled, divisor)))
    }

    /// Counts `while (i == bound)`, which passes once at most if `i` changes on every iteration.
    pub(super) fn count_while_equal(
        &mut self,
        left: Operand,
        right: Operand,
        id: Loop,
    ) -> Option<ExitCount> {
        let difference = self.sub(left.expr, right.expr);
        let Affine { start, step } = self.as_affine(difference, id)?;
        self.direction(step, id)?;
        let one = self.constant_like(start, 1);
        let differs = self.min_max(MinMax::Min(Unsigned), start, one);
        Some(ExitCount::Exactly(self.sub(one, differs)))
    }
}
