//! The run-time conditions that an answer rests on.

use gyre_ir::IntPredicate::{self, Ule, Ult};
use gyre_ir::Signedness::Unsigned;
use gyre_loopinfo::Loop;
use gyre_scev::{Claim, Expr, Scev};

use crate::Span;

/// A condition on values that do not change in the nest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The two expressions, which have one width, compare in this way.
    Compare(IntPredicate, Expr, Expr),
    /// Neither range wraps around the address space, and they share no byte.
    NoOverlap(Span, Span),
}

/// Conditions that must all hold, each listed once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assumptions(Vec<Condition>);

impl Assumptions {
    /// The conditions, oldest first.
    pub fn as_slice(&self) -> &[Condition] {
        &self.0
    }

    /// Whether nothing is assumed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a condition.
    pub fn add(&mut self, assumption: Condition) {
        let is_same = |other: &Condition| match (assumption, *other) {
            (Condition::NoOverlap(a, b), Condition::NoOverlap(c, d)) if (a, b) == (d, c) => true,
            _ => assumption == *other,
        };
        if !self.0.iter().any(is_same) {
            self.0.push(assumption);
        }
    }

    /// Adds the conditions of `other`.
    pub fn merge(&mut self, other: &Self) {
        for &assumption in &other.0 {
            self.add(assumption);
        }
    }

    /// Adds a comparison, unless it plainly holds. `None` if it plainly fails.
    pub fn require(
        &mut self,
        scev: &mut Scev,
        predicate: IntPredicate,
        left: Expr,
        right: Expr,
    ) -> Option<()> {
        if let (Some(left), Some(right)) = (scev.as_constant(left), scev.as_constant(right)) {
            return predicate.holds(left, right).then_some(());
        }
        let limit = scev.as_constant(right).and_then(|it| it.to_i128(Unsigned));
        let is_within = matches!(predicate, Ult | Ule)
            && limit.is_some_and(|it| scev.range(left, Unsigned).is_some_and(|own| own.high < it));
        if !is_within {
            self.add(Condition::Compare(predicate, left, right));
        }
        Some(())
    }

    /// Drops the comparisons that are known to hold where loop `id` is entered. This starts proofs.
    pub fn drop_proven(&mut self, scev: &mut Scev, id: Loop) {
        let entry = scev.entry_of(id);
        self.0.retain(|&assumption| match assumption {
            Condition::Compare(predicate, left, right) => {
                !scev.is_evident(Claim::exprs(predicate, left, right), entry)
            }
            Condition::NoOverlap(..) => true,
        });
    }
}
