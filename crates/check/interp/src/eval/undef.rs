//! Integer operations on values with `undef` bits, such as a bit field that is being filled in.
//!
//! Each bit is open or not on its own, and each use of an open bit may differ. Bitwise operations,
//! sums, shifts by a known amount and comparisons are exact; the rest may leave too many bits open.

use gyre_ir::BinaryOp::{self, *};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{Int, IntPredicate};

use super::integer::shift_amount;
use crate::{Datum, Partial};

pub(super) fn binary(op: BinaryOp, left: &Partial, right: &Partial) -> Datum {
    let width = left.ones.width();
    let (left_most, right_most) = (left.ones.or(&left.open), right.ones.or(&right.open));
    let any_open = left.open.or(&right.open);
    // The bits that differ between two extreme results are open, and so are those of `also`.
    let between = |low: Int, high: Int, also: &Int| {
        let open = low.xor(&high).or(also);
        Datum::from(Partial { ones: low.and(&open.not()), open })
    };
    let none = Int::zero(width);
    match op {
        And => between(left.ones.and(&right.ones), left_most.and(&right_most), &none),
        Or => between(left.ones.or(&right.ones), left_most.or(&right_most), &none),
        Xor => between(left.ones.xor(&right.ones), left_most.xor(&right_most), &any_open),
        Add => between(left.ones.add(&right.ones), left_most.add(&right_most), &any_open),
        Sub => between(left.ones.sub(&right_most), left_most.sub(&right.ones), &any_open),
        Mul => {
            let zeros = left_most.trailing_zeros() + right_most.trailing_zeros();
            Partial { ones: none, open: Int::all_ones(width).shl(zeros) }.into()
        }
        Shl | LShr | AShr => match shift_amount(&right_most) {
            None => Datum::Poison,
            Some(_) if !right.open.is_zero() => Datum::undef(width),
            Some(amount) if op == Shl => left.map(|bits| bits.shl(amount)).into(),
            Some(amount) => {
                left.map(|bits| bits.shr(amount, if op == AShr { Signed } else { Unsigned })).into()
            }
        },
        UDiv | URem => {
            let limit = if op == URem { right_most.sub(&Int::one(width)) } else { left_most };
            let open = Int::all_ones(width).shr(limit.leading_zeros(), Unsigned);
            Partial { ones: none, open }.into()
        }
        _ => Datum::undef(width),
    }
}

/// The result of a comparison, if no choice of the open bits changes it.
pub(super) fn compare(predicate: IntPredicate, left: &Partial, right: &Partial) -> Option<bool> {
    let Some(signedness) = predicate.signedness() else {
        let may_be_equal =
            left.ones.xor(&right.ones).and(&left.open.or(&right.open).not()).is_zero();
        return (!may_be_equal).then_some(predicate == IntPredicate::Ne);
    };
    let (left, right) = (bounds(left, signedness), bounds(right, signedness));
    let result = predicate.holds(&left.0, &right.1);
    (result == predicate.holds(&left.1, &right.0)).then_some(result)
}

/// The least and the greatest value.
fn bounds(bits: &Partial, signedness: Signedness) -> (Int, Int) {
    let open_sign = bits.open.and(&Int::min_value(bits.ones.width(), signedness));
    (bits.ones.or(&open_sign), bits.ones.or(&bits.open).xor(&open_sign))
}

/// The bits that two values agree on, with the others open.
pub(super) fn either(first: &Partial, second: &Partial) -> Partial {
    let open = first.ones.xor(&second.ones).or(&first.open).or(&second.open);
    Partial { ones: first.ones.and(&open.not()), open }
}
