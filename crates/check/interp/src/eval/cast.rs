//! Conversions.

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{CastOp, Flags, Int, Module, Type};

use super::{Operation, float, integer};
use crate::datum::{layout_of, scalar_width};
use crate::{Datum, Partial, Unsupported};

/// Any conversion of a scalar but `bitcast`.
pub(super) fn convert(
    operation: Operation,
    op: CastOp,
    value: &Datum,
) -> Result<Datum, Unsupported> {
    use CastOp::*;
    let Operation { flags, ty, operand_ty, .. } = operation;
    let (from, to) = (operation.width_of(operand_ty)?, operation.width_of(ty)?);
    let Some(bits) = value.partial(from) else { return Ok(Datum::Poison) };
    if flags.contains(Flags::NNEG) && bits.ones.is_negative() {
        return Ok(Datum::Poison);
    }
    let resized = |signedness| Datum::from_bits(ty, bits.map(|bits| bits.resize(to, signedness)));
    let fits = |it| !bits.open.is_zero() || bits.ones.resize(to, it).resize(from, it) == bits.ones;
    Ok(match op {
        Trunc if !integer::no_wrap_holds(flags, fits) => Datum::Poison,
        AddrSpaceCast | BitCast if from == to => value.clone(),
        // A pointer keeps its object in every address space that can hold its address.
        AddrSpaceCast if bits.open.is_zero() && fits(Unsigned) => value.clone(),
        Trunc | ZExt | PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast | BitCast => {
            resized(Unsigned)
        }
        SExt => resized(Signed),
        FpTrunc | FpExt | FpToUi | FpToSi | UiToFp | SiToFp => {
            operation.when_defined(&[value], |bits| float::convert(operation, op, bits[0]))?
        }
    })
}

/// The same bits in other lanes. A lane is poison if any of its bits was.
pub(crate) fn bitcast(
    module: &Module,
    value: &Datum,
    from: Type,
    to: Type,
) -> Result<Datum, Unsupported> {
    let (types, layout) = (module.types(), layout_of(module)?);
    let total = layout.size_in_bits(from).ok_or(Unsupported::Type)? as u32;
    let width = scalar_width(layout, types.scalar(from));
    if width == scalar_width(layout, types.scalar(to)) {
        let mut lanes = value.members().iter().cloned();
        return Datum::build(module, to, &mut |_, _| lanes.next().ok_or(Unsupported::Type));
    }
    let position =
        |start: u32, width: u32| if layout.is_big_endian() { total - start - width } else { start };
    let (mut whole, mut poison) = (Partial::exactly(Int::zero(total)), Int::zero(total));
    for (index, lane) in (0..).zip(value.members()) {
        let place = |bits: &Int| bits.resize(total, Unsigned).shl(position(index * width, width));
        match lane.partial(width).map(|bits| bits.map(place)) {
            Some(bits) => {
                whole = Partial { ones: whole.ones.or(&bits.ones), open: whole.open.or(&bits.open) }
            }
            None => poison = poison.or(&place(&Int::all_ones(width))),
        }
    }
    let mut start = 0;
    Datum::build(module, to, &mut |_, width| {
        let at = position(start, width);
        start += width;
        let cut = |bits: &Int| bits.shr(at, Unsigned).resize(width, Unsigned);
        Ok(if cut(&poison).is_zero() { whole.map(cut).into() } else { Datum::Poison })
    })
}
