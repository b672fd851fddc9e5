//! `and`, `or` and `xor`.

use gyre_ir::{BinaryOp, Flags, Int, Value};

use super::{Simplified, Simplifier, integer};
use crate::KnownBits;

impl Simplifier<'_> {
    /// The rules are written for `and`. Those for `or` are the same with every bit flipped.
    pub(super) fn and_or(self, op: BinaryOp, left: Value, right: Value) -> Option<Simplified> {
        let is_and = op == BinaryOp::And;
        let (dual, absorbing) = if is_and { (BinaryOp::Or, 0) } else { (BinaryOp::And, -1) };
        if left == right {
            return self.same(left);
        } else if self.are_complements(left, right) {
            return self.small(left, absorbing);
        }
        let is_boolean = self.int_width(left) == Some(1);
        for (one, other) in [(left, right), (right, left)] {
            if self.without(other, dual, one).is_some() || self.without(one, op, other).is_some() {
                return self.same(one);
            }
            match is_boolean.then(|| self.implied(one, is_and, other)).flatten() {
                Some(outcome) if outcome == is_and => return self.same(one),
                Some(_) => return self.small(left, absorbing),
                None => {}
            }
        }
        self.masked(op, left, right)
    }

    /// Finds, by known bits, that one operand changes nothing or that the result is a constant.
    fn masked(self, op: BinaryOp, left: Value, right: Value) -> Option<Simplified> {
        let width = self.int_width(left)?;
        let mask = self.query().some_bits(right, width)?;
        let is_trivial = || mask.zeros().is_all_ones() || mask.ones().is_all_ones();
        let known = self.query().some_bits(left, width);
        let bits = known.or_else(|| is_trivial().then(|| KnownBits::unknown(width)))?;
        if let Some(result) = bits.binary(op, Flags::empty(), &mask).as_constant() {
            return integer(self.function.ty(left), result.clone());
        }
        let (bits, mask) =
            if op == BinaryOp::And { (bits, mask) } else { (bits.not(), mask.not()) };
        if bits.zeros().or(mask.ones()).is_all_ones() {
            return self.same(left);
        }
        if mask.zeros().or(bits.ones()).is_all_ones() { self.same(right) } else { None }
    }

    pub(super) fn xor(self, left: Value, right: Value) -> Option<Simplified> {
        if self.is(right, Int::is_zero) {
            return self.same(left);
        } else if left == right {
            return self.small(left, 0);
        } else if self.are_complements(left, right) {
            return self.small(left, -1);
        }
        let cancelled = |value, operand| self.without(value, BinaryOp::Xor, operand);
        self.same(cancelled(left, right).or_else(|| cancelled(right, left))?)
    }
}
