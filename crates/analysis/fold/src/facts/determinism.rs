//! Results that the program leaves open, so that two runs of one instruction may differ.

use gyre_ir::{Flags, Function, Inst, Intrinsic, MdKind, Op};

/// The fast-math flags that let a later pass or the target compute another number.
const INEXACT: Flags = Flags::FAST.difference(Flags::POISONING);

/// Whether the operands of `inst`, and the memory that it reads, fix its result.
///
/// If not, no analysis may assume a result and no transform may compute it a second time, for as
/// long as the instruction stays. Operands that are `undef`, and the bits of a NaN, are not considered.
pub fn is_deterministic(function: &Function<'_>, inst: Inst) -> bool {
    use Intrinsic::*;
    let is_float = || function.types().scalar(function.ty(inst.value())).is_float();
    match function.op(inst) {
        Op::Freeze => false,
        // A comparison does not round, and treats both zeros alike.
        Op::FCmp(_) => true,
        _ if function.flags(inst).intersects(INEXACT) => false,
        _ if function.attachment(inst, MdKind::FpMath).is_some() => false,
        // Only these are exact or correctly rounded. `fmuladd` may be fused, and `minnum` may give either zero.
        Op::Call(_) if is_float() => matches!(
            function.intrinsic(inst),
            Some(FAbs | CopySign | Sqrt | Fma | Minimum | Maximum)
                | Some(Floor | Ceil | Trunc | Round | Rint | NearbyInt | RoundEven)
        ),
        _ => true,
    }
}
