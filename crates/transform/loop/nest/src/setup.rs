//! What runs before a new nest: its invariants, and the test of what it assumes.

use gyre_dependence::Assumptions;
use gyre_edit::{Editor, Expander, Part, Recipe, RuntimeTest};
use gyre_ir::IntPredicate::{Uge, Ult};
use gyre_ir::hash::Map;
use gyre_ir::{Int, Position, Value};
use gyre_scev::{Expr, Scev};

use crate::model::Dimension;
use crate::refusal::Refusal;

const BUDGET: u32 = 600;

/// Invariants that new loops need, and the test under which those loops run.
pub(crate) struct Setup {
    test: RuntimeTest,
    recipe: Recipe,
    exprs: Vec<Expr>,
    parts: Vec<Part>,
}

impl Setup {
    /// Plans for the preheader of the first of `dimensions`, each of which runs at least so often.
    pub(crate) fn plan(
        scev: &mut Scev,
        dimensions: &[(&Dimension, u32)],
        mut assumptions: Assumptions,
        mut exprs: Vec<Expr>,
    ) -> Result<Self, Refusal> {
        for &(dimension, least) in dimensions {
            exprs.extend(dimension.counters.iter().map(|it| it.step).chain([dimension.last]));
            let [least, most] =
                [u64::from(least) - 1, 1 << 62].map(|it| scev.constant(Int::new(64, it)));
            assumptions.require(scev, Ult, dimension.last, most).ok_or(Refusal::Uncounted)?;
            if !scev.is_zero(least) {
                assumptions.require(scev, Uge, dimension.last, least).ok_or(Refusal::NoGain)?;
            }
        }
        let first = dimensions[0].0.canonical;
        let test = RuntimeTest::plan(scev, first.id, assumptions.as_slice(), BUDGET)?;
        let end = Position::Before(scev.function.terminator(first.preheader));
        let mut expander = Expander::new(scev, end, BUDGET);
        let parts = exprs.iter().map(|&it| expander.integer(it)).collect::<Result<_, _>>()?;
        Ok(Self { test, recipe: expander.finish(), exprs, parts })
    }

    /// Inserts it. Returns the outcome of the test, and the value of each expression.
    pub(crate) fn emit(&self, editor: &mut Editor) -> (Value, Map<Expr, Value>) {
        let values = editor.expand_all(&self.recipe, &self.parts);
        (self.test.emit(editor), self.exprs.iter().copied().zip(values).collect())
    }
}
