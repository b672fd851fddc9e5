//! Bounds for loops that use up the bits of a value: `x >>= 1`, `x /= 10`, `x &= x - 1`.

use gyre_conditions::Fact;
use gyre_fold::known_bits;
use gyre_ir::{BinaryOp, Function, Inst, Int, Op, Value};
use gyre_loopinfo::Loop;

use super::ExitCount;
use crate::Scev;

/// One step that brings any value closer to zero or, for `ashr`, to its sign.
#[derive(Clone, Copy)]
struct ShiftStep {
    source: Value,
    op: BinaryOp,
    /// At least this many bits go each time.
    bits: u32,
}

fn shrink(function: &Function, value: Value) -> Option<ShiftStep> {
    let (Op::Binary(op), &[left, right]) = function.as_op(value)? else { return None };
    let is_one_less = |less, source| match function.as_op(less) {
        Some((Op::Binary(BinaryOp::Add), &[it, amount])) => {
            it == source && function.as_int(amount).is_some_and(Int::is_all_ones)
        }
        _ => false,
    };
    let (source, bits) = match op {
        BinaryOp::LShr | BinaryOp::AShr | BinaryOp::Shl => {
            (left, u32::try_from(function.as_int(right)?.to_u64()?).ok()?)
        }
        BinaryOp::UDiv => (left, function.as_int(right)?.to_u64()?.checked_ilog2()?),
        BinaryOp::SDiv => (left, function.as_int(right)?.to_i64()?.checked_ilog2()?),
        BinaryOp::And if is_one_less(right, left) => (left, 1),
        BinaryOp::And if is_one_less(left, right) => (right, 1),
        _ => return None,
    };
    (bits > 0).then_some(ShiftStep { source, op, bits })
}

impl Scev<'_> {
    /// Bounds a loop whose phi is shifted down to a fixed point, if that fixed point fails the test.
    pub(super) fn count_shrinking(&mut self, test: &Fact, id: Loop) -> Option<ExitCount> {
        let Fact::CompareConstant(predicate, tested, ref constant) = *test else { return None };
        let function = self.function;
        // Any such step leaves zero as it is, so one more before the test makes no difference.
        let last = shrink(function, tested);
        let is_header_phi =
            |&it: &Inst| function.is_phi(it) && function.block_of(it) == self.loops.header(id);
        let phi =
            function.as_inst(last.map_or(tested, |last| last.source)).filter(is_header_phi)?;
        let mut steps = self.view(id).back_edges().map(|edge| function.phi_input(phi, edge));
        let next = steps.next().filter(|&first| steps.all(|other| other == first))?;
        let step = shrink(function, next).filter(|step| step.source == phi.value())?;
        let width = constant.width();
        let is_non_negative = || {
            self.start_of(phi)
                .and_then(|start| known_bits(function, start))
                .is_some_and(|it| it.is_non_negative())
        };
        let may_rest_at_ones = step.op == BinaryOp::AShr && !is_non_negative();
        if predicate.holds(&Int::zero(width), constant)
            || may_rest_at_ones
                && (predicate.holds(&Int::all_ones(width), constant)
                    || last.is_some_and(|last| last.op != step.op))
        {
            return None;
        }
        Some(ExitCount::AtMost(self.constant(Int::new(width, width.div_ceil(step.bits).into()))))
    }
}
