//! Counts for `<`, `<=`, `>` and `>=`: one routine for both directions and both readings.
//!
//! A counter that moves `stride` toward a bound that is `distance` away passes its test
//! `ceil(distance / stride)` times, provided that it does not wrap on the way. `wrapping` shows
//! that, and the care here goes into rounding up without overflow.

use std::cmp::Ordering;

use gyre_ir::Int;
use gyre_ir::Signedness::{self, Signed, Unsigned};

use super::ExitCount;
use super::comparison::{Comparison, Counting, Operand};
use crate::proof::Linear;
use crate::{Affine, Expr, Extremum, Interval, Scev};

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
pub(super) struct Number {
    pub(super) expr: Expr,
    pub(super) form: Linear,
}

/// A counter on its way to a bound.
#[derive(Clone)]
pub(super) struct Race {
    pub(super) reading: Signedness,
    pub(super) direction: Direction,
    pub(super) start: Number,
    /// How far it moves toward the bound each time.
    pub(super) stride: Number,
    pub(super) bound: Number,
    /// Whether the bound itself passes the test.
    pub(super) is_inclusive: bool,
}

impl Race {
    /// How far `to` lies beyond the start, in the direction of the bound.
    fn lead(&self, to: &Linear) -> Option<Linear> {
        to.minus(&self.start.form)?.times(self.direction.sign())
    }

    fn farther(&self) -> Extremum {
        if self.direction == Direction::Up {
            Extremum::Max(self.reading)
        } else {
            Extremum::Min(self.reading)
        }
    }
}

impl Scev<'_> {
    pub(super) fn count_ordered(
        &mut self,
        comparison: Comparison,
        counting: Counting,
    ) -> Option<ExitCount> {
        let (Comparison { predicate, left, right }, id) = (comparison, counting.id);
        let (reading, Affine { step, .. }) =
            (predicate.signedness()?, self.as_affine(left.expr, id)?);
        let direction =
            if predicate.accepts(Ordering::Less) { Direction::Up } else { Direction::Down };
        let (start, stride) =
            (self.first_value(left, reading, counting)?, self.stride(step, reading, direction)?);
        let is_fixed = self.is_invariant(right.expr, id);
        let bound = match is_fixed {
            true => self.first_value(right, reading, counting)?,
            false => self.farthest(right.expr, reading, direction)?,
        };
        let race = Race {
            reading,
            direction,
            start,
            stride,
            bound,
            is_inclusive: predicate.accepts(Ordering::Equal),
        };
        if !is_fixed && let Some(count) = self.count_meeting(race.clone(), comparison, counting) {
            return Some(ExitCount::Exactly(count));
        }
        // That the loop must end says nothing of where a moving bound will stop it.
        let counting = Counting { is_alone: counting.is_alone && is_fixed, ..counting };
        let count = match race.stride.form.as_constant() {
            Some(stride) if stride < 0 => self.count_retreat(&race, -stride, counting),
            _ => self.count_race(race, left, counting),
        };
        count.map(if is_fixed { ExitCount::Exactly } else { ExitCount::AtMost })
    }

    /// What an invariant or affine operand is on the first iteration.
    fn first_value(
        &mut self,
        operand: Operand,
        reading: Signedness,
        counting: Counting,
    ) -> Option<Number> {
        let expr =
            self.as_affine(operand.expr, counting.id).map_or(operand.expr, |affine| affine.start);
        let Counting { id, knowledge, .. } = counting;
        let by_flags = operand.value.and_then(|it| self.first_form(it, reading, knowledge, id));
        let by_flags = by_flags.filter(|form| self.is_form_invariant(form, counting.id));
        Some(Number { expr, form: by_flags.or_else(|| self.linear(expr, reading))? })
    }

    /// A constant step is signed. With any other, an unsigned counter may move by over half its type.
    fn stride(&mut self, step: Expr, reading: Signedness, direction: Direction) -> Option<Number> {
        let expr = if direction == Direction::Up { step } else { self.neg(step) };
        let form = match self.as_constant(step) {
            Some(step) => Linear::from(step.to_i128(Signed)?.checked_mul(direction.sign())?),
            None => self.linear(expr, reading)?,
        };
        Some(Number { expr, form })
    }

    fn farthest(
        &mut self,
        bound: Expr,
        reading: Signedness,
        direction: Direction,
    ) -> Option<Number> {
        let Interval { low, high } = self.range(bound, reading)?;
        let end = if direction == Direction::Up { high } else { low };
        Some(Number {
            expr: self.constant(Int::from_i128(self.width(bound), end)),
            form: end.into(),
        })
    }

    fn count_race(&mut self, mut race: Race, counter: Operand, counting: Counting) -> Option<Expr> {
        if self.holds_on_entry(race.stride.form.offset(-1), counting.id) {
            self.arrives_without_wrapping(&race, counter, counting).then_some(())?;
        } else {
            // A counter that stands still, or retreats and must not wrap, can only fail at once.
            (self.flags_keep(counter, race.reading, race.direction, counting)
                && self.must_fail(counting))
            .then_some(())?;
            let one = self.small(race.stride.expr, 1);
            race.stride.expr = self.choose(Extremum::Max(race.reading), one, race.stride.expr);
            race.stride.form = self.linear(race.stride.expr, race.reading)?;
        }
        self.count_steps(race, counting)
    }

    /// `i <= b` is `i < b + 1`, or `i - 1 < b`, or failing both it needs more bits.
    fn make_exclusive(&mut self, race: &mut Race, counting: Counting) -> Option<()> {
        let (sign, is_up) = (race.direction.sign(), race.direction == Direction::Up);
        let (further, earlier) = (race.bound.form.offset(sign)?, race.start.form.offset(-sign)?);
        let room = self.room(&further, race.bound.expr, race.reading, is_up);
        // With the bound at the end of the type, only undefined behaviour could end the loop.
        if !(self.holds_on_entry(room, counting.id) || self.is_only_way_out(counting)) {
            if self.holds_on_entry(
                self.room(&earlier, race.start.expr, race.reading, !is_up),
                counting.id,
            ) {
                race.start =
                    Number { expr: self.offset(race.start.expr, -sign as i64), form: earlier };
                return Some(());
            }
            let width = self.width(race.start.expr) + 2;
            race.start.expr = self.resize(race.start.expr, width, race.reading);
            race.bound.expr = self.resize(race.bound.expr, width, race.reading);
            race.stride.expr = self.resize(race.stride.expr, width, Unsigned);
            race.reading = Signed;
        }
        race.bound = Number { expr: self.offset(race.bound.expr, sign as i64), form: further };
        Some(())
    }

    pub(super) fn distance(&mut self, direction: Direction, from: Expr, to: Expr) -> Expr {
        if direction == Direction::Up { self.sub(to, from) } else { self.sub(from, to) }
    }

    /// `ceil(max(distance, 0) / stride)`
    fn count_steps(&mut self, mut race: Race, counting: Counting) -> Option<Expr> {
        if race.is_inclusive {
            self.make_exclusive(&mut race, counting)?;
        }
        let Race { direction, ref start, ref stride, ref bound, .. } = race;
        let (lead, id) = (race.lead(&bound.form)?, counting.id);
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
            let end = self.choose(race.farther(), start.expr, bound.expr);
            distance = self.distance(direction, start.expr, end);
        }
        if is_unit {
            return Some(distance);
        }
        // Adding `stride - 1` could overflow, so one is taken out and put back instead.
        let one = self.small(distance, 1);
        let taken = match self.holds_on_entry(lead.offset(-1), id) {
            true => one,
            false => self.choose(Extremum::Min(Unsigned), distance, one),
        };
        let rest = self.sub(distance, taken);
        let quotient = self.quotient(rest, stride.expr);
        Some(self.add(quotient, taken))
    }

    /// Two counters that close in on each other are one counter with both strides.
    fn count_meeting(
        &mut self,
        mut race: Race,
        comparison: Comparison,
        counting: Counting,
    ) -> Option<Expr> {
        let (Comparison { left, right, .. }, reading) = (comparison, race.reading);
        let Affine { step, .. } = self.as_affine(right.expr, counting.id)?;
        let other = self.stride(step, reading, race.direction.reversed())?.form.as_constant()?;
        let greatest = Interval::of_type(self.width(step), Signed)?.high;
        let total = Some(race.stride.form.as_constant()? + other)
            .filter(|total| (1..=greatest).contains(total))?;
        (self.flags_keep(left, reading, race.direction, counting)
            && self.flags_keep(right, reading, race.direction.reversed(), counting))
        .then_some(())?;
        race.stride = Number {
            expr: self.constant(Int::from_i128(self.width(step), total)),
            form: total.into(),
        };
        race.bound = self.first_value(right, reading, counting)?;
        self.count_steps(race, Counting { is_alone: false, ..counting })
    }

    /// A counter that moves away from its bound, as in `for (i = n - 1; i < n; i--)`, ends by wrapping.
    fn count_retreat(&mut self, race: &Race, pace: i128, counting: Counting) -> Option<Expr> {
        let Race { reading, direction, ref start, ref bound, .. } = *race;
        let (is_up, id, width) = (direction == Direction::Up, counting.id, self.width(start.expr));
        let beyond = direction.sign() * i128::from(race.is_inclusive);
        let limit = bound.form.offset(beyond)?;
        // It comes back within one pace of the far end, where the test must fail.
        let room =
            self.room(&limit.offset(direction.sign() * (pace - 1))?, start.expr, reading, is_up);
        self.holds_on_entry(room, id).then_some(())?;
        let near_end = self.constant(if is_up {
            Int::min_value(width, reading)
        } else {
            Int::max_value(width, reading)
        });
        let (distance, pace) = (
            self.distance(direction, near_end, start.expr),
            self.constant(Int::from_i128(width, pace)),
        );
        let steps = self.quotient(distance, pace);
        let count = self.offset(steps, 1);
        if self.holds_on_entry(race.lead(&limit)?.offset(-1), id) {
            return Some(count);
        }
        let limit = self.offset(bound.expr, beyond as i64);
        let end = self.choose(race.farther(), start.expr, limit);
        let (lead, one) = (self.distance(direction, start.expr, end), self.small(count, 1));
        let passes_at_first = self.choose(Extremum::Min(Unsigned), lead, one);
        Some(self.mul(passes_at_first, count))
    }
}
