//! What instructions cost, and whether they may be copied.
//!
//! [`size`] measures one instruction. A [`Summary`] measures a set of blocks and is the one place
//! that decides whether rotation, peeling and unrolling may copy them.

mod assumed;
mod callee;
mod size;
mod summary;

pub use callee::{
    CalleeSummary, Uninlinable, exception_type, inlined_size, is_tied_to_frame, needs_invoke,
};
pub use size::{Cost, is_real_call, size};
pub use summary::{Obstacle, Summary};
