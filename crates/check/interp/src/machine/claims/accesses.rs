//! The claims that each read and write is held against.

use gyre_ir::{Block, Captured, ModRef};

use super::footprint::Visit;
use super::{Claims, ancestry};
use crate::machine::Machine;
use crate::world::{Byte, Location};
use crate::{Claim, Pointer, Undefined};

impl Machine<'_> {
    /// Whether any claim could bear on an access through `pointer` by the current instruction.
    #[inline]
    pub(in crate::machine) fn is_claimed(&self, pointer: Pointer) -> bool {
        !self.claims.calls.is_empty()
            || pointer.tag.is_some()
            || !self.frame.step.types.is_empty() && !self.world.is_stack(pointer)
    }

    /// The current instruction has read `bytes`. Those that it may not read become poison.
    pub(in crate::machine) fn claim_read(
        &mut self,
        pointer: Pointer,
        location: Location,
        bytes: &mut [Byte],
    ) -> Result<(), Undefined> {
        // A pointer that was made from an integer may be based on anything.
        if pointer.object.is_none() || self.world.object(location.object).is_constant {
            return Ok(());
        }
        let breaks_types = self.check_aliasing(pointer, location, bytes.len() as u64, false)?;
        if breaks_types || !self.claims.access_after_calls(pointer).contains(ModRef::READ) {
            bytes.fill(Byte::Poison);
        }
        let (Claims { arguments, calls, .. }, birth) =
            (&self.claims, self.memory.birth(location.object));
        for call in calls {
            let is_readable = call.allowed(arguments, pointer, birth).contains(ModRef::READ);
            let unset = call.argument(arguments, pointer).map_or(&[][..], |it| &it.initializes);
            if is_readable && unset.is_empty() {
                continue;
            }
            for (offset, byte) in (location.offset..).zip(&mut *bytes) {
                let is_unset =
                    unset.iter().any(|(start, size)| offset.wrapping_sub(start.offset) < *size);
                let is_written = call
                    .written
                    .as_ref()
                    .is_some_and(|it| it.contains(Location { offset, ..location }));
                if (!is_readable || is_unset) && !is_written {
                    *byte = Byte::Poison;
                }
            }
        }
        Ok(())
    }

    /// The current instruction is about to write `bytes`.
    pub(in crate::machine) fn claim_write(
        &mut self,
        pointer: Pointer,
        location: Location,
        bytes: &[Byte],
    ) -> Result<(), Undefined> {
        let size = bytes.len() as u64;
        if pointer.object.is_some() {
            self.check_aliasing(pointer, location, size, true)?;
        }
        if !self.claims.access_after_calls(pointer).contains(ModRef::WRITE) {
            return Err(Claim::Captures.into());
        }
        let birth = self.memory.birth(location.object);
        let Claims { arguments, calls, .. } = &mut self.claims;
        for call in calls.iter_mut().filter(|call| birth <= call.start) {
            if pointer.object.is_some()
                && !call.allowed(arguments, pointer, birth).contains(ModRef::WRITE)
            {
                return Err(Claim::Memory.into());
            }
            if let Some(written) = &mut call.written {
                written.bytes.visit(location, size, Visit::new((), true, 0), |_| {});
            }
            for (offset, byte) in (location.offset..).zip(bytes) {
                if let &Byte::Address { pointer: stored, index: 0 } = byte
                    && call
                        .argument(arguments, stored)
                        .is_some_and(|it| !may_be_kept(it.captures.other))
                {
                    call.stored.push(Location { offset, ..location });
                }
            }
        }
        Ok(())
    }

    /// Checks `noalias`, scopes and `!tbaa`. Returns whether it is a read of a write of another type.
    fn check_aliasing(
        &mut self,
        pointer: Pointer,
        location: Location,
        size: u64,
        is_write: bool,
    ) -> Result<bool, Undefined> {
        let Self { claims: Claims { arguments, calls, .. }, callers, frame, steps, .. } = self;
        let mut broken = None;
        for call in calls {
            for noalias in call.noalias.iter_mut().filter(|it| it.object == location.object) {
                let is_based = ancestry(arguments, pointer).any(|it| it.0 == noalias.tag);
                noalias.accesses.visit(
                    location,
                    size,
                    Visit::new(is_based, is_write, 0),
                    |earlier| {
                        if earlier.class != is_based {
                            broken = Some(Claim::NoAlias);
                        }
                    },
                );
            }
            // What a callee accesses counts as an access by the call, in each frame around it.
            let frame = callers.get(call.depth).unwrap_or(frame);
            let Some(set) = frame.step.scopes else { continue };
            call.scoped.visit(location, size, Visit::new(set, is_write, *steps), |earlier| {
                let is_shared =
                    |scope| call.instances.get(&scope).is_none_or(|&it| it < earlier.time);
                if earlier.time < frame.step_start
                    && frame.decoded.scopes.are_apart(earlier.class, set, is_shared)
                {
                    broken = Some(Claim::Scopes);
                }
            });
        }
        match broken {
            Some(claim) => Err(claim.into()),
            None => self.check_types(pointer, location, size, is_write),
        }
    }

    /// Stack objects are exempt: no invented input makes two of their accesses overlap, and an
    /// optimizer that can see an overlap must not trust `!tbaa` instead.
    fn check_types(
        &mut self,
        pointer: Pointer,
        location: Location,
        size: u64,
        is_write: bool,
    ) -> Result<bool, Undefined> {
        if self.world.is_stack(pointer) {
            return Ok(false);
        }
        let (mut meets_read, mut meets_write) = (false, false);
        for range in self.frame.step.types.iter().filter(|range| range.offset < size) {
            let (start, size) = (location.plus(range.offset), range.size.min(size - range.offset));
            self.claims.types.visit(
                start,
                size,
                Visit::new(range.tag, is_write, self.steps),
                |earlier| {
                    if earlier.class != range.tag
                        && earlier.time < self.frame.step_start
                        && self.code.are_apart(earlier.class, range.tag)
                    {
                        *(if earlier.is_write { &mut meets_write } else { &mut meets_read }) = true;
                    }
                },
            );
        }
        if is_write && meets_write {
            return Err(Claim::Types.into());
        }
        if meets_read || meets_write {
            // The read may be moved past the write, so it has no one right result.
            self.is_nondeterministic.set(true);
        }
        Ok(meets_write)
    }

    /// Runs `llvm.experimental.noalias.scope.decl`.
    pub(in crate::machine) fn declare_scopes(&mut self) {
        self.begin_instances(self.frame.decoded.scopes.declared_by(self.frame.step.inst));
    }

    /// Control leaves `block`.
    pub(in crate::machine) fn renew_scopes(&mut self, block: Block) {
        self.begin_instances(self.frame.decoded.scopes.renewed_by(block));
    }

    fn begin_instances(&mut self, scopes: &[gyre_ir::Md]) {
        if let Some(call) = self.claims.calls.last_mut().filter(|it| it.depth == self.callers.len())
        {
            call.instances.extend(scopes.iter().map(|&scope| (scope, self.steps)));
        }
    }
}

/// Whether a whole pointer may be left where others find it.
pub(super) fn may_be_kept(captured: Captured) -> bool {
    captured.contains(Captured::ADDRESS | Captured::READ_PROVENANCE)
}

impl Claims {
    /// What the calls that have ended let a copy of their argument do.
    fn access_after_calls(&self, pointer: Pointer) -> ModRef {
        let ended = ancestry(&self.arguments, pointer).filter(|it| it.1.depth.is_none());
        ended.fold(ModRef::all(), |access, it| access & it.1.later_access())
    }
}
