//! Questions about types that several rules ask.

use gyre_ir::{Compound, Type};

use crate::walk::Checker;

/// The length of a vector, and whether it scales. `None` for any other type.
pub(crate) type Lanes = Option<(u32, bool)>;

impl Checker<'_> {
    #[inline]
    pub(crate) fn lanes(&self, ty: Type) -> Lanes {
        match self.types.compound(ty)? {
            &Compound::Vector { len, scalable, .. } => Some((len, scalable)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn has_ints(&self, ty: Type) -> bool {
        self.types.scalar(ty).is_int()
    }

    #[inline]
    pub(crate) fn has_floats(&self, ty: Type) -> bool {
        self.types.scalar(ty).is_float()
    }

    #[inline]
    pub(crate) fn has_pointers(&self, ty: Type) -> bool {
        self.types.scalar(ty).is_pointer()
    }

    /// Whether `ty` has one `i1` for each lane of `shape`.
    #[inline]
    pub(crate) fn is_mask_of(&self, ty: Type, shape: Type) -> bool {
        self.types.scalar(ty) == Type::I1 && self.lanes(ty) == self.lanes(shape)
    }

    /// Whether a phi or `select` can choose between values of this type.
    #[inline]
    pub(crate) fn is_data(&self, ty: Type) -> bool {
        !matches!(ty, Type::VOID | Type::LABEL | Type::METADATA | Type::TOKEN)
            && self.types.as_function(ty).is_none()
    }

    /// The two fields of a struct that has two.
    pub(crate) fn as_pair(&self, ty: Type) -> Option<[Type; 2]> {
        self.types.as_struct(ty)?.fields.as_slice().try_into().ok()
    }

    /// Whether values can be in memory. Every target's own type is taken to have a size.
    #[inline(always)]
    pub(crate) fn is_sized(&mut self, ty: Type) -> bool {
        ty.is_int() || ty.is_pointer() || ty.is_float() || self.is_sized_compound(ty)
    }

    #[inline(never)]
    fn is_sized_compound(&mut self, ty: Type) -> bool {
        let (types, layout) = (self.types, self.function.module().layout());
        if layout.is_some_and(|it| it.size_in_bits(ty).is_some())
            || self.buffers.sized.contains(&ty)
        {
            return true;
        }
        match types.compound(ty) {
            Some(Compound::Vector { .. } | Compound::Target { .. }) => true,
            Some(&Compound::Array { element, .. }) => self.is_sized(element),
            Some(_) => {
                let body = types.as_struct(ty);
                let is_sized = body.is_some_and(|it| it.fields.iter().all(|&it| self.is_sized(it)));
                self.buffers.sized.extend(is_sized.then_some(ty));
                is_sized
            }
            None => ty == Type::X86_AMX,
        }
    }
}
