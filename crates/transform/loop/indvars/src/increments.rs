//! Gives a plain increment to an induction variable whose step is only constant on the back edge.
//!
//! ```text
//!   next = select (i < n), i + 1, i          =>      i = phi [start], [i + 1]
//!   br (i < n), loop, exit
//! ```
//!
//! That is how Rust steps an inclusive range. Once the exit test has been rewritten, nothing would
//! show that the select always takes its first arm.

use gyre_edit::{Edit, Editor};
use gyre_ir::{BinaryOp, Constant, Flags, Inst, Int, Op, Position, Value};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::Scev;
use smallvec::SmallVec;

/// Returns how many induction variables got one.
pub(crate) fn run(editor: &mut Editor, canonical: CanonicalLoop) -> usize {
    let scev = &mut editor.scev();
    let phis = scev.function.phis(canonical.header);
    let plans: Vec<(Inst, Int)> =
        phis.filter_map(|phi| Some((phi, hidden_step(scev, canonical, phi)?))).collect();
    for (phi, step) in &plans {
        let step = editor.constant(Constant::int(step.clone()));
        let old = set_step(editor, canonical, *phi, step, Flags::empty());
        editor.erase_if_dead(old);
    }
    plans.len()
}

/// Makes a header phi gain `step` at the latch, on every back edge. Returns what it became before.
pub(crate) fn set_step(
    editor: &mut Editor,
    canonical: CanonicalLoop,
    phi: Inst,
    step: Value,
    flags: Flags,
) -> Value {
    let (function, view) = (editor.function(), editor.view(canonical.id));
    let (old, ty) = (function.phi_input(phi, canonical.back_edge), function.ty(phi.value()));
    let slots: SmallVec<[usize; 2]> = view.back_edges().map(|edge| function.slot(edge)).collect();
    let end = Position::Before(function.terminator(canonical.latch));
    let next =
        editor.insert(end, Op::Binary(BinaryOp::Add), flags, ty, &[phi.value(), step]).value();
    editor.name_after(next, editor.function().name(phi.value()), ".next");
    for slot in slots {
        editor.set_operand(phi, slot, next);
    }
    old
}

/// The constant step of an integer phi whose next value is chosen, or adds what is not invariant.
fn hidden_step(scev: &mut Scev, canonical: CanonicalLoop, phi: Inst) -> Option<Int> {
    let (function, view) = (scev.function, scev.view(canonical.id));
    let is_hidden = match function.as_op(function.phi_input(phi, canonical.back_edge))? {
        (Op::Select | Op::Phi, _) => true,
        (Op::Binary(BinaryOp::Add | BinaryOp::Sub), &[base, amount]) => {
            let is_chosen = |value| {
                matches!(function.as_op(value), Some((Op::Select | Op::Phi | Op::Cast(_), _)))
            };
            [base, amount]
                .into_iter()
                .any(|it| it != phi.value() && !view.is_invariant(it) && is_chosen(it))
        }
        _ => false,
    };
    if !is_hidden || !function.ty(phi.value()).is_int() {
        return None;
    }
    let step = scev.induction_variable(phi)?.step;
    scev.as_constant(step).filter(|it| !it.is_zero()).cloned()
}
