//! `cargo xtask bench`: whole-process time and peak memory, beside `opt-22` in the same run.

mod measure;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use self::measure::{Cores, Cost};
use crate::cargo::Profile;
use crate::corpus::{self, Stage};
use crate::gyre::GyreOpt;
use crate::tool::OPT;
use crate::{paths, tally};

/// What is measured. Each new pass adds a row.
const PIPELINES: &[Pipeline] = &[
    Pipeline { name: "none", stage: Stage::Prepared, passes: None },
    Pipeline { name: "mem2reg", stage: Stage::Raw, passes: Some("mem2reg") },
    Pipeline { name: "sroa", stage: Stage::Raw, passes: Some("sroa") },
    Pipeline { name: "early-cse", stage: Stage::Raw, passes: Some("early-cse") },
    Pipeline { name: "licm", stage: Stage::Prepared, passes: Some("loop-mssa(licm)") },
    Pipeline { name: "instsimplify", stage: Stage::Prepared, passes: Some("instsimplify") },
    Pipeline { name: "dce", stage: Stage::Prepared, passes: Some("dce") },
    Pipeline { name: "simplifycfg", stage: Stage::Prepared, passes: Some("simplifycfg") },
    Pipeline { name: "loop-simplify", stage: Stage::Prepared, passes: Some("loop-simplify") },
    Pipeline { name: "lcssa", stage: Stage::Prepared, passes: Some("lcssa") },
    Pipeline { name: "loop-rotate", stage: Stage::Prepared, passes: Some("loop(loop-rotate)") },
    Pipeline { name: "indvars", stage: Stage::Prepared, passes: Some("loop(loop-rotate,indvars)") },
    Pipeline { name: "loop-deletion", stage: Stage::Prepared, passes: Some("loop(loop-deletion)") },
    Pipeline {
        name: "loop-unroll-full",
        stage: Stage::Prepared,
        passes: Some("loop(loop-rotate,loop-unroll-full)"),
    },
    Pipeline {
        name: "loop-unroll",
        stage: Stage::Prepared,
        passes: Some("function(loop(loop-rotate),loop-unroll<O2>)"),
    },
    Pipeline {
        name: "loop-peel",
        stage: Stage::Prepared,
        // `opt` peels only from its unroller.
        passes: Some(
            "function(loop(loop-rotate),loop-unroll<no-partial;no-runtime;full-unroll-max=0>)",
        ),
    },
    Pipeline {
        name: "all",
        stage: Stage::Prepared,
        passes: Some(
            "function(loop(loop-rotate,indvars,loop-deletion,loop-unroll-full),loop-unroll<O2>)",
        ),
    },
];

struct Pipeline {
    name: &'static str,
    /// The part of the corpus on which the passes have work to do.
    stage: Stage,
    passes: Option<&'static str>,
}

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Measure these files instead of the corpus.
    files: Vec<PathBuf>,
    /// Measure only these pipelines.
    #[arg(long = "pipeline", value_name = "NAME", value_delimiter = ',',
        value_parser = PIPELINES.iter().map(|pipeline| pipeline.name).collect::<Vec<_>>())]
    pipelines: Vec<String>,
    /// Measure only the files whose name holds one of these.
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    /// Report the fastest of this many runs.
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroUsize,
    #[command(flatten)]
    gyre_opt: GyreOpt,
}

/// The costs of one file. `opt` has a single thread, so it is measured on one core only.
struct Row {
    llvm: Cost,
    one_core: Cost,
    all_cores: Cost,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let gyre_opt = options.gyre_opt.locate(Profile::Release)?;
    let modules = if options.files.is_empty() { corpus::build()? } else { Vec::new() };
    let cores = std::thread::available_parallelism()?;
    println!("Fastest of {} runs, with peak memory. All cores: {cores}.", options.runs);
    for pipeline in PIPELINES {
        if options.pipelines.is_empty() || options.pipelines.iter().any(|it| it == pipeline.name) {
            let mut files = options.files.clone();
            files.extend(modules.iter().map(|module| module.path(pipeline.stage)));
            files.retain(|file| tally::selected(&paths::stem(file), &options.only));
            ensure!(!files.is_empty(), "no file matches --only");
            print_table(pipeline, &files, &gyre_opt, options.runs)?;
        }
    }
    Ok(())
}

fn print_table(
    pipeline: &Pipeline,
    files: &[PathBuf],
    gyre_opt: &Path,
    runs: NonZeroUsize,
) -> Result<()> {
    let name = pipeline.name;
    println!("\n{name:<20}{OPT:>22}{:>30}{:>30}", "gyre-opt, one core", "gyre-opt, all cores");
    let mut rows = Vec::new();
    for file in files {
        let row = measure_file(pipeline, file, gyre_opt, runs)?;
        let Row { llvm, one_core, all_cores } = row;
        println!(
            "{:<20}{llvm}{one_core}{:7.1}x{all_cores}{:7.1}x",
            paths::stem(file),
            one_core.speedup_over(llvm),
            all_cores.speedup_over(llvm),
        );
        rows.push(row);
    }
    let mean = |cost: fn(&Row) -> Cost| {
        let logarithms = rows.iter().map(|row| cost(row).speedup_over(row.llvm).ln());
        (logarithms.sum::<f64>() / rows.len() as f64).exp()
    };
    let (one_core, all_cores) = (mean(|row| row.one_core), mean(|row| row.all_cores));
    println!("{:<42}{one_core:29.1}x{all_cores:29.1}x", "geometric mean");
    Ok(())
}

/// The programs take turns, so that a busy moment does not fall on one of them alone.
fn measure_file(
    pipeline: &Pipeline,
    file: &Path,
    gyre_opt: &Path,
    runs: NonZeroUsize,
) -> Result<Row> {
    let cost = |program, cores| measure::run(program, pipeline.passes, file, cores);
    let round = || -> Result<Row> {
        Ok(Row {
            llvm: cost(Path::new(OPT), Cores::One)?,
            one_core: cost(gyre_opt, Cores::One)?,
            all_cores: cost(gyre_opt, Cores::All)?,
        })
    };
    (1..runs.get()).try_fold(round()?, |best, _| {
        let next = round()?;
        Ok(Row {
            llvm: best.llvm.min(next.llvm),
            one_core: best.one_core.min(next.one_core),
            all_cores: best.all_cores.min(next.all_cores),
        })
    })
}
