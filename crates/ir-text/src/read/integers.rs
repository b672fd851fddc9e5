//! Constant operands. Most are small integers that the body has used before, which are not
//! decoded and interned again.

use gyre_ir::{Type, Value};

use super::Body;
use crate::cursor::{Class, digits};
use crate::error::Parsed;

const SLOTS: usize = u128::BITS as usize;

/// The last constant that fell into each slot.
pub(super) struct Integers {
    slots: [Option<(Type, u64, Value)>; SLOTS],
    /// A bit for each slot that the present body has filled, so that a small body resets few.
    filled: u128,
}

impl Default for Integers {
    fn default() -> Self {
        Self { slots: [None; SLOTS], filled: 0 }
    }
}

impl Integers {
    pub(super) fn reset(&mut self) {
        while self.filled != 0 {
            self.slots[self.filled.trailing_zeros() as usize] = None;
            self.filled &= self.filled - 1;
        }
    }
}

impl Body<'_, '_> {
    #[inline(never)]
    pub(super) fn constant(&mut self, ty: Type) -> Parsed<Value> {
        let literal =
            if self.p.peek().is_ascii_digit() { digits(self.p.text, self.p.at) } else { None };
        let Some((number, end)) = literal.filter(|&(_, end)| !Class::Token.has(self.p.byte(end)))
        else {
            return self.any_constant(ty);
        };
        let slot = (number as usize ^ ty.int_width().unwrap_or(0) as usize) % SLOTS;
        if let Some((known_type, known, value)) = self.buffers.integers.slots[slot]
            && (known_type, known) == (ty, number)
        {
            self.p.seek(end);
            return Ok(value);
        }
        let value = self.any_constant(ty)?;
        self.buffers.integers.slots[slot] = Some((ty, number, value));
        self.buffers.integers.filled |= 1 << slot;
        Ok(value)
    }

    #[inline(never)]
    fn any_constant(&mut self, ty: Type) -> Parsed<Value> {
        Ok(self.b.constant(self.p.constant(ty)?))
    }
}
