//! Each pass alone, by what `-time-passes` says on both sides.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Bench;
use super::measure::Job;
use super::table::{Table, time, times};
use crate::corpus::Stage::{self, Prepared, Raw};
use crate::tool::OPT;

/// C, C++ and Rust, in modules small enough to be read once for each pass.
const MODULES: [&str; 4] = ["lua", "stb_image", "eigen", "num-bigint"];

/// `opt` peels only from its unroller.
const PEELING: &str =
    "function(loop(loop-rotate),loop-unroll<no-partial;no-runtime;full-unroll-max=0>)";

/// Each new pass that LLVM has too adds a row.
const PASSES: [Pass; 14] = [
    Pass::new("mem2reg", "PromotePass", Raw, "mem2reg"),
    Pass::new("sroa", "SROAPass", Raw, "sroa"),
    Pass::new("early-cse", "EarlyCSEPass", Raw, "early-cse"),
    Pass::new("instsimplify", "InstSimplifyPass", Prepared, "instsimplify"),
    Pass::new("dce", "DCEPass", Prepared, "dce"),
    Pass::new("simplifycfg", "SimplifyCFGPass", Prepared, "simplifycfg"),
    Pass::new("loop-simplify", "LoopSimplifyPass", Prepared, "loop-simplify"),
    Pass::new("lcssa", "LCSSAPass", Prepared, "lcssa"),
    Pass::new("licm", "LICMPass", Prepared, "loop-mssa(licm)"),
    Pass::new("loop-rotate", "LoopRotatePass", Prepared, "loop(loop-rotate)"),
    Pass::new("indvars", "IndVarSimplifyPass", Prepared, "loop(loop-rotate,indvars)"),
    Pass::new("loop-deletion", "LoopDeletionPass", Prepared, "loop(loop-deletion)"),
    Pass::new(
        "loop-unroll-full",
        "LoopFullUnrollPass",
        Prepared,
        "loop(loop-rotate,loop-unroll-full)",
    ),
    Pass::new(
        "loop-unroll",
        "LoopUnrollPass",
        Prepared,
        "function(loop(loop-rotate),loop-unroll<O2>)",
    ),
];

const PEEL: Pass =
    Pass { label: "loop-peel", ..Pass::new("loop-unroll", "LoopUnrollPass", Prepared, PEELING) };

struct Pass {
    label: &'static str,
    /// Its line in `opt`'s report, and in Gyre's.
    lines: [&'static str; 2],
    /// The part of the corpus on which it has work to do.
    stage: Stage,
    /// The pass, after what it cannot work without.
    pipeline: &'static str,
}

/// What one report says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Timing {
    /// The pass's own line.
    own: Duration,
    /// Every pass and analysis, but not reading, verifying or printing.
    all: Duration,
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let passes = bench.select(PASSES.iter().chain([&PEEL]), |pass| pass.label.to_owned())?;
    let head =
        ["pass", "`opt-22`", "Gyre", "faster", "with what it needs: `opt-22`", "Gyre", "faster"];
    let table = Table::start("Each pass alone", &head, passes.len());
    for pass in passes {
        let mut totals = [Timing::default(); 2];
        for file in bench.files(pass.stage, |name| MODULES.contains(&name))? {
            for (total, timing) in totals.iter_mut().zip(pass.measure(bench, &file)?) {
                total.own += timing.own;
                total.all += timing.all;
            }
        }
        let cells = [totals.map(|it| it.own), totals.map(|it| it.all)]
            .map(|[llvm, gyre]| [time(llvm), time(gyre), times(llvm.div_duration_f64(gyre))]);
        table.row(&format!("`{}`", pass.label), cells.as_flattened());
    }
    Ok(())
}

impl Pass {
    const fn new(
        name: &'static str,
        llvm: &'static str,
        stage: Stage,
        pipeline: &'static str,
    ) -> Self {
        Self { label: name, lines: [llvm, name], stage, pipeline }
    }

    /// The least of each time, for `opt` and for Gyre.
    fn measure(&self, bench: &Bench, file: &Path) -> Result<[Timing; 2]> {
        let flags = ["-time-passes", "-disable-output", &format!("-passes={}", self.pipeline)];
        let jobs =
            [Path::new(OPT), &bench.gyre_opt].map(|it| Job::new(it).args(flags).args([file]));
        let mut best = [Timing { own: Duration::MAX, all: Duration::MAX }; 2];
        for _ in 0..bench.runs_or(2) {
            for ((job, line), best) in jobs.iter().zip(self.lines).zip(&mut best) {
                let timing = Timing::read(&job.log()?, line);
                let timing =
                    timing.with_context(|| format!("no time for {line} on {}", file.display()))?;
                *best = Timing { own: best.own.min(timing.own), all: best.all.min(timing.all) };
            }
        }
        Ok(best)
    }
}

impl Timing {
    fn read(report: &str, pass: &str) -> Option<Self> {
        let is_around = |name: &str| {
            ["(", "Verifier", "Parse IR", "Total"].iter().any(|it| name.starts_with(it))
        };
        let entries = || report.lines().filter_map(entry).filter(|(name, _)| !is_around(name));
        let (_, own) = entries().find(|&(name, _)| name == pass)?;
        Some(Self { own, all: entries().map(|(_, time)| time).sum() })
    }
}

/// Both tools end a line with `SECONDS (SHARE%)  NAME`, where that is the time on the clock.
fn entry(line: &str) -> Option<(&str, Duration)> {
    let (figures, name) = line.rsplit_once("%)")?;
    let seconds = figures.rsplit_once('(')?.0.split_whitespace().last()?;
    Some((name.trim(), Duration::from_secs_f64(seconds.parse().ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_kinds_of_report() {
        let expected = Timing { own: Duration::from_millis(500), all: Duration::from_millis(750) };
        let llvm = "  Total Execution Time: 9.0 seconds (9.0 wall clock)\n\
            0.1000 ( 60.5%)   0.5000 (  9.7%)  DCEPass\n0.1 (1.0%)   0.2500 (100.0%)  LoopAnalysis\n\
            0.1 (1.0%)  4.0 (1.0%)  VerifierPass\n0.1 (1.0%)  9.0 (100.0%)  Total\n";
        assert_eq!(Timing::read(llvm, "DCEPass"), Some(expected));
        let gyre = "0.500000 ( 33.7%)  dce\n4.0 (  8.0%)  (read)\n0.25 (  1.0%)  lcssa\n";
        assert_eq!(Timing::read(gyre, "dce"), Some(expected));
        assert_eq!(Timing::read(gyre, "licm"), None);
    }
}
