//! The run time of what Gyre's `-O2` writes, beside what `opt-22`'s does, both through `llc-22 -O2`.
//!
//! The IR and the program of each side stay in `target/bench/PROGRAM`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

use super::Bench;
use super::measure::{Invocation, fastest};
use super::table::{MEAN, Table, mean, time};
use crate::corpus::Stage;
use crate::subject::{self, Effort, Subject, Workload};
use crate::tool::{self, CommandExt, LLC, OPT};
use crate::{cache, console, paths};

/// Every loop and function starts a cache line, so that where a loop happens to fall, which can
/// change its speed, is the same on both sides.
const LLC_FLAGS: [&str; 5] = [
    "-O2",
    "-relocation-model=pic",
    "-filetype=obj",
    "-align-all-functions=6",
    "-x86-experimental-pref-innermost-loop-alignment=6",
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let workloads = Workload::all()?.into_iter().filter(|it| !matches!(it, Workload::Rust));
    let workloads = bench.select(workloads, Workload::name)?;
    let gyre_opt = &bench.gyre_opt;
    let built: Vec<_> = workloads
        .par_iter()
        .progress_with(console::progress("compiling", workloads.len()))
        .map(|workload| build_both(&workload.subject(Effort::Timed)?, gyre_opt))
        .collect::<Result<_>>()?;

    let head = ["program", "from `opt-22`", "from Gyre", "ratio of times", "of instructions"];
    let table = Table::start("Run time of the output", &head, built.len());
    let mut ratios = Vec::new();
    for (workload, jobs) in workloads.iter().zip(built) {
        let work = instructions(&jobs[1])? / instructions(&jobs[0])?;
        let [llvm, gyre] = fastest(jobs, bench.runs_or(30))?.map(|cost| cost.processor);
        let ratio = gyre.div_duration_f64(llvm);
        let cells = [time(llvm), time(gyre), format!("{ratio:.2}"), format!("{work:.2}")];
        table.row(&format!("`{}`", workload.name()), &cells);
        ratios.push([ratio, work]);
    }
    let means = [0, 1].map(|column| mean(ratios.iter().map(|row| row[column])));
    let cells = [None, None, means[0], means[1]];
    table.row(MEAN, &cells.map(|mean| mean.map(|it| format!("{it:.2}")).unwrap_or_default()));
    Ok(())
}

/// The programs from `opt` and from Gyre, which print the same.
fn build_both(subject: &Subject, gyre_opt: &Path) -> Result<[Invocation; 2]> {
    let folder = paths::target("bench").join(&subject.name);
    let [llvm, gyre] = ["llvm", "gyre"].map(|side| folder.join(side));
    let programs =
        rayon::join(|| build(subject, Path::new(OPT), &llvm), || build(subject, gyre_opt, &gyre));
    let programs = [programs.0?, programs.1?];
    let printed = |program: &Path| {
        let output = program.with_file_name("output.txt");
        subject.execute(program, &output)?;
        cache::contents(&output)
    };
    subject::compare(&printed(&programs[0])?, &printed(&programs[1])?)
        .with_context(|| format!("the two builds of {} disagree", subject.name))?;
    Ok(programs.map(|it| Invocation::new(it).args(&subject.arguments).input(subject.input.clone())))
}

fn build(subject: &Subject, optimizer: &Path, folder: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    subject.build(folder, |module, object| {
        let (input, ir) = (module.path(Stage::Raw), object.with_extension("ll"));
        Command::new(optimizer).arg("-O2").arg(input).args(["-S", "-o"]).arg(&ir).run()?;
        cache::make(object, (tool::version(LLC)?, LLC_FLAGS, cache::contents(&ir)?), |object| {
            Command::new(LLC).args(LLC_FLAGS).arg(&ir).arg("-o").arg(object).run()
        })
    })
}

/// How many instructions a job runs. Unlike its time, that is the same on a busy machine.
fn instructions(job: &Invocation) -> Result<f64> {
    let log = job.under(&["valgrind", "--tool=callgrind"]).log()?;
    let count = log.lines().find_map(|line| line.split_once("Collected :"));
    Ok(count.context("callgrind gives no count")?.1.trim().parse()?)
}
