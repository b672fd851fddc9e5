//! Turns the elements of a pipeline's text into steps.

use gyre_pass::LoopPass;
use strum::VariantNames;

use super::parameters::Parameters;
use super::syntax::Element;
use super::{Entry, Level, Options, Pipeline, Step, known_passes};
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
    #[error(
        "`{name}(...)` is not one of `module(...)`, `function(...)`, `loop(...)` and `loop-mssa(...)`"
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
        match loop_passes(elements, options) {
            Ok(passes) if !passes.is_empty() => self.push_loop_passes(passes),
            _ => self.add_all(elements, options)?,
        }
        Ok(())
    }

    fn add_all(&mut self, elements: &[Element], options: &Options) -> Result<(), PipelineError> {
        elements.iter().try_for_each(|element| self.add(element, options))
    }

    fn add(&mut self, element: &Element, options: &Options) -> Result<(), PipelineError> {
        match (element.text, &element.nested) {
            // No function's analyses outlive its turn, which is what `eager-inv` asks for.
            ("module" | "function" | "function<eager-inv>", Some(nested)) => {
                self.add_all(nested, options)?
            }
            ("loop" | "loop-mssa", Some(nested)) => {
                self.push_loop_passes(loop_passes(nested, options)?)
            }
            (name, Some(_)) => return Err(PipelineError::NotAdaptor { name: name.to_owned() }),
            (_, None) if element.name() == "default" => {
                let level =
                    last_parameter(element, Level::VARIANTS)?.and_then(|it| it.parse().ok());
                self.add_level(level.unwrap_or(Level::O2), options);
            }
            (_, None) => self.steps.extend(step(element, options)?),
        }
        Ok(())
    }
}

fn loop_passes(
    elements: &[Element],
    options: &Options,
) -> Result<Vec<Box<dyn LoopPass>>, PipelineError> {
    let mut passes = Vec::new();
    for element in elements {
        let misplaced = || PipelineError::NotLoopPass { name: element.text.to_owned() };
        match step(element, options) {
            _ if element.nested.is_some() => return Err(misplaced()),
            Ok(Some(Step::Loops(pass))) => passes.extend(pass),
            Ok(Some(_)) => return Err(misplaced()),
            Ok(None) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(passes)
}

fn step(element: &Element, options: &Options) -> Result<Option<Step>, PipelineError> {
    if let Ok(mut inspection) = element.text.parse() {
        if let Inspection::PrintEvolution(classifies) = &mut inspection {
            *classifies = options.classifies_expressions;
        }
        return Ok(Some(Step::Inspect(inspection)));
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
