//! The expression of a value.

mod counter;
mod exact;
mod increments;
mod operation;
mod select;

use gyre_ir::{Block, ConstantKind, Int, Op, Type, Value};

pub use counter::Counter;
pub(crate) use exact::Exact;
pub use increments::NoWrap;
pub use operation::checked_arithmetic;

use crate::conditions::Knowledge;
use crate::{Expr, Node, Scev};

/// A value whose expression would be larger is left unknown.
const LARGEST: u32 = 128;
/// Wider integers are left alone, so that there is always room to extend.
const WIDEST: u32 = 1 << 12;

impl Scev<'_> {
    /// The width of the expressions for values of `ty`, if it has any.
    ///
    /// A pointer has, if address arithmetic covers all its bits.
    pub fn width_of(&self, ty: Type) -> Option<u32> {
        let of_pointer = || {
            let (layout, space) = (self.function.module().layout()?, ty.address_space()?);
            Some(layout.index_width(space)).filter(|&width| width == layout.pointer_width(space))
        };
        ty.int_width().or_else(of_pointer).filter(|&width| width <= WIDEST)
    }

    /// The expression of `value`, if it is an integer or a pointer.
    ///
    /// Its recurrences are of loops that contain the definition.
    #[inline]
    pub fn expr(&mut self, value: Value) -> Option<Expr> {
        self.cache.exprs.answer(value).copied().or_else(|| self.find_expr(value))
    }

    fn find_expr(&mut self, value: Value) -> Option<Expr> {
        let width = self.width_of(self.function.ty(value))?;
        match self.function.as_constant(value).map(|constant| &constant.kind) {
            Some(ConstantKind::Int(constant)) => return Some(self.constant(constant.clone())),
            Some(ConstantKind::Zero) if self.is_null_zero(value) => {
                return Some(self.constant(Int::zero(width)));
            }
            _ => {}
        }
        let compute = |scev: &mut Self| {
            let expr = scev.build(value, width).filter(|&expr| scev.size(expr) <= LARGEST);
            let expr = expr.unwrap_or_else(|| scev.intern(Node::Unknown(value), width));
            scev.cache.seen.push((expr, value));
            expr
        };
        let expr = self.remember(|cache| &mut cache.exprs, value, compute);
        Some(expr.unwrap_or_else(|| self.intern(Node::Unknown(value), width)))
    }

    fn is_null_zero(&self, null: Value) -> bool {
        let space = self.function.ty(null).address_space();
        self.function
            .module()
            .layout()
            .zip(space)
            .is_some_and(|(layout, space)| layout.is_integral(space))
    }

    /// The expression of `value` for a use in `block`: it has no recurrence of a loop that has ended.
    pub fn expr_in(&mut self, value: Value, block: Block) -> Option<Expr> {
        let expr = self.expr(value)?;
        let has_ended = &mut |node: &Node| matches!(*node, Node::Recurrence { id, .. } if !self.loops.contains(id, block));
        let is_stale = self.has_recurrence(expr) && self.any_node(expr, has_ended);
        Some(if is_stale { self.intern(Node::Unknown(value), self.width(expr)) } else { expr })
    }

    /// Some values whose expression is `expr`, of those that were looked at lately.
    pub fn values_of(&self, expr: Expr) -> impl Iterator<Item = Value> {
        const MOST_RECENT: usize = 512;
        self.cache.seen.iter().rev().take(MOST_RECENT).filter(move |it| it.0 == expr).map(|it| it.1)
    }

    /// [`Self::expr_in`], with the choices made that `knowledge` settles.
    pub(crate) fn expr_given(
        &mut self,
        value: Value,
        block: Block,
        knowledge: &Knowledge,
    ) -> Option<Expr> {
        let expr = self.expr_in(knowledge.resolve(self.function, value), block)?;
        Some(self.apply(expr, block, knowledge, 4))
    }

    fn apply(&mut self, expr: Expr, block: Block, knowledge: &Knowledge, depth: u32) -> Expr {
        let is_settled = match *self.node(expr) {
            Node::Constant(_) | Node::Recurrence { .. } => true,
            Node::Unknown(value) if self.width(expr) > 1 => {
                !matches!(self.function.as_op(value), Some((Op::Phi | Op::Select, _)))
            }
            _ => false,
        };
        if is_settled || knowledge.tests.is_empty() || depth == 0 {
            return expr;
        }
        let settled = self.rewrite(expr, &mut |scev, part| match *scev.node(part) {
            Node::Constant(_) | Node::Recurrence { .. } => Some(part),
            Node::Unknown(value) => {
                if let Some(outcome) = knowledge.outcome(value) {
                    return Some(scev.constant(Int::from_bool(outcome)));
                }
                let chosen = knowledge.resolve(scev.function, value);
                if chosen == value {
                    let phi = scev
                        .function
                        .as_inst(value)
                        .filter(|&it| scev.is_header_phi_around(it, block))?;
                    return Some(scev.counter_given(phi, knowledge)?.recurrence);
                }
                let chosen = scev.expr_in(chosen, block)?;
                Some(scev.apply(chosen, block, knowledge, depth - 1))
            }
            _ => None,
        });
        if self.size(settled) <= LARGEST { settled } else { expr }
    }
}
