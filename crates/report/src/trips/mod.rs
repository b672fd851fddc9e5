//! A loop's trip count in plain words, or what hid it.

mod cause;
mod formula;

use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Block, Edge, Op};
use gyre_loopinfo::{Loop, LoopView};
use gyre_range_checks::is_failure;
use gyre_scev::{ExitCount, Expr, LoopCounts, Scev, Uncounted};

use crate::names::{InputNames, Scope};
use crate::position::location_of;

/// A bound from here on says no more than the type of a counter does.
const VAST: u64 = 1 << 30;

/// How often a loop's body runs, unless it panics, throws or ends the program.
///
/// A last test at the loop's start, which leaves it, is not counted.
#[derive(Clone, Debug, PartialEq, Eq, strum::AsRefStr)]
pub enum Trips {
    /// This number or formula.
    #[strum(serialize = "TripCount")]
    Exactly(String),
    /// It is known when the loop starts, by a formula that is long or needs a value without a name.
    #[strum(serialize = "TripCount")]
    KnownOnEntry,
    /// This number or formula is a bound, and this hides the rest.
    #[strum(serialize = "MaxTripCount")]
    AtMost(String, String),
    /// No exit is ever taken.
    #[strum(serialize = "Endless")]
    Endless,
    /// This hides it.
    #[strum(serialize = "UnknownTripCount")]
    Unknown(String),
}

impl std::fmt::Display for Trips {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exactly(count) => write!(f, "runs {}", times(count)),
            Self::KnownOnEntry => f.write_str("trip count known on entry"),
            Self::AtMost(bound, cause) => write!(f, "runs at most {}; {cause}", times(bound)),
            Self::Endless => f.write_str("never leaves, unless a call does"),
            Self::Unknown(cause) => write!(f, "trip count unknown: {cause}"),
        }
    }
}

fn times(count: &str) -> String {
    if count == "1" { "once".to_owned() } else { format!("{count} times") }
}

impl Trips {
    /// Those of a loop of the editor's function.
    pub fn of_loop(editor: &mut gyre_edit::Editor, id: Loop) -> Self {
        let names = InputNames::new(gyre_edit::Edit::function(editor));
        let mut scev = editor.scev();
        let scope = Scope::new(scev.function, scev.dominators, location_of(scev.view(id)));
        Count::of(&mut scev, id).in_words(&mut scev, &scope, &names)
    }
}

/// How much a [`Count`] says, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precision {
    #[default]
    None,
    Bound,
    Formula,
    Constant,
}

/// What scalar evolution says of the exits that a working program takes.
#[derive(Clone, Copy)]
pub(crate) struct Count {
    id: Loop,
    total: ExitCount,
    /// Whether the iteration that leaves runs the body too.
    counts_last: bool,
    pub(crate) precision: Precision,
    /// The first exit that has no count, and why.
    pub(crate) cause: Option<(Block, Uncounted)>,
}

impl Count {
    pub(crate) fn of(scev: &mut Scev, id: Loop) -> Self {
        let (view, counts) = (scev.view(id), scev.counts(id));
        let exits = working_exits(view, &counts);
        let total = match scev.earliest(exits.iter().map(|it| it.1)) {
            _ if exits.is_empty() => counts.total,
            ExitCount::Unknown => counts.total.max().map_or(ExitCount::Unknown, ExitCount::AtMost),
            total => total,
        };
        let precision = match total {
            ExitCount::Unknown => Precision::None,
            ExitCount::AtMost(bound)
                if scev
                    .as_constant(bound)
                    .is_some_and(|it| it.to_u64().is_none_or(|it| it >= VAST)) =>
            {
                Precision::None
            }
            ExitCount::AtMost(_) => Precision::Bound,
            ExitCount::Exactly(count) if scev.as_constant(count).is_none() => Precision::Formula,
            ExitCount::Exactly(_) | ExitCount::Never => Precision::Constant,
        };
        let mut open = exits.iter().filter(|_| precision <= Precision::Bound);
        let cause = open.find_map(|it| Some((it.0, scev.why_uncounted(id, it.0)?)));
        Self { id, total, counts_last: view.tests_at_end(), precision, cause }
    }

    /// `scev` must be the one that counted.
    pub(crate) fn in_words(self, scev: &mut Scev, scope: &Scope, names: &InputNames) -> Trips {
        let cause = || match self.cause {
            Some((exit, cause)) => cause::sentence(cause, exit, scope, names),
            None => "the loop is too complex for the budget of scalar evolution".to_owned(),
        };
        match self.total {
            ExitCount::Exactly(count) => {
                self.spell(scev, count, scope, names).map_or(Trips::KnownOnEntry, Trips::Exactly)
            }
            ExitCount::AtMost(count) => {
                let is_constant = scev.as_constant(count).is_some();
                let formula = self.spell(scev, count, scope, names).filter(|_| !is_constant);
                let number = || {
                    let most =
                        scev.constant_max(self.id, count).to_u64().filter(|&it| it < VAST)?;
                    Some((most + u64::from(self.counts_last)).to_string())
                };
                match formula.or_else(number) {
                    Some(bound) => Trips::AtMost(bound, cause()),
                    None => Trips::Unknown(cause()),
                }
            }
            ExitCount::Never => Trips::Endless,
            ExitCount::Unknown => Trips::Unknown(cause()),
        }
    }

    fn spell(
        self,
        scev: &mut Scev,
        back_edges: Expr,
        scope: &Scope,
        names: &InputNames,
    ) -> Option<String> {
        let extra = u8::from(self.counts_last);
        match scev.as_constant(back_edges) {
            Some(count) => Some((count.to_big(Unsigned) + extra).to_string()),
            None => formula::spell(scev, self.id, (back_edges, extra.into()), scope, names),
        }
    }
}

/// The exits by which a loop can leave without failing, or else those by which it can leave.
fn working_exits(view: LoopView, counts: &LoopCounts) -> Vec<(Block, ExitCount)> {
    let function = view.function;
    let fails = |edge: Edge| {
        let unwinds =
            matches!(function.op(function.terminator(edge.from)), Op::Invoke(_)) && edge.index == 1;
        // A container may first choose what to throw.
        let choices = function.successors(function.target(edge));
        unwinds
            || is_failure(function, function.target(edge))
            || choices.len() == 2 && choices.iter().all(|&it| is_failure(function, it))
    };
    let possible = counts.exits.iter().copied().filter(|it| it.1 != ExitCount::Never);
    let (failing, working): (Vec<_>, Vec<_>) =
        possible.partition(|it| view.exit_edges_from(it.0).all(fails));
    if working.is_empty() { failing } else { working }
}
