//! Finds a lower bound of a linear form by eliminating its atoms one at a time.
//!
//! To eliminate an atom, subtract a multiple of some form that is known to be at least zero and
//! has that atom with the same sign. What is left is a lower bound of the goal.
//!
//! Every atom has to go sooner or later, so only one order is tried: what is computed last goes
//! first, since what is known of it leads to the others and not the other way round.

use std::rc::Rc;

use gyre_ir::entity::Entity;
use smallvec::SmallVec;

use super::bounds::{Case, Side};
use super::linear::gcd;
use super::{Atom, Bound, Ground, Linear, Marked};
use crate::{Expr, Node, Scev};

/// How hard to try. Most questions have no proof, so this is what most questions cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// For what is seldom so, and asked of every loop.
    Glance,
    /// For what is asked in passing, many times over.
    Quick,
    Full,
}

impl Effort {
    /// The depth and the steps of each round. Short proofs are tried first, so that a long dead
    /// end cannot use up the budget for them.
    fn rounds(self) -> &'static [(u32, u32)] {
        match self {
            Self::Glance => &[(2, 4)],
            Self::Quick => &[(1, 6), (4, 12)],
            Self::Full => &[(1, 10), (3, 16), (6, 32)],
        }
    }
}

struct Search<'a> {
    /// What holds in the cases being tried, innermost last, after what holds at the place alone.
    nearby: SmallVec<[Marked; 4]>,
    /// What holds throughout the place's block.
    above: Rc<[Marked]>,
    assumed: &'a [Bound],
    /// How many more forms may be tried.
    steps: u32,
    /// Whether the round gave up on some form for lack of depth or steps.
    was_cut_short: bool,
    /// The fingerprints of the facts used on the way to the present form. Using one again, or its
    /// opposite, would go round in circles.
    used: SmallVec<[u64; 8]>,
    /// Likewise, the expressions that were replaced by what they are made of.
    opened: SmallVec<[Expr; 8]>,
}

/// A form, the bound that would be enough, and how many more eliminations are allowed.
#[derive(Clone, Copy)]
struct Goal<'a> {
    form: &'a Linear,
    enough: i128,
    depth: u32,
}

impl Scev<'_> {
    /// A lower bound of `form`. Unless `enough` is `i128::MAX`, less is of no interest.
    pub(super) fn search_least(
        &mut self,
        form: &Linear,
        enough: i128,
        ground: Ground,
    ) -> Option<i128> {
        let mut best = self.least(form);
        if best >= Some(enough) || self.is_hopeless(form, enough) {
            return best;
        }
        let mut search = Search {
            nearby: self.sources_within(ground.place),
            above: self.sources_above(ground.place.block(self.function)),
            assumed: ground.assumed,
            steps: 0,
            was_cut_short: true,
            used: SmallVec::new(),
            opened: SmallVec::new(),
        };
        for &(depth, steps) in ground.effort.rounds() {
            if best < Some(enough) && std::mem::take(&mut search.was_cut_short) {
                search.steps = steps;
                best = best.max(self.improve(&mut search, Goal { form, enough, depth }));
            }
        }
        best
    }

    /// Whether `form` cannot even reach `enough`, so that only dead code could have a proof.
    fn is_hopeless(&mut self, form: &Linear, enough: i128) -> bool {
        form.as_constant().is_some()
            || enough < i128::MAX && self.most(form).is_some_and(|most| most < enough)
    }

    fn explore(&mut self, search: &mut Search, goal: Goal) -> Option<i128> {
        let least = self.least(goal.form);
        if least >= Some(goal.enough) || self.is_hopeless(goal.form, goal.enough) {
            return least;
        }
        least.max(self.improve(search, goal))
    }

    /// Looks for more than the ranges of the atoms say.
    fn improve(&mut self, search: &mut Search, goal: Goal) -> Option<i128> {
        if goal.depth == 0 || search.steps == 0 || !self.cache.progress.take_step() {
            search.was_cut_short = true;
            return None;
        }
        search.steps -= 1;
        let atom = self.latest_atom(goal.form)?;
        let (mut best, has_twin) = self.use_facts(search, goal, atom);
        if best < Some(goal.enough) {
            best = best.max(self.use_rules(search, goal, atom, has_twin));
        }
        if best < Some(goal.enough) && goal.form.atoms().nth(1).is_some() {
            best = best.max(self.use_range(search, goal, atom));
        }
        best
    }

    fn latest_atom(&self, form: &Linear) -> Option<Atom> {
        // What varies with a loop is bounded by its iteration, so that comes after.
        let lateness = |&atom: &Atom| match atom {
            Atom::Iteration(id) => ((2 * self.loops.depth(id) - 1, 0), 0),
            Atom::Value(expr, _) => (self.latest_leaf(expr), self.size(expr)),
        };
        match form.atoms().nth(1) {
            None => form.atoms().next(),
            Some(_) => form.atoms().max_by_key(lateness),
        }
    }

    /// Twice the depth of the deepest loop that `expr` varies in, and its newest value there.
    fn latest_leaf(&self, expr: Expr) -> (u32, usize) {
        let rank = |id| 2 * self.loops.depth(id);
        let node = self.node(expr);
        let own = match *node {
            Node::Unknown(value) => {
                let block = self.function.defining_block(value);
                (block.and_then(|it| self.loops.loop_of(it)).map_or(0, rank), value.index())
            }
            Node::Recurrence { id, .. } => return (rank(id), 0),
            _ => (0, 0),
        };
        node.fold_operands(own, |latest, operand| latest.max(self.latest_leaf(operand)))
    }

    /// Also tells whether anything speaks of the same expression under the other reading.
    fn use_facts(&mut self, search: &mut Search, goal: Goal, atom: Atom) -> (Option<i128>, bool) {
        let (mask, assumed) = (self.mask_of_atom(atom), search.assumed);
        let has_twin = |form: &Linear| atom.twin().is_some_and(|twin| form.factor(twin) != 0);
        let mut is_mentioned = has_twin(goal.form) || assumed.iter().any(|it| has_twin(&it.form));
        let mut best = self.use_any(search, goal, atom, assumed);
        let mut relevant = SmallVec::<[_; 8]>::new();
        for &(marks, source) in search.nearby.iter().rev().chain(&*search.above) {
            if marks & mask != 0 {
                relevant.push(source);
            }
        }
        for &source in &relevant {
            if best < Some(goal.enough)
                && let Some(facts) = self.facts(source)
            {
                is_mentioned |= facts.iter().any(|it| has_twin(&it.form));
                best = best.max(self.use_any(search, goal, atom, &facts));
            }
        }
        (best, is_mentioned)
    }

    fn use_rules(
        &mut self,
        search: &mut Search,
        goal: Goal,
        atom: Atom,
        has_twin: bool,
    ) -> Option<i128> {
        let side = if goal.form.factor(atom) > 0 { Side::Below } else { Side::Above };
        let (rules, depth) = (self.rules(atom, side)?, search.opened.len());
        if let Atom::Value(expr, _) = atom {
            // Twice, since changing the reading may come before opening it.
            if search.opened.iter().filter(|&&it| it == expr).count() > 1 {
                return None;
            }
            search.opened.push(expr);
        }
        let mut best = None;
        if !rules.cases.is_empty() {
            best = self.use_cases(search, goal, atom, &rules.cases);
        }
        if best < Some(goal.enough) {
            best = best.max(self.use_any(search, goal, atom, rules.bounds(has_twin)));
        }
        search.opened.truncate(depth);
        best
    }

    /// Takes the atom at its worst, and goes on with the others.
    fn use_range(&mut self, search: &mut Search, goal: Goal, atom: Atom) -> Option<i128> {
        let worst = self.end_of(atom, goal.form.factor(atom) > 0)?;
        self.explore(search, Goal { form: &goal.form.substitute(atom, &worst.into())?, ..goal })
    }

    fn use_cases(
        &mut self,
        search: &mut Search,
        goal: Goal,
        atom: Atom,
        cases: &[Case],
    ) -> Option<i128> {
        let mut worst = i128::MAX;
        for (value, sources) in cases {
            let (form, count) = (goal.form.substitute(atom, value)?, search.nearby.len());
            search.nearby.extend_from_slice(sources);
            let least = self.explore(search, Goal { form: &form, depth: goal.depth - 1, ..goal });
            search.nearby.truncate(count);
            worst =
                worst.min(least.filter(|&least| least >= goal.enough || goal.enough == i128::MAX)?);
        }
        Some(worst)
    }

    #[inline]
    fn use_any(
        &mut self,
        search: &mut Search,
        goal: Goal,
        atom: Atom,
        bounds: &[Bound],
    ) -> Option<i128> {
        let (sign, mut best) = (goal.form.factor(atom).signum(), None);
        let applies = |bound: &&Bound| {
            bound.form.factor(atom).signum() == sign
                && bound.subject.is_none_or(|it| matches!(atom, Atom::Value(own, _) if own == it))
        };
        for bound in bounds.iter().filter(applies) {
            let fingerprint = bound.form.fingerprint();
            if best < Some(goal.enough) && !search.used.contains(&fingerprint) {
                search.used.push(fingerprint);
                best = best.max(self.eliminate(search, goal, atom, bound));
                search.used.pop();
            }
        }
        best
    }

    fn eliminate(
        &mut self,
        search: &mut Search,
        goal: Goal,
        atom: Atom,
        bound: &Bound,
    ) -> Option<i128> {
        let [own, theirs] =
            [goal.form, &bound.form].map(|it| it.factor(atom).unsigned_abs() as u64);
        let common = gcd(theirs, own);
        let (scale, count) = (i128::from(theirs / common), i128::from(own / common));
        let rest = if scale == 1 {
            goal.form.plus_times(&bound.form, -count)?
        } else {
            goal.form.times(scale)?.plus_times(&bound.form, -count)?
        };
        // The goal is a whole number, so a fraction of one may be rounded up.
        let enough = if goal.enough == i128::MAX || scale == 1 {
            goal.enough
        } else {
            (goal.enough - 1).checked_mul(scale)? + 1
        };
        let depth = goal.depth - 1;
        let least = self
            .explore(search, Goal { form: &rest, enough, depth })
            .filter(|&it| it >= enough || enough == i128::MAX)?;
        if let Some(form) = &bound.proviso {
            self.explore(search, Goal { form, enough: 0, depth: depth.max(2) })
                .filter(|&it| it >= 0)?;
        }
        Some(if scale == 1 { least } else { -(-least).div_euclid(scale) })
    }
}
