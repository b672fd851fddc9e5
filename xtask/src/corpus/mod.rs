//! `cargo xtask corpus`: the IR of real programs, one module each.
//!
//! Everything is compiled from pinned packages, so no one else's code is kept in the repository.

pub(crate) mod clang;
pub(crate) mod kernels;
pub(crate) mod rustc;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::console::{self, say};
use crate::tool::{self, CommandExt, OPT};
use crate::{cache, paths};

/// Inlining and scalar cleanup, as a loop optimizer finds them done inside a whole compiler.
const PREPARE: &str = "-passes=function(lower-expect,sroa,early-cse,simplifycfg),\
    cgscc(inline,function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>)),globaldce";

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(default_value = "main")]
    corpus: Corpus,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Corpus {
    /// The programs that Gyre is profiled and tuned on.
    Main,
    /// Programs that show whether that tuning carries over.
    Untuned,
}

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

pub(crate) fn run(options: &Options) -> Result<()> {
    for module in options.corpus.build()? {
        for stage in Stage::ALL {
            let path = module.path(stage);
            let megabytes = fs::metadata(&path)?.len() as f64 / 1e6;
            say!("{megabytes:6.1} MB  {}", paths::relative(&path).display());
        }
    }
    Ok(())
}

impl Corpus {
    /// Brings every module up to date.
    pub(crate) fn build(self) -> Result<Vec<Module>> {
        let programs: Vec<_> =
            clang::PROGRAMS.iter().filter(|it| it.corpus == Some(self)).collect();
        let crates: &[&str] = match self {
            Corpus::Main => &["regex-automata", "num-bigint"],
            Corpus::Untuned => &["miniz-oxide", "pulldown-cmark", "serde-json"],
        };
        let bar = console::progress("corpus", programs.len() + crates.len());
        let modules = programs.par_iter().map(|program| program.build());
        let mut modules: Vec<Module> = modules.inspect(|_| bar.inc(1)).collect::<Result<_>>()?;
        let emitted = rustc::emit_package(&self.package())?;
        for &name in crates {
            let found = emitted.iter().find(|found| found.name == name);
            let found = found.with_context(|| format!("no IR for {name}"))?;
            modules.push(found.build(&self.folder())?);
            bar.inc(1);
        }
        Ok(modules)
    }

    fn folder(self) -> PathBuf {
        paths::target(match self {
            Corpus::Main => "corpus",
            Corpus::Untuned => "corpus/untuned",
        })
    }

    /// The folder of the package whose lock file pins the sources.
    pub(crate) fn package(self) -> PathBuf {
        match self {
            Corpus::Main => paths::programs(),
            Corpus::Untuned => paths::programs().join("untuned"),
        }
    }
}
