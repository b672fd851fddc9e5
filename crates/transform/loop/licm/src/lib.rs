//! `licm`: moves out of a loop what it need not do on every iteration.
//!
//! ```text
//!   loop:  n = load v.n                   n = load v.n;  t = load total
//!          total += a[i]         =>       loop:  t += a[i]
//!          last = i * 3                   exit:  store t, total;  last = i * 3
//! ```
//!
//! It changes no edge, runs nothing that can trap on a path that did not run it, and adds no store
//! to a path that had none, except to a slot where nothing can tell.

mod carry;
mod footprint;
mod hoist;
mod lifetime;
mod promote;
mod rewrite;
mod safety;
mod sink;

use std::fmt;

use gyre_edit::{Edit, Editor};
use gyre_ir::{Attribute, Inst, Op};
use gyre_loopinfo::Loop;
use gyre_options::options;
use gyre_pass::{Context, Culprit, LoopPass, Site, Statistic};

use safety::LoopSafety;

const NAME: &str = "licm";
static HOISTED: Statistic = Statistic { pass: NAME, description: "Instructions hoisted" };
static SUNK: Statistic = Statistic { pass: NAME, description: "Instructions sunk" };
static PROMOTED: Statistic = Statistic { pass: NAME, description: "Locations kept in registers" };

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Licm in "Hoisting" {
        /// Also hoist what the loop may not run, if it cannot trap.
        pub speculates: bool = true => parameter("allowspeculation"),
    }
}

/// Why a load from an invariant address stays in its loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
enum Refusal {
    /// This store may change it.
    #[error("a load stays: it may be changed by the store to")]
    Stored(Inst),
    /// This call may change it.
    #[error("a load stays: it may be changed by the call to")]
    Called(Inst),
    /// This instruction may let another thread's write be seen.
    #[error("a load stays: it is ordered by the atomic or volatile access")]
    Ordered(Inst),
    /// Each would have to be compared with it.
    #[error(
        "a load stays: the loop has more than {} writes that could reach it",
        footprint::MOST_ACCESSES
    )]
    TooManyWrites,
    /// It might trap before the loop.
    #[error(
        "a load stays: the loop may not run it, and its address is not known to be dereferenceable"
    )]
    Conditional,
    /// It might trap before the loop, and the pass is not to find out.
    #[error(
        "a load stays: the loop may not run it, and licm<no-allowspeculation> hoists no such load"
    )]
    NotSpeculated,
}

/// Why nothing at all leaves a loop.
#[derive(Debug, thiserror::Error, strum::AsRefStr)]
enum Unfit {
    #[error("the loop cannot be given a preheader, a single latch and exits of its own")]
    NotCanonical,
}

#[derive(Debug, strum::AsRefStr)]
enum Change {
    Hoisted(usize),
    Sunk(usize),
    Promoted(usize),
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hoisted(count) => write!(f, "instructions hoisted: {count}"),
            Self::Sunk(count) => write!(f, "instructions sunk: {count}"),
            Self::Promoted(count) => write!(f, "locations kept in registers: {count}"),
        }
    }
}

impl LoopPass for Licm {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let site = Site::of(editor.view(id));
        let Some((safety, mut footprint)) = LoopSafety::of(editor, id, self.speculates) else {
            return context.refused(NAME, site, &Unfit::NotCanonical);
        };
        footprint.aliases = std::mem::take(context.buffers());
        footprint.aliases.reset();
        // A coroutine that leaves a loop by suspending must not touch its frame again.
        let may_add_to_exits = !editor.function().has(Attribute::PresplitCoroutine);
        let sunk = if may_add_to_exits { sink::run(editor, &safety) } else { 0 };
        let (hoisted, refusals) = hoist::run(editor, &safety, &mut footprint);
        let carried = carry::run(editor, &safety, &footprint);
        let promoted = carried
            + if may_add_to_exits { promote::run(editor, &safety, &mut footprint) } else { 0 };
        *context.buffers() = footprint.aliases;
        for (counter, count, change) in [
            (&SUNK, sunk, Change::Sunk(sunk)),
            (&HOISTED, hoisted, Change::Hoisted(hoisted)),
            (&PROMOTED, promoted, Change::Promoted(promoted)),
        ] {
            if count > 0 {
                context.count(counter, count);
                context.done(NAME, site, &change);
            }
        }
        for (_, refusal) in refusals.into_iter().filter(|it| editor.function().has_inst(it.0)) {
            let is_forbidden = refusal == Refusal::Conditional && !self.speculates;
            let refusal = if is_forbidden { Refusal::NotSpeculated } else { refusal };
            context.refused(NAME, Site { culprit: culprit(editor, refusal), ..site }, &refusal);
        }
    }
}

fn culprit(editor: &Editor, refusal: Refusal) -> Option<Culprit> {
    let function = editor.function();
    let (Refusal::Stored(inst) | Refusal::Called(inst) | Refusal::Ordered(inst)) = refusal else {
        return None;
    };
    if !function.has_inst(inst) {
        return None;
    }
    let target = function
        .operands(inst)
        .get(usize::from(matches!(function.op(inst), Op::Store(_))))
        .copied();
    Some(Culprit { target, block: function.block_of(inst), location: function.location(inst) })
}
