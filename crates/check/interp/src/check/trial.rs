//! Both functions on one input, side by side.

use gyre_ir::{Function, Op};
use gyre_ir_text::{Names, inst_text};

use super::compare::{Comparer, Mismatch};
use super::guide::Trace;
use super::{Difference, DifferenceKind};
use crate::event::{Expected, Request};
use crate::machine::{CHOICE_BITS, Callees, Freezing, Machine, arguments};
use crate::program::{Code, is_internal};
use crate::world::{World, respond};
use crate::{End, Input};

/// The new function gets this many times the original's fuel, and then some, before it has
/// "run far past" it.
const PATIENCE: u64 = 8;
const EXTRA_FUEL: u64 = 10_000;

/// What one input shows.
pub(super) enum Finding {
    Same,
    Different(Box<Difference>),
    /// The original may do other things than it did, so that nothing follows.
    Open,
    /// A side ended in a way from which nothing follows.
    Stopped(End),
}

pub(super) struct Trial<'a> {
    pub(super) before: &'a dyn Code,
    after: &'a dyn Code,
    callees: Callees,
    /// What the original may use on any input.
    full_fuel: u64,
    /// What it may use on the next.
    pub(super) fuel: u64,
    /// Whether stack objects have the same addresses on both sides.
    is_stack_alike: bool,
    /// The fuel that the original has used on all inputs.
    pub(super) steps: u64,
    /// What it did on the last.
    pub(super) trace: Trace,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        before: &'a dyn Code,
        after: &'a dyn Code,
        callees: Callees,
        fuel: u64,
    ) -> Self {
        let is_stack_alike =
            callees == Callees::Unknown && allocas(before.top()) == allocas(after.top());
        let trace = Trace::default();
        Self { before, after, callees, full_fuel: fuel, fuel, is_stack_alike, steps: 0, trace }
    }

    /// A difference stands only if it does for everything that the original's `freeze` may choose.
    pub(super) fn run(&mut self, input: &Input) -> Finding {
        let (first, choices) = self.run_choosing(input, 0);
        if choices == 0 || !matches!(first, Finding::Different(_)) {
            return first;
        }
        let mut others = (1..1 << CHOICE_BITS).map(|choice| self.run_choosing(input, choice).0);
        others.find(|finding| !matches!(finding, Finding::Different(_))).unwrap_or(first)
    }

    /// Also says how many bits of `choice` were used.
    fn run_choosing(&mut self, input: &Input, choice: u64) -> (Finding, u32) {
        let world = World::new(input, self.callees);
        let (unwatched, also_unwatched) = (&mut (), &mut ());
        let new_fuel = self.full_fuel.saturating_mul(PATIENCE).saturating_add(EXTRA_FUEL);
        let old = Machine::new(self.before, &world, Freezing::Chosen(choice), self.fuel, unwatched);
        let new = Machine::new(self.after, &world, Freezing::Seeded, new_fuel, also_unwatched);
        let (mut old, mut new) = match (old, new) {
            (Ok(old), Ok(new)) => (old, new),
            (Err(what), _) | (_, Err(what)) => return (Finding::Stopped(what.into()), 0),
        };
        // An optimizer that sees every caller may know that they never pass such arguments.
        if new.rejects_arguments
            && self.callees == Callees::Followed
            && is_internal(self.after.top().global())
        {
            return (Finding::Open, 0);
        }
        let result = keep_step(&world, &mut old, &mut new);
        // The original may yet be undefined, which allows anything.
        let end = run_out(&world, &mut old);
        self.steps += old.steps();
        self.trace = Trace { entered: old.reached().collect(), invented: world.invented.take() };
        let is_open = old.is_loose.get() || old.shows_stack.get() && !self.is_stack_alike;
        let finding = match result {
            _ if !end.is_decisive() => Finding::Stopped(end),
            _ if is_open => Finding::Open,
            Err(Parting::Stopped(end)) => Finding::Stopped(end),
            Err(Parting::Mismatch(mismatch, events)) => {
                Finding::Different(self.report(&world, mismatch, events))
            }
            Ok(()) => Finding::Same,
        };
        (finding, old.choices)
    }

    fn report(&self, world: &World, mismatch: Mismatch, common_events: u64) -> Box<Difference> {
        let function = self.before.top();
        let (names, values) =
            (Names::new(function), arguments(function, world).unwrap_or_default());
        let argument = |(value, datum)| {
            format!("{} = {}", names.value(function, value), world.describe(datum))
        };
        Box::new(Difference {
            kind: mismatch.kind,
            input: world.input.clone(),
            arguments: function.arguments().zip(&values).map(argument).collect(),
            memory: world.describe_memory(),
            common_events,
            before: mismatch.before,
            after: mismatch.after,
        })
    }
}

/// Why two machines were not followed to a common end.
enum Parting {
    Stopped(End),
    /// They differ, after this many equal events.
    Mismatch(Mismatch, u64),
}

/// Runs both machines from event to event. The original is left ready to go on.
fn keep_step<'a>(
    world: &World,
    old: &mut Machine<'a>,
    new: &mut Machine<'a>,
) -> Result<(), Parting> {
    let mut comparison = Comparer::new(world);
    loop {
        let events = world.replies();
        let expected = old.advance();
        if let Err(end) = &expected
            && !end.is_decisive()
        {
            return Err(Parting::Stopped(end.clone()));
        }
        let actual = new.advance();
        let agreement = match (&expected, &actual) {
            (Ok(expected), Ok(actual)) if comparison.are_alike(expected, actual) => {
                comparison.at_event(expected, old, new)
            }
            (Err(End::Returned(expected)), Err(End::Returned(actual))) => {
                comparison.at_return(expected.as_ref().zip(actual.as_ref()), old, new)
            }
            (Err(End::Unwound), Err(End::Unwound)) => comparison.shared_memory(old, new),
            (Err(expected), Err(actual)) if expected == actual => Ok(()),
            _ => Err(divergence(world, &expected, &actual, new)),
        };
        match (&expected, &actual, &agreement) {
            (Ok(expected), Ok(actual), Ok(())) => {
                let response = respond(
                    world,
                    expected,
                    &mut old.memory,
                    Some((&actual.event, &mut new.memory)),
                );
                old.resume(&expected.result, response);
                new.resume(&agreed_result(expected, actual), response);
                continue;
            }
            (Ok(expected), ..) => answer(world, old, expected),
            _ => {}
        }
        return match (expected, actual) {
            (_, Err(end @ End::Unsupported(_)))
            | (Err(End::Forever), Err(end @ End::OutOfFuel)) => Err(Parting::Stopped(end)),
            _ => agreement.map_err(|mismatch| Parting::Mismatch(mismatch, events)),
        };
    }
}

/// What the new function gets back from an event: the original's result, in its own types.
fn agreed_result(expected: &Request, actual: &Request) -> Expected {
    match (&expected.result, &actual.result) {
        (Expected::Any(_, wish), Expected::Any(ty, _)) => Expected::Any(*ty, wish.clone()),
        (Expected::End(end), _) => Expected::End(end.clone()),
        (_, own) => own.clone(),
    }
}

fn answer(world: &World, machine: &mut Machine, request: &Request) {
    let response = respond(world, request, &mut machine.memory, None);
    machine.resume(&request.result, response);
}

fn run_out(world: &World, machine: &mut Machine) -> End {
    loop {
        match machine.advance() {
            Ok(request) => answer(world, machine, &request),
            Err(end) => return end,
        }
    }
}

type Pause = Result<Request, End>;

/// The two did different kinds of thing.
fn divergence(world: &World, expected: &Pause, actual: &Pause, new: &Machine) -> Mismatch {
    let (before, mut after) = (describe(world, expected), describe(world, actual));
    let kind = match (expected, actual) {
        (_, Err(End::Undefined(kind))) => {
            let (function, inst) = new.position();
            after = format!("{after}, at `{}`", inst_text(function, inst).trim());
            DifferenceKind::Undefined(*kind)
        }
        (Err(End::Forever), _) | (_, Err(End::Forever | End::OutOfFuel)) => {
            DifferenceKind::Termination
        }
        _ => DifferenceKind::Events,
    };
    Mismatch { kind, before, after }
}

fn describe(world: &World, pause: &Pause) -> String {
    match pause {
        Ok(Request { event, .. }) => {
            let operands: Vec<String> =
                event.operands.iter().map(|it| world.describe(it)).collect();
            format!("{} with ({})", event.action, operands.join(", "))
        }
        Err(End::Returned(Some(result))) => format!("returns {}", world.describe(result)),
        Err(End::Returned(None)) => "returns".into(),
        Err(End::Unwound) => "throws".into(),
        Err(End::Exited | End::Deoptimized) => "stops".into(),
        Err(End::Forever) => "runs forever".into(),
        Err(End::OutOfFuel) => "is still running long after".into(),
        Err(End::Undefined(kind)) => kind.to_string(),
        Err(End::Unsupported(what)) => format!("needs {what}"),
    }
}

fn allocas(function: &Function) -> usize {
    let insts = function.blocks().flat_map(|block| function.insts(block));
    insts.filter(|&inst| matches!(function.op(inst), Op::Alloca { .. })).count()
}
