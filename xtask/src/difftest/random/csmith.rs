//! Csmith's programs must print the same checksum under `lli` before and after `gyre-opt`.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::{Finding, LLI_FLAGS, Trial, quoted};
use crate::corpus::clang::EMIT_RAW_IR;
use crate::tool::{CLANG, CommandExt, LLI, OPT, REDUCE};

/// Programs that have dozens of loops, and take a fraction of the default time to make.
const CSMITH_FLAGS: [&str; 10] = [
    "--no-argc",
    "--concise",
    "--max-funcs",
    "4",
    "--max-expr-complexity",
    "5",
    "--max-array-dim",
    "2",
    "--max-pointer-depth",
    "2",
];

/// Makes loops countable. Many of Csmith's counters are globals, which `gvn` turns into phis.
const PREPARE: &str = "-passes=cgscc(inline,function(sroa,early-cse,simplifycfg,gvn,\
    instcombine<no-verify-fixpoint>)),globaldce";

/// The processor time after which an original is taken to run forever.
const ORIGINAL_SECONDS: u32 = 1;
const OPTIMIZED_SECONDS: u32 = 10;
const REDUCTION_LIMIT: &str = "180s";

pub(super) fn trial(trial: &Trial) -> Result<Finding> {
    generate(trial)?;
    let original = trial.lli("input.ll", ORIGINAL_SECONDS).output()?;
    if super::is_out_of_time(&original) {
        return Ok(Finding::Undecided);
    }
    let expected = String::from_utf8(original.stdout)?;
    ensure!(
        original.status.success() && expected.starts_with("checksum"),
        "input.ll fails by itself\n{}",
        String::from_utf8_lossy(&original.stderr)
    );
    let flags = trial.flags();
    if let Err(error) = trial.optimize(&flags, "input.ll", "output.ll").read() {
        return Err(error.context(reduce(trial, &flags, &[CRASHES])?));
    }
    let compared = trial.lli("output.ll", OPTIMIZED_SECONDS).read().and_then(|actual| {
        ensure!(actual == expected, "expected {expected:?}, but it prints {actual:?}");
        Ok(Finding::Agreed)
    });
    compared.or_else(|error| Err(error.context(reduce(trial, &flags, &WRONG_OUTPUT)?)))
}

/// Writes `input.ll`. A third of the seeds have debug information, and half are prepared.
fn generate(trial: &Trial) -> Result<()> {
    let mut csmith = trial.command("csmith", 60);
    csmith
        .args(CSMITH_FLAGS)
        .args(["--seed", &trial.seed.to_string(), "-o", "program.c"])
        .read()?;
    let mut clang = trial.command(CLANG, 60);
    clang.args(EMIT_RAW_IR).args(trial.seed.is_multiple_of(3).then_some("-g"));
    clang.args(["-w", "-I/usr/include/csmith", "program.c", "-o", "input.ll"]).read()?;
    if trial.seed.is_multiple_of(2) {
        trial.command(OPT, 60).args([PREPARE, "-S", "input.ll", "-o", "input.ll"]).read()?;
    }
    Ok(())
}

/// Shell conditions that hold of a file which shows a fault.
const CRASHES: &str = r#"gyre "$1" >/dev/null && ! optimize "$1" >/dev/null"#;

/// The first of these that holds is kept true. Only the last can be met by a file whose own
/// behaviour is undefined.
const WRONG_OUTPUT: [&str; 3] = [
    r#"optimize "$1" >"$1.out" && ! verify "$1.out""#,
    r#"optimize "$1" >"$1.out" && { check "$1" "$1.out"; [ $? = 1 ]; }"#,
    r#"optimize "$1" >"$1.out" && before=$(run "$1") && [ "$(run "$1.out")" != "$before" ]"#,
];

/// Has `llvm-reduce` write `reduced.ll`, and returns a description of how to see the fault.
fn reduce(trial: &Trial, flags: &[String], conditions: &[&str]) -> Result<String> {
    let flags = quoted(flags)?;
    let [gyre, check] = [trial.gyre_opt, &trial.gyre_check()]
        .map(|path| shlex::try_quote(&path.to_string_lossy()).map(String::from));
    let (gyre, check, lli_flags) = (gyre?, check?, LLI_FLAGS.join(" "));
    let prelude = format!(
        "ulimit -c 0; ulimit -t 3; trap 'rm -f \"$1.out\"' EXIT\n\
         gyre() {{ {gyre} -S \"$@\"; }}\n\
         optimize() {{ gyre {flags} \"$1\"; }}\n\
         check() {{ {check} \"$@\"; }}\n\
         verify() {{ {OPT} -passes=verify -disable-output \"$1\"; }}\n\
         run() {{ {LLI} {lli_flags} \"$1\"; }}\n"
    );
    for condition in conditions {
        fs::write(trial.path("fails.sh"), format!("{prelude}{condition}\n"))?;
        if trial.command("sh", 60).args(["fails.sh", "input.ll"]).output()?.status.success() {
            // Each smaller file replaces the last, so running out of time loses nothing.
            fs::copy(trial.path("input.ll"), trial.path("reduced.ll"))?;
            let mut reduce = trial.command("timeout", 600);
            reduce.args([REDUCTION_LIMIT, REDUCE, "--test=/bin/sh", "--test-arg=fails.sh"]);
            reduce.args(["--in-place", "reduced.ll"]).output().context("cannot reduce")?;
            return Ok(format!("gyre-opt {flags} reduced.ll"));
        }
    }
    Ok(format!("gyre-opt {flags} input.ll, which does not fail every time"))
}
