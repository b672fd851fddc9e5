//! Runs the programs of `examples/library`, which use Gyre from outside its workspace.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::tally::Tally;
use crate::tool::CommandExt;
use crate::{cargo, console, manual, paths};

const PAGE: &str = "docs/library.md";

pub(crate) fn run() -> Result<()> {
    let _activity = console::activity("examples");
    let folder = paths::root().join("examples/library");
    // The examples get the versions that the workspace is tested with.
    fs::copy(paths::root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    let mut build = cargo::command("build");
    build.current_dir(&folder).arg("--target-dir").arg(paths::target("examples"));
    let mut tally = Tally::default();
    for artifact in cargo::artifacts(&mut build)? {
        if let Some(program) = artifact["executable"].as_str() {
            tally.record(program, &Command::new(program).read());
        }
    }
    tally.record(PAGE, &check_quotations(&folder.join("src/bin")));
    tally.finish()
}

/// Each line of Rust on the page is a line of a program.
fn check_quotations(folder: &Path) -> Result<()> {
    let sources = fs::read_dir(folder)?.map(|entry| fs::read_to_string(entry?.path()));
    let sources = sources.collect::<Result<String, _>>()?;
    let page = fs::read_to_string(paths::root().join(PAGE))?;
    let mut lines = manual::code_lines(&page, "rust").peekable();
    ensure!(lines.peek().is_some(), "the page shows no Rust");
    for line in lines {
        ensure!(sources.contains(line), "no example has the line: {line}");
    }
    Ok(())
}
