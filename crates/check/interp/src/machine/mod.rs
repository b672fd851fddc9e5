//! Runs one function, and stops at each event so that its caller can answer.

mod access;
mod address;
mod arguments;
mod builtins;
mod calls;
mod constants;
mod control;
mod freeze;
mod progress;
mod promises;
mod unknown;

use std::cell::Cell;

use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{CastOp, Function, GlobalId, Inst, Layout, Module, Op, Type, Value};
use smallvec::SmallVec;

pub(crate) use arguments::arguments;
pub(crate) use freeze::{CHOICE_BITS, Freezing};

use crate::datum::layout_of;
use crate::eval::Operation;
use crate::event::Request;
use crate::program::Code;
use crate::world::{Memory, ObjectId, World};
use crate::{Datum, End, Observer, Pointer, Unsupported};

/// What is done with a call to a function that has a body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Callees {
    /// It is an unknown function, like one that is only declared.
    Unknown,
    /// It is run.
    Followed,
}

/// One call that has not returned.
struct Frame<'a> {
    function: &'a Function<'a>,
    values: Vec<Datum>,
    /// The instruction that runs next, or that waits for a call or an event.
    inst: Inst,
    stack: Vec<ObjectId>,
    /// For each block, the step after which it was last entered. Zero if it never was.
    entered: Vec<u64>,
}

pub(crate) struct Machine<'a> {
    code: &'a dyn Code,
    module: &'a Module,
    layout: Layout<'a>,
    world: &'a World<'a>,
    observer: &'a mut dyn Observer,
    pub(crate) memory: Memory,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    globals: Map<GlobalId, Pointer>,
    variables: Map<ObjectId, GlobalId>,
    /// How many stack objects of each size were made.
    stack_counts: Map<u64, u64>,
    steps: u64,
    fuel: u64,
    freezing: Freezing,
    /// How many bits `freeze` has chosen.
    pub(crate) choices: u32,
    /// Whether some result was only one of several that the language allows.
    pub(crate) is_loose: Cell<bool>,
    /// Whether the address of a stack object, which depends on the others, became a number.
    pub(crate) shows_stack: Cell<bool>,
    /// Whether an argument of the function that was asked for broke one of its attributes.
    pub(crate) rejects_arguments: bool,
    watch: progress::Watch,
    request: Option<Request>,
    end: Option<End>,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(
        code: &'a dyn Code,
        world: &'a World<'a>,
        freezing: Freezing,
        fuel: u64,
        observer: &'a mut dyn Observer,
    ) -> Result<Self, Unsupported> {
        let (function, module) = (code.top(), code.top().module());
        let mut machine = Self {
            code,
            module,
            layout: layout_of(module)?,
            world,
            observer,
            memory: Memory::default(),
            frame: Frame::new(function),
            callers: Vec::new(),
            globals: Map::default(),
            variables: Map::default(),
            stack_counts: Map::default(),
            steps: 0,
            fuel,
            freezing,
            choices: 0,
            is_loose: Cell::new(false),
            shows_stack: Cell::new(false),
            rejects_arguments: false,
            watch: progress::Watch::default(),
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
            if let Some(request) = self.request.take() {
                return Ok(request);
            }
            if let Err(end) = self.step() {
                self.end = Some(end);
            }
        }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps.min(self.fuel)
    }

    /// The instruction that it has stopped at.
    pub(crate) fn position(&self) -> (&'a Function<'a>, Inst) {
        (self.frame.function, self.frame.inst)
    }

    /// For each block index of the function that was asked for, whether it was entered.
    pub(crate) fn reached(&self) -> impl Iterator<Item = bool> {
        self.callers.first().unwrap_or(&self.frame).entered.iter().map(|&step| step != 0)
    }

    fn spend(&mut self, fuel: u64) -> Result<(), End> {
        self.steps = self.steps.saturating_add(fuel);
        if self.steps > self.fuel { Err(End::OutOfFuel) } else { Ok(()) }
    }

    fn step(&mut self) -> Result<(), End> {
        self.spend(1)?;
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
            Op::Freeze => self.freeze(function.ty(inst.value()), &operands[0])?,
            _ => {
                let operand_ty =
                    function.operands(inst).first().map_or(Type::VOID, |&it| function.ty(it));
                let operands: SmallVec<[&Datum; 3]> = operands.iter().collect();
                self.compute(op, self.operation(operand_ty), &operands)?
            }
        };
        self.finish(result)
    }

    /// The current instruction as an operation on a first operand of this type.
    fn operation(&self, operand_ty: Type) -> Operation<'_> {
        let (function, inst) = self.position();
        let (flags, ty) = (function.flags(inst), function.ty(inst.value()));
        Operation { module: self.module, flags, ty, operand_ty, is_loose: &self.is_loose }
    }

    fn compute(&self, op: Op, operation: Operation, operands: &[&Datum]) -> Result<Datum, End> {
        match op {
            Op::GetElementPtr(source) => {
                return operation
                    .each_lane(operands, |lane, it| Ok(self.element(lane, source, it)?));
            }
            Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => {
                operands[0]
                    .members()
                    .iter()
                    .filter_map(Datum::as_pointer)
                    .for_each(|it| self.show(it));
            }
            Op::ICmp(_) => {
                if let [Datum::Pointer(left), Datum::Pointer(right)] = operands {
                    self.note_comparison(op, *left, *right);
                }
            }
            _ => {}
        }
        operation.compute(op, operands)
    }

    fn value(&mut self, value: Value) -> Result<Datum, End> {
        let function = self.frame.function;
        match function.as_constant(value) {
            Some(constant) => self.constant(constant),
            None => Ok(self.frame.values[value.index()].clone()),
        }
    }

    fn define(&mut self, value: Value, datum: Datum) {
        if self.callers.is_empty() {
            self.observer.define(value, &datum);
        }
        self.frame.values[value.index()] = datum;
    }

    /// Gives the current instruction its result, unless it is `void`, and moves on.
    fn finish(&mut self, result: Datum) -> Result<(), End> {
        let (function, inst) = self.position();
        if function.ty(inst.value()) != Type::VOID {
            self.define(inst.value(), result);
        }
        if function.op(inst).is_terminator() {
            return self.take_edge(0);
        }
        let mut rest =
            std::iter::successors(function.next_inst(inst), |&it| function.next_inst(it));
        self.frame.inst =
            rest.find(|&it| !function.op(it).is_debug()).expect("a terminator follows");
        Ok(())
    }
}

impl<'a> Frame<'a> {
    fn new(function: &'a Function<'a>) -> Self {
        Self {
            function,
            values: vec![Datum::Poison; function.value_capacity()],
            inst: function.first_non_phi(function.entry()),
            stack: Vec::new(),
            entered: vec![0; function.block_capacity()],
        }
    }
}
