//! `cargo gyre`: builds a cargo project with Gyre in the place of LLVM's optimizer.
//!
//! The one program has three parts, each of which starts the next through another tool:
//!
//! ```text
//! cargo gyre  ->  cargo  ->  wrapper of rustc  ->  rustc  ->  wrapper of the linker  ->  linker
//! ```
//!
//! rustc is told to write its unoptimized module, and to leave bitcode in place of each object. The
//! wrapper of rustc replaces that in a library, and the wrapper of the linker in a program. So every
//! file that cargo keeps holds machine code, and no crate is compiled twice.

mod back_end;
mod cargo;
mod codegen;
mod front_end;
mod invocation;
mod linker;
mod rustc;
mod variables;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use gyre::cli::{self, Threads};

fn main() -> ExitCode {
    let threads = Threads::of_build();
    let mut words = env::args_os();
    let program = PathBuf::from(words.next().unwrap_or_default());
    let words: Vec<_> = words.collect();
    let is_own_name = program.file_stem().is_some_and(|it| it == env!("CARGO_BIN_NAME"));
    let is_under_cargo = env::var_os(variables::STAMP).is_some();
    cli::finish(match (env::var(variables::INVOCATION), words.split_first()) {
        (Ok(invocation), _) if !is_own_name => linker::run(&program, &invocation, words, &threads),
        (_, Some((first, rest))) if first == "gyre" => cargo::run(rest),
        (_, Some((rustc, rest))) if is_under_cargo => rustc::run(rustc, rest, &threads),
        _ => cargo::run(&words),
    })
}
