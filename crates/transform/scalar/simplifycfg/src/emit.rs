//! New instructions and terminators.

use gyre_edit::{BranchWeights, Edit};
use gyre_fold::Simplifier;
use gyre_ir::{
    Block, Constant, Edge, Flags, Function, Inst, Int, IntPredicate, Md, MdKind, Op, Position,
    Type, Value,
};
use smallvec::SmallVec;

use crate::sweep::Sweeper;

/// Where an edge leads, and what it brings to each phi there.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Destination {
    pub(crate) block: Block,
    pub(crate) inputs: SmallVec<[Value; 4]>,
}

impl Destination {
    pub(crate) fn of(function: &Function, edge: Edge) -> Self {
        let block = function.target(edge);
        let inputs = function.phis(block).map(|phi| function.phi_input(phi, edge)).collect();
        Self { block, inputs }
    }

    pub(crate) fn without_phis(block: Block) -> Self {
        Self { block, inputs: SmallVec::new() }
    }
}

/// The `!llvm.loop` of the terminator of `block`.
pub(crate) fn loop_id(function: &Function, block: Block) -> Option<Md> {
    function.attachment(function.terminator(block), MdKind::Loop)
}

/// The condition of the `br` or `switch` that ends `block`.
pub(crate) fn condition(function: &Function, block: Block) -> Value {
    function.operands(function.terminator(block))[0]
}

impl Sweeper<'_, '_, '_> {
    /// Computes a value at the end of `block`, with a new instruction only if it needs one.
    pub(crate) fn emit(&mut self, block: Block, op: Op, ty: Type, operands: &[Value]) -> Value {
        let (function, flags) = (self.edit.function(), Flags::empty());
        let at = Position::Before(function.terminator(block));
        match Simplifier::mid_edit(function).op(op, flags, ty, operands) {
            Some(simplified) => self.edit.materialize(simplified),
            None => self.edit.insert(at, op, flags, ty, operands).value(),
        }
    }

    /// Chooses between two values as the branch of `block` chooses between its edges.
    pub(crate) fn emit_select(&mut self, block: Block, [yes, no]: [Value; 2]) -> Value {
        if yes == no {
            return yes;
        }
        let function = self.edit.function();
        let (branch, newest) = (function.terminator(block), function.value_capacity());
        let select =
            self.emit(block, Op::Select, function.ty(yes), &[condition(function, block), yes, no]);
        let function = self.edit.function();
        if let Some(inst) = function.as_inst(select).filter(|_| function.value_capacity() > newest)
        {
            for kind in [MdKind::Prof, MdKind::Unpredictable] {
                self.edit.set_attachment(inst, kind, self.edit.function().attachment(branch, kind));
            }
        }
        select
    }

    pub(crate) fn int(&mut self, value: Int) -> Value {
        self.edit.constant(Constant::int(value))
    }

    /// Compares an integer with a constant at the end of `block`.
    pub(crate) fn compare(
        &mut self,
        block: Block,
        predicate: IntPredicate,
        left: Value,
        right: Int,
    ) -> Value {
        let right = self.int(right);
        self.emit(block, Op::ICmp(predicate), Type::I1, &[left, right])
    }

    /// Gives `block` another terminator. Its `!llvm.loop` stays if it is still a latch.
    pub(crate) fn terminate(
        &mut self,
        block: Block,
        op: Op,
        operands: &[Value],
        to: &[Destination],
    ) -> Inst {
        let function = self.edit.function();
        let old = function.operands(function.terminator(block)).first().copied();
        let is_latch = || to.iter().any(|it| self.work.is_back_edge(block, it.block));
        let id = loop_id(function, block).filter(|_| is_latch());
        self.work.release_successors(function, block);
        let terminator = self.edit.terminate(block, op, operands);
        self.edit.set_attachment(terminator, MdKind::Loop, id);
        self.add_edges(block, to);
        if let Some(old) = old {
            self.edit.erase_if_dead(old);
        }
        terminator
    }

    /// Ends `block` with a two-way branch.
    pub(crate) fn branch(
        &mut self,
        block: Block,
        test: Value,
        to: [Destination; 2],
        profile: Option<BranchWeights>,
    ) {
        let branch = self.terminate(block, Op::Branch, &[test], &to);
        if let Some(profile) = profile {
            self.edit.set_branch_weights(branch, &profile);
        }
    }

    /// Makes a block after `origin` that jumps to `to`, or is `unreachable`. Nothing leads there yet.
    pub(crate) fn new_block(
        &mut self,
        origin: Block,
        suffix: &str,
        to: Option<&Destination>,
    ) -> Block {
        let function = self.edit.function();
        let location = function.location(function.terminator(origin));
        let block = self.edit.new_block(function.next_block(origin), origin, suffix);
        self.work.adopt(block, origin);
        let terminator = self.edit.terminate(block, to.map_or(Op::Unreachable, |_| Op::Jump), &[]);
        self.edit.set_location(terminator, location);
        self.add_edges(block, to);
        block
    }

    fn add_edges<'d>(&mut self, from: Block, to: impl IntoIterator<Item = &'d Destination>) {
        for Destination { block, inputs } in to {
            let mut inputs = inputs.iter().copied();
            self.edit.add_edge(from, *block, |_, _| inputs.next().expect("one for each phi"));
        }
    }
}
