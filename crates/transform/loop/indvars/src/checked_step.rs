//! Joins the two tests of a counter whose step is checked for overflow, so that the loop can be counted.
//!
//! ```text
//!   next = i + 3                                     limit = smax(n, MIN + 3) - 3
//!   br (next s>= i && next s< n), loop, exit    =>   br (i s< limit), loop, exit
//! ```
//!
//! That is how Rust ends a signed or inclusive `step_by`. A step of `k` has not wrapped exactly if
//! `next >= MIN + k`. Then `next < n` is `next - k < n - k`; and if `n - k` wraps, both are false.

use gyre_conditions::{Comparison, Split, split};
use gyre_edit::{Edit, Editor};
use gyre_fold::{ConstantRange, is_never_poison};
use gyre_ir::Signedness::{self, Signed};
use gyre_ir::{BinaryOp, Constant, Flags, Int, IntPredicate, Intrinsic, Op, Position, Type, Value};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::Scev;

use crate::exits::ExitTest;
use crate::simplify::no_wrap;

/// The loop goes on if `counter + offset < max(bound, MIN + room) - room`.
struct Plan {
    test: ExitTest,
    /// An operand of the test's first part, which is poison only if the test was.
    counter: Value,
    offset: Int,
    bound: Value,
    room: Int,
    signedness: Signedness,
}

/// Returns how many exit tests were joined.
pub(crate) fn run(editor: &mut Editor, canonical: CanonicalLoop) -> usize {
    let scev = &mut editor.scev();
    let view = scev.view(canonical.id);
    let exiting = view.forest.own_blocks(canonical.id).iter().filter(|&&it| view.is_exiting(it));
    let plans: Vec<Plan> =
        exiting.filter_map(|&it| plan(scev, canonical, ExitTest::of(view, it)?)).collect();
    for plan in &plans {
        apply(editor, canonical, plan);
    }
    plans.len()
}

fn plan(scev: &mut Scev, canonical: CanonicalLoop, test: ExitTest) -> Option<Plan> {
    let (function, view) = (scev.function, scev.view(canonical.id));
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
    [(first, second), (second, first)].into_iter().find_map(|(check, bounded)| {
        let signedness =
            bounded.predicate.signedness().filter(|_| view.is_invariant(bounded.right))?;
        let is_strict = match bounded.predicate.with_signedness(Signed) {
            IntPredicate::Slt => true,
            IntPredicate::Sle => false,
            _ => return None,
        };
        let next = scev.expr(bounded.left)?;
        scev.as_affine(next, canonical.id)?;
        let step = checked_step(scev, check, bounded.left, signedness)
            .filter(|it| !it.is_zero() && !it.is_negative())?;
        let offset = distance(scev, first.left, bounded.left)?.sub(&step);
        let room = step.sub(&Int::new(step.width(), (!is_strict).into()));
        let is_evaluated =
            bounded == first || !matches!(function.as_op(test.condition), Some((Op::Select, _)));
        (is_evaluated || is_never_poison(function, bounded.right)).then_some(Plan {
            test,
            counter: first.left,
            offset,
            bound: bounded.right,
            room,
            signedness,
        })
    })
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

fn apply(editor: &mut Editor, canonical: CanonicalLoop, plan: &Plan) {
    let Plan { test, signedness, .. } = *plan;
    let ty = editor.function().ty(plan.counter);
    let (before, here) = (
        Position::Before(editor.function().terminator(canonical.preheader)),
        Position::Before(test.branch),
    );
    let mut limit = plan.bound;
    if !plan.room.is_zero() {
        let least = Int::min_value(plan.room.width(), signedness).add(&plan.room);
        let [least, room] = [least, plan.room.clone()].map(|it| editor.constant(Constant::int(it)));
        let max = if signedness == Signed { Intrinsic::SMax } else { Intrinsic::UMax };
        let clamped = editor
            .insert_intrinsic(before, max, &[ty], ty, &[limit, least])
            .expect("it is an integer");
        limit = editor
            .insert(
                before,
                Op::Binary(BinaryOp::Sub),
                no_wrap(signedness),
                ty,
                &[clamped.value(), room],
            )
            .value();
    }
    let mut counter = plan.counter;
    if !plan.offset.is_zero() {
        let offset = editor.constant(Constant::int(plan.offset.clone()));
        counter = editor
            .insert(here, Op::Binary(BinaryOp::Add), Flags::empty(), ty, &[counter, offset])
            .value();
    }
    let predicate = if test.stays_if { IntPredicate::Ult } else { IntPredicate::Uge };
    let condition = editor.insert(
        here,
        Op::ICmp(predicate.with_signedness(signedness)),
        Flags::empty(),
        Type::I1,
        &[counter, limit],
    );
    let old = test.set(editor, condition.value());
    editor.erase_if_dead(old);
}
