//! The value of a load, from the store, fill, copy or allocation that is its clobber.

use gyre_alias::{Contents, Location, Transfer, TransferSource, initial_contents};
use gyre_cleanup::insert_offset;
use gyre_edit::{Edit, Editor};
use gyre_fold::Simplifier;
use gyre_ir::{
    Access, BinaryOp, CastOp, Constant, Flags, FloatKind, Function, Inst, Int, MdKind, Op,
    Position, Type, Value,
};
use gyre_memory_ssa::{Clobber, MemorySsa};

/// Through how many copies a value is followed.
const MOST_COPIES: usize = 4;
/// The widest value that is taken apart or put together, in bytes.
const MOST_BYTES: u64 = 64;

/// What some bytes hold.
pub(crate) enum Known {
    /// A value of the load's type.
    Value(Value),
    /// A constant of that type.
    Constant(Constant),
    /// The bits of a value from this one up.
    Bits(Value, u32),
    /// This `i8`, repeated.
    Filled(Value),
}

/// What a load of type `ty` finds in `location` after `clobber`.
pub(crate) fn known(
    editor: &Editor,
    memory: &mut MemorySsa,
    mut clobber: Clobber,
    location: &Location,
    ty: Type,
) -> Option<Known> {
    let (function, mut location) = (editor.function(), *location);
    for _ in 0..=MOST_COPIES {
        let def = match clobber {
            Clobber::Def(def) => def,
            Clobber::None => location.object.slot(function)?,
            _ => return None,
        };
        if let Op::Store(access) = function.op(def) {
            return stored(function, def, &location, ty).filter(|_| access.is_simple());
        }
        let Some(transfer) = Transfer::of(function, def) else {
            return match initial_contents(function, def, location.object.root()?)? {
                Contents::Undefined => Some(Known::Constant(Constant::undef(ty))),
                Contents::Zeroed => zero(function, ty),
            };
        };
        let offset = location.offset_in(function, &transfer.written(function))?;
        if let TransferSource::Byte(byte) = transfer.source {
            if function.as_constant(byte).is_some_and(Constant::is_undefined) {
                return Some(Known::Constant(Constant::undef(ty)));
            }
            return match function.as_int(byte).is_some_and(Int::is_zero) {
                true => zero(function, ty),
                false => plain_width(function, ty).map(|_| Known::Filled(byte)),
            };
        }
        location = transfer.read(function)?.part(offset.try_into().ok()?, location.size?)?;
        clobber = memory.clobber_before(function, editor.dominators(), def, &location);
    }
    None
}

fn zero(function: &Function, ty: Type) -> Option<Known> {
    let scalar = function.types().scalar(ty);
    (scalar.is_int() || scalar.is_float() || scalar.is_pointer())
        .then(|| Known::Constant(Constant::zero(ty)))
}

fn stored(function: &Function, store: Inst, location: &Location, ty: Type) -> Option<Known> {
    let (value, written) = (function.operands(store)[0], Location::of(function, store)?);
    let (offset, from) = (location.offset_in(function, &written)?, function.ty(value));
    if from == ty {
        return Some(Known::Value(value));
    }
    let whole = plain_width(function, from)?;
    if function.as_int(value).is_some_and(Int::is_zero) {
        return zero(function, ty);
    }
    let part = plain_width(function, ty)?;
    // As one integer, the lanes of a vector would share their poison.
    if function.types().is_vector(from) && (part != whole || function.types().is_vector(ty)) {
        return None;
    }
    let below = 8 * offset as u32;
    let is_big_endian = function.module().layout()?.is_big_endian();
    Some(Known::Bits(value, if is_big_endian { whole - part - below } else { below }))
}

/// The width of a type that fills whole bytes, and can be cast to an integer and back.
fn plain_width(function: &Function, ty: Type) -> Option<u32> {
    let (layout, scalar) = (function.module().layout()?, function.types().scalar(ty));
    let is_plain = scalar.int_width().is_some_and(|it| it % 8 == 0)
        || scalar
            .float_kind()
            .is_some_and(|it| !matches!(it, FloatKind::PpcFp128 | FloatKind::X86Fp80));
    layout.store_size(ty).filter(|&size| is_plain && size <= MOST_BYTES).map(|size| 8 * size as u32)
}

impl Known {
    /// Computes it just before `load`.
    pub(crate) fn emit(self, editor: &mut Editor, load: Inst) -> Value {
        let ty = editor.function().ty(load.value());
        let width =
            |editor: &Editor, ty| plain_width(editor.function(), ty).expect("it was checked");
        let bits = match self {
            Self::Value(value) => return value,
            Self::Constant(constant) => return editor.constant(constant),
            Self::Bits(value, below) => {
                let whole = width(editor, editor.function().ty(value));
                let bits = cast(editor, load, CastOp::BitCast, value, Type::int(whole));
                let shifted =
                    binary(editor, load, BinaryOp::LShr, bits, Int::new(whole, below.into()));
                cast(editor, load, CastOp::Trunc, shifted, Type::int(width(editor, ty)))
            }
            Self::Filled(byte) => {
                let width = width(editor, ty);
                let ones = (0..width)
                    .step_by(8)
                    .fold(Int::zero(width), |ones, bit| ones.or(&Int::one(width).shl(bit)));
                let wide = cast(editor, load, CastOp::ZExt, byte, Type::int(width));
                binary(editor, load, BinaryOp::Mul, wide, ones)
            }
        };
        cast(editor, load, CastOp::BitCast, bits, ty)
    }
}

fn cast(editor: &mut Editor, before: Inst, op: CastOp, value: Value, ty: Type) -> Value {
    if editor.function().ty(value) == ty {
        value
    } else {
        emit(editor, before, Op::Cast(op), ty, &[value])
    }
}

fn binary(editor: &mut Editor, before: Inst, op: BinaryOp, left: Value, right: Int) -> Value {
    let (ty, right) = (editor.function().ty(left), editor.constant(Constant::int(right)));
    emit(editor, before, Op::Binary(op), ty, &[left, right])
}

fn emit(editor: &mut Editor, before: Inst, op: Op, ty: Type, operands: &[Value]) -> Value {
    match Simplifier::new(editor.function(), None).by_shape().op(op, Flags::empty(), ty, operands) {
        Some(simplified) => editor.materialize(simplified),
        None => editor.insert(Position::Before(before), op, Flags::empty(), ty, operands).value(),
    }
}

/// Makes a load from a copy in a slot read the original, if that is unchanged. The copy may then die.
pub(crate) fn read_original(
    editor: &mut Editor,
    memory: &mut MemorySsa,
    load: Inst,
    location: &Location,
    def: Inst,
) -> Option<()> {
    let function = editor.function();
    let copy = Transfer::of(function, def)?;
    let (TransferSource::Memory(source), Op::Load(access)) = (copy.source, function.op(load))
    else {
        return None;
    };
    if location.object.slot(function).is_none() && function.as_constant(source).is_none() {
        return None;
    }
    let written = copy.written(function);
    let offset = location.offset_in(function, &written)?;
    let original = copy.read(function)?.part(offset.try_into().ok()?, location.size?)?;
    if memory.may_overlap(function, &written, &original)
        || memory.clobber_between(function, editor.dominators(), def, load, &original)
            != Clobber::None
    {
        return None;
    }
    let align = Some(copy.source_align(function).at(offset));
    let pointer = insert_offset(editor, Position::Before(load), source, offset as i64);
    editor.set_operand(load, 0, pointer);
    editor.set_op(load, Op::Load(Access { align, ..access }));
    editor.retain_attachments(load, is_about_value);
    Some(())
}

/// Whether metadata speaks of what a load gives, and not of where or when it reads.
pub(crate) fn is_about_value(kind: MdKind) -> bool {
    matches!(kind, MdKind::Range | MdKind::NonNull | MdKind::NoUndef | MdKind::Align)
}
