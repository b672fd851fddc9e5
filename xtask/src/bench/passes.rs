//! Each pass alone, by what `-time-passes` says on both sides.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Bench;
use super::measure::Invocation;
use super::table::{Table, time, times};
use crate::corpus::Stage::{self, Prepared, Raw};
use crate::paths;
use crate::registry::{RegisteredPass, Registry};
use crate::tool::{CommandExt, OPT};

/// C, C++ and Rust, in modules small enough to be read once for each pass.
const MODULES: [&str; 4] = ["lua", "stb_image", "eigen", "num-bigint"];

/// `opt` peels only from its unroller.
const PEELING: &str =
    "function(loop(loop-rotate),loop-unroll<no-partial;no-runtime;full-unroll-max=0>)";

/// The passes that have work to do only before `opt` has prepared a module.
const ON_RAW_IR: [&str; 9] = [
    "mem2reg",
    "sroa",
    "early-cse",
    "inline",
    "always-inline",
    "instcombine",
    "lower-expect",
    "globaldce",
    "elim-avail-extern",
];

/// The passes that find little in loops that have not been rotated.
const AFTER_ROTATION: [&str; 3] = ["indvars", "loop-unroll-full", "loop-unroll"];

struct TimedPass {
    label: String,
    /// Its line in `opt`'s report, and in Gyre's.
    lines: [String; 2],
    /// The part of the corpus on which it has work to do.
    stage: Stage,
    /// The pass, after what it cannot work without.
    pipeline: String,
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
    let mut passes = Vec::new();
    for pass in Registry::of(&bench.gyre_opt)?.passes {
        passes.extend(TimedPass::of(&pass)?);
    }
    let passes = bench.select(passes.iter(), |pass| pass.label.clone())?;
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

impl TimedPass {
    /// `None` if LLVM lacks the pass.
    fn of(pass: &RegisteredPass) -> Result<Option<Self>> {
        let (name, pipeline) = match pass.name.as_str() {
            "loop-peel" => ("loop-unroll", PEELING.to_owned()),
            name => (name, pipeline(pass)),
        };
        let listing = Command::new(OPT).arg("--print-passes").read()?;
        if !listing.lines().any(|line| line.trim().split('<').next() == Some(name)) {
            return Ok(None);
        }
        let lines = [llvm_class(&pipeline)?, name.to_owned()];
        let stage = if ON_RAW_IR.contains(&name) { Raw } else { Prepared };
        Ok(Some(Self { label: pass.name.clone(), lines, stage, pipeline }))
    }

    /// The least of each time, for `opt` and for Gyre.
    fn measure(&self, bench: &Bench, file: &Path) -> Result<[Timing; 2]> {
        let flags = ["-time-passes", "-disable-output", &format!("-passes={}", self.pipeline)];
        let jobs = [Path::new(OPT), &bench.gyre_opt]
            .map(|it| Invocation::new(it).args(flags).args([file]));
        let mut best = [Timing { own: Duration::MAX, all: Duration::MAX }; 2];
        for _ in 0..bench.runs_or(2) {
            for ((job, line), best) in jobs.iter().zip(&self.lines).zip(&mut best) {
                let timing = Timing::read(&job.log()?, line);
                let timing =
                    timing.with_context(|| format!("no time for {line} on {}", file.display()))?;
                *best = Timing { own: best.own.min(timing.own), all: best.all.min(timing.all) };
            }
        }
        Ok(best)
    }
}

fn pipeline(RegisteredPass { name, is_loop_pass, .. }: &RegisteredPass) -> String {
    match (is_loop_pass, AFTER_ROTATION.contains(&name.as_str())) {
        // Only `licm` is worth the time that `opt` takes to build MemorySSA, and needs it.
        (true, _) if name == "licm" => "loop-mssa(licm)".to_owned(),
        (false, _) if name == "instcombine" => "sroa,instcombine<no-verify-fixpoint>".to_owned(),
        (false, _) if name == "inline" => "function(sroa),cgscc(inline)".to_owned(),
        (true, true) => format!("loop(loop-rotate,{name})"),
        (true, false) => format!("loop({name})"),
        (false, true) => format!("function(loop(loop-rotate),{name})"),
        (false, false) => name.clone(),
    }
}

/// The class of the last pass of `pipeline`, by which `opt` reports its time.
fn llvm_class(pipeline: &str) -> Result<String> {
    let flags = ["-debug-pass-manager", "-disable-verify", "-disable-output", "-passes", pipeline];
    let module = paths::root().join("examples/loops.ll");
    let log = Invocation::new(OPT).args(flags).args([module]).log()?;
    let mut running = log.lines().filter_map(|line| line.trim().strip_prefix("Running pass: "));
    let class = running.next_back().and_then(|rest| rest.split(" on ").next());
    Ok(class.with_context(|| format!("{OPT} ran no pass for {pipeline}"))?.to_owned())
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
