//! The instructions for each recipe.

use gyre_edit::Edit;
use gyre_ir::entity::{Entity, SideTable};
use gyre_ir::{BinaryOp, Block, CastOp, Constant, Flags, Inst, Int, Op, Type, Value};
use smallvec::SmallVec;

use super::Emitter;
use crate::lanewise::{Combine, is_scalar_argument};
use crate::plan::graph::{NodeId, Recipe};
use crate::plan::{LineId, Relay, Width};

/// One vector for each interleaved part.
pub(super) type Parts = SmallVec<[Value; 4]>;

/// What has been emitted for one iteration of a vector loop.
pub(super) struct Iteration {
    pub(super) width: Width,
    /// How many scalar iterations come before it.
    pub(super) index: Value,
    /// The phis of each carried value.
    pub(super) accumulators: Vec<Parts>,
    /// Where each line of addresses starts.
    pub(super) origins: SideTable<LineId, Option<Value>>,
    values: SideTable<NodeId, Parts>,
}

/// The first lanes of a counter, and what one vector of iterations adds to each.
pub(super) struct Counter {
    node: NodeId,
    start: Value,
    gain: Value,
}

impl Emitter<'_, '_, '_, '_> {
    /// Emits what is the same on every iteration.
    pub(super) fn hoist_invariants(&mut self, width: Width) -> Iteration {
        let (plan, (accumulators, origins, values)) = (self.plan, Default::default());
        let mut iteration =
            Iteration { width, index: self.prepared.limit, accumulators, origins, values };
        let is_scalar = |user: NodeId, at: usize| match plan.graph[user].recipe {
            Recipe::Call(intrinsic) => is_scalar_argument(intrinsic, at),
            Recipe::Offset(_) => true,
            _ => false,
        };
        for &id in &plan.order {
            let node = &plan.graph[id];
            if let Recipe::Load(transfer) | Recipe::Store(transfer) = node.recipe
                && let Some(line) = plan.transfers[transfer].line
            {
                iteration.origins[line] = Some(self.line_origin(line));
            }
            for (at, &operand) in node.operands.iter().enumerate() {
                if plan.graph[operand].is_invariant && !is_scalar(id, at) {
                    self.parts(operand, &mut iteration);
                }
            }
        }
        self.w.location = self.location;
        iteration
    }

    pub(super) fn starting_counters(&mut self, index: Value, width: Width) -> Vec<Counter> {
        let mut counters = Vec::new();
        for &node in &self.plan.order {
            let Recipe::Counter(line) = self.plan.graph[node].recipe else { continue };
            let (first, step) = (self.line_at(line, index), self.start_and_step(line)[1]);
            let bits = self.w.ty(step).int_width().expect("a step is an integer");
            let numbers =
                (0..width.lanes).map(|it| Constant::int(Int::new(bits, it.into()))).collect();
            let (numbers, steps) =
                (self.w.constants(Type::int(bits), numbers), self.w.splat(step, width.lanes));
            let (firsts, offsets) =
                (self.w.splat(first, width.lanes), self.w.binary(BinaryOp::Mul, numbers, steps));
            let gain = self.w.binary_with(BinaryOp::Mul, step, width.lanes.into());
            let start = self.w.binary(BinaryOp::Add, firsts, offsets);
            counters.push(Counter { node, start, gain: self.w.splat(gain, width.lanes) });
        }
        counters
    }

    /// Gives each counter its phi and its parts. Returns what the back edge brings to those phis.
    pub(super) fn running_counters(
        &mut self,
        header: Block,
        counters: &[Counter],
        iteration: &mut Iteration,
    ) -> Vec<(Inst, Value)> {
        let mut inputs = Vec::new();
        for counter in counters {
            let phi = self.header_phi(header, counter.start);
            let mut lanes = phi.value();
            for _ in 0..iteration.width.parts {
                iteration.values[counter.node].push(lanes);
                lanes = self.w.binary(BinaryOp::Add, lanes, counter.gain);
            }
            inputs.push((phi, lanes));
        }
        inputs
    }

    /// Makes the first iteration's relayed loads, before the loop.
    pub(super) fn starting_relays(
        &mut self,
        index: Value,
        iteration: &mut Iteration,
    ) -> Vec<(Relay, Parts)> {
        iteration.index = index;
        let distance = iteration.width.iterations();
        let relays = self.plan.relays.iter().filter(|it| it.distance == distance);
        relays.map(|&it| (it, self.parts(it.load, iteration))).collect()
    }

    /// Gives each relayed load its phis. Returns them, with the node that the back edge brings.
    pub(super) fn running_relays(
        &mut self,
        header: Block,
        relays: Vec<(Relay, Parts)>,
        iteration: &mut Iteration,
    ) -> Vec<(NodeId, Vec<Inst>)> {
        let running = |(relay, starts): (Relay, Parts)| {
            let phis: Vec<Inst> =
                starts.into_iter().map(|it| self.header_phi(header, it)).collect();
            iteration.values[relay.load] = phis.iter().map(|it| it.value()).collect();
            (relay.value, phis)
        };
        relays.into_iter().map(running).collect()
    }

    /// Emits a node in its turn. Pointers wait until something needs them as vectors.
    pub(super) fn emit_node(&mut self, id: NodeId, iteration: &mut Iteration) {
        let node = &self.plan.graph[id];
        if !node.is_invariant && !matches!(node.recipe, Recipe::Offset(_)) {
            self.parts(id, iteration);
        }
    }

    pub(super) fn parts(&mut self, id: NodeId, iteration: &mut Iteration) -> Parts {
        if iteration.values[id].is_empty() {
            let (node, count) = (&self.plan.graph[id], iteration.width.parts);
            let parts = match node.recipe {
                Recipe::Load(transfer) => self.load(id, transfer, iteration),
                Recipe::Store(transfer) => return self.store(id, transfer, iteration),
                Recipe::Total => Parts::from_elem(self.total(id, iteration), 1),
                _ if node.is_invariant => {
                    Parts::from_elem(self.part(id, 0, iteration), count as usize)
                }
                _ => (0..count as usize).map(|part| self.part(id, part, iteration)).collect(),
            };
            iteration.values[id] = parts;
        }
        iteration.values[id].clone()
    }

    pub(super) fn locate(&mut self, id: NodeId) {
        let origin = self.plan.graph[id].origin;
        self.w.location = origin.map_or(self.location, |it| self.w.edit.function().location(it));
    }

    fn part(&mut self, id: NodeId, part: usize, iteration: &mut Iteration) -> Value {
        let (node, lanes) = (&self.plan.graph[id], iteration.width.lanes);
        let ty = self.w.vector_type(node.ty, lanes * node.span);
        let mut operands = SmallVec::<[Value; 3]>::new();
        for (at, &operand) in node.operands.iter().enumerate() {
            operands.push(match node.recipe {
                Recipe::Call(it) if is_scalar_argument(it, at) => {
                    self.lane(operand, 0, 0, iteration)
                }
                _ => self.parts(operand, iteration)[part],
            });
        }
        self.locate(id);
        match node.recipe {
            Recipe::Invariant(_) | Recipe::Constant(_) => {
                let scalar = self.lane(id, 0, 0, iteration);
                self.w.splat(scalar, lanes)
            }
            Recipe::Op(op) => self.w.op(op, node.flags, ty, &operands),
            Recipe::Call(intrinsic) => self.w.lanewise(intrinsic, node.flags, ty, &operands),
            Recipe::Overflow(intrinsic) => {
                let module = self.w.edit.function().module();
                let pair = module.types().tuple(&[self.w.ty(operands[0]), ty]);
                let pair = self.w.call(
                    intrinsic,
                    &[self.w.ty(operands[0])],
                    Flags::empty(),
                    pair,
                    &operands,
                );
                self.w
                    .inst(
                        Op::ExtractValue(module.intern_indices(&[1])),
                        Flags::empty(),
                        ty,
                        &[pair],
                    )
                    .value()
            }
            Recipe::Offset(scale) => self.scaled_offset(operands[0], operands[1], scale),
            Recipe::Field(field) if lanes == 1 => self.w.extract(operands[0], field),
            Recipe::Field(field) => {
                let fields = self.w.lanes(operands[0]) / lanes;
                self.w.shuffle(operands[0], None, (0..lanes).map(|it| it * fields + field))
            }
            Recipe::Zip => self.w.zip(&operands),
            Recipe::Rearrange(ref order) => {
                let source =
                    |it: u32| it - it % node.span + u32::from(order[(it % node.span) as usize]);
                self.w.shuffle(operands[0], None, (0..lanes * node.span).map(source))
            }
            Recipe::Accumulator(carried) => {
                let phis = &iteration.accumulators[carried.index()];
                phis[part % phis.len()]
            }
            Recipe::Previous(carried) => {
                let earlier = match part {
                    0 => iteration.accumulators[carried.index()][0],
                    _ => iteration.values[node.operands[0]][part - 1],
                };
                if lanes == 1 {
                    earlier
                } else {
                    self.w.shuffle(earlier, Some(operands[0]), lanes - 1..2 * lanes - 1)
                }
            }
            Recipe::Total | Recipe::Counter(_) | Recipe::Load(_) | Recipe::Store(_) => {
                unreachable!("its parts are made together")
            }
        }
    }

    fn total(&mut self, id: NodeId, iteration: &mut Iteration) -> Value {
        let node = &self.plan.graph[id];
        let [total, terms] = [0, 1].map(|it| self.parts(node.operands[it], iteration));
        self.locate(id);
        let terms = if iteration.width.lanes > 1 {
            Parts::from_elem(self.w.concatenate(&terms), 1)
        } else {
            terms
        };
        let wide = self.w.vector_type(Type::I32, self.w.lanes(terms[0]));
        let terms: Parts = terms.iter().map(|&it| self.w.cast(CastOp::ZExt, it, wide)).collect();
        let sum = self.w.reduce(Combine::Binary(BinaryOp::Add), Flags::empty(), &terms);
        let sum = self.w.cast(CastOp::SExt, sum, node.ty);
        self.w.binary(BinaryOp::Add, total[0], sum)
    }

    /// One lane of a node. Addresses are worked out as scalars.
    pub(super) fn lane(
        &mut self,
        id: NodeId,
        part: usize,
        lane: u32,
        iteration: &mut Iteration,
    ) -> Value {
        let node = &self.plan.graph[id];
        match (&node.recipe, &node.operands[..]) {
            (&Recipe::Invariant(value), _) => value,
            (Recipe::Constant(constant), _) => self.w.edit.constant(constant.clone()),
            (&Recipe::Offset(scale), &[pointer, index]) => {
                let [pointer, index] =
                    [pointer, index].map(|it| self.lane(it, part, lane, iteration));
                self.scaled_offset(pointer, index, scale)
            }
            (&Recipe::Op(op @ Op::Cast(CastOp::ZExt | CastOp::SExt)), &[narrow]) => {
                let narrow = self.lane(narrow, part, lane, iteration);
                self.w.op(op, node.flags, node.ty, &[narrow])
            }
            _ => {
                let vector = self.parts(id, iteration)[part];
                self.w.extract(vector, lane)
            }
        }
    }

    fn scaled_offset(&mut self, pointer: Value, index: Value, scale: i64) -> Value {
        let space = self.w.lane_type(pointer).address_space().unwrap_or_default();
        let bits = self.w.edit.function().module().layout().map_or(64, |it| it.index_width(space));
        let index = self.w.cast(
            CastOp::SExt,
            index,
            self.w.vector_type(Type::int(bits), self.w.lanes(index)),
        );
        let bytes =
            if scale == 1 { index } else { self.w.binary_with(BinaryOp::Mul, index, scale) };
        self.w.offset(pointer, bytes)
    }
}
