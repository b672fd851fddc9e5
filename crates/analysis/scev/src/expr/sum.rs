//! Sums and products. Like terms are combined, and whatever can join a recurrence does.

use gyre_ir::Int;
use gyre_loopinfo::Loop;
use smallvec::SmallVec;

use super::Exprs;
use crate::{Expr, Node, Scev};

/// Recurrences larger than this are not multiplied out.
const LARGEST_FACTOR: u32 = 16;

impl Scev<'_> {
    /// `left + right`
    pub fn add(&mut self, left: Expr, right: Expr) -> Expr {
        self.sum(&[left, right])
    }

    /// `left - right`
    pub fn sub(&mut self, left: Expr, right: Expr) -> Expr {
        let negated = self.neg(right);
        self.add(left, negated)
    }

    /// `expr + amount`
    pub fn offset(&mut self, expr: Expr, amount: i64) -> Expr {
        let amount = self.small(expr, amount);
        self.add(expr, amount)
    }

    /// `-expr`
    pub fn neg(&mut self, expr: Expr) -> Expr {
        self.scale(expr, Int::all_ones(self.width(expr)))
    }

    /// `expr` with every bit flipped.
    pub fn not(&mut self, expr: Expr) -> Expr {
        let negated = self.neg(expr);
        self.offset(negated, -1)
    }

    /// `left * right`
    pub fn mul(&mut self, left: Expr, right: Expr) -> Expr {
        self.product(&[left, right])
    }

    /// `factor * expr`
    pub fn scale(&mut self, expr: Expr, factor: Int) -> Expr {
        if factor.is_one() {
            return expr;
        }
        let factor = self.constant(factor);
        self.mul(factor, expr)
    }

    /// The sum of one or more terms.
    pub fn sum(&mut self, operands: &[Expr]) -> Expr {
        let width = self.width(operands[0]);
        let mut constant = Int::zero(width);
        let mut scaled = SmallVec::<[(Expr, Int); 4]>::new();
        for term in self.flatten(operands, |node| matches!(node, Node::Sum(_))) {
            if let Some(value) = self.as_constant(term) {
                constant = constant.add(value);
                continue;
            }
            let (base, factor) = self.split_factor(term);
            match scaled.iter_mut().find(|known| known.0 == base) {
                Some(known) => known.1 = known.1.add(&factor),
                None => scaled.push((base, factor)),
            }
        }
        scaled.retain(|term| !term.1.is_zero());
        let mut terms: Exprs =
            scaled.into_iter().map(|(base, factor)| self.scale(base, factor)).collect();
        // A doubled recurrence can wrap to its start, which may be a sum or a constant.
        let is_flat =
            !terms.iter().any(|&it| matches!(self.node(it), Node::Sum(_) | Node::Constant(_)));
        terms.extend((!constant.is_zero() || terms.is_empty()).then(|| self.constant(constant)));
        match self.innermost_recurrence(&terms) {
            _ if !is_flat => self.sum(&terms),
            Some(id) if terms.len() > 1 => self.add_into_recurrence(id, &terms),
            _ => self.list(Node::Sum, terms),
        }
    }

    fn add_into_recurrence(&mut self, of: Loop, terms: &[Expr]) -> Expr {
        let (mut starts, mut steps, mut rest) = (Exprs::new(), Exprs::new(), Exprs::new());
        for &term in terms {
            match *self.node(term) {
                Node::Recurrence { id, start, step } if id == of => {
                    starts.push(start);
                    steps.push(step);
                }
                _ if self.is_invariant(term, of) => starts.push(term),
                _ => rest.push(term),
            }
        }
        let (start, step) = (self.sum(&starts), self.sum(&steps));
        rest.push(self.recurrence(of, start, step));
        if self.is_zero(step) { self.sum(&rest) } else { self.list(Node::Sum, rest) }
    }

    /// The product of one or more factors.
    pub fn product(&mut self, operands: &[Expr]) -> Expr {
        let mut constant = Int::one(self.width(operands[0]));
        let mut factors = self.flatten(operands, |node| matches!(node, Node::Product(_)));
        factors.retain(|&mut it| {
            self.as_constant(it).map(|value| constant = constant.mul(value)).is_none()
        });
        if constant.is_zero() || factors.is_empty() {
            return self.constant(constant);
        }
        if let [only] = factors[..]
            && let Node::Sum(terms) = self.node(only).clone()
        {
            let terms: Exprs =
                terms.into_iter().map(|term| self.scale(term, constant.clone())).collect();
            return self.sum(&terms);
        }
        factors.extend((!constant.is_one()).then(|| self.constant(constant)));
        self.multiply_into_recurrence(&factors).unwrap_or_else(|| self.list(Node::Product, factors))
    }

    /// Multiplies one recurrence by one other factor, if any can be.
    fn multiply_into_recurrence(&mut self, factors: &[Expr]) -> Option<Expr> {
        let id = self.innermost_recurrence(factors)?;
        let mut rest = Exprs::from_slice(factors);
        let own = rest.remove(factors.iter().position(|&it| self.is_recurrence_of(it, id))?);
        let is_small = |it| self.size(it).max(self.size(own)) <= LARGEST_FACTOR;
        let joins =
            |&it: &Expr| self.is_invariant(it, id) || self.is_recurrence_of(it, id) && is_small(it);
        let other = rest.remove(rest.iter().position(joins)?);
        let Node::Recurrence { start, step, .. } = *self.node(own) else { return None };
        let (start, step) = match *self.node(other) {
            // The difference of f·g is Δf·g + (f + Δf)·Δg.
            Node::Recurrence { id: same, start: other_start, step: other_step } if same == id => {
                let next = self.add(own, step);
                let parts = [self.mul(step, other), self.mul(next, other_step)];
                (self.mul(start, other_start), self.sum(&parts))
            }
            _ => (self.mul(start, other), self.mul(step, other)),
        };
        // A step that is not in normal form could vary in a way that no recurrence may.
        (self.is_invariant(step, id) || self.is_recurrence_of(step, id)).then_some(())?;
        rest.push(self.recurrence(id, start, step));
        Some(self.product(&rest))
    }

    /// `expr` as something with no constant factor, and that factor.
    pub fn split_factor(&mut self, expr: Expr) -> (Expr, Int) {
        if let Node::Product(factors) = self.node(expr)
            && let Some(factor) = self.as_constant(factors[0]).cloned()
        {
            let rest = Exprs::from_slice(&factors[1..]);
            return (self.list(Node::Product, rest), factor);
        }
        (expr, Int::one(self.width(expr)))
    }

    fn flatten(&self, operands: &[Expr], is_alike: impl Fn(&Node) -> bool) -> Exprs {
        let mut flat = Exprs::new();
        for &operand in operands {
            debug_assert_eq!(self.width(operand), self.width(operands[0]));
            match self.node(operand) {
                node if is_alike(node) => flat.extend(node.operands()),
                _ => flat.push(operand),
            }
        }
        flat
    }

    fn innermost_recurrence(&self, exprs: &[Expr]) -> Option<Loop> {
        let loops = exprs.iter().filter_map(|&expr| match *self.node(expr) {
            Node::Recurrence { id, .. } => Some(id),
            _ => None,
        });
        loops.max_by_key(|&id| (self.loops.depth(id), id))
    }

    fn list(&mut self, make: fn(Exprs) -> Node, mut operands: Exprs) -> Expr {
        operands.sort_unstable_by_key(|&it| (self.as_constant(it).is_none(), it));
        match operands[..] {
            [only] => only,
            _ => self.intern(make(operands.clone()), self.width(operands[0])),
        }
    }
}
