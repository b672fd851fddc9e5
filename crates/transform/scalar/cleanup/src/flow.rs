//! Questions about the flow of control that several passes ask.

use gyre_edit::{Edit, Editor};
use gyre_ir::{Block, Inst};

/// Whether `block` is in no cycle.
pub fn runs_once(editor: &Editor, block: Block) -> bool {
    editor.loops().loop_of(block).is_none() && !editor.loops().may_be_irreducible()
}

/// Whether `earlier` has run on every way to `later`.
pub fn dominates(editor: &Editor, earlier: Inst, later: Inst) -> bool {
    let function = editor.function();
    match (function.block_of(earlier), function.block_of(later)) {
        (first, second) if first == second => function.precedes(earlier, later),
        (first, second) => editor.dominators().dominates(first, second),
    }
}
