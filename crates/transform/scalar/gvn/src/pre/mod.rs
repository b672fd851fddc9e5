//! Partial redundancy elimination: a load whose value is known on most ways to it becomes a phi.
//!
//! ```text
//!   a: store x, p     b: call f             a: store x, p     b: call f;  y = load p
//!         \           /             =>            \           /
//!         j: v = load p                           j: v = phi [x, a], [y, b]
//! ```
//!
//! Every load is planned against the unchanged function. Then the loads that gain users lose
//! promises, the edges that need a block of their own are split in one edit, the phis are made, and
//! only then are the loads replaced.

mod apply;
mod plan;
mod promises;
mod translate;

use gyre_early_cse::Walk;
use gyre_edit::Editor;
use gyre_ir::{Align, Block, Constant, Edge, Inst, Value};
use gyre_memory_ssa::Clobber;
use smallvec::SmallVec;

/// A load whose value no one instruction gives.
pub(crate) struct Candidate {
    pub(crate) load: Inst,
    pub(crate) clobber: Clobber,
}

/// What one edge brings.
#[derive(Clone)]
enum Input {
    /// What a store wrote.
    Stored(Value),
    /// What another load gave, or the same one an iteration ago.
    Loaded(Inst),
    Constant(Constant),
    /// This one of [`Plan::phis`].
    Phi(usize),
    /// A new load on the edge.
    Reload(Licence),
}

/// Why a new load cannot trap.
#[derive(Clone, Copy)]
enum Licence {
    /// The old one was sure to follow.
    Anticipated,
    /// Its address can be read, with this alignment.
    Readable(Align),
}

struct PlannedPhi {
    block: Block,
    inputs: SmallVec<[(Edge, Input); 2]>,
}

/// The phis for one load. The first replaces it.
struct Plan {
    load: Inst,
    phis: Vec<PlannedPhi>,
}

/// Returns how many loads it replaced.
pub(crate) fn run(editor: &mut Editor, walk: &mut Walk, candidates: &[Candidate]) -> usize {
    let plans: Vec<Plan> =
        candidates.iter().filter_map(|it| plan::plan(editor, walk, it)).collect();
    if !plans.is_empty() {
        apply::apply(editor, &plans);
    }
    plans.len()
}
