//! Drops operations that only change bits which their user ignores.
//!
//! This takes apart the integers into which `sroa` packs fields:
//! `trunc (zext a | zext b << 32)` demands the low half, where the second operand is zero.

use gyre_ir::BinaryOp::*;
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{CastOp, Int};

use crate::expr::{Expr, cast, rebuilt, with_small};
use crate::pattern::Node;

/// How many definitions deep both searches go.
const MAX_DEPTH: u32 = 3;

/// `x & C` demands the bits of `C`.
pub(super) fn of_mask(root: Node) -> Option<Expr> {
    let (x, mask) = root.with_int(And)?;
    Some(rebuilt(root, 0, reduced(x, mask, MAX_DEPTH)?))
}

/// `trunc x` demands the low bits.
pub(super) fn of_trunc(root: Node) -> Option<Expr> {
    let x = root.operand(0);
    x.any_binary()?;
    let demanded = root.small(-1).resize(x.width(), Unsigned);
    Some(rebuilt(root, 0, reduced(x, &demanded, MAX_DEPTH)?))
}

/// A shift by a constant demands the bits that it keeps.
pub(super) fn of_shift(root: Node) -> Option<Expr> {
    let op = root.any_binary()?.0;
    let (x, amount) = root.shift(op)?;
    // The flags of a shift say more about its operand than would be gained.
    x.any_binary().filter(|_| root.flags().is_empty())?;
    let all = root.small(-1);
    let demanded = if op == Shl { all.shr(amount, Unsigned) } else { all.shl(amount) };
    Some(rebuilt(root, 0, reduced(x, &demanded, MAX_DEPTH)?))
}

/// Something simpler that agrees with `node` on the `demanded` bits.
fn reduced(node: Node, demanded: &Int, depth: u32) -> Option<Expr> {
    if let Some(x) = node.cast(CastOp::SExt) {
        let is_low = node.width() - demanded.leading_zeros() <= x.width();
        return (is_low && node.has_one_use()).then(|| cast(CastOp::ZExt, x, node.ty()));
    }
    let (op, x, y) = node.any_binary()?;
    if is_clear(node, demanded, 1) {
        return Some(node.small(0).into());
    }
    let passed = match op {
        And => y.int().map_or_else(|| demanded.clone(), |mask| mask.and(demanded)),
        Or | Xor => demanded.clone(),
        // A carry only travels upward.
        Add | Sub | Mul => node.small(-1).shr(demanded.leading_zeros(), Unsigned),
        Shl => demanded.shr(node.shift(op)?.1, Unsigned),
        LShr => demanded.shl(node.shift(op)?.1),
        AShr => {
            let amount = node.shift(op).filter(|it| it.1 <= demanded.leading_zeros())?.1;
            return node.has_one_use().then(|| with_small(LShr, x, amount));
        }
        _ => return None,
    };
    match op {
        And if y.int().is_some() && passed == *demanded => return Some(x.into()),
        Or | Xor | Add | Sub if is_clear(y, &passed, MAX_DEPTH) => return Some(x.into()),
        Or | Xor | Add if is_clear(x, &passed, MAX_DEPTH) => return Some(y.into()),
        _ => {}
    }
    let depth = depth.checked_sub(1).filter(|_| node.has_one_use())?;
    [x, y]
        .into_iter()
        .enumerate()
        .find_map(|(index, operand)| Some(rebuilt(node, index, reduced(operand, &passed, depth)?)))
}

/// Whether the shape of `node` shows these bits to be zero. This costs far less than known bits.
fn is_clear(node: Node, bits: &Int, depth: u32) -> bool {
    if bits.is_zero() {
        return true;
    } else if let Some(value) = node.int() {
        return value.and(bits).is_zero();
    } else if let Some(x) = node.cast(CastOp::ZExt) {
        return bits.trailing_zeros() >= x.width();
    }
    let (Some((op, x, y)), Some(depth)) = (node.any_binary(), depth.checked_sub(1)) else {
        return false;
    };
    match op {
        And => y.is(|mask| is_clear(x, &bits.and(mask), depth)),
        Or => is_clear(x, bits, depth) && is_clear(y, bits, depth),
        Shl => node.shift(op).is_some_and(|it| is_clear(x, &bits.shr(it.1, Unsigned), depth)),
        LShr => node.shift(op).is_some_and(|it| is_clear(x, &bits.shl(it.1), depth)),
        _ => false,
    }
}
