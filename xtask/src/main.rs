//! Gyre's development commands, run as `cargo xtask COMMAND`. `docs/testing.md` is their manual.

// These macros panic on a closed pipe.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod advice;
mod bench;
mod cache;
mod cargo;
mod console;
mod corpus;
mod difftest;
mod dist;
mod ecosystem;
mod examples;
mod gyre;
mod lit;
mod manual;
mod paths;
mod registry;
mod shapes;
mod subject;
mod tally;
mod tidy;
mod tool;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::tool::CommandExt;

/// Gyre's development commands.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run tidy, every unit, doc, property and lit test, and the examples.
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
    /// Check that each flag which a refusal names removes that refusal.
    Advice(advice::Options),
    /// Build and test other people's crates and libraries with cargo gyre and gyre-cc.
    Ecosystem(ecosystem::Options),
    /// Check module docs, the direction of dependencies, and the manual's links.
    Tidy,
    /// Run the programs that use the library from outside the workspace.
    Examples,
    /// Run the commands that the manual shows.
    Manual(gyre::GyreOpt),
    /// Install from git and from packages, outside the checkout, and run the programs.
    Dist,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test => test(),
        Task::Lit(options) => lit::run(&options),
        Task::Corpus(options) => corpus::run(&options),
        Task::Shape(options) => shapes::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Difftest(options) => difftest::run(&options),
        Task::Advice(options) => advice::run(&options),
        Task::Ecosystem(options) => ecosystem::run(&options),
        Task::Tidy => tidy::run(),
        Task::Examples => examples::run(),
        Task::Manual(gyre_opt) => manual::run(&gyre_opt),
        Task::Dist => dist::run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::complain(&error);
            ExitCode::FAILURE
        }
    }
}

/// Runs each suite to its end, even if an earlier one fails.
fn test() -> Result<()> {
    let tidy = tidy::run();
    let rust = cargo::command("test").args(["--workspace", "--no-fail-fast"]).run();
    let lit = lit::run(&lit::Options::default());
    tidy.and(rust).and(lit).and(examples::run())
}
