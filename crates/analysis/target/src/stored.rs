//! What the RON files that users keep have in common: target files, and the configurations that may
//! hold a target.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Reads the text of a file. Like a module's, it may start with a byte order mark.
pub fn read_ron<T: DeserializeOwned>(syntax: &ron::Options, text: &str) -> Result<T, RonError> {
    Ok(syntax.from_str(text.trim_start_matches('\u{FEFF}'))?)
}

/// A `version` field, which is written as `N` and reads nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Version<const N: u32>;

impl<const N: u32> From<Version<N>> for u32 {
    fn from(_: Version<N>) -> Self {
        N
    }
}

impl<const N: u32> TryFrom<u32> for Version<N> {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let refusal = || format!("this is version {version} of the format, and Gyre reads {N}");
        (version == N).then_some(Self).ok_or_else(refusal)
    }
}

/// What is wrong with the text of a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct RonError {
    /// The line, from one.
    pub line: usize,
    /// The column, from one.
    pub column: usize,
    /// The fault.
    pub message: String,
}

impl From<ron::error::SpannedError> for RonError {
    fn from(error: ron::error::SpannedError) -> Self {
        let start = error.span.start;
        Self { line: start.line, column: start.col, message: error.code.to_string() }
    }
}
