//! `setjmp` and `longjmp`.
//!
//! Both are events. The outside chooses what `setjmp` first returns, as if unknown code had jumped
//! at once. A `longjmp` to a buffer that this run has set goes back there, and any other ends the run.

use gyre_ir::Int;

use crate::event::Expected;
use crate::machine::Machine;
use crate::world::{Exposure, Fill, ObjectId};
use crate::{Datum, End};

/// A call of `setjmp` in a frame that has not ended.
pub(in crate::machine) struct JumpTarget {
    buffer: Datum,
    pub(in crate::machine) depth: usize,
    /// The index of the call's step.
    index: usize,
    registers: Vec<Datum>,
    /// The frame's stack objects, with how often each had been written.
    slots: Vec<(ObjectId, u64)>,
}

impl Machine<'_> {
    pub(in crate::machine) fn set_jump(&mut self, buffer: &Datum) -> Result<(), End> {
        self.spend(self.frame.registers.len() as u64 / 16)?;
        self.jump_targets.retain(|target| target.buffer != *buffer);
        self.jump_targets.push(JumpTarget {
            buffer: buffer.clone(),
            depth: self.callers.len(),
            index: self.frame.index,
            registers: self.frame.registers.clone(),
            slots: self.frame.stack.iter().map(|&id| (id, self.memory.writes(id))).collect(),
        });
        Ok(())
    }

    /// What follows a `longjmp` with these arguments, if its buffer was set.
    pub(in crate::machine) fn expected_jump(&self, arguments: &[Datum]) -> Option<Expected> {
        let [buffer, Datum::Bits(value)] = arguments else { return None };
        let target = self.jump_targets.iter().position(|target| target.buffer == *buffer)?;
        let value = if value.is_zero() { Int::one(value.width()) } else { value.clone() };
        Some(Expected::LongJump { target, value: Datum::Bits(value) })
    }

    pub(in crate::machine) fn long_jump(&mut self, target: usize, value: Datum) -> Result<(), End> {
        let JumpTarget { depth, index, .. } = self.jump_targets[target];
        let (registers, slots) =
            (self.jump_targets[target].registers.clone(), self.jump_targets[target].slots.clone());
        while self.callers.len() > depth {
            self.pop()?;
        }
        self.frame.registers = registers;
        self.move_to(index);
        // As in C, a local that has changed since `setjmp` is indeterminate, unless it is volatile.
        for (id, writes) in slots {
            if self.memory.writes(id) != writes
                && self.world.exposure(id) == Exposure::Hidden
                && !self.volatile_slots.contains(&id)
            {
                self.memory.refill(id, Fill::Undef);
            }
        }
        self.finish_call(value)
    }
}
