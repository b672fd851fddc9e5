//! A row of the registry, and what it tells of its pass.

use gyre_pass::{CallGraphPass, FunctionPass, LoopPass, ModulePass};
use strum::VariantNames;

use super::parameters::Parameters;
use super::{PipelineError, Step};
use crate::Options;
use crate::inspect::Inspection;
use crate::registry::{OLD_NAMES, entries};

/// What a name in a pipeline stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassKind {
    /// A pass over the globals of a module.
    Module,
    /// A pass over functions, callees first.
    CallGraph,
    /// A pass over functions.
    Function,
    /// A pass over loops.
    Loop,
    /// A printer or verifier.
    Inspection,
}

/// A name that a pipeline may use.
#[derive(Clone, Copy)]
pub struct KnownPass {
    /// The name.
    pub name: &'static str,
    /// What it stands for.
    pub kind: PassKind,
}

pub(crate) struct Entry {
    name: &'static str,
    constructor: Constructor,
    always_met: &'static [&'static str],
}

type Construct<Pass> = fn(&Options, &mut Parameters) -> Box<Pass>;

/// A pass that a row has made.
pub(super) enum Made {
    Module(Box<dyn ModulePass>),
    /// A step that needs its callees to be done.
    BottomUp(Step),
    Anywhere(Step),
}

enum Constructor {
    Module(Construct<dyn ModulePass>),
    CallGraph(Construct<dyn CallGraphPass>),
    Function(Construct<dyn FunctionPass>),
    Loop(Construct<dyn LoopPass>),
}

pub(crate) const fn module_pass(name: &'static str, new: Construct<dyn ModulePass>) -> Entry {
    Entry { name, constructor: Constructor::Module(new), always_met: &[] }
}

pub(crate) const fn call_graph_pass(
    name: &'static str,
    new: Construct<dyn CallGraphPass>,
) -> Entry {
    Entry { name, constructor: Constructor::CallGraph(new), always_met: &[] }
}

pub(crate) const fn function_pass(name: &'static str, new: Construct<dyn FunctionPass>) -> Entry {
    Entry { name, constructor: Constructor::Function(new), always_met: &[] }
}

pub(crate) const fn loop_pass(name: &'static str, new: Construct<dyn LoopPass>) -> Entry {
    Entry { name, constructor: Constructor::Loop(new), always_met: &[] }
}

impl Entry {
    /// Accepts parameters of LLVM's that ask for what the pass does anyway.
    pub(crate) const fn meeting(self, always_met: &'static [&'static str]) -> Self {
        Self { always_met, ..self }
    }

    /// The pass that has this name, or once had it.
    pub(super) fn find(name: &str) -> Option<&'static Self> {
        let name = OLD_NAMES.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
        entries().find(|entry| entry.name == name)
    }

    pub(super) fn step(
        &self,
        options: &Options,
        mut given: Parameters,
    ) -> Result<Made, PipelineError> {
        let step = self.construct(options, &mut given);
        given.finish()?;
        Ok(step)
    }

    fn construct(&self, options: &Options, given: &mut Parameters) -> Made {
        given.last_of(self.always_met);
        match self.constructor {
            Constructor::Module(new) => Made::Module(new(options, given)),
            Constructor::CallGraph(new) => Made::BottomUp(Step::CallGraph(new(options, given))),
            Constructor::Function(new) => Made::Anywhere(Step::Function(new(options, given))),
            Constructor::Loop(new) => Made::Anywhere(Step::Loops(vec![new(options, given)])),
        }
    }
}

impl KnownPass {
    /// Its parameters. One that takes a number ends in `=N`.
    pub fn parameters(self) -> Vec<String> {
        let mut given = Parameters::default();
        if let Some(entry) = Entry::find(self.name) {
            entry.construct(&Options::default(), &mut given);
        }
        given.known
    }
}

/// Every built-in pass, printer and verifier.
pub fn known_passes() -> impl Iterator<Item = KnownPass> {
    let passes = entries().map(|&Entry { name, ref constructor, .. }| match constructor {
        Constructor::Module(_) => KnownPass { name, kind: PassKind::Module },
        Constructor::CallGraph(_) => KnownPass { name, kind: PassKind::CallGraph },
        Constructor::Function(_) => KnownPass { name, kind: PassKind::Function },
        Constructor::Loop(_) => KnownPass { name, kind: PassKind::Loop },
    });
    let inspections = Inspection::VARIANTS.iter();
    passes.chain(inspections.map(|&name| KnownPass { name, kind: PassKind::Inspection }))
}
