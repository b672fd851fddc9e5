//! `cargo xtask advice`: follows each flag that a refusal names, and checks that the refusal goes.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use regex_lite::Regex;
use serde::Deserialize;

use crate::cargo::Profile;
use crate::console::say;
use crate::corpus::kernels::Suite;
use crate::corpus::{Corpus, Stage, clang};
use crate::gyre::GyreOpt;
use crate::paths;
use crate::tally::{Tally, selected};
use crate::tool::{CLANG, CommandExt};

const LEVELS: [&str; 2] = ["-O2", "-O3"];
/// The flags that a refusal names as its cause, or that need a value which only the user knows.
const NO_ADVICE: [&str; 6] = ["-O1", "-Os", "-Oz", "-fno-unroll-loops", "-mtriple", "-mattr"];
/// How many times higher a limit is set. A refusal that needs still more is not followed.
const RAISE: u64 = 8;
/// Above the threshold of either level, and no multiple of one.
const INLINE_THRESHOLD: u64 = 401;
/// How many refusals are shown of one failure.
const MOST_SHOWN: usize = 5;

static FLAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^| )(-[A-Za-z][\w-]*)(?:=([\w+.]*\w))?([\w.]*\w)?").expect("it is valid")
});

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Only the programs whose names hold one of these words.
    filters: Vec<String>,
    /// Only the repository's own programs, as in CI.
    #[arg(long)]
    short: bool,
    #[command(flatten)]
    gyre_opt: GyreOpt,
}

/// A program, by how its IR is had.
enum Subject {
    /// From this file of the repository's, through clang.
    File(PathBuf),
    /// From a program of the corpus, through clang.
    Program(&'static clang::Program),
    /// As it is.
    Module(PathBuf),
}

/// A way to follow a refusal.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Remedy {
    /// This flag of `gyre-opt` is said to make the pass act, so it must.
    Switch(String),
    /// This flag of `gyre-opt` lifts a limit, so it must end the refusal. Another may follow.
    Limit(String),
    /// So must this flag of clang's.
    FrontEnd(String),
    /// This flag of `gyre-opt` is said to raise a limit, by no stated amount. The refusal must not recur as it was.
    Raise(String),
}

/// What is read of `gyre_report::Record`.
#[derive(Deserialize)]
struct Record {
    kind: Kind,
    pass: String,
    name: String,
    function: String,
    header: String,
    position: Option<Position>,
    message: String,
}

#[derive(PartialEq, Deserialize)]
enum Kind {
    Passed,
    Missed,
    Analysis,
}

#[derive(PartialEq, Eq, Hash, Deserialize)]
struct Position {
    line: u32,
    column: u32,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let gyre_opt =
        options.gyre_opt.locate(if options.short { Profile::Dev } else { Profile::Release })?;
    let mut subjects = subjects(options.short)?;
    subjects.retain(|it| selected(&it.0, &options.filters));
    let checks = subjects.par_iter().map(|(name, subject)| check(&gyre_opt, name, subject));
    let (mut tally, mut followed) = (Tally::default(), BTreeMap::new());
    for (name, remedy, outcome) in checks.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        tally.record(&format!("{name} {}", remedy.flag()), &outcome);
        *followed.entry(remedy).or_insert(0) += outcome.unwrap_or(0);
    }
    for (remedy, count) in &followed {
        say!("{count:6} refusals go with {}", remedy.flag());
    }
    tally.finish()?;
    // A refusal whose loop is not found again is skipped, so every test can pass on nothing.
    ensure!(followed.values().any(|&count| count > 0), "no refusal was seen to go");
    Ok(())
}

fn subjects(is_short: bool) -> Result<Vec<(String, Subject)>> {
    let refused = paths::programs().join("refused.c");
    let mut subjects = vec![("refused".to_owned(), Subject::File(refused))];
    for kernel in Suite::Kernels.kernels()?.into_iter().filter(|it| !it.is_rust()) {
        subjects.push((kernel.name(), Subject::File(kernel.source)));
    }
    if is_short {
        return Ok(subjects);
    }
    for module in Corpus::Main.build()?.into_iter().filter(|it| it.name != "sqlite-g") {
        let program = clang::PROGRAMS.iter().find(|it| it.name == module.name);
        let subject = program.map_or(Subject::Module(module.path(Stage::Raw)), Subject::Program);
        subjects.push((module.name, subject));
    }
    Ok(subjects)
}

/// For each level and remedy, how many refusals went.
fn check(
    gyre_opt: &Path,
    name: &str,
    subject: &Subject,
) -> Result<Vec<(String, Remedy, Result<usize>)>> {
    let (folder, mut outcomes) = (tempfile::tempdir()?, Vec::new());
    let input = subject.module(None, folder.path())?.context("every subject has a module")?;
    for level in LEVELS {
        let before = remarks(gyre_opt, &input, &[level])?;
        let mut advised = BTreeMap::<Remedy, Vec<&Record>>::new();
        for refusal in before.iter().filter(|it| it.kind == Kind::Missed) {
            for remedy in remedies(&refusal.message) {
                advised.entry(remedy).or_default().push(refusal);
            }
        }
        for (remedy, refusals) in advised {
            let after = match &remedy {
                Remedy::FrontEnd(flag) => match subject.module(Some(flag), folder.path())? {
                    Some(input) => remarks(gyre_opt, &input, &[level])?,
                    None => continue,
                },
                _ => remarks(gyre_opt, &input, &[level, remedy.flag()])?,
            };
            let outcome = compare(&remedy, &refusals, &after);
            outcomes.push((format!("{name} {level}"), remedy, outcome));
        }
    }
    Ok(outcomes)
}

impl Subject {
    /// Its IR, unless that would need a flag for a front end which is not run here.
    fn module(&self, flag: Option<&str>, folder: &Path) -> Result<Option<PathBuf>> {
        let mut clang = match self {
            Self::Module(path) => return Ok(flag.is_none().then(|| path.clone())),
            Self::Program(program) => program.command(&program.source())?,
            Self::File(path) => {
                let mut clang = Command::new(CLANG);
                clang.arg(path);
                clang
            }
        };
        let output = folder.join(format!("module{}.ll", flag.unwrap_or_default()));
        if !output.exists() {
            // Flags renumber blocks, so loops are known by their lines.
            clang.args(clang::EMIT_RAW_IR).args(["-w", "-gline-tables-only"]).args(flag);
            clang.arg("-o").arg(&output).run()?;
        }
        Ok(Some(output))
    }
}

fn remarks(gyre_opt: &Path, input: &Path, flags: &[&str]) -> Result<Vec<Record>> {
    let mut command = Command::new(gyre_opt);
    command.args(["-disable-output", "-pass-remarks-output=-", "-pass-remarks-format=ron"]);
    Ok(ron::from_str(&command.args(flags).arg(input).read()?)?)
}

/// The greatest number that stands by itself in a refusal, such as the size that a limit does not allow.
fn need(message: &str) -> u64 {
    message.split(' ').filter_map(|it| it.trim_end_matches(',').parse().ok()).max().unwrap_or(0)
}

/// What a user would do on reading a refusal.
fn remedies(message: &str) -> Vec<Remedy> {
    let (needed, mut remedies) = (need(message), Vec::new());
    for found in FLAG.captures_iter(message) {
        let (whole, flag) = (found[0].trim_start(), &found[1]);
        let limit = found.get(2).and_then(|it| it.as_str().parse::<u64>().ok());
        remedies.extend(match (flag, limit) {
            _ if NO_ADVICE.contains(&flag) || flag.starts_with("-C") => None,
            ("-ffast-math" | "-fno-math-errno", _) => Some(Remedy::FrontEnd(flag.to_owned())),
            _ if flag.starts_with("-m") => Some(Remedy::Switch(format!("-mattr=+{}", &whole[2..]))),
            ("-unroll-max-upperbound", _) if message.contains("too few") => {
                Some(Remedy::Limit(format!("{flag}=0")))
            }
            (_, Some(limit)) if needed >= RAISE * limit.max(1) => None,
            (_, Some(limit)) => Some(Remedy::Limit(format!("{flag}={}", RAISE * limit.max(1)))),
            ("-unroll-threshold" | "-unroll-partial-threshold", _) => None,
            ("-inline-threshold", _) => Some(Remedy::Raise(format!("{flag}={INLINE_THRESHOLD}"))),
            ("-unroll-count", _) => Some(Remedy::Switch(format!("{flag}=2"))),
            ("-unroll-runtime-multi-exit", _) => Some(Remedy::Limit(flag.to_owned())),
            _ if whole.ends_with("=false") => Some(Remedy::Limit(flag.to_owned())),
            _ => Some(Remedy::Switch(whole.to_owned())),
        });
    }
    remedies
}

impl Remedy {
    fn flag(&self) -> &str {
        let (Self::Switch(flag) | Self::Limit(flag) | Self::FrontEnd(flag) | Self::Raise(flag)) =
            self;
        flag
    }
}

impl Record {
    /// What stays the same of a loop and a pass from one run to the next.
    fn subject(&self) -> (&str, &str, Result<&Position, &str>) {
        (&self.pass, &self.function, self.position.as_ref().ok_or(&self.header))
    }
}

/// Returns how many refusals went. Those do not count whose loop no longer reaches the pass.
fn compare(remedy: &Remedy, refusals: &[&Record], after: &[Record]) -> Result<usize> {
    let mut said = HashMap::<_, Vec<&Record>>::new();
    for record in after.iter().filter(|it| it.kind != Kind::Analysis) {
        said.entry(record.subject()).or_default().push(record);
    }
    let (mut gone, mut failures) = (0, Vec::new());
    for refusal in refusals {
        let Some(now) = said.get(&refusal.subject()) else { continue };
        let stem = remedy.flag().split('=').next().unwrap_or_default();
        let is_again = |it: &&Record| match remedy {
            Remedy::Raise(_) => it.message == refusal.message,
            // A nest grows when the flag unrolls its inner loops, and that is another refusal.
            _ => {
                it.name == refusal.name
                    && it.message.contains(stem)
                    && need(&it.message) == need(&refusal.message)
            }
        };
        let has_acted = now.iter().any(|it| it.kind == Kind::Passed);
        if has_acted || !(matches!(remedy, Remedy::Switch(_)) || now.iter().any(is_again)) {
            gone += 1;
            continue;
        }
        let (Record { pass, function, header, message, .. }, now) =
            (refusal, &now[now.len() - 1].message);
        failures.push(format!("  @{function}, loop {header}: {pass}: {message}\n    then: {now}"));
    }
    let shown = failures[..failures.len().min(MOST_SHOWN)].join("\n");
    ensure!(failures.is_empty(), "{} of {} refusals stay\n{shown}", failures.len(), refusals.len());
    Ok(gone)
}
