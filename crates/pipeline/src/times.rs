//! The table of `-time-passes`.

use std::cmp::Reverse;
use std::fmt;
use std::time::{Duration, Instant};

/// The time spent in each pass and in each phase around them, summed over threads.
#[derive(Clone, Debug, Default)]
pub struct Times(Vec<(&'static str, Duration)>);

impl Times {
    /// Counts the time since `start`, which is `None` when nothing is being timed.
    #[inline]
    pub(crate) fn add_since(&mut self, name: &'static str, start: Option<Instant>) {
        if let Some(start) = start {
            self.add(name, start.elapsed());
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for &(name, time) in &other.0 {
            self.add(name, time);
        }
    }

    fn add(&mut self, name: &'static str, time: Duration) {
        match self.0.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 += time,
            None => self.0.push((name, time)),
        }
    }

    /// Each name with its time, longest first. The names of phases are in parentheses.
    pub fn entries(&self) -> Vec<(&'static str, Duration)> {
        let mut entries = self.0.clone();
        entries.sort_by_key(|entry| Reverse(entry.1));
        entries
    }
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: Duration = self.0.iter().map(|entry| entry.1).sum();
        writeln!(f, "=== Pass execution timing report: seconds, summed over threads ===")?;
        for (name, time) in self.entries().into_iter().chain([("Total", total)]) {
            let share = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
            writeln!(f, "{:>11.6} ({share:>5.1}%)  {name}", time.as_secs_f64())?;
        }
        Ok(())
    }
}
