//! Shifts, and what is made of them: rotates, funnel shifts and byte swaps.

use gyre_ir::BinaryOp::*;
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{CastOp, Flags, Int, Intrinsic};

use crate::expr::{Expr, binary, call, cast, with_small};
use crate::pattern::{Node, either_way};

/// `(x << k1) << k2` is `x << (k1 + k2)`, and likewise to the right.
pub(super) fn merge(root: Node) -> Option<Expr> {
    let op = root.any_binary()?.0;
    let (inner, second) = root.shift(op)?;
    let (x, first) = inner.shift(op)?;
    Some(match first + second {
        total if total < root.width() => {
            with_small(op, x, total).with(root.flags() & inner.flags())
        }
        _ if op == AShr => with_small(op, x, root.width() - 1),
        _ => root.small(0).into(),
    })
}

/// `(x >> k) << k` clears the low bits.
pub(super) fn left_of_right(root: Node) -> Option<Expr> {
    let (inner, amount) = root.shift(Shl)?;
    let (x, _) = inner.shift(LShr).or_else(|| inner.shift(AShr)).filter(|it| it.1 == amount)?;
    Some(binary(And, x, root.small(-1).shl(amount)))
}

/// `(x << k) >> k` clears the high bits, or extends the sign of a narrower `x`.
pub(super) fn right_of_left(root: Node) -> Option<Expr> {
    let (op, inner, _) = root.any_binary()?;
    let (x, amount) = inner.shift(Shl).filter(|_| inner.operand(1) == root.operand(1))?;
    if op == LShr {
        return Some(binary(And, x, root.small(-1).shr(amount, Unsigned)));
    }
    let narrow = x.cast(CastOp::ZExt).filter(|it| it.width() + amount == root.width())?;
    Some(cast(CastOp::SExt, narrow, root.ty()))
}

/// `ashr` of a number that is not negative is `lshr`.
pub(super) fn to_logical(root: Node) -> Option<Expr> {
    let (x, amount) = root.binary(AShr)?;
    x.is_non_negative().then(|| binary(LShr, x, amount).with(root.flags() & Flags::EXACT))
}

/// `(x << k) | (y >> (width - k))` is `fshl(x, y, k)`.
pub(super) fn funnel(root: Node) -> Option<Expr> {
    either_way(root.binary(Or)?).into_iter().find_map(|(high, low)| {
        let ((x, left), (y, right)) = (high.shift(Shl)?, low.shift(LShr)?);
        (left + right == root.width() && high.has_one_use() && low.has_one_use())
            .then(|| call(Intrinsic::FShl, [x.into(), y.into(), high.operand(1).into()]))
    })
}

/// `(x << n) | (x >> (width - n))` rotates, also with both amounts taken modulo the width.
///
/// The intrinsic uses `x` twice, as the shifts did.
pub(super) fn rotate(root: Node) -> Option<Expr> {
    either_way(root.binary(Or)?).into_iter().find_map(|(high, low)| {
        let (x, left) = high.binary(Shl)?;
        let right = low.beside(LShr, x).filter(|_| high.has_one_use() && low.has_one_use())?;
        let (intrinsic, amount) = match complemented(left, right) {
            Some(amount) => (Intrinsic::FShl, amount),
            None => (Intrinsic::FShr, complemented(right, left)?),
        };
        Some(call(intrinsic, [x.into(), x.into(), amount.into()]))
    })
}

/// The `n` that `amount` is, if `other` is `width - n`. Both may be taken modulo the width.
fn complemented<'f>(amount: Node<'f>, other: Node<'f>) -> Option<Node<'f>> {
    let width = amount.small(amount.width().into());
    let unmasked = |node: Node<'f>| {
        let (n, mask) = node.with_int(And)?;
        (width.is_power_of_two() && mask.add(&node.small(1)) == width).then_some(n)
    };
    let (minuend, n) = unmasked(other).unwrap_or(other).binary(Sub)?;
    let is_complement = minuend.is(|it| *it == width || it.is_zero() && unmasked(other).is_some());
    (is_complement && (n == amount || unmasked(amount) == Some(n))).then_some(n)
}

/// The widest integer whose bytes are traced.
const MAX_BYTES: usize = 8;

/// Shifts, masks and `or`s that put the bytes of `x` in reverse order are `bswap(x)`.
pub(super) fn byte_swap(root: Node) -> Option<Expr> {
    let count = Some(root.width() as usize / 8).filter(|_| matches!(root.width(), 32 | 64))?;
    root.operands().find(|it| it.binary(Or).is_some())?;
    let bytes = trace_bytes(root, &mut None, &mut (4 * count))?;
    let (source, _) = bytes[0]?;
    let is_reversed = (0..count).all(|index| bytes[index] == Some((source, count - 1 - index)));
    is_reversed.then(|| call(Intrinsic::BSwap, [source.into()]))
}

/// For each byte of `node`, lowest first, the byte of `source` that it is. `None` is a zero byte.
fn trace_bytes<'f>(
    node: Node<'f>,
    source: &mut Option<Node<'f>>,
    steps: &mut usize,
) -> Option<[Option<(Node<'f>, usize)>; MAX_BYTES]> {
    *steps = steps.checked_sub(1)?;
    let count = node.width() as usize / 8;
    let mut bytes = [None; MAX_BYTES];
    match node.any_binary().filter(|_| node.has_one_use() || source.is_none()) {
        Some((Or, x, y)) => {
            let (x, y) = (trace_bytes(x, source, steps)?, trace_bytes(y, source, steps)?);
            for index in 0..count {
                if x[index].is_some() && y[index].is_some() {
                    return None;
                }
                bytes[index] = x[index].or(y[index]);
            }
        }
        Some((op @ (Shl | LShr), x, _)) => {
            let by = node.shift(op).filter(|it| it.1 % 8 == 0)?.1 as usize / 8;
            let (to, from) = if op == Shl { (by, 0) } else { (0, by) };
            bytes[to..][..count - by]
                .copy_from_slice(&trace_bytes(x, source, steps)?[from..][..count - by]);
        }
        Some((And, x, mask)) => {
            let mask = mask.int().and_then(Int::to_u64)?.to_le_bytes();
            let inner = trace_bytes(x, source, steps)?;
            for index in (0..count).filter(|&index| mask[index] != 0) {
                bytes[index] = (mask[index] == 0xFF).then_some(inner[index])?;
            }
        }
        _ if *source.get_or_insert(node) != node => return None,
        _ => bytes = std::array::from_fn(|index| Some((node, index))),
    }
    Some(bytes)
}
