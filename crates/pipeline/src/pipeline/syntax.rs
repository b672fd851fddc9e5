//! The syntax of `-passes`: `name<parameter;parameter>(nested,elements),next`.

use super::PipelineError;

/// Far more than `module(function(loop(...)))` needs.
const DEEPEST: usize = 16;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Element<'a> {
    /// The name with its parameters, as it was written.
    pub(super) text: &'a str,
    pub(super) nested: Option<Vec<Element<'a>>>,
}

impl<'a> Element<'a> {
    pub(super) fn name(&self) -> &'a str {
        self.text.split('<').next().unwrap_or_default()
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let inside = self.text.split_once('<').and_then(|split| split.1.strip_suffix('>'));
        inside.unwrap_or_default().split(';').filter(|parameter| !parameter.is_empty())
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Element<'_>>, PipelineError> {
    let mut parser = PipelineParser { text, rest: text };
    let elements = parser.list(0)?;
    if parser.rest.is_empty() { Ok(elements) } else { Err(parser.expected("`,`")) }
}

struct PipelineParser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> PipelineParser<'a> {
    fn list(&mut self, depth: usize) -> Result<Vec<Element<'a>>, PipelineError> {
        let mut elements = Vec::new();
        self.rest = self.rest.trim_start();
        if self.rest.is_empty() || self.rest.starts_with(')') {
            return Ok(elements);
        }
        loop {
            elements.push(self.element(depth)?);
            if !self.eat(',') {
                return Ok(elements);
            }
        }
    }

    fn element(&mut self, depth: usize) -> Result<Element<'a>, PipelineError> {
        let length = self.rest.find([',', '(', ')']).unwrap_or(self.rest.len());
        let text = self.rest[..length].trim();
        if text.is_empty() {
            return Err(self.expected("the name of a pass"));
        }
        self.rest = &self.rest[length..];
        if text.contains('<') && !text.ends_with('>') {
            return Err(self.expected("`>`"));
        }
        if !self.eat('(') {
            return Ok(Element { text, nested: None });
        }
        if depth == DEEPEST {
            return Err(self.expected("less nesting"));
        }
        let nested = Some(self.list(depth + 1)?);
        if self.eat(')') { Ok(Element { text, nested }) } else { Err(self.expected("`)`")) }
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expected(&self, what: &'static str) -> PipelineError {
        let column = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        PipelineError::Syntax { expected: what, column }
    }
}
