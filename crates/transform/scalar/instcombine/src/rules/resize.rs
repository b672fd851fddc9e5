//! Computes a whole expression in another width, so that the casts around it go.

use gyre_ir::BinaryOp::*;
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{CastOp, Flags, Type};

use crate::expr::{Expr, binary, cast, resize, select, with_small};
use crate::pattern::{Node, narrowed_int};

/// How many operations deep an expression may be.
const MAX_DEPTH: u32 = 5;

/// Whether arithmetic in `narrow` is no harder for a target than in `wide`.
pub(super) fn is_worth_narrowing(wide: Type, narrow: Type) -> bool {
    let is_common = |ty: Type| matches!(ty.int_width(), Some(1 | 8 | 16 | 32 | 64));
    is_common(narrow) || !is_common(wide)
}

/// What `node` extends from `ty`: the operand of a cast, or a constant that fits.
pub(super) fn unextended(node: Node, ty: Type, signedness: Signedness) -> Option<Expr> {
    match node.int() {
        Some(value) => narrowed_int(value, ty.int_width()?, signedness).map(Expr::from),
        None => node.extended(signedness).filter(|x| x.ty() == ty).map(Expr::from),
    }
}

/// `trunc` of an expression over extensions and constants, as C's promotions leave it.
pub(super) fn narrow(root: Node) -> Option<Expr> {
    let wide = root.operand(0);
    if !is_worth_narrowing(wide.ty(), root.ty()) {
        return None;
    }
    truncated(wide, root.ty(), MAX_DEPTH)
}

fn truncated(node: Node, ty: Type, depth: u32) -> Option<Expr> {
    let width = ty.int_width()?;
    if let Some(value) = node.int() {
        return Some(value.resize(width, Unsigned).into());
    } else if let Some((signedness, x)) = node.extension() {
        let is_free = x.ty() == ty || node.has_one_use();
        return is_free.then(|| resize(x, ty, signedness, Flags::empty()));
    }
    let depth = depth.checked_sub(1).filter(|_| node.has_one_use())?;
    let part = |node| truncated(node, ty, depth);
    if let Some(x) = node.cast(CastOp::Trunc) {
        return Some(cast(CastOp::Trunc, x, ty));
    } else if let Some((condition, x, y)) = node.select() {
        return Some(select(condition, part(x)?, part(y)?));
    }
    match node.any_binary()? {
        (op @ (Add | Sub | Mul | And | Or | Xor), x, y) => Some(binary(op, part(x)?, part(y)?)),
        (op @ (UDiv | URem), x, y) => Some(binary(op, part(x)?, part(y)?))
            .filter(|_| x.fits(width, Unsigned) && y.fits(width, Unsigned)),
        (op, x, _) => {
            let (_, amount) = node.shift(op).filter(|it| it.1 < width)?;
            let narrow = part(x)?;
            let is_exact = match op {
                LShr => x.fits(width, Unsigned),
                AShr => x.fits(width, Signed),
                _ => op == Shl,
            };
            is_exact.then(|| with_small(op, narrow, amount))
        }
    }
}

/// `trunc (ext x op y)` is `x op trunc y`.
pub(super) fn narrow_one_side(root: Node) -> Option<Expr> {
    let (wide, ty) = (root.operand(0), root.ty());
    let (op @ (Add | Sub | Mul | And | Or | Xor), x, y) = wide.any_binary()? else { return None };
    let is_extended = |node: Node| node.extension().is_some_and(|it| it.1.ty() == ty);
    let pays = (is_extended(x) || is_extended(y)) && wide.has_one_use();
    (pays && is_worth_narrowing(wide.ty(), ty))
        .then(|| binary(op, cast(CastOp::Trunc, x, ty), cast(CastOp::Trunc, y, ty)))
}

/// `zext` of bitwise operations on what was truncated from the same type is a mask of wide ones.
pub(super) fn widen(root: Node) -> Option<Expr> {
    let narrow = root.cast(CastOp::ZExt).filter(|it| it.width() > 1)?;
    let wide = widened(narrow, root.ty(), MAX_DEPTH)?;
    Some(binary(And, wide, narrow.small(-1).resize(root.width(), Unsigned)))
}

/// Something of type `ty` whose low bits are `node`.
fn widened(node: Node, ty: Type, depth: u32) -> Option<Expr> {
    if let Some(value) = node.int() {
        return Some(value.resize(ty.int_width()?, Unsigned).into());
    } else if let Some(x) = node.cast(CastOp::Trunc) {
        return (x.ty() == ty).then(|| x.into());
    }
    let (op @ (And | Or | Xor), x, y) = node.any_binary()? else { return None };
    let depth = depth.checked_sub(1).filter(|_| node.has_one_use())?;
    Some(binary(op, widened(x, ty, depth)?, widened(y, ty, depth)?))
}
