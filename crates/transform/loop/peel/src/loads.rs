//! Invariant loads that stay in a loop only because an earlier check might fail first.
//!
//! Once one iteration has got past such a load, it cannot trap, as long as nothing frees memory.

use gyre_ir::hash::Set;
use gyre_ir::{Block, Effects, Inst, Op, Value};
use gyre_loop_copy::CopyableLoop;
use gyre_scev::Scev;

/// Whether peeling one iteration would let a load be hoisted on which an exit depends.
pub(crate) fn would_be_safe(scev: &Scev, copyable: &CopyableLoop) -> bool {
    let (function, view) = (scev.function, scev.view(copyable.id));
    let is_failure = |exit: Block| function.op(function.terminator(exit)) == Op::Unreachable;
    let mut checks = view.exit_edges().filter(|edge| edge.from != copyable.latch);
    if checks.clone().next().is_none()
        || !checks.all(|edge| is_failure(function.target(edge)))
        || view.insts().any(|inst| function.effects(inst).intersects(Effects::CLOBBER))
    {
        return false;
    }
    let is_held_back = |inst: Inst, block: Block| match (function.op(inst), function.operands(inst))
    {
        (Op::Load(_), &[address]) => {
            view.is_invariant(address)
                && !is_always_there(scev, address)
                && block != copyable.header
                && scev.dominators.dominates(block, copyable.latch)
        }
        _ => false,
    };
    let mut dependent = Set::<Value>::default();
    for block in view.ordered_blocks() {
        for inst in function.insts(block) {
            if is_held_back(inst, block)
                || function.operands(inst).iter().any(|it| dependent.contains(it))
            {
                dependent.insert(inst.value());
            }
        }
    }
    view.exiting_blocks().any(|block| dependent.contains(&function.terminator(block).value()))
}

/// Whether `address` is that of a variable, whose load can be hoisted as it is.
fn is_always_there(scev: &Scev, address: Value) -> bool {
    scev.function.as_global(address).is_some()
        || matches!(scev.function.as_op(address), Some((Op::Alloca { .. }, _)))
}
