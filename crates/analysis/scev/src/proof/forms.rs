//! Turns expressions and values into linear forms.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::Value;
use smallvec::SmallVec;

use super::{Atom, Ground, Interval, Linear, Place, Term};
use crate::conditions::Knowledge;
use crate::value::Exact;
use crate::{Expr, Node, Scev};

impl Scev<'_> {
    /// The number that `expr` is under a reading. `None` if it is too wide.
    pub(crate) fn linear(&mut self, expr: Expr, reading: Signedness) -> Option<Linear> {
        let window = Interval::of_type(self.width(expr), reading)?;
        match *self.node(expr) {
            Node::Constant(ref constant) => constant.to_i128(reading).map(Linear::from),
            Node::Extend(own, inner) if own == Unsigned || reading == Signed => {
                self.linear(inner, own)
            }
            Node::Unknown(_) | Node::Choose(..) | Node::Divide(..) => {
                Some(self.atom(expr, reading).into())
            }
            _ => {
                let compute = |scev: &mut Self| {
                    scev.unwrapped(expr, reading, window)
                        .unwrap_or_else(|| scev.atom(expr, reading).into())
                };
                Some(
                    self.remember(|cache| &mut cache.forms, (expr, reading), compute)
                        .unwrap_or(Atom::Value(expr, reading).into()),
                )
            }
        }
    }

    /// Where both readings agree, the unsigned one stands for both.
    pub(crate) fn atom(&mut self, expr: Expr, reading: Signedness) -> Atom {
        let agrees =
            reading == Signed && self.range(expr, Signed).is_some_and(|range| range.low >= 0);
        Atom::Value(expr, if agrees { Unsigned } else { reading })
    }

    /// The arithmetic of `expr`, if it is known how often that wraps.
    fn unwrapped(&mut self, expr: Expr, reading: Signedness, window: Interval) -> Option<Linear> {
        let fitted = [reading, reading.other()].into_iter().find_map(|parts| {
            let form = self.congruent(expr, parts)?;
            form.offset(self.interval(&form)?.shift_into(window)?)
        });
        fitted.or_else(|| self.is_steady(expr, reading).then(|| self.congruent(expr, reading))?)
    }

    /// The top level of `expr` done without wrapping, on its operands as `reading` has them.
    pub(crate) fn congruent(&mut self, expr: Expr, reading: Signedness) -> Option<Linear> {
        let signed = |scev: &Self, expr| scev.as_constant(expr)?.to_i128(Signed);
        match self.node(expr).clone() {
            Node::Truncate(inner) => self.linear(inner, reading),
            Node::Extend(own, inner) => self.linear(inner, own),
            Node::Sum(terms) => terms.iter().try_fold(Linear::default(), |sum, &term| {
                // Negating a term always wraps it, which the sum may undo.
                let (base, factor) = self.split_factor(term);
                match signed(self, term) {
                    Some(constant) => sum.offset(constant),
                    None => sum.plus_times(&self.linear(base, reading)?, factor.to_i128(Signed)?),
                }
            }),
            Node::Product(_) => match self.split_factor(expr) {
                (base, _) if base == expr => None,
                (base, factor) => self.linear(base, reading)?.times(factor.to_i128(Signed)?),
            },
            Node::Recurrence { id, start, step } => {
                let step = signed(self, step)?;
                self.linear(start, reading)?.plus_times(&Atom::Iteration(id).into(), step)
            }
            _ => None,
        }
    }

    /// Whether `expr` is a recurrence with a constant step that never wraps while its loop runs.
    pub fn is_steady(&mut self, expr: Expr, reading: Signedness) -> bool {
        const MOST_EDGES: usize = 4;
        let Node::Recurrence { id, step, .. } = *self.node(expr) else { return false };
        let Some(step) = self.as_constant(step).and_then(|step| step.to_i128(Signed)) else {
            return false;
        };
        let compute = |scev: &mut Self| {
            let edges: SmallVec<[_; 2]> = scev.view(id).back_edges().take(MOST_EDGES + 1).collect();
            let now = [scev.congruent(expr, reading), Some(Atom::Value(expr, reading).into())];
            edges.len() <= MOST_EDGES
                && now.into_iter().flatten().any(|now| {
                    let room =
                        now.offset(step).and_then(|next| scev.room(&next, expr, reading, step > 0));
                    room.is_some_and(|room| {
                        edges.iter().all(|&edge| {
                            scev.is_at_least_zero(&room, Ground::quick(Place::Along(edge)))
                        })
                    })
                })
        };
        self.remember(|cache| &mut cache.steady, (expr, reading), compute) == Some(true)
    }

    /// How far `form` is inside the top or the bottom of the type of `like`.
    pub(crate) fn room(
        &self,
        form: &Linear,
        like: Expr,
        reading: Signedness,
        at_top: bool,
    ) -> Option<Linear> {
        let window = Interval::of_type(self.width(like), reading)?;
        if at_top { form.times(-1)?.offset(window.high) } else { form.offset(-window.low) }
    }

    /// The number that `term` is under a reading, unless it is poison.
    pub(crate) fn form(
        &mut self,
        term: Term,
        reading: Signedness,
        knowledge: &Knowledge,
    ) -> Option<Linear> {
        match term {
            Term::Value(value) => self.form_of_value(value, reading, knowledge, 0),
            Term::Expr(expr) => self.linear(expr, reading),
        }
    }

    fn form_of_value(
        &mut self,
        value: Value,
        reading: Signedness,
        knowledge: &Knowledge,
        depth: u32,
    ) -> Option<Linear> {
        let value = knowledge.resolve(self.function, value);
        self.form_by_flags(value, reading, knowledge, depth).or_else(|| {
            let expr = match self.function.defining_block(value) {
                Some(block) => self.expr_given(value, block, knowledge)?,
                None => self.expr(value)?,
            };
            self.linear(expr, reading)
        })
    }

    fn form_by_flags(
        &mut self,
        value: Value,
        reading: Signedness,
        knowledge: &Knowledge,
        depth: u32,
    ) -> Option<Linear> {
        let exact = self.exact(value, reading, knowledge, depth)?;
        let mut form = |value, reading| self.form_of_value(value, reading, knowledge, depth + 1);
        match exact {
            Exact::Binary(op, left, right) => {
                form(left, reading)?.combine(op, &form(right, reading)?)
            }
            Exact::Shift(source, amount) => form(source, reading)?.times(1 << amount),
            Exact::Same(source, reading) => form(source, reading),
            Exact::Address(base, offset) => {
                let start = form(base, Unsigned)?.offset(offset.constant.to_i128(Signed)?)?;
                let mut terms = offset.terms.iter();
                terms.try_fold(start, |sum, term| {
                    sum.plus_times(&form(term.index, Signed)?, term.scale.to_i128(Signed)?)
                })
            }
            Exact::Counter(counter, step_reading) => {
                let start = form(counter.start, reading)?;
                start.plus_times(
                    &Atom::Iteration(counter.id).into(),
                    self.as_constant(counter.step)?.to_i128(step_reading)?,
                )
            }
        }
    }
}
