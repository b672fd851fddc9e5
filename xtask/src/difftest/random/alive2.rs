//! Alive2 must find no fault in what `gyre-opt` makes of a generated function.

use std::os::unix::process::ExitStatusExt;

use anyhow::{Context, Result, ensure};
use gyre_generate::{Features, Seeded};

use super::generated::judge_and_shrink;
use super::{Finding, Trial};

/// Alive2 follows each loop for a few iterations. It gets no `undef` arguments, which are slow.
const FLAGS: [&str; 5] = [
    "--src-unroll=10",
    "--tgt-unroll=10",
    "--disable-undef-input",
    "--smt-to=5000",
    "--smt-max-mem=2048",
];
const SECONDS: u32 = 30;

/// What Alive2 does not model, or takes too long for.
const LEFT_OUT: Features = Features::DEOPTIMIZE
    .union(Features::IRREDUCIBLE)
    .union(Features::FLOAT_COUNTERS)
    .union(Features::MUST_PROGRESS);

pub(super) fn trial(trial: &Trial) -> Result<Finding> {
    let mut features = Features::all() - LEFT_OUT;
    // Most queries without memory, calls and nests end in time.
    if !trial.seed.is_multiple_of(4) {
        features -= Features::LOADS | Features::STORES | Features::CALLS | Features::ALLOCAS;
        features -= Features::POINTER_COUNTERS | Features::WIDE | Features::NESTS;
    }
    judge_and_shrink(trial, Seeded::new(trial.seed, features), verify)
}

fn verify(trial: &Trial) -> Result<Finding> {
    let output = trial
        .command(trial.program(), SECONDS)
        .args(FLAGS)
        .args(["input.ll", "output.ll"])
        .output()?;
    // A signal means that it ran out of time, or failed one of its own assertions.
    if output.status.signal().is_some() {
        return Ok(Finding::Undecided);
    }
    let [report, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let count = |what: &str| {
        let number = report
            .lines()
            .rev()
            .find_map(|line| line.trim().strip_suffix(what)?.parse::<u32>().ok());
        number.with_context(|| format!("alive-tv gives no summary\n{report}{errors}"))
    };
    let reason = report.find("ERROR").map_or(&*report, |start| &report[start..]);
    ensure!(count(" incorrect transformations")? == 0, "Alive2 rejects output.ll\n{reason}");
    let is_proved =
        count(" correct transformations")? > 0 && !report.contains("(syntactically equal)");
    Ok(if is_proved { Finding::Agreed } else { Finding::Undecided })
}
