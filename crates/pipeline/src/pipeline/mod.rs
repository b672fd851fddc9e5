//! Pipelines: which passes run, in what order, with what options.

mod entry;
mod levels;
mod parameters;
mod resolve;
mod syntax;

use gyre_pass::{CallGraphPass, FunctionPass, LoopPass, ModulePass, SizeGoal};

pub(crate) use entry::{Entry, call_graph_pass, function_pass, loop_pass, module_pass};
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
    CallGraph(Box<dyn CallGraphPass>),
    /// `devirt<N>(...)`: steps that run again, up to so many times, when a call has turned direct.
    Devirtualize(usize, Vec<Step>),
    /// `if-changed(...)`: steps that run only if those before them in their list have changed the
    /// function since the last such group.
    IfChanged(Vec<Step>),
    /// `if-loops(...)`: steps that run only if the function has a loop.
    IfLoops(Vec<Step>),
}

impl Step {
    /// Whether `holds` for this step, or for one inside it.
    fn any(&self, holds: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::Devirtualize(_, steps) | Self::IfChanged(steps) | Self::IfLoops(steps) => {
                steps.iter().any(|it| it.any(holds))
            }
            _ => holds(self),
        }
    }
}

/// What the whole module goes through before anything goes further.
pub(crate) enum Stage {
    Functions(Vec<Step>),
    BottomUp(Vec<Step>),
    Module(Box<dyn ModulePass>),
}

impl Stage {
    pub(crate) fn steps(&self) -> &[Step] {
        match self {
            Self::Functions(steps) | Self::BottomUp(steps) => steps,
            Self::Module(_) => &[],
        }
    }

    /// Whether it has a pass over loops.
    pub(crate) fn works_on_loops(&self) -> bool {
        let is_on_loops = |step: &Step| match step {
            Step::Function(pass) => pass.loop_form() != gyre_edit::LoopForm::Any,
            step => matches!(step, Step::Loops(_)),
        };
        self.steps().iter().any(|step| step.any(&is_on_loops))
    }
}

/// A list of passes. A function goes through all that stand in a row before the next is read.
#[derive(Default)]
pub struct Pipeline {
    pub(crate) stages: Vec<Stage>,
    pub(crate) size_goal: SizeGoal,
}

impl Pipeline {
    /// The pipeline that `opt -passes=TEXT` would run.
    pub fn parse(text: &str, options: &Options) -> Result<Self, PipelineError> {
        let mut pipeline = Self::default();
        pipeline.add_top_level(&syntax::parse(text)?, options)?;
        Ok(pipeline)
    }

    fn has_step(&self, holds: impl Fn(&Step) -> bool) -> bool {
        self.stages.iter().flat_map(Stage::steps).any(|step| step.any(&holds))
    }

    /// Whether it has a pass over functions or loops.
    pub fn transforms(&self) -> bool {
        self.has_step(|step| matches!(step, Step::Function(_) | Step::Loops(_)))
    }

    /// Whether it has `dot-cfg` or `dot-cfg-only`.
    pub fn draws(&self) -> bool {
        self.has_step(|step| matches!(step, Step::Inspect(it) if it.draws()))
    }

    /// Appends a pass, which may be your own.
    pub fn push(&mut self, pass: impl FunctionPass + 'static) {
        self.add_stage(Stage::Functions(vec![Step::Function(Box::new(pass))]));
    }

    /// Appends passes that all run on one loop before any runs on the next.
    pub fn push_loop_passes(&mut self, passes: Vec<Box<dyn LoopPass>>) {
        self.add_stage(Stage::Functions(vec![Step::Loops(passes)]));
    }

    /// Function passes join the stage after them, so that a function is visited once for both.
    fn add_stage(&mut self, mut stage: Stage) {
        if let Stage::Functions(steps) | Stage::BottomUp(steps) = &mut stage
            && let Some(Stage::Functions(earlier)) =
                self.stages.pop_if(|it| matches!(it, Stage::Functions(_)))
        {
            steps.splice(..0, earlier);
        }
        self.stages.push(stage);
    }
}
