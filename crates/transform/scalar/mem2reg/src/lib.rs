//! `mem2reg`: turns stack slots that are only loaded and stored into SSA values.
//!
//! ```text
//!   a: store 1, slot     b: store 2, slot
//!   join: x = load slot                      =>    join: x = phi [1, a], [2, b]
//! ```
//!
//! The start of a lifetime counts as a store of `undef`, since what the slot held may be poison.
//!
//! A slot costs its own accesses and the phis that are really read, not the function: the places
//! where a phi could stand are only noted, and each load finds its definition by binary search.

mod debug;
mod dominance;
mod promote;
mod slot;

use gyre_edit::{Edit, Editor};
use gyre_ir::{Function, Inst, Op};
use gyre_pass::{Context, FunctionPass, Statistic};
use smallvec::SmallVec;

use promote::Promoter;

const NAME: &str = "mem2reg";
static PROMOTED: Statistic = Statistic { pass: NAME, description: "Allocas promoted" };

/// The pass.
pub struct Mem2Reg;

impl FunctionPass for Mem2Reg {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        context.count(&PROMOTED, promote(editor));
    }
}

/// The slots of the entry block, in order.
pub fn slots(function: &Function) -> SmallVec<[Inst; 16]> {
    let mut slots = SmallVec::new();
    for inst in function.insts_and_records(function.entry()) {
        if matches!(function.op(inst), Op::Alloca { .. }) {
            slots.push(inst);
        }
    }
    slots
}

/// Promotes those of the [`slots`] that can be, and returns how many.
///
/// A slot whose address was held only in promoted slots is promoted too.
pub fn promote(editor: &mut Editor) -> usize {
    promote_slots(editor, slots(editor.function()))
}

/// [`promote`], for a caller that has the [`slots`] already.
pub fn promote_slots(editor: &mut Editor, mut allocas: SmallVec<[Inst; 16]>) -> usize {
    if allocas.is_empty() {
        return 0;
    }
    let (mut promoter, mut count) = (Promoter::default(), 0);
    allocas.reverse();
    while let Some(alloca) = allocas.pop() {
        let Some(ty) = slot::promotable_type(editor.function(), alloca) else { continue };
        for it in slot::slots_stored_in(editor.function(), alloca) {
            allocas.push(it);
        }
        promoter.promote(editor, alloca, ty);
        count += 1;
    }
    promoter.remove_placeholders(editor);
    promoter.remove_needless_phis(editor);
    count
}
