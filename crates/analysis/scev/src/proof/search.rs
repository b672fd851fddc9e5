//! Finds a lower bound of a linear form by eliminating its atoms one at a time.
//!
//! To eliminate an atom, subtract a multiple of some form that is known to be at least zero and
//! has that atom with the same sign. What is left is a lower bound of the goal.

use smallvec::SmallVec;

use super::bounds::Side;
use super::linear::gcd;
use super::{Atom, Bound, Ground, Linear, Marked};
use crate::{Expr, Node, Scev};

/// How hard to try. Most questions have no proof, so this is what most questions cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// For what is asked in passing, many times over.
    Quick,
    Full,
}

impl Effort {
    /// The depth and the steps of each round. Short proofs are tried first, so that a long dead
    /// end cannot use up the budget for them.
    fn rounds(self) -> &'static [(u32, u32)] {
        match self {
            Self::Quick => &[(1, 6), (4, 12)],
            Self::Full => &[(1, 10), (3, 16), (6, 32)],
        }
    }
}

struct Search<'a> {
    sources: Vec<Marked>,
    assumed: &'a [Bound],
    /// How many more forms may be tried.
    steps: u32,
    /// Whether the round gave up on some form for lack of depth or steps.
    was_cut_short: bool,
    /// The facts used on the way to the present form. Using one twice would go round in circles.
    used: Vec<Linear>,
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
        let (sources, used, opened) = (self.sources_at(ground.place), Vec::new(), SmallVec::new());
        let assumed = ground.assumed;
        let mut search = Search { sources, assumed, steps: 0, was_cut_short: true, used, opened };
        for &(depth, steps) in ground.effort.rounds() {
            if best < Some(enough) && std::mem::take(&mut search.was_cut_short) {
                search.steps = steps;
                best = best.max(self.explore(&mut search, Goal { form, enough, depth }));
            }
        }
        best
    }

    /// Whether `form` cannot even reach `enough`, so that only dead code could have a proof.
    fn is_hopeless(&mut self, form: &Linear, enough: i128) -> bool {
        form.terms.is_empty()
            || enough < i128::MAX && self.most(form).is_some_and(|most| most < enough)
    }

    /// Only the atoms that vary in the deepest loop are eliminated. What is known of them leads
    /// to the others, and not the other way round.
    fn explore(&mut self, search: &mut Search, goal: Goal) -> Option<i128> {
        let mut best = self.least(goal.form);
        search.steps =
            if self.cache.progress.take_step() { search.steps.saturating_sub(1) } else { 0 };
        if best >= Some(goal.enough) || self.is_hopeless(goal.form, goal.enough) {
            return best;
        }
        let (deepest, mut rest) = self.split_deepest(goal.form);
        let mut has_twin = SmallVec::<[bool; 4]>::new();
        for position in 0..2 * deepest.terms.len() {
            if best >= Some(goal.enough) || goal.depth == 0 || search.steps == 0 {
                search.was_cut_short |= best < Some(goal.enough);
                return best;
            }
            // The facts about every atom come before any is taken apart.
            best = best.max(match position.checked_sub(deepest.terms.len()) {
                None => {
                    let (least, is_mentioned) =
                        self.use_facts(search, goal, deepest.terms[position].0);
                    has_twin.push(is_mentioned);
                    least
                }
                Some(again) => {
                    self.use_rules(search, goal, deepest.terms[again].0, has_twin[again])
                }
            });
        }
        if best < Some(goal.enough)
            && !rest.terms.is_empty()
            && let Some(least) = self.least(&deepest)
        {
            rest.constant = least;
            best = best.max(self.explore(search, Goal { form: &rest, ..goal }));
        }
        best
    }

    /// The constant with the terms that vary in the deepest loop, and the other terms.
    fn split_deepest(&self, form: &Linear) -> (Linear, Linear) {
        // What varies with a loop is bounded by its iteration, so that comes last.
        let rank = |atom| match atom {
            Atom::Iteration(id) => 2 * self.loops.depth(id) - 1,
            Atom::Value(expr, _) => 2 * self.depth_of(expr),
        };
        let ranks: SmallVec<[u32; 4]> = form.terms.iter().map(|term| rank(term.0)).collect();
        let (mut deepest, mut rest) = (Linear::from(form.constant), Linear::default());
        for (&term, rank) in form.terms.iter().zip(&ranks) {
            if Some(rank) == ranks.iter().max() { &mut deepest } else { &mut rest }
                .terms
                .push(term);
        }
        (deepest, rest)
    }

    fn depth_of(&self, expr: Expr) -> u32 {
        let own = match *self.node(expr) {
            Node::Unknown(value) => {
                self.function.defining_block(value).and_then(|it| self.loops.loop_of(it))
            }
            Node::Recurrence { id, .. } => Some(id),
            ref node => {
                return node.operands().into_iter().map(|it| self.depth_of(it)).max().unwrap_or(0);
            }
        };
        own.map_or(0, |id| self.loops.depth(id))
    }

    /// Also tells whether anything speaks of the same expression under the other reading.
    fn use_facts(&mut self, search: &mut Search, goal: Goal, atom: Atom) -> (Option<i128>, bool) {
        let (mask, assumed) = (self.mask_of_atom(atom), search.assumed);
        let has_twin = |form: &Linear| atom.twin().is_some_and(|twin| form.factor(twin) != 0);
        let mut is_mentioned = has_twin(goal.form) || assumed.iter().any(|it| has_twin(&it.form));
        let mut best = self.use_any(search, goal, atom, assumed);
        for position in 0..search.sources.len() {
            let (marks, source) = search.sources[position];
            if marks & mask != 0
                && best < Some(goal.enough)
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
        let depth = search.opened.len();
        if let Atom::Value(expr, _) = atom {
            // Twice, since changing the reading may come before opening it.
            if search.opened.iter().filter(|&&it| it == expr).count() > 1 {
                return None;
            }
            search.opened.push(expr);
        }
        let side = if goal.form.factor(atom) > 0 { Side::Below } else { Side::Above };
        let rules = self.rules(atom, side, has_twin);
        let mut best = None;
        if !rules.cases.is_empty() {
            best = self.use_cases(search, goal, atom, &rules.cases);
        }
        if best < Some(goal.enough) {
            best = best.max(self.use_any(search, goal, atom, &rules.bounds));
        }
        search.opened.truncate(depth);
        best
    }

    fn use_cases(
        &mut self,
        search: &mut Search,
        goal: Goal,
        atom: Atom,
        cases: &[(Linear, Vec<Marked>)],
    ) -> Option<i128> {
        let mut worst = i128::MAX;
        for (value, sources) in cases {
            let (form, count) = (goal.form.substitute(atom, value)?, search.sources.len());
            search.sources.extend(sources);
            let least = self.explore(search, Goal { form: &form, depth: goal.depth - 1, ..goal });
            search.sources.truncate(count);
            worst =
                worst.min(least.filter(|&least| least >= goal.enough || goal.enough == i128::MAX)?);
        }
        Some(worst)
    }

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
            if best >= Some(goal.enough) || search.steps == 0 {
                break;
            }
            // The opposite of a bound that was just used would only undo it.
            let is_spent = |used: &Linear| *used == bound.form || used.is_opposite(&bound.form);
            if !search.used.iter().any(is_spent) {
                search.used.push(bound.form.clone());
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
        let (own, theirs) = (goal.form.factor(atom).abs(), bound.form.factor(atom).abs());
        let (scale, count) = if theirs == 1 {
            (1, own)
        } else {
            (theirs / gcd(own, theirs), own / gcd(own, theirs))
        };
        let rest = if scale == 1 {
            goal.form.plus_times(&bound.form, -count)?
        } else {
            goal.form.times(scale)?.plus_times(&bound.form, -count)?
        };
        // The goal is a whole number, so a fraction of one may be rounded up.
        let enough = if goal.enough == i128::MAX {
            i128::MAX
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
