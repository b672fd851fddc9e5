//! Splits a job of `clang -cc1` in two, and runs Gyre between the halves.

use std::fs;
use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};

use gyre::cli::{self, Draft, Threads, Unit, UserFlags, WrapperError, tell};
use gyre::{Level, Regex};

use crate::job::{ACTIONS, Job};
use crate::needs;

/// The flags of the file of remarks, which Gyre writes.
const RECORD_FLAGS: [&str; 3] = ["-opt-record-file", "-opt-record-passes", "-opt-record-format"];

/// The flags of files that the front end has written, and that the back end would empty.
const FRONT_END_FILES: [&str; 2] = ["-dependency-file", "-serialize-diagnostic-file"];

/// What all jobs of one command share.
pub(crate) struct Compiler {
    pub(crate) flags: UserFlags,
    pub(crate) threads: Threads,
    pub(crate) scratch: Draft,
    /// Whether the user gave `-mllvm`, whose flags may be meant for any of LLVM's passes.
    pub(crate) has_llvm_flags: bool,
}

impl Compiler {
    pub(crate) fn run(&self, job: &Job) -> Result<ExitStatus, WrapperError> {
        let Some(level) = job.level() else { return cli::status(&mut job.command()) };
        if let Some(purpose) = needs::of_flags(job).or(self.has_llvm_flags.then_some("-mllvm")) {
            leave_to_llvm(job, purpose);
            return cli::status(&mut job.command());
        }
        let flags = self.flags_for(job, level);
        let [raw, optimized] = ["raw.ll", "optimized.ll"].map(|it| self.scratch.path().join(it));
        let status = cli::status(&mut front_end(job, &flags, &raw).command())?;
        if !status.success() {
            return Ok(status);
        }
        if let Some(purpose) = needs::of_module(&fs::read(&raw)?) {
            leave_to_llvm(job, purpose);
            return cli::status(&mut from_module(job, &raw).command());
        }
        let name = &job.source().to_string_lossy();
        let unit = Unit { name, input: &raw, output: &optimized, level };
        unit.optimize(&flags, &self.threads, &mut io::stderr())?;
        back_end(job, &optimized)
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

fn leave_to_llvm(job: &Job, purpose: &str) {
    let source = job.source().display();
    tell(format!("gyre-cc: note: {source}: using LLVM's optimizer, not Gyre, for {purpose}"));
}

/// The job, made to stop at unoptimized IR.
fn front_end(job: &Job, flags: &UserFlags, module: &Path) -> Job {
    let job = job.clone().without(&ACTIONS).without(&["-emit-llvm-uselists"]);
    let job = job.without_valued(&RECORD_FLAGS).without_valued(&["-o", "-split-dwarf-output"]);
    // Asking for any remark has clang record source lines, and put none in the object.
    let job = job.with(flags.need_locations().then_some("-Rpass=^$"));
    let job = if job.value("-x").is_some_and(|it| it == "ir") { reading_names(job) } else { job };
    job.with(["-emit-llvm", "-disable-llvm-passes", "-o"]).with([module])
}

/// The job, made to start from IR.
fn from_module(job: &Job, module: &Path) -> Job {
    let job = job.clone().without(&["-v"]).without_valued(&FRONT_END_FILES);
    let job = job.without_joined("-ftime-trace");
    reading_names(job).on_module(module.as_os_str())
}

/// LLVM cannot read assembly while it discards names.
fn reading_names(job: Job) -> Job {
    job.without(&["-discard-value-names"])
}

/// Generates code. If the back end refuses, clang is asked about the source itself.
///
/// Only then can it point at the line of a wrong `asm`. And some sources compile only if the optimizer
/// removes a certain call or finds a certain constant, which LLVM may do where Gyre does not.
fn back_end(job: &Job, module: &Path) -> Result<ExitStatus, WrapperError> {
    let back_end = from_module(job, module).without_valued(&RECORD_FLAGS);
    let mut back_end = back_end.with(["-disable-llvm-passes", "-fno-caret-diagnostics"]).command();
    let output = cli::capture(back_end.stdout(Stdio::inherit()))?;
    let complaint = name_source(&String::from_utf8_lossy(&output.stderr), module, job);
    let can_read_again = job.source() != "-" && Path::new(job.source()).is_file();
    if output.status.code() != Some(1) || !can_read_again {
        _ = gyre::write_all(&mut io::stderr(), complaint.as_bytes());
        return Ok(output.status);
    }
    let status = cli::status(&mut job.command())?;
    if status.success() {
        let error = complaint.lines().find_map(|line| line.split_once("error: "));
        let error = error.map_or(complaint.trim(), |(_, message)| message);
        leave_to_llvm(job, &format!("code that the back end refused after Gyre ({error})"));
    }
    Ok(status)
}

/// Replaces places in the module, which the back end makes of places in the source, with its name.
fn name_source(diagnostics: &str, module: &Path, job: &Job) -> String {
    let place = format!(r"{}(:\d+)*", regex_lite::escape(&module.to_string_lossy()));
    let place = Regex::new(&place).expect("the path is escaped");
    place.replace_all(diagnostics, regex_lite::NoExpand(&job.source().to_string_lossy())).into()
}
