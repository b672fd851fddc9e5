//! What every transform must do to every generated program.
//!
//! After each pass the function verifies and its analyses equal fresh ones. The printed output
//! reads back, and refines the input. So that none of this passes idly, the transform must fire on
//! a stated share of the programs, and the interpreter must decide most of those.
//!
//! `GYRE_CASES` and `GYRE_SEED` change how many programs are tried, and which.

use std::cell::Cell;
use std::{env, fmt};

use gyre::{Checks, Document, Options, Pipeline, Settings};
use gyre_generate::{Features, Program, programs, runner};
use gyre_interp::{Budget, Comparison, ModuleSide, NotChecked, Unsupported, Verdict, check_module};
use proptest::prelude::*;

/// What every loop pass is given anyway.
pub(crate) const CANONICAL: &str = "loop-simplify,lcssa";

const CASES: u32 = 1000;

/// Of the programs on which a transform fires, how many must have a run that decides something.
const DECIDED_PERCENT: u32 = 75;

type MakePipeline = Box<dyn Fn(&Options) -> Pipeline>;

/// A module, which a failure prints as it is.
struct Text(String);

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn texts(programs: impl Strategy<Value: ToString> + 'static) -> BoxedStrategy<Text> {
    programs.prop_map(|program| Text(program.to_string())).boxed()
}

pub(crate) struct Property {
    pipeline: MakePipeline,
    options: Options,
    baseline: Pipeline,
    programs: BoxedStrategy<Text>,
    /// If given, the transform has fired only if its output or remarks hold this.
    mark: Option<&'static str>,
    is_idempotent: bool,
    cases: u32,
    budget: Budget,
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    cases: u32,
    fired: u32,
    decided: u32,
}

/// The property of a pipeline, spelled as for `-passes`.
pub(crate) fn passes(text: &'static str) -> Property {
    Property::new(move |options| Pipeline::parse(text, options).unwrap())
}

impl Property {
    pub(crate) fn new(pipeline: impl Fn(&Options) -> Pipeline + 'static) -> Self {
        let (options, baseline) = Default::default();
        let (pipeline, programs) = (Box::new(pipeline), texts(programs(Features::all())));
        Self {
            pipeline,
            options,
            baseline,
            programs,
            mark: None,
            is_idempotent: false,
            cases: CASES,
            budget: Budget::QUICK,
        }
    }

    /// Sets the flags of the passes.
    pub(crate) fn with(mut self, set: impl FnOnce(&mut Options)) -> Self {
        set(&mut self.options);
        self
    }

    /// The transform has fired only if its output differs from that of these passes, without flags.
    pub(crate) fn beyond(self, passes: &str) -> Self {
        Self { baseline: Pipeline::parse(passes, &Options::default()).unwrap(), ..self }
    }

    /// Draws half of the programs from those that the transform is meant for.
    pub(crate) fn favouring(self, favoured: impl Strategy<Value = Program> + 'static) -> Self {
        Self { programs: prop_oneof![self.programs, texts(favoured)].boxed(), ..self }
    }

    /// Draws all programs from these.
    pub(crate) fn on(self, programs: impl Strategy<Value: ToString> + 'static) -> Self {
        Self { programs: texts(programs), ..self }
    }

    /// The transform has fired only if its output or its remarks hold `mark`.
    pub(crate) fn showing(self, mark: &'static str) -> Self {
        Self { mark: Some(mark), ..self }
    }

    /// Tries a fifth of the usual programs, since each takes long to run.
    pub(crate) fn slow(self) -> Self {
        Self { cases: CASES / 5, ..self }
    }

    /// For programs that run long: each gets a few runs of up to `fuel` instructions.
    pub(crate) fn with_fuel(self, fuel: u64) -> Self {
        Self { budget: Budget { runs: 3, exhaustive_bits: 0, fuel, ..Budget::QUICK }, ..self }
    }

    /// A second run must change nothing, though `loop-simplify` may fold a phi before it.
    pub(crate) fn idempotent(self) -> Self {
        Self { is_idempotent: true, ..self }
    }

    /// Panics with the smallest program that breaks the property, or if it fires too seldom.
    pub(crate) fn check(self, least_fired_percent: u32) {
        let cases = setting("GYRE_CASES", self.cases);
        let counts @ Counts { fired, decided, .. } = self.run(cases);
        println!("{counts:?}");
        assert!(fired * 100 >= cases * least_fired_percent, "it fires too seldom: {counts:?}");
        assert!(decided * 100 >= fired * DECIDED_PERCENT, "too few runs decide: {counts:?}");
    }

    /// Tries a tenth of the programs, and does not ask that the transform fires.
    pub(crate) fn check_briefly(self) {
        self.run(setting("GYRE_CASES", CASES).div_ceil(10));
    }

    fn run(self, cases: u32) -> Counts {
        let (pipeline, counts) = ((self.pipeline)(&self.options), Cell::new(Counts::default()));
        let mut runner = runner(setting("GYRE_SEED", 0), cases);
        let result = runner.run(&self.programs, |program| {
            let mut updated = counts.get();
            self.try_program(&pipeline, &program, &mut updated)?;
            counts.set(updated);
            Ok(())
        });
        result.unwrap_or_else(|failure| panic!("{failure}"));
        counts.get()
    }

    fn try_program(
        &self,
        pipeline: &Pipeline,
        program: &Text,
        counts: &mut Counts,
    ) -> Result<(), TestCaseError> {
        let input = Document::parse(program.0.as_str())?;
        let (text, remarks) = optimize_with_remarks(&input, pipeline)?;
        let output = Document::parse(text.as_str())?;
        let is_decided = refines(&input, &output, &self.budget)?;
        if self.is_idempotent {
            let again = optimize(&output, pipeline)?;
            let canonical = optimize(&output, &Pipeline::parse(CANONICAL, &self.options)?)?;
            prop_assert!(again == canonical, "a second run turns\n{text}into\n{again}");
        }
        let has_fired = match self.mark {
            Some(mark) => text.contains(mark) || remarks.contains(mark),
            None => text != optimize(&input, &self.baseline)?,
        };
        counts.cases += 1;
        counts.fired += u32::from(has_fired);
        counts.decided += u32::from(has_fired && is_decided);
        Ok(())
    }
}

pub(crate) fn optimize(input: &Document, pipeline: &Pipeline) -> Result<String, TestCaseError> {
    Ok(optimize_with_remarks(input, pipeline)?.0)
}

fn optimize_with_remarks(
    input: &Document,
    pipeline: &Pipeline,
) -> Result<(String, String), TestCaseError> {
    // Refinement is checked once, on what is printed.
    let checks = Checks { refinement: None, ..Checks::ALL };
    let settings = Settings { checks, remarks_done: Some(".".parse()?), ..Settings::default() };
    let (mut text, mut remarks) = (Vec::new(), Vec::new());
    gyre::optimize(input, pipeline, &settings, Some(&mut text), &mut remarks)?;
    Ok((String::from_utf8(text)?, String::from_utf8(remarks)?))
}

fn reprint(document: &Document) -> Result<String, TestCaseError> {
    Ok(document.to_text(&document.functions()?))
}

/// Whether a function changed and had a decisive run. A difference in any function is an error.
fn refines(input: &Document, output: &Document, budget: &Budget) -> Result<bool, TestCaseError> {
    let [before, after] =
        [&input, &output].map(|it| ModuleSide { module: it.module(), bodies: it });
    let mut is_decided = false;
    for (id, comparison) in check_module(before, after, budget) {
        let global = input.module().global(id);
        let fail = |how: &dyn fmt::Display| {
            let (name, output) = (global.name(), reprint(output)?);
            Err(TestCaseError::fail(format!("@{name}: {how}\nin the output:\n{output}")))
        };
        match comparison {
            Comparison::Removed if !global.linkage.is_discardable() => return fail(&"it is gone"),
            Comparison::Unchanged | Comparison::Removed => {}
            Comparison::Changed(Verdict::NoDifference(_)) => is_decided = true,
            Comparison::Changed(Verdict::NotChecked(
                NotChecked::AlwaysUndefined
                | NotChecked::OutOfFuel
                | NotChecked::ManyBehaviours
                | NotChecked::Unsupported(Unsupported::DroppedBody),
            )) => {}
            Comparison::Changed(Verdict::NotChecked(reason)) => return fail(&reason),
            Comparison::Changed(Verdict::Differs(how)) => return fail(&how),
        }
    }
    Ok(is_decided)
}

fn setting<T: std::str::FromStr>(name: &str, default: T) -> T {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} is not a number"));
    env::var(name).map_or(default, parse)
}
