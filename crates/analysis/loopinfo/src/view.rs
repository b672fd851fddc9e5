//! Questions about one loop's edges and metadata. Each costs at most that loop.

use std::borrow::Cow;

use gyre_ir::{Block, Edge, Function, IdSet, Inst, Md, MdKind, MdNode, Op, Value};

use crate::order::reverse_postorder_from;
use crate::{Loop, LoopForest};

/// The property behind [`LoopView::is_slow_path`]. LLVM respects it too.
pub const SLOW_PATH: &str = "llvm.loop.disable_nonforced";

/// A loop with its function and forest. Get one from [`LoopForest::view`].
#[derive(Clone, Copy)]
pub struct LoopView<'a> {
    /// The function that it is in.
    pub function: &'a Function<'a>,
    /// That function's loops.
    pub forest: &'a LoopForest,
    /// Which of them it is.
    pub id: Loop,
}

impl<'a> LoopView<'a> {
    /// The block through which the loop is entered.
    #[inline]
    pub fn header(self) -> Block {
        self.forest.header(self.id)
    }

    /// Whether `block` is in the loop.
    #[inline]
    pub fn contains(self, block: Block) -> bool {
        self.forest.contains(self.id, block)
    }

    /// Whether `value` is defined outside the loop.
    #[inline]
    pub fn is_invariant(self, value: Value) -> bool {
        !self.function.defining_block(value).is_some_and(|block| self.contains(block))
    }

    /// Whether no loop lies inside it.
    pub fn is_innermost(self) -> bool {
        self.forest.children(Some(self.id)).is_empty()
    }

    /// Its blocks, in no meaningful order.
    pub fn blocks(self) -> impl Iterator<Item = Block> + Clone + 'a {
        self.forest.blocks(self.id)
    }

    /// Its blocks in reverse postorder: the header first, and definitions before uses.
    pub fn ordered_blocks(self) -> Vec<Block> {
        let mut seen = IdSet::default();
        let enter = |block| self.contains(block) && seen.insert(block);
        reverse_postorder_from(self.function, self.header(), enter)
    }

    /// Its instructions, in no meaningful order of blocks.
    pub fn insts(self) -> impl Iterator<Item = Inst> + Clone + 'a {
        self.blocks().flat_map(move |block| self.function.insts(block))
    }

    /// The edges into the header from outside.
    pub fn entering_edges(self) -> impl Iterator<Item = Edge> + Clone + 'a {
        self.header_edges().filter(move |edge| !self.contains(edge.from))
    }

    /// The edges into the header from inside.
    pub fn back_edges(self) -> impl Iterator<Item = Edge> + Clone + 'a {
        self.header_edges().filter(move |edge| self.contains(edge.from))
    }

    fn header_edges(self) -> impl Iterator<Item = Edge> + Clone + 'a {
        self.function.edges_into(self.header()).iter().copied()
    }

    /// The only entering edge, if there is one only and it is an unconditional branch.
    pub fn preheader_edge(self) -> Option<Edge> {
        let mut edges = self.entering_edges();
        let edge = edges.next().filter(|_| edges.next().is_none())?;
        (self.function.op(self.function.terminator(edge.from)) == Op::Jump).then_some(edge)
    }

    /// The source of [`Self::preheader_edge`].
    pub fn preheader(self) -> Option<Block> {
        self.preheader_edge().map(|edge| edge.from)
    }

    /// A back edge, if they all start in one block. That block may have several: a `switch` can.
    pub fn latch_edge(self) -> Option<Edge> {
        let mut edges = self.back_edges();
        edges.next().filter(|first| edges.all(|edge| edge.from == first.from))
    }

    /// The source of [`Self::latch_edge`].
    pub fn latch(self) -> Option<Block> {
        self.latch_edge().map(|edge| edge.from)
    }

    /// The edges from `block` that leave the loop.
    pub fn exit_edges_from(self, block: Block) -> impl Iterator<Item = Edge> + Clone + 'a {
        let edges = self.function.edges_from(block);
        edges.filter(move |&edge| !self.contains(self.function.target(edge)))
    }

    /// Whether an edge from `block` leaves the loop.
    pub fn is_exiting(self, block: Block) -> bool {
        self.exit_edges_from(block).next().is_some()
    }

    /// The edges that leave the loop.
    pub fn exit_edges(self) -> impl Iterator<Item = Edge> + Clone + 'a {
        self.blocks().flat_map(move |block| self.exit_edges_from(block))
    }

    /// The blocks with an edge that leaves the loop.
    pub fn exiting_blocks(self) -> impl Iterator<Item = Block> + Clone + 'a {
        self.blocks().filter(move |&block| self.is_exiting(block))
    }

    /// The targets of the edges that leave the loop, each once.
    pub fn exit_blocks(self) -> impl Iterator<Item = Block> + 'a {
        let mut seen = IdSet::default();
        let targets = self.exit_edges().map(move |edge| self.function.target(edge));
        targets.filter(move |&block| seen.insert(block))
    }

    /// Whether its body runs once more than its back edge is taken.
    pub fn tests_at_end(self) -> bool {
        self.back_edges().all(|edge| self.is_exiting(edge.from)) || !self.is_exiting(self.header())
    }

    /// Whether each exit block is reached from this loop only.
    pub fn has_dedicated_exits(self) -> bool {
        let is_dedicated = |exit| self.function.predecessors(exit).all(|from| self.contains(from));
        self.exit_blocks().all(is_dedicated)
    }

    /// Whether it has a preheader, one latch and dedicated exits.
    pub fn is_simplified(self) -> bool {
        self.preheader().is_some() && self.latch().is_some() && self.has_dedicated_exits()
    }

    /// The loop's `!llvm.loop` node, if every back edge carries the same one.
    pub fn metadata(self) -> Option<Md> {
        let node = |edge: Edge| {
            self.function.attachment(self.function.terminator(edge.from), MdKind::Loop)
        };
        let mut nodes = self.back_edges().map(node);
        nodes.next()?.filter(|&first| nodes.all(|other| other == Some(first)))
    }

    /// The property with this name, such as `llvm.loop.mustprogress`, in the loop's metadata.
    pub fn property(self, name: &str) -> Option<Cow<'a, MdNode>> {
        loop_property(self.function, self.metadata()?, name)
    }

    /// Whether no pass may grow it unasked, as with the copy that runs when a run-time test fails.
    pub fn is_slow_path(self) -> bool {
        self.property(SLOW_PATH).is_some()
    }
}

/// The property with this name in an `!llvm.loop` node.
pub fn loop_property<'a>(
    function: &'a Function,
    metadata: Md,
    name: &str,
) -> Option<Cow<'a, MdNode>> {
    let list = function.node(metadata)?;
    let mut properties =
        list.operands().iter().skip(1).filter_map(|it| function.node(it.as_node()?));
    properties.find(|property| property.tag() == Some(name.as_bytes()))
}
