//! The passes that reorder the iterations of a nest.
//!
//! All but fusion are one transform: some iterations of an outer loop run in *lockstep*, through its
//! whole body and the loops in it. They differ in where each iteration keeps its values.
//!
//! ```text
//!   for j {                  in registers: for j in steps of 8 {     in memory: for j in strips {
//!       s = 0                    s = <0, ..., 0>                         for x { s[x] = 0 }
//!       for k { s += f(k, j) }   for k { s += f(k, j..j + 8) }           for k { for x { s[x] += f(k, j + x) } }
//!       c[j] = s                 c[j..j + 8] = s                         for x { c[j + x] = s[x] }
//!   }                        }                                       }
//! ```
//!
//! In registers, that is unroll-and-jam or vectorization of the outer loop, and two loops at once
//! make a register block. In memory, it is interchange, with distribution and scalar expansion.
//! Where the inner counts differ, `head_start` runs only what they have in common in lockstep.
//!
//! - Each iteration does its own operations in their own order, so every result keeps its bits.
//! - Iterations in lockstep take the same branches, so nothing runs that did not run before.
//! - The new nest runs under one test of what the dependences assumed, and the old one otherwise.

mod blueprint;
mod cost;
mod demand;
mod emit;
mod fusion;
mod head_start;
mod lane_types;
mod legality;
mod marks;
mod model;
mod pack;
mod passes;
mod plan;
mod refusal;
mod schedule;
mod setup;
mod tile;

pub use fusion::LoopFusion;
pub use passes::{LoopInterchange, LoopNest, NestOptions, PackOptions, UnrollAndJam};
