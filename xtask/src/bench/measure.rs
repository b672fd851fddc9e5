//! Measures whole processes.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub(crate) enum Cores {
    One = 1,
    Two = 2,
}

/// A command to measure. It runs in an empty folder, so its paths must be absolute.
#[derive(Clone)]
pub(crate) struct Invocation {
    words: Vec<OsString>,
    input: Option<PathBuf>,
    cores: Cores,
}

/// The least of each measure over some runs.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub(crate) elapsed: Duration,
    pub(crate) processor: Duration,
    pub(crate) peak_kibibytes: u64,
}

/// What one run took, and what it wrote to standard error.
struct Run {
    elapsed: Duration,
    processor: Duration,
    log: String,
}

impl Invocation {
    pub(crate) fn new(program: impl AsRef<OsStr>) -> Self {
        Self { words: vec![program.as_ref().into()], input: None, cores: Cores::One }
    }

    pub(crate) fn args(mut self, words: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.words.extend(words.into_iter().map(|word| word.as_ref().into()));
        self
    }

    /// Reads this file as standard input.
    pub(crate) fn input(self, input: Option<PathBuf>) -> Self {
        Self { input, ..self }
    }

    pub(crate) fn on(self, cores: Cores) -> Self {
        Self { cores, ..self }
    }

    /// The same job, started by another program.
    pub(crate) fn under(&self, wrapper: &[&str]) -> Self {
        let words = wrapper.iter().map(OsString::from).chain(self.words.iter().cloned());
        Self { words: words.collect(), ..self.clone() }
    }

    /// Runs it once, and returns what it wrote to standard error.
    pub(crate) fn log(&self) -> Result<String> {
        Ok(self.run()?.log)
    }

    /// The peak memory comes from GNU `time`: a direct child would inherit this process's own peak.
    fn first_cost(&self) -> Result<Usage> {
        let Run { elapsed, processor, log } = self.under(&["time", "--format=\n%M"]).run()?;
        let peak = log.lines().last().context("time reports nothing")?;
        Ok(Usage { elapsed, processor, peak_kibibytes: peak.parse()? })
    }

    fn run(&self) -> Result<Run> {
        let scratch = tempfile::tempdir()?;
        let log = scratch.path().join("errors");
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).current_dir(&scratch);
        command.stdin(
            self.input.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from),
        );
        command.stdout(File::create(scratch.path().join("output"))?).stderr(File::create(&log)?);
        let (usage, elapsed) = self.cores.confine(|| {
            let start = Instant::now();
            (command.spawn().and_then(|mut child| child.wait4()), start.elapsed())
        })?;
        let usage = usage.with_context(|| format!("cannot start {command:?}"))?;
        let log = fs::read_to_string(log)?;
        ensure!(usage.status.success(), "{command:?} failed ({})\n{log}", usage.status);
        Ok(Run { elapsed, processor: usage.rusage.utime + usage.rusage.stime, log })
    }
}

impl Cores {
    /// Keeps this thread, and so any process that `work` starts, to this many processors.
    fn confine<T>(self, work: impl FnOnce() -> T) -> Result<T> {
        let (allowed, mut chosen) = (sched_getaffinity(None)?, CpuSet::new());
        let processors = (0..CpuSet::MAX_CPU).filter(|&processor| allowed.is_set(processor));
        for processor in processors.take(self as usize) {
            chosen.set(processor);
        }
        ensure!(chosen.count() == self as u32, "this needs {} cores", self as u32);
        sched_setaffinity(None, &chosen)?;
        let result = work();
        sched_setaffinity(None, &allowed)?;
        Ok(result)
    }
}

/// The jobs take turns, so that a busy moment does not fall on one of them alone.
pub(crate) fn fastest<const N: usize>(jobs: [Invocation; N], runs: usize) -> Result<[Usage; N]> {
    let mut best = jobs.iter().map(Invocation::first_cost).collect::<Result<Vec<_>>>()?;
    for _ in 1..runs {
        for (job, best) in jobs.iter().zip(&mut best) {
            let run = job.run()?;
            best.elapsed = best.elapsed.min(run.elapsed);
            best.processor = best.processor.min(run.processor);
        }
    }
    Ok(std::array::from_fn(|index| best[index]))
}
