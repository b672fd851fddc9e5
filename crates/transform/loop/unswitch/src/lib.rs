//! The passes that take decisions out of loops.
//!
//! - [`LoopUnswitch`] decides before a loop what is the same in every iteration.
//! - [`LoopSplit`] gives each state of a loop, and each run of a cursor, a loop of its own.

mod split;
mod unswitch;

pub use split::LoopSplit;
pub use unswitch::LoopUnswitch;

use gyre_ir::Block;
use gyre_loop_copy::{CopyableLoop, Uncopyable};
use gyre_loopinfo::LoopView;

/// Why neither pass copies a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Unfit {
    /// No pass may copy it.
    #[error(transparent)]
    Uncopyable(#[from] Uncopyable),
    /// Threads that decide differently would no longer run it together.
    #[error("the loop has a convergent call")]
    Convergent,
}

fn copyable(view: LoopView) -> Result<CopyableLoop, Unfit> {
    let copyable = CopyableLoop::of(view)?;
    if copyable.summary.is_convergent() { Err(Unfit::Convergent) } else { Ok(copyable) }
}

/// The one block of the loop that `block` leads to, if it has only one edge that stays inside.
fn only_way_on(view: LoopView, block: Block) -> Option<Block> {
    let mut inside =
        view.function.successors(block).iter().copied().filter(|&it| view.contains(it));
    inside.next().filter(|_| inside.next().is_none())
}
