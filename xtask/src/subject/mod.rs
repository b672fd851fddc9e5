//! Whole programs, which `difftest` and `bench` build from IR, run and compare.

mod workload;

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

pub(crate) use self::workload::{Effort, Workload};
use crate::corpus::Module;
use crate::tool::{CLANG, CommandExt};

/// How long the optimizer or a program may run. A wrong loop may never end.
const TIME_LIMIT: &str = "300s";

/// A program that prints the same on every run, and exits with 0.
pub(crate) struct Subject {
    pub(crate) name: String,
    /// The IR that goes through the optimizer.
    pub(crate) modules: Vec<Module>,
    /// What else clang needs to link the modules: sources, libraries and flags.
    pub(crate) link: Vec<OsString>,
    pub(crate) arguments: Vec<String>,
    /// A file for standard input.
    pub(crate) input: Option<PathBuf>,
}

impl Subject {
    fn new(name: String, modules: Vec<Module>, link: Vec<OsString>) -> Self {
        Self { name, modules, link, arguments: Vec::new(), input: None }
    }

    /// Where [`Subject::build`] has the object file of a module.
    pub(crate) fn object(folder: &Path, module: &Module) -> PathBuf {
        folder.join(format!("{}.o", module.name))
    }

    /// Has `emit` write each module's object file, and links them.
    pub(crate) fn build(
        &self,
        folder: &Path,
        emit: impl Fn(&Module, &Path) -> Result<()> + Sync,
    ) -> Result<PathBuf> {
        let object = |module: &Module| Self::object(folder, module);
        self.modules.par_iter().try_for_each(|module| emit(module, &object(module)))?;
        let program = folder.join("program");
        let objects = self.modules.iter().map(object);
        Command::new(CLANG).args(objects).args(&self.link).arg("-o").arg(&program).read()?;
        Ok(program)
    }

    pub(crate) fn execute(&self, program: &Path, output: &Path) -> Result<()> {
        let mut command = with_time_limit(program);
        command.args(&self.arguments).stdout(File::create(output)?);
        if let Some(input) = &self.input {
            command.stdin(File::open(input)?);
        }
        command.read().map(drop)
    }
}

pub(crate) fn with_time_limit(program: &Path) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--foreground", "--verbose", TIME_LIMIT]).arg(program);
    command
}

/// The number of lines in two equal outputs, or an error that shows the first difference.
pub(crate) fn compare(expected: &[u8], actual: &[u8]) -> Result<usize> {
    ensure!(!expected.is_empty(), "the reference build prints nothing to compare with");
    let [expected, actual] = [expected, actual]
        .map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let same = expected.iter().zip(&actual).take_while(|(a, b)| a == b).count();
    if expected != actual {
        let [expected, actual] = [&expected, &actual].map(|lines| {
            lines.get(same).map_or("the end".to_owned(), |line| line.escape_ascii().to_string())
        });
        bail!("line {} differs\nexpected: {expected}\n  actual: {actual}", same + 1);
    }
    Ok(same)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_difference_fails() {
        assert_eq!(compare(b"a\nb\n", b"a\nb\n").unwrap(), 2);
        let error = compare(b"a\nb\n", b"a\n").unwrap_err().to_string();
        assert_eq!(error, "line 2 differs\nexpected: b\\n\n  actual: the end");
        for actual in ["a\nc\n", "a\nb", "a\nb\nc\n", ""] {
            assert!(compare(b"a\nb\n", actual.as_bytes()).is_err(), "{actual:?}");
        }
        assert!(compare(b"", b"").is_err());
    }
}
