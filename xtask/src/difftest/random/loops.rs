//! Generated loops: LLVM must accept the output, and `gyre-check` must find it no different.

use std::fs;

use anyhow::{Context, Result};
use gyre_generate::{Features, Program, Seeded};

use super::{Finding, Trial};
use crate::tool::{CommandExt, OPT};

pub(super) fn trial(trial: &Trial) -> Result<Finding> {
    let (seeded, flags) = (Seeded::new(trial.seed, Features::all()), trial.flags());
    let original = seeded.program();
    compare(trial, &flags, &original).or_else(|_| {
        let reduced = seeded.shrink(|program| compare(trial, &flags, program).is_err());
        fs::write(trial.path("original.ll"), original.to_string())?;
        fs::write(trial.path("reduced.ll"), reduced.to_string())?;
        let command =
            format!("gyre-opt {} reduced.ll", shlex::try_join(flags.iter().map(|it| &**it))?);
        compare(trial, &flags, &reduced).context(command.clone())?;
        anyhow::bail!("{command} failed once, and not again")
    })
}

fn compare(trial: &Trial, flags: &[String], program: &Program) -> Result<Finding> {
    fs::write(trial.path("input.ll"), program.to_string())?;
    trial.optimize(flags, "input.ll", "output.ll").read()?;
    trial.command(OPT, 20).args(["-passes=verify", "-disable-output", "output.ll"]).read()?;
    let checked = trial.check("input.ll", "output.ll")?;
    Ok(if checked > 0 { Finding::Agreed } else { Finding::Undecided })
}
