//! Writes to a command-line tool's standard streams. Colour appears only on a terminal.

use std::io::{self, ErrorKind, Write};

use clap::builder::styling::AnsiColor;
use clap_complete::Shell;

/// Writes to a stream whose reader may have had enough, which is no error.
pub fn write_all(stream: &mut dyn Write, text: &[u8]) -> io::Result<()> {
    match stream.write_all(text).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Prints a whole error message on standard error.
pub fn print_error(message: &str) {
    let style = AnsiColor::Red.on_default().bold();
    let message = message.trim_end().replacen("error:", &format!("{style}error:{style:#}"), 1);
    _ = writeln!(anstream::stderr(), "{message}");
}

/// Prints the help, version or mistake that `clap` stopped with. Returns whether all is well.
pub fn print_usage(stop: &clap::Error) -> bool {
    let is_printed = stop.print().err().is_none_or(|error| error.kind() == ErrorKind::BrokenPipe);
    is_printed && !stop.use_stderr()
}

/// The script with which `shell` completes the flags of `command`.
pub fn completions(shell: Shell, mut command: clap::Command) -> Vec<u8> {
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut command, name, &mut script);
    script
}
