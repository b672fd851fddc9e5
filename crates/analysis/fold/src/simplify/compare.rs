//! Integer and pointer comparisons.

use gyre_conditions::{Comparison, predicate_implies};
use gyre_ir::IntPredicate::{self, *};
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{BinaryOp, CastOp, ConstantKind, Flags, Int, Op, Type, Value};

use super::{Simplified, Simplifier, boolean, poison};
use crate::constant::{compare_offsets, min_max_predicate};
use crate::facts::as_intrinsic;
use crate::{ConstantRange, KnownBits, strip_offsets};

impl Simplifier<'_> {
    pub(super) fn icmp(
        self,
        predicate: IntPredicate,
        ty: Type,
        left: Value,
        right: Value,
    ) -> Option<Simplified> {
        let Comparison { predicate, left, right } =
            Comparison { predicate, left, right }.constant_last(self.function);
        if self.is_poison(left) || self.is_poison(right) {
            return poison(ty);
        } else if self.is_undef(left) || self.is_undef(right) {
            return boolean(ty, predicate.accepts(std::cmp::Ordering::Equal));
        }
        let of_condition = self
            .int(right)
            .and_then(|bound| self.test_of(left, ty, |it| predicate.holds(it, &bound)));
        of_condition.or_else(|| self.compare_choices(predicate, ty, left, right)).or_else(|| {
            let outcome = self.decide(predicate, left, right);
            let by_branch =
                || self.uses_facts.then(|| self.decided_by_branch(predicate, left, right))?;
            boolean(ty, outcome.or_else(by_branch)?)
        })
    }

    /// `test(value)` as a boolean of type `ty`, where a condition picks `value` from two constants.
    pub(super) fn test_of(
        self,
        value: Value,
        ty: Type,
        test: impl Fn(&Int) -> bool,
    ) -> Option<Simplified> {
        let width = self.int_width(value)?;
        let (condition, if_true, if_false) = match self.function.as_op(value) {
            _ if width == 1 => (value, Int::one(1), Int::zero(1)),
            Some((Op::Cast(CastOp::ZExt), &[it])) => (it, Int::one(width), Int::zero(width)),
            Some((Op::Cast(CastOp::SExt), &[it])) => (it, Int::all_ones(width), Int::zero(width)),
            Some((Op::Select, &[it, if_true, if_false])) => {
                (it, self.int(if_true)?, self.int(if_false)?)
            }
            _ => return None,
        };
        self.chosen_by(condition, ty, test(&if_true), test(&if_false))
    }

    /// A comparison of a `select` with a constant, where each choice decides it.
    fn compare_choices(
        self,
        predicate: IntPredicate,
        ty: Type,
        left: Value,
        right: Value,
    ) -> Option<Simplified> {
        let select = self.function.as_op(left).filter(|_| self.is_constant(right))?;
        let (Op::Select, &[condition, if_true, if_false]) = select else { return None };
        let outcome = |choice| self.decide(predicate, choice, right);
        self.chosen_by(condition, ty, outcome(if_true)?, outcome(if_false)?)
    }

    /// `select condition, if_true, if_false`, as a boolean of type `ty`.
    pub(super) fn chosen_by(
        self,
        condition: Value,
        ty: Type,
        if_true: bool,
        if_false: bool,
    ) -> Option<Simplified> {
        match (if_true, if_false) {
            _ if self.function.ty(condition) != ty => None,
            (true, false) => self.same(condition),
            (false, true) => self.same(self.as_not(condition)?),
            (outcome, _) => boolean(ty, outcome),
        }
    }

    /// The outcome that a comparison has anywhere, for every value of `undef`, unless it is poison.
    pub(super) fn decide(self, predicate: IntPredicate, left: Value, right: Value) -> Option<bool> {
        let Comparison { predicate, left, right } =
            Comparison { predicate, left, right }.constant_last(self.function);
        if left == right {
            return predicate_implies(Eq, predicate);
        } else if self.function.ty(left).is_pointer() {
            return self.decide_pointers(predicate, left, right);
        }
        let by_shape = || {
            let forward = || predicate_implies(self.relation(left, right)?, predicate);
            let backward = || predicate_implies(self.relation(right, left)?.swapped(), predicate);
            forward().or_else(backward).or_else(|| self.decide_sums(predicate, left, right))
        };
        let has_facts = self.uses_facts || self.is_constant(left);
        by_shape().or_else(|| has_facts.then(|| self.decide_by_facts(predicate, left, right))?)
    }

    /// How `value` compares with `operand`, if that is one of its operands.
    #[inline]
    fn relation(self, value: Value, operand: Value) -> Option<IntPredicate> {
        use BinaryOp::*;
        let (Op::Binary(op), &[left, right]) = self.function.as_op(value)? else {
            let (intrinsic, arguments) = as_intrinsic(self.function, value)?;
            return min_max_predicate(intrinsic).filter(|_| arguments.contains(&operand));
        };
        match op {
            _ if left != operand && right != operand => None,
            Or => Some(Uge),
            And => Some(Ule),
            Add if self.has(value, Flags::NUW) => Some(Uge),
            URem if right == operand => Some(Ult),
            URem | UDiv | LShr if left == operand => Some(Ule),
            Sub if left == operand && self.has(value, Flags::NUW) => Some(Ule),
            _ => None,
        }
    }

    fn decide_sums(self, predicate: IntPredicate, left: Value, right: Value) -> Option<bool> {
        let (left, right, flags) = self.common_base(left, right)?;
        let needed = match predicate.signedness() {
            None => Flags::empty(),
            Some(Unsigned) => Flags::NUW,
            Some(Signed) => Flags::NSW,
        };
        flags.contains(needed).then(|| predicate.holds(&left, &right))
    }

    fn decide_by_facts(self, predicate: IntPredicate, left: Value, right: Value) -> Option<bool> {
        let width = self.int_width(left)?;
        // Against an operand that can be anything, only a constant decides, and that comes last.
        if let Some(bound) = self.query().some_range(right, width)
            && let Some(outcome) = self.query().range(left, width).compare(predicate, &bound)
        {
            return Some(outcome);
        }
        self.decide_by_bits(predicate, left, right, width).or_else(|| {
            let outcome =
                predicate_implies(Ugt, predicate).filter(|_| self.is(right, Int::is_zero))?;
            self.query().is_computed_non_zero(left).then_some(outcome)
        })
    }

    /// For operands whose ranges have not settled it.
    fn decide_by_bits(
        self,
        predicate: IntPredicate,
        left: Value,
        right: Value,
        width: u32,
    ) -> Option<bool> {
        // Carries and loops leave few bits known, and take the longest to look into.
        if let Some((Op::Phi | Op::Binary(BinaryOp::Add | BinaryOp::Sub), _)) =
            self.function.as_op(left)
        {
            return None;
        }
        let bits = |value| self.query().some_bits(value, width);
        let (left_bits, right_bits) = if self.function.as_int(right).is_some() {
            (bits(left)?, bits(right)?)
        } else {
            let right_bits = bits(right)?;
            (bits(left).unwrap_or_else(|| KnownBits::unknown(width)), right_bits)
        };
        let signedness = predicate.signedness().unwrap_or(Unsigned);
        let range = |bits| ConstantRange::of_bits(bits, signedness);
        range(&left_bits).compare(predicate, &range(&right_bits)).or_else(|| {
            predicate_implies(Ne, predicate).filter(|_| left_bits.is_disjoint(&right_bits))
        })
    }

    fn decide_pointers(self, predicate: IntPredicate, left: Value, right: Value) -> Option<bool> {
        if self.function.as_constant(right).is_some_and(|it| it.kind == ConstantKind::Zero) {
            let above =
                || predicate_implies(Ugt, predicate).filter(|_| self.query().is_non_zero(left));
            return predicate_implies(Uge, predicate).or_else(above);
        }
        let (left, right) =
            (strip_offsets(self.function, left)?, strip_offsets(self.function, right)?);
        if left.base == right.base { compare_offsets(predicate, &left, &right) } else { None }
    }
}
