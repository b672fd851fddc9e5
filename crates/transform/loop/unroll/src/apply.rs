//! Carries out a plan.

use gyre_edit::Editor;
use gyre_ir::Md;
use gyre_loop_copy::{
    CopyableLoop, ExitPeriod, Exits, Properties, Rest, peel_iterations, unroll_by,
};
use gyre_loopinfo::Loop;
use gyre_pass::{Context, Statistic};

use crate::decision::Plan;
use crate::{NAME, UnrollOptions, reduction};

static FULLY: Statistic = Statistic { pass: NAME, description: "Loops unrolled fully" };
static PARTIALLY: Statistic =
    Statistic { pass: NAME, description: "Loops unrolled with no remainder" };
static AT_RUN_TIME: Statistic =
    Statistic { pass: NAME, description: "Loops unrolled with a remainder" };

const FOLLOWUP_UNROLLED: &str = "llvm.loop.unroll.followup_unrolled";
const FOLLOWUP_REMAINDER: &str = "llvm.loop.unroll.followup_remainder";

impl Plan {
    pub(crate) fn apply(
        &self,
        editor: &mut Editor,
        copyable: &CopyableLoop,
        exits: &Exits,
        options: &UnrollOptions,
        context: &mut Context,
    ) {
        let metadata = editor.view(copyable.id).metadata();
        let unrolled = match *self {
            Self::Peeled(ref plan) => return plan.apply(editor, copyable, exits, context),
            Self::FullyUnrolled { copies: trips, .. } | Self::UnrolledByBound(trips) => {
                context.count(&FULLY, 1);
                return peel_iterations(editor, copyable, exits, trips, Rest::Unreachable);
            }
            Self::PartiallyUnrolled(factor) => {
                context.count(&PARTIALLY, 1);
                let exit_periods = exits.exit_periods(&mut editor.scev(), copyable.id, factor);
                unroll_by(editor, copyable, factor, &exit_periods);
                Some(copyable.id)
            }
            Self::UnrolledAtRunTime(factor, ref remainder) => {
                context.count(&AT_RUN_TIME, 1);
                let parts = remainder.apply(editor, copyable, factor, options.unrolls_remainder);
                if let Some(id) = parts.remainder {
                    mark(editor, id, metadata, FOLLOWUP_REMAINDER);
                }
                parts.main.and_then(|(id, counted)| unroll_half(editor, id, factor, counted))
            }
        };
        if let Some(id) = unrolled.filter(|&id| editor.loops().exists(id)) {
            mark(editor, id, metadata, FOLLOWUP_UNROLLED);
            if options.splits_reductions {
                reduction::split_all(editor, id);
            }
        }
    }
}

/// Unrolls the half of a split loop whose `counted` exit is taken after a multiple of `factor`.
fn unroll_half(editor: &mut Editor, id: Loop, factor: u32, counted: ExitPeriod) -> Option<Loop> {
    let copyable = CopyableLoop::of(editor.view(id)).ok()?;
    let mut exit_periods = Vec::new();
    // After a prologue the other exits have other counts, so they are always worked out anew.
    if editor.view(id).exiting_blocks().nth(1).is_some() {
        let scev = &mut editor.scev();
        exit_periods = Exits::of(scev, id).exit_periods(scev, id, factor);
        exit_periods.retain(|other| other.stay.from != counted.stay.from);
    }
    exit_periods.push(counted);
    unroll_by(editor, &copyable, factor, &exit_periods);
    Some(id)
}

fn mark(editor: &mut Editor, id: Loop, metadata: Option<Md>, followup: &str) {
    Properties::after_unrolling(editor, metadata, followup).attach(editor, id);
}
