//! The sizes, alignments and field offsets of types under a [`DataLayout`].

use crate::data_layout::PointerSpec;
use crate::entity::known;
use crate::{AddressSpace, Align, Compound, DataLayout, Type, Types};

/// Answers questions about memory layout. Get one from [`Module::layout`](crate::Module::layout).
///
/// A size is `None` for a type that is unsized, scalable, target-specific, or 2^64 bits or more.
#[derive(Clone, Copy)]
pub struct Layout<'m> {
    pub(crate) data: &'m DataLayout,
    pub(crate) types: &'m Types,
}

/// The layout of a compound type, kept beside it.
pub(crate) struct Shape {
    bits: u64,
    align: Align,
    field_offsets: Box<[u64]>,
}

impl<'m> Layout<'m> {
    /// Whether the most significant byte has the lowest address.
    pub fn is_big_endian(self) -> bool {
        self.data.big_endian
    }

    /// The integer widths that the target's registers hold. Empty if the layout names none.
    pub fn native_widths(self) -> &'m [u32] {
        &self.data.native_widths
    }

    /// The number of bits in a pointer.
    #[inline]
    pub fn pointer_width(self, space: AddressSpace) -> u32 {
        self.pointer(space).width
    }

    /// The number of bits in which address arithmetic is done.
    #[inline]
    pub fn index_width(self, space: AddressSpace) -> u32 {
        self.pointer(space).index_width
    }

    /// Whether pointers in `space` have a stable integer representation.
    pub fn is_integral(self, space: AddressSpace) -> bool {
        !self.data.non_integral.contains(&space)
    }

    /// The number of bits in a value.
    #[inline]
    pub fn size_in_bits(self, ty: Type) -> Option<u64> {
        match (ty.int_width(), ty.address_space(), ty.float_kind()) {
            (Some(width), ..) => Some(width.into()),
            (_, Some(space), _) => Some(self.pointer_width(space).into()),
            (.., Some(kind)) => Some(kind.width().into()),
            _ => Some(self.shape(ty)?.bits),
        }
    }

    /// The number of bytes that a store writes.
    #[inline]
    pub fn store_size(self, ty: Type) -> Option<u64> {
        Some(self.size_in_bits(ty)?.div_ceil(8))
    }

    /// The distance in bytes between two elements of an array.
    #[inline]
    pub fn alloc_size(self, ty: Type) -> Option<u64> {
        let mask = self.align(ty)?.bytes() - 1;
        Some(self.store_size(ty)?.checked_add(mask)? & !mask)
    }

    /// The alignment that the ABI requires.
    pub fn align(self, ty: Type) -> Option<Align> {
        match (ty.int_width(), ty.address_space(), ty.float_kind()) {
            (Some(width), ..) => {
                let aligns = &self.data.int_aligns;
                aligns.iter().find(|entry| entry.0 >= width).or(aligns.last()).map(|entry| entry.1)
            }
            (_, Some(space), _) => Some(self.pointer(space).align),
            (.., Some(kind)) => listed_or_natural(&self.data.float_aligns, kind.width().into()),
            _ => Some(self.shape(ty)?.align),
        }
    }

    /// The offset in bytes of each field of a struct.
    pub fn field_offsets(self, ty: Type) -> Option<&'m [u64]> {
        self.types.as_struct(ty)?;
        Some(&self.shape(ty)?.field_offsets)
    }

    #[inline]
    fn pointer(self, space: AddressSpace) -> &'m PointerSpec {
        let usual = known(self.data.pointers.first());
        if usual.space == space { usual } else { self.rarer_pointer(space).unwrap_or(usual) }
    }

    #[cold]
    fn rarer_pointer(self, space: AddressSpace) -> Option<&'m PointerSpec> {
        self.data.pointers.iter().find(|spec| spec.space == space)
    }

    fn shape(self, ty: Type) -> Option<&'m Shape> {
        self.types.entry(ty)?.shape.get_or_init(|| self.measure(ty)).as_ref()
    }

    fn measure(self, ty: Type) -> Option<Shape> {
        let (bits, align) = match *self.types.compound(ty)? {
            Compound::Vector { element, len, scalable: false } => {
                let bits = self.size_in_bits(element)?.checked_mul(len.into())?;
                (bits, listed_or_natural(&self.data.vector_aligns, bits)?)
            }
            Compound::Array { element, len } => {
                (self.alloc_size(element)?.checked_mul(len)?.checked_mul(8)?, self.align(element)?)
            }
            _ => return self.measure_struct(ty),
        };
        Some(Shape { bits, align, field_offsets: Box::default() })
    }

    fn measure_struct(self, ty: Type) -> Option<Shape> {
        let body = self.types.as_struct(ty)?;
        let (mut size, mut align, mut offsets) = (0u64, Align::ONE, Vec::new());
        for &field in &body.fields {
            let field_align = if body.packed { Align::ONE } else { self.align(field)? };
            align = align.max(field_align);
            size = size.checked_next_multiple_of(field_align.bytes())?;
            offsets.push(size);
            size = size.checked_add(self.alloc_size(field)?)?;
        }
        let bits = size.checked_next_multiple_of(align.bytes())?.checked_mul(8)?;
        let align = if body.packed { align } else { align.max(self.data.aggregate_align) };
        Some(Shape { bits, align, field_offsets: offsets.into() })
    }
}

fn listed_or_natural(aligns: &[(u32, Align)], bits: u64) -> Option<Align> {
    match aligns.iter().find(|entry| u64::from(entry.0) == bits) {
        Some(entry) => Some(entry.1),
        None => Align::from_bytes(bits.div_ceil(8).checked_next_power_of_two()?),
    }
}
