//! Blocks that a great many edges lead to.
//!
//! Thousands of loops may share one block that reports a failed check, or one landing pad. Its
//! immediate dominator depends on all those edges, so keeping that exact would make each edit cost
//! the function. An update therefore leaves it, and the joins that it leads to, below a block that
//! does dominate them, even if a closer one does too. No dominator that the tree has shown is lost.
//!
//! The editor allows this only for blocks that are in no cycle and are no exit of a loop. A loop is
//! entered at its header alone, so the tree stays exact from there to its exits.

use gyre_ir::{Block, Function};

use crate::DomTree;

/// A block with more edges into it is crowded.
const MOST_EDGES: usize = 64;

/// The blocks that one update may leave loose.
#[derive(Clone, Copy)]
pub(crate) struct Leeway<'a> {
    pub(crate) function: &'a Function<'a>,
    pub(crate) may_be_loose: &'a dyn Fn(Block) -> bool,
}

impl Leeway<'_> {
    #[inline]
    pub(crate) fn is_crowded(self, block: Block) -> bool {
        self.function.edges_into(block).len() > MOST_EDGES && (self.may_be_loose)(block)
    }
}

impl DomTree {
    /// Whether each block is below its closest dominator. That is so except after some edits within
    /// loops, and [`Self::recompute`] restores it. Whatever the tree says dominates does either way.
    pub fn is_exact(&self) -> bool {
        !self.is_loose
    }

    /// Whether `block` is crowded, and may stay where it is since some edge still leads to it.
    pub(crate) fn may_stay(&self, leeway: Leeway, block: Block) -> bool {
        leeway.is_crowded(block)
            && self.is_reachable(block)
            && leeway.function.predecessors(block).any(|source| self.is_reachable(source))
    }
}
