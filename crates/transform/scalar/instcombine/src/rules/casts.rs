//! Chains of conversions.

use gyre_ir::CastOp::*;
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{BinaryOp, Flags, Op, Type};

use super::guards::is_non_negative_at;
use crate::expr::{Expr, binary, cast, resize};
use crate::pattern::{Node, no_wrap};

/// `trunc` of a `trunc` or of an extension is one cast.
pub(super) fn trunc_of_cast(root: Node) -> Option<Expr> {
    let inner = root.operand(0);
    if let Some(x) = inner.cast(Trunc) {
        return Some(cast(Trunc, x, root.ty()).with(root.flags() & inner.flags()));
    }
    let (signedness, x) = inner.extension()?;
    Some(resize(x, root.ty(), signedness, root.flags() | inner.flags()))
}

/// Two extensions are one, unless zeros are put above copies of the sign.
pub(super) fn merge_extensions(root: Node) -> Option<Expr> {
    let inner = root.operand(0);
    match inner.extension()? {
        (Unsigned, x) => Some(cast(ZExt, x, root.ty()).with(inner.flags())),
        (Signed, x) => root.extended(Signed).map(|_| cast(SExt, x, root.ty())),
    }
}

/// An extension of a `trunc` that loses nothing is one cast. Back to the same type, `zext` is a mask.
pub(super) fn extend_trunc(root: Node) -> Option<Expr> {
    let (signedness, inner) = root.extension()?;
    let x = inner.cast(Trunc)?;
    if inner.has(no_wrap(signedness)) || x.fits(inner.width(), signedness) {
        return Some(resize(x, root.ty(), signedness, no_wrap(signedness)));
    } else if root.has(Flags::NNEG) && inner.has(Flags::NSW) {
        return Some(resize(x, root.ty(), Unsigned, Flags::NNEG | Flags::NSW | Flags::NUW));
    }
    (signedness == Unsigned && x.ty() == root.ty())
        .then(|| binary(BinaryOp::And, x, inner.small(-1).resize(root.width(), Unsigned)))
}

/// `sext` of a number that is not negative is `zext nneg`. `uitofp nneg` lets a target convert as signed.
pub(super) fn non_negative(root: Node) -> Option<Expr> {
    let op = match root.op()? {
        Op::Cast(SExt) => ZExt,
        Op::Cast(UiToFp) if !root.has(Flags::NNEG) => UiToFp,
        _ => return None,
    };
    let x = root.operand(0);
    is_non_negative_at(x, root).then(|| cast(op, x, root.ty()).with(Flags::NNEG))
}

/// `bitcast (bitcast x)` is one cast.
pub(super) fn merge_bitcasts(root: Node) -> Option<Expr> {
    let x = root.cast(BitCast)?.cast(BitCast)?;
    Some(cast(BitCast, x, root.ty()))
}

/// A conversion to a float needs no extension before it, and `fpext (fpext x)` is one cast.
pub(super) fn convert_extension(root: Node) -> Option<Expr> {
    let inner = root.operand(0);
    let op = match (root.op()?, inner.op()?) {
        (Op::Cast(SiToFp), Op::Cast(SExt)) => SiToFp,
        (Op::Cast(SiToFp | UiToFp), Op::Cast(ZExt)) => UiToFp,
        (Op::Cast(FpExt), Op::Cast(FpExt)) if super::float::has_default_floats(root) => FpExt,
        _ => return None,
    };
    Some(cast(op, inner.operand(0), root.ty()).with(inner.flags() & Flags::NNEG))
}

/// Any bit of a sign-extended boolean is that boolean. This is how rustc takes the mask of a vector.
pub(super) fn bit_of_mask(root: Node) -> Option<Expr> {
    let mask = root.operand(0).binary(BinaryOp::LShr)?.0.cast(SExt)?;
    let is_boolean = root.function().types().scalar(root.ty()) == Type::I1;
    (is_boolean && mask.ty() == root.ty()).then(|| mask.into())
}
