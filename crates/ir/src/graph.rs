//! A function's control-flow graph as `petgraph` sees it, with no copy.

use std::iter::Copied;
use std::slice;

use petgraph::visit::{GraphBase, GraphRef, IntoNeighbors, Visitable};

use crate::hash::Set;
use crate::{Block, Edge, Function};

/// Implements `petgraph`'s visitor traits over the blocks of a function.
#[derive(Clone, Copy)]
pub struct Cfg<'f>(pub &'f Function<'f>);

impl GraphBase for Cfg<'_> {
    type NodeId = Block;
    type EdgeId = Edge;
}

impl GraphRef for Cfg<'_> {}

impl<'f> IntoNeighbors for Cfg<'f> {
    type Neighbors = Copied<slice::Iter<'f, Block>>;

    fn neighbors(self, block: Block) -> Self::Neighbors {
        self.0.successors(block).iter().copied()
    }
}

impl Visitable for Cfg<'_> {
    type Map = Set<Block>;

    fn visit_map(&self) -> Set<Block> {
        Set::default()
    }

    fn reset_map(&self, map: &mut Set<Block>) {
        map.clear();
    }
}
