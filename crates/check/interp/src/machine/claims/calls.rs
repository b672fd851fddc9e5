//! The claims of a call: where they begin and end, and what they leave to unknown callees.

use gyre_ir::{Attribute, AttributeSet, Captured, Captures, MemoryEffects, ModRef};

use super::accesses::may_be_kept;
use super::{ArgumentClaims, CallClaims, Claims, NoAlias, Written};
use crate::event::{Abilities, Request};
use crate::machine::{Frame, Machine, Role};
use crate::world::{Byte, Exposure, Location};
use crate::{Claim, Datum, End, Pointer, Undefined};

impl<'a> Machine<'a> {
    /// Takes up the claims of the function that has just been entered, and tags its arguments.
    pub(in crate::machine) fn begin_claims(
        &mut self,
        arguments: &mut [Datum],
    ) -> Result<(), Undefined> {
        let function = self.frame.function;
        let site = self.callers.last().and_then(Frame::call);
        if function.has(Attribute::NoRecurse)
            && self.callers.iter().any(|it| it.function.id() == function.id())
        {
            return Err(Claim::NoRecurse.into());
        }
        let has = |attribute| function.has(attribute) || site.is_some_and(|it| it.has(attribute));
        let mut call = CallClaims {
            depth: self.callers.len(),
            start: self.frame.start,
            memory: site.map_or(function.attributes().memory, |it| {
                it.memory().intersection(function.attributes().memory)
            }),
            is_nofree: has(Attribute::NoFree),
            is_nosync: has(Attribute::NoSync),
            ..CallClaims::default()
        };
        for (index, argument) in arguments.iter_mut().enumerate() {
            let own = function.argument_attributes(index);
            let sets = [own, site.map_or(own, |site| site.argument_attributes(index)[0])];
            if let Datum::Pointer(pointer) = argument {
                self.tag_argument(&mut call, pointer, sets);
            }
        }
        let is_write_only = |access| access == ModRef::WRITE;
        if is_write_only(call.memory.other) || is_write_only(call.memory.arguments) {
            call.written.get_or_insert_default();
        }
        let claims_something =
            call.memory != MemoryEffects::default() || call.is_nofree || call.is_nosync;
        if claims_something || !call.tags.is_empty() || !self.frame.decoded.scopes.is_empty() {
            self.claims.calls.push(call);
        }
        Ok(())
    }

    fn tag_argument(
        &mut self,
        call: &mut CallClaims,
        pointer: &mut Pointer,
        sets: [&AttributeSet; 2],
    ) {
        let has = |attribute| sets.iter().any(|set| set.has(attribute));
        let Some(object) = pointer.object else { return };
        if has(Attribute::ByVal) {
            return self.memory.set_birth(object, call.start + 1);
        }
        let (access, captures) =
            (argument_access(&sets), sets[0].captures.intersection(sets[1].captures));
        let (base, size) = {
            let it = self.world.object(object);
            (it.base, it.size)
        };
        let range = |&(start, end): &(i64, i64)| {
            let offset = pointer.address.wrapping_add_signed(start).checked_sub(base)?;
            Some((Location { object, offset }, end.abs_diff(start).min(size.checked_sub(offset)?)))
        };
        let initializes: Vec<_> = sets[0].initializes.iter().filter_map(range).collect();
        let is_plain = access.is_all() && captures == Captures::default() && initializes.is_empty();
        let may_free = !has(Attribute::NoFree);
        if is_plain
            && may_free
            && !has(Attribute::NoAlias)
            && call.memory.arguments == call.memory.other
        {
            return;
        }
        if !initializes.is_empty() || access == ModRef::WRITE {
            call.written.get_or_insert_default();
        }
        // Skipping ancestors that no longer restrict anything keeps the chain short.
        let matters = |it: &ArgumentClaims| it.depth.is_some() || !it.later_access().is_all();
        let parent = super::ancestry(&self.claims.arguments, *pointer)
            .find(|it| matters(it.1))
            .map(|it| it.0);
        let depth = Some(call.depth);
        let tag = self.claims.arguments.push(ArgumentClaims {
            parent,
            depth,
            access,
            captures,
            may_free,
            initializes,
        });
        pointer.tag = Some(tag);
        call.tags.push(tag);
        if has(Attribute::NoAlias) {
            call.noalias.push(NoAlias { tag, object, accesses: Default::default() });
        }
    }

    /// Checks what the current function claims of a normal return with `result`.
    pub(in crate::machine) fn check_return(&mut self, result: Option<&Datum>) -> Result<(), End> {
        if let Some(result) = result {
            self.check_result(result)?;
        }
        let Claims { arguments, calls, .. } = &self.claims;
        let Some(call) = calls.last().filter(|it| it.depth == self.callers.len()) else {
            return Ok(());
        };
        let is_withheld =
            |it: &ArgumentClaims| !may_be_kept(it.captures.result | it.captures.other);
        let mut returned = result.iter().flat_map(|it| it.members()).filter_map(Datum::as_pointer);
        if returned.any(|pointer| call.argument(arguments, pointer).is_some_and(is_withheld)) {
            return Err(Undefined::from(Claim::Captures).into());
        }
        // The bytes of `initializes` that were not written become `undef`.
        let ranges: Vec<(Location, u64)> =
            call.tags.iter().flat_map(|&tag| &arguments[tag].initializes).copied().collect();
        for (start, size) in ranges {
            self.spend(size / 64)?;
            let written = self.claims.calls.last().and_then(|call| call.written.as_ref());
            for location in (0..size).map(|offset| start.plus(offset)) {
                if !written.is_some_and(|written| written.contains(location)) {
                    self.memory.write(location, &[Byte::UNDEF]);
                }
            }
        }
        Ok(())
    }

    /// Checks `returned`, and `noalias` on the result.
    fn check_result(&mut self, result: &Datum) -> Result<(), End> {
        let function = self.frame.function;
        for (index, argument) in function.arguments().enumerate() {
            if function.argument_attributes(index).has(Attribute::Returned) {
                let argument = self.value(argument)?;
                if argument.is_defined() && result.is_defined() && argument != *result {
                    return Err(Undefined::from(Claim::Returned).into());
                }
            }
        }
        // No optimizer uses the claim within the function itself, so there it matters only if it is new.
        let is_noalias = |it: &gyre_ir::Function| it.result_attributes().has(Attribute::NoAlias);
        if is_noalias(function)
            && (!self.callers.is_empty()
                || self.role == Role::Candidate && !is_noalias(self.code.peer()))
            && let Some(object) = result.as_pointer().and_then(|pointer| pointer.object)
            && self.memory.birth(object) <= self.frame.start
        {
            return Err(Undefined::from(Claim::NoAlias).into());
        }
        Ok(())
    }

    /// The current function's frame ends, in whatever way.
    pub(in crate::machine) fn end_claims(&mut self) -> Result<(), Undefined> {
        let Claims { arguments, calls, .. } = &mut self.claims;
        let Some(call) = calls.pop_if(|it| it.depth == self.callers.len()) else { return Ok(()) };
        let is_left_behind = |&location: &Location| match self.memory.byte(location) {
            Some(Byte::Address { pointer, .. }) => {
                call.argument(arguments, pointer).is_some_and(|it| !may_be_kept(it.captures.other))
            }
            _ => false,
        };
        if call.stored.iter().any(is_left_behind) {
            return Err(Claim::Captures.into());
        }
        for &tag in &call.tags {
            arguments[tag].depth = None;
        }
        Ok(())
    }

    /// `pointer` is about to be freed.
    pub(in crate::machine) fn claim_free(&self, pointer: Pointer) -> Result<(), Undefined> {
        let Claims { arguments, calls, .. } = &self.claims;
        let birth = pointer.object.map_or(0, |object| self.memory.birth(object));
        let forbids = |call: &CallClaims| {
            birth <= call.start
                && (call.is_nofree
                    || call.argument(arguments, pointer).is_some_and(|it| !it.may_free))
        };
        if calls.iter().any(forbids) { Err(Claim::NoFree.into()) } else { Ok(()) }
    }

    /// The current instruction may synchronize with another thread.
    pub(in crate::machine) fn claim_sync(&self) -> Result<(), Undefined> {
        if self.claims.calls.iter().any(|call| call.is_nosync) {
            Err(Claim::NoSync.into())
        } else {
            Ok(())
        }
    }

    /// Denies an unknown callee what the calls around it claim not to do.
    pub(in crate::machine) fn limit_request(&mut self, request: &mut Request) {
        let Claims { arguments, calls, .. } = &mut self.claims;
        for call in calls {
            let mut limit = Abilities::of(call.memory);
            limit.set(Abilities::FREE, !call.is_nofree);
            limit.set(Abilities::SYNC, !call.is_nosync);
            request.elsewhere.limit(limit);
            for passed in &mut request.pointers {
                let pointer = request.event.operands[passed.operand].as_pointer();
                let Some((pointer, object)) = pointer.and_then(|it| Some((it, it.object?))) else {
                    continue;
                };
                let argument = call.argument(arguments, pointer);
                let mut limit =
                    Abilities::from(call.allowed(arguments, pointer, self.memory.birth(object)));
                limit.set(
                    Abilities::CAPTURE,
                    argument.is_none_or(|it| it.captures.other.contains(Captured::PROVENANCE)),
                );
                limit.set(Abilities::FREE, argument.is_none_or(|it| it.may_free));
                passed.permission.limit(limit);
                // Unknown code rewrites whole objects, which would reach another `noalias` argument's bytes.
                let is_based = |tag| super::ancestry(arguments, pointer).any(|it| it.0 == tag);
                if call.noalias.iter().any(|it| it.object == object && !is_based(it.tag)) {
                    passed.permission.forgo(Abilities::WRITE);
                }
                if let Some(written) =
                    call.written.as_mut().filter(|_| passed.permission.allows(Abilities::WRITE))
                {
                    written.note(object);
                }
            }
            if let Some(written) = &mut call.written {
                written.is_everything |= request.elsewhere.allows(Abilities::WRITE);
            }
            // The world keeps the object of the first function's `noalias` argument to itself until it
            // escapes. After that, only a read-only one is still safe from unknown code.
            let is_guarded = |it: &&NoAlias| {
                self.world.object(it.object).exposure != Exposure::Caller
                    || call.depth > 0
                    || !arguments[it.tag].access.contains(ModRef::WRITE)
            };
            request.unreachable.extend(call.noalias.iter().filter(is_guarded).map(|it| it.object));
        }
    }
}

impl Written {
    fn note(&mut self, object: crate::world::ObjectId) {
        if !self.objects.contains(&object) {
            self.objects.push(object);
        }
    }
}

/// What `readonly`, `writeonly` and `readnone` leave of the accesses through a parameter.
pub(in crate::machine) fn argument_access(sets: &[&AttributeSet]) -> ModRef {
    let has = |attribute| sets.iter().any(|set| set.has(attribute));
    let mut access = ModRef::empty();
    access.set(ModRef::READ, !has(Attribute::ReadNone) && !has(Attribute::WriteOnly));
    access.set(ModRef::WRITE, !has(Attribute::ReadNone) && !has(Attribute::ReadOnly));
    access
}
