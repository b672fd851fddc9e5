//! What the functions of an allocator do, by their `allockind` or their name in the C library.

use gyre_ir::{Attribute, AttributeArgument, Call, Function, Inst, Intrinsic, Op, Value};

/// What new memory holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Every byte is `undef`.
    Undefined,
    /// Every byte is zero.
    Zeroed,
}

/// What the object `root` holds just after `inst`, if that creates it or starts its lifetime.
pub fn initial_contents(function: &Function, inst: Inst, root: Value) -> Option<Contents> {
    if inst.value() != root {
        let starts = function.intrinsic(inst) == Some(Intrinsic::LifetimeStart);
        // The older form has a size too, which may cover only a part.
        return (starts && function.operands(inst)[1..] == [root]).then_some(Contents::Undefined);
    } else if matches!(function.op(inst), Op::Alloca { .. }) {
        return Some(Contents::Undefined);
    }
    let call = function.as_call(inst)?;
    let is_new = has_kind(call, b"alloc");
    if is_new && has_kind(call, b"zeroed") || is_builtin(call, b"calloc") {
        return Some(Contents::Zeroed);
    }
    (is_new && has_kind(call, b"uninitialized") || is_builtin(call, b"malloc"))
        .then_some(Contents::Undefined)
}

/// The pointer whose object `inst` frees without reading it.
pub fn freed_pointer(function: &Function, inst: Inst) -> Option<Value> {
    let call = function.as_call(inst)?;
    let is_freed = |index| has_kind(call, b"free") && call.argument_has(index, Attribute::AllocPtr);
    let mut arguments = call.arguments().iter().enumerate();
    arguments.find(|it| is_freed(it.0) || is_builtin(call, b"free")).map(|it| *it.1)
}

fn has_kind(call: Call, kind: &[u8]) -> bool {
    let sets = call.function_attributes();
    let stated = sets.iter().find_map(|it| it.argument(Attribute::AllocKind));
    let Some(AttributeArgument::Text(kinds)) = stated else { return false };
    !is_replaced(call) && kinds.split(|it| !it.is_ascii_alphabetic()).any(|it| it == kind)
}

fn is_replaced(call: Call) -> bool {
    call.has(Attribute::NoBuiltin) && !call.has(Attribute::Builtin)
}

/// `inferattrs` gives `nocallback` only to a declaration that has the standard type and meaning.
fn is_builtin(call: Call, name: &[u8]) -> bool {
    call.direct_callee().is_some_and(|callee| {
        let global = call.caller().module().global(callee);
        global.name().as_bytes() == Some(name)
            && !global.is_definition
            && call.has(Attribute::NoCallback)
            && !is_replaced(call)
    })
}
