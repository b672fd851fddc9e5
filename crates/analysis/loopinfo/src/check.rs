//! Compares a forest that has been through edits with a fresh one.

use gyre_domtree::DomTree;
use gyre_ir::entity::Entity;
use gyre_ir::{Block, Function};

use crate::{Loop, LoopForest};

/// A block about whose loop a forest is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the loop forest is stale at {0:?}")]
pub struct Mismatch(pub Block);

impl LoopForest {
    /// Checks membership, nesting, and the lists of blocks and children.
    pub fn check(&self, function: &Function) -> Result<(), Mismatch> {
        let fresh = Self::new(function, &DomTree::new(function));
        let mut blocks = (0..function.block_capacity()).map(Block::from_index);
        let wrong_block = blocks.find(|&block| self.describe(block) != fresh.describe(block));
        let wrong_loop = || self.iter().find(|&id| !self.is_linked(id)).map(|id| self.header(id));
        let overlooked = fresh.may_be_irreducible && !self.may_be_irreducible
            || fresh.outermost.len() != self.outermost.len();
        let wrong = wrong_block.or_else(wrong_loop).or(overlooked.then(|| function.entry()));
        wrong.map_or(Ok(()), |block| Err(Mismatch(block)))
    }

    /// The innermost loop of `block`, in terms that do not depend on ids.
    fn describe(&self, block: Block) -> Option<impl PartialEq + use<>> {
        let id = self.loop_of(block)?;
        let data = &self.loops[id];
        let is_listed =
            data.own_blocks.get(self.membership[block].position as usize) == Some(&block);
        let sizes = (data.own_blocks.len(), data.children.len());
        Some((
            data.header,
            data.parent.map(|parent| self.header(parent)),
            data.depth,
            sizes,
            is_listed,
        ))
    }

    fn is_linked(&self, id: Loop) -> bool {
        let siblings = self.children(self.parent(id));
        self.headed_by(self.header(id)) == Some(id)
            && siblings.get(self.loops[id].position as usize) == Some(&id)
    }
}
