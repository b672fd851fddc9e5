//! `cargo xtask corpus`: the IR of real programs, one module each.
//!
//! Everything is compiled from pinned packages, so no one else's code is kept in the repository.

pub(crate) mod clang;
pub(crate) mod rustc;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::tool::{self, CommandExt, OPT};
use crate::{cache, paths};

/// Inlining and scalar cleanup, as a loop optimizer finds them done inside a whole compiler.
const PREPARE: &str = "-passes=function(lower-expect,sroa,early-cse,simplifycfg),\
    cgscc(inline,function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>)),globaldce";

/// The crates of the Rust workload that are also in the corpus.
const CRATES: [&str; 2] = ["regex-automata", "num-bigint"];

/// How far a module has come before Gyre sees it.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    /// As the front end emits it for an optimized build.
    Raw,
    /// After [`PREPARE`].
    Prepared,
}

impl Stage {
    pub(crate) const ALL: [Stage; 2] = [Stage::Raw, Stage::Prepared];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Stage::Raw => "raw",
            Stage::Prepared => "prepared",
        }
    }
}

/// A module that exists at each stage, as `FOLDER/STAGE/NAME.ll`.
pub(crate) struct Module {
    folder: PathBuf,
    pub(crate) name: String,
}

impl Module {
    /// Brings both stages up to date. `key` and `emit` are as for [`cache::make`].
    pub(crate) fn build(
        folder: &Path,
        name: &str,
        key: impl std::hash::Hash,
        emit: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Module> {
        let module = Module { folder: folder.to_owned(), name: name.to_owned() };
        let raw = module.path(Stage::Raw);
        cache::make(&raw, key, emit)?;
        let key = (tool::version(OPT)?, PREPARE, cache::contents(&raw)?);
        cache::make(&module.path(Stage::Prepared), key, |output| {
            let input = fs::File::open(&raw)?;
            Command::new(OPT).args(["-S", PREPARE, "-o"]).arg(output).stdin(input).run()
        })?;
        Ok(module)
    }

    pub(crate) fn path(&self, stage: Stage) -> PathBuf {
        self.folder.join(stage.name()).join(format!("{}.ll", self.name))
    }
}

pub(crate) fn run() -> Result<()> {
    for module in build()? {
        for stage in Stage::ALL {
            let path = module.path(stage);
            let megabytes = fs::metadata(&path)?.len() as f64 / 1e6;
            println!("{megabytes:6.1} MB  {}", paths::relative(&path).display());
        }
    }
    Ok(())
}

/// Brings the whole corpus up to date.
pub(crate) fn build() -> Result<Vec<Module>> {
    let mut modules: Vec<Module> =
        clang::PROGRAMS.par_iter().map(clang::Program::build).collect::<Result<_>>()?;
    let crates = rustc::emit_workload()?;
    for name in CRATES {
        let found = crates.iter().find(|found| found.name == name);
        modules.push(found.with_context(|| format!("no IR for {name}"))?.build(&folder())?);
    }
    Ok(modules)
}

fn folder() -> PathBuf {
    paths::target("corpus")
}
