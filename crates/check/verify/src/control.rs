//! Terminators, pads, and the edges between them.

use gyre_ir::{Block, Edge, Inst, Op, Type, Value};

use crate::Problem;
use crate::error::{Check, require};
use crate::typing::no_result;
use crate::walk::Checker;

/// What an edge carries.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EdgeKind {
    Normal,
    /// An exception from an `invoke`.
    Thrown,
    /// An exception that leaves a funclet.
    Passed,
    /// An exception from this `catchswitch` to one of its handlers.
    Handled(Value),
}

impl Checker<'_> {
    pub(crate) fn successors(&self, block: Block, terminator: Inst, op: Op) -> Check {
        let successors = self.function.successors(block);
        let count = successors.len();
        let fits = match op {
            Op::Jump | Op::CatchRet => count == 1,
            Op::Branch | Op::Invoke(_) => count == 2,
            Op::Switch => count == self.function.operands(terminator).len(),
            Op::IndirectBr => true,
            Op::CallBr(_) => count >= 1,
            Op::CatchSwitch { unwinds_to_caller } => count > usize::from(!unwinds_to_caller),
            Op::CleanupRet => count <= 1,
            _ => count == 0,
        };
        require(fits, Problem::SuccessorCount)?;
        require(
            successors.iter().all(|&it| self.function.has_block(it)),
            Problem::MissingSuccessor,
        )?;
        require(!successors.contains(&self.function.entry()), Problem::EdgeIntoEntry)
    }

    /// Checks the edges into `block` against its `first` instruction after the phis.
    pub(crate) fn predecessors(&self, block: Block, first: Inst, op: Op) -> Check {
        require(!op.is_pad() || block != self.function.entry(), Problem::MisplacedPad)?;
        for &edge in self.function.edges_into(block) {
            require(self.function.has_block(edge.from), Problem::MissingPredecessor)?;
            let kind = self.edge_kind(edge);
            let fits = match op {
                Op::LandingPad { .. } => kind == EdgeKind::Thrown,
                Op::CleanupPad | Op::CatchSwitch { .. } => {
                    matches!(kind, EdgeKind::Thrown | EdgeKind::Passed)
                }
                Op::CatchPad => {
                    self.function.operands(first).first().map(|&it| EdgeKind::Handled(it))
                        == Some(kind)
                }
                _ => kind == EdgeKind::Normal,
            };
            require(
                fits,
                if op.is_pad() { Problem::EdgeIntoPad } else { Problem::UnwindWithoutPad },
            )?;
        }
        Ok(())
    }

    fn edge_kind(&self, edge: Edge) -> EdgeKind {
        let Some(terminator) = self.function.last_inst(edge.from) else { return EdgeKind::Normal };
        let is_last = || edge.index as usize + 1 == self.function.successors(edge.from).len();
        match self.function.op(terminator) {
            Op::Invoke(_) if edge.index == 1 => EdgeKind::Thrown,
            Op::CleanupRet => EdgeKind::Passed,
            Op::CatchSwitch { unwinds_to_caller: false } if is_last() => EdgeKind::Passed,
            Op::CatchSwitch { .. } => EdgeKind::Handled(terminator.value()),
            _ => EdgeKind::Normal,
        }
    }

    /// The typing of terminators and pads. Anything else gets here by a wrong number of operands.
    pub(crate) fn control(&mut self, op: Op, ty: Type, operands: &[Value]) -> Check {
        let function = self.function;
        let first = |holds, wanted| require(holds, Problem::Operand(0, wanted));
        let op_of = |value| function.as_op(value).map(|it| it.0);
        match (op, operands) {
            (Op::Jump | Op::Unreachable, []) | (Op::Resume, [_]) => {}
            (Op::Branch, &[condition]) => first(function.ty(condition) == Type::I1, "an `i1`")?,
            (Op::Ret, [] | [_]) => {
                let returned = operands.first().map_or(Type::VOID, |&it| function.ty(it));
                require(returned == function.function_type().result, Problem::ReturnType)?;
            }
            (Op::Switch, [condition, cases @ ..]) => self.switch(function.ty(*condition), cases)?,
            (Op::IndirectBr, &[address]) => first(function.ty(address).is_pointer(), "a pointer")?,
            (Op::CatchRet, &[pad]) => first(op_of(pad) == Some(Op::CatchPad), "a `catchpad`")?,
            (Op::CleanupRet, &[pad]) => {
                first(op_of(pad) == Some(Op::CleanupPad), "a `cleanuppad`")?
            }
            (Op::LandingPad { cleanup }, clauses) => return self.landing_pad(cleanup, clauses),
            (Op::CatchPad, &[parent, ..]) => {
                first(matches!(op_of(parent), Some(Op::CatchSwitch { .. })), "a `catchswitch`")?;
                return require(ty == Type::TOKEN, Problem::Result("a token"));
            }
            (Op::CleanupPad, &[parent, ..]) | (Op::CatchSwitch { .. }, &[parent]) => {
                let is_parent = matches!(op_of(parent), None | Some(Op::CatchPad | Op::CleanupPad));
                first(is_parent && function.ty(parent) == Type::TOKEN, "a pad or `none`")?;
                return require(ty == Type::TOKEN, Problem::Result("a token"));
            }
            _ => return Err(Problem::OperandCount),
        }
        no_result(ty)
    }

    fn switch(&mut self, ty: Type, cases: &[Value]) -> Check {
        require(ty.is_int(), Problem::Operand(0, "an integer"))?;
        self.buffers.cases.clear();
        for (position, &case) in (1..).zip(cases) {
            let is_case = self.function.ty(case) == ty && self.function.as_int(case).is_some();
            require(is_case, Problem::Operand(position, "a constant of the condition's type"))?;
            require(self.buffers.cases.insert(case), Problem::DuplicateCase(position))?;
        }
        Ok(())
    }

    fn landing_pad(&self, cleanup: bool, clauses: &[Value]) -> Check {
        require(cleanup || !clauses.is_empty(), Problem::EmptyLandingPad)?;
        match clauses.iter().position(|&clause| self.function.as_constant(clause).is_none()) {
            Some(index) => Err(Problem::Operand(index, "a constant")),
            None => Ok(()),
        }
    }
}
