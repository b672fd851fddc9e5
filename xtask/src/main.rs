//! Gyre's development commands, run as `cargo xtask COMMAND`. `docs/testing.md` is their manual.

mod cache;
mod cargo;
mod corpus;
mod paths;
mod tool;

use std::process::ExitCode;

use clap::Parser;

/// Gyre's development commands.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compile real programs to IR, in target/corpus.
    Corpus,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Corpus => corpus::run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
