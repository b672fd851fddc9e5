//! Finds a lower bound of a linear form by eliminating its atoms one at a time.
//!
//! To eliminate an atom, subtract a multiple of some form that is known to be at least zero and
//! has that atom with the same sign. What is left is a lower bound of the goal.
//!
//! Every atom has to go sooner or later, so only one order is tried: what is computed last goes
//! first, since what is known of it leads to the others and not the other way round.
//!
//! # An example
//!
//! ```text
//!   if (n <= len)
//!     for (i = 0; i < n; i++)     rotated: the latch's exit count is n - 1
//!       check(i < len)
//! ```
//!
//! The check is the goal `len - i - 1 >= 0`. Since `i` is `{0,+,1}` and does not wrap, its linear
//! form is `k`, the loop's iteration.
//!
//! ```text
//!   goal              latest atom   known to be >= 0              goal minus that
//!   len - k - 1       k             n - 1 - k, by the exit count   len - n
//!   len - n           n or len      len - n, by the branch         0
//! ```
//!
//! What is left is the constant 0, so the goal is at least 0 and the check always passes. Had the
//! branch been `n <= len + 1`, it would be -1, and the search would go back and try another bound.

use std::rc::Rc;

use gyre_ir::entity::Entity;
use gyre_ir::hash::hash_of;
use smallvec::SmallVec;

use super::bounds::{Case, Side};
use super::failed_goals::Attempt;
use super::linear::{gcd, multiply};
use super::{Atom, Bound, Inequalities, Interval, Linear, MaskedSource, Premises};
use crate::budget;
use crate::{Expr, Node, Scev};

/// How hard to try. Most questions have no proof, so this is what most questions cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// For what is seldom so, and asked of every loop.
    Minimal,
    /// For what is asked in passing, many times over.
    Quick,
    /// For what a trip count or the removal of a check rests on.
    Full,
}

struct Search<'a> {
    /// What holds in the cases being tried, innermost last, after what holds at the program point
    /// alone.
    nearby: SmallVec<[MaskedSource; 4]>,
    /// What holds throughout the program point's block.
    above: Rc<[MaskedSource]>,
    assumed: &'a [Bound],
    effort: Effort,
    /// A hash of `nearby`, `above` and `assumed`, which tells failed goals of different contexts apart.
    context: u64,
    /// How many more forms may be tried.
    steps: u32,
    /// Whether the round gave up on some form for lack of depth or steps.
    was_cut_short: bool,
    /// The fingerprints of the facts used on the way to the present form. Using one again, or its
    /// opposite, would go round in circles.
    used: SmallVec<[u64; 8]>,
    /// The expressions on the way to the present form that were replaced by bounds from their
    /// operands. Replacing one again would go round in circles.
    opened: SmallVec<[Expr; 8]>,
}

/// A form, the bound that would be enough, and how many more eliminations are allowed.
#[derive(Clone, Copy)]
struct Goal<'a> {
    form: &'a Linear,
    enough: i128,
    depth: u32,
}

/// Whether a form cannot even reach `enough`, so that only dead code could have a proof.
fn is_hopeless(most: i128, enough: i128) -> bool {
    most < enough && enough < i128::MAX
}

fn extend_hash(hash: u64, sources: &[MaskedSource]) -> u64 {
    sources.iter().fold(hash, |all, masked| hash_of(&(all, masked.1)))
}

impl Scev<'_> {
    /// A lower bound of `form`. Unless `enough` is `i128::MAX`, less is of no interest.
    pub(super) fn search_least(
        &mut self,
        form: &Linear,
        enough: i128,
        premises: Premises,
    ) -> Option<i128> {
        let mut best = self.least(form);
        if best >= Some(enough)
            || form.as_constant().is_some()
            || self.most(form).is_some_and(|most| is_hopeless(most, enough))
        {
            return best;
        }
        let block = premises.point.block(self.function);
        let nearby = self.sources_within(premises.point);
        let given = premises.assumed.iter().map(|bound| bound.form.fingerprint());
        let context = given.fold(hash_of(&block), |all, one| hash_of(&(all, one)));
        let mut search = Search {
            context: extend_hash(context, &nearby),
            nearby,
            above: self.sources_above(block),
            assumed: premises.assumed,
            effort: premises.effort,
            steps: 0,
            was_cut_short: true,
            used: SmallVec::new(),
            opened: SmallVec::new(),
        };
        for &(depth, steps) in budget::rounds(premises.effort) {
            if best < Some(enough) && std::mem::take(&mut search.was_cut_short) {
                search.steps = steps;
                best = best.max(self.improve(&mut search, Goal { form, enough, depth }));
            }
        }
        best
    }

    #[inline]
    fn explore(&mut self, search: &mut Search, goal: Goal) -> Option<i128> {
        let least = match self.interval(goal.form) {
            Some(Interval { low, high }) if low == high || is_hopeless(high, goal.enough) => {
                return Some(low);
            }
            Some(interval) => Some(interval.low),
            None => self.least(goal.form),
        };
        if least >= Some(goal.enough) { least } else { least.max(self.improve(search, goal)) }
    }

    /// Looks for more than the ranges of the atoms say, unless that has failed before.
    #[inline]
    fn improve(&mut self, search: &mut Search, goal: Goal) -> Option<i128> {
        if goal.depth == 0 || search.steps == 0 {
            search.was_cut_short = true;
            return None;
        }
        let key = hash_of(&(goal.form.hash_of_terms(), search.context));
        let need = goal.enough.saturating_sub(goal.form.constant);
        let attempt = Attempt { key, need, depth: goal.depth };
        let is_decision = goal.enough < i128::MAX;
        if let Some(depth) = self.cache.failed_goals.failed_to(attempt).filter(|_| is_decision) {
            search.was_cut_short |= depth < u32::MAX;
            return None;
        }
        let was_cut_short = std::mem::take(&mut search.was_cut_short);
        let best = self.step(search, goal);
        let is_fair = search.steps > 0 && self.cache.progress.is_unhindered();
        if is_decision && is_fair && best < Some(goal.enough) {
            let depth = if search.was_cut_short { goal.depth } else { u32::MAX };
            self.cache.failed_goals.add(Attempt { depth, ..attempt });
        }
        search.was_cut_short |= was_cut_short;
        best
    }

    /// Eliminates the latest atom by a condition, by its own operands, or by its range.
    fn step(&mut self, search: &mut Search, goal: Goal) -> Option<i128> {
        search.steps = if self.cache.progress.take_step() { search.steps - 1 } else { 0 };
        let atom = self.latest_atom(goal.form)?;
        let (mut best, has_other_signedness) = self.use_facts(search, goal, atom);
        if best < Some(goal.enough) {
            best = best.max(self.use_rules(search, goal, atom, has_other_signedness));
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

    /// Eliminates `atom` by each condition that mentions it. Also returns whether the goal or any
    /// condition mentions the same expression with the other signedness.
    fn use_facts(&mut self, search: &mut Search, goal: Goal, atom: Atom) -> (Option<i128>, bool) {
        let (mask, assumed) = (self.mask_of_atom(atom), search.assumed);
        let has_other_signedness = |form: &Linear| {
            atom.other_signedness()
                .is_some_and(|other_signedness| form.factor(other_signedness) != 0)
        };
        let mut is_mentioned = has_other_signedness(goal.form)
            || assumed.iter().any(|it| has_other_signedness(&it.form));
        let mut best = None;
        if !assumed.is_empty() {
            best = self.use_any(search, goal, atom, assumed);
        }
        let sources = search.nearby.iter().rev().chain(&*search.above);
        let mut relevant = SmallVec::<[_; 8]>::new();
        for &(mentioned, source) in sources {
            if mentioned & mask != 0 {
                relevant.push(source);
            }
        }
        let bit = Inequalities::bit(atom);
        for &source in &relevant {
            let is_silent =
                self.cache.inequalities.answer(source).is_some_and(|it| it.atoms & bit == 0);
            if !is_silent
                && best < Some(goal.enough)
                && let Some(facts) = self.inequalities(source)
            {
                is_mentioned |= facts.bounds.iter().any(|it| has_other_signedness(&it.form));
                best = best.max(self.use_any(search, goal, atom, &facts.bounds));
            }
        }
        (best, is_mentioned)
    }

    fn use_rules(
        &mut self,
        search: &mut Search,
        goal: Goal,
        atom: Atom,
        has_other_signedness: bool,
    ) -> Option<i128> {
        let side = if goal.form.factor(atom) > 0 { Side::Below } else { Side::Above };
        if search.effort < Effort::Full && self.is_join(atom) {
            return None;
        }
        let (rules, depth) = (self.rules(atom, side)?, search.opened.len());
        if let Atom::Value(expr, _) = atom {
            // An expression may be replaced twice: by its other signedness, and then by its operands.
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
            best = best.max(self.use_any(search, goal, atom, rules.bounds(has_other_signedness)));
        }
        search.opened.truncate(depth);
        best
    }

    /// Whether `atom` is a phi of several paths. Its cases are costly: each brings in all that leads
    /// to its input.
    fn is_join(&self, atom: Atom) -> bool {
        let Atom::Value(expr, _) = atom else { return false };
        let Node::Unknown(value) = *self.node(expr) else { return false };
        let function = self.function;
        function.as_inst(value).is_some_and(|inst| {
            function.is_phi(inst)
                && function.operands(inst).len() > 1
                && self.loops.headed_by(function.block_of(inst)).is_none()
        })
    }

    /// Takes the atom at its worst, and goes on with the others.
    fn use_range(&mut self, search: &mut Search, goal: Goal, atom: Atom) -> Option<i128> {
        /// An atom whose worst case costs the goal less than this is always tried.
        const LARGE: i128 = 1 << 30;
        let mut rest = *goal.form;
        let factor = rest.remove(atom);
        let worst = multiply(self.end_of(atom, factor > 0)?, factor.into())?;
        // To make up for such a loss, the other atoms would have to stay at the very end of their ranges.
        let is_ruinous = |it: Interval| -worst >= it.high.saturating_sub(it.low) / 4;
        if -worst >= LARGE && self.interval(&rest).is_some_and(is_ruinous) {
            return None;
        }
        rest.constant = rest.constant.checked_add(worst)?;
        self.explore(search, Goal { form: &rest, ..goal })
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
            let context = search.context;
            search.context = extend_hash(context, sources);
            search.nearby.extend_from_slice(sources);
            let least = self.explore(search, Goal { form: &form, depth: goal.depth - 1, ..goal });
            search.nearby.truncate(count);
            search.context = context;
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
        let [own, theirs] = [goal.form, &bound.form].map(|it| it.factor(atom).unsigned_abs());
        let common = gcd(theirs, own);
        let (scale, count) =
            if common == 1 { (theirs, own) } else { (theirs / common, own / common) };
        let (scale, mut rest) = (i128::from(scale), *goal.form);
        if scale > 1 {
            rest = rest.times(scale)?;
        }
        rest.add_times(&bound.form, -i128::from(count))?;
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
        if let Some(form) = &bound.precondition {
            self.explore(search, Goal { form, enough: 0, depth: depth.max(2) })
                .filter(|&it| it >= 0)?;
        }
        Some(if scale == 1 { least } else { -(-least).div_euclid(scale) })
    }
}
