//! The run-time tests for accesses that may overlap: of one distance, or of two whole ranges.

use gyre_dependence::{Access, Assumptions, Condition, Nest, Span};
use gyre_ir::IntPredicate::Ugt;
use gyre_scev::{Expr, Scev};

use super::Planner;
use super::conflicts::Conflicts;
use super::read_ahead::root;
use crate::Refusal;

/// A larger loop around this one is not analysed to move tests out of it.
const OUTER_BLOCKS: usize = 24;

impl Planner<'_, '_, '_> {
    /// The conditions under which `iterations` may run side by side.
    pub(super) fn overlap_tests(
        &mut self,
        conflicts: &Conflicts,
        iterations: u32,
    ) -> Result<Vec<Condition>, Refusal> {
        let mut windows: Vec<([Expr; 2], i64, i64)> = Vec::new();
        for &([from, to], pair) in &conflicts.gaps {
            let (low, high) = pair.forbidden(pair.nearest, i64::from(iterations) - 1);
            // Windows on either side of zero stay apart, so that an update in place passes both tests.
            let mut joins = |parts, low: i64, high: i64| {
                let is_near = |it: &&mut ([Expr; 2], i64, i64)| {
                    it.0 == parts && low <= it.2 + 1 && it.1 <= high + 1
                };
                windows
                    .iter_mut()
                    .find(is_near)
                    .map(|it| (it.1, it.2) = (it.1.min(low), it.2.max(high)))
            };
            if joins([from, to], low, high).or_else(|| joins([to, from], -high, -low)).is_none() {
                windows.push(([from, to], low, high));
            }
            if windows.len() > self.most_tests() {
                return Err(Refusal::TooManyChecks(self.request.options.most_checks));
            }
        }
        let mut tests = Vec::new();
        for ([from, to], low, high) in windows {
            let gap = self.scev.sub(to, from);
            let is_too_wide = (high - low) >> self.scev.width(gap).min(63) != 0;
            let size = self.scev.constant_like(gap, if is_too_wide { -1 } else { high - low });
            tests.push(Condition::Compare(Ugt, self.scev.offset(gap, -low), size));
        }
        let mut assumptions = Assumptions::default();
        let hoisted = self.outer_nest(&conflicts.apart).and_then(|outer| {
            range_tests(self.scev, &outer, &conflicts.apart, &mut assumptions).ok()
        });
        tests.extend(match hoisted {
            Some(hoisted) => {
                self.assumptions.merge(&assumptions);
                hoisted
            }
            None => range_tests(self.scev, &self.nest, &conflicts.apart, &mut self.assumptions)?,
        });
        if tests.len() > self.most_tests() {
            return Err(Refusal::TooManyChecks(self.request.options.most_checks));
        }
        Ok(tests)
    }

    fn most_tests(&self) -> usize {
        self.request.options.most_checks as usize * if self.request.hints.is_forced { 8 } else { 1 }
    }

    /// The same accesses in the loop around this one, so that their ranges are tested once for all its
    /// iterations. The rows of one matrix would fail such a test, so each pair must be of two objects.
    fn outer_nest(&mut self, pairs: &[(usize, usize)]) -> Option<Nest> {
        let (function, loops, own) = (self.function, self.scev.loops, &self.nest.accesses);
        let parent = loops
            .parent(self.body.id)
            .filter(|&it| loops.blocks(it).nth(OUTER_BLOCKS).is_none())?;
        let mut object =
            |it: usize| Some(root(function, self.scev.pointer_base(own[it].pointer, parent)?));
        let are_unrelated =
            |&(a, b): &(usize, usize)| object(a).zip(object(b)).is_some_and(|it| it.0 != it.1);
        if pairs.is_empty() || self.plan.guesses_stride || !pairs.iter().all(are_unrelated) {
            return None;
        }
        // A loose bound on the outer loop would make the ranges meet.
        self.scev.counts(parent).total.exact()?;
        let mut outer = Nest::new(self.scev, parent).ok()?;
        let same = |it: &Access| outer.accesses.iter().find(|other| other.inst == it.inst).cloned();
        outer.accesses = own.iter().map(same).collect::<Option<_>>()?;
        Some(outer)
    }
}

/// The conditions under which each pair of the nest's accesses covers disjoint ranges.
fn range_tests(
    scev: &mut Scev,
    nest: &Nest,
    pairs: &[(usize, usize)],
    assumptions: &mut Assumptions,
) -> Result<Vec<Condition>, Refusal> {
    let (function, mut spans, mut apart) = (scev.function, Vec::new(), Vec::new());
    let mut span_of = vec![None; nest.accesses.len()];
    for &(first, second) in pairs {
        let [a, b] = [first, second].map(|it| {
            span_of[it] = span_of[it].or_else(|| {
                let span = nest.address_range(scev, &nest.accesses[it], assumptions)?;
                Some(join_span(scev, &mut spans, span, nest.accesses[it].is_write))
            });
            span_of[it]
        });
        let insts = [first, second].map(|it| nest.accesses[it].inst);
        let types = [first, second].map(|it| function.ty(nest.accesses[it].pointer));
        let can_differ =
            |&(a, b): &(usize, usize)| types[0] == types[1] && spans[a].0.start != spans[b].0.start;
        let (a, b) = a.zip(b).filter(can_differ).ok_or(Refusal::MayOverlap(insts))?;
        apart.push((a.min(b), a.max(b)));
    }
    apart.sort_unstable();
    apart.dedup();
    Ok(apart.into_iter().map(|(a, b)| Condition::NoOverlap(spans[a].0, spans[b].0)).collect())
}

/// Which of `spans` comes to cover `own`. Reads that lie close together share one, and so do writes.
fn join_span(scev: &mut Scev, spans: &mut Vec<(Span, bool)>, own: Span, is_write: bool) -> usize {
    for (at, (span, writes)) in spans.iter_mut().enumerate() {
        if *writes != is_write || scev.width(span.start) != scev.width(own.start) {
            continue;
        }
        let [below, above] = [(own.start, span.start), (own.end, span.end)].map(|(own, other)| {
            let distance = scev.sub(own, other);
            scev.as_constant(distance)?.to_i64().filter(|it| it.unsigned_abs() <= 256)
        });
        if let (Some(below), Some(above)) = (below, above) {
            span.start = if below < 0 { own.start } else { span.start };
            span.end = if above > 0 { own.end } else { span.end };
            return at;
        }
    }
    spans.push((own, is_write));
    spans.len() - 1
}
