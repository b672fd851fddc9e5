//! Constant operands. Most are short tokens that were used before, such as `8` or `null`,
//! which are not decoded again, nor interned again in the same body.

use gyre_ir::hash::hash_of;
use gyre_ir::{Constant, Type, Value};

use super::{BodyReader, Visit};
use crate::cursor::Class;
use crate::error::Parsed;

const SLOTS: usize = 256;

/// The last literal that fell into each slot.
pub(super) struct Literals {
    known: [Option<Known>; SLOTS],
    /// What each means. These are needed once in a body, so they stay out of the way.
    constants: [Constant; SLOTS],
}

impl Default for Literals {
    fn default() -> Self {
        Self {
            known: [None; SLOTS],
            constants: std::array::from_fn(|_| Constant::poison(Type::I1)),
        }
    }
}

#[derive(Clone, Copy)]
struct Known {
    literal: Literal,
    /// The last body that needed it, and what stands for it there.
    visit: Visit,
    value: Value,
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

impl BodyReader<'_, '_> {
    /// The constant that `bytes` start with, and its length, if this body has had it lately.
    #[inline(always)]
    fn known_literal(&self, bytes: &[u8; 8], ty: Type) -> Option<(Value, usize)> {
        let (literal, length) = Literal::at(bytes, ty)?;
        let known = self.buffers.literals.known[literal.slot()]?;
        (known.literal == literal && known.visit == self.buffers.visit)
            .then_some((known.value, length))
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
    fn new_constant(&mut self, ty: Type) -> Parsed<Value> {
        let (start, visit) = (self.p.at, self.buffers.visit);
        let Some((literal, length)) = self.p.window().and_then(|bytes| Literal::at(bytes, ty))
        else {
            return Ok(self.b.constant(self.p.constant(ty)?));
        };
        let (literals, slot) = (&mut self.buffers.literals, literal.slot());
        if literals.known[slot].is_some_and(|known| known.literal == literal) {
            self.p.skip(length);
        } else {
            let constant = self.p.constant(ty)?;
            if self.p.passed != start + length {
                return Ok(self.b.constant(constant));
            }
            literals.constants[slot] = constant;
        }
        let value = self.b.constant(literals.constants[slot].clone());
        literals.known[slot] = Some(Known { literal, visit, value });
        Ok(value)
    }
}
