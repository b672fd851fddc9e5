//! The parameters of one element of a pipeline, as in `loop-unroll<O3;no-runtime;full-unroll-max=8>`.

use gyre_options::{Declared, OptionValue, ValueKind};

use super::PipelineError;
use super::syntax::Element;
use crate::suggestion::Suggestion;

/// The parameters that a pass is given. It takes those that it knows, and any other is an error.
#[derive(Default)]
pub(crate) struct Parameters<'a> {
    pass: &'a str,
    /// Those that have not been taken, in order.
    rest: Vec<&'a str>,
    /// The spelling of each that the pass has asked for.
    pub(super) known: Vec<String>,
}

impl<'a> Parameters<'a> {
    pub(super) fn of(element: &Element<'a>) -> Self {
        Self { pass: element.name(), rest: element.parameters().collect(), known: Vec::new() }
    }

    /// Sets the options that are declared as parameters. The last mention of each counts.
    pub(crate) fn apply<T: Declared>(&mut self, mut options: T) -> T {
        for field in options.fields() {
            let Some(name) = field.parameter else { continue };
            match field.value.kind() {
                ValueKind::Boolean => self.known.extend([name.to_owned(), format!("no-{name}")]),
                ValueKind::Number(_) => self.known.push(format!("{name}=N")),
                ValueKind::Word(words) => {
                    self.known.extend(words.iter().map(|word| format!("{name}={word}")))
                }
            }
            self.rest.retain(|parameter| !set(field.value, name, parameter));
        }
        options
    }

    /// Takes each of `words`, and returns the one that was given last.
    pub(crate) fn last_of(&mut self, words: &[&str]) -> Option<&'a str> {
        self.known.extend(words.iter().map(|&word| word.to_owned()));
        self.rest.extract_if(.., |parameter| words.contains(parameter)).last()
    }

    /// Refuses the first parameter that has not been taken.
    pub(super) fn finish(self) -> Result<(), PipelineError> {
        let Some(&name) = self.rest.first() else { return Ok(()) };
        let pass = self.pass.to_owned();
        if self.known.is_empty() {
            return Err(PipelineError::NoParameters { pass });
        }
        // With a wrong value, the likely one is the same parameter with its placeholder.
        let general = name.split_once('=').map_or(name.to_owned(), |(key, _)| format!("{key}=N"));
        let suggestion = Suggestion::among(&general, self.known.iter().map(String::as_str));
        Err(PipelineError::UnknownParameter { pass, name: name.to_owned(), suggestion })
    }
}

/// Returns whether `parameter` was a valid setting of the option `name`.
fn set(value: &mut dyn OptionValue, name: &str, parameter: &str) -> bool {
    let text = match (value.kind(), parameter.split_once('=')) {
        (ValueKind::Boolean, _) if parameter == name => "true",
        (ValueKind::Boolean, _) if parameter.strip_prefix("no-") == Some(name) => "false",
        (ValueKind::Number(_) | ValueKind::Word(_), Some((key, text))) if key == name => text,
        _ => return false,
    };
    value.set(Some(text)).is_ok()
}
