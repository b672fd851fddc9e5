//! Emits copies, fills and the addresses that they need.

use gyre_edit::{Edit, Editor};
use gyre_fold::Simplifier;
use gyre_ir::{
    Align, Attribute, AttributeArgument, Constant, Flags, Inst, Int, Intrinsic, Op, Position, Type,
    Value,
};

/// A pointer, with the alignment that it is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Address(pub Value, pub Align);

/// What a new transfer writes.
#[derive(Clone, Copy, Debug)]
pub enum Bytes {
    /// This `i8`, repeated.
    Fill(Value),
    /// Those at an address that the target equals or does not overlap.
    Copy(Address),
    /// Those at any address.
    Move(Address),
}

/// The pointer `offset` bytes past `base`.
pub fn insert_offset(editor: &mut Editor, at: Position, base: Value, offset: i64) -> Value {
    if offset == 0 {
        return base;
    }
    let (function, op) = (editor.function(), Op::GetElementPtr(Type::I8));
    let ty = function.ty(base);
    let width =
        function.module().layout().zip(ty.address_space()).map_or(64, |it| it.0.index_width(it.1));
    let operands = [base, editor.constant(Constant::int(Int::from_i64(width, offset)))];
    match Simplifier::new(editor.function(), None).by_shape().op(op, Flags::empty(), ty, &operands)
    {
        Some(simplified) => editor.materialize(simplified),
        None => editor.insert(at, op, Flags::empty(), ty, &operands).value(),
    }
}

/// Adds a `memset`, `memcpy` or `memmove` of `length` bytes.
pub fn insert_transfer(
    editor: &mut Editor,
    at: Position,
    target: Address,
    bytes: Bytes,
    length: Value,
) -> Inst {
    let (intrinsic, from, from_align) = match bytes {
        Bytes::Fill(byte) => (Intrinsic::MemSet, byte, None),
        Bytes::Copy(source) => (Intrinsic::MemCpy, source.0, Some(source.1)),
        Bytes::Move(source) => (Intrinsic::MemMove, source.0, Some(source.1)),
    };
    let [target_ty, from_ty, length_ty] =
        [target.0, from, length].map(|it| editor.function().ty(it));
    let overloads: &[Type] = match bytes {
        Bytes::Fill(_) => &[target_ty, length_ty],
        _ => &[target_ty, from_ty, length_ty],
    };
    let arguments = [target.0, from, length, editor.constant(Constant::bool(false))];
    let call = editor.insert_intrinsic(at, intrinsic, overloads, Type::VOID, &arguments);
    let call = call.expect("pointers and integers have names");
    let module = editor.function().module();
    let mut site = editor.function().as_call(call).expect("it is a call").site.clone();
    for (set, align) in site.arguments.iter_mut().zip([Some(target.1), from_align]) {
        if let Some(align) = align {
            *set = module.change_attributes(*set, |set| {
                set.set(Attribute::Align, AttributeArgument::Align(align))
            });
        }
    }
    editor.set_op(call, Op::Call(module.intern_call_site(&site)));
    call
}
