//! Moves to the exits the pure instructions whose values are used only after the loop.

use gyre_edit::{Edit, Editor};
use gyre_ir::{Block, Inst, Op, Value};
use smallvec::SmallVec;

use crate::hoist::is_movable;
use crate::safety::LoopSafety;

/// An instruction that would need more copies stays.
const MOST_COPIES: usize = 4;

pub(crate) fn run(editor: &mut Editor, safety: &LoopSafety) -> usize {
    if safety.exits.iter().all(|&exit| editor.function().phis(exit).next().is_none()) {
        return 0;
    }
    let mut count = 0;
    for &inst in safety.own.iter().rev() {
        let function = editor.function();
        if !function.users(inst.value()).next().is_some_and(|user| function.is_phi(user)) {
            continue;
        }
        let Some(phis) = closing_phis(editor, safety, inst) else { continue };
        // The phis of one exit share a copy, since two copies could give different results.
        let mut copies: SmallVec<[(Block, Value); MOST_COPIES]> = SmallVec::new();
        for phi in phis {
            let exit = editor.function().block_of(phi);
            let copy = match copies.iter().find(|it| it.0 == exit) {
                Some(&(_, copy)) => copy,
                None => {
                    let copy = copy_into(editor, inst, exit);
                    copies.push((exit, copy));
                    copy
                }
            };
            editor.replace(phi, copy);
        }
        editor.erase(inst);
        count += 1;
    }
    count
}

/// The users of `inst`, if all are phis after the loop that stand for nothing else.
fn closing_phis(
    editor: &Editor,
    safety: &LoopSafety,
    inst: Inst,
) -> Option<SmallVec<[Inst; MOST_COPIES]>> {
    let (function, view) = (editor.function(), editor.view(safety.canonical.id));
    let mut phis = SmallVec::new();
    for user in function.users(inst.value()) {
        if !phis.contains(&user) {
            let block = function.block_of(user);
            let closes = function.is_phi(user)
                && !view.contains(block)
                && function.operands(user).iter().all(|&it| it == inst.value())
                && function.insertion_point(block).is_some();
            if !closes || phis.len() >= MOST_COPIES {
                return None;
            }
            phis.push(user);
        }
    }
    // A `freeze` stays where its choice is made, and a call is bound to its funclet.
    let is_pure =
        function.effects(inst).is_empty() && !matches!(function.op(inst), Op::Freeze | Op::Call(_));
    (!phis.is_empty() && is_pure && is_movable(function, inst)).then_some(phis)
}

fn copy_into(editor: &mut Editor, inst: Inst, exit: Block) -> Value {
    let function = editor.function();
    let at = function.insertion_point(exit).expect("there is room");
    let (name, location) = (function.name(inst.value()), function.location(inst));
    let operands = SmallVec::<[_; 4]>::from_slice(function.operands(inst));
    let copy = editor.insert(
        at,
        function.op(inst),
        function.flags(inst),
        function.ty(inst.value()),
        &operands,
    );
    editor.name_after(copy.value(), name, "");
    editor.set_location(copy, location);
    copy.value()
}
