//! Runs other programs, and turns their failures into errors that name the command.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub(crate) const CLANG: &str = "clang-22";
pub(crate) const LLC: &str = "llc-22";
pub(crate) const LLI: &str = "lli-22";
pub(crate) const NM: &str = "llvm-nm-22";
pub(crate) const OPT: &str = "opt-22";
pub(crate) const REDUCE: &str = "llvm-reduce-22";

pub(crate) trait CommandExt {
    /// Runs to a successful end and returns standard output. Unless it was redirected, standard
    /// error is shown only on failure.
    fn read(&mut self) -> Result<String>;

    /// Runs to a successful end, with all output shown as it comes.
    fn run(&mut self) -> Result<()>;
}

impl CommandExt for Command {
    fn read(&mut self) -> Result<String> {
        let output = self.output().with_context(|| format!("cannot start {self:?}"))?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{self:?} failed ({})\n{errors}", output.status);
        String::from_utf8(output.stdout).with_context(|| format!("{self:?} printed no text"))
    }

    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).stderr(Stdio::inherit()).read().map(drop)
    }
}

/// What a tool says of its version.
pub(crate) fn version(tool: &str) -> Result<String> {
    Command::new(tool).arg("--version").read()
}

/// The absolute path of a program. As in a shell, a bare name is looked up in `PATH`.
pub(crate) fn locate(program: &Path) -> Result<PathBuf> {
    let candidates = if program.components().count() > 1 {
        vec![program.to_owned()]
    } else {
        let folders = env::var_os("PATH").unwrap_or_default();
        env::split_paths(&folders).map(|folder| folder.join(program)).collect()
    };
    let found = candidates.into_iter().find(|candidate| candidate.is_file());
    Ok(path::absolute(found.with_context(|| format!("cannot find {}", program.display()))?)?)
}
