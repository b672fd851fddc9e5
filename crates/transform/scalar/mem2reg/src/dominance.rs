//! The dominator tree laid out on a line, with dominance frontiers.

use std::iter;
use std::ops::Range;

use gyre_domtree::DomTree;
use gyre_edit::{Edit, Editor};
use gyre_ir::entity::SideTable;
use gyre_ir::{Block, Function};
use smallvec::SmallVec;

#[derive(Default)]
pub(crate) struct Dominance {
    /// The preorder numbers of the blocks that each dominates. Empty for an unreachable one.
    spans: SideTable<Block, Range<u32>>,
    /// Each block's frontier, as a linked list in `entries`.
    frontiers: SideTable<Block, Option<u32>>,
    entries: Vec<(Block, Option<u32>)>,
}

impl Dominance {
    /// It is worked out on the first call, since many functions use no slot outside their entry.
    #[inline]
    pub(crate) fn of(&mut self, editor: &Editor) -> &Self {
        if self.span(editor.function().entry()).is_empty() {
            *self = Self::new(editor.function(), editor.dominators());
        }
        self
    }

    fn new(function: &Function, tree: &DomTree) -> Self {
        let (mut this, count) = (Self::default(), function.block_capacity());
        this.spans.reset(count);
        this.frontiers.reset(count);
        this.entries.reserve(2 * count);
        let mut order = SmallVec::<[Block; 32]>::with_capacity(count);
        for block in tree.preorder(function.entry()) {
            order.push(block);
        }
        for (number, &block) in order.iter().enumerate().rev() {
            let end = this.spans[block].end.max(number as u32 + 1);
            this.spans[block] = number as u32..end;
            if let Some(parent) = tree.idom(block) {
                this.spans[parent].end = this.spans[parent].end.max(end);
            }
        }
        for &join in order.iter().filter(|&&block| function.edges_into(block).len() > 1) {
            for source in function.predecessors(join).filter(|&it| tree.is_reachable(it)) {
                let below = tree.ancestors(source).take_while(|&it| Some(it) != tree.idom(join));
                below.take_while(|&block| this.add_to_frontier(block, join)).count();
            }
        }
        this
    }

    /// Returns whether `join` is new there.
    #[inline]
    fn add_to_frontier(&mut self, block: Block, join: Block) -> bool {
        let is_new = self.frontier(block).next() != Some(join);
        if is_new {
            let rest = self.frontiers[block].replace(self.entries.len() as u32);
            self.entries.push((join, rest));
        }
        is_new
    }

    #[inline]
    pub(crate) fn span(&self, block: Block) -> Range<u32> {
        self.spans[block].clone()
    }

    /// The blocks where the dominance of `block` ends.
    #[inline]
    pub(crate) fn frontier(&self, block: Block) -> impl Iterator<Item = Block> {
        let entry = |index: Option<u32>| index.map(|index| self.entries[index as usize]);
        iter::successors(entry(self.frontiers[block]), move |it| entry(it.1)).map(|it| it.0)
    }
}
