//! Integers that are not zero, and pointers that are not null.

use gyre_ir::{Attribute, BinaryOp, CastOp, Flags, Inst, Int, Intrinsic, MdKind, Op, Value};

use super::{Query, as_intrinsic, int_of};
use crate::Folder;
use crate::gep_offset;

/// How many steps from a phi back to itself are followed.
const MAX_WALK: u32 = 3;

impl Query<'_> {
    pub(crate) fn is_non_zero(&mut self, value: Value) -> bool {
        let function = self.function;
        if let Some(constant) = function.as_constant(value) {
            return match int_of(function, value) {
                Some(value) => !value.is_zero(),
                None => Folder::for_function(function).is_non_null(constant),
            };
        }
        if self.is_computed_non_zero(value) {
            return true;
        }
        match function.types().scalar(function.ty(value)).int_width() {
            Some(width) => {
                self.some_range(value, width).is_some_and(|it| !it.contains(&Int::zero(width)))
                    || self.some_bits(value, width).is_some_and(|it| !it.ones().is_zero())
            }
            None => function.ty(value).is_pointer() && self.is_stated_non_null(value),
        }
    }

    /// The part of [`Self::is_non_zero`] that neither the range nor the bits of `value` can tell.
    #[inline]
    pub(crate) fn is_computed_non_zero(&mut self, value: Value) -> bool {
        self.descend(value, Self::computes_non_zero) == Some(true)
    }

    fn is_stated_non_null(&self, pointer: Value) -> bool {
        let function = self.function;
        let has =
            |kind| function.as_inst(pointer).and_then(|it| function.attachment(it, kind)).is_some();
        let is_object = || {
            matches!(function.as_op(pointer), Some((Op::Alloca { .. }, _)))
                || self.attributes(pointer).any(|set| set.dereferenceable > 0)
        };
        has(MdKind::NonNull)
            || self.attributes(pointer).any(|set| set.has(Attribute::NonNull))
            || is_object() && self.null_is_invalid(pointer)
    }

    fn null_is_invalid(&self, pointer: Value) -> bool {
        Folder::for_function(self.function).null_is_invalid(self.function.ty(pointer))
    }

    fn computes_non_zero(&mut self, inst: Inst) -> Option<bool> {
        use BinaryOp::*;
        let flags = self.function.flags(inst);
        let never_wraps = flags.intersects(Flags::NUW | Flags::NSW);
        Some(match (self.function.op(inst), self.function.operands(inst)) {
            (Op::Binary(op @ (Or | Add)), &[left, right])
                if op == Or || flags.contains(Flags::NUW) =>
            {
                self.is_non_zero(right) || self.is_non_zero(left)
            }
            (Op::Binary(Mul), &[left, right]) if never_wraps => {
                self.is_non_zero(right) && self.is_non_zero(left)
            }
            (Op::Binary(Shl) | Op::Cast(CastOp::Trunc), &[source, ..]) if never_wraps => {
                self.is_non_zero(source)
            }
            (Op::Binary(_), &[source, _]) if flags.contains(Flags::EXACT) => {
                self.is_non_zero(source)
            }
            (Op::Cast(CastOp::ZExt | CastOp::SExt), &[source]) => self.is_non_zero(source),
            (Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr), &[source]) => {
                self.width(source)? <= self.width(inst.value())? && self.is_non_zero(source)
            }
            (Op::GetElementPtr(source), operands @ &[base, ..]) => {
                let stays = flags.contains(Flags::INBOUNDS) && self.null_is_invalid(inst.value());
                let moves =
                    || gep_offset(self.function, source, operands).is_some_and(|it| !it.is_zero());
                (stays || flags.contains(Flags::NUW)) && (self.is_non_zero(base) || moves())
            }
            (Op::Select, &[_, if_true, if_false]) => {
                self.is_non_zero(if_true) && self.is_non_zero(if_false)
            }
            (Op::Phi, inputs) => inputs.iter().all(|&input| {
                self.walks_from(inst, input, MAX_WALK)
                    || self.only_grows(inst, input)
                    || self.is_non_zero(input)
            }),
            _ => self.intrinsic_is_non_zero(inst)?,
        })
    }

    /// Whether `input` is `phi` itself, or a pointer that has moved from it within one object.
    fn walks_from(&self, phi: Inst, input: Value, depth: u32) -> bool {
        let function = self.function;
        let Some(inst) = function.as_inst(input).filter(|_| depth > 0) else { return false };
        let walks = |&value: &Value| self.walks_from(phi, value, depth - 1);
        match (function.op(inst), function.operands(inst)) {
            _ if inst == phi => true,
            (Op::GetElementPtr(_), [base, ..]) => {
                function.flags(inst).contains(Flags::INBOUNDS)
                    && walks(base)
                    && self.null_is_invalid(input)
            }
            (Op::Select, [_, arms @ ..]) => arms.iter().all(walks),
            _ => false,
        }
    }

    /// Whether `input` is a step from `phi` that cannot reach zero from anything else.
    fn only_grows(&self, phi: Inst, input: Value) -> bool {
        self.recurrence(phi, input).is_some_and(|(op, flags, _)| match op {
            BinaryOp::Add => flags.contains(Flags::NUW),
            BinaryOp::Shl => flags.intersects(Flags::NUW | Flags::NSW),
            _ => op == BinaryOp::Or,
        })
    }

    fn intrinsic_is_non_zero(&mut self, inst: Inst) -> Option<bool> {
        use Intrinsic::*;
        Some(match as_intrinsic(self.function, inst.value())? {
            (Abs | BSwap | BitReverse | CtPop, &[source, ..]) => self.is_non_zero(source),
            (UMax | UAddSat, &[left, right]) => self.is_non_zero(right) || self.is_non_zero(left),
            (UMin | SMin | SMax, &[left, right]) => {
                self.is_non_zero(right) && self.is_non_zero(left)
            }
            _ => false,
        })
    }
}
