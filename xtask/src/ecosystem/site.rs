//! Where other people's code is built, and the shell that builds it.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::tool::CommandExt;
use crate::{cargo, paths};

/// What a wrapper says when it leaves a file to LLVM, which would prove nothing of Gyre.
const LEFT_TO_LLVM: &str = "using LLVM's optimizer";

/// How much of a failed script's output is shown.
const LINES_SHOWN: usize = 40;

pub(super) struct Site {
    pub(super) gyre_opt: PathBuf,
    pub(super) folder: PathBuf,
    packages: Vec<Value>,
    _temporary: TempDir,
}

/// Whose optimizer a build uses.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Optimizer {
    Gyre,
    Llvm,
}

impl Site {
    /// The wrappers are those beside `gyre_opt`.
    pub(super) fn new(gyre_opt: PathBuf, kept: Option<&Path>) -> Result<Self> {
        let temporary = tempfile::tempdir()?;
        let folder = path::absolute(kept.unwrap_or(temporary.path()))?;
        fs::create_dir_all(&folder)?;
        let packages = cargo::packages(&paths::programs().join("ecosystem"), &[])?;
        Ok(Self { gyre_opt, folder, packages, _temporary: temporary })
    }

    /// The folder of a pinned package, which must not be written to.
    pub(super) fn package(&self, name: &str) -> Result<&Path> {
        let package = self.packages.iter().rfind(|package| package["name"] == name);
        cargo::folder_of(package.with_context(|| format!("{name} is not pinned"))?)
    }

    /// A fresh copy of a folder. Its files keep their times, lest make run autoconf again.
    pub(super) fn copy(&self, source: &Path, name: &str) -> Result<PathBuf> {
        let copy = self.folder.join(name);
        if copy.exists() {
            fs::remove_dir_all(&copy)?;
        }
        Command::new("cp").arg("-Rp").arg(source).arg(&copy).read()?;
        Ok(copy)
    }

    /// The arguments with which `env` runs a script in a folder.
    ///
    /// The script has `CC`, `CXX` and `CARGO_WITH`, the command that builds with the optimizer;
    /// `PROGRAMS`, the folder of the workloads; and `SAMPLE`, a text of some megabytes.
    pub(super) fn shell(
        &self,
        optimizer: Optimizer,
        folder: &Path,
        script: &str,
    ) -> Result<Vec<String>> {
        let wrappers = self.gyre_opt.parent().context("gyre-opt is in no folder")?;
        let sample = self.package("libsqlite3-sys")?.join("sqlite3/sqlite3.c");
        let mut words = vec![
            format!("--chdir={}", folder.display()),
            format!("PATH={}:{}", wrappers.display(), env::var("PATH")?),
            format!("PROGRAMS={}", paths::programs().display()),
            format!("SAMPLE={}", sample.display()),
        ];
        let compilers = match optimizer {
            Optimizer::Gyre => ["CC=gyre-cc", "CXX=gyre-cxx", "CARGO_WITH=cargo-gyre"],
            Optimizer::Llvm => ["CC=clang-22", "CXX=clang++-22", "CARGO_WITH=cargo"],
        };
        let shell = ["timeout", "20m", "bash", "-eo", "pipefail", "-c", script];
        words.extend(compilers.into_iter().chain(shell).map(String::from));
        Ok(words)
    }

    /// All that a script prints. It must succeed, with Gyre as its only optimizer.
    pub(super) fn run(&self, folder: &Path, script: &str) -> Result<String> {
        let words = self.shell(Optimizer::Gyre, folder, &format!("exec 2>&1\n{script}"))?;
        let output = Command::new("env").args(words).output()?;
        let log = String::from_utf8_lossy(&output.stdout).into_owned();
        let lines: Vec<_> = log.lines().collect();
        let end = lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n");
        ensure!(output.status.success(), "`{script}` failed ({})\n{end}", output.status);
        let note = lines.iter().find(|line| line.contains(LEFT_TO_LLVM));
        ensure!(note.is_none(), "{}", note.unwrap_or(&""));
        Ok(log)
    }
}
