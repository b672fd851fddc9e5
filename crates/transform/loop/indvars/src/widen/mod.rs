//! Removes extensions from a loop by computing in the wide type from the start.
//!
//! An extension commutes with arithmetic that does not wrap, and with phis and selects. So where
//! all that leads from the header phis to an extension is of those kinds, it gets a wide twin, and
//! only invariants are extended, outside the loop. The narrow phis become truncations.

mod apply;
mod plan;

use gyre_edit::Editor;
use gyre_ir::hash::Map;
use gyre_ir::{BinaryOp, Flags, Function, Inst, Signedness, Type, Value};
use gyre_loopinfo::CanonicalLoop;

/// How a narrow instruction's twin is made.
#[derive(Clone, Copy)]
enum Twin {
    /// The same phi or select, on twins.
    Choice,
    /// This operation on twins.
    Binary(BinaryOp, Flags),
    /// The first operand's twin plus the second, which is a negative constant.
    Decrement,
    /// An induction variable with this constant step. It never wraps, although its increment might
    /// at the end.
    InductionVariable(i64),
}

struct Plan {
    wide: Type,
    /// Which extension of each narrow instruction its twin is.
    twins: Map<Inst, (Signedness, Twin)>,
    /// The extensions to remove.
    extensions: Vec<Inst>,
    /// The comparisons to make on twins, under this extension.
    comparisons: Vec<(Inst, Signedness)>,
}

/// Returns how many extensions went.
pub(crate) fn run(editor: &mut Editor, canonical: CanonicalLoop) -> usize {
    let Some(plan) = plan::plan(&mut editor.scev(), canonical) else { return 0 };
    apply::apply(editor, canonical, &plan);
    plan.extensions.len()
}

fn source(function: &Function, extension: Inst) -> Value {
    function.operands(extension)[0]
}
