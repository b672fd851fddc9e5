//! Calls of pure intrinsics.

use gyre_ir::{CallSiteId, Flags, Int, Intrinsic, Op, TailKind, Type, Value};

use super::{Simplified, Simplifier, poison};
use crate::constant::min_max_predicate;
use crate::facts::as_intrinsic;

impl Simplifier<'_> {
    pub(super) fn call(
        self,
        id: CallSiteId,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Option<Simplified> {
        let module = self.function.module();
        let (&callee, arguments) = operands.split_first()?;
        let intrinsic = module.global(self.function.as_global(callee)?).intrinsic()?;
        let site = module.call_site(id);
        if site.tail == Some(TailKind::MustTail) || !site.bundles.is_empty() {
            return None;
        }
        self.fold(Op::Call(id), flags, ty, operands)
            .or_else(|| self.intrinsic(intrinsic, arguments))
    }

    fn intrinsic(self, intrinsic: Intrinsic, arguments: &[Value]) -> Option<Simplified> {
        use Intrinsic::*;
        let inner = |value| as_intrinsic(self.function, value).filter(|it| it.0 == intrinsic);
        let is_zero = |value| self.is(value, Int::is_zero);
        match (intrinsic, arguments) {
            (UMin | UMax | SMin | SMax, &[left, right]) => self.min_max(intrinsic, left, right),
            (BSwap | BitReverse, &[value]) => self.same(*inner(value)?.1.first()?),
            (FAbs, &[value]) | (Abs, &[value, _]) if inner(value).is_some() => self.same(value),
            (Abs, &[value, _]) if self.bits(value)?.is_non_negative() => self.same(value),
            (CopySign, &[value, sign]) if value == sign => self.same(value),
            (USubSat | SSubSat, &[left, right]) if left == right => self.small(left, 0),
            (USubSat, &[left, _]) if is_zero(left) => self.same(left),
            (UAddSat | SAddSat, &[zero, value]) if is_zero(zero) => self.same(value),
            (UAddSat | SAddSat | USubSat | SSubSat | UShlSat | SShlSat, &[value, zero])
            | (FShl, &[value, _, zero])
            | (FShr, &[_, value, zero])
                if is_zero(zero) =>
            {
                self.same(value)
            }
            _ => None,
        }
    }

    fn min_max(self, intrinsic: Intrinsic, left: Value, right: Value) -> Option<Simplified> {
        let predicate = min_max_predicate(intrinsic)?;
        if self.is_poison(left) || self.is_poison(right) {
            return poison(self.function.ty(left));
        }
        for (one, other) in [(left, right), (right, left)] {
            if self.is_undef(other) || self.decide(predicate, one, other) == Some(true) {
                return self.same(one);
            }
        }
        None
    }
}
