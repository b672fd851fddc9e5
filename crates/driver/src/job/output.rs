//! Where the module or a side file goes. Nothing arrives there unless the whole run succeeds.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::draft::{Draft, delay_signals};
use crate::{FileError, write_all};

const BUFFER_BYTES: usize = 128 << 10;

/// An output that is being written.
pub(super) struct Output {
    /// As the user gave it.
    name: PathBuf,
    placement: Placement,
    /// The open draft. Without one, the bytes wait in `held`.
    file: Option<WholeBuffers>,
    held: Vec<u8>,
}

/// An output that is complete, but not in place.
pub(super) struct Finished {
    name: PathBuf,
    placement: Placement,
    held: Vec<u8>,
}

enum Placement {
    /// To a pipe or device, which could not take anything back.
    Stream(Box<dyn Write + Send>),
    /// Over a file beside which no draft can be made, as in a read-only folder.
    Overwrite(PathBuf),
    /// By renaming a draft.
    Rename(Draft, PathBuf),
}

/// A file that is written in whole buffers only, which takes the kernel a third less time.
struct WholeBuffers(BufWriter<File>);

impl Write for WholeBuffers {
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
        let opened = Placement::open(name);
        let (placement, file) = opened.map_err(|error| FileError::Write(name.to_owned(), error))?;
        let file = file.map(|file| WholeBuffers(BufWriter::with_capacity(BUFFER_BYTES, file)));
        Ok(Self { name: name.to_owned(), placement, file, held: Vec::new() })
    }

    pub(super) fn writer(&mut self) -> &mut (dyn Write + Send) {
        match &mut self.file {
            Some(file) => file,
            None => &mut self.held,
        }
    }

    pub(super) fn error(&self, error: io::Error) -> FileError {
        FileError::Write(self.name.clone(), error)
    }

    /// Writes the last bytes, and closes a draft.
    pub(super) fn finish(mut self, last: &[u8]) -> Result<Finished, FileError> {
        let writer = self.writer();
        writer.write_all(last).and_then(|()| writer.flush()).map_err(|error| self.error(error))?;
        Ok(Finished { name: self.name, placement: self.placement, held: self.held })
    }
}

/// Puts the outputs in place, those first that may still find no room.
pub(super) fn deliver(mut outputs: Vec<Finished>) -> Result<(), FileError> {
    for output in outputs.extract_if(.., |it| matches!(it.placement, Placement::Stream(_))) {
        output.deliver()?;
    }
    outputs.sort_by_key(|output| matches!(output.placement, Placement::Rename(..)));
    let _delay = delay_signals();
    outputs.into_iter().try_for_each(Finished::deliver)
}

impl Finished {
    fn deliver(self) -> Result<(), FileError> {
        let outcome = match self.placement {
            Placement::Stream(mut stream) => write_all(&mut stream, &self.held),
            Placement::Overwrite(path) => overwrite(&path, &self.held),
            Placement::Rename(draft, path) => match fs::rename(draft.path(), &path) {
                // A mount point, or another user's file in a sticky folder, can only be written.
                Err(_) if path.is_file() => {
                    fs::read(draft.path()).and_then(|bytes| overwrite(&path, &bytes))
                }
                outcome => outcome,
            },
        };
        outcome.map_err(|error| FileError::Write(self.name, error))
    }
}

impl Placement {
    /// Also returns the draft, open for writing, if there is one.
    fn open(name: &Path) -> io::Result<(Self, Option<File>)> {
        let open = |path| OpenOptions::new().append(true).open(path);
        let path = match Destination::of(name)? {
            Destination::StandardOutput => return Ok((Self::Stream(Box::new(io::stdout())), None)),
            Destination::Stream => return Ok((Self::Stream(Box::new(open(name)?)), None)),
            Destination::File(path) => path,
        };
        // Renaming would replace even a file that the user may not write.
        let old = match open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            opened => Some(opened?.metadata()?),
        };
        let (draft, file) = match Draft::create(path.parent().expect("the path is absolute")) {
            Err(_) if old.is_some() => return Ok((Self::Overwrite(path), None)),
            created => created?,
        };
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok((Self::Rename(draft, path), Some(file)))
    }
}

/// Writes what goes beyond the file's old end first, so that a full disk leaves it as it was.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).open(path)?;
    let old_length = file.seek(io::SeekFrom::End(0))?;
    let (within, beyond) = bytes.split_at(old_length.min(bytes.len() as u64) as usize);
    if let Err(error) = file.write_all(beyond) {
        return file.set_len(old_length).and(Err(error));
    }
    file.rewind()?;
    file.write_all(within)?;
    file.set_len(bytes.len() as u64)
}
