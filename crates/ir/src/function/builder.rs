//! Builds a body block by block, in the order in which it would be written.

use std::ops::{Deref, DerefMut, Range};

use smallvec::SmallVec;

use super::{Block, Function, Inst, Kind, Value, ValueData};
use crate::entity::Entity;
use crate::{Op, Type};

/// Appends instructions to an empty [`Function`], which it dereferences to.
///
/// Phis may name predecessors that do not branch to them yet; [`Self::finish`] matches them up.
/// Nothing else is checked: that is the verifier's job.
///
/// ```
/// use gyre_ir::*;
///
/// let mut module = Module::default();
/// let ty = module.types().function(Type::I32, &[Type::I32]);
/// let global = Global::new("count".into(), ty, GlobalKind::Function(Signature::default()));
/// let id = module.add_global(global).unwrap();
///
/// let mut function = Function::new(&module, id);
/// let limit = function.arguments().next().unwrap();
/// let mut b = Builder::new(&mut function);
/// let [entry, body, done] = [(); 3].map(|()| b.create_block());
/// let (zero, one, later) = (b.int(32, 0), b.int(32, 1), b.placeholder(Type::I32));
/// b.start_block(entry);
/// b.jump(body);
/// b.start_block(body);
/// let counter = b.phi(Type::I32, &[zero, later], &[entry, body]);
/// let next = b.binary(BinaryOp::Add, Flags::NUW, counter.value(), one);
/// b.replace_all_uses(later, next);
/// let more = b.icmp(IntPredicate::Ult, next, limit);
/// b.branch(more, body, done);
/// b.start_block(done);
/// b.ret(Some(next));
/// b.finish().unwrap();
///
/// assert_eq!(function.phi_input(counter, Edge::new(body, 0)), next);
/// ```
pub struct Builder<'f, 'm> {
    function: &'f mut Function<'m>,
    block: Option<Block>,
    /// Each phi, with the range of `sources` that holds the block of each operand.
    phis: Vec<(Inst, Range<usize>)>,
    sources: Vec<Block>,
    placeholders: Vec<Value>,
}

/// Why a body cannot be finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BuildError {
    /// The blocks of this phi are not exactly the predecessors of its own.
    #[error("a phi must have one entry for each edge into its block")]
    PhiMismatch(Inst),
    /// This instruction still uses a [`Builder::placeholder`].
    #[error("a placeholder was never replaced")]
    Placeholder(Inst),
}

/// The name by which the manual's examples know [`BuildError`].
pub type PhiMismatch = BuildError;

impl<'f, 'm> Builder<'f, 'm> {
    /// Starts on a function that has no blocks.
    pub fn new(function: &'f mut Function<'m>) -> Self {
        Self {
            function,
            block: None,
            phis: Vec::new(),
            sources: Vec::new(),
            placeholders: Vec::new(),
        }
    }

    /// Places `block` last, and appends to it from now on.
    #[inline]
    pub fn start_block(&mut self, block: Block) {
        self.function.place_block(block, None);
        self.block = Some(block);
    }

    /// The block that is being appended to. Panics before the first [`Self::start_block`].
    #[inline]
    fn current_block(&self) -> Block {
        self.block.expect("a block has been started")
    }

    /// Stands in for a value that is defined later, until [`Function::replace_all_uses`].
    pub fn placeholder(&mut self, ty: Type) -> Value {
        *self.placeholders.push_mut(self.function.push_value(Kind::Placeholder, ty))
    }

    /// Appends an instruction that is no phi and has no successors.
    #[inline(always)]
    pub fn append(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let (block, function) = (self.current_block(), &mut *self.function);
        let (inst, first_operand) =
            (Inst::from_index(function.values.len()), function.operands.len());
        function.pool_operands(inst, op.is_debug(), operands);
        function.insts_made += usize::from(!op.is_debug());
        let (previous, sequence) = function.link_last(inst, matches!(op, Op::Phi), block);
        function.values.push(ValueData {
            first_operand: first_operand as u32,
            operand_count: operands.len() as u32,
            block: Some(block),
            previous,
            sequence,
            ..ValueData::new(Kind::Inst(op), ty)
        });
        inst
    }

    /// Appends a terminator.
    #[inline(always)]
    pub fn terminate(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Value],
        successors: &[Block],
    ) -> Inst {
        let block = self.current_block();
        for &successor in successors {
            self.function.add_edge_without_inputs(block, successor);
        }
        self.append(op, ty, operands)
    }

    /// Appends a phi that takes `inputs[i]` when control comes from `sources[i]`.
    pub fn phi(&mut self, ty: Type, inputs: &[Value], sources: &[Block]) -> Inst {
        assert_eq!(inputs.len(), sources.len());
        let phi = self.append(Op::Phi, ty, inputs);
        self.phis.push((phi, self.sources.len()..self.sources.len() + sources.len()));
        self.sources.extend_from_slice(sources);
        phi
    }

    /// Matches each phi with the edges into its block, and checks that no placeholder is in use.
    pub fn finish(self) -> Result<(), BuildError> {
        let uses = |&value: &Value| self.uses(value).chain(self.debug_uses(value));
        if let Some(site) = self.placeholders.iter().flat_map(uses).next() {
            return Err(BuildError::Placeholder(self.user(site)));
        }
        let mut previous_block = None;
        for (phi, range) in self.phis {
            let block = self.function.block_of(phi);
            let is_first = previous_block.replace(block) != Some(block);
            let sources = &self.sources[range];
            if self.function.predecessors(block).eq(sources.iter().copied()) {
                continue;
            }
            let slots =
                self.function.slots_of(block, sources).ok_or(BuildError::PhiMismatch(phi))?;
            if is_first {
                self.function.reorder_edges(block, &slots);
            } else {
                self.function.reorder_inputs(phi, &slots);
            }
        }
        Ok(())
    }
}

impl<'m> Deref for Builder<'_, 'm> {
    type Target = Function<'m>;

    #[inline]
    fn deref(&self) -> &Function<'m> {
        self.function
    }
}

impl DerefMut for Builder<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.function
    }
}

type Slots = SmallVec<[u32; 8]>;

impl Function<'_> {
    /// For each of `sources`, a different edge from it into `block`; `None` unless they pair off.
    fn slots_of(&self, block: Block, sources: &[Block]) -> Option<Slots> {
        let mut written: SmallVec<[(Block, u32); 8]> = sources.iter().copied().zip(0..).collect();
        let mut edges: SmallVec<[(Block, u32); 8]> = self.predecessors(block).zip(0..).collect();
        written.sort_unstable();
        edges.sort_unstable();
        if !written.iter().map(|it| it.0).eq(edges.iter().map(|it| it.0)) {
            return None;
        }
        let mut slots = Slots::from_elem(0, sources.len());
        for (entry, edge) in written.iter().zip(&edges) {
            slots[entry.1 as usize] = edge.1;
        }
        Some(slots)
    }

    fn reorder_edges(&mut self, block: Block, slots: &[u32]) {
        let edges = slots.iter().map(|&slot| self.edges_into(block)[slot as usize]).collect();
        self.blocks[block].incoming = edges;
        for slot in 0..slots.len() {
            let edge = self.edges_into(block)[slot];
            self.blocks[edge.from].slots[edge.index as usize] = slot as u32;
        }
    }

    fn reorder_inputs(&mut self, phi: Inst, slots: &[u32]) {
        let inputs = SmallVec::<[Value; 8]>::from_slice(self.operands(phi));
        for (&slot, input) in slots.iter().zip(inputs) {
            self.set_operand(phi, slot as usize, input);
        }
        self.written_orders.insert(phi, slots.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Global, GlobalKind, Module, Signature};

    #[test]
    fn a_placeholder_must_be_replaced() {
        let mut module = Module::default();
        let ty = module.types().function(Type::I32, &[]);
        let global = Global::new("f".into(), ty, GlobalKind::Function(Signature::default()));
        let id = module.add_global(global).unwrap();
        let mut function = Function::new(&module, id);
        let mut b = Builder::new(&mut function);
        let (entry, later) = (b.create_block(), b.placeholder(Type::I32));
        b.start_block(entry);
        let user = b.ret(Some(later));
        assert_eq!(b.finish(), Err(BuildError::Placeholder(user)));
    }
}
