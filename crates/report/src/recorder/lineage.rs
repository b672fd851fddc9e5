//! Which loop of the input each later loop stands for.
//!
//! A loop keeps its id when rotation gives it another header. A copy has a new id, and is traced
//! through the block that its header was copied from. Run-time unrolling may leave the old id to
//! the remainder, so a loop and its copies are never told apart.

use gyre_ir::Block;
use gyre_ir::hash::Map;
use gyre_loopinfo::Loop;

gyre_ir::entity! {
    /// A loop with all its copies.
    pub struct Family;
}

#[derive(Default)]
pub(super) struct Lineage {
    by_loop: Map<Loop, Family>,
    /// Every block that has been seen as a header.
    by_header: Map<Block, Family>,
    originals: Map<Block, Block>,
}

impl Lineage {
    /// Takes note of copies, each with its original.
    pub(super) fn add_copies(&mut self, copies: Vec<(Block, Block)>) {
        self.originals.extend(copies);
    }

    /// Returns whether the loop is new.
    pub(super) fn insert(&mut self, id: Loop, header: Block, family: Family) -> bool {
        self.by_header.insert(header, family);
        self.by_loop.insert(id, family).is_none()
    }

    /// The family of a loop that has or had this header, unless it is the first of its own.
    pub(super) fn find(&self, id: Loop, header: Block) -> Option<Family> {
        let original = |block: &Block| self.originals.get(block).copied();
        let mut ancestors = std::iter::successors(original(&header), original);
        self.by_loop.get(&id).or_else(|| ancestors.find_map(|it| self.by_header.get(&it))).copied()
    }
}
