//! Blocks that a great many edges lead to, and after which the function soon ends.
//!
//! Thousands of loops may share one block that reports a failed check. Its immediate dominator
//! depends on all those edges, so keeping that exact would make each edit cost the function. An
//! update therefore leaves it below a block that does dominate it, even if a closer one does too.
//! No loop follows such a block, and the editor rules out the exits of loops, so no loop pass puts
//! anything into it.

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

/// The endings that one update may leave loose.
#[derive(Clone, Copy)]
pub(crate) struct Endings<'a> {
    pub(crate) function: &'a Function<'a>,
    pub(crate) may_be_loose: &'a dyn Fn(Block) -> bool,
}

impl Endings<'_> {
    pub(crate) fn has(self, block: Block) -> bool {
        (self.may_be_loose)(block) && is_ending(self.function, block)
    }

    #[inline]
    pub(crate) fn is_crowded(self, block: Block) -> bool {
        self.function.edges_into(block).len() > MOST_EDGES && self.has(block)
    }
}

impl DomTree {
    /// Whether each block is below its closest dominator. That is so except after some edits within
    /// loops, and [`Self::recompute`] restores it. Whatever the tree says dominates does either way.
    pub fn is_exact(&self) -> bool {
        !self.is_loose
    }

    /// Whether `block` is crowded, and may stay where it is since some edge still leads to it.
    pub(crate) fn may_stay(&self, endings: Endings, block: Block) -> bool {
        endings.is_crowded(block)
            && self.is_reachable(block)
            && endings.function.predecessors(block).any(|source| self.is_reachable(source))
    }
}
