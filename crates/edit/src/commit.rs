//! The end of a reshape: works out from the changed edges what became of dominators and loops.
//!
//! A loop with its preheader is entered at one block. If it still leaves to the same blocks, the
//! rest of the function sees no difference, and only its own blocks need looking at. Losing an exit
//! is the hard case: a loop around it may shrink or vanish, and an irreducible cycle further on
//! may lose its second entry. Then the search widens, to the whole nest or the whole function.
//!
//! # Example
//!
//! Peeling one iteration off the loop `{h, l}`, whose preheader is `p` and whose exit is `x`:
//!
//! ```text
//!   p -> h -> l -> x                p -> h' -> l' -> h -> l -> x
//!        ^____|             =>                 |     ^____|    ^
//!                                              |_______________|
//! ```
//!
//! 1. The changed edges are `p→h` (gone), `p→h'`, `h'→l'`, `l'→h` and `l'→x`. Each starts in the
//!    extent `{p, h, l}` or in a new block, and ends there or at the old exit, so the edit is local.
//! 2. The dominator tree is updated from those edges: `l'` now dominates `h` and `x` directly.
//! 3. The extent still leaves to `x` alone, so loops are looked for among its own blocks only.
//! 4. Blocks that became unreachable are deleted. Here there are none.
//! 5. Values get their LCSSA phis, and the edges `l'→h` and `l→x` are split, so that the loop has
//!    a preheader and a dedicated exit again.

use std::mem;

use gyre_ir::entity::{Entity, Scratch};
use gyre_ir::hash::Set;
use gyre_ir::{Block, Function};
use gyre_loopinfo::{Loop, LoopForest, Region};
use smallvec::SmallVec;

use crate::{Edit, Editor, LoopForm, Scope};

/// The blocks that a reshape is expected to work in.
#[derive(Default)]
pub(crate) struct Extent {
    /// The preheader, unless the extent is the whole function.
    entry: Option<Block>,
    pub(crate) blocks: Scratch<Block>,
    /// The blocks outside that had an edge from inside. The entry counts as outside.
    targets: Scratch<Block>,
    pub(crate) first_new_block: usize,
}

impl Extent {
    pub(crate) fn begin(&mut self, function: &Function, loops: &LoopForest, scope: Scope) {
        self.blocks.clear();
        self.targets.clear();
        self.first_new_block = function.block_capacity();
        self.entry = None;
        let (Scope::Loop(id) | Scope::Stretch(_, id)) = scope else { return };
        let view = loops.view(function, id);
        self.entry = view.preheader();
        for block in view.blocks().chain(self.entry) {
            self.blocks.insert(block);
        }
        for edge in view.exit_edges() {
            self.targets.insert(function.target(edge));
        }
        if let (Scope::Stretch(top, _), Some(preheader)) = (scope, self.entry) {
            self.extend_up(function, preheader, top);
        }
    }

    /// Takes in the blocks on the way from `top` to `preheader`.
    fn extend_up(&mut self, function: &Function, preheader: Block, top: Block) {
        let (mut added, mut next) = (vec![preheader], 0);
        while let Some(&block) = added.get(next) {
            for above in function.predecessors(block).filter(|_| block != top) {
                if !self.blocks.contains(above) {
                    self.blocks.insert(above);
                    added.push(above);
                }
            }
            next += 1;
        }
        self.entry = Some(top);
        for &target in added.iter().flat_map(|&it| function.successors(it)) {
            if target == top || !self.blocks.contains(target) {
                self.targets.insert(target);
            }
        }
    }

    fn new_blocks(&self, function: &Function) -> impl Iterator<Item = Block> + use<> {
        (self.first_new_block..function.block_capacity()).map(Block::from_index)
    }

    /// Whether the edit kept to the extent.
    fn covers(&self, changed_edges: &[(Block, Block)]) -> bool {
        let is_inside = |block| self.blocks.contains(block) && Some(block) != self.entry;
        let is_expected = |to| is_inside(to) || self.targets.contains(to);
        changed_edges.iter().all(|&(from, to)| self.blocks.contains(from) && is_expected(to))
    }
}

/// How far the loops may have changed.
enum Reach {
    Extent,
    Nest(Loop),
    Function,
}

impl Editor<'_> {
    pub(crate) fn commit(&mut self) {
        let has_new_blocks = self.extent.first_new_block < self.function().block_capacity();
        if self.form == LoopForm::Any && self.body.changed_edges.is_empty() && !has_new_blocks {
            self.body.unsettled.clear();
            return self.remove_unreachable_blocks();
        }
        let mut extent = mem::take(&mut self.extent);
        if extent.entry.is_some() {
            for block in extent.new_blocks(self.function()) {
                extent.blocks.insert(block);
            }
        }
        let mut dead = Vec::new();
        let mut blocks = match extent.entry.filter(|_| extent.covers(&self.body.changed_edges)) {
            Some(entry) => {
                self.update_dominators(&extent, &mut dead);
                self.update_loops_near(&mut extent, entry, &dead)
            }
            None => {
                self.dominators.recompute(&self.body.function);
                let all = (0..self.function().block_capacity()).map(Block::from_index);
                dead.extend(all.filter(|&block| !self.dominators.is_reachable(block)));
                self.update_all_loops(&dead)
            }
        };
        let is_dead = |block: &Block| !self.dominators.is_reachable(*block);
        if mem::take(&mut self.may_have_unreachable) {
            dead.extend(self.body.function.blocks().filter(is_dead));
        }
        dead.extend(extent.new_blocks(self.function()).filter(is_dead));
        if let Some(preheader) = extent.entry {
            self.keep_scope_declarations(&dead, &extent, preheader);
        }
        self.delete_unreachable(dead);
        self.extent = extent;
        blocks.retain(|&block| self.dominators.is_reachable(block));
        self.restore_form(&blocks);
    }

    /// Passes work in loops and their exits, so those must have their closest dominators.
    fn update_dominators(&mut self, extent: &Extent, dead: &mut Vec<Block>) {
        let (function, loops, form) = (&self.body.function, &self.loops, self.form);
        // An exit is dedicated, so one edge into it tells.
        let is_exit = |block| {
            function.predecessors(block).next().is_some_and(|it| loops.loop_of(it).is_some())
        };
        let may_be_loose = |block| {
            form.is_simplified()
                && !loops.may_be_irreducible()
                && loops.loop_of(block).is_none()
                && !extent.blocks.contains(block)
                && !extent.targets.contains(block)
                && !is_exit(block)
        };
        self.dominators.update(function, &self.body.changed_edges, &may_be_loose, dead);
    }

    /// Updates the forest, and returns the blocks whose form may have suffered.
    fn update_loops_near(
        &mut self,
        extent: &mut Extent,
        entry: Block,
        dead: &[Block],
    ) -> Vec<Block> {
        let (entry, around) = match self.reach(extent, entry, dead) {
            Reach::Extent => (entry, self.loops.loop_of(entry)),
            Reach::Nest(top) => {
                for block in self.loops.blocks(top) {
                    extent.blocks.insert(block);
                }
                (self.loops.header(top), None)
            }
            Reach::Function => return self.update_all_loops(dead),
        };
        let region = Region::Blocks { blocks: &extent.blocks, entry, around };
        self.loops.rediscover(&self.body.function, &self.dominators, region, dead);
        extent.blocks.keys().to_vec()
    }

    fn update_all_loops(&mut self, dead: &[Block]) -> Vec<Block> {
        self.loops.rediscover(&self.body.function, &self.dominators, Region::Function, dead);
        // Only a loop has a form to restore.
        let has_form = self.form != LoopForm::Any && !self.loops.is_empty();
        if has_form { self.function().blocks().collect() } else { Vec::new() }
    }

    fn reach(&self, extent: &Extent, entry: Block, dead: &[Block]) -> Reach {
        let (function, loops) = (self.function(), &self.loops);
        let is_live = |block: &Block| self.dominators.is_reachable(*block);
        let is_outside = |block: &Block| *block == entry || !extent.blocks.contains(*block);
        let targets =
            |block: &Block| function.successors(*block).iter().copied().filter(is_outside);
        let live = extent.blocks.keys().iter().filter(|it| is_live(it));
        let mut kept: SmallVec<[Block; 8]> = live.flat_map(targets).collect();
        kept.sort_unstable();
        kept.dedup();
        if kept.len() == extent.targets.keys().len() {
            return Reach::Extent;
        }
        if loops.may_be_irreducible() {
            return Reach::Function;
        }
        // A loop around the extent is unchanged if some way on through it is left for each one lost.
        let level = |target: Block| loops.common_loop(entry, target);
        let kept_levels: Set<Loop> = kept.iter().copied().filter_map(level).collect();
        let formerly = extent.targets.keys().iter().copied().chain(dead.iter().flat_map(targets));
        let is_intact =
            formerly.filter(is_live).filter_map(level).all(|it| kept_levels.contains(&it));
        match loops.ancestors(loops.loop_of(entry)).last() {
            Some(top) if !is_intact => Reach::Nest(top),
            _ => Reach::Extent,
        }
    }

    fn restore_form(&mut self, blocks: &[Block]) {
        let mut unsettled = mem::take(&mut self.body.unsettled);
        if self.form.is_lcssa() {
            unsettled.sort_unstable();
            unsettled.dedup();
            self.form_lcssa(unsettled);
            self.form_lcssa_for_blocks(blocks);
            self.form_lcssa_for_operands(blocks);
        }
        if self.form.is_simplified() {
            self.simplify_loops(blocks);
        }
    }
}
