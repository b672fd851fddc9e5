//! One call that has not returned.

use gyre_ir::{Call, Function};

use crate::Datum;
use crate::program::{Decoded, Operand, Routine, Step};
use crate::world::ObjectId;

pub(super) struct Frame<'a> {
    pub(super) function: &'a Function<'a>,
    pub(super) decoded: &'a Decoded,
    pub(super) registers: Vec<Datum>,
    /// The step that runs next, or that waits for a call or an event.
    pub(super) step: &'a Step,
    /// The index of that step.
    pub(super) index: usize,
    /// When the call began, in units of fuel.
    pub(super) start: u64,
    /// When the current step began.
    pub(super) step_start: u64,
    pub(super) stack: Vec<ObjectId>,
    /// For each block, the step after which it was last entered. Zero if it never was.
    pub(super) entered: Vec<u64>,
}

impl<'a> Frame<'a> {
    pub(super) fn new(Routine { function, decoded }: Routine<'a>, start: u64) -> Self {
        let index = decoded.start(function.entry());
        Self {
            function,
            decoded,
            registers: std::iter::repeat_with(|| Datum::Poison).take(decoded.registers).collect(),
            step: &decoded.steps[index],
            index,
            start,
            step_start: start,
            stack: Vec::new(),
            entered: vec![0; function.block_capacity()],
        }
    }

    #[inline]
    pub(super) fn get(&self, operand: Operand) -> Option<&Datum> {
        match operand {
            Operand::Register(register) => Some(&self.registers[register as usize]),
            Operand::Literal(index) => Some(&self.decoded.literals[index as usize]),
            Operand::Other => None,
        }
    }

    /// The current instruction, if it is a call.
    pub(super) fn call(&self) -> Option<Call<'a>> {
        self.function.as_call(self.step.inst)
    }
}
