//! What one iteration of a plan costs, read from its recipes. One lane stands for the scalar loop.

use gyre_ir::entity::Entity;
use gyre_ir::{BinaryOp, CastOp, Constant, Inst, Op, Signedness, Type};
use gyre_target::Operation;

use super::graph::{NodeId, Recipe};
use super::{Pattern, Plan, Transfer};
use crate::lanewise::classify;
use crate::machine::{Amount, Machine, Price, price};
use crate::refusal::Burden;

/// Counting and branching back.
pub(super) const LOOP_OVERHEAD: u32 = 1;

/// Numbers of registers.
pub(super) struct Pressure {
    /// The most that are live at once, without invariants.
    pub(super) busiest: u32,
    /// Those that are carried to the next iteration.
    pub(super) accumulators: u32,
    pub(super) invariants: u32,
}

pub(super) struct Costs<'p> {
    plan: &'p Plan,
    machine: Machine<'p>,
    /// The width of each node's lanes. A mask has that of the values that were compared.
    bits: Vec<u32>,
}

impl<'p> Costs<'p> {
    pub(super) fn new(plan: &'p Plan, machine: Machine<'p>) -> Self {
        let mut bits = vec![0; plan.graph.ids().len()];
        for &id in &plan.order {
            let node = &plan.graph[id];
            let varying = node.operands.iter().filter(|&&it| !plan.graph[it].is_invariant);
            let of_mask = || varying.map(|it| bits[it.index()]).max().unwrap_or(8);
            bits[id.index()] = if node.ty == Type::I1 { of_mask() } else { machine.bits(node.ty) };
        }
        Self { plan, machine, bits }
    }

    fn bits(&self, id: NodeId) -> u32 {
        self.bits[id.index()]
    }

    fn varying(&self) -> impl Iterator<Item = NodeId> {
        self.plan.order.iter().copied().filter(|&it| !self.plan.graph[it].is_invariant)
    }

    /// The most lanes that are worth trying: those that fill a register with the narrowest data.
    pub(super) fn most_lanes(&self) -> u32 {
        let data = self.varying().filter(|&it| self.plan.graph[it].ty != Type::I1);
        let narrowest = data.map(|it| self.bits(it)).min().unwrap_or(32).max(8);
        (self.machine.register_bits() / narrowest.next_power_of_two()).max(2)
    }

    /// The cost of doing one vector of iterations, without [`LOOP_OVERHEAD`].
    pub(super) fn of(&self, lanes: u32) -> u32 {
        let test = self.plan.exit_test.map_or(0, |it| self.machine.registers(self.bits(it), lanes));
        self.varying().fold(test, |total, it| total.saturating_add(self.node(it, lanes)))
    }

    /// The registers that one vector of iterations needs.
    pub(super) fn pressure(&self, lanes: u32) -> Pressure {
        let (plan, graph) = (self.plan, &self.plan.graph);
        let size = |id: NodeId| match graph[id].recipe {
            Recipe::Total => 0,
            _ => self.machine.registers(self.bits(id), lanes * graph[id].span),
        };
        let mut is_live = vec![false; self.bits.len()];
        let (mut live, mut busiest, mut invariants) = (0, 0, 0);
        for id in plan.carried.keys().filter_map(|it| plan.carried[it].next) {
            live += if std::mem::replace(&mut is_live[id.index()], true) { 0 } else { size(id) };
        }
        let accumulators = live;
        for &id in plan.order.iter().rev().filter(|&&it| !graph[it].is_invariant) {
            let is_phi = matches!(graph[id].recipe, Recipe::Accumulator(_) | Recipe::Counter(_));
            live -= if is_live[id.index()] && !is_phi { size(id) } else { 0 };
            for &operand in &graph[id].operands {
                if !std::mem::replace(&mut is_live[operand.index()], true) {
                    match graph[operand].recipe {
                        Recipe::Constant(_) => {}
                        _ if graph[operand].is_invariant => invariants += 1,
                        _ => live += size(operand),
                    }
                }
            }
            busiest = busiest.max(live);
        }
        Pressure { busiest, accumulators, invariants }
    }

    /// The kind of work that loses most against scalar iterations, if it loses more than `least`,
    /// with its dearest instruction.
    pub(super) fn burden(&self, lanes: u32, least: u32) -> Option<(Burden, Inst)> {
        let loss = |id| self.node(id, lanes).saturating_sub(lanes * self.node(id, 1));
        let losses: Vec<_> =
            self.varying().filter_map(|id| Some((self.burden_of(id)?, loss(id)))).collect();
        let total = |kind| losses.iter().filter(|it| it.0.0 == kind).map(|it| it.1).sum::<u32>();
        let dearest = losses.iter().max_by_key(|&&((kind, _), loss)| (total(kind), loss))?.0;
        (total(dearest.0) > least).then_some(dearest)
    }

    fn burden_of(&self, id: NodeId) -> Option<(Burden, Inst)> {
        let node = &self.plan.graph[id];
        match node.recipe {
            Recipe::Load(it) | Recipe::Store(it) => {
                let transfer = &self.plan.transfers[it];
                let burden = match transfer.pattern {
                    Pattern::Indexed => Burden::Scattered,
                    Pattern::Interleaved(_) | Pattern::Strided => Burden::Gaps,
                    _ if transfer.is_masked => Burden::Masked,
                    _ => return None,
                };
                Some((burden, transfer.members[0].inst))
            }
            Recipe::Field(_) => self.burden_of(node.operands[0]),
            Recipe::Op(_) | Recipe::Call(_) => Some((Burden::Operation, node.origin?)),
            _ => None,
        }
    }

    fn amount(&self, id: NodeId) -> Amount {
        let graph = &self.plan.graph;
        match graph[id].operands.last() {
            Some(&last) if graph[last].is_invariant => match graph.as_int(last) {
                Some(constant) if constant.is_power_of_two() => Amount::PowerOfTwo,
                Some(_) => Amount::Constant,
                None => Amount::Uniform,
            },
            _ => Amount::Varying,
        }
    }

    fn price(&self, id: NodeId) -> Price {
        use gyre_ir::Intrinsic::{FShl, FShr};
        match self.plan.graph[id].recipe {
            Recipe::Op(op) => price(op, self.amount(id)),
            Recipe::Call(FShl | FShr) if self.amount(id) != Amount::Varying => {
                Price::Of(Operation::Shift, 2)
            }
            Recipe::Call(it) | Recipe::Overflow(it) => classify(it).unwrap_or(Price::Call),
            _ => Price::Free,
        }
    }

    fn node(&self, id: NodeId, lanes: u32) -> u32 {
        let node = &self.plan.graph[id];
        match node.recipe {
            Recipe::Op(_) | Recipe::Call(_) if lanes == 1 => node.span * self.values(id, 1),
            Recipe::Op(_) | Recipe::Call(_) => self.values(id, lanes * node.span),
            _ => self.values(id, lanes),
        }
    }

    fn values(&self, id: NodeId, lanes: u32) -> u32 {
        let (machine, node, bits) = (&self.machine, &self.plan.graph[id], self.bits(id));
        let cost = |operation| machine.cost(operation, bits, lanes);
        let source = node.operands.first().map_or(bits, |&it| self.bits(it));
        match node.recipe {
            Recipe::Load(it) => self.transfer(&self.plan.transfers[it], false, bits, lanes),
            Recipe::Store(it) => self.transfer(&self.plan.transfers[it], true, bits, lanes),
            Recipe::Op(Op::Select) => self.select(id, lanes),
            Recipe::Op(Op::Binary(BinaryOp::Mul)) if lanes > 1 && self.multiplies_halves(id) => {
                cost(Operation::Add)
            }
            Recipe::Op(op @ Op::Cast(CastOp::Trunc)) if node.ty == Type::I1 => {
                machine.operation(op, Amount::Varying, [source, bits], lanes) + cost(Operation::Add)
            }
            Recipe::Op(op) => machine.operation(op, self.amount(id), [source, bits], lanes),
            Recipe::Call(_) | Recipe::Overflow(_) => machine.pay(self.price(id), source, lanes),
            Recipe::Total if lanes == 1 => 1,
            _ if lanes == 1 => 0,
            Recipe::Total => 2 + machine.cost(Operation::Add, self.bits(node.operands[1]), lanes),
            Recipe::Zip => node.span * (node.span - 1) * cost(Operation::Shuffle),
            Recipe::Rearrange(_) => node.span * cost(Operation::Shuffle),
            Recipe::Counter(_) => cost(Operation::Add),
            Recipe::Previous(_) => cost(Operation::Shuffle),
            Recipe::Field(_) => {
                (self.plan.graph[node.operands[0]].span - 1) * cost(Operation::Shuffle)
            }
            Recipe::Offset(_) => cost(Operation::Add),
            _ => 0,
        }
    }

    /// Whether both factors are extended from half the width, for which processors have instructions.
    fn multiplies_halves(&self, id: NodeId) -> bool {
        use Signedness::{Signed, Unsigned};
        let graph = &self.plan.graph;
        let fit = |bits, reading| {
            graph[id].operands.iter().all(|&it| graph[it].magnitude.fits(bits, reading))
        };
        match self.bits(id) {
            32 => fit(16, Signed),
            64 => fit(32, Unsigned),
            _ => false,
        }
    }

    fn select(&self, id: NodeId, lanes: u32) -> u32 {
        let (graph, bits) = (&self.plan.graph, self.bits(id));
        let (mask, arms) = (graph[id].operands[0], &graph[id].operands[1..]);
        let is_plain = |&arm: &NodeId| {
            graph.as_bool(arm).is_some()
                || graph[arm].recipe == Recipe::Constant(Constant::zero(graph[arm].ty))
        };
        let operation =
            if arms.iter().any(is_plain) && lanes > 1 { Operation::Add } else { Operation::Select };
        // A scalar select of floats is often a branch.
        let extra = u32::from(lanes == 1 && graph[id].ty.is_float());
        let resize = if graph[mask].is_invariant {
            0
        } else {
            self.machine.resize(self.bits(mask), bits, lanes)
        };
        self.machine.cost(operation, bits, lanes) + resize + extra
    }

    fn transfer(&self, transfer: &Transfer, is_store: bool, bits: u32, lanes: u32) -> u32 {
        let machine = &self.machine;
        let [plain, masked] = match is_store {
            true => [Operation::Store, Operation::MaskedStore],
            false => [Operation::Load, Operation::MaskedLoad],
        };
        let (scalar, branch) =
            (machine.cost(plain, bits, 1), machine.cost(Operation::Branch, bits, 1));
        let shuffle = machine.cost(Operation::Shuffle, bits, lanes);
        let whole = match transfer.is_masked {
            true if machine.is_native(masked, bits) => machine.cost(masked, bits, lanes),
            true => lanes * (scalar + branch + machine.lane_move(bits)),
            false => machine.cost(plain, bits, lanes),
        };
        match transfer.pattern {
            Pattern::Interleaved(_) if lanes == 1 => scalar * transfer.members.len() as u32,
            _ if lanes == 1 => scalar + if transfer.is_masked { branch } else { 0 },
            Pattern::Uniform => scalar + 1,
            Pattern::Forward => whole,
            Pattern::Reverse => whole + shuffle * (1 + u32::from(transfer.is_masked)),
            Pattern::Interleaved(fields) => fields * whole,
            Pattern::Strided => lanes * machine.lane_move(bits).max(scalar + 1),
            Pattern::Indexed => lanes * (machine.lane_move(bits) + machine.lane_move(64)),
        }
    }
}
