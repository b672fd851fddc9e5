//! A level, and the loop passes alone, on whole programs, a row for each.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::measure::{Cores, Invocation, fastest};
use super::table::{MEAN, Table, mean, memory, memory_ratio, time, time_ratio, times};
use super::{Bench, PIPELINE, row_name, text_to_text};
use crate::corpus::{Corpus, Stage};
use crate::tool::{CommandExt, OPT};

/// The mean gain from a second core is of the modules over this size.
const LARGE_BYTES: u64 = 5_000_000;

pub(super) fn corpus(bench: &Bench, level: &str) -> Result<()> {
    print(bench, &format!("{level} on the corpus"), level, bench.files(Stage::Raw, |_| true)?)
}

pub(super) fn loops(bench: &Bench) -> Result<()> {
    print(bench, "The loop passes on the corpus", PIPELINE, bench.files(Stage::Prepared, |_| true)?)
}

pub(super) fn untuned(bench: &Bench) -> Result<()> {
    let files = Corpus::Untuned.build()?.iter().map(|it| it.path(Stage::Raw)).collect();
    print(bench, "-O2 on programs that Gyre is not tuned on", "-O2", files)
}

fn print(bench: &Bench, title: &str, passes: &str, files: Vec<PathBuf>) -> Result<()> {
    let files = bench.select(files, |file| row_name(file))?;
    let head = [
        "module",
        "size",
        "`opt-22`",
        "Gyre",
        "faster",
        "on two cores",
        "a further",
        "memory: `opt-22`",
        "Gyre",
        "less",
    ];
    let table = Table::start(title, &head, files.len());
    let (mut faster, mut further, mut less) = (Vec::new(), Vec::new(), Vec::new());
    for file in &files {
        let [llvm, gyre] = bench.both(&[passes], file);
        let [llvm, one, two] =
            fastest([llvm, gyre.clone(), gyre.on(Cores::Two)], bench.runs_or(3))?;
        let bytes = fs::metadata(file)?.len();
        faster.push(time_ratio(llvm, one));
        further.extend((bytes > LARGE_BYTES).then(|| time_ratio(one, two)));
        less.push(memory_ratio(llvm, one));
        let cells = [
            format!("{:.1} MB", bytes as f64 / 1e6),
            time(llvm.elapsed),
            time(one.elapsed),
            times(time_ratio(llvm, one)),
            time(two.elapsed),
            times(time_ratio(one, two)),
            memory(llvm),
            memory(one),
            times(memory_ratio(llvm, one)),
        ];
        table.row(&row_name(file), &cells);
    }
    let further = mean(further).map(|mean| format!("{} over 5 MB", times(mean)));
    let [faster, less] = [faster, less].map(|ratios| mean(ratios).map(times));
    let cells = [None, None, None, faster, None, further, None, None, less];
    table.row(MEAN, &cells.map(Option::unwrap_or_default));
    Ok(())
}

pub(super) fn bitcode(bench: &Bench) -> Result<()> {
    let files = bench.select(bench.files(Stage::Prepared, |_| true)?, |file| row_name(file))?;
    let head = ["module", "`opt-22` on bitcode", "Gyre on text", "faster"];
    let table = Table::start("Against bitcode", &head, files.len());
    let mut faster = Vec::new();
    for file in &files {
        let bitcode = tempfile::NamedTempFile::new()?;
        assemble(file, bitcode.path())?;
        let llvm = Invocation::new(OPT).args([PIPELINE, "-o", "output.bc"]).args([bitcode.path()]);
        let gyre = text_to_text(&bench.gyre_opt, &[PIPELINE], file);
        let [llvm, gyre] = fastest([llvm, gyre], bench.runs_or(2))?;
        faster.push(time_ratio(llvm, gyre));
        table.row(
            &row_name(file),
            &[time(llvm.elapsed), time(gyre.elapsed), times(time_ratio(llvm, gyre))],
        );
    }
    table.row(MEAN, &[None, None, mean(faster).map(times)].map(Option::unwrap_or_default));
    Ok(())
}

fn assemble(text: &Path, bitcode: &Path) -> Result<()> {
    Command::new(OPT).arg("-disable-verify").arg(text).arg("-o").arg(bitcode).run()
}
