//! Truncation, which goes into any arithmetic, and extension, which does where nothing wraps.

use std::cmp::Ordering;

use gyre_ir::{Int, Signedness};

use crate::expr::Exprs;
use crate::proof::{Atom, Linear};
use crate::{Expr, Node, Scev};

impl Scev<'_> {
    /// `expr` truncated or extended to `width` bits.
    pub fn resize(&mut self, expr: Expr, width: u32, signedness: Signedness) -> Expr {
        if let Some(value) = self.as_constant(expr) {
            return self.constant(value.resize(width, signedness));
        }
        match width.cmp(&self.width(expr)) {
            Ordering::Less => self.truncate(expr, width),
            Ordering::Equal => expr,
            Ordering::Greater => self.extend(expr, width, signedness),
        }
    }

    /// Both at the width of the wider, zero-extended.
    pub fn widen_pair(&mut self, left: Expr, right: Expr) -> (Expr, Expr) {
        let width = self.width(left).max(self.width(right));
        (
            self.resize(left, width, Signedness::Unsigned),
            self.resize(right, width, Signedness::Unsigned),
        )
    }

    fn truncate(&mut self, expr: Expr, width: u32) -> Expr {
        let node = self.node(expr).clone();
        match node {
            Node::Truncate(inner) => self.truncate(inner, width),
            Node::Extend(signedness, inner) => self.resize(inner, width, signedness),
            Node::Sum(_) | Node::Product(_) | Node::Recurrence { .. } => {
                let narrow = |it| self.resize(it, width, Signedness::Unsigned);
                let operands: Exprs = node.operands().into_iter().map(narrow).collect();
                self.rebuild(&node, width, &operands)
            }
            _ => self.intern(Node::Truncate(expr), width),
        }
    }

    fn extend(&mut self, expr: Expr, width: u32, signedness: Signedness) -> Expr {
        match self.linear(expr, signedness) {
            Some(form) if form == Atom::Value(expr, signedness).into() => {
                self.intern(Node::Extend(signedness, expr), width)
            }
            Some(form) => self.expr_of_form(&form, width),
            None => self.intern(Node::Extend(signedness, expr), width),
        }
    }

    /// An expression whose value is that of `form`, modulo two to the `width`.
    pub(super) fn expr_of_form(&mut self, form: &Linear, width: u32) -> Expr {
        let mut terms = Exprs::new();
        terms.push(self.constant(Int::from_i128(width, form.constant)));
        for (atom, factor) in form.terms() {
            let base = match atom {
                Atom::Value(inner, signedness) if self.width(inner) < width => {
                    self.intern(Node::Extend(signedness, inner), width)
                }
                Atom::Value(inner, signedness) => self.resize(inner, width, signedness),
                Atom::Iteration(id) => {
                    let (zero, one) =
                        (self.constant(Int::zero(width)), self.constant(Int::one(width)));
                    self.recurrence(id, zero, one)
                }
            };
            terms.push(self.scale(base, Int::from_i128(width, factor)));
        }
        self.sum(&terms)
    }
}
