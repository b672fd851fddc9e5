//! `instsimplify`: replaces instructions by values that already exist, and erases what that kills.

use gyre_edit::{Edit, Editor};
use gyre_fold::{Simplified, Simplifier};
use gyre_ir::Inst;
use gyre_ir::hash::Set;
use gyre_loopinfo::reverse_postorder;
use gyre_pass::{Context, Counter, FunctionPass};
use smallvec::SmallVec;

const NAME: &str = "instsimplify";
static SIMPLIFIED: Counter = Counter { pass: NAME, description: "Instructions simplified" };

/// The pass.
pub struct InstSimplify;

impl FunctionPass for InstSimplify {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let function = editor.function();
        let mut insts = Vec::with_capacity(function.value_capacity());
        for block in reverse_postorder(function, function.entry(), |_| true) {
            // A terminator is neither simplified nor erased.
            let last = function.terminator(block);
            function.insts(block).take_while(|&it| it != last).for_each(|it| insts.push(it));
        }
        context.count(&SIMPLIFIED, simplify_insts(editor, insts));
    }
}

/// Simplifies `insts` in order, then the users of what was replaced. Returns how many were.
///
/// The phis that keep a loop closed stay, if the editor is keeping that form.
pub fn simplify_insts(editor: &mut Editor, mut insts: Vec<Inst>) -> usize {
    let mut count = 0;
    let mut is_first_round = true;
    while !insts.is_empty() {
        let (mut again, mut queued) = (Vec::new(), Set::default());
        for inst in insts {
            if !editor.function().has_inst(inst) {
                continue;
            } else if editor.function().is_unused(inst.value()) {
                if editor.function().is_removable(inst) {
                    editor.erase_if_dead(inst.value());
                }
                continue;
            }
            let Some(simplified) = simplification(editor, inst) else { continue };
            // In the first round only a phi can have been passed before its operand.
            let function = editor.function();
            let users =
                function.users(inst.value()).filter(|&it| !is_first_round || function.is_phi(it));
            again.extend(users.filter(|&user| queued.insert(user)));
            let operands = SmallVec::<[_; 4]>::from_slice(function.operands(inst));
            let value = editor.materialize(simplified);
            editor.replace(inst, value);
            operands.into_iter().for_each(|operand| editor.erase_if_dead(operand));
            count += 1;
        }
        (insts, is_first_round) = (again, false);
    }
    count
}

#[inline]
fn simplification(editor: &Editor, inst: Inst) -> Option<Simplified> {
    let (function, loops, block) =
        (editor.function(), editor.loops(), editor.function().block_of(inst));
    editor.dominators().is_reachable(block).then_some(())?;
    let simplified = Simplifier::new(function, Some(editor.dominators())).inst(inst)?;
    let Simplified::Value(value) = simplified else { return Some(simplified) };
    let home = function.defining_block(value).and_then(|home| loops.loop_of(home));
    let reopens =
        editor.form().is_closed() && home.is_some_and(|home| !loops.contains(home, block));
    (!reopens).then_some(simplified)
}
