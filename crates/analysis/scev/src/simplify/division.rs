//! Unsigned division, and what is known to divide an expression.

use gyre_ir::Int;
use gyre_ir::Signedness::Unsigned;

use crate::expr::Exprs;
use crate::proof::Atom;
use crate::{Division, Expr, Node, Scev};

/// Expressions whose unsigned values are known multiples of a constant.
pub(crate) type Multiples<'a> = &'a [(Expr, u64)];

impl Scev<'_> {
    /// `dividend / divisor`, unsigned.
    pub fn quotient(&mut self, dividend: Expr, divisor: Expr) -> Expr {
        self.divide(Division::Quotient, dividend, divisor)
    }

    /// The quotient or remainder.
    pub fn divide(&mut self, kind: Division, dividend: Expr, divisor: Expr) -> Expr {
        let folded = match self.as_constant(divisor).cloned() {
            _ if self.is_zero(dividend) => Some(dividend),
            Some(constant) if constant.is_zero() => {
                self.divide_by(kind, dividend, &Int::one(constant.width()))
            }
            Some(constant) => self.divide_by(kind, dividend, &constant),
            None => None,
        };
        folded.unwrap_or_else(|| {
            self.intern(Node::Divide(kind, dividend, divisor), self.width(dividend))
        })
    }

    fn divide_by(&mut self, kind: Division, dividend: Expr, divisor: &Int) -> Option<Expr> {
        let width = divisor.width();
        match (kind, self.as_constant(dividend)) {
            (Division::Quotient, Some(it)) => {
                Some(self.constant(it.checked_div(divisor, Unsigned)?))
            }
            (Division::Remainder, Some(it)) => {
                Some(self.constant(it.checked_rem(divisor, Unsigned)?))
            }
            (Division::Quotient, _) if divisor.is_one() => Some(dividend),
            (Division::Remainder, _) if divisor.is_one() => Some(self.constant_like(dividend, 0)),
            (Division::Remainder, _) if divisor.is_power_of_two() => {
                let low = self.resize(dividend, divisor.trailing_zeros(), Unsigned);
                Some(self.resize(low, width, Unsigned))
            }
            (Division::Remainder, _) => None,
            (Division::Quotient, _) => self.divide_termwise(dividend, divisor.to_u64()?.into()),
        }
    }

    /// `(d·x + c) / d` is `x + c / d`, if the dividend does not wrap.
    fn divide_termwise(&mut self, dividend: Expr, divisor: i128) -> Option<Expr> {
        let form = self.linear(dividend, Unsigned)?;
        if self.range(dividend, Unsigned)?.high < divisor {
            return Some(self.constant_like(dividend, 0));
        }
        Some(self.expr_of_form(&form.divided(divisor)?, self.width(dividend)))
    }

    /// How many low bits of `expr` are zero.
    pub(crate) fn trailing_zeros(&self, expr: Expr, known: Multiples) -> u32 {
        let (node, width) = (self.node(expr), self.width(expr));
        let operands: Exprs = node.operands();
        let each = operands.iter().map(|&operand| self.trailing_zeros(operand, known));
        let zeros = match node {
            Node::Constant(value) => value.trailing_zeros(),
            Node::Unknown(value) => {
                gyre_fold::known_bits(self.function, *value).map_or(0, |it| it.trailing_zeros())
            }
            Node::Product(_) => each.fold(0, u32::saturating_add),
            Node::Divide(..) => 0,
            _ => each.min().unwrap_or(0),
        };
        let stated = known.iter().filter(|it| it.0 == expr).map(|it| it.1.trailing_zeros());
        stated.fold(zeros, u32::max).min(width)
    }

    /// Whether the unsigned value of `expr` is a multiple of `divisor`, which is not zero.
    pub(crate) fn is_multiple(&mut self, expr: Expr, divisor: u64, known: Multiples) -> bool {
        let odd_part = i128::from(divisor >> divisor.trailing_zeros());
        let is_stated = |expr, factor: i128| {
            let divides = |it: &(Expr, u64)| {
                it.0 == expr && factor.checked_mul(it.1.into()).is_some_and(|it| it % odd_part == 0)
            };
            known.iter().any(divides)
        };
        let divides = |(atom, factor): (Atom, i128)| {
            factor % odd_part == 0
                || matches!(atom, Atom::Value(it, Unsigned) if is_stated(it, factor))
        };
        self.trailing_zeros(expr, known) >= divisor.trailing_zeros()
            && (odd_part == 1
                || is_stated(expr, 1)
                || self
                    .linear(expr, Unsigned)
                    .is_some_and(|it| it.constant % odd_part == 0 && it.terms().all(divides)))
    }
}
