//! Runs the compilers and tools that a wrapper stands in for.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus, Output};
use std::{env, io};

/// Why a wrapper failed. It displays as the whole message to print.
#[derive(Debug, thiserror::Error)]
pub enum WrapperError {
    /// A tool is not installed.
    #[error(
        "error: Gyre needs {tool}-22, or LLVM 22's {tool}, on the PATH. \
         On Debian and Ubuntu, `apt install {package}`"
    )]
    Missing {
        /// Its name, without a version.
        tool: &'static str,
        /// Debian's package.
        package: &'static str,
    },
    /// A tool has a version that Gyre cannot work with.
    #[error("error: {found}. {remedy}")]
    Version {
        /// The tool and its version.
        found: String,
        /// What to install.
        remedy: &'static str,
    },
    /// This program could not be started.
    #[error("error: cannot run {}: {}", .0.display(), .1)]
    Start(OsString, io::Error),
    /// This program failed, and said this.
    #[error("{}error: {} failed ({})", .2, .0.display(), .1)]
    Failed(OsString, ExitStatus, String),
    /// The wrapper was asked for something that it cannot do.
    #[error("error: {0}")]
    Usage(String),
    /// The optimizer stopped with this message.
    #[error("{0}")]
    Optimizer(String),
    /// A scratch file or an output could not be used.
    #[error("error: {0}")]
    Io(#[from] io::Error),
}

/// Finds one of LLVM's tools. Debian's name comes first, since the plain one may be an older version's.
pub fn llvm_tool(tool: &'static str, package: &'static str) -> Result<PathBuf, WrapperError> {
    let search_path = env::var_os("PATH").unwrap_or_default();
    let places = [format!("{tool}-22"), tool.to_owned()].into_iter().flat_map(|name| {
        let name = name + env::consts::EXE_SUFFIX;
        env::split_paths(&search_path).map(move |folder| folder.join(&name))
    });
    places.into_iter().find(|path| path.is_file()).ok_or(WrapperError::Missing { tool, package })
}

/// Lets a command take this process's place, with its signals and its exit status.
pub fn hand_over(command: &mut Command) -> Result<ExitCode, WrapperError> {
    #[cfg(unix)]
    {
        let error = std::os::unix::process::CommandExt::exec(command);
        Err(WrapperError::Start(command.get_program().into(), error))
    }
    #[cfg(not(unix))]
    status(command).map(exit_code)
}

/// Runs a command on this process's streams.
pub fn status(command: &mut Command) -> Result<ExitStatus, WrapperError> {
    command.status().map_err(|error| WrapperError::Start(command.get_program().into(), error))
}

/// Runs a command, and keeps what it prints.
pub fn capture(command: &mut Command) -> Result<Output, WrapperError> {
    command.output().map_err(|error| WrapperError::Start(command.get_program().into(), error))
}

/// The standard output of a command that must succeed. Its warnings are passed on.
pub fn succeed(command: &mut Command) -> Result<String, WrapperError> {
    let Output { status, stdout, stderr } = capture(command)?;
    if !status.success() {
        let complaint = String::from_utf8_lossy(&stderr).into_owned();
        return Err(WrapperError::Failed(command.get_program().into(), status, complaint));
    }
    _ = crate::write_all(&mut io::stderr(), &stderr);
    Ok(String::from_utf8_lossy(&stdout).into_owned())
}

/// The status with which to pass on a child's. One that a signal ended has failed.
pub fn exit_code(status: ExitStatus) -> ExitCode {
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}
