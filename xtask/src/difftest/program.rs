//! Builds a program with and without the optimizer, runs it, and compares what it prints.
//!
//! The files of each build stay in `target/difftest/SUBJECT/BUILD`, to be looked at after a failure.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::LLC_FLAGS;
use crate::corpus::Stage;
use crate::subject::{Subject, compare, with_time_limit};
use crate::tool::{self, CommandExt, LLC};
use crate::{cache, paths};

pub(super) struct Optimizer<'a> {
    pub(super) program: &'a Path,
    pub(super) flags: &'a [String],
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
}

fn compile(ir: &Path, object: &Path) -> Result<()> {
    Command::new(LLC).args(LLC_FLAGS).arg(ir).arg("-o").arg(object).run()
}
