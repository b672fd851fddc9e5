//! Calling, returning and unwinding.

use gyre_ir::{Attribute, Call, ConstantKind, Global, GlobalId, Intrinsic, Linkage, Op, Type};

use super::builtins::Handled;
use super::{Callees, Frame, Machine, Role};
use crate::program::Routine;
use crate::world::{Constraints, Exposure, Fill, Origin, derive_key};
use crate::{Action, Datum, End, Undefined, Unsupported};

/// A deeper chain of calls counts as running out of fuel.
const DEEPEST: usize = 256;

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self) -> Result<(), End> {
        let (function, inst) = self.position();
        let call = function.as_call(inst).expect("the instruction has a call site");
        if matches!(function.op(inst), Op::CallBr(_)) {
            return Err(Unsupported::Operation("callbr").into());
        }
        let mut arguments = Vec::with_capacity(call.arguments().len());
        for (index, &argument) in call.arguments().iter().enumerate() {
            let datum = self.value(argument)?;
            arguments.push(self.apply_attributes(
                function.ty(argument),
                datum,
                &call.argument_attributes(index),
            )?);
        }
        if let Some(ConstantKind::InlineAsm(asm)) =
            function.as_constant(call.callee()).map(|it| &it.kind)
        {
            return self.call_unknown(call, Action::Assembly(asm.text.clone()), None, arguments);
        }
        let Some(callee) = self.callee(call)? else {
            return self.call_unknown(call, Action::IndirectCall, None, arguments);
        };
        match self.builtin(call, callee, &arguments)? {
            Handled::Result(result) => return self.finish_call(result),
            Handled::Waiting => return Ok(()),
            Handled::No => {}
        }
        let global = self.module.global(callee);
        let follows = self.world.rules.callees == Callees::Followed;
        if follows && !global.is_definition && self.is_available_to_peer(global) {
            return Err(Unsupported::DroppedBody.into());
        }
        // `alwaysinline` asks for this body, even where the linker could choose another.
        let is_mandatory = || {
            let declared = global.signature().map(|it| self.module.attributes(it.function));
            call.has(Attribute::AlwaysInline)
                || declared.is_some_and(|it| it.has(Attribute::AlwaysInline))
        };
        if follows
            && global.value_type == call.site.function_type
            && (!global.is_interposable() || is_mandatory())
            && let Some(body) = self.code.body(callee)
            && !body.function.function_type().variadic
        {
            return self.push(body, arguments);
        }
        let action = match global.intrinsic() {
            Some(Intrinsic::Deoptimize | Intrinsic::Guard) => Action::Deoptimize,
            _ => Action::Call(global.name().clone()),
        };
        self.call_unknown(call, action, Some(callee), arguments)
    }

    /// Whether the other side runs a body where this one only declares the function.
    fn is_available_to_peer(&self, declared: &Global) -> bool {
        let peer = self.code.peer().module();
        let twin = peer.find_global(declared.name()).map(|twin| peer.global(twin));
        self.role == Role::Candidate
            && twin.is_some_and(|it| it.linkage == Linkage::AvailableExternally)
    }

    /// The function that is called, unless only the outside knows it.
    fn callee(&mut self, call: Call) -> Result<Option<GlobalId>, End> {
        if let Some(direct) = call.direct_callee() {
            self.check_matched(direct)?;
        }
        let is_function = |&id: &GlobalId| self.module.global(id).signature().is_some();
        if let Some(direct) = call.direct_callee().filter(is_function) {
            return Ok(Some(direct));
        }
        let pointer = self.value(call.callee())?.as_pointer().ok_or(Undefined::Target)?;
        let object = self.world.object(self.world.target(pointer).ok_or(Undefined::Target)?);
        Ok(match &object.origin {
            Origin::Global(name) => self.module.find_global(name),
            _ => None,
        })
    }

    fn push(&mut self, body: Routine<'a>, mut arguments: Vec<Datum>) -> Result<(), End> {
        if self.callers.len() == DEEPEST {
            return Err(End::OutOfFuel);
        }
        self.spend(body.decoded.registers as u64 / 16)?;
        self.callers.push(std::mem::replace(&mut self.frame, Frame::new(body, self.steps)));
        for (index, argument) in arguments.iter_mut().enumerate() {
            let attributes = body.function.argument_attributes(index);
            if let Some(ty) = attributes.pointee.filter(|_| attributes.has(Attribute::ByVal)) {
                let size = self.layout.alloc_size(ty).ok_or(Unsupported::Type)?;
                let align = self.slot_alignment(ty, attributes.align);
                let copy =
                    Datum::Pointer(self.allocate(Origin::Stack, size, align, Fill::Undef)?);
                self.transfer(Intrinsic::MemCpy, &copy, argument, size)?;
                *argument = copy;
            }
        }
        self.start(arguments)
    }

    /// Begins the current frame's function.
    pub(super) fn start(&mut self, mut arguments: Vec<Datum>) -> Result<(), End> {
        let (function, is_first) = (self.frame.function, self.callers.is_empty());
        self.begin_claims(&mut arguments)?;
        for (index, (value, datum)) in function.arguments().zip(arguments).enumerate() {
            if let Some(pointer) = datum.as_pointer().filter(|_| is_first) {
                self.check_addressable(pointer, function.ty(value))?;
            }
            let kept = self.apply_attributes(
                function.ty(value),
                datum.clone(),
                &[function.argument_attributes(index)],
            );
            self.rejects_arguments |= is_first && kept != Ok(datum);
            self.define(value, kept?);
        }
        self.enter(function.entry(), None);
        Ok(())
    }

    pub(super) fn leave(&mut self, result: Option<Datum>) -> Result<(), End> {
        let function = self.frame.function;
        if function.has(Attribute::NoReturn) {
            return Err(Undefined::Exit.into());
        }
        let (ty, attributes) = (function.function_type().result, [function.result_attributes()]);
        let result = result.map(|it| self.apply_attributes(ty, it, &attributes)).transpose()?;
        self.check_return(result.as_ref())?;
        if !self.pop()? {
            return Err(End::Returned(result));
        }
        self.finish_call(result.unwrap_or(Datum::Poison))
    }

    /// Ends the current frame. Returns whether it had a caller, which is then the current frame.
    pub(super) fn pop(&mut self) -> Result<bool, Undefined> {
        let depth = self.callers.len();
        self.cycles.leave(depth);
        self.jump_targets.retain(|target| target.depth < depth);
        for id in self.frame.stack.drain(..) {
            self.memory.refill(id, Fill::Dead);
        }
        self.end_claims()?;
        let Some(caller) = self.callers.pop() else { return Ok(false) };
        self.frame = caller;
        Ok(true)
    }

    /// Gives the current call, or volatile access, its result.
    pub(super) fn finish_call(&mut self, mut result: Datum) -> Result<(), End> {
        if let Some(call) = self.frame.call() {
            result =
                self.apply_attributes(self.result_type(), result, &call.result_attributes())?;
        }
        self.finish_load(result)
    }

    /// An exception comes out of the current call.
    pub(super) fn unwind_call(&mut self) -> Result<(), End> {
        let (function, inst) = self.position();
        match function.op(inst) {
            _ if self.frame.call().is_some_and(|it| it.has(Attribute::NoUnwind)) => {
                Err(Undefined::Exit.into())
            }
            Op::Invoke(_) => self.take_edge(1),
            _ => self.unwind_frame(),
        }
    }

    /// Runs `resume`.
    pub(super) fn rethrow(&mut self, ty: Type, exception: Datum) -> Result<(), End> {
        self.exception = Some((ty, exception));
        self.unwind_frame()
    }

    /// An exception leaves the current function.
    fn unwind_frame(&mut self) -> Result<(), End> {
        if self.frame.function.has(Attribute::NoUnwind) {
            return Err(Undefined::Exit.into());
        }
        if self.pop()? { self.unwind_call() } else { Err(End::Unwound) }
    }

    /// The value of a `landingpad`.
    pub(super) fn exception(&mut self) -> Result<Datum, Unsupported> {
        let ty = self.result_type();
        if let Some((_, resumed)) = self.exception.take().filter(|it| it.0 == ty) {
            return Ok(resumed);
        }
        let constraints = Constraints { is_non_null: true, ..Constraints::default() };
        let key = derive_key(self.world.replies(), "exception");
        self.world.invent(self.module, ty, key, &constraints, Exposure::Shared)
    }
}
