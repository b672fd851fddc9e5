//! Whether the values of iterations in lockstep fit vectors and arrays.

use gyre_ir::{Function, Inst, Op, Type, Value};
use gyre_loop_vectorize::lanewise::{classify, element_size, is_scalar_argument};

use crate::demand::Demand;
use crate::model::{Dimension, Model};
use crate::refusal::Refusal;
use crate::schedule::Schedule;

fn bits(ty: Type) -> Option<u32> {
    ty.int_width().or(ty.float_kind().map(|it| it.width()))
}

/// Whether this is a number of which a vector lies in memory as an array does.
pub(crate) fn is_element(function: &Function, ty: Type) -> bool {
    !ty.is_pointer() && element_size(function, ty).is_some()
}

/// Checks that each iteration's values fit a lane of a vector, or an element of an array.
pub(crate) fn check_types(
    function: &Function,
    model: &Model,
    dimensions: &[Dimension],
    demand: &Demand,
    schedule: Schedule,
) -> Result<(), Refusal> {
    let along = match schedule {
        Schedule::Jammed(_) => return Ok(()),
        Schedule::Interchanged => None,
        Schedule::Blocked(block) | Schedule::HeadStart(block) => Some(&dimensions[block.along]),
    };
    let is_lane = |value: Value| bits(function.ty(value)).is_some_and(|it| it <= 64);
    let fits = |inst: Inst| {
        let (value, operands) = (inst.value(), function.operands(inst));
        let Some(along) = along else {
            let ty = function.ty(value);
            return ty == Type::VOID || ty.is_pointer() || is_lane(value);
        };
        !along.varies(value)
            || match function.op(inst) {
                Op::Load(_) => is_element(function, function.ty(value)),
                Op::Store(_) => is_element(function, function.ty(operands[0])),
                Op::Call(_) => function.intrinsic(inst).is_some_and(|intrinsic| {
                    let mut arguments = operands[1..].iter().enumerate();
                    classify(intrinsic).is_some()
                        && is_lane(value)
                        && arguments.all(|(index, &it)| {
                            is_lane(it)
                                && !(is_scalar_argument(intrinsic, index) && along.varies(it))
                        })
                }),
                Op::Phi
                | Op::Binary(_)
                | Op::FNeg
                | Op::Cast(_)
                | Op::ICmp(_)
                | Op::FCmp(_)
                | Op::Select
                | Op::Freeze => is_lane(value) && operands.iter().all(|&it| is_lane(it)),
                _ => false,
            }
    };
    let misfit = model.insts.iter().find(|&&it| demand.each.contains(&it.value()) && !fits(it));
    misfit.map_or(Ok(()), |&inst| Err(Refusal::NoVector(inst)))
}
