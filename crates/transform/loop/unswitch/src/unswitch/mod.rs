//! `simple-loop-unswitch`: tests before a loop what is the same in every iteration.
//!
//! ```text
//!   loop: a                          br c, one, other
//!         br c, yes, no       =>     one:   loop { a; yes; b }
//!         b                          other: loop { a; no; b }
//! ```
//!
//! The versioner makes the copy. Unswitching is *trivial* if one outcome leaves the loop in its first
//! iteration: that copy is only the few instructions on the way out.
//!
//! # Invariants
//!
//! - The test is frozen, unless the loop was sure to branch on that very value.
//! - Each copy has fewer invariant tests than the loop had, and the budget covers all that are left.

mod apply;
mod candidates;
mod plan;

use gyre_edit::{Edit, Editor};
use gyre_loopinfo::Loop;
use gyre_options::options;
use gyre_pass::{Context, LoopPass, Site, SizeGoal, Statistic};

use plan::{Budget, Plan, Refusal};

const NAME: &str = "simple-loop-unswitch";
static TRIVIAL: Statistic = Statistic { pass: NAME, description: "Invariant exits hoisted" };
static VERSIONED: Statistic = Statistic { pass: NAME, description: "Loops unswitched" };

/// How many tests are taken out of one loop. Each costs the whole loop.
const MOST_TESTS: usize = 16;

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct LoopUnswitch in "Unswitching" {
        /// Hoist the invariant tests that leave the loop.
        pub is_trivial: bool = true => parameter("trivial"),
        /// Copy a loop for each outcome of an invariant test.
        pub is_nontrivial: bool = false => parameter("nontrivial"),
        /// The most that one copy of a loop may add to its size.
        pub threshold: u32 = 100 => parameter("threshold"),
    }
}

impl LoopPass for LoopUnswitch {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let is_for_speed = context.size_goal_of(editor.function()) == SizeGoal::Speed;
        let budget = Budget::of(*self, is_for_speed);
        for round in 0..MOST_TESTS {
            let site = Site::of(editor.view(id));
            let plan = match plan::plan(editor, id, budget) {
                Ok(plan) => plan,
                Err(Refusal::NothingInvariant) if round > 0 => return,
                Err(idle @ Refusal::NothingInvariant) => return context.idle(NAME, site, &idle),
                Err(refusal) => return context.refused(NAME, site, &refusal),
            };
            apply::apply(editor, id, &plan);
            context.count(if matches!(plan, Plan::Hoisted(_)) { &TRIVIAL } else { &VERSIONED }, 1);
            context.done(NAME, site, &plan);
            if !editor.loops().exists(id) {
                return;
            }
        }
    }
}
