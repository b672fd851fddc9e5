//! Values as they lie in memory.

use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Compound, Int, Module, Type};
use num_bigint::BigUint;
use smallvec::SmallVec;

use crate::datum::{layout_of, member_count, scalar_width};
use crate::eval::bitcast;
use crate::{Datum, Partial, Pointer, Unsupported};

/// One byte of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Byte {
    Poison,
    /// As in a [`Partial`].
    Bits {
        ones: u8,
        open: u8,
    },
    /// A part of a pointer. `index` counts from the least significant byte.
    Address {
        pointer: Pointer,
        index: u8,
    },
    /// Whatever the world holds, or will invent, at this offset of the fill with this key.
    Unread {
        fill: u64,
        offset: u32,
    },
}

pub(crate) type Bytes = SmallVec<[Byte; 8]>;

impl Byte {
    pub(crate) const UNDEF: Self = Self::Bits { ones: 0, open: u8::MAX };

    pub(crate) fn exactly(ones: u8) -> Self {
        Self::Bits { ones, open: 0 }
    }

    /// The bits that are set and those that are `undef`, unless it is poison or unread.
    pub(crate) fn bits(self) -> Option<(u8, u8)> {
        match self {
            Self::Bits { ones, open } => Some((ones, open)),
            Self::Address { pointer, index } => Some((byte_of(pointer.address, index.into()), 0)),
            Self::Poison | Self::Unread { .. } => None,
        }
    }
}

fn byte_of(word: u64, index: usize) -> u8 {
    word.to_le_bytes().get(index).copied().unwrap_or(0)
}

/// Where a member of a vector or aggregate starts. `None` for lanes that are not whole bytes.
pub(crate) fn member_offset(module: &Module, ty: Type, index: u64) -> Option<u64> {
    let layout = module.layout()?;
    match *module.types().compound(ty)? {
        Compound::Array { element, .. } => layout.alloc_size(element)?.checked_mul(index),
        Compound::Vector { element, .. } => {
            layout.size_in_bits(element).filter(|bits| bits % 8 == 0).map(|bits| bits / 8 * index)
        }
        _ => layout.field_offsets(ty)?.get(index as usize).copied(),
    }
}

/// The integer type that a vector is stored as, if its lanes are not whole bytes.
fn packed_type(module: &Module, ty: Type) -> Option<Type> {
    if !module.types().is_vector(ty) || member_offset(module, ty, 0).is_some() {
        return None;
    }
    Some(Type::int(module.layout()?.size_in_bits(ty)? as u32))
}

/// The bytes that a store writes. Padding is `undef`.
pub(crate) fn encode(module: &Module, ty: Type, datum: &Datum) -> Result<Bytes, Unsupported> {
    let layout = layout_of(module)?;
    let size = layout.store_size(ty).ok_or(Unsupported::Type)? as usize;
    let Datum::Members(members) = datum else {
        let mut bytes = scalar_bytes(datum, size);
        if layout.is_big_endian() {
            bytes.reverse();
        }
        return Ok(bytes);
    };
    if let Some(packed) = packed_type(module, ty) {
        return encode(module, packed, &bitcast(module, datum, ty, packed)?);
    }
    let mut bytes = Bytes::from_elem(Byte::UNDEF, size);
    for (index, member) in (0..).zip(&**members) {
        let (ty, offset) = locate_member(module, ty, index)?;
        let part = encode(module, ty, member)?;
        bytes[offset..][..part.len()].copy_from_slice(&part);
    }
    Ok(bytes)
}

fn locate_member(module: &Module, ty: Type, index: u64) -> Result<(Type, usize), Unsupported> {
    let offset = member_offset(module, ty, index).map(|offset| offset as usize);
    module.types().member(ty, index).zip(offset).ok_or(Unsupported::Type)
}

/// The `size` bytes of a scalar, least significant first.
fn scalar_bytes(datum: &Datum, size: usize) -> Bytes {
    let digits = |bits: &Int| {
        let digits: SmallVec<[u8; 8]> = match bits.to_u64() {
            Some(word) => word.to_le_bytes().into(),
            None => bits.to_big(Unsigned).to_bytes_le().1.into(),
        };
        digits.into_iter().chain(std::iter::repeat(0)).take(size)
    };
    match datum {
        Datum::Bits(bits) => digits(bits).map(Byte::exactly).collect(),
        Datum::Undef(bits) => digits(&bits.ones)
            .zip(digits(&bits.open))
            .map(|(ones, open)| Byte::Bits { ones, open })
            .collect(),
        &Datum::Pointer(pointer) => {
            (0..size).map(|index| Byte::Address { pointer, index: index as u8 }).collect()
        }
        Datum::Poison | Datum::Members(_) => Bytes::from_elem(Byte::Poison, size),
    }
}

/// The value at the start of `bytes`, none of which is unread.
pub(crate) fn decode(module: &Module, ty: Type, bytes: &[Byte]) -> Result<Datum, Unsupported> {
    let layout = layout_of(module)?;
    if module.types().compound(ty).is_none() {
        let width = scalar_width(layout, ty);
        let mut bytes = Bytes::from_slice(&bytes[..width.div_ceil(8) as usize]);
        if layout.is_big_endian() {
            bytes.reverse();
        }
        return Ok(decode_scalar(ty, width, &bytes));
    }
    if let Some(packed) = packed_type(module, ty) {
        return bitcast(module, &decode(module, packed, bytes)?, packed, ty);
    }
    let members = (0..member_count(module, ty)?).map(|index| {
        let (ty, offset) = locate_member(module, ty, index)?;
        decode(module, ty, &bytes[offset..])
    });
    members.collect::<Result<_, _>>().map(Datum::Members)
}

/// `bytes` start with the least significant.
fn decode_scalar(ty: Type, width: u32, bytes: &[Byte]) -> Datum {
    if let (true, Byte::Address { pointer, .. }) = (ty.is_pointer(), bytes[0])
        && (0..).zip(bytes).all(|(index, &byte)| byte == Byte::Address { pointer, index })
    {
        return Datum::Pointer(pointer);
    }
    let (mut ones, mut open) = (SmallVec::<[u8; 8]>::new(), SmallVec::<[u8; 8]>::new());
    for byte in bytes {
        let Some(part) = byte.bits() else { return Datum::Poison };
        ones.push(part.0);
        open.push(part.1);
    }
    let number = |digits: &[u8]| match digits.len() {
        ..=8 => Int::new(width, digits.iter().rfold(0, |high, &it| high << 8 | u64::from(it))),
        _ => Int::from_big(width, BigUint::from_bytes_le(digits)),
    };
    Datum::from_bits(ty, Partial { ones: number(&ones), open: number(&open) })
}
