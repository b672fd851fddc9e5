//! The programs that are run: libraries of the corpus and the kernels, from `xtask/programs`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::Subject;
use crate::corpus::clang::{self, Program};
use crate::corpus::kernels::{Kernel, Suite};
use crate::corpus::{Corpus, rustc};
use crate::paths;
use crate::tool::CommandExt;

pub(crate) enum Workload {
    Sqlite,
    Lua,
    Zlib,
    Zstd,
    Eigen,
    Regex,
    Jpeg,
    /// Every regex engine, and big integers. It takes many paths, and is not timed.
    Rust,
    Kernel(Kernel),
}

/// How much work a program does. Each takes that as its one argument, which a nest ignores.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// Enough to take every path.
    Short = 1,
    /// Once it is optimized, a kernel takes some tens of milliseconds, and a library some hundreds.
    Timed = 4,
    Long = 20,
}

impl Workload {
    pub(crate) fn all() -> Result<Vec<Workload>> {
        use Workload::*;
        let kernels = Suite::Kernels.kernels()?.into_iter().chain(Suite::Nests.kernels()?);
        let kernels = kernels.map(Kernel);
        Ok([Sqlite, Lua, Zlib, Zstd, Eigen, Regex, Jpeg, Rust].into_iter().chain(kernels).collect())
    }

    pub(crate) fn name(&self) -> String {
        let name = match self {
            Workload::Sqlite => "sqlite",
            Workload::Lua => "lua",
            Workload::Zlib => "zlib",
            Workload::Zstd => "zstd",
            Workload::Eigen => "eigen",
            Workload::Regex => "regex",
            Workload::Jpeg => "jpeg",
            Workload::Rust => "rust",
            Workload::Kernel(kernel) => &kernel.name(),
        };
        name.to_owned()
    }

    /// The folder of one-file programs that it is in.
    pub(crate) fn suite(&self) -> Option<Suite> {
        if let Workload::Kernel(kernel) = self { Some(kernel.suite) } else { None }
    }

    /// The level that it is written for.
    pub(crate) fn level(&self) -> &'static str {
        if self.suite() == Some(Suite::Nests) { "-O3" } else { "-O2" }
    }

    /// Whether it is among those that `difftest --short` has time for.
    pub(crate) fn is_in_short_test(&self) -> bool {
        matches!(self, Workload::Sqlite | Workload::Lua | Workload::Rust)
            || self.suite() == Some(Suite::Kernels)
    }

    /// Brings the program's IR up to date.
    pub(crate) fn subject(&self, effort: Effort) -> Result<Subject> {
        let name = self.name();
        let mut subject = match self {
            Workload::Sqlite => interpreter(name, &clang::SQLITE, "workload.sql")?,
            Workload::Lua => interpreter(name, &clang::LUA, "workload.lua")?,
            Workload::Zlib => library(name, &clang::ZLIB, &["inflate_fast.c", "main.c"], [])?,
            Workload::Zstd => {
                let assembly = clang::ZSTD.headers()?.join("decompress/huf_decompress_amd64.S");
                library(name, &clang::ZSTD, &["compressor.c", "main.c"], [assembly.into()])?
            }
            Workload::Eigen => {
                library(name, &clang::EIGEN, &["main.cpp"], ["-lstdc++".into(), "-lm".into()])?
            }
            Workload::Regex => {
                rust(name, &["workload", "num-bigint", "num-integer", "num-traits"])?
            }
            Workload::Jpeg => library(name, &clang::STB_IMAGE, &["main.c"], ["-lm".into()])?,
            Workload::Rust => rust(name, &["search"])?,
            Workload::Kernel(kernel) => {
                let link =
                    if kernel.is_rust() { link_standard_library()? } else { vec!["-lm".into()] };
                Subject::new(name, vec![kernel.build()?], link)
            }
        };
        // Unoptimized, Eigen takes a hundred times as long.
        let limit = if matches!(self, Workload::Eigen) { Effort::Timed } else { Effort::Long };
        subject.arguments.push((effort.min(limit) as u32).to_string());
        Ok(subject)
    }
}

/// A library from the corpus, with a `main.c` that feeds it a script from standard input.
fn interpreter(name: String, library: &Program, script: &str) -> Result<Subject> {
    let folder = paths::programs().join(&name);
    let main = folder.join("main.c");
    let link = vec![main.into(), "-I".into(), library.headers()?.into(), "-lm".into()];
    let subject = Subject::new(name, vec![library.build()?], link);
    Ok(Subject { input: Some(folder.join(script)), ..subject })
}

/// A library from the corpus, with `sources` of the workload that go through the optimizer too.
fn library(
    name: String,
    library: &Program,
    sources: &[&str],
    link: impl Into<Vec<OsString>>,
) -> Result<Subject> {
    let mut modules = vec![library.build()?];
    for source in sources.iter().map(|source| paths::programs().join(&name).join(source)) {
        modules.push(library.build_file(
            &source,
            &paths::workload(&name),
            &paths::stem(&source),
        )?);
    }
    Ok(Subject::new(name, modules, link.into()))
}

/// Every crate of the corpus's package goes through the optimizer, but for those `left_out`.
fn rust(name: String, left_out: &[&str]) -> Result<Subject> {
    let folder = paths::workload(&name);
    let mut crates = rustc::emit_package(&Corpus::Main.package())?;
    crates.retain(|found| !left_out.contains(&found.name.as_str()));
    // Cargo lists them as they finish, and their order decides the layout of the program.
    crates.sort_by(|a, b| a.name.cmp(&b.name));
    let modules = crates.par_iter().map(|found| found.build(&folder)).collect::<Result<_>>()?;
    Ok(Subject::new(name, modules, link_standard_library()?))
}

fn link_standard_library() -> Result<Vec<OsString>> {
    let mut rustc = Command::new("rustc");
    let printed = rustc.current_dir(paths::root()).arg("--print=target-libdir").read()?;
    let folder = Path::new(printed.trim_end());
    let is_library = |file: &PathBuf| {
        paths::stem(file).starts_with("libstd-")
            && file.extension().is_some_and(|extension| extension == env::consts::DLL_EXTENSION)
    };
    let library = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).find(is_library);
    let library = library.context("the Rust toolchain has no shared standard library")?;
    Ok(vec![library.into(), "-rpath".into(), folder.into(), "-lm".into()])
}
