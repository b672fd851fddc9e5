//! Peels the last iteration, for comparisons such as `i == n - 1` that only it decides otherwise.
//!
//! The loop is split before that iteration, and the second half, which runs once, is fully unrolled.

use std::cmp::Ordering;

use gyre_edit::{Copies, Edit, Editor, Expander, Part, Recipe, Reshape};
use gyre_ir::{Constant, Edge, Flags, IntPredicate, Op, Position, Signedness, Type};
use gyre_loop_copy::{
    CopyableLoop, ExitWeights, Exits, Guard, Rest, Split, TripCounter, peel_iterations, split,
};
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
    settled: Vec<Settled>,
}

#[derive(Clone, Debug)]
struct Settled {
    comparison: Comparison,
    /// Its outcome on every iteration but the last.
    before: bool,
    /// Its outcome on the last, if that is sure even when there is no other.
    at_last: Option<bool>,
}

pub(crate) fn plan(
    scev: &mut Scev,
    copyable: &CopyableLoop,
    exits: &Exits,
    comparisons: impl Iterator<Item = Comparison>,
    budget: u32,
) -> Option<Plan> {
    let latch = exits.from(copyable.latch)?;
    let (count, stay) = (latch.count.exact()?, latch.stay?);
    let settled: Vec<_> =
        comparisons.filter_map(|it| settle(scev, copyable.id, it, count)).collect();
    settled.first()?;
    let position = Position::Before(scev.function.terminator(copyable.preheader));
    let mut expander = Expander::new(scev, position, budget);
    let count = expander.integer(count).ok()?;
    Some(Plan { recipe: expander.finish(), count, stay, settled })
}

/// Finds the outcome on every iteration before number `count`, if that one should have the other.
fn settle(scev: &mut Scev, id: Loop, comparison: Comparison, count: Expr) -> Option<Settled> {
    let Comparison { predicate, iv, bound, ref step, .. } = comparison;
    // An odd step visits every value before any twice, so only the last iteration sees `last`.
    let is_distinct = step.bit(0) && scev.width(count) <= step.width();
    let last = scev.at_iteration(iv, id, count).filter(|_| is_distinct)?;
    let overshoot = scev.sub(last, bound);
    let order = match scev.as_constant(overshoot)? {
        overshoot if overshoot.is_zero() => Ordering::Equal,
        overshoot if overshoot == step => comparison.heading(),
        _ => return None,
    };
    let before = !predicate.accepts(order);
    let is_proven = match predicate.signedness() {
        Some(signedness) => holds_before(scev, &comparison, signedness, last, before),
        None => order.is_eq(),
    };
    is_proven.then_some(Settled { comparison, before, at_last: order.is_eq().then_some(!before) })
}

/// Whether an ordering has `outcome` while its induction variable is not yet `last`, though not always.
fn holds_before(
    scev: &mut Scev,
    comparison: &Comparison,
    signedness: Signedness,
    last: Expr,
    outcome: bool,
) -> bool {
    let [iv, bound] = comparison.operands(scev.function).map(Term::Value);
    let short_of_last = |strictly| Claim {
        predicate: comparison.reached(signedness, strictly),
        left: Term::Expr(last),
        right: iv,
    };
    let claim = Claim { predicate: comparison.predicate, left: iv, right: bound };
    let (claim, point) = (if outcome { claim } else { claim.inverse() }, comparison.point());
    scev.proves(short_of_last(false), point)
        && scev.proves_assuming(claim, point, Some(short_of_last(true)))
        && !scev.proves(claim, point)
}

impl Plan {
    /// Returns the loop that runs the other iterations.
    pub(crate) fn apply(&self, editor: &mut Editor, copyable: &CopyableLoop) -> Option<Loop> {
        let [length] = editor.expand(&self.recipe, [&self.count]);
        let zero = editor.constant(Constant::zero(editor.function().ty(length)));
        let (before, op) =
            (editor.function().terminator(copyable.preheader), Op::ICmp(IntPredicate::Ne));
        let condition = editor.compute(before, op, Flags::empty(), Type::I1, &[length, zero]);
        let enters = Guard { condition, weights: ExitWeights::of(editor.function(), self.stay) };
        let at = Split {
            stay: self.stay,
            enters,
            length,
            trip_counter: TripCounter::Down,
            continues: None,
            suffix: ".early",
        };
        let halves = split(editor, copyable, at, |reshape, copies| {
            for settled in self.settled.iter() {
                settled.fold_in_front(reshape, copies);
            }
        });
        if let Some(last) = halves.back.and_then(|id| CopyableLoop::of(editor.view(id)).ok()) {
            for settled in self.settled.iter() {
                settled.fold_in_last(editor);
            }
            let exits = Exits::bounded_by(editor.view(last.id), self.stay.from, 0);
            peel_iterations(editor, &last, &exits, 1, Rest::Unreachable);
        }
        halves.front.filter(|&id| editor.loops().exists(id))
    }
}

impl Settled {
    fn fold_in_front(&self, reshape: &mut Reshape, copies: &Copies) {
        if let Some(copy) = copies.inst(self.comparison.inst) {
            let value = self.comparison.value(reshape, copy, self.before);
            reshape.replace(copy, value);
        }
    }

    fn fold_in_last(&self, editor: &mut Editor) {
        let inst = self.comparison.inst;
        if let Some(outcome) = self.at_last.filter(|_| editor.function().has_inst(inst)) {
            let value = self.comparison.value(editor, inst, outcome);
            editor.replace(inst, value);
        }
    }
}
