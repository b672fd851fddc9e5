//! What one iteration of an innermost loop costs, as it is and under each schedule.
//!
//! The unit is the time of one integer addition, about a quarter of a cycle. An iteration takes as
//! long as its operations or its longest recurrence, and then the cache lines that it brings in.

use gyre_dependence::Access;
use gyre_ir::hash::Map;
use gyre_ir::{BinaryOp, Flags, Inst, Intrinsic, Op, Value};
use gyre_loop_vectorize::lanewise::classify;
use gyre_loop_vectorize::machine::{Amount, Machine, Price};
use gyre_loopinfo::Loop;
use gyre_scev::Scev;
use gyre_target::Operation;

use crate::demand::Demand;
use crate::model::{Dimension, Model};
use crate::schedule::Block;

/// A line that the access before did not bring nearer.
const MISS: f32 = 14.0;
/// A line of a stream, which is fetched ahead.
const STREAMED_LINE: f32 = 8.0;
/// Counters and the branch.
const LOOP_OVERHEAD: f32 = 2.0;
/// How many iterations a loop is taken to have.
const USUAL_TRIPS: f32 = 32.0;
/// More rows of memory than this are read at once only by reloading their addresses.
const MOST_STREAMS: f32 = 8.0;
/// The rows and vectors of the register blocks that are tried. Of two as good, the first is taken.
const BLOCK_SHAPES: [(u32, u32); 8] =
    [(1, 1), (1, 2), (1, 4), (2, 2), (1, 8), (4, 1), (4, 2), (2, 4)];

/// How an access moves from one iteration of a loop to the next.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    None,
    /// To the element after.
    Next,
    /// By this many bytes, within a line.
    Near(f32),
    Far,
}

/// One innermost loop.
struct Kernel {
    id: Loop,
    /// How often it runs, beside the others.
    weight: f32,
    insts: Vec<Inst>,
    /// The phis that are no counters, and the loads of what the iteration before has stored.
    carried: Vec<Inst>,
    /// The time of its longest recurrence.
    latency: f32,
    is_vectorizable: bool,
    /// Whether a column is so short that its lines stay in the first cache.
    is_short: bool,
}

pub(crate) struct CostModel<'a, 's> {
    scev: &'a Scev<'s>,
    machine: Machine<'a>,
    model: &'a Model,
    kernels: Vec<Kernel>,
}

impl<'a, 's> CostModel<'a, 's> {
    pub(crate) fn new(scev: &'a mut Scev<'s>, machine: Machine<'a>, model: &'a Model) -> Self {
        let innermost: Vec<Loop> =
            model.loops.iter().copied().filter(|&it| scev.view(it).is_innermost()).collect();
        let kernels =
            innermost.into_iter().map(|id| Kernel::of(scev, &machine, model, id)).collect();
        Self { scev, machine, model, kernels }
    }

    /// The time of the nest as it is, once its innermost loops are vectorized where they can be.
    pub(crate) fn original(&self) -> f32 {
        self.total(|kernel| {
            let lanes = self.lanes(kernel.insts.iter().copied());
            let time = |lanes| self.along(kernel, kernel.id, lanes);
            let scalar = time(1).max(kernel.latency);
            let operations = if kernel.is_vectorizable { scalar.min(time(lanes)) } else { scalar };
            operations + self.lines_along(kernel, kernel.id)
        })
    }

    pub(crate) fn interchanged(&self, outer: &Dimension) -> f32 {
        self.total(|kernel| {
            let lanes = self.lanes(kernel.insts.iter().copied());
            let expanded = 2.0
                * kernel.carried.iter().filter(|&&it| self.scev.function.is_phi(it)).count() as f32;
            let time = |lanes| self.along(kernel, outer.id(), lanes) + expanded / lanes as f32;
            time(1).min(time(lanes)) + self.lines_along(kernel, outer.id())
        })
    }

    /// The best register block with vectors along one of `dimensions`, and its time.
    pub(crate) fn best_block(
        &self,
        dimensions: &[Dimension],
        along: usize,
        demand: &Demand,
        most_vectors: u32,
    ) -> Option<(Block, f32)> {
        let is_vector = |inst: &Inst| {
            demand.each.contains(&inst.value()) && dimensions[along].varies(inst.value())
        };
        let lanes =
            self.lanes(self.kernels.iter().flat_map(|it| &it.insts).copied().filter(is_vector));
        let has_room = |dimension: &Dimension, width: u32| {
            let last = self.scev.as_constant(dimension.last).and_then(|it| it.to_u64());
            last.is_none_or(|last| last >= u64::from(width) - 1)
        };
        let blocks =
            BLOCK_SHAPES.into_iter().map(|(rows, vectors)| Block { along, rows, vectors, lanes });
        let rows = (dimensions.len() > 1).then(|| &dimensions[1 - along]);
        let possible = blocks.filter(|it| {
            lanes > 1
                && it.vectors <= most_vectors
                && has_room(&dimensions[along], it.columns())
                && rows.map_or(it.rows == 1, |rows| it.rows > 1 && has_room(rows, it.rows))
        });
        let timed = possible.map(|block| {
            (
                block,
                self.total(|kernel| self.blocked(kernel, block, &dimensions[along], rows, demand)),
            )
        });
        // A larger block leaves more to its remainder, so it must be clearly better.
        timed.reduce(|best, it| if it.1 < 0.93 * best.1 { it } else { best })
    }

    fn total(&self, time: impl Fn(&Kernel) -> f32) -> f32 {
        self.kernels.iter().map(|it| it.weight * time(it)).sum()
    }

    /// How many lanes of the widest data among `insts` fill a register.
    fn lanes(&self, insts: impl Iterator<Item = Inst>) -> u32 {
        let function = self.scev.function;
        let data = insts.filter_map(|inst| {
            let own = Some(function.ty(inst.value())).filter(|it| it.is_float());
            self.model.access(inst).map(|it| it.ty).or(own)
        });
        let widest =
            data.map(|it| self.machine.bits(it)).max().unwrap_or(64).max(8).next_power_of_two();
        self.machine.unit.map_or(1, |unit| (unit.bits / widest).max(1))
    }

    fn step(&self, access: &Access, id: Loop) -> Step {
        let Some(address) = &access.address else { return Step::Far };
        match address.constant_stride(self.scev, id).map(|it| (it, it.unsigned_abs())) {
            Some((0, _)) => Step::None,
            Some((1.., bytes)) if bytes == access.size => Step::Next,
            Some((_, bytes)) if bytes < self.machine.target.caches.line.into() => {
                Step::Near(bytes as f32)
            }
            _ => Step::Far,
        }
    }

    fn accesses<'k>(&'k self, kernel: &'k Kernel) -> impl Iterator<Item = &'k Access> {
        self.model.nest.accesses.iter().filter(|it| it.innermost == kernel.id)
    }

    /// The operations of one iteration, if loop `id` is innermost and has this many lanes.
    fn along(&self, kernel: &Kernel, id: Loop, lanes: u32) -> f32 {
        let time = |&inst: &Inst| match self.model.access(inst) {
            Some(access) => match self.step(access, id) {
                Step::None => 0.0,
                step => self.transfer(access, step, lanes),
            },
            None => self.operation(inst, lanes),
        };
        (kernel.insts.iter().map(time).sum::<f32>() + LOOP_OVERHEAD / 2.0) / lanes as f32
    }

    /// The cache lines of one iteration, if loop `id` is innermost.
    fn lines_along(&self, kernel: &Kernel, id: Loop) -> f32 {
        self.distinct_accesses(kernel).map(|it| self.lines(kernel, it, self.step(it, id))).sum()
    }

    /// A store to what has just been loaded brings in no line of its own.
    fn distinct_accesses<'k>(&'k self, kernel: &'k Kernel) -> impl Iterator<Item = &'k Access> {
        self.accesses(kernel).filter(|access| {
            self.accesses(kernel)
                .find(|it| it.pointer == access.pointer)
                .is_some_and(|it| it.inst == access.inst)
        })
    }

    fn lines(&self, kernel: &Kernel, access: &Access, step: Step) -> f32 {
        let streamed =
            |bytes: f32| STREAMED_LINE * bytes / self.machine.target.caches.line.max(1) as f32;
        match step {
            Step::None => 0.0,
            Step::Near(bytes) => streamed(bytes),
            Step::Far if !kernel.is_short => MISS,
            Step::Next | Step::Far => streamed(access.size as f32),
        }
    }

    /// Loading or storing one vector.
    fn transfer(&self, access: &Access, step: Step, lanes: u32) -> f32 {
        let bits = self.machine.bits(access.ty);
        match step {
            _ if lanes == 1 => 1.0,
            Step::Next => self.machine.cost(Operation::Load, bits, lanes) as f32,
            _ => 2.0 * lanes as f32,
        }
    }

    fn operation(&self, inst: Inst, lanes: u32) -> f32 {
        let function = self.scev.function;
        let (op, operands) = (function.op(inst), function.operands(inst));
        let bits = |value: Value| self.machine.bits(function.ty(value));
        let time = match (op, operands.last()) {
            (Op::Phi, _) | (_, None) => 0,
            (Op::Call(_), Some(&last)) => {
                let price = function.intrinsic(inst).and_then(classify).unwrap_or(Price::Call);
                self.machine.pay(price, bits(*operands.get(1).unwrap_or(&last)), lanes)
            }
            (_, Some(&last)) => {
                let amount = if function.as_constant(last).is_some() {
                    Amount::Constant
                } else {
                    Amount::Varying
                };
                self.machine.operation(op, amount, [bits(last), bits(inst.value())], lanes)
            }
        };
        time as f32
    }

    fn blocked(
        &self,
        kernel: &Kernel,
        block: Block,
        along: &Dimension,
        across: Option<&Dimension>,
        demand: &Demand,
    ) -> f32 {
        let rows =
            |value| if across.is_some_and(|it| it.varies(value)) { block.rows as f32 } else { 1.0 };
        let (vectors, columns) = (block.vectors as f32, block.columns() as f32);
        let (mut operations, mut lines, mut live) = (LOOP_OVERHEAD, 0.0, 3.0);
        for &inst in &kernel.insts {
            let (value, access) = (inst.value(), self.model.access(inst));
            let is_vector = along.varies(value) && demand.each.contains(&value);
            if is_vector && kernel.carried.contains(&inst) {
                live += rows(value) * vectors;
            }
            operations += rows(value)
                * match access {
                    Some(access) if self.step(access, kernel.id) == Step::None => 0.0,
                    Some(access) if is_vector => {
                        let step = self.step(access, along.id());
                        let reloads =
                            if step == Step::Far { (columns - MOST_STREAMS).max(0.0) } else { 0.0 };
                        vectors * self.transfer(access, step, block.lanes) + reloads
                    }
                    Some(_) => 1.5,
                    None if is_vector => vectors * self.operation(inst, block.lanes),
                    None => self.operation(inst, 1),
                };
        }
        for access in self.distinct_accesses(kernel) {
            let step = self.step(access, kernel.id);
            let line = self.machine.target.caches.line.max(1) as f32;
            let count = match (self.step(access, along.id()), step) {
                (Step::None, _) => 1.0,
                (Step::Next, Step::Far) if !kernel.is_short => {
                    (columns * access.size as f32 / line).max(1.0)
                }
                (Step::Next, Step::Next) => 1.0,
                _ => columns,
            };
            // Rows that are adjacent in memory share their lines.
            let is_shared = step == Step::Far
                && across.is_some_and(|it| self.step(access, it.id()) == Step::Next);
            let rows = if is_shared { 1.0 } else { rows(access.pointer) };
            lines += rows * count * self.lines(kernel, access, step);
        }
        let registers = self.machine.unit.map_or(16, |it| it.registers) as f32;
        let spills = 3.0 * (live + vectors.min(block.rows as f32) - registers).max(0.0);
        ((operations + spills).max(kernel.latency) + lines) / (block.rows as f32 * columns)
    }
}

impl Kernel {
    fn of(scev: &mut Scev, machine: &Machine, model: &Model, id: Loop) -> Self {
        let (function, view) = (scev.function, scev.view(id));
        let mut insts = Vec::new();
        for &inst in model.insts.iter().filter(|it| !view.is_invariant(it.value())) {
            // Counters, addresses and the exit test are folded into the loop's overhead.
            let is_index = model.access(inst).is_none()
                && (function.op(inst).is_terminator()
                    || function.users(inst.value()).all(|it| function.op(it) == Op::Branch)
                    || scev.expr(inst.value()).is_some_and(|it| {
                        model.nest.affine(scev, it, &mut Default::default()).is_some()
                    }));
            insts.extend((!is_index).then_some(inst));
        }
        let stores = || model.nest.accesses.iter().filter(|it| it.is_write && it.innermost == id);
        let next = |&inst: &Inst| match model.access(inst) {
            Some(load) if !load.is_write && view.is_invariant(load.pointer) => {
                stores().find(|it| it.pointer == load.pointer).map(|it| (inst, it.inst.value()))
            }
            _ if function.is_phi(inst) && function.block_of(inst) == view.header() => {
                view.latch_edge().map(|edge| (inst, function.phi_input(inst, edge)))
            }
            _ => None,
        };
        let recurrences: Vec<(Inst, Value)> = insts.iter().filter_map(next).collect();
        let chains =
            recurrences.iter().filter_map(|&(start, end)| Chain::between(scev, &insts, start, end));
        let (latency, is_vectorizable) = chains
            .fold((0.0f32, true), |all, it| (all.0.max(it.latency), all.1 && it.is_associative));
        let trips = scev.counts(id).total.max().and_then(|it| scev.as_constant(it)?.to_u64());
        let caches = machine.target.caches;
        Self {
            id,
            weight: USUAL_TRIPS.powi(scev.loops.depth(id).min(8) as i32),
            carried: recurrences.iter().map(|it| it.0).collect(),
            insts,
            latency,
            is_vectorizable,
            is_short: trips.is_some_and(|it| it < u64::from(caches.first / caches.line.max(1) / 4)),
        }
    }
}

/// The longest path of operations from a carried value to its successor.
#[derive(Clone, Copy)]
struct Chain {
    latency: f32,
    /// Whether its operations may be regrouped, so that it is a reduction.
    is_associative: bool,
}

impl Chain {
    fn between(scev: &Scev, insts: &[Inst], start: Inst, end: Value) -> Option<Self> {
        let function = scev.function;
        let mut chains = Map::default();
        chains.insert(start.value(), Self { latency: 0.0, is_associative: true });
        for &inst in insts.iter().filter(|&&it| it != start) {
            let earlier = function.operands(inst).iter().filter_map(|it| chains.get(it).copied());
            let Some(before) = earlier.max_by(|a, b| a.latency.total_cmp(&b.latency)) else {
                continue;
            };
            let (latency, is_associative) = match (function.op(inst), function.intrinsic(inst)) {
                (Op::Binary(BinaryOp::FDiv), _) | (_, Some(Intrinsic::Sqrt)) => (52.0, false),
                (Op::Phi, _) => (0.0, true),
                (Op::Store(_), _) => (16.0, true),
                _ if function.ty(inst.value()).is_float() => {
                    (12.0, function.flags(inst).contains(Flags::REASSOC))
                }
                (Op::Binary(BinaryOp::Mul), _) => (12.0, false),
                (Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr), _) => (4.0, false),
                _ => (4.0, true),
            };
            let is_associative = is_associative && before.is_associative;
            chains.insert(inst.value(), Self { latency: before.latency + latency, is_associative });
        }
        chains.get(&end).copied()
    }
}
