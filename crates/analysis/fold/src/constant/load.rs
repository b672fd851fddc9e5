//! Loads from globals that never change.

use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Constant, ConstantKind, Int, Type};

use super::Folder;
use super::cast::{bit_width, from_bits, to_bits};
use crate::address::{stride, strip_constant_offsets};

/// The widest scalar that is put together from single bytes.
const MAX_BYTES: u64 = 64;

impl Folder<'_> {
    /// What a load of `ty` from `address` gives, if that lies inside a constant global.
    ///
    /// The types need not match: integers and floats are read byte by byte, with padding as zero. The
    /// bytes of a pointer are unknown, so a pointer is only ever read whole, as a pointer.
    pub(crate) fn load(self, ty: Type, address: &Constant) -> Option<Constant> {
        let place = strip_constant_offsets(self.module, address)?;
        let ConstantKind::Global(global) = place.base.kind else { return None };
        let contents = self.module.constant_contents(global)?;
        let (layout, offset) = (self.module.layout()?, place.offset.to_u64()?);
        if offset.checked_add(layout.store_size(ty)?)? > layout.store_size(contents.ty)? {
            return None;
        }
        self.read(contents, offset, ty).or_else(|| self.read_members(contents, offset, ty))
    }

    fn read(self, contents: &Constant, offset: u64, ty: Type) -> Option<Constant> {
        let layout = self.module.layout()?;
        let size = layout.store_size(ty)?;
        let (part, offset) = self.innermost(contents, offset, size, Some(ty));
        match part.kind {
            _ if part.ty == ty && offset == 0 => return Some(part),
            ConstantKind::Zero => return Some(Constant::zero(ty)),
            ConstantKind::Undef => return Some(Constant::undef(ty)),
            _ if size > MAX_BYTES || layout.size_in_bits(ty)? != size * 8 => return None,
            _ if bit_width(ty).is_none() && !ty.is_pointer() => return None,
            _ => {}
        }
        let width = size as u32 * 8;
        let bits = (0..size).try_fold(Int::zero(width), |bits, index| {
            let byte = self.byte(&part, offset + index)?.resize(width, Unsigned);
            Some(bits.or(&byte.shl(self.byte_position(index, size)?)))
        })?;
        match ty.is_pointer() {
            true => bits.is_zero().then(|| Constant::zero(ty)),
            false => from_bits(ty, bits),
        }
    }

    fn read_members(self, contents: &Constant, offset: u64, ty: Type) -> Option<Constant> {
        let member = |index| {
            let member = self.module.types().member(ty, index)?;
            self.read(contents, offset + self.member_offset(ty, index)?, member)
        };
        Some(self.assemble(ty, (0..self.expansion(ty)?).map(member).collect::<Option<_>>()?))
    }

    fn byte(self, contents: &Constant, offset: u64) -> Option<Int> {
        let (part, offset) = self.innermost(contents, offset, 1, None);
        let is_padding = matches!(part.kind, ConstantKind::Aggregate(_))
            && !self.module.types().is_vector(part.ty)
            && self.member_at(part.ty, offset).is_some();
        if is_padding || part.kind == ConstantKind::Undef {
            return self.may_choose.then(|| Int::zero(8));
        } else if part.kind == ConstantKind::Zero {
            return Some(Int::zero(8));
        }
        let bits = to_bits(&part).filter(|bits| bits.width() % 8 == 0)?;
        let position = self.byte_position(offset, (bits.width() / 8).into())?;
        Some(bits.shr(position, Unsigned).resize(8, Unsigned))
    }

    /// The lowest bit of a value of `size` bytes that the byte at `index` holds.
    fn byte_position(self, index: u64, size: u64) -> Option<u32> {
        let is_big_endian = self.module.layout()?.is_big_endian();
        Some(if is_big_endian { size - 1 - index } else { index } as u32 * 8)
    }

    /// The smallest part that holds all `size` bytes, or the first of type `wanted` at that place,
    /// and the offset within it.
    fn innermost(
        self,
        contents: &Constant,
        mut offset: u64,
        size: u64,
        wanted: Option<Type>,
    ) -> (Constant, u64) {
        let mut part = contents.clone();
        while offset != 0 || Some(part.ty) != wanted {
            let inner = self.member_at(part.ty, offset).and_then(|index| {
                let member = part.member(self.module.types(), index)?;
                let offset = offset - self.member_offset(part.ty, index)?;
                let fits = offset + size <= self.module.layout()?.store_size(member.ty)?;
                fits.then_some((member, offset))
            });
            let Some(inner) = inner else { break };
            (part, offset) = inner;
        }
        (part, offset)
    }

    /// The last member that starts at or before `offset`.
    fn member_at(self, ty: Type, offset: u64) -> Option<u64> {
        match self.module.layout()?.field_offsets(ty) {
            Some(starts) => (starts.partition_point(|&it| it <= offset) as u64).checked_sub(1),
            None => offset.checked_div(stride(self.module, ty)?),
        }
    }

    fn member_offset(self, ty: Type, index: u64) -> Option<u64> {
        match self.module.layout()?.field_offsets(ty) {
            Some(starts) => starts.get(index as usize).copied(),
            None => stride(self.module, ty)?.checked_mul(index),
        }
    }
}
