//! Generates valid modules for property tests.
//!
//! A [`Program`] is a small tree of structured statements over a few variables. Every such tree
//! renders to a valid module, so proptest can shrink it freely. Its first function is
//! `@f(i4 %a, i8 %b, iN %c, ptr %p)`.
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
//! In a property, draw from a strategy. The `Debug` output of what it draws is the module's text.
//!
//! | strategy | what it draws |
//! |---|---|
//! | [`programs`] | One function of loops. |
//! | [`slot_programs`] | The same with stack slots, `memset` and `memcpy`. |
//! | [`call_graphs`] | Several functions that call each other. |
//! | [`array_loops`], [`nests`], [`checked_loops`], [`open_ended_loops`] | A [`Kernel`] over three arrays. |

mod features;
mod graph;
mod kernel;
mod lower;
mod module_text;
mod program;
mod seed;
mod ssa;
mod strategy;

pub use features::Features;
pub use kernel::Kernel;
pub use program::Program;
pub use seed::{Seeded, runner};
pub use strategy::{
    array_loops, call_graphs, checked_loops, nests, open_ended_loops, programs, slot_programs,
};
