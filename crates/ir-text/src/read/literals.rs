//! Constant operands. Most are short tokens that were used before, such as `8` or `null`,
//! which are not decoded again, nor interned again in the same body.

use gyre_ir::hash::hash_of;
use gyre_ir::{Constant, Type, Value};

use super::{Body, Visit};
use crate::cursor::Class;
use crate::error::Parsed;

const SLOTS: usize = 256;

/// The last literal that fell into each slot.
pub(super) struct Literals([Option<Known>; SLOTS]);

impl Default for Literals {
    fn default() -> Self {
        Self([const { None }; SLOTS])
    }
}

struct Known {
    literal: Literal,
    constant: Constant,
    /// What stands for the constant in the last body that needed it.
    value: (Visit, Value),
}

/// A token of up to seven bytes, and the type that is stated for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Literal {
    ty: Type,
    bytes: u64,
}

impl Literal {
    /// What stands before the next space, comma or line's end, and its length.
    #[inline(always)]
    fn at(bytes: &[u8; 8], ty: Type) -> Option<(Self, usize)> {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let word = u64::from_le_bytes(*bytes);
        // The lowest bit that is set marks the first byte below `-`.
        let ends = word.wrapping_sub(EACH * u64::from(b'-')) & !word & (EACH << 7);
        let length = ends.trailing_zeros() as usize / 8;
        let is_whole = !Class::Token.has(*bytes.get(length)?);
        is_whole.then(|| (Self { ty, bytes: word & ((1 << (8 * length)) - 1) }, length))
    }

    #[inline(always)]
    fn slot(self) -> usize {
        hash_of(&self) as usize % SLOTS
    }
}

impl Body<'_, '_> {
    /// The constant that `bytes` start with, and its length, if this body has had it lately.
    #[inline(always)]
    pub(super) fn known_literal(&self, bytes: &[u8; 8], ty: Type) -> Option<(Value, usize)> {
        let (literal, length) = Literal::at(bytes, ty)?;
        let known = self.buffers.literals.0[literal.slot()].as_ref()?;
        (known.literal == literal && known.value.0 == self.buffers.visit)
            .then_some((known.value.1, length))
    }

    #[inline(never)]
    pub(super) fn constant(&mut self, ty: Type) -> Parsed<Value> {
        let known = self.p.window().and_then(|bytes| self.known_literal(bytes, ty));
        let Some((value, length)) = known else { return self.new_constant(ty) };
        self.p.skip(length);
        Ok(value)
    }

    /// A constant that is not a [`Self::known_literal`].
    #[inline(never)]
    pub(super) fn new_constant(&mut self, ty: Type) -> Parsed<Value> {
        let (start, visit) = (self.p.at, self.buffers.visit);
        let Some((literal, length)) = self.p.window().and_then(|bytes| Literal::at(bytes, ty))
        else {
            return Ok(self.b.constant(self.p.constant(ty)?));
        };
        let slot = &mut self.buffers.literals.0[literal.slot()];
        if let Some(known) = slot.as_mut().filter(|known| known.literal == literal) {
            known.value = (visit, self.b.constant(known.constant.clone()));
            self.p.skip(length);
            return Ok(known.value.1);
        }
        let constant = self.p.constant(ty)?;
        let value = self.b.constant(constant.clone());
        if self.p.passed == start + length {
            *slot = Some(Known { literal, constant, value: (visit, value) });
        }
        Ok(value)
    }
}
