//! YARPGen's programs, which are nests over arrays, must print the same before and after `gyre-opt`.

use anyhow::{Result, ensure};

use super::{Finding, Trial, quoted};
use crate::corpus::clang::EMIT_RAW_IR;
use crate::difftest::LLC_FLAGS;
use crate::tool::{CLANG, CommandExt, LLC};

const BUILD_SECONDS: u32 = 120;
/// The processor time after which an original is given up. Its optimized form gets four times that.
const RUN_SECONDS: u32 = 10;

pub(super) fn trial(trial: &Trial) -> Result<Finding> {
    // To YARPGen, seed 0 asks for a random one.
    let seed = format!("--seed={}", trial.seed.saturating_add(1));
    trial.command(trial.program(), BUILD_SECONDS).args(["--std=c", &seed, "--out-dir=."]).read()?;
    let clang = || {
        let mut clang = trial.command(CLANG, BUILD_SECONDS);
        // The arrays may take more than 2 GiB.
        clang.args(["-w", "-mcmodel=large"]);
        clang
    };
    clang().args(["-c", "driver.c"]).read()?;
    clang().args(EMIT_RAW_IR).args(["func.c", "-o", "input.ll"]).read()?;
    let build = |name: &str, seconds| -> Result<_> {
        let (module, object) = (format!("{name}.ll"), format!("{name}.o"));
        let mut llc = trial.command(LLC, BUILD_SECONDS);
        llc.args(LLC_FLAGS).args([&module, "-o", &object]).read()?;
        clang().args(["driver.o", &object, "-o", name]).read()?;
        Ok(trial.command(trial.path(name), seconds))
    };
    let original = build("input", RUN_SECONDS)?.output()?;
    // It is killed if it runs too long, or as it loads if it declares hundreds of gigabytes of arrays.
    if original.status.code().is_none() {
        return Ok(Finding::Undecided);
    }
    ensure!(original.status.success() && !original.stdout.is_empty(), "input.ll fails by itself");
    let flags = trial.flags();
    let mut optimize = trial.command(trial.gyre_opt, BUILD_SECONDS);
    optimize.args(&flags).args(["input.ll", "-S", "-o", "output.ll"]).read()?;
    let (expected, actual) =
        (String::from_utf8(original.stdout)?, build("output", 4 * RUN_SECONDS)?.read()?);
    let flags = quoted(&flags)?;
    ensure!(
        actual == expected,
        "gyre-opt {flags} input.ll: expected {expected:?}, but it prints {actual:?}"
    );
    Ok(Finding::Agreed)
}
