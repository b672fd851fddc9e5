//! Joins the two tests of a counter whose step is checked for overflow, so that the loop can be counted.
//!
//! ```text
//!   next = i + 3                                     limit = smax(n, MIN + 3) - 3
//!   br (next s>= i && next s< n), loop, exit    =>   br (i s< limit), loop, exit
//! ```
//!
//! That is how Rust ends a signed or inclusive `step_by`. A step of `k` has not wrapped exactly if
//! `next >= MIN + k`. Then `next < n` is `next - k < n - k`; and if `n - k` wraps, both are false.
//!
//! This file has the constant steps. `stride` has those that are known only at run time, and the
//! inclusive ranges, whose counter `inclusive` finds behind an earlier test.

mod inclusive;
mod stride;

use gyre_conditions::{Comparison, Split, split};
use gyre_edit::{Edit, Editor};
use gyre_fold::{ConstantRange, is_never_poison};
use gyre_ir::Signedness::{self, Signed};
use gyre_ir::{BinaryOp, Constant, Flags, Int, IntPredicate, Intrinsic, Op, Position, Type, Value};
use gyre_loopinfo::{CanonicalLoop, LoopView};
use gyre_scev::Scev;

use crate::exits::ExitTest;
use crate::simplify::no_wrap;
use stride::Stride;

/// An exit test of two comparisons: `next < bound` or `next <= bound`, and what may be its overflow
/// check.
#[derive(Clone, Copy)]
struct DoubleTest {
    test: ExitTest,
    check: Comparison,
    next: Value,
    bound: Value,
    signedness: Signedness,
    is_strict: bool,
    /// An operand of the first comparison, which is poison only if the test is.
    first_operand: Value,
}

enum Plan {
    /// The loop goes on if `first_operand + offset + room < bound`, in true integers.
    Constant {
        offset: Int,
        room: Int,
    },
    Stride(Box<Stride>),
}

/// Returns how many exit tests were joined.
pub(crate) fn run(editor: &mut Editor, canonical: CanonicalLoop) -> usize {
    let scev = &mut editor.scev();
    let view = scev.view(canonical.id);
    let exiting = view.forest.own_blocks(canonical.id).iter().filter(|&&it| view.is_exiting(it));
    let plans: Vec<(DoubleTest, Plan)> = exiting
        .filter_map(|&block| {
            readings(view, ExitTest::of(view, block)?)?.find_map(|double| {
                let plan = plan_constant(scev, canonical, double).or_else(|| {
                    Stride::plan(scev, canonical, double).map(Box::new).map(Plan::Stride)
                })?;
                Some((double, plan))
            })
        })
        .collect();
    let mut old = Vec::new();
    for (double, plan) in &plans {
        let (counter, limit, signedness) = match plan {
            Plan::Constant { offset, room } => {
                let room = editor.constant(Constant::int(room.clone()));
                let limit = limit(editor, canonical, double.signedness, double.bound, room);
                (shifted(editor, *double, offset), limit, double.signedness)
            }
            Plan::Stride(stride) => stride.apply(editor, canonical, *double, &mut old),
        };
        let test = double.test;
        let predicate = if test.stays_if { IntPredicate::Ult } else { IntPredicate::Uge };
        let (op, here) =
            (Op::ICmp(predicate.with_signedness(signedness)), Position::Before(test.branch));
        let condition = editor.insert(here, op, Flags::empty(), Type::I1, &[counter, limit]);
        old.push(test.set(editor, condition.value()));
    }
    for value in old {
        editor.erase_if_dead(value);
    }
    plans.len()
}

/// The ways to read a test as a [`DoubleTest`].
fn readings(view: LoopView, test: ExitTest) -> Option<impl Iterator<Item = DoubleTest>> {
    let function = view.function;
    let Split::Both(first, second) = split(function, test.condition, test.stays_if)? else {
        return None;
    };
    let comparison = |part| match split(function, part, test.stays_if)? {
        Split::Compare(it) if function.ty(it.left).is_int() => {
            Some(if view.is_invariant(it.left) { it.swapped() } else { it })
        }
        _ => None,
    };
    let (first, second) = (comparison(first)?, comparison(second)?);
    Some([(first, second), (second, first)].into_iter().filter_map(move |(check, bounded)| {
        let Comparison { predicate, left: next, right: bound } = bounded;
        let signedness = predicate.signedness().filter(|_| view.is_invariant(bound))?;
        let is_strict = match predicate.with_signedness(Signed) {
            IntPredicate::Slt => true,
            IntPredicate::Sle => false,
            _ => return None,
        };
        let is_evaluated =
            bounded == first || !matches!(function.as_op(test.condition), Some((Op::Select, _)));
        let first_operand = first.left;
        (is_evaluated || is_never_poison(function, bound)).then_some(DoubleTest {
            test,
            check,
            next,
            bound,
            signedness,
            is_strict,
            first_operand,
        })
    }))
}

fn plan_constant(scev: &mut Scev, canonical: CanonicalLoop, double: DoubleTest) -> Option<Plan> {
    let next = scev.expr(double.next)?;
    scev.as_affine(next, canonical.id)?;
    let step = checked_step(scev, double.check, double.next, double.signedness)
        .filter(|it| !it.is_zero() && !it.is_negative())?;
    let offset = distance(scev, double.first_operand, double.next)?.sub(&step);
    let room = step.sub(&Int::new(step.width(), (!double.is_strict).into()));
    Some(Plan::Constant { offset, room })
}

/// The `k` for which `check` holds exactly if `next >= MIN + k`.
fn checked_step(
    scev: &mut Scev,
    check: Comparison,
    next: Value,
    signedness: Signedness,
) -> Option<Int> {
    if let Some(constant) = scev.function.as_int(check.right) {
        let range = ConstantRange::satisfying(check.predicate, constant)?
            .shifted(&distance(scev, check.left, next)?);
        let width = constant.width();
        return (*range.last() == Int::max_value(width, signedness))
            .then(|| range.first().sub(&Int::min_value(width, signedness)));
    }
    let rises = |it: &Comparison| {
        [IntPredicate::Uge, IntPredicate::Ugt]
            .iter()
            .any(|order| order.with_signedness(signedness) == it.predicate)
    };
    let check = [check, check.swapped()].into_iter().find(rises)?;
    distance(scev, check.left, next).filter(Int::is_zero)?;
    distance(scev, check.right, next)
}

/// `to - from`, if that is a constant.
fn distance(scev: &mut Scev, from: Value, to: Value) -> Option<Int> {
    if scev.function.ty(from) != scev.function.ty(to) {
        return None;
    }
    let (from, to) = (scev.expr(from)?, scev.expr(to)?);
    let difference = scev.sub(to, from);
    scev.as_constant(difference).cloned()
}

/// `first_operand + offset`, at the test.
fn shifted(editor: &mut Editor, double: DoubleTest, offset: &Int) -> Value {
    if offset.is_zero() {
        return double.first_operand;
    }
    let offset = editor.constant(Constant::int(offset.clone()));
    let here = Position::Before(double.test.branch);
    binary(editor, here, BinaryOp::Add, Flags::empty(), [double.first_operand, offset])
}

/// `max(bound, MIN + room) - room`, before the loop. `room` is unsigned.
fn limit(
    editor: &mut Editor,
    canonical: CanonicalLoop,
    signedness: Signedness,
    bound: Value,
    room: Value,
) -> Value {
    let function = editor.function();
    let (known, before) = (function.as_int(room).cloned(), before_loop(editor, canonical));
    let width = function.ty(bound).int_width().expect("it is an integer");
    let least = Int::min_value(width, signedness);
    let floor = match &known {
        Some(room) if room.is_zero() => return bound,
        Some(room) => editor.constant(Constant::int(least.add(room))),
        None if least.is_zero() => room,
        None => {
            let least = editor.constant(Constant::int(least));
            binary(editor, before, BinaryOp::Add, Flags::empty(), [room, least])
        }
    };
    let reads_alike = signedness != Signed || known.is_some_and(|it| !it.is_negative());
    let flags = if reads_alike { no_wrap(signedness) } else { Flags::empty() };
    let clamped = max(editor, before, signedness, [bound, floor]);
    binary(editor, before, BinaryOp::Sub, flags, [clamped, room])
}

fn before_loop(editor: &Editor, canonical: CanonicalLoop) -> Position {
    Position::Before(editor.function().terminator(canonical.preheader))
}

fn binary(
    editor: &mut Editor,
    at: Position,
    op: BinaryOp,
    flags: Flags,
    operands: [Value; 2],
) -> Value {
    let ty = editor.function().ty(operands[0]);
    editor.insert(at, Op::Binary(op), flags, ty, &operands).value()
}

fn max(editor: &mut Editor, at: Position, signedness: Signedness, operands: [Value; 2]) -> Value {
    let ty = editor.function().ty(operands[0]);
    let max = if signedness == Signed { Intrinsic::SMax } else { Intrinsic::UMax };
    editor.insert_intrinsic(at, max, &[ty], ty, &operands).expect("it is an integer").value()
}
