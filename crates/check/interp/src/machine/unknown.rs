//! Calls to functions that are known by their attributes alone.
//!
//! One that may write memory, or never returns, is an event. What either module declares of the
//! callee holds on both sides, since an optimizer may have learnt more than it was told.

use gyre_ir::{
    Attribute, AttributeSet, Attributes, Call, Captured, GlobalId, Intrinsic, MdKind,
    MemoryEffects, ModRef, Module, Op, Signature, Type,
};

use super::claims::argument_access;
use super::{Builtin, Machine};
use crate::event::{Abilities, Expected, PassedPointer, Permission, Request, Unwinding};
use crate::world::{Byte, Bytes, CHUNK, Constraints, Exposure, Response, derive_key};
use crate::{Action, Claim, Datum, End, Event, Pointer, Undefined};

/// A call with what the call site, the callee and the other side's callee state at each position.
#[derive(Clone, Copy)]
struct UnknownCall<'a> {
    call: Call<'a>,
    builtin: Option<Builtin>,
    /// The callee as this module and as the other declare it.
    declarations: Declarations<'a>,
}

type Declarations<'a> = [Option<(&'a Module, &'a Signature)>; 2];

impl<'a> UnknownCall<'a> {
    fn stated(
        self,
        own: [&'a AttributeSet; 2],
        position: impl Fn(&Signature) -> Attributes,
    ) -> [&'a AttributeSet; 4] {
        let [here, there] = self.declarations.map(|it| {
            it.map_or(own[0], |(module, signature)| module.attributes(position(signature)))
        });
        [own[0], own[1], here, there]
    }

    fn function(self) -> [&'a AttributeSet; 4] {
        self.stated(self.call.function_attributes(), |signature| signature.function)
    }

    fn argument(self, index: usize) -> [&'a AttributeSet; 4] {
        self.stated(self.call.argument_attributes(index), |signature| signature.param(index))
    }

    fn has(self, attribute: Attribute) -> bool {
        self.function().iter().any(|set| set.has(attribute))
    }

    fn effects(self) -> MemoryEffects {
        // A bundle adds to what the callee does, and a known intrinsic does what the table says.
        let adds = !self.call.site.bundles.is_empty()
            || self.call.intrinsic().is_some_and(|it| it != Intrinsic::Unknown);
        let declared = self.function().into_iter().skip(2).filter(|_| !adds);
        declared.fold(self.call.memory(), |effects, set| effects.intersection(set.memory))
    }
}

impl<'a> Machine<'a> {
    pub(super) fn call_unknown(
        &mut self,
        call: Call<'a>,
        action: Action,
        callee: Option<GlobalId>,
        mut operands: Vec<Datum>,
    ) -> Result<(), End> {
        let builtin = callee.and_then(|callee| self.code.declaration(callee).builtin);
        let declarations = callee.map_or([None; 2], |callee| self.declarations(callee));
        let unknown = UnknownCall { call, builtin, declarations };
        if let (Some(Builtin::SetJump), Some(buffer)) = (unknown.builtin, operands.first()) {
            self.set_jump(buffer)?;
        }
        let (effects, result) = (unknown.effects(), self.expected(unknown, &action, &operands));
        let is_event = effects.overall().contains(ModRef::WRITE)
            || !matches!(result, Expected::Known(_) | Expected::Any(..));
        let pointers = if action == Action::Deoptimize {
            Vec::new()
        } else {
            self.passed_pointers(unknown, effects, &operands)
        };
        self.initialize(unknown, &operands)?;
        if call.intrinsic() == Some(Intrinsic::Guard) {
            operands.remove(0);
            self.has_failed_guard = true;
        }
        let observed = call.bundles().filter(|bundle| bundle.0 != b"convergencectrl");
        let pointer = (action == Action::IndirectCall).then(|| call.callee());
        for value in observed.flat_map(|bundle| bundle.1).copied().chain(pointer) {
            operands.push(self.value(value)?);
        }
        let is_function = call.intrinsic().is_none() && !matches!(action, Action::Assembly(_));
        let mut request = Request {
            elsewhere: Permission::new(self.abilities(unknown, effects)),
            pointers,
            unreachable: Vec::new(),
            unwinding: if is_function && !unknown.has(Attribute::NoUnwind) {
                self.unwinding()
            } else {
                Unwinding::Impossible
            },
            may_exit: is_function && !unknown.has(Attribute::WillReturn) && !self.must_return(),
            event: Event { action, operands },
            result,
        };
        self.limit_request(&mut request);
        if call.intrinsic().is_some() {
            // An optimizer knows more of an intrinsic than its declaration says.
            request.forget_denials();
        }
        match &request.result {
            Expected::Known(result) if !is_event => self.finish_call(result.clone()),
            Expected::Any(ty, constraints) if !is_event => {
                // The other side may make this call without the scopes, and see what this one cannot.
                let is_surprise = self.is_scoped() && !self.world.rules.has_scopes;
                self.has_unforeseen_scopes |=
                    is_surprise && !(effects.arguments | effects.other).is_empty();
                let result = self.pure_result(&request, *ty, constraints)?;
                self.finish_call(result)
            }
            _ => self.ask(request),
        }
    }

    fn declarations(&self, callee: GlobalId) -> Declarations<'a> {
        let (top, peer) = (self.code.top().function, self.code.peer());
        // Attributes that are being inferred hold of a recursive call by induction.
        if callee == top.id() {
            return [top, peer].map(|it| Some((it.module(), it.signature())));
        }
        let (own, twin) =
            (self.module.global(callee).signature(), self.code.declaration(callee).twin);
        [own.map(|it| (self.module, it)), twin.map(|it| (peer.module(), it))]
    }

    fn abilities(&self, call: UnknownCall, effects: MemoryEffects) -> Abilities {
        let mut abilities = Abilities::of(effects);
        if self.is_scoped() {
            abilities -= Abilities::READ | Abilities::WRITE;
        }
        let writes = effects.overall().contains(ModRef::WRITE);
        abilities.set(Abilities::FREE, writes && !call.has(Attribute::NoFree));
        abilities.set(Abilities::SYNC, writes && !call.has(Attribute::NoSync));
        abilities
    }

    /// Whether metadata on the call rules out accesses. The callee then makes none that could break it.
    pub(super) fn is_scoped(&self) -> bool {
        let (function, inst) = self.position();
        self.frames().any(|frame| frame.step.scopes.is_some())
            || function.attachment(inst, MdKind::Tbaa).is_some()
    }

    fn passed_pointers(
        &self,
        call: UnknownCall,
        effects: MemoryEffects,
        arguments: &[Datum],
    ) -> Vec<PassedPointer> {
        let (mut pointers, is_scoped) = (Vec::new(), self.is_scoped());
        for (operand, argument) in arguments.iter().enumerate() {
            let Some(pointer) =
                argument.as_pointer().filter(|&it| !is_scoped || self.world.is_stack(it))
            else {
                continue;
            };
            let sets = call.argument(operand);
            let mut abilities = Abilities::from(effects.arguments & argument_access(&sets));
            let is_captured =
                sets.iter().all(|set| set.captures.other.contains(Captured::PROVENANCE));
            abilities
                .set(Abilities::CAPTURE, is_captured && effects.overall().contains(ModRef::WRITE));
            let is_nofree =
                call.has(Attribute::NoFree) || sets.iter().any(|set| set.has(Attribute::NoFree));
            abilities.set(Abilities::FREE, !is_nofree && abilities.contains(Abilities::WRITE));
            if sets.iter().any(|set| set.has(Attribute::ByVal)) {
                abilities = Abilities::READ;
            }
            if pointer.object.is_some_and(|id| self.world.object(id).is_constant) {
                abilities = Abilities::empty();
            }
            let temporary = self
                .temporary_size(pointer, &sets)
                .filter(|_| !abilities.contains(Abilities::CAPTURE));
            pointers.push(PassedPointer {
                operand,
                permission: Permission::new(abilities),
                temporary,
            });
        }
        pointers
    }

    /// The size of a `byval` copy, or of as much of a stack slot as the callee is meant to use.
    fn temporary_size(&self, pointer: Pointer, sets: &[&AttributeSet]) -> Option<u64> {
        let pointee = sets.iter().find_map(|set| self.layout.alloc_size(set.pointee?));
        if sets.iter().any(|set| set.has(Attribute::ByVal)) {
            return pointee;
        }
        let object = self.world.object(pointer.object.filter(|_| self.world.is_stack(pointer))?);
        pointee.or((object.base + object.size).checked_sub(pointer.address))
    }

    /// Writes the bytes that the callee `initializes`, before it could read them.
    fn initialize(&mut self, call: UnknownCall, arguments: &[Datum]) -> Result<(), End> {
        for (index, argument) in arguments.iter().enumerate() {
            let Some(pointer) = argument.as_pointer() else { continue };
            for &(start, end) in call.argument(index).into_iter().flat_map(|set| &set.initializes) {
                let (address, size) =
                    (Datum::Pointer(pointer.plus(start as u64)), end.abs_diff(start));
                self.locate(&address, size, 1)?;
                self.spend(size / CHUNK as u64)?;
                let fill = derive_key(self.world.replies(), ("initializes", index));
                let bytes: Bytes =
                    (start..end).map(|it| Byte::Unread { fill, offset: it as u32 }).collect();
                self.write_through(&address, 1, &bytes)?;
            }
        }
        Ok(())
    }

    /// Where an exception from the current call would go.
    fn unwinding(&self) -> Unwinding {
        for frame in self.frames() {
            if frame.call().is_some_and(|call| call.has(Attribute::NoUnwind)) {
                return Unwinding::Impossible;
            }
            if matches!(frame.function.op(frame.step.inst), Op::Invoke(_)) {
                return Unwinding::ToHandler;
            }
            if frame.function.has(Attribute::NoUnwind) {
                return Unwinding::Impossible;
            }
        }
        Unwinding::OutOfRun
    }

    /// Whether a function or call around the current call is `willreturn`.
    fn must_return(&self) -> bool {
        self.frames().any(|frame| frame.function.has(Attribute::WillReturn))
            || self
                .callers
                .iter()
                .any(|frame| frame.call().is_some_and(|it| it.has(Attribute::WillReturn)))
    }

    fn expected(&self, unknown: UnknownCall, action: &Action, arguments: &[Datum]) -> Expected {
        let (call, ty) = (unknown.call, self.result_type());
        let is_trap = matches!(call.intrinsic(), Some(Intrinsic::Trap | Intrinsic::UbsanTrap));
        let is_returned =
            |&index: &usize| unknown.argument(index).iter().any(|set| set.has(Attribute::Returned));
        if *action == Action::Deoptimize {
            Expected::End(End::Deoptimized)
        } else if unknown.builtin == Some(Builtin::LongJump) {
            self.expected_jump(arguments).unwrap_or(Expected::End(End::Exited))
        } else if is_trap || unknown.has(Attribute::NoReturn) {
            Expected::End(End::Exited)
        } else if ty == Type::VOID {
            Expected::Known(Datum::Poison)
        } else if let Some(index) = (0..arguments.len()).find(is_returned) {
            Expected::Known(arguments[index].clone())
        } else {
            let mut constraints =
                Constraints::of(&unknown.stated(call.result_attributes(), |it| it.result));
            constraints.range = constraints.range.or_else(|| self.metadata_constraints().range);
            Expected::Any(ty, constraints)
        }
    }

    /// Stops for an event.
    pub(super) fn ask(&mut self, request: Request) -> Result<(), End> {
        self.cycles.forget();
        self.request = Some(request);
        Ok(())
    }

    /// Goes on after an event.
    pub(crate) fn resume(&mut self, expected: &Expected, response: Response) {
        self.end = self.receive(expected, response).err();
    }

    fn receive(&mut self, expected: &Expected, response: Response) -> Result<(), End> {
        let result = match (response, expected) {
            (Response::Unwind, _) => return self.unwind_call(),
            (Response::Exit, _) | (_, Expected::End(End::Exited)) => {
                return Err(if self.must_return() {
                    Undefined::from(Claim::WillReturn).into()
                } else {
                    End::Exited
                });
            }
            (_, Expected::End(end)) => return Err(end.clone()),
            (_, Expected::LongJump { target, value }) => {
                return self.long_jump(*target, value.clone());
            }
            (_, Expected::Known(result)) => result.clone(),
            (Response::Return(key), Expected::Any(ty, constraints)) => {
                let result =
                    self.world.invent(self.module, *ty, key, constraints, Exposure::Hidden)?;
                if let Some(fresh) =
                    result.as_pointer().and_then(|it| it.object).filter(|_| constraints.is_unique)
                {
                    self.memory.set_birth(fresh, self.steps + 1);
                }
                result
            }
        };
        self.finish_call(result)
    }
}
