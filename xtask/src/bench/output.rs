//! The run time and size of what Gyre writes, beside what `opt-22` does with and without its vectorizers.

use std::fs;

use anyhow::Result;
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

use super::Bench;
use super::chart::{self, Bars};
use super::contest::{Contest, for_each_side};
use super::table::{MEAN, Table, mean, time};
use crate::console;
use crate::corpus::kernels::Suite;
use crate::subject::Workload;

/// How often each optimizer is timed for the chart.
const OPTIMIZER_RUNS: usize = 2;

/// The workloads of one table.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Group {
    Libraries,
    Kernels,
    Nests,
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let rows = Workload::all()?.into_iter().filter_map(|it| Some((Group::of(&it)?, it)));
    let rows = bench.select(rows, |(group, it)| format!("{group}/{}", it.name()))?;
    let gyre_opt = &bench.gyre_opt;
    let contests: Vec<_> = rows
        .par_iter()
        .progress_with(console::progress("compiling", rows.len()))
        .map(|(group, it)| Ok((*group, Contest::build(it, gyre_opt)?)))
        .collect::<Result<_>>()?;
    let mut bars = Vec::new();
    for rows in contests.chunk_by(|a, b| a.0 == b.0) {
        let run_times = print_table(bench, rows)?;
        if bench.options.chart.is_some() {
            bars.extend(bars_of(bench, rows, &run_times)?);
        }
    }
    if let Some(path) = &bench.options.chart {
        fs::write(path, chart::draw(&bars))?;
    }
    Ok(())
}

/// Returns each row's work over that of `opt-22`'s program.
fn print_table(bench: &Bench, rows: &[(Group, Contest)]) -> Result<Vec<f64>> {
    let (group, counts_instructions) = (rows[0].0, bench.options.instructions);
    let work = if counts_instructions { "instructions" } else { "run time" };
    let [full, scalar] = ["over `opt-22`'s", "without its vectorizers"];
    let head = ["program", work, full, scalar, "code", full, scalar];
    let table = Table::start(&format!("Gyre's output: {group}"), &head, rows.len());
    let mut all_ratios = Vec::new();
    for (_, contest) in rows {
        let (work, shown) = if counts_instructions {
            let counts = for_each_side(|side| contest.instructions(side))?;
            (counts, format!("{:.0} M", counts[0] / 1e6))
        } else {
            let times = contest.times(bench.runs_or(group.runs()))?;
            (times.map(|time| time.as_secs_f64()), time(times[0]))
        };
        let size = for_each_side(|side| contest.code_size(side))?;
        let ratios = [work[0] / work[1], work[0] / work[2], size[0] / size[1], size[0] / size[2]];
        let figures = [shown, format!("{:.1} kB", size[0] / 1e3)];
        table.row(&format!("`{}`", contest.subject.name), &cells(figures, ratios));
        all_ratios.push(ratios);
    }
    let column_mean = |column: usize| mean(all_ratios.iter().map(|row| row[column]));
    let means = std::array::from_fn(|column| column_mean(column).expect("a table has rows"));
    table.row(MEAN, &cells(Default::default(), means));
    Ok(all_ratios.iter().map(|row| row[0]).collect())
}

/// Gyre's two figures, each followed by its ratios to the other sides'.
fn cells([work, size]: [String; 2], ratios: [f64; 4]) -> [String; 6] {
    let [a, b, c, d] = ratios.map(|ratio| format!("{ratio:.2}"));
    [work, a, b, size, c, d]
}

/// Bars for each library, or for the means of a group of small programs.
fn bars_of(bench: &Bench, rows: &[(Group, Contest)], run_times: &[f64]) -> Result<Vec<Bars>> {
    let mut each = Vec::new();
    for ((_, contest), &run_time) in rows.iter().zip(run_times) {
        let optimizer_time = contest.optimizer_share(bench, OPTIMIZER_RUNS)?;
        let name = format!("{}, {}", contest.subject.name, contest.level);
        each.push(Bars { name, run_time, optimizer_time });
    }
    let (group, first) = &rows[0];
    if *group == Group::Libraries {
        return Ok(each);
    }
    let mean_of = |bar: fn(&Bars) -> f64| mean(each.iter().map(bar)).expect("a table has rows");
    Ok(vec![Bars {
        name: format!("{} {group}, {}", rows.len(), first.level),
        run_time: mean_of(|it| it.run_time),
        optimizer_time: mean_of(|it| it.optimizer_time),
    }])
}

impl Group {
    fn of(workload: &Workload) -> Option<Group> {
        match workload.suite() {
            Some(Suite::Kernels) => Some(Group::Kernels),
            Some(Suite::Nests) => Some(Group::Nests),
            None => (!matches!(workload, Workload::Rust)).then_some(Group::Libraries),
        }
    }

    fn runs(self) -> usize {
        match self {
            Group::Libraries => 15,
            Group::Kernels => 30,
            Group::Nests => 5,
        }
    }
}
