//! Measures one run of an optimizer, from text file to text file.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fmt, fs};

use anyhow::{Context, Result};

use crate::tool::CommandExt;

#[derive(Clone, Copy)]
pub(super) enum Cores {
    One,
    All,
}

/// Ordered by time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    time: Duration,
    peak_kibibytes: u64,
}

impl Cost {
    pub(super) fn speedup_over(self, other: Cost) -> f64 {
        other.time.div_duration_f64(self.time)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:9.1} ms{:6} MiB", self.time.as_secs_f64() * 1e3, self.peak_kibibytes / 1024)
    }
}

/// The peak memory comes from GNU `time`: a direct child would inherit this process's own peak.
pub(super) fn run(program: &Path, passes: Option<&str>, file: &Path, cores: Cores) -> Result<Cost> {
    let scratch = tempfile::tempdir()?;
    let peak = scratch.path().join("peak");
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", &cpu_list(cores)?, "time", "--format=%M", "--output"]).arg(&peak);
    command.arg(program).args(passes.map(|passes| format!("-passes={passes}")));
    command.arg(file).args(["-S", "-o"]).arg(scratch.path().join("output.ll"));
    let start = Instant::now();
    command.read()?;
    let time = start.elapsed();
    Ok(Cost { time, peak_kibibytes: fs::read_to_string(peak)?.trim().parse()? })
}

/// The processors that this process may use, or the first of them.
fn cpu_list(cores: Cores) -> Result<String> {
    let status = fs::read_to_string("/proc/self/status").context("bench needs Linux")?;
    let list = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
    let list = list.context("cannot tell which processors are available")?.trim();
    Ok(match cores {
        Cores::One => list.chars().take_while(char::is_ascii_digit).collect(),
        Cores::All => list.to_owned(),
    })
}
