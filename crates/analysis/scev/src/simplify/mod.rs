//! The constructors that simplify by what is known of their operands.
//!
//! `zext {0,+,1}` is a wider `{0,+,1}` only if the narrow one never wraps, and `umin(a, b)` is `a`
//! only if ranges say so. So unlike those of `expr`, these constructors can start a proof.

mod cast;
mod division;
mod extremum;
mod rewrite;

pub(crate) use division::Multiples;
pub(crate) use rewrite::inverse;
