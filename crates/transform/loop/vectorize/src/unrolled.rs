//! Undoes unrolling by hand, so that the copies become lanes.

use gyre_edit::{Edit, Editor, Expander};
use gyre_ir::{Inst, Position};
use gyre_loop_reroll::LoopReroll;
use gyre_pass::{Context, LoopPass};

use crate::body::Body;

const EXIT_VALUE_BUDGET: u32 = 24;
/// A larger body is seldom made of copies, and is costly to search for them.
const MOST_INSTS: usize = 120;

/// Whether the loop has changed, which it has if it could be rerolled.
pub(crate) fn reroll(editor: &mut Editor, body: &Body, context: &mut Context) -> bool {
    let before = editor.revision();
    if body.blocks.len() == 1 && editor.function().insts(body.header).nth(MOST_INSTS).is_none() {
        compute_counters_afterwards(editor, body);
        LoopReroll.run(editor, body.id, context);
    }
    editor.revision() != before
}

/// The loop for the last few elements starts from this one's counter, which rerolling would remove.
fn compute_counters_afterwards(editor: &mut Editor, body: &Body) {
    let function = editor.function();
    let Some(edge) = editor.view(body.id).exit_edges().next() else { return };
    let exit = function.target(edge);
    let (phis, first): (Vec<Inst>, _) =
        (function.phis(exit).collect(), function.first_non_phi(exit));
    for phi in phis {
        let mut scev = editor.scev();
        let &[value] = scev.function.operands(phi) else { return };
        let Some(expr) = scev.value_at_exit(body.id, value, edge) else { continue };
        let mut expander = Expander::new(&mut scev, Position::Before(first), EXIT_VALUE_BUDGET);
        expander.rely_on(expander.scev.function.terminator(body.latch));
        if let Ok(part) = expander.replacement(value, expr, body.id) {
            let recipe = expander.finish();
            let [replacement] = editor.expand(&recipe, [&part]);
            editor.replace(phi, replacement);
            editor.erase_if_dead(value);
        }
    }
}
