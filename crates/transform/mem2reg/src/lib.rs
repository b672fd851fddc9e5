//! `mem2reg`: turns stack slots that are only loaded and stored into SSA values.
//!
//! ```text
//!   a: store 1, slot     b: store 2, slot
//!   join: x = load slot                      =>    join: x = phi [1, a], [2, b]
//! ```
//!
//! A slot costs its own accesses and the phis that are really read, not the function: the places
//! where a phi could stand are only noted, and each load finds its definition by binary search.

mod debug;
mod dominance;
mod promote;
mod slot;

use gyre_edit::{Edit, Editor};
use gyre_ir::{Inst, Op};
use gyre_pass::{Context, Counter, FunctionPass};

use promote::Promoter;

const NAME: &str = "mem2reg";
static PROMOTED: Counter = Counter { pass: NAME, description: "Allocas promoted" };

/// The pass.
pub struct Mem2Reg;

impl FunctionPass for Mem2Reg {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let function = editor.function();
        let is_alloca = |&inst: &Inst| matches!(function.op(inst), Op::Alloca { .. });
        let allocas = function.insts(function.entry()).filter(is_alloca).collect();
        context.count(&PROMOTED, promote(editor, allocas));
    }
}

/// Promotes those of `allocas` that can be, and returns how many. They are in the entry block.
///
/// A slot whose address was held only in promoted slots is promoted too.
pub fn promote(editor: &mut Editor, mut allocas: Vec<Inst>) -> usize {
    let mut promoter = None;
    let mut count = 0;
    allocas.reverse();
    while let Some(alloca) = allocas.pop() {
        let Some(ty) = slot::promotable_type(editor.function(), alloca) else { continue };
        allocas.extend(slot::slots_stored_in(editor.function(), alloca));
        promoter.get_or_insert_with(|| Promoter::new(editor)).promote(editor, alloca, ty);
        count += 1;
    }
    if let Some(promoter) = promoter {
        promoter.remove_needless_phis(editor);
    }
    count
}
