//! Turns the elements of a pipeline's text into steps.

use gyre_pass::LoopPass;
use strum::VariantNames;

use super::entry::Made;
use super::parameters::Parameters;
use super::syntax::Element;
use super::{Entry, Level, Options, Pipeline, Stage, Step, known_passes};
use crate::inspect::Inspection;
use crate::{Suggestion, is_llvm_pass};

/// What is wrong with the text of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum PipelineError {
    #[error("expected {expected} at column {column} of the pipeline")]
    Syntax { expected: &'static str, column: usize },
    #[error("unknown pass `{name}`{suggestion}")]
    UnknownPass { name: String, suggestion: Suggestion },
    #[error("`{name}` is a pass of LLVM that Gyre lacks; --print-passes lists those that it has")]
    LackedPass { name: String },
    #[error("`{pass}` takes no parameters")]
    NoParameters { pass: String },
    #[error("`{pass}` has no parameter `{name}` in Gyre{suggestion}")]
    UnknownParameter { pass: String, name: String, suggestion: Suggestion },
    #[error("`{name}` is no loop pass, so it cannot stand inside `loop(...)`")]
    NotLoopPass { name: String },
    #[error("`{name}` works on more than one function, so it cannot stand inside `{adaptor}(...)`")]
    Misplaced { name: String, adaptor: &'static str },
    #[error(
        "`{name}(...)` is not one of `module`, `cgscc`, `devirt<N>`, `function`, `if-changed`, `if-loops`, `loop` and `loop-mssa`"
    )]
    NotAdaptor { name: String },
}

impl PipelineError {
    /// The error for a name that is not among [`known_passes`].
    pub fn unknown_pass(name: &str) -> Self {
        let suggestion = Suggestion::among(name, known_passes().map(|pass| pass.name));
        // `print<lops>` is more likely a slip than one of LLVM's many printers.
        if is_llvm_pass(name) && (suggestion.0.is_none() || !name.contains('<')) {
            return Self::LackedPass { name: name.to_owned() };
        }
        Self::UnknownPass { name: name.to_owned(), suggestion }
    }
}

/// What `require<...>` and `invalidate<...>` may name. Gyre computes what it needs on demand and
/// never lets it go stale, so both are met without doing anything.
const ANALYSES: &[&str] = &[
    "aa",
    "all",
    "assumptions",
    "domtree",
    "loops",
    "opt-remark-emit",
    "profile-summary",
    "scalar-evolution",
    "target-ir",
    "target-lib-info",
];

impl Pipeline {
    /// As in `opt`, a list of nothing but loop passes is one `loop(...)`.
    pub(super) fn add_top_level(
        &mut self,
        elements: &[Element],
        options: &Options,
    ) -> Result<(), PipelineError> {
        let are_passes = elements.iter().all(|it| it.nested.is_none() && it.name() != "default");
        match are_passes.then(|| loop_passes(elements, options)) {
            Some(Ok(passes)) if !passes.is_empty() => self.push_loop_passes(passes),
            _ => self.add_all(elements, options)?,
        }
        Ok(())
    }

    fn add_all(&mut self, elements: &[Element], options: &Options) -> Result<(), PipelineError> {
        elements.iter().try_for_each(|element| self.add(element, options))
    }

    fn add(&mut self, element: &Element, options: &Options) -> Result<(), PipelineError> {
        match (element.text, &element.nested) {
            ("module", Some(nested)) => self.add_all(nested, options)?,
            // A level may stand wherever a function pass may, at the top.
            (_, Some(nested))
                if is_function(element) && nested.iter().any(|it| it.name() == "default") =>
            {
                self.add_all(nested, options)?
            }
            (_, Some(_)) => {
                let steps = steps(std::slice::from_ref(element), Nest::CallGraph, options)?;
                let is_bottom_up = matches!(element.name(), "cgscc" | "devirt");
                self.add_stage(if is_bottom_up {
                    Stage::BottomUp(steps)
                } else {
                    Stage::Functions(steps)
                });
            }
            (_, None) if element.name() == "default" => {
                let level =
                    last_parameter(element, Level::VARIANTS)?.and_then(|it| it.parse().ok());
                self.add_level(level.unwrap_or(Level::O2), options);
            }
            (_, None) => match pass(element, options)? {
                Some(Made::Module(pass)) => self.add_stage(Stage::Module(pass)),
                Some(Made::BottomUp(step)) => self.add_stage(Stage::BottomUp(vec![step])),
                Some(Made::Anywhere(step)) => self.add_stage(Stage::Functions(vec![step])),
                None => {}
            },
        }
        Ok(())
    }
}

/// What some elements stand inside.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nest {
    CallGraph,
    Function,
}

/// No function's analyses outlive its turn, which is what `eager-inv` asks for.
fn is_function(element: &Element) -> bool {
    matches!(element.text, "function" | "function<eager-inv>")
}

fn steps(elements: &[Element], nest: Nest, options: &Options) -> Result<Vec<Step>, PipelineError> {
    let mut all = Vec::new();
    for element in elements {
        let adaptor = if nest == Nest::Function { "function" } else { "cgscc" };
        let misplaced = || PipelineError::Misplaced { name: element.text.to_owned(), adaptor };
        let Some(nested) = &element.nested else {
            match pass(element, options)? {
                Some(Made::Anywhere(step)) => all.push(step),
                Some(Made::BottomUp(step)) if nest == Nest::CallGraph => all.push(step),
                Some(_) => return Err(misplaced()),
                None => {}
            }
            continue;
        };
        let repeats =
            element.text.strip_prefix("devirt<").and_then(|it| it.strip_suffix('>')?.parse().ok());
        match (element.text, repeats) {
            _ if is_function(element) => all.extend(steps(nested, Nest::Function, options)?),
            ("loop" | "loop-mssa", _) => all.push(Step::Loops(loop_passes(nested, options)?)),
            ("if-changed", _) => all.push(Step::IfChanged(steps(nested, Nest::Function, options)?)),
            ("if-loops", _) => all.push(Step::IfLoops(steps(nested, Nest::Function, options)?)),
            ("cgscc", _) | (_, Some(_)) if nest == Nest::Function => return Err(misplaced()),
            ("module", _) => return Err(misplaced()),
            ("cgscc", _) => all.extend(steps(nested, nest, options)?),
            (_, Some(repeats)) => {
                all.push(Step::Devirtualize(repeats, steps(nested, nest, options)?))
            }
            (name, None) => return Err(PipelineError::NotAdaptor { name: name.to_owned() }),
        }
    }
    Ok(all)
}

fn loop_passes(
    elements: &[Element],
    options: &Options,
) -> Result<Vec<Box<dyn LoopPass>>, PipelineError> {
    let mut passes = Vec::new();
    for element in elements {
        let misplaced = || PipelineError::NotLoopPass { name: element.text.to_owned() };
        match pass(element, options) {
            _ if element.nested.is_some() => return Err(misplaced()),
            Ok(Some(Made::Anywhere(Step::Loops(pass)))) => passes.extend(pass),
            Ok(Some(_)) => return Err(misplaced()),
            Ok(None) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(passes)
}

fn pass(element: &Element, options: &Options) -> Result<Option<Made>, PipelineError> {
    if let Ok(mut inspection) = element.text.parse() {
        if let Inspection::PrintEvolution(classifies) = &mut inspection {
            *classifies = options.classifies_expressions;
        }
        return Ok(Some(Made::Anywhere(Step::Inspect(inspection))));
    }
    if matches!(element.name(), "require" | "invalidate") {
        return last_parameter(element, ANALYSES).map(|_| None);
    }
    let entry = Entry::find(element.name());
    let entry = entry.ok_or_else(|| PipelineError::unknown_pass(element.text))?;
    entry.step(options, Parameters::of(element)).map(Some)
}

/// The last parameter of `element`, all of whose parameters must be among `known`.
fn last_parameter<'a>(
    element: &Element<'a>,
    known: &[&str],
) -> Result<Option<&'a str>, PipelineError> {
    let mut given = Parameters::of(element);
    let last = given.last_of(known);
    given.finish()?;
    Ok(last)
}
