//! Campaigns of random trials, each of which is made from a seed alone.
//!
//! A trial works in `target/difftest/CAMPAIGN/SEED`. Only a failure leaves that folder behind.

mod alive2;
mod arithmetic;
mod csmith;
mod generated;
mod operations;
mod pipelines;
mod yarpgen;

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

use super::Selection;
use crate::console::{self, say};
use crate::paths;
use crate::registry::Registry;
use crate::tally::Tally;
use crate::tool::{self, LLI};

const CAMPAIGNS: [Campaign; 7] = [
    Campaign { name: "arithmetic", cases: 100, trial: arithmetic::trial, program: None },
    Campaign { name: "loops", cases: 4000, trial: generated::loops, program: None },
    Campaign { name: "modules", cases: 1000, trial: generated::modules, program: None },
    Campaign { name: "arrays", cases: 1000, trial: generated::arrays, program: None },
    Campaign { name: "csmith", cases: 500, trial: csmith::trial, program: None },
    Campaign {
        name: "yarpgen",
        cases: 200,
        trial: yarpgen::trial,
        program: Some(Program::Yarpgen),
    },
    Campaign { name: "alive2", cases: 1000, trial: alive2::trial, program: Some(Program::AliveTv) },
];

/// `--short` divides the number of cases by this.
const SHORTENING: u64 = 10;

/// Reducing is slow, so a campaign stops after about this many failures.
const MOST_FAILURES: usize = 3;

/// Checks of Gyre's own state, which cost little on small functions.
const SELF_CHECKS: [&str; 5] =
    ["-verify-each", "-verify-dom-info", "-verify-loop-info", "-verify-loop-lcssa", "-verify-scev"];

/// Code generation without optimization. LLVM's strength reduction miscompiles some loops.
const LLI_FLAGS: [&str; 2] = ["-O0", "-disable-lsr"];

const SIGKILL: i32 = 9;

#[derive(clap::Args)]
pub(super) struct Seeds {
    /// The first seed of each random campaign.
    #[arg(long, default_value = "0")]
    seed: u64,
    /// How many seeds each random campaign tries.
    #[arg(long)]
    cases: Option<u64>,
    /// Start no more trials of a random campaign after this long.
    #[arg(long, value_name = "SECONDS")]
    budget: Option<u64>,
    /// An installed YARPGen. The yarpgen campaign runs only with it.
    #[arg(long, value_name = "PATH")]
    yarpgen: Option<PathBuf>,
    /// Alive2's alive-tv, built for LLVM 22. The alive2 campaign runs only with it.
    #[arg(long, value_name = "PATH")]
    alive_tv: Option<PathBuf>,
}

/// A program that no package provides, so that the user names it.
#[derive(Clone, Copy)]
enum Program {
    Yarpgen,
    AliveTv,
}

impl Seeds {
    /// The flag that names a program, and the path that it was given.
    fn named(&self, program: Program) -> (&'static str, Option<&Path>) {
        match program {
            Program::Yarpgen => ("--yarpgen", self.yarpgen.as_deref()),
            Program::AliveTv => ("--alive-tv", self.alive_tv.as_deref()),
        }
    }
}

struct Campaign {
    name: &'static str,
    cases: u64,
    trial: fn(&Trial) -> Result<Finding>,
    program: Option<Program>,
}

/// The end of a trial that found no fault.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    Agreed,
    /// The original is undefined or runs too long, or the passes changed nothing.
    Undecided,
}

struct Trial<'a> {
    seed: u64,
    folder: PathBuf,
    gyre_opt: &'a Path,
    /// The campaign's own program, if it needs one.
    program: Option<&'a Path>,
    registry: &'a Registry,
    /// Flags to use instead of random ones, if there are any.
    given_flags: &'a [String],
}

/// Runs the selected campaigns, each as one test.
pub(super) fn run(selection: &Selection, gyre_opt: &Path, flags: &[String], tally: &mut Tally) {
    for campaign in CAMPAIGNS.iter().filter(|campaign| campaign.is_selected(selection)) {
        let outcome = campaign.run(selection, gyre_opt, flags);
        if let Ok(summary) = &outcome {
            say!("ok   {}: {summary}", campaign.name);
        }
        tally.record(campaign.name, &outcome);
    }
}

/// Whether a command of a [`Trial`] was killed for using all its processor time.
fn is_out_of_time(output: &Output) -> bool {
    output.status.signal() == Some(SIGKILL)
}

/// Flags as a shell needs them.
fn quoted(flags: &[String]) -> Result<String> {
    Ok(shlex::try_join(flags.iter().map(String::as_str))?)
}

impl Campaign {
    /// One that needs a program runs if that is given, or fails if it is asked for by name without.
    fn is_selected(&self, selection: &Selection) -> bool {
        match self.program {
            None => selection.includes(self.name),
            Some(program) => {
                selection.random.named(program).1.is_some()
                    || selection.filters.iter().any(|it| it == self.name)
            }
        }
    }

    fn run(&self, selection: &Selection, gyre_opt: &Path, flags: &[String]) -> Result<String> {
        let Seeds { seed, cases, budget, .. } = selection.random;
        let program = match self.program.map(|program| selection.random.named(program)) {
            Some((flag, path)) => {
                Some(tool::locate(path.with_context(|| format!("it needs {flag} PATH"))?)?)
            }
            None => None,
        };
        let program = program.as_deref();
        let cases = cases.unwrap_or(self.cases / if selection.short { SHORTENING } else { 1 });
        let (start, budget) = (Instant::now(), budget.map_or(Duration::MAX, Duration::from_secs));
        let registry = &Registry::of(gyre_opt)?;
        let failures = boxcar::Vec::new();
        let findings: Vec<Finding> = (seed..seed.saturating_add(cases))
            .take_while(|_| start.elapsed() < budget && failures.count() < MOST_FAILURES)
            .par_bridge()
            .progress_with(console::progress(self.name, cases as usize))
            .filter_map(|seed| {
                let folder = paths::target("difftest").join(self.name).join(seed.to_string());
                let outcome = self.attempt(&Trial {
                    seed,
                    folder,
                    gyre_opt,
                    program,
                    registry,
                    given_flags: flags,
                });
                outcome.map_err(|error| failures.push(format!("seed {seed}: {error:#}"))).ok()
            })
            .collect();
        ensure!(failures.is_empty(), "{}", Vec::from_iter(failures).join("\n"));
        let agreed = findings.iter().filter(|&&finding| finding == Finding::Agreed).count();
        ensure!(agreed > 0, "none of {} trials decided anything", findings.len());
        let (undecided, seconds) = (findings.len() - agreed, start.elapsed().as_secs());
        Ok(format!(
            "{agreed} agree and {undecided} decide nothing, from seed {seed}, in {seconds} s"
        ))
    }

    fn attempt(&self, trial: &Trial) -> Result<Finding> {
        if trial.folder.exists() {
            fs::remove_dir_all(&trial.folder)?;
        }
        fs::create_dir_all(&trial.folder)?;
        let shown = || paths::relative(&trial.folder).display().to_string();
        let finding = (self.trial)(trial).with_context(shown)?;
        fs::remove_dir_all(&trial.folder)?;
        Ok(finding)
    }
}

impl Trial<'_> {
    fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    fn program(&self) -> &Path {
        self.program.expect("the campaign names a program")
    }

    /// The flags for `gyre-opt`.
    fn flags(&self) -> Vec<String> {
        let mut flags = match self.given_flags {
            [] => pipelines::draw(&mut fastrand::Rng::with_seed(self.seed), self.registry),
            given => given.to_vec(),
        };
        flags.extend(SELF_CHECKS.map(String::from));
        flags
    }

    /// A command that runs in the trial's folder, and is killed after some processor time.
    fn command(&self, program: impl AsRef<Path>, seconds: u32) -> Command {
        let mut command = Command::new("prlimit");
        command.args([format!("--cpu={seconds}"), "--core=0".into()]).arg(program.as_ref());
        command.current_dir(&self.folder);
        command
    }

    fn optimize(&self, flags: &[String], input: &str, output: &str) -> Command {
        let mut command = self.command(self.gyre_opt, 20);
        command.args(flags).args([input, "-S", "-o", output]);
        command
    }

    fn lli(&self, file: &str, seconds: u32) -> Command {
        let mut command = self.command(LLI, seconds);
        command.args(LLI_FLAGS).arg(file);
        command
    }

    fn gyre_check(&self) -> PathBuf {
        self.gyre_opt.with_file_name("gyre-check")
    }

    /// How many functions `gyre-check` could compare. A difference is an error.
    fn check(&self, before: &str, after: &str) -> Result<usize> {
        let mut command = self.command(self.gyre_check(), 60);
        let output = command.args(["-j1", before, after]).output()?;
        let [report, errors] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        ensure!(output.status.success(), "gyre-check {before} {after} fails\n{report}{errors}");
        let count = report.lines().find_map(|line| line.strip_prefix("checked ")?.split_once(' '));
        Ok(count.context("gyre-check gives no summary")?.0.parse()?)
    }
}
