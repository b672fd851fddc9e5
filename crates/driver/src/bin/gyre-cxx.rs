//! `gyre-cxx`: stands in for `clang++`. Cargo cannot name a program `gyre-c++`.
//!
//! It hands over to the `gyre-cc` beside it, which spares an install one more copy of the optimizer.

use std::env;
use std::process::{Command, ExitCode};

use gyre::cli::{WrapperError, finish, hand_over};

fn main() -> ExitCode {
    finish(run())
}

fn run() -> Result<ExitCode, WrapperError> {
    let name = format!("gyre-cc{}", env::consts::EXE_SUFFIX);
    let mut compiler = Command::new(env::current_exe()?.with_file_name(name));
    hand_over(compiler.arg("--driver-mode=g++").args(env::args_os().skip(1)))
}
