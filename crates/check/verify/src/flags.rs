//! Which flags each operation can have.

use gyre_ir::{BinaryOp, CastOp, Compound, Flags, Inst, Op, Type};

use crate::Problem;
use crate::error::{Check, require};
use crate::walk::Checker;

impl Checker<'_> {
    #[inline]
    pub(crate) fn flags(&self, inst: Inst, op: Op) -> Check {
        let flags = self.function.flags(inst);
        let allowed = || self.allowed_flags(op, self.function.ty(inst.value()));
        require(flags.is_empty() || allowed().contains(flags), Problem::Flags)
    }

    fn allowed_flags(&self, op: Op, ty: Type) -> Flags {
        use BinaryOp::*;
        match op {
            Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
            Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Op::Binary(Or) => Flags::DISJOINT,
            Op::Cast(CastOp::ZExt | CastOp::UiToFp) => Flags::NNEG,
            Op::ICmp(_) => Flags::SAMESIGN,
            Op::GetElementPtr(_) => Flags::INBOUNDS | Flags::NUW,
            Op::Binary(op) if op.is_float() => Flags::FAST,
            Op::FNeg | Op::FCmp(_) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => Flags::FAST,
            Op::Phi | Op::Select | Op::Call(_) if self.holds_only_floats(ty) => Flags::FAST,
            _ => Flags::empty(),
        }
    }

    fn holds_only_floats(&self, ty: Type) -> bool {
        match self.types.compound(ty) {
            Some(&Compound::Array { element, .. }) => self.holds_only_floats(element),
            Some(Compound::Struct(body)) => body.fields.first().is_some_and(|&first| {
                self.has_floats(first) && body.fields.iter().all(|&field| field == first)
            }),
            _ => self.has_floats(ty),
        }
    }
}
