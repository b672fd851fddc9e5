//! Turns expressions and values into linear forms.

use gyre_conditions::Conditions;
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::Value;
use gyre_loopinfo::Loop;

use super::{Atom, Interval, Linear, Premises, ProgramPoint, Term};
use crate::budget;
use crate::expr::Exprs;
use crate::value::NoWrapOp;
use crate::{Expr, Node, Scev};

/// The circumstances under which a value is turned into a linear form.
#[derive(Clone, Copy)]
struct Evaluation<'a> {
    conditions: &'a Conditions,
    /// The loop that is on its first iteration, if that is known of one.
    first_of: Option<Loop>,
}

impl Scev<'_> {
    /// The number that `expr` is under a signedness. `None` if it is too wide.
    pub(crate) fn linear(&mut self, expr: Expr, signedness: Signedness) -> Option<Linear> {
        let window = Interval::of_type(self.width(expr), signedness)?;
        match *self.node(expr) {
            Node::Constant(ref constant) => constant.to_i128(signedness).map(Linear::from),
            Node::Extend(own, inner) if own == Unsigned || signedness == Signed => {
                self.linear(inner, own)
            }
            Node::Unknown(_) | Node::MinMax(..) | Node::Divide(..) => {
                Some(self.atom(expr, signedness).into())
            }
            _ => {
                let compute = |scev: &mut Self| {
                    scev.unwrapped(expr, signedness, window)
                        .unwrap_or_else(|| scev.atom(expr, signedness).into())
                };
                Some(
                    self.remember(|cache| &mut cache.forms, (expr, signedness), compute)
                        .unwrap_or(Atom::Value(expr, signedness).into()),
                )
            }
        }
    }

    /// Where both signednesses agree, the unsigned one stands for both.
    pub(crate) fn atom(&mut self, expr: Expr, signedness: Signedness) -> Atom {
        let agrees =
            signedness == Signed && self.range(expr, Signed).is_some_and(|range| range.low >= 0);
        Atom::Value(expr, if agrees { Unsigned } else { signedness })
    }

    /// The arithmetic of `expr`, if it is known how often that wraps.
    fn unwrapped(
        &mut self,
        expr: Expr,
        signedness: Signedness,
        window: Interval,
    ) -> Option<Linear> {
        let fitted = [signedness, signedness.other()].into_iter().find_map(|parts| {
            let form = self.congruent(expr, parts)?;
            form.offset(self.interval(&form)?.shift_into(window)?)
        });
        fitted.or_else(|| {
            self.is_no_wrap(expr, signedness).then(|| self.congruent(expr, signedness))?
        })
    }

    /// The top level of `expr` done without wrapping, on its operands as `signedness` has them.
    pub(crate) fn congruent(&mut self, expr: Expr, signedness: Signedness) -> Option<Linear> {
        let signed = |scev: &Self, expr| scev.as_constant(expr)?.to_i128(Signed);
        match *self.node(expr) {
            Node::Truncate(inner) => self.linear(inner, signedness),
            Node::Extend(own, inner) => self.linear(inner, own),
            Node::Sum(ref terms) => {
                Exprs::from_slice(terms).iter().try_fold(Linear::default(), |sum, &term| {
                    // Negating a term always wraps it, which the sum may undo.
                    let (base, factor) = self.split_factor(term);
                    match signed(self, term) {
                        Some(constant) => sum.offset(constant),
                        None => {
                            sum.plus_times(&self.linear(base, signedness)?, factor.to_i128(Signed)?)
                        }
                    }
                })
            }
            Node::Product(_) => match self.split_factor(expr) {
                (base, _) if base == expr => None,
                (base, factor) => self.linear(base, signedness)?.times(factor.to_i128(Signed)?),
            },
            Node::Recurrence { id, start, step } => {
                let step = signed(self, step)?;
                self.linear(start, signedness)?.plus_times(&Atom::Iteration(id).into(), step)
            }
            _ => None,
        }
    }

    /// Whether `expr` is a recurrence with a constant step that never wraps while its loop runs.
    /// That is not looked into for one that is computed from a pointer.
    pub fn is_no_wrap(&mut self, expr: Expr, signedness: Signedness) -> bool {
        let Node::Recurrence { id, step, .. } = *self.node(expr) else { return false };
        let Some(step) = self.as_constant(step).and_then(|step| step.to_i128(Signed)) else {
            return false;
        };
        // Addresses are seldom extended, and their flags say more than a search would find.
        let is_pointer = |value| self.function.ty(value).is_pointer();
        if self.any_node(expr, &mut |node| matches!(*node, Node::Unknown(it) if is_pointer(it))) {
            return false;
        }
        let room =
            |scev: &mut Self, form: Option<Linear>| scev.room(&form?, expr, signedness, step > 0);
        let ends_in_time = |scev: &mut Self| {
            let line =
                (!scev.iteration_bounds(id).is_empty()).then(|| scev.congruent(expr, signedness));
            room(scev, line.flatten())
                .is_some_and(|it| scev.is_at_least_zero(&it, Premises::quick(scev.entry_of(id))))
        };
        let can_always_step = |scev: &mut Self| {
            let (view, now) = (scev.view(id), Linear::from(Atom::Value(expr, signedness)));
            let room = room(scev, now.offset(step));
            let has_room = |edge| {
                room.is_some_and(|it| {
                    scev.is_at_least_zero(&it, Premises::minimal(ProgramPoint::Along(edge)))
                })
            };
            view.back_edges().nth(budget::BACK_EDGES).is_none() && view.back_edges().all(has_room)
        };
        let compute = |scev: &mut Self| ends_in_time(scev) || can_always_step(scev);
        self.remember(|cache| &mut cache.no_wrap, (expr, signedness), compute) == Some(true)
    }

    /// How far `form` is inside the top or the bottom of the type of `like`.
    pub(crate) fn room(
        &self,
        form: &Linear,
        like: Expr,
        signedness: Signedness,
        at_top: bool,
    ) -> Option<Linear> {
        let window = Interval::of_type(self.width(like), signedness)?;
        if at_top { form.times(-1)?.offset(window.high) } else { form.offset(-window.low) }
    }

    /// The number that `term` is under a signedness, unless it is poison.
    pub(crate) fn form(
        &mut self,
        term: Term,
        signedness: Signedness,
        conditions: &Conditions,
    ) -> Option<Linear> {
        match term {
            Term::Value(value) => {
                self.form_of_value(value, signedness, Evaluation { conditions, first_of: None }, 0)
            }
            Term::Expr(expr) => self.linear(expr, signedness),
        }
    }

    /// The number that `value` is on the first iteration of a loop, unless it is poison there.
    pub(crate) fn first_form(
        &mut self,
        value: Value,
        signedness: Signedness,
        conditions: &Conditions,
        id: Loop,
    ) -> Option<Linear> {
        let form = self.form_of_value(
            value,
            signedness,
            Evaluation { conditions, first_of: Some(id) },
            0,
        )?;
        form.substitute(Atom::Iteration(id), &0.into())
    }

    fn form_of_value(
        &mut self,
        value: Value,
        signedness: Signedness,
        evaluation: Evaluation,
        depth: u32,
    ) -> Option<Linear> {
        if let Some(constant) = self.function.as_int(value) {
            Interval::of_type(constant.width(), signedness)?;
            return constant.to_i128(signedness).map(Linear::from);
        }
        let (conditions, value) =
            (evaluation.conditions, evaluation.conditions.resolve(self.function, value));
        self.form_by_flags(value, signedness, evaluation, depth).or_else(|| {
            let expr = match self.function.defining_block(value) {
                Some(block) => self.expr_given(value, block, conditions)?,
                None => self.expr(value)?,
            };
            let first = evaluation.first_of.and_then(|id| self.as_affine(expr, id));
            self.linear(first.map_or(expr, |affine| affine.start), signedness)
        })
    }

    fn form_by_flags(
        &mut self,
        value: Value,
        signedness: Signedness,
        evaluation: Evaluation,
        depth: u32,
    ) -> Option<Linear> {
        let exact = self.no_wrap_op(value, signedness, evaluation.conditions, depth)?;
        let mut form =
            |value, signedness| self.form_of_value(value, signedness, evaluation, depth + 1);
        match exact {
            NoWrapOp::Binary(op, left, right) => {
                form(left, signedness)?.combine(op, &form(right, signedness)?)
            }
            NoWrapOp::Shift(source, amount) => form(source, signedness)?.times(1 << amount),
            NoWrapOp::Same(source, signedness) => form(source, signedness),
            NoWrapOp::Address(base, offset) => {
                let start = form(base, Unsigned)?.offset(offset.constant.to_i128(Signed)?)?;
                let mut terms = offset.terms.iter();
                terms.try_fold(start, |sum, term| {
                    sum.plus_times(&form(term.index, Signed)?, term.scale.to_i128(Signed)?)
                })
            }
            NoWrapOp::InductionVariable(iv, step_signedness) => {
                let start = form(iv.start, signedness)?;
                start.plus_times(
                    &Atom::Iteration(iv.id).into(),
                    self.as_constant(iv.step)?.to_i128(step_signedness)?,
                )
            }
        }
    }
}
