//! Runs the front end of a job of `clang -cc1`, and then Gyre.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use gyre::Level;
use gyre::cli::{self, Draft, Threads, Unit, UserFlags, WrapperError};

use crate::job::{ACTIONS, Job, RECORD_FLAGS};
use crate::{back_end, needs};

/// What all jobs of one command share.
pub(crate) struct Compiler {
    pub(crate) flags: UserFlags,
    pub(crate) threads: Threads,
    pub(crate) scratch: Draft,
    /// Whether the user gave `-mllvm`, whose flags may be meant for any of LLVM's passes.
    pub(crate) has_llvm_flags: bool,
}

/// How far a job has come.
pub(crate) enum Progress {
    Finished(ExitStatus),
    /// This module waits for the back end.
    Optimized(PathBuf),
}

impl Compiler {
    /// Runs a job, up to its back end if Gyre optimizes it. `index` is its place in the listing.
    pub(crate) fn run(&self, job: &Job, index: usize) -> Result<Progress, WrapperError> {
        let finish = |job: &Job| cli::status(&mut job.command()).map(Progress::Finished);
        let Some(level) = job.level() else { return finish(job) };
        if let Some(purpose) = needs::of_flags(job).or(self.has_llvm_flags.then_some("-mllvm")) {
            needs::leave_to_llvm(job, purpose);
            return finish(job);
        }
        let flags = self.flags_for(job, level);
        let raw = self.scratch.path().join("raw.ll");
        let status = cli::status(&mut front_end(job, &flags, &raw).command())?;
        if !status.success() {
            return Ok(Progress::Finished(status));
        }
        if let Some(purpose) = needs::of_module(&fs::read(&raw)?) {
            needs::leave_to_llvm(job, purpose);
            let progress = finish(&job.on_module(&raw))?;
            back_end::name_source_in_files(job, &raw)?;
            return Ok(progress);
        }
        let name = &job.source().to_string_lossy();
        let optimized = self.scratch.path().join(format!("optimized.{index}.ll"));
        let unit = Unit { name, input: &raw, output: &optimized, level };
        unit.optimize(&flags, &self.threads, &mut io::stderr())?;
        Ok(Progress::Optimized(optimized))
    }

    /// Gyre's words for what the job asks of the optimizer, and then the user's own.
    fn flags_for(&self, job: &Job, level: Level) -> UserFlags {
        let mut flags = Vec::new();
        if matches!(level, Level::O2 | Level::O3 | Level::Os) {
            let vectorizers = ["-vectorize-loops", "-vectorize-slp"].into_iter();
            flags.extend(vectorizers.filter(|it| !job.has(it)).map(|it| format!("{it}=false")));
        }
        for flag in job.flags().filter_map(|flag| flag.strip_prefix("-Rpass")) {
            let (kind, passes) = flag.split_once('=').unwrap_or((flag, ".*"));
            if ["", "-missed", "-analysis"].contains(&kind) {
                flags.push(format!("-pass-remarks{kind}={passes}"));
            }
        }
        for (theirs, ours) in [("-opt-record-file", "output"), ("-opt-record-passes", "filter")] {
            let value = job.value(theirs);
            flags.extend(value.map(|it| format!("-pass-remarks-{ours}={}", it.display())));
        }
        flags.extend_from_slice(&self.flags.0);
        UserFlags(flags)
    }
}

/// The job, made to stop at unoptimized IR.
fn front_end(job: &Job, flags: &UserFlags, module: &Path) -> Job {
    let job = job.clone().without(&ACTIONS).without(&["-emit-llvm-uselists"]);
    let job = job.without_valued(&RECORD_FLAGS).without_valued(&["-o", "-split-dwarf-output"]);
    // Asking for any remark has clang record source lines, and put none in the object.
    let job = job.with(flags.need_locations().then_some("-Rpass=^$"));
    let job = if job.value("-x").is_some_and(|it| it == "ir") { job.reading_names() } else { job };
    job.with(["-emit-llvm", "-disable-llvm-passes", "-o"]).with([module])
}
