//! The result of an unknown function that writes no memory.
//!
//! Such a call may be dropped, moved or merged, so its result is a function of its arguments and of
//! the memory that it may read.

use gyre_ir::Type;

use super::Machine;
use crate::event::{Abilities, Request};
use crate::world::{Byte, CHUNK, Constraints, Exposure, Fill, Location, ObjectId, derive_key};
use crate::{Datum, End, Event, Pointer};

impl Machine<'_> {
    pub(super) fn pure_result(
        &mut self,
        request: &Request,
        ty: Type,
        constraints: &Constraints,
    ) -> Result<Datum, End> {
        let Event { action, operands } = &request.event;
        let mut permissions =
            request.pointers.iter().map(|it| it.permission).chain([request.elsewhere]);
        if permissions.any(|it| it.denies(Abilities::READ | Abilities::READ_INACCESSIBLE)) {
            return Ok(Datum::poison(self.module, ty)?);
        }
        if !operands.iter().all(Datum::is_defined) {
            // Whatever a better defined argument gives must refine this.
            let is_poison = operands.iter().flat_map(Datum::members).any(|it| *it == Datum::Poison);
            let open = |width| if is_poison { Datum::Poison } else { Datum::undef(width) };
            return Ok(Datum::build(self.module, ty, &mut |_, width| Ok(open(width)))?);
        }
        let mut key = derive_key(0, action);
        for operand in operands.iter().flat_map(Datum::members) {
            key = match operand {
                Datum::Pointer(pointer) => derive_key(key, self.stable_address(*pointer)),
                _ => derive_key(key, operand),
            };
        }
        // Where metadata lets the call move past stores, it must not see them.
        let is_blind = self.world.rules.has_scopes || self.is_scoped();
        key = derive_key(key, if is_blind { 0 } else { self.memory_read(request)? });
        let constraints = Constraints { is_unique: false, ..constraints.clone() };
        Ok(self.world.invent(self.module, ty, key, &constraints, Exposure::Shared)?)
    }

    /// An address that is the same on both sides, whatever else they have allocated.
    fn stable_address(&self, pointer: Pointer) -> u64 {
        match pointer.object.filter(|_| self.world.is_allocated(pointer)) {
            Some(id) => pointer.address.wrapping_sub(self.world.object(id).base),
            None => pointer.address,
        }
    }

    /// A digest of the memory that a call may read.
    fn memory_read(&mut self, request: &Request) -> Result<u64, End> {
        let mut digest = 0u64;
        for (_, pointer) in request.passed(Abilities::READ) {
            if let Some(id) = self.world.target(pointer) {
                let fill = match self.memory.fill(id) {
                    Fill::Rewritten(key) => key,
                    _ => 0,
                };
                digest = derive_key(digest, (fill, self.changes(id)?));
            }
        }
        if request.elsewhere.allows(Abilities::READ) {
            for id in self.memory.written().to_vec() {
                if self.world.object(id).exposure == Exposure::Shared
                    && !request.unreachable.contains(&id)
                {
                    let changes = self.changes(id)?;
                    digest =
                        digest.wrapping_add(changes.wrapping_mul(self.world.object(id).key | 1));
                }
            }
            digest = derive_key(digest, self.world.clobbers());
        }
        Ok(digest)
    }

    /// A digest of the bytes of an object that this machine has changed. Zero if there are none.
    fn changes(&mut self, object: ObjectId) -> Result<u64, End> {
        let mut digest = 0u64;
        for index in self.memory.chunks(object).collect::<Vec<_>>() {
            self.spend(1)?;
            let start = Location { object, offset: index * CHUNK as u64 };
            let (written, background) =
                (*self.memory.chunk(object, index), self.background(start, CHUNK as u64)?);
            for ((offset, byte), old) in (start.offset..).zip(written).zip(background) {
                let Some(byte) = byte.map(|byte| self.world.force(byte)) else { continue };
                let part = match byte {
                    _ if byte == self.world.force(old) => 0,
                    Byte::Address { pointer, .. } => {
                        derive_key(offset, self.stable_address(pointer))
                    }
                    Byte::Bits { ones, open: 0 } => derive_key(offset, ones),
                    _ => {
                        self.is_nondeterministic.set(true);
                        0
                    }
                };
                digest = digest.wrapping_add(part);
            }
        }
        Ok(digest)
    }
}
