//! Builds a program with and without the optimizer, runs it, and compares what it prints.
//!
//! The files of each build stay in `target/difftest/SUBJECT/BUILD`, to be looked at after a failure.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use crate::corpus::{Module, Stage};
use crate::tool::{self, CLANG, CommandExt, LLC};
use crate::{cache, paths};

/// Code generation is quick, and does not optimize away what Gyre got wrong.
const LLC_FLAGS: [&str; 3] = ["-O0", "-relocation-model=pic", "-filetype=obj"];

/// How long the optimizer or a program may run. A wrong loop may never end.
const TIME_LIMIT: &str = "300s";

pub(super) struct Optimizer<'a> {
    pub(super) program: &'a Path,
    pub(super) flags: &'a [String],
}

/// A program that prints the same on every run, and exits with 0.
pub(super) struct Subject {
    pub(super) name: String,
    /// The IR that goes through the optimizer.
    pub(super) modules: Vec<Module>,
    /// What else clang needs to link the modules: sources, libraries and flags.
    pub(super) link: Vec<OsString>,
    pub(super) arguments: Vec<String>,
    /// A file for standard input.
    pub(super) input: Option<PathBuf>,
}

impl Subject {
    /// The file that holds the output of the unoptimized raw IR.
    pub(super) fn baseline(&self) -> Result<PathBuf> {
        let folder = self.folder("baseline");
        let llc = (tool::version(LLC)?, LLC_FLAGS);
        let program = self.build(&folder, |module, object| {
            let ir = module.path(Stage::Raw);
            cache::make(object, (&llc, cache::contents(&ir)?), |object| compile(&ir, object))
        })?;
        let input = self.input.as_deref().map(cache::contents).transpose()?;
        let key = (cache::contents(&program)?, &self.arguments, input);
        let output = folder.join("output.txt");
        cache::make(&output, key, |output| self.execute(&program, output))?;
        Ok(output)
    }

    /// Optimizes the IR of a stage, and returns the number of lines if the output is the baseline.
    pub(super) fn check(
        &self,
        optimizer: &Optimizer,
        stage: Stage,
        baseline: &Path,
    ) -> Result<usize> {
        let folder = self.folder(stage.name());
        // Nothing from an earlier run may stand in for a file that the optimizer failed to write.
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        let program = self.build(&folder, |module, object| {
            let ir = object.with_extension("ll");
            let mut optimize = with_time_limit(optimizer.program);
            optimize
                .args(optimizer.flags)
                .arg(module.path(stage))
                .args(["-S", "-o"])
                .arg(&ir)
                .run()?;
            compile(&ir, object)
        })?;
        let output = folder.join("output.txt");
        self.execute(&program, &output)?;
        compare(&fs::read(baseline)?, &fs::read(&output)?)
            .map_err(|error| error.context(paths::relative(&output).display().to_string()))
    }

    fn folder(&self, build: &str) -> PathBuf {
        paths::target("difftest").join(&self.name).join(build)
    }

    /// Has `emit` write each module's object file, and links them.
    fn build(
        &self,
        folder: &Path,
        emit: impl Fn(&Module, &Path) -> Result<()> + Sync,
    ) -> Result<PathBuf> {
        let object = |module: &Module| folder.join(format!("{}.o", module.name));
        self.modules.par_iter().try_for_each(|module| emit(module, &object(module)))?;
        let program = folder.join("program");
        let objects = self.modules.iter().map(object);
        Command::new(CLANG).args(objects).args(&self.link).arg("-o").arg(&program).read()?;
        Ok(program)
    }

    fn execute(&self, program: &Path, output: &Path) -> Result<()> {
        let mut command = with_time_limit(program);
        command.args(&self.arguments).stdout(File::create(output)?);
        if let Some(input) = &self.input {
            command.stdin(File::open(input)?);
        }
        command.read().map(drop)
    }
}

fn compile(ir: &Path, object: &Path) -> Result<()> {
    Command::new(LLC).args(LLC_FLAGS).arg(ir).arg("-o").arg(object).run()
}

fn with_time_limit(program: &Path) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--foreground", "--verbose", TIME_LIMIT]).arg(program);
    command
}

/// The number of lines in two equal outputs, or an error that shows the first difference.
fn compare(expected: &[u8], actual: &[u8]) -> Result<usize> {
    ensure!(!expected.is_empty(), "the unoptimized build prints nothing to compare with");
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
