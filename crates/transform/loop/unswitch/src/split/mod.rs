//! `loop-split`: makes plain loops of one that does two jobs.
//!
//! Iterator adaptors keep their position in a state machine, and ask on every step which state it
//! is in. Each module here undoes one such shape:
//!
//! | module | the loop | becomes |
//! |---|---|---|
//! | [`phases`] | takes one way until some iteration, and another from then on | two loops in a row |
//! | [`settled`] | replaces a value by a default, which changes nothing after the first time | one choice before the loop |
//! | [`refill`] | steps a cursor, and has an inner loop that refills it | a loop of refills around a loop of steps |
//!
//! # Invariants
//!
//! - Every run executes the same effects in the same order.
//! - Each new cycle is entered at one block, so none is irreducible.

mod next_iteration;
mod phases;
mod refill;
mod settled;

use gyre_cost::Cost;
use gyre_edit::{Edit, Editor};
use gyre_loop_copy::{Properties, integer_property};
use gyre_loopinfo::{Loop, LoopView};
use gyre_options::options;
use gyre_pass::{Context, LoopPass, Site, SizeGoal, Statistic};

use crate::{Unfit, copyable};

const NAME: &str = "loop-split";
static SPLIT: Statistic = Statistic { pass: NAME, description: "Loops split" };
static SETTLED: Statistic =
    Statistic { pass: NAME, description: "Defaults chosen before their loop" };

/// The loop property that counts the splits which a loop came of, and their limit.
const SPLITS: &str = "gyre.loop.split.count";
const MOST_SPLITS: u32 = 3;

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct LoopSplit in "Unswitching" {
        /// The size of the most code that is copied to split a loop.
        pub threshold: u32 = 100 => parameter("threshold"),
    }
}

enum Plan {
    Phases(phases::Plan),
    Refill(refill::Plan),
}

#[derive(Clone, Copy, Debug, strum::AsRefStr, strum::Display)]
enum Change {
    #[strum(to_string = "split the loop where its state changes for good")]
    Phases,
    #[strum(to_string = "gave the steps between two refills of the cursor a loop of their own")]
    Refill,
    #[strum(to_string = "chose a default before the loop, since choosing again changes nothing")]
    Settled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
enum Refusal {
    #[error("the loop has no state that changes once, and no cursor that is refilled")]
    OneJob,
    #[error(transparent)]
    Unfit(#[from] Unfit),
    #[error("the loop is optimized for size, or is the slow path of a run-time test")]
    MustNotGrow,
    #[error("splitting would copy code of size {0}, over the threshold of {1}")]
    TooLarge(u32, u32),
    #[error("the loop is what {MOST_SPLITS} splits have left")]
    SplitBefore,
}

impl LoopPass for LoopSplit {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let site = Site::of(editor.view(id));
        if let Some(plan) = settled::plan(editor.view(id)) {
            settled::apply(editor, &plan);
            context.count(&SETTLED, 1);
            context.done(NAME, site, &Change::Settled);
        }
        let plan = match self.plan(editor, id, context.size_goal_of(editor.function())) {
            Ok(plan) => plan,
            Err(idle @ Refusal::OneJob) => return context.idle(NAME, site, &idle),
            Err(refusal) => return context.refused(NAME, site, &refusal),
        };
        let splits = splits_so_far(editor.view(id)) + 1;
        let (change, properties, headers) = match plan {
            Plan::Phases(plan) => {
                (Change::Phases, Properties::of(editor.view(id)), phases::apply(editor, id, &plan))
            }
            // Neither loop's promise of progress, nor its pragmas, were made for the new cycles.
            Plan::Refill(plan) => {
                (Change::Refill, Properties::default(), refill::apply(editor, id, &plan))
            }
        };
        for header in headers {
            if let Some(part) = editor.loops().headed_by(header) {
                properties.clone().with(editor, SPLITS, Some(splits)).attach(editor, part);
            }
        }
        context.count(&SPLIT, 1);
        context.done(NAME, site, &change);
    }
}

fn splits_so_far(view: LoopView) -> u32 {
    integer_property(view, SPLITS).map_or(0, |count| count.min(MOST_SPLITS.into()) as u32)
}

impl LoopSplit {
    fn plan(self, editor: &Editor, id: Loop, goal: SizeGoal) -> Result<Plan, Refusal> {
        let view = editor.view(id);
        let canonical = view.canonical().ok_or(Refusal::OneJob)?;
        let plan = if view.is_innermost() {
            // A loop that refills a cursor has phases too, but its parent has the better plan.
            let parent = || editor.view(view.forest.parent(id)?).canonical();
            let is_refill = || {
                parent().and_then(|it| refill::plan(editor, it)).is_some_and(|it| it.inner == id)
            };
            phases::plan(editor, canonical).filter(|_| !is_refill()).map(Plan::Phases)
        } else {
            refill::plan(editor, canonical).map(Plan::Refill)
        };
        let plan = plan.ok_or(Refusal::OneJob)?;
        if goal != SizeGoal::Speed || view.is_slow_path() {
            return Err(Refusal::MustNotGrow);
        } else if splits_so_far(view) == MOST_SPLITS {
            return Err(Refusal::SplitBefore);
        }
        let whole = copyable(view)?.summary;
        let size = match &plan {
            Plan::Phases(_) => whole.size(),
            Plan::Refill(plan) => plan.size(view.function),
        };
        if size <= Cost(self.threshold) {
            Ok(plan)
        } else {
            Err(Refusal::TooLarge(size.0, self.threshold))
        }
    }
}
