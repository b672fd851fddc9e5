//! Which values of a count may be frozen.
//!
//! A count is simplified with what is known of the values in it, such as their ranges. Those facts
//! hold unless the value is poison, and `freeze` turns poison into any number at all.
//!
//! That does no harm if the exit's first test uses the value: with poison, reaching the exit is
//! undefined behaviour, so any count will do. But a step, or the bound behind a flag, is first used
//! by the *second* test. The count must then be at least one even if that value is poison, and only
//! the facts would show that it is.

use gyre_fold::{is_known_non_zero, is_never_poison, known_bits, known_range};
use gyre_ir::{Op, Value};

use crate::{Expr, Node, Scev};

impl Scev<'_> {
    /// Notes that a result rests on what is known of the values in `expr`, even where they are poison.
    pub fn forbid_freezing(&mut self, expr: Expr) {
        match *self.node(expr) {
            Node::Unknown(value) => _ = self.cache.unfreezable.insert(value),
            ref node => {
                for operand in node.operands() {
                    self.forbid_freezing(operand);
                }
            }
        }
    }

    /// Whether every count so far is still good with `freeze value` in the program point of `value`.
    pub fn may_freeze(&self, value: Value) -> bool {
        !self.cache.unfreezable.contains(&value)
            || is_never_poison(self.function, value)
            || self.is_unconstrained(value)
    }

    /// Whether nothing can be known of `value` by how it is defined.
    fn is_unconstrained(&self, value: Value) -> bool {
        let function = self.function;
        let is_input = function.as_inst(value).is_none_or(|inst| match function.op(inst) {
            Op::Load(_) => true,
            Op::Call(_) | Op::Invoke(_) => function.intrinsic(inst).is_none(),
            _ => false,
        });
        is_input
            && known_range(function, value).is_none_or(|range| range.is_full())
            && known_bits(function, value).is_none_or(|bits| bits.trailing_zeros() == 0)
            && !is_known_non_zero(function, value)
    }
}
