//! `instsimplify`: replaces instructions by values that already exist, and erases what that kills.

use gyre_edit::{Edit, Editor};
use gyre_fold::{Simplified, Simplifier};
use gyre_ir::Inst;
use gyre_ir::hash::Set;
use gyre_pass::{Context, FunctionPass, Statistic};
use smallvec::SmallVec;

const NAME: &str = "instsimplify";
static SIMPLIFIED: Statistic = Statistic { pass: NAME, description: "Instructions simplified" };

/// The pass.
pub struct InstSimplify;

impl FunctionPass for InstSimplify {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let mut round = Round::first();
        for block in editor.reverse_postorder() {
            // A terminator is neither simplified nor erased.
            let last = editor.function().terminator(block);
            let mut next = editor.function().first_inst(block);
            while let Some(inst) = next.filter(|&it| it != last) {
                round.visit(editor, inst);
                next = editor.function().next_inst(inst);
            }
        }
        context.count(&SIMPLIFIED, round.finish(editor));
    }
}

/// Simplifies `insts` in order, then the users of what was replaced. Returns how many were.
///
/// The phis that keep a loop closed stay, if the editor is keeping that form.
pub fn simplify_insts(editor: &mut Editor, insts: Vec<Inst>) -> usize {
    let mut round = Round::first();
    for inst in insts {
        round.visit(editor, inst);
    }
    round.finish(editor)
}

#[derive(Default)]
struct Round {
    is_first: bool,
    /// What the next round is to visit.
    again: Vec<Inst>,
    queued: Set<Inst>,
    replaced: usize,
}

impl Round {
    fn first() -> Self {
        Self { is_first: true, ..Self::default() }
    }

    /// Runs the rounds that follow, and returns how many instructions were replaced in all.
    fn finish(mut self, editor: &mut Editor) -> usize {
        while !self.again.is_empty() {
            let mut next = Self { replaced: self.replaced, ..Self::default() };
            for inst in self.again {
                next.visit(editor, inst);
            }
            self = next;
        }
        self.replaced
    }

    #[inline(always)]
    fn visit(&mut self, editor: &mut Editor, inst: Inst) {
        let function = editor.function();
        if !function.has_inst(inst) {
            return;
        }
        if function.is_unused(inst.value()) {
            if function.is_removable(inst) {
                editor.erase_if_dead(inst.value());
            }
        } else if let Some(simplified) = simplification(editor, inst) {
            self.replace(editor, inst, simplified);
        }
    }

    fn replace(&mut self, editor: &mut Editor, inst: Inst, simplified: Simplified) {
        let function = editor.function();
        // In the first round only a phi can have been passed before its operand.
        let users =
            function.users(inst.value()).filter(|&it| !self.is_first || function.is_phi(it));
        self.again.extend(users.filter(|&user| self.queued.insert(user)));
        let operands = SmallVec::<[_; 4]>::from_slice(function.operands(inst));
        let value = editor.materialize(simplified);
        editor.replace(inst, value);
        for operand in operands {
            editor.erase_if_dead(operand);
        }
        self.replaced += 1;
    }
}

#[inline(always)]
fn simplification(editor: &Editor, inst: Inst) -> Option<Simplified> {
    let (function, loops, block) =
        (editor.function(), editor.loops(), editor.function().block_of(inst));
    if !editor.dominators().is_reachable(block) {
        return None;
    }
    let simplified = Simplifier::new(function, Some(editor.dominators())).inst(inst)?;
    let Simplified::Value(value) = simplified else { return Some(simplified) };
    let home = function.defining_block(value).and_then(|home| loops.loop_of(home));
    let reopens = editor.form().is_lcssa() && home.is_some_and(|home| !loops.contains(home, block));
    (!reopens).then_some(simplified)
}
