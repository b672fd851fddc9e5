//! The temporary files in which outputs grow. None outlives the process, unless that is killed outright.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Every draft that exists.
static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static DELIVERY: Mutex<()> = Mutex::new(());
/// Whether a thread waits for signals.
static IS_WATCHING: AtomicBool = AtomicBool::new(false);

/// The name of a temporary file or folder, which is removed when this is dropped.
pub struct Draft(PathBuf);

impl Draft {
    pub(super) fn create(folder: &Path) -> io::Result<(Self, File)> {
        let mut drafts = lock(&DRAFTS);
        let file =
            tempfile::Builder::new().prefix(".gyre-").make_in(folder, |it| File::create_new(it))?;
        let (file, path) = file.keep()?;
        drafts.insert(path.clone());
        Ok((Self(path), file))
    }

    /// Makes a folder for the files that pass between the steps of a compiler.
    pub fn folder() -> io::Result<Self> {
        // Without a thread to spare, the run is still worth doing.
        _ = remove_drafts_on_signal();
        let mut drafts = lock(&DRAFTS);
        let path = tempfile::Builder::new().prefix("gyre-").tempdir()?.keep();
        drafts.insert(path.clone());
        Ok(Self(path))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = lock(&DRAFTS);
        remove(&self.0);
        drafts.remove(&self.0);
    }
}

fn remove(path: &Path) {
    _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

/// While the guard lives, a signal waits, so that it cannot leave only some outputs in place.
pub(super) fn delay_signals() -> MutexGuard<'static, ()> {
    lock(&DELIVERY)
}

/// Has SIGINT, SIGTERM and their like remove the temporary files of every [`Job`](super::Job) before
/// they end the process. A signal that is being ignored, as under `nohup`, stays ignored.
pub fn remove_drafts_on_signal() -> io::Result<()> {
    #[cfg(unix)]
    if !IS_WATCHING.swap(true, Ordering::Relaxed) {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
        let ignored = ignored_signals().unwrap_or(0);
        let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ];
        let fatal = fatal.into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
        let mut signals = signal_hook::iterator::Signals::new(fatal)?;
        std::thread::Builder::new().spawn(move || {
            for signal in signals.forever() {
                let (_delivery, drafts) = (delay_signals(), lock(&DRAFTS));
                for path in drafts.iter() {
                    remove(path);
                }
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        })?;
    }
    Ok(())
}

/// One bit for each signal, from signal 1. Only Linux tells.
#[cfg(unix)]
fn ignored_signals() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
