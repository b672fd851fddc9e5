//! Shows that an inequality holds on a loop's first iteration, and that each back edge keeps it.
//!
//! In `for (r = w = 0; r < n; r++) if (keep(r)) w++`, the goal `r - w >= 0` is `0 >= 0` at first.
//! Along the back edge it is `r + 1 - w` or `r + 1 - (w + 1)`, and the goal itself shows both.

use gyre_fold::is_never_poison;
use gyre_ir::{Edge, Op};
use gyre_loopinfo::Loop;

use super::{Atom, Bound, Effort, Linear, Premises, ProgramPoint};
use crate::budget;
use crate::{Node, Scev};

impl Scev<'_> {
    /// Whether `goal` is at least zero throughout the innermost loop around the program point that
    /// changes it.
    pub(super) fn by_induction(&mut self, goal: &Linear, premises: Premises) -> bool {
        let innermost = self.loops.loop_of(premises.point.block(self.function));
        let changes = |&id: &Loop| !self.is_form_invariant(goal, id);
        let Some(id) = self.loops.ancestors(innermost).take(budget::INDUCTION_LOOPS).find(changes)
        else {
            return false;
        };
        // Where only the iteration changes, a bound on it has had its chance and says as much.
        let is_iteration =
            |atom| matches!(atom, Atom::Iteration(_)) || self.is_atom_invariant(atom, id);
        if goal.atoms().all(is_iteration)
            && (premises.effort <= Effort::Quick || goal.factor(Atom::Iteration(id)) > 0)
        {
            return false;
        }
        let is_timeless = |bound: &&Bound| {
            bound.precondition.iter().chain([&bound.form]).all(|it| self.is_form_invariant(it, id))
        };
        let mut assumed: Vec<Bound> =
            premises.assumed.iter().filter(is_timeless).copied().collect();
        let view = self.view(id);
        let Some(first) = self
            .advance(goal, id, None)
            .filter(|_| view.back_edges().nth(budget::BACK_EDGES).is_none())
        else {
            return false;
        };
        let holds_at_first = self.is_at_least_zero(
            &first,
            Premises {
                assumed: &assumed,
                point: self.entry_of(id),
                effort: premises.effort.min(Effort::Quick),
            },
        );
        if holds_at_first && goal.atoms().all(|atom| self.was_defined(atom, id)) {
            assumed.push((*goal).into());
        }
        holds_at_first
            && view.back_edges().all(|edge| {
                let premises =
                    Premises { point: ProgramPoint::Along(edge), assumed: &assumed, ..premises };
                self.advance(goal, id, Some(edge))
                    .is_some_and(|next| self.search_least(&next, 0, premises) >= Some(0))
            })
    }

    /// Whether `atom` being defined on one iteration shows that it was not poison on the one before.
    /// The induction hypothesis says nothing of a poison value, so it may be assumed only then.
    fn was_defined(&mut self, atom: Atom, id: Loop) -> bool {
        let (function, view) = (self.function, self.view(id));
        let Atom::Value(expr, _) = atom else { return true };
        let Node::Unknown(value) = *self.node(expr) else { return true };
        let Some(phi) = function.as_inst(value).filter(|_| !view.is_invariant(value)) else {
            return true;
        };
        let tests = function
            .users(value)
            .take(budget::BRANCH_USERS)
            .filter(|&it| matches!(function.op(it), Op::ICmp(_)));
        let mut branches =
            tests.flat_map(|test| function.users(test.value()).take(budget::BRANCH_USERS));
        let is_always_run = |branch| {
            let block = function.block_of(branch);
            function.op(branch) == Op::Branch
                && view.back_edges().all(|it| self.dominators.dominates(block, it.from))
        };
        branches.any(is_always_run) || is_never_poison(function, value) || {
            let back_edge = self.back_edge(id);
            self.increments(phi, &back_edge.conditions).is_some()
        }
    }

    pub(crate) fn is_form_invariant(&self, form: &Linear, id: Loop) -> bool {
        form.atoms().all(|atom| self.is_atom_invariant(atom, id))
    }

    pub(crate) fn is_atom_invariant(&self, atom: Atom, id: Loop) -> bool {
        match atom {
            Atom::Iteration(own) => !self.loops.contains_loop(id, own),
            Atom::Value(expr, _) => self.is_invariant(expr, id),
        }
    }

    /// `form` on the iteration after `back_edge`, or else on the first.
    fn advance(&mut self, form: &Linear, id: Loop, back_edge: Option<Edge>) -> Option<Linear> {
        form.terms().try_fold(Linear::from(form.constant), |sum, (atom, factor)| {
            sum.plus_times(&self.advance_atom(atom, id, back_edge)?, factor)
        })
    }

    fn advance_atom(&mut self, atom: Atom, id: Loop, back_edge: Option<Edge>) -> Option<Linear> {
        let (expr, signedness) = match atom {
            _ if self.is_atom_invariant(atom, id) => return Some(atom.into()),
            Atom::Iteration(own) if own != id => return None,
            Atom::Iteration(_) => {
                return back_edge.map_or(Some(0.into()), |_| Linear::from(atom).offset(1));
            }
            Atom::Value(expr, signedness) => (expr, signedness),
        };
        let advanced = match *self.node(expr) {
            // Asking whether the next value wraps would start another induction, and so on.
            Node::Recurrence { id: own, step, .. } if own == id && back_edge.is_some() => {
                return Some(Atom::Value(self.add(expr, step), signedness).into());
            }
            Node::Recurrence { id: own, start, .. } if own == id => start,
            Node::Unknown(value) => {
                let (function, header) = (self.function, self.loops.header(id));
                let phi = function
                    .as_inst(value)
                    .filter(|&it| function.is_phi(it) && function.block_of(it) == header)?;
                let input = back_edge
                    .map(|edge| function.phi_input(phi, edge))
                    .or_else(|| self.start_of(phi))?;
                self.expr_in(input, header)?
            }
            _ => return None,
        };
        self.linear(advanced, signedness)
    }
}
