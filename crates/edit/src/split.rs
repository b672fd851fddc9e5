//! Splitting edges: a new block takes over some of the edges into a block.
//!
//! ```text
//!   a   b   c          a   b   c
//!    \  |  /            \ /    |
//!     \ | /      =>     new    |
//!    target               \   /
//!                        target
//! ```

use gyre_ir::hash::Set;
use gyre_ir::{Block, Edge, Function, Inst, MdKind, Op, Position, Type, Value};
use smallvec::SmallVec;

use crate::body::Body;
use crate::{Edit, Editor};

/// Whether a block can be put on `edge`. It cannot after an `indirectbr`, nor before a funclet's
/// pad or a `landingpad` that gives a token.
pub fn can_split(function: &Function, edge: Edge) -> bool {
    let first = function.first_non_phi(function.target(edge));
    let is_movable = match function.op(first) {
        Op::LandingPad { .. } => function.ty(first.value()) != Type::TOKEN,
        op => !op.is_pad(),
    };
    is_movable && function.op(function.terminator(edge.from)) != Op::IndirectBr
}

/// Finds the `landingpad` of a block once, for all the splits before it.
pub(crate) fn landing_pad(function: &Function, block: Block) -> Option<Inst> {
    Some(function.first_non_phi(block)).filter(|&first| function.op(first).is_pad())
}

impl Body<'_> {
    /// Leads `edges`, which share a target, through a new block.
    ///
    /// It gets a phi where the edges bring different values, or one that `needs_phi`.
    pub(crate) fn split_edges(
        &mut self,
        edges: &[Edge],
        suffix: &str,
        needs_phi: impl Fn(&Function, Value) -> bool,
    ) -> Block {
        let target = self.function.target(edges[0]);
        let block = self.new_block(Some(target), target, suffix);
        let phis: SmallVec<[Inst; 8]> = self.function.phis(target).collect();
        let function = &self.function;
        let inputs_of = |&phi| edges.iter().map(move |&edge| function.phi_input(phi, edge));
        let inputs: SmallVec<[Value; 16]> = phis.iter().flat_map(inputs_of).collect();
        for &edge in edges {
            self.redirect(edge, block, |_, _| unreachable!("the new block has no phis yet"));
        }
        let mut merged = SmallVec::<[Value; 8]>::new();
        for (phi, inputs) in phis.iter().zip(inputs.chunks(edges.len())) {
            let mut value = inputs[0];
            if inputs.iter().any(|&other| other != value) || needs_phi(&self.function, value) {
                value = self
                    .insert(Position::End(block), Op::Phi, self.function.ty(value), inputs)
                    .value();
                self.name_after(value, self.function.name(phi.value()), ".ph");
            }
            merged.push(value);
        }
        let jump = self.insert(Position::End(block), Op::Jump, Type::VOID, &[]);
        let location = self.function.location(self.function.terminator(edges[0].from));
        self.function.set_location(jump, location);
        let mut merged = merged.into_iter();
        self.add_edge(block, target, |_, _| merged.next().expect("one value for each phi"));
        block
    }

    /// Moves `pad` into each predecessor of its block, all of which have just been split off.
    fn distribute_landing_pad(&mut self, pad: Inst) {
        let block = self.function.block_of(pad);
        let clauses = self.function.operands(pad).to_vec();
        let name = self.function.name(pad.value());
        let mut copies = Vec::new();
        for source in self.function.predecessors(block).collect::<Vec<_>>() {
            let copy = self.function.copy_inst(pad, &clauses);
            self.function.insert(copy, Position::Before(self.function.terminator(source)));
            self.name_after(copy.value(), name, ".split");
            copies.push(copy.value());
        }
        let phi = self.insert_phi(block, self.function.ty(pad.value()), &copies).value();
        self.function.set_name(phi, name);
        self.replace_all_uses(pad.value(), phi);
        self.erase(pad);
    }
}

impl Editor<'_> {
    /// Gives each group of edges into `target` a new block. The cost is those edges alone.
    ///
    /// Every edge must be one that [`can_split`]. If `target` is a loop's header, a group holds
    /// either back edges or entering edges; so do the other edges, if `target` is a landing pad.
    pub(crate) fn split_groups(
        &mut self,
        target: Block,
        groups: &[&[Edge]],
        suffix: &str,
    ) -> SmallVec<[Block; 2]> {
        let pad = landing_pad(self.function(), target);
        let mut blocks: SmallVec<_> =
            groups.iter().map(|edges| self.split_group(edges, suffix)).collect();
        if let Some(pad) = pad {
            let split: Set<Block> = blocks.iter().copied().collect();
            let edges = self.function().edges_into(target).iter().copied();
            let rest: Vec<Edge> = edges.filter(|edge| !split.contains(&edge.from)).collect();
            blocks.extend((!rest.is_empty()).then(|| self.split_group(&rest, ".split-lp")));
            self.body.distribute_landing_pad(pad);
        }
        blocks
    }

    fn split_group(&mut self, edges: &[Edge], suffix: &str) -> Block {
        let (loops, target) = (&self.loops, self.function().target(edges[0]));
        let homes = edges.iter().filter_map(|edge| loops.common_loop(edge.from, target));
        let home = homes.max_by_key(|&id| loops.depth(id));
        let leaves_its_loop = |function: &Function, value| {
            let origin = function.defining_block(value).and_then(|block| loops.loop_of(block));
            origin.is_some_and(|origin| !home.is_some_and(|home| loops.contains_loop(origin, home)))
        };
        let block = self.body.split_edges(edges, suffix, leaves_its_loop);
        self.body.changed_edges.clear();
        self.dominators.note_split(&self.body.function, block);
        self.loops.assign(block, home);
        if home.is_some_and(|home| self.loops.header(home) == target) {
            self.become_latch(block);
        }
        block
    }

    /// Hands the loop's metadata from the old latches to `block`, which now stands after them.
    fn become_latch(&mut self, block: Block) {
        let (function, loops) = (&mut self.body.function, &self.loops);
        let sources: SmallVec<[Block; 4]> = function.predecessors(block).collect();
        let metadata = |source| function.attachment(function.terminator(source), MdKind::Loop);
        // A promise such as `mustprogress` on some back edges says nothing of the others.
        let agreed = metadata(sources[0])
            .filter(|&it| sources.iter().all(|&other| metadata(other) == Some(it)));
        function.set_attachment(function.terminator(block), MdKind::Loop, agreed);
        let mut cleared = Set::default();
        for &source in sources.iter().filter(|&&source| cleared.insert(source)) {
            let closes_loop = |&to: &Block| loops.is_back_edge(source, to);
            if !function.successors(source).iter().any(closes_loop) {
                function.set_attachment(function.terminator(source), MdKind::Loop, None);
            }
        }
        let last = sources.iter().copied().max().expect("a group has an edge");
        if function.next_block(last) != Some(block) {
            function.place_block(block, function.next_block(last));
        }
    }
}
