//! `gyre-cc`: stands in for clang, with Gyre between its front end and its back end.
//!
//! ```text
//! clang -###  ->  jobs  ->  an optimizing `clang -cc1`:  front end, Gyre, back end
//!                           any other job:               as it is
//! ```
//!
//! A command with nothing for Gyre to do, such as a link or `-E`, is handed over to clang whole.

mod back_end;
mod compile;
mod job;
mod listing;
mod needs;

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus};
use std::{env, fs, io};

use gyre::cli::{self, Draft, FLAGS_VARIABLE, Threads, UserFlags, WrapperError, tell};

use back_end::Batch;
use compile::{Compiler, Progress};
use job::{Job, Outcome, is_regular_file};
use listing::Listing;

/// The environment variable that names another clang.
const CLANG_VARIABLE: &str = "GYRE_CLANG";

fn main() -> ExitCode {
    let threads = Threads::of_build();
    cli::finish(run(threads))
}

fn run(threads: Threads) -> Result<ExitCode, WrapperError> {
    let arguments = arguments();
    let has = |start: &str| {
        arguments.iter().any(|it| it.as_encoded_bytes().starts_with(start.as_bytes()))
    };
    let clang = clang()?;
    let command = || {
        let mut command = Command::new(&clang);
        command.args(&arguments);
        command
    };
    if has("-###") || has("-cc1") || has("-fdriver-only") {
        return cli::hand_over(&mut command());
    }
    let scratch = Draft::folder()?;
    let listing = Listing::ask(&clang, &arguments, scratch.path())?;
    let listing = listing.filter(|it| it.jobs.iter().any(|job| job.level().is_some()));
    let Some(listing) = listing else {
        drop(scratch);
        return cli::hand_over(&mut command());
    };
    if has("-MJ") || has("-gen-cdb-fragment-path") {
        // The driver writes these entries of a compilation database itself, but not under `-###`.
        cli::succeed(command().args(["-fdriver-only", "-w"]))?;
    }
    let flags = UserFlags::from_variable(FLAGS_VARIABLE)?;
    let compiler = Compiler { flags, threads, scratch, has_llvm_flags: has("-mllvm") };
    run_jobs(&listing, &compiler)
}

/// The arguments for clang. Under a name that ends in `++`, this program stands in for `clang++`.
fn arguments() -> Vec<OsString> {
    let mut words = env::args_os();
    let name = PathBuf::from(words.next().unwrap_or_default());
    let is_cxx = name.file_stem().is_some_and(|it| it.as_encoded_bytes().ends_with(b"++"));
    is_cxx.then(|| "--driver-mode=g++".into()).into_iter().chain(words).collect()
}

fn clang() -> Result<PathBuf, WrapperError> {
    match env::var_os(CLANG_VARIABLE) {
        Some(path) => Ok(path.into()),
        None => cli::llvm_tool("clang", "clang-22"),
    }
}

/// As in clang, a job that fails stops only those that need its output.
fn run_jobs(listing: &Listing, compiler: &Compiler) -> Result<ExitCode, WrapperError> {
    let is_verbose = listing.jobs.iter().any(|job| job.has("-v"));
    if is_verbose {
        _ = gyre::write_all(&mut io::stderr(), &listing.banner);
    }
    _ = gyre::write_all(&mut io::stderr(), &listing.diagnostics);
    let (mut failures, mut batch) = (Failures::default(), Batch::default());
    for (index, job) in listing.jobs.iter().enumerate() {
        if !batch.admits(job) {
            failures.record(batch.finish());
        }
        if job.inputs().any(|word| failures.missing.contains(word)) {
            failures.missing.extend(job.output());
            continue;
        }
        if is_verbose {
            tell(job);
        }
        match compiler.run(job, index) {
            Ok(Progress::Optimized(module)) => batch.push(job, module),
            Ok(Progress::Finished(status)) => failures.record([(job, Ok(status))]),
            Err(error) => failures.record([(job, Err(error))]),
        }
    }
    failures.record(batch.finish());
    Ok(failures.first.unwrap_or(ExitCode::SUCCESS))
}

/// What has gone wrong in a command so far.
#[derive(Default)]
struct Failures<'a> {
    /// The outputs that were not made.
    missing: HashSet<&'a OsStr>,
    first: Option<ExitCode>,
}

impl<'a> Failures<'a> {
    fn record(&mut self, outcomes: impl IntoIterator<Item = (&'a Job, Outcome)>) {
        for (job, outcome) in outcomes {
            if !outcome.as_ref().is_ok_and(ExitStatus::success) {
                self.missing.extend(job.output());
                remove_stale_output(job);
                let code = cli::finish(outcome.map(|status| report_failure(job, status)));
                self.first.get_or_insert(code);
            }
        }
    }
}

/// An output of an earlier build must not pass for that of a job that has failed.
fn remove_stale_output(job: &Job) {
    if let Some(path) = job.output().filter(|&it| it != "-" && is_regular_file(it.as_ref())) {
        _ = fs::remove_file(path);
    }
}

/// Names a job that failed, unless it is clang and has given its own diagnostics.
fn report_failure(job: &Job, status: ExitStatus) -> ExitCode {
    if !(job.is_clang() && status.code() == Some(1)) {
        let program = job.program().display();
        let advice = "use -v to see invocation";
        gyre::print_error(&format!("gyre-cc: error: {program} failed ({status}); {advice}"));
    }
    cli::exit_code(status)
}
