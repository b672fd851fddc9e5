//! Floating-point instructions and intrinsics, on scalars, in software.
//!
//! An operation that makes a NaN is left to the target, which chooses its sign and payload. So is
//! arithmetic on `ppc_fp128`, and every function that is not correctly rounded, such as `sin`.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{
    Attribute, AttributeSet, BinaryOp, Constant, ConstantKind, Flags, FloatKind, Int, Intrinsic,
    Op, Type,
};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd, ieee};
use smallvec::SmallVec;

/// What a function may assume about floating-point state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FloatMode {
    /// Rounding to nearest, exact subnormals, and no exceptions to observe.
    Ieee,
    /// The same, but subnormal inputs and results may become zero.
    Flushing,
    /// Nothing: `strictfp`.
    Strict,
}

impl FloatMode {
    pub(super) fn of(attributes: &AttributeSet) -> Self {
        match (attributes.has(Attribute::StrictFp), attributes.flushes_denormals) {
            (true, _) => Self::Strict,
            (false, true) => Self::Flushing,
            (false, false) => Self::Ieee,
        }
    }

    /// An operand, unless the mode or an odd `x86_fp80` encoding leaves its meaning open.
    fn read<F: Float>(self, constant: &Constant) -> Option<F> {
        let bits = to_u128(bits_of(constant)?)?;
        let value = F::from_bits(bits);
        let is_open = self == Self::Strict || self == Self::Flushing && value.is_denormal();
        (!is_open && value.to_bits() == bits).then_some(value)
    }

    fn write<F: Float>(self, flags: Flags, ty: Type, result: StatusAnd<F>) -> Option<Constant> {
        let value = result.value;
        // Targets differ on whether they flush before or after rounding.
        let is_tiny = value.is_denormal()
            || value.is_smallest_normalized()
            || result.status.contains(Status::UNDERFLOW);
        if self == Self::Strict || self == Self::Flushing && is_tiny {
            return None;
        }
        if breaks(flags, value) {
            return Some(Constant::poison(ty));
        }
        let kind = ConstantKind::Float(Int::from_big(F::BITS as u32, value.to_bits()));
        (!value.is_nan()).then_some(Constant { ty, kind })
    }
}

/// Evaluates `$body` with `$format` standing for the software float of the type `$ty`.
macro_rules! in_format {
    ($ty:expr, $format:ident => $body:expr) => {
        in_format!($ty, $format => $body, Half Half, BFloat BFloat, Float Single, Double Double,
            X86Fp80 X87DoubleExtended, Fp128 Quad)
    };
    ($ty:expr, $format:ident => $body:expr, $($kind:ident $software:ident),*) => {
        match $ty.float_kind() {
            $(Some(FloatKind::$kind) => {
                type $format = ieee::$software;
                $body
            })*
            Some(FloatKind::PpcFp128) | None => None,
        }
    };
}

/// `fneg`, `fcmp` and the binary operations.
pub(super) fn operation(
    mode: FloatMode,
    op: Op,
    flags: Flags,
    operands: &[&Constant],
) -> Option<Constant> {
    match (op, operands) {
        (Op::FNeg, &[value]) => with_sign(value, !bits_of(value)?.is_negative()),
        (_, &[left, right]) => in_format!(left.ty, F => {
            binary::<F>(mode, op, flags, left.ty, mode.read(left)?, mode.read(right)?)
        }),
        _ => None,
    }
}

fn binary<F: Float>(
    mode: FloatMode,
    op: Op,
    flags: Flags,
    ty: Type,
    left: F,
    right: F,
) -> Option<Constant> {
    if breaks(flags, left) || breaks(flags, right) {
        return Some(Constant::poison(if matches!(op, Op::FCmp(_)) { Type::I1 } else { ty }));
    }
    let result = match op {
        Op::FCmp(predicate) => {
            return Some(Constant::bool(predicate.accepts(left.partial_cmp(&right))));
        }
        Op::Binary(BinaryOp::FAdd) => left + right,
        Op::Binary(BinaryOp::FSub) => left - right,
        Op::Binary(BinaryOp::FMul) => left * right,
        Op::Binary(BinaryOp::FDiv) => left / right,
        Op::Binary(BinaryOp::FRem) => left.c_fmod(right),
        _ => return None,
    };
    mode.write(flags, ty, result)
}

/// `fpext` and `fptrunc`.
pub(super) fn resize(
    mode: FloatMode,
    flags: Flags,
    ty: Type,
    value: &Constant,
) -> Option<Constant> {
    // Every format fits `fp128` exactly, so there is one rounding.
    let exact: StatusAnd<ieee::Quad> =
        in_format!(value.ty, F => Some(mode.read::<F>(value)?.convert(&mut false)))?;
    in_format!(ty, F => mode.write::<F>(flags, ty, exact.value.convert(&mut false)))
}

/// `uitofp` and `sitofp`, of a value whose magnitude fits 128 bits.
pub(super) fn from_int(
    mode: FloatMode,
    ty: Type,
    value: &Int,
    signedness: Signedness,
) -> Option<Constant> {
    let is_negative = signedness == Signed && value.is_negative();
    let magnitude = to_u128(&if is_negative { value.neg() } else { value.clone() })?;
    in_format!(ty, F => {
        let result = F::from_u128(magnitude).map(|it| if is_negative { -it } else { it });
        mode.write(Flags::empty(), ty, result)
    })
}

/// The value rounded toward zero and clamped to a type of at most 128 bits, and whether it fitted.
pub(super) fn to_int(
    mode: FloatMode,
    ty: Type,
    value: &Constant,
    signedness: Signedness,
) -> Option<(Int, bool)> {
    let width = ty.int_width().filter(|&width| width <= 128)?;
    let (magnitude, is_nan) = in_format!(value.ty, F => {
        let value = mode.read::<F>(value)?;
        Some((value.abs().to_u128_r(128, Round::TowardZero, &mut false), value.is_nan()))
    })?;
    let is_negative = bits_of(value)?.is_negative();
    let limit = if is_negative { Int::min_value } else { Int::max_value }(width, signedness);
    let room = to_u128(&limit)?;
    Some(if is_nan {
        (Int::zero(width), false)
    } else if magnitude.status.contains(Status::INVALID_OP) || magnitude.value > room {
        (limit, false)
    } else {
        let magnitude = Int::from_big(width, magnitude.value);
        (if is_negative { magnitude.neg() } else { magnitude }, true)
    })
}

/// Whether [`intrinsic`] computes it.
pub(super) fn is_foldable(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, FAbs | CopySign | Sqrt | Fma | FMulAdd | FpToSiSat | FpToUiSat)
        || matches!(intrinsic, MinNum | MaxNum | Minimum | Maximum)
        || rounding(intrinsic).is_some()
}

pub(super) fn intrinsic(
    mode: FloatMode,
    intrinsic: Intrinsic,
    flags: Flags,
    ty: Type,
    arguments: &[&Constant],
) -> Option<Constant> {
    let saturated = |value, sign| Some(Constant::int(to_int(mode, ty, value, sign)?.0));
    match (intrinsic, arguments) {
        (Intrinsic::FAbs, &[value]) => with_sign(value, false),
        (Intrinsic::CopySign, &[value, sign]) => with_sign(value, bits_of(sign)?.is_negative()),
        (Intrinsic::FpToSiSat, &[value]) => saturated(value, Signed),
        (Intrinsic::FpToUiSat, &[value]) => saturated(value, Unsigned),
        _ => in_format!(ty, F => {
            let values = arguments.iter().map(|it| mode.read(it));
            let values: SmallVec<[F; 3]> = values.collect::<Option<_>>()?;
            mode.write(flags, ty, arithmetic(mode, intrinsic, &values)?)
        }),
    }
}

fn arithmetic<F: Float>(
    mode: FloatMode,
    intrinsic: Intrinsic,
    values: &[F],
) -> Option<StatusAnd<F>> {
    use Intrinsic::*;
    if values.iter().any(|value| value.is_signaling()) {
        return None;
    }
    Some(match (intrinsic, values) {
        (Fma, &[a, b, c]) => a.mul_add(b, c),
        // The target decides whether to fuse, so both ways must agree.
        (FMulAdd, &[a, b, c]) if mode == FloatMode::Ieee => Some(a.mul_add(b, c))
            .filter(|fused| fused.value.bitwise_eq(((a * b).value + c).value))?,
        (MinNum | MaxNum, &[nan, other] | &[other, nan]) if nan.is_nan() => Status::OK.and(other),
        (MinNum | Minimum, &[a, b]) => Status::OK.and(a.minimum(b)),
        (MaxNum | Maximum, &[a, b]) => Status::OK.and(a.maximum(b)),
        // IEEE 754 fixes the result, so the host's is the target's.
        (Sqrt, &[a]) => Status::OK.and(F::from_bits(match F::BITS {
            32 => f32::from_bits(a.to_bits() as u32).sqrt().to_bits().into(),
            64 => f64::from_bits(a.to_bits() as u64).sqrt().to_bits().into(),
            _ => return None,
        })),
        (_, &[a]) => a.round_to_integral(rounding(intrinsic)?),
        _ => return None,
    })
}

fn rounding(intrinsic: Intrinsic) -> Option<Round> {
    Some(match intrinsic {
        Intrinsic::Floor => Round::TowardNegative,
        Intrinsic::Ceil => Round::TowardPositive,
        Intrinsic::Trunc => Round::TowardZero,
        Intrinsic::Round => Round::NearestTiesToAway,
        Intrinsic::Rint | Intrinsic::NearbyInt | Intrinsic::RoundEven => Round::NearestTiesToEven,
        _ => return None,
    })
}

/// Changes the sign bit alone, which no mode affects.
fn with_sign(value: &Constant, is_negative: bool) -> Option<Constant> {
    let bits = bits_of(value)?;
    let flipped = || bits.xor(&Int::min_value(bits.width(), Signed));
    let bits = if bits.is_negative() == is_negative { bits.clone() } else { flipped() };
    Some(Constant { ty: value.ty, kind: ConstantKind::Float(bits) })
}

fn breaks<F: Float>(flags: Flags, value: F) -> bool {
    flags.contains(Flags::NNAN) && value.is_nan()
        || flags.contains(Flags::NINF) && value.is_infinite()
}

/// The bits of a float whose top bit is its sign, which leaves out `ppc_fp128`.
pub(super) fn bits_of(constant: &Constant) -> Option<&Int> {
    match &constant.kind {
        ConstantKind::Float(bits) if constant.ty != Type::float(FloatKind::PpcFp128) => Some(bits),
        _ => None,
    }
}

/// Whether these bits are the usual encoding of an `x86_fp80`. LLVM rewrites the others when it reads them.
pub(super) fn is_canonical_fp80(bits: &Int) -> bool {
    let Some(bits) = to_u128(bits) else { return false };
    let (exponent, has_integer_bit) = (bits >> 64 & 0x7FFF, bits >> 63 & 1 == 1);
    has_integer_bit == (exponent != 0)
}

fn to_u128(value: &Int) -> Option<u128> {
    value.to_u64().map(u128::from).or_else(|| value.to_big(Unsigned).try_into().ok())
}
