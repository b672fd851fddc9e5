//! What peeling and unrolling share: three ways to copy a loop's iterations.
//!
//! ```text
//!   peel_iterations     unroll_by            split
//!
//!   0 -> 1 -> [rest]    [0 -> 1 -> 2]        [the first n] -> [the rest]
//! ```
//!
//! Peeling and full unrolling use [`peel_iterations`], and partial unrolling [`unroll_by`]. Run-time
//! unrolling [`split`]s a loop and unrolls one half. Peeling the last iteration splits it and fully
//! unrolls the second half.
//!
//! Each takes a [`CopyableLoop`], which shows that the loop may be copied, and is one edit that costs
//! the loop and its copies. Every copy runs exactly when an iteration of the original would have,
//! so whatever [`Exits`] knows of that iteration holds in the copy.

mod chain;
mod copyable;
mod exits;
mod leftover;
mod metadata;
mod profile;
mod split;
mod tidy;

pub use chain::{Rest, peel_iterations, unroll_by};
pub use copyable::{CopyableLoop, Uncopyable};
pub use exits::{Exit, ExitPeriod, Exits};
pub use leftover::is_leftover;
pub use metadata::{Pending, Pragma, Properties, integer_property};
pub use profile::{ExitWeights, estimated_trips};
pub use split::{Guard, Halves, Split, TripCounter, split};
pub use tidy::simplify_loop;
