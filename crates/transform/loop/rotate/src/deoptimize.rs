//! Tells exits that can only end in `llvm.experimental.deoptimize` from normal ones.

use gyre_ir::hash::Set;
use gyre_ir::{Block, Function, Intrinsic};
use gyre_loopinfo::LoopView;

/// An exit that leads to more blocks than this is normal, so that no loop costs its whole function.
const MOST_BLOCKS: usize = 1024;

/// Whether every edge that leaves the loop from `block`, which is exiting, deoptimizes.
pub fn leaves_only_to_deoptimize(view: LoopView, block: Block) -> bool {
    let function = view.function;
    function.module().may_call(Intrinsic::Deoptimize)
        && view.exit_edges_from(block).all(|edge| deoptimizes(function, function.target(edge)))
}

pub(crate) fn has_normal_exit(view: LoopView) -> bool {
    view.exit_blocks().any(|exit| !deoptimizes(view.function, exit))
}

/// Whether some path from `start` ends, and all that do end by deoptimizing.
fn deoptimizes(function: &Function, start: Block) -> bool {
    let mut seen = Set::from_iter([start]);
    let mut pending = vec![start];
    let mut ends = false;
    while let Some(block) = pending.pop() {
        let successors = function.successors(block);
        if seen.len() > MOST_BLOCKS
            || successors.is_empty() && !ends_by_deoptimizing(function, block)
        {
            return false;
        }
        ends |= successors.is_empty();
        pending.extend(successors.iter().filter(|&&successor| seen.insert(successor)));
    }
    ends
}

fn ends_by_deoptimizing(function: &Function, block: Block) -> bool {
    let backward =
        std::iter::successors(function.last_inst(block), |&it| function.previous_inst(it));
    let before_return = backward.filter(|&inst| !function.op(inst).is_debug()).nth(1);
    before_return.is_some_and(|call| function.intrinsic(call) == Some(Intrinsic::Deoptimize))
}
