//! Which values pass their poison on to another.

use gyre_ir::hash::Set;
use gyre_ir::{Intrinsic, Op, Value};
use gyre_scev::{Scev, checked_arithmetic};
use smallvec::{SmallVec, smallvec};

/// How many values are followed from one root.
const MOST_VALUES: usize = 48;

/// Adds `root`, and values whose being poison is sure to make it poison.
///
/// From a counter it follows the start only: a poison step spares the first iteration.
pub fn poison_sources(scev: &mut Scev, root: Value, found: &mut Set<Value>) {
    use Intrinsic::*;
    let function = scev.function;
    let (mut pending, limit): (SmallVec<[Value; 8]>, _) =
        (smallvec![root], found.len() + MOST_VALUES);
    while let Some(value) = pending.pop().filter(|_| found.len() < limit) {
        let is_new = function.as_int(value).is_none() && found.insert(value);
        let Some(inst) = function.as_inst(value).filter(|_| is_new) else { continue };
        match (function.op(inst), function.operands(inst)) {
            (Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::GetElementPtr(_), operands) => {
                pending.extend_from_slice(operands)
            }
            (Op::Select, &[first, ..]) | (Op::Phi, &[first]) => pending.push(first),
            (Op::Phi, _) => {
                pending.extend(scev.induction_variable(inst).map(|counter| counter.start))
            }
            (Op::ExtractValue(_), &[pair]) => {
                pending.extend(checked_arithmetic(function, pair).into_iter().flat_map(|it| it.2))
            }
            (Op::Call(_), &[_, left, right])
                if matches!(
                    function.intrinsic(inst),
                    Some(SMax | SMin | UMax | UMin | USubSat | UAddSat | Abs)
                ) =>
            {
                pending.extend([left, right]);
            }
            _ => {}
        }
    }
}
