//! What is left of a callee once the arguments of one call are known.
//!
//! Constant arguments are folded through the body, and blocks that they rule out cost nothing. Nor
//! does an access at a fixed place in a slot of the caller, since `sroa` will remove it, unless the
//! callee does something else with that slot.

use gyre_cost::{Cost, inlined_size};
use gyre_fold::{Folder, strip_offsets};
use gyre_ir::entity::SideTable;
use gyre_ir::hash::Map;
use gyre_ir::{
    Block, Call, Constant, ConstantKind, Edge, Function, Inst, IntPredicate, Intrinsic, Op, Value,
};
use gyre_pass::Callee;
use smallvec::SmallVec;

/// The size of the callee at this call, unless it is above `limit`.
pub(crate) fn estimate(call: Call, callee: &Callee, limit: Cost) -> Option<Cost> {
    let size = callee.summary.size;
    if size <= limit {
        return Some(size);
    }
    if !callee.summary.is_reducible {
        return None;
    }
    let mut walk = Walk::new(call, &callee.body);
    for &block in &callee.blocks {
        if walk.enter(block) {
            for inst in callee.body.insts(block) {
                walk.visit(inst);
                if walk.cost > limit {
                    return None;
                }
            }
        }
    }
    Some(walk.cost)
}

/// Whether [`estimate`] can give less than the callee's whole size.
pub(crate) fn has_known_argument(call: Call) -> bool {
    call.arguments()
        .iter()
        .any(|&it| call.caller().as_constant(it).is_some() || is_in_slot(call.caller(), it))
}

fn is_in_slot(caller: &Function, value: Value) -> bool {
    let base = match caller.as_op(value) {
        Some((Op::GetElementPtr(_), _)) => strip_offsets(caller, value).map_or(value, |it| it.base),
        _ => value,
    };
    matches!(caller.as_op(base), Some((Op::Alloca { .. }, _)))
}

#[derive(Clone, PartialEq)]
enum Known {
    Constant(Constant),
    /// A fixed place in the slot that is passed as the argument at this position.
    Slot(usize),
}

/// Which edges out of a block can be taken.
#[derive(Clone, Copy, Default, PartialEq)]
enum Exits {
    /// The walk has not come to it.
    #[default]
    Ahead,
    None,
    Only(u32),
    All,
}

struct Walk<'a> {
    body: &'a Function<'a>,
    known: Map<Value, Known>,
    /// Whether `known` has a value, which is much quicker to ask.
    is_known: SideTable<Value, bool>,
    /// For each argument, the accesses that cost nothing so far. `None` once `sroa` has no chance.
    savings: SmallVec<[Option<Cost>; 8]>,
    exits: SideTable<Block, Exits>,
    cost: Cost,
}

impl<'a> Walk<'a> {
    fn new(call: Call, body: &'a Function<'a>) -> Self {
        let (caller, mut known) = (call.caller(), Map::default());
        for (index, (parameter, &argument)) in body.arguments().zip(call.arguments()).enumerate() {
            if let Some(constant) = caller.as_constant(argument) {
                known.insert(parameter, Known::Constant(constant.clone()));
            } else if is_in_slot(caller, argument) {
                known.insert(parameter, Known::Slot(index));
            }
        }
        let savings = SmallVec::from_elem(Some(Cost::FREE), call.arguments().len());
        let (mut is_known, mut exits) = (SideTable::default(), SideTable::default());
        is_known.reset(body.value_capacity());
        exits.reset(body.block_capacity());
        for &value in known.keys() {
            is_known[value] = true;
        }
        Self { body, known, is_known, savings, exits, cost: Cost::FREE }
    }

    fn is_live(&self, edge: Edge) -> bool {
        [Exits::All, Exits::Only(edge.index)].contains(&self.exits[edge.from])
    }

    /// Returns whether `block` can run.
    fn enter(&mut self, block: Block) -> bool {
        let edges = self.body.edges_into(block);
        let is_live = edges.is_empty() || edges.iter().any(|&edge| self.is_live(edge));
        if !is_live {
            self.exits[block] = Exits::None;
        }
        is_live
    }

    #[inline]
    fn known(&self, value: Value) -> Option<&Known> {
        self.is_known[value].then(|| &self.known[&value])
    }

    fn constant(&self, value: Value) -> Option<&Constant> {
        self.body.as_constant(value).or_else(|| match self.known(value)? {
            Known::Constant(constant) => Some(constant),
            Known::Slot(_) => None,
        })
    }

    fn slot(&self, value: Value) -> Option<usize> {
        match self.known(value)? {
            &Known::Slot(index) => Some(index),
            Known::Constant(_) => None,
        }
    }

    fn visit(&mut self, inst: Inst) {
        let op = self.body.op(inst);
        if op.is_terminator() && self.follow_edges(inst) {
            return;
        } else if op != Op::Phi && !self.body.operands(inst).iter().any(|&it| self.is_known[it]) {
            return self.cost += inlined_size(self.body, inst);
        } else if let Some(known) = self.result(inst) {
            self.known.insert(inst.value(), known);
            self.is_known[inst.value()] = true;
            return;
        }
        let (mut size, operands) = (inlined_size(self.body, inst), self.body.operands(inst));
        for (position, &operand) in operands.iter().enumerate() {
            let Some(index) = self.slot(operand) else { continue };
            let is_access = self.is_fixed_access(inst, position);
            match &mut self.savings[index] {
                Some(saved) if is_access => *saved += std::mem::take(&mut size),
                saved => self.cost += saved.take().unwrap_or_default(),
            }
        }
        self.cost += size;
    }

    fn is_fixed_access(&self, inst: Inst, position: usize) -> bool {
        use Intrinsic::*;
        match (self.body.op(inst), self.body.intrinsic(inst)) {
            (Op::Load(access), _) => access.is_simple(),
            (Op::Store(access), _) => access.is_simple() && position == 1,
            (_, Some(MemCpy | MemMove | MemSet)) => {
                self.constant(self.body.operands(inst)[3]).is_some()
            }
            (_, intrinsic) => intrinsic == Some(Assume),
        }
    }

    /// Notes which edges can be taken, and returns whether the choice is decided.
    fn follow_edges(&mut self, terminator: Inst) -> bool {
        let (body, block) = (self.body, self.body.block_of(terminator));
        let operands = body.operands(terminator);
        let condition = operands.first().and_then(|&it| self.constant(it)?.as_int());
        let taken = match (body.op(terminator), condition) {
            (Op::Branch, Some(condition)) => Some(usize::from(condition.is_zero())),
            (Op::Switch, Some(condition)) => {
                let case = operands[1..].iter().position(|&it| body.as_int(it) == Some(condition));
                Some(case.map_or(0, |case| case + 1))
            }
            _ => None,
        };
        self.exits[block] = taken.map_or(Exits::All, |index| Exits::Only(index as u32));
        taken.is_some()
    }

    fn result(&self, inst: Inst) -> Option<Known> {
        let (body, op, operands) = (self.body, self.body.op(inst), self.body.operands(inst));
        let is_constant = |&value: &Value| self.constant(value).is_some();
        let is_null = |value| self.constant(value).is_some_and(|it| it.kind == ConstantKind::Zero);
        match (op, operands) {
            (Op::Phi, _) => self.merged(inst),
            (Op::GetElementPtr(_), [base, indices @ ..]) if self.slot(*base).is_some() => {
                self.slot(*base).filter(|_| indices.iter().all(is_constant)).map(Known::Slot)
            }
            (Op::ICmp(it @ (IntPredicate::Eq | IntPredicate::Ne)), &[pointer, null])
                if self.slot(pointer).is_some() && is_null(null) =>
            {
                Some(Known::Constant(Constant::bool(it == IntPredicate::Ne)))
            }
            (Op::Select, &[condition, yes, no]) => {
                let choice = if self.constant(condition)?.as_int()?.is_zero() { no } else { yes };
                self.get(choice)
            }
            (Op::Alloca { .. }, _) => None,
            _ if !operands.iter().all(is_constant) || op.is_terminator() || op.is_pad() => None,
            _ => {
                let constants: SmallVec<[&Constant; 4]> =
                    operands.iter().filter_map(|&it| self.constant(it)).collect();
                let (flags, ty) = (body.flags(inst), body.ty(inst.value()));
                Folder::for_function(body).fold(op, flags, ty, &constants).map(Known::Constant)
            }
        }
    }

    fn get(&self, value: Value) -> Option<Known> {
        let constant = || self.body.as_constant(value).cloned().map(Known::Constant);
        self.known(value).cloned().or_else(constant)
    }

    /// What a phi is, if every edge that can be taken brings the same.
    fn merged(&self, phi: Inst) -> Option<Known> {
        let is_dead = |edge: &Edge| self.exits[edge.from] != Exits::Ahead && !self.is_live(*edge);
        let mut inputs =
            self.body.phi_inputs(phi).filter(|it| !is_dead(&it.0)).map(|it| self.get(it.1));
        let first = inputs.next()??;
        inputs.all(|input| input.as_ref() == Some(&first)).then_some(first)
    }
}
