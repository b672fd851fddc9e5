//! Addresses as a base, scaled indices and a constant, which shows that `a[i + 1]` follows `a[i]`.

use gyre_fold::{split_gep, strip_constant_offsets};
use gyre_ir::{BinaryOp, CastOp, ConstantKind, Flags, Function, GlobalId, Inst, Op, Type, Value};
use gyre_loop_vectorize::lanewise::element_size;
use smallvec::SmallVec;

/// How many offsets are stripped from one pointer.
const MOST_OFFSETS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Base {
    Value(Value),
    Global(GlobalId),
}

/// An index, whether it is zero-extended, and its scale.
type Term = (Value, bool, i64);

/// All of an address but its constant offset.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Row {
    base: Base,
    terms: SmallVec<[Term; 2]>,
}

/// Where a load or store is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) row: Row,
    pub(crate) offset: i64,
    pub(crate) ty: Type,
    pub(crate) size: i64,
}

impl Place {
    /// `None` unless it is a simple access of a type whose vectors are laid out as arrays are.
    pub(crate) fn of(function: &Function, inst: Inst) -> Option<Self> {
        let (ty, mut pointer) = match (function.op(inst), function.operands(inst)) {
            (Op::Load(how), &[pointer]) if how.is_simple() => (function.ty(inst.value()), pointer),
            (Op::Store(how), &[value, pointer]) if how.is_simple() => (function.ty(value), pointer),
            _ => return None,
        };
        let (layout, size) = (function.module().layout()?, element_size(function, ty)? as i64);
        let (mut terms, mut offset) = (SmallVec::new(), 0i64);
        for _ in 0..MOST_OFFSETS {
            let Some((Op::GetElementPtr(source), operands)) = function.as_op(pointer) else {
                break;
            };
            let split = split_gep(function, source, operands)?;
            offset = offset.checked_add(split.constant.to_i64()?)?;
            for term in split.terms {
                let (index, is_unsigned, addend) =
                    split_index(function, term.index, term.scale.width());
                let scale = term.scale.to_i64()?;
                offset = offset.checked_add(addend.checked_mul(scale)?)?;
                terms.push((index, is_unsigned, scale));
            }
            pointer = operands[0];
        }
        let mut base = Base::Value(pointer);
        if let Some(constant) = function.as_constant(pointer)
            && let Some(stripped) = strip_constant_offsets(function.module(), constant)
            && let ConstantKind::Global(global) = stripped.base.kind
        {
            (base, offset) = (Base::Global(global), offset.checked_add(stripped.offset.to_i64()?)?);
        }
        terms.sort_unstable();
        // Further out, offsets could wrap onto each other.
        let width = layout.index_width(function.ty(pointer).address_space()?).min(48);
        (offset.unsigned_abs() >> width.saturating_sub(2) == 0).then_some(Self {
            row: Row { base, terms },
            offset,
            ty,
            size,
        })
    }

    /// Whether `next` starts where this ends.
    pub(crate) fn is_followed_by(&self, next: &Self) -> bool {
        self.offset + self.size == next.offset && self.ty == next.ty && self.row == next.row
    }
}

/// An index as a value, whether that is zero-extended, and a constant that is added afterwards.
fn split_index(function: &Function, index: Value, width: u32) -> (Value, bool, i64) {
    let own_width = function.ty(index).int_width().unwrap_or(0);
    let (inner, needed) = match function.as_op(index) {
        Some((Op::Cast(CastOp::SExt), &[inner])) if own_width <= width => (inner, Flags::NSW),
        Some((Op::Cast(CastOp::ZExt), &[inner])) if own_width <= width => {
            let has = |value, flag| {
                function.as_inst(value).is_some_and(|it| function.flags(it).contains(flag))
            };
            (
                inner,
                if has(index, Flags::NNEG) && has(inner, Flags::NSW) {
                    Flags::NSW
                } else {
                    Flags::NUW
                },
            )
        }
        _ => (index, if own_width < width { Flags::NSW } else { Flags::empty() }),
    };
    let flags = function.as_inst(inner).map(|it| function.flags(it)).unwrap_or_default();
    let sum = match function.as_op(inner) {
        Some((Op::Binary(BinaryOp::Add), &[value, addend])) if flags.contains(needed) => {
            Some((value, addend))
        }
        Some((Op::Binary(BinaryOp::Or), &[value, addend])) if flags.contains(Flags::DISJOINT) => {
            Some((value, addend))
        }
        _ => None,
    };
    let is_unsigned = needed == Flags::NUW;
    let constant = |it| function.as_int(it)?.to_i64().filter(|&it| it >= 0 || !is_unsigned);
    match sum.and_then(|(value, addend)| Some((value, constant(addend)?))) {
        Some((value, addend)) => (value, is_unsigned, addend),
        None => (inner, is_unsigned, 0),
    }
}
