//! The expression of a value.

mod back_edge;
mod flags;
mod increments;
mod induction;
mod operation;
mod select;

use gyre_conditions::Conditions;
use gyre_ir::{Block, ConstantKind, Int, Op, Type, Value};

pub(crate) use back_edge::BackEdge;
pub(crate) use flags::NoWrapOp;
pub use increments::NoWrap;
pub use induction::InductionVariable;

use crate::budget;
use crate::{Expr, Node, Scev};

impl Scev<'_> {
    /// The width of the expressions for values of `ty`, if it has any.
    ///
    /// A pointer has, if address arithmetic covers all its bits.
    pub fn width_of(&self, ty: Type) -> Option<u32> {
        let of_pointer = || {
            let (layout, space) = (self.function.module().layout()?, ty.address_space()?);
            Some(layout.index_width(space)).filter(|&width| width == layout.pointer_width(space))
        };
        ty.int_width().or_else(of_pointer).filter(|&width| width <= budget::EXPR_WIDTH)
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
            let expr =
                scev.build(value, width).filter(|&expr| scev.size(expr) <= budget::EXPR_SIZE);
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
        self.cache
            .seen
            .iter()
            .rev()
            .take(budget::RECENT_VALUES)
            .filter(move |it| it.0 == expr)
            .map(|it| it.1)
    }

    /// [`Self::expr_in`], with the choices made that `conditions` settles.
    pub(crate) fn expr_given(
        &mut self,
        value: Value,
        block: Block,
        conditions: &Conditions,
    ) -> Option<Expr> {
        let expr = self.expr_in(conditions.resolve(self.function, value), block)?;
        Some(self.apply(expr, block, conditions, budget::CHOICE_DEPTH))
    }

    fn apply(&mut self, expr: Expr, block: Block, conditions: &Conditions, depth: u32) -> Expr {
        let is_settled = match *self.node(expr) {
            Node::Constant(_) | Node::Recurrence { .. } => true,
            Node::Unknown(value) if self.width(expr) > 1 => {
                !matches!(self.function.as_op(value), Some((Op::Phi | Op::Select, _)))
            }
            _ => false,
        };
        if is_settled || conditions.facts.is_empty() || depth == 0 {
            return expr;
        }
        let settled = self.rewrite(expr, &mut |scev, part| match *scev.node(part) {
            Node::Constant(_) | Node::Recurrence { .. } => Some(part),
            Node::Unknown(value) => {
                if let Some(outcome) = conditions.outcome(value) {
                    return Some(scev.constant(Int::from_bool(outcome)));
                }
                let chosen = conditions.resolve(scev.function, value);
                if chosen == value {
                    let phi = scev
                        .function
                        .as_inst(value)
                        .filter(|&it| scev.is_header_phi_around(it, block))?;
                    return Some(scev.induction_variable_given(phi, conditions)?.recurrence);
                }
                let chosen = scev.expr_in(chosen, block)?;
                Some(scev.apply(chosen, block, conditions, depth - 1))
            }
            _ => None,
        });
        if self.size(settled) <= budget::EXPR_SIZE { settled } else { expr }
    }
}
