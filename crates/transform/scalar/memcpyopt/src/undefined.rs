//! Keeps bytes `undef` that a removed copy or lifetime marker would have made so.
//!
//! What they held before may be poison, which cannot stand for `undef`. A fill with `undef` says
//! that, and costs nothing, since the code generator drops it.

use gyre_alias::{Contents, Location, initial_contents};
use gyre_cleanup::{Address, Bytes, insert_transfer};
use gyre_edit::{Edit, Editor};
use gyre_ir::{Constant, Inst, Position, Type, Value};
use gyre_memory_ssa::{Clobber, MemorySsa};

/// The instruction that last changed `location` before `point`, or made its object.
pub(crate) fn last_write(
    editor: &Editor,
    memory: &mut MemorySsa,
    point: Inst,
    location: &Location,
) -> Option<Inst> {
    match memory.clobber_before(editor.function(), editor.dominators(), point, location) {
        Clobber::Def(def) => Some(def),
        Clobber::None => location.object.slot(editor.function()),
        _ => None,
    }
}

/// Whether nothing has been written to `location` before `point`.
pub(crate) fn is_undefined(
    editor: &Editor,
    memory: &mut MemorySsa,
    point: Inst,
    location: &Location,
) -> bool {
    location.object.root().is_some_and(|root| {
        last_write(editor, memory, point, location).is_some_and(|def| {
            initial_contents(editor.function(), def, root) == Some(Contents::Undefined)
        })
    })
}

/// Makes `length` bytes at `target` hold `undef`.
pub(crate) fn undefine(editor: &mut Editor, at: Position, target: Address, length: Value) -> Inst {
    let byte = editor.constant(Constant::undef(Type::I8));
    insert_transfer(editor, at, target, Bytes::Fill(byte), length)
}
