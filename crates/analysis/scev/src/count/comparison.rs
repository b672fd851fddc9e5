//! Brings one test into the form "a recurrence compares so with a bound", and picks its formula.

use gyre_ir::IntPredicate::{self, Eq, Ne, Sge, Sle, Uge, Ule};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Effects, Inst, Int, Value};
use gyre_loopinfo::Loop;

use super::ExitCount;
use crate::conditions::{Knowledge, Test};
use crate::proof::{Bound, Ground, Linear};
use crate::{Claim, Expr, Node, Scev, Term, checked_arithmetic};

/// The circumstances of a test.
#[derive(Clone, Copy)]
pub(super) struct Counting<'a> {
    pub(super) id: Loop,
    /// What has been established earlier in the iteration.
    pub(super) knowledge: &'a Knowledge,
    /// Whether it is all that its block tests.
    pub(super) is_alone: bool,
    /// What the block's other tests say, for showing that this one's counter has not wrapped.
    pub(super) assumed: &'a [Bound],
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub(super) expr: Expr,
    /// The value that was compared. It is not poison, so its flags hold.
    pub(super) value: Option<Value>,
}

impl From<Expr> for Operand {
    fn from(expr: Expr) -> Self {
        Self { expr, value: None }
    }
}

/// The loop goes on while this holds.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub(super) predicate: IntPredicate,
    pub(super) left: Operand,
    pub(super) right: Operand,
}

impl Comparison {
    fn swapped(self) -> Self {
        Self { predicate: self.predicate.swapped(), left: self.right, right: self.left }
    }
}

impl Scev<'_> {
    pub(super) fn comparison(
        &mut self,
        test: &Test,
        id: Loop,
        knowledge: &Knowledge,
    ) -> Option<Comparison> {
        let header = self.loops.header(id);
        let operand = |scev: &mut Self, term| match term {
            Term::Value(value) => Some(Operand {
                expr: scev.expr_given(value, header, knowledge)?,
                value: Some(value),
            }),
            Term::Expr(expr) => Some(expr.into()),
        };
        let claim = match *test {
            Test::Fits(call) => self.claim_of_fit(call, id)?,
            _ => self.claim_of(test)?,
        };
        Some(Comparison {
            predicate: claim.predicate,
            left: operand(self, claim.left)?,
            right: operand(self, claim.right)?,
        })
    }

    /// "This does not overflow" as a comparison of the varying operand, where one is enough.
    fn claim_of_fit(&mut self, call: Inst, id: Loop) -> Option<Claim> {
        let (op, reading, [mut left, mut right]) = checked_arithmetic(self.function, call.value())?;
        if op != BinaryOp::Sub && self.view(id).is_invariant(left) {
            (left, right) = (right, left);
        }
        let amount = self.expr_in(right, self.loops.header(id))?;
        let width = self.width(amount);
        let (predicate, bound) = match (op, reading, self.as_constant(amount).cloned()) {
            (BinaryOp::Add, Unsigned, _) => (Ule, self.not(amount)),
            (BinaryOp::Sub, Unsigned, _) => (Uge, amount),
            (BinaryOp::Mul, Unsigned, Some(factor)) => {
                (Ule, self.constant(Int::all_ones(width).checked_div(&factor, Unsigned)?))
            }
            (BinaryOp::Add | BinaryOp::Sub, Signed, Some(amount)) => {
                let rises = amount.is_negative() == (op == BinaryOp::Sub);
                let limit = if rises {
                    Int::max_value(width, Signed)
                } else {
                    Int::min_value(width, Signed)
                };
                let bound =
                    if op == BinaryOp::Add { limit.sub(&amount) } else { limit.add(&amount) };
                (if rises { Sle } else { Sge }, self.constant(bound))
            }
            _ => return None,
        };
        Some(Claim { predicate, left: Term::Value(left), right: Term::Expr(bound) })
    }

    pub(super) fn count_comparison(
        &mut self,
        mut comparison: Comparison,
        counting: Counting,
    ) -> Option<ExitCount> {
        let id = counting.id;
        let rank = |operand: Operand| {
            (self.is_recurrence_of(operand.expr, id), !self.is_invariant(operand.expr, id))
        };
        if rank(comparison.right) > rank(comparison.left) {
            comparison = comparison.swapped();
        }
        let Comparison { predicate, left, right } = comparison;
        if self.is_invariant(left.expr, id) {
            return self.count_invariant(comparison, counting);
        }
        for operand in [left, right] {
            if let Some(affine) = self.as_affine(operand.expr, id) {
                self.forbid_freezing(affine.step);
            }
        }
        let count = match predicate {
            Ne => self.count_until_equal(left, right, counting),
            Eq => self.count_while_equal(left, right, id),
            _ => self
                .count_ordered(comparison, counting)
                .or_else(|| self.count_ordered(comparison.swapped(), counting)),
        };
        count.or_else(|| {
            let narrow = self.narrowed(comparison, id)?;
            self.count_comparison(narrow, counting)
        })
    }

    /// A test that never changes fails at once or never.
    fn count_invariant(&mut self, comparison: Comparison, counting: Counting) -> Option<ExitCount> {
        let Comparison { predicate, left, right } = comparison;
        match self
            .decide(Claim::exprs(predicate, left.expr, right.expr), self.entry_of(counting.id))
        {
            Some(true) => Some(ExitCount::Never),
            None if !self.must_fail(counting) => None,
            _ => Some(ExitCount::Exactly(self.small(left.expr, 0))),
        }
    }

    /// Compares an extended recurrence before its extension, if the bound fits the narrow type.
    fn narrowed(&mut self, comparison: Comparison, id: Loop) -> Option<Comparison> {
        let Comparison { predicate, left, right } = comparison;
        let Node::Extend(reading, inner) = *self.node(left.expr) else { return None };
        (self.is_recurrence_of(inner, id) && self.is_invariant(right.expr, id)).then_some(())?;
        // A zero extension is never negative, and a sign extension keeps either order.
        let predicate =
            if reading == Unsigned { predicate.with_signedness(Unsigned) } else { predicate };
        let bound = self.linear(right.expr, reading)?;
        let fits = [true, false]
            .into_iter()
            .all(|at_top| self.holds_on_entry(self.room(&bound, inner, reading, at_top), id));
        let bound = self.resize(right.expr, self.width(inner), reading);
        fits.then(|| Comparison { predicate, left: inner.into(), right: bound.into() })
    }

    /// Whether each iteration comes round to this test again, unless the test ends the loop.
    pub(super) fn is_only_way_out(&mut self, counting: Counting) -> bool {
        counting.is_alone && {
            let behaviour = self.behaviour(counting.id);
            behaviour.has_one_exit
                && !behaviour.effects.intersects(Effects::INTERRUPT)
                && (behaviour.must_end || self.has_finite_iterations(counting.id))
        }
    }

    /// Whether it would be undefined behaviour for this test to pass forever.
    pub(super) fn must_fail(&mut self, counting: Counting) -> bool {
        self.is_only_way_out(counting) && self.behaviour(counting.id).must_end
    }

    pub(super) fn form_of_operand(
        &mut self,
        operand: Operand,
        reading: Signedness,
        counting: Counting,
    ) -> Option<Linear> {
        self.form(
            operand.value.map_or(Term::Expr(operand.expr), Term::Value),
            reading,
            counting.knowledge,
        )
    }

    pub(super) fn holds_on_entry(&mut self, form: Option<Linear>, id: Loop) -> bool {
        form.is_some_and(|form| self.is_at_least_zero(&form, Ground::full(self.entry_of(id))))
    }
}
