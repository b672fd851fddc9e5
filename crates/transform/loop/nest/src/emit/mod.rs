//! Emits a nest from its blueprint.
//!
//! Each dimension becomes loops over a new counter. Inside them, the control flow of the original is
//! copied as the first of the iterations in lockstep runs it. `registers` or `strips` adds what
//! each of those iterations computes.

mod ahead;
mod cursor;
mod packs;
mod registers;
mod strips;

use gyre_edit::{Edit, Reshape};
use gyre_ir::hash::Map;
use gyre_ir::{BinaryOp, Block, Edge, Inst, MdKind, Op, Position, Value};
use gyre_scev::Expr;
use smallvec::SmallVec;

pub(crate) use ahead::run_ahead;
pub(crate) use cursor::Cursor;
use packs::Rows;
use registers::Shape;
use strips::Strip;

use crate::blueprint::Blueprint;
use crate::model::{Counter, Dimension};
use crate::schedule::Schedule;

type Values = SmallVec<[Value; 8]>;

pub(crate) struct Emitter<'a, 'e, 'm> {
    pub(crate) at: Cursor<'a, 'e, 'm>,
    blueprint: &'a Blueprint,
    invariants: &'a Map<Expr, Value>,
    /// What each value is on the first of the iterations in lockstep.
    first: Map<Value, Value>,
    /// What each value is on each of them, laid out by `shape`.
    each: Map<Value, Values>,
    shape: Shape,
    strip: Option<Strip>,
    /// The iterations of the second dimension that the current tile holds.
    tile: Option<[Value; 2]>,
    /// The number of the second dimension's first iteration in lockstep.
    inner_iteration: Option<Value>,
    /// The packed operands of the current tile.
    rows: Vec<Rows<'a>>,
}

impl<'a, 'e, 'm> Emitter<'a, 'e, 'm> {
    pub(crate) fn new(
        reshape: &'a mut Reshape<'e, 'm>,
        blueprint: &'a Blueprint,
        invariants: &'a Map<Expr, Value>,
        start: Block,
    ) -> Self {
        let at = Cursor::new(reshape, start, blueprint.dimensions[0].canonical.header);
        let (first, each, shape, strip, tile, inner_iteration, rows) = Default::default();
        Self { at, blueprint, invariants, first, each, shape, strip, tile, inner_iteration, rows }
    }

    /// Emits the whole nest, and returns the block in which it ends.
    pub(crate) fn nest(mut self) -> Block {
        match (self.blueprint.schedule, self.blueprint.tile) {
            (Schedule::Interchanged, _) => self.strips(),
            (_, Some(size)) => match &self.blueprint.packing {
                Some(packing) => self.packed_tiles(packing, self.invariants[&size]),
                None => self.tiles(self.invariants[&size], |_, _| {}),
            },
            (_, None) => self.dimension(0),
        }
        self.at.block
    }

    /// Runs the nest for `size` iterations of the second dimension at a time, each after `prepare`.
    fn tiles(&mut self, size: Value, prepare: impl FnOnce(&mut Self, [Value; 2])) {
        let [start, end] = self.whole_range(1);
        self.in_pieces(start, end, size, |this, from, to| {
            prepare(this, [from, to]);
            this.tile = Some([from, to]);
            this.dimension(0);
        });
    }

    /// The first iteration of a dimension, and the one after its last.
    pub(crate) fn whole_range(&mut self, index: usize) -> [Value; 2] {
        let (last, one) =
            (self.invariants[&self.blueprint.dimensions[index].last], self.at.index(1));
        [self.at.index(0), self.at.binary(BinaryOp::Add, last, one)]
    }

    /// A loop from `start` in steps of `step`, for as long as it is below `end`. It runs at least once.
    ///
    /// Returns the counter after the last step.
    pub(crate) fn counted(
        &mut self,
        start: Value,
        end: Value,
        step: Value,
        body: impl FnOnce(&mut Self, Value),
    ) -> Value {
        let counter = self.at.open_loop(start);
        body(self, counter.value());
        self.at.close_loop(counter, step, end)
    }

    /// Cuts a range that is not empty into pieces of at most `size`.
    fn in_pieces(
        &mut self,
        start: Value,
        end: Value,
        size: Value,
        body: impl FnOnce(&mut Self, Value, Value),
    ) {
        self.counted(start, end, size, |this, from| {
            let full = this.at.binary(BinaryOp::Add, from, size);
            let to = this.at.lesser(full, end);
            body(this, from, to);
        });
    }

    /// The loops of one dimension: whole blocks of iterations, and then narrower ones for the rest.
    fn dimension(&mut self, index: usize) {
        let [mut next, end] =
            self.tile.filter(|_| index == 1).unwrap_or_else(|| self.whole_range(index));
        let around = self.shape;
        for (width, shape) in around.narrowing(self.blueprint.schedule, index) {
            let [step, spare] = [width, width - 1].map(|it| self.at.index(it.into()));
            let limit = self.at.binary(BinaryOp::Sub, end, spare);
            let skip = self.at.open_guard(next, limit);
            let after = self.counted(next, limit, step, |this, counter| {
                this.shape = shape;
                this.inner_iteration = (index == 1).then_some(counter);
                this.start_iteration(index, counter);
                this.spread_counters(index, counter);
                this.body(index);
            });
            next = self.at.close_guard(skip, next, after);
        }
        self.shape = around;
    }

    /// Gives the counters of a dimension their values on an iteration.
    pub(crate) fn start_iteration(&mut self, index: usize, number: Value) {
        for counter in &self.blueprint.dimensions[index].counters {
            if self.blueprint.demand.first.contains(&counter.phi.value()) {
                let value = self.advance(counter, self.first(counter.start), number);
                self.first.insert(counter.phi.value(), value);
            }
        }
    }

    fn advance(&mut self, counter: &Counter, start: Value, steps: Value) -> Value {
        self.at.advance(start, self.invariants[&counter.step], steps)
    }

    fn first(&self, value: Value) -> Value {
        self.first.get(&value).copied().unwrap_or(value)
    }

    /// Copies one iteration of a dimension, without the branch that ends it.
    pub(crate) fn body(&mut self, index: usize) {
        let (dimension, inner) =
            (&self.blueprint.dimensions[index], self.blueprint.dimensions.get(index + 1));
        let inner = inner.filter(|it| dimension.blocks.contains(&it.canonical.header));
        let mut copies = Map::default();
        for &block in &dimension.blocks {
            let nested = inner.filter(|it| it.blocks.contains(&block));
            if block == dimension.canonical.header {
                self.instructions(block);
            } else if nested.is_none_or(|it| it.canonical.header == block) {
                self.at.enter(copies[&block]);
                match nested {
                    Some(_) => self.dimension(index + 1),
                    None => self.instructions(block),
                }
            }
            match nested {
                Some(nested) if nested.canonical.header == block => {
                    self.leave(&[nested.exit], None, inner, &mut copies)
                }
                None if block != dimension.canonical.latch => {
                    let function = self.at.function();
                    let edges: SmallVec<[Edge; 2]> = function.edges_from(block).collect();
                    let condition = function.operands(function.terminator(block)).first().copied();
                    self.leave(&edges, condition, inner, &mut copies);
                }
                _ => {}
            }
        }
    }

    fn instructions(&mut self, block: Block) {
        let function = self.at.function();
        let insts: Vec<Inst> = function
            .insts(block)
            .filter(|&it| !function.is_phi(it) && !function.op(it).is_terminator())
            .collect();
        if !self.blueprint.schedule.keeps_blocks_whole() {
            return self.by_instruction(block, &insts);
        }
        for &inst in &insts {
            self.copy_for_first(inst);
        }
        match self.strip {
            Some(_) => self.over_strip(&insts),
            None => self.by_iteration(&insts),
        }
    }

    fn copy_for_first(&mut self, inst: Inst) {
        if self.blueprint.demand.first.contains(&inst.value()) {
            let operands: Values =
                self.at.function().operands(inst).iter().map(|&it| self.first(it)).collect();
            let copy = self.copy(inst, &operands);
            self.first.insert(inst.value(), copy);
        }
    }

    /// Adds a copy of `inst`, without what is promised only of its old place in its loops.
    fn copy(&mut self, inst: Inst, operands: &[Value]) -> Value {
        let copy = self.at.reshape.insert_copy(self.at.position(), inst, operands);
        let keeps_scopes = !self.blueprint.declares_scopes;
        self.at.reshape.retain_attachments(copy, |kind| match kind {
            MdKind::AliasScope | MdKind::NoAlias => keeps_scopes,
            kind => {
                matches!(kind, MdKind::Tbaa | MdKind::Range | MdKind::NoUndef | MdKind::NonNull)
            }
        });
        copy.value()
    }

    /// Ends the current block with copies of `edges`.
    fn leave(
        &mut self,
        edges: &[Edge],
        condition: Option<Value>,
        inner: Option<&Dimension>,
        copies: &mut Map<Block, Block>,
    ) {
        let (from, op) = (self.at.block, if condition.is_some() { Op::Branch } else { Op::Jump });
        let condition = condition.map(|it| self.first(it));
        self.at.terminate(op, condition.as_slice());
        for &edge in edges {
            let target = self.at.function().target(edge);
            let has_phis = inner.is_none_or(|it| it.canonical.header != target);
            let copy = *copies.entry(target).or_insert_with(|| self.new_block(target, has_phis));
            self.at.block = from;
            let inputs = if has_phis { self.phi_inputs(edge) } else { Values::new() };
            self.at.connect(copy, &inputs);
        }
    }

    /// What the copy of an edge brings to the phis of [`Self::new_block`].
    fn phi_inputs(&mut self, edge: Edge) -> Values {
        self.move_strips(edge);
        let function = self.at.function();
        let shared = self.shared_phis(function.target(edge)).into_iter();
        let mut inputs = shared.map(|phi| self.first(function.phi_input(phi, edge))).collect();
        self.spread_inputs(edge, &mut inputs);
        self.cursor_inputs(edge, &mut inputs);
        inputs
    }

    fn shared_phis(&self, block: Block) -> Vec<Inst> {
        self.at
            .function()
            .phis(block)
            .filter(|it| self.blueprint.demand.first.contains(&it.value()))
            .collect()
    }

    /// The copy of a block, with its phis and no edges yet.
    fn new_block(&mut self, original: Block, has_phis: bool) -> Block {
        let block = self.at.new_block(original);
        if has_phis {
            for phi in self.shared_phis(original) {
                let copy = self.at.empty_phi(block, self.at.function().ty(phi.value()));
                self.first.insert(phi.value(), copy);
            }
            self.spread_phis(original, block);
            self.cursor_phis(original, block);
        }
        block
    }

    /// The address of `access` so many iterations of each dimension after the first.
    fn address(&mut self, access: Inst, steps: [Value; 2]) -> Value {
        let pointer = *self.at.function().operands(access).last().expect("it has an address");
        let mut address = self.packed_address(access).unwrap_or_else(|| self.first(pointer));
        for (stride, steps) in self.blueprint.strides[&access].into_iter().zip(steps) {
            if let Some(stride) = stride.expr() {
                address = self.at.advance(address, self.invariants[&stride], steps);
            }
        }
        address
    }
}

/// Where the slots of a function go.
fn frame(reshape: &Reshape) -> Position {
    let function = reshape.function();
    Position::Before(function.first_non_phi(function.entry()))
}
