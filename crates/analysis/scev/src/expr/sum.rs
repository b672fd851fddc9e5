//! Sums and products. Like terms are combined, and whatever can join a recurrence does.

use gyre_ir::Int;
use gyre_loopinfo::Loop;

use super::Exprs;
use crate::budget;
use crate::{Expr, Node, Scev};

impl Scev<'_> {
    /// `left + right`
    pub fn add(&mut self, left: Expr, right: Expr) -> Expr {
        match (self.as_constant(left), self.as_constant(right)) {
            (Some(left), Some(right)) => self.constant(left.add(right)),
            (Some(_), None) => self.add_constant(right, left),
            (None, Some(_)) => self.add_constant(left, right),
            (None, None) => self.sum_of_any(&[left, right]),
        }
    }

    fn add_constant(&mut self, expr: Expr, constant: Expr) -> Expr {
        let mut terms = match *self.node(expr) {
            _ if self.is_zero(constant) => return expr,
            Node::Recurrence { id, start, step } => {
                let start = self.add(start, constant);
                return self.recurrence(id, start, step);
            }
            Node::Sum(_) if self.has_recurrence(expr) => return self.sum_of_any(&[expr, constant]),
            Node::Sum(ref terms) => Exprs::from_slice(terms),
            _ => Exprs::from_slice(&[expr]),
        };
        match self.as_constant(terms[0]) {
            Some(_) => terms[0] = self.add(terms[0], constant),
            None => terms.insert(0, constant),
        }
        if self.is_zero(terms[0]) {
            terms.remove(0);
        }
        self.list(Node::Sum, terms)
    }

    /// `left - right`
    pub fn sub(&mut self, left: Expr, right: Expr) -> Expr {
        if left == right {
            return self.constant_like(left, 0);
        }
        let negated = self.neg(right);
        self.add(left, negated)
    }

    /// `expr + amount`
    pub fn offset(&mut self, expr: Expr, amount: i64) -> Expr {
        let amount = self.constant_like(expr, amount);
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
        match (self.as_constant(left), self.as_constant(right)) {
            (Some(factor), _) => self.scale(right, factor.clone()),
            (_, Some(factor)) => self.scale(left, factor.clone()),
            _ => self.product(&[left, right]),
        }
    }

    /// `factor * expr`
    pub fn scale(&mut self, expr: Expr, factor: Int) -> Expr {
        match *self.node(expr) {
            _ if factor.is_one() => expr,
            _ if factor.is_zero() => self.constant(factor),
            Node::Constant(ref value) => self.constant(value.mul(&factor)),
            Node::Recurrence { id, start, step } => {
                let (start, step) = (self.scale(start, factor.clone()), self.scale(step, factor));
                self.recurrence(id, start, step)
            }
            Node::Sum(ref terms) => {
                let mut terms = Exprs::from_slice(terms);
                for term in terms.iter_mut() {
                    *term = self.scale(*term, factor.clone());
                }
                self.sum(&terms)
            }
            Node::Product(_) => {
                let factor = self.constant(factor);
                self.product(&[factor, expr])
            }
            _ => {
                let factors = Exprs::from_slice(&[self.constant(factor), expr]);
                self.intern(Node::Product(factors), self.width(expr))
            }
        }
    }

    /// The sum of one or more terms.
    pub fn sum(&mut self, operands: &[Expr]) -> Expr {
        match *operands {
            [only] => only,
            [left, right] => self.add(left, right),
            [left, right, rest] if self.is_zero(left) => self.add(right, rest),
            [left, right, rest] if self.is_zero(right) => self.add(left, rest),
            _ => self.sum_of_any(operands),
        }
    }

    fn sum_of_any(&mut self, operands: &[Expr]) -> Expr {
        let mut constant = Int::zero(self.width(operands[0]));
        let (mut terms, mut bases) = (Exprs::new(), Exprs::new());
        // Like terms may add up to anything: a doubled recurrence can wrap to its start.
        let mut is_flat = true;
        for &term in &self.flatten(operands, |node| matches!(node, Node::Sum(_))) {
            if let Some(value) = self.as_constant(term) {
                constant = constant.add(value);
                continue;
            }
            let (base, factor) = self.split_factor(term);
            let Some(at) = bases.iter().position(|&known| known == base) else {
                terms.push(term);
                bases.push(base);
                continue;
            };
            bases.swap_remove(at);
            let (_, earlier) = self.split_factor(terms.swap_remove(at));
            let both = self.scale(base, earlier.add(&factor));
            if !self.is_zero(both) {
                is_flat = false;
                terms.push(both);
                bases.push(self.split_factor(both).0);
            }
        }
        if !constant.is_zero() || terms.is_empty() {
            terms.push(self.constant(constant));
        }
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
        if let [only] = factors[..] {
            return self.scale(only, constant);
        }
        factors.extend((!constant.is_one()).then(|| self.constant(constant)));
        self.multiply_into_recurrence(&factors).unwrap_or_else(|| self.list(Node::Product, factors))
    }

    /// Multiplies one recurrence by one other factor, if any can be.
    fn multiply_into_recurrence(&mut self, factors: &[Expr]) -> Option<Expr> {
        let id = self.innermost_recurrence(factors)?;
        let mut rest = Exprs::from_slice(factors);
        let own = rest.remove(factors.iter().position(|&it| self.is_recurrence_of(it, id))?);
        let is_small = |it| self.size(it).max(self.size(own)) <= budget::FACTOR_SIZE;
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
        if !self.is_invariant(step, id) && !self.is_recurrence_of(step, id) {
            return None;
        }
        rest.push(self.recurrence(id, start, step));
        Some(self.product(&rest))
    }

    /// `expr` as something with no constant factor, and that factor.
    pub fn split_factor(&mut self, expr: Expr) -> (Expr, Int) {
        if let Node::Product(factors) = self.node(expr)
            && let Some(factor) = self.as_constant(factors[0]).cloned()
        {
            return match factors[1..] {
                [only] => (only, factor),
                ref rest => (self.list(Node::Product, Exprs::from_slice(rest)), factor),
            };
        }
        (expr, Int::one(self.width(expr)))
    }

    fn flatten(&self, operands: &[Expr], is_alike: impl Fn(&Node) -> bool) -> Exprs {
        let mut flat = Exprs::new();
        for &operand in operands {
            debug_assert_eq!(self.width(operand), self.width(operands[0]));
            match self.node(operand) {
                node if is_alike(node) => node.fold_operands((), |(), it| flat.push(it)),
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
        if let [only] = operands[..] {
            return only;
        }
        operands.sort_unstable_by_key(|&it| (self.as_constant(it).is_none(), it));
        let width = self.width(operands[0]);
        self.intern(make(operands), width)
    }
}
