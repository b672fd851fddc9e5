//! What peeling and unrolling share: three ways to copy a loop's iterations.
//!
//! ```text
//!   unwind              repeat               split
//!
//!   0 -> 1 -> [rest]    [0 -> 1 -> 2]        [the first n] -> [the rest]
//! ```
//!
//! Peeling and full unrolling [`unwind`]. Partial unrolling [`repeat`]s. Run-time unrolling
//! [`split`]s and repeats one half, and peeling the last iteration splits and unwinds the second.
//!
//! Each takes a [`Subject`], which shows that the loop may be copied, and is one edit that costs
//! the loop and its copies. Every copy runs exactly when an iteration of the original would have,
//! so whatever [`Exits`] knows of that iteration holds in the copy.

mod chain;
mod exits;
mod metadata;
mod profile;
mod split;
mod subject;
mod tidy;

pub use chain::{Rest, repeat, unwind};
pub use exits::{Cadence, Exit, Exits};
pub use metadata::{Pending, Pragma, Properties, integer_property};
pub use profile::{Odds, estimated_trips};
pub use split::{Guard, Halves, Split, Tally, split};
pub use subject::{Subject, Uncopyable};
pub use tidy::simplify_loop;
