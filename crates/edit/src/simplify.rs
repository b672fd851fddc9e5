//! Gives loops a preheader, one latch and dedicated exits.

use gyre_ir::{Block, Edge, IdSet};
use gyre_loopinfo::Loop;
use smallvec::SmallVec;

use crate::{Edit, Editor, can_split};

type Edges = SmallVec<[Edge; 4]>;

impl Editor<'_> {
    /// The preheader of a loop, which is made if there is none and the entering edges can be split.
    pub fn ensure_preheader(&mut self, id: Loop) -> Option<Block> {
        let view = self.view(id);
        view.preheader().or_else(|| {
            let edges = self.view(id).entering_edges().collect();
            self.split_header_edges(id, &edges, ".preheader")
        })
    }

    /// Simplifies the loops whose headers are among `blocks`, and the exits that `blocks` lead to.
    pub(crate) fn simplify_loops(&mut self, blocks: &[Block]) {
        for &block in blocks {
            let Some(id) = self.loops.headed_by(block) else { continue };
            self.ensure_preheader(id);
            if self.view(id).latch().is_none() {
                let edges = self.view(id).back_edges().collect();
                self.split_header_edges(id, &edges, ".backedge");
            }
        }
        let (function, loops) = (self.function(), &self.loops);
        let mut seen = IdSet::default();
        let mut exits = Vec::new();
        for &block in blocks {
            let Some(id) = loops.loop_of(block) else { continue };
            let targets = function.successors(block).iter().copied();
            exits.extend(targets.filter(|&to| !loops.contains(id, to) && seen.insert(to)));
        }
        for exit in exits {
            self.dedicate_exit(exit);
        }
    }

    fn split_header_edges(&mut self, id: Loop, edges: &Edges, suffix: &str) -> Option<Block> {
        let is_possible = edges.iter().all(|&edge| can_split(self.function(), edge));
        is_possible.then(|| self.split_groups(self.loops.header(id), &[edges], suffix)[0])
    }

    /// Gives each loop that leaves to `exit` a block of its own before it, unless it has `exit` alone.
    fn dedicate_exit(&mut self, exit: Block) {
        let (function, loops) = (self.function(), &self.loops);
        let source_loop = |edge: &Edge| loops.loop_of(edge.from);
        let incoming = function.edges_into(exit);
        if incoming.iter().all(|edge| source_loop(edge) == source_loop(&incoming[0])) {
            return;
        }
        let is_exit = |edge: &Edge| source_loop(edge).is_some_and(|id| !loops.contains(id, exit));
        let mut edges: Vec<Edge> = incoming.iter().copied().filter(is_exit).collect();
        edges.sort_by_key(source_loop);
        let groups = edges.chunk_by(|a, b| source_loop(a) == source_loop(b));
        let groups: Vec<&[Edge]> =
            groups.filter(|group| group.iter().all(|&edge| can_split(function, edge))).collect();
        if !groups.is_empty() {
            self.split_groups(exit, &groups, ".loopexit");
        }
    }
}
