//! Small or idle copies, fills, stores and markers.

use gyre_fold::Folder;
use gyre_ir::{Access, Align, ConstantKind, Flags, Int, Intrinsic, Op, Type};

use crate::expr::{Expr, Rewrite, store};
use crate::pattern::Node;

/// How many markers may lie between the start and the end of an empty lifetime.
const MAX_MARKERS: usize = 8;

fn erase(node: Node) -> Option<Rewrite> {
    Some(Rewrite::Erase(vec![node.inst()?]))
}

/// The intrinsic, target, source or byte, and length of a copy or fill that is not volatile.
fn transfer(root: Node) -> Option<(Intrinsic, Node, Node, Node)> {
    let (intrinsic, [target, source, length, volatile]) = root.intrinsic()?;
    volatile.is(Int::is_zero).then_some((intrinsic, target, source, length))
}

/// The integer type of `length` bytes, if one instruction can access that many.
pub(super) fn word_of(length: Node) -> Option<Type> {
    let bytes = length.int()?.to_u64().filter(|it| matches!(it, 1 | 2 | 4 | 8))?;
    Some(Type::int(8 * bytes as u32))
}

fn target_align(root: Node) -> Align {
    let stated = root.call().and_then(|call| call.argument_attributes(0)[0].align);
    stated.unwrap_or(Align::ONE)
}

/// A copy or fill of no bytes, or a copy onto itself.
pub(super) fn empty_transfer(root: Node) -> Option<Rewrite> {
    let (_, target, source, length) = transfer(root)?;
    if length.is(Int::is_zero) || target == source { erase(root) } else { None }
}

/// A copy of one word from a constant is a store.
///
/// No other copy can pass through an integer, where one poison byte would poison them all.
pub(super) fn small_copy(root: Node) -> Option<Expr> {
    let (_, target, source, length) = transfer(root).filter(|it| it.0 != Intrinsic::MemSet)?;
    let (folder, load) = (Folder::for_function(root.function()), Op::Load(Access::default()));
    let word = folder.fold(load, Flags::empty(), word_of(length)?, &[source.constant()?])?;
    Some(store(word.as_int()?, target, target_align(root)))
}

/// A fill of one word with a constant is a store.
pub(super) fn small_fill(root: Node) -> Option<Expr> {
    let (_, target, byte, length) = transfer(root)?;
    let bits = u64::from_le_bytes([byte.int()?.to_u64()? as u8; 8]);
    Some(store(Int::new(word_of(length)?.int_width()?, bits), target, target_align(root)))
}

/// Memory may keep what it held in place of poison.
pub(super) fn store_of_poison(root: Node) -> Option<Rewrite> {
    let is_poison = matches!(root.operand(0).constant()?.kind, ConstantKind::Poison);
    if is_poison && matches!(root.op()?, Op::Store(it) if it.is_simple()) {
        erase(root)
    } else {
        None
    }
}

/// A lifetime that ends as soon as it starts. A sanitizer would still poison the slot at its end.
pub(super) fn empty_lifetime(root: Node) -> Option<Rewrite> {
    let (Intrinsic::LifetimeEnd, [slot]) = root.intrinsic()? else { return None };
    let function = root.function();
    let mut markers = root
        .earlier()
        .take(MAX_MARKERS)
        .take_while(|it| it.inst().is_some_and(|inst| function.is_lifetime_marker(inst)));
    let start = markers.find(|marker| marker.operand(1) == slot)?.inst()?;
    let is_sanitized = function.attributes().is_sanitized();
    let is_empty = function.intrinsic(start) == Some(Intrinsic::LifetimeStart) && !is_sanitized;
    is_empty.then_some(Rewrite::Erase(vec![start, root.inst()?]))
}

/// An assumption of `true`, or of what the instruction before it assumes.
pub(super) fn idle_assume(root: Node) -> Option<Rewrite> {
    let (Intrinsic::Assume, [claim]) = root.intrinsic()? else { return None };
    let is_repeated =
        || root.earlier().next().is_some_and(|it| it.intrinsic() == root.intrinsic::<1>());
    if claim.is(Int::is_one) || is_repeated() { erase(root) } else { None }
}
