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
use gyre_ir::{Block, Edge, Function, Inst, Op, Value};
use smallvec::SmallVec;

/// Checking a source's other edges costs them all, so a wide `switch` is not led to phis.
const MOST_SIBLINGS: usize = 16;

/// Returns how many edges now skip `block`.
pub(crate) fn bypass(reshape: &mut Reshape, block: Block, headers: &Set<Block>) -> usize {
    if !only_passes_on(reshape.function(), block) || headers.contains(&block) {
        return 0;
    }
    let mut count = 0;
    for edge in SmallVec::<[Edge; 8]>::from_slice(reshape.function().edges_into(block)) {
        let function = reshape.function();
        let Some(onward) = onward_edge(function, edge) else { continue };
        let target = function.target(onward);
        let input =
            |function: &Function, phi| translate(function, function.phi_input(phi, onward), edge);
        if target != block && !headers.contains(&target) && can_lead(function, edge, target, input)
        {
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
