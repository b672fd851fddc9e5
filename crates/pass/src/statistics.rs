//! The counts behind `-stats`.

use std::ptr;

/// Something that a pass counts. Declare it as a `static`, since its address is its identity.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Statistic {
    /// The pass's name.
    pub pass: &'static str,
    /// What is counted, such as `Loops rotated`.
    pub description: &'static str,
}

/// The totals of some statistics.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    totals: Vec<(&'static Statistic, u64)>,
}

impl Statistics {
    /// Adds to one total.
    pub fn add(&mut self, statistic: &'static Statistic, amount: u64) {
        match self.totals.iter_mut().find(|total| ptr::eq(total.0, statistic)) {
            Some(total) => total.1 += amount,
            None if amount > 0 => self.totals.push((statistic, amount)),
            None => {}
        }
    }

    /// Adds another worker's totals.
    pub fn merge(&mut self, other: &Self) {
        for &(statistic, amount) in &other.totals {
            self.add(statistic, amount);
        }
    }

    /// The totals that are not zero, by pass and description.
    pub fn totals(&self) -> Vec<(&'static Statistic, u64)> {
        let mut totals = self.totals.clone();
        totals.sort_unstable();
        totals
    }
}
