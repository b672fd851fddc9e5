//! Generates valid loops for property tests.
//!
//! A [`Program`] is a small tree of structured statements over a few variables. Every such tree
//! renders to a valid module, so proptest can shrink it freely. The module defines one function,
//! `@f(i4 %a, i8 %b, iN %c, ptr %p)`, with at least one loop.
//!
//! Most runs are defined and short: types are narrow, and most tests suit their step. The rest
//! wrap, break their flags, or never end, since that is where transforms go wrong.
//!
//! ```
//! use gyre_generate::{Features, Program};
//!
//! let program = Program::from_seed(7, Features::all() - Features::IRREDUCIBLE);
//! assert!(program.to_string().contains("@f("));
//! ```
//!
//! In a property, draw from [`programs`]. A program's `Debug` output is its text.

mod features;
mod graph;
mod lower;
mod program;
mod seed;
mod ssa;
mod strategy;

pub use features::Features;
pub use program::Program;
pub use seed::{Seeded, runner};
pub use strategy::programs;
