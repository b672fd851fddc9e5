//! Sleator and Tarjan's link-cut trees: ancestor queries on a forest whose subtrees move.
//!
//! The forest is split into downward paths, each kept as a splay tree ordered by depth. Every
//! operation takes amortized logarithmic time.

use gyre_ir::Block;
use gyre_ir::entity::{Entity, Scratch, SideTable};

use crate::BLOCKS_PER_QUERY;

const SHALLOWER: usize = 0;
const DEEPER: usize = 1;

#[derive(Clone, Copy, Default)]
struct Node {
    /// The parent in the splay tree or, for a splay tree's root, the forest parent of its path.
    up: Option<Block>,
    children: [Option<Block>; 2],
}

#[derive(Default)]
pub(crate) struct LinkCut {
    nodes: SideTable<Block, Node>,
    is_built: bool,
    /// The blocks that have another parent by now, or none.
    moved: Scratch<Block>,
}

impl LinkCut {
    pub(crate) fn clear(&mut self) {
        self.is_built = false;
    }

    /// Notes that the parent of `block` has changed. Nothing is done about it before a query.
    #[inline]
    pub(crate) fn note_move(&mut self, block: Block) {
        if self.is_built {
            self.moved.insert(block);
        }
    }

    /// Takes on the present parent of each of `count` blocks.
    pub(crate) fn catch_up(&mut self, count: usize, parent: impl Fn(Block) -> Option<Block>) {
        let mut moved = std::mem::take(&mut self.moved);
        if self.is_built && moved.keys().len() * BLOCKS_PER_QUERY < count {
            for &block in moved.keys().iter() {
                self.cut(block);
            }
            for &block in moved.keys() {
                if let Some(parent) = parent(block) {
                    self.link(block, parent);
                }
            }
        } else if !(self.is_built && moved.keys().is_empty()) {
            // Every path starts out one block long.
            self.nodes.reset(count);
            for it in (0..count).map(Block::from_index) {
                self.nodes[it].up = parent(it);
            }
        }
        moved.clear();
        (self.moved, self.is_built) = (moved, true);
    }

    /// Makes `root`, the root of its tree, a child of `parent`.
    fn link(&mut self, root: Block, parent: Block) {
        self.expose(root);
        self.expose(parent);
        self.nodes[root].up = Some(parent);
    }

    /// Makes `block` the root of a tree of its own descendants.
    fn cut(&mut self, block: Block) {
        self.expose(block);
        if let Some(above) = self.nodes[block].children[SHALLOWER].take() {
            self.nodes[above].up = None;
        }
    }

    pub(crate) fn root(&mut self, block: Block) -> Block {
        self.expose(block);
        let mut root = block;
        while let Some(above) = self.nodes[root].children[SHALLOWER] {
            root = above;
        }
        self.splay(root);
        root
    }

    /// The deepest common ancestor of two blocks of one tree.
    pub(crate) fn common_ancestor(&mut self, first: Block, second: Block) -> Block {
        self.expose(first);
        self.expose(second)
    }

    /// Makes one path from the root to `block`, and returns where it left the root's old path.
    fn expose(&mut self, block: Block) -> Block {
        let (mut current, mut below) = (block, None);
        loop {
            self.splay(current);
            self.nodes[current].children[DEEPER] = below;
            let Some(above) = self.nodes[current].up else { break };
            (current, below) = (above, Some(current));
        }
        self.splay(block);
        current
    }

    /// The parent of `block` in its splay tree, and which child of it `block` is.
    fn splay_parent(&self, block: Block) -> Option<(Block, usize)> {
        let parent = self.nodes[block].up?;
        let side = self.nodes[parent].children.iter().position(|&child| child == Some(block))?;
        Some((parent, side))
    }

    fn splay(&mut self, block: Block) {
        while let Some((parent, side)) = self.splay_parent(block) {
            if let Some((_, parent_side)) = self.splay_parent(parent) {
                self.rotate(if side == parent_side { parent } else { block });
            }
            self.rotate(block);
        }
    }

    fn rotate(&mut self, block: Block) {
        let (parent, side) = self.splay_parent(block).expect("only a child is rotated");
        if let Some((grandparent, parent_side)) = self.splay_parent(parent) {
            self.nodes[grandparent].children[parent_side] = Some(block);
        }
        self.nodes[block].up = self.nodes[parent].up.replace(block);
        let middle = self.nodes[block].children[1 - side].replace(parent);
        self.nodes[parent].children[side] = middle;
        if let Some(middle) = middle {
            self.nodes[middle].up = Some(parent);
        }
    }
}
