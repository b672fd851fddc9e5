//! `llvm.memcpy`, `llvm.memmove` and `llvm.memset`, taken apart.

use gyre_ir::{Align, Function, Inst, Intrinsic, Value};

use crate::Location;

/// A copy or fill that is not volatile.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    /// The call.
    pub inst: Inst,
    /// Where it writes.
    pub target: Value,
    /// What it writes.
    pub source: TransferSource,
    /// How many bytes it writes.
    pub length: Value,
    /// That number, if it is constant.
    pub size: Option<u64>,
}

/// Where the bytes of a [`Transfer`] come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransferSource {
    /// The memory at this address.
    Memory(Value),
    /// This `i8`, repeated.
    Byte(Value),
}

impl Transfer {
    /// `inst` as a transfer, if it is one.
    #[inline]
    pub fn of(function: &Function, inst: Inst) -> Option<Self> {
        let &[_, target, from, length, volatile] = function.operands(inst) else { return None };
        let source = match function.intrinsic(inst)? {
            Intrinsic::MemCpy | Intrinsic::MemMove => TransferSource::Memory(from),
            Intrinsic::MemSet => TransferSource::Byte(from),
            _ => return None,
        };
        let size = function.as_int(length).and_then(|it| it.to_u64());
        function.as_int(volatile)?.is_zero().then_some(Self { inst, target, source, length, size })
    }

    /// The bytes that it writes.
    pub fn written(&self, function: &Function) -> Location {
        Location::starting_at(function, self.target, self.size)
    }

    /// The bytes that it reads.
    pub fn read(&self, function: &Function) -> Option<Location> {
        let TransferSource::Memory(source) = self.source else { return None };
        Some(Location::starting_at(function, source, self.size))
    }

    /// The alignment that it promises of its target.
    pub fn target_align(&self, function: &Function) -> Align {
        self.align(function, 0)
    }

    /// The alignment that it promises of its source.
    pub fn source_align(&self, function: &Function) -> Align {
        self.align(function, 1)
    }

    fn align(&self, function: &Function, index: usize) -> Align {
        let stated =
            function.as_call(self.inst).and_then(|it| it.argument_attributes(index)[0].align);
        stated.unwrap_or(Align::ONE)
    }
}
