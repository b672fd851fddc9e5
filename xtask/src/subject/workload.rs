//! The programs that are run: SQLite, Lua, a Rust program and the kernels, from `xtask/programs`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::Subject;
use crate::corpus::clang::{self, Program};
use crate::corpus::kernels::Kernel;
use crate::corpus::{Corpus, rustc};
use crate::paths;
use crate::tool::CommandExt;

pub(crate) enum Workload {
    Sqlite,
    Lua,
    Rust,
    Kernel(Kernel),
}

/// How much work a program does. Each takes that as its one argument.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    /// Enough to take every path.
    Short = 1,
    /// Some tens of milliseconds, once it is optimized.
    Timed = 4,
    Long = 20,
}

impl Workload {
    pub(crate) fn all() -> Result<Vec<Workload>> {
        let kernels = Kernel::all()?.into_iter().map(Workload::Kernel);
        Ok([Workload::Sqlite, Workload::Lua, Workload::Rust].into_iter().chain(kernels).collect())
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Workload::Sqlite => "sqlite".to_owned(),
            Workload::Lua => "lua".to_owned(),
            Workload::Rust => "rust".to_owned(),
            Workload::Kernel(kernel) => kernel.name(),
        }
    }

    /// Brings the program's IR up to date.
    pub(crate) fn subject(&self, effort: Effort) -> Result<Subject> {
        let (name, size) = (self.name(), effort as u32);
        match self {
            Workload::Sqlite => interpreter(&name, &clang::SQLITE, "workload.sql", size),
            Workload::Lua => interpreter(&name, &clang::LUA, "workload.lua", size),
            Workload::Rust => rust(&name, size),
            Workload::Kernel(kernel) => Ok(Subject {
                name,
                modules: vec![kernel.build()?],
                link: if kernel.is_rust() { link_standard_library()? } else { Vec::new() },
                arguments: vec![size.to_string()],
                input: None,
            }),
        }
    }
}

/// A library from the corpus, with a `main.c` that feeds it a script from standard input.
fn interpreter(name: &str, library: &Program, script: &str, size: u32) -> Result<Subject> {
    let folder = paths::programs().join(name);
    let main = folder.join("main.c");
    Ok(Subject {
        name: name.to_owned(),
        modules: vec![library.build(Corpus::Main)?],
        link: vec![main.into(), "-I".into(), library.headers(Corpus::Main)?.into(), "-lm".into()],
        arguments: vec![size.to_string()],
        input: Some(folder.join(script)),
    })
}

/// Every crate but the standard library goes through the optimizer.
fn rust(name: &str, size: u32) -> Result<Subject> {
    let folder = paths::target("difftest").join(name).join("input");
    let crates = rustc::emit_package(&Corpus::Main.package())?;
    Ok(Subject {
        name: name.to_owned(),
        modules: crates.par_iter().map(|found| found.build(&folder)).collect::<Result<_>>()?,
        link: link_standard_library()?,
        arguments: vec![size.to_string()],
        input: None,
    })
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
