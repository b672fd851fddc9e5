//! One workload as each optimizer builds it, through `llc-22 -O2`, and what can be measured of that.
//!
//! The IR, the program and the profile of each side stay in `target/bench/PROGRAM/SIDE`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Bench;
use super::measure::{Invocation, fastest};
use crate::corpus::Stage;
use crate::subject::{self, Effort, Subject, Workload};
use crate::tool::{self, CommandExt, LLC, NM, OPT};
use crate::{cache, paths};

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
pub(super) enum Side {
    Gyre,
    Llvm,
    LlvmWithoutVectorizers,
}

const SIDES: [Side; 3] = [Side::Gyre, Side::Llvm, Side::LlvmWithoutVectorizers];

/// A workload's program from each of [`SIDES`]. They print the same.
pub(super) struct Contest {
    pub(super) level: &'static str,
    pub(super) subject: Subject,
    programs: [PathBuf; 3],
}

pub(super) fn for_each_side<T: Send>(work: impl Fn(Side) -> Result<T> + Sync) -> Result<[T; 3]> {
    let [first, second, third] = SIDES;
    let (a, (b, c)) = rayon::join(|| work(first), || rayon::join(|| work(second), || work(third)));
    Ok([a?, b?, c?])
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
    fn build(self, subject: &Subject, level: &str, gyre_opt: &Path) -> Result<PathBuf> {
        let folder = self.folder(subject);
        fs::create_dir_all(&folder)?;
        subject.build(&folder, |module, object| {
            let ir = object.with_extension("ll");
            self.optimize(level, &module.path(Stage::Raw), &ir, gyre_opt)?;
            cache::make(object, (tool::version(LLC)?, LLC_FLAGS, cache::contents(&ir)?), |object| {
                Command::new(LLC).args(LLC_FLAGS).arg(&ir).arg("-o").arg(object).run()
            })
        })
    }

    fn optimize(self, level: &str, input: &Path, output: &Path, gyre_opt: &Path) -> Result<()> {
        let flags: &[&str] = match self {
            Side::Gyre | Side::Llvm => &[level],
            Side::LlvmWithoutVectorizers => {
                &[level, "-vectorize-loops=false", "-vectorize-slp=false"]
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
    pub(super) fn build(workload: &Workload, gyre_opt: &Path) -> Result<Contest> {
        let (subject, level) = (workload.subject(Effort::Timed)?, workload.level());
        let programs = for_each_side(|side| side.build(&subject, level, gyre_opt))?;
        let [gyre, llvm, scalar] = for_each_side(|side| {
            let output = side.folder(&subject).join("output.txt");
            subject.execute(&programs[side as usize], &output)?;
            cache::contents(&output)
        })?;
        for printed in [gyre, scalar] {
            subject::compare(&llvm, &printed)
                .with_context(|| format!("the builds of {} disagree", subject.name))?;
        }
        Ok(Contest { level, subject, programs })
    }

    fn job(&self, side: Side) -> Invocation {
        let Subject { arguments, input, .. } = &self.subject;
        Invocation::new(&self.programs[side as usize]).args(arguments).input(input.clone())
    }

    /// Gyre's time to optimize all the modules, over `opt`'s.
    pub(super) fn optimizer_share(&self, bench: &Bench, runs: usize) -> Result<f64> {
        let (mut theirs, mut ours) = (Duration::ZERO, Duration::ZERO);
        for module in &self.subject.modules {
            let [llvm, gyre] = fastest(bench.both(&[self.level], &module.path(Stage::Raw)), runs)?;
            (theirs, ours) = (theirs + llvm.elapsed, ours + gyre.elapsed);
        }
        Ok(ours.div_duration_f64(theirs))
    }

    pub(super) fn times(&self, runs: usize) -> Result<[Duration; 3]> {
        Ok(fastest(SIDES.map(|side| self.job(side)), runs)?.map(|cost| cost.processor))
    }

    /// How many instructions a program runs. Unlike its time, that is the same on a busy machine.
    pub(super) fn instructions(&self, side: Side) -> Result<f64> {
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
    pub(super) fn code_size(&self, side: Side) -> Result<f64> {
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
