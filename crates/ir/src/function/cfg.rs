//! Edges, and the phi operands that go with them.
//!
//! A phi stores no blocks: its operands follow its block's incoming edges, and each edge knows its
//! place among those. Finding, adding or removing an edge's input therefore takes constant time,
//! and no edit can leave a phi out of step with its predecessors.

use std::mem;

use super::{Block, Function, Inst, Use, Value};
use crate::Op;
use crate::entity::known;

/// One successor of one block. A `switch` may have several edges to the same block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    /// Where it starts.
    pub from: Block,
    /// Its position in [`Function::successors`].
    pub index: u32,
}

impl Edge {
    /// Successor `index` of `from`.
    #[inline]
    pub fn new(from: Block, index: usize) -> Self {
        Self { from, index: index as u32 }
    }
}

impl Function<'_> {
    /// The targets of the terminator, in the order that its [`Op`] documents.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        &self.blocks[block].successors
    }

    /// The edges that leave `block`.
    #[inline]
    pub fn edges_from(
        &self,
        block: Block,
    ) -> impl DoubleEndedIterator<Item = Edge> + Clone + use<> {
        (0..self.successors(block).len()).map(move |index| Edge::new(block, index))
    }

    /// The edges that enter `block`, in the order of its phis' operands.
    #[inline]
    pub fn edges_into(&self, block: Block) -> &[Edge] {
        &self.blocks[block].incoming
    }

    /// The source of each of [`Self::edges_into`]; a block may occur more than once.
    #[inline]
    pub fn predecessors(&self, block: Block) -> impl ExactSizeIterator<Item = Block> + Clone {
        self.edges_into(block).iter().map(|edge| edge.from)
    }

    /// Where `edge` leads.
    #[inline]
    pub fn target(&self, edge: Edge) -> Block {
        *known(self.successors(edge.from).get(edge.index as usize))
    }

    /// The position of `edge` among the edges into its target.
    #[inline]
    pub fn slot(&self, edge: Edge) -> usize {
        *known(self.blocks[edge.from].slots.get(edge.index as usize)) as usize
    }

    /// The value that `phi` takes when control comes along `edge`.
    #[inline]
    pub fn phi_input(&self, phi: Inst, edge: Edge) -> Value {
        debug_assert_eq!(self.target(edge), self.block_of(phi));
        *known(self.operands(phi).get(self.slot(edge)))
    }

    /// Each edge into the block of `phi`, with the value that it brings.
    #[inline]
    pub fn phi_inputs(&self, phi: Inst) -> impl ExactSizeIterator<Item = (Edge, Value)> + Clone {
        let edges = self.edges_into(self.block_of(phi));
        edges.iter().copied().zip(self.operands(phi).iter().copied())
    }

    /// [`Self::phi_inputs`] in the order for printing, which for an unchanged phi is the input's.
    #[inline]
    pub fn phi_inputs_as_written(&self, phi: Inst) -> impl Iterator<Item = (Edge, Value)> {
        let (edges, inputs) = (self.edges_into(self.block_of(phi)), self.operands(phi));
        let order = self.written_orders.get(&phi).filter(|order| order.len() == inputs.len());
        let slots = (0..inputs.len()).map(move |n| order.map_or(n, |order| order[n] as usize));
        slots.map(|slot| (edges[slot], inputs[slot]))
    }

    /// The block in which a use takes place: for a phi's operand, the predecessor that brings it.
    #[inline]
    pub fn use_block(&self, site: Use) -> Block {
        let user = self.user(site);
        let block = self.block_of(user);
        if self.is_phi(user) {
            self.edges_into(block)[self.operand_index(site)].from
        } else {
            block
        }
    }

    /// The edge that the `br` or `switch` of `block` takes, if its condition is a constant.
    pub fn constant_edge(&self, block: Block) -> Option<Edge> {
        self.edge_for(block, *self.operands(self.terminator(block)).first()?)
    }

    /// The edge that the `br` or `switch` of `block` would take on `condition`, if that is a constant.
    pub fn edge_for(&self, block: Block, condition: Value) -> Option<Edge> {
        let terminator = self.terminator(block);
        let cases = self.operands(terminator).get(1..)?;
        Some(Edge::new(block, self.successor_for(self.op(terminator), condition, cases)?))
    }

    /// Which successor a `br`, or a `switch` with these cases, takes on `condition`, if that is a constant.
    pub fn successor_for(&self, op: Op, condition: Value, cases: &[Value]) -> Option<usize> {
        let constant = self.as_int(condition)?;
        match op {
            Op::Branch => Some(usize::from(constant.is_zero())),
            Op::Switch => Some(cases.iter().position(|&it| it == condition).map_or(0, |it| it + 1)),
            _ => None,
        }
    }

    /// Walks depth first into each block for which `enter` says yes, which it must do at most once.
    ///
    /// `stack` is an empty buffer, and is left so.
    #[inline]
    pub fn postorder(
        &self,
        start: Block,
        stack: &mut Vec<(Block, u32)>,
        mut enter: impl FnMut(Block) -> bool,
        mut finish: impl FnMut(Block),
    ) {
        let mut next = enter(start).then_some((start, 0));
        while let Some((block, taken)) = next {
            let rest = &self.successors(block)[taken as usize..];
            next = match rest.iter().position(|&it| enter(it)) {
                Some(index) => {
                    stack.push((block, taken + index as u32 + 1));
                    Some((rest[index], 0))
                }
                None => {
                    finish(block);
                    stack.pop()
                }
            };
        }
    }

    /// Gives `from` one more successor. `input` says what the edge brings to each phi of `to`.
    pub fn add_edge(
        &mut self,
        from: Block,
        to: Block,
        input: impl FnMut(&Self, Inst) -> Value,
    ) -> Edge {
        let edge = self.add_edge_without_inputs(from, to);
        self.push_inputs(to, input);
        edge
    }

    /// Makes `edge` lead to `to`. `input` says what it brings to each phi there.
    ///
    /// `input` is called while the edge still has its old target, so it may read the old inputs.
    pub fn redirect(&mut self, edge: Edge, to: Block, input: impl FnMut(&Self, Inst) -> Value) {
        debug_assert_ne!(self.target(edge), to);
        self.push_inputs(to, input);
        self.leave_target(edge);
        let slot = self.edges_into(to).len() as u32;
        self.blocks[to].incoming.push(edge);
        let source = &mut self.blocks[edge.from];
        source.successors[edge.index as usize] = to;
        source.slots[edge.index as usize] = slot;
    }

    /// Removes `edge` and its phi inputs. The block's last successor takes its index.
    pub fn swap_remove_edge(&mut self, edge: Edge) {
        self.leave_target(edge);
        let source = &mut self.blocks[edge.from];
        source.successors.swap_remove(edge.index as usize);
        source.slots.swap_remove(edge.index as usize);
        if (edge.index as usize) < source.successors.len() {
            self.relabel(edge);
        }
    }

    /// Exchanges the first two successors of `block`. Phis keep their inputs.
    pub fn swap_successors(&mut self, block: Block) {
        let data = &mut self.blocks[block];
        data.successors.swap(0, 1);
        data.slots.swap(0, 1);
        self.relabel(Edge::new(block, 0));
        self.relabel(Edge::new(block, 1));
    }

    /// Removes every edge that leaves `block`, with its phi inputs.
    pub fn clear_edges(&mut self, block: Block) {
        for edge in self.edges_from(block).rev() {
            self.swap_remove_edge(edge);
        }
    }

    /// Hands every successor of `from` to `to`, which has none. Phis keep their inputs.
    pub fn move_edges(&mut self, from: Block, to: Block) {
        debug_assert!(self.successors(to).is_empty());
        self.blocks[to].successors = mem::take(&mut self.blocks[from].successors);
        self.blocks[to].slots = mem::take(&mut self.blocks[from].slots);
        for edge in self.edges_from(to) {
            self.relabel(edge);
        }
    }

    #[inline]
    pub(super) fn add_edge_without_inputs(&mut self, from: Block, to: Block) -> Edge {
        let edge = Edge::new(from, self.successors(from).len());
        let incoming = &mut self.blocks[to].incoming;
        let slot = incoming.len() as u32;
        incoming.push(edge);
        let source = &mut self.blocks[from];
        source.successors.push(to);
        source.slots.push(slot);
        edge
    }

    fn push_inputs(&mut self, block: Block, mut input: impl FnMut(&Self, Inst) -> Value) {
        self.for_each_phi(block, |function, phi| function.push_operand(phi, input(function, phi)));
    }

    /// Takes `edge` out of its target's list and phis.
    fn leave_target(&mut self, edge: Edge) {
        let (target, slot) = (self.target(edge), self.slot(edge));
        self.for_each_phi(target, |function, phi| function.swap_remove_operand(phi, slot));
        self.blocks[target].incoming.swap_remove(slot);
        if let Some(&moved) = self.edges_into(target).get(slot) {
            self.blocks[moved.from].slots[moved.index as usize] = slot as u32;
        }
    }

    /// Tells the target of `edge` that the edge has a new source or index.
    fn relabel(&mut self, edge: Edge) {
        let (target, slot) = (self.target(edge), self.slot(edge));
        self.blocks[target].incoming[slot] = edge;
    }

    fn for_each_phi(&mut self, block: Block, mut visit: impl FnMut(&mut Self, Inst)) {
        let mut next = self.first_inst(block);
        while let Some(phi) = next.filter(|&inst| self.is_phi(inst)) {
            visit(self, phi);
            next = self.next_inst(phi);
        }
    }
}
