//! The passes that carry what is known of a value to its uses.
//!
//! - [`Sccp`] finds the values that are constant on every edge that can run, round loops too.
//! - [`CorrelatedPropagation`] uses what the branches above an instruction say of its operands.

mod correlated;
mod solver;
mod sparse;

pub use correlated::CorrelatedPropagation;
pub use sparse::Sccp;
