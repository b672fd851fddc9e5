//! The exits: how many iterations the vector loop may do, what it must test, and what it leaves behind.
//!
//! An exit with a known count only bounds the vector loop. Any other is tested on all lanes before
//! anything is stored, and hands that whole group of iterations back to the scalar loop.

use std::cmp::Ordering::{Greater, Less};

use gyre_conditions::{Split, split};
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{BinaryOp, Edge, Flags, Inst, IntPredicate, Op, Value};
use gyre_scev::{Affine, ExitCount, Expr, MinMax, Node};

use super::graph::{CarriedSet, NodeId, Recipe};
use super::{Carried, CarriedId, LineId, Pattern, Planner, Role, carried::bit};
use crate::Refusal;
use crate::body::BlockSet;
use crate::lanewise::is_lane_type;

/// How many times the condition of one exit is split.
const MOST_REASONS: u32 = 8;

/// What a value of the loop is on the last iteration that the vector loops did.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LiveOut {
    Invariant(Value),
    Line(LineId),
    Carried(CarriedId),
}

/// The way past the scalar loop, for when no iteration is left to it.
#[derive(Clone, Debug)]
pub(crate) struct DirectExit {
    /// The latch's own exit.
    pub(crate) edge: Edge,
    pub(crate) inputs: Vec<(Inst, LiveOut)>,
}

pub(super) struct Exits {
    /// The blocks whose exits are tested.
    pub(super) early: BlockSet,
    /// How many iterations there are if the latch ends the loop. It may have wrapped to zero.
    pub(super) trips: Option<Expr>,
    is_counted: bool,
}

impl Planner<'_, '_, '_> {
    pub(super) fn plan_exits(&mut self) -> Result<Exits, Refusal> {
        let (body, view) = (self.body, self.scev.view(self.body.id));
        let mut exits = Exits { early: 0, trips: None, is_counted: false };
        let mut tests = std::mem::take(&mut self.bailouts);
        for &block in body.blocks.iter().filter(|&&it| view.is_exiting(it)) {
            let count = self.scev.exit_count(body.id, block);
            let usable = count.exact().filter(|&it| self.scev.width(it) <= self.index_bits);
            if let Some(count) = usable.filter(|_| body.is_unconditional(block)) {
                let count = self.scev.resize(count, self.index_bits, Unsigned);
                if block == body.latch {
                    exits.trips = Some(self.scev.offset(count, 1));
                } else {
                    self.limits.push(count);
                }
                exits.is_counted = true;
            } else if count != ExitCount::Never {
                let before = (tests.len(), self.limits.len());
                for edge in view.exit_edges_from(block) {
                    self.plan_exit(edge, &mut tests);
                }
                exits.early |= if tests.len() > before.0 { body.set_of(block) } else { 0 };
                exits.is_counted |= self.limits.len() > before.1;
            }
        }
        // A lane past the one that leaves may be poison.
        for test in tests {
            let (graph, others) = (&mut self.plan.graph, self.plan.exit_test);
            let test = graph.freeze(test);
            self.plan.exit_test = Some(
                others.map_or(test, |it| graph.binary(BinaryOp::Or, Flags::empty(), it, test)),
            );
        }
        self.sink_stores()?;
        self.refuse_partial_results()?;
        match self.trusted_count() {
            Some(count) if exits.early != 0 => self.limits.push(count),
            None if exits.trips.is_some() && !self.needs_tail && self.request.slice.is_none() => {
                self.plan.direct_exit = self.direct_exit();
            }
            _ => {}
        }
        Ok(exits)
    }

    /// The count of the loop, if it comes from memory that the loop may change.
    ///
    /// The loop may run longer: a count takes it that a counter meets its bound, but one that steps
    /// over it can be stopped by a later store. So only the scalar loop may decide to leave.
    fn trusted_count(&mut self) -> Option<Expr> {
        let trusted = Some(self.request.trusted).filter(|it| !it.is_empty())?;
        let is_trusted =
            &mut |node: &Node| matches!(node, Node::Unknown(it) if trusted.contains(it));
        let count = self.scev.counts(self.body.id).total.max()?;
        let count = Some(count).filter(|&it| self.scev.any_node(it, is_trusted))?;
        Some(self.scev.resize(count, self.index_bits, Unsigned))
    }

    /// Splits the condition of an exit into the reasons to take it, and tests only those that it must.
    fn plan_exit(&mut self, edge: Edge, tests: &mut Vec<NodeId>) {
        let (function, view) = (self.function, self.scev.view(self.body.id));
        let (Op::Branch, &[condition]) = (
            function.op(function.terminator(edge.from)),
            function.operands(function.terminator(edge.from)),
        ) else {
            tests.extend((!self.scev.is_never_taken(edge)).then(|| self.edge_mask(edge)));
            return;
        };
        let (mut reasons, leaves_on) = (vec![condition], edge.index == 0);
        let is_unconditional = self.body.is_unconditional(edge.from);
        for step in 0.. {
            let Some(reason) = reasons.pop() else { break };
            if view.is_invariant(reason) && is_unconditional {
                self.plan.invariant_tests.push((reason, !leaves_on));
            } else if let Some(Split::Both(first, second)) =
                split(function, reason, !leaves_on).filter(|_| step < MOST_REASONS)
            {
                reasons.extend([second, first]);
            } else if let Some(count) =
                is_unconditional.then(|| self.safe_count(reason, leaves_on)).flatten()
            {
                self.limits.push(count);
            } else {
                let (reached, holds) = (self.mask(edge.from), self.node(reason));
                let leaves = if leaves_on { holds } else { self.plan.graph.not(holds) };
                tests.push(self.plan.graph.and(reached, leaves));
            }
        }
    }

    /// A number of iterations on which the comparison of a counter does not have this outcome.
    fn safe_count(&mut self, comparison: Value, outcome: bool) -> Option<Expr> {
        let (Op::ICmp(predicate), &[left, right]) = self.function.as_op(comparison)? else {
            return None;
        };
        let predicate = if outcome { predicate } else { predicate.inverse() };
        let [left, right] = [left, right].map(|it| self.scev.expr_in(it, self.body.header));
        let (predicate, counter, bound) = match self.scev.is_invariant(right?, self.body.id) {
            true => (predicate, left?, right?),
            false => (predicate.swapped(), right?, left?),
        };
        let Affine { start, step } = self.scev.as_affine(counter, self.body.id)?;
        let step = self.scev.as_constant(step)?.clone();
        let (is_down, beyond) =
            (step.is_negative(), if step.is_negative() { Less } else { Greater });
        let is_usable =
            self.scev.is_invariant(bound, self.body.id) && step.width() <= self.index_bits;
        let bound = match predicate.signedness() {
            None if is_usable && predicate == IntPredicate::Eq => bound,
            Some(reading) if is_usable && predicate.accepts(beyond) => {
                let later = if is_down { MinMax::Min(reading) } else { MinMax::Max(reading) };
                self.scev.min_max(later, start, bound)
            }
            _ => return None,
        };
        let room = if is_down { self.scev.sub(start, bound) } else { self.scev.sub(bound, start) };
        let step = self.scev.constant(step.abs());
        let count = self.scev.quotient(room, step);
        Some(self.scev.resize(count, self.index_bits, Unsigned))
    }

    /// The phis whose lanes are not what the scalar loop has on those iterations.
    fn partial(&self) -> CarriedSet {
        let carried = &self.plan.carried;
        let ids = carried.keys().filter(|&id| carried[id].phi.is_some());
        ids.filter(|&id| carried[id].role != Role::Last).fold(0, |all, id| all | bit(id))
    }

    fn refuse_partial_results(&self) -> Result<(), Refusal> {
        let graph = &self.plan.graph;
        let stores = graph.ids().filter(|&it| matches!(graph[it].recipe, Recipe::Store(_)));
        let needed =
            stores.chain(self.plan.exit_test).fold(0, |all, it: NodeId| all | graph[it].carried);
        let wrong = needed & self.partial();
        let mut phis = self.plan.carried.keys().filter(|&id| self.plan.carried[id].phi.is_some());
        match phis.find(|&id| wrong & bit(id) != 0) {
            Some(id) => Err(Refusal::PartialResult(self.phi_of(id))),
            None => Ok(()),
        }
    }

    fn sink_stores(&mut self) -> Result<(), Refusal> {
        for id in self.plan.transfers.keys() {
            let (transfer, function) = (&self.plan.transfers[id], self.function);
            let store = transfer.members[0].inst;
            if let (Pattern::Uniform, Op::Store(_)) = (transfer.pattern, function.op(store)) {
                let value = self.live_out(function.operands(store)[0]);
                let value = value.filter(|_| self.plan.exit_test.is_none());
                self.plan
                    .sunk_stores
                    .push((id, value.ok_or(Refusal::Unsupported("store", store))?));
            }
        }
        Ok(())
    }

    fn direct_exit(&mut self) -> Option<DirectExit> {
        let function = self.function;
        let mut edges = self.scev.view(self.body.id).exit_edges_from(self.body.latch);
        let edge = edges.next().filter(|_| edges.next().is_none())?;
        let input = |phi| Some((phi, self.live_out(function.phi_input(phi, edge))?));
        Some(DirectExit {
            edge,
            inputs: function.phis(function.target(edge)).map(input).collect::<Option<_>>()?,
        })
    }

    fn live_out(&mut self, value: Value) -> Option<LiveOut> {
        let (function, carried) = (self.function, &self.plan.carried);
        let is_next = |phi| function.phi_input(phi, self.body.back_edge) == value;
        if self.scev.view(self.body.id).is_invariant(value) {
            return Some(LiveOut::Invariant(value));
        } else if let Some(id) = carried.keys().find(|&id| carried[id].phi.is_some_and(is_next)) {
            return Some(LiveOut::Carried(id));
        } else if let Some(line) = self.line_of(value) {
            return Some(LiveOut::Line(self.add_line(line)));
        }
        let ty = Some(function.ty(value)).filter(|&it| is_lane_type(it))?;
        let next =
            Some(self.node(value)).filter(|&it| self.plan.graph[it].carried & self.partial() == 0);
        let last = Carried { phi: None, start: None, ty, next: Some(next?), role: Role::Last };
        Some(LiveOut::Carried(self.plan.carried.push(last)))
    }

    /// How many iterations the vector loops may do in all.
    pub(super) fn limit(&mut self, exits: &Exits) -> Result<Expr, Refusal> {
        if !exits.is_counted && (exits.early == 0 || self.limits.is_empty()) {
            return Err(Refusal::Uncounted);
        }
        let leaves_one = self.plan.direct_exit.is_none();
        let own = exits.trips.map(|it| self.scev.offset(it, -i64::from(leaves_one)));
        let mut limits = std::mem::take(&mut self.limits);
        if self.needs_tail {
            // The iteration that an exit cuts short may not reach the record.
            for limit in &mut limits {
                let one = self.scev.constant_like(*limit, 1);
                let at_least_one = self.scev.min_max(MinMax::Max(Unsigned), *limit, one);
                *limit = self.scev.sub(at_least_one, one);
            }
        }
        let least = own
            .into_iter()
            .chain(limits)
            .reduce(|a, b| self.scev.min_max(MinMax::SequentialMin, a, b));
        least.ok_or(Refusal::Uncounted)
    }
}
