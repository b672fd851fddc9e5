//! `cargo xtask difftest`: programs must print the same with and without `gyre-opt`.

mod program;
mod random;

use anyhow::{Context, Result};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

use self::program::Optimizer;
use crate::cargo::Profile;
use crate::console::{self, say};
use crate::corpus::Stage;
use crate::gyre::GyreOpt;
use crate::subject::{Effort, Subject, Workload};
use crate::tally::{self, Tally};

/// Code generation is quick, and does not optimize away what Gyre got wrong.
const LLC_FLAGS: [&str; 3] = ["-O0", "-relocation-model=pic", "-filetype=obj"];

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    gyre_opt: GyreOpt,
    /// The flags for gyre-opt [default: -O2 or -O3 for real programs, and random ones for the others]
    #[arg(last = true)]
    flags: Vec<String>,
}

#[derive(clap::Args)]
struct Selection {
    /// Test only the subjects whose name holds one of these.
    filters: Vec<String>,
    /// Run fewer and smaller workloads.
    #[arg(long)]
    short: bool,
    #[command(flatten)]
    random: random::Seeds,
}

impl Selection {
    fn includes(&self, name: &str) -> bool {
        tally::selected(name, &self.filters)
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let program = options.gyre_opt.locate(Profile::Release)?;
    let mut tally = Tally::default();
    random::run(&options.selection, &program, &options.flags, &mut tally);
    let mut workloads = Workload::all()?;
    workloads.retain(|workload| options.selection.includes(&workload.name()));
    workloads.retain(|workload| !options.selection.short || workload.is_in_short_test());
    let effort = if options.selection.short { Effort::Short } else { Effort::Long };
    let tested: Vec<_> = workloads
        .par_iter()
        .map(|workload| {
            let level = [workload.level().to_owned()];
            let flags = if options.flags.is_empty() { &level[..] } else { &options.flags };
            Ok(test(&workload.subject(effort)?, &Optimizer { program: &program, flags }))
        })
        .progress_with(console::progress("programs", workloads.len()))
        .collect::<Result<_>>()?;
    for (name, outcome) in tested.iter().flatten() {
        if let Ok(lines) = outcome {
            say!("ok   {name}: {lines} lines agree");
        }
        tally.record(name, outcome);
    }
    tally.finish()
}

/// The name and outcome of each of a subject's tests: how many lines agree, or what went wrong.
fn test(subject: &Subject, optimizer: &Optimizer) -> Vec<(String, Result<usize>)> {
    match subject.baseline().context("the unoptimized build fails") {
        Ok(baseline) => Stage::ALL
            .par_iter()
            .map(|&stage| {
                let name = format!("{} from {} IR", subject.name, stage.name());
                (name, subject.check(optimizer, stage, &baseline))
            })
            .collect(),
        Err(error) => vec![(subject.name.clone(), Err(error))],
    }
}
