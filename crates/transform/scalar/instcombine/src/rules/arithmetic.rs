//! Sums, differences and products.

use gyre_ir::BinaryOp::*;
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{CastOp, Flags, Int};

use crate::expr::{Expr, binary, cast, neg, not, select, with_small};
use crate::pattern::{Node, either_way, is_positive, no_wrap};

/// `C op x` is `x op C`, for an operation that commutes.
pub(super) fn constant_last(root: Node) -> Option<Expr> {
    let (op, x, y) = root.any_binary()?;
    (x.is_constant() && !y.is_constant()).then(|| binary(op, y, x).with(root.flags()))
}

/// In one bit, a sum or difference is `xor`, and a product is `and`.
pub(super) fn of_booleans(root: Node) -> Option<Expr> {
    let (op, x, y) = root.any_binary().filter(|_| root.width() == 1)?;
    Some(binary(if op == Mul { And } else { Xor }, x, y))
}

/// `(x + C1) + C2` is `x + (C1 + C2)`.
pub(super) fn merge_offsets(root: Node) -> Option<Expr> {
    let (inner, second) = root.with_int(Add)?;
    let (x, first, flags) = inner.offset()?;
    let mut flags = flags & root.flags();
    if first.checked_add(second, Signed).is_none() {
        flags -= Flags::NSW;
    }
    Some(binary(Add, x, first.add(second)).with(flags))
}

/// `(C1 - x) + C2` is `(C1 + C2) - x`, where `~x` counts as `-1 - x`.
pub(super) fn offset_of_difference(root: Node) -> Option<Expr> {
    let (inner, second) = root.with_int(Add)?;
    let (first, x) = subtracted_from_constant(inner)?;
    Some(binary(Sub, first.add(second), x))
}

fn subtracted_from_constant(node: Node) -> Option<(Int, Node)> {
    match node.binary(Sub) {
        Some((minuend, x)) => Some((minuend.int()?.clone(), x)),
        None => node.not().map(|x| (node.small(-1), x)),
    }
}

/// `x + (0 - y)` is `x - y`.
pub(super) fn add_negation(root: Node) -> Option<Expr> {
    either_way(root.binary(Add)?).into_iter().find_map(|(x, negated)| {
        let y = negated.negation()?;
        Some(binary(Sub, x, y).with(root.flags() & negated.flags() & Flags::NSW))
    })
}

/// `(x - y) + (y - z)` is `x - z`, and `(x - y) + (y + z)` is `x + z`.
pub(super) fn chain_differences(root: Node) -> Option<Expr> {
    either_way(root.binary(Add)?).into_iter().find_map(|(first, second)| {
        let (x, y) = first.binary(Sub)?;
        [Sub, Add].into_iter().find_map(|op| Some(binary(op, x, second.beside(op, y)?)))
    })
}

/// `x * C1 ± x * C2` is `x * (C1 ± C2)`, where `x` alone counts as `x * 1`.
pub(super) fn factor(root: Node) -> Option<Expr> {
    let (op, left, right) = root.any_binary()?;
    if left == right && op == Add {
        return Some(with_small(Shl, left, 1).with(root.flags()));
    }
    let (x, first, second) = match (left.scaled(), right.scaled()) {
        (Some((x, first, _)), _) if x == right => (x, first, root.small(1)),
        (_, Some((x, second, _))) if x == left => (x, root.small(1), second),
        (Some((x, first, _)), Some((y, second, _))) if x == y => (x, first, second),
        _ => return None,
    };
    let is_shared = |term: Node| term != x && !term.has_one_use();
    let factor = if op == Add { first.add(&second) } else { first.sub(&second) };
    (!is_shared(left) && !is_shared(right)).then(|| binary(Mul, x, factor))
}

/// `x - C` is `x + -C`.
pub(super) fn subtract_constant(root: Node) -> Option<Expr> {
    let (x, amount) = root.with_int(Sub)?;
    let negated = amount.neg();
    let kept = if negated == *amount { Flags::empty() } else { Flags::NSW };
    Some(binary(Add, x, negated).with(root.flags() & kept))
}

/// `C - y`, where `y` is a sum with a constant, a difference or a boolean.
pub(super) fn from_constant(root: Node) -> Option<Expr> {
    let (minuend, y) = root.binary(Sub)?;
    let minuend = minuend.int()?;
    if minuend.is_all_ones() {
        return Some(not(y));
    } else if let Some((x, amount, _)) = y.offset() {
        return Some(binary(Sub, minuend.sub(amount), x));
    } else if let Some((first, x)) = subtracted_from_constant(y) {
        return Some(binary(Add, x, minuend.sub(&first)));
    } else if !minuend.is_zero() {
        return None;
    }
    if let Some((signedness, bit)) = y.extension().filter(|it| it.1.width() == 1) {
        let op = if signedness == Unsigned { CastOp::SExt } else { CastOp::ZExt };
        return Some(cast(op, bit, root.ty()));
    }
    let (a, b) = y.once()?.binary(Sub)?;
    Some(binary(Sub, b, a).with(root.flags() & y.flags() & Flags::NSW))
}

/// `x - (0 - y)` is `x + y`.
pub(super) fn subtract_negation(root: Node) -> Option<Expr> {
    let (x, negated) = root.binary(Sub)?;
    Some(binary(Add, x, negated.negation()?).with(root.flags() & negated.flags() & Flags::NSW))
}

/// A term on both sides of a difference cancels, as in `(x + y) - (x + z)` and `x - (x + y)`.
pub(super) fn cancel_terms(root: Node) -> Option<Expr> {
    let (left, right) = root.binary(Sub)?;
    if let Some(y) = right.beside(Add, left).or_else(|| left.beside(Sub, right)) {
        return Some(neg(y));
    }
    let flags = root.flags() & left.flags() & right.flags();
    match (left.any_binary()?, right.any_binary()?) {
        ((Add, a, b), (Add, ..)) => either_way((a, b))
            .into_iter()
            .find_map(|(x, y)| Some(binary(Sub, y, right.beside(Add, x)?).with(flags))),
        ((Sub, x, y), (Sub, other, z)) if x == other => Some(binary(Sub, z, y).with(flags)),
        ((Sub, x, z), (Sub, y, other)) if z == other => Some(binary(Sub, x, y).with(flags)),
        _ => Some(binary(Sub, right.not()?, left.not()?)),
    }
}

/// `(x * C1) * C2` is `x * (C1 * C2)`. Either may be a shift.
pub(super) fn merge_factors(root: Node) -> Option<Expr> {
    let (x, first, inner_flags) = root.operand(0).scaled()?;
    let (_, second, flags) = root.scaled()?;
    let mut flags = flags & inner_flags;
    if first.checked_mul(&second, Signed).is_none() {
        flags -= Flags::NSW;
    }
    Some(binary(Mul, x, first.mul(&second)).with(flags))
}

/// `(x / C1) * C2`, where the division is exact and one constant divides the other.
pub(super) fn undo_division(root: Node) -> Option<Expr> {
    let quotient = Some(root.operand(0)).filter(|it| it.has(Flags::EXACT))?;
    let (signedness, x, divisor) = quotient.quotient()?;
    let (_, factor, flags) = root.scaled().filter(|it| is_positive(&it.1))?;
    if let Some(rest) = exact_ratio(&factor, &divisor) {
        return Some(binary(Mul, x, rest).with(flags & no_wrap(signedness)));
    }
    let rest = exact_ratio(&divisor, &factor).filter(|_| quotient.has_one_use())?;
    Some(binary(if signedness == Signed { SDiv } else { UDiv }, x, rest).with(Flags::EXACT))
}

/// `multiple / unit`, if that leaves no remainder. Both are positive.
pub(super) fn exact_ratio(multiple: &Int, unit: &Int) -> Option<Int> {
    multiple.checked_div(unit, Unsigned).filter(|ratio| ratio.mul(unit) == *multiple)
}

/// `x * 2^k` is `x << k`, and `x * -1` is `0 - x`.
pub(super) fn by_power_of_two(root: Node) -> Option<Expr> {
    let (x, factor) = root.with_int(Mul)?;
    if factor.is_all_ones() {
        return Some(neg(x).with(root.flags() & Flags::NSW));
    }
    let flags = if factor.is_negative() { root.flags() - Flags::NSW } else { root.flags() };
    factor.is_power_of_two().then(|| with_small(Shl, x, factor.trailing_zeros()).with(flags))
}

/// `x * zext c` is `c ? x : 0`.
pub(super) fn by_boolean(root: Node) -> Option<Expr> {
    either_way(root.binary(Mul)?).into_iter().find_map(|(x, bit)| {
        let condition = bit.cast(CastOp::ZExt).filter(|it| it.width() == 1)?;
        Some(select(condition, x, root.small(0)))
    })
}
