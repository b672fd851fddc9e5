//! `cargo xtask bench`: the tables of `docs/performance.md`, beside `opt-22` in the same run.

mod chart;
mod contest;
mod growth;
mod headline;
mod jit;
pub(crate) mod measure;
mod output;
mod passes;
pub(crate) mod table;
mod variants;

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use self::measure::Invocation;
use crate::cargo::Profile;
use crate::corpus::{Corpus, Module, Stage};
use crate::gyre::GyreOpt;
use crate::tool::OPT;
use crate::{paths, tally};

/// The loop passes that are timed by themselves, on prepared IR.
const PIPELINE: &str =
    "-passes=function(loop(loop-rotate,indvars,loop-deletion,loop-unroll-full),loop-unroll<O2>)";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The tables to print [default: all]
    sections: Vec<Section>,
    /// Measure only the rows whose name holds one of these.
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    /// Use this module instead of the corpus. Only `headline`, `loops`, `bitcode` and `passes` can.
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Report the fastest of this many runs [default: by the table]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// In `output`, count instructions instead of taking times. It is slow, but needs no idle machine.
    #[arg(long, conflicts_with = "runs")]
    instructions: bool,
    /// In `output`, also time the optimizers, and draw both times into this SVG file.
    #[arg(long, value_name = "PATH", conflicts_with = "instructions")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    gyre_opt: GyreOpt,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// -O2 on the raw corpus: time on one core and on two, and memory.
    Headline,
    /// The same at -O3.
    Aggressive,
    /// -O2 on programs that Gyre is not tuned on.
    Untuned,
    /// The same for the loop passes alone, on the prepared corpus.
    Loops,
    /// Gyre on text, against opt-22 on bitcode.
    Bitcode,
    /// Each pass alone, by -time-passes.
    Passes,
    /// A ten-line file.
    Startup,
    /// Small functions that are built in memory and optimized through the library.
    Jit,
    /// Time and memory at ten times the size.
    Growth,
    /// The -O levels on raw IR.
    Levels,
    /// Debug information, standard input, checks, gyre-check and the library.
    Modes,
    /// One huge function, 100,000 tiny ones, and a 200 MB module.
    Large,
    /// The run time and code size of optimized programs. Its rows are `libraries/NAME`, `kernels/NAME` and `nests/NAME`.
    Output,
}

/// What all tables share.
struct Bench<'a> {
    options: &'a Options,
    gyre_opt: PathBuf,
    corpus: OnceCell<Vec<Module>>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let sections = options.sections()?;
    let gyre_opt = options.gyre_opt.locate(Profile::Release)?;
    let bench = Bench { options, gyre_opt, corpus: OnceCell::new() };
    sections.iter().try_for_each(|section| match section {
        Section::Headline => headline::corpus(&bench, "-O2"),
        Section::Aggressive => headline::corpus(&bench, "-O3"),
        Section::Untuned => headline::untuned(&bench),
        Section::Loops => headline::loops(&bench),
        Section::Bitcode => headline::bitcode(&bench),
        Section::Passes => passes::run(&bench),
        Section::Startup => variants::startup(&bench),
        Section::Jit => jit::run(&bench),
        Section::Growth => growth::run(&bench),
        Section::Levels => variants::levels(&bench),
        Section::Modes => variants::modes(&bench),
        Section::Large => variants::large(&bench),
        Section::Output => output::run(&bench),
    })
}

impl Options {
    /// The tables that were named, or else all that can be made.
    fn sections(&self) -> Result<&[Section]> {
        let possible = match self.files.is_empty() {
            true => Section::value_variants(),
            false => &[Section::Headline, Section::Loops, Section::Bitcode, Section::Passes],
        };
        let are_possible = self.sections.iter().all(|section| possible.contains(section));
        ensure!(are_possible, "only `headline`, `loops`, `bitcode` and `passes` take --file");
        let sections = if self.sections.is_empty() { possible } else { &self.sections };
        let is_output = sections == [Section::Output];
        ensure!(is_output || !self.instructions, "only `output` takes --instructions");
        ensure!(is_output || self.chart.is_none(), "only `output` takes --chart");
        Ok(sections)
    }
}

impl Bench<'_> {
    fn runs_or(&self, default: usize) -> usize {
        self.options.runs.map_or(default, NonZeroUsize::get)
    }

    /// The rows that `--only` asks for.
    fn select<T>(
        &self,
        rows: impl IntoIterator<Item = T>,
        name: impl Fn(&T) -> String,
    ) -> Result<Vec<T>> {
        let is_selected = |row: &T| tally::selected(&name(row), &self.options.only);
        let rows: Vec<T> = rows.into_iter().filter(is_selected).collect();
        ensure!(!rows.is_empty(), "no row of this table matches --only");
        Ok(rows)
    }

    fn corpus(&self) -> Result<&[Module]> {
        if let Some(modules) = self.corpus.get() {
            return Ok(modules);
        }
        let modules = Corpus::Main.build()?;
        Ok(self.corpus.get_or_init(|| modules))
    }

    /// The files of `--file`, or else those modules of the corpus that `wanted` accepts.
    fn files(&self, stage: Stage, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        if self.options.files.is_empty() {
            let modules = self.corpus()?.iter().filter(|module| wanted(&module.name));
            return Ok(modules.map(|module| module.path(stage)).collect());
        }
        self.options.files.iter().map(|file| Ok(path::absolute(file)?)).collect()
    }

    /// One module of the corpus.
    fn module(&self, name: &str, stage: Stage) -> Result<PathBuf> {
        let found = self.corpus()?.iter().find(|module| module.name == name);
        Ok(found.expect("the corpus has this module").path(stage))
    }

    /// `opt-22` and `gyre-opt`, with the same flags, from a text file to a text file.
    fn both(&self, flags: &[&str], file: &Path) -> [Invocation; 2] {
        [Path::new(OPT), &self.gyre_opt].map(|program| text_to_text(program, flags, file))
    }
}

fn text_to_text(program: &Path, flags: &[&str], file: &Path) -> Invocation {
    Invocation::new(program).args(flags).args([file]).args(["-S", "-o", "output.ll"])
}

fn row_name(file: &Path) -> String {
    format!("`{}`", paths::stem(file))
}
