//! Turns the elements of a pipeline's text into steps.

use gyre_pass::LoopPass;
use strum::VariantNames;

use super::registry::{Entry, Parameters};
use super::syntax::Element;
use super::{Level, Options, Pipeline, Step, known_passes, unroll};
use crate::inspect::Inspection;
use crate::nearest;

/// What is wrong with the text of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum PipelineError {
    #[error("expected {expected} at column {column} of the pipeline")]
    Syntax { expected: &'static str, column: usize },
    #[error("unknown pass `{name}`; the nearest known one is `{nearest}`")]
    UnknownPass { name: String, nearest: String },
    #[error("`{pass}` takes no parameters")]
    NoParameters { pass: String },
    #[error("`{pass}` has no parameter `{name}`; the nearest known one is `{nearest}`")]
    UnknownParameter { pass: String, name: String, nearest: String },
    #[error("`{name}` is no loop pass, so it cannot stand inside `loop(...)`")]
    NotLoopPass { name: String },
    #[error(
        "`{name}(...)` is not one of `module(...)`, `function(...)`, `loop(...)` and `loop-mssa(...)`"
    )]
    NotAdaptor { name: String },
}

/// What `require<...>` and `invalidate<...>` may name. Gyre computes what it needs on demand and
/// never lets it go stale, so both are met without doing anything.
const ANALYSES: Parameters = &[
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
            ("module" | "function", Some(nested)) => self.add_all(nested, options)?,
            ("loop" | "loop-mssa", Some(nested)) => {
                self.push_loop_passes(loop_passes(nested, options)?)
            }
            (name, Some(_)) => return Err(PipelineError::NotAdaptor { name: name.to_owned() }),
            (_, None) if element.name() == "default" => {
                let level =
                    parameters(element, Level::VARIANTS)?.last().and_then(|it| it.parse().ok());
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
            *classifies = !options.prints_counts_only;
        }
        return Ok(Some(Step::Inspect(inspection)));
    }
    if matches!(element.name(), "require" | "invalidate") {
        return parameters(element, ANALYSES).map(|_| None);
    }
    let entry = Entry::find(element.name()).ok_or_else(|| {
        let nearest = nearest(element.text, known_passes().map(|pass| pass.0)).to_owned();
        PipelineError::UnknownPass { name: element.text.to_owned(), nearest }
    })?;
    Ok(Some(entry.step(options, &parameters(element, entry.parameters)?)))
}

/// The parameters of `element`, if all are `known`.
fn parameters<'a>(element: &Element<'a>, known: Parameters) -> Result<Vec<&'a str>, PipelineError> {
    let pass = element.name().to_owned();
    let is_known = |parameter: &str| match unroll::number(parameter) {
        Some((name, _)) => known.iter().any(|it| it.strip_suffix("=N") == Some(name)),
        None => !parameter.contains('=') && known.contains(&parameter),
    };
    match element.parameters().find(|parameter| !is_known(parameter)) {
        None => Ok(element.parameters().collect()),
        Some(_) if known.is_empty() => Err(PipelineError::NoParameters { pass }),
        Some(name) => {
            let nearest = nearest(name, known.iter().copied()).to_owned();
            Err(PipelineError::UnknownParameter { pass, name: name.to_owned(), nearest })
        }
    }
}
