//! Recognizes a run that has come back to an earlier state, by Brent's cycle search.

use gyre_domtree::DomTree;
use gyre_ir::entity::Entity;
use gyre_ir::{Attribute, Block, Inst, MdKind};
use gyre_loopinfo::{LoopForest, loop_property};

use super::Machine;
use crate::program::Operand;
use crate::{Datum, End, Undefined};

/// Most runs are over by this step, and so never pay for a snapshot. Large frames wait longer.
const FIRST_SNAPSHOT: u64 = 64;

const PROMISE: &str = "llvm.loop.mustprogress";

#[derive(Default)]
pub(super) struct CycleDetector {
    snapshot: Option<Snapshot>,
    /// The step at which the last snapshot was taken.
    taken: u64,
    /// Whether an atomic operation has run since then. That counts as progress.
    has_synchronized: bool,
}

struct Snapshot {
    depth: usize,
    block: Block,
    memory_version: u64,
    values: Vec<Datum>,
}

impl CycleDetector {
    /// The state so far cannot come back: there was an event, or its frame has ended.
    pub(super) fn forget(&mut self) {
        self.snapshot = None;
    }

    pub(super) fn leave(&mut self, depth: usize) {
        self.snapshot.take_if(|snapshot| snapshot.depth == depth);
    }

    pub(super) fn synchronize(&mut self) {
        self.has_synchronized = true;
    }
}

impl Machine<'_> {
    /// Ends the run if `block` has been entered in this very state before.
    pub(super) fn check_progress(&mut self, block: Block) -> Result<(), End> {
        let (depth, memory_version) = (self.callers.len(), self.memory.version());
        let (function, values) = (self.frame.function, &self.frame.registers);
        if let Some(old) = &self.cycles.snapshot
            && let is_unchanged = (|phi: Inst| match self.frame.decoded.operand(phi.value()) {
                Operand::Register(it) => old.values[it as usize] == values[it as usize],
                _ => true,
            })
            && (old.depth, old.block, old.memory_version) == (depth, block, memory_version)
            && function.phis(block).all(is_unchanged)
            && old.values == *values
        {
            return Err(if self.cycles.has_synchronized {
                End::Forever
            } else {
                self.end_of_cycle(block)
            });
        }
        // A caller's loop may go round through callees, so it is watched from the caller if possible.
        let interval = if depth == 0 { 2 } else { 3 };
        let first = FIRST_SNAPSHOT.max(values.len() as u64);
        if self.steps >= first.max(self.cycles.taken.saturating_mul(interval)) {
            let snapshot = Some(Snapshot { depth, block, memory_version, values: values.clone() });
            self.cycles = CycleDetector { snapshot, taken: self.steps, has_synchronized: false };
        }
        Ok(())
    }

    /// What it means to repeat forever the cycle since the snapshot, which passes `block`.
    fn end_of_cycle(&self, block: Block) -> End {
        let function = self.frame.function;
        if function.has(Attribute::MustProgress)
            || self.frames().any(|it| it.function.has(Attribute::WillReturn))
        {
            return Undefined::NoProgress.into();
        }
        let loops = LoopForest::new(function, &DomTree::new(function));
        let around =
            |block| loops.ancestors(loops.loop_of(block)).map(|id| (id, loops.view(function, id)));
        let mut cycle =
            function.blocks().filter(|it| self.frame.entered[it.index()] > self.cycles.taken);
        let is_promised = around(block).any(|(id, view)| {
            cycle.clone().all(|block| loops.contains(id, block)) && view.property(PROMISE).is_some()
        });
        if is_promised {
            return Undefined::NoProgress.into();
        }
        // A `goto` into a C loop leaves its promise on a branch that is no latch. The promise binds
        // again if an optimizer removes that entry, so such a run decides nothing.
        let has_stray_promise = cycle.any(|block| {
            function.attachment(function.terminator(block), MdKind::Loop).is_some_and(|node| {
                loop_property(function, node, PROMISE).is_some()
                    && around(block).all(|(_, view)| view.metadata() != Some(node))
            })
        });
        if has_stray_promise { End::OutOfFuel } else { End::Forever }
    }
}
