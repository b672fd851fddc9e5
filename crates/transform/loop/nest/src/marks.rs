//! The loop properties that keep later passes from redoing a nest.

use gyre_edit::{Edit, Editor};
use gyre_ir::entity::Entity;
use gyre_loop_copy::Properties;
use gyre_loopinfo::Loop;

/// The property of a loop that is not to be reordered, or not again.
pub(crate) const KEEPS_ORDER: &str = "llvm.loop.unroll_and_jam.disable";

/// Marks a loop as one that has been reordered.
pub(crate) fn keep_order(editor: &mut Editor, id: Loop) {
    let properties =
        Properties::of(editor.view(id)).without(editor.function(), "llvm.loop.unroll_and_jam.");
    properties.with(editor, KEEPS_ORDER, None).attach(editor, id);
}

/// Marks an original loop that is left with few iterations, or with arrays that overlap.
pub(crate) fn keep_rolled(editor: &mut Editor, id: Loop) {
    let properties = Properties::of(editor.view(id));
    properties.with(editor, "llvm.loop.unroll.runtime.disable", None).attach(editor, id);
}

/// The loops that were made since the forest had this capacity.
pub(crate) fn new_loops(editor: &Editor, first: usize) -> impl Iterator<Item = Loop> + use<> {
    (first..editor.loops().capacity()).map(Loop::from_index)
}
