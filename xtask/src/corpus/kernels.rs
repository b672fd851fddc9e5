//! The loop kernels of `xtask/programs/kernels`: programs of one C or Rust file each.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{Module, clang, rustc};
use crate::tool::{self, CLANG, CommandExt};
use crate::{cache, paths};

const RUSTC_FLAGS: [&str; 3] = ["--edition=2024", "-O", "-Ccodegen-units=1"];

pub(crate) struct Kernel {
    pub(crate) source: PathBuf,
}

impl Kernel {
    pub(crate) fn all() -> Result<Vec<Kernel>> {
        let entries = fs::read_dir(folder())?.map(|entry| Ok(entry?.path()));
        let mut sources: Vec<PathBuf> = entries.collect::<Result<_>>()?;
        sources.retain(|source| source.is_file());
        sources.sort();
        Ok(sources.into_iter().map(|source| Kernel { source }).collect())
    }

    pub(crate) fn named(file: &str) -> Kernel {
        Kernel { source: folder().join(file) }
    }

    pub(crate) fn name(&self) -> String {
        paths::stem(&self.source)
    }

    pub(crate) fn is_rust(&self) -> bool {
        self.source.extension().is_some_and(|extension| extension == "rs")
    }

    /// Brings the kernel's module up to date.
    pub(crate) fn build(&self) -> Result<Module> {
        let (compiler, harness, flags) = if self.is_rust() {
            ("rustc", "harness/mod.rs", [&RUSTC_FLAGS[..], &rustc::EMIT_RAW_IR].concat())
        } else {
            (CLANG, "harness/harness.h", clang::EMIT_RAW_IR.to_vec())
        };
        let sources = [cache::contents(&self.source)?, cache::contents(&folder().join(harness))?];
        let key = (tool::version(compiler)?, &flags, sources);
        Module::build(&paths::target("kernels"), &self.name(), key, |output: &Path| {
            let mut compile = Command::new(compiler);
            compile.current_dir(folder()).args(&flags).arg(&self.source).arg("-o").arg(output).run()
        })
    }
}

fn folder() -> PathBuf {
    paths::programs().join("kernels")
}
