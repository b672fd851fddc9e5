//! Other flags, tools and kinds of input than the headline's, each beside its like in `opt-22`.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use super::measure::{Invocation, Usage, fastest};
use super::table::{Table, memory, time, time_ratio, times};
use super::{Bench, PIPELINE, text_to_text};
use crate::cargo::Profile;
use crate::corpus::Stage;
use crate::corpus::kernels::Suite;
use crate::paths;
use crate::shapes::Shape;
use crate::tool::{CommandExt, OPT};

/// The module of the rows that do not name one.
const MODULE: &str = "lua";

/// The name of a row, and how to measure `opt` and Gyre in it, given a number of runs.
type Row<'a> = (&'a str, &'a dyn Fn(usize) -> Result<[Usage; 2]>);

pub(super) fn startup(bench: &Bench) -> Result<()> {
    let jobs = bench.both(&[PIPELINE], &paths::programs().join("ten-lines.ll"));
    print(bench, "A small file", 50, &[("ten lines", &|runs| fastest(jobs.clone(), runs))])
}

pub(super) fn levels(bench: &Bench) -> Result<()> {
    let level = |level: &'static str| {
        move |runs| fastest(bench.both(&[level], &bench.module(MODULE, Stage::Raw)?), runs)
    };
    let rows: [Row; _] = [
        ("`-O0`", &level("-O0")),
        ("`-O1`", &level("-O1")),
        ("`-O2`", &level("-O2")),
        ("`-O3`", &level("-O3")),
        ("`-Os`", &level("-Os")),
        ("`-Oz`", &level("-Oz")),
    ];
    print(bench, &format!("Levels, on raw `{MODULE}`"), 3, &rows)
}

pub(super) fn modes(bench: &Bench) -> Result<()> {
    let file = bench.module(MODULE, Stage::Prepared)?;
    let llvm = text_to_text(Path::new(OPT), &[PIPELINE], &file);
    let debug =
        |runs| fastest(bench.both(&[PIPELINE], &bench.module("sqlite-g", Stage::Prepared)?), runs);
    let streams = |runs| {
        let job =
            |program| Invocation::new(program).args([PIPELINE, "-S"]).input(Some(file.clone()));
        fastest([Path::new(OPT), &bench.gyre_opt].map(job), runs)
    };
    let explain = |runs| {
        let [llvm, gyre] = bench.both(&["-O2"], &bench.module(MODULE, Stage::Raw)?);
        fastest([llvm, gyre.args(["--explain"])], runs)
    };
    let validate = |runs| {
        let file = Suite::Kernels.kernel("iterators.rs").build()?.path(Stage::Prepared);
        let [llvm, gyre] = bench.both(&[PIPELINE], &file);
        fastest([llvm, gyre.args(["--validate"])], runs)
    };
    let check = |runs| {
        let output = tempfile::NamedTempFile::new()?;
        Command::new(&bench.gyre_opt)
            .arg(PIPELINE)
            .arg(&file)
            .arg("-o")
            .arg(output.path())
            .run()?;
        let check = Invocation::new(bench.gyre_opt.with_file_name("gyre-check"));
        fastest([llvm.clone(), check.args([&file, output.path()])], runs)
    };
    let library = |runs| {
        let example = bench.options.gyre_opt.locate_example("timed", Profile::Release)?;
        let job = Invocation::new(example).args([&PIPELINE["-passes=".len()..]]).args([&file]);
        let [llvm, process] = fastest([llvm.clone(), job.clone()], runs)?;
        Ok([
            llvm,
            Usage { elapsed: Duration::from_secs_f64(job.log()?.trim().parse()?), ..process },
        ])
    };
    let rows: [Row; _] = [
        ("no passes", &|runs| fastest(bench.both(&[], &file), runs)),
        ("`-g`, on `sqlite-g`", &debug),
        ("standard input and output", &streams),
        ("`-verify-each`", &|runs| fastest(bench.both(&[PIPELINE, "-verify-each"], &file), runs)),
        ("`--explain`, at `-O2` on raw IR", &explain),
        ("`--validate`, on `iterators`", &validate),
        ("`gyre-check`", &check),
        ("the library, in process", &library),
    ];
    print(bench, &format!("Ways to run it, on `{MODULE}`"), 2, &rows)
}

pub(super) fn large(bench: &Bench) -> Result<()> {
    let shape = |shape: Shape, count| {
        move |runs| fastest(bench.both(&[PIPELINE], &shape.file(count)?), runs)
    };
    let rows: [Row; _] = [
        ("one function of 1,000 loops", &shape(Shape::Loops, 1000)),
        // At 60,000 blocks, `opt` overflows its stack.
        ("one function of 9,000 blocks", &shape(Shape::Blocks, 3000)),
        ("100,000 tiny functions", &shape(Shape::Functions, 100_000)),
        ("a module of 200 MB", &shape(Shape::Program, 20_000)),
    ];
    print(bench, "Large inputs", 1, &rows)
}

fn print(bench: &Bench, title: &str, runs: usize, rows: &[Row]) -> Result<()> {
    let rows = bench.select(rows, |row| row.0.to_owned())?;
    let head = ["what", "`opt-22`", "Gyre", "faster", "memory: `opt-22`", "Gyre"];
    let table = Table::start(title, &head, rows.len());
    for (name, measure) in rows {
        let [llvm, gyre] = measure(bench.runs_or(runs))?;
        let faster = times(time_ratio(llvm, gyre));
        table.row(
            name,
            &[time(llvm.elapsed), time(gyre.elapsed), faster, memory(llvm), memory(gyre)],
        );
    }
    Ok(())
}
