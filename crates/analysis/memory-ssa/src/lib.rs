//! Memory SSA: which write each access may see, and which accesses may see a write.
//!
//! All memory is one variable. Each instruction that may write or synchronize is a *def* of it,
//! and each block with several ways in starts with a *phi*.
//!
//! ```text
//!   a:  store 1, p           def 1
//!       br c, b, j
//!   b:  store 2, q           def 2, after 1
//!   j:                       phi of 1 and 2
//!       x = load p           its clobber is def 1 if q is apart from p, and otherwise the phi
//! ```
//!
//! Nothing is built in advance: a link from one access to the next is found when a walk first needs
//! it, so a function pays only for the questions asked. Every walk has a budget of steps.
//!
//! Erasing an instruction or adding a load needs no notice. Any other edit has a `note_` method.
//! None may let a new pointer escape.

mod captures;
mod clobber;
mod links;
mod mod_refs;
mod paths;

use gyre_ir::{Function, Inst};

pub use clobber::Clobber;
pub use paths::{Step, Visit};

/// The memory SSA of one function. Its buffers serve one function after another.
#[derive(Default)]
pub struct MemorySsa {
    links: links::Links,
    regions: clobber::Regions,
    mod_refs: mod_refs::ModRefCache,
    visited: gyre_ir::entity::Scratch<gyre_ir::Block>,
}

impl MemorySsa {
    /// Starts on another function, or on one whose edges have changed.
    pub fn reset(&mut self) {
        self.links.reset();
        self.regions.reset();
        self.mod_refs.reset();
    }

    /// Promises that nothing which dominates `def` will be replaced any more, as in a walk down the
    /// dominator tree. What it touches is then worked out only once.
    #[inline]
    pub fn settle(&mut self, def: Inst) {
        self.links.note_def(def);
        self.mod_refs.settle(def);
    }

    /// Call it once a value has been replaced by its equal, since an address may have come from it.
    #[inline]
    pub fn note_replacement(&mut self) {
        self.mod_refs.note_replacement();
    }

    /// Call it once a def has been erased, and another put in its very place.
    pub fn note_new_def(&mut self) {
        self.regions.reset();
    }

    /// Call it before defs are added just above `first`, or moved there from above `next_def`.
    ///
    /// `next_def` is a def that follows `first` in its block. It costs the instructions between them.
    pub fn note_insertion(&mut self, function: &Function, first: Inst, next_def: Inst) {
        self.links.note_insertion(function, first, next_def);
        self.regions.reset();
    }

    /// Call it once an access has another address, or has lost metadata.
    pub fn note_change(&mut self, access: Inst) {
        self.mod_refs.forget(access);
    }
}
