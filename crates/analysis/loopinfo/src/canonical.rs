//! The fixed points of a loop that has a preheader and one latch.

use gyre_ir::{Block, Edge};

use crate::{Loop, LoopView};

/// A loop with a preheader and a single latch. It is good until edges change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CanonicalLoop {
    /// The loop.
    pub id: Loop,
    /// The only block outside the loop that leads to its header, and leads nowhere else.
    pub preheader: Block,
    /// The block through which the loop is entered.
    pub header: Block,
    /// The only block inside the loop that leads to its header.
    pub latch: Block,
    /// The edge from the preheader.
    pub entering: Edge,
    /// An edge from the latch to the header. A `switch` can have several.
    pub back_edge: Edge,
}

impl LoopView<'_> {
    /// The loop's fixed points, unless an `indirectbr` or a funclet has kept it from having them.
    pub fn canonical(self) -> Option<CanonicalLoop> {
        let (entering, back_edge) = (self.preheader_edge()?, self.latch_edge()?);
        let (preheader, latch) = (entering.from, back_edge.from);
        Some(CanonicalLoop {
            id: self.id,
            preheader,
            header: self.header(),
            latch,
            entering,
            back_edge,
        })
    }
}
