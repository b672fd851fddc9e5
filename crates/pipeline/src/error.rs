//! Why a run failed.

use std::io;
use std::ops::Range;

use gyre_ir_text::ParseError;
use gyre_verify::VerifyError;

use crate::Fault;

/// Why a run failed. Whatever it has written by then is incomplete.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input is not LLVM assembly.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// A function of the input is not well formed.
    #[error("{error}")]
    Invalid {
        /// The broken rule.
        error: VerifyError,
        /// The bytes of the input that break it.
        span: Range<usize>,
    },
    /// Gyre itself went wrong.
    #[error("internal error in {pass} on {}: {fault}", subject(function))]
    Internal {
        /// The function's name. It is empty for a pass over the whole module.
        function: String,
        /// The pass that ran last.
        pass: &'static str,
        /// What went wrong.
        fault: Fault,
    },
    /// The output could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

fn subject(function: &str) -> String {
    if function.is_empty() { "the module".into() } else { format!("@{function}") }
}

impl Error {
    /// The bytes of the input that are at fault, if any are.
    pub fn span(&self) -> Option<Range<usize>> {
        match self {
            Self::Parse(error) => Some(error.span()),
            Self::Invalid { span, .. } => Some(span.clone()),
            Self::Internal { .. } | Self::Output(_) => None,
        }
    }
}
