//! Integer instructions and intrinsics, on scalars.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Constant, ConstantKind, Flags, Int, IntPredicate, Intrinsic, Type};

/// `None` is undefined behaviour.
pub(super) fn binary(op: BinaryOp, flags: Flags, left: &Int, right: &Int) -> Option<Constant> {
    use BinaryOp::*;
    let signedness = if matches!(op, SDiv | SRem | AShr) { Signed } else { Unsigned };
    let wraps = |flag, signedness| flags.contains(flag) && overflows(op, signedness, left, right);
    let is_exact = flags.contains(Flags::EXACT);
    let (result, is_poison) = match op {
        Shl | LShr | AShr if shift_amount(right).is_none() => (left.clone(), true),
        Add | Sub | Mul | Shl => {
            (wrapping(op, left, right)?, wraps(Flags::NUW, Unsigned) || wraps(Flags::NSW, Signed))
        }
        UDiv | SDiv => {
            let quotient = left.checked_div(right, signedness)?;
            let is_poison = is_exact && quotient.mul(right) != *left;
            (quotient, is_poison)
        }
        URem | SRem => (left.checked_rem(right, signedness)?, false),
        LShr | AShr => {
            let amount = shift_amount(right)?;
            (left.shr(amount, signedness), is_exact && left.trailing_zeros() < amount)
        }
        And => (left.and(right), false),
        Or => (left.or(right), flags.contains(Flags::DISJOINT) && !left.and(right).is_zero()),
        Xor => (left.xor(right), false),
        FAdd | FSub | FMul | FDiv | FRem => return None,
    };
    Some(unless_poison(result, is_poison))
}

pub(super) fn compare(predicate: IntPredicate, flags: Flags, left: &Int, right: &Int) -> Constant {
    let is_poison = flags.contains(Flags::SAMESIGN) && left.is_negative() != right.is_negative();
    unless_poison(Int::from_bool(predicate.holds(left, right)), is_poison)
}

pub(super) fn unless_poison(value: Int, is_poison: bool) -> Constant {
    if is_poison { Constant::poison(Type::int(value.width())) } else { Constant::int(value) }
}

fn shift_amount(amount: &Int) -> Option<u32> {
    amount.to_u64().filter(|&it| it < amount.width().into()).map(|it| it as u32)
}

fn wrapping(op: BinaryOp, left: &Int, right: &Int) -> Option<Int> {
    match op {
        BinaryOp::Add => Some(left.add(right)),
        BinaryOp::Sub => Some(left.sub(right)),
        BinaryOp::Mul => Some(left.mul(right)),
        BinaryOp::Shl => Some(left.shl(shift_amount(right)?)),
        _ => None,
    }
}

/// Whether [`wrapping`] loses bits.
fn overflows(op: BinaryOp, signedness: Signedness, left: &Int, right: &Int) -> bool {
    match op {
        BinaryOp::Add => left.checked_add(right, signedness).is_none(),
        BinaryOp::Sub => left.checked_sub(right, signedness).is_none(),
        BinaryOp::Mul => left.checked_mul(right, signedness).is_none(),
        _ => shift_amount(right).is_none_or(|by| left.shl(by).shr(by, signedness) != *left),
    }
}

fn saturated_op(intrinsic: Intrinsic) -> Option<(BinaryOp, Signedness)> {
    Some(match intrinsic {
        Intrinsic::SAddSat => (BinaryOp::Add, Signed),
        Intrinsic::UAddSat => (BinaryOp::Add, Unsigned),
        Intrinsic::SSubSat => (BinaryOp::Sub, Signed),
        Intrinsic::USubSat => (BinaryOp::Sub, Unsigned),
        Intrinsic::SShlSat => (BinaryOp::Shl, Signed),
        Intrinsic::UShlSat => (BinaryOp::Shl, Unsigned),
        _ => return None,
    })
}

/// How the result of a minimum or maximum compares with each of its arguments.
pub fn min_max_predicate(intrinsic: Intrinsic) -> Option<IntPredicate> {
    Some(match intrinsic {
        Intrinsic::SMax => IntPredicate::Sge,
        Intrinsic::SMin => IntPredicate::Sle,
        Intrinsic::UMax => IntPredicate::Uge,
        Intrinsic::UMin => IntPredicate::Ule,
        _ => return None,
    })
}

/// How a `vector.reduce` intrinsic combines two lanes.
pub(super) fn reduction_step(intrinsic: Intrinsic) -> Option<fn(&Int, &Int) -> Int> {
    Some(match intrinsic {
        Intrinsic::ReduceAdd => Int::add,
        Intrinsic::ReduceMul => Int::mul,
        Intrinsic::ReduceAnd => Int::and,
        Intrinsic::ReduceOr => Int::or,
        Intrinsic::ReduceXor => Int::xor,
        Intrinsic::ReduceSMax => |left, right| pick(IntPredicate::Sge, left, right),
        Intrinsic::ReduceSMin => |left, right| pick(IntPredicate::Sle, left, right),
        Intrinsic::ReduceUMax => |left, right| pick(IntPredicate::Uge, left, right),
        Intrinsic::ReduceUMin => |left, right| pick(IntPredicate::Ule, left, right),
        _ => return None,
    })
}

fn pick(predicate: IntPredicate, left: &Int, right: &Int) -> Int {
    if predicate.holds(left, right) { left } else { right }.clone()
}

pub(super) fn with_overflow(
    op: BinaryOp,
    signedness: Signedness,
    ty: Type,
    left: &Constant,
    right: &Constant,
) -> Option<Constant> {
    super::strictly(ty, &[left, right], |operands| {
        let (left, right) = (operands[0].as_int()?, operands[1].as_int()?);
        let overflow = Constant::bool(overflows(op, signedness, left, right));
        let members = [Constant::int(wrapping(op, left, right)?), overflow];
        Some(Constant { ty, kind: ConstantKind::Aggregate(members.into()) })
    })
}

/// Whether [`intrinsic`] computes it.
pub(super) fn is_foldable(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, Abs | SCmp | UCmp | BitReverse | BSwap | CtPop | Ctlz | Cttz | FShl | FShr)
        || min_max_predicate(intrinsic).is_some()
        || saturated_op(intrinsic).is_some()
}

pub(super) fn intrinsic(
    intrinsic: Intrinsic,
    ty: Type,
    arguments: &[&Constant],
) -> Option<Constant> {
    use Intrinsic::*;
    let argument = |index: usize| arguments.get(index)?.as_int();
    let (first, width) = (argument(0)?, ty.int_width()?);
    if let Some((op, signedness)) = saturated_op(intrinsic) {
        return Some(saturate(op, signedness, first, argument(1)?));
    }
    let count = |count: u32| Int::new(width, count.into());
    let is_excluded = match intrinsic {
        Abs => argument(1)?.is_one() && *first == Int::min_value(width, Signed),
        Ctlz | Cttz => argument(1)?.is_one() && first.is_zero(),
        _ => false,
    };
    let result = match intrinsic {
        Abs => first.abs(),
        CtPop => count(first.count_ones()),
        Ctlz => count(first.leading_zeros()),
        Cttz => count(first.trailing_zeros()),
        BitReverse => reverse(first, 1),
        BSwap => reverse(first, 8),
        SCmp => Int::from_i64(width, first.compare(argument(1)?, Signed) as i64),
        UCmp => Int::from_i64(width, first.compare(argument(1)?, Unsigned) as i64),
        FShl | FShr => {
            let amount = argument(2)?.checked_rem(&count(width), Unsigned)?.to_u64()? as u32;
            let up = if intrinsic == FShl { amount } else { width - amount };
            first.shl(up).or(&argument(1)?.shr(width - up, Unsigned))
        }
        _ => pick(min_max_predicate(intrinsic)?, first, argument(1)?),
    };
    Some(unless_poison(result, is_excluded))
}

fn saturate(op: BinaryOp, signedness: Signedness, left: &Int, right: &Int) -> Constant {
    let Some(wrapped) = wrapping(op, left, right) else {
        return Constant::poison(Type::int(left.width()));
    };
    let falls = if signedness == Signed { left.is_negative() } else { op == BinaryOp::Sub };
    Constant::int(match (overflows(op, signedness, left, right), falls) {
        (false, _) => wrapped,
        (true, true) => Int::min_value(left.width(), signedness),
        (true, false) => Int::max_value(left.width(), signedness),
    })
}

/// Reverses the order of the groups of `unit` bits.
fn reverse(value: &Int, unit: u32) -> Int {
    let width = value.width();
    let low = width / unit / 2 * unit;
    if low == 0 {
        return value.clone();
    }
    let part = |bits: &Int, len| reverse(&bits.resize(len, Unsigned), unit).resize(width, Unsigned);
    part(value, low).shl(width - low).or(&part(&value.shr(low, Unsigned), width - low))
}
