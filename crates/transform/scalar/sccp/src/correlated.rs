//! `correlated-propagation`: simplifies instructions by what the branches above them have shown.
//!
//! ```text
//!   br (x u< 100), small, out
//!   small: q = sdiv i64 x, 7         =>       q = zext (udiv i8 (trunc x), 7)
//!          br (x s< 0), ...                   br false, ...
//! ```
//!
//! It changes no edge, but for the cases that a `switch` cannot take. `simplifycfg` folds the rest.
//!
//! # Invariants
//!
//! - An instruction is replaced only by one that has the same value, unless that was poison.
//! - A comparison is judged where it stands, so the branch or assumption on it never decides it.

use gyre_conditions::checked_arithmetic;
use gyre_edit::{Edit, Editor, Scope};
use gyre_fold::{ConstantRange, LazyValues, Place, is_never_undef, min_max_predicate};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{
    BinaryOp, Block, CastOp, Constant, Flags, Function, Inst, Int, IntPredicate, Intrinsic, Op,
    Position, Type, Use, Value,
};
use gyre_pass::{Context, FunctionPass, Statistic};

const NAME: &str = "correlated-propagation";
static SIMPLIFIED: Statistic = Statistic { pass: NAME, description: "Instructions simplified" };
static PRUNED: Statistic = Statistic { pass: NAME, description: "Switches that lost cases" };

/// The width to which a wider division is narrowed, since processors divide that much faster.
const NARROW: u32 = 32;

/// The pass.
pub struct CorrelatedPropagation;

/// What becomes of one instruction.
enum Rewrite {
    /// It is this boolean.
    Outcome(bool),
    /// It is this operand.
    Operand(Value),
    /// Its condition is this boolean where it stands.
    Condition(Use, bool),
    /// It becomes this operation, on the same operands.
    Operation(Op, Flags),
    /// This unsigned division or remainder fits [`NARROW`] bits.
    Narrow(BinaryOp),
    /// This saturating or checked operation cannot overflow.
    Exact(BinaryOp, Signedness),
}

impl FunctionPass for CorrelatedPropagation {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let function = editor.function();
        if function.successors(function.entry()).is_empty() {
            return;
        }
        let mut values = LazyValues::new(function, editor.dominators());
        let (mut rewrites, mut switches) = (Vec::new(), Vec::new());
        for block in editor.reverse_postorder() {
            for inst in function.insts(block) {
                rewrites.extend(plan(function, &mut values, inst).map(|it| (inst, it)));
            }
            switches.extend(range_to_prune_by(function, &mut values, block).map(|it| (block, it)));
        }
        context.count(&SIMPLIFIED, rewrites.len());
        context.count(&PRUNED, switches.len());
        // Users first, so that no rewrite names an operand that has been replaced.
        for (inst, rewrite) in rewrites.into_iter().rev() {
            if editor.function().has_inst(inst) {
                apply(editor, inst, rewrite);
            }
        }
        if !switches.is_empty() {
            editor.reshape(Scope::Function, |edit| {
                for (block, range) in switches {
                    edit.remove_cases(block, |function, edge| {
                        is_outside(
                            function,
                            function.operands(function.terminator(block))[edge.index as usize],
                            &range,
                        )
                    });
                }
            });
        }
    }
}

#[inline]
fn plan(function: &Function, values: &mut LazyValues, inst: Inst) -> Option<Rewrite> {
    let place = || Place::before(function, inst);
    match (function.op(inst), function.operands(inst)) {
        (Op::ICmp(predicate), &[left, right]) => {
            values.compare(predicate, [left, right], place()).map(Rewrite::Outcome)
        }
        (Op::Branch | Op::Select, &[condition, ..]) if is_from_above(function, condition, inst) => {
            Some(Rewrite::Condition(
                function.operand_use(inst, 0),
                values.outcome(condition, place())?,
            ))
        }
        (Op::Binary(op), &[left, right]) if op.is_division() => {
            plan_division(function, values, inst, op, [left, right])
        }
        (Op::Binary(BinaryOp::AShr), &[value, _]) if is_tested(function, value) => {
            let unsigned = Rewrite::Operation(Op::Binary(BinaryOp::LShr), function.flags(inst));
            values.range(value, place())?.is_non_negative().then_some(unsigned)
        }
        (Op::Call(_), &[_, left, right]) => plan_intrinsic(function, values, inst, [left, right]),
        _ => None,
    }
}

/// Whether one of the first users of `value` is a comparison.
fn is_tested(function: &Function, value: Value) -> bool {
    function.users(value).take(8).any(|user| matches!(function.op(user), Op::ICmp(_)))
}

/// Whether more may be known of `condition` at `user` than where it was computed, and judged.
fn is_from_above(function: &Function, condition: Value, user: Inst) -> bool {
    function.as_constant(condition).is_none()
        && function.defining_block(condition) != Some(function.block_of(user))
}

fn plan_division(
    function: &Function,
    values: &mut LazyValues,
    inst: Inst,
    op: BinaryOp,
    operands: [Value; 2],
) -> Option<Rewrite> {
    use BinaryOp::*;
    let place = Place::before(function, inst);
    let (dividend, divisor) =
        (values.range(operands[0], place)?, values.range(operands[1], place)?);
    let unsigned = if matches!(op, SDiv | UDiv) { UDiv } else { URem };
    if op != unsigned && !(dividend.is_non_negative() && divisor.is_non_negative()) {
        return None;
    }
    let width = dividend.first().width();
    let is_narrow = |range: &ConstantRange| range.max(Unsigned).leading_zeros() + NARROW >= width;
    if unsigned == URem && values.compare(IntPredicate::Ult, operands, place) == Some(true) {
        Some(Rewrite::Operand(operands[0]))
    } else if width > NARROW
        && divisor.as_single().is_none()
        && is_narrow(&dividend)
        && is_narrow(&divisor)
    {
        Some(Rewrite::Narrow(unsigned))
    } else {
        (op != unsigned).then(|| Rewrite::Operation(Op::Binary(unsigned), function.flags(inst)))
    }
}

fn plan_intrinsic(
    function: &Function,
    values: &mut LazyValues,
    inst: Inst,
    [left, right]: [Value; 2],
) -> Option<Rewrite> {
    let (intrinsic, place) = (function.intrinsic(inst)?, Place::before(function, inst));
    if let Some(predicate) = min_max_predicate(intrinsic) {
        let mut wins =
            |pair: [Value; 2]| (values.compare(predicate, pair, place)?).then_some(pair[0]);
        return wins([left, right]).or_else(|| wins([right, left])).map(Rewrite::Operand);
    }
    let (op, signedness) = match intrinsic {
        Intrinsic::Abs => {
            return values.range(left, place)?.is_non_negative().then_some(Rewrite::Operand(left));
        }
        Intrinsic::UAddSat => (BinaryOp::Add, Unsigned),
        Intrinsic::USubSat => (BinaryOp::Sub, Unsigned),
        Intrinsic::SAddSat => (BinaryOp::Add, Signed),
        Intrinsic::SSubSat => (BinaryOp::Sub, Signed),
        _ => checked_arithmetic(function, inst.value()).map(|it| (it.0, it.1))?,
    };
    let is_exact =
        values.range(left, place)?.exact(op, &values.range(right, place)?, signedness).is_some()
            || (op, signedness) == (BinaryOp::Sub, Unsigned)
                && is_at_least(function, values, [left, right], place);
    is_exact.then_some(Rewrite::Exact(op, signedness))
}

/// Whether `left u>= right`, even if each use of `undef` takes another value.
///
/// `x u>= x & m` may then be false. What a branch has shown holds for all values.
fn is_at_least(
    function: &Function,
    values: &mut LazyValues,
    pair: [Value; 2],
    place: Place,
) -> bool {
    let outcome = match is_never_undef(function, pair[0]) {
        true => values.compare(IntPredicate::Uge, pair, place),
        false => values.tested(IntPredicate::Uge, pair, place),
    };
    outcome == Some(true)
}

/// The range of the value that `block` switches on, if some case lies outside it.
fn range_to_prune_by(
    function: &Function,
    values: &mut LazyValues,
    block: Block,
) -> Option<ConstantRange> {
    let switch = Some(function.terminator(block)).filter(|&it| function.op(it) == Op::Switch)?;
    let (&subject, cases) = function.operands(switch).split_first()?;
    let range = values.range(subject, Place::before(function, switch))?;
    cases.iter().any(|&case| is_outside(function, case, &range)).then_some(range)
}

fn is_outside(function: &Function, case: Value, range: &ConstantRange) -> bool {
    function.as_int(case).is_some_and(|it| !range.contains(it))
}

fn apply(editor: &mut Editor, inst: Inst, rewrite: Rewrite) {
    let function = editor.function();
    let (at, ty) = (Position::Before(inst), function.ty(inst.value()));
    let operands = smallvec::SmallVec::<[Value; 3]>::from_slice(function.operands(inst));
    let mut boolean = |value| editor.constant(Constant::int(Int::from_bool(value)));
    let replacement = match rewrite {
        Rewrite::Outcome(outcome) => boolean(outcome),
        Rewrite::Operand(operand) => operand,
        Rewrite::Condition(site, outcome) => {
            let outcome = boolean(outcome);
            editor.set_use(site, outcome);
            return editor.erase_if_dead(operands[0]);
        }
        Rewrite::Operation(op, flags) => {
            editor.set_op(inst, op);
            return editor.set_flags(inst, flags);
        }
        Rewrite::Narrow(op) => {
            let narrow = [operands[0], operands[1]].map(|it| {
                editor.insert(at, Op::Cast(CastOp::Trunc), Flags::NUW, Type::I32, &[it]).value()
            });
            let result = editor.insert(
                at,
                Op::Binary(op),
                editor.function().flags(inst),
                Type::I32,
                &narrow,
            );
            editor.insert(at, Op::Cast(CastOp::ZExt), Flags::empty(), ty, &[result.value()]).value()
        }
        Rewrite::Exact(op, signedness) => {
            let flags = if signedness == Signed { Flags::NSW } else { Flags::NUW };
            let result = editor.insert(
                at,
                Op::Binary(op),
                flags,
                editor.function().ty(operands[1]),
                &operands[1..],
            );
            if ty.int_width().is_some() {
                result.value()
            } else {
                without_overflow(editor, inst, result.value())
            }
        }
    };
    editor.replace(inst, replacement);
    for operand in operands {
        editor.erase_if_dead(operand);
    }
}

/// The pair that the `with.overflow` call `inst` gives when its result is `result`.
fn without_overflow(editor: &mut Editor, inst: Inst, result: Value) -> Value {
    let (function, ty) = (editor.function(), editor.function().ty(inst.value()));
    let first = Op::InsertValue(function.module().intern_indices(&[0]));
    let zero = editor.constant(Constant::zero(ty));
    editor.insert(Position::Before(inst), first, Flags::empty(), ty, &[zero, result]).value()
}
