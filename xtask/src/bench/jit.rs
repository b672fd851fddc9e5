//! Small functions that are built in memory and optimized through the library, as a JIT would.

use anyhow::{Context, Result};

use super::Bench;
use super::measure::Invocation;
use super::table::Table;
use crate::cargo::Profile;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let example = bench.options.gyre_opt.locate_example("timed_jit", Profile::Release)?;
    let log = Invocation::new(example).args([bench.runs_or(2000).to_string()]).log()?;
    let rows = bench.select(log.lines(), |line| (*line).to_owned())?;
    let head = ["function", "instructions", "after `-O2`", "first time", "median"];
    let table = Table::start("Through the library, from building to verifying", &head, rows.len());
    for row in rows {
        let (name, cells) = row.split_once('\t').context("a row has no figures")?;
        table.row(name, &cells.split('\t').map(str::to_owned).collect::<Vec<_>>());
    }
    Ok(())
}
