//! The reasons why an induction variable does not wrap on its way to its bound.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Int, Value};

use super::comparison::{Operand, TestContext};
use super::ordering::{Direction, OrderedTest};
use crate::proof::{Atom, Premises};
use crate::value::NoWrapOp;
use crate::{Affine, Expr, Interval, ProgramPoint, Scev};

impl Scev<'_> {
    /// The stride must be known to be positive.
    pub(super) fn arrives_without_wrapping(
        &mut self,
        test: &OrderedTest,
        iv: Operand,
        context: TestContext,
    ) -> bool {
        let is_power_of_two = self.as_constant(test.stride.expr).is_some_and(Int::is_power_of_two);
        self.stops_in_time(test, context)
            || self.has_no_wrap_flags(iv, test.signedness, test.direction, context)
            || self.other_tests_prevent_wrap(iv, test, context)
            || !test.is_inclusive && self.lands_on_bound(test, context)
            // Wrapping by a power of two would bring it back to values that all pass.
            || is_power_of_two && self.must_fail(context)
    }

    /// Whether the step from the last value that passes stays within the type.
    fn stops_in_time(&mut self, test: &OrderedTest, context: TestContext) -> bool {
        let beyond = test.stride.form.offset(i128::from(test.is_inclusive) - 1);
        let last =
            beyond.and_then(|beyond| test.bound.form.plus_times(&beyond, test.direction.sign()));
        let room = last.and_then(|last| {
            self.room(&last, test.bound.expr, test.signedness, test.direction == Direction::Up)
        });
        self.holds_on_entry(room, context.id)
    }

    /// Whether the stride divides the distance.
    fn lands_on_bound(&mut self, test: &OrderedTest, context: TestContext) -> bool {
        let Some(stride) = self.as_constant(test.stride.expr).and_then(Int::to_u64) else {
            return false;
        };
        let distance = self.distance(test.direction, test.start.expr, test.bound.expr);
        self.with_multiples(distance, self.entry_of(context.id), |scev, known| {
            scev.is_multiple(distance, stride, known)
        })
    }

    /// Whether there is room for the next step on each back edge, or was for the last one.
    fn other_tests_prevent_wrap(
        &mut self,
        iv: Operand,
        test: &OrderedTest,
        context: TestContext,
    ) -> bool {
        let (signedness, direction) = (test.signedness, test.direction);
        let Some(Affine { step, .. }) = self.as_affine(iv.expr, context.id) else {
            return false;
        };
        let has_room = |scev: &mut Self, expr, point, assumed| {
            let next = scev
                .linear(expr, signedness)
                .and_then(|it| it.plus_times(&test.stride.form, direction.sign()));
            let room = next
                .and_then(|next| scev.room(&next, expr, signedness, direction == Direction::Up));
            room.is_some_and(|room| {
                scev.is_at_least_zero(&room, Premises { assumed, ..Premises::full(point) })
            })
        };
        let (previous, view) = (self.sub(iv.expr, step), self.view(context.id));
        // For a constant step, `has_no_wrap_flags` has tried the back edges.
        let is_symbolic = self.as_constant(step).is_none();
        is_symbolic
            && view.back_edges().all(|edge| has_room(self, iv.expr, ProgramPoint::Along(edge), &[]))
            || !context.assumed.is_empty()
                && has_room(self, previous, self.entry_of(context.id), context.assumed)
    }

    /// Whether the operand's values under `signedness` lie on a line whose slope is its step.
    ///
    /// A step that is not constant is read as the operand is, and negated first to go down.
    pub(super) fn has_no_wrap_flags(
        &mut self,
        operand: Operand,
        signedness: Signedness,
        direction: Direction,
        context: TestContext,
    ) -> bool {
        let Some(Affine { step, .. }) = self.as_affine(operand.expr, context.id) else {
            return false;
        };
        let Some(slope) = self.as_constant(step).and_then(|step| step.to_i128(Signed)) else {
            let step_signedness =
                operand.value.and_then(|value| self.flagged_step(value, signedness, context, 0));
            return match (signedness, step_signedness, direction) {
                (_, None, _) | (Unsigned, Some(Unsigned), Direction::Down) => false,
                (Signed, _, Direction::Down) => self.can_negate(step),
                (Signed, ..) | (Unsigned, Some(Unsigned), _) => true,
                (Unsigned, Some(Signed), _) => {
                    let toward =
                        self.linear(step, Signed).and_then(|it| it.times(direction.sign()));
                    self.holds_on_entry(toward, context.id)
                }
            };
        };
        let line = self.form_of_operand(operand, signedness, context);
        let start = line.and_then(|line| {
            line.plus_times(&Atom::Iteration(context.id).into(), slope.checked_neg()?)
        });
        start.is_some_and(|start| self.is_form_invariant(&start, context.id))
    }

    fn can_negate(&mut self, step: Expr) -> bool {
        let all = Interval::of_type(self.width(step), Signed);
        self.range(step, Signed).zip(all).is_some_and(|(range, all)| range.low > all.low)
    }

    /// The signedness of the step, if `value` is a flagged induction variable plus something invariant.
    fn flagged_step(
        &mut self,
        value: Value,
        signedness: Signedness,
        context: TestContext,
        depth: u32,
    ) -> Option<Signedness> {
        let (view, value) =
            (self.view(context.id), context.conditions.resolve(self.function, value));
        let inner = match self.no_wrap_op(value, signedness, context.conditions, depth)? {
            NoWrapOp::InductionVariable(iv, step_signedness) => {
                return (iv.id == context.id).then_some(step_signedness);
            }
            NoWrapOp::Binary(BinaryOp::Add | BinaryOp::Sub, inner, other)
                if view.is_invariant(other) =>
            {
                inner
            }
            NoWrapOp::Binary(BinaryOp::Add, other, inner) if view.is_invariant(other) => inner,
            NoWrapOp::Address(inner, offset)
                if offset.terms.iter().all(|term| view.is_invariant(term.index)) =>
            {
                inner
            }
            _ => return None,
        };
        self.flagged_step(inner, signedness, context, depth + 1)
    }
}
