//! Gyre's development commands, run as `cargo xtask COMMAND`. `docs/testing.md` is their manual.

// These macros panic on a closed pipe.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod bench;
mod cache;
mod cargo;
mod console;
mod corpus;
mod difftest;
mod gyre;
mod lit;
mod paths;
mod shapes;
mod subject;
mod tally;
mod tool;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::tool::CommandExt;

/// Gyre's development commands.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every unit, doc, property and lit test.
    Test,
    /// Run the RUN lines of the .ll files in tests.
    Lit(lit::Options),
    /// Compile real programs to IR, in target/corpus.
    Corpus(corpus::Options),
    /// Write a module that is large in one way.
    Shape(shapes::Options),
    /// Measure time and peak memory beside opt-22.
    Bench(bench::Options),
    /// Check that programs behave the same once gyre-opt has optimized them.
    Difftest(difftest::Options),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test => test(),
        Task::Lit(options) => lit::run(&options),
        Task::Corpus(options) => corpus::run(&options),
        Task::Shape(options) => shapes::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Difftest(options) => difftest::run(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::complain(&error);
            ExitCode::FAILURE
        }
    }
}

/// Runs both suites to their ends, even if the first fails.
fn test() -> Result<()> {
    let rust = cargo::command("test").args(["--workspace", "--no-fail-fast"]).run();
    let lit = lit::run(&lit::Options::default());
    rust.and(lit)
}
