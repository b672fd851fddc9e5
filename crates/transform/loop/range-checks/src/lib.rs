//! The passes that take range checks out of loops.
//!
//! ```text
//!   for i in 0..n {                 if n - 1 + k < len, and does not wrap {
//!       check(i + k < len)              for i in 0..n { a[i + k] += 1 }
//!       a[i + k] += 1       =>      } else {
//!   }                                   the loop as it was
//!                                   }
//! ```
//!
//! [`Irce`] runs a loop without a check only on iterations that would pass it, so a program that
//! fails does so in the original code: at the same iteration, after the same effects.
//! [`LoopPredication`] and [`GuardWidening`] work on guards, which may fail early.
//!
//! All three rest on `lift`, which turns a bound on every iteration into bounds before the loop.

mod bound;
mod check;
mod closing;
mod cursor;
mod irce;
mod lift;
mod neighbours;
mod nest;
mod predication;
mod rows;
mod split;
mod widenable;
mod widening;

pub use check::is_failure;
pub use irce::Irce;
pub use predication::LoopPredication;
pub use widening::GuardWidening;

/// The branches and guards that are checks of a loop, outside the loops in it.
pub fn checks_in(view: gyre_loopinfo::LoopView) -> impl Iterator<Item = gyre_ir::Inst> {
    check::Check::all_in(view, true).into_iter().map(move |it| it.inst(view.function))
}
