//! Allocators. An allocation never fails and is no event, since an optimizer may remove it.

use gyre_ir::Intrinsic;

use super::names::Library;
use super::{Handled, NOTHING};
use crate::event::{Expected, Request};
use crate::machine::Machine;
use crate::machine::access::size_operand;
use crate::world::{Fill, Origin};
use crate::{Action, Datum, End, Pointer, Undefined};

/// What `malloc` guarantees on the common targets.
const MALLOC_ALIGN: u64 = 16;

impl Machine<'_> {
    pub(super) fn heap_function(
        &mut self,
        which: Library,
        arguments: &[Datum],
    ) -> Result<Handled, End> {
        use Library::*;
        let (size, align, fill) = match (which, arguments) {
            (Free, [pointer, ..]) => return self.free(pointer),
            (AllocatorMarker, []) => return Ok(Handled::Result(NOTHING)),
            _ if !self.result_type().is_pointer() => return Ok(Handled::No),
            (Realloc, [pointer, .., size]) => return self.reallocate(pointer, size_operand(size)?),
            (Allocate, [size]) => (size_operand(size)?, MALLOC_ALIGN, Fill::Undef),
            (Allocate, [size, align]) | (AlignedAlloc, [align, size]) => {
                (size_operand(size)?, size_operand(align)?, Fill::Undef)
            }
            (AllocateZeroed, [size, align]) => {
                (size_operand(size)?, size_operand(align)?, Fill::Zero)
            }
            (Calloc, [count, size]) => {
                (size_operand(count)?.saturating_mul(size_operand(size)?), MALLOC_ALIGN, Fill::Zero)
            }
            _ => return Ok(Handled::No),
        };
        if !align.is_power_of_two() || align > u32::MAX.into() {
            return Err(Undefined::Misaligned.into());
        }
        let pointer = self.allocate(Origin::Heap, size, align.max(MALLOC_ALIGN), fill)?;
        Ok(Handled::Result(Datum::Pointer(pointer)))
    }

    /// Freeing what some other part of the program allocated is an event.
    fn free(&mut self, address: &Datum) -> Result<Handled, End> {
        let pointer = address.as_pointer().ok_or(Undefined::Address)?;
        if pointer.address == 0 || self.release(pointer)? == Origin::Heap {
            return Ok(Handled::Result(NOTHING));
        }
        self.ask(Request::new(Action::Free, vec![address.clone()], Expected::Known(NOTHING)))?;
        Ok(Handled::Waiting)
    }

    /// Ends the life of the object at `pointer`, and says where it came from.
    fn release(&mut self, pointer: Pointer) -> Result<Origin, Undefined> {
        self.claim_free(pointer)?;
        let id = self.world.target(pointer).ok_or(Undefined::Free)?;
        let object = self.world.object(id);
        let is_allocation = object.origin == Origin::Invented
            || object.origin == Origin::Heap && pointer.address == object.base;
        if !is_allocation || self.memory.fill(id) == Fill::Dead {
            return Err(Undefined::Free);
        }
        self.memory.refill(id, Fill::Dead);
        Ok(object.origin.clone())
    }

    /// The size of an invented object means nothing, so for one of those `realloc` stays unknown.
    fn reallocate(&mut self, address: &Datum, size: u64) -> Result<Handled, End> {
        let old = address.as_pointer().ok_or(Undefined::Address)?;
        let old_size = match self.world.target(old).map(|id| self.world.object(id)) {
            Some(object) if object.origin == Origin::Heap => object.size,
            None if old.address == 0 => 0,
            _ => return Ok(Handled::No),
        };
        let new = Datum::Pointer(self.allocate(Origin::Heap, size, MALLOC_ALIGN, Fill::Undef)?);
        if old.address != 0 {
            self.transfer(Intrinsic::MemCpy, &new, address, size.min(old_size))?;
            self.release(old)?;
        }
        Ok(Handled::Result(new))
    }
}
