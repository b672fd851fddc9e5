//! The reasons why a counter does not wrap on its way to its bound.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Int, Value};

use super::comparison::{Counting, Operand};
use super::ordering::{Direction, Race};
use crate::proof::{Atom, Ground};
use crate::value::Exact;
use crate::{Affine, Expr, Interval, Place, Scev};

impl Scev<'_> {
    /// The stride must be known to be positive.
    pub(super) fn arrives_without_wrapping(
        &mut self,
        race: &Race,
        counter: Operand,
        counting: Counting,
    ) -> bool {
        let is_power_of_two = self.as_constant(race.stride.expr).is_some_and(Int::is_power_of_two);
        self.stops_in_time(race, counting)
            || self.flags_keep(counter, race.reading, race.direction, counting)
            || self.other_tests_keep(counter, race, counting)
            || !race.is_inclusive && self.lands_on_bound(race, counting)
            // Wrapping by a power of two would bring it back to values that all pass.
            || is_power_of_two && self.must_fail(counting)
    }

    /// Whether the step from the last value that passes stays within the type.
    fn stops_in_time(&mut self, race: &Race, counting: Counting) -> bool {
        let beyond = race.stride.form.offset(i128::from(race.is_inclusive) - 1);
        let last =
            beyond.and_then(|beyond| race.bound.form.plus_times(&beyond, race.direction.sign()));
        let room = last.and_then(|last| {
            self.room(&last, race.bound.expr, race.reading, race.direction == Direction::Up)
        });
        self.holds_on_entry(room, counting.id)
    }

    /// Whether the stride divides the distance.
    fn lands_on_bound(&mut self, race: &Race, counting: Counting) -> bool {
        let Some(stride) = self.as_constant(race.stride.expr).and_then(Int::to_u64) else {
            return false;
        };
        let distance = self.distance(race.direction, race.start.expr, race.bound.expr);
        self.with_multiples(self.entry_of(counting.id), |scev, known| {
            scev.is_multiple(distance, stride, known)
        })
    }

    /// Whether there is room for the next step on each back edge, or was for the last one.
    fn other_tests_keep(&mut self, counter: Operand, race: &Race, counting: Counting) -> bool {
        let (reading, direction) = (race.reading, race.direction);
        let Some(Affine { step, .. }) = self.as_affine(counter.expr, counting.id) else {
            return false;
        };
        let has_room = |scev: &mut Self, expr, place, assumed| {
            let next = scev
                .linear(expr, reading)
                .and_then(|it| it.plus_times(&race.stride.form, direction.sign()));
            let room =
                next.and_then(|next| scev.room(&next, expr, reading, direction == Direction::Up));
            room.is_some_and(|room| {
                scev.is_at_least_zero(&room, Ground { assumed, ..Ground::full(place) })
            })
        };
        let (previous, view) = (self.sub(counter.expr, step), self.view(counting.id));
        // For a constant step, `flags_keep` has tried the back edges.
        let is_symbolic = self.as_constant(step).is_none();
        is_symbolic
            && view.back_edges().all(|edge| has_room(self, counter.expr, Place::Along(edge), &[]))
            || !counting.assumed.is_empty()
                && has_room(self, previous, self.entry_of(counting.id), counting.assumed)
    }

    /// Whether the operand's values under `reading` lie on a line whose slope is its step.
    ///
    /// A step that is not constant is read as the operand is, and negated first to go down.
    pub(super) fn flags_keep(
        &mut self,
        operand: Operand,
        reading: Signedness,
        direction: Direction,
        counting: Counting,
    ) -> bool {
        let Some(Affine { step, .. }) = self.as_affine(operand.expr, counting.id) else {
            return false;
        };
        let Some(slope) = self.as_constant(step).and_then(|step| step.to_i128(Signed)) else {
            let step_reading =
                operand.value.and_then(|value| self.flagged_step(value, reading, counting, 0));
            return match (reading, step_reading, direction) {
                (_, None, _) | (Unsigned, Some(Unsigned), Direction::Down) => false,
                (Signed, _, Direction::Down) => self.can_negate(step),
                (Signed, ..) | (Unsigned, Some(Unsigned), _) => true,
                (Unsigned, Some(Signed), _) => {
                    let toward =
                        self.linear(step, Signed).and_then(|it| it.times(direction.sign()));
                    self.holds_on_entry(toward, counting.id)
                }
            };
        };
        let line = self.form_of_operand(operand, reading, counting);
        let start = line.and_then(|line| {
            line.plus_times(&Atom::Iteration(counting.id).into(), slope.checked_neg()?)
        });
        start.is_some_and(|start| self.is_form_invariant(&start, counting.id))
    }

    fn can_negate(&mut self, step: Expr) -> bool {
        let all = Interval::of_type(self.width(step), Signed);
        self.range(step, Signed).zip(all).is_some_and(|(range, all)| range.low > all.low)
    }

    /// The reading of the step, if `value` is a flagged counter plus something invariant.
    fn flagged_step(
        &mut self,
        value: Value,
        reading: Signedness,
        counting: Counting,
        depth: u32,
    ) -> Option<Signedness> {
        let (view, value) =
            (self.view(counting.id), counting.knowledge.resolve(self.function, value));
        let inner = match self.exact(value, reading, counting.knowledge, depth)? {
            Exact::Counter(counter, step_reading) => {
                return (counter.id == counting.id).then_some(step_reading);
            }
            Exact::Binary(BinaryOp::Add | BinaryOp::Sub, inner, other)
                if view.is_invariant(other) =>
            {
                inner
            }
            Exact::Binary(BinaryOp::Add, other, inner) if view.is_invariant(other) => inner,
            Exact::Address(inner, offset)
                if offset.terms.iter().all(|term| view.is_invariant(term.index)) =>
            {
                inner
            }
            _ => return None,
        };
        self.flagged_step(inner, reading, counting, depth + 1)
    }
}
