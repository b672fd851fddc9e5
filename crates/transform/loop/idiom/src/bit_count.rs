//! Gives a trip count to a loop that clears or shifts out the bits of a value until none is left.
//!
//! | step | iterations until `x` is zero |
//! |---|---|
//! | `x &= x - 1` | `ctpop(x)` |
//! | `x >>= 1` | `width - ctlz(x)` |
//! | `x <<= 1` | `width - cttz(x)` |
//!
//! The loop then tests a new counter. This pays only if the loop can go, so all else in it must count.

use gyre_edit::{Edit, Editor};
use gyre_ir::{
    BinaryOp, Constant, Flags, Function, Inst, Int, IntPredicate, Intrinsic, Op, Position, Type,
    Value,
};
use gyre_loopinfo::{CanonicalLoop, LoopView};

use crate::Idiom;

/// The most instructions that a loop which only counts can have.
const MOST_INSTS: usize = 12;

pub(crate) struct Plan {
    pub(crate) idiom: Idiom,
    /// The phi of the value.
    bits: Inst,
    /// Whether the loop tests the value after its step.
    tests_next: bool,
}

pub(crate) fn plan(view: LoopView, canonical: CanonicalLoop) -> Option<Plan> {
    let (function, end) = (view.function, view.function.terminator(canonical.latch));
    let (Op::Branch, &[test]) = (function.op(end), function.operands(end)) else { return None };
    let goes_on = if canonical.back_edge.index == 0 { IntPredicate::Ne } else { IntPredicate::Eq };
    let (op, &[tested, zero]) = function.as_op(test)? else { return None };
    if op != Op::ICmp(goes_on)
        || !function.as_int(zero)?.is_zero()
        || canonical.header != canonical.latch
    {
        return None;
    }
    let next = |phi| function.phi_input(phi, canonical.back_edge);
    let bits = function
        .phis(canonical.header)
        .find(|&phi| phi.value() == tested || next(phi) == tested)?;
    let idiom = step(function, bits.value(), next(bits))?;
    let is_counter = |phi: Inst| matches!(function.as_op(next(phi)), Some((Op::Binary(BinaryOp::Add), &[old, step])) if old == phi.value() && view.is_invariant(step));
    let is_local = |value| function.users(value).all(|user| view.contains(function.block_of(user)));
    let only_counts = view.insts().nth(MOST_INSTS).is_none()
        && view.insts().all(|it| it == end || function.is_removable(it))
        && function.phis(canonical.header).all(|phi| phi == bits || is_counter(phi))
        && is_local(bits.value())
        && is_local(next(bits));
    only_counts.then_some(Plan { idiom, bits, tests_next: tested != bits.value() })
}

/// What counts the steps from `old` to `new` that leave a value with no bits.
fn step(function: &Function, old: Value, new: Value) -> Option<Idiom> {
    let is = |value, test: fn(&Int) -> bool| function.as_int(value).is_some_and(test);
    let is_one_less = |value| matches!(function.as_op(value), Some((Op::Binary(BinaryOp::Add), &[left, right])) if left == old && is(right, Int::is_all_ones));
    let (Op::Binary(op), &[left, right]) = function.as_op(new)? else { return None };
    match op {
        BinaryOp::And if left == old && is_one_less(right) || right == old && is_one_less(left) => {
            Some(Idiom::Ctpop)
        }
        BinaryOp::LShr if left == old && is(right, Int::is_one) => Some(Idiom::Ctlz),
        BinaryOp::Shl if left == old && is(right, Int::is_one) => Some(Idiom::Cttz),
        _ => None,
    }
}

pub(crate) fn apply(editor: &mut Editor, canonical: CanonicalLoop, plan: &Plan) {
    let function = editor.function();
    let (ty, end) = (function.ty(plan.bits.value()), function.terminator(canonical.latch));
    let (at_end, old_test) = (Position::Before(end), function.operands(end)[0]);
    let back_edges = count_back_edges(editor, canonical, plan);
    let [zero, minus_one] = [0, -1].map(|it| int(editor, ty, it));
    let counter = editor.insert_phi(canonical.header, ty, |_| back_edges);
    let next = editor.insert(
        at_end,
        Op::Binary(BinaryOp::Add),
        Flags::empty(),
        ty,
        &[counter.value(), minus_one],
    );
    editor.set_operand(counter, editor.function().slot(canonical.back_edge), next.value());
    let predicate =
        if canonical.back_edge.index == 0 { IntPredicate::Ne } else { IntPredicate::Eq };
    let test = editor.insert(
        at_end,
        Op::ICmp(predicate),
        Flags::empty(),
        Type::I1,
        &[counter.value(), zero],
    );
    editor.set_operand(end, 0, test.value());
    editor.erase_if_dead(old_test);
}

fn count_back_edges(editor: &mut Editor, canonical: CanonicalLoop, plan: &Plan) -> Value {
    let function = editor.function();
    let (ty, at) = (
        function.ty(plan.bits.value()),
        Position::Before(function.terminator(canonical.preheader)),
    );
    let (first, slot) =
        (function.phi_input(plan.bits, canonical.entering), function.slot(canonical.entering));
    // The count and the loop must agree on the value, even if it is `undef`.
    let first = editor.insert(at, Op::Freeze, Flags::empty(), ty, &[first]).value();
    editor.set_operand(plan.bits, slot, first);
    let [one, width] =
        [1, ty.int_width().expect("it is an integer").into()].map(|it| int(editor, ty, it));
    let defines_zero = editor.constant(Constant::bool(false));
    let call = |editor: &mut Editor, intrinsic, arguments: &[Value]| {
        editor
            .insert_intrinsic(at, intrinsic, &[ty], ty, arguments)
            .expect("an integer has a name")
            .value()
    };
    let steps = if plan.idiom == Idiom::Ctpop {
        call(editor, Intrinsic::CtPop, &[first])
    } else {
        let intrinsic = if plan.idiom == Idiom::Ctlz { Intrinsic::Ctlz } else { Intrinsic::Cttz };
        let zeros = call(editor, intrinsic, &[first, defines_zero]);
        editor.insert(at, Op::Binary(BinaryOp::Sub), Flags::NUW, ty, &[width, zeros]).value()
    };
    if plan.tests_next { call(editor, Intrinsic::USubSat, &[steps, one]) } else { steps }
}

fn int(editor: &mut Editor, ty: Type, value: i64) -> Value {
    editor.constant(Constant::int(Int::from_i64(ty.int_width().expect("it is an integer"), value)))
}
