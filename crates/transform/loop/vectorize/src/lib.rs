//! `loop-vectorize` runs several iterations of an innermost loop at once, and `loop-distribute`
//! splits a loop so that part of it can be.
//!
//! ```text
//!                       tests ----------------------------+
//!                         |                               |
//!   [scalar]     =>    [4 vectors of 8]  ->  [1 of 4]  ->  [scalar]  ->  exit
//!                                               |                         ^
//!                                               +-------------------------+
//! ```
//!
//! `plan` turns the body into a graph of recipes, reads the cost of each width from that graph, and
//! changes nothing. `emit` writes one vector loop for each chosen width.
//!
//! - The scalar loop stays as it is. It is the remainder, the fallback, and the only loop that takes
//!   any exit but the latch's.
//! - A vector loop does whole iterations only, and only ones that the scalar loop would finish.
//! - It makes no store and no division that the scalar loop would not. It makes no such load either,
//!   except as `plan::read_ahead` allows.
//! - Floating-point operations are regrouped only where they have `reassoc`.

mod body;
mod distribute;
mod emit;
mod explain;
mod hints;
mod hoist;
pub mod lanewise;
pub mod machine;
mod plan;
mod refusal;
mod unrolled;
mod writer;

use std::fmt;

use gyre_alias::Aliases;
use gyre_edit::{Edit, Editor, LoopForm};
use gyre_loop_copy::{Properties, is_leftover};
use gyre_loopinfo::{Loop, LoopView};
use gyre_options::options;
use gyre_pass::{Context, FunctionPass, Site, SizeGoal, Statistic};
use gyre_target::Target;

pub use distribute::LoopDistribute;
pub use lanewise::Combine;
pub use writer::Writer;

use body::Body;
use hints::{Hints, Unrolling};
use hoist::Hoisting;
use machine::Machine;
use plan::{Plan, Request, Setup, Width};
use refusal::Refusal;

const NAME: &str = "loop-vectorize";
/// A vector loop that runs no more often than this may be unrolled away, with its remainder.
const UNROLLED_TRIPS: u64 = 4;
static VECTORIZED: Statistic = Statistic { pass: NAME, description: "Loops vectorized" };

options! {
    /// The pass, with its options.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct LoopVectorize in "Vectorizing" {
        /// Vectorize loops that have no pragma.
        pub is_enabled: bool = true => flag("vectorize-loops"),
        /// Give every vector this many lanes, whatever that costs.
        pub width: Option<u32> = None => flag("force-vector-width"),
        /// Interleave this many vectors in every vector loop.
        pub interleave: Option<u32> = None => flag("force-vector-interleave"),
        /// The most run-time tests for overlap before one loop. A pragma allows eight times as many.
        pub most_checks: u32 = 16 => flag("runtime-memory-check-threshold"),
        /// Follow a wide vector loop by a narrower one.
        pub vectorizes_remainder: bool = true => flag("enable-epilogue-vectorization"),
        /// Split a loop that has no pragma, if part of it can then be vectorized.
        pub distributes: bool = true => flag("enable-loop-distribute"),
        /// Vectorize only loops that have a pragma.
        pub needs_pragma: bool = false => parameter("vectorize-forced-only"),
        /// Interleave only loops that have a pragma.
        pub interleaves_by_pragma_only: bool = false => parameter("interleave-forced-only"),
        /// Whether code may grow for a small gain, as at `O3`.
        pub is_aggressive: bool = false,
        /// The target, instead of the one that the module's triple names.
        pub target: Option<Target> = None,
    }
}

#[derive(Debug, strum::AsRefStr)]
enum Change {
    Vectorized { main: Width, remainder: Option<Width>, tests: usize, has_exit_test: bool },
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Vectorized { main, remainder, tests, has_exit_test } = self;
        write!(f, "vectorized with {} lanes", main.lanes)?;
        if main.parts > 1 {
            write!(f, ", interleaved {} times", main.parts)?;
        }
        if let Some(remainder) = remainder {
            write!(f, ", and the remainder with {}", remainder.lanes)?;
        }
        if *has_exit_test {
            write!(f, ", testing all lanes for an exit")?;
        }
        match tests {
            0 => Ok(()),
            1 => write!(f, ", after 1 run-time test"),
            _ => write!(f, ", after {tests} run-time tests"),
        }
    }
}

/// A request that a vectorized loop does not meet.
#[derive(Debug, thiserror::Error, strum::AsRefStr)]
enum Unmet {
    #[error("the request for {0} is not followed")]
    Ignored(String),
    #[error("a dependence or the trip count leaves room for {} lanes interleaved {} times only", .0.lanes, .0.parts)]
    Narrowed(Width),
}

impl FunctionPass for LoopVectorize {
    fn name(&self) -> &'static str {
        NAME
    }

    fn loop_form(&self) -> LoopForm {
        LoopForm::Canonical
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        if editor.loops().is_empty() {
            return;
        }
        let machine = Machine::of(editor.function(), self.target.as_ref());
        for id in editor.loops().iter().collect::<Vec<Loop>>() {
            if editor.loops().exists(id) {
                self.visit(editor, id, machine, Attempt::First, context);
            }
        }
    }
}

/// Whether a loop may still be rerolled or distributed to make it fit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Attempt {
    First,
    Last,
}

impl LoopVectorize {
    fn visit(
        &self,
        editor: &mut Editor,
        id: Loop,
        machine: Machine,
        attempt: Attempt,
        context: &mut Context,
    ) {
        let site = Site::of(editor.view(id));
        let (hints, body) = match self.examine(editor.view(id), machine) {
            Ok(examined) => examined,
            Err(why @ (Refusal::Finished | Refusal::NotInnermost | Refusal::NoVectorUnit)) => {
                return context.idle(NAME, site, &why);
            }
            Err(why) => return explain::refuse(editor, site, why, None, context),
        };
        let request = Request {
            is_explained: context.remarks.is_some(),
            ..self.request(&body, &hints, machine, context.size_goal_of(editor.function()))
        };
        if let Err(why) = self.vectorize(editor, request, attempt, context) {
            explain::refuse(editor, site, why, Some(request), context);
        }
    }

    /// The tests that need no analysis.
    fn examine(&self, view: LoopView, machine: Machine) -> Result<(Hints, Body), Refusal> {
        let hints = Hints::of(view, self)?;
        if !view.is_innermost() {
            return Err(if hints.is_forced && self.width.is_none() {
                Refusal::OuterPragma
            } else {
                Refusal::NotInnermost
            });
        } else if machine.unit.is_none() && !hints.is_forced {
            return Err(Refusal::NoVectorUnit);
        }
        let body = Body::of(view)?;
        if !hints.is_forced && is_leftover(view) {
            return Err(Refusal::Leftover);
        }
        Ok((hints, body))
    }

    fn request<'r>(
        &'r self,
        body: &'r Body,
        hints: &'r Hints,
        machine: Machine<'r>,
        goal: SizeGoal,
    ) -> Request<'r> {
        let must_not_grow = goal != SizeGoal::Speed;
        Request {
            body,
            hints,
            options: self,
            machine,
            must_not_grow,
            is_explained: false,
            hoisted: &[],
            trusted: &[],
            slice: None,
        }
    }

    fn vectorize(
        &self,
        editor: &mut Editor,
        request: Request,
        attempt: Attempt,
        context: &mut Context,
    ) -> Result<(), Refusal> {
        let (id, hints, site) =
            (request.body.id, request.hints, Site::of(editor.view(request.body.id)));
        let planned = plan_with_hoisting(editor, request, context.buffers());
        let may_be_unrolled = match &planned {
            Ok((plan, _, hoisting)) => plan.splits_records() && hoisting.is_empty(),
            Err(why) => matches!(why, Refusal::Unprofitable(it) if it.splits_records),
        };
        if attempt == Attempt::First
            && may_be_unrolled
            && unrolled::reroll(editor, request.body, context)
        {
            self.visit(editor, id, request.machine, Attempt::Last, context);
            return Ok(());
        }
        if let (Attempt::First, Err(why)) = (attempt, &planned)
            && let Some(halves) = distribute::try_to_free(editor, request, why, context)
        {
            for half in halves {
                self.visit(editor, half, request.machine, Attempt::Last, context);
            }
            return Ok(());
        }
        let (plan, setup, hoisting) = planned?;
        let (main, remainder, tests) =
            (setup.widths[0], setup.widths.get(1).copied(), setup.conditions);
        apply(editor, request.body, &plan, setup, hoisting);
        context.count(&VECTORIZED, 1);
        let has_exit_test = plan.exit_test.is_some();
        context.done(NAME, site, &Change::Vectorized { main, remainder, tests, has_exit_test });
        if hints.lanes.is_some_and(|it| it != main.lanes)
            || hints.parts.is_some_and(|it| it != main.parts)
        {
            context.refused(NAME, site, &Unmet::Narrowed(main));
        }
        for ignored in &hints.ignored {
            context.refused(NAME, site, &Unmet::Ignored(ignored.clone()));
        }
        Ok(())
    }
}

/// Plans for the loop as it is, or else with its invariant loads hoisted.
fn plan_with_hoisting(
    editor: &mut Editor,
    request: Request,
    aliases: &mut Aliases,
) -> Result<(Plan, Setup, Hoisting), Refusal> {
    aliases.reset();
    let refusal = match plan::plan(&mut editor.scev(), aliases, request) {
        Ok((plan, setup)) => return Ok((plan, setup, Hoisting::default())),
        Err(refusal) => refusal,
    };
    let may_help = !request.must_not_grow
        && matches!(
            refusal,
            Refusal::NoCounter
                | Refusal::Uncounted
                | Refusal::Dependence(_)
                | Refusal::Overtakes(_)
                | Refusal::SamePlace(_)
                | Refusal::MayOverlap(..)
                | Refusal::ReadAhead(_)
                | Refusal::ConditionalAccess(_)
        );
    let Some(hoisting) = may_help.then(|| Hoisting::begin(editor, request.body)).flatten() else {
        return Err(refusal);
    };
    aliases.reset();
    let request = Request { hoisted: &hoisting.loads, trusted: &hoisting.copies, ..request };
    match plan::plan(&mut editor.scev(), aliases, request) {
        Ok((plan, setup)) => Ok((plan, setup, hoisting)),
        Err(_) => {
            hoisting.end(editor);
            hoisting.sweep(editor);
            Err(refusal)
        }
    }
}

fn apply(editor: &mut Editor, body: &Body, plan: &Plan, setup: Setup, hoisting: Hoisting) {
    let properties = Properties::of(editor.view(body.id));
    let prepared = emit::prepare(editor, setup);
    hoisting.end(editor);
    let headers = emit::emit(editor, body, plan, &prepared);
    hoisting.sweep(editor);
    let trips = prepared.constant_trips(editor.function()).filter(|_| plan.exit_test.is_none());
    let unrolling = if trips.is_some_and(|it| it <= UNROLLED_TRIPS) {
        Unrolling::ByConstantCount
    } else {
        Unrolling::Never
    };
    for header in headers {
        if let Some(id) = editor.loops().headed_by(header) {
            hints::mark(editor, id, Properties::default(), unrolling);
        }
    }
    if editor.loops().exists(body.id) {
        hints::mark(
            editor,
            body.id,
            properties,
            if plan.guesses_stride { Unrolling::Freely } else { unrolling },
        );
    }
}
