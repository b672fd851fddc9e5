//! Recognizes the scalar loops that a programmer puts around a loop of vectors.
//!
//! ```text
//!   for (i = 0;     i < first; i++)       the head, up to an aligned address
//!   for (i = first; i < last;  i += 4)    the loop of vectors
//!   for (i = last;  i < n;     i++)       the tail
//! ```
//!
//! The head and the tail run less often than a vector has lanes, so no copy of them would pay. That
//! is seldom provable, and this is a guess which may only decide what is worth doing.

use gyre_ir::{Block, Function, Inst, Op, Value};
use gyre_loopinfo::LoopView;

/// How many users of a bound, inputs of a phi and instructions of a neighbour are looked at.
const MOST_USERS: usize = 16;
const MOST_INSTS: usize = 64;

/// Whether a loop ends where a loop of vectors in the source starts, or starts where one ends.
pub fn is_leftover(view: LoopView) -> bool {
    let function = view.function;
    let (Some(entry), Some(latch)) = (view.preheader_edge(), view.latch()) else { return false };
    let is_used_by_vectors = |value: Value, is_kind: fn(Op) -> bool| {
        function.as_constant(value).is_none()
            && (function.users(value).take(MOST_USERS))
                .any(|it| is_kind(function.op(it)) && is_vector_loop(view, function.block_of(it)))
    };
    let mut starts = function.phis(view.header()).map(|phi| function.phi_input(phi, entry));
    let is_tail = starts.any(|start| {
        is_used_by_vectors(start, |op| matches!(op, Op::ICmp(_))) || comes_from_vectors(view, start)
    });
    let mut bounds = compared(function, latch).iter().filter(|&&it| view.is_invariant(it));
    (is_tail || bounds.any(|&bound| is_used_by_vectors(bound, |op| op == Op::Phi)))
        && !has_vectors(view)
}

/// The operands of the comparison that `block` branches on.
fn compared<'f>(function: &'f Function, block: Block) -> &'f [Value] {
    let condition = function.operands(function.terminator(block)).first();
    match condition.and_then(|&it| function.as_op(it)) {
        Some((Op::ICmp(_), operands)) => operands,
        _ => &[],
    }
}

/// Whether `start` is a phi that merges the exit of a loop of vectors with a way around that loop.
fn comes_from_vectors(view: LoopView, start: Value) -> bool {
    let function = view.function;
    let merged = match function.as_op(start) {
        Some((Op::Cast(_), &[source])) => source,
        _ => start,
    };
    let Some(phi) = function.as_inst(merged).filter(|&it| function.op(it) == Op::Phi) else {
        return false;
    };
    function.predecessors(function.block_of(phi)).take(MOST_USERS).any(|from| {
        let exiting = function.predecessors(from).next();
        is_vector_loop(view, from) || exiting.is_some_and(|it| is_vector_loop(view, it))
    })
}

/// Whether `block` is in a sibling of the loop that has vectors, and not from the vectorizer.
fn is_vector_loop(view: LoopView, block: Block) -> bool {
    let loops = view.forest;
    loops.loop_of(block).is_some_and(|id| {
        let other = loops.view(view.function, id);
        id != view.id
            && loops.parent(id) == loops.parent(view.id)
            && has_vectors(other)
            && other.property("llvm.loop.isvectorized").is_none()
    })
}

fn has_vectors(view: LoopView) -> bool {
    let function = view.function;
    let is_vector = |inst: Inst| function.types().is_vector(function.ty(inst.value()));
    view.insts().take(MOST_INSTS).any(is_vector)
}
