//! Leads edges past a block that does nothing but pass control on.
//!
//! That is an empty block, or one that branches on a phi whose input along the edge is a constant,
//! as clang makes of `a && b`:
//!
//! ```text
//!   a:    br a, b, join                       a:  br a, b, no
//!   join: c = phi [false, a], [x, b]    =>
//!         br c, yes, no
//! ```

use gyre_edit::{Edit, Reshape};
use gyre_ir::hash::Set;
use gyre_ir::{Block, DebugKind, Edge, Function, Inst, Op, Position, Use, Value};
use smallvec::SmallVec;

use crate::{Assignment, mark_unknown};

/// Checking a source's other edges costs them all, so a wide `switch` is not led to phis.
const MOST_SIBLINGS: usize = 16;

/// A block with more debug records stays, since a chain of blocks would copy them again at each link.
const MOST_RECORDS: usize = 64;

/// Returns how many edges now skip `block`.
pub(crate) fn bypass(reshape: &mut Reshape, block: Block, headers: &Set<Block>) -> usize {
    if !only_passes_on(reshape.function(), block) || headers.contains(&block) {
        return 0;
    }
    let Some(mut debug) = DebugInfo::of(reshape.function(), block) else { return 0 };
    let mut count = 0;
    for edge in SmallVec::<[Edge; 8]>::from_slice(reshape.function().edges_into(block)) {
        let function = reshape.function();
        let Some(onward) = onward_edge(function, edge) else { continue };
        let target = function.target(onward);
        let input =
            |function: &Function, phi| translate(function, function.phi_input(phi, onward), edge);
        if target != block && !headers.contains(&target) && can_lead(function, edge, target, input)
        {
            debug.carry(reshape, edge, target);
            reshape.redirect(edge, target, input);
            count += 1;
        }
    }
    count
}

/// Whether `block` has only a branch, and phis that nothing beyond its edges uses.
fn only_passes_on(function: &Function, block: Block) -> bool {
    let is_local =
        |phi: Inst| function.uses(phi.value()).all(|site| function.use_block(site) == block);
    matches!(function.op(function.first_non_phi(block)), Op::Jump | Op::Branch | Op::Switch)
        && function.phis(block).all(is_local)
}

/// What `value` is in the target of `edge`, when control has come that way.
fn translate(function: &Function, value: Value, edge: Edge) -> Value {
    let phi = function.as_inst(value).filter(|&it| function.block_of(it) == function.target(edge));
    phi.map_or(value, |phi| function.phi_input(phi, edge))
}

/// The edge that is taken next after `edge`.
fn onward_edge(function: &Function, edge: Edge) -> Option<Edge> {
    let block = function.target(edge);
    match function.operands(function.terminator(block)).first() {
        None => Some(Edge::new(block, 0)),
        Some(&condition) => function.edge_for(block, translate(function, condition, edge)),
    }
}

/// Whether `edge` can lead to `target`. Two edges between the same blocks must bring equal values.
fn can_lead(
    function: &Function,
    edge: Edge,
    target: Block,
    input: impl Fn(&Function, Inst) -> Value,
) -> bool {
    let mut siblings =
        function.edges_from(edge.from).filter(|&other| function.target(other) == target);
    let agrees = |other| {
        function.phis(target).all(|phi| function.phi_input(phi, other) == input(function, phi))
    };
    let op = function.op(function.terminator(edge.from));
    matches!(op, Op::Jump | Op::Branch | Op::Switch | Op::Invoke(_))
        && edge.from != function.target(edge)
        && (function.phis(target).next().is_none()
            || function.successors(edge.from).len() <= MOST_SIBLINGS && siblings.all(agrees))
}

/// What a block that is being bypassed tells a debugger.
struct DebugInfo {
    block: Block,
    assignments: Vec<Assignment>,
    /// The records that give a variable an address, which may stand anywhere.
    declarations: Vec<Inst>,
    /// Where records of later blocks name its phis.
    later_uses: Vec<Use>,
    /// The successors that already say that its variables are unknown.
    marked: Set<Block>,
}

impl DebugInfo {
    /// `None` if there is too much to carry.
    fn of(function: &Function, block: Block) -> Option<Self> {
        let (assignments, declarations, later_uses, marked) = Default::default();
        let mut info = Self { block, assignments, declarations, later_uses, marked };
        for inst in function.insts_and_records(block) {
            let Op::Debug(id) = function.op(inst) else {
                let sites = function.debug_uses(inst.value());
                info.later_uses.extend(sites.filter(|&site| function.use_block(site) != block));
                continue;
            };
            let is_local = |&operand: &Value| function.defining_block(operand) == Some(block);
            match function.record(id).kind {
                DebugKind::Value | DebugKind::Assign => {
                    info.assignments.extend(Assignment::of(function, inst))
                }
                DebugKind::Label => {}
                _ if function.operands(inst).iter().any(is_local) => {}
                _ => info.declarations.push(inst),
            }
        }
        (info.assignments.len() + info.declarations.len() <= MOST_RECORDS).then_some(info)
    }

    /// Keeps variables right on the path along `edge`, which is about to lead to `target` instead.
    fn carry(&mut self, reshape: &mut Reshape, edge: Edge, target: Block) {
        let function = reshape.function();
        let (branch, is_only_way_in) =
            (function.terminator(edge.from), function.edges_into(self.block).len() == 1);
        let is_only_way_out = function.op(branch) == Op::Jump;
        let leads_alone = is_only_way_in && function.edges_into(target).len() == 1;
        // The block's phis will no longer dominate what follows it.
        for site in std::mem::take(&mut self.later_uses) {
            let input = translate(reshape.function(), reshape.function().used_value(site), edge);
            if is_only_way_in { reshape.set_use(site, input) } else { reshape.end_debug_use(site) }
        }
        for declaration in std::mem::take(&mut self.declarations) {
            if !reshape.function().operands(declaration).contains(&branch.value()) {
                reshape.move_inst(declaration, Position::Before(branch));
            }
        }
        if self.assignments.is_empty() {
            return;
        }
        let place = match reshape.function().insertion_point(target) {
            start if leads_alone => start,
            _ => is_only_way_out.then_some(Position::Before(branch)),
        };
        if let Some(mut at) = place {
            for assignment in &self.assignments {
                let along_edge =
                    |function: &Function, value| Some(translate(function, value, edge));
                at = Position::After(assignment.repeat(reshape, at, along_edge));
            }
        } else if self.marked.insert(target) {
            mark_unknown(reshape, &self.assignments, target);
        }
    }
}
