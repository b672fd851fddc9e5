//! The count of one exiting block: the earliest iteration on which one of its tests fails.

use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Block, Int, Op, Position, Value};
use gyre_loopinfo::{Loop, LoopView};
use smallvec::SmallVec;

use super::ExitCount;
use super::comparison::Counting;
use crate::conditions::{Knowledge, Test};
use crate::proof::{Claim, Ground};
use crate::{Place, Scev, Term};

/// Whether `block` compares what the loop has just loaded or called for, and no counter. Most exits
/// without a count are of this kind, and it saves looking at what leads to them.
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
        let mut learner = self.learner();
        learner.way_down(view.header(), block);
        let first = learner.mark();
        learner.any_edge(block, stays);
        match self.count_tests(id, &learner.knowledge, first, Some(block)) {
            count @ (ExitCount::Exactly(_) | ExitCount::Never) => count,
            count => self.simulate(id, block).map_or(count, ExitCount::Exactly),
        }
    }

    /// Counts the tests from `first` on, which are those of `block` if that is given.
    fn count_tests(
        &mut self,
        id: Loop,
        knowledge: &Knowledge,
        first: usize,
        block: Option<Block>,
    ) -> ExitCount {
        let tests = &knowledge.tests[first..];
        let is_alone = block.is_some() && tests.len() == 1 && !knowledge.is_partial;
        let mut counts = SmallVec::<[ExitCount; 2]>::new();
        for (position, test) in (first..).zip(tests) {
            let counting =
                Counting { id, knowledge: &knowledge.prefix(position), is_alone, assumed: &[] };
            counts.push(self.count_test(test, counting));
        }
        if counts.len() > 1 && counts.iter().any(|count| count.exact().is_none()) {
            self.count_again(id, knowledge, first, &mut counts);
        }
        for (position, count) in (first..).zip(&mut counts) {
            if position > 0
                && count.exact().is_none()
                && block.is_some_and(|block| self.is_implied(knowledge, position, block))
            {
                *count = ExitCount::Never;
            }
        }
        self.earliest(counts.into_iter().chain(knowledge.is_partial.then_some(ExitCount::Unknown)))
    }

    /// One test often keeps another's counter from wrapping, as in `!carry && i < n`.
    fn count_again(
        &mut self,
        id: Loop,
        knowledge: &Knowledge,
        first: usize,
        counts: &mut [ExitCount],
    ) {
        let mut assumed = Vec::new();
        for (position, _) in (first..).zip(&*counts).filter(|it| it.1.exact().is_some()) {
            let prefix = knowledge.prefix(position);
            if let Some(it) = self.comparison(&knowledge.tests[position], id, &prefix) {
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
            let counting = Counting {
                id,
                knowledge: &knowledge.prefix(position),
                is_alone: false,
                assumed: &assumed,
            };
            if let again @ ExitCount::Exactly(_) =
                self.count_test(&knowledge.tests[position], counting)
            {
                *count = again;
            }
        }
    }

    /// Whether a test passes whenever those before it have.
    fn is_implied(&mut self, knowledge: &Knowledge, position: usize, block: Block) -> bool {
        let claim = self.claim_of(&knowledge.tests[position]);
        let Some(claim) = claim.filter(|&claim| self.mentions_recurrence(claim)) else {
            return false;
        };
        let (knowledge, place) = (&knowledge.prefix(position), Place::At(Position::End(block)));
        let assumed = self.bounds_of(knowledge);
        self.proves_in(claim, knowledge, Ground { assumed: &assumed, ..Ground::quick(place) })
    }

    fn mentions_recurrence(&mut self, claim: Claim) -> bool {
        [claim.left, claim.right].into_iter().any(|term| match term {
            Term::Value(value) => self.expr(value).is_some_and(|expr| self.has_recurrence(expr)),
            Term::Expr(_) => false,
        })
    }

    fn count_test(&mut self, test: &Test, counting: Counting) -> ExitCount {
        if *test == Test::False {
            return ExitCount::Exactly(self.constant(Int::zero(1)));
        }
        let comparison = self.comparison(test, counting.id, counting.knowledge);
        let count = comparison.and_then(|comparison| self.count_comparison(comparison, counting));
        let count = count.or_else(|| self.count_flag(test, counting.id));
        let count = count.or_else(|| self.count_settling(test, counting.id));
        count.or_else(|| self.count_shrinking(test, counting.id)).unwrap_or(ExitCount::Unknown)
    }

    /// A test of a phi that starts as a constant which fails it, or that always becomes one.
    fn count_settling(&mut self, test: &Test, id: Loop) -> Option<ExitCount> {
        let Test::CompareConstant(predicate, _, constant) = test else { return None };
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

    /// A flag fails one iteration after the tests that keep it clear do.
    fn count_flag(&mut self, test: &Test, id: Loop) -> Option<ExitCount> {
        let back_edge = self.tested_phi(test, id).map(|_| self.back_edge(id))?;
        let (_, running) = back_edge.flag.as_ref().filter(|flag| flag.0 == *test)?;
        let first = back_edge.knowledge.tests.len();
        (!running.tests[first..].contains(test)).then_some(())?;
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
