//! Comparisons with a constant. Most rules move an operation from the left side into the constant.

use gyre_fold::{ConstantRange, min_max_predicate};
use gyre_ir::BinaryOp::*;
use gyre_ir::IntPredicate::*;
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{CastOp, Flags, Int, Intrinsic};

use super::compare::{before_extension, by_order, keeps_order};
use super::resize::is_worth_narrowing;
use crate::expr::{Expr, Rewrite, icmp, in_range, not};
use crate::pattern::{Node, is_positive, narrowed_int, no_wrap};

/// A test of a boolean that is not that boolean is its negation.
pub(super) fn of_boolean(root: Node) -> Option<Expr> {
    let (predicate, x, bound) = root.icmp_int().filter(|it| it.1.width() == 1)?;
    (predicate.holds(&x.small(0), bound) && !predicate.holds(&x.small(1), bound)).then(|| not(x))
}

/// Predicates are strict, and a test for one value is an equality: `x <= 0` is `x == 0`.
pub(super) fn canonical(root: Node) -> Option<Expr> {
    let (predicate, x, bound) = root.icmp_int().filter(|it| it.0.signedness().is_some())?;
    let (canonical, bound) = ConstantRange::satisfying(predicate, bound)?.as_comparison()?;
    (canonical != predicate).then(|| icmp(canonical, x, bound))
}

/// Whether a test of `node` may become one of its operand. A loop's counter would then live on
/// beside its next value.
fn may_bypass(node: Node) -> bool {
    node.has_one_use() || !node.operands().any(Node::is_phi)
}

/// `x + C1 < C2` is `x < C2 - C1`, if the sum does not wrap or the wrapping changes nothing.
pub(super) fn of_offset(root: Node) -> Option<Expr> {
    let (predicate, sum, bound) = root.icmp_int()?;
    let (x, amount, flags) = sum.offset().filter(|_| may_bypass(sum))?;
    if let Some(signedness) = predicate.signedness().filter(|&it| flags.contains(no_wrap(it))) {
        return Some(icmp(predicate, x, bound.checked_sub(amount, signedness)?));
    }
    let range = ConstantRange::satisfying(predicate, bound)?.shifted(&amount.neg());
    range.as_comparison().map(|(predicate, bound)| icmp(predicate, x, bound))
}

/// `x - y == 0` is `x == y`, and likewise for `xor` and for the sign of an exact difference.
pub(super) fn of_difference(root: Node) -> Option<Expr> {
    let (predicate, difference, bound) = root.icmp_int()?;
    let (op @ (Sub | Xor), x, y) = difference.any_binary()? else { return None };
    let is_exact = difference.has(Flags::NSW);
    match predicate {
        _ if !may_bypass(difference) => None,
        Eq | Ne if bound.is_zero() => Some(icmp(predicate, x, y)),
        Eq | Ne if op == Sub => Some(icmp(predicate, y, x.int()?.sub(bound))),
        Eq | Ne => Some(icmp(predicate, x, y.int()?.xor(bound))),
        Slt | Sgt if is_exact && bound.is_zero() => Some(icmp(predicate, x, y)),
        Sgt if is_exact && bound.is_all_ones() => Some(icmp(Sge, x, y)),
        Slt if is_exact && bound.is_one() => Some(icmp(Sle, x, y)),
        _ => Some(icmp(predicate.swapped(), difference.not()?, bound.not())),
    }
}

/// `ext x < C` is `x < C` in the narrow type.
pub(super) fn of_extension(root: Node) -> Option<Expr> {
    let (predicate, wide, bound) = root.icmp_int()?;
    let (signedness, x) = wide.extension()?;
    let bound = narrowed_int(bound, x.width(), signedness)?;
    Some(icmp(before_extension(predicate, signedness), x, bound))
}

/// `trunc x < C` is `x < C` in the wide type, if the truncation loses nothing.
pub(super) fn of_trunc(root: Node) -> Option<Expr> {
    let (predicate, narrow, bound) = root.icmp_int()?;
    let x = narrow.cast(CastOp::Trunc).filter(|x| is_worth_narrowing(narrow.ty(), x.ty()))?;
    let signedness = if narrow.has(Flags::NSW) { Signed } else { Unsigned };
    (signedness == Signed || keeps_order(narrow.flags(), predicate))
        .then(|| icmp(predicate, x, bound.resize(x.width(), signedness)))
}

/// `x * C1 < C2` is `x < C2 / C1`, suitably rounded, if the product does not wrap.
pub(super) fn of_product(root: Node) -> Option<Expr> {
    let (predicate, product, bound) = root.icmp_int()?;
    let (x, factor, flags) = product.scaled()?;
    if !is_positive(&factor) || !keeps_order(flags, predicate) {
        return None;
    }
    let exact = if flags.contains(Flags::NUW) { Unsigned } else { Signed };
    let signedness = predicate.signedness().unwrap_or(exact);
    let quotient = bound.checked_div(&factor, signedness)?;
    // The quotient is rounded toward zero. If it is not exact, its own product is on that side.
    let order = quotient.mul(&factor).compare(bound, signedness);
    let holds = |it: std::cmp::Ordering| predicate.accepts(it.then(order));
    let predicate = match (predicate, holds(std::cmp::Ordering::Equal)) {
        _ if order.is_eq() => predicate,
        (Eq | Ne, outcome) => return Some(outcome.into()),
        (Ult | Slt, true) => Ule.with_signedness(signedness),
        (Ugt | Sgt, true) => Uge.with_signedness(signedness),
        (Ult | Slt | Ugt | Sgt, false) => predicate,
        _ => return None,
    };
    Some(icmp(predicate, x, quotient))
}

/// `x / C1 < C2` is `x < C1 * C2`.
pub(super) fn of_quotient(root: Node) -> Option<Expr> {
    let (predicate, quotient, bound) = root.icmp_int()?;
    let (signedness, x, divisor) = quotient.quotient().filter(|_| may_bypass(quotient))?;
    let least = bound.checked_mul(&divisor, signedness)?;
    let is_in_order = predicate.signedness() != Some(signedness.other());
    if quotient.has(Flags::EXACT) {
        return (is_in_order || signedness == Signed).then(|| icmp(predicate, x, least));
    } else if !is_in_order || quotient.binary(SDiv).is_some() {
        return None;
    }
    let greatest = least.checked_add(&divisor.sub(&x.small(1)), signedness)?;
    match predicate {
        Ult | Slt => Some(icmp(predicate, x, least)),
        Ugt | Sgt => Some(icmp(predicate, x, greatest)),
        Eq if bound.is_zero() => Some(icmp(Ule, x, greatest)),
        Ne if bound.is_zero() => Some(icmp(Ugt, x, greatest)),
        _ => None,
    }
}

/// A test of one bit is against zero, and a test of all the high bits is an ordering.
pub(super) fn of_mask(root: Node) -> Option<Expr> {
    let (predicate @ (Eq | Ne), masked, bound) = root.icmp_int()? else { return None };
    let (x, mask) = masked.with_int(And)?;
    if bound == mask && mask.is_power_of_two() {
        return Some(icmp(predicate.inverse(), masked, x.small(0)));
    }
    let limit = mask.neg();
    (bound.is_zero() && limit.is_power_of_two() && masked.has_one_use())
        .then(|| icmp(if predicate == Eq { Ult } else { Uge }, x, limit))
}

/// A test of `scmp(x, y)` or `ucmp(x, y)` is a comparison of `x` with `y`.
pub(super) fn of_three_way(root: Node) -> Option<Expr> {
    let (predicate, order, bound) = root.icmp_int()?;
    let (signedness, [x, y]) = match order.intrinsic()? {
        (Intrinsic::SCmp, operands) => (Signed, operands),
        (Intrinsic::UCmp, operands) => (Unsigned, operands),
        _ => return None,
    };
    Some(by_order(x, y, signedness, |it| predicate.holds(&order.small(it as i64), bound)))
}

/// A test of `min(x, C)` is one of `x`, if it cannot tell `C` from what lies beyond.
pub(super) fn of_min_max(root: Node) -> Option<Expr> {
    let (predicate, extreme, bound) = root.icmp_int()?;
    let (intrinsic, [x, limit]) = extreme.intrinsic()?;
    let clamped = ConstantRange::satisfying(min_max_predicate(intrinsic)?.swapped(), limit.int()?)?;
    let bounds = ConstantRange::single(bound.clone());
    let outcome = clamped.compare(predicate, &bounds)?;
    (outcome == predicate.holds(limit.int()?, bound)).then(|| icmp(predicate, x, bound))
}

/// Whether the result of an intrinsic is zero shows in its arguments.
pub(super) fn of_intrinsic(root: Node) -> Option<Expr> {
    use Intrinsic::*;
    let (predicate @ (Eq | Ne), result, bound) = root.icmp_int()? else { return None };
    let call = result.call().filter(|_| bound.is_zero())?;
    let argument = |index: usize| root.at(call.arguments()[index]);
    match call.intrinsic()? {
        Abs | CtPop | BSwap | BitReverse => Some(icmp(predicate, argument(0), bound)),
        USubSat => Some(icmp(if predicate == Eq { Ule } else { Ugt }, argument(0), argument(1))),
        Ctlz => {
            let negative = ConstantRange::satisfying(Slt, bound)?;
            Some(in_range(
                argument(0),
                &if predicate == Eq { negative } else { negative.inverse()? },
            ))
        }
        _ => None,
    }
}

/// A `switch` on `x + C` or on `ext x` is one on `x`.
pub(super) fn switch_operand(root: Node) -> Option<Rewrite> {
    let condition = root.operand(0);
    let with_cases = |x: Node, change: &dyn Fn(&Int) -> Option<Int>| {
        let cases = root.operands().skip(1).map(|case| change(case.int()?).map(Expr::from));
        [Some(x.into())].into_iter().chain(cases).collect::<Option<_>>().map(Rewrite::Operands)
    };
    if let Some((x, amount)) = condition.with_int(Add).filter(|_| may_bypass(condition)) {
        return with_cases(x, &|case| Some(case.sub(amount)));
    }
    let (signedness, x) = condition.extension()?;
    with_cases(x, &|case| narrowed_int(case, x.width(), signedness))
}
