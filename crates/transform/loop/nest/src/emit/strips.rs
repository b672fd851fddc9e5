//! Iterations in lockstep that run as a loop of their own: interchange.
//!
//! Each block becomes a loop over a strip of the iterations, which is distribution. A value that
//! leaves its block waits in an array on the stack, which is scalar expansion. With no such value,
//! the strip is the whole loop.

use gyre_edit::Edit;
use gyre_ir::hash::Map;
use gyre_ir::{Access, BinaryOp, Compound, Edge, Flags, Function, Inst, Op, Type, Value};

use super::{Emitter, Values, frame};
use crate::blueprint::Blueprint;

/// The most that the arrays of one nest take of the stack, and of the first cache.
const ARRAY_BYTES: usize = 8 << 10;
/// A strip is no shorter than this, however many arrays there are.
const SHORTEST_STRIP: usize = 8;

/// The iterations that are in lockstep.
pub(super) struct Strip {
    /// The number of the first.
    start: Value,
    len: Value,
    /// The array of each value that has one.
    arrays: Map<Value, Value>,
}

/// One iteration of a strip, with the values that it has at hand.
struct Lane {
    number: Value,
    values: Map<Value, Value>,
}

/// Each value that needs an array, with the value whose array that is.
///
/// A phi shares its array with what its own block brings to it, unless it is also read after that block.
fn expanded_values(function: &Function, blueprint: &Blueprint) -> Vec<(Value, Value)> {
    let (dimension, each) = (&blueprint.dimensions[0], &blueprint.demand.each);
    let is_counter = |inst: Inst| dimension.counters.iter().any(|it| it.phi == inst);
    let leaves = |inst: Inst| {
        let is_elsewhere = |user: Inst| {
            function.is_phi(user) || function.block_of(user) != function.block_of(inst)
        };
        function.users(inst.value()).any(|user| each.contains(&user.value()) && is_elsewhere(user))
    };
    let mut expanded = Vec::new();
    for &block in &dimension.blocks {
        let back_edge = function.edges_from(block).find(|&it| function.target(it) == block);
        for inst in
            function.insts(block).filter(|&it| each.contains(&it.value()) && !is_counter(it))
        {
            let feeds = |&phi: &Inst| {
                each.contains(&phi.value())
                    && !leaves(phi)
                    && back_edge.is_some_and(|it| function.phi_input(phi, it) == inst.value())
            };
            if function.is_phi(inst) {
                expanded.push((inst.value(), inst.value()));
            } else if leaves(inst) {
                expanded
                    .push((inst.value(), function.phis(block).find(feeds).unwrap_or(inst).value()));
            }
        }
    }
    expanded
}

impl Emitter<'_, '_, '_> {
    pub(super) fn strips(&mut self) {
        let expanded = expanded_values(self.at.function(), self.blueprint);
        let owners = expanded.iter().filter(|it| it.0 == it.1).count();
        let len = (ARRAY_BYTES / 8 / owners.max(1).next_power_of_two()).max(SHORTEST_STRIP) as u64;
        let mut arrays = Map::default();
        for (value, owner) in expanded {
            let array = if value == owner { self.new_array(value, len) } else { arrays[&owner] };
            arrays.insert(value, array);
        }
        let [start, end] = self.whole_range(0);
        let run = |this: &mut Self, start, end| {
            let len = this.at.binary(BinaryOp::Sub, end, start);
            this.strip = Some(Strip { start, len, arrays });
            this.start_iteration(0, start);
            this.body(0);
        };
        if owners == 0 {
            run(self, start, end);
        } else {
            let len = self.at.index(len);
            self.in_pieces(start, end, len, run);
        }
    }

    pub(super) fn new_array(&mut self, value: Value, len: u64) -> Value {
        let (function, at) = (self.at.function(), frame(self.at.reshape));
        let module = function.module();
        let ty = module.types().intern(&Compound::Array { element: function.ty(value), len });
        let space = module.data_layout().map(|it| it.alloca_space()).unwrap_or_default();
        let op = Op::Alloca { ty, align: None, inalloca: false, swifterror: false };
        let array = self.at.reshape.insert(at, op, Flags::empty(), Type::pointer(space), &[]);
        self.at.reshape.set_location(array, None);
        array.value()
    }

    fn array_of(&self, value: Value) -> Option<Value> {
        self.strip.as_ref()?.arrays.get(&value).copied()
    }

    fn for_each_lane(&mut self, body: impl FnOnce(&mut Self, &mut Lane)) {
        let len = self.strip.as_ref().expect("the nest is emitted in strips").len;
        let [zero, one] = [0, 1].map(|it| self.at.index(it));
        self.counted(zero, len, one, |this, number| {
            body(this, &mut Lane { number, values: Map::default() })
        });
    }

    fn element(&mut self, value: Value, lane: &Lane) -> Option<Value> {
        let array = self.array_of(value)?;
        let (op, ty) =
            (Op::GetElementPtr(self.at.function().ty(value)), self.at.function().ty(array));
        Some(self.at.add(op, Flags::INBOUNDS, ty, &[array, lane.number]))
    }

    fn keep(&mut self, value: Value, content: Value, lane: &Lane) {
        if let Some(address) = self.element(value, lane) {
            self.at.add(
                Op::Store(Access::default()),
                Flags::empty(),
                Type::VOID,
                &[content, address],
            );
        }
    }

    fn in_lane(&mut self, value: Value, lane: &mut Lane) -> Value {
        if !self.blueprint.demand.each.contains(&value) {
            return self.first(value);
        } else if let Some(&known) = lane.values.get(&value) {
            return known;
        }
        let found = match self.element(value, lane) {
            Some(address) => self.at.add(
                Op::Load(Access::default()),
                Flags::empty(),
                self.at.function().ty(value),
                &[address],
            ),
            None => {
                let counter =
                    self.blueprint.dimensions[0].counters.iter().find(|it| it.phi.value() == value);
                let counter = counter.expect("all else that leaves its block has an array");
                let start = self.strip.as_ref().expect("the nest is emitted in strips").start;
                let steps = self.at.binary(BinaryOp::Add, start, lane.number);
                self.advance(counter, counter.start, steps)
            }
        };
        lane.values.insert(value, found);
        found
    }

    /// Runs the instructions of a block for each iteration of the strip.
    pub(super) fn over_strip(&mut self, insts: &[Inst]) {
        let insts: Vec<Inst> = insts
            .iter()
            .copied()
            .filter(|it| self.blueprint.demand.each.contains(&it.value()))
            .collect();
        if insts.is_empty() {
            return;
        }
        self.for_each_lane(|this, lane| {
            for &inst in &insts {
                let mut old = Values::from_slice(this.at.function().operands(inst));
                let is_access = this.blueprint.strides.contains_key(&inst);
                let address =
                    is_access.then(|| old.pop()).map(|_| this.address(inst, [lane.number; 2]));
                let operands: Values =
                    old.iter().map(|&it| this.in_lane(it, lane)).chain(address).collect();
                let copy = this.copy(inst, &operands);
                lane.values.insert(inst.value(), copy);
            }
            // An array may be a phi's too, so it is written only once the phi has been read.
            for inst in &insts {
                this.keep(inst.value(), lane.values[&inst.value()], lane);
            }
        });
    }

    /// Fills the arrays of the phis that an edge leads to, in blocks that are put on that edge.
    pub(super) fn move_strips(&mut self, edge: Edge) {
        let function = self.at.function();
        let inputs = function
            .phis(function.target(edge))
            .map(|phi| (phi.value(), function.phi_input(phi, edge)));
        let moves: Vec<_> = inputs
            .filter(|&(phi, input)| {
                self.array_of(phi).is_some_and(|it| Some(it) != self.array_of(input))
            })
            .collect();
        if moves.is_empty() {
            return;
        }
        let block = self.at.new_block(edge.from);
        self.at.connect(block, &[]);
        self.at.block = block;
        self.for_each_lane(|this, lane| {
            let contents: Values = moves.iter().map(|it| this.in_lane(it.1, lane)).collect();
            for (&(phi, _), content) in moves.iter().zip(contents) {
                this.keep(phi, content, lane);
            }
        });
        self.at.terminate(Op::Jump, &[]);
    }
}
