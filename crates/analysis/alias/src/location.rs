//! The bytes that an access touches.

use gyre_fold::strip_offsets;
use gyre_ir::{Function, Inst, Int, Md, MdKind, Op, Value};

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
}

impl Location {
    /// Bytes of which nothing is promised.
    pub(crate) fn at(function: &Function, pointer: Value, size: Option<u64>) -> Self {
        // Within half the address space of the base, offsets cannot wrap onto each other.
        let is_near = |offset: &Int| {
            let end = i128::from(offset.to_i64()?).abs() + i128::from(size.unwrap_or(0));
            (end >> (offset.width().min(32) - 1) == 0).then_some(offset.to_i64()? as i32)
        };
        let stripped =
            strip_offsets(function, pointer).and_then(|it| Some((it.base, is_near(&it.offset)?)));
        let ((base, offset), size) = (stripped.unwrap_or((pointer, 0)), stripped.and(size));
        let (object, scopes) = (trace(function, base), Scopes::default());
        Self { base, offset, size, object, tag: None, scopes, is_invariant: false }
    }

    /// The same, for comparing with accesses on the far side of a `noalias` scope's declaration.
    pub fn without_scopes(self) -> Self {
        Self { scopes: Scopes::default(), ..self }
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
    pub(crate) fn is_beside(&self, other: &Self) -> bool {
        let ends_before = |a: &Self, b: &Self| {
            a.size.is_some_and(|size| i128::from(a.offset) + i128::from(size) <= b.offset.into())
        };
        let are_sized = self.size.is_some() && other.size.is_some();
        self.base == other.base
            && are_sized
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
        Some(Location {
            tag: function.attachment(inst, MdKind::Tbaa),
            scopes: Scopes::of(function, inst),
            is_invariant: function.attachment(inst, MdKind::InvariantLoad).is_some(),
            ..Location::at(function, pointer, size)
        })
    }
}
