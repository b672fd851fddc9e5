//! Markdown tables, printed a row at a time, and the figures in their cells.

use std::time::Duration;

use indicatif::ProgressBar;

use super::measure::Usage;
use crate::console::{self, say};

pub(crate) struct Table {
    columns: usize,
    progress: ProgressBar,
}

impl Table {
    /// Prints the title and the head of a table that will have so many rows.
    pub(crate) fn start(title: &str, head: &[&str], rows: usize) -> Self {
        say!("\n### {title}\n\n| {} |", head.join(" | "));
        say!("|---|{}", "--:|".repeat(head.len() - 1));
        Self { columns: head.len(), progress: console::progress(title, rows) }
    }

    /// Cells that are left out at the end stay empty.
    pub(crate) fn row(&self, name: &str, cells: &[String]) {
        let empty = " |".repeat(self.columns - 1 - cells.len());
        say!("| {name} | {} |{empty}", cells.join(" | "));
        self.progress.inc(1);
    }
}

pub(crate) fn time(time: Duration) -> String {
    match time.as_secs_f64() * 1e3 {
        ms @ ..10.0 => format!("{ms:.1} ms"),
        ms @ ..1000.0 => format!("{ms:.0} ms"),
        ms => format!("{:.2} s", ms / 1e3),
    }
}

pub(crate) fn memory(cost: Usage) -> String {
    format!("{:.0} MiB", cost.peak_kibibytes as f64 / 1024.0)
}

pub(crate) fn times(ratio: f64) -> String {
    let decimals = if ratio < 1.0 { 2 } else { 1 };
    format!("{ratio:.decimals$}×")
}

/// How many times as long `first` takes as `second`.
pub(crate) fn time_ratio(first: Usage, second: Usage) -> f64 {
    first.elapsed.div_duration_f64(second.elapsed)
}

/// How many times as much memory `first` takes as `second`.
pub(crate) fn memory_ratio(first: Usage, second: Usage) -> f64 {
    first.peak_kibibytes as f64 / second.peak_kibibytes as f64
}

/// The geometric mean, unless there are no ratios.
pub(crate) fn mean(ratios: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logarithms: Vec<f64> = ratios.into_iter().map(f64::ln).collect();
    (!logarithms.is_empty())
        .then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
}

pub(crate) const MEAN: &str = "geometric mean";
