//! Pipelines: which passes run, in what order, with what options.

mod entry;
mod levels;
mod parameters;
mod resolve;
mod syntax;

use gyre_pass::{FunctionPass, LoopPass, SizeGoal};

pub(crate) use entry::{Entry, function_pass, loop_pass};
pub use entry::{KnownPass, PassKind, known_passes};
pub use levels::Level;
pub use resolve::PipelineError;

use crate::Options;
use crate::inspect::Inspection;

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
