//! Which blocks are to be visited, and what is known of loops while edges change.
//!
//! Each block keeps its rank in the first reverse postorder, and a new block takes the rank of the
//! one that it came from. No rule turns an edge round, so in a reducible function an edge is a back
//! edge exactly if it leads to no higher rank.

use std::mem;

use gyre_edit::{Edit, Editor};
use gyre_ir::entity::Entity;
use gyre_ir::{Block, Function};

/// The steps that threading may take in a function, and how many more for each block.
const BASE_STEPS: usize = 1 << 14;
const STEPS_EACH: usize = 32;
/// The inputs that bypassing may add to phis in a function, and how many more for each block.
const BASE_INPUTS: usize = 1 << 14;
const INPUTS_EACH: usize = 32;

#[derive(Clone, Copy, Default)]
struct State {
    rank: u32,
    /// How many loops were around it at first.
    depth: u32,
    was_header: bool,
    is_queued: bool,
    /// Whether it has been queued since the last search for empty blocks.
    may_be_empty: bool,
    is_scanned: bool,
}

pub(crate) struct Worklist {
    /// The blocks in the order of a sweep. New ones come last.
    pub(crate) order: Vec<Block>,
    states: Vec<State>,
    /// How many of the `is_queued` and `may_be_empty` marks are set.
    queued: usize,
    /// The blocks that may have lost an edge since they were last checked for having none.
    pub(crate) released: Vec<Block>,
    pub(crate) is_first_sweep: bool,
    is_reducible: bool,
    steps: usize,
    phi_inputs: usize,
}

impl Worklist {
    /// Every reachable block is queued.
    pub(crate) fn new(editor: &Editor) -> Self {
        let (function, loops, order) =
            (editor.function(), editor.loops(), editor.reverse_postorder());
        let is_reducible = !loops.may_be_irreducible();
        let mut states = vec![State::default(); function.block_capacity()];
        for (rank, &block) in (1..).zip(&order) {
            let depth = loops.loop_of(block).map_or(0, |id| loops.depth(id));
            let is_ahead = |source: Block| states[source.index()].rank == 0;
            let was_header =
                (depth > 0 || !is_reducible) && function.predecessors(block).any(is_ahead);
            states[block.index()] = State {
                rank,
                depth,
                was_header,
                is_queued: true,
                may_be_empty: true,
                is_scanned: false,
            };
        }
        let (queued, steps) = (2 * order.len(), BASE_STEPS + STEPS_EACH * order.len());
        let (released, phi_inputs) = (Vec::new(), BASE_INPUTS + INPUTS_EACH * order.len());
        Self {
            order,
            states,
            queued,
            released,
            is_first_sweep: true,
            is_reducible,
            steps,
            phi_inputs,
        }
    }

    /// Takes in a block that was made from `origin`, and queues it.
    pub(crate) fn adopt(&mut self, block: Block, origin: Block) {
        let State { rank, depth, .. } = self.states[origin.index()];
        self.states.resize(self.states.len().max(block.index() + 1), State::default());
        self.states[block.index()] = State { rank, depth, ..State::default() };
        self.order.push(block);
        self.queue(block);
    }

    /// Notes that `gone` was appended to `block`, which in a once irreducible cycle takes over as header.
    pub(crate) fn merged(&mut self, gone: Block, block: Block) {
        self.take(gone);
        if self.is_back_edge(block, gone) {
            let rank = self.states[gone.index()].rank;
            let state = &mut self.states[block.index()];
            (state.rank, state.was_header) = (rank, true);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.queued == 0
    }

    /// As [`Self::take`], for the search for empty blocks.
    pub(crate) fn take_for_bypass(&mut self, block: Block) -> bool {
        let was_queued = mem::take(&mut self.states[block.index()].may_be_empty);
        self.queued -= usize::from(was_queued);
        was_queued
    }

    pub(crate) fn queue(&mut self, block: Block) {
        let State { is_queued, may_be_empty, .. } = &mut self.states[block.index()];
        self.queued += usize::from(!mem::replace(is_queued, true));
        self.queued += usize::from(!mem::replace(may_be_empty, true));
    }

    /// Takes `block` off the queue, and returns whether it was on it.
    pub(crate) fn take(&mut self, block: Block) -> bool {
        let was_queued = mem::take(&mut self.states[block.index()].is_queued);
        self.queued -= usize::from(was_queued);
        was_queued
    }

    /// Queues `block`, and the branch whose arm it may be.
    pub(crate) fn changed(&mut self, function: &Function, block: Block) {
        self.queue(block);
        if let [only] = function.edges_into(block) {
            self.queue(only.from);
        }
    }

    /// Notes that `block` is about to lose some of its edges.
    pub(crate) fn release_successors(&mut self, function: &Function, block: Block) {
        self.released.extend_from_slice(function.successors(block));
    }

    /// In the first sweep, queues `block` for the second and returns true.
    pub(crate) fn postpones(&mut self, block: Block) -> bool {
        if self.is_first_sweep {
            self.queue(block);
        }
        self.is_first_sweep
    }

    /// Whether the instructions of `block` are yet to be searched, which the caller then does.
    pub(crate) fn needs_scan(&mut self, block: Block) -> bool {
        !mem::replace(&mut self.states[block.index()].is_scanned, true)
    }

    pub(crate) fn rescan(&mut self, block: Block) {
        self.states[block.index()].is_scanned = false;
        self.queue(block);
    }

    /// Takes `steps` from the function's budget, if it has that many left.
    pub(crate) fn spend(&mut self, steps: usize) -> bool {
        let can_pay = steps <= self.steps;
        self.steps = self.steps.saturating_sub(steps);
        can_pay
    }

    /// Takes `count` from the inputs that phis may still gain, if that many are left.
    pub(crate) fn spend_phi_inputs(&mut self, count: usize) -> bool {
        let left = self.phi_inputs.checked_sub(count);
        self.phi_inputs = left.unwrap_or(self.phi_inputs);
        left.is_some()
    }

    /// How many blocks can lie between `from` and `to`, loops apart.
    pub(crate) fn distance(&self, from: Block, to: Block) -> usize {
        self.states[from.index()].rank.abs_diff(self.states[to.index()].rank) as usize
    }

    pub(crate) fn is_back_edge(&self, from: Block, to: Block) -> bool {
        let target = self.states[to.index()];
        target.was_header && self.states[from.index()].rank >= target.rank
    }

    pub(crate) fn is_latch(&self, function: &Function, block: Block) -> bool {
        function.successors(block).iter().any(|&target| self.is_back_edge(block, target))
    }

    pub(crate) fn is_exit(&self, from: Block, to: Block) -> bool {
        self.states[to.index()].depth < self.states[from.index()].depth
    }

    pub(crate) fn is_header(&self, function: &Function, block: Block) -> bool {
        self.states[block.index()].was_header
            && function.predecessors(block).any(|source| self.is_back_edge(source, block))
    }

    /// Whether `block`, which is not the entry, is plainly unreachable.
    pub(crate) fn is_dead(&self, function: &Function, block: Block) -> bool {
        function.predecessors(block).all(|it| self.is_reducible && self.is_back_edge(it, block))
    }
}
