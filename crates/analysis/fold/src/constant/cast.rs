//! Conversions.

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{CastOp, Constant, ConstantKind, Flags, FloatKind, Int, Type};

use super::int::unless_poison;
use super::{Folder, float};

impl Folder<'_> {
    /// Converts a scalar that is neither `undef` nor poison.
    pub(super) fn cast(
        self,
        op: CastOp,
        flags: Flags,
        ty: Type,
        value: &Constant,
    ) -> Option<Constant> {
        use CastOp::*;
        if flags.contains(Flags::NNEG) && value.as_int()?.is_negative() {
            return Some(Constant::poison(ty));
        }
        let signedness = if matches!(op, SExt | SiToFp | FpToSi) { Signed } else { Unsigned };
        match op {
            Trunc | ZExt | SExt => {
                let value = value.as_int()?;
                let result = value.resize(ty.int_width()?, signedness);
                let loses = |flag, signedness| {
                    flags.contains(flag) && result.resize(value.width(), signedness) != *value
                };
                let is_poison = loses(Flags::NUW, Unsigned) || loses(Flags::NSW, Signed);
                Some(unless_poison(result, is_poison))
            }
            FpTrunc | FpExt => float::resize(self.floats, flags, ty, value),
            UiToFp | SiToFp => float::from_int(self.floats, ty, value.as_int()?, signedness),
            FpToUi | FpToSi => {
                let (result, fits) = float::to_int(self.floats, ty, value, signedness)?;
                Some(unless_poison(result, !fits))
            }
            PtrToInt | PtrToAddr => {
                Some(Constant::int(self.address(value)?.resize(ty.int_width()?, Unsigned)))
            }
            IntToPtr => self.pointer_at(value, ty),
            BitCast | AddrSpaceCast => None,
        }
    }

    pub(super) fn bitcast(self, value: &Constant, ty: Type) -> Option<Constant> {
        let types = self.module.types();
        let lane_width = bit_width(types.scalar(ty));
        match value.kind {
            _ if value.ty == ty => return Some(value.clone()),
            _ if lane_width.is_none() => return None,
            ConstantKind::Undef | ConstantKind::Poison => {
                return Some(Constant { ty, kind: value.kind.clone() });
            }
            ConstantKind::Zero => return Some(Constant::zero(ty)),
            _ => {}
        }
        let bits = if types.is_vector(value.ty) { self.pack(value)? } else { to_bits(value)? };
        if !types.is_vector(ty) {
            return from_bits(ty, bits);
        }
        let (count, width) = (self.expansion(ty)?, lane_width?);
        let lane = |index| {
            let lane = bits.shr(self.lane_position(index, count)? * width, Unsigned);
            from_bits(types.scalar(ty), lane.resize(width, Unsigned))
        };
        Some(self.assemble(ty, (0..count).map(lane).collect::<Option<_>>()?))
    }

    /// The lanes of a vector as one integer.
    fn pack(self, vector: &Constant) -> Option<Int> {
        let types = self.module.types();
        let (count, width) = (self.expansion(vector.ty)?, bit_width(types.scalar(vector.ty))?);
        let total = width.checked_mul(count as u32).filter(|&it| it <= Type::MAX_INT_WIDTH)?;
        (0..count).try_fold(Int::zero(total), |bits, index| {
            let lane = to_bits(&vector.member(types, index)?)?.resize(total, Unsigned);
            Some(bits.or(&lane.shl(self.lane_position(index, count)? * width)))
        })
    }

    /// How many lanes are less significant than lane `index`.
    fn lane_position(self, index: u64, count: u64) -> Option<u32> {
        Some(if self.module.layout()?.is_big_endian() { count - 1 - index } else { index } as u32)
    }
}

/// The width of a type whose values are plain bits. The halves of `ppc_fp128` have no fixed order.
pub(super) fn bit_width(ty: Type) -> Option<u32> {
    let float = ty.float_kind().filter(|&kind| kind != FloatKind::PpcFp128);
    ty.int_width().or(float.map(FloatKind::width))
}

/// The bits of an integer or float. `undef` is taken to be zero.
pub(super) fn to_bits(value: &Constant) -> Option<Int> {
    match value.kind {
        ConstantKind::Undef => bit_width(value.ty).map(Int::zero),
        _ => value.as_int().or_else(|| float::bits_of(value)).cloned(),
    }
}

/// The constant with these bits, unless writing it as text would change them.
pub(super) fn from_bits(ty: Type, bits: Int) -> Option<Constant> {
    if ty.float_kind() == Some(FloatKind::X86Fp80) && !float::is_canonical_fp80(&bits) {
        return None;
    }
    let make = if ty.is_int() { ConstantKind::Int } else { ConstantKind::Float };
    (bit_width(ty)? == bits.width()).then(|| Constant { ty, kind: make(bits) })
}
