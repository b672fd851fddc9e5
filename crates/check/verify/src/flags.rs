//! Which flags each operation can have.

use gyre_ir::{Compound, Flags, Op, Type};

use crate::Problem;
use crate::error::{Check, require};
use crate::walk::Checker;

impl Checker<'_> {
    #[inline(always)]
    pub(crate) fn flags(&self, op: Op, ty: Type, flags: Flags) -> Check {
        require(flags.is_empty() || self.allowed_flags(op, ty).contains(flags), Problem::Flags)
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
