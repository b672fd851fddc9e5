//! Why work on a user's files failed.

use std::io;
use std::path::PathBuf;

use crate::Error;

/// Why work on a user's files failed. It displays as the whole message to print.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// The input with this name could not be read.
    #[error("error: cannot read {0}: {1}")]
    Read(String, io::Error),
    /// The input has a fault. This gives its file, line and column, and shows it.
    #[error("{0}")]
    Input(String),
    /// This file could not be written.
    #[error("error: cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// Two things were to be in this file.
    #[error("error: {} is already the input or another output", .0.display())]
    Clash(PathBuf),
    /// The run failed at no place in the input.
    #[error("error: {0}")]
    Run(Error),
    /// Gyre itself went wrong. This is how, and where a module was saved that shows it again.
    #[error("error: {}\nnote: this is a fault in Gyre, and no output was written. {}", .0, saved(.1))]
    Internal(Box<Error>, io::Result<PathBuf>),
}

fn saved(module: &io::Result<PathBuf>) -> String {
    match module {
        Ok(path) => format!("The same flags show it again on {}", path.display()),
        Err(error) => format!("No module could be saved to show it again: {error}"),
    }
}
