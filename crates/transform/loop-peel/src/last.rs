//! Peels the last iteration, for comparisons such as `i == n - 1` that only it decides otherwise.
//!
//! The loop is split before that iteration, and the second half, which runs once, is unwound.

use std::cmp::Ordering;

use gyre_edit::{Edit, Editor, Expander, Part, Recipe};
use gyre_ir::{Constant, Edge, Flags, IntPredicate, Op, Position, Type};
use gyre_loop_copy::{Exits, Rest, Split, Subject, split, unwind};
use gyre_loopinfo::Loop;
use gyre_scev::{Claim, Expr, Scev, Term};

use crate::comparison::Comparison;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    recipe: Recipe,
    /// The number of the last iteration.
    count: Part,
    /// The latch's back edge.
    stay: Edge,
    /// Each comparison with its outcome before the last iteration.
    settled: Vec<(Comparison, bool)>,
}

pub(crate) fn plan(
    scev: &mut Scev,
    subject: &Subject,
    exits: &Exits,
    comparisons: impl Iterator<Item = Comparison>,
    budget: u32,
) -> Option<Plan> {
    let latch = exits.from(subject.latch())?;
    let (count, stay) = (latch.count.exact()?, latch.stay?);
    let settle = |it: Comparison| outcome_before(scev, subject.id, &it, count).map(|was| (it, was));
    let settled: Vec<_> = comparisons.filter_map(settle).collect();
    settled.first()?;
    let position = Position::Before(scev.function.terminator(subject.entering.from));
    let mut expander = Expander::new(scev, position, budget);
    let count = expander.integer(count).ok()?;
    Some(Plan { recipe: expander.finish(), count, stay, settled })
}

/// The outcome on every iteration before number `count`, if that one has the other.
fn outcome_before(scev: &mut Scev, id: Loop, comparison: &Comparison, count: Expr) -> Option<bool> {
    let Comparison { predicate, counter, bound, ref step, .. } = *comparison;
    // An odd step visits every value before any twice, so only the last iteration sees `last`.
    let is_distinct = step.bit(0) && scev.width(count) <= step.width();
    let last = scev.at_iteration(counter, id, count).filter(|_| is_distinct)?;
    let overshoot = scev.sub(last, bound);
    let at_last = match scev.as_constant(overshoot)? {
        overshoot if overshoot.is_zero() => Ordering::Equal,
        overshoot if overshoot == step => comparison.heading(),
        _ => return None,
    };
    let Some(reading) = predicate.signedness() else {
        return at_last.is_eq().then(|| !predicate.accepts(at_last));
    };
    let [counter, bound] = comparison.operands(scev.function).map(Term::Value);
    let short_of_last = |strictly| Claim {
        predicate: comparison.reached(reading, strictly),
        left: Term::Expr(last),
        right: counter,
    };
    let (before, place) = (!predicate.accepts(at_last), comparison.place());
    let claim = Claim { predicate, left: counter, right: bound };
    let claim = if before { claim } else { claim.inverse() };
    let is_proven = scev.proves(short_of_last(false), place)
        && scev.proves_assuming(claim, place, Some(short_of_last(true)))
        && !scev.proves(claim, place);
    is_proven.then_some(before)
}

impl Plan {
    /// Returns the loop that runs the other iterations.
    pub(crate) fn apply(&self, editor: &mut Editor, subject: &Subject) -> Option<Loop> {
        let [length] = editor.follow(&self.recipe, [&self.count]);
        let zero = editor.constant(Constant::zero(editor.function().ty(length)));
        let (before, op) =
            (editor.function().terminator(subject.entering.from), Op::ICmp(IntPredicate::Ne));
        let enters = editor.compute(before, op, Flags::empty(), Type::I1, &[length, zero]);
        let at = Split { stay: self.stay, enters, length, finishes: None, suffix: ".early" };
        let halves = split(editor, subject, at, |reshape, copies| {
            for (comparison, outcome) in &self.settled {
                let value = copies.value(comparison.value(reshape, *outcome));
                let function = reshape.function();
                let copy = function.as_inst(copies.value(comparison.inst.value()));
                let block = copies.block(function.block_of(comparison.inst));
                // The cloner may have found a simpler equal, which has other users.
                let is_own = |&copy: &_| {
                    function.op(copy) == function.op(comparison.inst)
                        && Some(function.block_of(copy)) == block
                        && copy.value() != value
                };
                if let Some(copy) = copy.filter(is_own) {
                    reshape.replace_all_uses(copy.value(), value);
                }
            }
        });
        if let Some(last) = halves.back.and_then(|id| Subject::of(editor.view(id)).ok()) {
            let exits = Exits::bounded_by(editor.view(last.id), self.stay.from, 0);
            unwind(editor, &last, &exits, 1, Rest::Unreachable);
        }
        halves.front.filter(|&id| editor.loops().exists(id))
    }
}
