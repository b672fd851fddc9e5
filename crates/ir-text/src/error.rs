//! Why a text was refused, and where.

use std::fmt;
use std::ops::Range;

use bytes::Bytes;
use gyre_ir::{BuildError, DataLayoutError};

use crate::limits;

/// A fault in a module's text. It shares that text, so that it can be shown with a snippet.
#[derive(Clone, thiserror::Error)]
#[error("{}", fault.kind)]
pub struct ParseError {
    fault: Box<Fault>,
    text: Bytes,
}

impl ParseError {
    pub(crate) fn new(fault: Box<Fault>, text: &Bytes) -> Self {
        Self { fault, text: text.clone() }
    }

    /// What is wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.fault.kind
    }

    /// The bytes of [`Self::text`] that are at fault. At the end of the text, it is empty.
    pub fn span(&self) -> Range<usize> {
        self.fault.span.clone()
    }

    /// The whole input.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Where the span starts. This counts lines, so it costs the size of the input.
    pub fn position(&self) -> LineColumn {
        LineColumn::of(&self.text, self.fault.span.start)
    }
}

impl fmt::Debug for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {self}", self.position())
    }
}

/// A place in a text, as people count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

impl LineColumn {
    /// The place of the byte at `offset`, which is at most the length of `text`.
    pub fn of(text: &[u8], offset: usize) -> Self {
        let before = &text[..offset];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        Self {
            line: 1 + memchr::memchr_iter(b'\n', before).count(),
            column: 1 + String::from_utf8_lossy(&before[line_start..]).chars().count(),
        }
    }
}

impl fmt::Display for LineColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// The kinds of [`ParseError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ErrorKind {
    /// The grammar allows something else here.
    #[error("expected {expected}, found {found}")]
    Unexpected {
        /// What would do.
        expected: String,
        /// What stands there.
        found: String,
    },
    /// This name, with its sigil, refers to nothing.
    #[error("`{0}` is not defined")]
    Undefined(String),
    /// This name, with its sigil, has two definitions.
    #[error("`{0}` is already defined")]
    Redefined(String),
    /// A value does not have the type that is stated for it, or that its place requires.
    #[error("expected type `{expected}`, found `{found}`")]
    TypeMismatch {
        /// The stated or required type.
        expected: String,
        /// The value's own.
        found: String,
    },
    /// A literal or constant that this type cannot hold.
    #[error("this is no constant of type `{0}`")]
    BadConstant(String),
    /// A numbered definition that comes after a higher number. It holds the least number allowed.
    #[error("numbers must increase: expected {0} or greater")]
    OutOfOrder(u64),
    /// The text breaks the rule that this states.
    #[error("{0}")]
    Invalid(&'static str),
    /// A phi does not match the predecessors of its block.
    #[error(transparent)]
    Phi(BuildError),
    /// `target datalayout` is malformed.
    #[error(transparent)]
    DataLayout(DataLayoutError),
    /// The input is past one of the [`limits`].
    #[error(transparent)]
    Limit(Limit),
}

/// One of the [`limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// [`limits::MAX_INPUT_BYTES`]
    #[error("the input is over the limit of {} bytes", limits::MAX_INPUT_BYTES)]
    InputSize,
    /// [`limits::MAX_BODY_BYTES`]
    #[error("this body is over the limit of {} bytes", limits::MAX_BODY_BYTES)]
    BodySize,
    /// [`limits::MAX_NESTING`]
    #[error("this nests deeper than the limit of {} levels", limits::MAX_NESTING)]
    Nesting,
    /// [`limits::MAX_TYPE_ALIAS_BYTES`]
    #[error("this type alias expands past the limit of {} bytes", limits::MAX_TYPE_ALIAS_BYTES)]
    TypeAliasSize,
    /// [`limits::MAX_ATTACHMENTS`]
    #[error("this instruction is over the limit of {} attachments", limits::MAX_ATTACHMENTS)]
    Attachments,
    /// [`limits::MAX_SYNC_SCOPES`]
    #[error("the module is over the limit of {} synchronization scopes", limits::MAX_SYNC_SCOPES)]
    SyncScopes,
    /// [`limits::MAX_METADATA_NUMBER`]
    #[error("this metadata number is over the limit of {}", limits::MAX_METADATA_NUMBER)]
    MetadataNumber,
    /// [`limits::MAX_CONSTANT_BITS`]
    #[error("this integer is over the limit of {} bits", limits::MAX_CONSTANT_BITS)]
    ConstantSize,
}

/// A [`ParseError`] without the text. It is boxed to keep results small.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) kind: ErrorKind,
    pub(crate) span: Range<usize>,
}

pub(crate) type Parsed<T> = Result<T, Box<Fault>>;

/// A piece of the input for a message: short, and without control characters.
pub(crate) fn excerpt(text: &[u8]) -> String {
    const LONGEST: usize = 120;
    let shown = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
    let shown = shown.replace(char::is_control, "\u{FFFD}");
    if text.len() > LONGEST { shown + "..." } else { shown }
}
