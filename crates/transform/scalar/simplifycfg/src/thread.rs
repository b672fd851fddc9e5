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

use gyre_cost::{Cost, Summary};
use gyre_edit::{Copies, CopyEntry, CopyPlan, Edit, SsaUpdater};
use gyre_fold::Simplifier;
use gyre_ir::{Block, Constant, Edge, Function, Inst, Op, Use, Value};
use gyre_pass::{SizeGoal, Statistic};
use smallvec::SmallVec;

use crate::NAME;
use crate::branch::edge_after;
use crate::emit::condition;
use crate::sweep::Sweeper;

static THREADED: Statistic = Statistic { pass: NAME, description: "Edges threaded" };

/// How many instructions deep a condition is evaluated.
const MOST_DEPTH: u32 = 4;
/// A block with more instructions and phis is not copied, even if they are free.
const MOST_INSTS: usize = 64;
/// The size of the largest block to copy, with its branch and the test before that.
const LARGEST: Cost = Cost(8);
const LARGEST_FOR_SIZE: Cost = Cost(3);
/// The most that the copies of one block may add, without their branches and tests.
const MOST_GROWTH: Cost = Cost(32);
/// The most pairs of an edge in and an edge out that are tried in one block.
const MOST_PAIRS: usize = 1 << 12;

/// The edges into a block after which it leaves by `onward`.
struct Group {
    onward: Edge,
    edges: SmallVec<[Edge; 4]>,
}

impl Sweeper<'_, '_, '_> {
    pub(crate) fn thread(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let ways_in = function.edges_into(block).len();
        if ways_in < 2
            || ways_in * function.successors(block).len() > MOST_PAIRS
            || !may_be_decided(function, block)
            || function.insts(block).nth(MOST_INSTS).is_some()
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
            let function = self.edit.function();
            match groups.iter_mut().find(|it| function.target(it.onward) == function.target(onward))
            {
                Some(group) => group.edges.push(edge),
                None => groups.push(Group { onward, edges: SmallVec::from_slice(&[edge]) }),
            }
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
        let source = function.op(function.terminator(edge.from));
        let comes_round =
            |phi| function.defining_block(function.phi_input(phi, edge)) == Some(block);
        let can_move = matches!(source, Op::Jump | Op::Branch | Op::Switch | Op::Invoke(_))
            && !function.phis(block).any(comes_round);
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
        let summary = Summary::of(function, [block]);
        let is_for_speed = self.context.size_goal_of(function) == SizeGoal::Speed;
        let is_pinned =
            |inst| function.op(inst).is_pad() || matches!(function.op(inst), Op::Alloca { .. });
        if summary.obstacle().is_some()
            || summary.is_convergent()
            || summary.size() > if is_for_speed { LARGEST } else { LARGEST_FOR_SIZE }
            || Cost(summary.size().0.saturating_sub(2)).times(copies as u64) > MOST_GROWTH
            || function.insts(block).any(is_pinned)
        {
            return false;
        }
        // Repairing a value costs its uses, and the blocks on the way to them.
        let repair = |inst: Inst| {
            let distances = function
                .uses(inst.value())
                .map(|it| self.work.distance(block, function.use_block(it)));
            let (count, farthest) =
                distances.fold((0, 0), |(count, farthest), it| (count + 1, it.max(farthest)));
            copies + count + farthest
        };
        let steps = function.insts(block).map(repair).sum();
        self.work.spend(steps)
    }

    fn apply_threading(&mut self, block: Block, groups: &[Group], keeper: Option<Edge>) {
        let function = self.edit.function();
        let insts: SmallVec<[Inst; 16]> = function.insts(block).collect();
        // Copying ends every debug use, and those in the block itself are to stay.
        let debug_uses = insts.iter().flat_map(|it| function.debug_uses(it.value()));
        let debug_uses: Vec<(Use, Value)> =
            debug_uses.map(|it| (it, function.used_value(it))).collect();
        let copies: SmallVec<[Copies; 2]> =
            groups.iter().map(|it| self.copy_for(block, it)).collect();
        let test = condition(self.edit.function(), block);
        if let Some(edge) = keeper {
            // Folding would erase what only the test uses so far, and a copy may stand on that.
            let unused = self.edit.constant(Constant::poison(self.edit.function().ty(test)));
            self.edit.set_operand(self.edit.function().terminator(block), 0, unused);
            self.fold_to(edge);
        }
        for (site, value) in debug_uses {
            self.restore_debug_use(site, value, block, &copies);
        }
        let mut changed = SmallVec::new();
        for inst in insts.into_iter().filter(|_| !copies.is_empty()) {
            self.repair(inst.value(), block, &copies, &mut changed);
        }
        for copy in copies {
            self.edit.sweep(copy);
        }
        self.edit.erase_if_dead(test);
        self.simplify_all(changed);
        self.work.released.push(block);
        self.fold_trivial_phis(block);
    }

    fn copy_for(&mut self, block: Block, group: &Group) -> Copies {
        let mut edge = group.edges[0];
        if group.edges.len() > 1 {
            edge = Edge::new(self.edit.split_edges(&group.edges, ".thread"), 0);
            self.work.adopt(edge.from, block);
        }
        let copies = self.edit.copy_blocks(CopyPlan {
            blocks: &[block],
            entry: CopyEntry::Along(edge),
            known_edge: &|_| Some(group.onward),
            suffix: ".thread",
            before: Some(block),
        });
        self.edit.enter_copy(edge, &copies);
        self.work.adopt(copies.entry(), block);
        self.work.queue(edge.from);
        self.work.queue(self.edit.function().target(group.onward));
        self.context.count(&THREADED, group.edges.len());
        copies
    }

    /// A record keeps its value if the blocks above it lead straight to `block` or to one copy.
    fn restore_debug_use(&mut self, site: Use, value: Value, block: Block, copies: &[Copies]) {
        let function = self.edit.function();
        let above = |&it: &Block| match function.edges_into(it) {
            [only] => Some(only.from),
            _ => None,
        };
        let defined = |it: Block| match copies.iter().find(|copy| copy.entry() == it) {
            Some(copy) => Some(copy.value(value)),
            None => (it == block).then_some(value),
        };
        let path = std::iter::successors(Some(function.use_block(site)), above);
        if let Some(known) = path.take(MOST_INSTS).find_map(defined) {
            self.edit.set_use(site, known);
        }
    }

    /// Has each later use of `value` take it from whichever of `block` and its copies ran.
    fn repair(
        &mut self,
        value: Value,
        block: Block,
        copies: &[Copies],
        changed: &mut SmallVec<[Inst; 8]>,
    ) {
        let function = self.edit.function();
        let sites: SmallVec<[Use; 8]> =
            function.uses(value).filter(|&it| function.use_block(it) != block).collect();
        if sites.is_empty() {
            return;
        }
        let mut variable = SsaUpdater::new(function.ty(value), function.name(value));
        variable.define(block, value);
        for copy in copies {
            variable.define(copy.entry(), copy.value(value));
        }
        for &site in &sites {
            variable.rewrite(self.edit, site);
        }
        let phis = variable.into_phis();
        self.work.spend(phis.len());
        changed.extend(sites.iter().map(|&it| self.edit.function().user(it)).chain(phis));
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
