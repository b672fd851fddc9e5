//! What one condition says about another.

use gyre_conditions::{Comparison, find_in_parts, predicate_implies};
use gyre_ir::{IntPredicate, Op, Value};

use super::Simplifier;
use crate::ConstantRange;
use crate::facts::Phis;

/// How deep a condition is split at `and`, `or` and `not`.
const MAX_SPLITS: u32 = 3;
/// How many blocks with a single predecessor are walked up.
const MAX_BLOCKS: usize = 2;

impl Simplifier<'_> {
    /// What the boolean `question` is, unless poison, whenever the boolean `fact` is `outcome`.
    pub fn implied(self, fact: Value, outcome: bool, question: Value) -> Option<bool> {
        let (question, is_negated) =
            self.as_not(question).map_or((question, false), |it| (it, true));
        let comparison = Comparison::of(self.function, question);
        let answer = find_in_parts(self.function, fact, outcome, MAX_SPLITS, &|part, outcome| {
            if part == question { Some(outcome) } else { self.follows(part, outcome, comparison?) }
        });
        answer.map(|answer| answer != is_negated)
    }

    /// The outcome of a comparison, if the branches that lead straight to this block settle it.
    pub(super) fn decided_by_branch(
        self,
        predicate: IntPredicate,
        left: Value,
        right: Value,
    ) -> Option<bool> {
        let function = self.function;
        let question = Comparison { predicate, left, right };
        let mut block = self.block.filter(|_| self.phis == Phis::Followed)?;
        for _ in 0..MAX_BLOCKS {
            let &[edge] = function.edges_into(block) else { break };
            block = edge.from;
            if let (Op::Branch, &[fact]) = function.as_op(function.last_inst(block)?.value())? {
                let follows = |part, outcome| self.follows(part, outcome, question);
                if let Some(answer) =
                    find_in_parts(function, fact, edge.index == 0, MAX_SPLITS, &follows)
                {
                    return Some(answer);
                }
            }
        }
        None
    }

    /// The outcome of `question` whenever `fact`, if that is an `icmp`, is `outcome`.
    fn follows(self, fact: Value, outcome: bool, question: Comparison) -> Option<bool> {
        let fact = Comparison::of(self.function, fact)?;
        let known = if outcome { fact } else { fact.inverse() };
        if let Some(predicate) = known.between(question.left, question.right) {
            return predicate_implies(predicate, question.predicate);
        } else if known.left != question.left {
            return None;
        }
        let range = ConstantRange::satisfying(known.predicate, &self.int(known.right)?)?;
        range.compare(question.predicate, &ConstantRange::single(self.int(question.right)?))
    }
}
