//! Two comparisons that are joined by `and` or `or`, or by the `select` that stands for one.
//!
//! The rules are written for `or`. For `and`, both comparisons and the result are inverted.

use gyre_fold::{ConstantRange, is_never_poison};
use gyre_ir::BinaryOp::*;
use gyre_ir::IntPredicate::{self, *};
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Int, Type};

use super::compare::by_order;
use crate::expr::{Expr, binary, icmp, in_range, select};
use crate::pattern::{Node, either_way};

/// `left & right` or `left | right`.
#[derive(Clone, Copy)]
pub(super) struct Junction<'f> {
    pub(super) is_and: bool,
    /// Whether it is a `select`, which ignores `right`, even as poison, when `left` decides.
    pub(super) is_logical: bool,
    pub(super) left: Node<'f>,
    pub(super) right: Node<'f>,
}

pub(super) type Term<'f> = (IntPredicate, Node<'f>, Node<'f>);

impl<'f> Junction<'f> {
    pub(super) fn of(node: Node<'f>) -> Option<Self> {
        if let Some((op @ (And | Or), left, right)) = node.any_binary() {
            return Some(Self { is_and: op == And, is_logical: false, left, right });
        }
        let (left, x, y) = node.select().filter(|_| node.ty() == Type::I1)?;
        let is_and = y.is(Int::is_zero);
        let right = if is_and { x } else { y };
        (is_and || x.is(Int::is_one)).then_some(Self { is_and, is_logical: true, left, right })
    }

    /// `or` for `and`, and the reverse, of other operands.
    pub(super) fn dual(self, x: Expr, y: Expr) -> Expr {
        match (self.is_logical, self.is_and) {
            (true, true) => select(x, true, y),
            (true, false) => select(x, y, false),
            (false, is_and) => binary(if is_and { Or } else { And }, x, y),
        }
    }

    /// The two comparisons, as the terms of an `or`.
    fn terms(self) -> Option<(Term<'f>, Term<'f>)> {
        let term = |node: Node<'f>| node.icmp().map(|(it, x, y)| (self.oriented(it), x, y));
        Some((term(self.left)?, term(self.right)?))
    }

    fn oriented(self, predicate: IntPredicate) -> IntPredicate {
        if self.is_and { predicate.inverse() } else { predicate }
    }

    /// Whether the result may depend on `node`, an operand of the right side, in every case.
    fn may_expose(self, node: Node) -> bool {
        !self.is_logical || is_never_poison(node.function(), node.value)
    }

    fn frees_both(self) -> bool {
        self.left.has_one_use() && self.right.has_one_use()
    }
}

/// `x < y | x == y` is `x <= y`.
pub(super) fn same_operands(root: Node) -> Option<Expr> {
    let junction = Junction::of(root)?;
    let ((first, x, y), (second, a, b)) = junction.terms()?;
    let second = match (a, b) {
        pair if pair == (x, y) => second,
        pair if pair == (y, x) => second.swapped(),
        _ => return None,
    };
    let signedness = first.signedness().or(second.signedness()).unwrap_or(Unsigned);
    let holds = |order| (first.accepts(order) || second.accepts(order)) != junction.is_and;
    (second.signedness() != Some(signedness.other())).then(|| by_order(x, y, signedness, holds))
}

/// Two ranges of one value that touch are one range. Two values that differ in one bit are a mask.
pub(super) fn ranges(root: Node) -> Option<Expr> {
    let junction = Junction::of(root)?;
    let (left, right) = junction.terms()?;
    let ((x, first), (y, second)) = (tested_range(left)?, tested_range(right)?);
    if x != y || !junction.left.has_one_use() && !junction.right.has_one_use() {
        return None;
    }
    let test = |x: Expr, range: ConstantRange| match junction.is_and {
        true => range.inverse().map_or(false.into(), |range| in_range(x, &range)),
        false => in_range(x, &range),
    };
    if let Some(union) = first.exact_union(&second) {
        return Some(test(x.into(), union));
    }
    let bit = first.first().xor(second.first());
    let is_single = |range: &ConstantRange| range.first() == range.last();
    (is_single(&first) && is_single(&second) && bit.is_power_of_two() && junction.frees_both())
        .then(|| {
            test(binary(And, x, bit.not()), ConstantRange::single(first.first().and(&bit.not())))
        })
}

/// The value that a comparison with a constant tests, past any offset, and where it holds.
pub(super) fn tested_range((predicate, x, bound): Term) -> Option<(Node, ConstantRange)> {
    let range = ConstantRange::satisfying(predicate, bound.int()?)?;
    Some(match x.with_int(Add) {
        Some((x, amount)) => (x, range.shifted(&amount.neg())),
        None => (x, range),
    })
}

/// `x & M1 != C1 | x & M2 != C2` is `x & (M1 | M2) != C1 | C2`, if the two agree where they overlap.
pub(super) fn masks(root: Node) -> Option<Expr> {
    let junction = Junction::of(root)?;
    let (left, right) = junction.terms()?;
    let ((x, first_mask, first), (y, second_mask, second)) = (mismatch(left)?, mismatch(right)?);
    if x != y {
        return None;
    }
    let (mask, bits) = (first_mask.or(second_mask), first.or(&second));
    let agree = bits.and(first_mask) == first && bits.and(second_mask) == second;
    let is_inside = bits.and(&mask) == bits;
    (agree && is_inside && junction.frees_both())
        .then(|| icmp(junction.oriented(Ne), binary(And, x, mask), bits))
}

/// A term as `x & mask != bits`.
fn mismatch<'f>((predicate, masked, bound): Term<'f>) -> Option<(Node<'f>, &'f Int, Int)> {
    let ((x, mask), bound) = (masked.with_int(And)?, bound.int()?);
    match predicate {
        Ne => Some((x, mask, bound.clone())),
        Eq if bound.is_zero() && mask.is_power_of_two() => Some((x, mask, mask.clone())),
        _ => None,
    }
}

/// `x != 0 | y != 0` is `x | y != 0`, and `x < 0 | y < 0` is `x | y < 0`.
pub(super) fn zero_tests(root: Node) -> Option<Expr> {
    let junction = Junction::of(root)?;
    let ((first, x, bound), (second, y, other_bound)) = junction.terms()?;
    let is_test = match first {
        Ne | Slt => bound.is(Int::is_zero),
        Sle => bound.is(Int::is_all_ones),
        _ => false,
    };
    let is_alike = first == second && bound == other_bound;
    // A test of a loop's counter is worth more to scalar evolution as it is.
    let pays = junction.frees_both() && !x.is_phi() && !y.is_phi();
    (is_test && is_alike && pays && junction.may_expose(y))
        .then(|| icmp(junction.oriented(first), binary(Or, x, y), bound))
}

/// `x < 0 | x >= n` is the unsigned `x >= n`, if `n` is not negative.
pub(super) fn signed_bounds(root: Node) -> Option<Expr> {
    let junction = Junction::of(root)?;
    either_way(junction.terms()?).into_iter().find_map(|((sign, x, zero), (upper, a, b))| {
        let is_sign =
            sign == Slt && zero.is(Int::is_zero) || sign == Sle && zero.is(Int::is_all_ones);
        let (upper, n) = if b == x { (upper.swapped(), a) } else { (upper, b) };
        let is_bound = (a == x || b == x) && matches!(upper, Sge | Sgt);
        (is_sign && is_bound && n.is_non_negative() && junction.may_expose(n))
            .then(|| icmp(junction.oriented(upper.with_signedness(Unsigned)), x, n))
    })
}
