//! Reinterprets the bits of scalars, and takes them apart or puts them together by bytes.

use std::ops::Range;

use gyre_edit::{Edit, Editor};
use gyre_fold::{Simplifier, splat};
use gyre_ir::{
    BinaryOp, CastOp, Constant, ConstantKind, Flags, FloatKind, Function, Inst, Int, Op, Position,
    Type, Value,
};

/// Whether values of `ty` can go to an integer of their size in memory, and back.
///
/// The halves of a `ppc_fp128` have no fixed order, and LLVM rewrites the odd encodings of an `x86_fp80`.
pub(crate) fn is_convertible(function: &Function, ty: Type) -> bool {
    let is_integral = |space| function.module().layout().is_some_and(|it| it.is_integral(space));
    ty.is_int()
        || ty.address_space().is_some_and(is_integral)
        || ty
            .float_kind()
            .is_some_and(|kind| !matches!(kind, FloatKind::PpcFp128 | FloatKind::X86Fp80))
}

/// Adds instructions before one that is being replaced.
pub(crate) struct Emitter<'e, 'm> {
    pub(crate) editor: &'e mut Editor<'m>,
    pub(crate) before: Inst,
}

pub(crate) fn int_type(bytes: &Range<u64>) -> Type {
    Type::int(8 * (bytes.end - bytes.start) as u32)
}

impl Emitter<'_, '_> {
    pub(crate) fn emit(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Value {
        let inst = self.editor.insert(Position::Before(self.before), op, flags, ty, operands);
        let function = self.editor.function();
        let is_pure = function.effects(inst).is_empty();
        let Some(simplified) =
            is_pure.then(|| Simplifier::new(function, None).inst(inst)).flatten()
        else {
            return inst.value();
        };
        self.editor.erase(inst);
        self.editor.materialize(simplified)
    }

    fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        self.emit(Op::Cast(op), Flags::empty(), ty, &[value])
    }

    /// `value` as another type that has the same size in memory.
    pub(crate) fn convert(&mut self, value: Value, to: Type, bytes: &Range<u64>) -> Value {
        let (from, whole) = (self.editor.function().ty(value), int_type(bytes));
        let op = match () {
            _ if from == to => return value,
            _ if self.editor.function().types().is_vector(from) => CastOp::BitCast,
            _ if from != whole && to != whole => {
                let bits = self.convert(value, whole, bytes);
                return self.convert(bits, to, bytes);
            }
            _ if from.is_pointer() => CastOp::PtrToInt,
            _ if to.is_pointer() => CastOp::IntToPtr,
            _ if !from.is_int() || !to.is_int() => CastOp::BitCast,
            _ if to == whole => CastOp::ZExt,
            _ => CastOp::Trunc,
        };
        self.cast(op, value, to)
    }

    /// The bytes `part` of a value that stands at `whole`, as a `ty`.
    pub(crate) fn extract(
        &mut self,
        value: Value,
        whole: &Range<u64>,
        part: &Range<u64>,
        ty: Type,
    ) -> Value {
        if whole == part {
            return self.convert(value, ty, whole);
        }
        let bits = self.convert(value, int_type(whole), whole);
        let shifted = self.shift(BinaryOp::LShr, bits, whole, part);
        let narrow = self.cast(CastOp::Trunc, shifted, int_type(part));
        self.convert(narrow, ty, part)
    }

    /// The value of type `ty` at `whole`, from those of its parts.
    pub(crate) fn assemble(
        &mut self,
        parts: &[(Value, &Range<u64>)],
        whole: &Range<u64>,
        ty: Type,
    ) -> Value {
        if let &[(only, _)] = parts {
            return self.convert(only, ty, whole);
        }
        let mut bits = self.editor.constant(Constant::zero(int_type(whole)));
        for &(value, part) in parts {
            let narrow = self.convert(value, int_type(part), part);
            let wide = self.cast(CastOp::ZExt, narrow, int_type(whole));
            let shifted = self.shift(BinaryOp::Shl, wide, whole, part);
            bits = self.emit(
                Op::Binary(BinaryOp::Or),
                Flags::empty(),
                int_type(whole),
                &[bits, shifted],
            );
        }
        self.convert(bits, ty, whole)
    }

    /// Shifts by the distance of `part` from the low end of `whole`.
    fn shift(&mut self, op: BinaryOp, bits: Value, whole: &Range<u64>, part: &Range<u64>) -> Value {
        let is_big_endian =
            self.editor.function().module().layout().is_some_and(|it| it.is_big_endian());
        let bytes = if is_big_endian { whole.end - part.end } else { part.start - whole.start };
        let amount = self
            .editor
            .constant(Constant::int(Int::new(8 * (whole.end - whole.start) as u32, 8 * bytes)));
        self.emit(Op::Binary(op), Flags::empty(), int_type(whole), &[bits, amount])
    }

    /// The value of type `ty` whose every byte is `byte`.
    pub(crate) fn filled(&mut self, byte: u8, ty: Type, bytes: &Range<u64>) -> Value {
        if byte == 0 {
            return self.editor.constant(Constant::zero(ty));
        }
        let lane = self.editor.function().types().scalar(ty);
        if lane == ty {
            let bits = Constant::int(repeated(byte, 8 * (bytes.end - bytes.start) as u32));
            let bits = self.editor.constant(bits);
            return self.convert(bits, ty, bytes);
        }
        let kind = match lane.float_kind() {
            Some(kind) => ConstantKind::Float(repeated(byte, kind.width())),
            None => ConstantKind::Int(repeated(byte, lane.int_width().expect("a lane is plain"))),
        };
        self.editor.constant(splat(ty, Constant { ty: lane, kind }))
    }
}

/// The integer of `width` bits whose every byte is `byte`.
fn repeated(byte: u8, width: u32) -> Int {
    let byte = Int::new(width, byte.into());
    (0..width).step_by(8).fold(Int::zero(width), |bits, shift| bits.or(&byte.shl(shift)))
}
