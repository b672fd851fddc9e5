//! A loop that may be copied.

use std::ops::Deref;

use gyre_cost::{Obstacle, Summary};
use gyre_ir::Block;
use gyre_loopinfo::{CanonicalLoop, LoopView};

/// No option or pragma can make a function grow past this many values.
const MOST_VALUES: u64 = 1 << 22;

/// Why a loop is not copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Uncopyable {
    /// An `indirectbr` or a funclet keeps the loop from its canonical form.
    #[error("the loop cannot be given a preheader and a single latch")]
    NotCanonical,
    /// Something in it must stay unique.
    #[error("the loop cannot be copied: {0}")]
    Obstacle(Obstacle),
    /// This many copies would exhaust memory.
    #[error("{0} copies would take the function past the limit of {MOST_VALUES} instructions")]
    TooMany(u64),
}

/// A loop in canonical form with nothing in it that forbids a copy. It is good until edges change.
#[derive(Clone, Copy, Debug)]
pub struct CopyableLoop {
    canonical: CanonicalLoop,
    /// Its size and its calls.
    pub summary: Summary,
}

impl Deref for CopyableLoop {
    type Target = CanonicalLoop;

    fn deref(&self) -> &CanonicalLoop {
        &self.canonical
    }
}

impl CopyableLoop {
    /// Examines a loop, in time linear in its size.
    pub fn of(view: LoopView) -> Result<Self, Uncopyable> {
        let canonical = view.canonical().ok_or(Uncopyable::NotCanonical)?;
        let summary = Summary::of(view.function, view.blocks());
        match summary.obstacle() {
            Some(obstacle) => Err(Uncopyable::Obstacle(obstacle)),
            None => Ok(Self { canonical, summary }),
        }
    }

    /// Whether the function has room for this many copies. Edges count too, for their phi inputs.
    pub fn check_room(view: LoopView, copies: u64) -> Result<(), Uncopyable> {
        let function = view.function;
        let inputs = |&target: &Block| function.phis(target).count();
        let weight = |block| {
            let edges: usize = function.successors(block).iter().map(inputs).sum();
            function.insts_and_records(block).count() + function.successors(block).len() + edges
        };
        let each = view.blocks().map(weight).sum::<usize>() as u64;
        let room = MOST_VALUES.saturating_sub(function.value_capacity() as u64);
        if each.saturating_mul(copies) <= room { Ok(()) } else { Err(Uncopyable::TooMany(copies)) }
    }
}
