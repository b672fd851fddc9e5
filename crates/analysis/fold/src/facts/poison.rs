//! Values that are never poison or `undef`.

use gyre_ir::{
    Attribute, Attributes, BinaryOp, CastOp, Constant, ConstantKind, Flags, Function, Inst,
    Intrinsic, MdKind, Op, Value,
};
use smallvec::SmallVec;

use super::{Query, int_of};
use crate::checked_op;
use crate::constant::min_max_predicate;

/// What a query rules out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Undefined {
    Undef,
    Poison,
    UndefOrPoison,
}

/// Whether `inst` can give poison or `undef` even though none of its operands is either.
pub(crate) fn may_create_poison(function: &Function<'_>, inst: Inst) -> bool {
    let is_below = |value, limit: Option<u64>| {
        let value = int_of(function, value).and_then(|it| it.to_u64());
        value.zip(limit).is_some_and(|(value, limit)| value < limit)
    };
    let types = function.types();
    let creates = match (function.op(inst), function.operands(inst)) {
        (Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr), &[_, amount]) => {
            !is_below(amount, types.scalar(function.ty(amount)).int_width().map(u64::from))
        }
        (Op::Cast(op), _) => matches!(op, CastOp::FpToSi | CastOp::FpToUi | CastOp::AddrSpaceCast),
        (Op::ExtractElement | Op::InsertElement, &[vector, .., index]) => {
            !is_below(index, types.member_count(function.ty(vector)))
        }
        (Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Phi, _)
        | (Op::Freeze | Op::GetElementPtr(_) | Op::ShuffleVector | Op::Alloca { .. }, _)
        | (Op::ExtractValue(_) | Op::InsertValue(_), _) => false,
        _ => !is_total_intrinsic(function, inst),
    };
    creates || function.flags(inst).intersects(Flags::POISONING)
}

/// Whether `inst` can give `undef` even though none of its operands is.
fn may_create_undef(function: &Function<'_>, inst: Inst) -> bool {
    match function.op(inst) {
        Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::FNeg => false,
        Op::Select | Op::Phi | Op::GetElementPtr(_) => false,
        _ => may_create_poison(function, inst),
    }
}

fn is_total_intrinsic(function: &Function<'_>, inst: Inst) -> bool {
    use Intrinsic::*;
    let Some(call) = function.as_call(inst) else { return false };
    let is_total = match (call.intrinsic(), call.arguments()) {
        (Some(Abs | Ctlz | Cttz), &[_, flag]) => {
            function.as_int(flag).is_some_and(|it| it.is_zero())
        }
        (Some(CtPop | BSwap | BitReverse | FShl | FShr | SCmp | UCmp | FAbs | CopySign), _)
        | (Some(SAddSat | UAddSat | SSubSat | USubSat | FpToSiSat | FpToUiSat), _) => true,
        (Some(other), _) => checked_op(other).is_some() || min_max_predicate(other).is_some(),
        (None, _) => false,
    };
    is_total
        && call.site.result == Attributes::NONE
        && call.site.arguments.iter().all(|&set| set == Attributes::NONE)
        && function.attachment(inst, MdKind::Range).is_none()
}

/// Whether no part of `constant` is `undef` or poison.
pub(crate) fn is_defined(constant: &Constant) -> bool {
    excludes(Undefined::UndefOrPoison, constant)
}

fn excludes(what: Undefined, constant: &Constant) -> bool {
    match &constant.kind {
        ConstantKind::Poison => what == Undefined::Undef,
        ConstantKind::Undef => what == Undefined::Poison,
        ConstantKind::Splat(lane) => excludes(what, lane),
        ConstantKind::Aggregate(parts) | ConstantKind::PtrAuth(parts) => {
            parts.iter().all(|part| excludes(what, part))
        }
        ConstantKind::Expr(expr) => {
            use CastOp::{IntToPtr, PtrToInt};
            matches!(expr.op, Op::GetElementPtr(_) | Op::Cast(IntToPtr | PtrToInt))
                && expr.flags.is_empty()
                && expr.in_range.is_none()
                && expr.operands.iter().all(|operand| excludes(what, operand))
        }
        _ => true,
    }
}

impl Query<'_> {
    pub(crate) fn is_never(&mut self, what: Undefined, value: Value) -> bool {
        self.is_never_given(what, value, &mut SmallVec::new())
    }

    /// `assumed` holds the phis being proven: by induction, their earlier values are fine.
    fn is_never_given(
        &mut self,
        what: Undefined,
        value: Value,
        assumed: &mut SmallVec<[Value; 4]>,
    ) -> bool {
        let function = self.function;
        if let Some(constant) = function.as_constant(value) {
            return excludes(what, constant);
        }
        if assumed.contains(&value) || self.is_stated_defined(value) {
            return true;
        }
        let proof = self.descend(value, |query, inst| {
            // An `undef` lane of a mask selects poison.
            let mask =
                function.operands(inst).get(2).filter(|_| function.op(inst) == Op::ShuffleVector);
            let has_hole =
                mask.is_some_and(|&it| !function.as_constant(it).is_some_and(is_defined));
            let may_create = match what {
                Undefined::Undef => may_create_undef(function, inst),
                _ => may_create_poison(function, inst),
            };
            if has_hole || may_create {
                return None;
            }
            let outer = assumed.len();
            assumed.extend(function.is_phi(inst).then_some(value));
            let holds =
                function.operands(inst).iter().all(|&it| query.is_never_given(what, it, assumed));
            assumed.truncate(outer);
            Some(holds)
        });
        proof == Some(true)
    }

    fn is_stated_defined(&self, value: Value) -> bool {
        let function = self.function;
        let by_instruction = function.as_inst(value).is_some_and(|inst| match function.op(inst) {
            Op::Load(_) => function.attachment(inst, MdKind::NoUndef).is_some(),
            op => op == Op::Freeze,
        });
        by_instruction
            || self
                .attributes(value)
                .any(|set| set.has(Attribute::NoUndef) || set.dereferenceable > 0)
    }
}
