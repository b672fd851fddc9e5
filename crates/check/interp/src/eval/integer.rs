//! Integer arithmetic and comparison, with the flags that make poison.

use gyre_ir::BinaryOp::{self, *};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{Flags, Int, IntPredicate};

use super::undef;
use crate::{Datum, Undefined};

pub(super) fn binary(
    op: BinaryOp,
    flags: Flags,
    left: &Datum,
    right: &Datum,
) -> Result<Datum, Undefined> {
    if op.is_division() && may_trap(op, left, right) {
        return Err(Undefined::Division);
    }
    if let (Datum::Bits(left), Datum::Bits(right)) = (left, right) {
        return Ok(defined(op, flags, left, right).into());
    }
    let both = left.partial(0).zip(right.partial(0));
    Ok(both.map_or(Datum::Poison, |(left, right)| undef::binary(op, &left, &right)))
}

/// Whether some choice of the operands' poison and `undef` makes a division undefined.
fn may_trap(op: BinaryOp, left: &Datum, right: &Datum) -> bool {
    let Some(divisor) = right.partial(0).filter(|divisor| !divisor.ones.is_zero()) else {
        return true;
    };
    let least = crate::Partial::exactly(Int::min_value(divisor.ones.width(), Signed));
    matches!(op, SDiv | SRem)
        && divisor.ones.or(&divisor.open).is_all_ones()
        && left.partial(0).is_none_or(|dividend| dividend.covers(&least))
}

/// `None` is poison. A division must not trap.
#[inline]
pub(crate) fn defined(op: BinaryOp, flags: Flags, left: &Int, right: &Int) -> Option<Int> {
    let signedness = if matches!(op, SDiv | SRem | AShr) { Signed } else { Unsigned };
    let is_exact = flags.contains(Flags::EXACT);
    match op {
        Add => no_wrap_holds(flags, |it| left.checked_add(right, it).is_some())
            .then(|| left.add(right)),
        Sub => no_wrap_holds(flags, |it| left.checked_sub(right, it).is_some())
            .then(|| left.sub(right)),
        Mul => no_wrap_holds(flags, |it| left.checked_mul(right, it).is_some())
            .then(|| left.mul(right)),
        UDiv | SDiv => {
            let quotient = left.checked_div(right, signedness)?;
            (!is_exact || quotient.mul(right) == *left).then_some(quotient)
        }
        URem | SRem => left.checked_rem(right, signedness),
        Shl => {
            let amount = shift_amount(right)?;
            let shifted = left.shl(amount);
            no_wrap_holds(flags, |it| shifted.shr(amount, it) == *left).then_some(shifted)
        }
        LShr | AShr => {
            let amount = shift_amount(right)?;
            (!is_exact || left.trailing_zeros() >= amount).then(|| left.shr(amount, signedness))
        }
        And => Some(left.and(right)),
        Or => {
            (!flags.contains(Flags::DISJOINT) || left.and(right).is_zero()).then(|| left.or(right))
        }
        Xor => Some(left.xor(right)),
        FAdd | FSub | FMul | FDiv | FRem => unreachable!("`{}` is not on integers", op.keyword()),
    }
}

/// Whether `nuw` and `nsw` are kept, where `fits` says that nothing wraps with that signedness.
pub(super) fn no_wrap_holds(flags: Flags, fits: impl Fn(Signedness) -> bool) -> bool {
    (!flags.contains(Flags::NUW) || fits(Unsigned)) && (!flags.contains(Flags::NSW) || fits(Signed))
}

/// The amount of a shift, if it is below the width.
pub(super) fn shift_amount(amount: &Int) -> Option<u32> {
    u32::try_from(amount.to_u64()?).ok().filter(|&bits| bits < amount.width())
}

/// `icmp`, on integers or pointers of `width` bits.
pub(super) fn compare(
    predicate: IntPredicate,
    flags: Flags,
    width: u32,
    left: &Datum,
    right: &Datum,
) -> Datum {
    let (Some(left), Some(right)) = (left.partial(width), right.partial(width)) else {
        return Datum::Poison;
    };
    if !left.open.is_zero() || !right.open.is_zero() {
        return undef::compare(predicate, &left, &right).map_or(Datum::undef(1), Datum::bool);
    }
    if flags.contains(Flags::SAMESIGN) && left.ones.is_negative() != right.ones.is_negative() {
        return Datum::Poison;
    }
    Datum::bool(predicate.holds(&left.ones, &right.ones))
}
