//! The `with.overflow` intrinsics, whose second result is a condition.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Function, Intrinsic, Value};

/// The operation that a `with.overflow` intrinsic checks.
pub fn checked_op(intrinsic: Intrinsic) -> Option<(BinaryOp, Signedness)> {
    Some(match intrinsic {
        Intrinsic::SAddWithOverflow => (BinaryOp::Add, Signed),
        Intrinsic::UAddWithOverflow => (BinaryOp::Add, Unsigned),
        Intrinsic::SSubWithOverflow => (BinaryOp::Sub, Signed),
        Intrinsic::USubWithOverflow => (BinaryOp::Sub, Unsigned),
        Intrinsic::SMulWithOverflow => (BinaryOp::Mul, Signed),
        Intrinsic::UMulWithOverflow => (BinaryOp::Mul, Unsigned),
        _ => return None,
    })
}

/// The operation, signedness and operands of a call to one of the `with.overflow` intrinsics.
pub fn checked_arithmetic(
    function: &Function,
    pair: Value,
) -> Option<(BinaryOp, Signedness, [Value; 2])> {
    let call = function.as_call(function.as_inst(pair)?)?;
    let (op, signedness) = checked_op(call.intrinsic()?)?;
    Some((op, signedness, call.arguments().try_into().ok()?))
}
