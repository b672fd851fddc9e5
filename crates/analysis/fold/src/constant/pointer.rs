//! Constant addresses: arithmetic, comparison, and conversion to and from integers.

use std::sync::Arc;

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{
    AddressSpace, CastOp, Constant, ConstantExpr, ConstantKind, Flags, GlobalKind, Int,
    IntPredicate, Linkage, MdKind, Op, Type,
};

use super::Folder;
use crate::address::{StrippedPointer, constant_offset, strip_constant_offsets};

impl Folder<'_> {
    /// Gives one byte offset from the innermost base, so that expressions never grow deeper.
    pub(super) fn gep(
        self,
        source: Type,
        flags: Flags,
        ty: Type,
        base: &Constant,
        indices: &[&Constant],
    ) -> Option<Constant> {
        if base.kind == ConstantKind::Poison || super::has_poison(indices) {
            return Some(Constant::poison(ty));
        }
        let step = constant_offset(self.module, source, base.ty, indices.iter().copied())?;
        let inner = strip_constant_offsets(self.module, base)?;
        let offset = inner.offset.add(&step);
        if offset.is_zero() {
            return Some(inner.base.clone());
        }
        let is_simple = match &inner.base.kind {
            ConstantKind::Global(_) | ConstantKind::Zero => true,
            _ => self.address(inner.base).is_some(),
        };
        // Offsets that each avoid signed wrapping can wrap as a sum, unless they stay in an object.
        let mut flags = flags & inner.flags;
        if !flags.contains(Flags::INBOUNDS) {
            flags.remove(Flags::NUSW);
        }
        let operands = [inner.base.clone(), Constant::int(offset)];
        is_simple.then(|| expression(Op::GetElementPtr(Type::I8), flags, ty, operands.into()))
    }

    /// `inttoptr`
    pub(super) fn pointer_at(self, address: &Constant, ty: Type) -> Option<Constant> {
        let width = self.integral_width(ty)?;
        // A function has no bytes to access, so its address has no provenance to lose.
        if let ConstantKind::Expr(expr) = &address.kind
            && let (Op::Cast(CastOp::PtrToInt), [pointer]) = (expr.op, &*expr.operands)
            && let ConstantKind::Global(global) = pointer.kind
            && self.module.global(global).signature().is_some()
        {
            return (pointer.ty == ty && address.ty.int_width()? >= width).then(|| pointer.clone());
        }
        Some(match address.as_int()?.is_zero() {
            true => Constant::zero(ty),
            false => {
                expression(Op::Cast(CastOp::IntToPtr), Flags::empty(), ty, [address.clone()].into())
            }
        })
    }

    /// The bits of a pointer that is `null` or made from an integer, plus any offset.
    pub(crate) fn address(self, pointer: &Constant) -> Option<Int> {
        let width = self.integral_width(pointer.ty)?;
        let StrippedPointer { base, offset, .. } = strip_constant_offsets(self.module, pointer)?;
        match &base.kind {
            ConstantKind::Zero => Some(offset),
            ConstantKind::Expr(expr) if expr.op == Op::Cast(CastOp::IntToPtr) => {
                Some(expr.operands.first()?.as_int()?.resize(width, Unsigned).add(&offset))
            }
            _ => None,
        }
    }

    /// The width of a pointer type whose values are their addresses and nothing more.
    pub fn integral_width(self, ty: Type) -> Option<u32> {
        let (layout, space) = (self.module.layout()?, ty.address_space()?);
        let width = layout.pointer_width(space);
        (layout.is_integral(space) && layout.index_width(space) == width).then_some(width)
    }

    pub(super) fn compare_pointers(
        self,
        predicate: IntPredicate,
        left: &Constant,
        right: &Constant,
    ) -> Option<bool> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let is_above_null = |high, low: &Constant| {
            predicate.signedness() != Some(Signed)
                && low.kind == ConstantKind::Zero
                && self.is_non_null(high)
        };
        if left == right {
            return Some(predicate.accepts(Equal));
        } else if is_above_null(left, right) {
            return Some(predicate.accepts(Greater));
        } else if is_above_null(right, left) {
            return Some(predicate.accepts(Less));
        } else if let (Some(left), Some(right)) = (self.address(left), self.address(right)) {
            return Some(predicate.holds(&left, &right));
        }
        let left = strip_constant_offsets(self.module, left)?;
        let right = strip_constant_offsets(self.module, right)?;
        if left.base == right.base {
            return compare_offsets(predicate, &left, &right);
        }
        let are_apart = self.is_inside_own_global(&left) && self.is_inside_own_global(&right);
        (are_apart && predicate.signedness().is_none()).then_some(predicate == IntPredicate::Ne)
    }

    /// Whether no object can be at the null pointer of this type.
    pub fn null_is_invalid(self, ty: Type) -> bool {
        !self.null_is_valid && ty.address_space() == Some(AddressSpace(0))
    }

    pub(crate) fn is_non_null(self, pointer: &Constant) -> bool {
        let stripped = strip_constant_offsets(self.module, pointer);
        let inside = stripped.filter(|it| it.flags.contains(Flags::INBOUNDS));
        match inside.map_or(pointer, |it| it.base).kind {
            ConstantKind::Global(id) => {
                let global = self.module.global(id);
                self.null_is_invalid(pointer.ty)
                    && global.linkage != Linkage::ExternWeak
                    && global.attachment(MdKind::AbsoluteSymbol).is_none()
                    && matches!(global.kind, GlobalKind::Variable(_) | GlobalKind::Function(_))
            }
            _ => self.address(pointer).is_some_and(|address| !address.is_zero()),
        }
    }

    /// Whether it points at a byte of a global that shares its address with no other.
    ///
    /// A declaration does not count, since it may turn out to be an alias.
    fn is_inside_own_global(self, pointer: &StrippedPointer<&Constant>) -> bool {
        let ConstantKind::Global(id) = pointer.base.kind else { return false };
        let global = self.module.global(id);
        let size = match global.kind {
            GlobalKind::Variable(_) => {
                self.module.layout().and_then(|layout| layout.store_size(global.value_type))
            }
            GlobalKind::Function(_) => Some(1),
            GlobalKind::Alias | GlobalKind::IFunc => None,
        };
        global.is_definition
            && global.unnamed_addr.is_none()
            && !global.is_interposable()
            && matches!(global.linkage, Linkage::External | Linkage::Internal | Linkage::Private)
            && pointer.offset.to_u64().zip(size).is_some_and(|(offset, size)| offset < size)
    }
}

/// Compares two pointers that have the same base.
pub(crate) fn compare_offsets<P>(
    predicate: IntPredicate,
    left: &StrippedPointer<P>,
    right: &StrippedPointer<P>,
) -> Option<bool> {
    // No object wraps around the address space, but one may straddle its signed middle.
    let is_ordered = match predicate.signedness() {
        None => true,
        Some(Unsigned) => (left.flags & right.flags).contains(Flags::INBOUNDS),
        Some(Signed) => false,
    };
    is_ordered.then(|| predicate.with_signedness(Signed).holds(&left.offset, &right.offset))
}

fn expression(op: Op, flags: Flags, ty: Type, operands: Box<[Constant]>) -> Constant {
    let expr = ConstantExpr { op, flags, operands, in_range: None };
    Constant { ty, kind: ConstantKind::Expr(Arc::new(expr)) }
}
