//! Floating-point identities. Passing a NaN on unchanged is one of the outcomes that LLVM allows.

use std::cmp::Ordering;

use gyre_ir::{
    BinaryOp, CastOp, Constant, ConstantKind, Flags, FloatKind, FloatPredicate, Int, Op,
    Signedness, Type, Value,
};

use super::{Simplified, Simplifier, boolean, poison};
use crate::constant::uniform_lane;

impl Simplifier<'_> {
    pub(super) fn float_binary(
        self,
        op: BinaryOp,
        flags: Flags,
        left: Value,
        right: Value,
    ) -> Option<Simplified> {
        let zero = || Some(Simplified::Constant(Constant::zero(self.function.ty(left))));
        if op == BinaryOp::FSub && left == right && flags.contains(Flags::NNAN) {
            return zero().filter(|_| self.folder().has_default_floats());
        }
        let lane = self.float_lane(right)?;
        let ConstantKind::Float(bits) = &lane.kind else { return None };
        let is_minus_zero = *bits == Int::min_value(bits.width(), Signedness::Signed);
        let is_any_zero = flags.contains(Flags::NSZ) && (is_minus_zero || bits.is_zero());
        match op {
            BinaryOp::FAdd if is_minus_zero || is_any_zero => self.same(left),
            BinaryOp::FSub if bits.is_zero() || is_any_zero => self.same(left),
            BinaryOp::FMul if is_any_zero && flags.contains(Flags::NNAN) => zero(),
            BinaryOp::FMul | BinaryOp::FDiv if self.one(lane.ty).as_ref() == Some(&lane) => {
                self.same(left)
            }
            _ => None,
        }
    }

    pub(super) fn fneg(self, value: Value) -> Option<Simplified> {
        let (Op::FNeg, &[source]) = self.function.as_op(value)? else { return None };
        self.same(source)
    }

    pub(super) fn fcmp(
        self,
        predicate: FloatPredicate,
        flags: Flags,
        ty: Type,
        left: Value,
        right: Value,
    ) -> Option<Simplified> {
        use Ordering::{Equal, Greater, Less};
        if self.is_poison(left) || self.is_poison(right) {
            return poison(ty);
        }
        let orders: &[Ordering] = match () {
            () if self.is_nan(left) || self.is_nan(right) => &[],
            () if left == right => &[Equal],
            () => &[Less, Equal, Greater],
        };
        let unordered = (!flags.contains(Flags::NNAN)).then_some(None);
        let mut outcomes =
            orders.iter().copied().map(Some).chain(unordered).map(|it| predicate.accepts(it));
        let outcome = outcomes.next().filter(|&first| outcomes.all(|outcome| outcome == first))?;
        boolean(ty, outcome).filter(|_| self.folder().has_default_floats())
    }

    fn is_nan(self, value: Value) -> bool {
        let test = Op::FCmp(FloatPredicate::Uno);
        let outcome = |lane| self.folder().fold(test, Flags::empty(), Type::I1, &[&lane; 2]);
        self.float_lane(value).and_then(outcome) == Some(Constant::bool(true))
    }

    /// The constant in every lane, where identities hold: not for `ppc_fp128`, nor in another mode.
    fn float_lane(self, value: Value) -> Option<Constant> {
        let lane = uniform_lane(self.function.types(), self.function.as_constant(value)?)?;
        let is_ieee = lane.ty != Type::float(FloatKind::PpcFp128);
        (is_ieee && self.folder().has_default_floats()).then_some(lane)
    }

    fn one(self, ty: Type) -> Option<Constant> {
        self.folder().fold(Op::Cast(CastOp::UiToFp), Flags::empty(), ty, &[&Constant::bool(true)])
    }
}
