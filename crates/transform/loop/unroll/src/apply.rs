//! Carries out a plan.

use gyre_edit::Editor;
use gyre_ir::Md;
use gyre_loop_copy::{Cadence, Exits, Properties, Rest, Subject, repeat, unwind};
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
        subject: &Subject,
        exits: &Exits,
        options: &UnrollOptions,
        context: &mut Context,
    ) {
        let metadata = editor.view(subject.id).metadata();
        let unrolled = match *self {
            Self::Peeled(ref plan) => return plan.apply(editor, subject, exits, context),
            Self::FullyUnrolled(trips) | Self::UnrolledByBound(trips) => {
                context.count(&FULLY, 1);
                return unwind(editor, subject, exits, trips, Rest::Unreachable);
            }
            Self::PartiallyUnrolled(factor) => {
                context.count(&PARTIALLY, 1);
                let cadences = exits.cadences(&mut editor.scev(), subject.id, factor);
                repeat(editor, subject, factor, &cadences);
                Some(subject.id)
            }
            Self::UnrolledAtRunTime(factor, ref remainder) => {
                context.count(&AT_RUN_TIME, 1);
                let parts = remainder.apply(editor, subject, factor, options.unrolls_remainder);
                parts
                    .remainder
                    .into_iter()
                    .for_each(|id| mark(editor, id, metadata, FOLLOWUP_REMAINDER));
                parts.main.and_then(|(id, counted)| repeat_half(editor, id, factor, counted))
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
fn repeat_half(editor: &mut Editor, id: Loop, factor: u32, counted: Cadence) -> Option<Loop> {
    let subject = Subject::of(editor.view(id)).ok()?;
    let mut cadences = Vec::new();
    // After a prologue the other exits have other counts, so they are always worked out anew.
    if editor.view(id).exiting_blocks().nth(1).is_some() {
        let scev = &mut editor.scev();
        cadences = Exits::of(scev, id).cadences(scev, id, factor);
        cadences.retain(|other| other.stay.from != counted.stay.from);
    }
    cadences.push(counted);
    repeat(editor, &subject, factor, &cadences);
    Some(id)
}

fn mark(editor: &mut Editor, id: Loop, metadata: Option<Md>, followup: &str) {
    Properties::after_unrolling(editor, metadata, followup).attach(editor, id);
}
