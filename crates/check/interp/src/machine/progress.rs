//! Recognizes a run that has come back to an earlier state, by Brent's cycle search.

use gyre_domtree::DomTree;
use gyre_ir::entity::Entity;
use gyre_ir::{Attribute, Block, MdKind};
use gyre_loopinfo::{LoopForest, loop_property};

use super::Machine;
use crate::{Datum, End, Undefined};

/// Most runs are over by this step, and so never pay for a snapshot.
const FIRST_SNAPSHOT: u64 = 64;

const PROMISE: &str = "llvm.loop.mustprogress";

#[derive(Default)]
pub(super) struct Watch {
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

impl Watch {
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
        let (function, values) = (self.frame.function, &self.frame.values);
        if let Some(old) = &self.watch.snapshot
            && (old.depth, old.block, old.memory_version) == (depth, block, memory_version)
            && function.phis(block).all(|phi| old.values[phi.index()] == values[phi.index()])
            && old.values == *values
        {
            return Err(if self.watch.has_synchronized {
                End::Forever
            } else {
                self.end_of_cycle(block)
            });
        }
        // A caller's loop may go round through callees, so it is watched from the caller if possible.
        let interval = if depth == 0 { 2 } else { 3 };
        if self.steps >= FIRST_SNAPSHOT.max(self.watch.taken.saturating_mul(interval)) {
            let snapshot = Some(Snapshot { depth, block, memory_version, values: values.clone() });
            self.watch = Watch { snapshot, taken: self.steps, has_synchronized: false };
        }
        Ok(())
    }

    /// What it means to repeat forever the cycle since the snapshot, which passes `block`.
    fn end_of_cycle(&self, block: Block) -> End {
        let function = self.frame.function;
        let mut frames = self.callers.iter().chain([&self.frame]);
        if function.has(Attribute::MustProgress)
            || frames.any(|it| it.function.has(Attribute::WillReturn))
        {
            return Undefined::NoProgress.into();
        }
        let loops = LoopForest::new(function, &DomTree::new(function));
        let around =
            |block| loops.ancestors(loops.loop_of(block)).map(|id| (id, loops.view(function, id)));
        let mut cycle =
            function.blocks().filter(|it| self.frame.entered[it.index()] > self.watch.taken);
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
