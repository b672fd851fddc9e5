//! What flags say: that a value, unless it is poison, is an operation done without wrapping.

use gyre_conditions::{Conditions, Fact};
use gyre_fold::{GepOffset, split_gep};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Block, CastOp, Flags, Int, Op, Value};

use super::operation::as_binary;
use crate::budget;
use crate::{Expr, InductionVariable, Node, Scev, checked_arithmetic};

/// An operation on true integers. Operands are read as the result is, unless stated.
pub(crate) enum NoWrapOp {
    Binary(BinaryOp, Value, Value),
    /// Times two to this power.
    Shift(Value, u32),
    /// The same number as this value under this signedness.
    Same(Value, Signedness),
    /// A base plus an offset whose parts are signed.
    Address(Value, GepOffset),
    /// An induction variable, with the signedness of its step.
    InductionVariable(InductionVariable, Signedness),
}

impl Scev<'_> {
    pub(crate) fn no_wrap_op(
        &mut self,
        value: Value,
        signedness: Signedness,
        conditions: &Conditions,
        depth: u32,
    ) -> Option<NoWrapOp> {
        let function = self.function;
        let inst = function.as_inst(value).filter(|&it| {
            depth < budget::FLAG_DEPTH && self.dominators.is_reachable(function.block_of(it))
        })?;
        let needed = if signedness == Signed { Flags::NSW } else { Flags::NUW };
        if let Some((op, flags, [left, right])) = as_binary(function, inst) {
            let is_checked = || {
                let pair = function.operands(inst)[0];
                function
                    .as_inst(pair)
                    .is_some_and(|call| conditions.facts.contains(&Fact::NoOverflow(call)))
                    && function.op(inst) != Op::Binary(op)
                    && checked_arithmetic(function, pair).is_some_and(|it| it.1 == signedness)
            };
            return match op {
                _ if !flags.contains(needed) && !is_checked() => None,
                BinaryOp::Shl => Some(NoWrapOp::Shift(
                    left,
                    function.as_int(right)?.to_u64().filter(|&it| it < 64)? as u32,
                )),
                _ => Some(NoWrapOp::Binary(op, left, right)),
            };
        }
        let flags = function.flags(inst);
        match (function.op(inst), function.operands(inst), signedness) {
            (Op::Cast(CastOp::SExt), &[source], Signed) => Some(NoWrapOp::Same(source, Signed)),
            (Op::Cast(CastOp::ZExt), &[source], _) => {
                let is_signed = flags.contains(Flags::NNEG)
                    && self.expr(source).is_some_and(|it| self.has_recurrence(it));
                Some(NoWrapOp::Same(source, if is_signed { Signed } else { Unsigned }))
            }
            (Op::Cast(CastOp::Trunc), &[source], _) if flags.contains(needed) => {
                Some(NoWrapOp::Same(source, signedness))
            }
            (Op::GetElementPtr(source), operands, Unsigned) if flags.contains(Flags::NUSW) => {
                let offset = split_gep(function, source, operands)?;
                let fits = |index| function.ty(index).int_width() <= Some(offset.constant.width());
                let is_plain =
                    offset.terms.iter().all(|term| fits(term.index) && !term.scale.is_negative());
                (is_plain && !offset.wraps).then(|| NoWrapOp::Address(operands[0], offset))
            }
            (Op::Phi, ..) => {
                let iv = self.induction_variable_given(inst, conditions)?;
                let step = [Signed, Unsigned]
                    .into_iter()
                    .find(|&step| iv.no_wrap.covers(signedness, step))?;
                self.is_invariant(iv.step, iv.id).then_some(NoWrapOp::InductionVariable(iv, step))
            }
            _ => None,
        }
    }

    /// The expression for `value`, used in `block`, after truncation or extension to `width`.
    ///
    /// Unlike resizing its expression, this uses its flags. So, like every expression of a value, it
    /// may be wrong where `value` is poison.
    pub fn extended(
        &mut self,
        value: Value,
        width: u32,
        signedness: Signedness,
        block: Block,
    ) -> Option<Expr> {
        self.extended_from(value, width, signedness, block, 0)
    }

    fn extended_from(
        &mut self,
        value: Value,
        width: u32,
        signedness: Signedness,
        block: Block,
        depth: u32,
    ) -> Option<Expr> {
        let expr = self.expr_in(value, block)?;
        let is_worthwhile = self.width(expr) < width
            && !matches!(self.node(expr), Node::Unknown(_) | Node::Constant(_));
        let exact = is_worthwhile
            .then(|| self.no_wrap_op(value, signedness, &Conditions::default(), depth))
            .flatten();
        let mut wide =
            |value, signedness| self.extended_from(value, width, signedness, block, depth + 1);
        Some(match exact {
            Some(NoWrapOp::Binary(op, left, right)) => {
                match (op, wide(left, signedness)?, wide(right, signedness)?) {
                    (BinaryOp::Add, left, right) => self.add(left, right),
                    (BinaryOp::Sub, left, right) => self.sub(left, right),
                    (_, left, right) => self.mul(left, right),
                }
            }
            Some(NoWrapOp::Shift(source, amount)) => {
                let source = wide(source, signedness)?;
                self.scale(source, Int::one(width).shl(amount))
            }
            Some(NoWrapOp::Same(source, signedness)) => wide(source, signedness)?,
            Some(NoWrapOp::InductionVariable(iv, step_signedness))
                if self.loops.contains(iv.id, block) =>
            {
                let start = self.extended_from(
                    iv.start,
                    width,
                    signedness,
                    self.loops.header(iv.id),
                    depth + 1,
                )?;
                let step = self.resize(iv.step, width, step_signedness);
                self.recurrence(iv.id, start, step)
            }
            _ => self.resize(expr, width, signedness),
        })
    }
}
