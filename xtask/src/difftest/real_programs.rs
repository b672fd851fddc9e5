//! SQLite, Lua and a Rust program, each with its workload in `xtask/programs`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::{Selection, Subject};
use crate::corpus::clang::{self, Program};
use crate::corpus::rustc;
use crate::paths;
use crate::tool::CommandExt;

pub(super) fn subjects(selection: &Selection) -> Result<Vec<Subject>> {
    // Each workload takes its size as its one argument.
    let size = if selection.short { 1 } else { 20 };
    ["sqlite", "lua", "rust"]
        .into_par_iter()
        .filter(|name| selection.includes(name))
        .map(|name| match name {
            "sqlite" => interpreter(name, &clang::SQLITE, "workload.sql", size),
            "lua" => interpreter(name, &clang::LUA, "workload.lua", size),
            _ => rust(name, size),
        })
        .collect()
}

/// A library from the corpus, with a `main.c` that feeds it a script from standard input.
fn interpreter(name: &str, library: &Program, script: &str, size: u32) -> Result<Subject> {
    let folder = paths::programs().join(name);
    let main = folder.join("main.c");
    Ok(Subject {
        name: name.to_owned(),
        modules: vec![library.build()?],
        link: vec![main.into(), "-I".into(), library.headers()?.into(), "-lm".into()],
        arguments: vec![size.to_string()],
        input: Some(folder.join(script)),
    })
}

/// Every crate but the standard library goes through the optimizer.
fn rust(name: &str, size: u32) -> Result<Subject> {
    let folder = paths::target("difftest").join(name).join("input");
    let crates = rustc::emit_workload()?;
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
