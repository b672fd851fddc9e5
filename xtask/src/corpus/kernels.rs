//! The programs of one C or Rust file each, in `xtask/programs/kernels` and `xtask/programs/nests`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{Module, clang, rustc};
use crate::tool::{self, CLANG, CommandExt};
use crate::{cache, paths};

const RUSTC_FLAGS: [&str; 3] = ["--edition=2024", "-O", "-Ccodegen-units=1"];

/// A folder of programs.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Suite {
    /// Loops of many kinds.
    Kernels,
    /// Naive nests over matrices.
    Nests,
}

pub(crate) struct Kernel {
    pub(crate) suite: Suite,
    pub(crate) source: PathBuf,
}

impl Suite {
    pub(crate) fn kernels(self) -> Result<Vec<Kernel>> {
        let entries = fs::read_dir(self.folder())?.map(|entry| Ok(entry?.path()));
        let mut sources: Vec<PathBuf> = entries.collect::<Result<_>>()?;
        sources.retain(|source| source.extension().is_some_and(|it| it == "c" || it == "rs"));
        sources.sort();
        Ok(sources.into_iter().map(|source| Kernel { suite: self, source }).collect())
    }

    pub(crate) fn kernel(self, file: &str) -> Kernel {
        Kernel { suite: self, source: self.folder().join(file) }
    }

    fn folder(self) -> PathBuf {
        paths::programs().join(self.to_string())
    }
}

impl Kernel {
    pub(crate) fn name(&self) -> String {
        paths::stem(&self.source)
    }

    pub(crate) fn is_rust(&self) -> bool {
        self.source.extension().is_some_and(|extension| extension == "rs")
    }

    /// Brings the kernel's module up to date.
    pub(crate) fn build(&self) -> Result<Module> {
        let (compiler, flags) = match self.is_rust() {
            true => ("rustc", [&RUSTC_FLAGS[..], &rustc::EMIT_RAW_IR].concat()),
            false => (CLANG, clang::EMIT_RAW_IR.to_vec()),
        };
        let harness = match self.suite {
            Suite::Kernels if self.is_rust() => "harness/mod.rs",
            Suite::Kernels => "harness/harness.h",
            Suite::Nests => "nest.h",
        };
        let folder = self.suite.folder();
        let sources = [cache::contents(&self.source)?, cache::contents(&folder.join(harness))?];
        let key = (tool::version(compiler)?, &flags, sources);
        Module::build(&paths::target(self.suite.to_string()), &self.name(), key, |output: &Path| {
            let mut compile = Command::new(compiler);
            compile.current_dir(&folder).args(&flags).arg(&self.source).arg("-o").arg(output).run()
        })
    }
}
