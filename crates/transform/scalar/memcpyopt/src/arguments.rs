//! Lets the readers of a slot that is only ever a copy read the original.

use gyre_alias::{Transfer, TransferSource};
use gyre_cleanup::dominates;
use gyre_edit::{Edit, Editor};
use gyre_ir::{ModRef, Position};
use gyre_memory_ssa::{Clobber, MemorySsa};

use crate::slot::Slot;

/// For how many readers memory SSA is asked.
const MOST_READERS: usize = 16;

/// Whether `copy` is the slot's only write, and its source is the same during every read.
pub(crate) fn can_forward(
    editor: &Editor,
    memory: &mut MemorySsa,
    copy: &Transfer,
    slot: &Slot,
) -> bool {
    let (function, tree) = (editor.function(), editor.dominators());
    let (TransferSource::Memory(source), Some(original)) = (copy.source, copy.read(function))
    else {
        return false;
    };
    let follows = |inst| dominates(editor, copy.inst, inst);
    let readers = || slot.accesses.iter().filter(|it| it.0 != copy.inst);
    let mut users = function
        .users(slot.inst.value())
        .filter(|it| *it != copy.inst && !slot.markers.contains(it));
    !slot.is_compared
        && readers().count() + 1 == slot.accesses.len()
        && slot.accesses.len() <= MOST_READERS
        && copy.source_align(function) >= slot.align
        && slot.can_move_to(function, source)
        && !slot.starts(function).any(follows)
        && readers().all(|it| !it.1.contains(ModRef::WRITE))
        && users
            .all(|it| follows(it) && tree.is_available_at(function, source, Position::Before(it)))
        && readers().all(|&(reader, _)| {
            memory.clobber_between(function, tree, copy.inst, reader, &original) == Clobber::None
                && !memory.may_access(function, reader, ModRef::WRITE, &original, reader)
        })
}

pub(crate) fn apply(editor: &mut Editor, copy: &Transfer, slot: &Slot) {
    let TransferSource::Memory(source) = copy.source else { return };
    slot.drop_promises(editor);
    editor.erase(copy.inst);
    slot.end_debug_uses(editor);
    slot.replace(editor, source);
}
