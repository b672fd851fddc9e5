//! Comparisons of two values, and what one says about another on the same operands.

use gyre_ir::{Function, IntPredicate, Op, Value};

/// `left predicate right`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// How they compare.
    pub predicate: IntPredicate,
    /// The first operand.
    pub left: Value,
    /// The second operand.
    pub right: Value,
}

impl Comparison {
    /// The `icmp` that `value` is, with any constant on the right.
    #[inline]
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        let (Op::ICmp(predicate), &[left, right]) = function.as_op(value)? else { return None };
        Some(Self { predicate, left, right }.constant_last(function))
    }

    /// The same comparison, with its operands exchanged if only the first is a constant.
    #[inline]
    pub fn constant_last(self, function: &Function) -> Self {
        let is_constant = |value| function.as_constant(value).is_some();
        if is_constant(self.left) && !is_constant(self.right) { self.swapped() } else { self }
    }

    /// The same comparison with its operands exchanged.
    #[inline]
    pub fn swapped(self) -> Self {
        Self { predicate: self.predicate.swapped(), left: self.right, right: self.left }
    }

    /// The comparison that holds exactly when this one does not.
    #[inline]
    pub fn inverse(self) -> Self {
        Self { predicate: self.predicate.inverse(), ..self }
    }

    /// The predicate that this states between `left` and `right`, if those are its operands.
    #[inline]
    pub fn between(self, left: Value, right: Value) -> Option<IntPredicate> {
        let matching =
            [self, self.swapped()].into_iter().find(|it| (it.left, it.right) == (left, right));
        matching.map(|it| it.predicate)
    }
}

/// The outcome of `question` on two operands for which `known` holds.
#[inline]
pub fn predicate_implies(known: IntPredicate, question: IntPredicate) -> Option<bool> {
    let (possible, accepted) = (orders(known), orders(question));
    let shared = possible & accepted;
    (shared == 0 || shared == possible).then_some(shared != 0)
}

/// The ways in which two integers can be ordered for `predicate` to hold, one bit for each.
#[inline]
fn orders(predicate: IntPredicate) -> u8 {
    use IntPredicate::*;
    const EQUAL: u8 = 0b1_0000;
    // The other four are the pairs of an unsigned and a signed order.
    const BELOW: u8 = 0b0011;
    const ABOVE: u8 = 0b1100;
    const LESS: u8 = 0b0101;
    const GREATER: u8 = 0b1010;
    match predicate {
        Eq => EQUAL,
        Ne => BELOW | ABOVE,
        Ult => BELOW,
        Ule => BELOW | EQUAL,
        Ugt => ABOVE,
        Uge => ABOVE | EQUAL,
        Slt => LESS,
        Sle => LESS | EQUAL,
        Sgt => GREATER,
        Sge => GREATER | EQUAL,
    }
}
