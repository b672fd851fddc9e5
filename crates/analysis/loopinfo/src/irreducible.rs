//! Lists the cycles that are no natural loops.

use gyre_domtree::DomTree;
use gyre_ir::entity::Entity;
use gyre_ir::{Block, Function};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

/// The blocks of each maximal cycle that remains once the back edges of natural loops are removed.
///
/// Each has more than one entry. No loop pass looks at them.
pub fn irreducible_cycles(function: &Function, dominators: &DomTree) -> Vec<Vec<Block>> {
    let forward_edges = function.blocks().flat_map(|from| {
        let targets = function.successors(from).iter();
        let forward = targets.filter(move |&&to| !dominators.dominates(to, from));
        forward.map(move |to| (from.index() as u32, to.index() as u32))
    });
    let components = kosaraju_scc(&DiGraph::<(), ()>::from_edges(forward_edges));
    let cycles = components.into_iter().filter(|component| component.len() > 1);
    cycles.map(|cycle| cycle.iter().map(|node| Block::from_index(node.index())).collect()).collect()
}
