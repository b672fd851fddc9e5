//! All that is shown to the user: lines on standard output, and progress on a terminal.

use std::fmt::Arguments;
use std::io::{self, ErrorKind, Write};
use std::process;
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// What a shell reports for a program that wrote to a closed pipe.
const CLOSED_PIPE: i32 = 141;

/// It draws on standard error, and only if that is a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints a line, as `println!` does, but clear of the progress bars and without a panic.
macro_rules! say {
    ($($argument:tt)*) => { $crate::console::line(format_args!($($argument)*)) };
}
pub(crate) use say;

/// Ends the process if the line cannot be written: quietly, if the reader has gone.
pub(crate) fn line(text: Arguments) {
    match BARS.suspend(|| writeln!(io::stdout(), "{text}")) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => process::exit(CLOSED_PIPE),
        Err(error) => {
            complain(&error.into());
            process::exit(1)
        }
    }
}

/// Prints an error with its causes.
pub(crate) fn complain(error: &anyhow::Error) {
    _ = BARS.suspend(|| writeln!(io::stderr(), "error: {error:#}"));
}

/// A bar for a known number of steps. It goes away when it is dropped.
pub(crate) fn progress(task: &str, steps: usize) -> ProgressBar {
    show(ProgressBar::new(steps as u64), task, "{msg} [{bar:30}] {pos}/{len}, {elapsed}")
}

/// A sign of life for one long step. It goes away when it is dropped.
pub(crate) fn activity(task: &str) -> ProgressBar {
    show(ProgressBar::no_length(), task, "{msg}, {elapsed}")
}

fn show(bar: ProgressBar, task: &str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = BARS.add(bar).with_style(style.progress_chars("=> "));
    bar.enable_steady_tick(Duration::from_millis(500));
    bar.with_message(task.to_owned()).with_finish(ProgressFinish::AndClear)
}
