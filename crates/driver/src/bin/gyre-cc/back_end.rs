//! Generates code from optimized modules with `clang -cc1`.
//!
//! To start clang takes about as long as to generate code for a thousand lines of C, so the sources
//! of one command share a process where their flags allow.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};

use gyre::Regex;
use gyre::cli::{self, WrapperError};

use crate::job::{Job, Outcome, RECORD_FLAGS, is_regular_file};
use crate::needs;

/// The flags whose values differ from source to source, and that make no difference to the code.
const FLAGS_OF_SOURCE: [&str; 3] = ["-o", "-main-file-name", "-MT"];

/// The bytes of assembly at which a batch is full. A process keeps the metadata of all its modules.
const BATCH_SIZE: u64 = 16 << 20;

/// Jobs that wait for their back end, each with its optimized module.
#[derive(Default)]
pub(crate) struct Batch<'a> {
    members: Vec<(&'a Job, PathBuf)>,
    size: u64,
}

impl<'a> Batch<'a> {
    /// Whether `job` may run before the members are finished, and then share their back end.
    pub(crate) fn admits(&self, job: &Job) -> bool {
        let Some(&(first, _)) = self.members.first() else { return true };
        self.size < BATCH_SIZE
            && job.has("-emit-obj")
            && self.members.iter().all(|(member, _)| member.output() != job.output())
            && shared_job(first) == shared_job(job)
    }

    pub(crate) fn push(&mut self, job: &'a Job, module: PathBuf) {
        self.size += module.metadata().map_or(0, |it| it.len());
        self.members.push((job, module));
    }

    /// Generates the code of all members, and leaves the batch empty.
    ///
    /// If their shared process has anything to say, each gets its own, so that clang's diagnostics
    /// and statuses stay those of one source.
    pub(crate) fn finish(&mut self) -> Vec<(&'a Job, Outcome)> {
        let members = std::mem::take(self).members;
        let is_generated = generate_together(&members);
        let outcomes = members.into_iter().map(|(job, module)| {
            let object = module.with_extension("o");
            let is_done = is_generated
                && job.output().is_some_and(|it| install(&object, it.as_ref()).is_ok());
            let outcome = if is_done { Ok(ExitStatus::default()) } else { generate(job, &module) };
            let outcome = outcome.and_then(|it| name_source_in_files(job, &module).map(|()| it));
            _ = [module, object].map(fs::remove_file);
            (job, outcome)
        });
        outcomes.collect()
    }
}

/// The job, made to compile `module` as it is.
fn back_end(job: &Job, module: &Path) -> Job {
    let job = job.on_module(module).without_valued(&RECORD_FLAGS);
    job.with(["-disable-llvm-passes", "-fno-caret-diagnostics"])
}

/// The job's back end, with no input and no output.
fn shared_job(job: &Job) -> Job {
    back_end(job, Path::new("-")).without_valued(&FLAGS_OF_SOURCE).without_source()
}

/// Writes an object beside each of several modules, and says whether that went well and in silence.
fn generate_together(members: &[(&Job, PathBuf)]) -> bool {
    let [(first, _), _, ..] = members else { return false };
    let mut command = shared_job(first).command();
    command.args(members.iter().map(|(_, module)| module));
    let output = cli::capture(&mut command);
    output.is_ok_and(|it| it.status.success() && it.stdout.is_empty() && it.stderr.is_empty())
}

/// Replaces `output` in one step, as clang does. A device is refused, since only writing reaches it.
fn install(object: &Path, output: &Path) -> io::Result<()> {
    if output.metadata().is_ok_and(|it| !it.is_file()) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let folder = output.parent().unwrap_or(Path::new(""));
    let mut draft = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
    io::copy(&mut File::open(object)?, draft.as_file_mut())?;
    draft.persist(output)?;
    Ok(())
}

/// Generates the code of one module. If the back end refuses, clang is asked about the source itself.
///
/// Only then can it point at the line of a wrong `asm`. And some sources compile only if the optimizer
/// removes a certain call or finds a certain constant, which LLVM may do where Gyre does not.
fn generate(job: &Job, module: &Path) -> Outcome {
    let output = cli::capture(back_end(job, module).command().stdout(Stdio::inherit()))?;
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
        needs::leave_to_llvm(job, &format!("code that the back end refused after Gyre ({error})"));
    }
    Ok(status)
}

/// Replaces places in the module, which the back end makes of places in the source, with its name.
fn name_source(diagnostics: &str, module: &Path, job: &Job) -> String {
    let place = format!(r"{}(:\d+)*", regex_lite::escape(&module.to_string_lossy()));
    let place = Regex::new(&place).expect("the path is escaped");
    place.replace_all(diagnostics, regex_lite::NoExpand(&job.source().to_string_lossy())).into()
}

/// Replaces the module's path with the source's in the files where the back end has written it: that of
/// `-fstack-usage`, for functions that have no line, and that of `-emit-llvm`.
pub(crate) fn name_source_in_files(job: &Job, module: &Path) -> Result<(), WrapperError> {
    let assembly = job.output().filter(|&it| it != "-" && job.has("-emit-llvm"));
    for (path, lead) in [(job.value("-stack-usage-file"), ""), (assembly, "; ModuleID = '")] {
        let Some(path) = path.map(Path::new).filter(|it| is_regular_file(it)) else { continue };
        let [old, new] = [module.as_os_str(), job.source()]
            .map(|name| [lead.as_bytes(), name.as_encoded_bytes()].concat());
        let mut named = Vec::<u8>::new();
        for line in fs::read(path)?.split_inclusive(|&byte| byte == b'\n') {
            match line.strip_prefix(&*old) {
                Some(rest) => named.extend(new.iter().chain(rest)),
                None => named.extend(line),
            }
        }
        fs::write(path, named)?;
    }
    Ok(())
}
