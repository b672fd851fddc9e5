//! Terminators, and what happens on entering a block.

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Edge, Op, Type};
use smallvec::SmallVec;

use super::{Machine, Role};
use crate::eval::{Operation, float};
use crate::world::Origin;
use crate::{Datum, End, Undefined, Unsupported};

impl Machine<'_> {
    /// Runs a terminator that is no call.
    pub(super) fn terminate(&mut self, op: Op, operand: Option<Datum>) -> Result<(), End> {
        let (function, inst) = self.position();
        let condition = || operand.as_ref().and_then(Datum::as_int).ok_or(Undefined::Branch);
        let successor = match op {
            Op::Ret => return self.leave(operand),
            Op::Resume => {
                let ty = function.ty(function.operands(inst)[0]);
                return self.rethrow(ty, operand.expect("`resume` has an operand"));
            }
            Op::Unreachable => return Err(Undefined::Unreachable.into()),
            Op::Jump => 0,
            Op::Branch => usize::from(condition()?.is_zero()),
            Op::Switch => {
                let (condition, cases) = (Some(condition()?), &function.operands(inst)[1..]);
                cases.iter().position(|&it| function.as_int(it) == condition).map_or(0, |it| it + 1)
            }
            Op::IndirectBr => self.indirect_successor(operand)?,
            _ => return Err(Unsupported::Operation(op.keyword()).into()),
        };
        self.take_edge(successor)
    }

    fn indirect_successor(&self, address: Option<Datum>) -> Result<usize, Undefined> {
        let (function, inst) = self.position();
        let pointer = address.and_then(|it| it.as_pointer()).ok_or(Undefined::Branch)?;
        let object = self.world.object(self.world.target(pointer).ok_or(Undefined::Target)?);
        let Origin::Label(label) = &object.origin else { return Err(Undefined::Target) };
        let block = function.block_with_label(label).filter(|_| pointer.address == object.base);
        let successors = function.successors(function.block_of(inst));
        successors.iter().position(|&it| Some(it) == block).ok_or(Undefined::Target)
    }

    /// Leaves the current block for its successor at `index`.
    pub(super) fn take_edge(&mut self, index: usize) -> Result<(), End> {
        let (function, inst) = self.position();
        let edge = Edge::new(function.block_of(inst), index);
        let block = function.target(edge);
        if !self.frame.decoded.scopes.is_empty() {
            self.renew_scopes(edge.from);
        }
        // Every phi reads its input before any is written.
        let mut inputs = SmallVec::<[Datum; 8]>::new();
        for phi in function.phis(block) {
            inputs.push(self.value(function.phi_input(phi, edge))?);
        }
        self.enter(block, Some(edge));
        for (phi, mut input) in function.phis(block).zip(inputs.drain(..)) {
            let (flags, ty) = (function.flags(phi), function.ty(phi.value()));
            if !flags.is_empty() {
                input = float::apply_flags(
                    Operation { flags, ty, ..self.operation(Type::VOID) },
                    input,
                );
            }
            self.define(phi.value(), input);
        }
        self.check_progress(block)
    }

    pub(super) fn enter(&mut self, block: Block, edge: Option<Edge>) {
        if self.role == Role::Alone && self.callers.is_empty() {
            self.observer.enter(block, edge);
        }
        self.frame.entered[block.index()] = self.steps + 1;
        self.move_to(self.frame.decoded.start(block));
    }
}
