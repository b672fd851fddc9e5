//! Edits to the control-flow graph.

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Edge, Function, Inst, MdKind, Op, Position, Type, Use, Value};
use gyre_loopinfo::Loop;

use crate::body::{Body, Owner};
use crate::commit::Extent;
use crate::split::landing_pad;
use crate::{BranchWeights, Edit, Editor, can_split};

/// Where an edit expects to work. It sets the cost of the update, never its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Anywhere. The update costs the function, so put all edits into one reshape.
    Function,
    /// In a loop and its preheader, with no edge to an outside block that had none from there.
    /// The update costs that loop; if the edit strays, it costs the function.
    Loop(Loop),
    /// Likewise, with all that lies between the loop and a block that dominates it.
    Stretch(Block, Loop),
}

/// A function whose edges are being changed. See [`Editor::reshape`].
///
/// In between, blocks may be unreachable and values may be used outside their loops. At the end,
/// every reachable block needs its terminator and edges, and definitions must dominate uses.
pub struct Reshape<'e, 'm> {
    pub(crate) body: &'e mut Body<'m>,
    pub(crate) extent: &'e Extent,
}

impl<'m> Editor<'m> {
    /// Runs `edit`, then updates the analyses, deletes what is unreachable and restores the loop form.
    pub fn reshape<T>(&mut self, scope: Scope, edit: impl FnOnce(&mut Reshape<'_, 'm>) -> T) -> T {
        let before = self.revision();
        self.extent.begin(&self.body.function, &self.loops, scope);
        let result = edit(&mut Reshape { body: &mut self.body, extent: &self.extent });
        if self.revision() != before {
            self.commit();
        }
        result
    }
}

impl<'m> Reshape<'_, 'm> {
    /// Makes an empty block named after `like`, and places it before `next` or last.
    pub fn new_block(&mut self, next: Option<Block>, like: Block, suffix: &str) -> Block {
        self.body.new_block(next, like, suffix)
    }

    /// Moves `block` to be printed before `next`, or last. The entry must stay first.
    pub fn move_block(&mut self, block: Block, next: Option<Block>) {
        let entry = self.function().entry();
        assert!(block != entry && next != Some(entry));
        if next != Some(block) {
            self.body.change().place_block(block, next);
        }
    }

    /// Ends `block` with a terminator that has no result and, as yet, no edges.
    ///
    /// An old terminator goes with its edges, and leaves its location to the new one.
    pub fn terminate(&mut self, block: Block, op: Op, operands: &[Value]) -> Inst {
        let function = self.function();
        let old = function.last_inst(block).filter(|&last| function.op(last).is_terminator());
        let location = function.last_inst(block).and_then(|last| function.location(last));
        self.body.clear_edges(block);
        self.body.erase_all(old.as_slice());
        let terminator = self.body.insert(Position::End(block), op, Type::VOID, operands);
        self.body.function.set_location(terminator, location);
        terminator
    }

    /// Gives `from` its next successor. `input` says what the edge brings to each phi of `to`.
    pub fn add_edge(
        &mut self,
        from: Block,
        to: Block,
        input: impl FnMut(&Function<'m>, Inst) -> Value,
    ) -> Edge {
        self.body.add_edge(from, to, input)
    }

    /// Makes `edge` lead to another block. `input` says what it brings to each phi there, and may
    /// still read what it brings to its old target.
    pub fn redirect(
        &mut self,
        edge: Edge,
        to: Block,
        input: impl FnMut(&Function<'m>, Inst) -> Value,
    ) {
        self.body.redirect(edge, to, input);
    }

    /// Turns a `br`, `switch` or `indirectbr` into a jump along `edge`, and erases its condition if
    /// that is now dead. Returns the edge under its new index.
    pub fn fold_to(&mut self, edge: Edge) -> Edge {
        let terminator = self.function().terminator(edge.from);
        assert!(matches!(
            self.function().op(terminator),
            Op::Jump | Op::Branch | Op::Switch | Op::IndirectBr
        ));
        let others = self.function().edges_from(edge.from).rev().filter(|&other| other != edge);
        for other in others {
            self.body.swap_remove_edge(other);
        }
        let condition = self.function().operands(terminator).first().copied();
        let metadata = self.function().attachment(terminator, MdKind::Loop);
        let function = self.body.change();
        function.clear_operands(terminator);
        function.set_op(terminator, Op::Jump);
        function.set_attachments(terminator, &[]);
        function.set_attachment(terminator, MdKind::Loop, metadata);
        if let Some(condition) = condition {
            self.erase_if_dead(condition);
        }
        Edge::new(edge.from, 0)
    }

    /// Removes the edges from `from` to `header`, which are back edges that are never taken.
    pub fn cut_edges(&mut self, from: Block, header: Block) {
        let function = self.function();
        let (terminator, edges) = (function.terminator(from), function.edges_from(from));
        let (cut, kept): (Vec<Edge>, Vec<Edge>) =
            edges.partition(|&it| function.target(it) == header);
        if cut.is_empty() {
            return;
        }
        let is_branch = matches!(function.op(terminator), Op::Jump | Op::Branch | Op::Switch);
        self.set_attachment(terminator, MdKind::Loop, None);
        match kept[..] {
            [] if is_branch => _ = self.terminate(from, Op::Unreachable, &[]),
            [only] if is_branch => _ = self.fold_to(only),
            _ => {
                let dead_end = self.new_block(self.function().next_block(from), from, ".never");
                self.terminate(dead_end, Op::Unreachable, &[]);
                for edge in cut {
                    self.redirect(edge, dead_end, |_, _| unreachable!("the new block has no phis"));
                }
            }
        }
    }

    /// Removes the cases of the `switch` in `block` for which `is_gone` holds. Their weights go to
    /// the default if they led there. The remaining cases may change order.
    pub fn remove_cases(
        &mut self,
        block: Block,
        mut is_gone: impl FnMut(&Function<'m>, Edge) -> bool,
    ) {
        let switch = self.function().terminator(block);
        assert_eq!(self.function().op(switch), Op::Switch);
        let mut profile = BranchWeights::of(self.function(), block);
        let before = self.body.revision;
        for edge in self.function().edges_from(block).rev().filter(|edge| edge.index > 0) {
            if !is_gone(self.function(), edge) {
                continue;
            }
            if let Some(BranchWeights { weights, .. }) = &mut profile {
                let weight = weights.swap_remove(edge.index as usize);
                if self.function().target(edge) == self.function().successors(block)[0] {
                    weights[0] += weight;
                }
            }
            self.body.swap_remove_edge(edge);
            self.body.function.swap_remove_operand(switch, edge.index as usize);
        }
        if let Some(profile) = profile.filter(|_| self.body.revision != before) {
            self.set_branch_weights(switch, &profile);
        }
    }

    /// Leads `edges`, which share a target, through a new block, and returns it.
    ///
    /// Panics unless each edge is one that [`can_split`] and the target is no landing pad.
    pub fn split_edges(&mut self, edges: &[Edge], suffix: &str) -> Block {
        let function = self.function();
        assert!(edges.iter().all(|&edge| can_split(function, edge)));
        assert!(landing_pad(function, function.target(edges[0])).is_none());
        self.body.split_edges(edges, suffix, |_, _| false)
    }

    /// Moves `first`, which is no phi or pad, and all after it to a new block, which it returns.
    pub fn split_block(&mut self, first: Inst, suffix: &str) -> Block {
        let block = self.function().block_of(first);
        let tail = self.cut_before(Some(first), block, suffix);
        let jump = self.terminate(block, Op::Jump, &[]);
        self.set_location(jump, self.function().location(first));
        self.add_edge(block, tail, |_, _| unreachable!("the tail has no phis"));
        tail
    }

    /// Moves all after `last`, which is no terminator, to a new block, which it returns.
    ///
    /// Nothing leads there yet, and the block of `last` is left without a terminator.
    pub fn cut_after(&mut self, last: Inst, suffix: &str) -> Block {
        self.cut_before(self.function().next_inst(last), self.function().block_of(last), suffix)
    }

    fn cut_before(&mut self, first: Option<Inst>, block: Block, suffix: &str) -> Block {
        let tail = self.new_block(self.function().next_block(block), block, suffix);
        self.move_rest(first, tail);
        self.body.move_edges(block, tail);
        tail
    }

    /// Appends `block` to its predecessor, if the only edge into it is a jump and it is not pinned.
    ///
    /// Returns that predecessor. The cost is the length of `block`.
    pub fn merge_into_predecessor(&mut self, block: Block) -> Option<Block> {
        let function = self.function();
        let &[Edge { from, .. }] = function.edges_into(block) else { return None };
        let jump = function.terminator(from);
        let is_pinned = || {
            function.is_address_taken(block)
                || function.insts(block).any(|it| function.is_convergence_heart(it))
        };
        if from == block || function.op(jump) != Op::Jump || is_pinned() {
            return None;
        }
        self.fold_phis(block);
        self.body.clear_edges(from);
        self.body.erase(jump);
        self.move_rest(self.function().first_inst(block), from);
        self.body.move_edges(block, from);
        self.body.function.remove_block(block);
        Some(from)
    }

    /// Replaces the phis of `block` by their inputs, if all its edges come from one block.
    pub fn fold_phis(&mut self, block: Block) {
        let mut sources = self.function().predecessors(block);
        if !sources.next().is_some_and(|first| first != block && sources.all(|it| it == first)) {
            return;
        }
        drop(sources);
        while let Some(phi) =
            self.function().first_inst(block).filter(|&it| self.function().is_phi(it))
        {
            match self.function().operands(phi)[0] {
                // Only unreachable code can feed a phi with itself alone.
                input if input == phi.value() => self.body.erase_all(&[phi]),
                input => self.replace(phi, input),
            }
        }
    }

    fn move_rest(&mut self, mut next: Option<Inst>, to: Block) {
        while let Some(inst) = next {
            next = self.function().next_inst(inst);
            self.body.change().insert(inst, Position::End(to));
        }
    }

    /// Whether `block` is in the loop of the scope, or was made by this reshape.
    pub(crate) fn is_in_scope(&self, block: Block) -> bool {
        block.index() >= self.extent.first_new_block || self.extent.blocks.contains(block)
    }
}

impl<'m> Owner<'m> for Reshape<'_, 'm> {
    #[inline]
    fn body(&self) -> &Body<'m> {
        self.body
    }

    #[inline]
    fn body_mut(&mut self) -> &mut Body<'m> {
        self.body
    }

    #[inline]
    fn settle_value(&mut self, value: Value) {
        // The commit looks at every definition in the scope anyway.
        if self.function().defining_block(value).is_some_and(|block| !self.is_in_scope(block)) {
            self.body.unsettled.push(value);
        }
    }

    #[inline]
    fn settle_use(&mut self, site: Use) {
        self.settle_value(self.function().used_value(site));
    }
}

impl<'m> Edit<'m> for Reshape<'_, 'm> {}
