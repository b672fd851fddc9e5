//! Finds the edges that decide a branch one or two blocks on, and whether copying for them pays.

use gyre_cost::Cost;
use gyre_edit::{Edit, Editor};
use gyre_fold::{LazyValues, Place};
use gyre_ir::entity::Entity;
use gyre_ir::{Block, Edge, Function, Op, Value};
use smallvec::{SmallVec, smallvec};

use crate::{Group, TEST, can_redirect, repair_steps, size_to_copy};

/// The most edges into one block that are tried.
const MOST_EDGES: usize = 64;
/// The most pairs of an edge in and an edge out that are tried in one block.
const MOST_PAIRS: usize = 1 << 12;
/// How many copies' worth of the threshold one block may add.
const MOST_COPIES: u64 = 4;
/// How many instructions may lie between a phi and the branch that it decides.
const MOST_DEPTH: u32 = 4;
/// The steps that SSA repair may take in a round, and how many more for each block.
const BASE_STEPS: usize = 1 << 14;
const STEPS_EACH: usize = 32;

/// The threading of one branch.
pub(crate) struct Plan {
    /// What is copied: the block of the branch, perhaps after one that leads to it.
    pub(crate) blocks: SmallVec<[Block; 2]>,
    pub(crate) groups: SmallVec<[Group; 2]>,
    /// The group that gets the block itself, if every edge decides the branch.
    pub(crate) keeper: Option<Group>,
    routes: Routes,
}

/// An edge into the first block, and the edge out of the last that it decides.
#[derive(Clone, Copy)]
struct Route {
    edge: Edge,
    onward: Edge,
}

type Routes = SmallVec<[Route; 4]>;

impl Plan {
    /// Drops the edges that other plans have led elsewhere, or whose way on now parts from their group's.
    pub(crate) fn drop_outdated_edges(&mut self, function: &Function) {
        for group in self.groups.iter_mut().chain(&mut self.keeper) {
            let target = function.target(group.onward);
            let goes_on = |edge: Edge| {
                self.routes.iter().any(|it| it.edge == edge && function.target(it.onward) == target)
            };
            group.edges.retain(|edge| function.target(*edge) == self.blocks[0] && goes_on(*edge));
        }
        self.groups.retain(|group| !group.edges.is_empty());
    }
}

fn group_by_target(function: &Function, routes: &[Route]) -> SmallVec<[Group; 2]> {
    let mut groups = SmallVec::new();
    for route in routes {
        Group::join(&mut groups, function, route.edge, route.onward);
    }
    groups
}

pub(crate) struct Planner<'a, 'm> {
    editor: &'a Editor<'m>,
    function: &'a Function<'m>,
    values: LazyValues<'a>,
    limit: Cost,
    /// The position of each block in reverse postorder. It is filled in when an edge is first decided.
    ranks: Vec<u32>,
    steps: usize,
}

impl<'a, 'm> Planner<'a, 'm> {
    pub(crate) fn new(editor: &'a Editor<'m>, limit: Cost) -> Self {
        let function = editor.function();
        let values = LazyValues::new(function, editor.dominators());
        let steps = BASE_STEPS + STEPS_EACH * function.block_capacity();
        Self { editor, function, values, limit, ranks: Vec::new(), steps }
    }

    /// The plans in reverse postorder. After the first round, only what follows a new block is tried.
    pub(crate) fn plan_all(mut self, first_new_block: Option<Block>) -> Vec<Plan> {
        let (function, mut plans) = (self.function, Vec::new());
        let follows_new =
            |block| function.predecessors(block).any(|it| Some(it) >= first_new_block);
        for block in function.blocks() {
            if function.successors(block).len() > 1
                && matches!(function.op(function.terminator(block)), Op::Branch | Op::Switch)
                && (follows_new(block)
                    || function.predecessors(block).take(MOST_EDGES).any(follows_new))
                && self.may_copy(block)
            {
                self.plan_branch(block, &mut plans);
            }
        }
        plans.sort_by_key(|plan| self.ranks[plan.blocks[plan.blocks.len() - 1].index()]);
        plans
    }

    /// A quick test, which [`Self::pays`] completes.
    fn may_copy(&self, block: Block) -> bool {
        let ways_in = self.function.edges_into(block).len();
        ways_in <= MOST_EDGES
            && ways_in * self.function.successors(block).len() <= MOST_PAIRS
            && self.editor.loops().headed_by(block).is_none()
    }

    fn plan_branch(&mut self, block: Block, plans: &mut Vec<Plan>) {
        let function = self.function;
        let test = function.operands(function.terminator(block))[0];
        let ways_in = function.edges_into(block);
        let may_differ = ways_in.len() > 1 && !self.is_opaque(test, block, MOST_DEPTH);
        let mut routes = Routes::new();
        for &edge in ways_in {
            match may_differ.then(|| self.onward_edge(edge, None)).flatten() {
                Some(onward) => routes.push(Route { edge, onward }),
                None if self.reads_phi_before(test, edge, MOST_DEPTH) => {
                    plans.extend(self.plan_pair(edge))
                }
                None => {}
            }
        }
        if routes.is_empty() {
            return;
        }
        let mut groups = group_by_target(function, &routes);
        let is_decided = routes.len() == ways_in.len();
        let repeats = groups.iter().position(|it| self.is_back_edge(it.onward));
        let mut keeper = is_decided.then(|| groups.remove(repeats.unwrap_or(0)));
        if groups.iter().any(|it| self.is_back_edge(it.onward)) {
            groups.retain(|it| !self.is_back_edge(it.onward));
            keeper = None;
        }
        let plan = Plan { blocks: smallvec![block], groups, keeper, routes };
        plans.extend(self.pays(&plan).then_some(plan));
    }

    /// The plan for the edges into the source of `link` that decide the branch of its target.
    fn plan_pair(&mut self, link: Edge) -> Option<Plan> {
        let (function, block) = (self.function, self.function.target(link));
        let is_plain =
            |edge: Edge| edge == link || function.target(edge) != block && !self.is_back_edge(edge);
        if !(self.may_copy(link.from)
            && matches!(function.op(function.terminator(link.from)), Op::Jump | Op::Branch)
            && function.edges_from(link.from).all(is_plain))
        {
            return None;
        }
        let mut routes = Routes::new();
        for &edge in function.edges_into(link.from) {
            if let Some(onward) = self
                .onward_edge(edge, Some(link))
                .filter(|&it| !self.is_back_edge(it) && function.target(it) != link.from)
            {
                routes.push(Route { edge, onward });
            }
        }
        let groups = group_by_target(function, &routes);
        let plan = Plan { blocks: smallvec![link.from, block], groups, keeper: None, routes };
        self.pays(&plan).then_some(plan)
    }

    /// The edge that is taken after `edge`, and `link` if there is one.
    fn onward_edge(&mut self, edge: Edge, link: Option<Edge>) -> Option<Edge> {
        let (function, block) = (self.function, self.function.target(link.unwrap_or(edge)));
        // In an irreducible cycle, the values that the edge brings could be those of the block's last run.
        if link.is_some() && self.editor.dominators().dominates(block, edge.from) {
            return None;
        }
        let onward = self.values.edge_taken(block, Place::after(function, edge, link))?;
        if self.ranks.is_empty() {
            self.ranks = vec![0; function.block_capacity()];
            let order = self.editor.dominators().reverse_postorder(function);
            for (rank, block) in (0..).zip(order.iter()) {
                self.ranks[block.index()] = rank;
            }
        }
        // An irreducible cycle has edges that lead back, though not to a header.
        let is_forward =
            |edge: Edge| self.ranks[edge.from.index()] < self.ranks[function.target(edge).index()];
        (can_redirect(function, edge) && is_forward(edge) && link.is_none_or(is_forward))
            .then_some(onward)
    }

    fn pays(&mut self, plan: &Plan) -> bool {
        let copies = plan.groups.len();
        if copies == 0 {
            return plan.keeper.is_some();
        }
        let sizes = plan.blocks.iter().map(|&block| size_to_copy(self.function, block));
        let Ok(size) = sizes.sum::<Result<Cost, _>>() else { return false };
        let size = Cost(size.0.saturating_sub(TEST.0));
        if size > self.limit || size.times(copies as u64) > self.limit.times(MOST_COPIES) {
            return false;
        }
        let steps = |&block: &Block| {
            let distance =
                |to: Block| self.ranks[to.index()].abs_diff(self.ranks[block.index()]) as usize;
            repair_steps(self.function, block, copies, distance)
        };
        let left = self.steps.checked_sub(plan.blocks.iter().map(steps).sum());
        self.steps = left.unwrap_or(0);
        left.is_some()
    }

    fn is_back_edge(&self, edge: Edge) -> bool {
        self.editor.loops().is_back_edge(edge.from, self.function.target(edge))
    }

    /// Whether `value` rests on nothing but constants and what `block` itself loads or calls.
    fn is_opaque(&self, value: Value, block: Block, depth: u32) -> bool {
        let function = self.function;
        match function.as_op(value).filter(|_| function.defining_block(value) == Some(block)) {
            Some((Op::Phi, _)) => false,
            Some((op, operands)) if is_transparent(op) => {
                depth == 0 || operands.iter().all(|&it| self.is_opaque(it, block, depth - 1))
            }
            Some(_) => true,
            None => function.as_constant(value).is_some(),
        }
    }

    /// Whether `value`, in the target of `link`, is computed from a phi of its source.
    fn reads_phi_before(&self, value: Value, link: Edge, depth: u32) -> bool {
        let function = self.function;
        let Some(inst) = function.as_inst(value).filter(|_| depth > 0) else { return false };
        match (function.op(inst), function.block_of(inst)) {
            (Op::Phi, home) if home == link.from => function.operands(inst).len() > 1,
            (_, home) if home != link.from && home != function.target(link) => false,
            (Op::Phi, _) => self.reads_phi_before(function.phi_input(inst, link), link, depth - 1),
            (op, _) => {
                is_transparent(op)
                    && function
                        .operands(inst)
                        .iter()
                        .any(|&it| self.reads_phi_before(it, link, depth - 1))
            }
        }
    }
}

fn is_transparent(op: Op) -> bool {
    matches!(op, Op::ICmp(_) | Op::Cast(_) | Op::Binary(_) | Op::Select | Op::GetElementPtr(_))
}
