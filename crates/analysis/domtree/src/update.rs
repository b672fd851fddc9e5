//! Brings the tree up to date after edges have changed. Only `gyre-edit` calls this.
//!
//! A subtree is entered only at its root, so if no changed edge ends inside it, it stays as it is
//! and can stand as one node. An update therefore *opens* the blocks between the changed edges and
//! their common dominator, and solves the small graph of those, their children and the new blocks:
//!
//! ```text
//!         preheader           open
//!             |
//!          header             open
//!          /    \
//!      (body)  (exit)         closed: one node each, however much they dominate
//! ```
//!
//! The cost is that graph, not the function. Blocks above the common dominator cannot be affected,
//! unless blocks die: then the edges that leave those count as changed in another round.

use std::mem;

use gyre_ir::entity::Scratch;
use gyre_ir::{Block, Function};

use crate::crowded::Leeway;
use crate::{DomTree, Node};

/// The buffers of an update.
#[derive(Default)]
pub(crate) struct Region {
    /// The root comes first.
    open: Scratch<Block>,
    /// Blocks that were not in the tree and may be reachable now.
    fresh: Scratch<Block>,
    /// The nodes of the small graph, each with its old parent. The root comes first.
    nodes: Scratch<Block, Option<Block>>,
    /// Edges that leave a closed subtree: its root, and their real source.
    hidden_sources: Vec<(Block, Block)>,
}

impl DomTree {
    /// Accounts for a new block that has taken over some of the edges into its only successor.
    pub fn note_split(&mut self, function: &Function, block: Block) {
        let sources = function.predecessors(block).filter(|&source| self.is_reachable(source));
        let Some(parent) = sources.reduce(|a, b| self.common_dominator(a, b)) else { return };
        self.attach(block, parent);
        let target = function.successors(block)[0];
        // `block` is the newest edge, and the other forward edges tend to be the oldest.
        if function
            .predecessors(target)
            .all(|other| other == block || self.dominates(target, other))
        {
            self.detach(target);
            self.attach(target, block);
        }
    }

    /// Accounts for edges that were added or removed, given as pairs of source and target in any
    /// order. Appends to `dead` the blocks that were reachable and no longer are.
    ///
    /// Only blocks for which `may_be_loose` holds can leave the tree [inexact](Self::is_exact).
    /// None of them may be in a cycle.
    pub fn update(
        &mut self,
        function: &Function,
        changed: &[(Block, Block)],
        may_be_loose: &dyn Fn(Block) -> bool,
        dead: &mut Vec<Block>,
    ) {
        let leeway = Leeway { function, may_be_loose };
        let mut region = mem::take(&mut self.region);
        self.sweep.order.clear();
        let is_spared = |&(from, to): &(Block, Block)| {
            leeway.is_crowded(to) && !function.successors(from).contains(&to)
        };
        let mut spared: Vec<Block> =
            changed.iter().filter(|it| is_spared(it)).map(|it| it.1).collect();
        let targets = changed.iter().filter(|it| !is_spared(it)).map(|it| it.1).collect();
        let mut seeds = self.seeds(function, targets, &mut region.fresh);
        seeds.extend(changed.iter().map(|it| it.0).filter(|&it| self.is_reachable(it)));
        while let Some(root) = seeds.iter().copied().reduce(|a, b| self.common_dominator(a, b)) {
            region.open.clear();
            region.open.insert(root);
            for seed in seeds.drain(..) {
                self.open_path(&mut region, seed);
            }
            while !self.solve_region(leeway, &mut region) {}
            let first_dead = dead.len();
            self.apply_solution(&region, dead);
            region.fresh.clear();
            let bereft = dead[first_dead..].iter().flat_map(|&block| function.successors(block));
            for target in spared.drain(..).chain(bereft.copied()) {
                let is_solved = region.nodes.contains(target) && !leeway.is_crowded(target);
                if self.may_stay(leeway, target) {
                    self.is_loose = true;
                } else if !is_solved && !self.dominates(target, root) {
                    seeds.extend(self.idom(target));
                }
            }
        }
        self.region = region;
    }

    /// The blocks that must be open for the targets of changed edges. Also collects the fresh blocks.
    fn seeds(
        &self,
        function: &Function,
        mut targets: Vec<Block>,
        fresh: &mut Scratch<Block>,
    ) -> Vec<Block> {
        fresh.clear();
        let mut seeds = Vec::with_capacity(2 * targets.len());
        while let Some(target) = targets.pop() {
            if self.is_reachable(target) {
                seeds.extend(self.idom(target));
            } else if fresh.insert(target) {
                targets.extend(function.successors(target));
            }
        }
        seeds
    }

    fn open_path(&self, region: &mut Region, from: Block) {
        self.ancestors(from).take_while(|&block| region.open.insert(block)).count();
    }

    /// Solves the small graph, leaving its nodes detached, and returns true.
    ///
    /// If a closed subtree turns out to dominate another node, the true answer lies somewhere
    /// inside it. Then this opens the way to its outgoing edges instead, and returns false.
    fn solve_region(&mut self, leeway: Leeway, region: &mut Region) -> bool {
        self.collect_nodes(region);
        let nodes = region.nodes.keys();
        for &node in nodes[1..].iter() {
            self.detach(node);
        }
        self.add_edges(leeway, region);
        self.solver.solve(0);

        let nodes = region.nodes.keys();
        let has_crowd = nodes.iter().any(|&node| leeway.is_crowded(node));
        self.is_loose |= has_crowd;
        let answers = (0..self.solver.answer_count()).map(|n| self.solver.answer(n));
        let exact = answers.filter(|answer| !(has_crowd && (leeway.may_be_loose)(nodes[answer.0])));
        let parents = exact.map(|answer| nodes[answer.1]);
        let is_closed =
            |&block: &Block| !region.open.contains(block) && !region.fresh.contains(block);
        let mut too_coarse: Vec<Block> = parents.filter(is_closed).collect();
        too_coarse.sort_unstable();
        let mut deeper = mem::take(&mut region.hidden_sources);
        deeper.retain(|(top, _)| too_coarse.binary_search(top).is_ok());
        if deeper.is_empty() {
            return true;
        }
        for &node in &nodes[1..] {
            if let Some(parent) = region.nodes.get(node).flatten() {
                self.attach(node, parent);
            }
        }
        for (_, source) in deeper {
            self.open_path(region, source);
        }
        false
    }

    fn collect_nodes(&self, region: &mut Region) {
        region.nodes.clear();
        region.nodes.set(region.open.keys()[0], None);
        for &parent in region.open.keys() {
            for child in self.children(parent) {
                region.nodes.set(child, Some(parent));
            }
        }
        for &block in region.fresh.keys() {
            region.nodes.set(block, None);
        }
    }

    fn add_edges(&mut self, leeway: Leeway, region: &mut Region) {
        let nodes = &region.nodes;
        self.solver.reset(nodes.keys().len());
        for (to, &node) in nodes.keys().iter().enumerate().skip(1) {
            if nodes.get(node) == Some(Some(nodes.keys()[0])) && self.may_stay(leeway, node) {
                self.solver.add_edge(0, to);
                continue;
            }
            for source in leeway.function.predecessors(node) {
                let from = nodes.position(source).or_else(|| {
                    let top = self.is_reachable(source).then(|| self.root_above(source))?;
                    region.hidden_sources.push((top, source));
                    nodes.position(top)
                });
                if let Some(from) = from {
                    self.solver.add_edge(from, to);
                }
            }
        }
    }

    fn apply_solution(&mut self, region: &Region, dead: &mut Vec<Block>) {
        let nodes = region.nodes.keys();
        for position in 0..self.solver.answer_count() {
            let (node, parent) = self.solver.answer(position);
            self.attach(nodes[node], nodes[parent]);
        }
        let first_dead = dead.len();
        for (position, &node) in nodes.iter().enumerate() {
            if !self.solver.is_reachable(position) && self.is_reachable(node) {
                dead.extend(self.preorder(node));
            }
        }
        for &block in dead[first_dead..].iter().rev() {
            self.detach(block);
            self.nodes[block] = Node::default();
        }
    }
}
