//! Takes a condition whose outcome is known apart.

use gyre_ir::{BinaryOp, CastOp, Constant, ConstantKind, Flags, Function, Inst, Op, Value};

use crate::{Comparison, checked_arithmetic};

/// What a condition's having some outcome is equivalent to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// This comparison holds.
    Compare(Comparison),
    /// Both of these have that outcome. The second may be poison where the first does not have it.
    Both(Value, Value),
    /// This has the opposite outcome.
    Not(Value),
    /// This integer is one if the outcome is true, and zero if it is false.
    Bit(Value),
    /// This `with.overflow` call does not overflow.
    NoOverflow(Inst),
}

/// What it means for the boolean `condition` to be `outcome`, if that is something simpler.
///
/// For a vector, the answer is about any one lane.
#[inline]
pub fn split(function: &Function, condition: Value, outcome: bool) -> Option<Split> {
    let inst = function.as_inst(condition)?;
    let is = |value, wanted| function.as_constant(value).and_then(as_boolean) == Some(wanted);
    Some(match (function.op(inst), function.operands(inst), outcome) {
        (Op::ICmp(predicate), &[left, right], _) => {
            let predicate = if outcome { predicate } else { predicate.inverse() };
            Split::Compare(Comparison { predicate, left, right })
        }
        (Op::Binary(BinaryOp::And), &[a, b], true) | (Op::Binary(BinaryOp::Or), &[a, b], false) => {
            Split::Both(a, b)
        }
        (Op::Select, &[a, b, other], true) if is(other, false) => Split::Both(a, b),
        (Op::Select, &[a, other, b], false) if is(other, true) => Split::Both(a, b),
        (Op::Binary(BinaryOp::Xor), &[inner, mask], _) if is(mask, true) => Split::Not(inner),
        (Op::Cast(CastOp::Trunc), &[source], _) if function.flags(inst).contains(Flags::NUW) => {
            Split::Bit(source)
        }
        (Op::ExtractValue(path), &[pair], false)
            if checked_arithmetic(function, pair).is_some()
                && function.module().indices(path) == [1] =>
        {
            Split::NoOverflow(function.as_inst(pair)?)
        }
        _ => return None,
    })
}

/// Offers `ask` the condition with its outcome, then each boolean part whose outcome follows, down
/// to `depth` levels of `and`, `or` and `not`. Returns the first answer.
pub fn find_in_parts<T>(
    function: &Function,
    condition: Value,
    outcome: bool,
    depth: u32,
    ask: &impl Fn(Value, bool) -> Option<T>,
) -> Option<T> {
    ask(condition, outcome).or_else(|| {
        let depth = depth.checked_sub(1)?;
        let search = |part, outcome| find_in_parts(function, part, outcome, depth, ask);
        match split(function, condition, outcome)? {
            Split::Not(inner) => search(inner, !outcome),
            Split::Both(first, second) => {
                search(first, outcome).or_else(|| search(second, outcome))
            }
            _ => None,
        }
    })
}

/// The value of a boolean constant, or of all its lanes.
fn as_boolean(constant: &Constant) -> Option<bool> {
    match &constant.kind {
        ConstantKind::Int(value) => Some(!value.is_zero()),
        ConstantKind::Zero => Some(false),
        ConstantKind::Splat(lane) => as_boolean(lane),
        ConstantKind::Aggregate(lanes) if lanes.iter().all(|it| *it == lanes[0]) => {
            as_boolean(lanes.first()?)
        }
        _ => None,
    }
}
