//! Leads each edge that decides a small block's branch through a copy of the block without it.
//!
//! ```text
//!   some: br join                                   some: use x
//!   none: br join                                   none: br exit
//!   join: tag = phi [1, some], [0, none]      =>
//!         v = phi [x, some], [undef, none]
//!         br (tag == 1), body, exit
//!   body: use v
//! ```
//!
//! The edges that decide the same way share a copy. A loop's header is never copied, and no copy
//! leads to one.

use gyre_cost::Cost;
use gyre_edit::Edit;
use gyre_fold::Simplifier;
use gyre_ir::{Block, Edge, Function, MdKind, Op, Value};
use gyre_jump_threading::{Group, can_redirect, repair_steps, size_to_copy, thread};
use gyre_pass::{SizeGoal, Statistic};
use smallvec::SmallVec;

use crate::NAME;
use crate::branch::edge_after;
use crate::emit::condition;
use crate::sweep::Sweeper;

static THREADED: Statistic = Statistic { pass: NAME, description: "Edges threaded" };

/// How many instructions deep a condition is evaluated.
const MOST_DEPTH: u32 = 4;
/// The size of the largest block to copy, with its branch and the test before that.
const LARGEST: Cost = Cost(8);
const LARGEST_FOR_SIZE: Cost = Cost(3);
/// The most that the copies of one block may add, without their branches and tests.
const MOST_GROWTH: Cost = Cost(32);
/// The most pairs of an edge in and an edge out that are tried in one block.
const MOST_PAIRS: usize = 1 << 12;

impl Sweeper<'_, '_, '_> {
    pub(crate) fn thread(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let ways_in = function.edges_into(block).len();
        if ways_in < 2
            || ways_in * function.successors(block).len() > MOST_PAIRS
            || !may_be_decided(function, block)
            || self.work.is_header(function, block)
        {
            return false;
        }
        let mut groups = self.groups(block);
        let function = self.edit.function();
        let leads_to_header =
            |it: &Group| self.work.is_header(function, function.target(it.onward));
        // If every edge decides the branch, one group can have the block itself.
        let mut keeper = None;
        if groups.iter().map(|it| it.edges.len()).sum::<usize>() == ways_in {
            let index = groups.iter().position(leads_to_header).unwrap_or(0);
            keeper = Some(groups.remove(index).onward);
        }
        let count = groups.len();
        groups.retain(|it| !leads_to_header(it));
        let keeper = keeper.filter(|_| groups.len() == count);
        if groups.is_empty() && keeper.is_none() || !self.can_copy(block, groups.len()) {
            return false;
        }
        self.apply_threading(block, &groups, keeper);
        true
    }

    fn groups(&mut self, block: Block) -> SmallVec<[Group; 2]> {
        let mut groups = SmallVec::<[Group; 2]>::new();
        for slot in 0..self.edit.function().edges_into(block).len() {
            let edge = self.edit.function().edges_into(block)[slot];
            let Some(onward) = self.onward_edge(edge, block) else { continue };
            Group::join(&mut groups, self.edit.function(), edge, onward);
        }
        groups
    }

    /// The edge by which `block` is left when it was entered by `edge`.
    fn onward_edge(&mut self, edge: Edge, block: Block) -> Option<Edge> {
        let test = self.evaluate(condition(self.edit.function(), block), edge, MOST_DEPTH)?;
        let function = self.edit.function();
        let onward = match function.as_constant(test) {
            Some(_) => function.edge_for(block, test)?,
            None => edge_after(function, last_choice(function, edge), block, test)?,
        };
        let comes_round =
            |phi| function.defining_block(function.phi_input(phi, edge)) == Some(block);
        let can_move = can_redirect(function, edge) && !function.phis(block).any(comes_round);
        can_move.then_some(onward)
    }

    /// What `value` is in the target of `edge` after that edge, as a value from before it.
    fn evaluate(&mut self, value: Value, edge: Edge, depth: u32) -> Option<Value> {
        let function = self.edit.function();
        if function.defining_block(value) != Some(function.target(edge)) {
            return Some(value);
        }
        let inst = function.as_inst(value)?;
        if function.is_phi(inst) {
            return Some(function.phi_input(inst, edge));
        } else if !is_evaluable(function.op(inst)) {
            return None;
        }
        let mut operands = SmallVec::<[Value; 3]>::from_slice(function.operands(inst));
        let depth = depth.checked_sub(1)?;
        for operand in &mut operands {
            *operand = self.evaluate(*operand, edge, depth).unwrap_or(*operand);
        }
        let function = self.edit.function();
        let simplified = Simplifier::new(function, None).with_operands(inst, &operands)?;
        let result = self.edit.materialize(simplified);
        let function = self.edit.function();
        Some(result).filter(|&it| function.defining_block(it) != Some(function.target(edge)))
    }

    fn can_copy(&mut self, block: Block, copies: usize) -> bool {
        if copies == 0 {
            return true;
        }
        let function = self.edit.function();
        let is_for_speed = self.context.size_goal_of(function) == SizeGoal::Speed;
        let is_small = size_to_copy(function, block).is_ok_and(|size| {
            size <= if is_for_speed { LARGEST } else { LARGEST_FOR_SIZE }
                && Cost(size.0.saturating_sub(2)).times(copies as u64) <= MOST_GROWTH
        });
        is_small
            && self
                .work
                .spend(repair_steps(function, block, copies, |to| self.work.distance(block, to)))
    }

    fn apply_threading(&mut self, block: Block, groups: &[Group], keeper: Option<Edge>) {
        let function = self.edit.function();
        for group in groups {
            self.work.queue(group.edges[0].from);
            self.work.queue(function.target(group.onward));
            self.context.count(&THREADED, group.edges.len());
        }
        if keeper.is_some() {
            self.work.release_successors(function, block);
        }
        let threaded = thread(self.edit, &[block], groups, keeper);
        let function = self.edit.function();
        if keeper.is_some() && !self.work.is_back_edge(block, function.successors(block)[0]) {
            self.edit.set_attachment(function.terminator(block), MdKind::Loop, None);
        }
        for made in threaded.blocks {
            self.work.adopt(made, block);
        }
        self.work.spend(threaded.repaired.phis);
        self.simplify_all(threaded.repaired.changed);
        self.work.released.push(block);
        self.fold_trivial_phis(block);
    }
}

/// Whether some edge into `block` could decide its branch. This is quick.
fn may_be_decided(function: &Function, block: Block) -> bool {
    let test = condition(function, block);
    if function.defining_block(test) == Some(block) {
        return depends_on_phi(function, test, block, MOST_DEPTH);
    }
    function.edges_into(block).iter().any(|&edge| {
        let earlier = function.terminator(last_choice(function, edge).from);
        function.operands(earlier).first() == Some(&test)
    })
}

fn depends_on_phi(function: &Function, value: Value, block: Block, depth: u32) -> bool {
    match function.as_op(value).filter(|_| function.defining_block(value) == Some(block)) {
        Some((Op::Phi, _)) => true,
        Some((op, operands)) if depth > 0 && is_evaluable(op) => {
            operands.iter().any(|&it| depends_on_phi(function, it, block, depth - 1))
        }
        _ => false,
    }
}

/// `freeze` is not among these: its copy could choose otherwise than the branch was decided.
fn is_evaluable(op: Op) -> bool {
    use Op::*;
    matches!(op, ICmp(_) | Cast(_) | Binary(_) | Select | ExtractValue(_) | InsertValue(_))
}

/// `edge`, or the only edge into its source if that ends in a jump.
fn last_choice(function: &Function, edge: Edge) -> Edge {
    match (function.successors(edge.from), function.edges_into(edge.from)) {
        ([_], &[only]) => only,
        _ => edge,
    }
}
