//! What the package's programs share. It is no part of the library's interface.

mod args;
mod opt;
mod pass_flags;
mod process;
mod spelling;
mod threads;
mod unit;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

pub use crate::bitcode::is_bitcode;
pub use crate::job::Draft;
pub use opt::opt;
pub use process::{WrapperError, capture, exit_code, hand_over, llvm_tool, status, succeed};
pub use threads::Threads;
pub use unit::{FLAGS_VARIABLE, Unit, UserFlags};

/// The exit status of a program, once its error has been printed.
pub fn finish(outcome: Result<ExitCode, impl Display>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        crate::print_error(&error.to_string());
        ExitCode::FAILURE
    })
}

/// Prints a line on standard error, in one piece, since other compilers may be writing there too.
pub fn tell(line: impl Display) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

fn complain(error: impl Display) -> String {
    format!("error: {error}")
}
