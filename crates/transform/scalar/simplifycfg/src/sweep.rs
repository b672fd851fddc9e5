//! The order in which blocks are visited and rules are tried.

use gyre_edit::{Edit, Reshape};
use gyre_ir::{Attribute, Block, Op};
use gyre_pass::{Context, Statistic};

use crate::worklist::Worklist;
use crate::{NAME, SimplifyCfg};

static MERGED: Statistic = Statistic { pass: NAME, description: "Blocks merged" };

/// A sweep follows changes forward through the whole function, so few are ever needed.
const MOST_SWEEPS: usize = 16;

/// One run of the pass. Each rule is a method that returns whether it changed anything.
pub(crate) struct Sweeper<'a, 'e, 'm> {
    pub(crate) edit: &'a mut Reshape<'e, 'm>,
    pub(crate) work: Worklist,
    pub(crate) options: SimplifyCfg,
    pub(crate) context: &'a mut Context,
}

impl Sweeper<'_, '_, '_> {
    pub(crate) fn run(mut self) {
        // A fuzzer steers by branches.
        self.options.speculates &= !self.edit.function().has(Attribute::OptForFuzzing);
        for _ in 0..MOST_SWEEPS {
            self.sweep();
            self.work.is_first_sweep = false;
            if self.work.is_empty() {
                break;
            }
        }
    }

    fn sweep(&mut self) {
        // Backward, so that each edge into a chain of empty blocks moves only once.
        for index in (0..self.work.order.len()).rev() {
            let block = self.work.order[index];
            if self.work.take_for_bypass(block) && self.bypass(block) {
                self.remove_dead_blocks();
            }
        }
        // Forward, so that each instruction in a chain of blocks moves only once.
        let mut index = 0;
        while let Some(&block) = self.work.order.get(index) {
            if self.work.take(block) && self.is_live(block) {
                self.visit(block);
            }
            index += 1;
        }
    }

    pub(crate) fn is_live(&self, block: Block) -> bool {
        let function = self.edit.function();
        !function.edges_into(block).is_empty() || block == function.entry()
    }

    fn visit(&mut self, block: Block) {
        self.tidy(block);
        let mut has_changed = false;
        while self.is_live(block) && self.simplify_terminator(block) {
            self.remove_dead_blocks();
            has_changed = true;
        }
        if !self.is_live(block) {
            return;
        }
        self.revisit_invokes(block);
        has_changed |= self.options.sinks && self.sink_common_code(block);
        if has_changed {
            self.work.changed(self.edit.function(), block);
        }
    }

    /// What depends on the instructions of `block` alone.
    fn tidy(&mut self, block: Block) {
        self.fold_trivial_phis(block);
        if self.work.needs_scan(block) && self.cut_at_dead_end(block) {
            self.work.queue(block);
            self.remove_dead_blocks();
        }
    }

    fn simplify_terminator(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        match function.op(function.terminator(block)) {
            Op::Jump => self.absorb_successor(block),
            Op::Branch => {
                self.fold_decided(block)
                    || self.thread(block)
                    || self.chain_to_switch(block)
                    || self.options.hoists && self.hoist_common_code(block)
                    || self.options.speculates
                        && (self.branch_to_selects(block) || self.merge_conditions(block))
            }
            Op::Switch => {
                self.fold_decided(block) || self.thread(block) || self.simplify_switch(block)
            }
            Op::Invoke(_) => self.simplify_invoke(block),
            Op::Unreachable => self.avoid_unreachable(block),
            _ => false,
        }
    }

    /// Appends to `block` the one that it jumps to, if nothing else leads there.
    fn absorb_successor(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let next = function.successors(block)[0];
        if function.edges_into(next).len() > 1 || next == block || function.is_address_taken(next) {
            return false;
        }
        self.tidy(next);
        if self.edit.merge_into_predecessor(next).is_none() {
            return false;
        }
        self.work.merged(next, block);
        self.context.count(&MERGED, 1);
        true
    }
}
