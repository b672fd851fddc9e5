//! Shares the cores with the rest of a build, by way of the jobserver of make, ninja or cargo.

use std::num::NonZeroUsize;
use std::thread;

use jobserver::{Acquired, Client, FromEnvErrorKind};

/// How many threads a wrapper may use.
pub enum Threads {
    /// One for each core, since the build has no jobserver.
    All,
    /// One, and another for each token that the jobserver can spare.
    Shared(Client),
    /// One, since the build has a jobserver and keeps it from this command.
    One,
}

impl Threads {
    /// Joins the build's jobserver. Call this first in `main`, before any file is open.
    #[expect(unsafe_code, reason = "a jobserver is known only by the numbers of two descriptors")]
    pub fn of_build() -> Self {
        // SAFETY: nothing in this process owns a descriptor yet, and they are checked to be pipes.
        match unsafe { Client::from_env_ext(true) }.client {
            Ok(client) => Self::Shared(client),
            Err(error) => match error.kind() {
                FromEnvErrorKind::NoEnvVar | FromEnvErrorKind::NoJobserver => Self::All,
                _ => Self::One,
            },
        }
    }

    /// How many threads may run for as long as the tokens are kept. It never waits for one.
    pub(super) fn take(&self) -> (NonZeroUsize, Vec<Acquired>) {
        let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let tokens: Vec<_> = match self {
            Self::All => return (cores, Vec::new()),
            Self::Shared(client) => {
                (1..cores.get()).map_while(|_| client.try_acquire().ok().flatten()).collect()
            }
            Self::One => Vec::new(),
        };
        (NonZeroUsize::MIN.saturating_add(tokens.len()), tokens)
    }
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::Command;

    use super::*;

    /// Only an inherited jobserver can be asked without waiting, so the test runs itself under one.
    #[test]
    fn uses_only_spare_tokens_and_returns_them() {
        const IS_CHILD: &str = "GYRE_TEST_UNDER_JOBSERVER";
        if env::var_os(IS_CHILD).is_none() {
            let (server, mut child) =
                (Client::new(1).unwrap(), Command::new(env::current_exe().unwrap()));
            server.configure(child.arg(thread::current().name().unwrap()).env(IS_CHILD, ""));
            let output = String::from_utf8(child.output().unwrap().stdout).unwrap();
            assert!(output.contains("ok. 1 passed"), "{output}");
            return assert_eq!(server.available().unwrap(), 1);
        }
        let threads = Threads::of_build();
        let Threads::Shared(client) = &threads else { panic!("the jobserver was not joined") };
        let busy = client.acquire().unwrap();
        assert_eq!(threads.take().0.get(), 1);
        drop(busy);
        assert_eq!(threads.take().0.get(), thread::available_parallelism().unwrap().get().min(2));
    }
}
