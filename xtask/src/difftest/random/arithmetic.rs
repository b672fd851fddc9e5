//! The interpreter and the constant folder must compute what the processor does.
//!
//! `lli` runs each operation on operands that it cannot see while compiling. Each case then becomes
//! a function of constants, named after the case, so a failure is as small as it can be.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::operations::{Domain, Float, Operation, Types, operations};
use super::{Finding, Trial};
use crate::tool::CommandExt;

const WIDTHS: [u32; 9] = [8, 32, 64, 4, 1, 13, 128, 16, 65];
const CASES_PER_OPERATION: usize = 12;

/// The folder may leave an operation alone, as it does where a NaN is made, but not this often.
const LEAST_FOLDED_PERCENT: usize = 90;

const HARNESS: &str = r#"
@format = constant [20 x i8] c"%d %016llx%016llx\0A\00\00"
declare i32 @printf(ptr, ...)
define void @show(i1 %poison, i128 %value) {
  %flag = zext i1 %poison to i32
  %shifted = lshr i128 %value, 64
  %high = trunc i128 %shifted to i64
  %low = trunc i128 %value to i64
  call i32 (ptr, ...) @printf(ptr @format, i32 %flag, i64 %high, i64 %low)
  ret void
}
"#;

struct Case<'a> {
    /// The operation's place in its list.
    index: usize,
    operation: &'a Operation,
    operands: [u128; 3],
}

pub(super) fn trial(trial: &Trial) -> Result<Finding> {
    let rng = &mut Rng::with_seed(trial.seed);
    let operations = operations(types(trial.seed, rng));
    let cases = draw_cases(&operations, rng);
    fs::write(trial.path("native.ll"), native_module(&operations, &cases))?;
    let printed = trial.lli("native.ll", 60).read()?;
    let results: Vec<String> = printed.lines().map(constant).collect::<Result<_>>()?;
    ensure!(results.len() == cases.len(), "native.ll prints too few lines");

    let all: Vec<_> = cases.iter().zip(results).collect();
    write_modules(trial, &all, "")?;
    check_interpreter(trial, ["expected.ll", "computed.ll"], all.len())?;
    check_folder(trial, all.len())?;
    // Anything refines poison, so those cases are also checked the other way round.
    let poisoned: Vec<_> = all.into_iter().filter(|(_, result)| result == "poison").collect();
    write_modules(trial, &poisoned, "-poison")?;
    check_interpreter(trial, ["computed-poison.ll", "expected-poison.ll"], poisoned.len())?;
    Ok(Finding::Agreed)
}

/// Writes one module that returns the results, and one that computes them.
fn write_modules(trial: &Trial, results: &[(&Case, String)], suffix: &str) -> Result<()> {
    let expected = results.iter().map(|(case, result)| case.function("", result));
    fs::write(trial.path(&format!("expected{suffix}.ll")), expected.collect::<String>())?;
    let computed = results.iter().map(|(case, _)| case.function(&case.code(), "%r"));
    Ok(fs::write(trial.path(&format!("computed{suffix}.ll")), computed.collect::<String>())?)
}

fn check_interpreter(trial: &Trial, [before, after]: [&str; 2], cases: usize) -> Result<()> {
    let checked = trial.check(before, after).context("the interpreter differs from lli")?;
    ensure!(checked == cases, "the interpreter decided {checked} of {cases} cases in {before}");
    Ok(())
}

fn check_folder(trial: &Trial, cases: usize) -> Result<()> {
    trial.optimize(&["-passes=instsimplify,dce".into()], "computed.ll", "folded.ll").read()?;
    trial.check("expected.ll", "folded.ll").context("the folder differs from lli")?;
    let unfolded = fs::read_to_string(trial.path("folded.ll"))?.matches(" %r\n").count();
    let is_enough = 100 * (cases - unfolded) >= LEAST_FOLDED_PERCENT * cases;
    ensure!(is_enough, "the folder left {unfolded} of {cases} cases alone");
    Ok(())
}

/// Seeds in a row go through every width.
fn types(seed: u64, rng: &mut Rng) -> Types {
    let place = (seed % WIDTHS.len() as u64) as usize;
    let other = WIDTHS[(place + rng.usize(1..WIDTHS.len())) % WIDTHS.len()];
    let float = if seed.is_multiple_of(2) { Float::Double } else { Float::Float };
    Types { width: WIDTHS[place], other, float }
}

fn draw_cases<'a>(operations: &'a [Operation], rng: &mut Rng) -> Vec<Case<'a>> {
    let mut cases = Vec::new();
    for (index, operation) in operations.iter().enumerate() {
        let domain = operation.domain;
        let draw = |_| [(); 3].map(|()| domain.draw(rng));
        let mut all: Vec<_> = (0..CASES_PER_OPERATION).map(draw).collect();
        all.retain(|&[left, right, _]| domain.allows(left, right));
        all.sort_unstable();
        all.dedup();
        cases.extend(all.into_iter().map(|operands| Case { index, operation, operands }));
    }
    cases
}

impl Domain {
    fn width(self) -> u32 {
        match self {
            Self::Integers(width) | Self::Divisible(width) => width,
            Self::Floats(float) => float as u32,
        }
    }

    fn mask(self) -> u128 {
        u128::MAX >> (128 - self.width())
    }

    /// The bits of an operand, most often near an edge.
    fn draw(self, rng: &mut Rng) -> u128 {
        let width = self.width();
        let centre = match (self, rng.u8(..6)) {
            (_, 0) => rng.u128(..),
            (Self::Floats(Float::Float), _) => (notable_float(rng) as f32).to_bits().into(),
            (Self::Floats(Float::Double), _) => notable_float(rng).to_bits().into(),
            (_, 1) => 0,
            (_, 2) => 1 << (width - 1),
            (_, 3) => 1 << rng.u32(..width),
            _ => rng.u32(..=width).into(),
        };
        centre.wrapping_add_signed([0, 0, 1, -1][rng.usize(..4)]) & self.mask()
    }

    fn allows(self, left: u128, right: u128) -> bool {
        let overflows = left == 1 << (self.width() - 1) && right == self.mask();
        !matches!(self, Self::Divisible(_)) || right != 0 && !overflows
    }
}

fn notable_float(rng: &mut Rng) -> f64 {
    let magnitude = match rng.u8(..4) {
        0 => [0.0, f64::INFINITY, f64::NAN, f64::MIN_POSITIVE, f32::MIN_POSITIVE.into()]
            [rng.usize(..5)],
        1 => 2_f64.powi(WIDTHS[rng.usize(..WIDTHS.len())] as i32 - rng.i32(0..2)),
        _ => f64::from(rng.u8(..40)) / 4.0,
    };
    if rng.bool() { magnitude } else { -magnitude }
}

/// A program that prints a line for each case: whether it is poison, and its bits.
fn native_module(operations: &[Operation], cases: &[Case]) -> String {
    let mut text = String::from(HARNESS);
    for (index, operation) in operations.iter().enumerate() {
        let Operation { code, poison, result_width, .. } = operation;
        let parameters = arguments(operation, ["%a", "%b", "%c"]);
        let widen = if *result_width == 128 { "bitcast" } else { "zext" };
        _ = write!(
            text,
            "define i1 @poison{index}({parameters}) {{\n{poison}\nret i1 %poison\n}}\n\
             define void @run{index}({parameters}) {{\n{code}\n\
             %poison = call i1 @poison{index}({parameters})\n\
             %value = {widen} i{result_width} %r to i128\n\
             call void @show(i1 %poison, i128 %value)\nret void\n}}\n"
        );
    }
    text += "define i32 @main() {\n";
    for Case { index, operation, operands } in cases {
        _ = writeln!(text, "call void @run{index}({})", arguments(operation, *operands));
    }
    text + "ret i32 0\n}\n"
}

fn arguments(operation: &Operation, values: [impl std::fmt::Display; 3]) -> String {
    values.map(|value| format!("i{} {value}", operation.domain.width())).join(", ")
}

/// The constant that a line of the native program stands for.
fn constant(line: &str) -> Result<String> {
    let (poison, bits) = line.split_once(' ').context("native.ll prints an odd line")?;
    Ok(if poison == "1" { "poison".into() } else { u128::from_str_radix(bits, 16)?.to_string() })
}

impl Case<'_> {
    /// The operation's code, on constants.
    fn code(&self) -> String {
        let mut code = String::new();
        for piece in self.operation.code.split_inclusive([' ', ',', ')', '\n']) {
            let word = piece.trim_end_matches([' ', ',', ')', '\n']);
            code += &match ["%a", "%b", "%c"].iter().position(|&name| name == word) {
                Some(place) => piece.replace(word, &self.operands[place].to_string()),
                None => piece.to_owned(),
            };
        }
        code
    }

    fn function(&self, code: &str, result: &str) -> String {
        let Operation { name, result_width, .. } = self.operation;
        let name = format!("{name} ({})", arguments(self.operation, self.operands));
        format!(
            "define i{result_width} @\"{name}\"() {{\n{code}\nret i{result_width} {result}\n}}\n"
        )
    }
}
