//! Lengauer and Tarjan's algorithm, on a graph of numbered nodes.
//!
//! It serves whole functions and the small graphs of an update alike, in O(edges × log nodes).

const NONE: u32 = u32::MAX;

/// A node as the caller numbers it.
#[derive(Clone, Copy)]
struct Node {
    first_out: u32,
    first_in: u32,
    /// Its index in `Solver::visited`.
    number: u32,
}

#[derive(Clone, Copy)]
struct Arc {
    from: u32,
    to: u32,
    next_out: u32,
    next_in: u32,
}

/// A reachable node. These stand in depth-first preorder, and refer to each other by position.
#[derive(Clone, Copy)]
struct Visited {
    node: u32,
    parent: u32,
    semi: u32,
    idom: u32,
    /// A link toward the root in the forest of finished nodes, shortened as it is followed.
    ancestor: u32,
    /// The node with the least `semi` from here up to, but not including, `ancestor`.
    best: u32,
    /// The list of nodes whose semidominator this is.
    bucket: u32,
    next_in_bucket: u32,
}

#[derive(Default)]
pub(crate) struct Solver {
    nodes: Vec<Node>,
    arcs: Vec<Arc>,
    visited: Vec<Visited>,
    path: Vec<u32>,
}

impl Solver {
    pub(crate) fn reset(&mut self, node_count: usize) {
        self.nodes.clear();
        self.nodes.resize(node_count, Node { first_out: NONE, first_in: NONE, number: NONE });
        self.arcs.clear();
        self.visited.clear();
    }

    #[inline]
    pub(crate) fn add_edge(&mut self, from: usize, to: usize) {
        let arc = self.arcs.len() as u32;
        let next_out = std::mem::replace(&mut self.nodes[from].first_out, arc);
        let next_in = std::mem::replace(&mut self.nodes[to].first_in, arc);
        self.arcs.push(Arc { from: from as u32, to: to as u32, next_out, next_in });
    }

    pub(crate) fn solve(&mut self, root: usize) {
        self.search(root as u32);
        for current in (1..self.visited.len()).rev() {
            self.find_semidominator(current);
            let parent = self.visited[current].parent;
            self.visited[current].ancestor = parent;
            self.empty_bucket(parent);
        }
        for current in 1..self.visited.len() {
            let Visited { idom, semi, .. } = self.visited[current];
            if idom != semi {
                self.visited[current].idom = self.visited[idom as usize].idom;
            }
        }
    }

    pub(crate) fn is_reachable(&self, node: usize) -> bool {
        self.nodes[node].number != NONE
    }

    /// How many nodes other than the root are reachable.
    pub(crate) fn answer_count(&self) -> usize {
        self.visited.len() - 1
    }

    /// One of those nodes, with its immediate dominator. Dominators come first.
    #[inline]
    pub(crate) fn answer(&self, position: usize) -> (usize, usize) {
        let visited = &self.visited[position + 1];
        (visited.node as usize, self.visited[visited.idom as usize].node as usize)
    }

    /// Numbers the nodes depth first, using up their lists of outgoing arcs.
    fn search(&mut self, root: u32) {
        let mut current = self.visit(root, NONE);
        while let Some(&Visited { node, parent, .. }) = self.visited.get(current as usize) {
            let Some(arc) = self.arcs.get(self.nodes[node as usize].first_out as usize) else {
                current = parent;
                continue;
            };
            self.nodes[node as usize].first_out = arc.next_out;
            if !self.is_reachable(arc.to as usize) {
                current = self.visit(arc.to, current);
            }
        }
    }

    fn visit(&mut self, node: u32, parent: u32) -> u32 {
        let number = self.visited.len() as u32;
        self.nodes[node as usize].number = number;
        self.visited.push(Visited {
            node,
            parent,
            semi: number,
            idom: parent,
            ancestor: NONE,
            best: number,
            bucket: NONE,
            next_in_bucket: NONE,
        });
        number
    }

    fn find_semidominator(&mut self, current: usize) {
        let mut semi = self.visited[current].semi;
        let mut next = self.nodes[self.visited[current].node as usize].first_in;
        while let Some(&Arc { from, next_in, .. }) = self.arcs.get(next as usize) {
            let source = self.nodes[from as usize].number;
            if source != NONE {
                let best = self.best_above(source);
                semi = semi.min(self.visited[best as usize].semi);
            }
            next = next_in;
        }
        let rest = std::mem::replace(&mut self.visited[semi as usize].bucket, current as u32);
        self.visited[current].semi = semi;
        self.visited[current].next_in_bucket = rest;
    }

    fn empty_bucket(&mut self, owner: u32) {
        let mut member = std::mem::replace(&mut self.visited[owner as usize].bucket, NONE);
        while member != NONE {
            let best = self.best_above(member);
            let is_lower = self.visited[best as usize].semi < owner;
            self.visited[member as usize].idom = if is_lower { best } else { owner };
            member = self.visited[member as usize].next_in_bucket;
        }
    }

    /// The finished ancestor of `start` with the least semidominator.
    #[inline]
    fn best_above(&mut self, start: u32) -> u32 {
        let mut top = start;
        while let Some(above) = self.visited.get(self.visited[top as usize].ancestor as usize)
            && above.ancestor != NONE
        {
            self.path.push(top);
            top = self.visited[top as usize].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let Visited { best, ancestor, .. } = self.visited[top as usize];
            let own = self.visited[below as usize].best;
            if self.visited[best as usize].semi < self.visited[own as usize].semi {
                self.visited[below as usize].best = best;
            }
            self.visited[below as usize].ancestor = ancestor;
            top = below;
        }
        self.visited[start as usize].best
    }
}
