//! What flags say: that a value, unless it is poison, is an operation done without wrapping.

use gyre_fold::{Offset, split_gep};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Block, CastOp, Flags, Int, Op, Value};

use super::operation::as_binary;
use crate::conditions::{Knowledge, Test};
use crate::{Counter, Expr, Node, Scev, checked_arithmetic};

/// How many instructions deep flags are followed.
const DEEPEST: u32 = 6;

/// An operation on true integers. Operands are read as the result is, unless stated.
pub(crate) enum Exact {
    Binary(BinaryOp, Value, Value),
    /// Times two to this power.
    Shift(Value, u32),
    /// The same number as this value under this reading.
    Same(Value, Signedness),
    /// A base plus an offset whose parts are signed.
    Address(Value, Offset),
    /// A counter, with the reading of its step.
    Counter(Counter, Signedness),
}

impl Scev<'_> {
    pub(crate) fn exact(
        &mut self,
        value: Value,
        reading: Signedness,
        knowledge: &Knowledge,
        depth: u32,
    ) -> Option<Exact> {
        let function = self.function;
        let inst = function
            .as_inst(value)
            .filter(|&it| depth < DEEPEST && self.dominators.is_reachable(function.block_of(it)))?;
        let needed = if reading == Signed { Flags::NSW } else { Flags::NUW };
        if let Some((op, flags, [left, right])) = as_binary(function, inst) {
            let is_checked = || {
                let pair = function.operands(inst)[0];
                function
                    .as_inst(pair)
                    .is_some_and(|call| knowledge.tests.contains(&Test::Fits(call)))
                    && function.op(inst) != Op::Binary(op)
                    && checked_arithmetic(function, pair).is_some_and(|it| it.1 == reading)
            };
            return match op {
                _ if !flags.contains(needed) && !is_checked() => None,
                BinaryOp::Shl => Some(Exact::Shift(
                    left,
                    function.as_int(right)?.to_u64().filter(|&it| it < 64)? as u32,
                )),
                _ => Some(Exact::Binary(op, left, right)),
            };
        }
        let flags = function.flags(inst);
        match (function.op(inst), function.operands(inst), reading) {
            (Op::Cast(CastOp::SExt), &[source], Signed) => Some(Exact::Same(source, Signed)),
            (Op::Cast(CastOp::ZExt), &[source], _) => {
                let is_signed = flags.contains(Flags::NNEG)
                    && self.expr(source).is_some_and(|it| self.has_recurrence(it));
                Some(Exact::Same(source, if is_signed { Signed } else { Unsigned }))
            }
            (Op::Cast(CastOp::Trunc), &[source], _) if flags.contains(needed) => {
                Some(Exact::Same(source, reading))
            }
            (Op::GetElementPtr(source), operands, Unsigned) if flags.contains(Flags::NUSW) => {
                let offset = split_gep(function, source, operands)?;
                let fits = |index| function.ty(index).int_width() <= Some(offset.constant.width());
                let is_plain =
                    offset.terms.iter().all(|term| fits(term.index) && !term.scale.is_negative());
                (is_plain && !offset.wraps).then(|| Exact::Address(operands[0], offset))
            }
            (Op::Phi, ..) => {
                let counter = self.counter_given(inst, knowledge)?;
                let step = [Signed, Unsigned]
                    .into_iter()
                    .find(|&step| counter.no_wrap.covers(reading, step))?;
                self.is_invariant(counter.step, counter.id).then_some(Exact::Counter(counter, step))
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
        reading: Signedness,
        block: Block,
    ) -> Option<Expr> {
        self.extended_from(value, width, reading, block, 0)
    }

    fn extended_from(
        &mut self,
        value: Value,
        width: u32,
        reading: Signedness,
        block: Block,
        depth: u32,
    ) -> Option<Expr> {
        let expr = self.expr_in(value, block)?;
        let is_worthwhile = self.width(expr) < width
            && !matches!(self.node(expr), Node::Unknown(_) | Node::Constant(_));
        let exact = is_worthwhile
            .then(|| self.exact(value, reading, &Knowledge::default(), depth))
            .flatten();
        let mut wide = |value, reading| self.extended_from(value, width, reading, block, depth + 1);
        Some(match exact {
            Some(Exact::Binary(op, left, right)) => {
                match (op, wide(left, reading)?, wide(right, reading)?) {
                    (BinaryOp::Add, left, right) => self.add(left, right),
                    (BinaryOp::Sub, left, right) => self.sub(left, right),
                    (_, left, right) => self.mul(left, right),
                }
            }
            Some(Exact::Shift(source, amount)) => {
                let source = wide(source, reading)?;
                self.scale(source, Int::one(width).shl(amount))
            }
            Some(Exact::Same(source, reading)) => wide(source, reading)?,
            Some(Exact::Counter(counter, step_reading))
                if self.loops.contains(counter.id, block) =>
            {
                let start = self.extended_from(
                    counter.start,
                    width,
                    reading,
                    self.loops.header(counter.id),
                    depth + 1,
                )?;
                let step = self.resize(counter.step, width, step_reading);
                self.recurrence(counter.id, start, step)
            }
            _ => self.resize(expr, width, reading),
        })
    }
}
