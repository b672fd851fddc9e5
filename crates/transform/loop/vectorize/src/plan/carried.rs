//! What each header phi is.
//!
//! | phi | example | in the vector loop |
//! |---|---|---|
//! | induction | `p += step` | A line through the iteration's number. |
//! | previous value | `last = a[i]` | The lanes of `a[i]`, shifted by one. |
//! | reduction | `if (c) sum += a[i]` | One total for each lane, combined afterwards. |
//! | selection | `if (a[i] < least) at = i` | See `selection`. |

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{
    BinaryOp, CastOp, Constant, Flags, FloatPredicate, Function, Inst, Intrinsic, Op, Type, Value,
};
use gyre_loopinfo::LoopView;

use super::graph::{CarriedSet, Graph, NodeId, Recipe};
use super::{CarriedId, Choice, Line, Planner};
use crate::Refusal;
use crate::body::{Body, MOST_BLOCKS, MOST_INSTS};
use crate::lanewise::Combine;

/// How many definitions are followed to see that a phi is a pointer chase.
const CHASE_DEPTH: usize = 4;

/// A value that passes from one vector loop to the next, and on to the scalar loop.
#[derive(Clone, Debug)]
pub(crate) struct Carried {
    /// The header phi that it resumes.
    pub(crate) phi: Option<Inst>,
    /// What it is before the first iteration.
    pub(crate) start: Option<Value>,
    pub(crate) ty: Type,
    /// Its lanes after an iteration, if it has any.
    pub(crate) next: Option<NodeId>,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The last lane counts.
    Last,
    /// All lanes are combined.
    Reduction(Combine, Flags),
    /// It is one scalar, to which each iteration of the vector loop adds its lanes.
    Total,
    /// For each lane, the last iteration on which a selection took place, or minus one.
    When,
    /// The selection at this position says which iteration counts.
    Chosen(usize, Choice),
}

/// Refuses the commonest recurrences, the walk along a list and the strict sum, before any analysis.
pub(super) fn screen(view: LoopView, body: &Body) -> Result<(), Refusal> {
    let function = view.function;
    for phi in function.phis(body.header) {
        let (mut value, mut is_loaded) = (function.phi_input(phi, body.back_edge), false);
        if function.as_inst(value).is_some_and(|it| is_strict_sum(function, it, phi)) {
            return Err(Refusal::StrictReduction(phi));
        }
        for _ in 0..CHASE_DEPTH {
            let Some((op @ (Op::Load(_) | Op::GetElementPtr(_)), &[source, ..])) =
                function.as_op(value)
            else {
                break;
            };
            (value, is_loaded) = (source, is_loaded || matches!(op, Op::Load(_)));
            if is_loaded && value == phi.value() {
                return Err(Refusal::Recurrence(phi));
            }
        }
    }
    Ok(())
}

fn is_strict_sum(function: &Function, next: Inst, phi: Inst) -> bool {
    let addends = match (function.op(next), function.operands(next)) {
        (Op::Binary(BinaryOp::FAdd), both) => both,
        (Op::Call(_), [_, _, _, last @ ..])
            if function.intrinsic(next) == Some(Intrinsic::FMulAdd) =>
        {
            last
        }
        _ => &[],
    };
    addends.contains(&phi.value()) && !function.flags(next).contains(Flags::REASSOC)
}

pub(super) fn bit(id: CarriedId) -> CarriedSet {
    1 << id.index()
}

impl Planner<'_, '_, '_> {
    /// An induction's lanes, or else an accumulator that [`Self::classify_phis`] looks at again.
    pub(super) fn widen_header_phi(&mut self, phi: Inst) -> Result<NodeId, Refusal> {
        let (ty, start) =
            (self.function.ty(phi.value()), self.function.phi_input(phi, self.body.entering));
        let recurrence = self.scev.induction_variable(phi).map(|it| it.recurrence);
        if let Some(affine) = recurrence.and_then(|it| self.scev.as_affine(it, self.body.id)) {
            let zero = self.scev.constant_like(affine.step, 0);
            let line = Line { ty, base: Some(start), start: zero, step: affine.step };
            let id = self.add_line(line);
            self.plan.inductions.push((phi, id));
            return Ok(self.counter(line));
        } else if self.plan.carried.len() == MOST_BLOCKS {
            return Err(Refusal::TooLarge(MOST_BLOCKS, MOST_INSTS));
        }
        let carried =
            Carried { phi: Some(phi), start: Some(start), ty, next: None, role: Role::Last };
        let id = self.plan.carried.push(carried);
        Ok(match self.float_induction(phi, start) {
            Some(lanes) => lanes,
            None => self.accumulator(id),
        })
    }

    pub(super) fn accumulator(&mut self, id: CarriedId) -> NodeId {
        self.plan.graph.leaf(Recipe::Accumulator(id), self.plan.carried[id].ty)
    }

    /// `start + iteration · step`, where the flags let that stand for repeated addition.
    fn float_induction(&mut self, phi: Inst, start: Value) -> Option<NodeId> {
        let (function, view) = (self.function, self.scev.view(self.body.id));
        let next = function.as_inst(function.phi_input(phi, self.body.back_edge))?;
        let (op, step) = match (function.op(next), function.operands(next)) {
            (Op::Binary(op @ (BinaryOp::FAdd | BinaryOp::FSub)), &[own, step])
                if own == phi.value() =>
            {
                (op, step)
            }
            (Op::Binary(op @ BinaryOp::FAdd), &[step, own]) if own == phi.value() => (op, step),
            _ => return None,
        };
        let flags = Some(function.flags(next)).filter(|it| it.contains(Flags::REASSOC))?;
        let holds_counts = function.ty(step).float_kind()?.width() >= 32;
        if !view.is_invariant(step)
            || !flags.contains(Flags::NNAN | Flags::NINF | Flags::NSZ)
            || !holds_counts
        {
            return None;
        }
        let (numbers, start, step) =
            (self.iteration_numbers(32), self.node(start), self.node(step));
        let graph = &mut self.plan.graph;
        let step = finite_or_zero(graph, step);
        let numbers = graph.op(Op::Cast(CastOp::SiToFp), graph[step].ty, &[numbers]);
        let gained = graph.binary(BinaryOp::FMul, Flags::REASSOC, numbers, step);
        Some(graph.binary(op, Flags::REASSOC, start, gained))
    }

    pub(super) fn classify_phis(&mut self) -> Result<(), Refusal> {
        let ids = self.plan.carried.keys();
        let mut needs: Vec<CarriedSet> = Vec::new();
        for id in self.plan.carried.keys() {
            let next = self.node(self.function.phi_input(self.phi_of(id), self.body.back_edge));
            self.plan.carried[id].next = Some(next);
            needs.push(self.plan.graph[next].carried);
        }
        for through in 0..needs.len() {
            let further = needs[through];
            needs.iter_mut().filter(|it| **it >> through & 1 == 1).for_each(|it| *it |= further);
        }
        let cyclic = self.plan.carried.keys().fold(0, |all, id| all | needs[id.index()] & bit(id));
        let mut selected = Vec::new();
        for id in ids {
            if cyclic & bit(id) == 0 {
                if needs[id.index()] & cyclic != 0 {
                    return Err(Refusal::Recurrence(self.phi_of(id)));
                }
                let (node, next) = (self.accumulator(id), self.plan.carried[id].next);
                self.plan.graph[node].recipe = Recipe::Previous(id);
                self.plan.graph[node].operands.extend(next);
            } else if !self.plan_reduction(id, cyclic)? {
                selected.push(id);
            }
        }
        self.plan_selections(&selected, cyclic)
    }

    pub(super) fn phi_of(&self, id: CarriedId) -> Inst {
        self.plan.carried[id].phi.expect("it was made for a phi")
    }

    /// Whether a phi that depends on itself is a reduction.
    fn plan_reduction(&mut self, id: CarriedId, cyclic: CarriedSet) -> Result<bool, Refusal> {
        let (accumulator, ty) = (self.accumulator(id), self.plan.carried[id].ty);
        let next = self.plan.carried[id].next.expect("it has been looked up");
        // A total that no iteration touches keeps the sign of its zero, whatever their flags say.
        let start = self.plan.carried[id].start.and_then(|it| self.function.as_constant(it));
        let may_be_skipped = matches!(self.plan.graph.as_op(next), Some((Op::Select, _)));
        let keeps_sign = may_be_skipped && start != Some(&Constant::zero(ty));
        let mut chain = Chain {
            allowed: if keeps_sign { Flags::FAST - Flags::NSZ } else { Flags::FAST },
            graph: &mut self.plan.graph,
            accumulator,
            own: bit(id),
            cyclic,
            combine: None,
            flags: Flags::FAST,
            inputs: Vec::new(),
            links: Map::default(),
        };
        let (Some(next), Some(combine)) = (chain.link(next), chain.combine) else {
            return Ok(false);
        };
        let (flags, inputs) =
            (if ty.is_float() { chain.flags } else { Flags::empty() }, chain.inputs);
        match combine {
            Combine::Binary(op) if op.is_float() && !flags.contains(Flags::REASSOC) => {
                return Err(Refusal::StrictReduction(self.phi_of(id)));
            }
            Combine::Binary(_) if combine.identity(ty, flags).is_none() => return Ok(false),
            // With a signaling NaN these depend on the order, so the scalar loop gets every NaN.
            Combine::Extremum(Intrinsic::MinNum | Intrinsic::MaxNum)
                if !flags.contains(Flags::NNAN) =>
            {
                let start = self.node(self.plan.carried[id].start.expect("a phi has a start"));
                for input in inputs {
                    let unordered = Op::FCmp(FloatPredicate::Uno);
                    self.bailouts.push(self.plan.graph.op(unordered, Type::I1, &[input, start]));
                }
            }
            _ => {}
        }
        let carried = &mut self.plan.carried[id];
        (carried.next, carried.role) = match narrow_total(&mut self.plan.graph, accumulator, next) {
            Some(total) => (Some(total), Role::Total),
            None => (Some(next), Role::Reduction(combine, flags)),
        };
        Ok(true)
    }
}

/// A step that gives zero when multiplied by zero. Any other makes all values but the first poison.
fn finite_or_zero(graph: &mut Graph, step: NodeId) -> NodeId {
    let (step, zero) = (graph.freeze(step), graph.constant(Constant::zero(graph[step].ty)));
    let product = graph.binary(BinaryOp::FMul, Flags::empty(), step, zero);
    let is_finite = graph.op(Op::FCmp(FloatPredicate::Oeq), Type::I1, &[product, zero]);
    graph.select(is_finite, step, zero)
}

/// A sum of terms that are far narrower than it, as one that adds up each vector at once.
///
/// That spares widening every lane, and processors have instructions for it.
fn narrow_total(graph: &mut Graph, accumulator: NodeId, next: NodeId) -> Option<NodeId> {
    let (Op::Binary(BinaryOp::Add), &[total, term]) = graph.as_op(next)? else { return None };
    let (ty, magnitude) = (graph[next].ty, graph[term].magnitude);
    let bits = ty.int_width().filter(|it| [32, 64].contains(it))?;
    // A thousand such terms fit 32 bits.
    let is_small = magnitude.fits(21, Signed) && total == accumulator;
    let is_byte = magnitude.fits(8, Unsigned) && magnitude.loaded_bits <= 8;
    if !is_small || !(is_byte || bits == 64) || magnitude.loaded_bits >= bits {
        return None;
    }
    let term = graph.truncate(term, if is_byte { 8 } else { 32 });
    Some(graph.add(Recipe::Total, ty, Flags::empty(), &[total, term]))
}

/// Follows a reduction from its result back to its phi, and rebuilds it for partial results.
struct Chain<'g> {
    graph: &'g mut Graph,
    accumulator: NodeId,
    own: CarriedSet,
    cyclic: CarriedSet,
    combine: Option<Combine>,
    /// The fast-math flags that its arithmetic may keep.
    allowed: Flags,
    /// The fast-math flags that all its operations have.
    flags: Flags,
    /// What its extrema take in.
    inputs: Vec<NodeId>,
    links: Map<NodeId, NodeId>,
}

impl Chain<'_> {
    fn link(&mut self, id: NodeId) -> Option<NodeId> {
        if id == self.accumulator {
            return Some(id);
        } else if let Some(&known) = self.links.get(&id) {
            return Some(known);
        }
        let link = self.rebuild(id)?;
        self.links.insert(id, link);
        Some(link)
    }

    fn is_input(&self, id: NodeId) -> bool {
        self.graph[id].carried & self.cyclic == 0
    }

    fn use_operation(&mut self, combine: Combine, flags: Flags) -> Option<()> {
        self.flags &= flags;
        (*self.combine.get_or_insert(combine) == combine).then_some(())
    }

    /// The chain's side of a commutative operation, and the input.
    fn sides(&mut self, a: NodeId, b: NodeId) -> Option<[NodeId; 2]> {
        let (total, input) = if self.is_input(b) { (a, b) } else { (b, a) };
        let total = Some(total).filter(|&it| self.graph[it].carried & self.own != 0)?;
        self.is_input(input).then_some([self.link(total)?, input])
    }

    fn rebuild(&mut self, id: NodeId) -> Option<NodeId> {
        use {BinaryOp::*, Intrinsic::*};
        let node = self.graph[id].clone();
        // Partial results may overflow where the total does not.
        let flags = node.flags & self.allowed;
        self.graph.origin = node.origin;
        match (&node.recipe, &node.operands[..]) {
            (&Recipe::Op(Op::Binary(op @ (Add | Mul | And | Or | Xor | FAdd | FMul))), &[a, b]) => {
                self.use_operation(Combine::Binary(op), flags)?;
                let [total, input] = self.sides(a, b)?;
                Some(self.graph.binary(op, flags, total, input))
            }
            (&Recipe::Op(Op::Binary(op @ (Sub | FSub))), &[total, input])
                if self.is_input(input) =>
            {
                self.use_operation(Combine::Binary(if op == Sub { Add } else { FAdd }), flags)?;
                let total = self.link(total)?;
                Some(self.graph.binary(op, flags, total, input))
            }
            (Recipe::Call(FMulAdd), &[a, b, total]) if self.is_input(a) && self.is_input(b) => {
                self.use_operation(Combine::Binary(FAdd), flags)?;
                let total = self.link(total)?;
                Some(self.graph.add(node.recipe, node.ty, flags, &[a, b, total]))
            }
            (
                &Recipe::Call(
                    extremum @ (SMin | SMax | UMin | UMax | MinNum | MaxNum | Minimum | Maximum),
                ),
                &[a, b],
            ) => {
                self.use_operation(Combine::Extremum(extremum), flags)?;
                let sides = self.sides(a, b)?;
                self.inputs.push(sides[1]);
                Some(self.graph.add(node.recipe, node.ty, flags, &sides))
            }
            (Recipe::Op(Op::Select), &[mask, yes, no]) if self.is_input(mask) => {
                let (yes, no) = (self.link(yes)?, self.link(no)?);
                let masked = self.mask_input(mask, [yes, no]);
                Some(masked.unwrap_or_else(|| self.graph.select(mask, yes, no)))
            }
            (Recipe::Op(Op::Select), &[mask, yes, no]) => {
                let (extremum, flags) = self.float_extremum(mask, [yes, no], node.flags)?;
                self.use_operation(Combine::Extremum(extremum), flags)?;
                let sides = self.sides(yes, no)?;
                Some(self.graph.add(Recipe::Call(extremum), node.ty, flags, &sides))
            }
            _ => None,
        }
    }

    /// `c ? total + x : total` as `total + (c ? x : 0)`, which keeps the select out of the cycle.
    fn mask_input(&mut self, mask: NodeId, arms: [NodeId; 2]) -> Option<NodeId> {
        let (changed, op, input) = (0..2).find_map(|arm| match self.graph.as_op(arms[arm])? {
            (Op::Binary(op), &[total, input]) if total == arms[1 - arm] => Some((arm, op, input)),
            _ => None,
        })?;
        // `nnan` and `ninf` would now speak of a total that the original left alone.
        let flags = self.graph[arms[changed]].flags - Flags::POISONING;
        let for_zero = if op == BinaryOp::FSub { Flags::NSZ } else { flags };
        let identity = self.combine?.identity(self.graph[input].ty, for_zero)?;
        let mut inputs = [self.graph.constant(identity); 2];
        inputs[changed] = input;
        let input = self.graph.select(mask, inputs[0], inputs[1]);
        Some(self.graph.binary(op, flags, arms[1 - changed], input))
    }

    /// `a < b ? a : b` as a minimum, where NaNs and the sign of zero do not matter.
    fn float_extremum(
        &self,
        mask: NodeId,
        arms: [NodeId; 2],
        flags: Flags,
    ) -> Option<(Intrinsic, Flags)> {
        use FloatPredicate::*;
        let (Op::FCmp(predicate), own, compared) = self.graph.as_comparison(mask)? else {
            return None;
        };
        let is_less = match predicate {
            Olt | Ole | Ult | Ule => true,
            Ogt | Oge | Ugt | Uge => false,
            _ => return None,
        };
        let is_swapped = compared == [arms[1], arms[0]];
        let is_free = own.contains(Flags::NNAN) && (own | flags).contains(Flags::NSZ);
        let extremum = if is_less != is_swapped { Intrinsic::MinNum } else { Intrinsic::MaxNum };
        (is_free && (is_swapped || compared == arms))
            .then_some((extremum, Flags::NNAN | Flags::NSZ))
    }
}
