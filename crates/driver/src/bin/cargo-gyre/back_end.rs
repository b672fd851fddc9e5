//! Generates code from a module, with rustc's own LLVM where that can be reached.
//!
//! rustup's LLVM is built with a profile, and makes the same code as Debian's `llc` in two thirds of
//! the time. The one program of every toolchain that leads to it is `rust-lld`, which reads bitcode:
//!
//! ```text
//! assembly  ->  llvm-as  ->  rust-lld, as for LTO with no pass  ->  object
//! assembly  ->  llc                                             ->  object
//! ```

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Command;
use std::{env, io};

use gyre::Level;
use gyre::cli::{self, WrapperError};

use crate::invocation::Invocation;
use crate::variables;

/// How rustc sets up LLVM's back end, where LLVM would do otherwise.
const LLVM_FLAGS: [&str; 5] = [
    "-function-sections",
    "-data-sections",
    "-trap-unreachable",
    "-no-trap-after-noreturn",
    "-generate-arange-section",
];

/// Has lld keep every symbol that other objects may use, run no pass, and stop before it links.
const LLD_FLAGS: [&str; 7] = [
    "-flavor",
    "gnu",
    "--relocatable",
    "--lto-O0",
    "--lto-newpm-passes=no-op-module",
    "--thinlto-index-only",
    "--threads=1",
];

/// Gyre has verified the module. All three tools take this flag.
const NO_VERIFIER: &str = "--disable-verify";

/// LLVM's back end, as one crate asks for it.
pub(crate) struct BackEnd {
    /// The digit of `-O`.
    level: char,
    flags: Vec<String>,
    lld: Option<OsString>,
}

impl BackEnd {
    pub(crate) fn new(invocation: &Invocation, level: Level) -> Self {
        let option = |name| invocation.option(name);
        let relocations = option("relocation-model").filter(|&it| it != "pie").unwrap_or("pic");
        let mut flags = Vec::from(LLVM_FLAGS.map(String::from));
        flags.push(format!("-relocation-model={relocations}"));
        flags.extend(option("code-model").map(|it| format!("-code-model={it}")));
        flags.extend(option("target-cpu").map(|it| format!("-mcpu={it}")));
        let level = match level {
            Level::O1 => '1',
            Level::O3 => '3',
            _ => '2',
        };
        // lld knows fewer architectures than `llc` does.
        let lld = env::var_os(variables::LLD).filter(|_| invocation.has_host_architecture());
        Self { level, flags, lld }
    }

    /// Compiles assembly, and may leave other files beside it.
    pub(crate) fn generate(&self, module: &Path, object: &Path) -> Result<(), WrapperError> {
        match &self.lld {
            Some(lld) if !has_module_asm(module)? => self.run_lld(lld, module, object),
            _ => self.run_llc(module, object),
        }
    }

    /// Compiles assembly or bitcode, which `object` may replace.
    pub(crate) fn run_llc(&self, module: &Path, object: &Path) -> Result<(), WrapperError> {
        let mut llc = Command::new(cli::llvm_tool("llc", "llvm-22")?);
        llc.args(["-filetype=obj", NO_VERIFIER, &format!("-O{}", self.level)]).args(&self.flags);
        cli::succeed(llc.arg(module).arg("-o").arg(object)).map(drop)
    }

    fn run_lld(&self, lld: &OsStr, module: &Path, object: &Path) -> Result<(), WrapperError> {
        let bitcode = module.with_extension("bc");
        let mut assembler = Command::new(cli::llvm_tool("llvm-as", "llvm-22")?);
        cli::succeed(assembler.arg(NO_VERIFIER).arg(module).arg("-o").arg(&bitcode))?;
        let mut object_flag = OsString::from("--lto-obj-path=");
        object_flag.push(object);
        let mut lld = Command::new(lld);
        lld.args(LLD_FLAGS).args([NO_VERIFIER, &format!("--lto-CGO{}", self.level)]);
        lld.args(self.flags.iter().flat_map(|flag| ["-mllvm", flag]));
        // lld insists on a place for the output of the link that it skips.
        lld.arg("-o").arg(module.with_extension("out"));
        cli::succeed(lld.arg(object_flag).arg(bitcode)).map(drop)
    }
}

/// Whether a module has `global_asm!` or a naked function. LLVM prints those before any global.
///
/// In them, LTO would discard `.hidden`, `.globl` and the like for a symbol that another object defines.
fn has_module_asm(module: &Path) -> io::Result<bool> {
    for line in BufReader::new(File::open(module)?).split(b'\n') {
        let line = line?;
        if line.starts_with(b"module asm") {
            return Ok(true);
        } else if line.starts_with(b"@") || line.starts_with(b"define ") {
            break;
        }
    }
    Ok(false)
}
