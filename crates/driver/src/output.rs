//! Where the module or a side file goes. Nothing arrives there unless the whole run succeeds.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::write_all;

const BUFFER_BYTES: usize = 128 << 10;

pub(crate) enum Output {
    /// Streams to a temporary file beside `path`, which it then replaces.
    File { draft: Draft, path: PathBuf },
    /// Holds the text for a pipe or device, which could not take it back.
    Stream { held: Vec<u8>, stream: Box<dyn Write + Send> },
}

/// A file that is written in whole buffers only, which takes the kernel a third less time.
pub(crate) struct Draft(BufWriter<NamedTempFile>);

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
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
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

    pub(crate) fn writer(&mut self) -> &mut (dyn Write + Send) {
        match self {
            Self::File { draft, .. } => draft,
            Self::Stream { held, .. } => held,
        }
    }

    /// Delivers what was written.
    pub(crate) fn commit(self) -> io::Result<()> {
        match self {
            Self::File { draft, path } => Ok(_ = draft.0.into_inner()?.persist(path)?),
            Self::Stream { held, mut stream } => write_all(&mut stream, &held),
        }
    }
}

fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|prefix| path.starts_with(prefix))
}
