//! Phis, and operations on their results.

use gyre_ir::{CastOp, Flags, Op, Signedness, Type};
use smallvec::{SmallVec, smallvec};

use super::resize::{is_worth_narrowing, unextended};
use super::selects::{is_three_way, sole_difference};
use crate::expr::{Expr, Rewrite, phi, rebuilt, resize};
use crate::pattern::Node;

/// The most instructions that a search from one phi takes in.
const MAX_WEB: usize = 8;
/// The most inputs of a phi into which an operation is moved.
const MAX_INPUTS: usize = 16;

type Web<'f> = SmallVec<[Node<'f>; MAX_WEB]>;

/// A phi that only feeds itself, through instructions without effects.
pub(super) fn dead_cycle(root: Node) -> Option<Rewrite> {
    let mut web: Web = smallvec![root];
    let mut next = 0;
    while let Some(&node) = web.get(next) {
        for (count, user) in node.users().enumerate() {
            let is_pure = matches!(
                user.op()?,
                Op::Phi | Op::Binary(_) | Op::Cast(_) | Op::Select | Op::GetElementPtr(_)
            );
            if !is_pure || count == MAX_WEB || !extend(&mut web, user) {
                return None;
            }
        }
        next += 1;
    }
    Some(Rewrite::Erase(web.into_iter().filter_map(Node::inst).collect()))
}

/// Adds `node` unless it is there. Returns whether there was room.
fn extend<'f>(web: &mut Web<'f>, node: Node<'f>) -> bool {
    let is_new = !web.contains(&node);
    let has_room = !is_new || web.len() < MAX_WEB;
    if is_new && has_room {
        web.push(node);
    }
    has_room
}

/// Phis that only pass one value around among themselves are that value.
pub(super) fn single_source(root: Node) -> Option<Expr> {
    let mut web: Web = smallvec![root];
    let (mut next, mut source) = (0, None);
    while let Some(&node) = web.get(next) {
        for (count, input) in node.operands().enumerate() {
            let fits = match input.is_phi() {
                true => extend(&mut web, input),
                false => *source.get_or_insert(input) == input,
            };
            if !fits || count == MAX_INPUTS {
                return None;
            }
        }
        next += 1;
    }
    source.map(Expr::from)
}

/// A phi with the inputs of another in its block is that one.
pub(super) fn duplicate(root: Node) -> Option<Expr> {
    let (function, block) = (root.function(), root.block()?);
    let is_twin = |other: &Node| {
        *other != root
            && other.is_phi()
            && other.block() == Some(block)
            && other.values() == root.values()
            && other.flags() == root.flags()
    };
    let twin = match root.operands().find(|input| !input.is_constant()) {
        Some(input) => input.users().take(MAX_WEB).find(is_twin),
        None => function.phis(block).take(MAX_WEB).map(|it| root.at(it.value())).find(is_twin),
    };
    twin.map(Expr::from)
}

/// Whether the block of `phi` is no loop header, and has a place for other instructions.
fn is_plain_join(phi: Node) -> bool {
    phi.block().is_some_and(|block| {
        phi.function().insertion_point(block).is_some()
            && !phi.function().edges_into(block).iter().any(|&edge| phi.is_back_edge(edge))
    })
}

/// A phi of zero extensions and constants is the extension of a narrow phi.
pub(super) fn of_extensions(root: Node) -> Option<Expr> {
    let (block, unsigned) = (root.block()?, Signedness::Unsigned);
    let ty = root.operands().find(|it| !it.is_constant())?.cast(CastOp::ZExt)?.ty();
    let is_free = |input: Node| input.is_constant() || input.has_one_use();
    let pays = match ty {
        Type::I1 => root.function().insertion_point(block).is_some(),
        _ => ty.is_int() && is_worth_narrowing(root.ty(), ty) && is_plain_join(root),
    };
    if !pays || !root.operands().all(is_free) {
        return None;
    }
    let inputs = root.operands().map(|it| unextended(it, ty, unsigned)).collect::<Option<_>>()?;
    Some(resize(phi(block, ty, inputs), root.ty(), unsigned, Flags::empty()))
}

/// A phi of `x op y` and `x op z` is `x op` a phi of `y` and `z`.
pub(super) fn common_operation(root: Node) -> Option<Expr> {
    let &[first, second, ..] = root.values() else { return None };
    let first = root.at(first);
    let index = sole_difference(first, root.at(second))?;
    let is_alike = |input: Node| input == first || sole_difference(first, input) == Some(index);
    // A phi of addresses of slots would keep them in memory.
    let is_slot = |input: Node| matches!(input.operand(index).op(), Some(Op::Alloca { .. }));
    if !root.operands().all(|it| is_alike(it) && it.has_one_use() && !is_slot(it))
        || !is_plain_join(root)
    {
        return None;
    }
    let flags = root.operands().fold(Flags::all(), |flags, input| flags & input.flags());
    let inputs = root.operands().map(|input| input.operand(index).into()).collect();
    Some(rebuilt(first, index, phi(root.block()?, first.operand(index).ty(), inputs)).with(flags))
}

/// An operation with a constant on a phi is a phi of the results, if all but one of those simplify.
pub(super) fn into_phi(root: Node) -> Option<Expr> {
    let source =
        Some(root.operand(0)).filter(|it| it.is_phi() && it.values().len() <= MAX_INPUTS)?;
    let is_test = root.ty() == Type::I1;
    let is_promising = |input: Node| {
        input.is_constant() || is_test && (input.extension().is_some() || is_three_way(input))
    };
    if !(is_test || source.has_one_use())
        || !root.operands().skip(1).all(Node::is_constant)
        || !source.operands().any(is_promising)
    {
        return None;
    }
    let (function, block) = (root.function(), source.block()?);
    let mut may_copy =
        source.has_one_use() && root.block() == Some(block) && root.extension().is_none();
    // The step of a counter never simplifies.
    if !is_plain_join(source) && source.operands().any(|it| it.any_binary().is_some()) {
        return None;
    }
    let mut inputs = Vec::new();
    for (edge, input) in function.phi_inputs(source.inst()?) {
        let input = root.at(input);
        let is_jump =
            function.op(function.terminator(edge.from)) == Op::Jump && root.can_run(edge.from);
        inputs.push(match root.simplified_with(input) {
            Some(simplified) => simplified,
            None if root.icmp_int().is_some() && is_three_way(input) && is_jump => {
                rebuilt(root, 0, input)
            }
            None if may_copy && is_jump && !root.is_back_edge(edge) => {
                may_copy = false;
                rebuilt(root, 0, input).with(root.flags())
            }
            None => return None,
        });
    }
    Some(phi(block, root.ty(), inputs))
}

/// A `select` whose condition is a phi of constants is a phi of its arms.
pub(super) fn select_by_edge(root: Node) -> Option<Expr> {
    let (condition, x, y) = root.select().filter(|it| it.0.is_phi())?;
    let block = condition.block().filter(|_| condition.values().len() <= MAX_INPUTS)?;
    let is_local_phi = |arm: Node| arm.is_phi() && arm.block() == Some(block);
    let is_available = |arm: Node| {
        is_local_phi(arm)
            || arm.block().is_none_or(|home| home != block && root.dominates(home, block))
    };
    if !is_available(x) || !is_available(y) || !is_plain_join(condition) {
        return None;
    }
    let input = |(slot, outcome): (usize, Node)| {
        let arm = if outcome.int()?.is_one() { x } else { y };
        Some(if is_local_phi(arm) { arm.operand(slot) } else { arm }.into())
    };
    Some(phi(block, root.ty(), condition.operands().enumerate().map(input).collect::<Option<_>>()?))
}
