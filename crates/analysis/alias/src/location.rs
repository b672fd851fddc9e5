//! The bytes that an access touches.

use gyre_fold::{base_and_offset, strip_constant_offsets};
use gyre_ir::{
    Attachment, ConstantKind, Function, GlobalId, GlobalKind, Inst, Md, MdKind, Op, Value,
};

use crate::Object;
use crate::object::trace;
use crate::scopes::Scopes;

/// Some bytes, with what the access to them promises.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    /// The address without its constant offsets.
    pub base: Value,
    /// Those offsets, in bytes.
    pub offset: i32,
    /// How many bytes. If it is unknown, they may also lie before the address.
    pub size: Option<u64>,
    /// Where the address comes from.
    pub object: Object,
    pub(crate) tag: Option<Md>,
    pub(crate) scopes: Scopes,
    pub(crate) is_invariant: bool,
    /// Whether the bytes start at the address even if their number is unknown.
    is_anchored: bool,
    pub(crate) basis: Basis,
}

/// The instructions that a description of an access rests on. Replacing one by its equal makes the
/// description untrue, since a pointer can turn from foreign to local.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// None: the address is a constant, or a fixed place in a slot or behind an argument.
    Nothing,
    /// Those that dominate the access.
    Dominators,
    /// Any, because the inputs of a phi were followed.
    Function,
}

impl Location {
    /// Bytes of which nothing is promised.
    #[inline]
    pub fn at(function: &Function, pointer: Value, size: Option<u64>) -> Self {
        let (base, offset, size) = split(function, pointer, size).unwrap_or((pointer, 0, None));
        let (object, mut basis) = trace(function, base);
        // An offset from a constant can be folded into it.
        if base != pointer && function.as_constant(base).is_some() {
            basis = Basis::Dominators;
        }
        let scopes = Scopes::default();
        Self {
            base,
            offset,
            size,
            object,
            tag: None,
            scopes,
            is_invariant: false,
            is_anchored: false,
            basis,
        }
    }

    /// The bytes that a copy or fill touches from `pointer` on.
    #[inline]
    pub(crate) fn starting_at(function: &Function, pointer: Value, size: Option<u64>) -> Self {
        Self { is_anchored: true, ..Self::at(function, pointer, size) }
    }

    /// The most bytes that it can have, if they start at its address.
    #[inline]
    pub fn extent(&self) -> Option<u64> {
        self.size.or(self.is_anchored.then_some(i64::MAX as u64))
    }

    /// Whether nothing may write it.
    #[inline]
    pub fn is_constant(&self, function: &Function) -> bool {
        let is_constant_global = |id| matches!(&function.module().global(id).kind, GlobalKind::Variable(it) if it.is_constant);
        self.is_invariant || matches!(self.object, Object::Global(id) if is_constant_global(id))
    }

    /// Whether it names any `noalias` scope.
    #[inline]
    pub fn has_scopes(&self) -> bool {
        self.scopes != Scopes::default()
    }

    /// The same, for comparing with accesses on the far side of a `noalias` scope's declaration.
    pub fn without_scopes(self) -> Self {
        Self { scopes: Scopes::default(), ..self }
    }

    /// Whether `declaration`, a call of `llvm.experimental.noalias.scope.decl`, may renew one of its scopes.
    pub fn is_rescoped_by(&self, function: &Function, declaration: Inst) -> bool {
        self.has_scopes() && self.scopes.may_be_declared_by(function, declaration)
    }

    /// The same, for asking whether bytes can be shared at all: memory may change its type.
    pub fn without_tag(self) -> Self {
        Self { tag: None, ..self }
    }

    /// The same bytes, of which nothing is promised.
    pub fn without_promises(self) -> Self {
        Self { tag: None, is_invariant: false, ..self.without_scopes() }
    }

    /// Every place that it may name as the values in its address change.
    pub fn in_any_iteration(self) -> Self {
        Self { size: None, is_anchored: false, ..self }
    }

    /// The same promises about the bytes at `offset` from another pointer.
    pub fn moved_to(self, function: &Function, pointer: Value, offset: i32) -> Option<Self> {
        let moved = Self::at(function, pointer, self.size).part(offset, self.size?)?;
        Some(Self { tag: self.tag, ..moved })
    }

    /// The `size` bytes that start `offset` further on.
    pub fn part(self, offset: i32, size: u64) -> Option<Self> {
        let offset = self.offset.checked_add(offset)?;
        // Even a 16-bit address space holds this much without wrapping.
        let is_near = u64::from(offset.unsigned_abs()).saturating_add(size) < 1 << 15;
        let is_within = offset >= self.offset
            && self.size? >= size.saturating_add(offset.abs_diff(self.offset).into());
        (is_near || is_within).then_some(Self { offset, size: Some(size), ..self })
    }

    /// How far into `whole` it starts, if all its bytes are surely there.
    pub fn offset_in(&self, function: &Function, whole: &Self) -> Option<u64> {
        let spare = whole.size?.checked_sub(self.size?)?;
        let offset = match self.base == whole.base {
            true => i64::from(self.offset) - i64::from(whole.offset),
            false => crate::indices::distance(function, whole, self)?,
        };
        u64::try_from(offset).ok().filter(|&it| it <= spare)
    }

    /// The same, with only the promises that `other` makes too.
    pub fn shared_with(self, other: &Self) -> Self {
        Self {
            tag: self.tag.filter(|_| self.tag == other.tag),
            scopes: if self.scopes == other.scopes { self.scopes } else { Scopes::default() },
            is_invariant: self.is_invariant && other.is_invariant,
            ..self
        }
    }

    /// Whether both are at disjoint offsets from one pointer.
    #[inline]
    pub(crate) fn is_beside(&self, other: &Self) -> bool {
        let ends_before = |a: &Self, b: &Self| {
            a.size.is_some_and(|size| i128::from(a.offset) + i128::from(size) <= b.offset.into())
        };
        let are_placed = self.extent().is_some() && other.extent().is_some();
        self.base == other.base
            && are_placed
            && (ends_before(self, other) || ends_before(other, self))
    }

    /// What a load or store touches, if it orders nothing else.
    pub fn of(function: &Function, inst: Inst) -> Option<Self> {
        let (pointer, value) = match (function.op(inst), function.operands(inst)) {
            (Op::Load(access), &[pointer]) if access.is_unordered() => (pointer, inst.value()),
            (Op::Store(access), &[value, pointer]) if access.is_unordered() => (pointer, value),
            _ => return None,
        };
        let size = function.module().layout().and_then(|it| it.store_size(function.ty(value)));
        let mut location = Self::at(function, pointer, size);
        for &Attachment { kind, node } in function.attachments(inst) {
            match kind {
                MdKind::Tbaa => location.tag = Some(node),
                MdKind::InvariantLoad => location.is_invariant = true,
                _ => location.scopes.note(kind, node),
            }
        }
        Some(location)
    }
}

/// The base, offset and size, if they stay within half the address space of the base.
/// Further out, offsets could wrap onto each other.
#[inline]
fn split(
    function: &Function,
    pointer: Value,
    size: Option<u64>,
) -> Option<(Value, i32, Option<u64>)> {
    let width = function.module().layout()?.index_width(function.ty(pointer).address_space()?);
    let (base, offset) = base_and_offset(function, pointer).unwrap_or((pointer, 0));
    let end = offset.unsigned_abs().checked_add(size.unwrap_or(0))?;
    (end >> (width.min(32) - 1) == 0).then_some((base, offset as i32, size))
}

/// A constant pointer as a global and the bytes past it.
#[inline]
pub fn place_in_global(function: &Function, pointer: Value) -> Option<(GlobalId, i32)> {
    let constant = function.as_constant(pointer)?;
    if let ConstantKind::Global(id) = constant.kind {
        return Some((id, 0));
    }
    let place = strip_constant_offsets(function.module(), constant)?;
    let ConstantKind::Global(id) = place.base.kind else { return None };
    Some((id, place.offset.to_i64()?.try_into().ok()?))
}

/// Whether the [`Location::base`] of an access through `pointer` may be another pointer.
#[inline]
pub fn has_offset(function: &Function, pointer: Value) -> bool {
    function.as_inst(pointer).is_some_and(|it| matches!(function.op(it), Op::GetElementPtr(_)))
}
