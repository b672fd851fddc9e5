//! The counts behind `-stats`.

use std::ptr;

/// Something that a pass counts. Declare it as a `static`, since its address is its identity.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Counter {
    /// The pass's name.
    pub pass: &'static str,
    /// What is counted, such as `Loops rotated`.
    pub description: &'static str,
}

/// The totals of some counters.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    totals: Vec<(&'static Counter, u64)>,
}

impl Statistics {
    /// Adds to one total.
    pub fn add(&mut self, counter: &'static Counter, amount: u64) {
        match self.totals.iter_mut().find(|total| ptr::eq(total.0, counter)) {
            Some(total) => total.1 += amount,
            None if amount > 0 => self.totals.push((counter, amount)),
            None => {}
        }
    }

    /// Adds another worker's totals.
    pub fn merge(&mut self, other: &Self) {
        other.totals.iter().for_each(|&(counter, amount)| self.add(counter, amount));
    }

    /// The totals that are not zero, by pass and description.
    pub fn totals(&self) -> Vec<(&'static Counter, u64)> {
        let mut totals = self.totals.clone();
        totals.sort_unstable();
        totals
    }
}
