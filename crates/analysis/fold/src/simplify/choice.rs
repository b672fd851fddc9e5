//! `select`, `phi` and `freeze`: the instructions that can stop poison.

use gyre_ir::{Constant, Inst, IntPredicate, Op, Value};

use super::{Simplified, Simplifier, poison};
use crate::facts::{Phis, Query, Undefined};

impl Simplifier<'_> {
    pub(super) fn select(
        self,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) -> Option<Simplified> {
        if let Some(outcome) = self.int(condition) {
            return self.same(if outcome.is_zero() { if_false } else { if_true });
        } else if self.is_poison(condition) {
            return poison(self.function.ty(if_true));
        } else if self.is_undef(condition)
            || if_true == if_false
            || self.may_become(if_true, if_false)
        {
            return self.same(if_false);
        } else if self.may_become(if_false, if_true) {
            return self.same(if_true);
        }
        let arms = |value| match self.function.as_op(value)? {
            (Op::Select, &[inner, if_true, if_false]) if inner == condition => {
                Some((if_true, if_false))
            }
            _ => None,
        };
        if arms(if_true).is_some_and(|inner| inner.1 == if_false) {
            return self.same(if_true);
        } else if arms(if_false).is_some_and(|inner| inner.0 == if_true) {
            return self.same(if_false);
        }
        self.select_of_equals(condition, if_true, if_false)
            .or_else(|| self.boolean_select(condition, if_true, if_false))
    }

    /// Whether `value` is undefined enough for `other` to refine it.
    pub(super) fn may_become(self, value: Value, other: Value) -> bool {
        self.is_poison(value)
            || self.is_undef(value) && self.query().is_never(Undefined::Poison, other)
    }

    /// `a == b ? a : b` is `b`, but not for pointers: equal ones can differ in provenance.
    fn select_of_equals(
        self,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) -> Option<Simplified> {
        let (Op::ICmp(predicate), &[a, b]) = self.function.as_op(condition)? else { return None };
        self.int_width(a)
            .filter(|_| (a, b) == (if_true, if_false) || (b, a) == (if_true, if_false))?;
        match predicate {
            IntPredicate::Eq => self.same(if_false),
            IntPredicate::Ne => self.same(if_true),
            _ => None,
        }
    }

    fn boolean_select(
        self,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) -> Option<Simplified> {
        let ty = Some(self.function.ty(condition)).filter(|&ty| ty == self.function.ty(if_true))?;
        let arm = |value, outcome| {
            self.int(value)
                .map(|it| it.is_one())
                .or_else(|| self.implied(condition, outcome, value))
        };
        self.chosen_by(condition, ty, arm(if_true, true)?, arm(if_false, false)?)
    }

    pub(super) fn freeze(self, value: Value) -> Option<Simplified> {
        let mut query = Query::new(self.function, self.phis);
        if query.is_never(Undefined::UndefOrPoison, value) { self.same(value) } else { None }
    }

    pub(super) fn phi(self, phi: Inst) -> Option<Simplified> {
        if self.phis == Phis::Opaque {
            return None;
        }
        let (mut common, mut has_undef, mut has_poison) = (None, false, false);
        for &input in self.function.operands(phi) {
            if input == phi.value() || common == Some(input) {
                continue;
            } else if self.is_undef(input) {
                has_undef = true;
            } else if self.is_poison(input) {
                has_poison = true;
            } else if common.replace(input).is_some() {
                return None;
            }
        }
        let Some(common) = common else {
            let make = if has_undef { Constant::undef } else { Constant::poison };
            return Some(Simplified::Constant(make(self.function.ty(phi.value()))));
        };
        // A value that arrives along every edge dominates the phi. One that skips an edge may not.
        let is_available = !(has_undef || has_poison) || self.is_defined_above(common, phi);
        let refines = || !has_undef || self.query().is_never(Undefined::Poison, common);
        if is_available && refines() { self.same(common) } else { None }
    }

    fn is_defined_above(self, value: Value, phi: Inst) -> bool {
        let function = self.function;
        let Some(inst) = function.as_inst(value) else { return true };
        let (above, below) = (function.block_of(inst), function.block_of(phi));
        let dominates =
            self.tree.map_or(above == function.entry(), |it| it.dominates(above, below));
        dominates && above != below && !function.op(inst).is_terminator()
    }
}
