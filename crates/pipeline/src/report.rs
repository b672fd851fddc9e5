//! What a run gathered beside its output.

use gyre_ir::GlobalId;
use gyre_pass::Statistics;
use gyre_report::{FunctionStory, Record, Symbol};

use crate::Times;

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
    /// The remarks about calls, each with its caller, if stories are asked for.
    pub calls: Vec<(GlobalId, Record)>,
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
        self.times.merge(&other.times);
        self.loops.total += other.loops.total;
        self.loops.skipped += other.loops.skipped;
        self.stories.extend(other.stories);
        self.stories.sort_by_key(|story| story.id);
        self.calls.extend(other.calls);
        self.calls.sort_by_key(|call| call.0);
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
