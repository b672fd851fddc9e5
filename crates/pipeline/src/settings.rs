//! How a run is checked and watched. None of this changes its output.

use std::num::NonZeroUsize;

use gyre_interp::Budget;
use gyre_report::{Sources, Symbol};
use regex_lite::Regex;

/// Everything about a run but its passes.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// How many threads to use. The default is the cores available.
    pub jobs: Option<NonZeroUsize>,
    /// What to verify.
    pub checks: Checks,
    /// The passes before which a function is printed to the log.
    pub dump_before: PassChoice,
    /// The passes after which a function is printed to the log.
    pub dump_after: PassChoice,
    /// The functions that are printed, explained, drawn and debugged, by their symbols or demangled
    /// names; all of them if this is empty.
    pub watched_functions: Vec<String>,
    /// The passes that tell the log what they did.
    pub remarks_done: Option<Regex>,
    /// The passes that tell the log why they did nothing.
    pub remarks_refused: Option<Regex>,
    /// The passes that tell the log what they found. `scalar-evolution` tells of trip counts.
    pub remarks_analysis: Option<Regex>,
    /// Whether the log gets each loop's trip count and outcome, as from `--explain`.
    pub explains: bool,
    /// Whether that comes with all that each pass said, as from `--explain=all`.
    pub explains_all: bool,
    /// Where explanations find the lines that they quote.
    pub sources: Sources,
    /// What to keep in [`Report::stories`](crate::Report::stories).
    pub stories: Stories,
    /// The passes whose `tracing` events go to the log. With none, they go to your own subscriber.
    pub debug: PassChoice,
    /// Whether to measure [`Report::times`](crate::Report::times).
    pub times_passes: bool,
}

impl Settings {
    /// Whether [`Self::watched_functions`] includes a function.
    pub fn watches(&self, symbol: &Symbol) -> bool {
        self.watched_functions.is_empty()
            || self.watched_functions.iter().any(|name| symbol.is_called(name))
    }
}

/// How much is kept of what became of each loop, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stories {
    /// Nothing.
    #[default]
    None,
    /// Trip counts and remarks.
    Text,
    /// The IR and the graph too, before and after, which the web page of `--report` shows.
    Illustrated,
}

/// What to verify, and when.
#[derive(Clone, Copy, Debug)]
pub struct Checks {
    /// Every function as it is read, and again before it is written if it changed.
    pub input_and_output: bool,
    /// The function and its use lists, after each pass that changes it.
    pub each_pass: bool,
    /// The dominator tree, after each pass that changes the function.
    pub dominators: bool,
    /// The loop forest, after each pass that changes the function.
    pub loops: bool,
    /// LCSSA form, after each pass that changes a function which is meant to have it.
    pub lcssa: bool,
    /// That the function still does what it did, by running it after each step of the pipeline.
    pub refinement: Option<Budget>,
    /// What scalar evolution remembers, after each pass that changes the function.
    pub evolution: bool,
}

impl Checks {
    /// Every check, for tests.
    pub const ALL: Self = Self {
        input_and_output: true,
        each_pass: true,
        dominators: true,
        loops: true,
        lcssa: true,
        refinement: Some(Budget::QUICK),
        evolution: true,
    };
}

impl Default for Checks {
    fn default() -> Self {
        Self {
            input_and_output: true,
            each_pass: false,
            dominators: false,
            loops: false,
            lcssa: false,
            refinement: None,
            evolution: false,
        }
    }
}

/// A choice of passes.
#[derive(Clone, Debug)]
pub enum PassChoice {
    /// Every pass.
    All,
    /// The passes with these names.
    Passes(Vec<String>),
}

impl Default for PassChoice {
    fn default() -> Self {
        Self::Passes(Vec::new())
    }
}

impl PassChoice {
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Passes(passes) if passes.is_empty())
    }

    pub(crate) fn includes(&self, pass: &str) -> bool {
        match self {
            Self::All => true,
            Self::Passes(passes) => passes.iter().any(|name| name == pass),
        }
    }
}
