//! Comparisons of two integers that are not constants.

use std::cmp::Ordering;

use gyre_fold::min_max_predicate;
use gyre_ir::BinaryOp::*;
use gyre_ir::IntPredicate::{self, *};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{CastOp, Flags};

use crate::expr::{Expr, binary, icmp, not};
use crate::pattern::{Node, either_way, is_positive, no_wrap};

/// `C < x` is `x > C`.
pub(super) fn constant_last(root: Node) -> Option<Expr> {
    let (predicate, x, y) = root.icmp()?;
    (x.is_constant() && !y.is_constant())
        .then(|| icmp(predicate.swapped(), y, x).with(root.flags()))
}

/// Two booleans differ if their `xor` is set.
pub(super) fn of_booleans(root: Node) -> Option<Expr> {
    match root.icmp().filter(|it| it.1.width() == 1)? {
        (Ne, x, y) => Some(binary(Xor, x, y)),
        (Eq, x, y) => Some(not(binary(Xor, x, y))),
        _ => None,
    }
}

/// Two extensions of one kind compare as their operands do, and so do truncations that lose nothing.
pub(super) fn of_extensions(root: Node) -> Option<Expr> {
    let (predicate, left, right) = root.icmp()?;
    if let (Some(x), Some(y)) = (left.cast(CastOp::Trunc), right.cast(CastOp::Trunc)) {
        let flags = left.flags() & right.flags();
        let is_kept = flags.contains(Flags::NSW) || keeps_order(flags, predicate);
        return (is_kept && x.ty() == y.ty()).then(|| icmp(predicate, x, y));
    }
    Signedness::ALL.into_iter().find_map(|signedness| {
        let (x, y) = (left.extended(signedness)?, right.extended(signedness)?);
        (x.ty() == y.ty()).then(|| icmp(before_extension(predicate, signedness), x, y))
    })
}

/// The predicate that means for two numbers what `predicate` means for their extensions.
pub(super) fn before_extension(predicate: IntPredicate, signedness: Signedness) -> IntPredicate {
    if signedness == Signed { predicate } else { predicate.with_signedness(Unsigned) }
}

/// Whether arithmetic with these flags is exact in the order that `predicate` reads.
pub(super) fn keeps_order(flags: Flags, predicate: IntPredicate) -> bool {
    match predicate.signedness() {
        Some(signedness) => flags.contains(no_wrap(signedness)),
        None => flags.intersects(Flags::NUW | Flags::NSW),
    }
}

/// Only zero is equal to a fraction of itself, as in `x == x / 2`.
pub(super) fn own_fraction(root: Node) -> Option<Expr> {
    let (predicate, left, right) = root.icmp().filter(|it| it.0.signedness().is_none())?;
    either_way((left, right)).into_iter().find_map(|(x, part)| {
        let shrinks = match part.any_binary().filter(|it| it.1 == x)? {
            (LShr, _, amount) => !amount.int()?.is_zero(),
            (UDiv, _, divisor) => !divisor.int()?.is_one(),
            _ => false,
        };
        shrinks.then(|| icmp(predicate, x, x.small(0)))
    })
}

/// A term on both sides cancels, as in `x + y < x + z`, `x - y == x` and `~x < ~y`.
pub(super) fn common_term(root: Node) -> Option<Expr> {
    let (predicate, left, right) = root.icmp()?;
    let is_exact =
        |it: Node| predicate.signedness().is_none() || keeps_order(it.flags(), predicate);
    for (predicate, sum, x) in [(predicate, left, right), (predicate.swapped(), right, left)] {
        if let Some(y) = sum.beside(Add, x).filter(|_| is_exact(sum)) {
            return Some(icmp(predicate, y, y.small(0)));
        } else if let Some(y) = sum.beside(Sub, x).filter(|_| is_exact(sum)) {
            return Some(icmp(predicate.swapped(), y, y.small(0)));
        }
    }
    match (left.any_binary()?, right.any_binary()?) {
        _ if let (Some(x), Some(y)) = (left.not(), right.not()) => Some(icmp(predicate, y, x)),
        _ if !is_exact(left) || !is_exact(right) => None,
        ((op @ (Add | Xor), a, b), _) => either_way((a, b))
            .into_iter()
            .find_map(|(x, y)| Some(icmp(predicate, y, right.beside(op, x)?))),
        ((Sub, x, y), (Sub, other, z)) if x == other => Some(icmp(predicate, z, y)),
        ((Sub, x, z), (Sub, y, other)) if z == other => Some(icmp(predicate, x, y)),
        _ => None,
    }
}

/// Both sides are multiplied without overflow, or divided exactly, by the same constant.
pub(super) fn common_scale(root: Node) -> Option<Expr> {
    let (predicate, left, right) = root.icmp()?;
    let ((op, x, scale), (other_op, y, other_scale)) = (left.any_binary()?, right.any_binary()?);
    if (op, scale) != (other_op, other_scale) {
        return None;
    }
    let is_kept = match (left.scaled(), left.quotient()) {
        (Some((_, factor, flags)), _) => {
            is_positive(&factor) && keeps_order(flags & right.flags(), predicate)
        }
        (_, Some((signedness, ..))) => {
            left.has(Flags::EXACT)
                && right.has(Flags::EXACT)
                && (signedness == Signed || predicate.signedness() != Some(Signed))
        }
        _ => false,
    };
    is_kept.then(|| icmp(predicate, x, y))
}

/// `min(x, y)` compares with `x` as `y` does, but that it is never the greater.
pub(super) fn of_min_max(root: Node) -> Option<Expr> {
    let (predicate, left, right) = root.icmp()?;
    let sides = [(predicate, left, right), (predicate.swapped(), right, left)];
    sides.into_iter().find_map(|(predicate, extreme, x)| {
        let (intrinsic, [a, b]) = extreme.intrinsic()?;
        let picks = min_max_predicate(intrinsic)?;
        let signedness =
            picks.signedness().filter(|it| predicate.signedness() != Some(it.other()))?;
        let (_, y) = either_way((a, b)).into_iter().find(|it| it.0 == x)?;
        let holds =
            |order| predicate.accepts(if picks.accepts(order) { order } else { Ordering::Equal });
        Some(by_order(y, x, signedness, holds))
    })
}

/// The comparison of `x` with `y` that is true for just those orders that `holds` accepts.
pub(super) fn by_order(
    x: Node,
    y: Node,
    signedness: Signedness,
    holds: impl Fn(Ordering) -> bool,
) -> Expr {
    let predicate = match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(holds) {
        [true, false, false] => Ult,
        [true, true, false] => Ule,
        [false, true, false] => Eq,
        [true, false, true] => Ne,
        [false, true, true] => Uge,
        [false, false, true] => Ugt,
        [always, ..] => return always.into(),
    };
    icmp(predicate.with_signedness(signedness), x, y)
}
