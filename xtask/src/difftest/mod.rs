//! `cargo xtask difftest`: programs must print the same with and without `gyre-opt`.
//!
//! Random programs are in [`random`]. Each other kind of subject has a module that describes its programs as [`Subject`]s, and a place in
//! [`KINDS`]. Building, running and comparing are the same for all.

mod random;
mod real_programs;
mod subject;

use anyhow::{Context, Result};
use rayon::prelude::*;

use self::subject::{Optimizer, Subject};
use crate::cargo::Profile;
use crate::corpus::Stage;
use crate::gyre::GyreOpt;
use crate::tally::{self, Tally};

const KINDS: &[Kind] = &[real_programs::subjects];

/// Makes the subjects of one kind that the selection asks for.
type Kind = fn(&Selection) -> Result<Vec<Subject>>;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    gyre_opt: GyreOpt,
    /// The flags for gyre-opt [default: -O2 for real programs, and random ones for the others]
    #[arg(last = true)]
    flags: Vec<String>,
}

#[derive(clap::Args)]
struct Selection {
    /// Test only the subjects whose name holds one of these.
    filters: Vec<String>,
    /// Run smaller workloads.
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
    let flags = if options.flags.is_empty() { &["-O2".to_owned()][..] } else { &options.flags };
    let optimizer = Optimizer { program: &program, flags };
    let mut tally = Tally::default();
    random::run(&options.selection, &program, &options.flags, &mut tally);
    for kind in KINDS {
        let subjects = kind(&options.selection)?;
        let tested: Vec<_> = subjects.par_iter().map(|subject| test(subject, &optimizer)).collect();
        for (name, outcome) in tested.iter().flatten() {
            if let Ok(lines) = outcome {
                println!("ok   {name}: {lines} lines agree");
            }
            tally.record(name, outcome);
        }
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
