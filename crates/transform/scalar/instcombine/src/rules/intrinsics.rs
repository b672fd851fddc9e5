//! Intrinsics on scalars: checked arithmetic, `min` and `max`, and the like.

use gyre_conditions::checked_op;
use gyre_fold::{Simplified, Simplifier, is_known_non_zero, min_max_predicate};
use gyre_ir::BinaryOp::*;
use gyre_ir::IntPredicate::{Ugt, Ult};
use gyre_ir::Intrinsic::*;
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Constant, Flags, Int, Op, Type};

use super::resize::{is_worth_narrowing, unextended};
use crate::expr::{Expr, Kind, binary, call, icmp, resize};
use crate::pattern::{Node, no_wrap};

/// `min(C, x)` is `min(x, C)`, and likewise for the others that commute.
pub(super) fn constant_last(root: Node) -> Option<Expr> {
    let (intrinsic, [x, y]) = root.intrinsic()?;
    let commutes = matches!(intrinsic, UMin | UMax | SMin | SMax | UAddSat | SAddSat)
        || checked_op(intrinsic).is_some_and(|it| it.0.is_commutative());
    (commutes && x.is_constant() && !y.is_constant())
        .then(|| Expr { ty: root.ty(), kind: Kind::Call(intrinsic, vec![y.into(), x.into()]) })
}

/// Checked arithmetic that cannot overflow is plain arithmetic, with the flag that says so.
pub(super) fn never_overflows(root: Node) -> Option<Expr> {
    let (intrinsic, [x, y]) = root.intrinsic()?;
    // With `undef`, `x - x` may wrap after all.
    checked_op(intrinsic).filter(|it| x != y || it.0 != Sub)?;
    let bit = Op::ExtractValue(root.function().module().intern_indices(&[1]));
    let overflow =
        Simplifier::new(root.function(), None).op(bit, Flags::empty(), Type::I1, &[root.value])?;
    if overflow == Simplified::Constant(Constant::bool(false)) { unchecked(root) } else { None }
}

/// The result of the checked arithmetic `pair`, given that it does not overflow.
pub(super) fn unchecked(pair: Node) -> Option<Expr> {
    let (intrinsic, [x, y]) = pair.intrinsic()?;
    let (op, signedness) = checked_op(intrinsic)?;
    let operands =
        vec![Constant::zero(pair.ty()).into(), binary(op, x, y).with(no_wrap(signedness))];
    Some(Expr::new(
        Op::InsertValue(pair.function().module().intern_indices(&[0])),
        pair.ty(),
        operands,
    ))
}

/// Checked arithmetic of which only the result is used, or only the overflow bit.
pub(super) fn half_of_checked(root: Node) -> Option<Expr> {
    let (intrinsic, [x, y]) = root.operand(0).once()?.intrinsic()?;
    let (op, signedness) = checked_op(intrinsic)?;
    match (op, signedness) {
        _ if root.member_of(0).is_some() => Some(binary(op, x, y)),
        _ if root.ty() != Type::I1 => None,
        (Sub, Unsigned) => Some(icmp(Ult, x, y)),
        (Add, Unsigned) => Some(icmp(Ugt, x, y.int()?.not())),
        (Mul, Unsigned) => Some(icmp(Ugt, x, x.small(-1).checked_div(y.int()?, Unsigned)?)),
        _ => None,
    }
}

/// `min(min(x, C1), C2)` is `min(x, min(C1, C2))`.
pub(super) fn merge_bounds(root: Node) -> Option<Expr> {
    let (intrinsic, [inner, second]) = root.intrinsic()?;
    let (_, [x, first]) = inner.intrinsic().filter(|it| it.0 == intrinsic)?;
    let bound = if min_max_predicate(intrinsic)?.holds(first.int()?, second.int()?) {
        first
    } else {
        second
    };
    Some(call(intrinsic, [x.into(), bound.into()]))
}

/// `min(ext x, ext y)` is `ext min(x, y)`. The second may be a constant that fits.
pub(super) fn narrow_min_max(root: Node) -> Option<Expr> {
    let (intrinsic, [left, right]) = root.intrinsic()?;
    let signedness = min_max_predicate(intrinsic)?.signedness()?;
    let x = left.once()?.extended(signedness).filter(|x| is_worth_narrowing(root.ty(), x.ty()))?;
    let narrow = call(intrinsic, [x.into(), unextended(right, x.ty(), signedness)?]);
    Some(resize(narrow, root.ty(), signedness, Flags::empty()))
}

/// `abs(-x)` is `abs(x)`, for integers and floats.
pub(super) fn ignore_sign(root: Node) -> Option<Expr> {
    if let Some((FAbs, [negated])) = root.intrinsic() {
        return (negated.op()? == Op::FNeg).then(|| call(FAbs, [negated.operand(0).into()]));
    }
    let (Abs, [negated, excludes_min]) = root.intrinsic()? else { return None };
    Some(call(Abs, [negated.negation()?.into(), excludes_min.into()]))
}

/// A count of the leading or trailing zeros of what is not zero needs no test for that.
pub(super) fn non_zero_count(root: Node) -> Option<Expr> {
    let (intrinsic @ (Ctlz | Cttz), [x, excludes_zero]) = root.intrinsic()? else { return None };
    (excludes_zero.is(Int::is_zero) && is_known_non_zero(root.function(), x.value))
        .then(|| call(intrinsic, [x.into(), true.into()]))
}
