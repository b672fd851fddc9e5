//! Gyre's time and memory at `-O3` when one thing in a module is ten times as many.

use anyhow::Result;

use super::measure::fastest;
use super::table::{Table, memory, memory_ratio, time, time_ratio, times};
use super::{Bench, text_to_text};
use crate::shapes::Shape;

/// The smaller counts, each enough that starting the process does not hide the growth.
const COUNTS: [(Shape, usize); 14] = [
    (Shape::Loops, 500),
    (Shape::CheckedLoops, 500),
    (Shape::Blocks, 5000),
    (Shape::Exits, 2000),
    (Shape::ExitValues, 1000),
    (Shape::DeepNest, 500),
    (Shape::Instructions, 20_000),
    (Shape::Functions, 5000),
    (Shape::PhiInputs, 5000),
    (Shape::Metadata, 1000),
    (Shape::CallSites, 3000),
    (Shape::CallChain, 2000),
    (Shape::CallCycle, 2000),
    (Shape::CallTree, 300),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let rows = bench.select(COUNTS, |(shape, _)| shape.to_string())?;
    let head =
        ["shape", "count", "time", "at ten times", "growth", "memory", "at ten times", "growth"];
    let table = Table::start("Growth", &head, rows.len());
    for (shape, count) in rows {
        let files = [shape.file(count)?, shape.file(10 * count)?];
        let jobs = files.map(|file| text_to_text(&bench.gyre_opt, &["-O3"], &file));
        let [small, large] = fastest(jobs, bench.runs_or(3))?;
        let cells = [
            count.to_string(),
            time(small.elapsed),
            time(large.elapsed),
            times(time_ratio(large, small)),
            memory(small),
            memory(large),
            times(memory_ratio(large, small)),
        ];
        table.row(&format!("`{shape}`"), &cells);
    }
    Ok(())
}
