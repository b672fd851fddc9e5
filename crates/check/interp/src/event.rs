//! What the outside sees of a run.

use std::fmt;

use gyre_ir::{Ident, ModRef, Type};

use crate::world::Wish;
use crate::{Datum, End};

/// Something that a run does in sight of the outside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// What it does.
    pub action: Action,
    /// With what. A call's arguments are followed by the inputs of its operand bundles.
    pub operands: Vec<Datum>,
}

/// The kinds of [`Event`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// A call that is not followed into its callee, and may write memory or never return.
    Call(Ident),
    /// The same through a pointer to no known function. That pointer is the last operand.
    IndirectCall,
    /// Inline assembly, with its text.
    Assembly(Box<[u8]>),
    /// A call of `llvm.experimental.deoptimize`, or a guard that fails.
    Deoptimize,
    /// Operand: the address.
    VolatileLoad,
    /// Operands: the value, the address.
    VolatileStore,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(name) => write!(f, "calls @{name}"),
            Self::IndirectCall => f.write_str("calls a pointer"),
            Self::Assembly(text) => write!(f, "runs {}", String::from_utf8_lossy(text)),
            Self::Deoptimize => f.write_str("deoptimizes"),
            Self::VolatileLoad => f.write_str("does a volatile load"),
            Self::VolatileStore => f.write_str("does a volatile store"),
        }
    }
}

/// An event that waits for the outside's reply, and what that reply may be.
pub(crate) struct Request {
    pub(crate) event: Event,
    /// What may be done to all memory that unknown code can find.
    pub(crate) shared: ModRef,
    pub(crate) loans: Vec<Loan>,
    pub(crate) result: Expected,
    pub(crate) may_unwind: bool,
}

/// The use that may be made of the object behind one operand.
pub(crate) struct Loan {
    pub(crate) operand: usize,
    pub(crate) access: ModRef,
    /// Whether unknown code may go on using it afterwards.
    pub(crate) is_kept: bool,
}

/// What follows an event.
#[derive(Clone)]
pub(crate) enum Expected {
    /// A result that the outside chooses.
    Any(Type, Wish),
    /// A result that the machine already knows.
    Known(Datum),
    End(End),
}

impl Request {
    /// A request that touches no memory.
    pub(crate) fn new(action: Action, operands: Vec<Datum>, result: Expected) -> Self {
        let event = Event { action, operands };
        Self { event, shared: ModRef::empty(), loans: Vec::new(), result, may_unwind: false }
    }
}
