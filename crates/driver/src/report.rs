//! What a run gathered beside its output.

use std::cmp::Reverse;
use std::fmt;
use std::time::{Duration, Instant};

use gyre_ir::GlobalId;
use gyre_pass::Statistics;
use gyre_report::{FunctionStory, Symbol};

/// What a run gathered beside its output.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// How often each pass did what.
    pub statistics: Statistics,
    /// Where the time went, if [`Settings::times_passes`](crate::Settings::times_passes) is set.
    pub times: Times,
    /// How many loops the input has.
    pub loops: LoopTally,
    /// Each function that has a loop, if [`Settings::stories`](crate::Settings::stories) asks.
    pub stories: Vec<FunctionStory>,
    /// What `dot-cfg` drew.
    pub graphs: Vec<Graph>,
}

/// The loops of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoopTally {
    /// All of them.
    pub total: usize,
    /// Those in `optnone` functions.
    pub skipped: usize,
}

impl LoopTally {
    pub(crate) fn add(&mut self, count: usize, are_skipped: bool) {
        self.total += count;
        self.skipped += if are_skipped { count } else { 0 };
    }
}

/// The control-flow graph of one function.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The function.
    pub id: GlobalId,
    /// Its name.
    pub symbol: Symbol,
    /// The graph in DOT.
    pub dot: String,
}

impl Report {
    pub(crate) fn merge(&mut self, other: Self) {
        self.statistics.merge(&other.statistics);
        other.times.0.iter().for_each(|&(name, time)| self.times.add(name, time));
        self.loops.total += other.loops.total;
        self.loops.skipped += other.loops.skipped;
        self.stories.extend(other.stories);
        self.stories.sort_by_key(|story| story.id);
        self.graphs.extend(other.graphs);
        self.graphs.sort_by_key(|graph| graph.id);
    }

    /// The statistics as a table.
    pub fn statistics_table(&self) -> String {
        let rows = self.statistics.totals().into_iter();
        let rows =
            rows.map(|(it, total)| format!("{total:>9} {:<14} - {}\n", it.pass, it.description));
        format!("=== Statistics ===\n{}", rows.collect::<String>())
    }
}

/// The time spent in each pass and in each phase around them, summed over threads.
#[derive(Clone, Debug, Default)]
pub struct Times(Vec<(&'static str, Duration)>);

impl Times {
    /// Counts the time since `start`, which is `None` when nothing is being timed.
    #[inline]
    pub fn add_since(&mut self, name: &'static str, start: Option<Instant>) {
        if let Some(start) = start {
            self.add(name, start.elapsed());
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
