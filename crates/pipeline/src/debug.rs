//! `-debug`: catches the `tracing` events of one worker, so that they join its log in input order.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tracing::Dispatch;
use tracing::dispatcher::{DefaultGuard, set_default};

pub(crate) struct DebugLog {
    dispatch: Dispatch,
    lines: Lines,
}

#[derive(Clone, Default)]
struct Lines(Arc<Mutex<Vec<u8>>>);

impl DebugLog {
    pub(crate) fn new() -> Self {
        let lines = Lines::default();
        let writer = lines.clone();
        let bare = tracing_subscriber::fmt().without_time().with_level(false).with_target(false);
        let subscriber =
            bare.with_max_level(tracing::Level::DEBUG).with_writer(move || writer.clone());
        Self { dispatch: Dispatch::new(subscriber.finish()), lines }
    }

    /// Catches this thread's events while the guard lives. Hold it over passes that are not wanted
    /// too: `tracing` may silence for good an event that it first meets with nobody listening.
    pub(crate) fn listen(&self) -> DefaultGuard {
        set_default(&self.dispatch)
    }

    /// The events since the last call, one to a line.
    pub(crate) fn take(&self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut *self.lines.bytes())).into_owned()
    }
}

impl Lines {
    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Lines {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
