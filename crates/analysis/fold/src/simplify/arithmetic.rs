//! Integer arithmetic and shifts.

use gyre_ir::BinaryOp::{self, *};
use gyre_ir::{CastOp, Constant, Flags, Int, IntPredicate, Op, Signedness, Value};

use super::{Simplified, Simplifier, integer, poison};
use crate::strip_offsets;

impl Simplifier<'_> {
    pub(super) fn binary(
        self,
        op: BinaryOp,
        flags: Flags,
        left: Value,
        right: Value,
    ) -> Option<Simplified> {
        let swaps = op.is_commutative() && self.is_constant(left) && !self.is_constant(right);
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        let is_undefined = |it| self.function.as_constant(it).is_some_and(Constant::is_undefined);
        if is_undefined(left) || is_undefined(right) {
            return self.undefined_operand(op, left, right);
        }
        match op {
            Add => self.add(flags, left, right),
            Sub => self.sub(flags, left, right),
            Mul => self.mul(left, right),
            UDiv | SDiv | URem | SRem => self.divide(op, left, right),
            Shl | LShr | AShr => self.shift(op, flags, left, right),
            And | Or => self.and_or(op, left, right),
            Xor => self.xor(left, right),
            FAdd | FSub | FMul | FDiv | FRem => self.float_binary(op, flags, left, right),
        }
    }

    fn undefined_operand(self, op: BinaryOp, left: Value, right: Value) -> Option<Simplified> {
        let ty = self.function.ty(left);
        let may_trap = || self.is_constant(right) && !self.is(right, |it| !it.is_zero());
        match op {
            _ if op.is_division() && may_trap() => None,
            _ if self.is_poison(left) || self.is_poison(right) => poison(ty),
            _ if op.is_float() => None,
            Add | Sub | Xor => Some(Simplified::Constant(Constant::undef(ty))),
            Shl | LShr | AShr if self.is_undef(right) => poison(ty),
            Or => self.small(left, -1),
            _ => self.small(left, 0),
        }
    }

    fn add(self, flags: Flags, left: Value, right: Value) -> Option<Simplified> {
        if let Some(amount) = self.int(right) {
            if amount.is_zero() {
                return self.same(left);
            } else if amount.is_all_ones() && flags.contains(Flags::NUW) {
                return self.same(right);
            }
            let inner =
                self.as_binary(left, Add).filter(|it| self.is(it.1, |it| it.neg() == amount));
            if let Some((base, _)) = inner {
                return self.same(base);
            }
        }
        match self.without(left, Sub, right).or_else(|| self.without(right, Sub, left)) {
            Some(minuend) => self.same(minuend),
            None if self.are_complements(left, right) => self.small(left, -1),
            None => None,
        }
    }

    fn sub(self, flags: Flags, left: Value, right: Value) -> Option<Simplified> {
        if self.is(right, Int::is_zero) || flags.contains(Flags::NUW) && self.is(left, Int::is_zero)
        {
            return self.same(left);
        }
        if let Some(addend) = self.without(left, Add, right) {
            return self.same(addend);
        }
        if let Some((_, subtrahend)) = self.as_binary(right, Sub).filter(|it| it.0 == left) {
            return self.same(subtrahend);
        }
        let difference = match self.common_base(left, right) {
            Some((left, right, _)) => left.sub(&right),
            None => self.pointer_difference(left, right)?,
        };
        integer(self.function.ty(left), difference)
    }

    /// If the two are `x + a` and `x + b` for constants: those, and the flags that both sums have.
    pub(super) fn common_base(self, left: Value, right: Value) -> Option<(Int, Int, Flags)> {
        let split = |value| {
            let (base, amount) = self.as_binary(value, Add)?;
            Some((base, self.int(amount)?, self.function.flags(self.function.as_inst(value)?)))
        };
        let zero = || self.int_width(left).map(Int::zero);
        match (split(left), split(right)) {
            _ if left == right => Some((zero()?, zero()?, Flags::NUW | Flags::NSW)),
            (Some((base, amount, flags)), _) if base == right => Some((amount, zero()?, flags)),
            (_, Some((base, amount, flags))) if base == left => Some((zero()?, amount, flags)),
            (Some(left), Some(right)) if left.0 == right.0 => {
                Some((left.1, right.1, left.2 & right.2))
            }
            _ => None,
        }
    }

    fn pointer_difference(self, left: Value, right: Value) -> Option<Int> {
        let pointer = |value| match self.function.as_op(value)? {
            (Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr), &[pointer]) => Some(pointer),
            _ => None,
        };
        let (width, left, right) = (self.int_width(left)?, pointer(left)?, pointer(right)?);
        self.folder().integral_width(self.function.ty(left)).filter(|&it| width <= it)?;
        let (left, right) =
            (strip_offsets(self.function, left)?, strip_offsets(self.function, right)?);
        (left.base == right.base)
            .then(|| left.offset.sub(&right.offset).resize(width, Signedness::Signed))
    }

    fn mul(self, left: Value, right: Value) -> Option<Simplified> {
        let undoes = |quotient, divisor| {
            let dividend =
                self.without(quotient, UDiv, divisor).or(self.without(quotient, SDiv, divisor));
            dividend.filter(|_| self.has(quotient, Flags::EXACT))
        };
        match self.int(right) {
            Some(factor) if factor.is_zero() => self.same(right),
            Some(factor) if factor.is_one() => self.same(left),
            _ => self.same(undoes(left, right).or_else(|| undoes(right, left))?),
        }
    }

    fn divide(self, op: BinaryOp, left: Value, right: Value) -> Option<Simplified> {
        let (is_signed, is_quotient) = (matches!(op, SDiv | SRem), matches!(op, UDiv | SDiv));
        let exactly = |quotient| if is_quotient { quotient } else { self.small(left, 0) };
        let no_wrap = if is_signed { Flags::NSW } else { Flags::NUW };
        if self.is_constant(right)
            && (self.is_constant(left) || !self.is(right, |it| !it.is_zero()))
        {
            // What is certain to trap is left for the program to find.
            return None;
        } else if self.is(right, Int::is_one) || self.is(left, Int::is_zero) {
            return exactly(self.same(left));
        } else if left == right {
            return exactly(self.small(left, 1));
        } else if op == SRem && self.is(right, Int::is_all_ones) {
            return self.small(left, 0);
        } else if let Some(factor) =
            self.without(left, Mul, right).filter(|_| self.has(left, no_wrap))
        {
            return exactly(self.same(factor));
        }
        let is_below = !is_quotient && self.without(left, op, right).is_some()
            || self.decide(IntPredicate::Ult, left, right) == Some(true)
                && (!is_signed || self.bits(right)?.is_non_negative());
        if !is_below {
            return None;
        }
        if is_quotient { self.small(left, 0) } else { self.same(left) }
    }

    fn shift(self, op: BinaryOp, flags: Flags, left: Value, right: Value) -> Option<Simplified> {
        let (ty, width) = (self.function.ty(left), self.int_width(left)?);
        let undone =
            |inner, flag| self.without(left, inner, right).filter(|_| self.has(left, flag));
        let source = match op {
            Shl => undone(LShr, Flags::EXACT).or_else(|| undone(AShr, Flags::EXACT)),
            LShr => undone(Shl, Flags::NUW),
            _ => undone(Shl, Flags::NSW),
        };
        if let Some(source) = source {
            return self.same(source);
        }
        let amount = self.bits(right)?;
        if amount.ones().to_u64().is_none_or(|least| least >= width.into()) {
            return poison(ty);
        }
        // Any amount but zero would be too large.
        if amount.trailing_zeros() >= width.next_power_of_two().ilog2() {
            return self.same(left);
        }
        if op == AShr && self.query().sign_bits(left, width) == width {
            return self.same(left);
        }
        let bits = self.query().some_bits(left, width)?;
        integer(ty, bits.binary(op, flags, &amount).as_constant()?.clone())
    }
}
