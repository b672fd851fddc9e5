//! Runs other programs, and turns their failures into errors that name the command.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub(crate) const CLANG: &str = "clang-22";
pub(crate) const OPT: &str = "opt-22";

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
