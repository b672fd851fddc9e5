//! Brings one test into the form "a recurrence compares so with a bound", and picks its formula.

use gyre_conditions::{Conditions, Fact};
use gyre_ir::IntPredicate::{self, Eq, Ne, Sge, Sle, Uge, Ule};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Effects, Inst, Int, Value};
use gyre_loopinfo::Loop;

use super::ExitCount;
use crate::proof::{Bound, Linear, Premises};
use crate::{Claim, Expr, Node, Scev, Term, checked_arithmetic};

/// Where in its loop an exit test stands, and what is known there.
#[derive(Clone, Copy)]
pub(super) struct TestContext<'a> {
    pub(super) id: Loop,
    /// What has been established earlier in the iteration.
    pub(super) conditions: &'a Conditions,
    /// Whether its block has no other test.
    pub(super) is_alone: bool,
    /// What the block's other tests say, for showing that this one's induction variable has not
    /// wrapped.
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
        test: &Fact,
        id: Loop,
        conditions: &Conditions,
    ) -> Option<Comparison> {
        let header = self.loops.header(id);
        let operand = |scev: &mut Self, term| match term {
            Term::Value(value) => Some(Operand {
                expr: scev.expr_given(value, header, conditions)?,
                value: Some(value),
            }),
            Term::Expr(expr) => Some(expr.into()),
        };
        let claim = match *test {
            Fact::NoOverflow(call) => self.claim_of_no_overflow(call, id)?,
            _ => self.claim_of(test)?,
        };
        Some(Comparison {
            predicate: claim.predicate,
            left: operand(self, claim.left)?,
            right: operand(self, claim.right)?,
        })
    }

    /// "This does not overflow" as a comparison of the varying operand, where one is enough.
    fn claim_of_no_overflow(&mut self, call: Inst, id: Loop) -> Option<Claim> {
        let (op, signedness, [mut left, mut right]) =
            checked_arithmetic(self.function, call.value())?;
        if op != BinaryOp::Sub && self.view(id).is_invariant(left) {
            (left, right) = (right, left);
        }
        let amount = self.expr_in(right, self.loops.header(id))?;
        let width = self.width(amount);
        let (predicate, bound) = match (op, signedness, self.as_constant(amount).cloned()) {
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
        context: TestContext,
    ) -> Option<ExitCount> {
        let id = context.id;
        let rank = |operand: Operand| {
            (self.is_recurrence_of(operand.expr, id), !self.is_invariant(operand.expr, id))
        };
        if rank(comparison.right) > rank(comparison.left) {
            comparison = comparison.swapped();
        }
        let Comparison { predicate, left, right } = comparison;
        if self.is_invariant(left.expr, id) {
            return self.count_invariant(comparison, context);
        }
        for operand in [left, right] {
            if let Some(affine) = self.as_affine(operand.expr, id) {
                self.forbid_freezing(affine.step);
            }
        }
        let count = match predicate {
            Ne => self.count_until_equal(left, right, context),
            Eq => self.count_while_equal(left, right, id),
            _ => self
                .count_ordered(comparison, context)
                .or_else(|| self.count_ordered(comparison.swapped(), context)),
        };
        count.or_else(|| {
            let narrow = self.narrowed(comparison, id)?;
            self.count_comparison(narrow, context)
        })
    }

    /// A test that never changes fails at once or never.
    fn count_invariant(
        &mut self,
        comparison: Comparison,
        context: TestContext,
    ) -> Option<ExitCount> {
        let Comparison { predicate, left, right } = comparison;
        match self.decide(Claim::exprs(predicate, left.expr, right.expr), self.entry_of(context.id))
        {
            Some(true) => Some(ExitCount::Never),
            None if !self.must_fail(context) => None,
            _ => Some(ExitCount::Exactly(self.constant_like(left.expr, 0))),
        }
    }

    /// Compares an extended recurrence before its extension, if the bound fits the narrow type.
    fn narrowed(&mut self, comparison: Comparison, id: Loop) -> Option<Comparison> {
        let Comparison { predicate, left, right } = comparison;
        let Node::Extend(signedness, inner) = *self.node(left.expr) else { return None };
        if !self.is_recurrence_of(inner, id) || !self.is_invariant(right.expr, id) {
            return None;
        }
        // A zero extension is never negative, and a sign extension keeps either order.
        let predicate =
            if signedness == Unsigned { predicate.with_signedness(Unsigned) } else { predicate };
        let bound = self.linear(right.expr, signedness)?;
        let fits = [true, false]
            .into_iter()
            .all(|at_top| self.holds_on_entry(self.room(&bound, inner, signedness, at_top), id));
        let bound = self.resize(right.expr, self.width(inner), signedness);
        fits.then(|| Comparison { predicate, left: inner.into(), right: bound.into() })
    }

    /// Whether each iteration comes round to this test again, unless the test ends the loop.
    pub(super) fn is_only_way_out(&mut self, context: TestContext) -> bool {
        context.is_alone && {
            let effects = self.loop_effects(context.id);
            effects.has_one_exit
                && !effects.all.intersects(Effects::INTERRUPT)
                && (effects.must_end || self.has_finite_iterations(context.id))
        }
    }

    /// Whether it would be undefined behaviour for this test to pass forever.
    pub(super) fn must_fail(&mut self, context: TestContext) -> bool {
        self.is_only_way_out(context) && self.loop_effects(context.id).must_end
    }

    pub(super) fn form_of_operand(
        &mut self,
        operand: Operand,
        signedness: Signedness,
        context: TestContext,
    ) -> Option<Linear> {
        self.form(
            operand.value.map_or(Term::Expr(operand.expr), Term::Value),
            signedness,
            context.conditions,
        )
    }

    pub(super) fn holds_on_entry(&mut self, form: Option<Linear>, id: Loop) -> bool {
        form.is_some_and(|form| self.is_at_least_zero(&form, Premises::full(self.entry_of(id))))
    }
}
