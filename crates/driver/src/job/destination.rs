//! A file that a job writes, whose errors are whole messages that name it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::output::Output;

pub(super) struct Destination {
    path: PathBuf,
    output: Output,
}

impl Destination {
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        let output = Output::open(path).map_err(|error| cannot_write(path, error))?;
        Ok(Self { path: path.to_owned(), output })
    }

    pub(super) fn writer(&mut self) -> &mut (dyn Write + Send) {
        self.output.writer()
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<(), String> {
        let writer = self.writer();
        writer.write_all(bytes).and_then(|()| writer.flush()).map_err(|error| self.describe(error))
    }

    /// Delivers what was written.
    pub(super) fn commit(self) -> Result<(), String> {
        self.output.commit().map_err(|error| cannot_write(&self.path, error))
    }

    pub(super) fn describe(&self, error: io::Error) -> String {
        cannot_write(&self.path, error)
    }
}

fn cannot_write(path: &Path, error: io::Error) -> String {
    format!("error: cannot write {}: {error}", path.display())
}

/// Refuses a side file that would replace the input or another output. The module, which is the
/// first of `outputs`, may replace the input.
pub(super) fn check_distinct(input: &Path, outputs: [Option<&Path>; 3]) -> Result<(), String> {
    let input = Some(input).filter(|&path| path != Path::new("-"));
    for (index, path) in outputs.into_iter().enumerate().skip(1) {
        let mut others = outputs[..index].iter().chain([&input]).flatten();
        if let Some(path) = path.filter(|path| others.any(|other| is_same_file(path, other))) {
            return Err(format!(
                "error: {} is already the input or another output",
                path.display()
            ));
        }
    }
    Ok(())
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    let resolve = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        let unborn = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(unborn)
    };
    let is_device = first.metadata().is_ok_and(|it| !it.is_file());
    !is_device && resolve(first).is_some_and(|first| Some(first) == resolve(second))
}
