//! A dominator tree that is updated in place.
//!
//! A fresh tree answers [`DomTree::dominates`] with an interval test. Renumbering the intervals
//! after each edit would cost the whole function, so an edited tree answers from a link-cut tree
//! in logarithmic time, and renumbers only once enough queries have come in to pay for it.

mod check;
mod crowded;
mod link_cut;
mod reducible;
mod solver;
mod update;
mod values;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::iter;

use gyre_ir::entity::{Entity, SideTable};
use gyre_ir::{Block, Function};

pub use check::Mismatch;

use link_cut::LinkCut;
use reducible::Sweep;
use solver::Solver;

/// Most queries are about blocks this close to each other, and a walk answers those soonest.
const NEAR: usize = 6;
/// A query of the link-cut tree costs about as much as numbering this many blocks.
const BLOCKS_PER_QUERY: usize = 32;

#[derive(Clone, Default)]
struct Node {
    is_reachable: bool,
    parent: Option<Block>,
    first_child: Option<Block>,
    previous_sibling: Option<Block>,
    next_sibling: Option<Block>,
    /// The preorder numbers of this block and of its last descendant.
    interval: Cell<(u32, u32)>,
}

impl Node {
    #[inline]
    fn encloses(&self, other: &Self) -> bool {
        let (first, last) = self.interval.get();
        (first..=last).contains(&other.interval.get().0)
    }
}

/// Which blocks lie on every path from the entry to which others.
#[derive(Default)]
pub struct DomTree {
    root: Option<Block>,
    nodes: SideTable<Block, Node>,
    /// How many more queries go to `paths` before the intervals are renewed. Zero if they are current.
    slow_queries_left: Cell<usize>,
    /// Mirrors the parent links, as they were when [`Self::paths`] was last asked for.
    paths: RefCell<LinkCut>,
    /// An upper bound on the number of blocks.
    capacity: usize,
    /// See [`Self::is_exact`].
    is_loose: bool,
    /// Its order is empty once the tree has been updated.
    sweep: Sweep,
    is_acyclic: bool,
    solver: Solver,
    region: update::Region,
}

impl DomTree {
    /// The tree of `function`.
    pub fn new(function: &Function) -> Self {
        let mut tree = Self::default();
        tree.recompute(function);
        tree
    }

    /// Becomes the tree of `function`, keeping its buffers.
    pub fn recompute(&mut self, function: &Function) {
        (self.root, self.is_loose) = (Some(function.entry()), false);
        self.capacity = function.block_capacity();
        self.paths.get_mut().clear();
        let is_swept = self.sweep.run(function).is_some();
        self.is_acyclic = is_swept && self.sweep.retreating.is_empty();
        if is_swept {
            self.adopt_sweep();
        }
        if !(is_swept && self.sweep.retreating.iter().all(|&(from, to)| self.dominates(to, from))) {
            self.solve(function);
        }
    }

    /// Links and numbers the blocks. A parent has a lower rank than its children.
    fn adopt_sweep(&mut self) {
        self.nodes.reset(self.capacity);
        self.slow_queries_left.set(0);
        let Sweep { order, parents, .. } = &self.sweep;
        let (nodes, ranks) = (&mut self.nodes, 1..order.len());
        // At first an interval says how far before its parent's it ends, and how long it is.
        for rank in ranks.clone().rev() {
            let (block, parent) = (order[rank], order[parents[rank] as usize]);
            let size = nodes[block].interval.get().1 + 1;
            let after = &mut nodes[parent].interval.get_mut().1;
            let after = std::mem::replace(after, *after + size);
            nodes[block].interval.set((after, size - 1));
            add_child(nodes, parent, block);
        }
        nodes[order[0]].is_reachable = true;
        for rank in ranks {
            let end = nodes[order[parents[rank] as usize]].interval.get().1;
            let interval = nodes[order[rank]].interval.get_mut();
            *interval = (end - interval.0 - interval.1, end - interval.0);
        }
    }

    fn solve(&mut self, function: &Function) {
        self.nodes.reset(self.capacity);
        self.nodes[function.entry()].is_reachable = true;
        self.solver.reset(self.capacity);
        for block in function.blocks() {
            for successor in function.successors(block).iter().rev() {
                self.solver.add_edge(block.index(), successor.index());
            }
        }
        self.solver.solve(function.entry().index());
        for position in (0..self.solver.answer_count()).rev() {
            let (block, parent) = self.solver.answer(position);
            add_child(&mut self.nodes, Block::from_index(parent), Block::from_index(block));
        }
        self.renumber();
    }

    /// The reachable blocks, each before its successors except along an edge that closes a cycle.
    ///
    /// It costs nothing until the tree is updated.
    pub fn reverse_postorder(&self, function: &Function) -> Cow<'_, [Block]> {
        match self.sweep.order.is_empty() {
            false => Cow::Borrowed(&self.sweep.order),
            true => Cow::Owned(Sweep::order_of(function)),
        }
    }

    /// Whether the function had no cycle when the tree was computed, and no edge has changed since.
    pub fn is_known_acyclic(&self) -> bool {
        self.is_acyclic && !self.sweep.order.is_empty()
    }

    /// Whether some path leads from the entry to `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].is_reachable
    }

    /// The closest strict dominator; `None` for the entry and for unreachable blocks.
    #[inline]
    pub fn idom(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// `block`, then its dominators, closest first.
    #[inline]
    pub fn ancestors(&self, block: Block) -> impl Iterator<Item = Block> + Clone {
        iter::successors(Some(block), |&block| self.idom(block))
    }

    /// The blocks whose immediate dominator is `block`.
    #[inline]
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> + Clone {
        iter::successors(self.nodes[block].first_child, |&child| self.nodes[child].next_sibling)
    }

    /// The blocks that `top` dominates, each after its dominators.
    pub fn preorder(&self, top: Block) -> impl Iterator<Item = Block> + Clone {
        iter::successors(Some(top), move |&block| {
            self.nodes[block].first_child.or_else(|| {
                let below_top = self.ancestors(block).take_while(|&above| above != top);
                below_top.filter_map(|above| self.nodes[above].next_sibling).next()
            })
        })
    }

    /// Whether every path from the entry to `block` passes `dominator`.
    ///
    /// A block dominates itself, and every block dominates one that is unreachable.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let (upper, lower) = (&self.nodes[dominator], &self.nodes[block]);
        if dominator == block || !lower.is_reachable || lower.parent == Some(dominator) {
            return true;
        }
        if !upper.is_reachable || upper.parent == Some(block) {
            return false;
        }
        match self.slow_queries_left.get() {
            0 => upper.encloses(lower),
            _ => self.dominates_after_edit(dominator, block),
        }
    }

    fn dominates_after_edit(&self, dominator: Block, block: Block) -> bool {
        match self.near_ancestor(dominator, block) {
            Some(common) => common == dominator,
            None if self.has_intervals() => self.nodes[dominator].encloses(&self.nodes[block]),
            None => self.paths().common_ancestor(dominator, block) == dominator,
        }
    }

    /// The closest block that dominates both, if it is near each.
    fn near_ancestor(&self, first: Block, second: Block) -> Option<Block> {
        let mut above = [None; NEAR];
        for (slot, block) in above.iter_mut().zip(self.ancestors(first)) {
            if block == second {
                return Some(block);
            }
            *slot = Some(block);
        }
        self.ancestors(second).take(NEAR).find(|&block| above.contains(&Some(block)))
    }

    /// The block without a parent above `block`. During an update there are several.
    fn root_above(&self, block: Block) -> Block {
        let near = self.ancestors(block).take(4 * NEAR).find(|&it| self.idom(it).is_none());
        near.unwrap_or_else(|| self.paths().root(block))
    }

    /// The closest block that dominates both, which must be reachable.
    pub fn common_dominator(&self, first: Block, second: Block) -> Block {
        debug_assert!(self.is_reachable(first) && self.is_reachable(second));
        let near = if first == second { Some(first) } else { self.near_ancestor(first, second) };
        near.unwrap_or_else(|| self.paths().common_ancestor(first, second))
    }

    /// Counts one query, and says whether the intervals may answer it.
    #[inline]
    fn has_intervals(&self) -> bool {
        match self.slow_queries_left.get() {
            0 => {}
            1 => self.renumber(),
            left => self.slow_queries_left.set(left - 1),
        }
        self.slow_queries_left.get() == 0
    }

    fn renumber(&self) {
        self.slow_queries_left.set(0);
        let (mut next, mut number) = (self.root, 0);
        while let Some(block) = next {
            number += 1;
            self.nodes[block].interval.set((number, number));
            next = self.nodes[block].first_child.or_else(|| {
                self.ancestors(block).find_map(|finished| {
                    let node = &self.nodes[finished];
                    node.interval.set((node.interval.get().0, number));
                    node.next_sibling
                })
            });
        }
    }

    fn paths(&self) -> std::cell::RefMut<'_, LinkCut> {
        let mut paths = self.paths.borrow_mut();
        paths.catch_up(self.capacity, |block| self.idom(block));
        paths
    }

    /// Puts `block`, which has no parent, below `parent` with all that it dominates.
    fn attach(&mut self, block: Block, parent: Block) {
        self.paths.get_mut().note_move(block);
        self.sweep.order.clear();
        add_child(&mut self.nodes, parent, block);
        self.capacity = self.capacity.max(block.index() + 1);
        self.slow_queries_left.set(self.capacity / BLOCKS_PER_QUERY + 1);
    }

    /// Cuts `block`, with all that it dominates, from its parent.
    fn detach(&mut self, block: Block) {
        let Node { parent: Some(parent), previous_sibling, next_sibling, .. } = self.nodes[block]
        else {
            return;
        };
        self.paths.get_mut().note_move(block);
        self.nodes[block].parent = None;
        match previous_sibling {
            Some(previous) => self.nodes[previous].next_sibling = next_sibling,
            None => self.nodes[parent].first_child = next_sibling,
        }
        if let Some(next) = next_sibling {
            self.nodes[next].previous_sibling = previous_sibling;
        }
    }
}

/// Links a block that has no parent below `parent`, ahead of its other children.
#[inline]
fn add_child(nodes: &mut SideTable<Block, Node>, parent: Block, child: Block) {
    let next = nodes[parent].first_child.replace(child);
    if let Some(next) = next {
        nodes[next].previous_sibling = Some(child);
    }
    let node = &mut nodes[child];
    (node.is_reachable, node.parent) = (true, Some(parent));
    (node.previous_sibling, node.next_sibling) = (None, next);
}
