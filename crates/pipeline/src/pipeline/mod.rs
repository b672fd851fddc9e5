//! Pipelines: which passes run, in what order, with what options.

mod levels;
mod registry;
mod resolve;
mod syntax;
mod unroll;

use gyre_indvars::IndVars;
use gyre_loop_rotate::LoopRotate;
use gyre_loop_unroll::UnrollOptions;
use gyre_pass::{FunctionPass, LoopPass, SizeGoal};

pub use levels::Level;
pub use registry::{PassKind, known_passes};
pub use resolve::PipelineError;

use crate::inspect::Inspection;

/// The options of every built-in pass. A pass's parameters in a pipeline override them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// For `loop-rotate`.
    pub rotate: LoopRotate,
    /// For `indvars`.
    pub indvars: IndVars,
    /// For `loop-unroll`, `loop-unroll-full` and `loop-peel`.
    pub unroll: UnrollOptions,
    /// Whether `print<scalar-evolution>` leaves out the expressions of instructions.
    pub prints_counts_only: bool,
}

pub(crate) enum Step {
    Function(Box<dyn FunctionPass>),
    /// Passes that all run on one loop before any runs on the next.
    Loops(Vec<Box<dyn LoopPass>>),
    Inspect(Inspection),
}

/// A list of passes. Each function goes through all of it before the next is read.
#[derive(Default)]
pub struct Pipeline {
    pub(crate) steps: Vec<Step>,
    pub(crate) size_goal: SizeGoal,
}

impl Pipeline {
    /// The pipeline that `opt -passes=TEXT` would run.
    pub fn parse(text: &str, options: &Options) -> Result<Self, PipelineError> {
        let mut pipeline = Self::default();
        pipeline.add_top_level(&syntax::parse(text)?, options)?;
        Ok(pipeline)
    }

    /// Whether it has a pass that may change a function.
    pub fn transforms(&self) -> bool {
        self.steps.iter().any(|step| !matches!(step, Step::Inspect(_)))
    }

    /// Whether it has `dot-cfg` or `dot-cfg-only`.
    pub fn draws(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Inspect(it) if it.draws()))
    }

    /// Appends a pass, which may be your own.
    pub fn push(&mut self, pass: impl FunctionPass + 'static) {
        self.steps.push(Step::Function(Box::new(pass)));
    }

    /// Appends passes that all run on one loop before any runs on the next.
    pub fn push_loop_passes(&mut self, passes: Vec<Box<dyn LoopPass>>) {
        self.steps.push(Step::Loops(passes));
    }
}
