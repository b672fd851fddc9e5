//! Keeps a job's outputs off its inputs and off each other, however each is named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::destination::Destination;
use crate::FileError;

/// The files that a job reads, and those that it is to write.
pub(super) struct FilesInUse {
    input: Option<FileId>,
    others: HashSet<FileId>,
    has_standard_output: bool,
}

/// A regular file. Pipes and devices have no id, since any number of outputs may share one.
#[derive(PartialEq, Eq, Hash)]
enum FileId {
    Existing(Handle),
    /// One that does not exist yet, or cannot be read.
    At(PathBuf),
}

impl FilesInUse {
    pub(super) fn new(input: &Path, other_inputs: &[PathBuf]) -> Self {
        let is_stdin = input == Path::new("-");
        let input = if is_stdin { FileId::of_handle(Handle::stdin()) } else { FileId::of(input) };
        let others = other_inputs.iter().filter_map(|path| FileId::of(path)).collect();
        Self { input, others, has_standard_output: false }
    }

    /// Claims the module's output. That may replace the input, but not be appended to it.
    pub(super) fn claim_module(&mut self, name: &Path) -> Result<(), FileError> {
        let replaces = matches!(Destination::of(name), Ok(Destination::File(_)));
        if replaces && FileId::of(name) == self.input {
            return Ok(());
        }
        self.claim(name)
    }

    /// Refuses an output that is an input or an earlier output.
    pub(super) fn claim(&mut self, name: &Path) -> Result<(), FileError> {
        let id = match name == Path::new("-") {
            // Outputs to `-` follow each other through one descriptor.
            true if std::mem::replace(&mut self.has_standard_output, true) => None,
            true => FileId::of_handle(Handle::stdout()),
            false => FileId::of(name),
        };
        self.check(name, id.as_ref())?;
        self.others.extend(id);
        Ok(())
    }

    /// [`Self::claim`] for outputs that cannot clash with each other, so that none is kept open.
    pub(super) fn check_free(&self, name: &Path) -> Result<(), FileError> {
        self.check(name, FileId::of(name).as_ref())
    }

    fn check(&self, name: &Path, id: Option<&FileId>) -> Result<(), FileError> {
        if id.is_some_and(|id| self.input.as_ref() == Some(id) || self.others.contains(id)) {
            let name = if name == Path::new("-") { Path::new("<stdout>") } else { name };
            return Err(FileError::Clash(name.to_owned()));
        }
        Ok(())
    }
}

impl FileId {
    fn of(path: &Path) -> Option<Self> {
        // Opening a pipe could block.
        if path.is_file()
            && let Ok(handle) = Handle::from_path(path)
        {
            return Some(Self::Existing(handle));
        }
        match Destination::of(path) {
            Ok(Destination::File(path)) => Some(Self::At(path)),
            _ => None,
        }
    }

    fn of_handle(handle: std::io::Result<Handle>) -> Option<Self> {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
        handle.ok().filter(is_file).map(Self::Existing)
    }
}
