//! `and`, `or` and `xor`.

use gyre_ir::BinaryOp::{self, *};
use gyre_ir::{CastOp, Flags, FloatPredicate, Op};

use super::junction::Junction;
use super::resize::{is_worth_narrowing, unextended};
use crate::expr::{Expr, binary, icmp, not, resize, select};
use crate::pattern::{Node, either_way};

/// How many levels of `and` and `or` a negation is pushed through.
const MAX_INVERSION_DEPTH: u32 = 2;

/// `(x op C1) op C2` is `x op (C1 op C2)`.
pub(super) fn merge_constants(root: Node) -> Option<Expr> {
    let (op, inner, second) = root.any_binary()?;
    second.int()?;
    let (x, first) = inner.with_int(op)?;
    Some(binary(op, x, binary(op, first, second)).with(root.flags() & inner.flags()))
}

/// `~x`, where the negation can be absorbed by what computes `x`.
pub(super) fn invert(root: Node) -> Option<Expr> {
    inverted(root.not()?, MAX_INVERSION_DEPTH)
}

/// `~node` in no more instructions than `node` takes.
fn inverted(node: Node, depth: u32) -> Option<Expr> {
    if let Some(value) = node.int() {
        return Some(value.not().into());
    } else if let Some(x) = node.not() {
        return Some(x.into());
    }
    match node.once()?.op()? {
        Op::ICmp(predicate) => {
            Some(icmp(predicate.inverse(), node.operand(0), node.operand(1)).with(node.flags()))
        }
        Op::FCmp(predicate) => {
            let operands = node.operands().map(Expr::from).collect();
            let inverse = FloatPredicate::ALL[FloatPredicate::True as usize - predicate as usize];
            Some(Expr::new(Op::FCmp(inverse), node.ty(), operands).with(node.flags()))
        }
        Op::Binary(Add) => node.with_int(Add).map(|(x, amount)| binary(Sub, amount.not(), x)),
        Op::Binary(Sub) => Some(binary(Add, node.operand(1), node.operand(0).int()?.not())),
        _ => {
            let (junction, depth) = (Junction::of(node)?, depth.checked_sub(1)?);
            let (x, y) = (inverted(junction.left, depth)?, inverted(junction.right, depth)?);
            Some(junction.dual(x, y))
        }
    }
}

/// `~x & ~y` is `~(x | y)`, and the reverse.
pub(super) fn de_morgan(root: Node) -> Option<Expr> {
    let junction = Junction::of(root)?;
    let (x, y) = (junction.left.not()?, junction.right.not()?);
    (junction.left.has_one_use() && junction.right.has_one_use())
        .then(|| not(junction.dual(x.into(), y.into())))
}

/// `ext x op ext y` is `ext (x op y)`. The second may be a constant that fits.
pub(super) fn of_extensions(root: Node) -> Option<Expr> {
    let (op, left, right) = root.any_binary()?;
    let (signedness, x) = left.extension().filter(|_| left.has_one_use())?;
    if !is_worth_narrowing(root.ty(), x.ty()) {
        return None;
    }
    let y = match right.int() {
        Some(mask) if op == And && left.cast(CastOp::ZExt).is_some() => {
            mask.resize(x.width(), signedness).into()
        }
        _ => unextended(right, x.ty(), signedness)?,
    };
    Some(resize(binary(op, x, y).with(root.flags()), root.ty(), signedness, Flags::empty()))
}

/// `x & sext c` is `c ? x : 0`.
pub(super) fn by_boolean(root: Node) -> Option<Expr> {
    either_way(root.binary(And)?).into_iter().find_map(|(x, mask)| {
        let condition = mask.cast(CastOp::SExt).filter(|it| it.width() == 1)?;
        Some(select(condition, x, root.small(0)))
    })
}

/// `(x & y) | (x & z)` is `x & (y | z)`, and likewise wherever one operation distributes.
pub(super) fn factor(root: Node) -> Option<Expr> {
    let (op, left, right) = root.any_binary()?;
    let inner: BinaryOp = if op == And { Or } else { And };
    let (first, _) = (left.binary(inner)?, right.binary(inner)?);
    either_way(first).into_iter().find_map(|(x, y)| {
        let z = right.beside(inner, x)?;
        let pays = y.is_constant() && z.is_constant() || left.has_one_use() && right.has_one_use();
        pays.then(|| binary(inner, x, binary(op, y, z)))
    })
}
