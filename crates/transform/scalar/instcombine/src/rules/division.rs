//! Quotients and remainders.

use gyre_ir::BinaryOp::*;
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{CastOp, Flags, Int};

use super::arithmetic::exact_ratio;
use super::guards::is_non_negative_at;
use super::resize::{is_worth_narrowing, unextended};
use crate::expr::{Expr, binary, cast, neg, with_small};
use crate::pattern::{Node, is_positive, no_wrap};

/// A division by a power of two is a shift, and the remainder is a mask.
pub(super) fn by_power_of_two(root: Node) -> Option<Expr> {
    let (op, x, divisor) = root.any_binary()?;
    if op == SDiv && divisor.is(Int::is_all_ones) {
        return Some(neg(x).with(Flags::NSW));
    }
    let exponent: Expr = match divisor.int() {
        Some(it) if it.is_power_of_two() => root.small(it.trailing_zeros().into()).into(),
        _ => divisor.binary(Shl).filter(|it| it.0.is(Int::is_one))?.1.into(),
    };
    match op {
        UDiv => Some(binary(LShr, x, exponent).with(root.flags())),
        URem => Some(binary(And, x, with_small(Add, divisor, -1))),
        SDiv if root.has(Flags::EXACT) && divisor.is(is_positive) => {
            Some(binary(AShr, x, exponent).with(Flags::EXACT))
        }
        _ => None,
    }
}

/// `(x * C1) / C2`, where the product does not wrap and one constant divides the other.
pub(super) fn of_product(root: Node) -> Option<Expr> {
    let (x, factor, flags) = root.operand(0).scaled().filter(|it| is_positive(&it.1))?;
    let (signedness, _, divisor) = root.quotient().filter(|it| flags.contains(no_wrap(it.0)))?;
    if let Some(rest) = exact_ratio(&factor, &divisor) {
        return Some(binary(Mul, x, rest).with(flags));
    }
    let rest = exact_ratio(&divisor, &factor)?;
    let quotient = match root.any_binary()?.0 {
        AShr => with_small(AShr, x, rest.trailing_zeros()),
        _ => binary(if signedness == Signed { SDiv } else { UDiv }, x, rest),
    };
    Some(quotient.with(root.flags()))
}

/// `(x / C1) / C2` is `x / (C1 * C2)`.
pub(super) fn of_quotient(root: Node) -> Option<Expr> {
    let (op, inner, _) = root.any_binary()?;
    let (x, first) = inner.with_int(op).filter(|it| is_positive(it.1))?;
    let (signedness, _, second) = root.quotient()?;
    let divisor = first.checked_mul(&second, signedness)?;
    Some(binary(op, x, divisor).with(root.flags() & inner.flags()))
}

/// `zext x / zext y` is `zext (x / y)`, and likewise the remainder.
pub(super) fn narrow(root: Node) -> Option<Expr> {
    let (op @ (UDiv | URem), left, right) = root.any_binary()? else { return None };
    let x = left.once()?.cast(CastOp::ZExt).filter(|x| is_worth_narrowing(root.ty(), x.ty()))?;
    let y = unextended(right, x.ty(), Unsigned)?;
    Some(cast(CastOp::ZExt, binary(op, x, y).with(root.flags()), root.ty()))
}

/// A signed division of numbers that are not negative is an unsigned one, which costs less.
pub(super) fn to_unsigned(root: Node) -> Option<Expr> {
    let (op @ (SDiv | SRem), x, y) = root.any_binary()? else { return None };
    let unsigned = if op == SDiv { UDiv } else { URem };
    (is_non_negative_at(y, root) && is_non_negative_at(x, root))
        .then(|| binary(unsigned, x, y).with(root.flags()))
}
