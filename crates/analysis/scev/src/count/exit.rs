//! The count of one exiting block: the earliest iteration on which one of its tests fails.

use gyre_conditions::{Conditions, Fact};
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Block, Int, Op, Position, Value};
use gyre_loopinfo::{Loop, LoopView};
use smallvec::SmallVec;

use super::ExitCount;
use super::comparison::TestContext;
use crate::proof::{Claim, Premises};
use crate::{ProgramPoint, Scev, Term};

/// Whether `block` compares what the loop has just loaded or called for, and no induction variable.
/// Most exits without a count are of this kind, and it saves looking at what leads to them.
fn tests_fresh_data(view: LoopView, block: Block) -> bool {
    let function = view.function;
    let is_fresh = |mut value: Value| {
        if let Some((Op::Cast(_), &[source])) = function.as_op(value) {
            value = source;
        }
        function.as_inst(value).is_some_and(|inst| match function.op(inst) {
            _ if view.is_invariant(value) => false,
            Op::Call(_) => function.intrinsic(inst).is_none(),
            op => matches!(op, Op::Load(_) | Op::Invoke(_)),
        })
    };
    let Some(&condition) = function.operands(function.terminator(block)).first() else {
        return false;
    };
    match function.as_op(condition) {
        Some((Op::ICmp(_), &[left, right])) => {
            is_fresh(left) && (view.is_invariant(right) || is_fresh(right))
        }
        _ => is_fresh(condition),
    }
}

impl Scev<'_> {
    pub(super) fn count_exit(&mut self, id: Loop, block: Block) -> ExitCount {
        let (function, view) = (self.function, self.view(id));
        let stays = |edge| view.contains(function.target(edge)) || self.is_never_taken(edge);
        if function.constant_edge(block).is_some_and(stays) || function.edges_from(block).all(stays)
        {
            return ExitCount::Never;
        } else if !self.dominators.dominates(block, self.common_latch(id)) {
            return ExitCount::Unknown;
        } else if tests_fresh_data(view, block) {
            return self.simulate(id, block).map_or(ExitCount::Unknown, ExitCount::Exactly);
        }
        let (conditions, first) = self.exit_tests(id, block);
        match self.count_tests(id, &conditions, first, Some(block)) {
            count @ (ExitCount::Exactly(_) | ExitCount::Never) => count,
            count => self.simulate(id, block).map_or(count, ExitCount::Exactly),
        }
    }

    /// What holds when `block` goes on in the loop, and the position of the first of its own tests.
    pub(super) fn exit_tests(&self, id: Loop, block: Block) -> (Conditions, usize) {
        let (view, mut collector) = (self.view(id), self.collector());
        collector.path(view.header(), block);
        let first = collector.begin_group();
        let stays = |edge| view.contains(self.function.target(edge)) || self.is_never_taken(edge);
        collector.any_edge(block, stays);
        (collector.finish(), first)
    }

    /// Counts the tests from `first` on, which are those of `block` if that is given.
    fn count_tests(
        &mut self,
        id: Loop,
        conditions: &Conditions,
        first: usize,
        block: Option<Block>,
    ) -> ExitCount {
        let counts = self.count_each_test(id, conditions, first, block);
        self.earliest(counts.into_iter().chain(conditions.is_partial.then_some(ExitCount::Unknown)))
    }

    pub(super) fn count_each_test(
        &mut self,
        id: Loop,
        conditions: &Conditions,
        first: usize,
        block: Option<Block>,
    ) -> SmallVec<[ExitCount; 2]> {
        let tests = &conditions.facts[first..];
        let is_alone = block.is_some() && tests.len() == 1 && !conditions.is_partial;
        let mut counts = SmallVec::<[ExitCount; 2]>::new();
        for (position, test) in (first..).zip(tests) {
            let context = TestContext {
                id,
                conditions: &conditions.prefix(position),
                is_alone,
                assumed: &[],
            };
            counts.push(self.count_test(test, context));
        }
        if counts.len() > 1 && counts.iter().any(|count| count.exact().is_none()) {
            self.count_again(id, conditions, first, &mut counts);
        }
        for (position, count) in (first..).zip(&mut counts) {
            if position > 0
                && count.exact().is_none()
                && block.is_some_and(|block| self.is_implied(conditions, position, block))
            {
                *count = ExitCount::Never;
            }
        }
        counts
    }

    /// One test often keeps another's induction variable from wrapping, as in `!carry && i < n`.
    fn count_again(
        &mut self,
        id: Loop,
        conditions: &Conditions,
        first: usize,
        counts: &mut [ExitCount],
    ) {
        let mut assumed = Vec::new();
        for (position, _) in (first..).zip(&*counts).filter(|it| it.1.exact().is_some()) {
            let prefix = conditions.prefix(position);
            if let Some(it) = self.comparison(&conditions.facts[position], id, &prefix) {
                self.add_bounds(
                    Claim::exprs(it.predicate, it.left.expr, it.right.expr),
                    &prefix,
                    &mut assumed,
                );
            }
        }
        for (position, count) in
            (first..).zip(counts).filter(|it| it.1.exact().is_none() && !assumed.is_empty())
        {
            let context = TestContext {
                id,
                conditions: &conditions.prefix(position),
                is_alone: false,
                assumed: &assumed,
            };
            if let again @ ExitCount::Exactly(_) =
                self.count_test(&conditions.facts[position], context)
            {
                *count = again;
            }
        }
    }

    /// Whether a test passes whenever those before it have.
    fn is_implied(&mut self, conditions: &Conditions, position: usize, block: Block) -> bool {
        let claim = self.claim_of(&conditions.facts[position]);
        let Some(claim) = claim.filter(|&claim| self.mentions_recurrence(claim)) else {
            return false;
        };
        let (conditions, point) =
            (&conditions.prefix(position), ProgramPoint::At(Position::End(block)));
        let assumed = self.bounds_of(conditions);
        self.proves_in(claim, conditions, Premises { assumed: &assumed, ..Premises::quick(point) })
    }

    fn mentions_recurrence(&mut self, claim: Claim) -> bool {
        [claim.left, claim.right].into_iter().any(|term| match term {
            Term::Value(value) => self.expr(value).is_some_and(|expr| self.has_recurrence(expr)),
            Term::Expr(_) => false,
        })
    }

    fn count_test(&mut self, test: &Fact, context: TestContext) -> ExitCount {
        if *test == Fact::False {
            return ExitCount::Exactly(self.constant(Int::zero(1)));
        }
        let comparison = self.comparison(test, context.id, context.conditions);
        let count = comparison.and_then(|comparison| self.count_comparison(comparison, context));
        let count = count.or_else(|| self.count_flag(test, context.id));
        let count = count.or_else(|| self.count_settling(test, context.id));
        count.or_else(|| self.count_shrinking(test, context.id)).unwrap_or(ExitCount::Unknown)
    }

    /// A test of a phi that starts as a constant which fails it, or that always becomes one.
    fn count_settling(&mut self, test: &Fact, id: Loop) -> Option<ExitCount> {
        let Fact::CompareConstant(predicate, _, constant) = test else { return None };
        let (function, view, phi) = (self.function, self.view(id), self.tested_phi(test, id)?);
        let is = |passes| {
            move |edge| {
                function
                    .as_int(function.phi_input(phi, edge))
                    .is_some_and(|it| predicate.holds(it, constant) == passes)
            }
        };
        if view.entering_edges().all(is(false)) {
            return Some(ExitCount::Exactly(self.constant(Int::zero(32))));
        }
        let one = view.back_edges().all(is(false)).then(|| self.constant(Int::one(32)))?;
        Some(if view.entering_edges().all(is(true)) {
            ExitCount::Exactly(one)
        } else {
            ExitCount::AtMost(one)
        })
    }

    /// Counts `while (go) { ...; go = i != n; }`, which ends one iteration after `i != n` fails.
    fn count_flag(&mut self, test: &Fact, id: Loop) -> Option<ExitCount> {
        let back_edge = self.tested_phi(test, id).map(|_| self.back_edge(id))?;
        let (_, running) = back_edge.flag.as_ref().filter(|flag| flag.0 == *test)?;
        let first = back_edge.conditions.facts.len();
        if running.facts[first..].contains(test) {
            return None;
        }
        let earlier = self.count_tests(id, running, first, None);
        let mut count = earlier.max()?;
        self.forbid_freezing(count);
        if self.constant_max(id, count).is_all_ones() {
            count = self.resize(count, self.width(count) + 1, Unsigned);
        }
        let count = self.offset(count, 1);
        Some(if earlier.exact().is_some() {
            ExitCount::Exactly(count)
        } else {
            ExitCount::AtMost(count)
        })
    }
}
