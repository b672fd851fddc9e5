//! Calling, returning and unwinding.

use gyre_ir::{Attribute, Call, ConstantKind, Function, GlobalId, Intrinsic, Op};

use super::{Callees, Frame, Machine};
use crate::world::{Exposure, Fill, Origin, Wish, derive_key};
use crate::{Action, Datum, End, Undefined, Unsupported};

/// A deeper chain of calls counts as running out of fuel.
const DEEPEST: usize = 256;

impl<'a> Machine<'a> {
    pub(super) fn current_call(&self) -> Option<Call<'a>> {
        let (function, inst) = self.position();
        function.as_call(inst)
    }

    pub(super) fn call(&mut self) -> Result<(), End> {
        let (function, inst) = self.position();
        let call = function.as_call(inst).expect("the instruction has a call site");
        if matches!(function.op(inst), Op::CallBr(_)) {
            return Err(Unsupported::Operation("callbr").into());
        }
        let mut arguments = Vec::with_capacity(call.arguments().len());
        for (index, &argument) in call.arguments().iter().enumerate() {
            let argument = self.value(argument)?;
            arguments.push(self.keep_attributes(argument, &call.argument_attributes(index))?);
        }
        if let Some(ConstantKind::InlineAsm(asm)) =
            function.as_constant(call.callee()).map(|it| &it.kind)
        {
            return self.call_unknown(call, Action::Assembly(asm.text.clone()), None, arguments);
        }
        let Some(callee) = self.callee(call)? else {
            return self.call_unknown(call, Action::IndirectCall, None, arguments);
        };
        if let Some(result) = self.builtin(call, callee, &arguments)? {
            return self.finish_call(result);
        }
        let global = self.module.global(callee);
        let is_followed = self.world.callees == Callees::Followed
            && global.value_type == call.site.function_type
            && !global.is_interposable();
        let body = is_followed.then(|| self.code.body(callee)).flatten();
        if let Some(body) = body.filter(|body| !body.function_type().variadic) {
            return self.push(body, arguments);
        }
        let action = match global.intrinsic() {
            Some(Intrinsic::Deoptimize | Intrinsic::Guard) => Action::Deoptimize,
            _ => Action::Call(global.name().clone()),
        };
        self.call_unknown(call, action, Some(callee), arguments)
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

    fn push(&mut self, body: &'a Function<'a>, mut arguments: Vec<Datum>) -> Result<(), End> {
        if self.callers.len() == DEEPEST {
            return Err(End::OutOfFuel);
        }
        self.spend(body.value_capacity() as u64 / 16)?;
        self.callers.push(std::mem::replace(&mut self.frame, Frame::new(body)));
        for (index, argument) in arguments.iter_mut().enumerate() {
            let attributes = body.argument_attributes(index);
            if let Some(ty) = attributes.pointee.filter(|_| attributes.has(Attribute::ByVal)) {
                let size = self.layout.alloc_size(ty).ok_or(Unsupported::Type)?;
                let copy = Datum::Pointer(
                    self.allocate(size, attributes.align.map_or(1, |it| it.bytes()))?,
                );
                self.copy(&copy, argument, size)?;
                *argument = copy;
            }
        }
        self.start(arguments)
    }

    /// Begins the current frame's function.
    pub(super) fn start(&mut self, arguments: Vec<Datum>) -> Result<(), End> {
        let function = self.frame.function;
        for (index, (value, datum)) in function.arguments().zip(arguments).enumerate() {
            let attributes = function.argument_attributes(index);
            if let Some(pointer) = datum.as_pointer().filter(|_| self.callers.is_empty()) {
                self.check_addressable(pointer, function.ty(value))?;
                if attributes.has(Attribute::NoAlias) && attributes.has(Attribute::ReadOnly) {
                    pointer.object.into_iter().for_each(|id| self.world.make_constant(id));
                }
            }
            let kept = self.keep_attributes(datum.clone(), &[attributes]);
            self.rejects_arguments |= self.callers.is_empty() && kept != Ok(datum);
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
        let result = result
            .map(|it| self.keep_attributes(it, &[function.result_attributes()]))
            .transpose()?;
        if !self.pop() {
            return Err(End::Returned(result));
        }
        self.finish_call(result.unwrap_or(Datum::Poison))
    }

    /// Ends the current frame's stack objects, and goes back to its caller if it has one.
    fn pop(&mut self) -> bool {
        self.watch.leave(self.callers.len());
        self.frame.stack.drain(..).for_each(|id| self.memory.refill(id, Fill::Dead));
        self.callers.pop().map(|caller| self.frame = caller).is_some()
    }

    /// Gives the current call, or volatile access, its result.
    pub(super) fn finish_call(&mut self, mut result: Datum) -> Result<(), End> {
        if let Some(call) = self.current_call() {
            result = self.keep_attributes(result, &call.result_attributes())?;
        }
        let result = self.keep_metadata(result)?;
        self.finish(result)
    }

    /// An exception comes out of the current call.
    pub(super) fn unwind_call(&mut self) -> Result<(), End> {
        let (function, inst) = self.position();
        match function.op(inst) {
            Op::Invoke(_) => self.take_edge(1),
            _ => self.unwind_frame(),
        }
    }

    /// An exception leaves the current function.
    pub(super) fn unwind_frame(&mut self) -> Result<(), End> {
        if self.frame.function.has(Attribute::NoUnwind) {
            return Err(Undefined::Exit.into());
        }
        if self.pop() { self.unwind_call() } else { Err(End::Unwound) }
    }

    /// The value of a `landingpad`.
    pub(super) fn exception(&mut self) -> Result<Datum, Unsupported> {
        let (function, inst) = self.position();
        let wish = Wish { is_non_null: true, ..Wish::default() };
        let key = derive_key(self.world.replies(), "exception");
        self.world.invent(self.module, function.ty(inst.value()), key, &wish, Exposure::Shared)
    }
}
