//! The tree of a reducible function, in one sweep.
//!
//! Without the edges that close cycles, a function is acyclic. In reverse postorder, each block then
//! comes after its predecessors, and its immediate dominator is their closest common one. If each
//! edge that was left out leads to a dominator of its source, it opens no new way to any block, and
//! that tree is the function's. Otherwise, or if the tree is too deep to climb, the solver takes over.

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Function};

/// How many parents may be climbed for each edge, on average.
const STEPS_PER_EDGE: usize = 24;
const UNSEEN: u32 = u32::MAX;

/// The reachable blocks in reverse postorder. The other lists know a block by its rank in that.
#[derive(Default)]
pub(crate) struct Sweep {
    pub(crate) order: Vec<Block>,
    /// The rank of each block, by its index.
    ranks: Vec<u32>,
    pub(crate) parents: Vec<u32>,
    /// The source and target of each edge that leads to no later block.
    pub(crate) retreating: Vec<(Block, Block)>,
    stack: Vec<(Block, u32)>,
}

impl Sweep {
    pub(crate) fn order_of(function: &Function) -> Vec<Block> {
        let mut sweep = Self::default();
        sweep.rank(function);
        sweep.order
    }

    /// Orders the blocks and finds their parents in the acyclic graph. `None` if that took too long.
    pub(crate) fn run(&mut self, function: &Function) -> Option<()> {
        self.rank(function);
        self.parents.clear();
        self.parents.push(0);
        self.retreating.clear();
        let mut steps = 0;
        for (rank, &block) in (0..).zip(&self.order) {
            let mut parent = UNSEEN;
            for source in function.predecessors(block) {
                steps += STEPS_PER_EDGE;
                match self.ranks[source.index()] {
                    UNSEEN => {}
                    other if other >= rank => self.retreating.push((source, block)),
                    other if parent == UNSEEN => parent = other,
                    other => parent = self.common_ancestor(parent, other, &mut steps)?,
                }
            }
            if rank > 0 {
                self.parents.push(parent);
            }
        }
        Some(())
    }

    #[inline]
    fn common_ancestor(&self, mut first: u32, mut second: u32, steps: &mut usize) -> Option<u32> {
        while first != second {
            *steps = steps.checked_sub(1)?;
            (first, second) = (first.min(second), self.parents[first.max(second) as usize]);
        }
        Some(first)
    }

    fn rank(&mut self, function: &Function) {
        self.order.clear();
        self.ranks.clear();
        self.ranks.resize(function.block_capacity(), UNSEEN);
        let enter = |block: Block| std::mem::replace(&mut self.ranks[block.index()], 0) == UNSEEN;
        function.postorder(function.entry(), &mut self.stack, enter, |it| self.order.push(it));
        self.order.reverse();
        for (rank, block) in (0..).zip(&self.order) {
            self.ranks[block.index()] = rank;
        }
    }
}
