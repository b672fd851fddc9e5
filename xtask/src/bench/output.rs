//! The run time and size of what Gyre's `-O2` writes, beside what `opt-22`'s does with and without
//! its vectorizers, all through `llc-22 -O2`.
//!
//! The IR, the program and the profile of each side stay in `target/bench/PROGRAM/SIDE`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

use super::Bench;
use super::measure::{Invocation, fastest};
use super::table::{MEAN, Table, mean, time};
use crate::corpus::Stage;
use crate::subject::{self, Effort, Subject, Workload};
use crate::tool::{self, CommandExt, LLC, NM, OPT};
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

/// Who optimizes a program.
#[derive(Clone, Copy)]
enum Side {
    Gyre,
    Llvm,
    LlvmWithoutVectorizers,
}

const SIDES: [Side; 3] = [Side::Gyre, Side::Llvm, Side::LlvmWithoutVectorizers];

/// The workloads of one table.
#[derive(Clone, Copy, PartialEq)]
enum Group {
    Libraries,
    Kernels,
}

/// A workload's program from each of [`SIDES`]. They print the same.
struct Contest {
    subject: Subject,
    programs: [PathBuf; 3],
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let rows = Workload::all()?.into_iter().filter_map(|it| Some((Group::of(&it)?, it)));
    let rows = bench.select(rows, |(group, it)| format!("{}/{}", group.name(), it.name()))?;
    let gyre_opt = &bench.gyre_opt;
    let contests: Vec<_> = rows
        .par_iter()
        .progress_with(console::progress("compiling", rows.len()))
        .map(|(group, it)| Ok((*group, Contest::build(it.subject(Effort::Timed)?, gyre_opt)?)))
        .collect::<Result<_>>()?;
    contests.chunk_by(|a, b| a.0 == b.0).try_for_each(|rows| print_table(bench, rows))
}

fn print_table(bench: &Bench, rows: &[(Group, Contest)]) -> Result<()> {
    let (group, counts_instructions) = (rows[0].0, bench.options.instructions);
    let work = if counts_instructions { "instructions" } else { "run time" };
    let [full, scalar] = ["over `opt-22`'s", "without its vectorizers"];
    let head = ["program", work, full, scalar, "code", full, scalar];
    let table = Table::start(&format!("Gyre's output: {}", group.name()), &head, rows.len());
    let mut all_ratios = Vec::new();
    for (_, contest) in rows {
        let (work, shown) = if counts_instructions {
            let counts = for_each_side(|side| contest.instructions(side))?;
            (counts, format!("{:.0} M", counts[0] / 1e6))
        } else {
            let times = contest.times(bench.runs_or(group.runs()))?;
            (times.map(|time| time.as_secs_f64()), time(times[0]))
        };
        let size = for_each_side(|side| contest.code_size(side))?;
        let ratios = [work[0] / work[1], work[0] / work[2], size[0] / size[1], size[0] / size[2]];
        let figures = [shown, format!("{:.1} kB", size[0] / 1e3)];
        table.row(&format!("`{}`", contest.subject.name), &cells(figures, ratios));
        all_ratios.push(ratios);
    }
    let column_mean = |column: usize| mean(all_ratios.iter().map(|row| row[column]));
    let means = std::array::from_fn(|column| column_mean(column).expect("a table has rows"));
    table.row(MEAN, &cells(Default::default(), means));
    Ok(())
}

/// Gyre's two figures, each followed by its ratios to the other sides'.
fn cells([work, size]: [String; 2], ratios: [f64; 4]) -> [String; 6] {
    let [a, b, c, d] = ratios.map(|ratio| format!("{ratio:.2}"));
    [work, a, b, size, c, d]
}

fn for_each_side<T: Send>(work: impl Fn(Side) -> Result<T> + Sync) -> Result<[T; 3]> {
    let [first, second, third] = SIDES;
    let (a, (b, c)) = rayon::join(|| work(first), || rayon::join(|| work(second), || work(third)));
    Ok([a?, b?, c?])
}

impl Group {
    fn of(workload: &Workload) -> Option<Group> {
        match workload {
            Workload::Rust => None,
            Workload::Kernel(_) => Some(Group::Kernels),
            _ => Some(Group::Libraries),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Group::Libraries => "libraries",
            Group::Kernels => "kernels",
        }
    }

    fn runs(self) -> usize {
        match self {
            Group::Libraries => 15,
            Group::Kernels => 30,
        }
    }
}

impl Side {
    fn folder(self, subject: &Subject) -> PathBuf {
        paths::target("bench").join(&subject.name).join(match self {
            Side::Gyre => "gyre",
            Side::Llvm => "llvm",
            Side::LlvmWithoutVectorizers => "llvm-scalar",
        })
    }

    /// Only Gyre runs every time, and `llc` runs only on IR that has changed.
    fn build(self, subject: &Subject, gyre_opt: &Path) -> Result<PathBuf> {
        let folder = self.folder(subject);
        fs::create_dir_all(&folder)?;
        subject.build(&folder, |module, object| {
            let ir = object.with_extension("ll");
            self.optimize(&module.path(Stage::Raw), &ir, gyre_opt)?;
            cache::make(object, (tool::version(LLC)?, LLC_FLAGS, cache::contents(&ir)?), |object| {
                Command::new(LLC).args(LLC_FLAGS).arg(&ir).arg("-o").arg(object).run()
            })
        })
    }

    fn optimize(self, input: &Path, output: &Path, gyre_opt: &Path) -> Result<()> {
        let flags: &[&str] = match self {
            Side::Gyre | Side::Llvm => &["-O2"],
            Side::LlvmWithoutVectorizers => {
                &["-O2", "-vectorize-loops=false", "-vectorize-slp=false"]
            }
        };
        let run = |program: &Path, output: &Path| {
            Command::new(program).args(flags).arg(input).args(["-S", "-o"]).arg(output).run()
        };
        if let Side::Gyre = self {
            return run(gyre_opt, output);
        }
        let key = (tool::version(OPT)?, flags, cache::contents(input)?);
        cache::make(output, key, |output| run(Path::new(OPT), output))
    }
}

impl Contest {
    fn build(subject: Subject, gyre_opt: &Path) -> Result<Contest> {
        let programs = for_each_side(|side| side.build(&subject, gyre_opt))?;
        let [gyre, llvm, scalar] = for_each_side(|side| {
            let output = side.folder(&subject).join("output.txt");
            subject.execute(&programs[side as usize], &output)?;
            cache::contents(&output)
        })?;
        for printed in [gyre, scalar] {
            subject::compare(&llvm, &printed)
                .with_context(|| format!("the builds of {} disagree", subject.name))?;
        }
        Ok(Contest { subject, programs })
    }

    fn job(&self, side: Side) -> Invocation {
        let Subject { arguments, input, .. } = &self.subject;
        Invocation::new(&self.programs[side as usize]).args(arguments).input(input.clone())
    }

    fn times(&self, runs: usize) -> Result<[Duration; 3]> {
        Ok(fastest(SIDES.map(|side| self.job(side)), runs)?.map(|cost| cost.processor))
    }

    /// How many instructions a program runs. Unlike its time, that is the same on a busy machine.
    fn instructions(&self, side: Side) -> Result<f64> {
        let Subject { arguments, input, .. } = &self.subject;
        let profile = side.folder(&self.subject).join("cachegrind.out");
        let input = input.as_deref().map(cache::contents).transpose()?;
        let key = (cache::contents(&self.programs[side as usize])?, arguments, input);
        cache::make(&profile, key, |profile| {
            let file = format!("--cachegrind-out-file={}", profile.display());
            let valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", &file];
            self.job(side).under(&valgrind).log().map(drop)
        })?;
        let profile = fs::read_to_string(profile)?;
        let count = profile.lines().find_map(|line| line.strip_prefix("summary: "));
        Ok(count.context("cachegrind gives no count")?.parse()?)
    }

    /// The bytes of the functions in a side's modules, without the padding between them.
    fn code_size(&self, side: Side) -> Result<f64> {
        let folder = side.folder(&self.subject);
        let objects = self.subject.modules.iter().map(|module| Subject::object(&folder, module));
        let mut nm = Command::new(NM);
        let symbols =
            nm.args(["--format=sysv", "--radix=d", "--defined-only"]).args(objects).read()?;
        let mut bytes = 0.0;
        for symbol in symbols.lines() {
            if let [.., "FUNC", size, _, _] =
                symbol.split('|').map(str::trim).collect::<Vec<_>>()[..]
            {
                bytes += size.parse::<f64>()?;
            }
        }
        Ok(bytes)
    }
}
