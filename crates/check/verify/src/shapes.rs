//! Questions about types that several rules ask.

use gyre_ir::{Compound, Type};

use crate::sizes::TargetType;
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

    /// Whether `ty` is no vector, or one of a type that a vector may hold.
    #[inline]
    pub(crate) fn has_valid_lanes(&self, ty: Type) -> bool {
        let lane = self.types.scalar(ty);
        lane == ty
            || lane.is_int()
            || lane.is_float()
            || lane.is_pointer()
            || self.target_type(lane) == Some(TargetType::Lane)
    }
}
