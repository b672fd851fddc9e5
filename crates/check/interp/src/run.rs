//! One function, run on one input.

use gyre_ir::{Block, Edge, Value};

use crate::machine::{Callees, Machine, Role};
use crate::program::Program;
use crate::world::{Rules, World, respond};
use crate::{Datum, End, Event, Input, Side};

/// Is told what happens in the function that was asked for, and not in its callees.
pub trait Observer {
    /// Control enters `block`, by `edge` unless it is the entry. The block's phis follow.
    fn enter(&mut self, block: Block, edge: Option<Edge>) {
        let _ = (block, edge);
    }

    /// An argument or instruction gets a value. The arguments come before the entry block.
    fn define(&mut self, value: Value, datum: &Datum) {
        let _ = (value, datum);
    }
}

/// Watches nothing.
impl Observer for () {}

/// What a run did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// How it ended.
    pub end: End,
    /// What the outside saw, in order.
    pub events: Vec<Event>,
    /// The fuel that it used: about one unit for each instruction.
    pub steps: u64,
}

/// Runs a function, following calls into the bodies that `side` has. `freeze` picks by the seed.
///
/// Panics unless `input` has one argument for each parameter.
pub fn run(side: Side, input: &Input, fuel: u64, observer: &mut dyn Observer) -> Outcome {
    let program = Program::new(side, side.function);
    let world =
        World::new(input, Rules { callees: Callees::Followed, has_scopes: false, shift: 0 });
    let mut machine = match Machine::new(&program, &world, Role::Alone, fuel, observer) {
        Ok(machine) => machine,
        Err(kind) => return Outcome { end: kind.into(), events: Vec::new(), steps: 0 },
    };
    let mut events = Vec::new();
    loop {
        match machine.advance() {
            Ok(request) => {
                let response = respond(&world, &request, &mut machine.memory, None);
                machine.resume(&request.result, response);
                events.push(request.event);
            }
            Err(end) => return Outcome { end, events, steps: machine.steps() },
        }
    }
}
