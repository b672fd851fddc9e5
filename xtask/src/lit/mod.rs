//! `cargo xtask lit`: runs the `RUN:` lines of the `.ll` files in `tests`.

mod bless;
mod pipeline;
mod script;
mod shell;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use walkdir::WalkDir;

use self::script::{Expectation, Script};
use self::shell::{Shell, Toolbox};
use crate::cargo::{self, Profile};
use crate::console::{self, say};
use crate::gyre::GyreOpt;
use crate::tally::{self, Tally};
use crate::{paths, tool};

#[derive(clap::Args, Default)]
pub(crate) struct Options {
    /// Run only the tests whose path holds one of these.
    filters: Vec<String>,
    /// First regenerate the checks of the tests that have a `; BLESS:` line.
    #[arg(long)]
    bless: bool,
    /// Use this program as FileCheck instead of the one written in Rust.
    #[arg(long, value_name = "PATH")]
    filecheck: Option<PathBuf>,
    /// Look for tests in this folder instead of `tests`.
    #[arg(long, value_name = "PATH")]
    suite: Option<PathBuf>,
    #[command(flatten)]
    gyre_opt: GyreOpt,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let suite = options.suite.clone().unwrap_or_else(|| paths::root().join("tests"));
    let mut tests = discover(&std::path::absolute(suite)?)?;
    tests.retain(|test| tally::selected(&name(test), &options.filters));
    let toolbox = toolbox(options)?;
    let outcomes = tests.par_iter().map(|test| run_test(test, &toolbox, options));
    let outcomes: Vec<_> = outcomes.progress_with(console::progress("lit", tests.len())).collect();

    let mut tally = Tally::default();
    for (test, outcome) in tests.iter().zip(&outcomes) {
        if let Ok(Expectation::Fail) = outcome {
            say!("XFAIL {}", name(test));
        }
        tally.record(&name(test), outcome);
    }
    tally.finish()
}

fn name(test: &Path) -> String {
    paths::relative(test).display().to_string()
}

fn discover(suite: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(suite).sort_by_file_name().into_iter();
    let mut tests = Vec::new();
    for entry in walk.filter_entry(|entry| entry.file_name() != "Inputs") {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "ll") {
            tests.push(path);
        }
    }
    Ok(tests)
}

fn toolbox(options: &Options) -> Result<Toolbox> {
    let gyre_opt = options.gyre_opt.locate(Profile::Dev)?;
    let filecheck = match &options.filecheck {
        Some(path) => tool::locate(path)?,
        None => cargo::build("xtask-filecheck", "--bins", "FileCheck", Profile::Dev)?,
    };
    Toolbox::new(&[
        ("gyre-opt", &gyre_opt),
        ("gyre-check", &gyre_opt.with_file_name("gyre-check")),
        ("FileCheck", &filecheck),
    ])
}

/// Runs one test and returns the expectation that it met.
fn run_test(test: &Path, toolbox: &Toolbox, options: &Options) -> Result<Expectation> {
    let script = Script::parse(&fs::read_to_string(test)?)?;
    let run_all = || {
        let shell = Shell::new(test, toolbox)?;
        script.runs.iter().try_for_each(|run| shell.run(run).map(drop))
    };
    if script.expectation == Expectation::Fail {
        if run_all().is_ok() {
            bail!("the test passes, so remove its XFAIL line");
        }
        return Ok(Expectation::Fail);
    }

    let fresh_text = if script.blessed { bless::refresh(test, &script, toolbox)? } else { None };
    if let Some(text) = fresh_text.as_ref().filter(|_| options.bless) {
        fs::write(test, text)?;
        say!("blessed {}", name(test));
    }
    run_all()?;
    // FileCheck would let `ret i32 1` match `ret i32 10`, and let a new function go unchecked.
    if fresh_text.is_some() && !options.bless {
        bail!("the generated checks are out of date: see what `cargo xtask lit --bless` changes");
    }
    Ok(Expectation::Pass)
}
