//! The wrapper of the linker, which compiles a program's own bitcode just before it is linked.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

use gyre::cli::{self, Threads, WrapperError};

use crate::codegen::{self, Codegen};
use crate::invocation::Invocation;
use crate::{front_end, variables};

/// The file beside the wrapper that gets what Gyre says, since rustc hides a linker's output.
const LOG: &str = "gyre.log";

/// The options that this wrapper and [`Codegen`] read.
const OPTIONS: [&str; 8] = [
    "opt-level",
    "linker",
    "extra-filename",
    "target-cpu",
    "relocation-model",
    "code-model",
    "no-vectorize-loops",
    "no-vectorize-slp",
];

/// Has `rustc` start this program in the place of its linker, and returns the path of the log.
///
/// The wrapper gets the real linker's name, from which rustc infers what arguments to give it.
pub(crate) fn interpose(
    rustc: &mut Command,
    invocation: &Invocation,
    folder: &Path,
) -> io::Result<PathBuf> {
    let wrapper = folder.join(real_linker(invocation).file_name().unwrap_or_default());
    #[cfg(unix)]
    std::os::unix::fs::symlink(env::current_exe()?, &wrapper)?;
    #[cfg(not(unix))]
    fs::copy(env::current_exe()?, &wrapper)?;
    let summary = serde_json::to_string(&invocation.summary(&OPTIONS))?;
    rustc.arg(format!("-Clinker={}", wrapper.display())).env(variables::INVOCATION, summary);
    fs::write(folder.join(LOG), "")?;
    Ok(folder.join(LOG))
}

fn real_linker(invocation: &Invocation) -> &Path {
    Path::new(invocation.option("linker").unwrap_or("cc"))
}

pub(crate) fn run(
    wrapper: &Path,
    summary: &str,
    mut words: Vec<OsString>,
    threads: &Threads,
) -> Result<ExitCode, WrapperError> {
    let invocation = Invocation::parse(serde_json::from_str(summary).map_err(io::Error::from)?);
    let level = invocation.level().ok_or_else(|| io::Error::other("the crate has no level"))?;
    let module = &front_end::module(&invocation)?;
    let flags = codegen::flags(&invocation)?;
    let codegen = Codegen { invocation: &invocation, module, level, flags };
    let mut log = fs::OpenOptions::new().append(true).open(wrapper.with_file_name(LOG))?;
    words.retain(|word| !is_for_lto(word));
    let mut files: Vec<_> = words.iter().map(PathBuf::from).collect();
    for path in words.iter().filter_map(|word| word.to_str()?.strip_prefix('@')) {
        files.extend(edit_response_file(path)?);
    }
    for file in files {
        codegen.compile_in_place(&file, threads, &mut log)?;
    }
    let mut linker = Command::new(real_linker(&invocation));
    cli::hand_over(linker.args(words).env_remove(variables::INVOCATION))
}

/// Whether it is a flag for the linker's own LLVM, which has no bitcode left to compile.
fn is_for_lto(word: &OsStr) -> bool {
    let word = word.as_encoded_bytes();
    word.strip_prefix(b"-Wl,").unwrap_or(word).starts_with(b"-plugin-opt")
}

/// Drops the flags for LTO from a file with one escaped argument on each line, and returns the rest.
fn edit_response_file(path: &str) -> io::Result<Vec<PathBuf>> {
    let text = fs::read_to_string(path)?;
    let kept: Vec<_> = text.lines().filter(|line| !is_for_lto(line.as_ref())).collect();
    if kept.len() < text.lines().count() {
        fs::write(path, kept.join("\n"))?;
    }
    Ok(kept.iter().map(|line| line.replace("\\ ", " ").replace("\\\\", "\\").into()).collect())
}
