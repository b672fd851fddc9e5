//! Cleans up after copying. The cloner has simplified each instruction; this looks across copies.

use gyre_cleanup::simplify_insts;
use gyre_edit::{Edit, Editor, Reshape, Scope};
use gyre_ir::Signedness::Signed;
use gyre_ir::{BinaryOp, Block, Constant, Edge, Flags, Function, Inst, Int, Op, Value};
use gyre_loopinfo::Loop;

/// Shortens chains of increments, erases dead code and merges straight lines.
///
/// `blocks` come with definitions before their uses.
pub(crate) fn tidy(reshape: &mut Reshape, blocks: &[Block]) {
    let function = reshape.function();
    let insts: Vec<Inst> = blocks.iter().flat_map(|&block| function.insts(block)).collect();
    for &inst in insts.iter() {
        join_increments(reshape, inst);
    }
    for &inst in insts.iter().rev() {
        let function = reshape.function();
        if function.is_unused(inst.value()) && function.is_removable(inst) {
            reshape.erase(inst);
        }
    }
    for &block in blocks.iter() {
        reshape.merge_into_predecessor(block);
    }
}

fn as_increment<'f>(function: &'f Function, value: Value) -> Option<(Value, &'f Int)> {
    match function.as_op(value)? {
        (Op::Binary(BinaryOp::Add), &[base, step]) => Some((base, function.as_int(step)?)),
        _ => None,
    }
}

/// Turns `(x + a) + b` into `x + (a + b)`, so that no copy waits for the induction variable of the
/// one before.
fn join_increments(reshape: &mut Reshape, inst: Inst) -> Option<()> {
    let function = reshape.function();
    let (middle, second) = as_increment(function, inst.value())?;
    let (base, first) = as_increment(function, middle)?;
    let mut flags = function.flags(inst) & function.flags(function.as_inst(middle)?);
    if first.checked_add(second, Signed).is_none() {
        flags.remove(Flags::NSW);
    }
    let step = reshape.constant(Constant::int(first.add(second)));
    reshape.set_flags(inst, flags);
    reshape.set_operand(inst, 0, base);
    reshape.set_operand(inst, 1, step);
    Some(())
}

/// Simplifies a loop's instructions, and folds the branches that this decides.
pub fn simplify_loop(editor: &mut Editor, id: Loop) {
    let blocks = editor.view(id).ordered_blocks();
    let insts = blocks.iter().flat_map(|&block| editor.function().insts(block)).collect();
    simplify_insts(editor, insts);
    let decided: Vec<Edge> =
        blocks.iter().filter_map(|&block| editor.function().constant_edge(block)).collect();
    if !decided.is_empty() {
        editor.reshape(Scope::Loop(id), |reshape| {
            for edge in decided {
                reshape.fold_to(edge);
            }
        });
    }
}
