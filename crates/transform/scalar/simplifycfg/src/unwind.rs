//! Turns an `invoke` into a `call` if it cannot unwind, or if its landing pad would do nothing.

use gyre_edit::Edit;
use gyre_ir::{Attribute, Block, Edge, Function, Inst, Op, Value};
use gyre_pass::Statistic;

use crate::NAME;
use crate::sweep::Sweeper;
use crate::unreachable::is_unreachable;
use crate::values::translate;

static CALLED: Statistic = Statistic { pass: NAME, description: "Invokes turned into calls" };

/// A longer block is taken to do something.
const MOST_INSTS: usize = 32;

impl Sweeper<'_, '_, '_> {
    pub(crate) fn simplify_invoke(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let call = function.as_call(function.terminator(block)).expect("an `invoke` is a call");
        let &[normal, pad] = function.successors(block) else { return false };
        // A funclet may also catch what the hardware raises.
        let is_landing_pad =
            matches!(function.op(function.first_non_phi(pad)), Op::LandingPad { .. });
        if is_landing_pad && (call.has(Attribute::NoUnwind) || is_needless(function, pad)) {
            self.work.released.push(pad);
            self.work.rescan(block);
            self.edit.invoke_to_call(block);
            self.context.count(&CALLED, 1);
            return true;
        } else if !call.has(Attribute::NoReturn) || is_unreachable(function, normal) {
            return false;
        }
        let dead_end = self.new_block(block, ".noreturn", None);
        self.edit.redirect(Edge::new(block, 0), dead_end, |_, _| unreachable!("it has no phis"));
        self.work.released.push(normal);
        true
    }

    /// Queues the invokes whose landing pad `block` is, if they no longer need it.
    pub(crate) fn revisit_invokes(&mut self, block: Block) {
        let function = self.edit.function();
        if matches!(function.op(function.first_non_phi(block)), Op::LandingPad { .. })
            && is_needless(function, block)
        {
            for source in function.predecessors(block) {
                self.work.queue(source);
            }
        }
    }
}

/// Whether the landing pad of `block` leads straight to `unreachable`, or only resumes.
fn is_needless(function: &Function, block: Block) -> bool {
    let pad = function.first_non_phi(block);
    let (last, edge) = match function.op(function.terminator(block)) {
        Op::Unreachable => return does_nothing(function, block),
        Op::Resume => (block, None),
        Op::Jump => (function.successors(block)[0], Some(Edge::new(block, 0))),
        _ => return false,
    };
    let end = function.terminator(last);
    // A pad with clauses stops the search for a handler, even if it then resumes.
    function.op(end) == Op::Resume
        && function.operands(pad).is_empty()
        && does_nothing(function, block)
        && does_nothing(function, last)
        && is_exception_of(function, function.operands(end)[0], pad, edge)
}

fn does_nothing(function: &Function, block: Block) -> bool {
    function.insts(block).enumerate().all(|(count, inst)| {
        let op = function.op(inst);
        count < MOST_INSTS
            && (op.is_pad()
                || op.is_terminator()
                || function.is_removable(inst)
                || function.is_lifetime_marker(inst))
    })
}

/// Whether `value`, after `edge`, is the result of `pad` or that taken apart and put together again.
fn is_exception_of(function: &Function, value: Value, pad: Inst, edge: Option<Edge>) -> bool {
    let along = |value| edge.map_or(value, |edge| translate(function, value, edge));
    let mut rest = along(value);
    if rest == pad.value() {
        return true;
    }
    let mut has_member = [false; 2];
    for _ in 0..has_member.len() {
        let Some((Op::InsertValue(path), &[whole, member])) = function.as_op(rest) else {
            return false;
        };
        let (&[index @ (0 | 1)], original) = (function.module().indices(path), [pad.value()])
        else {
            return false;
        };
        has_member[index as usize] =
            function.as_op(along(member)) == Some((Op::ExtractValue(path), &original));
        rest = along(whole);
    }
    has_member == [true; 2] && function.types().member_count(function.ty(value)) == Some(2)
}
