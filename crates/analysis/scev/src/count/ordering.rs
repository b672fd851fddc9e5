//! Counts for `<`, `<=`, `>` and `>=`: one routine for both directions and both signednesses.
//!
//! An induction variable that moves `stride` toward a bound that is `distance` away passes its test
//! `ceil(distance / stride)` times, provided that it does not wrap on the way. `wrapping` shows
//! that, and the care here goes into rounding up without overflow.

use std::cmp::Ordering;

use gyre_ir::Int;
use gyre_ir::Signedness::{self, Signed, Unsigned};

use super::ExitCount;
use super::comparison::{Comparison, Operand, TestContext};
use crate::proof::Linear;
use crate::{Affine, Expr, Interval, MinMax, Scev};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
}

impl Direction {
    pub(super) fn sign(self) -> i128 {
        if self == Self::Up { 1 } else { -1 }
    }

    fn reversed(self) -> Self {
        if self == Self::Up { Self::Down } else { Self::Up }
    }
}

/// An invariant expression, with the number that it is.
#[derive(Clone)]
pub(super) struct Invariant {
    pub(super) expr: Expr,
    pub(super) form: Linear,
}

/// A test such as `i < n`, of an induction variable against a bound.
#[derive(Clone)]
pub(super) struct OrderedTest {
    pub(super) signedness: Signedness,
    pub(super) direction: Direction,
    pub(super) start: Invariant,
    /// How far it moves toward the bound each time.
    pub(super) stride: Invariant,
    pub(super) bound: Invariant,
    /// Whether the bound itself passes the test.
    pub(super) is_inclusive: bool,
}

impl OrderedTest {
    /// How far `to` lies beyond the start, in the direction of the bound.
    fn lead(&self, to: &Linear) -> Option<Linear> {
        to.minus(&self.start.form)?.times(self.direction.sign())
    }

    fn farther(&self) -> MinMax {
        if self.direction == Direction::Up {
            MinMax::Max(self.signedness)
        } else {
            MinMax::Min(self.signedness)
        }
    }
}

impl Scev<'_> {
    pub(super) fn count_ordered(
        &mut self,
        comparison: Comparison,
        context: TestContext,
    ) -> Option<ExitCount> {
        let (Comparison { predicate, left, right }, id) = (comparison, context.id);
        let (signedness, Affine { step, .. }) =
            (predicate.signedness()?, self.as_affine(left.expr, id)?);
        let direction =
            if predicate.accepts(Ordering::Less) { Direction::Up } else { Direction::Down };
        let (start, stride) = (
            self.first_value(left, signedness, context)?,
            self.stride(step, signedness, direction)?,
        );
        let is_fixed = self.is_invariant(right.expr, id);
        let bound = match is_fixed {
            true => self.first_value(right, signedness, context)?,
            false => self.farthest(right.expr, signedness, direction)?,
        };
        let test = OrderedTest {
            signedness,
            direction,
            start,
            stride,
            bound,
            is_inclusive: predicate.accepts(Ordering::Equal),
        };
        if !is_fixed && let Some(count) = self.count_meeting(test.clone(), comparison, context) {
            return Some(ExitCount::Exactly(count));
        }
        // That the loop must end says nothing of where a moving bound will stop it.
        let context = TestContext { is_alone: context.is_alone && is_fixed, ..context };
        let count = match test.stride.form.as_constant() {
            Some(stride) if stride < 0 => self.count_retreat(&test, -stride, context),
            _ => self.count_approach(test, left, context),
        };
        count.map(if is_fixed { ExitCount::Exactly } else { ExitCount::AtMost })
    }

    /// What an invariant or affine operand is on the first iteration.
    fn first_value(
        &mut self,
        operand: Operand,
        signedness: Signedness,
        context: TestContext,
    ) -> Option<Invariant> {
        let expr =
            self.as_affine(operand.expr, context.id).map_or(operand.expr, |affine| affine.start);
        let TestContext { id, conditions, .. } = context;
        let by_flags = operand.value.and_then(|it| self.first_form(it, signedness, conditions, id));
        let by_flags = by_flags.filter(|form| self.is_form_invariant(form, context.id));
        Some(Invariant { expr, form: by_flags.or_else(|| self.linear(expr, signedness))? })
    }

    /// A constant step is signed. With any other, an unsigned induction variable may move by over
    /// half its type.
    fn stride(
        &mut self,
        step: Expr,
        signedness: Signedness,
        direction: Direction,
    ) -> Option<Invariant> {
        let expr = if direction == Direction::Up { step } else { self.neg(step) };
        let form = match self.as_constant(step) {
            Some(step) => Linear::from(step.to_i128(Signed)?.checked_mul(direction.sign())?),
            None => self.linear(expr, signedness)?,
        };
        Some(Invariant { expr, form })
    }

    fn farthest(
        &mut self,
        bound: Expr,
        signedness: Signedness,
        direction: Direction,
    ) -> Option<Invariant> {
        let Interval { low, high } = self.range(bound, signedness)?;
        let end = if direction == Direction::Up { high } else { low };
        Some(Invariant {
            expr: self.constant(Int::from_i128(self.width(bound), end)),
            form: end.into(),
        })
    }

    fn count_approach(
        &mut self,
        mut test: OrderedTest,
        iv: Operand,
        context: TestContext,
    ) -> Option<Expr> {
        if self.holds_on_entry(test.stride.form.offset(-1), context.id) {
            if !self.arrives_without_wrapping(&test, iv, context) {
                return None;
            }
        } else {
            // An induction variable that stands still, or retreats and must not wrap, can only fail
            // at once.
            if !self.has_no_wrap_flags(iv, test.signedness, test.direction, context)
                || !self.must_fail(context)
            {
                return None;
            }
            let one = self.constant_like(test.stride.expr, 1);
            test.stride.expr = self.min_max(MinMax::Max(test.signedness), one, test.stride.expr);
            test.stride.form = self.linear(test.stride.expr, test.signedness)?;
        }
        self.count_steps(test, context)
    }

    /// `i <= b` is `i < b + 1`, or `i - 1 < b`, or failing both it needs more bits.
    fn make_exclusive(&mut self, test: &mut OrderedTest, context: TestContext) -> Option<()> {
        let (sign, is_up) = (test.direction.sign(), test.direction == Direction::Up);
        let (further, earlier) = (test.bound.form.offset(sign)?, test.start.form.offset(-sign)?);
        let room = self.room(&further, test.bound.expr, test.signedness, is_up);
        // With the bound at the end of the type, only undefined behaviour could end the loop.
        if !(self.holds_on_entry(room, context.id) || self.is_only_way_out(context)) {
            if self.holds_on_entry(
                self.room(&earlier, test.start.expr, test.signedness, !is_up),
                context.id,
            ) {
                test.start =
                    Invariant { expr: self.offset(test.start.expr, -sign as i64), form: earlier };
                return Some(());
            }
            let width = self.width(test.start.expr) + 2;
            test.start.expr = self.resize(test.start.expr, width, test.signedness);
            test.bound.expr = self.resize(test.bound.expr, width, test.signedness);
            test.stride.expr = self.resize(test.stride.expr, width, Unsigned);
            test.signedness = Signed;
        }
        test.bound = Invariant { expr: self.offset(test.bound.expr, sign as i64), form: further };
        Some(())
    }

    pub(super) fn distance(&mut self, direction: Direction, from: Expr, to: Expr) -> Expr {
        if direction == Direction::Up { self.sub(to, from) } else { self.sub(from, to) }
    }

    /// `ceil(max(distance, 0) / stride)`
    fn count_steps(&mut self, mut test: OrderedTest, context: TestContext) -> Option<Expr> {
        if test.is_inclusive {
            self.make_exclusive(&mut test, context)?;
        }
        let OrderedTest { direction, ref start, ref stride, ref bound, .. } = test;
        let (lead, id) = (test.lead(&bound.form)?, context.id);
        let mut distance = self.distance(direction, start.expr, bound.expr);
        let is_unit = stride.form.as_constant() == Some(1);
        // In a rotated loop the guard has tested the value one stride before the start.
        let padded = lead.plus(&stride.form)?.offset(-1);
        let fits = padded.as_ref().and_then(|padded| self.room(padded, distance, Unsigned, true));
        if self.holds_on_entry(padded, id) && (is_unit || self.holds_on_entry(fits, id)) {
            let padded = self.add(distance, stride.expr);
            let padded = self.offset(padded, -1);
            return Some(self.quotient(padded, stride.expr));
        }
        if is_unit || !self.holds_on_entry(Some(lead), id) {
            let end = self.min_max(test.farther(), start.expr, bound.expr);
            distance = self.distance(direction, start.expr, end);
        }
        if is_unit {
            return Some(distance);
        }
        // Adding `stride - 1` could overflow, so one is taken out and put back instead.
        let one = self.constant_like(distance, 1);
        let taken = match self.holds_on_entry(lead.offset(-1), id) {
            true => one,
            false => self.min_max(MinMax::Min(Unsigned), distance, one),
        };
        let rest = self.sub(distance, taken);
        let quotient = self.quotient(rest, stride.expr);
        Some(self.add(quotient, taken))
    }

    /// Two induction variables that close in on each other are one induction variable with both
    /// strides.
    fn count_meeting(
        &mut self,
        mut test: OrderedTest,
        comparison: Comparison,
        context: TestContext,
    ) -> Option<Expr> {
        let (Comparison { left, right, .. }, signedness) = (comparison, test.signedness);
        let Affine { step, .. } = self.as_affine(right.expr, context.id)?;
        let other = self.stride(step, signedness, test.direction.reversed())?.form.as_constant()?;
        let greatest = Interval::of_type(self.width(step), Signed)?.high;
        let total = Some(test.stride.form.as_constant()? + other)
            .filter(|total| (1..=greatest).contains(total))?;
        if !self.has_no_wrap_flags(left, signedness, test.direction, context)
            || !self.has_no_wrap_flags(right, signedness, test.direction.reversed(), context)
        {
            return None;
        }
        test.stride = Invariant {
            expr: self.constant(Int::from_i128(self.width(step), total)),
            form: total.into(),
        };
        test.bound = self.first_value(right, signedness, context)?;
        self.count_steps(test, TestContext { is_alone: false, ..context })
    }

    /// An induction variable that moves away from its bound, as in `for (i = n - 1; i < n; i--)`,
    /// ends by wrapping.
    fn count_retreat(
        &mut self,
        test: &OrderedTest,
        pace: i128,
        context: TestContext,
    ) -> Option<Expr> {
        let OrderedTest { signedness, direction, ref start, ref bound, .. } = *test;
        let (is_up, id, width) = (direction == Direction::Up, context.id, self.width(start.expr));
        let beyond = direction.sign() * i128::from(test.is_inclusive);
        let limit = bound.form.offset(beyond)?;
        // It comes back within one pace of the far end, where the test must fail.
        let room =
            self.room(&limit.offset(direction.sign() * (pace - 1))?, start.expr, signedness, is_up);
        if !self.holds_on_entry(room, id) {
            return None;
        }
        let near_end = self.constant(if is_up {
            Int::min_value(width, signedness)
        } else {
            Int::max_value(width, signedness)
        });
        let (distance, pace) = (
            self.distance(direction, near_end, start.expr),
            self.constant(Int::from_i128(width, pace)),
        );
        let steps = self.quotient(distance, pace);
        let count = self.offset(steps, 1);
        if self.holds_on_entry(test.lead(&limit)?.offset(-1), id) {
            return Some(count);
        }
        let limit = self.offset(bound.expr, beyond as i64);
        let end = self.min_max(test.farther(), start.expr, limit);
        let (lead, one) = (self.distance(direction, start.expr, end), self.constant_like(count, 1));
        let passes_at_first = self.min_max(MinMax::Min(Unsigned), lead, one);
        Some(self.mul(passes_at_first, count))
    }
}
