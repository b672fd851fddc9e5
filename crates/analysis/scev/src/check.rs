//! Compares a cache that has lived through edits with a fresh analysis.
//!
//! Budgets make answers depend on the order of questions, so two may differ and both be true. An
//! entry is stale if it mentions something that is gone, or if a fresh answer contradicts it.

use gyre_conditions::Fact;
use gyre_ir::Signedness::{self, Unsigned};
use gyre_ir::{Block, Effects, Inst, Op, Value};
use gyre_loopinfo::Loop;

use crate::memo::{Key, Memo};
use crate::proof::{Atom, Bound, ConditionSource, Inequalities, Linear, MaskedSource};
use crate::value::BackEdge;
use crate::{
    Cache, ExitCount, Expr, InductionVariable, Interval, LoopCounts, LoopEffects, Node, Scev,
};

/// Something that a cache still says although it is no longer so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("scalar evolution remembers a stale {table}")]
pub struct Mismatch {
    /// The kind of conclusion.
    pub table: Table,
}

/// A kind of conclusion that a cache remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Table {
    /// Of a value.
    #[strum(to_string = "expression")]
    Expression,
    /// Whether a phi is one, and its start and step.
    #[strum(to_string = "induction variable")]
    InductionVariable,
    /// What holds whenever a loop repeats.
    #[strum(to_string = "condition of a back edge")]
    BackEdge,
    /// Of an expression.
    #[strum(to_string = "range")]
    Range,
    /// The number that an expression is, where it does not wrap.
    #[strum(to_string = "linear form")]
    LinearForm,
    /// That a recurrence never wraps.
    #[strum(to_string = "no-wrap proof")]
    NoWrap,
    /// The branches and assumptions that lead to a block.
    #[strum(to_string = "dominating condition")]
    DominatingConditions,
    /// What a condition establishes, or what bounds an atom.
    #[strum(to_string = "inequality")]
    Inequality,
    /// How often a loop can repeat.
    #[strum(to_string = "bound on an iteration")]
    IterationBound,
    /// Of one exit.
    #[strum(to_string = "exit count")]
    ExitCount,
    /// Of a whole loop.
    #[strum(to_string = "trip count")]
    LoopCounts,
    /// What a loop may do.
    #[strum(to_string = "summary of a loop's effects")]
    LoopEffects,
}

/// Whether a cache is checked each time that it is taken up, and what that has found.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Audit {
    #[default]
    Off,
    Passing,
    Failed(Mismatch),
}

impl Scev<'_> {
    /// Checks all that is remembered, and all that has been since the last check.
    ///
    /// Most edits empty the cache, so by the end of a pass a stale entry has usually been used and
    /// forgotten. Therefore the first call also has every later [`Scev::new`] check the cache that it
    /// is given, until that is [reset](Cache::reset).
    pub fn check(&mut self) -> Result<(), Mismatch> {
        if self.cache.audit == Audit::Off {
            self.cache.audit = Audit::Passing;
            self.audit();
        }
        match self.cache.audit {
            Audit::Failed(mismatch) => Err(mismatch),
            _ => Ok(()),
        }
    }

    #[cold]
    pub(crate) fn audit(&mut self) {
        if self.cache.exprs.is_empty()
            && self.cache.loop_effects.is_empty()
            && self.cache.exit_counts.is_empty()
        {
            return;
        }
        let mut cache = Cache { nodes: self.cache.nodes.clone(), ..Cache::default() };
        let fresh = Scev::new(self.function, self.dominators, self.loops, &mut cache);
        if let Some(&table) = Fresh(fresh).stale_tables(self.cache).first() {
            self.cache.audit = Audit::Failed(Mismatch { table });
        }
    }
}

/// An analysis that remembers nothing from before the edits, but shares the old expressions.
struct Fresh<'a>(Scev<'a>);

impl Fresh<'_> {
    /// Failed goals are left out, since a stale one can only lose a proof.
    fn stale_tables(&mut self, old: &Cache) -> Vec<Table> {
        let verdicts = [
            (Table::Expression, self.any(&old.exprs, Self::is_stale_expr)),
            (Table::InductionVariable, self.any(&old.induction_variables, Self::is_stale_iv)),
            (
                Table::InductionVariable,
                self.any(&old.flag_induction_variables, |fresh, phi, iv| fresh.is_gone_iv(phi, iv)),
            ),
            (
                Table::BackEdge,
                self.any(&old.back_edges, |fresh, id, it| fresh.is_stale_back_edge(id, it)),
            ),
            (Table::Range, self.any(&old.ranges, Self::is_stale_range)),
            (Table::LinearForm, self.any(&old.forms, Self::is_stale_form)),
            (
                Table::NoWrap,
                self.any(&old.no_wrap, |fresh, key, &holds| holds && fresh.wraps(key.0, key.1)),
            ),
            (
                Table::DominatingConditions,
                self.any(&old.sources, |fresh, block, it| fresh.are_stale_sources(block, it)),
            ),
            (
                Table::Inequality,
                self.any(&old.inequalities, |fresh, source, it| {
                    fresh.are_stale_inequalities(source, it)
                }),
            ),
            (
                Table::Inequality,
                self.any(&old.rules, |fresh, (atom, _), it| {
                    fresh.is_gone_atom(atom) || fresh.has_gone_atom(it.bounds(true))
                }),
            ),
            (
                Table::IterationBound,
                self.any(&old.most_iterations, |fresh, id, &most| fresh.runs_past(id, most)),
            ),
            (
                Table::IterationBound,
                self.any(&old.iteration_bounds, |fresh, id, it| fresh.are_stale_bounds(id, it)),
            ),
            (Table::ExitCount, self.any(&old.exit_counts, Self::is_stale_exit)),
            (
                Table::LoopCounts,
                self.any(&old.loop_counts, |fresh, id, it| fresh.are_stale_counts(id, it)),
            ),
            (Table::LoopEffects, self.any(&old.loop_effects, Self::are_stale_effects)),
        ];
        verdicts.into_iter().filter_map(|(table, is_stale)| is_stale.then_some(table)).collect()
    }

    fn any<K: Key, V>(
        &mut self,
        memo: &Memo<K, V>,
        is_stale: impl Fn(&mut Self, K, &V) -> bool,
    ) -> bool {
        memo.answers().any(|(key, answer)| is_stale(self, key, answer))
    }

    fn is_stale_expr(&mut self, value: Value, &old: &Expr) -> bool {
        self.is_gone(value) || {
            let new = self.0.expr(value);
            self.contradicts(old, new)
        }
    }

    fn is_gone_iv(&self, phi: Inst, old: &Option<InductionVariable>) -> bool {
        self.is_gone(phi.value())
            || old.is_some_and(|old| {
                self.dangles(old.recurrence) || self.0.start_of(phi) != Some(old.start)
            })
    }

    fn is_stale_iv(&mut self, phi: Inst, old: &Option<InductionVariable>) -> bool {
        self.is_gone_iv(phi, old)
            || old.is_some_and(|old| {
                self.0.induction_variable(phi).is_some_and(|new| {
                    !new.no_wrap.contains(old.no_wrap) || self.contradicts(old.step, Some(new.step))
                })
            })
    }

    fn is_stale_back_edge(&mut self, id: Loop, old: &BackEdge) -> bool {
        !self.0.loops.exists(id) || {
            let new = self.0.back_edge(id);
            let still_holds = |fact: &Fact| new.conditions.facts.contains(fact);
            !old.conditions.facts.iter().all(still_holds)
        }
    }

    fn is_stale_range(&mut self, expr: Expr, old: &[Interval; 2]) -> bool {
        if self.dangles(expr) {
            return true;
        }
        // A stated range depends on nothing else, so it must be the same or better. One that is worked
        // out from operands need not be: a new flag may lead to another interval, and a wider one.
        let is_stated = matches!(*self.0.node(expr), Node::Unknown(it) if self.is_input(it));
        Signedness::ALL.into_iter().zip(old).any(|(signedness, old)| {
            self.0.range(expr, signedness).is_some_and(|new| {
                let is_disjoint = new.high < old.low || old.high < new.low;
                is_disjoint || is_stated && old.hull(new) != *old
            })
        })
    }

    /// Whether all that is known of `value` is in its own attributes and metadata.
    fn is_input(&self, value: Value) -> bool {
        let function = self.0.function;
        function.as_inst(value).is_none_or(|inst| match function.op(inst) {
            Op::Load(_) => true,
            op => op.call_site().is_some() && function.intrinsic(inst).is_none(),
        })
    }

    fn is_stale_form(&mut self, (expr, signedness): (Expr, Signedness), old: &Linear) -> bool {
        self.dangles(expr) || {
            let difference = self.0.linear(expr, signedness).and_then(|new| new.minus(old));
            difference.and_then(|it| it.as_constant()).is_some_and(|it| it != 0)
        }
    }

    /// Whether a recurrence is gone, or is sure to leave its type before its loop ends.
    fn wraps(&mut self, expr: Expr, signedness: Signedness) -> bool {
        let Node::Recurrence { id, .. } = *self.0.node(expr) else { return false };
        if self.dangles(expr) {
            return true;
        }
        // Of a loop that is never entered, anything can be proven.
        if self.0.is_no_wrap(expr, signedness) {
            return false;
        }
        let last = self.constant_count(id).and_then(|count| {
            let line = self.0.congruent(expr, signedness)?;
            line.substitute(Atom::Iteration(id), &count.into())?.as_constant()
        });
        let all = Interval::of_type(self.0.width(expr), signedness);
        last.zip(all).is_some_and(|(last, all)| !(all.low..=all.high).contains(&last))
    }

    fn are_stale_sources(&self, block: Block, old: &[MaskedSource]) -> bool {
        let Scev { function, dominators, .. } = self.0;
        !function.has_block(block)
            || old.iter().any(|&(_, source)| match source {
                _ if self.is_gone_source(source) => true,
                ConditionSource::Edge(edge) => {
                    let target = function.target(edge);
                    !dominators.dominates(target, block)
                        || self.0.collector().only_forward_edge(target) != Some(edge)
                }
                ConditionSource::Condition(..) => false,
            })
    }

    /// The bounds themselves are not compared: on an edge that is never taken, two true ones may contradict.
    fn are_stale_inequalities(&self, source: ConditionSource, old: &Inequalities) -> bool {
        self.is_gone_source(source)
            || self.has_gone_atom(&old.bounds)
            || self.0.conditions_of(source).facts != old.facts
    }

    /// Whether a loop is gone, or is sure to take more back edges than `most`.
    fn runs_past(&mut self, id: Loop, most: Option<i128>) -> bool {
        !self.0.loops.exists(id) || most.is_some_and(|most| self.constant_count(id) > Some(most))
    }

    fn are_stale_bounds(&mut self, id: Loop, old: &[Expr]) -> bool {
        let constants = old.iter().filter_map(|&it| self.0.as_constant(it)?.to_i128(Unsigned));
        old.iter().any(|&bound| self.dangles(bound)) || self.runs_past(id, constants.min())
    }

    fn is_stale_exit(&mut self, (id, block): (Loop, Block), old: &ExitCount) -> bool {
        !self.0.loops.exists(id) || !self.0.loops.contains(id, block) || {
            let new = self.0.exit_count(id, block).exact();
            old.exact().is_some_and(|old| {
                let is_moot = |fresh: &mut Self| {
                    [Some(old), new].into_iter().flatten().all(|it| fresh.ends_before(id, it))
                };
                self.contradicts(old, new) && !is_moot(self)
            })
        }
    }

    /// Whether a loop never reaches a constant iteration. Of an exit that late, any such count is true.
    fn ends_before(&mut self, id: Loop, iteration: Expr) -> bool {
        let iteration = self.0.as_constant(iteration).and_then(|it| it.to_i128(Unsigned));
        let most = self.0.counts(id).total.max().map(|it| self.0.constant_max(id, it));
        most.and_then(|it| it.to_i128(Unsigned)).zip(iteration).is_some_and(|it| it.0 < it.1)
    }

    fn are_stale_counts(&mut self, id: Loop, old: &LoopCounts) -> bool {
        !self.0.loops.exists(id) || {
            let new = self.0.counts(id);
            let blocks =
                |counts: &LoopCounts| counts.exits.iter().map(|it| it.0).collect::<Vec<_>>();
            blocks(old) != blocks(&new)
                || old.total.exact().is_some_and(|old| self.contradicts(old, new.total.exact()))
        }
    }

    /// Code without effects that can be seen may be added to a loop without a word to the cache.
    fn are_stale_effects(&mut self, id: Loop, old: &LoopEffects) -> bool {
        !self.0.loops.exists(id) || {
            let new = self.0.loop_effects(id);
            let is_too_large = new.all == Effects::all();
            !is_too_large
                && (!old.all.contains(new.all & Effects::OBSERVABLE)
                    || old.must_end && !new.must_end
                    || old.has_one_exit && !new.has_one_exit)
        }
    }

    fn constant_count(&mut self, id: Loop) -> Option<i128> {
        let count = self.0.counts(id).total.exact()?;
        self.0.as_constant(count)?.to_i128(Unsigned)
    }

    /// Whether `old` mentions something that is gone, or differs from `new` by a constant.
    fn contradicts(&mut self, old: Expr, new: Option<Expr>) -> bool {
        self.dangles(old)
            || new.is_some_and(|new| {
                let (old, new) = self.0.widen_pair(old, new);
                let difference = self.0.sub(old, new);
                self.0.as_constant(difference).is_some_and(|it| !it.is_zero())
            })
    }

    fn dangles(&self, expr: Expr) -> bool {
        self.0.any_node(expr, &mut |node| match *node {
            Node::Unknown(value) => self.is_gone(value),
            Node::Recurrence { id, .. } => !self.0.loops.exists(id),
            _ => false,
        })
    }

    fn is_gone(&self, value: Value) -> bool {
        self.0.function.as_inst(value).is_some_and(|inst| !self.0.function.has_inst(inst))
    }

    fn is_gone_atom(&self, atom: Atom) -> bool {
        match atom {
            Atom::Iteration(id) => !self.0.loops.exists(id),
            Atom::Value(expr, _) => self.dangles(expr),
        }
    }

    fn has_gone_atom(&self, bounds: &[Bound]) -> bool {
        bounds.iter().flat_map(|bound| bound.form.atoms()).any(|atom| self.is_gone_atom(atom))
    }

    fn is_gone_source(&self, source: ConditionSource) -> bool {
        let function = self.0.function;
        match source {
            ConditionSource::Edge(edge) => {
                !function.has_block(edge.from)
                    || !function.edges_from(edge.from).any(|it| it == edge)
            }
            ConditionSource::Condition(condition, _) => self.is_gone(condition),
        }
    }
}

#[cfg(test)]
mod tests;
