//! Turns a floating-point induction variable into an integer one, where every value that it takes
//! is exact.

use std::cmp::Ordering;

use gyre_edit::{Edit, Editor};
use gyre_ir::{
    BinaryOp, CastOp, Constant, ConstantKind, Flags, FloatKind, Function, Inst, Int, IntPredicate,
    Op, Position, Signedness, Type, Value,
};
use gyre_loopinfo::CanonicalLoop;

use crate::exits::ExitTest;

struct Plan {
    phi: Inst,
    start: i64,
    step: i64,
    test: ExitTest,
    predicate: IntPredicate,
    /// The test, as one of the phi against this bound.
    bound: i64,
}

/// Returns how many induction variables were converted.
pub(crate) fn convert(editor: &mut Editor, canonical: CanonicalLoop) -> usize {
    let function = editor.function();
    let floats = function.phis(canonical.header).filter(|phi| function.ty(phi.value()).is_float());
    let plans: Vec<Plan> = floats.filter_map(|phi| plan(editor, canonical, phi)).collect();
    for plan in plans.iter() {
        apply(editor, canonical, plan);
    }
    plans.len()
}

/// A constant that is a whole number, with the greatest magnitude up to which all such are exact.
fn whole(function: &Function, value: Value) -> Option<(i64, i64)> {
    let Constant { ty, kind: ConstantKind::Float(bits) } = function.as_constant(value)? else {
        return None;
    };
    let (number, exact) = match ty.float_kind()? {
        FloatKind::Float => {
            (f64::from(f32::from_bits(bits.to_u64()? as u32)), 1 << f32::MANTISSA_DIGITS)
        }
        FloatKind::Double => (f64::from_bits(bits.to_u64()?), i64::from(i32::MAX)),
        _ => return None,
    };
    // Comparing bits rules out a negative zero, which no integer converts to.
    let integer = number as i64;
    ((integer as f64).to_bits() == number.to_bits() && integer.unsigned_abs() <= exact as u64)
        .then_some((integer, exact))
}

fn plan(editor: &Editor, canonical: CanonicalLoop, phi: Inst) -> Option<Plan> {
    let (function, view) = (editor.function(), editor.view(canonical.id));
    let (start, exact) = whole(function, function.phi_input(phi, canonical.entering))?;
    let next = function.phi_input(phi, canonical.back_edge);
    let step = match function.as_op(next)? {
        (Op::Binary(BinaryOp::FAdd), &[it, step] | &[step, it]) if it == phi.value() => {
            whole(function, step)?.0
        }
        (Op::Binary(BinaryOp::FSub), &[it, step]) if it == phi.value() => -whole(function, step)?.0,
        _ => return None,
    };
    let passed =
        editor.dominators().ancestors(canonical.latch).take_while(|&block| view.contains(block));
    passed
        .filter(|&block| view.is_exiting(block))
        .filter_map(|block| ExitTest::of(view, block))
        .find_map(|test| {
            let (Op::FCmp(compared), &[tested, bound]) = function.as_op(test.condition)? else {
                return None;
            };
            let lead = [(phi.value(), 0), (next, step)].into_iter().find(|it| it.0 == tested)?.1;
            let bound = whole(function, bound)?.0 - lead;
            let agrees = |it: &&IntPredicate| {
                [Ordering::Less, Ordering::Equal, Ordering::Greater]
                    .into_iter()
                    .all(|order| it.accepts(order) == compared.accepts(Some(order)))
            };
            let predicate =
                IntPredicate::ALL.iter().find(agrees)?.with_signedness(Signedness::Signed);
            let last = last_value(
                start,
                step,
                bound,
                if test.stays_if { predicate } else { predicate.inverse() },
            )?;
            [last, last + step, bound].iter().all(|it| it.abs() <= exact).then_some(Plan {
                phi,
                start,
                step,
                test,
                predicate,
                bound,
            })
        })
}

/// The first value that fails `stays`, if the induction variable gets to one.
fn last_value(start: i64, step: i64, bound: i64, stays: IntPredicate) -> Option<i64> {
    let steps_to_bound = (bound - start).checked_div(step)?.max(0);
    let candidates = [0, 1, steps_to_bound, steps_to_bound + 1].map(|count| start + count * step);
    candidates
        .into_iter()
        .filter(|value| !stays.accepts(value.cmp(&bound)))
        .min_by_key(|value| (value - start).abs())
}

fn apply(editor: &mut Editor, canonical: CanonicalLoop, plan: &Plan) {
    let [start, step, bound] = [plan.start, plan.step, plan.bound]
        .map(|it| editor.constant(Constant::int(Int::from_i64(32, it))));
    let iv = editor.insert_induction_variable(canonical.id, start, step);
    let (function, old) = (editor.function(), plan.phi.value());
    let (ty, name, next) =
        (function.ty(old), function.name(old), function.phi_input(plan.phi, canonical.back_edge));
    let at =
        function.insertion_point(canonical.header).expect("a simplified loop's header has room");
    let float = editor.insert(at, Op::Cast(CastOp::SiToFp), Flags::empty(), ty, &[iv]).value();
    editor.name_after(iv, name, ".int");
    editor.name_after(float, name, "");
    let condition = editor.insert(
        Position::Before(plan.test.branch),
        Op::ICmp(plan.predicate),
        Flags::empty(),
        Type::I1,
        &[iv, bound],
    );
    let old_condition = plan.test.set(editor, condition.value());
    editor.replace(plan.phi, float);
    for value in [old_condition, next, float] {
        editor.erase_if_dead(value);
    }
}
