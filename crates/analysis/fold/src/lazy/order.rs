//! Decides a comparison at a place: from one on the same operands, from ranges, or from a chain.

use gyre_conditions::predicate_implies;
use gyre_ir::Signedness::{self, Unsigned};
use gyre_ir::{BinaryOp, Flags, Int, IntPredicate, Op, Value};
use smallvec::SmallVec;

use super::{LazyValues, Place};
use crate::facts::as_intrinsic;
use crate::{ConstantRange, min_max_predicate};

/// How many values may lie between the two ends of a chain such as `i < n <= len`.
const MOST_LINKS: u32 = 2;

/// How one value is bounded by another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    AtMost,
    Below,
}

impl LazyValues<'_> {
    pub(super) fn decide(
        &mut self,
        predicate: IntPredicate,
        operands: [Value; 2],
        place: Place,
        depth: u32,
    ) -> Option<bool> {
        let function = self.function;
        let ty = function.ty(operands[0]);
        if !(ty.is_pointer() || ty.int_width().is_some()) {
            return None;
        }
        let [left, right] = operands.map(|it| self.origin(it, place));
        if left == right && function.as_constant(left).is_none() {
            return Some(predicate.accepts(std::cmp::Ordering::Equal));
        }
        let guards = self.guards(left, place);
        if let Some(outcome) = guards.outcome(predicate, right) {
            return Some(outcome);
        }
        let Some(width) = ty.int_width() else {
            let is_null = |range: &ConstantRange| range.as_single().map(Int::is_zero);
            let is_equality =
                predicate.signedness().is_none() && function.as_constant(right).is_some();
            is_null(&self.bounds(right, place, 0).filter(|_| is_equality)?).filter(|&it| it)?;
            let is_equal = is_null(&self.bounds_within(guards, left, place, depth)?)?;
            return Some(is_equal == (predicate == IntPredicate::Eq));
        };
        let left_range = self.bounds_within(guards, left, place, depth);
        // What a constant decides alone, such as `x u< 0`, the simplifier has found.
        if let Some(constant) = function.as_int(right) {
            return left_range?.compare(predicate, &ConstantRange::single(constant.clone()));
        }
        let or_full = |range: Option<_>| range.unwrap_or_else(|| ConstantRange::full(width));
        let by_ranges = match (left_range, self.bounds(right, place, depth)) {
            (None, None) => None,
            (low, high) => or_full(low).compare(predicate, &or_full(high)),
        };
        by_ranges.or_else(|| self.decide_by_chain(predicate, [left, right], place))
    }

    /// `value`, or what the way to `place` brings to it.
    fn origin(&self, value: Value, place: Place) -> Value {
        self.input_on_the_way(value, place).map_or(value, |input| self.origin(input, place))
    }

    fn decide_by_chain(
        &mut self,
        predicate: IntPredicate,
        [left, right]: [Value; 2],
        place: Place,
    ) -> Option<bool> {
        let signedness = predicate.signedness()?;

        [(predicate, left, right), (predicate.swapped(), right, left)].into_iter().find_map(
            |(question, low, high)| {
                let known = match self.order(low, high, signedness, place, MOST_LINKS)? {
                    Order::Below => IntPredicate::Ult,
                    Order::AtMost => IntPredicate::Ule,
                };
                predicate_implies(known.with_signedness(signedness), question)
            },
        )
    }

    /// The strictest bound that `high` can be shown to be on `low`.
    fn order(
        &mut self,
        low: Value,
        high: Value,
        signedness: Signedness,
        place: Place,
        links: u32,
    ) -> Option<Order> {
        let mut best = None;
        for (order, bound) in self.upper_bounds(low, signedness, place) {
            if bound == high {
                best = best.max(Some(order));
            } else if links > 0 && best != Some(Order::Below) && self.step() {
                best = best.max(
                    self.order(bound, high, signedness, place, links - 1).map(|it| it.max(order)),
                );
            }
        }
        best
    }

    /// The values that bound `value` from above, by a guard or by its definition.
    fn upper_bounds(
        &mut self,
        value: Value,
        signedness: Signedness,
        place: Place,
    ) -> SmallVec<[(Order, Value); 4]> {
        use BinaryOp::*;
        let (function, below) = (self.function, IntPredicate::Ult.with_signedness(signedness));
        let mut bounds = SmallVec::new();
        for (predicate, other) in self.guards(value, place).relations {
            if predicate == below {
                bounds.push((Order::Below, other));
            } else if predicate_implies(predicate, below.swapped()) == Some(false) {
                bounds.push((Order::AtMost, other));
            }
        }
        let Some(inst) = function.as_inst(value) else { return bounds };
        let no_wrap = if signedness == Unsigned { Flags::NUW } else { Flags::NSW };
        let is_exact = function.flags(inst).contains(no_wrap);
        match (function.op(inst), function.operands(inst)) {
            (Op::Binary(Add), &[base, step])
                if function.as_int(step).is_some_and(|it| it.is_one() && !it.is_negative()) =>
            {
                // One more than something that is below a bound cannot wrap, and reaches it at most.
                let strict =
                    self.guards(base, place).relations.into_iter().filter(|it| it.0 == below);
                bounds.extend(strict.map(|it| (Order::AtMost, it.1)));
            }
            (Op::Binary(Add), &[base, step])
                if function.as_int(step).is_some_and(Int::is_all_ones) =>
            {
                let width = function.ty(base).int_width().unwrap_or(1);
                let least = Int::min_value(width, signedness);
                if self.bounds(base, place, 1).is_some_and(|it| !it.contains(&least)) {
                    bounds.push((Order::Below, base));
                }
            }
            (Op::Binary(Sub), &[whole, _]) if is_exact && signedness == Unsigned => {
                bounds.push((Order::AtMost, whole))
            }
            (Op::Binary(LShr | UDiv), &[whole, _]) if signedness == Unsigned => {
                bounds.push((Order::AtMost, whole))
            }
            (Op::Binary(URem), &[_, divisor]) if signedness == Unsigned => {
                bounds.push((Order::Below, divisor))
            }
            (Op::Binary(And), operands) if signedness == Unsigned => {
                bounds.extend(operands.iter().map(|&it| (Order::AtMost, it)))
            }
            (Op::Call(_), _)
                if let Some((intrinsic, operands)) = as_intrinsic(function, value)
                    && min_max_predicate(intrinsic)
                        .is_some_and(|it| predicate_implies(below, it) == Some(true)) =>
            {
                bounds.extend(operands.iter().map(|&it| (Order::AtMost, it)));
            }
            _ => {}
        }
        bounds
    }
}
