//! Which flags each operation can have.

use gyre_ir::{Compound, Flags, Inst, Op, Type};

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
        match op {
            Op::Phi | Op::Select | Op::Call(_) if !self.holds_only_floats(ty) => Flags::empty(),
            _ => op.allowed_flags(),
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
