//! Conversions and address arithmetic.

use gyre_ir::{CastOp, Flags, Int, Op, Type, Value};

use super::{Simplified, Simplifier, poison};

impl Simplifier<'_> {
    pub(super) fn cast(self, op: CastOp, ty: Type, value: Value) -> Option<Simplified> {
        if op == CastOp::BitCast && self.function.ty(value) == ty {
            return self.same(value);
        }
        match self.function.as_op(value)? {
            (Op::Cast(first), &[source]) if self.function.ty(source) == ty => {
                if self.is_round_trip(source, first, value, op)? { self.same(source) } else { None }
            }
            (Op::Select, _) if op == CastOp::Trunc => self.test_of(value, ty, |it| it.bit(0)),
            _ => None,
        }
    }

    /// Whether `second` gives back the `source` from which `first` made `middle`.
    ///
    /// `inttoptr` does not undo `ptrtoint`: its result may have another provenance.
    fn is_round_trip(
        self,
        source: Value,
        first: CastOp,
        middle: Value,
        second: CastOp,
    ) -> Option<bool> {
        use CastOp::*;
        let dropped = || Some(self.int_width(source)? - self.int_width(middle)?);
        Some(match (first, second) {
            (ZExt | SExt, Trunc) | (BitCast, BitCast) => true,
            (Trunc, ZExt) => {
                self.has(middle, Flags::NUW) || self.bits(source)?.leading_zeros() >= dropped()?
            }
            (Trunc, SExt) => {
                self.has(middle, Flags::NSW)
                    || self.query().sign_bits(source, self.int_width(source)?) > dropped()?
            }
            (IntToPtr, PtrToInt | PtrToAddr) => {
                self.int_width(source)? <= self.folder().integral_width(self.function.ty(middle))?
            }
            (FpExt, FpTrunc) => self.folder().has_default_floats(),
            _ => false,
        })
    }

    pub(super) fn gep(self, ty: Type, base: Value, indices: &[Value]) -> Option<Simplified> {
        if indices.iter().all(|&index| self.is(index, Int::is_zero)) && self.function.ty(base) == ty
        {
            return self.same(base);
        }
        let has_poison = self.is_poison(base) || indices.iter().any(|&index| self.is_poison(index));
        if has_poison { poison(ty) } else { None }
    }
}
