//! `loop-unroll` and `loop-unroll-full`: run several iterations for each test, or need no test.
//!
//! ```text
//!   full        0 -> 1 -> 2 -> exit
//!   partial     [ 0 -> 1 -> 2 -> 3 ] -> exit
//!   run time    [ 0 -> 1 -> 2 -> 3 ] -> [ remainder ] -> exit
//! ```
//!
//! Loops may have any number of exits, loops inside, and a latch that does not exit. Each exit is
//! folded in each copy by its own count, whichever way it goes. A loop that is left is marked, so
//! that a second run does nothing to it.

mod apply;
mod decision;
mod estimate;
mod options;
mod plan;
mod reduction;
mod remainder;

use std::ops::Range;

use gyre_cost::Cost;
use gyre_edit::{Editor, LoopForm};
use gyre_ir::entity::Entity;
use gyre_ir::{Inst, Op};
use gyre_loop_copy::{CopyableLoop, Exits, Pragma};
use gyre_loopinfo::{Loop, LoopView};
use gyre_pass::{Context, FunctionPass, LoopPass, LoopQueue, Site, SizeGoal};

use decision::Refusal;
pub use options::UnrollOptions;

use decision::{Plan, Unmet};
use options::Limits;
use plan::{Kinds, Planner};

const NAME: &str = "loop-unroll";

/// The pass that does every kind of unrolling, and peels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoopUnroll(pub UnrollOptions);

/// The pass that only unrolls fully and peels, which helps the loop passes that it runs among.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoopUnrollFull(pub UnrollOptions);

impl FunctionPass for LoopUnroll {
    fn name(&self) -> &'static str {
        NAME
    }

    fn loop_form(&self) -> LoopForm {
        LoopForm::Canonical
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let mut queue = LoopQueue::default();
        let mut finished: Range<usize> = 0..0;
        while let Some(id) = queue.next(editor.loops()) {
            if finished.contains(&id.index()) {
                continue;
            }
            let first_new = editor.loops().capacity();
            // Only full unrolling tells anything new about the loops that it copies.
            let plan = visit(editor, id, &self.0, Kinds::All, context);
            if !matches!(plan, None | Some(Plan::FullyUnrolled { .. } | Plan::UnrolledByBound(_))) {
                finished = first_new..editor.loops().capacity();
            }
        }
    }
}

impl LoopPass for LoopUnrollFull {
    fn name(&self) -> &'static str {
        Kinds::FullOnly.pass()
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        visit(editor, id, &self.0, Kinds::FullOnly, context);
    }
}

impl Kinds {
    fn pass(self) -> &'static str {
        match self {
            Self::FullOnly => "loop-unroll-full",
            Self::All => NAME,
        }
    }
}

/// Plans, applies and reports. Returns what was done.
fn visit(
    editor: &mut Editor,
    id: Loop,
    options: &UnrollOptions,
    kinds: Kinds,
    context: &mut Context,
) -> Option<Plan> {
    let (view, pass) = (editor.view(id), kinds.pass());
    let (site, pragma) = (Site::of(view), Pragma::of(view));
    let goal = context.size_goal_of(view.function);
    let is_lowered = goal != SizeGoal::Speed
        && !options.is_directed(pragma)
        && options.threshold.or(options.partial_threshold).is_none();
    let explain = |context: &mut Context, refusal: &Refusal| match refusal {
        Refusal::TooLarge { .. } if is_lowered => {
            context.refused(pass, site, &Unmet::TooLargeForSize(*refusal))
        }
        _ => context.refused(pass, site, refusal),
    };
    let report = |context: &mut Context, refusal: &Refusal| match pragma {
        Pragma::Enable | Pragma::Full | Pragma::Count(_) if kinds == Kinds::All => {
            context.refused(pass, site, &Unmet::PragmaNotHonoured(*refusal));
        }
        _ => explain(context, refusal),
    };
    let examined = examine(view, pragma, options, goal);
    let (ref copyable, limits) = examined.inspect_err(|refusal| report(context, refusal)).ok()?;
    let exits = &mut Exits::of(&mut editor.scev(), id);
    tracing::debug!(?pragma, trips = ?exits.trips(), "{site}: {limits:?}");
    let mut planner = Planner {
        editor,
        own_cache: None,
        options,
        kinds,
        copyable,
        exits,
        pragma,
        limits,
        not_fully: None,
    };
    let (planned, unmet) = planner.plan();
    if let Some(refusal) = planner.not_fully.filter(|_| unmet.is_none()) {
        explain(context, &refusal);
    }
    if let Some(&refusal) = unmet.as_ref().or(planned.as_ref().err())
        && context.remarks.is_some()
    {
        report(context, &planner.refusal_behind(refusal).unwrap_or(refusal));
    }
    let plan = planned.ok()?;
    plan.apply(editor, copyable, exits, options, context);
    context.done(pass, site, &plan);
    Some(plan)
}

/// Refuses what can be refused without counting the loop, which is the costly part.
fn examine(
    view: LoopView,
    pragma: Pragma,
    options: &UnrollOptions,
    goal: SizeGoal,
) -> Result<(CopyableLoop, Limits), Refusal> {
    match pragma {
        Pragma::Disable => return Err(Refusal::Disabled),
        Pragma::Deferred(pending) => return Err(Refusal::Deferred(pending)),
        Pragma::Absent if options.needs_pragma => return Err(Refusal::DisabledByFlag),
        _ => {}
    }
    // Measuring every level of a large nest would cost its size times its depth.
    let (is_directed, most) =
        (options.is_directed(pragma), options.greatest_threshold(view.function));
    if !is_directed && !view.is_innermost() && is_larger(view, most) {
        return Err(Refusal::LargeNest(most));
    }
    let copyable = CopyableLoop::of(view)?;
    let limits @ Limits { size, threshold, .. } = options.limits(view.function, &copyable, goal);
    let may_fold = view.is_innermost() && copyable.summary.calls() == 0;
    if size >= threshold.max(limits.partial_threshold) && !may_fold && !is_directed {
        return Err(Refusal::LargeAlready { size, threshold });
    }
    Ok((copyable, limits))
}

/// Whether a loop has more than `limit` instructions of the kinds that are never free.
fn is_larger(view: LoopView, limit: Cost) -> bool {
    let is_paid_for = |&inst: &Inst| match view.function.op(inst) {
        Op::Binary(_) | Op::Load(_) | Op::Store(_) | Op::ICmp(_) => true,
        op => op.is_terminator(),
    };
    view.insts().filter(is_paid_for).nth(limit.0 as usize).is_some()
}
