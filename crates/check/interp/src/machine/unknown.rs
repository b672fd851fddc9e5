//! Calls to functions that are known by their attributes alone.
//!
//! One that may write memory, or never returns, is an event. Any other may be dropped, moved or
//! merged, so its result is a function of its arguments and of the memory that it may read.

use gyre_ir::{
    Attribute, AttributeSet, Call, Global, GlobalId, Intrinsic, MdKind, MemoryEffects, ModRef, Op,
    Type,
};

use super::Machine;
use super::promises::{any_has, mentions};
use crate::event::{Expected, Loan, Request};
use crate::world::{Byte, CHUNK, Exposure, Fill, ObjectId, Place, Response, Wish, derive_key};
use crate::{Action, Datum, End, Event, Pointer};

impl Machine<'_> {
    pub(super) fn call_unknown(
        &mut self,
        call: Call,
        action: Action,
        callee: Option<GlobalId>,
        mut operands: Vec<Datum>,
    ) -> Result<(), End> {
        let (function, inst) = self.position();
        let effects = self.effects(call, callee);
        let loans = self.loans(call, effects, &operands);
        let result = self.expected(call, callee, &action, &operands);
        if call.intrinsic() == Some(Intrinsic::Guard) {
            operands.remove(0);
        }
        let observed = call.bundles().filter(|bundle| bundle.0 != b"convergencectrl");
        let pointer = (action == Action::IndirectCall).then(|| call.callee());
        for value in observed.flat_map(|bundle| bundle.1).copied().chain(pointer) {
            operands.push(self.value(value)?);
        }
        let request = Request {
            shared: if self.is_scoped() { ModRef::empty() } else { effects.other },
            loans: if action == Action::Deoptimize { Vec::new() } else { loans },
            may_unwind: matches!(function.op(inst), Op::Invoke(_))
                && !call.has(Attribute::NoUnwind),
            event: Event { action, operands },
            result,
        };
        match &request.result {
            _ if effects.overall().contains(ModRef::WRITE) => self.ask(request),
            Expected::End(_) => self.ask(request),
            Expected::Known(result) => self.finish_call(result.clone()),
            Expected::Any(ty, wish) => {
                let result = self.pure_result(&request, *ty, wish, effects)?;
                self.finish_call(result)
            }
        }
    }

    /// What each module says of `callee`. An optimizer may have learnt more than it was told.
    fn declarations(&self, callee: Option<GlobalId>) -> impl Iterator<Item = &AttributeSet> {
        let global = callee.map(|id| self.module.global(id));
        let name = global
            .filter(|it| it.intrinsic().is_none_or(|it| it == Intrinsic::Unknown))
            .map(Global::name);
        [self.module, self.code.peer()].into_iter().filter_map(move |module| {
            let signature = module.global(module.find_global(name?)?).signature()?;
            Some(module.attributes(signature.function))
        })
    }

    fn effects(&self, call: Call, callee: Option<GlobalId>) -> MemoryEffects {
        // A bundle adds to what the callee does.
        let declared = self.declarations(callee.filter(|_| call.site.bundles.is_empty()));
        declared.fold(call.memory(), |effects, set| effects.intersection(set.memory))
    }

    /// Whether metadata on the call rules out accesses, which ones being more than is modelled.
    fn is_scoped(&self) -> bool {
        let (function, inst) = self.position();
        let mut kinds = function.attachments(inst).iter().map(|attachment| attachment.kind);
        kinds.any(|kind| matches!(kind, MdKind::NoAlias | MdKind::AliasScope | MdKind::Tbaa))
    }

    fn loans(&self, call: Call, effects: MemoryEffects, arguments: &[Datum]) -> Vec<Loan> {
        let loan = |(operand, argument): (usize, &Datum)| {
            argument.as_pointer().filter(|&it| !self.is_scoped() || self.world.is_stack(it))?;
            let sets = call.argument_attributes(operand);
            let says = |word| sets.iter().any(|set| mentions(set, word));
            let has = |attribute| any_has(&sets, attribute);
            let mut access = effects.arguments;
            if has(Attribute::ReadNone) || has(Attribute::ReadOnly) || has(Attribute::ByVal) {
                access.remove(ModRef::WRITE);
            }
            if has(Attribute::ReadNone) || has(Attribute::WriteOnly) || says("initializes(") {
                access.remove(ModRef::READ);
            }
            let is_kept = access.is_all() && !has(Attribute::NoCapture) && !says("captures(");
            Some(Loan { operand, access, is_kept })
        };
        arguments.iter().enumerate().filter_map(loan).collect()
    }

    fn expected(
        &self,
        call: Call,
        callee: Option<GlobalId>,
        action: &Action,
        arguments: &[Datum],
    ) -> Expected {
        let is_trap = matches!(call.intrinsic(), Some(Intrinsic::Trap | Intrinsic::UbsanTrap));
        let is_returned = |&index: &usize| call.argument_has(index, Attribute::Returned);
        let ty = self.operation(Type::VOID).ty;
        if *action == Action::Deoptimize {
            Expected::End(End::Deoptimized)
        } else if is_trap
            || call.has(Attribute::NoReturn)
            || self.declarations(callee).any(|set| set.has(Attribute::NoReturn))
        {
            Expected::End(End::Exited)
        } else if let Some(index) = (0..arguments.len()).find(is_returned) {
            Expected::Known(arguments[index].clone())
        } else if ty == Type::VOID {
            Expected::Known(Datum::Poison)
        } else {
            let mut wish = Wish::of(&call.result_attributes());
            wish.range = wish.range.or_else(|| self.load_wish().range);
            Expected::Any(ty, wish)
        }
    }

    /// Stops for an event.
    pub(super) fn ask(&mut self, request: Request) -> Result<(), End> {
        self.watch.forget();
        self.request = Some(request);
        Ok(())
    }

    /// Goes on after an event.
    pub(crate) fn resume(&mut self, expected: &Expected, response: Response) {
        self.end = self.receive(expected, response).err();
    }

    fn receive(&mut self, expected: &Expected, response: Response) -> Result<(), End> {
        let result = match expected {
            _ if response.unwinds => return self.unwind_call(),
            Expected::End(end) => return Err(end.clone()),
            Expected::Known(result) => result.clone(),
            Expected::Any(ty, wish) => {
                self.world.invent(self.module, *ty, response.key, wish, Exposure::Hidden)?
            }
        };
        self.finish_call(result)
    }

    fn pure_result(
        &mut self,
        request: &Request,
        ty: Type,
        wish: &Wish,
        effects: MemoryEffects,
    ) -> Result<Datum, End> {
        let Event { action, operands } = &request.event;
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
        if !self.world.style().habits.has_scopes && !self.is_scoped() {
            key = derive_key(key, self.memory_read(request, effects)?);
        }
        let wish = Wish { is_unique: false, ..wish.clone() };
        Ok(self.world.invent(self.module, ty, key, &wish, Exposure::Shared)?)
    }

    /// An address that is the same on both sides, whatever other stack objects they have.
    fn stable_address(&self, pointer: Pointer) -> u64 {
        match pointer.object.filter(|_| self.world.is_stack(pointer)) {
            Some(id) => pointer.address.wrapping_sub(self.world.object(id).base),
            None => pointer.address,
        }
    }

    /// A digest of the memory that a call may read.
    fn memory_read(&mut self, request: &Request, effects: MemoryEffects) -> Result<u64, End> {
        let mut digest = 0u64;
        for loan in request.loans.iter().filter(|loan| loan.access.contains(ModRef::READ)) {
            let pointer = request.event.operands[loan.operand].as_pointer();
            if let Some(id) = pointer.and_then(|pointer| self.world.target(pointer)) {
                let fill = match self.memory.fill(id) {
                    Fill::Rewritten(key) => key,
                    _ => 0,
                };
                digest = derive_key(digest, (fill, self.changes(id)?));
            }
        }
        if effects.other.contains(ModRef::READ) {
            for id in self.memory.written().to_vec() {
                if self.world.object(id).exposure == Exposure::Shared {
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
            for (offset, byte) in (index * CHUNK as u64..).zip(self.memory.chunk(object, index)) {
                let Some(byte) = byte.map(|byte| self.world.force(byte)) else { continue };
                let old = self.unwritten(Place { object, offset })?;
                let part = match byte {
                    _ if byte == self.world.force(old) => 0,
                    Byte::Address { pointer, .. } => {
                        derive_key(offset, self.stable_address(pointer))
                    }
                    Byte::Bits { ones, open: 0 } => derive_key(offset, ones),
                    _ => {
                        self.is_loose.set(true);
                        0
                    }
                };
                digest = digest.wrapping_add(part);
            }
        }
        Ok(digest)
    }
}
