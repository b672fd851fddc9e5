//! Decides exits from trip counts: one that is always taken, or never, or only at first.

use gyre_edit::{Edit, Editor, Part, Recipe};
use gyre_ir::{Block, Constant, Inst, IntPredicate, Op, Value};
use gyre_loopinfo::{CanonicalLoop, LoopView};
use gyre_scev::{Claim, ExitCount, Expr, Scev};

use crate::first_iteration::{self, Needed};
use crate::{Change, Log};

/// Each exit is compared with at most this many others.
const MOST_RIVALS: usize = 8;

/// A conditional branch of the loop itself, with one edge that leaves it.
#[derive(Clone, Copy)]
pub(crate) struct ExitTest {
    pub(crate) branch: Inst,
    pub(crate) condition: Value,
    /// The outcome on which the loop goes on.
    pub(crate) stays_if: bool,
    pub(crate) exit: Block,
}

impl ExitTest {
    /// `None` also if the condition is a constant already.
    pub(crate) fn of(view: LoopView, block: Block) -> Option<Self> {
        let (function, branch) = (view.function, view.function.terminator(block));
        let (Op::Branch, &[yes, no]) = (function.op(branch), function.successors(block)) else {
            return None;
        };
        let (condition, stays_if) = (function.operands(branch)[0], view.contains(yes));
        let is_test = view.forest.loop_of(block) == Some(view.id)
            && function.as_constant(condition).is_none();
        is_test.then_some(Self {
            branch,
            condition,
            stays_if,
            exit: if stays_if { no } else { yes },
        })
    }

    /// Returns the old condition, which may be dead now.
    pub(crate) fn set(self, editor: &mut Editor, condition: Value) -> Value {
        editor.set_operand(self.branch, 0, condition);
        self.condition
    }
}

enum Decision {
    Stays(bool),
    AtFirst(Recipe, Part),
}

pub(crate) fn fold(editor: &mut Editor, canonical: CanonicalLoop, budget: u32, log: &mut Log) {
    let scev = &mut editor.scev();
    let (counts, view) = (scev.counts(canonical.id), scev.view(canonical.id));
    let rivals = counts
        .exits
        .iter()
        .enumerate()
        .filter_map(|(position, exit)| Some((position, exit.1.max()?)));
    let rivals: Vec<(usize, Expr)> = rivals.rev().take(MOST_RIVALS).collect();
    let mut plans = Vec::new();
    for (position, &(block, count)) in counts.exits.iter().enumerate() {
        let Some(test) = ExitTest::of(view, block) else { continue };
        let decision = by_counts(scev, canonical, (position, count), &rivals).map(Decision::Stays);
        // A test that is the only one known to end the loop cannot go on passing.
        let may_last = count.max().is_none() || rivals.len() > 1;
        plans.extend(
            decision
                .or_else(|| may_last.then(|| at_first(scev, canonical, test, budget))?)
                .map(|decision| (test, decision)),
        );
    }
    log.done(Change::Exit, plans.len());
    let mut old = Vec::new();
    for (test, decision) in plans {
        let condition = match decision {
            Decision::Stays(stays) => editor.constant(Constant::bool(stays == test.stays_if)),
            Decision::AtFirst(recipe, part) => editor.expand(&recipe, [&part])[0],
        };
        old.push(test.set(editor, condition));
    }
    for condition in old {
        editor.erase_if_dead(condition);
    }
}

/// Whether the loop always stays at this exit, or always leaves.
fn by_counts(
    scev: &mut Scev,
    canonical: CanonicalLoop,
    (position, count): (usize, ExitCount),
    rivals: &[(usize, Expr)],
) -> Option<bool> {
    if count == ExitCount::Never {
        return Some(true);
    } else if scev.is_zero_on_entry(canonical.id, count.max()?) {
        return Some(false);
    }
    let count = count.exact()?;
    // On a tie, the exit that comes first in the iteration is taken.
    let wins = |&(rival_position, rival): &(usize, Expr)| {
        let predicate =
            if rival_position < position { IntPredicate::Ule } else { IntPredicate::Ult };
        let (rival, count) = scev.widen_pair(rival, count);
        let (entry, zero) = (scev.entry_of(canonical.id), scev.constant_like(count, 0));
        // A later exit's count means something only if this one lets the first iteration get there.
        rival_position != position
            && scev.proves(Claim::exprs(predicate, rival, count), entry)
            && (rival_position < position
                || !scev.may_be_contradictory(rival)
                || scev.proves(Claim::exprs(IntPredicate::Ugt, count, zero), entry))
    };
    rivals.iter().any(wins).then_some(true)
}

fn at_first(
    scev: &mut Scev,
    canonical: CanonicalLoop,
    test: ExitTest,
    budget: u32,
) -> Option<Decision> {
    let comparison = scev
        .function
        .as_inst(test.condition)
        .filter(|_| !scev.view(canonical.id).is_invariant(test.condition))?;
    if !scev.dominators.dominates(scev.function.block_of(test.branch), canonical.latch) {
        return None;
    }
    let (recipe, part) =
        first_iteration::plan(scev, canonical, comparison, Needed::Only(test.stays_if), budget)?;
    Some(Decision::AtFirst(recipe, part))
}
