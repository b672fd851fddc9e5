//! Floating-point arithmetic, in software.
//!
//! The language leaves some results open: the bits of a NaN, and whatever fast-math flags permit.
//! Such an operation gives its IEEE result and marks the run as nondeterministic.

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{BinaryOp, CastOp, Flags, FloatKind, Int, Intrinsic, Op, Type};
use rustc_apfloat::{Float, FloatConvert, Round as Rounding, Status, StatusAnd, ieee};

use super::Operation;
use crate::datum::low_word;
use crate::{Datum, Unsupported};

/// The flags that allow a result to be rounded differently.
const APPROXIMATE: Flags =
    Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

/// Calls a function that is generic over the software float for a format.
macro_rules! by_format {
    ($kind:expr, $function:ident($($argument:expr),*)) => {
        match $kind {
            Some(FloatKind::Half) => $function::<ieee::Half>($($argument),*),
            Some(FloatKind::BFloat) => $function::<ieee::BFloat>($($argument),*),
            Some(FloatKind::Float) => $function::<ieee::Single>($($argument),*),
            Some(FloatKind::Double) => $function::<ieee::Double>($($argument),*),
            Some(FloatKind::X86Fp80) => $function::<ieee::X87DoubleExtended>($($argument),*),
            Some(FloatKind::Fp128) => $function::<ieee::Quad>($($argument),*),
            Some(FloatKind::PpcFp128) | None => Err(Unsupported::Float),
        }
    };
}

fn to_u128(bits: &Int) -> u128 {
    u128::from(low_word(&bits.shr(64, Unsigned))) << 64 | u128::from(low_word(bits))
}

fn read<F: Float>(bits: &Int) -> F {
    F::from_bits(to_u128(bits))
}

fn bits_of<F: Float>(value: F) -> Int {
    let (width, bits) = (F::BITS as u32, value.to_bits());
    if width <= 64 { Int::new(width, bits as u64) } else { Int::from_big(width, bits) }
}

/// Every format fits `fp128` exactly.
fn widen<F: FloatConvert<ieee::Quad>>(bits: &Int) -> Result<ieee::Quad, Unsupported> {
    Ok(read::<F>(bits).convert(&mut false).value)
}

fn exact_value(ty: Type, bits: &Int) -> Result<ieee::Quad, Unsupported> {
    by_format!(ty.float_kind(), widen(bits))
}

fn narrow<F: Float>(value: ieee::Quad) -> Result<Int, Unsupported>
where
    ieee::Quad: FloatConvert<F>,
{
    Ok(bits_of::<F>(value.convert(&mut false).value))
}

/// The nearest value of a format.
pub(crate) fn from_host(kind: FloatKind, value: f64) -> Result<Int, Unsupported> {
    by_format!(Some(kind), narrow(widen::<ieee::Double>(&Int::new(64, value.to_bits()))?))
}

fn to_host(ty: Type, bits: &Int) -> Result<f64, Unsupported> {
    if ty.float_kind().is_none_or(|kind| kind.width() > 64) {
        return Err(Unsupported::Float);
    }
    Ok(f64::from_bits(low_word(&narrow::<ieee::Double>(exact_value(ty, bits)?)?)))
}

fn breaks_flags(flags: Flags, ty: Type, bits: &Int) -> bool {
    flags.intersects(Flags::NNAN | Flags::NINF)
        && exact_value(ty, bits).is_ok_and(|value| {
            flags.contains(Flags::NNAN) && value.is_nan()
                || flags.contains(Flags::NINF) && value.is_infinite()
        })
}

/// Makes poison of each lane of a result that `nnan` or `ninf` rules out.
pub(crate) fn apply_flags(operation: Operation, result: Datum) -> Datum {
    let ty = operation.module.types().scalar(operation.ty);
    match &result {
        _ if !operation.flags.intersects(Flags::NNAN | Flags::NINF) => result,
        Datum::Bits(bits) if breaks_flags(operation.flags, ty, bits) => Datum::Poison,
        Datum::Members(lanes) => {
            Datum::Members(lanes.iter().map(|lane| apply_flags(operation, lane.clone())).collect())
        }
        _ => result,
    }
}

fn finish<F: Float>(operation: Operation, result: StatusAnd<F>) -> Datum {
    let StatusAnd { status, value } = result;
    let is_open = value.is_nan()
        || operation.flags.intersects(APPROXIMATE) && status.contains(Status::INEXACT)
        || operation.flags.contains(Flags::NSZ) && value.is_zero();
    let datum = apply_flags(operation, Datum::Bits(bits_of(value)));
    if is_open && datum != Datum::Poison {
        operation.is_nondeterministic.set(true);
    }
    datum
}

fn any_breaks_flags(operation: Operation, operands: &[&Int]) -> bool {
    operands.iter().any(|bits| breaks_flags(operation.flags, operation.operand_ty, bits))
}

/// `fneg`, `fcmp` and the binary operations.
pub(super) fn operation(
    operation: Operation,
    op: Op,
    operands: &[&Int],
) -> Result<Datum, Unsupported> {
    if any_breaks_flags(operation, operands) {
        return Ok(Datum::Poison);
    }
    by_format!(operation.operand_ty.float_kind(), arithmetic(operation, op, operands))
}

fn arithmetic<F: Float>(
    operation: Operation,
    op: Op,
    operands: &[&Int],
) -> Result<Datum, Unsupported> {
    let (left, right) = (read::<F>(operands[0]), read::<F>(operands[operands.len() - 1]));
    let result = match op {
        Op::FCmp(predicate) => return Ok(Datum::bool(predicate.accepts(left.partial_cmp(&right)))),
        Op::FNeg => return Ok(Datum::Bits(bits_of(-left))),
        Op::Binary(BinaryOp::FAdd) => left + right,
        Op::Binary(BinaryOp::FSub) => left - right,
        Op::Binary(BinaryOp::FMul) => left * right,
        Op::Binary(BinaryOp::FDiv) => left / right,
        Op::Binary(BinaryOp::FRem) => left.c_fmod(right),
        _ => return Err(Unsupported::Operation(op.keyword())),
    };
    Ok(finish(operation, result))
}

/// The conversions to, from and between floats.
pub(super) fn convert(operation: Operation, op: CastOp, bits: &Int) -> Result<Datum, Unsupported> {
    let Operation { ty, operand_ty, .. } = operation;
    match op {
        CastOp::UiToFp | CastOp::SiToFp => by_format!(ty.float_kind(), from_integer(op, bits)),
        CastOp::FpToUi | CastOp::FpToSi => {
            let result = to_integer(operation, op == CastOp::FpToSi, bits)?;
            Ok((!result.status.contains(Status::INVALID_OP)).then_some(result.value).into())
        }
        _ => {
            let value = exact_value(operand_ty, bits)?;
            operation
                .is_nondeterministic
                .set(operation.is_nondeterministic.get() || value.is_nan());
            Ok(apply_flags(operation, Datum::Bits(by_format!(ty.float_kind(), narrow(value))?)))
        }
    }
}

fn from_integer<F: Float>(op: CastOp, bits: &Int) -> Result<Datum, Unsupported> {
    let is_negative = op == CastOp::SiToFp && bits.is_negative();
    let magnitude = if is_negative { bits.neg() } else { bits.clone() };
    if magnitude.width() - magnitude.leading_zeros() > 128 {
        return Err(Unsupported::Float);
    }
    let value = F::from_u128(to_u128(&magnitude)).value;
    Ok(Datum::Bits(bits_of(if is_negative { -value } else { value })))
}

/// Rounds toward zero. A value that does not fit saturates, with the status `INVALID_OP`.
fn to_integer(
    operation: Operation,
    is_signed: bool,
    bits: &Int,
) -> Result<StatusAnd<Int>, Unsupported> {
    let width = operation.ty.int_width().filter(|&width| width <= 128).ok_or(Unsupported::Float)?;
    let value =
        exact_value(operation.operand_ty, bits)?.round_to_integral(Rounding::TowardZero).value;
    let signedness = if is_signed { Signed } else { Unsigned };
    let is_negative = value.is_negative() && !value.is_zero();
    let magnitude = value.abs().to_u128(128);
    let exact = Int::from_big(130, magnitude.value);
    let exact = if is_negative { exact.neg() } else { exact };
    let result = exact.resize(width, Unsigned);
    Ok(match value {
        _ if value.is_nan() => Status::INVALID_OP.and(Int::zero(width)),
        _ if magnitude.status == Status::OK && result.resize(130, signedness) == exact => {
            Status::OK.and(result)
        }
        _ if is_negative => Status::INVALID_OP.and(Int::min_value(width, signedness)),
        _ => Status::INVALID_OP.and(Int::max_value(width, signedness)),
    })
}

/// An intrinsic whose first operand is a float.
pub(super) fn intrinsic(
    operation: Operation,
    which: Intrinsic,
    operands: &[&Int],
) -> Result<Datum, Unsupported> {
    match which {
        Intrinsic::FpToSiSat | Intrinsic::FpToUiSat => Ok(Datum::Bits(
            to_integer(operation, which == Intrinsic::FpToSiSat, operands[0])?.value,
        )),
        _ if which != Intrinsic::PowI && any_breaks_flags(operation, operands) => Ok(Datum::Poison),
        _ => by_format!(operation.operand_ty.float_kind(), library(operation, which, operands)),
    }
}

fn library<F: Float>(
    operation: Operation,
    which: Intrinsic,
    operands: &[&Int],
) -> Result<Datum, Unsupported> {
    use Intrinsic::*;
    let at = |index: usize| read::<F>(operands[index]);
    let note_choice = |is_open: bool| {
        operation.is_nondeterministic.set(operation.is_nondeterministic.get() || is_open)
    };
    let result = match which {
        FAbs => return Ok(Datum::Bits(bits_of(at(0).abs()))),
        CopySign => return Ok(Datum::Bits(bits_of(at(0).copy_sign(at(1))))),
        IsFpClass => return Ok(Datum::bool(operands[1].bit(class_bit(at(0))))),
        Floor => at(0).round_to_integral(Rounding::TowardNegative),
        Ceil => at(0).round_to_integral(Rounding::TowardPositive),
        Trunc => at(0).round_to_integral(Rounding::TowardZero),
        Round => at(0).round_to_integral(Rounding::NearestTiesToAway),
        Rint | NearbyInt | RoundEven => at(0).round_to_integral(Rounding::NearestTiesToEven),
        Fma => at(0).mul_add(at(1), at(2)),
        FMulAdd => {
            let separate = (at(0) * at(1)).value + at(2);
            note_choice(!separate.value.bitwise_eq(at(0).mul_add(at(1), at(2)).value));
            separate
        }
        MinNum | MaxNum => {
            let are_zeros = at(0).is_zero() && at(1).is_zero() && !at(0).bitwise_eq(at(1));
            note_choice(are_zeros || at(0).is_signaling() || at(1).is_signaling());
            Status::OK.and(if which == MinNum { at(0).min(at(1)) } else { at(0).max(at(1)) })
        }
        Minimum => Status::OK.and(at(0).minimum(at(1))),
        Maximum => Status::OK.and(at(0).maximum(at(1))),
        _ => Status::INEXACT.and(read(&on_host(operation.operand_ty, which, operands)?)),
    };
    Ok(finish(operation, result))
}

/// Whether a float is in one of `classes`, a mask as for `llvm.is.fpclass`.
pub(crate) fn is_in_classes(ty: Type, bits: &Int, classes: u16) -> bool {
    fn class<F: Float>(bits: &Int) -> Result<u32, Unsupported> {
        Ok(class_bit(read::<F>(bits)))
    }
    by_format!(ty.float_kind(), class(bits)).is_ok_and(|bit| classes >> bit & 1 == 1)
}

/// The bit that stands for the class of `value` in the mask of `llvm.is.fpclass`.
fn class_bit<F: Float>(value: F) -> u32 {
    if value.is_nan() {
        return u32::from(!value.is_signaling());
    }
    let rank = [value.is_zero(), value.is_denormal(), value.is_finite()].iter().position(|&it| it);
    let rank = rank.unwrap_or(3) as u32;
    if value.is_negative() { 5 - rank } else { 6 + rank }
}

/// The functions that the software floats lack, in the host's `double`.
fn on_host(ty: Type, which: Intrinsic, operands: &[&Int]) -> Result<Int, Unsupported> {
    use Intrinsic::*;
    let x = to_host(ty, operands[0])?;
    let result = match which {
        Sqrt => x.sqrt(),
        Sin => x.sin(),
        Cos => x.cos(),
        Exp => x.exp(),
        Exp2 => x.exp2(),
        Log => x.ln(),
        Log2 => x.log2(),
        Log10 => x.log10(),
        Pow => x.powf(to_host(ty, operands[1])?),
        PowI => x.powf(operands[1].to_i64().ok_or(Unsupported::Float)? as f64),
        _ => return Err(Unsupported::Float),
    };
    from_host(ty.float_kind().ok_or(Unsupported::Float)?, result)
}
