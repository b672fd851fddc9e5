//! Both functions on one input, side by side.

use gyre_ir::hash::Map;
use gyre_ir::{Align, Flags, Function, MdKind, Op};
use gyre_ir_text::{Names, inst_text};

use super::compare::{Comparer, Mismatch};
use super::corpus::Trace;
use super::{Difference, DifferenceKind, insts};
use crate::event::{Expected, Request};
use crate::machine::{CHOICE_BITS, Callees, Machine, Role, arguments};
use crate::program::Code;
use crate::world::{Room, Rules, World, respond};
use crate::{Claim, End, Input};

/// The new function gets this many times the original's fuel, and then some, before it has
/// "run far past" it.
const PATIENCE: u64 = 8;
const EXTRA_FUEL: u64 = 10_000;
/// In how many other places objects are tried, to see whether a difference rests on their addresses.
const SHIFTS: u64 = 3;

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
    rules: Rules,
    /// What the original may use on any input.
    full_fuel: u64,
    /// What it may use on the next.
    pub(super) fuel: u64,
    /// Whether allocated objects have the same addresses on both sides.
    are_addresses_alike: bool,
    /// Whether the original may round in more than one way.
    has_fast_math: bool,
    /// The fuel that the original has used on all inputs.
    pub(super) steps: u64,
    /// What the functions did on the last.
    pub(super) trace: Trace,
    /// What the original needed of each invented object on the last.
    pub(super) needed_room: Map<u64, Room>,
    /// The last event on that input at which the callee could have ended the run.
    pub(super) last_way_out: Option<u64>,
    /// Whether the functions differed on it, though that may decide nothing.
    pub(super) has_diverged: bool,
}

/// One run of both machines.
struct Attempt {
    finding: Finding,
    /// Whether the original's `freeze` had a choice.
    has_chosen: bool,
    /// Whether the original saw an address that the new function need not share.
    has_seen_address: bool,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        before: &'a dyn Code,
        after: &'a dyn Code,
        callees: Callees,
        fuel: u64,
    ) -> Self {
        let (old, new) = (before.top().function, after.top().function);
        let has_scopes = |function: &Function| {
            let mut attachments = insts(function).flat_map(|inst| function.attachments(inst));
            attachments.any(|it| matches!(it.kind, MdKind::AliasScope | MdKind::NoAlias))
        };
        let approximates = Flags::REASSOC | Flags::ARCP | Flags::CONTRACT | Flags::AFN;
        Self {
            before,
            after,
            rules: Rules { callees, has_scopes: has_scopes(old) || has_scopes(new), shift: 0 },
            full_fuel: fuel,
            fuel,
            are_addresses_alike: callees == Callees::Unknown && slots(old).eq(slots(new)),
            has_fast_math: insts(old).any(|inst| {
                old.types().scalar(old.ty(inst.value())).is_float()
                    && old.flags(inst).intersects(approximates)
            }),
            steps: 0,
            trace: Trace::default(),
            needed_room: Map::default(),
            last_way_out: None,
            has_diverged: false,
        }
    }

    /// A difference stands only if it does for everything that the original's `freeze` may choose,
    /// and if the original does the same wherever its objects lie.
    pub(super) fn run(&mut self, input: &Input) -> Finding {
        let first = self.attempt(input, 0, 0);
        let Finding::Different(difference) = &first.finding else { return first.finding };
        let room = self.needed_room.clone();
        for choices in (1..1 << CHOICE_BITS).filter(|_| first.has_chosen) {
            match self.attempt(input, choices, 0).finding {
                Finding::Different(_) => {}
                other => return other,
            }
        }
        for shift in (1..=SHIFTS).filter(|_| first.has_seen_address) {
            let finding = self.attempt(input, 0, shift).finding;
            let is_same =
                matches!(finding, Finding::Different(it) if it.before == difference.before);
            if !is_same || self.needed_room != room {
                return Finding::Open;
            }
        }
        first.finding
    }

    fn attempt(&mut self, input: &Input, choices: u64, shift: u64) -> Attempt {
        let early = |finding| Attempt { finding, has_chosen: false, has_seen_address: false };
        let world = World::new(input, Rules { shift, ..self.rules });
        let (unwatched, also_unwatched) = (&mut (), &mut ());
        let new_fuel = self.full_fuel.saturating_mul(PATIENCE).saturating_add(EXTRA_FUEL);
        let old =
            Machine::new(self.before, &world, Role::Original { choices }, self.fuel, unwatched);
        let new = Machine::new(self.after, &world, Role::Candidate, new_fuel, also_unwatched);
        let (mut old, mut new) = match (old, new) {
            (Ok(old), Ok(new)) => (old, new),
            (Err(what), _) | (_, Err(what)) => return early(Finding::Stopped(what.into())),
        };
        // An optimizer that sees every caller may know that they never pass such arguments.
        let is_local = self.after.top().function.global().linkage.is_local();
        if new.rejects_arguments && self.rules.callees == Callees::Followed && is_local {
            return early(Finding::Open);
        }
        let result = run_in_lockstep(&world, &mut old, &mut new);
        // The original may yet be undefined, which allows anything.
        let end = run_out(&world, &mut old);
        self.steps += old.steps();
        let entered = [&old, &new].map(|machine| machine.reached().collect());
        self.trace = Trace { entered, invented: world.invented.take() };
        (self.needed_room, self.last_way_out) = (world.needed_room(), world.last_way_out.get());
        self.has_diverged = matches!(result, Err(Stop::Mismatch(..)));
        let is_open = old.is_nondeterministic()
            || old.has_unforeseen_scopes
            || new.has_unforeseen_scopes
            || new.has_failed_guard && self.has_diverged
            || self.has_fast_math && new.is_nondeterministic()
            || old.orders_objects.get() && !self.are_addresses_alike;
        let finding = match result {
            _ if !end.is_decisive() => Finding::Stopped(end),
            _ if is_open => Finding::Open,
            Err(Stop::Undecided(end)) => Finding::Stopped(end),
            Err(Stop::Mismatch(mismatch, events)) => {
                Finding::Different(self.report(&world, mismatch, events))
            }
            Ok(()) => Finding::Same,
        };
        let has_seen_address = old.exposes_address.get() && !self.are_addresses_alike;
        Attempt { finding, has_chosen: old.choices > 0, has_seen_address }
    }

    fn report(&self, world: &World, mismatch: Mismatch, common_events: u64) -> Box<Difference> {
        let function = self.before.top().function;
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
enum Stop {
    /// A side ended in a way from which nothing follows.
    Undecided(End),
    /// They differ, after this many equal events.
    Mismatch(Mismatch, u64),
}

/// Runs both machines from event to event. The original is left ready to go on.
fn run_in_lockstep<'a>(
    world: &World,
    old: &mut Machine<'a>,
    new: &mut Machine<'a>,
) -> Result<(), Stop> {
    let mut comparer = Comparer::new(world);
    loop {
        let events = world.replies();
        let mut expected = old.advance();
        if let Err(end) = &expected
            && !end.is_decisive()
        {
            return Err(Stop::Undecided(end.clone()));
        }
        let actual = new.advance();
        let agreement = match (&mut expected, &actual) {
            (Ok(expected), Ok(actual)) if comparer.are_alike(expected, actual) => {
                compare_events(world, &mut comparer, expected, actual, old, new)
            }
            (Err(End::Returned(expected)), Err(End::Returned(actual))) => {
                comparer.at_return(expected.as_ref().zip(actual.as_ref()), old, new)
            }
            (Err(End::Unwound), Err(End::Unwound)) => comparer.shared_memory(old, new),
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
            | (Err(End::Forever), Err(end @ End::OutOfFuel)) => Err(Stop::Undecided(end)),
            _ => agreement.map_err(|mismatch| Stop::Mismatch(mismatch, events)),
        };
    }
}

/// Compares the claims and the memory at two events that are alike.
fn compare_events(
    world: &World,
    comparer: &mut Comparer,
    expected: &mut Request,
    actual: &Request,
    old: &mut Machine,
    new: &mut Machine,
) -> Result<(), Mismatch> {
    comparer.substitute(expected, actual, old, new)?;
    match actual.claim_against(expected) {
        Some(claim) => Err(denial(world, expected, claim)),
        None => comparer.at_event(expected, old, new),
    }
}

/// What the new function gets back from an event: the original's result, in its own types.
fn agreed_result(expected: &Request, actual: &Request) -> Expected {
    match (&expected.result, &actual.result) {
        (Expected::Any(_, constraints), Expected::Any(ty, _)) => {
            Expected::Any(*ty, constraints.clone())
        }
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

/// The new function claims not to do what an unknown callee may do.
fn denial(world: &World, request: &Request, claim: Claim) -> Mismatch {
    let before = describe_event(world, request);
    let after = format!("does the same, though the callee may break {claim}");
    Mismatch { kind: DifferenceKind::Undefined(claim.into()), before, after }
}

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
        Ok(request) => describe_event(world, request),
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

fn describe_event(world: &World, Request { event, .. }: &Request) -> String {
    let operands: Vec<String> = event.operands.iter().map(|it| world.describe(it)).collect();
    format!("{} with ({})", event.action, operands.join(", "))
}

/// The size and alignment of each `alloca`.
fn slots<'f>(function: &'f Function<'f>) -> impl Iterator<Item = (Option<u64>, Option<Align>)> {
    insts(function).filter_map(|inst| match function.op(inst) {
        Op::Alloca { ty, align, .. } => Some((function.module().layout()?.alloc_size(ty), align)),
        _ => None,
    })
}
