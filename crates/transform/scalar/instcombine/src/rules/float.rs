//! Identities of floats that hold to the last bit, so that none needs a fast-math flag.
//!
//! They hold where rounding is to nearest and subnormal numbers are kept. Only the sign and payload
//! of a NaN may change, which arithmetic leaves open.

use gyre_fold::Folder;
use gyre_ir::BinaryOp::*;
use gyre_ir::{
    CastOp, Constant, ConstantKind, Flags, FloatKind, FloatPredicate, Int, Intrinsic, Op, Type,
};

use crate::expr::{Expr, binary};
use crate::pattern::{Node, either_way};

/// How many definitions deep the sign of a float is traced.
const MAX_DEPTH: u32 = 4;

const FLOAT: Type = Type::float(FloatKind::Float);
const DOUBLE: Type = Type::float(FloatKind::Double);

pub(super) fn has_default_floats(node: Node) -> bool {
    Folder::for_function(node.function()).has_default_floats()
}

/// The value of a `float` or `double` constant.
fn number(node: Node) -> Option<f64> {
    let ConstantKind::Float(bits) = &node.constant()?.kind else { return None };
    match node.ty() {
        FLOAT => Some(f32::from_bits(bits.to_u64()? as u32).into()),
        DOUBLE => Some(f64::from_bits(bits.to_u64()?)),
        _ => None,
    }
}

/// `value` as a `float` or `double`, if it is zero or a normal number there.
fn exactly(ty: Type, value: f64) -> Option<Expr> {
    let single = value as f32;
    let bits = match ty {
        FLOAT if f64::from(single) == value && (single.is_normal() || single == 0.0) => {
            Int::new(32, single.to_bits().into())
        }
        DOUBLE if value.is_normal() || value == 0.0 => Int::new(64, value.to_bits()),
        _ => return None,
    };
    Some(Constant { ty, kind: ConstantKind::Float(bits) }.into())
}

/// Whether a float is a NaN, a zero or positive, as a sum of squares is.
pub(super) fn is_never_below_zero(node: Node) -> bool {
    fn holds(node: Node, depth: u32) -> bool {
        let inner = |it: Node| depth > 0 && holds(it, depth - 1);
        let is_product = |x: Node, y: Node| x == y || inner(x) && inner(y);
        match (node.op(), node.call().and_then(|it| it.intrinsic())) {
            (Some(Op::Binary(FMul)), _) => is_product(node.operand(0), node.operand(1)),
            (Some(Op::Binary(FAdd) | Op::Cast(CastOp::FpExt)), _) => node.operands().all(inner),
            (Some(Op::Cast(CastOp::UiToFp)), _) | (_, Some(Intrinsic::FAbs)) => true,
            (_, Some(Intrinsic::FMulAdd | Intrinsic::Fma)) => {
                node.intrinsic().is_some_and(|(_, [x, y, z])| is_product(x, y) && inner(z))
            }
            _ => number(node).is_some_and(|it| it >= 0.0),
        }
    }
    holds(node, MAX_DEPTH)
}

fn negated(node: Node) -> Option<Node> {
    matches!(node.op()?, Op::FNeg).then(|| node.operand(0))
}

/// The predicate that means the same with its operands exchanged.
fn swapped(predicate: FloatPredicate) -> FloatPredicate {
    use FloatPredicate::*;
    [False, Oeq, Olt, Ole, Ogt, Oge, One, Ord, Uno, Ueq, Ult, Ule, Ugt, Uge, Une, True]
        [predicate as usize]
}

/// `C + x` is `x + C`, and likewise for products and comparisons.
pub(super) fn constant_last(root: Node) -> Option<Expr> {
    let &[x, y] = root.values() else { return None };
    let (x, y) = (root.at(x), root.at(y));
    let op = match root.op().filter(|_| x.is_constant() && !y.is_constant())? {
        op @ Op::Binary(FAdd | FMul) => op,
        Op::FCmp(predicate) => Op::FCmp(swapped(predicate)),
        _ => return None,
    };
    Some(Expr::new(op, root.ty(), vec![y.into(), x.into()]).with(root.flags()))
}

/// `-0.0 - x` and `x * -1.0` are `fneg x`.
pub(super) fn to_negation(root: Node) -> Option<Expr> {
    let is_zero = |it: f64| it == 0.0 && (it.is_sign_negative() || root.has(Flags::NSZ));
    let x = match root.any_binary()? {
        (FSub, zero, x) if is_zero(number(zero)?) => x,
        (FMul | FDiv, x, factor) if number(factor)? == -1.0 => x,
        _ => return None,
    };
    has_default_floats(root)
        .then(|| Expr::new(Op::FNeg, root.ty(), vec![x.into()]).with(root.flags()))
}

/// `x + -y` is `x - y`, `x - -y` is `x + y`, and `-x * -y` is `x * y`.
pub(super) fn absorb_negation(root: Node) -> Option<Expr> {
    let result = match root.any_binary()? {
        (FAdd, a, b) => {
            either_way((a, b)).into_iter().find_map(|(x, y)| Some(binary(FSub, x, negated(y)?)))?
        }
        (FSub, x, y) => binary(FAdd, x, negated(y)?),
        (op @ (FMul | FDiv), x, y) => binary(op, negated(x)?, negated(y)?),
        _ => return None,
    };
    has_default_floats(root).then(|| result.with(root.flags()))
}

/// `x / 2^k` is `x * 2^-k`.
pub(super) fn by_reciprocal(root: Node) -> Option<Expr> {
    const FRACTION: u64 = (1 << (f64::MANTISSA_DIGITS - 1)) - 1;
    let (x, divisor) = root.binary(FDiv)?;
    let divisor = number(divisor).filter(|it| it.is_normal() && it.to_bits() & FRACTION == 0)?;
    let reciprocal = exactly(root.ty(), divisor.recip())?;
    has_default_floats(root).then(|| binary(FMul, x, reciprocal).with(root.flags()))
}

/// The `float` that a `double` was made from.
fn as_float(node: Node) -> Option<Expr> {
    match node.cast(CastOp::FpExt) {
        Some(x) => (x.ty() == FLOAT).then(|| x.into()),
        None => exactly(FLOAT, number(node)?),
    }
}

/// One operation on floats, done in doubles and rounded again, gives what it gives in floats.
pub(super) fn narrow(root: Node) -> Option<Expr> {
    let wide = root.cast(CastOp::FpTrunc).filter(|it| (it.ty(), root.ty()) == (DOUBLE, FLOAT))?;
    let (op @ (FAdd | FSub | FMul | FDiv), x, y) = wide.once()?.any_binary()? else { return None };
    let result = binary(op, as_float(x)?, as_float(y)?);
    // A result that is finite as a double may be infinite as a float.
    has_default_floats(root).then(|| result.with(wide.flags() - Flags::NINF))
}

/// Two floats compare as their doubles do.
pub(super) fn compare_narrow(root: Node) -> Option<Expr> {
    let op @ Op::FCmp(_) = root.op()? else { return None };
    root.operand(0).cast(CastOp::FpExt)?;
    let operands = vec![as_float(root.operand(0))?, as_float(root.operand(1))?];
    has_default_floats(root).then(|| Expr::new(op, root.ty(), operands).with(root.flags()))
}
