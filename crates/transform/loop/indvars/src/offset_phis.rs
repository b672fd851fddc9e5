//! Replaces a phi that is always a constant away from another.
//!
//! ```text
//!   i = phi [0], [next]                  i = phi [0], [next]
//!   j = phi [2], [next + 2]      =>      j = i + 2
//! ```
//!
//! Rotating `while i + 2 < n` leaves such a pair. If the step depends on data, nothing else relates
//! the two.

use gyre_edit::{Edit, Editor};
use gyre_ir::{BinaryOp, Flags, Function, Inst, Op, Value};
use gyre_loopinfo::CanonicalLoop;

/// How many uses of a next value are searched for its phi.
const MOST_USERS: usize = 8;

/// Returns how many phis went.
pub(crate) fn run(editor: &mut Editor, canonical: CanonicalLoop) -> usize {
    let (mut next, mut count) = (editor.function().phis(canonical.header).next(), 0);
    while let Some(phi) = next {
        let function = editor.function();
        next = function.next_inst(phi).filter(|&it| function.is_phi(it));
        let Some((base, offset)) = base_of(function, canonical, phi) else { continue };
        let Some(at) = function.insertion_point(canonical.header) else { break };
        let (ty, name) = (function.ty(offset), function.name(phi.value()));
        let operands = [base.value(), offset];
        let sum = editor.insert(at, Op::Binary(BinaryOp::Add), Flags::empty(), ty, &operands);
        editor.name_after(sum.value(), name, "");
        editor.replace(phi, sum.value());
        count += 1;
    }
    count
}

/// The header phi whose inputs each become those of `phi` by adding one constant, and that constant.
fn base_of(function: &Function, canonical: CanonicalLoop, phi: Inst) -> Option<(Inst, Value)> {
    let CanonicalLoop { header, entering, back_edge, .. } = canonical;
    let add = Op::Binary(BinaryOp::Add);
    let (op, &[next, offset]) = function.as_op(function.phi_input(phi, back_edge))? else {
        return None;
    };
    let amount = function.as_int(offset).filter(|_| op == add && next != phi.value())?;
    let start = function.phi_input(phi, entering);
    let starts_behind = |base: Value| match (function.as_int(base), function.as_int(start)) {
        (Some(base), Some(start)) => base.add(amount) == *start,
        _ => function.as_op(start) == Some((add, &[base, offset])),
    };
    let base = function.users(next).take(MOST_USERS).find(|&it| {
        it != phi
            && function.is_phi(it)
            && function.block_of(it) == header
            && function.phi_input(it, back_edge) == next
            && starts_behind(function.phi_input(it, entering))
    });
    Some((base?, offset))
}
