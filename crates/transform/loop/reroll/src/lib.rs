//! `loop-reroll`: turns a body of N like copies into one copy that runs N times as often.
//!
//! ```text
//!   loop:  a[i] = f(i)                     loop:  a[j] = f(j)
//!          a[i + 1] = f(i + 1)      =>            j += 1
//!          i += 2
//! ```
//!
//! A *row* lists what one value of the new body is on N iterations in turn, as N values of the old
//! body. `seeds` guesses the rows of the effects, and `rows` derives the rest and checks each
//! against its operands. That shows that unrolling the new body gives the old one's values, however
//! the guesses were made. `order` then shows that the effects may run in their new order.
//!
//! # An example
//!
//! ```text
//!   p0 = &a[i];      x0 = load p0;   y0 = x0 * k;   s0: store y0, p0
//!   p1 = &a[i + 1];  x1 = load p1;   y1 = k * x1;   s1: store y1, p1;   i += 2
//! ```
//!
//! There are two loads and two stores, so N is 2, and the seed is the row of the stores. Each row's
//! operands make further rows:
//!
//! ```text
//!   row        how the new body computes it
//!   s0 s1      a store, of the rows (y0 y1) and (p0 p1)
//!   y0 y1      a product, of (x0 x1) and (k k), with y1's operands swapped to match
//!   p0 p1      an induction variable: p1 - p0 is 4 bytes, half of what an old iteration adds
//!   x0 x1      a load, of (p0 p1)
//!   k  k       an invariant
//! ```
//!
//! The new body keeps the first value of each row, and runs twice the old trip count.

mod apply;
mod body;
mod likeness;
mod order;
mod plan;
mod reduction;
mod rows;
mod seeds;

use std::fmt;

use gyre_edit::{Edit, Editor, Unexpandable};
use gyre_loopinfo::Loop;
use gyre_pass::{Context, LoopPass, Site, SizeGoal, Statistic};

const NAME: &str = "loop-reroll";
static REROLLED: Statistic = Statistic { pass: NAME, description: "Loops rerolled" };

/// The pass.
pub struct LoopReroll;

/// Why a loop is not rerolled. A later variant means a nearer match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
enum Refusal {
    /// It is not one block with a preheader and a conditional branch, or its effects have no common factor.
    #[error("the loop is not one block of like copies")]
    NoCopies,
    /// Its effects come in this many, but their operands differ.
    #[error("the loop's effects come in {0}s, but what they compute differs between the copies")]
    Unlike(usize),
    /// An induction variable, or a value of a copy other than the last, is needed afterwards.
    #[error(
        "a value of the {0} copies is used after the loop; running indvars first may remove that use"
    )]
    UsedAfterwards(usize),
    /// The copies are interleaved.
    #[error("the {0} copies are interleaved, and their effects may depend on each other")]
    Interleaved(usize),
    /// Rerolling needs it to make the new exit test.
    #[error("the loop has {0} copies, but no known trip count")]
    Uncounted(usize),
    /// The new count is the old one times the factor.
    #[error("{0} times the trip count may not fit in 64 bits")]
    CountOverflows(usize),
    /// A start, a step or the count cannot be computed before the loop.
    #[error("the new counters cannot be set up: {0}")]
    NotExpanded(Unexpandable),
    /// Only when optimizing for size.
    #[error(
        "rerolling the {0} copies would not make the function smaller, which -Os, -Oz and optsize demand"
    )]
    NoGain(usize),
}

#[derive(Debug, strum::AsRefStr)]
enum Change {
    Rerolled(usize),
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rerolled(factor) => write!(f, "rerolled {factor} copies into one"),
        }
    }
}

impl LoopPass for LoopReroll {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let site = Site::of(editor.view(id));
        let must_shrink = context.size_goal_of(editor.function()) != SizeGoal::Speed;
        match plan::plan(&mut editor.scev(), id, must_shrink) {
            Ok(plan) => {
                apply::apply(editor, &plan);
                context.count(&REROLLED, 1);
                context.done(NAME, site, &Change::Rerolled(plan.factor));
            }
            Err(refusal @ Refusal::NoCopies) => context.idle(NAME, site, &refusal),
            Err(refusal) => context.refused(NAME, site, &refusal),
        }
    }
}
