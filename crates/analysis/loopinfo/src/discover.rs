//! Finds the loops of a whole function, or finds them again in the part that an edit has touched.
//!
//! Headers are taken in postorder, so inner loops come first. Each loop is the flood backward from
//! its back edges to its header; the flood crosses an inner loop in one step.

use std::cmp::Reverse;
use std::mem;

use gyre_domtree::DomTree;
use gyre_ir::entity::Scratch;
use gyre_ir::{Block, Function};

use crate::{Loop, LoopForest};

/// The part of a function in which loops may have changed.
#[derive(Clone, Copy)]
pub enum Region<'a> {
    /// All of it.
    Function,
    /// Blocks that are entered only at `entry`. No block outside has joined or left any loop.
    Blocks {
        /// The blocks. Unreachable ones are ignored.
        blocks: &'a Scratch<Block>,
        /// The one that edges from outside lead to.
        entry: Block,
        /// The innermost loop that contains `entry` and blocks outside the region.
        around: Option<Loop>,
    },
}

/// A loop that has been found but has no id yet. These refer to each other by position.
#[derive(Clone, Copy)]
struct Found {
    header: Block,
    parent: Option<usize>,
    /// A link toward the outermost loop found around it so far, shortened as it is followed.
    top: usize,
    id: Option<Loop>,
}

#[derive(Clone, Copy, Default)]
struct Home {
    /// The innermost of the loops that were found.
    inner: Option<u32>,
    /// The innermost of the loops that reach outside the region.
    outer: Option<Loop>,
}

/// The buffers of a search.
#[derive(Default)]
pub(crate) struct Search {
    entered: Scratch<Block>,
    /// The region's blocks in postorder.
    homes: Scratch<Block, Home>,
    found: Vec<Found>,
    stack: Vec<(Block, u32)>,
    pending: Vec<Block>,
}

impl LoopForest {
    /// Accounts for changed edges in `region` and for `dead` blocks. Only `gyre-edit` calls this.
    ///
    /// A loop keeps its id if its header is still a header, or else if one of its own blocks is.
    pub fn rediscover(
        &mut self,
        function: &Function,
        dominators: &DomTree,
        region: Region,
        dead: &[Block],
    ) {
        if matches!(region, Region::Function) && self.is_empty() && dominators.is_known_acyclic() {
            self.may_be_irreducible = false;
            return;
        }
        let mut search = mem::take(&mut self.search);
        let (entry, around) = match region {
            Region::Function => {
                self.may_be_irreducible = false;
                search.take_all(function, dominators);
                (function.entry(), None)
            }
            Region::Blocks { blocks, entry, around } => {
                search.walk(function, entry, |block| blocks.contains(block));
                (entry, around)
            }
        };
        // An edge back to the entry belongs to the loop around the region, if there is one.
        let fixed = around.map(|_| entry);
        self.may_be_irreducible |= search.find_loops(function, dominators, fixed);
        if around.is_some() {
            search.find_outer_homes(function, self, entry);
        }
        if !(self.is_empty() && search.found.is_empty()) {
            self.adopt(&mut search, fixed, dead);
        }
        self.search = search;
    }

    fn adopt(&mut self, search: &mut Search, fixed: Option<Block>, dead: &[Block]) {
        for &block in search.homes.keys().iter().chain(dead) {
            if let Some(id) = self.headed_by(block).filter(|_| Some(block) != fixed) {
                self.retire(id);
            }
        }
        for index in (0..search.found.len()).rev() {
            let Found { header, parent, .. } = search.found[index];
            let parent = parent.map_or(search.home(header).outer, |parent| search.found[parent].id);
            let is_free = |&old: &Loop| {
                let old_header = self.header(old);
                !self.exists(old) && (old_header == header || !search.is_header(old_header))
            };
            let retired = self.loop_of(header).filter(is_free);
            search.found[index].id = Some(self.enlist(retired, header, parent));
        }
        for &block in dead.iter() {
            self.assign(block, None);
        }
        for &block in search.homes.keys().iter().rev() {
            let Home { inner, outer } = search.home(block);
            self.assign(block, inner.map_or(outer, |inner| search.found[inner as usize].id));
        }
    }
}

impl Search {
    fn take_all(&mut self, function: &Function, dominators: &DomTree) {
        let order = dominators.reverse_postorder(function);
        self.homes.refill(function.block_capacity(), order.iter().rev().copied(), Home::default());
        self.found.clear();
    }

    fn home(&self, block: Block) -> Home {
        self.homes.get(block).unwrap_or_default()
    }

    fn is_header(&self, block: Block) -> bool {
        self.home(block).inner.is_some_and(|inner| self.found[inner as usize].header == block)
    }

    fn walk(&mut self, function: &Function, entry: Block, inside: impl Fn(Block) -> bool) {
        self.entered.clear();
        self.homes.clear();
        self.found.clear();
        let enter = |block| inside(block) && self.entered.insert(block);
        let finish = |block| _ = self.homes.set(block, Home::default());
        function.postorder(entry, &mut self.stack, enter, finish);
    }

    /// Finds every loop but one headed by `fixed`, and returns whether a cycle is irreducible.
    fn find_loops(
        &mut self,
        function: &Function,
        dominators: &DomTree,
        fixed: Option<Block>,
    ) -> bool {
        let mut is_irreducible = false;
        for position in 0..self.homes.keys().len() {
            let block = self.homes.keys()[position];
            for source in function.predecessors(block).filter(|_| Some(block) != fixed) {
                // Only an edge that closes a cycle leads to a block that finishes no earlier.
                if self.homes.position(source).is_some_and(|earlier| earlier <= position) {
                    let is_back_edge = dominators.dominates(block, source);
                    self.pending.extend(is_back_edge.then_some(source));
                    is_irreducible |= !is_back_edge;
                }
            }
            if !self.pending.is_empty() {
                self.flood_loop(function, block);
            }
        }
        is_irreducible
    }

    /// Makes a loop of `header` and whatever reaches the pending latches without passing it.
    fn flood_loop(&mut self, function: &Function, header: Block) {
        let index = self.found.len();
        self.found.push(Found { header, parent: None, top: index, id: None });
        let home = Home { inner: Some(index as u32), outer: None };
        self.homes.set(header, home);
        while let Some(mut block) = self.pending.pop() {
            match self.homes.get(block).map(|home| home.inner) {
                None => continue,
                Some(None) => _ = self.homes.set(block, home),
                Some(Some(inner)) => {
                    let top = self.top(inner as usize);
                    if top == index {
                        continue;
                    }
                    (self.found[top].parent, self.found[top].top) = (Some(index), index);
                    block = self.found[top].header;
                }
            }
            self.pending.extend(function.predecessors(block));
        }
    }

    fn top(&mut self, mut index: usize) -> usize {
        while self.found[index].top != index {
            self.found[index].top = self.found[self.found[index].top].top;
            index = self.found[index].top;
        }
        index
    }

    /// A block is in a loop around the region if it can leave the region into that loop.
    fn find_outer_homes(&mut self, function: &Function, forest: &LoopForest, entry: Block) {
        let mut ways_out = Vec::new();
        for &block in self.homes.keys() {
            let leaves = |&&target: &&Block| target == entry || !self.homes.contains(target);
            let targets = function.successors(block).iter().filter(leaves);
            ways_out
                .extend(targets.filter_map(|&to| Some((forest.common_loop(entry, to)?, block))));
        }
        ways_out.sort_by_key(|&(outer, _)| Reverse(forest.depth(outer)));
        for (outer, source) in ways_out {
            self.pending.push(source);
            while let Some(block) = self.pending.pop() {
                if let Some(Home { inner, outer: None }) = self.homes.get(block) {
                    self.homes.set(block, Home { inner, outer: Some(outer) });
                    self.pending.extend(function.predecessors(block).filter(|_| block != entry));
                }
            }
        }
    }
}
