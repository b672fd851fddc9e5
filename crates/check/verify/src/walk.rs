//! The pass over a body: the order within blocks, phis, and dominance.

use gyre_domtree::DomTree;
use gyre_ir::entity::{Entity, Scratch};
use gyre_ir::hash::Set;
use gyre_ir::{Block, Constant, ConstantKind, Function, Inst, Op, Position, Type, Types, Value};

use crate::error::{Check, require};
use crate::{ErrorSite, Problem, VerifyError};

/// Verifies one function after another, allocating only while its buffers grow.
#[derive(Default)]
pub struct Verifier {
    /// The first edge from each predecessor of the current block.
    first_slots: Scratch<Block, usize>,
    /// Each later edge into the current block, with the first from the same predecessor.
    twin_slots: Vec<(usize, usize)>,
    pub(crate) cases: Scratch<Value>,
    /// The structs known to have a size although the layout cannot give it.
    pub(crate) sized: Set<Type>,
}

impl Verifier {
    /// The first broken rule, in the order of the text. `tree` must be current.
    pub fn verify(&mut self, function: &Function<'_>, tree: &DomTree) -> Result<(), VerifyError> {
        if function.blocks().next().is_none() {
            return Err(VerifyError { place: ErrorSite::Body, problem: Problem::NoBlocks });
        }
        self.sized.clear();
        let mut checker = Checker { function, types: function.types(), tree, buffers: self };
        for block in function.blocks() {
            checker.block(function, block)?;
        }
        Ok(())
    }
}

/// The verification of one function. Each module adds the rules of one family of instructions.
pub(crate) struct Checker<'a> {
    pub(crate) function: &'a Function<'a>,
    pub(crate) types: &'a Types,
    tree: &'a DomTree,
    pub(crate) buffers: &'a mut Verifier,
}

/// What a block has had so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BlockPart {
    Nothing,
    Phis,
    Records,
    Instructions,
}

impl Checker<'_> {
    /// `function` is [`Self::function`]. As an argument it is known not to change, so each of its
    /// rows is fetched once.
    #[inline(never)]
    fn block(&mut self, function: &Function, block: Block) -> Result<(), VerifyError> {
        let Some(mut inst) = function.first_inst(block) else {
            return Err(VerifyError {
                place: ErrorSite::Block(block),
                problem: Problem::MissingTerminator,
            });
        };
        let mut progress = BlockPart::Nothing;
        loop {
            let next = function.next_inst(inst);
            let result = self.inst(function, block, inst, &mut progress);
            result.map_err(|problem| VerifyError { place: ErrorSite::Inst(inst), problem })?;
            let Some(next) = next else { return Ok(()) };
            inst = next;
        }
    }

    #[inline(always)]
    fn inst(
        &mut self,
        function: &Function,
        block: Block,
        inst: Inst,
        progress: &mut BlockPart,
    ) -> Check {
        let (op, ty, flags) = (function.op(inst), function.ty(inst.value()), function.flags(inst));
        let (is_last, operands) = (function.next_inst(inst).is_none(), function.operands(inst));
        match (op.is_terminator(), is_last) {
            (true, true) => self.successors(block, inst, op)?,
            (true, false) => return Err(Problem::EarlyTerminator),
            (false, true) => return Err(Problem::MissingTerminator),
            (false, false) => {}
        }
        self.flags(op, ty, flags)?;
        require(self.has_valid_lanes(ty), Problem::VectorElement)?;
        *progress = match (op, *progress) {
            (Op::Phi, BlockPart::Nothing) => {
                self.find_twin_edges(block);
                BlockPart::Phis
            }
            (Op::Phi, BlockPart::Phis) => BlockPart::Phis,
            (Op::Phi, _) => return Err(Problem::LatePhi),
            (_, BlockPart::Instructions) if op.is_pad() => return Err(Problem::MisplacedPad),
            (_, BlockPart::Instructions) => BlockPart::Instructions,
            (Op::Debug(_), _) => BlockPart::Records,
            _ => {
                self.predecessors(block, inst, op)?;
                BlockPart::Instructions
            }
        };
        if matches!(op, Op::Phi) {
            return self.phi(block, inst);
        }
        for (index, &operand) in operands.iter().enumerate() {
            // Most come from further up the block.
            let is_plain = function.defining_block(operand) == Some(block)
                && function.as_inst(operand).is_some_and(|def| function.precedes(def, inst))
                && function.ty(operand) != Type::VOID;
            if !is_plain {
                self.operand(function, inst, index, operand)?;
            }
        }
        self.typing(function, inst, op, ty, operands)
    }

    #[inline(always)]
    fn operand(&self, function: &Function, inst: Inst, index: usize, operand: Value) -> Check {
        let is_fine = !is_instruction(function, operand, index)?
            || self.tree.is_available_at(function, operand, Position::Before(inst))
            || self.needs_no_dominance(inst, index);
        require(is_fine, Problem::NotDominated(index))
    }

    #[inline(never)]
    fn needs_no_dominance(&self, inst: Inst, index: usize) -> bool {
        let parameter = || {
            let callee = self.types.as_function(self.function.as_call(inst)?.site.function_type)?;
            callee.params.get(index.checked_sub(1)?).copied()
        };
        self.function.op(inst).is_debug() || parameter() == Some(Type::METADATA)
    }

    fn find_twin_edges(&mut self, block: Block) {
        let Verifier { first_slots, twin_slots, .. } = self.buffers;
        first_slots.clear();
        twin_slots.clear();
        for (slot, from) in self.function.predecessors(block).enumerate() {
            match first_slots.get(from) {
                Some(first) => twin_slots.push((first, slot)),
                None => _ = first_slots.set(from, slot),
            }
        }
    }

    fn phi(&self, block: Block, phi: Inst) -> Check {
        let function = self.function;
        let (ty, inputs) = (function.ty(phi.value()), function.operands(phi));
        require(inputs.len() == function.edges_into(block).len(), Problem::PhiInputCount)?;
        require(self.is_data(ty), Problem::Result("a value that is no token"))?;
        for (index, (edge, input)) in function.phi_inputs(phi).enumerate() {
            require(function.ty(input) == ty, Problem::Operand(index, "of the phi's type"))?;
            if is_instruction(function, input, index)? {
                require(
                    self.tree.is_available_along(function, input, edge),
                    Problem::NotDominated(index),
                )?;
            }
        }
        let agree = |&(first, second): &(usize, usize)| {
            let constants =
                function.as_constant(inputs[first]).zip(function.as_constant(inputs[second]));
            inputs[first] == inputs[second]
                || constants.is_some_and(|(a, b)| may_be_equal(self.types, a, b))
        };
        require(self.buffers.twin_slots.iter().all(agree), Problem::PhiInputsDiffer)
    }
}

/// Whether an operand is an instruction, as opposed to a constant or an argument.
#[inline(always)]
fn is_instruction(function: &Function, operand: Value, index: usize) -> Result<bool, Problem> {
    require(function.ty(operand) != Type::VOID, Problem::Operand(index, "a value"))?;
    let is_defined = match function.defining_block(operand) {
        Some(block) if function.has_block(block) => return Ok(true),
        Some(_) => false,
        None => {
            operand.index() < function.arguments().len() || function.as_constant(operand).is_some()
        }
    };
    require(is_defined, Problem::Undefined(index)).map(|()| false)
}

/// Whether LLVM may read the two as one constant. It folds expressions as it reads them.
fn may_be_equal(types: &Types, left: &Constant, right: &Constant) -> bool {
    use ConstantKind::{Aggregate, Bytes, Expr, Splat};
    let count = match (&left.kind, &right.kind) {
        (Expr(_), _) | (_, Expr(_)) => return true,
        (Aggregate(members), _) | (_, Aggregate(members)) => members.len(),
        (Bytes(bytes), _) | (_, Bytes(bytes)) => bytes.len(),
        (Splat(_), _) | (_, Splat(_)) => 1,
        _ => return left == right,
    };
    (0..count as u64).all(|index| {
        let members = left.member(types, index).zip(right.member(types, index));
        members.is_none_or(|(left, right)| may_be_equal(types, &left, &right))
    })
}
