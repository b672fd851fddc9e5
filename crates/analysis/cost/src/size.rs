//! The code size of one instruction.
//!
//! The unit is that of LLVM's `code-size` cost model, so that thresholds keep their meaning. As
//! there, the data layout's native integer widths say which casts are free. They also stand for a
//! real target, whose addresses hold an offset and a scaled index; a module without them has
//! addresses that add two registers at most.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use gyre_ir::{
    Attribute, BinaryOp, Call, CastOp, ConstantKind, Function, Inst, Intrinsic, Linkage, Op, Type,
    Value,
};

/// An amount of code, in which a simple instruction counts one. Sums saturate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cost(pub u32);

impl Cost {
    /// What leaves no code behind.
    pub const FREE: Self = Self(0);
    /// A simple instruction.
    pub const BASIC: Self = Self(1);
    /// A division.
    pub const EXPENSIVE: Self = Self(4);

    /// The cost of this many copies.
    pub fn times(self, count: u64) -> Self {
        Self(count.saturating_mul(self.0.into()).try_into().unwrap_or(u32::MAX))
    }

    fn basic_unless(is_free: bool) -> Self {
        if is_free { Self::FREE } else { Self::BASIC }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::FREE, Add::add)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The code that `inst` becomes. A [`Summary`](crate::Summary) also leaves out what only feeds
/// `llvm.assume`.
pub fn size(function: &Function<'_>, inst: Inst) -> Cost {
    match (function.op(inst), function.operands(inst)) {
        (Op::Phi | Op::Debug(_) | Op::Freeze | Op::ExtractValue(_), _) => Cost::FREE,
        (Op::Binary(op), &[_, right]) => binary_size(function, op, right),
        (Op::Cast(op), &[source]) => {
            Cost::basic_unless(is_free_cast(function, op, source, function.ty(inst.value())))
        }
        (Op::GetElementPtr(source), operands) => {
            Cost::basic_unless(fits_address(function, source, operands) == Some(true))
        }
        (Op::Store(_), &[_, address]) if is_indexed(function, address) => Cost(2),
        (Op::Alloca { .. }, count) => Cost::basic_unless(
            function.defining_block(inst.value()) == Some(function.entry())
                && count.iter().all(|&count| function.as_int(count).is_some()),
        ),
        _ => function.as_call(inst).map_or(Cost::BASIC, |call| call_size(function, call)),
    }
}

/// Whether `inst` calls a function, and is no intrinsic, assembly or one-instruction library call.
pub fn is_real_call(function: &Function<'_>, inst: Inst) -> bool {
    function.as_call(inst).is_some_and(|call| {
        let callee = function.as_constant(call.callee()).map(|callee| &callee.kind);
        call.intrinsic().is_none()
            && !matches!(callee, Some(ConstantKind::InlineAsm(_)))
            && !becomes_instruction(function, call)
    })
}

fn native_widths<'m>(function: &Function<'m>) -> &'m [u32] {
    function.module().layout().map_or(&[], |layout| layout.native_widths())
}

fn binary_size(function: &Function<'_>, op: BinaryOp, right: Value) -> Cost {
    let has_target = || !native_widths(function).is_empty();
    let is_shift = || function.as_int(right).is_some_and(|divisor| divisor.is_power_of_two());
    match op {
        BinaryOp::UDiv | BinaryOp::URem if is_shift() && has_target() => Cost::BASIC,
        BinaryOp::FDiv if has_target() => Cost::BASIC,
        BinaryOp::FDiv | BinaryOp::FRem => Cost::EXPENSIVE,
        _ if op.is_division() => Cost::EXPENSIVE,
        _ => Cost::BASIC,
    }
}

fn is_free_cast(function: &Function<'_>, op: CastOp, source: Value, to: Type) -> bool {
    let from = function.ty(source);
    let is_native =
        |ty: Type| ty.int_width().is_some_and(|it| native_widths(function).contains(&it));
    let bits = |ty| function.module().layout().and_then(|layout| layout.size_in_bits(ty));
    let extends_load = || matches!(function.as_op(source), Some((Op::Load(_), _)));
    match op {
        CastOp::BitCast => {
            from == to || [from, to].iter().all(|&it| function.types().is_vector(it))
        }
        CastOp::Trunc => is_native(to) || is_native(from),
        CastOp::ZExt if (from, to) == (Type::I32, Type::I64) => is_native(to),
        CastOp::ZExt | CastOp::SExt => is_native(to) && from != Type::I1 && extends_load(),
        CastOp::PtrToInt | CastOp::PtrToAddr => is_native(to) && bits(to) >= bits(from),
        CastOp::IntToPtr => is_native(from) && bits(from) <= bits(to),
        _ => false,
    }
}

/// Whether `address` has a variable index on a real target, where a store then takes two steps.
fn is_indexed(function: &Function<'_>, address: Value) -> bool {
    let Some((Op::GetElementPtr(_), [_, indices @ ..])) = function.as_op(address) else {
        return false;
    };
    !native_widths(function).is_empty() && indices.iter().any(|&it| function.as_int(it).is_none())
}

/// Whether a load or store could do this arithmetic as part of its address.
fn fits_address(function: &Function<'_>, source: Type, operands: &[Value]) -> Option<bool> {
    let has_target = !native_widths(function).is_empty();
    // Most addresses are a field of a record.
    if let (Type::I8, &[base, index], true) = (source, operands, has_target)
        && let Some(bytes) = function.as_int(index)
    {
        return Some(i32::try_from(bytes.to_i64()?).is_ok() && function.as_global(base).is_none());
    }
    let offset = gyre_fold::split_gep(function, source, operands)?;
    let fits_offset = match has_target {
        true => i32::try_from(offset.constant.to_i64()?).is_ok(),
        false => offset.constant.is_zero(),
    };
    let fits_index = match offset.terms.as_slice() {
        [] => true,
        [term] => term.scale.is_one() || has_target && matches!(term.scale.to_u64()?, 2 | 4 | 8),
        _ => false,
    };
    Some(fits_offset && fits_index && function.as_global(operands[0]).is_none())
}

fn call_size(function: &Function<'_>, call: Call<'_>) -> Cost {
    use Intrinsic::*;
    match call.intrinsic() {
        Some(
            Assume | SideEffect | PseudoProbe | NoAliasScopeDecl | LifetimeStart | LifetimeEnd,
        )
        | Some(Expect | ExpectWithProbability | ObjectSize | DoNothing | WidenableCondition) => {
            Cost::FREE
        }
        Some(Unknown) => Cost::basic_unless(callee_name(function, call).is_some_and(is_marker)),
        Some(_) => Cost::BASIC,
        None if becomes_instruction(function, call) => Cost::BASIC,
        None => Cost::BASIC + Cost::BASIC.times(call.arguments().len() as u64),
    }
}

pub(crate) fn callee_name<'m>(function: &Function<'m>, call: Call<'_>) -> Option<&'m [u8]> {
    function.module().global(call.direct_callee()?).name().as_bytes()
}

/// Whether this intrinsic only informs the optimizer.
fn is_marker(name: &[u8]) -> bool {
    const STEMS: [&str; 8] = [
        "llvm.invariant.",
        "llvm.launder.invariant.group",
        "llvm.strip.invariant.group",
        "llvm.is.constant",
        "llvm.annotation",
        "llvm.var.annotation",
        "llvm.ptr.annotation",
        "llvm.threadlocal.address",
    ];
    STEMS.iter().any(|stem| name.starts_with(stem.as_bytes()))
}

/// Whether this calls a function of the C library that targets do in an instruction or so.
fn becomes_instruction(function: &Function<'_>, call: Call<'_>) -> bool {
    const FLOAT: [&[u8]; 7] = [b"sqrt", b"fabs", b"copysign", b"fmin", b"fmax", b"floor", b"ceil"];
    let Some(name) = callee_name(function, call).filter(|it| it.len() <= 9) else { return false };
    let stem = name.strip_suffix(b"f").or(name.strip_suffix(b"l")).unwrap_or(name);
    let is_known = FLOAT.contains(&name)
        || FLOAT.contains(&stem)
        || matches!(name, b"abs" | b"labs" | b"llabs");
    let is_library =
        |id| !matches!(function.module().global(id).linkage, Linkage::Internal | Linkage::Private);
    is_known && call.direct_callee().is_some_and(is_library) && !call.has(Attribute::NoBuiltin)
}
