//! Generated modules: LLVM must accept the output, and `gyre-check` must find it no different.

use std::fmt::{Debug, Display};
use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use gyre_generate::{
    Features, Seeded, array_loops, call_graphs, checked_loops, nests, open_ended_loops,
    slot_programs,
};

use super::{Finding, Trial, quoted};
use crate::tool::{CommandExt, OPT};

const SHRINKING_LIMIT: Duration = Duration::from_secs(60);

pub(super) fn loops(trial: &Trial) -> Result<Finding> {
    judge_and_shrink(trial, Seeded::new(trial.seed, Features::all()), compare)
}

pub(super) fn modules(trial: &Trial) -> Result<Finding> {
    let strategy = if trial.seed % 4 == 3 { slot_programs } else { call_graphs };
    judge_and_shrink(trial, Seeded::draw(trial.seed, &strategy(Features::all())), compare)
}

pub(super) fn arrays(trial: &Trial) -> Result<Finding> {
    let strategies = [array_loops, nests, checked_loops, open_ended_loops];
    let strategy = strategies[trial.seed as usize % strategies.len()];
    judge_and_shrink(trial, Seeded::draw(trial.seed, &strategy()), compare)
}

/// Optimizes `input.ll` into `output.ll`, and asks `judge`. A module that fails is shrunk.
pub(super) fn judge_and_shrink<T: Debug + Display>(
    trial: &Trial,
    seeded: Seeded<T>,
    judge: fn(&Trial) -> Result<Finding>,
) -> Result<Finding> {
    let (original, flags) = (seeded.program(), trial.flags());
    let attempt = |program: &T| {
        fs::write(trial.path("input.ll"), program.to_string())?;
        trial.optimize(&flags, "input.ll", "output.ll").read()?;
        judge(trial)
    };
    if let Ok(finding) = attempt(&original) {
        return Ok(finding);
    }
    // Each smaller module costs a run of the judge, so shrinking stops once that has taken long.
    let start = Instant::now();
    let reduced =
        seeded.shrink(|program| start.elapsed() < SHRINKING_LIMIT && attempt(program).is_err());
    fs::write(trial.path("original.ll"), original.to_string())?;
    fs::write(trial.path("reduced.ll"), reduced.to_string())?;
    let command = format!("gyre-opt {} reduced.ll", quoted(&flags)?);
    attempt(&reduced).context(command.clone())?;
    anyhow::bail!("{command} failed once, and not again")
}

fn compare(trial: &Trial) -> Result<Finding> {
    trial.command(OPT, 20).args(["-passes=verify", "-disable-output", "output.ll"]).read()?;
    let checked = trial.check("input.ll", "output.ll")?;
    Ok(if checked > 0 { Finding::Agreed } else { Finding::Undecided })
}
