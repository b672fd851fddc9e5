//! Whether what the new function shows refines what the original shows.
//!
//! The two may have different stack and heap objects. Those that the outside gets to see are paired when
//! it first sees them, and the rest are never compared.

use std::fmt::Display;

use gyre_ir::hash::Map;

use super::DifferenceKind;
use crate::event::{Abilities, Expected, PassedPointer, Request};
use crate::machine::Machine;
use crate::world::{Byte, CHUNK, Exposure, Fill, Location, ObjectId, Origin, World, derive_key};
use crate::{Datum, Pointer};

/// Only this many bytes of a temporary are followed.
const LARGEST_TEMPORARY: u64 = 1 << 14;

/// What each side does where they first differ.
pub(super) struct Mismatch {
    pub(super) kind: DifferenceKind,
    pub(super) before: String,
    pub(super) after: String,
}

pub(super) struct Comparer<'a> {
    world: &'a World<'a>,
    /// The new function's allocated object for each of the original's.
    pairs: Map<ObjectId, ObjectId>,
    /// The original's objects that are still to be compared at this point.
    pending: Vec<ObjectId>,
    /// The operands of this event that are temporaries, and for which the new function passes other memory.
    substituted: Vec<usize>,
}

impl<'a> Comparer<'a> {
    pub(super) fn new(world: &'a World<'a>) -> Self {
        Self { world, pairs: Map::default(), pending: Vec::new(), substituted: Vec::new() }
    }

    /// Whether two events are the same, memory apart. Temporaries that differ are set aside.
    pub(super) fn are_alike(&mut self, expected: &Request, actual: &Request) -> bool {
        let (old, new) = (&expected.event, &actual.event);
        let results_fit =
            !matches!((&expected.result, &actual.result), (Expected::Known(_), Expected::Any(..)));
        if old.action != new.action || !results_fit || old.operands.len() != new.operands.len() {
            return false;
        }
        self.substituted.clear();
        for (operand, (old, new)) in old.operands.iter().zip(&new.operands).enumerate() {
            if self.refines(old, new) {
                continue;
            }
            let is_temporary = |it: &PassedPointer| it.operand == operand && it.temporary.is_some();
            if new.as_pointer().is_none() || !expected.pointers.iter().any(is_temporary) {
                return false;
            }
            self.substituted.push(operand);
        }
        true
    }

    /// Plays the callee's part for each temporary in whose place the new function passes other
    /// memory, as after `memcpyopt`. Those pointers are taken out of `expected`.
    pub(super) fn substitute(
        &mut self,
        expected: &mut Request,
        actual: &Request,
        old: &mut Machine,
        new: &mut Machine,
    ) -> Result<(), Mismatch> {
        let substituted = std::mem::take(&mut self.substituted);
        let passed: Vec<PassedPointer> =
            expected.pointers.extract_if(.., |it| substituted.contains(&it.operand)).collect();
        for PassedPointer { operand, permission, temporary } in passed {
            let size = temporary.unwrap_or(0).min(LARGEST_TEMPORARY);
            let (from, to) = (&expected.event.operands[operand], &actual.event.operands[operand]);
            let Ok(original) = old.locate(from, size, 1) else { continue };
            let Ok(substitute) = new.locate(to, size, 1) else {
                let [before, after] = [from, to]
                    .map(|it| format!("passes {size} bytes at {}", self.world.describe(it)));
                return Err(Mismatch { kind: DifferenceKind::Events, before, after });
            };
            for offset in (0..size).step_by(CHUNK).filter(|_| permission.allows(Abilities::READ)) {
                let locations = [original, substitute].map(|it| it.plus(offset));
                self.compare_bytes(
                    locations,
                    |at| offset + (at as u64) < size,
                    old,
                    new,
                    &expected.event.action,
                )?;
            }
            if permission.allows(Abilities::WRITE) {
                let fill = derive_key(self.world.replies(), ("temporary", operand));
                let bytes: Vec<Byte> =
                    (0..size as u32).map(|offset| Byte::Unread { fill, offset }).collect();
                old.memory.write(original, &bytes);
                new.memory.write(substitute, &bytes);
            }
        }
        Ok(())
    }

    /// Compares the memory that unknown code may read during an event.
    pub(super) fn at_event(
        &mut self,
        request: &Request,
        old: &mut Machine,
        new: &mut Machine,
    ) -> Result<(), Mismatch> {
        if request.event.action == crate::Action::Deoptimize {
            // The runtime finishes the call from here, and returns to the caller.
            for operand in &request.event.operands {
                self.expose(operand);
            }
            self.add_written(old, new, |exposure| exposure != Exposure::Hidden);
        } else if request.elsewhere.allows(Abilities::READ) {
            self.add_written(old, new, |exposure| exposure == Exposure::Shared);
            self.pending.retain(|id| !request.unreachable.contains(id));
        }
        let passed = request.passed(Abilities::READ);
        self.pending.extend(passed.filter_map(|(_, pointer)| self.world.target(pointer)));
        self.compare_pending(old, new, &request.event.action)
    }

    pub(super) fn at_return(
        &mut self,
        results: Option<(&Datum, &Datum)>,
        old: &mut Machine,
        new: &mut Machine,
    ) -> Result<(), Mismatch> {
        if let Some((expected, actual)) = results {
            if !self.refines(expected, actual) {
                let [before, after] =
                    [expected, actual].map(|it| format!("returns {}", self.world.describe(it)));
                return Err(Mismatch { kind: DifferenceKind::Result, before, after });
            }
            self.expose(expected);
        }
        self.add_written(old, new, |exposure| exposure != Exposure::Hidden);
        self.compare_pending(old, new, &"returns")
    }

    /// Compares what is left when an exception leaves the function.
    pub(super) fn shared_memory(
        &mut self,
        old: &mut Machine,
        new: &mut Machine,
    ) -> Result<(), Mismatch> {
        self.add_written(old, new, |exposure| exposure == Exposure::Shared);
        self.compare_pending(old, new, &"throws")
    }

    fn refines(&mut self, old: &Datum, new: &Datum) -> bool {
        match (old, new) {
            (Datum::Poison, _) => true,
            (Datum::Pointer(old), Datum::Pointer(new)) => self.is_same_pointer(*old, *new),
            (Datum::Undef(old), _) => {
                new.partial(old.ones.width()).is_some_and(|new| old.covers(&new))
            }
            (Datum::Members(old), Datum::Members(new)) => {
                old.len() == new.len()
                    && old.iter().zip(&**new).all(|(old, new)| self.refines(old, new))
            }
            _ => old == new,
        }
    }

    fn is_same_pointer(&mut self, old: Pointer, new: Pointer) -> bool {
        // Blocks are renumbered and removed, so their addresses cannot be matched.
        if old.object.is_some_and(|id| matches!(self.world.object(id).origin, Origin::Label(_))) {
            return new.address != 0;
        }
        let (Some(old_id), Some(new_id)) = (self.world.target(old), self.world.target(new)) else {
            return old.address == new.address;
        };
        let (old_object, new_object) = (self.world.object(old_id), self.world.object(new_id));
        match (&old_object.origin, &new_object.origin) {
            (Origin::Stack | Origin::Heap, Origin::Stack | Origin::Heap) => {
                old.address.wrapping_sub(old_object.base)
                    == new.address.wrapping_sub(new_object.base)
                    && *self.pairs.entry(old_id).or_insert(new_id) == new_id
            }
            // A constant whose address does not matter may be merged into another.
            _ if old_object.contents == Some(old_object.key)
                && old_object.contents == new_object.contents =>
            {
                old.address.wrapping_sub(old_object.base)
                    == new.address.wrapping_sub(new_object.base)
            }
            _ => old.address == new.address,
        }
    }

    fn counterpart(&self, id: ObjectId) -> ObjectId {
        self.pairs.get(&id).copied().unwrap_or(id)
    }

    /// The outside has got hold of the pointers in one of the original's values.
    fn expose(&mut self, datum: &Datum) {
        match datum {
            Datum::Members(members) => {
                for member in &**members {
                    self.expose(member);
                }
            }
            Datum::Pointer(pointer) => {
                let is_private = |&id: &ObjectId| self.world.exposure(id) != Exposure::Shared;
                if let Some(id) = self.world.target(*pointer).filter(is_private) {
                    self.world.escape(id, self.counterpart(id));
                    self.pending.push(id);
                }
            }
            _ => {}
        }
    }

    fn add_written(&mut self, old: &Machine, new: &Machine, is_visible: impl Fn(Exposure) -> bool) {
        let by_old = old.memory.written().iter().filter(|&&id| old.memory.has_fresh(id));
        let by_new = new.memory.written().iter().filter(|&&id| new.memory.has_fresh(id));
        let in_original = |&id: &ObjectId| match self.world.object(id).origin {
            Origin::Stack | Origin::Heap => {
                self.pairs.iter().filter(|pair| *pair.1 == id).map(|pair| *pair.0).min()
            }
            _ => Some(id),
        };
        let written = by_old.copied().chain(by_new.filter_map(in_original));
        self.pending.extend(written.filter(|&id| is_visible(self.world.exposure(id))));
    }

    fn compare_pending(
        &mut self,
        old: &mut Machine,
        new: &mut Machine,
        moment: &dyn Display,
    ) -> Result<(), Mismatch> {
        while let Some(id) = self.pending.pop() {
            let counterpart = self.counterpart(id);
            if old.memory.fill(id) == Fill::Dead {
                continue;
            }
            let mut chunks = old.memory.take_fresh(id);
            chunks.extend(new.memory.take_fresh(counterpart));
            chunks.sort_unstable();
            chunks.dedup();
            for index in chunks {
                let offset = index * CHUNK as u64;
                let written = [old.memory.chunk(id, index), new.memory.chunk(counterpart, index)];
                let is_plain = |byte: &Option<Byte>| !matches!(byte, Some(Byte::Address { .. }));
                if written[0] == written[1] && written[0].iter().all(is_plain) {
                    continue;
                }
                let written = written.map(|chunk| chunk.map(|byte| byte.is_some()));
                let locations = [id, counterpart].map(|object| Location { object, offset });
                self.compare_bytes(
                    locations,
                    |at| written[0][at] || written[1][at],
                    old,
                    new,
                    moment,
                )?;
            }
        }
        Ok(())
    }

    /// Compares those of the [`CHUNK`] bytes at a location of each side for which `matters` holds.
    fn compare_bytes(
        &mut self,
        [original, counterpart]: [Location; 2],
        matters: impl Fn(usize) -> bool,
        old: &mut Machine,
        new: &mut Machine,
        moment: &dyn Display,
    ) -> Result<(), Mismatch> {
        let (Ok(mut expected), Ok(mut actual)) =
            (old.read(original, CHUNK as u64), new.read(counterpart, CHUNK as u64))
        else {
            return Ok(());
        };
        read_as_pointer(&mut expected, &actual);
        read_as_pointer(&mut actual, &expected);
        let Some(at) =
            (0..CHUNK).find(|&at| matters(at) && !self.byte_refines(expected[at], actual[at]))
        else {
            return Ok(());
        };
        let [before, after] = [expected[at], actual[at]]
            .map(|it| self.describe(original.plus(at as u64), it, moment));
        Err(Mismatch { kind: DifferenceKind::Memory, before, after })
    }

    fn byte_refines(&mut self, old: Byte, new: Byte) -> bool {
        if old == new && matches!(old, Byte::Unread { .. }) {
            return true;
        }
        match (self.world.force(old), self.world.force(new)) {
            (
                Byte::Address { pointer: old, index },
                Byte::Address { pointer: new, index: same },
            ) if index == same => {
                // The rest of the pointer may have been overwritten.
                let has_same_bits = !self.world.is_allocated(old)
                    && (old.address ^ new.address).checked_shr(8 * u32::from(index)).unwrap_or(0)
                        as u8
                        == 0;
                let is_same = self.is_same_pointer(old, new) || has_same_bits;
                self.expose(&Datum::Pointer(old));
                is_same
            }
            (old, new) => match (old.bits(), new.bits()) {
                (Some((ones, open)), Some(new)) => (ones ^ new.0 | new.1) & !open == 0,
                (old, _) => old.is_none(),
            },
        }
    }

    fn describe(&self, location: Location, byte: Byte, moment: &dyn Display) -> String {
        let address = self.world.object(location.object).base + location.offset;
        let address =
            self.world.describe(&Datum::Pointer(Pointer::in_object(location.object, address)));
        let contents = match self.world.force(byte) {
            Byte::Address { pointer, .. } => {
                format!("a part of {}", self.world.describe(&Datum::Pointer(pointer)))
            }
            Byte::Bits { ones, open: 0 } => ones.to_string(),
            Byte::Bits { .. } => "undef".into(),
            Byte::Poison | Byte::Unread { .. } => "poison".into(),
        };
        format!("the byte at {address} is {contents} when it {moment}")
    }
}

/// Where `other` is a whole pointer and `bytes` are a plain number, makes that a pointer too.
///
/// An optimizer may copy a pointer as an integer, and the two sides' objects may lie apart.
fn read_as_pointer(bytes: &mut [Byte], other: &[Byte]) {
    let mut address = 0;
    for (byte, other) in bytes.iter().zip(other) {
        let (&Byte::Bits { ones, open: 0 }, &Byte::Address { index: index @ ..8, .. }) =
            (byte, other)
        else {
            return;
        };
        address |= u64::from(ones) << (8 * index);
    }
    for (byte, other) in bytes.iter_mut().zip(other) {
        if let &Byte::Address { index, .. } = other {
            *byte = Byte::Address { pointer: Pointer::at(address), index };
        }
    }
}
