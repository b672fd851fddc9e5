//! How many bytes there are from a pointer to the end of its object.

use gyre_edit::{Edit, Editor};
use gyre_fold::{split_gep, strip_constant_offsets};
use gyre_ir::{
    Attribute, AttributeArgument, BinaryOp, CastOp, Constant, ConstantKind, Def, Flags, Function,
    GlobalKind, Inst, Int, Intrinsic, Linkage, Op, Position, Type, Value,
};
use smallvec::SmallVec;

/// How many values are followed from the pointer.
const MOST_STEPS: u32 = 32;

/// A number of bytes: a constant, plus values times their scales.
#[derive(Clone, Default, PartialEq)]
struct Bytes {
    constant: i128,
    terms: SmallVec<[(Value, i128); 2]>,
}

/// An object's size, and where in it a pointer is.
#[derive(Clone, PartialEq)]
struct Extent {
    /// The size is this times each of `counts`.
    unit: u64,
    counts: SmallVec<[Value; 2]>,
    offset: Bytes,
}

impl Extent {
    fn of_size(unit: u64) -> Self {
        Self { unit, counts: SmallVec::new(), offset: Bytes::default() }
    }

    fn times(mut self, function: &Function, count: Value) -> Option<Self> {
        match function.as_int(count) {
            Some(count) => self.unit = self.unit.checked_mul(count.to_u64()?)?,
            None => self.counts.push(count),
        }
        Some(self)
    }

    /// The bytes that are left, if that is a constant.
    fn remaining(&self) -> Option<u64> {
        let is_inside = (0..=self.unit.into()).contains(&self.offset.constant);
        let remaining = if is_inside { self.unit - self.offset.constant as u64 } else { 0 };
        (self.counts.is_empty() && self.offset.terms.is_empty()).then_some(remaining)
    }
}

/// The result of a call of `llvm.objectsize`.
pub(crate) fn answer(editor: &mut Editor, call: Inst) -> Value {
    let (function, ty) = (editor.function(), editor.function().ty(call.value()));
    let (operands, width) = (function.operands(call), ty.int_width().unwrap_or(64));
    let is_set =
        |index| operands.get(index).and_then(|&it| function.as_int(it)).is_some_and(Int::is_one);
    let (wants_least, null_is_unknown, may_compute) = (is_set(2), is_set(3), is_set(4));
    let mut search = Search { function, wants_least, null_is_unknown, steps: MOST_STEPS };
    let unknown = if wants_least { Int::zero(width) } else { Int::all_ones(width) };
    let extent = search.extent(operands[1]);
    if let Some(computed) =
        extent.as_ref().filter(|it| may_compute && it.remaining().is_none() && ty == Type::I64)
    {
        return compute(editor, call, computed);
    }
    let fits = |bytes: &u64| width >= 64 || bytes >> width == 0;
    let known = extent.and_then(|it| it.remaining()).filter(fits);
    editor.constant(Constant::int(known.map_or(unknown, |bytes| Int::new(width, bytes))))
}

/// Adds the instructions for `size - offset`, which is zero if the pointer is outside the object.
fn compute(editor: &mut Editor, call: Inst, extent: &Extent) -> Value {
    let at = Position::Before(call);
    let int =
        |editor: &mut Editor, value| editor.constant(Constant::int(Int::from_i128(64, value)));
    let binary = |editor: &mut Editor, op, operands: [Value; 2]| {
        editor.insert(at, Op::Binary(op), Flags::empty(), Type::I64, &operands).value()
    };
    let wide = |editor: &mut Editor, value, extension| match editor.function().ty(value).int_width()
    {
        Some(64) => value,
        Some(65..) => {
            editor.insert(at, Op::Cast(CastOp::Trunc), Flags::empty(), Type::I64, &[value]).value()
        }
        _ => editor.insert(at, Op::Cast(extension), Flags::empty(), Type::I64, &[value]).value(),
    };
    let (mut size, mut offset) =
        (int(editor, extent.unit.into()), int(editor, extent.offset.constant));
    for &count in &extent.counts {
        let count = wide(editor, count, CastOp::ZExt);
        size = binary(editor, BinaryOp::Mul, [size, count]);
    }
    for &(index, scale) in &extent.offset.terms {
        let operands = [wide(editor, index, CastOp::SExt), int(editor, scale)];
        let term = binary(editor, BinaryOp::Mul, operands);
        offset = binary(editor, BinaryOp::Add, [offset, term]);
    }
    let left =
        editor.insert_intrinsic(at, Intrinsic::USubSat, &[Type::I64], Type::I64, &[size, offset]);
    left.expect("an integer has a name").value()
}

struct Search<'a> {
    function: &'a Function<'a>,
    wants_least: bool,
    null_is_unknown: bool,
    steps: u32,
}

impl Search<'_> {
    fn extent(&mut self, pointer: Value) -> Option<Extent> {
        let (function, layout) = (self.function, self.function.module().layout()?);
        self.steps = self.steps.checked_sub(1)?;
        let inst = match function.def(pointer) {
            Def::Inst(inst) => inst,
            Def::Constant(constant) => return self.of_constant(constant),
            Def::Argument(index) => {
                let attributes = function.argument_attributes(index);
                let ty = attributes.pointee.filter(|_| attributes.has(Attribute::ByVal))?;
                return Some(Extent::of_size(layout.alloc_size(ty)?));
            }
        };
        match (function.op(inst), function.operands(inst)) {
            (Op::Alloca { ty, .. }, counts) => {
                let one = Extent::of_size(layout.alloc_size(ty)?);
                counts.iter().try_fold(one, |extent, &count| extent.times(function, count))
            }
            (Op::GetElementPtr(source), operands) => {
                let (step, mut extent) =
                    (split_gep(function, source, operands)?, self.extent(operands[0])?);
                // Offsets wrap at the index width, and `compute` works in 64 bits.
                let width = step.constant.width();
                if width != 64 && !step.terms.is_empty() {
                    return None;
                }
                let sum = Int::from_i128(width, extent.offset.constant).add(&step.constant);
                extent.offset.constant = sum.to_i64()?.into();
                for term in &step.terms {
                    extent.offset.terms.push((term.index, term.scale.to_i64()?.into()));
                }
                Some(extent)
            }
            (Op::Select, operands) => self.either(&operands[1..]),
            (Op::Phi, operands) => self.either(operands),
            _ => of_allocation(function, inst),
        }
    }

    /// A bound for a choice among pointers. It holds under a later offset only if they are all at the same one.
    fn either(&mut self, pointers: &[Value]) -> Option<Extent> {
        let extents: SmallVec<[Extent; 2]> =
            pointers.iter().map(|&it| self.extent(it)).collect::<Option<_>>()?;
        let offset = &extents.first()?.offset;
        if extents.iter().any(|it| it.remaining().is_none() || it.offset != *offset) {
            return None;
        }
        let sizes = extents.iter().map(|it| it.unit);
        let unit = if self.wants_least { sizes.min()? } else { sizes.max()? };
        Some(Extent { unit, ..extents[0].clone() })
    }

    fn of_constant(&self, constant: &Constant) -> Option<Extent> {
        let (module, layout) = (self.function.module(), self.function.module().layout()?);
        let stripped = strip_constant_offsets(module, constant)?;
        let size = match stripped.base.kind {
            ConstantKind::Global(id) => {
                let global = module.global(id);
                // The linker lengthens an `appending` array.
                let is_final = global.is_definition
                    && !global.is_interposable()
                    && global.linkage != Linkage::Appending;
                layout
                    .alloc_size(global.value_type)
                    .filter(|_| is_final && matches!(global.kind, GlobalKind::Variable(_)))?
            }
            ConstantKind::Zero if constant.ty == Type::PTR && !self.null_is_unknown => 0,
            _ => return None,
        };
        let offset = Bytes { constant: stripped.offset.to_i64()?.into(), ..Bytes::default() };
        Some(Extent { offset, ..Extent::of_size(size) })
    }
}

/// From `allocsize(size)` or `allocsize(size, count)`, which name arguments.
fn of_allocation(function: &Function, inst: Inst) -> Option<Extent> {
    let call = function.as_call(inst)?;
    let stated =
        call.function_attributes().into_iter().find_map(|it| it.argument(Attribute::AllocSize));
    let AttributeArgument::Text(text) = stated? else { return None };
    let mut extent = Extent::of_size(1);
    for position in str::from_utf8(text).ok()?.trim_matches(['(', ')']).split(',') {
        let &count = call.arguments().get(position.trim().parse::<usize>().ok()?)?;
        extent = extent.times(function, Some(count).filter(|&it| function.ty(it).is_int())?)?;
    }
    Some(extent)
}
