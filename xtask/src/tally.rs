//! Selects the tests of a suite, and reports how they went.

use anyhow::{Result, ensure};

use crate::console::say;

/// Whether a name holds any of the filters. With none, every name is selected.
pub(crate) fn selected(name: &str, filters: &[String]) -> bool {
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

#[derive(Default)]
pub(crate) struct Tally {
    passed: usize,
    failed: usize,
}

impl Tally {
    /// Counts a test, and explains it if it failed.
    pub(crate) fn record<T>(&mut self, name: &str, outcome: &Result<T>) {
        match outcome {
            Ok(_) => self.passed += 1,
            Err(error) => {
                self.failed += 1;
                say!("FAIL {name}\n{}\n", format!("{error:#}").trim_end());
            }
        }
    }

    /// Prints the closing line. A suite that ran nothing has failed.
    pub(crate) fn finish(self) -> Result<()> {
        say!("{} passed, {} failed", self.passed, self.failed);
        ensure!(self.failed == 0, "some tests failed");
        ensure!(self.passed > 0, "found no test");
        Ok(())
    }
}
