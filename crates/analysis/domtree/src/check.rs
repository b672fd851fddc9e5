//! Compares a tree with the answer of `petgraph`, which uses another algorithm.

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Cfg, Function};
use petgraph::algo::dominators::simple_fast;

use crate::DomTree;

/// A block about which a tree is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the dominator tree is stale at {0:?}")]
pub struct Mismatch(pub Block);

impl DomTree {
    /// Checks parents, child lists and queries against an independent computation.
    pub fn check(&self, function: &Function) -> Result<(), Mismatch> {
        let entry = function.entry();
        let truth = simple_fast(Cfg(function), entry);
        let mut listed = vec![false; function.block_capacity()];
        for block in self.preorder(entry) {
            listed[block.index()] = true;
        }
        let is_right = |block: Block| {
            let parent = truth.immediate_dominator(block);
            let is_reachable = block == entry || parent.is_some();
            let grandparent = self.idom(block).and_then(|parent| self.idom(parent));
            // If no edge into a block passes by its parent, all that the tree says is true.
            let is_loosely =
                |own| function.predecessors(block).all(|source| self.dominates(own, source));
            (self.idom(block) == parent
                || !self.is_exact() && self.idom(block).is_some_and(is_loosely))
                && self.is_reachable(block) == is_reachable
                && listed[block.index()] == is_reachable
                && grandparent.is_none_or(|above| {
                    self.dominates(above, block) && !self.dominates(block, above)
                })
        };
        let wrong = (0..listed.len()).map(Block::from_index).find(|&block| !is_right(block));
        wrong.map_or(Ok(()), |block| Err(Mismatch(block)))
    }
}
