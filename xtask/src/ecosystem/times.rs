//! The processor time of clean builds, and of the programs that they make, with each optimizer.

use std::process::Command;

use anyhow::{Result, ensure};

use super::projects::{Project, TIMED};
use super::site::{Optimizer, Site};
use crate::bench::measure::{self, Invocation, Usage};
use crate::bench::table::{self, Table};
use crate::cargo;
use crate::tool::CommandExt;

/// How often each program runs. Each build runs once.
const RUNS: usize = 5;

pub(super) fn measure(site: &Site, is_selected: &dyn Fn(&str) -> bool) -> Result<()> {
    let projects: Vec<_> = TIMED.iter().filter(|it| is_selected(it.name)).collect();
    ensure!(!projects.is_empty(), "no row is selected");
    let head = ["", "build with Gyre", "with LLVM", "ratio", "run with Gyre", "with LLVM", "ratio"];
    let table = Table::start("Processor time on one core", &head, projects.len() + 1);
    let mut all = Vec::new();
    for project in projects {
        let pairs = compare(site, project)?;
        table.row(project.name, pairs.map(cells).as_flattened());
        all.push(pairs);
    }
    let means = [0, 1].map(|column| {
        let mean = table::mean(all.iter().map(|pairs| ratio(pairs[column])));
        [String::new(), String::new(), mean.map(times).unwrap_or_default()]
    });
    table.row(table::MEAN, means.as_flattened());
    Ok(())
}

/// What the builds and then the programs take, Gyre's first. Both programs must print the same.
fn compare(site: &Site, project: &Project) -> Result<[[Usage; 2]; 2]> {
    let prepare = |optimizer| -> Result<_> {
        let folder = project.copy(site, optimizer)?;
        if folder.join("Cargo.toml").exists() {
            cargo::command("fetch").current_dir(&folder).arg("--locked").read()?;
        }
        let shell = |script| site.shell(optimizer, &folder, script);
        Ok([shell(project.build)?, shell(project.exercise)?])
    };
    let sides = [prepare(Optimizer::Gyre)?, prepare(Optimizer::Llvm)?];
    let step = |index: usize| sides.each_ref().map(|it| Invocation::new("env").args(&it[index]));
    let builds = measure::fastest(step(0), 1)?;
    let [ours, theirs] = sides.each_ref().map(|it| Command::new("env").args(&it[1]).read());
    ensure!(ours? == theirs?, "the two builds of {} print different things", project.name);
    Ok([builds, measure::fastest(step(1), RUNS)?])
}

fn ratio([gyre, llvm]: [Usage; 2]) -> f64 {
    gyre.processor.div_duration_f64(llvm.processor)
}

fn times(ratio: f64) -> String {
    format!("{ratio:.2}×")
}

fn cells(pair: [Usage; 2]) -> [String; 3] {
    [table::time(pair[0].processor), table::time(pair[1].processor), times(ratio(pair))]
}
