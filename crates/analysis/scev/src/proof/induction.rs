//! Shows that an inequality holds on a loop's first iteration, and that each back edge keeps it.

use gyre_ir::{Block, Edge};
use gyre_loopinfo::Loop;

use super::{Atom, Bound, Linear, Place};
use crate::{Node, Scev};

/// A loop with more back edges is not tried.
const MOST_EDGES: usize = 4;

impl Scev<'_> {
    /// Whether `goal` is at least zero throughout the innermost loop around `block` that changes it.
    pub(super) fn by_induction(&mut self, goal: &Linear, block: Block, assumed: &[Bound]) -> bool {
        let changes = |&id: &Loop| !self.is_form_invariant(goal, id);
        let Some(id) = self.loops.ancestors(self.loops.loop_of(block)).take(4).find(changes) else {
            return false;
        };
        let is_timeless = |bound: &&Bound| {
            bound.proviso.iter().chain([&bound.form]).all(|it| self.is_form_invariant(it, id))
        };
        let mut assumed: Vec<Bound> = assumed.iter().filter(is_timeless).cloned().collect();
        let view = self.view(id);
        let holds_at_first = view.back_edges().nth(MOST_EDGES).is_none()
            && self
                .advance(goal, id, None)
                .is_some_and(|first| self.is_at_least_zero(&first, self.entry_of(id), &assumed));
        assumed.push(goal.clone().into());
        holds_at_first
            && view.back_edges().all(|edge| {
                let next = self.advance(goal, id, Some(edge));
                next.is_some_and(|next| {
                    self.search_least(&next, 0, Place::Along(edge), &assumed) >= Some(0)
                })
            })
    }

    pub(crate) fn is_form_invariant(&self, form: &Linear, id: Loop) -> bool {
        form.terms.iter().all(|term| self.is_atom_invariant(term.0, id))
    }

    pub(crate) fn is_atom_invariant(&self, atom: Atom, id: Loop) -> bool {
        match atom {
            Atom::Iteration(own) => !self.loops.contains_loop(id, own),
            Atom::Value(expr, _) => self.is_invariant(expr, id),
        }
    }

    /// `form` on the iteration after `back_edge`, or else on the first.
    fn advance(&mut self, form: &Linear, id: Loop, back_edge: Option<Edge>) -> Option<Linear> {
        form.terms.iter().try_fold(Linear::from(form.constant), |sum, &(atom, factor)| {
            sum.plus_times(&self.advance_atom(atom, id, back_edge)?, factor)
        })
    }

    fn advance_atom(&mut self, atom: Atom, id: Loop, back_edge: Option<Edge>) -> Option<Linear> {
        let (expr, reading) = match atom {
            _ if self.is_atom_invariant(atom, id) => return Some(atom.into()),
            Atom::Iteration(own) if own != id => return None,
            Atom::Iteration(_) => {
                return back_edge.map_or(Some(0.into()), |_| Linear::from(atom).offset(1));
            }
            Atom::Value(expr, reading) => (expr, reading),
        };
        let advanced = match *self.node(expr) {
            Node::Recurrence { id: own, start, step } if own == id => {
                back_edge.map_or(start, |_| self.add(expr, step))
            }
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
        self.linear(advanced, reading)
    }
}
