//! Iterations in lockstep that keep their values in registers: a grid of rows by vectors.
//!
//! A value has one row unless it varies across them, and one scalar in each unless it varies along them.

use gyre_edit::Edit;
use gyre_ir::{Access, BinaryOp, Block, Edge, Flags, Inst, Op, Type, Value};
use gyre_loop_vectorize::lanewise::is_scalar_argument;

use super::{Emitter, Values};
use crate::blueprint::Stride;
use crate::schedule::Schedule;

/// The grid of the loop that is being emitted.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    rows: u32,
    vectors: u32,
    /// With one lane, a vector is a scalar.
    lanes: u32,
}

impl Default for Shape {
    fn default() -> Self {
        Self { rows: 1, vectors: 1, lanes: 1 }
    }
}

impl Shape {
    /// The widest of the outer dimension.
    pub(super) fn whole(schedule: Schedule) -> Self {
        Self::default().narrowing(schedule, 0)[0].1
    }

    pub(super) fn columns(self) -> u32 {
        self.vectors * self.lanes
    }

    /// The shapes in which the iterations of a dimension are worked off, each with how many it takes.
    pub(super) fn narrowing(self, schedule: Schedule, index: usize) -> Vec<(u32, Self)> {
        let along = |vectors, lanes| (vectors * lanes, Self { vectors, lanes, ..self });
        let mut all = match schedule {
            Schedule::Blocked(block) if block.along == index => {
                vec![along(block.vectors, block.lanes), along(1, block.lanes), along(1, 1)]
            }
            Schedule::Blocked(block) => {
                [block.rows, 1].map(|rows| (rows, Self { rows, ..self })).into()
            }
            Schedule::HeadStart(block) => vec![along(block.vectors, block.lanes)],
            Schedule::Jammed(count) => vec![along(count, 1), along(1, 1)],
            Schedule::Interchanged => vec![along(1, 1)],
        };
        all.dedup_by_key(|it| it.0);
        all
    }
}

/// One place in the grid.
#[derive(Clone, Copy)]
struct Cell {
    row: u32,
    vector: u32,
}

impl Emitter<'_, '_, '_> {
    fn along(&self) -> usize {
        if let Schedule::Blocked(block) = self.blueprint.schedule { block.along } else { 0 }
    }

    /// The part of the grid that a value fills.
    fn extent(&self, value: Value) -> Shape {
        let varies =
            |index: usize| self.blueprint.dimensions.get(index).is_some_and(|it| it.varies(value));
        let rows = if varies(1 - self.along()) { self.shape.rows } else { 1 };
        if varies(self.along()) {
            Shape { rows, ..self.shape }
        } else {
            Shape { rows, ..Shape::default() }
        }
    }

    fn cells(&self, value: Value) -> impl Iterator<Item = Cell> + use<> {
        let Shape { rows, vectors, .. } = self.extent(value);
        (0..rows).flat_map(move |row| (0..vectors).map(move |vector| Cell { row, vector }))
    }

    fn is_spread(&self, value: Value) -> bool {
        self.strip.is_none() && self.blueprint.demand.each.contains(&value)
    }

    fn spread_type(&mut self, value: Value) -> Type {
        let (element, lanes) = (self.at.function().ty(value), self.extent(value).lanes);
        self.at.writer().vector_type(element, lanes)
    }

    /// What `value` is in a cell, as a vector of `lanes`.
    fn operand(&mut self, value: Value, cell: Cell, lanes: u32) -> Value {
        let own = self.extent(value);
        let found = match self.is_spread(value) {
            true => {
                self.each[&value]
                    [(cell.row % own.rows * own.vectors + cell.vector % own.vectors) as usize]
            }
            false => self.first(value),
        };
        if own.lanes == lanes { found } else { self.at.writer().splat(found, lanes) }
    }

    /// All that a value is in the grid: its vectors, or one scalar.
    pub(super) fn parts_of(&mut self, value: Value) -> Values {
        let lanes = self.extent(value).lanes;
        self.cells(value).map(|cell| self.operand(value, cell, lanes)).collect()
    }

    /// A value as the vectors of a whole row, each with the number of its first lane.
    pub(super) fn vectors_of(&mut self, value: Value) -> Vec<(u32, Value)> {
        let Shape { vectors, lanes, .. } = self.shape;
        let at = |vector| (vector * lanes, self.operand(value, Cell { row: 0, vector }, lanes));
        (0..vectors).map(at).collect()
    }

    /// A vector of what `make` gives for each lane. A single lane may be of any type.
    fn gather(
        &mut self,
        element: Type,
        lanes: u32,
        mut make: impl FnMut(&mut Self, u32) -> Value,
    ) -> Value {
        if lanes == 1 {
            return make(self, 0);
        }
        let poison = self.at.writer().poison(element, lanes);
        (0..lanes).fold(poison, |vector, lane| {
            let scalar = make(self, lane);
            self.at.writer().insert(vector, scalar, lane)
        })
    }

    /// Gives the counters of a dimension their values in each cell.
    pub(super) fn spread_counters(&mut self, index: usize, number: Value) {
        for counter in &self.blueprint.dimensions[index].counters {
            let value = counter.phi.value();
            if !self.is_spread(value) {
                continue;
            }
            let (ty, lanes, is_along) =
                (self.at.function().ty(value), self.extent(value).lanes, index == self.along());
            let cells = self.cells(value);
            let in_cell = |cell: Cell| {
                let start = self.operand(counter.start, cell, self.extent(counter.start).lanes);
                self.gather(ty, lanes, |this, lane| {
                    let ahead = this.at.index(
                        (if is_along { cell.vector * lanes + lane } else { cell.row }).into(),
                    );
                    let (start, steps) = (
                        this.at.writer().extract(start, lane),
                        this.at.binary(BinaryOp::Add, number, ahead),
                    );
                    this.advance(counter, start, steps)
                })
            };
            let values = cells.map(in_cell).collect();
            self.each.insert(value, values);
        }
    }

    /// The phis of a block that each iteration has, and the loads that become such phis.
    fn carried_in(&self, block: Block) -> Vec<Inst> {
        let function = self.at.function();
        let loads = self
            .blueprint
            .accumulators
            .iter()
            .filter_map(|it| it.load)
            .filter(|&it| function.block_of(it) == block);
        function.phis(block).chain(loads).filter(|it| self.is_spread(it.value())).collect()
    }

    pub(super) fn spread_phis(&mut self, original: Block, copy: Block) {
        for value in self.carried_in(original).into_iter().map(Inst::value) {
            let ty = self.spread_type(value);
            let phis = self.cells(value).map(|_| self.at.empty_phi(copy, ty)).collect();
            self.each.insert(value, phis);
        }
    }

    /// Adds what an edge brings to the phis of [`Self::spread_phis`].
    pub(super) fn spread_inputs(&mut self, edge: Edge, inputs: &mut Values) {
        let target = self.at.function().target(edge);
        for inst in self.carried_in(target) {
            let accumulator = self.blueprint.accumulators.iter().find(|it| it.load == Some(inst));
            let input = match accumulator {
                Some(it) if edge.from == target => Some(self.at.function().operands(it.store)[0]),
                Some(_) => None,
                None => Some(self.at.function().phi_input(inst, edge)),
            };
            for cell in self.cells(inst.value()) {
                inputs.push(match input {
                    Some(input) => self.operand(input, cell, self.extent(inst.value()).lanes),
                    None => self.load(inst, cell),
                });
            }
        }
    }

    /// Runs each instruction of a block for all cells before the next.
    pub(super) fn by_instruction(&mut self, block: Block, insts: &[Inst]) {
        let (function, accumulators) = (self.at.function(), &self.blueprint.accumulators);
        let has_ended = |&store: &Inst| {
            function.block_of(store) != block
                && function.predecessors(block).eq([function.block_of(store)])
        };
        let ended: Vec<Inst> = accumulators.iter().map(|it| it.store).filter(has_ended).collect();
        let is_plain =
            |&inst: &Inst| accumulators.iter().all(|it| it.store != inst && it.load != Some(inst));
        for inst in ended.into_iter().chain(insts.iter().copied().filter(is_plain)) {
            self.copy_for_first(inst);
            if self.is_spread(inst.value()) {
                let values =
                    self.cells(inst.value()).map(|cell| self.in_cell(inst, cell)).collect();
                self.each.insert(inst.value(), values);
            }
        }
    }

    /// Runs all instructions of a block for each iteration before the next.
    pub(super) fn by_iteration(&mut self, insts: &[Inst]) {
        let insts: Vec<Inst> =
            insts.iter().copied().filter(|it| self.is_spread(it.value())).collect();
        for vector in 0..self.shape.vectors {
            for &inst in &insts {
                let value = self.in_cell(inst, Cell { row: 0, vector });
                let values = self.each.entry(inst.value()).or_default();
                values.truncate(vector as usize);
                values.push(value);
            }
        }
    }

    fn in_cell(&mut self, inst: Inst, cell: Cell) -> Value {
        let function = self.at.function();
        let (op, flags, lanes) =
            (function.op(inst), function.flags(inst), self.extent(inst.value()).lanes);
        let (old, intrinsic) =
            (Values::from_slice(function.operands(inst)), function.intrinsic(inst));
        self.at.location = function.location(inst).or(self.at.location);
        match op {
            Op::Load(_) => return self.load(inst, cell),
            Op::Store(_) => return self.store(inst, cell),
            _ => {}
        }
        let is_scalar = |index: usize| {
            intrinsic.is_some_and(|it| index == 0 || is_scalar_argument(it, index - 1))
        };
        let operands: Values = (0..old.len())
            .map(|at| self.operand(old[at], cell, if is_scalar(at) { 1 } else { lanes }))
            .collect();
        if lanes == 1 {
            return self.copy(inst, &operands);
        }
        let ty = self.spread_type(inst.value());
        let Some(intrinsic) = intrinsic else { return self.at.add(op, flags, ty, &operands) };
        self.at.writer().lanewise(intrinsic, flags, ty, &operands[1..])
    }

    fn address_in(&mut self, access: Inst, cell: Cell, lane: u32) -> Value {
        let mut steps = [cell.row; 2];
        steps[self.along()] = cell.vector * self.shape.lanes + lane;
        let steps = steps.map(|it| self.at.index(it.into()));
        self.address(access, steps)
    }

    /// How a whole vector is accessed at once, if its lanes are adjacent.
    fn as_whole(&self, access: Inst) -> Option<Access> {
        let is_adjacent = matches!(self.blueprint.strides[&access][self.along()], Stride::Next(_));
        let align = self.at.function().alignment(access);
        (is_adjacent && self.extent(access.value()).lanes > 1)
            .then(|| self.packed_access(access).unwrap_or(Access { align, ..Access::default() }))
    }

    fn load(&mut self, inst: Inst, cell: Cell) -> Value {
        let (element, lanes) =
            (self.at.function().ty(inst.value()), self.extent(inst.value()).lanes);
        if let Some(access) = self.as_whole(inst) {
            let (ty, address) = (self.spread_type(inst.value()), self.address_in(inst, cell, 0));
            return self.at.add(Op::Load(access), Flags::empty(), ty, &[address]);
        }
        self.gather(element, lanes, |this, lane| {
            let address = this.address_in(inst, cell, lane);
            let copy = this.copy(inst, &[address]);
            if let Some((load, access)) =
                this.at.function().as_inst(copy).zip(this.packed_access(inst))
            {
                this.at.reshape.set_op(load, Op::Load(access));
            }
            copy
        })
    }

    fn store(&mut self, inst: Inst, cell: Cell) -> Value {
        let lanes = self.extent(inst.value()).lanes;
        let stored = self.operand(self.at.function().operands(inst)[0], cell, lanes);
        if let Some(access) = self.as_whole(inst) {
            let address = self.address_in(inst, cell, 0);
            return self.at.add(Op::Store(access), Flags::empty(), Type::VOID, &[stored, address]);
        }
        for lane in 0..lanes {
            let scalar = if lanes == 1 { stored } else { self.at.writer().extract(stored, lane) };
            let address = self.address_in(inst, cell, lane);
            self.copy(inst, &[scalar, address]);
        }
        stored
    }
}
