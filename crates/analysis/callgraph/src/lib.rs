//! Which globals refer to which, and an order in which callees come before their callers.
//!
//! ```text
//!   main --calls--> sort --calls--> sort          order: less, sort, main
//!     \\--mentions--> less
//! ```
//!
//! Calls decide the order. Where they leave a choice, a function follows all that it can reach by
//! any mention, so that a call which later turns direct is still in order. In a cycle of calls,
//! the small functions come first, since only an earlier function can be inlined into a later one.

mod holds;

use gyre_ir::entity::Entity;
use gyre_ir::{GlobalId, Mention, Module};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

pub use holds::Holds;

/// After this many functions that are each called only by the next, a chain is broken. Otherwise
/// the first of a long chain would be copied once for each of the others.
const LONGEST_CHAIN: u8 = 32;

/// Each mention by one global, in order, repeats included.
pub type Mentions = Box<[(GlobalId, Mention)]>;

/// The references among the globals of a module, as they were before any inlining.
pub struct CallGraph {
    order: Vec<GlobalId>,
    nodes: Vec<Node>,
}

#[derive(Clone, Default)]
struct Node {
    /// The defined functions that it calls, each once.
    callees: Box<[GlobalId]>,
    calls: u32,
    is_address_taken: bool,
    /// The one function that calls it, if nothing else can, and a chain is not broken here.
    sole_caller: Option<GlobalId>,
}

impl CallGraph {
    /// `mentions` has a list for each global of the module.
    pub fn new(
        module: &Module,
        mentions: &[Mentions],
        is_small: impl Fn(GlobalId) -> bool,
    ) -> Self {
        let is_body = |id: GlobalId| {
            id.index() < mentions.len()
                && module.global(id).is_definition
                && module.global(id).signature().is_some()
        };
        let (mut nodes, mut callees) = (vec![Node::default(); mentions.len()], Vec::new());
        for (user, list) in mentions.iter().enumerate() {
            for &(id, mention) in list.iter().filter(|it| is_body(it.0)) {
                if mention == Mention::Call {
                    nodes[id.index()].calls += 1;
                    callees.push(id);
                } else {
                    nodes[id.index()].is_address_taken = true;
                }
            }
            callees.sort_unstable();
            callees.dedup();
            nodes[user].callees = callees.drain(..).collect();
        }
        let by_mentions = postorder(nodes.len(), module.global_ids(), |id, index| {
            mentions[id.index()].get(index).map(|it| it.0)
        });
        let roots = by_mentions.into_iter().filter(|&id| is_body(id));
        let order = postorder(nodes.len(), roots, |id, index| {
            nodes[id.index()].callees.get(index).copied()
        });
        let mut graph = Self { order, nodes };
        graph.order_cycles(is_small);
        graph.find_sole_callers(module);
        graph
    }

    /// The functions that have bodies, callees first.
    pub fn bottom_up(&self) -> &[GlobalId] {
        &self.order
    }

    /// The functions with bodies that `id` calls directly.
    pub fn callees(&self, id: GlobalId) -> &[GlobalId] {
        &self.nodes[id.index()].callees
    }

    /// Whether inlining one call of `id` would leave nothing that refers to it.
    pub fn is_only_called_once(&self, id: GlobalId) -> bool {
        let node = &self.nodes[id.index()];
        node.calls == 1 && node.sole_caller.is_some()
    }

    /// Whether any calls of `id` that `caller` has are the only ones left.
    ///
    /// They are its own, or came in with functions that were called once, and so are gone.
    pub fn is_private_to(&self, id: GlobalId, caller: GlobalId) -> bool {
        let sole_caller = |id: GlobalId| self.nodes[id.index()].sole_caller;
        let above = |&id: &GlobalId| sole_caller(id).filter(|_| self.is_only_called_once(id));
        let chain = std::iter::successors(sole_caller(id), above);
        chain.take(LONGEST_CHAIN.into()).any(|it| it == caller)
    }

    /// How many direct calls of `id` the module had.
    pub fn call_count(&self, id: GlobalId) -> u32 {
        self.nodes[id.index()].calls
    }

    /// Whether anything in the module calls `id` or takes its address.
    pub fn is_mentioned(&self, id: GlobalId) -> bool {
        let node = &self.nodes[id.index()];
        node.calls > 0 || node.is_address_taken
    }

    /// Brings the members of each cycle together, with the small ones first.
    fn order_cycles(&mut self, is_small: impl Fn(GlobalId) -> bool) {
        let mut positions = vec![0; self.nodes.len()];
        let mut calls = DiGraph::<(), (), u32>::new();
        for (position, id) in (0..).zip(&self.order) {
            positions[id.index()] = position;
            calls.add_node(());
        }
        for (caller, &id) in (0..).zip(&self.order) {
            calls.extend_with_edges(
                self.callees(id).iter().map(|it| (caller, positions[it.index()])),
            );
        }
        // The last member of a cycle follows everything that the cycle calls.
        let mut ends = vec![0; self.nodes.len()];
        for cycle in kosaraju_scc(&calls) {
            let end = cycle.iter().map(|member| member.index()).max().unwrap_or(0);
            for member in cycle {
                ends[self.order[member.index()].index()] = end;
            }
        }
        self.order.sort_by_cached_key(|&id| (ends[id.index()], !is_small(id)));
    }

    fn find_sole_callers(&mut self, module: &Module) {
        // How many functions call each, and the last of them.
        let mut callers = vec![(0, None); self.nodes.len()];
        for &id in &self.order {
            for callee in self.callees(id) {
                callers[callee.index()] = (callers[callee.index()].0 + 1, Some(id));
            }
        }
        let mut chains = vec![0; self.nodes.len()];
        for &id in &self.order {
            let (node, (count, caller)) = (&mut self.nodes[id.index()], callers[id.index()]);
            let below = node.callees.iter().map(|it| chains[it.index()]).max().unwrap_or(0);
            let is_hidden = !node.is_address_taken && module.global(id).linkage.is_local();
            node.sole_caller = caller.filter(|_| count == 1 && is_hidden && below < LONGEST_CHAIN);
            chains[id.index()] = if node.sole_caller.is_some() { below + 1 } else { 0 };
        }
    }
}

/// What `roots` reach, each after its successors. `successor` gives the one at an index.
fn postorder(
    count: usize,
    roots: impl Iterator<Item = GlobalId>,
    successor: impl Fn(GlobalId, usize) -> Option<GlobalId>,
) -> Vec<GlobalId> {
    let (mut order, mut stack, mut seen) = (Vec::new(), Vec::new(), vec![false; count]);
    let mut is_new =
        |id: GlobalId| seen.get_mut(id.index()).is_some_and(|it| !std::mem::replace(it, true));
    for root in roots {
        if is_new(root) {
            stack.push((root, 0));
        }
        while let Some((id, index)) = stack.pop() {
            let Some(next) = successor(id, index) else {
                order.push(id);
                continue;
            };
            stack.push((id, index + 1));
            if is_new(next) {
                stack.push((next, 0));
            }
        }
    }
    order
}
