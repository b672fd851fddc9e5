//! Address arithmetic in bytes. Every offset has the index width of its address space, and wraps.

use gyre_ir::{Constant, ConstantKind, Flags, Function, Int, Module, Op, Signedness, Type, Value};
use smallvec::SmallVec;

/// How many `getelementptr`s are stripped from one pointer.
const MAX_STRIPPED: usize = 16;

/// What a `getelementptr` adds to its base: `constant` plus every term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GepOffset<I = Value> {
    /// The sum of the constant indices, in bytes.
    pub constant: Int,
    /// Whether that sum wrapped as a signed number. `nusw` does not rule this out, since a variable
    /// index may lie between the constant ones. The offset is then right only modulo its width.
    pub wraps: bool,
    /// The other indices, in order. One that steps over an empty type is left out, though it can
    /// still make the address poison.
    pub terms: SmallVec<[ScaledIndex<I>; 2]>,
}

/// `index * scale`, with the index first sign-extended or truncated to the width of the scale.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScaledIndex<I = Value> {
    /// The operand.
    pub index: I,
    /// The bytes for each step.
    pub scale: Int,
}

/// A pointer as a base and a constant distance from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrippedPointer<P = Value> {
    /// The pointer that is left, which has the same provenance.
    pub base: P,
    /// The distance in bytes.
    pub offset: Int,
    /// The flags that a single `getelementptr` of this distance could have.
    pub flags: Flags,
}

/// The offset of `getelementptr source, operands`.
///
/// `None` for a vector of addresses, a scalable type, or a module whose layout is unknown.
pub fn split_gep(function: &Function<'_>, source: Type, operands: &[Value]) -> Option<GepOffset> {
    let (&base, indices) = operands.split_first()?;
    let indices = indices.iter().map(|&index| (index, function.ty(index), function.as_int(index)));
    let mut terms = SmallVec::new();
    let add_term = |term: ScaledIndex| {
        if !term.scale.is_zero() {
            terms.push(term);
        }
        Some(())
    };
    let Sum { bytes, wraps } =
        split(function.module(), source, function.ty(base), indices, add_term)?;
    Some(GepOffset { constant: bytes, wraps, terms })
}

/// Strips `getelementptr` instructions with constant indices from a scalar pointer.
///
/// A base that is a constant expression can be taken further by [`strip_constant_offsets`].
/// `None` if it is no pointer or the layout is unknown.
#[inline]
pub fn strip_offsets(function: &Function<'_>, pointer: Value) -> Option<StrippedPointer> {
    strip(function.module(), pointer, function.ty(pointer), |pointer| {
        let inst = function.as_inst(pointer)?;
        let Op::GetElementPtr(source) = function.op(inst) else { return None };
        let operands = function.operands(inst);
        let offset = gep_offset(function, source, operands)?;
        Some(StrippedPointer { base: operands[0], offset, flags: function.flags(inst) })
    })
}

/// [`strip_offsets`] without the flags, in a machine word. `None` if the index width is more.
#[inline]
pub fn base_and_offset(function: &Function<'_>, pointer: Value) -> Option<(Value, i64)> {
    let width = function.module().layout()?.index_width(function.ty(pointer).address_space()?);
    let (spare, mut base, mut total) = (64u32.checked_sub(width)?, pointer, 0i64);
    for _ in 0..MAX_STRIPPED {
        let Some((Op::GetElementPtr(source), operands)) = function.as_op(base) else { break };
        let offset = match (source, operands) {
            (Type::I8, &[_, index]) => function.as_int(index).and_then(Int::to_i64),
            _ => gep_offset(function, source, operands).and_then(|it| it.to_i64()),
        };
        let Some(offset) = offset else { break };
        (base, total) = (operands[0], total.wrapping_add(offset));
    }
    Some((base, total << spare >> spare))
}

/// The offset of a `getelementptr` whose indices are all integer constants, so that none is poison.
pub fn gep_offset(function: &Function<'_>, source: Type, operands: &[Value]) -> Option<Int> {
    let (&base, indices) = operands.split_first()?;
    // This is the canonical form, and by far the commonest.
    if let (Type::I8, &[index]) = (source, indices) {
        let bytes = function.as_int(index)?;
        let width = function.module().layout()?.index_width(function.ty(base).address_space()?);
        return Some(bytes.resize(width, Signedness::Signed));
    } else if indices.iter().any(|&index| function.as_int(index).is_none()) {
        return None;
    }
    let indices = indices.iter().map(|&index| (index, function.ty(index), function.as_int(index)));
    split(function.module(), source, function.ty(base), indices, |_| None).map(|sum| sum.bytes)
}

/// [`strip_offsets`] for constant expressions.
pub fn strip_constant_offsets<'c>(
    module: &Module,
    pointer: &'c Constant,
) -> Option<StrippedPointer<&'c Constant>> {
    strip(module, pointer, pointer.ty, |pointer| {
        let ConstantKind::Expr(expr) = &pointer.kind else { return None };
        let Op::GetElementPtr(source) = expr.op else { return None };
        let (base, indices) = expr.operands.split_first()?;
        let offset = constant_offset(module, source, base.ty, indices.iter())?;
        Some(StrippedPointer { base, offset, flags: expr.flags })
    })
}

/// The offset that constant indices add to a pointer of type `base`.
pub(crate) fn constant_offset<'c>(
    module: &Module,
    source: Type,
    base: Type,
    indices: impl Iterator<Item = &'c Constant>,
) -> Option<Int> {
    split(module, source, base, indices.map(|it| ((), it.ty, it.as_int())), |_| None)
        .map(|sum| sum.bytes)
}

#[inline]
fn strip<P: Copy>(
    module: &Module,
    pointer: P,
    ty: Type,
    step: impl Fn(P) -> Option<StrippedPointer<P>>,
) -> Option<StrippedPointer<P>> {
    let offset = Int::zero(module.layout()?.index_width(ty.address_space()?));
    let mut total = StrippedPointer { base: pointer, offset, flags: Flags::INBOUNDS | Flags::NUW };
    for _ in 0..MAX_STRIPPED {
        let Some(StrippedPointer { base, offset, flags }) = step(total.base) else { break };
        let mut flags = total.flags & flags;
        if total.offset.checked_add(&offset, Signedness::Signed).is_none() {
            flags.remove(Flags::INBOUNDS);
        }
        total = StrippedPointer { base, offset: total.offset.add(&offset), flags };
    }
    Some(total)
}

/// The constant part of an offset.
struct Sum {
    bytes: Int,
    /// Whether `bytes`, as a signed number, may differ from the true sum.
    wraps: bool,
}

impl Sum {
    #[inline]
    fn add(&mut self, index: &Int, stride: u64) {
        let width = self.bytes.width();
        let small = || {
            index.to_i64()?.checked_mul(stride.try_into().ok()?)?.checked_add(self.bytes.to_i64()?)
        };
        if width == 64
            && let Some(sum) = small()
        {
            return self.bytes = Int::from_i64(64, sum);
        }
        let scale = Int::new(width, stride);
        let exact = index
            .checked_mul(&scale, Signedness::Signed)
            .and_then(|product| self.bytes.checked_add(&product, Signedness::Signed));
        self.wraps |= exact.is_none() || scale.is_negative() || scale.to_u64() != Some(stride);
        self.bytes = exact.unwrap_or_else(|| self.bytes.add(&index.mul(&scale)));
    }
}

/// Adds up the constant indices, and hands each other one to `add_term`, which may refuse it.
#[inline]
fn split<'c, I>(
    module: &Module,
    source: Type,
    base: Type,
    indices: impl Iterator<Item = (I, Type, Option<&'c Int>)>,
    mut add_term: impl FnMut(ScaledIndex<I>) -> Option<()>,
) -> Option<Sum> {
    let (layout, types) = (module.layout()?, module.types());
    let width = layout.index_width(base.address_space()?);
    let (mut sum, mut container) = (Sum { bytes: Int::zero(width), wraps: false }, None);
    for (index, index_type, known) in indices {
        index_type.int_width()?;
        let element = match container {
            None => source,
            Some(outer) if let Some(body) = types.as_struct(outer) => {
                let field = usize::try_from(known?.to_u64()?).ok()?;
                container = Some(*body.fields.get(field)?);
                sum.add(&Int::one(width), layout.field_offsets(outer)?[field]);
                continue;
            }
            Some(outer) => types.member(outer, 0)?,
        };
        let sequence = container.replace(element);
        // A zero adds nothing whatever the stride, as the first index of most addresses does.
        if sequence.is_none() && known.is_some_and(Int::is_zero) {
            continue;
        }
        let bytes = match sequence {
            None => layout.alloc_size(source)?,
            Some(sequence) => stride(module, sequence)?,
        };
        match known {
            Some(known) if known.is_zero() => {}
            Some(known) => sum.add(&known.resize(width, Signedness::Signed), bytes),
            None => add_term(ScaledIndex { index, scale: Int::new(width, bytes) })?,
        }
    }
    Some(sum)
}

/// The bytes between the elements of an array, or the lanes of a vector that an array would match.
pub(crate) fn stride(module: &Module, sequence: Type) -> Option<u64> {
    let (layout, element) = (module.layout()?, module.types().member(sequence, 0)?);
    let bytes = layout.alloc_size(element)?;
    let is_padded = || layout.size_in_bits(element) != bytes.checked_mul(8);
    (!module.types().is_vector(sequence) || !is_padded()).then_some(bytes)
}
