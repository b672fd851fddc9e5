//! Runs one function, and stops at each event so that its caller can answer.

mod access;
mod address;
mod arguments;
mod builtins;
mod calls;
mod claims;
mod constants;
mod control;
mod frame;
mod freeze;
mod progress;
mod pure;
mod shortcuts;
mod unknown;

use std::cell::Cell;

use gyre_ir::hash::Map;
use gyre_ir::{CastOp, Function, GlobalId, Inst, Layout, Module, Op, Type, Value};
use smallvec::SmallVec;

pub(crate) use self::arguments::arguments;
pub(crate) use self::builtins::Builtin;
pub(crate) use self::claims::Tag;
use self::frame::Frame;
pub(crate) use self::freeze::CHOICE_BITS;
use crate::datum::layout_of;
use crate::eval::Operation;
use crate::event::Request;
use crate::program::{Code, Operand};
use crate::world::{Memory, ObjectId, World};
use crate::{Datum, End, Observer, Pointer, Unsupported};

/// Which calls are run. Any other goes to an unknown function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Callees {
    /// None but intrinsics.
    Unknown,
    /// Those to the library functions that the interpreter knows.
    Library,
    /// Those too, and those to functions with a body.
    Followed,
}

/// What a machine runs for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Its own sake. The seed decides what `freeze` gives.
    Alone,
    /// To show what is allowed. `freeze` gives the next of these bits, as long as [`CHOICE_BITS`]
    /// last. After that it gives `undef`, which allows at least what any value would.
    Original { choices: u64 },
    /// To be compared with an original. The seed decides what `freeze` gives.
    Candidate,
}

pub(crate) struct Machine<'a> {
    code: &'a dyn Code,
    module: &'a Module,
    layout: Layout<'a>,
    world: &'a World<'a>,
    observer: &'a mut dyn Observer,
    role: Role,
    pub(crate) memory: Memory,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    claims: claims::Claims,
    globals: Map<GlobalId, Pointer>,
    variables: Map<ObjectId, GlobalId>,
    /// How many objects of each size were allocated.
    allocation_counts: Map<u64, u64>,
    jump_targets: Vec<builtins::JumpTarget>,
    /// The stack objects that a volatile store has written.
    volatile_slots: Vec<ObjectId>,
    /// The objects that a load with `!invariant.load` has read.
    invariant_objects: Vec<ObjectId>,
    /// The operand of the `resume` that is unwinding, with its type.
    exception: Option<(Type, Datum)>,
    steps: u64,
    fuel: u64,
    /// How many bits `freeze` has chosen.
    pub(crate) choices: u32,
    /// Whether some result was only one of several that the language allows.
    is_nondeterministic: Cell<bool>,
    /// Whether a guard has failed, which it may do when it need not.
    pub(crate) has_failed_guard: bool,
    /// Whether the address of an object that the run allocated became a number.
    pub(crate) exposes_address: Cell<bool>,
    /// Whether such an address was ordered against that of another object.
    pub(crate) orders_objects: Cell<bool>,
    /// Whether an argument of the function that was asked for broke one of its attributes.
    pub(crate) rejects_arguments: bool,
    /// Whether a callee made a call that reads memory under scopes, though the rules expect none.
    pub(crate) has_unforeseen_scopes: bool,
    cycles: progress::CycleDetector,
    request: Option<Request>,
    end: Option<End>,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(
        code: &'a dyn Code,
        world: &'a World<'a>,
        role: Role,
        fuel: u64,
        observer: &'a mut dyn Observer,
    ) -> Result<Self, Unsupported> {
        let (function, module) = (code.top().function, code.top().function.module());
        let mut machine = Self {
            code,
            module,
            layout: layout_of(module)?,
            world,
            observer,
            role,
            memory: Memory::default(),
            frame: Frame::new(code.top(), 0),
            callers: Vec::new(),
            claims: claims::Claims::default(),
            globals: Map::default(),
            variables: Map::default(),
            allocation_counts: Map::default(),
            jump_targets: Vec::new(),
            volatile_slots: Vec::new(),
            invariant_objects: Vec::new(),
            exception: None,
            steps: 0,
            fuel,
            choices: 0,
            is_nondeterministic: Cell::new(false),
            has_failed_guard: false,
            exposes_address: Cell::new(false),
            orders_objects: Cell::new(false),
            rejects_arguments: false,
            has_unforeseen_scopes: false,
            cycles: progress::CycleDetector::default(),
            request: None,
            end: None,
        };
        let arguments = arguments(function, world)?;
        machine.end = machine.start(arguments).err();
        Ok(machine)
    }

    /// Runs until the next event. Once the run has ended, it says how, each time that it is asked.
    pub(crate) fn advance(&mut self) -> Result<Request, End> {
        loop {
            if let Some(end) = &self.end {
                return Err(end.clone());
            }
            if self.request.is_some() {
                return Ok(self.request.take().expect("it is there"));
            }
            if let Err(end) = self.step() {
                self.end = Some(end);
            }
        }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps.min(self.fuel)
    }

    /// Whether the run so far is only one of several that the language allows.
    pub(crate) fn is_nondeterministic(&self) -> bool {
        self.is_nondeterministic.get()
            || self.invariant_objects.iter().any(|&id| self.memory.writes(id) > 0)
    }

    /// The instruction that it has stopped at.
    pub(crate) fn position(&self) -> (&'a Function<'a>, Inst) {
        (self.frame.function, self.frame.step.inst)
    }

    /// For each block index of the function that was asked for, whether it was entered.
    pub(crate) fn reached(&self) -> impl Iterator<Item = bool> {
        self.callers.first().unwrap_or(&self.frame).entered.iter().map(|&step| step != 0)
    }

    /// The frames from the innermost outward.
    fn frames(&self) -> impl Iterator<Item = &Frame<'a>> {
        [&self.frame].into_iter().chain(self.callers.iter().rev())
    }

    fn spend(&mut self, fuel: u64) -> Result<(), End> {
        self.steps = self.steps.saturating_add(fuel);
        if self.steps > self.fuel { Err(End::OutOfFuel) } else { Ok(()) }
    }

    #[inline]
    fn step(&mut self) -> Result<(), End> {
        self.spend(self.frame.step.fuel.into())?;
        self.frame.step_start = self.steps;
        self.try_shortcut().unwrap_or_else(|| self.general_step())
    }

    #[inline(never)]
    fn general_step(&mut self) -> Result<(), End> {
        let (function, inst) = self.position();
        let op = function.op(inst);
        if op.call_site().is_some() {
            return self.call();
        }
        let mut operands = SmallVec::<[Datum; 3]>::new();
        // The cases of a switch are looked at one by one.
        let count = if op == Op::Switch { 1 } else { usize::MAX };
        for &operand in function.operands(inst).iter().take(count) {
            operands.push(self.value(operand)?);
        }
        let result = match op {
            _ if op.is_terminator() => return self.terminate(op, operands.pop()),
            Op::Load(access) => return self.load_inst(access, &operands[0]),
            Op::Store(access) => return self.store_inst(access, &operands[0], &operands[1]),
            Op::Alloca { ty, align, .. } => self.alloca(ty, align, operands.first())?,
            Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) => self.atomic(op, &operands)?,
            Op::LandingPad { .. } => self.exception()?,
            Op::Freeze => self.freeze(self.result_type(), &operands[0])?,
            _ => {
                let operand_ty =
                    function.operands(inst).first().map_or(Type::VOID, |&it| function.ty(it));
                let operands: SmallVec<[&Datum; 3]> = operands.iter().collect();
                self.compute(op, self.operation(operand_ty), &operands)?
            }
        };
        self.finish(result)
    }

    fn result_type(&self) -> Type {
        self.frame.function.ty(self.frame.step.inst.value())
    }

    /// The current instruction as an operation on a first operand of this type.
    fn operation(&self, operand_ty: Type) -> Operation<'_> {
        let (flags, ty) = (self.frame.function.flags(self.frame.step.inst), self.result_type());
        Operation {
            module: self.module,
            flags,
            ty,
            operand_ty,
            is_nondeterministic: &self.is_nondeterministic,
        }
    }

    fn compute(&self, op: Op, operation: Operation, operands: &[&Datum]) -> Result<Datum, End> {
        match (op, operands) {
            (Op::GetElementPtr(source), _) => {
                return operation
                    .each_lane(operands, |lane, it| Ok(self.element(lane, source, it)?));
            }
            (Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr), [pointers]) => {
                for pointer in pointers.members().iter().filter_map(Datum::as_pointer) {
                    self.expose_address(pointer);
                }
            }
            (Op::ICmp(_), [Datum::Pointer(left), Datum::Pointer(right)]) => {
                self.note_comparison(op, *left, *right)
            }
            _ => {}
        }
        operation.compute(op, operands)
    }

    #[inline]
    fn value(&mut self, value: Value) -> Result<Datum, End> {
        match self.frame.get(self.frame.decoded.operand(value)) {
            Some(datum) => Ok(datum.clone()),
            None => match self.frame.function.as_constant(value) {
                Some(constant) => self.constant(constant),
                None => Ok(Datum::Poison),
            },
        }
    }

    /// Gives a value its datum, unless it is `void`.
    #[inline]
    fn define(&mut self, value: Value, datum: Datum) {
        let Operand::Register(register) = self.frame.decoded.operand(value) else { return };
        if self.role == Role::Alone && self.callers.is_empty() {
            self.observer.define(value, &datum);
        }
        self.frame.registers[register as usize] = datum;
    }

    /// Makes the step at `index` the current one.
    #[inline]
    fn move_to(&mut self, index: usize) {
        (self.frame.index, self.frame.step) = (index, &self.frame.decoded.steps[index]);
    }

    /// Gives the current instruction its result, and moves on.
    #[inline]
    fn finish(&mut self, result: Datum) -> Result<(), End> {
        let (function, inst) = self.position();
        self.define(inst.value(), result);
        if function.op(inst).is_terminator() {
            return self.take_edge(0);
        }
        self.move_to(self.frame.index + 1);
        Ok(())
    }
}
