//! Splits conditions into facts: what follows from a branch having gone one way.
//!
//! - [`split`] takes one condition apart by one level, and [`find_in_parts`] searches all its parts.
//!   They need no analysis and allocate nothing, so they suit a simplifier.
//! - A [`Collector`] gathers the [`Conditions`] of an edge or a path, as single comparisons. It also
//!   sees through `switch`, and through the selects and phis whose choice a comparison reveals.
//!
//! ```text
//!   a:    br (i < n), b, join                          the edge join -> body gives
//!   b:    ok = x != 0;  br join
//!   join: c = phi [false, a], [ok, b]                    i < n,  x != 0,
//!         br c, body, exit                               and that join was entered from b
//! ```
//!
//! This crate reads instructions only. What the facts imply about numbers is for `gyre-fold` and
//! `gyre-scev` to say.

mod collect;
mod comparison;
mod facts;
mod overflow;
mod split;

pub use collect::Collector;
pub use comparison::{Comparison, predicate_implies};
pub use facts::{Conditions, Fact};
pub use overflow::{checked_arithmetic, checked_op};
pub use split::{Split, find_in_parts, split};
