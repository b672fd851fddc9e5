//! The order of the recipes: the exit test first, and then the program's order as far as it can be kept.

use gyre_ir::entity::Entity;

use super::Planner;
use super::graph::{Graph, NodeId, Recipe};

/// Which nodes go ahead of their place in the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Policy {
    /// Only those that an earlier node needs.
    InOrder,
    /// Every load, so that `a[i] = x; y = a[i + 1]` reads before it writes.
    LoadsFirst,
}

impl Planner<'_, '_, '_> {
    pub(super) fn schedule(&mut self, policy: Policy) {
        let (plan, graph) = (&self.plan, &self.plan.graph);
        let stores = graph.ids().filter(|&it| matches!(graph[it].recipe, Recipe::Store(_)));
        let results = plan.carried.keys().filter_map(|it| plan.carried[it].next);
        let mut needed = postorder(graph, stores.chain(results).chain(plan.exit_test));
        needed.sort_unstable();
        let is_early = |&it: &NodeId| {
            policy == Policy::LoadsFirst && matches!(graph[it].recipe, Recipe::Load(_))
        };
        let early = plan.exit_test.into_iter().chain(needed.iter().copied().filter(is_early));
        self.plan.order = postorder(graph, early.chain(needed.iter().copied()));
    }
}

/// The nodes that `roots` need, each after its operands.
fn postorder(graph: &Graph, roots: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; graph.ids().len()]);
    let mut stack: Vec<(NodeId, usize)> = Vec::new();
    for root in roots {
        if !std::mem::replace(&mut is_seen[root.index()], true) {
            stack.push((root, 0));
        }
        while let Some((node, next)) = stack.pop() {
            let Some(&operand) = graph[node].operands.get(next) else {
                order.push(node);
                continue;
            };
            stack.push((node, next + 1));
            if !std::mem::replace(&mut is_seen[operand.index()], true) {
                stack.push((operand, 0));
            }
        }
    }
    order
}
