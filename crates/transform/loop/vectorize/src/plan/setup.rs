//! The code that runs once, before the vector loops: their bound, their lines and the run-time tests.

use gyre_dependence::Condition;
use gyre_edit::{Expander, Part};
use gyre_ir::entity::Entity;
use gyre_ir::{BinaryOp, Op, Position, Type};
use gyre_scev::Expr;
use smallvec::SmallVec;

use super::conflicts::Conflicts;
use super::graph::Recipe;
use super::{Choice, LineId, LiveOut, Planner, Role, Width};
use crate::Refusal;

/// The most instructions that it may take, apart from the tests.
const BUDGET: u32 = 200;
const BUDGET_FOR_EACH_TEST: u32 = 24;
/// What one run-time test costs, with its share of the copy that it guards.
const TEST_COST: u64 = 8;
/// What it costs after the loop to combine the halves of an accumulator. Each step waits for the last.
const COMBINING_COST: u64 = 16;

pub(crate) struct Setup {
    /// The vector loops, widest first.
    pub(crate) widths: SmallVec<[Width; 2]>,
    pub(crate) recipe: gyre_edit::Recipe,
    /// How many iterations they may do in all.
    pub(crate) limit: Part,
    /// How many there are, if the plan has a direct exit.
    pub(crate) trips: Option<Part>,
    /// Whether all run-time conditions hold, if there are any.
    pub(crate) test: Option<Part>,
    pub(crate) conditions: usize,
    /// The start and step of each line that is needed.
    pub(crate) lines: Vec<(LineId, [Part; 2])>,
}

impl Planner<'_, '_, '_> {
    pub(super) fn set_up(
        &mut self,
        conflicts: &Conflicts,
        limit: Expr,
        trips: Option<Expr>,
        widths: SmallVec<[Width; 2]>,
    ) -> Result<Setup, Refusal> {
        let conditions = self.conditions(conflicts, widths[0])?;
        let exact = self.scev.as_constant(limit).and_then(|it| it.to_u64());
        let is_combined = |&it: &_| !matches!(self.plan.carried[it].role, Role::Last | Role::Total);
        let steps = self.plan.carried.keys().filter(is_combined).count() as u64
            * u64::from(widths[0].lanes.ilog2());
        let overhead = TEST_COST * conditions.len() as u64 + COMBINING_COST * steps;
        let is_repaid = |trips: &u64| trips.saturating_mul(self.plan.saving.into()) >= overhead;
        if let Some(trips) = exact.filter(|it| !is_repaid(it) && !self.request.hints.is_forced) {
            return Err(Refusal::TooShort(trips));
        }
        let needed = self.needed_lines();
        let end = Position::Before(self.function.terminator(self.body.preheader));
        let budget = BUDGET + BUDGET_FOR_EACH_TEST * conditions.len() as u32;
        let mut expander = Expander::new(self.scev, end, budget);
        let limit = expander.integer(limit)?;
        let trips = trips.filter(|_| self.plan.direct_exit.is_some());
        let trips = trips.map(|it| expander.integer(it)).transpose()?;
        let mut test = None;
        for &condition in &conditions {
            let holds = expander.condition(condition)?;
            test = Some(match test {
                Some(others) => {
                    expander.operation(Op::Binary(BinaryOp::And), Type::I1, &[others, holds])?
                }
                None => holds,
            });
        }
        let mut lines = Vec::new();
        for id in needed {
            let line = self.plan.lines[id];
            lines.push((id, [expander.integer(line.start)?, expander.integer(line.step)?]));
        }
        Ok(Setup {
            widths,
            recipe: expander.finish(),
            limit,
            trips,
            test,
            conditions: conditions.len(),
            lines,
        })
    }

    fn conditions(
        &mut self,
        conflicts: &Conflicts,
        width: Width,
    ) -> Result<Vec<Condition>, Refusal> {
        let is_forced = self.request.hints.is_forced;
        let mut conditions = self.overlap_tests(conflicts, width.iterations())?;
        for access in &self.nest.accesses {
            self.assumptions.merge(&access.assumptions);
        }
        conditions.extend(self.assumptions.as_slice());
        if let Some(parent) = self.scev.loops.parent(self.body.id) {
            // Those that hold for the whole outer loop come first, and are combined before it.
            conditions.sort_by_cached_key(|it| {
                let exprs = match *it {
                    Condition::Compare(_, a, b) => [a, b, a, b],
                    Condition::NoOverlap(a, b) => [a.start, a.end, b.start, b.end],
                };
                !exprs.into_iter().all(|it| self.scev.is_invariant(it, parent))
            });
        }
        if self.request.must_not_grow && !is_forced && !conditions.is_empty() {
            return Err(Refusal::Grows);
        }
        Ok(conditions)
    }

    fn needed_lines(&self) -> Vec<LineId> {
        let plan = &self.plan;
        let mut lines: Vec<LineId> = plan.inductions.iter().map(|it| it.1).collect();
        lines.extend(plan.order.iter().filter_map(|&it| match plan.graph[it].recipe {
            Recipe::Counter(line) => Some(line),
            Recipe::Load(transfer) | Recipe::Store(transfer) => plan.transfers[transfer].line,
            _ => None,
        }));
        lines.extend(plan.carried.keys().filter_map(|it| match plan.carried[it].role {
            Role::Chosen(_, Choice::Line(line)) => Some(line),
            _ => None,
        }));
        lines.extend(plan.sunk_stores.iter().filter_map(|it| plan.transfers[it.0].line));
        let exit_inputs = plan.direct_exit.iter().flat_map(|it| &it.inputs).map(|it| it.1);
        let live_outs = exit_inputs.chain(plan.sunk_stores.iter().map(|it| it.1));
        lines.extend(
            live_outs.filter_map(|it| if let LiveOut::Line(line) = it { Some(line) } else { None }),
        );
        lines.sort_unstable_by_key(|it| it.index());
        lines.dedup();
        lines
    }
}
