//! Writes to a command-line tool's standard output.

use std::io::{self, ErrorKind, Write};

/// Writes to a stream whose reader may have had enough, which is no error.
pub fn write_all(stream: &mut dyn Write, text: &[u8]) -> io::Result<()> {
    match stream.write_all(text).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
