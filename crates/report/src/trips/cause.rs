//! Puts into words why scalar evolution has no count for an exit.

use gyre_ir::{Block, Inst, Value};
use gyre_pass::Culprit;
use gyre_scev::Uncounted;

use crate::names::{InputNames, Scope, quoted};

pub(super) fn sentence(cause: Uncounted, exit: Block, scope: &Scope, names: &InputNames) -> String {
    let function = scope.function;
    let blame = |inst: Inst, target: Option<Value>| {
        let (block, location) = (function.block_of(inst), function.location(inst));
        names.culprit(scope, Culprit { target, block, location })
    };
    let exit = blame(function.terminator(exit), None);
    match cause {
        Uncounted::StackSlot => {
            "the exit test reads a local variable from memory; run sroa or mem2reg first".to_owned()
        }
        Uncounted::InvariantLoad(load) => {
            let name = scope.source_of(load.value()).map_or("a value".to_owned(), quoted);
            format!(
                "an exit depends on {name}, which each iteration reads again{}",
                blame(load, None)
            )
        }
        Uncounted::UpdatedLoad(load) => {
            let name = scope.source_of(load.value()).map_or("a value".to_owned(), quoted);
            format!(
                "an exit depends on {name}{}, which the loop changes in memory",
                blame(load, None)
            )
        }
        Uncounted::Load(load) => {
            format!("an exit depends on memory that is read{}", blame(load, None))
        }
        Uncounted::InvariantCall(call) | Uncounted::Call(call) => {
            let callee =
                Some(function.operands(call)[0]).filter(|&it| function.as_global(it).is_some());
            let article = if callee.is_some() { "" } else { " a call" };
            format!("an exit depends on the result of{article}{}", blame(call, callee))
        }
        Uncounted::Irregular(phi) => {
            let name = match scope.has_source() {
                true => scope.name_of_value(phi.value()).map(quoted),
                false => names.value(function, phi.value()),
            };
            match name {
                Some(name) => format!(
                    "an exit depends on {name}, which is not known to change by a fixed step"
                ),
                None => format!(
                    "the exit{exit} tests a value that is not known to change by a fixed step"
                ),
            }
        }
        Uncounted::Float => format!("the exit{exit} compares floating-point values"),
        Uncounted::InnerLoop => format!("the exit{exit} tests a value that an inner loop computes"),
        Uncounted::Chosen => {
            format!("the exit{exit} tests a value that depends on the path through the loop")
        }
        Uncounted::Nonlinear => {
            format!("the exit{exit} tests a function of the counter that has no fixed step")
        }
        Uncounted::Conditional => format!("the exit{exit} is not tested on every iteration"),
        Uncounted::Invariant => {
            format!("the test of the exit{exit} is the same on every iteration")
        }
        Uncounted::MayMiss => {
            format!(
                "the counter is not known to reach the exit{exit} without wrapping or passing it"
            )
        }
        Uncounted::Unwinds => format!("the call{exit} may unwind"),
        Uncounted::ComputedJump => format!("the exit{exit} is a jump to a computed address"),
        Uncounted::TooComplex => format!("the test of the exit{exit} is too complex to count"),
    }
}
