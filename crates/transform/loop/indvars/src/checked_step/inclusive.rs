//! The test for the end of an inclusive range, which comes before its checked step.
//!
//! ```text
//!   x = select (i < n), i + 1, i
//!   br (i < n && ...), step, exit
//!   step: next = x + gap
//!   br (next >= x && next <= n), loop, exit
//! ```
//!
//! Past the first test, the second is `i + gap < n` in true integers. That implies the first, which
//! can go if both leave to the same place and nothing happens between them.

use gyre_conditions::{Collector, Conditions, Fact};
use gyre_edit::{Edit, Editor};
use gyre_fold::is_never_poison;
use gyre_ir::{Constant, Edge, Function, Int, IntPredicate, Value};
use gyre_loopinfo::{CanonicalLoop, LoopView};
use gyre_scev::{Expr, Scev};

use super::DoubleTest;
use crate::exits::ExitTest;

/// Over how many blocks the test may be spread.
const MOST_TESTS: usize = 2;

/// An exit that is passed only if `counter` is below the last value that the step's test allows.
pub(super) struct EndTest {
    /// It, and any exits between it and the step.
    tests: Vec<ExitTest>,
    pub(super) counter: Value,
    /// What holds once it is passed.
    pub(super) passed: Conditions,
    /// Whether the step's test can stand for it.
    is_redundant: bool,
}

impl EndTest {
    /// The one that leads to the block of `double`, alone or through a few more exit tests.
    pub(super) fn before(
        scev: &mut Scev,
        canonical: CanonicalLoop,
        double: DoubleTest,
    ) -> Option<Self> {
        let (function, view) = (scev.function, scev.view(canonical.id));
        let (mut tests, mut block) = (Vec::new(), function.block_of(double.test.branch));
        while tests.len() < MOST_TESTS {
            let &[edge] = function.edges_into(block) else { break };
            tests.insert(0, ExitTest::of(view, edge.from).filter(|it| !view.contains(it.exit))?);
            if let Some(found) = Self::of(scev, view, &tests, double) {
                return Some(found);
            }
            block = edge.from;
        }
        None
    }

    fn of(scev: &mut Scev, view: LoopView, tests: &[ExitTest], double: DoubleTest) -> Option<Self> {
        let function = scev.function;
        let mut collector = Collector::new(function, scev.dominators, scev.loops);
        for test in tests {
            collector.condition(test.condition, test.stays_if);
        }
        let passed = collector.finish();
        let (first, others) = passed.facts.split_first()?;
        let (counter, predicate, end) = match *first {
            Fact::Compare(predicate, left, right) if view.is_invariant(left) => {
                (right, predicate.swapped(), scev.expr(left)?)
            }
            Fact::Compare(predicate, left, right) => (left, predicate, scev.expr(right)?),
            Fact::CompareConstant(predicate, left, ref end) => {
                (left, predicate, scev.constant(end.clone()))
            }
            _ => return None,
        };
        if predicate != IntPredicate::Ult.with_signedness(double.signedness)
            || end != last_allowed(scev, double)?
        {
            return None;
        }
        let base = scev.expr(counter)?;
        // Flags can make the bound poison where an equal end is not.
        let tests_bound = matches!(*first, Fact::Compare(_, left, right) if [left, right].contains(&double.bound));
        let is_redundant = !passed.is_partial
            && (tests_bound || is_never_poison(function, double.bound))
            && leave_alike(function, tests, double.test)
            && others.iter().all(|fact| {
                comparison_of(scev, fact, &passed)
                    .is_some_and(|it| follows(scev, it, (predicate, base, end)))
            });
        Some(Self { tests: tests.to_vec(), counter, passed, is_redundant })
    }

    /// Removes it if it is redundant. Returns the last value of the range.
    pub(super) fn apply(
        &self,
        editor: &mut Editor,
        double: DoubleTest,
        old: &mut Vec<Value>,
    ) -> Value {
        for test in self.tests.iter().filter(|_| self.is_redundant) {
            let stays = editor.constant(Constant::bool(test.stays_if));
            old.push(test.set(editor, stays));
        }
        match editor.function().as_int(double.bound).filter(|_| double.is_strict) {
            Some(bound) => editor.constant(Constant::int(bound.sub(&Int::one(bound.width())))),
            None => double.bound,
        }
    }
}

/// The `n` for which the bound of `double` is `next <= n`.
fn last_allowed(scev: &mut Scev, double: DoubleTest) -> Option<Expr> {
    let bound = scev.expr(double.bound)?;
    if !double.is_strict {
        return Some(bound);
    }
    let constant = scev.function.as_int(double.bound)?;
    (*constant != Int::min_value(constant.width(), double.signedness))
        .then(|| scev.offset(bound, -1))
}

/// A predicate with its two sides.
type Relation = (IntPredicate, Expr, Expr);

fn comparison_of(scev: &mut Scev, fact: &Fact, passed: &Conditions) -> Option<Relation> {
    let expr = |scev: &mut Scev, value| scev.expr(passed.resolve(scev.function, value));
    match *fact {
        Fact::Compare(predicate, left, right) => {
            Some((predicate, expr(scev, left)?, expr(scev, right)?))
        }
        Fact::CompareConstant(predicate, left, ref right) => {
            Some((predicate, expr(scev, left)?, scev.constant(right.clone())))
        }
        _ => None,
    }
}

/// Whether `relation` holds of constants, or is another way to say `counter < end`.
fn follows(scev: &mut Scev, relation: Relation, (below, counter, end): Relation) -> bool {
    let (predicate, left, right) = relation;
    if let (Some(left), Some(right)) = (scev.as_constant(left), scev.as_constant(right)) {
        return predicate.holds(left, right);
    }
    let signedness = below.signedness().expect("it is an ordering");
    let (next, beyond) = (scev.offset(counter, 1), scev.offset(end, 1));
    let has_room =
        scev.as_constant(end).is_some_and(|it| *it != Int::max_value(it.width(), signedness));
    [relation, (predicate.swapped(), right, left)].into_iter().any(|it| {
        it == (IntPredicate::Ule.with_signedness(signedness), next, end)
            || has_room && it == (below, next, beyond)
    })
}

/// Whether leaving by `last` is the same as leaving by any of `earlier`, which lead straight to it.
fn leave_alike(function: &Function, earlier: &[ExitTest], last: ExitTest) -> bool {
    let edge = |it: ExitTest| Edge::new(function.block_of(it.branch), usize::from(it.stays_if));
    let is_alike = |&test: &ExitTest| {
        let input = |phi, test| function.phi_input(phi, edge(test));
        test.exit == last.exit
            && function.phis(last.exit).all(|phi| input(phi, test) == input(phi, last))
    };
    let is_harmless = |&test: &ExitTest| {
        let mut insts = function.insts(edge(test).from);
        insts.all(|it| it == test.branch || function.effects(it).is_empty())
    };
    earlier.iter().all(is_alike) && earlier[1..].iter().chain([&last]).all(is_harmless)
}
