//! Turns a nest inside out, if its inner loop only refills a cursor that its outer loop steps.
//!
//! ```text
//!   outer: loop {                              loop {
//!     while at == end { at, end = refill }       while at == end { at, end = refill }
//!     use at;  at += 1                     =>    do { use at;  at += 1 } while at != end
//!   }                                          }
//! ```
//!
//! The back edge gets its own copy of the blocks from the header to the body. That closes a cycle
//! which the body dominates, and whose ways out lead into the refilling loop.

use gyre_cleanup::simplify_insts;
use gyre_cost::{Cost, Summary};
use gyre_edit::{CopyEntry, CopyPlan, Edit, Editor, Scope};
use gyre_ir::{BinaryOp, Block, Edge, Function, Inst, MdKind, Op, Value};
use gyre_jump_threading::Repair;
use gyre_loopinfo::{CanonicalLoop, Loop, LoopView};
use smallvec::SmallVec;

use crate::only_way_on;

/// How many blocks may lead from the header to the inner loop, and from there to the body.
const MOST_BLOCKS: usize = 4;
/// How many phis and junctions are looked through.
const MOST_DEPTH: u32 = 4;

pub(super) struct Plan {
    back_edge: Edge,
    pub(super) inner: Loop,
    body: Block,
    /// From the outer header to the block that leaves the inner loop for the body.
    way: SmallVec<[Block; 8]>,
}

impl Plan {
    pub(super) fn size(&self, function: &Function) -> Cost {
        Summary::of(function, self.way.iter().copied()).size()
    }
}

pub(super) fn plan(editor: &Editor, outer: CanonicalLoop) -> Option<Plan> {
    let (function, view, tree) = (editor.function(), editor.view(outer.id), editor.dominators());
    let mut way = SmallVec::from_slice(&[outer.header]);
    let inner = loop {
        let next = only_way_on(view, *way.last()?).filter(|_| way.len() <= MOST_BLOCKS)?;
        way.push(next);
        match view.forest.headed_by(next) {
            Some(inner) if inner != outer.id => break editor.view(inner).canonical()?,
            Some(_) => return None,
            None => {}
        }
    };
    let (inner_view, first_test) = (editor.view(inner.id), way.len() - 1);
    let body = loop {
        let successors = function.successors(*way.last()?).iter().copied();
        let mut onward = successors
            .filter(|&it| tree.dominates(it, outer.latch) && function.edges_into(it).len() == 1);
        let next = onward.next().filter(|_| way.len() <= 2 * MOST_BLOCKS)?;
        if !inner_view.contains(next) {
            break next;
        }
        way.push(next);
    };
    let is_plain = |&block: &Block| {
        block != inner.latch
            && matches!(function.op(function.terminator(block)), Op::Jump | Op::Branch)
    };
    let cursor = Cursor { function, outer, inner, outer_view: view };
    let tests_cursor = |&block: &Block| {
        function
            .operands(function.terminator(block))
            .first()
            .is_some_and(|&it| cursor.is_tested_by(it, MOST_DEPTH))
    };
    let fits = view.back_edges().count() == 1
        && way.iter().all(is_plain)
        && way[first_test..].iter().any(tests_cursor);
    fits.then_some(Plan { back_edge: outer.back_edge, inner: inner.id, body, way })
}

/// Questions about the phis of the inner header, on the way round the outer loop.
struct Cursor<'a> {
    function: &'a Function<'a>,
    outer: CanonicalLoop,
    inner: CanonicalLoop,
    outer_view: LoopView<'a>,
}

impl Cursor<'_> {
    /// Whether part of `condition` compares a value that the outer loop steps, and the inner one
    /// replaces, with one that the outer loop leaves alone.
    fn is_tested_by(&self, condition: Value, depth: u32) -> bool {
        match self.function.as_op(condition) {
            Some((Op::ICmp(_), &[left, right])) => {
                self.is_cursor(left) && self.is_bound(right)
                    || self.is_cursor(right) && self.is_bound(left)
            }
            Some((Op::Select | Op::Binary(_), parts)) => {
                depth > 0 && parts.iter().any(|&it| self.is_tested_by(it, depth - 1))
            }
            _ => false,
        }
    }

    fn is_cursor(&self, value: Value) -> bool {
        self.inner_phi(value).is_some_and(|phi| {
            let refilled = self.function.phi_input(phi, self.inner.back_edge);
            self.round_outer_loop(phi).is_some_and(|it| self.is_step(it, value))
                && !self.is_step(refilled, value)
        })
    }

    fn is_bound(&self, value: Value) -> bool {
        let is_carried =
            |phi| self.round_outer_loop(phi).is_some_and(|it| self.unclosed(it) == value);
        self.outer_view.is_invariant(value) || self.inner_phi(value).is_some_and(is_carried)
    }

    fn is_step(&self, value: Value, from: Value) -> bool {
        matches!(self.function.as_op(value), Some((Op::GetElementPtr(_) | Op::Binary(BinaryOp::Add), &[base, step]))
            if self.unclosed(base) == from && self.function.as_int(step).is_some())
    }

    fn inner_phi(&self, value: Value) -> Option<Inst> {
        let function = self.function;
        function
            .as_inst(value)
            .filter(|&it| function.is_phi(it) && function.block_of(it) == self.inner.header)
    }

    /// What the outer loop's back edge brings to a phi of the inner header.
    fn round_outer_loop(&self, phi: Inst) -> Option<Value> {
        let function = self.function;
        let carrier = function.as_inst(function.phi_input(phi, self.inner.entering))?;
        let is_state = function.is_phi(carrier) && function.block_of(carrier) == self.outer.header;
        is_state.then(|| function.phi_input(carrier, self.outer.back_edge))
    }

    /// `value`, or what it stands for if it is an LCSSA phi.
    fn unclosed(&self, value: Value) -> Value {
        match self.function.as_op(value) {
            Some((Op::Phi, &[input])) => input,
            _ => value,
        }
    }
}

/// Returns the headers of the two loops.
pub(super) fn apply(editor: &mut Editor, id: Loop, plan: &Plan) -> [Block; 2] {
    let headers = [editor.loops().header(plan.inner), plan.body];
    let latches: SmallVec<[Edge; 2]> =
        editor.view(plan.inner).back_edges().chain([plan.back_edge]).collect();
    let changed = editor.reshape(Scope::Loop(id), |edit| {
        for edge in latches {
            edit.set_attachment(edit.function().terminator(edge.from), MdKind::Loop, None);
        }
        let repair = Repair::before_copying(edit.function(), &plan.way);
        let copies = edit.copy_blocks(CopyPlan {
            blocks: &plan.way,
            entry: CopyEntry::Along(plan.back_edge),
            known_edge: &|_| None,
            suffix: ".step",
            before: edit.function().next_block(plan.back_edge.from),
        });
        edit.enter_copy(plan.back_edge, &copies);
        repair.finish(edit, [copies]).changed
    });
    let function = editor.function();
    let phis =
        plan.way.iter().filter(|&&it| function.has_block(it)).flat_map(|&it| function.phis(it));
    simplify_insts(editor, phis.chain(changed).collect());
    headers
}
