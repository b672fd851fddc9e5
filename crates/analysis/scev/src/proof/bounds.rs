//! The bounds that an atom has by its definition, such as `umin(a, b) <= a`, wherever it is used.

use std::rc::Rc;

use gyre_fold::is_never_poison;
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Edge, Inst, Op, Value};

use super::{Atom, Bound, Interval, Linear, MaskedSource};
use crate::budget;
use crate::memo::Key;
use crate::{Division, Expr, Node, Scev};

/// The side from which an atom is to be bounded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Below,
    Above,
}

impl Key for (Atom, Side) {
    #[inline]
    fn bucket(self) -> usize {
        2 * self.0.code() as usize + self.1 as usize
    }
}

/// A limit, and what holds if it is the one that applies.
pub(super) type Case = (Linear, Vec<MaskedSource>);

/// What is known of one atom from one side.
pub(crate) struct AtomBounds {
    atom: Atom,
    side: Side,
    /// Each holds.
    bounds: Vec<Bound>,
    /// How many of them are of use even if nothing is known of the atom's other signedness.
    own: usize,
    /// The atom does not go past one of these. There may be none.
    pub(super) cases: Vec<Case>,
}

impl AtomBounds {
    /// `has_other_signedness` says whether anything is known of the atom's other signedness.
    pub(crate) fn bounds(&self, has_other_signedness: bool) -> &[Bound] {
        if has_other_signedness { &self.bounds } else { &self.bounds[..self.own] }
    }

    /// Notes that the atom does not go past `limit`.
    fn add(&mut self, limit: &Linear, precondition: Option<Linear>) -> Option<()> {
        let sign = if self.side == Side::Above { 1 } else { -1 };
        let mut form = Linear::from(self.atom).times(-sign)?;
        form.add_times(limit, sign).filter(|()| limit.factor(self.atom) < 1)?;
        let bound = Bound { form, precondition, subject: None };
        if !self.bounds.contains(&bound) {
            self.bounds.push(bound);
        }
        Some(())
    }

    /// Notes that the atom is `dividend / divisor`, rounded down.
    fn add_quotient(&mut self, dividend: &Linear, divisor: i128) -> Option<()> {
        let remainder =
            dividend.plus_times(&self.atom.into(), -Some(divisor).filter(|&it| it > 0)?)?;
        let form = if self.side == Side::Above {
            remainder
        } else {
            remainder.times(-1)?.offset(divisor - 1)?
        };
        self.bounds.push(form.into());
        Some(())
    }
}

impl Scev<'_> {
    pub(super) fn rules(&mut self, atom: Atom, side: Side) -> Option<Rc<AtomBounds>> {
        let compute = |scev: &mut Self| {
            let (bounds, cases) = Default::default();
            let mut rules = AtomBounds { atom, side, bounds, own: 0, cases };
            match atom {
                Atom::Iteration(id) if side == Side::Above => {
                    let counts = scev.iteration_bounds(id);
                    for &count in counts.iter() {
                        scev.add_count(count, &mut rules);
                    }
                    rules.own = rules.bounds.len();
                }
                Atom::Iteration(_) => {}
                Atom::Value(expr, signedness) => scev.add_by_value(expr, signedness, &mut rules),
            }
            Rc::new(rules)
        };
        self.remember(|cache| &mut cache.rules, (atom, side), compute)
    }

    fn add_by_value(&mut self, expr: Expr, signedness: Signedness, rules: &mut AtomBounds) {
        self.add_by_operation(expr, signedness, rules);
        for parts in [signedness, signedness.other()] {
            if let Some(form) = self.congruent(expr, parts) {
                self.add_wrapped(&form, expr, signedness, rules);
            }
        }
        rules.own = rules.bounds.len();
        self.add_wrapped(&Atom::Value(expr, signedness.other()).into(), expr, signedness, rules);
        let is_phi = |it| self.function.as_op(it).is_some_and(|it| it.0 == Op::Phi);
        // The bounds of a header phi come from its steps, which are signed, so its signed atom is of use.
        if signedness == Unsigned && matches!(*self.node(expr), Node::Unknown(it) if is_phi(it)) {
            rules.own = rules.bounds.len();
        }
    }

    /// Notes that the atom is `form`, wrapped. That moves a number down unless it is below the
    /// type's range, and up unless it is above.
    fn add_wrapped(
        &mut self,
        form: &Linear,
        expr: Expr,
        signedness: Signedness,
        rules: &mut AtomBounds,
    ) {
        let (room, known) =
            (self.room(form, expr, signedness, rules.side == Side::Below), rules.bounds.len());
        room.and_then(|room| rules.add(form, Some(room)));
        if rules.bounds.get_mut(known).is_some_and(|bound| !self.is_of_use(bound)) {
            rules.bounds.pop();
        }
    }

    /// Whether the facts about the values in `count` could contradict each other, and so prove
    /// anything. Facts hold unless a value is poison, which it may be until its exit has been passed.
    pub fn may_be_contradictory(&self, count: Expr) -> bool {
        let function = self.function;
        let is_doubtful = |value| {
            function.as_op(value).is_some_and(|it| !matches!(it.0, Op::Load(_)))
                && !is_never_poison(function, value)
        };
        self.any_node(count, &mut |node| matches!(*node, Node::Unknown(it) if is_doubtful(it)))
    }

    /// Bounds the iteration by `count`. If that may be contradictory, iteration zero is a case of its own.
    fn add_count(&mut self, count: Expr, rules: &mut AtomBounds) -> Option<()> {
        let form = self.linear(count, Unsigned)?;
        if !self.may_be_contradictory(count) {
            return rules.add(&form, None);
        }
        if rules.cases.is_empty() {
            rules.cases = [form, Linear::default()].map(|form| (form, Vec::new())).into();
        }
        Some(())
    }

    /// `wanted`, if the atom is the number that `expr` is under that signedness too.
    fn signedness_for(&mut self, wanted: Signedness, expr: Expr, rules: &AtomBounds) -> Signedness {
        if self.atom(expr, wanted) == rules.atom || rules.atom == Atom::Value(expr, wanted) {
            wanted
        } else {
            wanted.other()
        }
    }

    fn add_by_operation(
        &mut self,
        expr: Expr,
        signedness: Signedness,
        rules: &mut AtomBounds,
    ) -> Option<()> {
        match *self.node(expr) {
            Node::MinMax(kind, left, right) => {
                let own = self.signedness_for(kind.signedness(), expr, rules);
                let both = [self.linear(left, own)?, self.linear(right, own)?];
                if own == kind.signedness() && kind.is_max() == (rules.side == Side::Below) {
                    for form in both.iter() {
                        rules.add(form, None);
                    }
                } else {
                    rules.cases = both.map(|form| (form, Vec::new())).into();
                }
            }
            Node::Divide(kind, dividend, divisor) if signedness == Unsigned => {
                let (dividend, divisor) =
                    (self.linear(dividend, Unsigned)?, self.linear(divisor, Unsigned)?);
                match (kind, divisor.as_constant()) {
                    (Division::Quotient, Some(divisor)) => {
                        rules.add_quotient(&dividend, divisor)?
                    }
                    _ if rules.side == Side::Below => {}
                    (Division::Quotient, None) => rules.add(&dividend, None)?,
                    (Division::Remainder, _) => {
                        let below = divisor.offset(-1)?;
                        rules.add(&below, Some(below));
                        rules.add(&dividend, None);
                    }
                }
            }
            Node::Unknown(value) => {
                self.add_by_instruction(self.function.as_inst(value)?, expr, signedness, rules)?
            }
            _ => {}
        }
        Some(())
    }

    fn plain_form(&mut self, value: Value, signedness: Signedness) -> Option<Linear> {
        let expr = self.expr(value)?;
        self.linear(expr, signedness)
    }

    fn add_by_instruction(
        &mut self,
        inst: Inst,
        expr: Expr,
        signedness: Signedness,
        rules: &mut AtomBounds,
    ) -> Option<()> {
        let (function, block) = (self.function, self.function.block_of(inst));
        if self.expr(inst.value()) != Some(expr) {
            return rules.add(&self.plain_form(inst.value(), signedness)?, None);
        }
        match (function.op(inst), function.operands(inst), signedness, rules.side) {
            (Op::Phi, ..) if self.loops.headed_by(block).is_some() => {
                self.add_drift(inst, expr, rules)?
            }
            (Op::Phi, inputs, ..) if inputs.len() <= budget::PHI_CASES => {
                rules.cases = self.cases_of_phi(inst, signedness)?
            }
            (Op::Select, &[condition, yes, no], ..) => {
                let mut case = |arm, outcome| {
                    Some((
                        self.plain_form(arm, signedness)?,
                        vec![self.masked_condition(condition, outcome)],
                    ))
                };
                rules.cases = vec![case(yes, true)?, case(no, false)?];
            }
            (Op::Binary(BinaryOp::And), operands, Unsigned, Side::Above)
            | (Op::Binary(BinaryOp::Or), operands, Unsigned, Side::Below) => {
                operands.iter().try_for_each(|&operand| {
                    rules.add(&self.plain_form(operand, signedness)?, None)
                })?;
            }
            (Op::Binary(BinaryOp::LShr), &[value, _], Unsigned, Side::Above) => {
                rules.add(&self.plain_form(value, signedness)?, None)?
            }
            (Op::Binary(op @ (BinaryOp::AShr | BinaryOp::SDiv)), &[value, amount], ..)
                if self.signedness_for(Signed, expr, rules) == Signed =>
            {
                let (dividend, amount) =
                    (self.plain_form(value, Signed)?, function.as_int(amount)?.to_i128(Signed)?);
                let divisor = if op == BinaryOp::SDiv {
                    amount
                } else {
                    1i128.checked_shl(amount.try_into().ok()?)?
                };
                // `sdiv` rounds toward zero, so it may be rounded up instead.
                let rounds_up = op == BinaryOp::SDiv && rules.side == Side::Above;
                rules.add_quotient(
                    &dividend.offset(if rounds_up { divisor.checked_sub(1)? } else { 0 })?,
                    divisor,
                )?;
            }
            _ => {}
        }
        Some(())
    }

    /// Each input, with the nearest branches that lead to it.
    fn cases_of_phi(&mut self, phi: Inst, signedness: Signedness) -> Option<Vec<Case>> {
        let (function, dominators, collector) = (self.function, self.dominators, self.collector());
        let top = dominators.idom(function.block_of(phi))?;
        let case = |(edge, input): (Edge, Value)| {
            let below_top = dominators.ancestors(edge.from).take_while(|&it| it != top);
            let edges = below_top
                .take(budget::CASE_BLOCKS)
                .filter_map(|it| collector.only_forward_edge(it))
                .chain([edge]);
            let sources = edges.filter_map(|edge| self.masked_edge(edge)).collect();
            Some((self.plain_form(input, signedness)?, sources))
        };
        function.phi_inputs(phi).map(case).collect()
    }

    /// A phi that gains between `low` and `high` on each iteration stays between those two lines.
    fn add_drift(&mut self, phi: Inst, expr: Expr, rules: &mut AtomBounds) -> Option<()> {
        let id = self.loops.headed_by(self.function.block_of(phi))?;
        let (back_edge, signedness) =
            (self.back_edge(id), self.signedness_for(Signed, expr, rules));
        let (mut gain, mut is_exact) = (None::<Interval>, true);
        for increment in &self.increments(phi, &back_edge.conditions)? {
            let step = self.step_of(increment, phi, &back_edge.conditions)?;
            let range = self.range(step, Signed)?;
            gain = Some(gain.map_or(range, |gain| gain.hull(range)));
            is_exact &= increment.no_wrap.covers(signedness, Signed)
                || range.low >= 0 && increment.no_wrap.covers(signedness, Unsigned);
        }
        let start = self.plain_form(self.start_of(phi)?, signedness)?;
        let line = |slope| start.plus_times(&Atom::Iteration(id).into(), slope);
        let (lower, upper) = (line(gain?.low)?, line(gain?.high)?);
        let (limit, other) =
            if rules.side == Side::Above { (upper, lower) } else { (lower, upper) };
        let precondition = self.room(&other, expr, signedness, rules.side == Side::Below)?;
        rules.add(&limit, (!is_exact).then_some(precondition))
    }
}
