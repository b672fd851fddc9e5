//! The pass over a body: the order within blocks, phis, and dominance.

use gyre_domtree::DomTree;
use gyre_ir::entity::{Entity, Scratch};
use gyre_ir::hash::Set;
use gyre_ir::{Block, Constant, ConstantKind, Function, Inst, Op, Position, Type, Types, Value};

use crate::error::{Check, require};
use crate::{Place, Problem, VerifyError};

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
            return Err(VerifyError { place: Place::Body, problem: Problem::NoBlocks });
        }
        self.sized.clear();
        let mut checker = Checker { function, types: function.types(), tree, buffers: self };
        function.blocks().try_for_each(|block| checker.block(block))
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
enum Progress {
    Nothing,
    Phis,
    Records,
    Instructions,
}

impl Checker<'_> {
    fn block(&mut self, block: Block) -> Result<(), VerifyError> {
        if self.function.first_inst(block).is_none() {
            return Err(VerifyError {
                place: Place::Block(block),
                problem: Problem::MissingTerminator,
            });
        }
        let mut progress = Progress::Nothing;
        for inst in self.function.insts_and_records(block) {
            let result = self.inst(block, inst, &mut progress);
            result.map_err(|problem| VerifyError { place: Place::Inst(inst), problem })?;
        }
        Ok(())
    }

    #[inline]
    fn inst(&mut self, block: Block, inst: Inst, progress: &mut Progress) -> Check {
        let op = self.function.op(inst);
        match (op.is_terminator(), self.function.next_inst(inst)) {
            (true, None) => self.successors(block, inst, op)?,
            (true, Some(_)) => return Err(Problem::EarlyTerminator),
            (false, None) => return Err(Problem::MissingTerminator),
            (false, Some(_)) => {}
        }
        self.flags(inst, op)?;
        *progress = match (op, *progress) {
            (Op::Phi, Progress::Nothing) => {
                self.find_twin_edges(block);
                Progress::Phis
            }
            (Op::Phi, Progress::Phis) => Progress::Phis,
            (Op::Phi, _) => return Err(Problem::LatePhi),
            (_, Progress::Instructions) if op.is_pad() => return Err(Problem::MisplacedPad),
            (_, Progress::Instructions) => Progress::Instructions,
            (Op::Debug(_), _) => Progress::Records,
            _ => {
                self.predecessors(block, inst, op)?;
                Progress::Instructions
            }
        };
        if matches!(op, Op::Phi) {
            return self.phi(block, inst);
        }
        let operands = self.function.operands(inst);
        self.operands(block, inst, operands)?;
        self.typing(inst, op, operands)
    }

    #[inline]
    fn operands(&self, block: Block, inst: Inst, operands: &[Value]) -> Check {
        let function = self.function;
        for (index, &operand) in operands.iter().enumerate() {
            // Most are constants, or come from further up the block.
            let is_plain = match function.as_inst(operand) {
                Some(def) => {
                    function.defining_block(operand) == Some(block) && function.precedes(def, inst)
                }
                None => function.as_constant(operand).is_some(),
            };
            if !is_plain || function.ty(operand) == Type::VOID {
                self.operand(inst, index, operand)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn operand(&self, inst: Inst, index: usize, operand: Value) -> Check {
        let is_fine = !self.is_instruction(operand, index)?
            || self.tree.is_available_at(self.function, operand, Position::Before(inst))
            || self.needs_no_dominance(inst, index);
        require(is_fine, Problem::NotDominated(index))
    }

    /// Whether an operand is an instruction, as opposed to a constant or an argument.
    #[inline]
    fn is_instruction(&self, operand: Value, index: usize) -> Result<bool, Problem> {
        let function = self.function;
        require(function.ty(operand) != Type::VOID, Problem::Operand(index, "a value"))?;
        let is_defined = match function.defining_block(operand) {
            Some(block) if function.has_block(block) => return Ok(true),
            Some(_) => false,
            None => {
                function.as_constant(operand).is_some()
                    || operand.index() < function.arguments().len()
            }
        };
        require(is_defined, Problem::Undefined(index)).map(|()| false)
    }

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
            if self.is_instruction(input, index)? {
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
