//! The commonest instructions on fully defined operands. Every other case takes the general path.

use gyre_ir::Int;

use super::Machine;
use crate::eval::integer;
use crate::program::Shortcut;
use crate::world::{Byte, CHUNK};
use crate::{Datum, End, Pointer};

impl Machine<'_> {
    /// Runs the current step, or returns `None` without having changed anything.
    #[inline]
    pub(super) fn try_shortcut(&mut self) -> Option<Result<(), End>> {
        let (frame, step) = (&self.frame, self.frame.step);
        let operand = |index: usize| frame.get(step.operands[index]);
        let int = |index| operand(index)?.as_int();
        let result = match step.shortcut {
            Shortcut::None => return None,
            Shortcut::Binary(op, flags) => integer::defined(op, flags, int(0)?, int(1)?).into(),
            Shortcut::Compare(predicate) => Datum::bool(predicate.holds(int(0)?, int(1)?)),
            Shortcut::Resize(width, signedness) => Datum::Bits(int(0)?.resize(width, signedness)),
            Shortcut::Element { offset, stride } => {
                let index = u32::try_from(int(1)?.to_i64()?).ok()?;
                let offset = u64::from(offset) + u64::from(index) * u64::from(stride);
                Datum::Pointer(self.further_in_object(operand(0)?.as_pointer()?, offset)?)
            }
            Shortcut::Load { size, align, is_pointer } => {
                return self.load_word(operand(0)?.as_pointer()?, size, align, is_pointer);
            }
            Shortcut::Store { size, align } => {
                let bytes = word_bytes(operand(0)?)?;
                let address = Datum::Pointer(operand(1)?.as_pointer()?);
                if let Err(undefined) =
                    self.write_through(&address, align.into(), &bytes[..size.into()])
                {
                    return Some(Err(undefined.into()));
                }
                self.move_to(self.frame.index + 1);
                return Some(Ok(()));
            }
            Shortcut::Jump => return Some(self.take_edge(0)),
            Shortcut::Branch => return Some(self.take_edge(usize::from(int(0)?.is_zero()))),
        };
        self.define(step.inst.value(), result);
        self.move_to(self.frame.index + 1);
        Some(Ok(()))
    }

    /// Going forward within an object breaks no flag of a `getelementptr`.
    fn further_in_object(&self, base: Pointer, offset: u64) -> Option<Pointer> {
        let object = self.world.object(base.object?);
        let end = base.address.checked_sub(object.base)?.checked_add(offset)?;
        (end <= object.size).then(|| base.plus(offset))
    }

    /// Loads what this machine has stored, if no claim and no metadata bears on it.
    fn load_word(
        &mut self,
        address: Pointer,
        size: u8,
        align: u32,
        is_pointer: bool,
    ) -> Option<Result<(), End>> {
        if self.is_claimed(address) {
            return None;
        }
        let location = self.locate(&Datum::Pointer(address), size.into(), align.into()).ok()?;
        let chunk = self.memory.chunk(location.object, location.offset / CHUNK as u64);
        let bytes = chunk[location.offset as usize % CHUNK..].get(..size.into())?;
        let datum = match bytes[0]? {
            Byte::Address { pointer, .. } if is_pointer => {
                let is_whole = (0..)
                    .zip(bytes)
                    .all(|(index, &it)| it == Some(Byte::Address { pointer, index }));
                is_whole.then_some(Datum::Pointer(pointer))?
            }
            _ if is_pointer => return None,
            _ => {
                let mut word = 0;
                for byte in bytes.iter().rev() {
                    let Some(Byte::Bits { ones, open: 0 }) = *byte else { return None };
                    word = word << 8 | u64::from(ones);
                }
                Datum::Bits(Int::new(8 * u32::from(size), word))
            }
        };
        Some(self.finish_load(datum))
    }
}

/// The bytes of a defined scalar of at most 64 bits, least significant first.
fn word_bytes(datum: &Datum) -> Option<[Byte; 8]> {
    match *datum {
        Datum::Bits(ref bits) => Some(bits.to_u64()?.to_le_bytes().map(Byte::exactly)),
        Datum::Pointer(pointer) => {
            Some(std::array::from_fn(|index| Byte::Address { pointer, index: index as u8 }))
        }
        _ => None,
    }
}
