//! `jump-threading`: sends an edge past a branch that it decides.
//!
//! ```text
//!   a:    br (p != null), join, out           a:     br (p != null), join', out
//!   b:    br join                             join': use p;  br found
//!   join: q = phi [p, a], [r, b]       =>     b:     br join
//!         use q                               join:  use r
//!         br (q != null), found, none                br (r != null), found, none
//! ```
//!
//! `simplifycfg` threads the edges that bring a constant. This pass also asks what the branches and
//! assumptions above an edge say of the values that it brings, and looks back through two blocks.
//! A round plans for the whole function with its dominators, then applies every plan in one reshape.
//!
//! # Invariants
//!
//! - A loop's header is never copied, so no loop becomes irreducible.
//! - No latch is copied with its back edge, so no loop gains one.
//! - Threading maps runs one to one, so an edge in still decides its edge out after other plans are
//!   applied. But two edges out that shared a target may then lead to different copies of it.

mod copy;
mod plan;
mod repair;

use gyre_cleanup::simplify_insts;
use gyre_cost::Cost;
use gyre_edit::{Edit, Editor, Reshape, Scope};
use gyre_ir::entity::Entity;
use gyre_ir::{Block, Inst};
use gyre_options::options;
use gyre_pass::{Context, FunctionPass, SizeGoal, Statistic};

pub use copy::{Group, Threaded, Uncopyable, can_redirect, repair_steps, size_to_copy, thread};
use plan::{Plan, Planner};
pub use repair::{Repair, Repaired};

const NAME: &str = "jump-threading";
static THREADED: Statistic = Statistic { pass: NAME, description: "Edges threaded" };

/// A copy may show the way through the next block, but seldom more than twice over.
const MOST_ROUNDS: usize = 3;
/// The size of a branch and its test, which a copy does without.
const TEST: Cost = Cost(2);

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct JumpThreading in "Branches" {
        /// The size of the most code that is copied to get past one branch.
        pub threshold: u32 = 8 => parameter("threshold"),
    }
}

impl FunctionPass for JumpThreading {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let function = editor.function();
        if function.successors(function.entry()).is_empty() {
            return;
        }
        let is_for_speed = context.size_goal_of(function) == SizeGoal::Speed;
        let limit = Cost(if is_for_speed { self.threshold } else { self.threshold.min(1) });
        editor.remove_unreachable_blocks();
        let mut first_new_block = None;
        for _ in 0..MOST_ROUNDS {
            let plans = Planner::new(editor, limit).plan_all(first_new_block);
            if plans.is_empty() {
                break;
            }
            first_new_block = Some(Block::from_index(editor.function().block_capacity()));
            let mut changed = Vec::new();
            editor.reshape(Scope::Function, |edit| {
                // Last block first, so that the edges which a plan names still have their indices.
                for plan in plans.into_iter().rev() {
                    context.count(&THREADED, apply(edit, plan, &mut changed));
                }
            });
            simplify_insts(editor, changed);
        }
    }
}

/// Returns how many edges were threaded. What may now be simpler is added to `changed`.
fn apply(edit: &mut Reshape, mut plan: Plan, changed: &mut Vec<Inst>) -> usize {
    let (function, first) = (edit.function(), plan.blocks[0]);
    plan.drop_outdated_edges(function);
    let mut count = plan.groups.iter().map(|group| group.edges.len()).sum();
    // An earlier plan may also have added edges into the first block.
    let keeper = plan.keeper.filter(|keeper| {
        let is_threaded = |edge| plan.groups.iter().any(|group| group.edges.contains(edge));
        function
            .edges_into(first)
            .iter()
            .all(|edge| keeper.edges.contains(edge) || is_threaded(edge))
    });
    count += keeper.as_ref().map_or(0, |keeper| keeper.edges.len());
    let threaded = thread(edit, &plan.blocks, &plan.groups, keeper.map(|it| it.onward));
    changed.extend(threaded.repaired.changed);
    changed.extend(plan.blocks.iter().flat_map(|&block| edit.function().phis(block)));
    count
}
