//! Counters that step by one, and then by an invariant gap with an overflow check.
//!
//! ```text
//!   x = i + 1                                     done = phi [0], [done +nuw (gap + 1)]
//!   next = x + gap                          =>    br (done u< max(limit, x0) - x0), loop, exit
//!   br (next >= x && next < n), loop, exit
//! ```
//!
//! The test is `x < limit`, where `limit` is `n - gap` or else the least value. While it passes, the
//! next `x` is at most `n`, so `x` lies `done` above its first value `x0`. The gap is unsigned even if
//! the counter is signed, so no flag on the counter could say that. The one on `done` does.

use gyre_conditions::{Comparison, Conditions};
use gyre_edit::{Edit, Editor};
use gyre_fold::{is_never_undef, is_never_undef_or_poison};
use gyre_ir::Signedness::{self, Unsigned};
use gyre_ir::{BinaryOp, Constant, Flags, Inst, Int, IntPredicate, Op, Position, Value};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::Scev;

use super::inclusive::EndTest;
use super::{DoubleTest, before_loop, binary, checked_step, limit, max};
use crate::increments::set_step;

pub(super) struct Stride {
    phi: Inst,
    gap: Value,
    /// With this, the test is of an inclusive range, and amounts to `i + gap < n`.
    end: Option<EndTest>,
}

impl Stride {
    pub(super) fn plan(
        scev: &mut Scev,
        canonical: CanonicalLoop,
        double: DoubleTest,
    ) -> Option<Self> {
        let (function, view) = (scev.function, scev.view(canonical.id));
        let (Op::Binary(BinaryOp::Add), &[left, right]) = function.as_op(double.next)? else {
            return None;
        };
        let (base, gap) = if view.is_invariant(left) { (right, left) } else { (left, right) };
        let block = function.block_of(double.test.branch);
        if !view.is_invariant(gap)
            || !checks_sum(scev, double, base, gap)
            || !scev.dominators.dominates(block, canonical.latch)
        {
            return None;
        }
        let end = EndTest::before(scev, canonical, double);
        let nothing = Conditions::default();
        let base = end.as_ref().map_or(&nothing, |it| &it.passed).resolve(function, base);
        let (Op::Binary(BinaryOp::Add), &[counter, one]) = function.as_op(base)? else {
            return None;
        };
        function.as_int(one).filter(|it| it.is_one())?;
        let (phi, gap_expr) = (function.as_inst(counter)?, scev.expr(gap)?);
        let iv = scev.induction_variable(phi).filter(|it| it.id == canonical.id)?;
        let end = end.filter(|it| it.counter == counter);
        let is_stride = iv.step == scev.offset(gap_expr, 1) && (double.is_strict || end.is_some());
        is_stride.then_some(Self { phi, gap, end })
    }

    /// Returns a new test that the loop goes on: a counter, the limit that it is below, and their
    /// signedness. Adds to `old` what may be dead now.
    pub(super) fn apply(
        &self,
        editor: &mut Editor,
        canonical: CanonicalLoop,
        double: DoubleTest,
        old: &mut Vec<Value>,
    ) -> (Value, Value, Signedness) {
        let (before, signedness) = (before_loop(editor, canonical), double.signedness);
        let (counter, mut gap, mut bound) = (self.phi.value(), self.gap, double.bound);
        let ty = editor.function().ty(counter);
        if let Some(end) = &self.end {
            bound = end.apply(editor, double, old);
        }
        // The gap is used several times, and perhaps where the end test has spared it.
        let is_safe = if self.end.is_some() { is_never_undef_or_poison } else { is_never_undef };
        if !is_safe(editor.function(), gap) {
            gap = freeze(editor, before, gap);
        }
        let limit = limit(editor, canonical, signedness, bound, gap);
        let one = Int::one(ty.int_width().expect("it is an integer"));
        if let Some(gap) = editor.function().as_int(gap).filter(|_| self.end.is_some()) {
            let step = editor.constant(Constant::int(gap.add(&one)));
            old.push(set_step(editor, canonical, self.phi, step, Flags::empty()));
            return (counter, limit, signedness);
        }
        // A gap of all ones leaves no room, so its step is never taken.
        let one = editor.constant(Constant::int(one));
        let step = binary(editor, before, BinaryOp::Add, Flags::empty(), [gap, one]);
        let step = max(editor, before, Unsigned, [step, one]);
        old.push(set_step(editor, canonical, self.phi, step, Flags::empty()));
        let mut first = editor.function().phi_input(self.phi, canonical.entering);
        if !is_never_undef(editor.function(), first) {
            first = freeze(editor, before, first);
            editor.set_operand(self.phi, editor.function().slot(canonical.entering), first);
        }
        if self.end.is_none() {
            first = binary(editor, before, BinaryOp::Add, Flags::empty(), [first, one]);
        }
        let last = max(editor, before, signedness, [limit, first]);
        let distance = binary(editor, before, BinaryOp::Sub, Flags::empty(), [last, first]);
        let zero = editor.constant(Constant::zero(ty));
        let done = editor.insert_phi(canonical.header, ty, |_| zero);
        editor.set_name(done.value(), "done");
        set_step(editor, canonical, done, step, Flags::NUW);
        (done.value(), distance, Unsigned)
    }
}

/// Whether the test's check passes exactly if the sum of `base` and an unsigned `gap` does not wrap.
fn checks_sum(scev: &mut Scev, double: DoubleTest, base: Value, gap: Value) -> bool {
    let DoubleTest { check, next, signedness, .. } = double;
    let predicate = IntPredicate::Uge.with_signedness(signedness);
    [check, check.swapped()].contains(&Comparison { predicate, left: next, right: base })
        || scev.function.as_int(gap).is_some_and(|gap| {
            !gap.is_zero() && checked_step(scev, check, next, signedness).as_ref() == Some(gap)
        })
}

fn freeze(editor: &mut Editor, at: Position, value: Value) -> Value {
    editor.insert(at, Op::Freeze, Flags::empty(), editor.function().ty(value), &[value]).value()
}
