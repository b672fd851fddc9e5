//! Chooses where in a nest each check is decided: before the outermost loop that allows it.

use std::cmp::Ordering;

use gyre_conditions::{Comparison, Split, split};
use gyre_cost::Cost;
use gyre_ir::{Block, IntPredicate, Op};
use gyre_loop_copy::CopyableLoop;
use gyre_loopinfo::{Loop, LoopForest};
use gyre_scev::{Expr, Node, Scev};

use crate::bound::{Bound, add_sufficient, merge_neighbours};
use crate::check::Check;
use crate::cursor::Ceiling;
use crate::irce::{Refusal, copyable};
use crate::lift::Iterations;
use crate::rows;

/// How many checks of one loop are looked into.
const MOST_CHECKS: usize = 64;
/// How many blocks above a check are searched for a branch that spares it some iterations.
const MOST_DOMINATORS: usize = 64;

/// Checks that cannot fail if some bounds hold before a loop.
pub(crate) struct Decision {
    pub(crate) id: Loop,
    pub(crate) bounds: Vec<Bound>,
    pub(crate) checks: Vec<Check>,
    /// The innermost loops that lose checks, with how many each.
    pub(crate) gainers: Vec<(Loop, usize)>,
    /// Whether some bound rests on an exit test, and not on a count.
    pub(crate) has_ceiling: bool,
    /// Whether its bounds fail on some iteration of the loop around, so that they cannot be lifted.
    is_pinned: bool,
}

/// The iterations of a loop that reach a block.
#[derive(Clone, Copy)]
struct Reach {
    iterations: Iterations,
    /// Whether there are none on some iteration of the loop around, as at the tip of a triangle.
    may_be_empty: bool,
}

enum Unreached {
    Uncounted,
    Spared,
}

impl Decision {
    fn new(id: Loop) -> Self {
        let (bounds, checks, gainers) = Default::default();
        Self { id, bounds, checks, gainers, has_ceiling: false, is_pinned: false }
    }
}

pub(crate) struct Planner<'s, 'a> {
    pub(crate) scev: &'s mut Scev<'a>,
    pub(crate) has_guards: bool,
    pub(crate) threshold: Cost,
    /// Inner loops come before outer ones.
    pub(crate) decisions: Vec<Decision>,
    pub(crate) refusals: Vec<(Loop, Refusal)>,
}

impl Planner<'_, '_> {
    /// Plans for a loop and all in it.
    pub(crate) fn plan(&mut self, root: Loop) {
        // What has been decided before each loop whose parent has yet to be looked at.
        let mut waiting: Vec<Decision> = Vec::new();
        for id in inner_first(self.scev.loops, root) {
            let decision = match self.scev.view(id).is_innermost() {
                true => self.innermost(id),
                false => {
                    let is_child = |it: &&Decision| self.scev.loops.parent(it.id) == Some(id);
                    let count = waiting.iter().rev().take_while(is_child).count();
                    let inner = waiting.split_off(waiting.len() - count);
                    self.outer(id, inner)
                }
            };
            waiting.extend(decision);
        }
        self.decisions.extend(waiting);
    }

    fn innermost(&mut self, id: Loop) -> Option<Decision> {
        let view = self.scev.view(id);
        let checks = Check::all_in(view, self.has_guards);
        if checks.is_empty() || view.is_slow_path() {
            return None;
        }
        let mut decision = Decision::new(id);
        let refusal = match copyable(view, self.threshold).and_then(|it| is_worth_it(&it, &checks))
        {
            Ok(()) => self.add_checks(&mut decision, &checks),
            Err(refusal) => Some(refusal),
        };
        self.refusals.extend(refusal.map(|it| (id, it)));
        if decision.checks.is_empty() {
            return None;
        }
        decision.gainers.push((id, decision.checks.len()));
        // More checks will go once a length has left the loop, and those are decided here.
        if checks.iter().any(|it| !decision.checks.contains(it) && rows::reads_length(view, *it)) {
            self.decisions.push(decision);
            return None;
        }
        Some(decision)
    }

    fn outer(&mut self, id: Loop, inner: Vec<Decision>) -> Option<Decision> {
        let view = self.scev.view(id);
        let may_lift = !inner.is_empty() && copyable(view, self.threshold).is_ok();
        let mut decision = Decision::new(id);
        for inner in inner {
            match may_lift.then(|| self.lift_inner(id, &inner)).flatten() {
                Some((bounds, reach)) => {
                    decision.is_pinned |= reach.may_be_empty;
                    decision.bounds.extend(bounds);
                    decision.checks.extend(inner.checks);
                    decision.gainers.extend(inner.gainers);
                }
                None => self.decisions.push(inner),
            }
        }
        if decision.checks.is_empty() {
            return None;
        }
        self.add_checks(&mut decision, &Check::all_in(view, self.has_guards));
        Some(decision)
    }

    fn lift_inner(&mut self, id: Loop, inner: &Decision) -> Option<(Vec<Bound>, Reach)> {
        let preheader = self.scev.view(inner.id).preheader().filter(|_| !inner.is_pinned)?;
        let reach = self.reach(id, preheader).ok()?;
        Some((reach.iterations.lift(self.scev, &inner.bounds)?, reach))
    }

    /// Adds those of the loop's own checks that can be decided. Says why one of the others stays.
    fn add_checks(&mut self, decision: &mut Decision, checks: &[Check]) -> Option<Refusal> {
        let (id, mut refusal) = (decision.id, None);
        let mut groups: Vec<(Iterations, Vec<Bound>)> = Vec::new();
        let mut ceilings = None;
        for &check in checks.iter().take(MOST_CHECKS) {
            let Some(bounds) = self.bounds_of(id, check) else {
                refusal = refusal.or(Some(Refusal::Irregular(check.inst(self.scev.function))));
                continue;
            };
            match self.iterations_of(id, check, &bounds) {
                Ok(Reach { iterations, may_be_empty }) => {
                    decision.is_pinned |= may_be_empty;
                    match groups.iter_mut().find(|it| it.0 == iterations) {
                        Some(group) => group.1.extend(bounds),
                        None => groups.push((iterations, bounds)),
                    }
                    decision.checks.push(check);
                }
                Err(why) => {
                    let ceilings = ceilings.get_or_insert_with(|| Ceiling::all_in(self.scev, id));
                    match self.under_ceilings(id, check, &bounds, ceilings) {
                        Some(lifted) => {
                            decision.has_ceiling = true;
                            decision.bounds.extend(lifted);
                            decision.checks.push(check);
                        }
                        None => refusal = refusal.or(Some(why)),
                    }
                }
            }
        }
        for (iterations, bounds) in groups {
            let merged = merge_neighbours(self.scev, &bounds);
            let lifted =
                iterations.lift(self.scev, &merged).or_else(|| iterations.lift(self.scev, &bounds));
            decision.bounds.extend(lifted.expect("each has been lifted alone"));
        }
        decision.bounds = merge_neighbours(self.scev, &decision.bounds);
        refusal
    }

    /// Invariant bounds that are enough for `bounds`, by what the loop's exit tests allow.
    fn under_ceilings(
        &mut self,
        id: Loop,
        check: Check,
        bounds: &[Bound],
        ceilings: &[Ceiling],
    ) -> Option<Vec<Bound>> {
        let (function, mut lifted) = (self.scev.function, Vec::new());
        if ceilings.is_empty() || !self.counter_tests(id, check.block(function)).is_empty() {
            return None;
        }
        for &bound in bounds {
            let lift = |it: &Ceiling| it.lift(self.scev, id, check.inst(function), bound);
            lifted.extend(ceilings.iter().find_map(lift)?);
        }
        Some(lifted)
    }

    /// The bounds under which a check passes.
    fn bounds_of(&mut self, id: Loop, check: Check) -> Option<Vec<Bound>> {
        let (function, mut bounds) = (self.scev.function, Vec::new());
        let block = check.block(function);
        // A widenable condition may be taken to hold only if nothing else sees what it was.
        let own = check.fresh_widenable_condition(self.scev.view(id));
        for part in check
            .unfrozen_parts(self.scev.view(id))
            .into_iter()
            .filter(|it| Some(it.condition) != own || !it.outcome)
        {
            add_sufficient(self.scev, id, block, part, &mut bounds)?;
        }
        Some(bounds)
    }

    /// The iterations that reach a check, if its bounds can be lifted over them.
    fn iterations_of(
        &mut self,
        id: Loop,
        check: Check,
        bounds: &[Bound],
    ) -> Result<Reach, Refusal> {
        let view = self.scev.view(id);
        let (block, inst) = (check.block(view.function), check.inst(view.function));
        let varies =
            &mut |node: &Node| matches!(*node, Node::Unknown(it) if !view.is_invariant(it));
        if bounds
            .iter()
            .any(|it| self.scev.any_node(it.low, varies) || self.scev.any_node(it.high, varies))
        {
            let is_reloaded = rows::reads_length(view, check);
            return Err(if is_reloaded {
                Refusal::Reloaded(inst)
            } else {
                Refusal::Irregular(inst)
            });
        }
        let reach = self.reach(id, block).map_err(|why| match why {
            Unreached::Uncounted => Refusal::Uncounted,
            Unreached::Spared => Refusal::Conditional(inst),
        })?;
        reach.iterations.lift(self.scev, bounds).ok_or(Refusal::Irregular(inst))?;
        Ok(reach)
    }

    /// The iterations on which `block` may run. A test of the counter on the way there may spare it
    /// the first or the last, as in `if i > 0 { a[i - 1] }`. With any other such test, a bound on all
    /// iterations would fail for working programs.
    fn reach(&mut self, id: Loop, block: Block) -> Result<Reach, Unreached> {
        let tests = self.counter_tests(id, block);
        let mut iterations =
            Iterations::reaching(self.scev, id, block).ok_or(Unreached::Uncounted)?;
        for &(predicate, difference) in &tests {
            let fewer = (!predicate.accepts(Ordering::Equal))
                .then(|| iterations.without_zero_of(self.scev, difference));
            iterations = fewer.flatten().ok_or(Unreached::Spared)?;
        }
        let may_be_empty = !tests.is_empty() && !iterations.is_rectangular(self.scev);
        Ok(Reach { iterations, may_be_empty })
    }

    /// The comparisons of the loop's counter that hold in `block`, each with the difference of its sides.
    fn counter_tests(&mut self, id: Loop, block: Block) -> Vec<(IntPredicate, Expr)> {
        let (function, view, mut tests) = (self.scev.function, self.scev.view(id), Vec::new());
        let above = self.scev.dominators.ancestors(block).take_while(|&it| it != view.header());
        for block in above.take(MOST_DOMINATORS) {
            let &[edge] = function.edges_into(block) else { continue };
            let is_choice = function.op(function.terminator(edge.from)) == Op::Branch
                && view.forest.loop_of(edge.from) == Some(id)
                && !view.is_exiting(edge.from);
            for part in is_choice.then(|| Check::Branch(edge).parts(function)).into_iter().flatten()
            {
                if let Some(Split::Compare(it)) = split(function, part.condition, part.outcome) {
                    tests.extend(self.counter_difference(id, it).map(|gap| (it.predicate, gap)));
                }
            }
        }
        tests
    }

    fn counter_difference(&mut self, id: Loop, comparison: Comparison) -> Option<Expr> {
        let (left, right) = (self.scev.expr(comparison.left)?, self.scev.expr(comparison.right)?);
        let difference = self.scev.sub(left, right);
        let is_counter =
            &mut |node: &Node| matches!(*node, Node::Recurrence { id: of, .. } if of == id);
        self.scev.any_node(difference, is_counter).then_some(difference)
    }
}

/// A loop, if it still exists, and all in it. Each comes straight after those that it holds.
pub(crate) fn inner_first(loops: &LoopForest, root: Loop) -> Vec<Loop> {
    let (mut pending, mut order) = (Vec::from_iter(loops.exists(root).then_some(root)), Vec::new());
    while let Some(id) = pending.pop() {
        order.push(id);
        pending.extend(loops.children(Some(id)));
    }
    order.reverse();
    order
}

/// A call costs more than the checks around it. Guards count as calls too.
fn is_worth_it(copyable: &CopyableLoop, checks: &[Check]) -> Result<(), Refusal> {
    let guards = checks.iter().filter(|it| matches!(it, Check::Guard(_))).count();
    if copyable.summary.calls() as usize > guards + checks.len() / 4 {
        Err(Refusal::Calls)
    } else {
        Ok(())
    }
}
