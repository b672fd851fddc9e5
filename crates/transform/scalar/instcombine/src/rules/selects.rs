//! `select`, and operations on its result.

use std::cmp::Ordering;

use gyre_conditions::checked_op;
use gyre_fold::{ConstantRange, Folder, is_never_poison};
use gyre_ir::BinaryOp::*;
use gyre_ir::IntPredicate::*;
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{CastOp, Flags, Int, Intrinsic, Op, Type};

use super::junction::Junction;
use crate::expr::{Expr, Kind, binary, call, cast, not, rebuilt, select};
use crate::pattern::Node;

/// How many definitions deep poison is traced.
const MAX_DEPTH: u32 = 2;

/// An operation with a constant on a `select` of constants is a `select` of the results.
pub(super) fn into_select(root: Node) -> Option<Expr> {
    let choice = root.operand(0);
    let (condition, x, y) = choice.select()?;
    let are_constant =
        [x, y].into_iter().chain(root.operands().skip(1)).all(|it| it.int().is_some());
    if !are_constant || !choice.has_one_use() && root.ty() != Type::I1 {
        return None;
    }
    Some(select(condition, root.simplified_with(x)?, root.simplified_with(y)?))
}

/// A comparison of a `select` with a constant moves into the arms, if it simplifies in one.
///
/// Rust tests an `Option` of a reference by `(c ? p : null) == null`, and still uses the `select`.
pub(super) fn compare_arms(root: Node) -> Option<Expr> {
    let choice = root.operand(0);
    let (condition, x, y) = choice.select().filter(|_| root.operand(1).is_constant())?;
    let (first, second) = (root.simplified_with(x), root.simplified_with(y));
    let pays = match (&first, &second) {
        (Some(_), Some(_)) => true,
        (None, None) => choice.has_one_use() && (is_three_way(x) || is_three_way(y)),
        _ => choice.has_one_use() || root.operand(1).is_null(),
    };
    let test = |simplified: Option<Expr>, arm| simplified.unwrap_or_else(|| rebuilt(root, 0, arm));
    pays.then(|| select(condition, test(first, x), test(second, y)))
}

/// Whether `node` is `scmp` or `ucmp`, a test of which is one comparison.
pub(super) fn is_three_way(node: Node) -> bool {
    matches!(node.intrinsic(), Some((Intrinsic::SCmp | Intrinsic::UCmp, [_, _])))
}

/// `p == null ? null : p` is `p`, where nothing can be accessed through null.
pub(super) fn null_or_itself(root: Node) -> Option<Expr> {
    let (condition, x, y) = root.select().filter(|_| root.ty().is_pointer())?;
    let (pointer, null) = match condition.icmp()? {
        (Eq, pointer, null) if (null, pointer) == (x, y) => (pointer, null),
        (Ne, pointer, null) if (pointer, null) == (x, y) => (pointer, null),
        _ => return None,
    };
    let is_invalid = Folder::for_function(root.function()).null_is_invalid(root.ty());
    (null.is_null() && is_invalid).then(|| pointer.into())
}

/// A `select` of booleans with a known arm is `c ? x : false` or `c ? true : x`.
pub(super) fn of_booleans(root: Node) -> Option<Expr> {
    let (c, x, y) = root.select().filter(|_| root.ty() == Type::I1)?;
    match (x.int().map(Int::is_one), y.int().map(Int::is_one)) {
        (Some(false), Some(true)) => Some(not(c)),
        (Some(false), _) => Some(select(not(c), y, false)),
        (None, Some(true)) => Some(select(not(c), true, x)),
        _ if x == c => Some(select(c, true, y)),
        _ if y == c => Some(select(c, x, false)),
        _ => None,
    }
}

/// `c ? x : false` is `c & x`, if `x` is only poison when `c` is. Likewise for `or`.
pub(super) fn to_plain(root: Node) -> Option<Expr> {
    let Junction { is_and, left, right, .. } = Junction::of(root)?;
    implies_poison(right, left, MAX_DEPTH)
        .then(|| binary(if is_and { And } else { Or }, left, right))
}

/// Whether `other` is poison whenever `node` is.
fn implies_poison(node: Node, other: Node, depth: u32) -> bool {
    if node.int().is_some() || passes_poison(node, other, MAX_DEPTH) {
        return true;
    }
    let is_total = matches!(
        node.op(),
        Some(Op::ICmp(_) | Op::Binary(Add | Sub | Mul | And | Or | Xor))
            | Some(Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc))
    );
    match is_total && node.flags().is_empty() && depth > 0 {
        true => node.operands().all(|operand| implies_poison(operand, other, depth - 1)),
        false => is_never_poison(node.function(), node.value),
    }
}

/// Whether `user` is computed from `node` by operations that pass poison on.
fn passes_poison(node: Node, user: Node, depth: u32) -> bool {
    node == user
        || depth > 0
            && matches!(user.op(), Some(Op::ICmp(_) | Op::Binary(_) | Op::Cast(_)))
            && user.operands().any(|operand| passes_poison(node, operand, depth - 1))
}

/// `~c ? x : y` is `c ? y : x`, unless it stands for `and` or `or`.
pub(super) fn negated_condition(root: Node) -> Option<Expr> {
    let (condition, x, y) = root.select()?;
    let c = condition.not().filter(|_| Junction::of(root).is_none())?;
    Some(select(c, y, x).with(root.flags()))
}

/// `c ? 1 : 0` is `zext c`, and `c ? -1 : 0` is `sext c`.
pub(super) fn to_extension(root: Node) -> Option<Expr> {
    let (c, x, y) = root.select().filter(|_| root.width() > 1)?;
    let (x, y) = (x.int()?, y.int()?);
    let set = if y.is_zero() { x } else { Some(y).filter(|_| x.is_zero())? };
    let op = match set {
        _ if set.is_one() => CastOp::ZExt,
        _ if set.is_all_ones() => CastOp::SExt,
        _ => return None,
    };
    Some(cast(op, if y.is_zero() { c.into() } else { not(c) }, root.ty()))
}

/// An arm that is a `select` on the same condition, or that shares a value with the other arm.
pub(super) fn nested(root: Node) -> Option<Expr> {
    let (c, x, y) = root.select()?;
    let may_join = |inner: Node| inner.has_one_use() && root.ty() != Type::I1;
    match (x.select(), y.select()) {
        (Some((inner, a, _)), _) if inner == c => Some(select(c, a, y)),
        (_, Some((inner, _, b))) if inner == c => Some(select(c, x, b)),
        (Some((d, a, b)), _) if b == y && may_join(x) => Some(select(select(c, d, false), a, y)),
        (_, Some((d, a, b))) if a == x && may_join(y) => Some(select(select(c, true, d), x, b)),
        _ => None,
    }
}

/// `x < y ? x : y` is `min(x, y)`.
pub(super) fn min_max(root: Node) -> Option<Expr> {
    let (condition, if_true, if_false) = root.select().filter(|_| root.width() > 1)?;
    let (predicate, x, y) = condition.icmp()?;
    let picks_x = match (if_true, if_false) {
        arms if arms == (x, y) => predicate,
        arms if arms == (y, x) => predicate.inverse(),
        _ => return None,
    };
    let intrinsic = extremum(picks_x.accepts(Ordering::Less), picks_x.signedness()?);
    Some(call(intrinsic, [x.into(), y.into()]))
}

pub(super) fn extremum(is_min: bool, signedness: Signedness) -> Intrinsic {
    match (is_min, signedness) {
        (true, Signed) => Intrinsic::SMin,
        (true, Unsigned) => Intrinsic::UMin,
        (false, Signed) => Intrinsic::SMax,
        (false, Unsigned) => Intrinsic::UMax,
    }
}

/// A choice by a range of `x` that is `min`, `max`, `abs`, a saturating difference or a bit count.
pub(super) fn against_constant(root: Node) -> Option<Expr> {
    let (condition, if_true, if_false) = root.select().filter(|_| root.width() > 1)?;
    let (predicate, x, bound) = condition.icmp_int().filter(|it| it.1.ty() == root.ty())?;
    let choices = [(predicate, if_true, if_false), (predicate.inverse(), if_false, if_true)];
    choices.into_iter().find_map(|(predicate, inside, outside)| {
        let range = ConstantRange::satisfying(predicate, bound).filter(|it| !it.is_full())?;
        match inside == x {
            true => clamp(x, &range, outside),
            false => total_operation(x, &range, inside, outside.int()?),
        }
    })
}

/// Whether `range` is all from `start`, or from the number after it, up to the greatest.
fn is_above(range: &ConstantRange, start: &Int, signedness: Signedness) -> bool {
    let greatest = Int::max_value(start.width(), signedness);
    let distance = range.first().sub(start);
    *range.last() == greatest && (distance.is_zero() || distance.is_one() && *start != greatest)
}

/// `x` where it is in `range`, and `outside` elsewhere.
fn clamp(x: Node, range: &ConstantRange, outside: Node) -> Option<Expr> {
    if outside.negation() == Some(x) && is_above(range, &x.small(0), Signed) {
        return Some(call(Intrinsic::Abs, [x.into(), outside.has(Flags::NSW).into()]));
    }
    let (limit, rest) = (outside.int()?, range.inverse()?);
    Signedness::ALL.into_iter().find_map(|signedness| {
        let is_min = is_above(&rest, limit, signedness);
        (is_min || is_above(range, limit, signedness))
            .then(|| call(extremum(is_min, signedness), [x.into(), limit.into()]))
    })
}

/// `inside` where `x` is in `range`, and the constant `outside` elsewhere.
fn total_operation(x: Node, range: &ConstantRange, inside: Node, outside: &Int) -> Option<Expr> {
    if let Some((intrinsic @ (Intrinsic::Ctlz | Intrinsic::Cttz), [counted, _])) =
        inside.intrinsic()
    {
        let skips_zero = range.first().is_one() && range.last().is_all_ones();
        return (counted == x && skips_zero && *outside == x.small(x.width().into()))
            .then(|| call(intrinsic, [x.into(), false.into()]));
    }
    let amount = inside.beside(Add, x)?.int()?.neg();
    (outside.is_zero() && is_above(range, &amount, Unsigned))
        .then(|| call(Intrinsic::USubSat, [x.into(), amount.into()]))
}

/// `x > y ? x - y : 0` saturates, and so does a checked sum or difference with its limit for overflow.
pub(super) fn saturate(root: Node) -> Option<Expr> {
    let (condition, if_true, if_false) = root.select()?;
    if let Some(pair) = condition.member_of(1).filter(|&it| if_false.member_of(0) == Some(it)) {
        let (checked, [x, y]) = pair.intrinsic()?;
        let intrinsic = match checked_op(checked)? {
            (Add, Unsigned) if if_true.is(Int::is_all_ones) => Intrinsic::UAddSat,
            (Sub, Unsigned) if if_true.is(Int::is_zero) => Intrinsic::USubSat,
            _ => return None,
        };
        return Some(call(intrinsic, [x.into(), y.into()]));
    }
    let (predicate, a, b) = condition.icmp()?;
    let (predicate, difference) = match if_true.is(Int::is_zero) {
        true => (predicate.inverse(), if_false),
        false => (predicate, Some(if_true).filter(|_| if_false.is(Int::is_zero))?),
    };
    let (x, y) = difference.binary(Sub)?;
    let is_guarded = matches!(predicate, Ugt | Uge) && (a, b) == (x, y)
        || matches!(predicate, Ult | Ule) && (a, b) == (y, x);
    is_guarded.then(|| call(Intrinsic::USubSat, [x.into(), y.into()]))
}

/// Choices of -1, 0 and 1 by the order of `x` and `y` are `scmp(x, y)` or `ucmp(x, y)`.
pub(super) fn three_way(root: Node) -> Option<Expr> {
    let (condition, if_true, if_false) = root.select().filter(|_| root.width() > 1)?;
    let (_, x, y) = condition.icmp().filter(|it| it.1.ty().is_int())?;
    if_true.int().or(if_false.int())?;
    Signedness::ALL.into_iter().find_map(|signedness| {
        let at = |order| value_by_order(root, (x, y), signedness, order, MAX_DEPTH);
        let operands = match (at(Ordering::Less)?, at(Ordering::Equal)?, at(Ordering::Greater)?) {
            (-1, 0, 1) => vec![x.into(), y.into()],
            (1, 0, -1) => vec![y.into(), x.into()],
            _ => return None,
        };
        let intrinsic = if signedness == Signed { Intrinsic::SCmp } else { Intrinsic::UCmp };
        Some(Expr { ty: root.ty(), kind: Kind::Call(intrinsic, operands) })
    })
}

/// The value of `node` when the two of `pair` are in this order, if that decides it.
fn value_by_order<'f>(
    node: Node<'f>,
    pair: (Node<'f>, Node<'f>),
    signedness: Signedness,
    order: Ordering,
    depth: u32,
) -> Option<i64> {
    let holds = |condition: Node<'f>| match condition.icmp()? {
        (predicate, ..) if predicate.signedness() == Some(signedness.other()) => None,
        (predicate, x, y) if (x, y) == pair => Some(predicate.accepts(order)),
        (predicate, x, y) => ((y, x) == pair).then(|| predicate.accepts(order.reverse())),
    };
    if let Some((extension, bit)) = node.extension() {
        return Some(i64::from(holds(bit)?) * if extension == Signed { -1 } else { 1 });
    }
    let Some((condition, x, y)) = node.select() else { return node.int()?.to_i64() };
    let arm = if holds(condition)? { x } else { y };
    value_by_order(arm, pair, signedness, order, depth.checked_sub(1)?)
}

/// `c ? x op y : x op z` is `x op (c ? y : z)`.
pub(super) fn common_operation(root: Node) -> Option<Expr> {
    let (c, x, y) = root.select()?;
    let index = sole_difference(x, y).filter(|_| x.has_one_use() && y.has_one_use())?;
    let choice = select(c, x.operand(index), y.operand(index));
    Some(rebuilt(x, index, choice).with(x.flags() & y.flags()))
}

/// The one operand in which two instructions differ, if a choice between them could be made there.
pub(super) fn sole_difference(x: Node, y: Node) -> Option<usize> {
    let is_movable = match x.op().filter(|&op| y.op() == Some(op))? {
        Op::Binary(op) => !op.is_division() && !op.is_float(),
        Op::GetElementPtr(_) => x.values().len() == 2 && y.values().len() == 2,
        Op::Cast(op) => matches!(op, CastOp::ZExt | CastOp::SExt),
        _ => false,
    };
    let pairs = x.operands().zip(y.operands()).enumerate();
    let mut differences = pairs.filter(|(_, (a, b))| is_movable && a != b);
    let (index, (a, b)) = differences.next()?;
    // A constant is free inside an instruction, and would take a register to be chosen.
    let is_choice = a.ty() == b.ty() && !a.is_constant() && !b.is_constant();
    (is_choice && differences.next().is_none()).then_some(index)
}

/// `c ? x op y : x` is `x op (c ? y : 0)`, which takes the choice off the path through `x`.
///
/// A condition with other uses may be branched on, which would settle the `select` as it is.
pub(super) fn optional_operation(root: Node) -> Option<Expr> {
    let (c, if_true, if_false) =
        root.select().filter(|it| root.width() > 1 && it.0.has_one_use())?;
    [(if_true, if_false), (if_false, if_true)].into_iter().find_map(|(result, x)| {
        let (op @ (Add | Sub | Or | Xor), ..) = result.any_binary()? else { return None };
        let y = result.beside(op, x).filter(|_| result.has_one_use() && !x.is_constant())?;
        // Other constants would need a `select` all the same.
        if y.is_constant() && !y.is(|it| it.is_one() || it.is_all_ones()) {
            return None;
        }
        let zero = root.small(0);
        let operand = if result == if_true { select(c, y, zero) } else { select(c, zero, y) };
        Some(binary(op, x, operand).with(result.flags()))
    })
}
