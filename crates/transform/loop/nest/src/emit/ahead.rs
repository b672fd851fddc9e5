//! Emits the head start of a triangular nest, at the top of the loop that stays.
//!
//! ```text
//!   header:  first of a whole block, and all guards pass?  --no-->  body: skipped = as before, or 0
//!            the common inner iterations, in vectors                  ...
//!            store the totals  ----------------------------------->  the inner loop starts at `skipped`
//! ```

use gyre_edit::{Edit, Editor, Scope};
use gyre_ir::hash::Map;
use gyre_ir::{
    Access, BinaryOp, Block, Constant, Edge, Flags, Function, Inst, Int, IntPredicate, Op, Type,
    Value,
};
use gyre_loop_vectorize::Combine;
use gyre_scev::Expr;

use super::registers::Shape;
use super::{Emitter, Values};
use crate::blueprint::Blueprint;
use crate::head_start::Triangle;

/// The blocks and values by which the original goes on.
struct Rest {
    /// What was the outer header, without its phis.
    body: Block,
    /// The number of the outer iteration, and its place in its block.
    number: Value,
    lane: Value,
    /// How many inner iterations have been run ahead for this one.
    skipped: Inst,
}

/// `test` says whether anything may run ahead.
pub(crate) fn run_ahead(
    editor: &mut Editor,
    blueprint: &Blueprint,
    triangle: &Triangle,
    invariants: &Map<Expr, Value>,
    test: Value,
) {
    let outer = blueprint.dimensions[0].canonical;
    let [zero, one] = [0, 1].map(|it| editor.constant(Constant::int(Int::new(64, it))));
    let number = editor.insert_induction_variable(outer.id, zero, one);
    let carried = editor.insert_phi(outer.header, Type::I64, |_| zero);
    let slot = editor.function().slot(outer.back_edge);
    editor.reshape(Scope::Loop(outer.id), |reshape| {
        let body = reshape.cut_after(last_phi(reshape.function(), outer.header), ".rest");
        let skipped = reshape.insert_phi(body, Type::I64, |_| unreachable!("it has no edges yet"));
        reshape.set_operand(carried, slot, skipped.value());
        let mut emitter = Emitter::new(reshape, blueprint, invariants, outer.header);
        emitter.at.print_before(body);
        emitter.shape = Shape::whole(blueprint.schedule);
        let spare = i64::from(emitter.shape.columns()) - 1;
        let lane = emitter.at.writer().binary_with(BinaryOp::And, number, spare);
        let rest = Rest { body, number, lane, skipped };
        let is_first = emitter.at.writer().compare_with(IntPredicate::Eq, lane, 0);
        emitter.go_on_if(is_first, &rest, carried.value());
        let common = emitter.common_iterations(triangle, &rest, test);
        emitter.approach(triangle, &rest);
        let arrays = emitter.run_common(triangle, common);
        emitter.at.terminate(Op::Jump, &[]);
        emitter.at.connect(body, &[common]);
        emitter.resume(triangle, &rest, &arrays);
    });
}

fn last_phi(function: &Function, block: Block) -> Inst {
    function.phis(block).last().expect("one has just been added")
}

impl Emitter<'_, '_, '_> {
    /// Goes on in a new block if `condition` holds, and else leaves for the original.
    fn go_on_if(&mut self, condition: Value, rest: &Rest, skipped: Value) {
        let next = self.at.new_block(rest.body);
        self.at.terminate(Op::Branch, &[condition]);
        self.at.connect(next, &[]);
        self.at.connect(rest.body, &[skipped]);
        self.at.block = next;
    }

    /// How many inner iterations all in this block have before their last. Goes on only if some.
    fn common_iterations(&mut self, triangle: &Triangle, rest: &Rest, test: Value) -> Value {
        let [start, step, last_outer] =
            [triangle.last.start, triangle.last.step, self.blueprint.dimensions[0].last]
                .map(|it| self.invariants[&it]);
        let (zero, spare) = (self.at.index(0), self.at.index((self.shape.columns() - 1).into()));
        let end = self.at.binary(BinaryOp::Add, rest.number, spare);
        let mut counts = [rest.number, end].map(|it| self.at.advance(start, step, it));
        if !triangle.is_growing {
            counts.reverse();
        }
        let mut writer = self.at.writer();
        let [least, most] = counts.map(|it| writer.resize(it, Type::I64));
        // If the two counts are in order, none between them has wrapped.
        let holds = [(zero, least), (least, most)]
            .map(|(low, high)| writer.compare(Op::ICmp(IntPredicate::Ult), low, high));
        let is_whole = writer.compare(Op::ICmp(IntPredicate::Ule), end, last_outer);
        let all = holds.into_iter().chain([is_whole]);
        let all = all.fold(test, |all, it| writer.binary(BinaryOp::And, all, it));
        self.go_on_if(all, rest, zero);
        least
    }

    /// Runs what leads to the inner loop for the whole block, as long as all pass each guard.
    fn approach(&mut self, triangle: &Triangle, rest: &Rest) {
        self.spread_counters(0, rest.number);
        for (insts, edge) in &triangle.approach {
            let is_header = edge.from == self.blueprint.dimensions[0].canonical.header;
            let block = if is_header { rest.body } else { edge.from };
            self.by_instruction(block, insts);
            let function = self.at.function();
            if let Some(&condition) = function.operands(function.terminator(block)).first() {
                let (passes, zero) = (self.all_are(condition, edge.index == 0), self.at.index(0));
                self.go_on_if(passes, rest, zero);
            }
        }
    }

    /// Whether a boolean has this outcome on all iterations in lockstep.
    fn all_are(&mut self, condition: Value, outcome: bool) -> Value {
        let parts = self.parts_of(condition);
        let mut writer = self.at.writer();
        let combine = Combine::Binary(if outcome { BinaryOp::And } else { BinaryOp::Or });
        let joined = writer.reduce(combine, Flags::empty(), &parts);
        if outcome { joined } else { writer.binary_with(BinaryOp::Xor, joined, -1) }
    }

    /// The first `count` inner iterations. Returns the array in which each total is left.
    fn run_common(&mut self, triangle: &Triangle, count: Value) -> Values {
        let (inner, zero, one) = (triangle.inner, self.at.index(0), self.at.index(1));
        let (before, header) = (self.at.block, self.new_block(inner.header, true));
        let counter = self.at.empty_phi(header, Type::I64);
        let entering = self.entering_edge(triangle);
        let mut inputs = self.phi_inputs(entering);
        inputs.push(zero);
        self.at.block = before;
        self.at.terminate(Op::Jump, &[]);
        self.at.connect(header, &inputs);
        self.at.block = header;
        self.instructions(inner.header);
        let (mut inputs, next) =
            (self.phi_inputs(inner.back_edge), self.at.binary(BinaryOp::Add, counter, one));
        inputs.push(next);
        let goes_on = self.at.writer().compare(Op::ICmp(IntPredicate::Ne), next, count);
        let after = self.at.new_block(inner.header);
        self.at.terminate(Op::Branch, &[goes_on]);
        self.at.connect(header, &inputs);
        self.at.connect(after, &[]);
        self.at.block = after;
        triangle.totals.iter().map(|it| self.spill(it.next)).collect()
    }

    /// The edge into the inner loop. It has changed if it came from the outer header.
    fn entering_edge(&self, triangle: &Triangle) -> Edge {
        let mut edges = self.at.function().edges_into(triangle.inner.header).iter().copied();
        edges.find(|&it| it != triangle.inner.back_edge).expect("the loop has a preheader")
    }

    /// Stores what `value` is on each iteration in lockstep in a new array.
    fn spill(&mut self, value: Value) -> Value {
        let element = self.at.function().ty(value);
        let array = self.new_array(value, self.shape.columns().into());
        let align = self.at.function().module().layout().and_then(|it| it.align(element));
        for (first_lane, vector) in self.vectors_of(value) {
            let (index, ty) = (self.at.index(first_lane.into()), self.at.function().ty(array));
            let address =
                self.at.add(Op::GetElementPtr(element), Flags::INBOUNDS, ty, &[array, index]);
            let store = Op::Store(Access { align, ..Access::default() });
            self.at.add(store, Flags::empty(), Type::VOID, &[vector, address]);
        }
        array
    }

    /// Makes the original inner loop start after the iterations that have been run ahead.
    fn resume(&mut self, triangle: &Triangle, rest: &Rest, arrays: &[Value]) {
        let (entering, skipped) = (self.entering_edge(triangle), rest.skipped.value());
        let slot = self.at.function().slot(entering);
        self.at.block = entering.from;
        for counter in &triangle.counters {
            let start = self.advance(counter, counter.start, skipped);
            self.at.reshape.set_operand(counter.phi, slot, start);
        }
        let has_skipped = self.at.writer().compare_with(IntPredicate::Ne, skipped, 0);
        let mut stores = Vec::new();
        for (total, &array) in triangle.totals.iter().zip(arrays) {
            let function = self.at.function();
            let (element, ty) = (function.ty(total.next), function.ty(array));
            let address =
                self.at.add(Op::GetElementPtr(element), Flags::INBOUNDS, ty, &[array, rest.lane]);
            let saved =
                self.at.add(Op::Load(Access::default()), Flags::empty(), element, &[address]);
            if let Some(store) = total.store {
                stores.push((store, saved));
            } else {
                let start = self.at.function().phi_input(total.current, entering);
                let start = self.at.writer().select(has_skipped, saved, start);
                self.at.reshape.set_operand(total.current, slot, start);
            }
        }
        if !stores.is_empty() {
            self.store_if(has_skipped, &stores);
        }
    }

    /// Ends the current block with copies of stores, of other values, which run only if `condition` holds.
    ///
    /// Where the overlap test has failed, the inner loop alone may touch the address of a total.
    fn store_if(&mut self, condition: Value, stores: &[(Inst, Value)]) {
        let (head, jump) = (self.at.block, self.at.function().terminator(self.at.block));
        let join = self.at.reshape.split_block(jump, ".resume");
        self.at.print_before(join);
        self.at.block = self.at.new_block(head);
        for &(store, value) in stores {
            let pointer = self.at.function().operands(store)[1];
            self.copy(store, &[value, pointer]);
        }
        self.at.terminate(Op::Jump, &[]);
        self.at.connect(join, &[]);
        self.at.reshape.branch_unless(head, condition, self.at.block);
        self.at.reshape.swap_successors(head);
    }
}
