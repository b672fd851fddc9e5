//! Which types have a size, so that memory can hold them.

use gyre_ir::{Compound, Type};

use crate::walk::Checker;

/// What LLVM 22 makes of a `target(...)` type, which it tells by the name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TargetType {
    Unsized,
    Sized,
    /// Its size is a multiple of `vscale`.
    Scalable,
    /// It has a size, but cannot be on the stack.
    Shared,
    /// It has a size, and a vector may hold it.
    Lane,
}

impl Checker<'_> {
    #[inline(always)]
    pub(crate) fn is_sized(&mut self, ty: Type) -> bool {
        ty.is_int() || ty.is_pointer() || ty.is_float() || self.is_sized_compound(ty)
    }

    #[inline(never)]
    fn is_sized_compound(&mut self, ty: Type) -> bool {
        let (types, layout) = (self.types, self.function.module().layout());
        match types.compound(ty) {
            None => ty == Type::X86_AMX,
            Some(Compound::Vector { .. }) => self.has_valid_lanes(ty),
            Some(Compound::Target { .. }) => self.target_type(ty) != Some(TargetType::Unsized),
            Some(&Compound::Array { element, .. }) => self.is_sized(element),
            Some(_) if layout.is_some_and(|it| it.size_in_bits(ty).is_some()) => true,
            Some(_) if self.buffers.sized.contains(&ty) => true,
            Some(_) => {
                let is_sized = types.as_struct(ty).is_some_and(|it| self.are_sized(&it.fields));
                self.buffers.sized.extend(is_sized.then_some(ty));
                is_sized
            }
        }
    }

    /// A struct with a scalable field has a size only if all its fields are one vector type.
    fn are_sized(&mut self, fields: &[Type]) -> bool {
        if let Some(&first) = fields.first()
            && self.types.is_vector(first)
            && fields.iter().all(|&it| it == first)
        {
            return self.is_sized(first);
        }
        fields.iter().all(|&field| self.is_sized(field) && !self.is_scalable(field))
    }

    /// Whether the size of `ty`, which has one, is a multiple of `vscale`.
    pub(crate) fn is_scalable(&self, ty: Type) -> bool {
        match self.types.compound(ty) {
            None => false,
            Some(&Compound::Vector { scalable, .. }) => scalable,
            Some(Compound::Target { .. }) => self.target_type(ty) == Some(TargetType::Scalable),
            Some(_) => self.types.member(ty, 0).is_some_and(|first| self.is_scalable(first)),
        }
    }

    pub(crate) fn target_type(&self, ty: Type) -> Option<TargetType> {
        let Compound::Target { name, .. } = self.types.compound(ty)? else { return None };
        Some(match &**name {
            b"spirv.IntegralConstant" | b"spirv.Literal" => TargetType::Unsized,
            b"aarch64.svcount" | b"riscv.vector.tuple" => TargetType::Scalable,
            b"amdgcn.named.barrier" | b"spirv.Padding" | b"dx.Padding" => TargetType::Shared,
            b"llvm.test.vectorelement" => TargetType::Lane,
            name if name.starts_with(b"spirv.") || name.starts_with(b"dx.") => TargetType::Sized,
            _ => TargetType::Unsized,
        })
    }
}
