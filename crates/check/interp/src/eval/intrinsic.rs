//! The intrinsics that only compute.

use gyre_ir::Intrinsic::{self, *};
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{BinaryOp, Flags, Int, Op};

use super::{Operation, float, integer, undef};
use crate::{Datum, End, Unsupported};

impl Operation<'_> {
    pub(crate) fn intrinsic(self, which: Intrinsic, operands: &[&Datum]) -> Result<Datum, End> {
        let binary = |op| move |lane: Self, pair: &[&Datum]| lane.compute(Op::Binary(op), pair);
        let extremum = |which| move |lane: Self, pair: &[&Datum]| lane.intrinsic(which, pair);
        match which {
            Expect | ExpectWithProbability => Ok(operands[0].clone()),
            SAddWithOverflow | UAddWithOverflow => {
                self.with_overflow(which, BinaryOp::Add, operands)
            }
            SSubWithOverflow | USubWithOverflow => {
                self.with_overflow(which, BinaryOp::Sub, operands)
            }
            SMulWithOverflow | UMulWithOverflow => {
                self.with_overflow(which, BinaryOp::Mul, operands)
            }
            ReduceAdd => self.reduce(operands, binary(BinaryOp::Add)),
            ReduceMul => self.reduce(operands, binary(BinaryOp::Mul)),
            ReduceAnd => self.reduce(operands, binary(BinaryOp::And)),
            ReduceOr => self.reduce(operands, binary(BinaryOp::Or)),
            ReduceXor => self.reduce(operands, binary(BinaryOp::Xor)),
            ReduceFAdd => self.reduce(operands, binary(BinaryOp::FAdd)),
            ReduceFMul => self.reduce(operands, binary(BinaryOp::FMul)),
            ReduceSMax => self.reduce(operands, extremum(SMax)),
            ReduceSMin => self.reduce(operands, extremum(SMin)),
            ReduceUMax => self.reduce(operands, extremum(UMax)),
            ReduceUMin => self.reduce(operands, extremum(UMin)),
            _ => self.each_lane(operands, |lane, operands| Ok(lane.lane(which, operands)?)),
        }
    }

    fn lane(self, which: Intrinsic, operands: &[&Datum]) -> Result<Datum, Unsupported> {
        match (which, operands) {
            (PtrMask, [Datum::Pointer(pointer), Datum::Bits(mask)]) => {
                let cleared = crate::datum::low_word(&mask.not());
                Ok(Datum::Pointer(crate::Pointer {
                    address: pointer.address & !cleared,
                    ..*pointer
                }))
            }
            (SMax | SMin | UMax | UMin, [left, right])
                if !left.is_defined() || !right.is_defined() =>
            {
                let (Some(first), Some(second)) = (left.partial(0), right.partial(0)) else {
                    return Ok(Datum::Poison);
                };
                Ok(undefined_extremum(which, first, second).into())
            }
            _ if self.operand_ty.is_float() => {
                self.when_defined(operands, |bits| float::intrinsic(self, which, bits))
            }
            _ => self.when_defined(operands, |bits| on_integers(self, which, bits)),
        }
    }

    pub(super) fn reduce(
        self,
        operands: &[&Datum],
        combine: impl Fn(Self, &[&Datum]) -> Result<Datum, End>,
    ) -> Result<Datum, End> {
        let mut lanes = operands.iter().flat_map(|operand| operand.members());
        let first = lanes.next().ok_or(Unsupported::Type)?.clone();
        lanes.try_fold(first, |total, lane| {
            combine(Self { operand_ty: self.ty, ..self }, &[&total, lane])
        })
    }

    fn with_overflow(
        self,
        which: Intrinsic,
        op: BinaryOp,
        operands: &[&Datum],
    ) -> Result<Datum, End> {
        let is_signed = matches!(which, SAddWithOverflow | SSubWithOverflow | SMulWithOverflow);
        let promise = if is_signed { Flags::NSW } else { Flags::NUW };
        let wrapped = Self { ty: self.operand_ty, ..self }.compute(Op::Binary(op), operands)?;
        let overflow =
            Self { ty: gyre_ir::Type::I1, ..self }.each_lane(operands, |lane, pair| {
                let wraps =
                    |bits: &[&Int]| integer::defined(op, promise, bits[0], bits[1]).is_none();
                Ok(lane.when_defined(pair, |bits| Ok(Datum::bool(wraps(bits))))?)
            })?;
        Ok(Datum::Members([wrapped, overflow].into()))
    }
}

/// The predicate under which a minimum or maximum is its first operand.
fn preference(which: Intrinsic) -> gyre_ir::IntPredicate {
    use gyre_ir::IntPredicate::*;
    match which {
        SMax => Sge,
        SMin => Sle,
        UMax => Uge,
        _ => Ule,
    }
}

fn undefined_extremum(
    which: Intrinsic,
    first: crate::Partial,
    second: crate::Partial,
) -> crate::Partial {
    let always = |this, other| undef::compare(preference(which), this, other) == Some(true);
    match (always(&first, &second), always(&second, &first)) {
        (true, _) => first,
        (_, true) => second,
        _ => undef::either(&first, &second),
    }
}

fn on_integers(
    operation: Operation,
    which: Intrinsic,
    operands: &[&Int],
) -> Result<Datum, Unsupported> {
    let (x, y) = (operands[0], operands[1.min(operands.len() - 1)]);
    let width = x.width();
    let signedness =
        if matches!(which, SCmp | SAddSat | SSubSat | SShlSat) { Signed } else { Unsigned };
    let count = |bits: u32| Int::new(width, bits.into());
    // A signed result that saturates does so toward the sign of `x`.
    let limit = || match which {
        USubSat => Int::zero(width),
        _ if signedness == Signed && x.is_negative() => Int::min_value(width, Signed),
        _ => Int::max_value(width, signedness),
    };
    let result = match which {
        SMax | SMin | UMax | UMin => {
            Some(if preference(which).holds(x, y) { x } else { y }.clone())
        }
        SCmp | UCmp => {
            Some(Int::from_i64(operation.width_of(operation.ty)?, x.compare(y, signedness) as i64))
        }
        Abs => (y.is_zero() || *x != Int::min_value(width, Signed)).then(|| x.abs()),
        CtPop => Some(count(x.count_ones())),
        Ctlz => (y.is_zero() || !x.is_zero()).then(|| count(x.leading_zeros())),
        Cttz => (y.is_zero() || !x.is_zero()).then(|| count(x.trailing_zeros())),
        BitReverse => Some(reverse(x, 1)),
        BSwap => Some(reverse(x, 8)),
        FShl | FShr => {
            let amount = operands[2].checked_rem(&count(width), Unsigned);
            let amount = amount.map_or(0, |amount| crate::datum::low_word(&amount) as u32);
            let left = if which == FShl { amount } else { width - amount };
            Some(x.shl(left).or(&y.shr(width - left, Unsigned)))
        }
        SAddSat | UAddSat => Some(x.checked_add(y, signedness).unwrap_or_else(limit)),
        SSubSat | USubSat => Some(x.checked_sub(y, signedness).unwrap_or_else(limit)),
        SShlSat | UShlSat => integer::shift_amount(y).map(|amount| {
            Some(x.shl(amount)).filter(|it| it.shr(amount, signedness) == *x).unwrap_or_else(limit)
        }),
        _ => return Err(Unsupported::Operation(which.stem().unwrap_or("call"))),
    };
    Ok(result.into())
}

/// Reverses the order of the groups of `size` bits.
fn reverse(bits: &Int, size: u32) -> Int {
    let mask = Int::new(bits.width(), (1 << size) - 1);
    let group = |index| bits.shr(index * size, Unsigned).and(&mask);
    (0..bits.width() / size)
        .fold(Int::zero(bits.width()), |high, index| high.shl(size).or(&group(index)))
}
