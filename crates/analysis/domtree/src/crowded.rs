//! Blocks that a great many edges lead to, and after which the function soon ends.
//!
//! Thousands of loops may share one block that reports a failed check. Its immediate dominator
//! depends on all those edges, so keeping that exact would make each edit cost the function. An
//! update therefore leaves it below a block that does dominate it, even if a closer one does too.
//! No loop follows it, so nothing that a loop pass needs is lost.

use gyre_ir::{Block, Function};

use crate::DomTree;

/// A block with more edges into it is crowded.
const MOST_EDGES: usize = 64;
/// How many blocks all the paths from an ending may have together.
const MOST_BLOCKS: usize = 32;

/// Whether every path from `block` soon leaves the function.
pub(crate) fn is_ending(function: &Function, block: Block) -> bool {
    let (mut paths, mut next) = (vec![block], 0);
    while let Some(&block) = paths.get(next).filter(|_| paths.len() <= MOST_BLOCKS) {
        paths.extend(function.successors(block).iter().take(MOST_BLOCKS));
        next += 1;
    }
    next == paths.len()
}

#[inline]
pub(crate) fn is_crowded(function: &Function, block: Block) -> bool {
    function.edges_into(block).len() > MOST_EDGES && is_ending(function, block)
}

impl DomTree {
    /// Whether each block is below its closest dominator. That is so except after some edits within
    /// loops, and [`Self::recompute`] restores it. Whatever the tree says dominates does either way.
    pub fn is_exact(&self) -> bool {
        !self.is_loose
    }

    /// Whether `block` is crowded, and may stay where it is since some edge still leads to it.
    pub(crate) fn may_stay(&self, function: &Function, block: Block) -> bool {
        is_crowded(function, block)
            && self.is_reachable(block)
            && function.predecessors(block).any(|source| self.is_reachable(source))
    }
}
