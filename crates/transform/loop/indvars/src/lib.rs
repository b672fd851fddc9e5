//! `indvars`: simplifies a loop's induction variables, and whatever they decide.
//!
//! ```text
//!   loop:  i = phi [0], [i.next]                 loop:  w = phi i64 [0], [w.next]
//!          check i < n                                  p[w] = 0
//!          p[sext i] = 0                 =>             w.next = w + 1
//!          i.next = i + 1                               br w.next != zext n
//!          br i.next < n
//!   exit:  use i.next                            exit:  use n
//! ```
//!
//! Each module is one step. It plans all its changes from one state of scalar evolution, and then
//! applies them. Each change keeps what every defined run computes, so they cannot undermine each other.

mod checked_step;
mod exit_test;
mod exit_values;
mod exits;
mod first_iteration;
mod floats;
mod increments;
mod merge;
mod offset_phis;
mod predicate;
mod simplify;
mod tidy;
mod users;
mod widen;

use std::fmt;

use gyre_cost::is_real_call;
use gyre_edit::{Editor, Unexpandable};
use gyre_loopinfo::{Loop, LoopView};
use gyre_options::options;
use gyre_pass::{Context, LoopPass, Site, Statistic};

pub use exit_values::ExitValues;

const NAME: &str = "indvars";

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct IndVars in "Counters" {
        /// Which values used after a loop are computed there instead.
        pub exit_values: ExitValues = ExitValues::Cheap => flag("replexitval"),
        /// How many simple instructions count as cheap.
        pub budget: u32 = 4 => flag("scev-cheap-expansion-budget"),
        /// Leave exit tests as they are written.
        pub disables_lftr: bool = false => flag("disable-lftr"),
        /// Widen induction variables to remove extensions.
        pub widens: bool = true => flag("indvars-widen-indvars"),
        /// Decide the exit of a loop without effects up front.
        pub predicates: bool = true => flag("indvars-predicate-loops"),
        /// Leave a loop alone if it has more calls than this, since its time goes into those.
        pub most_calls: Option<u32> = None => parameter("max-calls"),
    }
}

/// A kind of change. It displays as what was done to each of the things that it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    FloatCounter,
    Increment,
    CheckedStep,
    Comparison,
    InvariantComparison,
    Arithmetic,
    Flags,
    ExitValue,
    Exit,
    Predicate,
    Extension,
    Merge,
    ExitTest,
}

/// The name and the statistic of each [`Change`], in that order.
static CHANGES: [(&str, Statistic); 13] = {
    const fn change(name: &'static str, description: &'static str) -> (&'static str, Statistic) {
        (name, Statistic { pass: NAME, description })
    }
    [
        change("FloatCounter", "Floating-point counters made integers"),
        change("Increment", "Counters given a plain increment"),
        change("CheckedStep", "Overflow checks joined with exit tests"),
        change("Comparison", "Comparisons decided"),
        change("InvariantComparison", "Comparisons moved before the loop"),
        change("Arithmetic", "Divisions, overflow checks and the like simplified"),
        change("Flags", "Instructions given no-wrap flags"),
        change("ExitValue", "Exit values rewritten"),
        change("Exit", "Exits decided by trip counts"),
        change("Predicate", "Exits decided before the loop"),
        change("Extension", "Extensions removed by widening"),
        change("Merge", "Equal counters merged"),
        change("ExitTest", "Exit tests replaced"),
    ]
};

/// How many changes of one kind were made. It displays as a remark.
struct Done(Change, usize);

impl fmt::Display for Done {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", CHANGES[self.0 as usize].1.description.to_lowercase(), self.1)
    }
}

impl AsRef<str> for Done {
    fn as_ref(&self) -> &str {
        CHANGES[self.0 as usize].0
    }
}

/// Why something was left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
enum Refusal {
    /// An `indirectbr` or a funclet keeps the loop from its canonical form.
    #[error("the loop cannot be given a preheader and a single latch")]
    NotCanonical,
    /// Simpler counters would not be noticed.
    #[error("the loop has more than {0} calls, beside which its counters cost nothing")]
    ManyCalls(u32),
    /// Its exit has no known count, or it has no closed form.
    #[error("a value used after the loop stays: its last value is unknown")]
    ExitValueUnknown,
    /// Rewriting it would only add work.
    #[error(
        "a value used after the loop stays: the loop needs it anyway; -replexitval=always overrides this"
    )]
    ExitValueNeeded,
    /// The closed form cannot be computed, or not cheaply.
    #[error("a value used after the loop stays: {}", .0.naming_flag())]
    ExitValueNotExpanded(Unexpandable),
    /// The limit cannot be computed, or not cheaply.
    #[error("an exit test stays: {}", .0.naming_flag())]
    LimitNotExpanded(Unexpandable),
}

/// Where the steps say what they did.
struct Log<'c> {
    context: &'c mut Context,
    site: Site,
}

impl Log<'_> {
    fn done(&mut self, change: Change, count: usize) {
        if count > 0 {
            self.context.count(&CHANGES[change as usize].1, count);
            self.context.done(NAME, self.site, &Done(change, count));
        }
    }

    fn refused(&mut self, refusal: Refusal) {
        self.context.refused(NAME, self.site, &refusal);
    }
}

impl LoopPass for IndVars {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let log = &mut Log { context, site: Site::of(editor.view(id)) };
        let Some(canonical) = editor.view(id).canonical() else {
            return log.refused(Refusal::NotCanonical);
        };
        if let Some(most) = self.most_calls.filter(|&it| has_more_calls(editor.view(id), it)) {
            return log.refused(Refusal::ManyCalls(most));
        }
        let before = editor.revision();
        log.done(Change::FloatCounter, floats::convert(editor, canonical));
        log.done(Change::Merge, offset_phis::run(editor, canonical));
        log.done(Change::Increment, increments::run(editor, canonical));
        log.done(Change::CheckedStep, checked_step::run(editor, canonical));
        simplify::run(editor, canonical, self.budget, log);
        exits::fold(editor, canonical, self.budget, log);
        exit_values::rewrite(editor, canonical, self, log);
        if self.predicates {
            log.done(Change::Predicate, predicate::run(editor, canonical));
        }
        if self.widens {
            log.done(Change::Extension, widen::run(editor, canonical));
        }
        log.done(Change::Merge, merge::run(editor, canonical));
        if !self.disables_lftr {
            exit_test::replace(editor, canonical, self.budget, log);
        }
        tidy::erase_dead_phis(editor, canonical);
        if editor.revision() != before {
            tidy::fold_constant_branches(editor, canonical);
        }
    }
}

fn has_more_calls(view: LoopView, most: u32) -> bool {
    view.insts().filter(|&it| is_real_call(view.function, it)).nth(most as usize).is_some()
}
