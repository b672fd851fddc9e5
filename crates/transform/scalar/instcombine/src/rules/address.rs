//! `getelementptr`, and differences and comparisons of pointers.
//!
//! `inttoptr (ptrtoint p)` never becomes `p`, whose provenance may be narrower. It is only looked
//! through where the address alone matters.

use gyre_fold::{Folder, gep_offset, split_gep, strip_offsets};
use gyre_ir::BinaryOp::*;
use gyre_ir::IntPredicate::{Eq, Ne};
use gyre_ir::Signedness::Signed;
use gyre_ir::{CastOp, Compound, Constant, Flags, Int, Op, Type};

use crate::expr::{Expr, binary, byte_gep, icmp, rebuilt, resize};
use crate::pattern::Node;

/// How many `getelementptr`s a pointer may be from the base that it shares with another.
const MAX_STEPS: usize = 3;

/// Constant indices are one offset in bytes, which takes in that of the base.
pub(super) fn constant_offset(root: Node) -> Option<Expr> {
    let Op::GetElementPtr(source) = root.op()? else { return None };
    let (function, base) = (root.function(), root.operand(0));
    let is_constant = |gep: Node| gep.operands().skip(1).all(|index| index.int().is_some());
    if !is_constant(root) {
        return None;
    } else if matches!(base.op(), Some(Op::GetElementPtr(_))) && is_constant(base) {
        let stripped = strip_offsets(function, root.value).filter(|it| it.base != root.value)?;
        return Some(byte_gep(root.at(stripped.base), stripped.offset).with(stripped.flags));
    } else if source == Type::I8 {
        return None;
    }
    Some(byte_gep(base, gep_offset(function, source, root.values())?).with(root.flags()))
}

/// `gep [N x T], p, 0, i` is `gep T, p, i`.
pub(super) fn leading_zero(root: Node) -> Option<Expr> {
    let (Op::GetElementPtr(source), &[base, first, _, ..]) = (root.op()?, root.values()) else {
        return None;
    };
    let types = root.function().types();
    if !root.at(first).is(Int::is_zero)
        || !matches!(types.compound(source)?, Compound::Array { .. })
    {
        return None;
    }
    let operands = [root.at(base)].into_iter().chain(root.operands().skip(2)).map(Expr::from);
    let op = Op::GetElementPtr(types.member(source, 0)?);
    Some(Expr::new(op, root.ty(), operands.collect()).with(root.flags()))
}

/// A narrow index is extended by an instruction of its own, which loop passes can then remove.
pub(super) fn index_width(root: Node) -> Option<Expr> {
    let width = root.function().module().layout()?.index_width(root.ty().address_space()?);
    let position =
        root.operands().position(|it| (1..width).contains(&it.width()) && !it.is_constant())?;
    let index = resize(root.operand(position), Type::int(width), Signed, Flags::empty());
    Some(rebuilt(root, position, index).with(root.flags()))
}

/// `gep T, p, bytes / sizeof T` is `gep i8, p, bytes`, if the division is exact.
pub(super) fn byte_count(root: Node) -> Option<Expr> {
    let (Op::GetElementPtr(source), &[base, index]) = (root.op()?, root.values()) else {
        return None;
    };
    let (signedness, bytes, divisor) =
        Some(root.at(index)).filter(|it| it.has(Flags::EXACT))?.quotient()?;
    let offset = split_gep(root.function(), source, root.values())?;
    let flags = if signedness == Signed { root.flags() - Flags::NUW } else { root.flags() };
    (offset.terms.first()?.scale == divisor).then(|| byte_gep(root.at(base), bytes).with(flags))
}

/// The integer type that holds all of a pointer, and in which its offsets are computed.
fn address_type(pointer: Node) -> Option<Type> {
    Folder::new(pointer.function().module()).integral_width(pointer.ty()).map(Type::int)
}

/// The pointer whose whole address `node` is.
fn pointer_of(node: Node) -> Option<Node> {
    node.cast(CastOp::PtrToInt).filter(|&pointer| address_type(pointer) == Some(node.ty()))
}

/// The integer that is the whole address of `pointer`.
fn integer_of(pointer: Node) -> Option<Expr> {
    match pointer.cast(CastOp::IntToPtr) {
        Some(x) => (address_type(pointer) == Some(x.ty())).then(|| x.into()),
        None if pointer.is_null() => Some(Constant::zero(address_type(pointer)?).into()),
        None => None,
    }
}

fn gep_base(pointer: Node) -> Option<Node> {
    matches!(pointer.op()?, Op::GetElementPtr(_)).then(|| pointer.operand(0))
}

/// The bytes that one `getelementptr` adds. It must have a single index, or only constant ones.
fn step(gep: Node, extra: Flags) -> Option<Expr> {
    let Op::GetElementPtr(source) = gep.op()? else { return None };
    let offset = split_gep(gep.function(), source, gep.values()).filter(|it| !it.wraps)?;
    let [term] = &offset.terms[..] else {
        return offset.terms.is_empty().then(|| offset.constant.into());
    };
    let index = gep.at(term.index);
    if gep.values().len() != 2 || index.width() != term.scale.width() || term.scale.is_negative() {
        return None;
    }
    let signed = if gep.has(Flags::NUSW) { Flags::NSW } else { Flags::empty() };
    Some(binary(Mul, index, &term.scale).with(gep.flags() & Flags::NUW | signed | extra))
}

/// `pointer`, and the bases from which it is computed.
fn bases(pointer: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(pointer), |&it| gep_base(it)).take(MAX_STEPS + 1)
}

/// The bytes from `base` to `pointer`, and the flags of a single `getelementptr` over them.
fn distance<'f>(base: Node<'f>, pointer: Node<'f>) -> Option<(Expr, Flags)> {
    let mut geps = bases(pointer).take_while(|&it| it != base);
    let Some(last) = geps.next() else {
        return Some((Constant::zero(address_type(base)?).into(), Flags::INBOUNDS | Flags::NUW));
    };
    geps.try_fold((step(last, Flags::empty())?, last.flags()), |(sum, flags), gep| {
        let mut flags = flags & gep.flags();
        if !flags.contains(Flags::INBOUNDS) {
            flags -= Flags::NUSW;
        }
        Some((binary(Add, step(gep, Flags::empty())?, sum), flags))
    })
}

fn common_base<'f>(p: Node<'f>, q: Node<'f>) -> Option<Node<'f>> {
    bases(p).find(|&base| bases(q).any(|other| other == base))
}

/// The difference of two addresses with one base is that of their offsets.
pub(super) fn difference(root: Node) -> Option<Expr> {
    let (left, right) = root.binary(Sub)?;
    let (p, q) = (pointer_of(left)?, pointer_of(right)?);
    if gep_base(p) == Some(q) {
        // An address that is no lower, and got there without wrapping, has an offset that is not negative.
        let is_forward = root.has(Flags::NUW) && p.has(Flags::NUSW);
        return step(p, if is_forward { Flags::NUW } else { Flags::empty() });
    }
    let base = common_base(p, q)?;
    Some(binary(Sub, distance(base, p)?.0, distance(base, q)?.0))
}

/// Two addresses with one base compare as their offsets do.
pub(super) fn compare_offsets(root: Node) -> Option<Expr> {
    let (predicate, p, q) = root.icmp().filter(|it| it.0.signedness() != Some(Signed))?;
    let base = common_base(p, q).filter(|&base| address_type(base).is_some())?;
    let ((x, first), (y, second)) = (distance(base, p)?, distance(base, q)?);
    let predicate = match first & second {
        flags if predicate.signedness().is_none() || flags.contains(Flags::NUW) => predicate,
        flags if flags.contains(Flags::NUSW) => predicate.with_signedness(Signed),
        _ => return None,
    };
    Some(icmp(predicate, x, y))
}

/// `gep inbounds p, ...` is null only if `p` is.
pub(super) fn compare_null(root: Node) -> Option<Expr> {
    let (predicate @ (Eq | Ne), pointer, null) = root.icmp()? else { return None };
    let base = gep_base(pointer).filter(|_| null.is_null() && pointer.has(Flags::INBOUNDS))?;
    let is_invalid = Folder::for_function(root.function()).null_is_invalid(pointer.ty());
    is_invalid.then(|| icmp(predicate, base, null))
}

/// Two casts between pointers and integers compare as their operands do.
pub(super) fn compare_casts(root: Node) -> Option<Expr> {
    let (predicate, left, right) = root.icmp()?;
    if left.ty().is_pointer() {
        left.cast(CastOp::IntToPtr)?;
        return Some(icmp(predicate, integer_of(left)?, integer_of(right)?));
    }
    let p = pointer_of(left)?;
    match right.is(Int::is_zero) {
        true => Some(icmp(predicate, p, Constant::zero(p.ty()))),
        false => Some(icmp(predicate, p, pointer_of(right).filter(|q| q.ty() == p.ty())?)),
    }
}

/// `ptrtoint (gep (inttoptr x), offset)` is `x + offset`. The base may be null too.
pub(super) fn of_integer(root: Node) -> Option<Expr> {
    let gep = pointer_of(root)?;
    Some(binary(Add, integer_of(gep_base(gep)?)?, step(gep, Flags::empty())?))
}
