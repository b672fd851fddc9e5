//! What one condition says about another.

use gyre_ir::{BinaryOp, Int, IntPredicate, Op, Value};

use super::Simplifier;
use crate::Range;
use crate::facts::Phis;

/// How deep a condition is split at `and`, `or` and `not`.
const MAX_SPLITS: u32 = 3;
/// How many blocks with a single predecessor are walked up.
const MAX_BLOCKS: usize = 2;

/// A comparison, with any constant on the right.
#[derive(Clone, Copy)]
struct Comparison {
    predicate: IntPredicate,
    left: Value,
    right: Value,
}

impl Simplifier<'_> {
    /// What the boolean `question` is, unless poison, whenever the boolean `fact` is `outcome`.
    pub(crate) fn implied(self, fact: Value, outcome: bool, question: Value) -> Option<bool> {
        let (question, is_negated) =
            self.as_not(question).map_or((question, false), |it| (it, true));
        let comparison = self.as_comparison(question);
        let answer = self.any_part(fact, outcome, MAX_SPLITS, &|part, outcome| {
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
                if let Some(answer) = self.any_part(fact, edge.index == 0, MAX_SPLITS, &follows) {
                    return Some(answer);
                }
            }
        }
        None
    }

    /// Offers `ask` the fact, and each part of it whose outcome follows, until it has an answer.
    fn any_part(
        self,
        fact: Value,
        outcome: bool,
        splits: u32,
        ask: &impl Fn(Value, bool) -> Option<bool>,
    ) -> Option<bool> {
        ask(fact, outcome).or_else(|| {
            let part = |part, outcome| self.any_part(part, outcome, splits.checked_sub(1)?, ask);
            if let Some(inner) = self.as_not(fact) {
                return part(inner, !outcome);
            }
            let (first, second) = match (self.function.as_op(fact)?, outcome) {
                ((Op::Binary(BinaryOp::And), &[a, b]), true)
                | ((Op::Binary(BinaryOp::Or), &[a, b]), false) => (a, b),
                ((Op::Select, &[a, b, other]), true) if self.is(other, Int::is_zero) => (a, b),
                ((Op::Select, &[a, other, b]), false) if self.is(other, Int::is_one) => (a, b),
                _ => return None,
            };
            part(first, outcome).or_else(|| part(second, outcome))
        })
    }

    fn follows(self, fact: Value, outcome: bool, question: Comparison) -> Option<bool> {
        let fact = self.as_comparison(fact)?;
        let known = if outcome { fact.predicate } else { fact.predicate.inverse() };
        if (fact.left, fact.right) == (question.left, question.right) {
            return predicate_implies(known, question.predicate);
        } else if (fact.right, fact.left) == (question.left, question.right) {
            return predicate_implies(known.swapped(), question.predicate);
        } else if fact.left != question.left {
            return None;
        }
        let range = Range::satisfying(known, &self.int(fact.right)?)?;
        range.compare(question.predicate, &Range::single(self.int(question.right)?))
    }

    #[inline]
    fn as_comparison(self, value: Value) -> Option<Comparison> {
        let (Op::ICmp(predicate), &[left, right]) = self.function.as_op(value)? else {
            return None;
        };
        let (predicate, left, right) = self.constant_last(predicate, left, right);
        Some(Comparison { predicate, left, right })
    }
}

/// The outcome of `question` on two operands for which `known` holds.
#[inline]
pub(super) fn predicate_implies(known: IntPredicate, question: IntPredicate) -> Option<bool> {
    let (possible, accepted) = (orders(known), orders(question));
    let shared = possible & accepted;
    (shared == 0 || shared == possible).then_some(shared != 0)
}

/// The ways in which two integers can be ordered for `predicate` to hold, one bit for each.
#[inline]
fn orders(predicate: IntPredicate) -> u8 {
    use IntPredicate::*;
    const EQUAL: u8 = 0b1_0000;
    // The other four are the pairs of an unsigned and a signed order.
    const BELOW: u8 = 0b0011;
    const ABOVE: u8 = 0b1100;
    const LESS: u8 = 0b0101;
    const GREATER: u8 = 0b1010;
    match predicate {
        Eq => EQUAL,
        Ne => BELOW | ABOVE,
        Ult => BELOW,
        Ule => BELOW | EQUAL,
        Ugt => ABOVE,
        Uge => ABOVE | EQUAL,
        Slt => LESS,
        Sle => LESS | EQUAL,
        Sgt => GREATER,
        Sge => GREATER | EQUAL,
    }
}
