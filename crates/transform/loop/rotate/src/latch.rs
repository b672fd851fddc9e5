//! Folds a latch that only steps an induction variable into the exit test before it.
//!
//! ```text
//!   test:  br c, exit, latch            test:  i.next = add i, 1
//!   latch: i.next = add i, 1      =>           br c, exit, header
//!          br header
//! ```
//!
//! The loop then tests at its end with nothing copied, at the price of one step too many.

use gyre_cleanup::{Assignment, mark_unknown};
use gyre_edit::{Edit, Editor, Scope};
use gyre_ir::{BinaryOp, Block, CastOp, Edge, Function, Inst, MdKind, Op, Position, Value};
use gyre_loopinfo::{Loop, LoopView};

/// Returns whether the latch was folded.
pub(crate) fn fold_into_exit(editor: &mut Editor, id: Loop) -> bool {
    let view = editor.view(id);
    let Some((edge, back_edge)) = foldable(view) else { return false };
    let (header, latch, metadata) = (view.header(), back_edge.from, view.metadata());
    // The latch's debug records go with it, since they do not hold on the way out.
    let assignments = Assignment::all_in(view.function, [latch]);
    mark_unknown(editor, &assignments, header);
    editor.reshape(Scope::Loop(id), |reshape| {
        reshape.fold_phis(latch);
        let (function, test) = (reshape.function(), reshape.function().terminator(edge.from));
        let steps: Vec<Inst> =
            function.insts(latch).filter(|&it| it != function.terminator(latch)).collect();
        for inst in steps {
            reshape.move_inst(inst, Position::Before(test));
        }
        reshape.redirect(edge, header, |function, phi| function.phi_input(phi, back_edge));
        reshape.set_attachment(test, MdKind::Loop, metadata);
    });
    true
}

/// The edge from the exit test to the latch, and the back edge.
fn foldable(view: LoopView) -> Option<(Edge, Edge)> {
    let (function, back_edge) = (view.function, view.latch_edge()?);
    let latch = back_edge.from;
    let &[edge] = function.edges_into(latch) else { return None };
    let has_shape = function.op(function.terminator(latch)) == Op::Jump
        && !function.is_address_taken(latch)
        && function.op(function.terminator(edge.from)) == Op::Branch
        && view.forest.loop_of(edge.from) == Some(view.id)
        && view.is_exiting(edge.from);
    (has_shape && is_one_step(view, latch)).then_some((edge, back_edge))
}

/// Whether `latch` holds at most one cheap step, besides conversions.
fn is_one_step(view: LoopView, latch: Block) -> bool {
    let function = view.function;
    let is_free = |op| {
        matches!(op, Op::Phi | Op::Jump | Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt))
    };
    let mut steps = function.insts(latch).filter(|&inst| !is_free(function.op(inst)));
    let Some(step) = steps.next() else { return true };
    let Some(iv) = stepped_value(function, step).filter(|_| steps.next().is_none()) else {
        return false;
    };
    // With several exits, an induction variable that is used afterwards would stay live beside its
    // successor.
    view.exiting_blocks().nth(1).is_none()
        || function.users(iv).all(|user| view.contains(function.block_of(user)))
}

fn stepped_value(function: &Function, inst: Inst) -> Option<Value> {
    use BinaryOp::*;
    let is_variable = |value: &Value| function.as_constant(*value).is_none();
    let operands = function.operands(inst);
    let is_cheap = match function.op(inst) {
        Op::Binary(op) => matches!(op, Add | Sub | And | Or | Xor | Shl | LShr | AShr),
        Op::GetElementPtr(_) => !operands[1..].iter().any(is_variable),
        _ => false,
    };
    operands.iter().copied().find(is_variable).filter(|_| is_cheap)
}
