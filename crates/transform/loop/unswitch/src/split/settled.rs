//! Chooses a default before the loop, if the loop only ever chooses it again.
//!
//! ```text
//!   loop: old = phi [start, preheader], [new, latch]           new = select (start < 0), default, start
//!         new = select (old < 0), default, old           =>    loop: ...
//! ```
//!
//! Once `new` is the default, both arms are. Until then it is `start`, and the test is the same.

use gyre_edit::{Edit, Editor};
use gyre_ir::{Inst, Op, Position, Value};
use gyre_loopinfo::LoopView;
use smallvec::SmallVec;

pub(super) struct Plan {
    phi: Inst,
    start: Value,
    test: Inst,
    select: Inst,
    /// The end of the preheader.
    before: Inst,
}

pub(super) fn plan(view: LoopView) -> Option<Plan> {
    let (function, canonical) = (view.function, view.canonical()?);
    function.phis(canonical.header).find_map(|phi| {
        let select = function.as_inst(function.phi_input(phi, canonical.back_edge))?;
        let (Op::Select, &[test, yes, no]) = function.as_op(select.value())? else { return None };
        let (Op::ICmp(_) | Op::FCmp(_), compared) = function.as_op(test)? else { return None };
        let is_fixed = |&it: &Value| it == phi.value() || view.is_invariant(it);
        let chooses = (yes == phi.value()) != (no == phi.value()) && [yes, no].iter().all(is_fixed);
        (chooses && compared.iter().all(is_fixed) && function.flags(select).is_empty()).then_some(
            Plan {
                phi,
                start: function.phi_input(phi, canonical.entering),
                test: function.as_inst(test)?,
                select,
                before: function.terminator(canonical.preheader),
            },
        )
    })
}

pub(super) fn apply(editor: &mut Editor, plan: &Plan) {
    let at = Position::Before(plan.before);
    let at_start = |editor: &Editor, inst| -> SmallVec<[Value; 3]> {
        let operands = editor.function().operands(inst).iter();
        operands.map(|&it| if it == plan.phi.value() { plan.start } else { it }).collect()
    };
    let test = editor.insert_copy(at, plan.test, &at_start(editor, plan.test));
    let mut operands = at_start(editor, plan.select);
    operands[0] = test.value();
    let chosen = editor.insert_copy(at, plan.select, &operands).value();
    editor.name_after(chosen, editor.function().name(plan.select.value()), "");
    editor.replace(plan.select, chosen);
    editor.erase_if_dead(plan.test.value());
    editor.erase_if_dead(plan.phi.value());
}
