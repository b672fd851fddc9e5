//! Faults at or near the cursor. These are cold, so that the grammar stays small and quick.

use super::Cursor;
use crate::error::{ErrorKind, Fault, excerpt};

impl Cursor<'_> {
    /// A fault in the token at `at`.
    #[cold]
    pub(crate) fn fault_at(&self, at: usize, kind: ErrorKind) -> Box<Fault> {
        Box::new(Fault { kind, span: self.token_span(at) })
    }

    /// A fault in everything that was passed since `start`.
    #[cold]
    pub(crate) fn fault_since(&self, start: usize, kind: ErrorKind) -> Box<Fault> {
        Box::new(Fault { kind, span: start..self.passed.max(start) })
    }

    #[cold]
    pub(crate) fn invalid_at(&self, at: usize, rule: &'static str) -> Box<Fault> {
        self.fault_at(at, ErrorKind::Invalid(rule))
    }

    #[cold]
    pub(crate) fn invalid_since(&self, start: usize, rule: &'static str) -> Box<Fault> {
        self.fault_since(start, ErrorKind::Invalid(rule))
    }

    #[cold]
    pub(crate) fn undefined(&self, at: usize) -> Box<Fault> {
        self.fault_at(at, ErrorKind::Undefined(excerpt(&self.text[self.token_span(at)])))
    }

    #[cold]
    pub(crate) fn redefined(&self, at: usize) -> Box<Fault> {
        self.fault_at(at, ErrorKind::Redefined(excerpt(&self.text[self.token_span(at)])))
    }

    #[cold]
    pub(crate) fn unexpected(&self, expected: &str) -> Box<Fault> {
        let found = match &self.text[self.token_span(self.at)] {
            [] => "the end of the input".to_owned(),
            b"/" if self.byte(self.at + 1) == b'*' => "a comment that is never closed".to_owned(),
            token => format!("`{}`", excerpt(token)),
        };
        self.fault_at(self.at, ErrorKind::Unexpected { expected: expected.to_owned(), found })
    }

    #[cold]
    pub(crate) fn unclosed_string(&self, at: usize) -> Box<Fault> {
        Box::new(Fault {
            kind: ErrorKind::Invalid("this string is never closed"),
            span: at..at + 1,
        })
    }

    #[cold]
    pub(super) fn missing(&self, token: &[u8]) -> Box<Fault> {
        self.unexpected(&format!("`{}`", excerpt(token)))
    }

    #[cold]
    pub(super) fn missing_in_list(&self, close: u8) -> Box<Fault> {
        self.unexpected(&format!("`,` or `{}`", char::from(close)))
    }

    #[cold]
    pub(super) fn bad_number(&self, at: usize) -> Box<Fault> {
        match self.byte(at) {
            b'0'..=b'9' => self.invalid_at(self.at, "this number is too large"),
            _ => self.unexpected("a number"),
        }
    }
}
