//! Calls to the C library whose arguments say what they do.

use gyre_fold::strip_constant_offsets;
use gyre_ir::IntPredicate::{Eq, Ne};
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Align, Attribute, BinaryOp, CastOp, ConstantKind, Flags, Int, Intrinsic, Type};

use super::float::{has_default_floats, is_never_below_zero};
use super::memory::word_of;
use crate::expr::{Expr, Kind, binary, call, cast, icmp, load, resize};
use crate::pattern::Node;

/// How many bytes of a constant are searched or compared.
const MAX_LENGTH: usize = 4096;
/// How many users the result of `memcmp` may have.
const MAX_USERS: usize = 4;

/// A call to one of the functions below, unless the program means its own function of that name.
pub(super) fn known_call(root: Node) -> Option<Expr> {
    let (function, call) = (root.function(), root.call()?);
    let callee = function.module().global(call.direct_callee()?);
    let name = callee.name().as_bytes()?;
    let rule: fn(Node) -> Option<Expr> = match name {
        b"strlen" => string_length,
        b"memcmp" | b"bcmp" => compare_memory,
        b"memcpy" | b"__memcpy_chk" => |root| transfer(root, Intrinsic::MemCpy),
        b"memmove" | b"__memmove_chk" => |root| transfer(root, Intrinsic::MemMove),
        b"memset" | b"__memset_chk" => |root| transfer(root, Intrinsic::MemSet),
        b"strcpy" | b"__strcpy_chk" => copy_string,
        b"sqrt" | b"sqrtf" => square_root,
        _ => return None,
    };
    let is_disabled = |key: &[u8]| function.attributes().string(key).is_some();
    let is_builtin = !callee.linkage.is_local()
        && call.direct_callee() != Some(function.id())
        && callee.value_type == call.site.function_type
        && call.site.convention.is_none()
        && (call.has(Attribute::Builtin) || !call.has(Attribute::NoBuiltin))
        && !is_disabled(b"no-builtins")
        && !is_disabled(&[b"no-builtin-", name].concat());
    if is_builtin { rule(root) } else { None }
}

/// The first `N` arguments. A `_chk` function has the size of its target after them.
fn arguments<const N: usize>(root: Node) -> Option<([Node; N], Option<Node>)> {
    let call = root.call()?;
    let name = root.function().module().global(call.direct_callee()?).name().as_bytes()?;
    let (&first, rest) = call.arguments().split_first_chunk::<N>()?;
    (rest.len() == usize::from(name.ends_with(b"_chk")))
        .then(|| (first.map(|it| root.at(it)), rest.first().map(|&it| root.at(it))))
}

/// The bytes from `pointer` to the end of the constant string that it points into.
fn constant_bytes<'f>(pointer: Node<'f>) -> Option<&'f [u8]> {
    let module = pointer.function().module();
    let place = strip_constant_offsets(module, pointer.constant()?)?;
    let ConstantKind::Global(id) = place.base.kind else { return None };
    let ConstantKind::Bytes(bytes) = &module.constant_contents(id)?.kind else { return None };
    let rest = bytes.get(usize::try_from(place.offset.to_u64()?).ok()?..)?;
    Some(&rest[..rest.len().min(MAX_LENGTH)])
}

fn constant_length(string: Node) -> Option<u64> {
    constant_bytes(string)?.iter().position(|&byte| byte == 0).map(|length| length as u64)
}

/// `strlen` of a constant.
fn string_length(root: Node) -> Option<Expr> {
    let ([string], _) = arguments(root)?;
    Some(Int::new(root.ty().int_width()?, constant_length(string)?).into())
}

/// `memcmp` of nothing, of constants, of one byte, or of one word for equality.
fn compare_memory(root: Node) -> Option<Expr> {
    let ([p, q, length], _) = arguments(root)?;
    if root.width() <= 8 || !p.ty().is_pointer() || !q.ty().is_pointer() {
        return None;
    } else if p == q || length.is(Int::is_zero) {
        return Some(root.small(0).into());
    }
    let count = usize::try_from(length.int()?.to_u64()?).ok()?;
    if let (Some(first), Some(second)) = (constant_bytes(p), constant_bytes(q)) {
        return Some(root.small(first.get(..count)?.cmp(second.get(..count)?) as i64).into());
    }
    let ty = word_of(length)?;
    let [x, y] = [p, q].map(|pointer| load(ty, pointer, Align::ONE));
    let extend = |value| cast(CastOp::ZExt, value, root.ty());
    if ty == Type::I8 {
        return Some(binary(BinaryOp::Sub, extend(x), extend(y)).with(Flags::NSW));
    }
    let is_equality = root.users().enumerate().all(|(count, user)| {
        count < MAX_USERS && matches!(user.icmp_int(), Some((Eq | Ne, _, zero)) if zero.is_zero())
    });
    is_equality.then(|| extend(icmp(Ne, x, y)))
}

/// `sqrt` sets `errno` only for a number below zero. Of any other, it is its intrinsic.
fn square_root(root: Node) -> Option<Expr> {
    let ([x], _) = arguments(root)?;
    let is_plain = x.ty() == root.ty() && x.ty().is_float() && has_default_floats(root);
    (is_plain && is_never_below_zero(x)).then(|| call(Intrinsic::Sqrt, [x.into()]))
}

/// Whether the check of a `_chk` function passes: the size is unknown, or at least `needed`.
fn always_fits(size: Option<Node>, needed: impl FnOnce() -> Option<Int>) -> bool {
    let is_enough = |size: &Int| {
        needed().is_some_and(|it| it.width() == size.width() && it.compare(size, Unsigned).is_le())
    };
    size.is_none_or(|size| size.is(|size| size.is_all_ones() || is_enough(size)))
}

fn transfer_call(intrinsic: Intrinsic, target: Node, source: Expr, length: Expr) -> Expr {
    let arguments = vec![target.into(), source, length, false.into()];
    Expr { ty: Type::VOID, kind: Kind::Call(intrinsic, arguments) }.then(target)
}

/// `memcpy`, `memmove` and `memset` are their intrinsics.
fn transfer(root: Node, intrinsic: Intrinsic) -> Option<Expr> {
    let ([target, source, length], size) = arguments(root)?;
    let is_fill = intrinsic == Intrinsic::MemSet;
    let is_typed = root.ty().is_pointer()
        && target.ty() == root.ty()
        && length.ty().is_int()
        && if is_fill { source.ty().is_int() } else { source.ty().is_pointer() };
    if !is_typed
        || size != Some(length) && !always_fits(size, || Some(length.range()?.max(Unsigned)))
    {
        return None;
    }
    let source =
        if is_fill { resize(source, Type::I8, Unsigned, Flags::empty()) } else { source.into() };
    Some(transfer_call(intrinsic, target, source, length.into()))
}

/// `strcpy` of a constant is a `memcpy`.
fn copy_string(root: Node) -> Option<Expr> {
    let ([target, source], size) = arguments(root)?;
    let width = root.function().module().layout()?.index_width(root.ty().address_space()?);
    let length = Int::new(width, constant_length(source)? + 1);
    (target.ty() == root.ty() && always_fits(size, || Some(length.clone())))
        .then(|| transfer_call(Intrinsic::MemCpy, target, source.into(), length.into()))
}
