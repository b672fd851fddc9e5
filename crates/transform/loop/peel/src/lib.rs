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
use gyre_loop_copy::{Exits, Pragma, Subject};
use gyre_loopinfo::Loop;
use gyre_pass::{Context, LoopPass, Site, SizeGoal, Statistic};

pub use plan::{Motive, Plan, Refusal};

const NAME: &str = "loop-peel";
static PEELED: Statistic = Statistic { pass: NAME, description: "Loops peeled" };

/// How many iterations earlier runs have peeled off a loop.
const PEELED_COUNT: &str = "llvm.loop.peeled.count";

/// The pass, with its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopPeel {
    /// `-unroll-peel-count` or `-unroll-force-peel-count`: peel this many, with no other motive.
    pub forced_count: Option<u32>,
    /// `-unroll-allow-peeling`: whether to peel without being forced.
    pub is_allowed: bool,
    /// `-unroll-allow-loop-nests-peeling`: whether to peel loops with loops inside, even by force.
    pub allows_nests: bool,
    /// Whether a short trip count in the profile is a motive.
    pub uses_profile: bool,
    /// `-unroll-peel-max-count`: the most iterations to peel off a loop, over all runs.
    pub max_count: u32,
    /// `-unroll-threshold`: the largest size of the loop and its peeled iterations together.
    pub threshold: Cost,
    /// `-scev-cheap-expansion-budget`: what it may cost to find the last iteration.
    pub budget: u32,
}

impl Default for LoopPeel {
    fn default() -> Self {
        Self {
            forced_count: None,
            is_allowed: true,
            allows_nests: false,
            uses_profile: true,
            max_count: 7,
            threshold: Cost(150),
            budget: 4,
        }
    }
}

impl LoopPeel {
    fn plan_alone(&self, editor: &mut Editor, id: Loop) -> Result<(Subject, Exits, Plan), Refusal> {
        match Pragma::of(editor.view(id)) {
            Pragma::Disable => return Err(Refusal::Disabled),
            Pragma::Deferred(pending) => return Err(Refusal::Deferred(pending)),
            _ => {}
        }
        self.check_allowed(editor.view(id))?;
        let subject = Subject::of(editor.view(id))?;
        let scev = &mut editor.scev();
        let exits = Exits::of(scev, id);
        let plan = self.plan(scev, &subject, &exits)?;
        Ok((subject, exits, plan))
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
            Ok((subject, exits, plan)) => {
                plan.apply(editor, &subject, &exits, context);
                context.done(NAME, site, &plan);
            }
            Err(Refusal::TooLarge { .. }) if !is_for_speed => {
                context.refused(NAME, site, &Refusal::ForSize);
            }
            Err(refusal) => context.refused(NAME, site, &refusal),
        }
    }
}
