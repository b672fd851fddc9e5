//! Rewriting expressions, and evaluating recurrences at an iteration.

use gyre_ir::Int;
use gyre_ir::Signedness::Unsigned;
use gyre_loopinfo::Loop;

use crate::budget;
use crate::expr::Exprs;
use crate::{Expr, Node, Scev};

impl Scev<'_> {
    /// The same operation as `node`, on other operands.
    pub(crate) fn rebuild(&mut self, node: &Node, width: u32, operands: &[Expr]) -> Expr {
        match *node {
            Node::Constant(_) | Node::Unknown(_) => self.intern(node.clone(), width),
            Node::Truncate(_) => self.resize(operands[0], width, Unsigned),
            Node::Extend(signedness, _) => self.resize(operands[0], width, signedness),
            Node::Sum(_) => self.sum(operands),
            Node::Product(_) => self.product(operands),
            Node::Divide(kind, ..) => self.divide(kind, operands[0], operands[1]),
            Node::MinMax(kind, ..) => self.min_max(kind, operands[0], operands[1]),
            Node::Recurrence { id, .. } => self.recurrence(id, operands[0], operands[1]),
        }
    }

    /// Replaces the outermost parts of `expr` for which `replace` has an answer.
    pub(crate) fn rewrite(
        &mut self,
        expr: Expr,
        replace: &mut impl FnMut(&mut Self, Expr) -> Option<Expr>,
    ) -> Expr {
        replace(self, expr).unwrap_or_else(|| {
            let node = self.node(expr).clone();
            let old = node.operands();
            let new: Exprs = old.iter().map(|&operand| self.rewrite(operand, replace)).collect();
            if new == old { expr } else { self.rebuild(&node, self.width(expr), &new) }
        })
    }

    /// What `expr` is on iteration `number` of the loop, counting from zero.
    ///
    /// `None` if it depends on anything in the loop but that loop's own recurrences. The number is
    /// unsigned, and may have any width.
    pub fn at_iteration(&mut self, expr: Expr, of: Loop, number: Expr) -> Option<Expr> {
        let evaluate = &mut |scev: &mut Self, part| match scev.is_recurrence_of(part, of) {
            true => Some(scev.evaluate(part, of, number).unwrap_or(part)),
            false => (!scev.has_recurrence(part)).then_some(part),
        };
        Some(self.rewrite(expr, evaluate)).filter(|&value| self.is_invariant(value, of))
    }

    /// `{a,+,b,+,c}` at `n` is `a + b·n + c·n(n-1)/2`, and so on.
    fn evaluate(&mut self, mut rest: Expr, of: Loop, number: Expr) -> Option<Expr> {
        let mut terms = Exprs::new();
        for degree in 0..=budget::DEGREE {
            let weight = self.binomial(number, degree, self.width(rest));
            match *self.node(rest) {
                Node::Recurrence { id, start, step } if id == of => {
                    terms.push(self.mul(start, weight));
                    rest = step;
                }
                _ => {
                    terms.push(self.mul(rest, weight));
                    return Some(self.sum(&terms));
                }
            }
        }
        None
    }

    /// `n` choose `k`, modulo two to the `width`.
    ///
    /// The twos in `k!` are divided out of a product that has as many extra bits. The rest of `k!`
    /// is odd, so it has an inverse to multiply by.
    fn binomial(&mut self, n: Expr, k: u32, width: u32) -> Expr {
        let factorial: u64 = (1..=u64::from(k)).product();
        let twos = factorial.trailing_zeros();
        let wide = self.resize(n, width + twos, Unsigned);
        let mut factors: Exprs = (0..k).map(|below| self.offset(wide, -i64::from(below))).collect();
        factors.push(self.constant_like(wide, 1));
        let (product, divisor) =
            (self.product(&factors), self.constant(Int::new(width + twos, 1 << twos)));
        let quotient = self.quotient(product, divisor);
        let narrow = self.resize(quotient, width, Unsigned);
        self.scale(narrow, inverse(&Int::new(width, factorial >> twos)))
    }
}

/// What an odd number must be multiplied by to wrap to one. Each round doubles the right bits.
pub(crate) fn inverse(odd: &Int) -> Int {
    let two = Int::new(odd.width(), 2);
    let rounds = odd.width().next_power_of_two().ilog2();
    (0..rounds).fold(odd.clone(), |guess, _| guess.mul(&two.sub(&odd.mul(&guess))))
}
