//! `loop-rotate`: turns a loop that tests at its start into a guarded loop that tests at its end.
//!
//! ```text
//!   preheader                      preheader + copy of header (the guard)
//!       |                               |                 \
//!    header <--+  --> exit            body <-----+         \
//!       |      |               =>       |        |          |
//!     body     |                  latch + header +   -->   exit
//!       |      |
//!     latch ---+
//! ```
//!
//! Every path runs the same instructions in the same order as before, except that invariant header
//! code runs only in the guard. The loop keeps its id, its metadata and its canonical form.
//!
//! A loop whose latch already exits is rotated only for one of the [`Motive`]s. Each makes
//! progress by a measure that the others do not undo, so repeated rotation converges.

mod apply;
mod deoptimize;
mod latch;
mod plan;
mod profile;

use std::fmt;

use gyre_edit::{Edit, Editor, LoopForm};
use gyre_loopinfo::Loop;
use gyre_options::options;
use gyre_pass::{Context, LoopPass, Site, SizeGoal, Statistic};

pub use deoptimize::leaves_only_to_deoptimize;
pub use plan::{Motive, Refusal};

const NAME: &str = "loop-rotate";
static ROTATED: Statistic = Statistic { pass: NAME, description: "Rotations" };
static LATCHES: Statistic = Statistic { pass: NAME, description: "Latches folded into an exit" };

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct LoopRotate in "Rotation" {
        /// The largest header to copy.
        pub max_header_size: u32 = 16 => flag("rotation-max-header-size"),
        /// Rotate until the latch's exit is a normal one. Unless this is set, only `-O` levels do.
        pub repeats: Option<bool> = None => flag("loop-rotate-multi"),
        /// Copy headers. Without this, the pass only folds latches.
        pub duplicates_headers: bool = true => parameter("header-duplication"),
        /// Do not copy a header that has a call which may be inlined.
        pub prepares_for_lto: bool = false
            => flag("rotation-prepare-for-lto").parameter("prepare-for-lto"),
    }
}

/// What became of a loop. A refusal may follow changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Whether the latch was folded into the exiting block before it.
    pub folded_latch: bool,
    /// The motive of each rotation.
    pub rotations: Vec<Motive>,
    /// Why a rotation that had a motive, or the first one, was not done.
    pub refusal: Option<Refusal>,
}

impl Outcome {
    /// Whether the loop changed.
    pub fn changed(&self) -> bool {
        self.folded_latch || !self.rotations.is_empty()
    }
}

impl LoopRotate {
    /// Does what the pass does to one loop. The editor must be keeping [`LoopForm::Canonical`].
    ///
    /// The loop is gone afterwards if its guard shows that it never repeats.
    pub fn rotate(&self, editor: &mut Editor, id: Loop) -> Outcome {
        let folded_latch = latch::fold_into_exit(editor, id);
        // The loop would have been rotated had its latch not been folded, so it still is.
        Outcome {
            folded_latch,
            ..self.rounds(editor, id, folded_latch.then_some(Motive::Untested))
        }
    }

    /// Rotates a loop even if its latch already exits, for another pass that wants a different
    /// exit there. The size limit and the rules of legality still hold.
    pub fn force(&self, editor: &mut Editor, id: Loop) -> Outcome {
        self.rounds(editor, id, Some(Motive::Forced))
    }

    fn rounds(&self, editor: &mut Editor, id: Loop, mut given: Option<Motive>) -> Outcome {
        assert_eq!(editor.form(), LoopForm::Canonical);
        let mut outcome = Outcome::default();
        loop {
            match plan::plan(editor.view(id), self, given.take()) {
                Ok(plan) => {
                    outcome.rotations.push(plan.motive);
                    apply::apply(editor, id, &plan);
                }
                Err(Refusal::AlreadyRotated) if !outcome.rotations.is_empty() => return outcome,
                Err(refusal) => return Outcome { refusal: Some(refusal), ..outcome },
            }
            if self.repeats != Some(true) || !editor.loops().exists(id) {
                return outcome;
            }
        }
    }
}

#[derive(Debug, strum::AsRefStr)]
enum Change {
    LatchFolded,
    Rotated(Motive),
    NeverRepeats,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LatchFolded => write!(f, "folded the latch into the exit test before it"),
            Self::Rotated(motive) => write!(f, "rotated, because {motive}"),
            Self::NeverRepeats => {
                write!(f, "removed the loop, since the guard shows that it never repeats")
            }
        }
    }
}

impl LoopPass for LoopRotate {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let site = Site::of(editor.view(id));
        let is_minsize = context.size_goal_of(editor.function()) == SizeGoal::Smallest;
        let options = Self { duplicates_headers: self.duplicates_headers && !is_minsize, ..*self };
        let outcome = options.rotate(editor, id);
        context.count(&LATCHES, outcome.folded_latch.into());
        context.count(&ROTATED, outcome.rotations.len());
        if outcome.folded_latch {
            context.done(NAME, site, &Change::LatchFolded);
        }
        for &motive in &outcome.rotations {
            context.done(NAME, site, &Change::Rotated(motive));
        }
        if !editor.loops().exists(id) {
            context.done(NAME, site, &Change::NeverRepeats);
        }
        match &outcome.refusal {
            Some(refusal @ Refusal::AlreadyRotated) => context.idle(NAME, site, refusal),
            Some(refusal) => context.refused(NAME, site, refusal),
            None => {}
        }
    }
}
