//! `loop-peel`: takes the first or last iterations out of a loop, so that the rest are simpler.
//!
//! ```text
//!   [ loop ] -> exit     =>     first -> second -> [ loop ] -> exit
//!                                 |        |                    ^
//!                                 +--------+--------------------+
//! ```
//!
//! Each copy keeps the exits that it may take, so the loop may have any number of them. The
//! analyses that choose a count only guess: a test is removed afterwards, and only by a proof.

mod apply;
mod comparison;
mod last;
mod loads;
mod phis;
mod plan;

use gyre_cost::Cost;
use gyre_edit::{Edit, Editor};
use gyre_loop_copy::{CopyableLoop, Exits, Pragma};
use gyre_loopinfo::Loop;
use gyre_options::options;
use gyre_pass::{Context, LoopPass, Site, SizeGoal, Statistic};

pub use plan::{Motive, Plan, Refusal};

const NAME: &str = "loop-peel";
static PEELED: Statistic = Statistic { pass: NAME, description: "Loops peeled" };

/// How many iterations earlier runs have peeled off a loop.
const PEELED_COUNT: &str = "llvm.loop.peeled.count";

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct LoopPeel in "Peeling" {
        /// Peel this many iterations off each loop that is not unrolled fully.
        pub forced_count: Option<u32> = None => flag("unroll-force-peel-count"),
        /// The most iterations to peel off one loop, over all runs.
        pub max_count: u32 = 7 => flag("unroll-peel-max-count"),
        /// Peel where that simplifies a loop.
        pub is_allowed: bool = true => flag("unroll-allow-peeling").parameter("peeling"),
        /// Peel loops with loops inside too.
        pub allows_nests: bool = false => flag("unroll-allow-loop-nests-peeling"),
        /// Peel a loop whose profile shows a short trip count.
        pub uses_profile: bool = true => parameter("profile-peeling"),
        /// The largest size of the loop and its peeled iterations together, from `-unroll-threshold`.
        pub threshold: Cost = Cost(150),
        /// What it may cost to find the last iteration, from `-scev-cheap-expansion-budget`.
        pub budget: u32 = 4,
    }
}

impl LoopPeel {
    fn plan_alone(
        &self,
        editor: &mut Editor,
        id: Loop,
    ) -> Result<(CopyableLoop, Exits, Plan), Refusal> {
        match Pragma::of(editor.view(id)) {
            Pragma::Disable => return Err(Refusal::Disabled),
            Pragma::Deferred(pending) => return Err(Refusal::Deferred(pending)),
            _ => {}
        }
        self.check_allowed(editor.view(id))?;
        let copyable = CopyableLoop::of(editor.view(id))?;
        let scev = &mut editor.scev();
        let exits = Exits::of(scev, id);
        let plan = self.plan(scev, &copyable, &exits)?;
        Ok((copyable, exits, plan))
    }
}

impl LoopPass for LoopPeel {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let site = Site::of(editor.view(id));
        let is_for_speed = context.size_goal_of(editor.function()) == SizeGoal::Speed;
        let threshold = if is_for_speed { self.threshold } else { Cost::FREE };
        match (Self { threshold, ..*self }).plan_alone(editor, id) {
            Ok((copyable, exits, plan)) => {
                plan.apply(editor, &copyable, &exits, context);
                context.done(NAME, site, &plan);
            }
            Err(Refusal::TooLarge { .. }) if !is_for_speed => {
                context.refused(NAME, site, &Refusal::ForSize);
            }
            Err(refusal) => context.refused(NAME, site, &refusal),
        }
    }
}
