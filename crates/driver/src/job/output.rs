//! Where the module or a side file goes. Nothing arrives there unless the whole run succeeds.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::{FileError, write_all};

const BUFFER_BYTES: usize = 128 << 10;

/// A file that is being written. With a [`TempPath`], it is one that is complete but not delivered.
pub(super) struct Output<D = Draft> {
    /// As the user gave it.
    name: PathBuf,
    sink: Sink<D>,
}

enum Sink<D> {
    /// A temporary file beside `path`, which it is to replace.
    File { draft: D, path: PathBuf },
    /// Holds the text for a pipe or device, which could not take it back.
    Stream { held: Vec<u8>, stream: Box<dyn Write + Send> },
}

/// A file that is written in whole buffers only, which takes the kernel a third less time.
pub(super) struct Draft(BufWriter<NamedTempFile>);

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = BUFFER_BYTES - self.0.buffer().len() % BUFFER_BYTES;
        self.0.write(&bytes[..bytes.len().min(room)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Output {
    pub(super) fn open(name: &Path) -> Result<Self, FileError> {
        let sink = Sink::open(name).map_err(|error| FileError::Write(name.to_owned(), error))?;
        Ok(Self { name: name.to_owned(), sink })
    }

    pub(super) fn writer(&mut self) -> &mut (dyn Write + Send) {
        match &mut self.sink {
            Sink::File { draft, .. } => draft,
            Sink::Stream { held, .. } => held,
        }
    }

    pub(super) fn error(&self, error: io::Error) -> FileError {
        FileError::Write(self.name.clone(), error)
    }

    /// Writes the last bytes, and closes a draft.
    pub(super) fn finish(mut self, last: &[u8]) -> Result<Output<TempPath>, FileError> {
        let writer = self.writer();
        writer.write_all(last).and_then(|()| writer.flush()).map_err(|error| self.error(error))?;
        let sink = match self.sink {
            Sink::File { draft, path } => {
                Sink::File { draft: draft.0.into_parts().0.into_temp_path(), path }
            }
            Sink::Stream { held, stream } => Sink::Stream { held, stream },
        };
        Ok(Output { name: self.name, sink })
    }
}

/// Streams go first: one may still turn out to be full, and then no file has been replaced.
pub(super) fn deliver(mut outputs: Vec<Output<TempPath>>) -> Result<(), FileError> {
    outputs.sort_by_key(|output| matches!(output.sink, Sink::File { .. }));
    outputs.into_iter().try_for_each(|Output { name, sink }| {
        let outcome = match sink {
            Sink::File { draft, path } => draft.persist(path).map_err(io::Error::from),
            Sink::Stream { held, mut stream } => write_all(&mut stream, &held),
        };
        outcome.map_err(|error| FileError::Write(name, error))
    })
}

impl Sink<Draft> {
    fn open(path: &Path) -> io::Result<Self> {
        let stream = |stream: Box<dyn Write + Send>| Ok(Self::Stream { held: Vec::new(), stream });
        if path == Path::new("-") {
            return stream(Box::new(io::stdout()));
        }
        match OpenOptions::new().append(true).open(path) {
            // `/dev/stdout` may lead to a regular file, but one that the shell has open.
            Ok(file) if !file.metadata()?.is_file() || is_descriptor(path) => {
                stream(Box::new(file))
            }
            Ok(file) => Self::replacing(fs::canonicalize(path)?, Some(&file)),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Self::replacing(path.to_owned(), None)
            }
            Err(error) => Err(error),
        }
    }

    fn replacing(path: PathBuf, old: Option<&File>) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(Path::new("."));
        let draft =
            tempfile::Builder::new().prefix(".gyre-").make_in(folder, |it| File::create_new(it))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.metadata()?.permissions())?;
        }
        Ok(Self::File { draft: Draft(BufWriter::with_capacity(BUFFER_BYTES, draft)), path })
    }
}

fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|prefix| path.starts_with(prefix))
}
