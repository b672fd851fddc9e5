//! What a loop is sure to run, and what is safe to run even if it does not.

use std::cell::OnceCell;

use gyre_alias::{Location, readable_location};
use gyre_edit::{Edit, Editor};
use gyre_ir::{Align, Block, Effects, Function, IdSet, Inst};
use gyre_loopinfo::{CanonicalLoop, Loop, LoopView};
use smallvec::SmallVec;

use crate::footprint::Footprint;

/// A canonical loop with dedicated exits, and what it is sure to run.
pub(crate) struct LoopSafety {
    pub(crate) canonical: CanonicalLoop,
    /// In reverse postorder.
    pub(crate) blocks: Vec<Block>,
    pub(crate) exits: SmallVec<[Block; 8]>,
    /// The instructions outside inner loops, in the order of `blocks`. What could leave an inner
    /// loop is in its preheader by now.
    pub(crate) own: Vec<Inst>,
    pub(crate) speculates: bool,
    start: Start,
    /// The blocks of the loop that dominate every exit.
    above_exits: OnceCell<IdSet<Block>>,
}

/// The first iteration, until it may leave, stop, or go round some cycle.
struct Start {
    /// The blocks that every way through it passes.
    passed_by_all: IdSet<Block>,
    last: Inst,
}

impl LoopSafety {
    pub(crate) fn of(editor: &Editor, id: Loop, speculates: bool) -> Option<(Self, Footprint)> {
        let (function, view) = (editor.function(), editor.view(id));
        let canonical = view.canonical()?;
        let exits: SmallVec<[Block; 8]> = view.exit_blocks().collect();
        if !exits.iter().all(|&exit| function.predecessors(exit).all(|it| view.contains(it))) {
            return None;
        }
        let blocks = view.ordered_blocks();
        let room = 8 * blocks.len() + 32;
        let (mut own, mut footprint) = (Vec::with_capacity(room), Footprint::with_room(room / 2));
        for &block in &blocks {
            let is_own = editor.loops().loop_of(block) == Some(id);
            for inst in function.insts(block) {
                footprint.add(function, inst);
                if is_own {
                    own.push(inst);
                }
            }
        }
        let start = Start::of(view, &blocks, footprint.effects);
        let above_exits = OnceCell::new();
        let this = Self { canonical, blocks, exits, own, speculates, start, above_exits };
        Some((this, footprint))
    }

    /// Whether `inst`, which is still in the loop, runs whenever the loop is entered.
    pub(crate) fn is_certain(&self, editor: &Editor, inst: Inst) -> bool {
        let (function, Start { passed_by_all, last }) = (editor.function(), &self.start);
        let block = function.block_of(inst);
        passed_by_all.contains(block)
            && (block != function.block_of(*last) || !function.precedes(*last, inst))
    }

    /// Whether the loop has an exit, and takes none before `inst` has run.
    pub(crate) fn precedes_exits(&self, editor: &Editor, inst: Inst) -> bool {
        let (tree, block) = (editor.dominators(), editor.function().block_of(inst));
        let find_above = || {
            let view = editor.view(self.canonical.id);
            let common = self.exits.iter().copied().reduce(|a, b| tree.common_dominator(a, b));
            let above = common.into_iter().flat_map(|it| tree.ancestors(it));
            above.skip_while(|&it| !view.contains(it)).take_while(|&it| view.contains(it)).collect()
        };
        !self.exits.is_empty()
            && (self.is_certain(editor, inst)
                || self.above_exits.get_or_init(find_above).contains(block))
    }

    /// The alignment with which `location` can be read before the loop, whatever the loop does.
    pub(crate) fn readable(&self, function: &Function, location: &Location) -> Option<Align> {
        let end = function.terminator(self.canonical.preheader);
        self.speculates.then(|| readable_location(function, location, end))?
    }
}

impl Start {
    /// `effects` are those of the whole loop.
    fn of(view: LoopView, blocks: &[Block], effects: Effects) -> Self {
        let (function, mut passed_by_all) = (view.function, IdSet::default());
        // `open` counts the blocks that an edge has led to, and that are not behind yet.
        let (mut behind, mut reached, mut open) = (IdSet::default(), IdSet::default(), 1);
        let interrupts = |&inst: &Inst| function.effects(inst).intersects(Effects::INTERRUPT);
        for &block in blocks {
            // Dominating the latch is not enough: the body of an inner loop, which may stop or leave,
            // can come later in the order than what follows that loop.
            open -= 1;
            if open == 0 {
                passed_by_all.insert(block);
            }
            behind.insert(block);
            let may_stop = effects.intersects(Effects::INTERRUPT);
            let stop = may_stop.then(|| function.insts(block).find(interrupts)).flatten();
            let strays = |&to: &Block| !view.contains(to) || behind.contains(to);
            if stop.is_some() || function.successors(block).iter().any(strays) {
                return Self { passed_by_all, last: stop.unwrap_or(function.terminator(block)) };
            }
            open += function.successors(block).iter().filter(|&&to| reached.insert(to)).count();
        }
        unreachable!("the latch leads back to the header")
    }
}
