//! What the path of an output leads to.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub(super) enum Destination {
    /// The path `-`.
    StandardOutput,
    /// A pipe, a device, or a file that the caller has open, as behind `/dev/stdout`.
    Stream,
    /// The place of a regular file, which need not exist yet. The path is absolute and has no links.
    File(PathBuf),
}

impl Destination {
    pub(super) fn of(name: &Path) -> io::Result<Self> {
        if name == Path::new("-") {
            return Ok(Self::StandardOutput);
        }
        if name.metadata().is_ok_and(|it| !it.is_file()) {
            return Ok(Self::Stream);
        }
        // `canonicalize` alone would fail on a dangling link, and look through a descriptor.
        let mut path = std::path::absolute(name)?;
        for _ in 0..MOST_LINKS {
            let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
            let (Some(folder), Some(last), false) = (path.parent(), path.file_name(), names_folder)
            else {
                return Err(io::ErrorKind::IsADirectory.into());
            };
            let folder = folder.canonicalize()?;
            if lists_descriptors(&folder) {
                return Ok(Self::Stream);
            }
            match fs::read_link(folder.join(last)) {
                Ok(target) => path = folder.join(target),
                Err(_) => return Ok(Self::File(folder.join(last))),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

fn lists_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
}
