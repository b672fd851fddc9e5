//! What the outside sees of a run.

use std::fmt;

use gyre_ir::{Ident, MemoryEffects, ModRef, Type};

use crate::world::{Constraints, ObjectId};
use crate::{Claim, Datum, End, Pointer};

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
    /// Operand: an allocation that some other part of the program made.
    Free,
    /// Writing this text by `printf`, `puts` or their like. Operand: the stream, if one is named.
    Print(Box<[u8]>),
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
            Self::Free => f.write_str("frees memory"),
            Self::Print(text) => write!(f, "prints \"{}\"", text.escape_ascii()),
            Self::VolatileLoad => f.write_str("does a volatile load"),
            Self::VolatileStore => f.write_str("does a volatile store"),
        }
    }
}

/// An event that waits for the outside's reply, and what that reply may be.
pub(crate) struct Request {
    pub(crate) event: Event,
    /// What may be done apart from using the pointer operands.
    pub(crate) elsewhere: Permission,
    pub(crate) pointers: Vec<PassedPointer>,
    /// The objects that `noalias` keeps from unknown code, unless they are passed to it.
    pub(crate) unreachable: Vec<ObjectId>,
    pub(crate) result: Expected,
    pub(crate) unwinding: Unwinding,
    /// Whether the callee may end the program.
    pub(crate) may_exit: bool,
}

/// An operand that is a pointer, and the use that may be made of its object.
pub(crate) struct PassedPointer {
    pub(crate) operand: usize,
    pub(crate) permission: Permission,
    /// For a temporary that the callee does not keep, its size. A pointer to other memory with the
    /// same contents would do as well.
    pub(crate) temporary: Option<u64>,
}

/// Where an exception from a call would go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unwinding {
    Impossible,
    ToHandler,
    OutOfRun,
}

bitflags::bitflags! {
    /// What unknown code may do.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Abilities: u8 {
        const READ = ModRef::READ.bits();
        const WRITE = ModRef::WRITE.bits();
        const READ_INACCESSIBLE = ModRef::READ.bits() << 2;
        const WRITE_INACCESSIBLE = ModRef::WRITE.bits() << 2;
        /// Keep a pointer, to use it later.
        const CAPTURE = 1 << 4;
        const FREE = 1 << 5;
        const SYNC = 1 << 6;
    }
}

impl From<ModRef> for Abilities {
    fn from(access: ModRef) -> Self {
        Self::from_bits_truncate(access.bits())
    }
}

impl Abilities {
    /// What `effects` allow on memory other than that of arguments.
    pub(crate) fn of(effects: MemoryEffects) -> Self {
        Self::from_bits_truncate(effects.other.bits() | effects.inaccessible.bits() << 2)
    }
}

/// The abilities that a callee's attributes leave it, split by what its callers claim.
#[derive(Clone, Copy, Default)]
pub(crate) struct Permission {
    allowed: Abilities,
    /// Those that would break a caller's claim.
    denied: Abilities,
}

impl Permission {
    pub(crate) fn new(allowed: Abilities) -> Self {
        Self { allowed, denied: Abilities::empty() }
    }

    pub(crate) fn allows(self, abilities: Abilities) -> bool {
        self.allowed.contains(abilities)
    }

    pub(crate) fn denies(self, abilities: Abilities) -> bool {
        self.denied.intersects(abilities)
    }

    /// The callee happens not to use these abilities.
    pub(crate) fn forgo(&mut self, abilities: Abilities) {
        self.allowed -= abilities;
    }

    /// Denies all but `limit`.
    pub(crate) fn limit(&mut self, limit: Abilities) {
        self.denied |= self.allowed - limit;
        self.allowed &= limit;
    }

    /// A claim behind this permission that a callee may break with what `original` allows.
    fn claim_against(self, original: Self) -> Option<Claim> {
        let excess = (self.denied & original.allowed).iter().next()?;
        Some(match excess {
            Abilities::CAPTURE => Claim::Captures,
            Abilities::FREE => Claim::NoFree,
            Abilities::SYNC => Claim::NoSync,
            _ => Claim::Memory,
        })
    }
}

/// What follows an event.
#[derive(Clone)]
pub(crate) enum Expected {
    /// A result that the outside chooses.
    Any(Type, Constraints),
    /// A result that the machine already knows.
    Known(Datum),
    /// A return from this `setjmp` of the machine.
    LongJump {
        target: usize,
        value: Datum,
    },
    End(End),
}

impl Request {
    /// A request that touches no memory.
    pub(crate) fn new(action: Action, operands: Vec<Datum>, result: Expected) -> Self {
        let event = Event { action, operands };
        let (elsewhere, pointers, unreachable) = Default::default();
        let (unwinding, may_exit) = (Unwinding::Impossible, false);
        Self { event, elsewhere, pointers, unreachable, result, unwinding, may_exit }
    }

    /// Holds no claim against the callee.
    pub(crate) fn forget_denials(&mut self) {
        for permission in
            self.pointers.iter_mut().map(|it| &mut it.permission).chain([&mut self.elsewhere])
        {
            permission.denied = Abilities::empty();
        }
    }

    /// A claim of this request's callers that the callee may break with what `original` allows it.
    pub(crate) fn claim_against(&self, original: &Self) -> Option<Claim> {
        let against = |passed: &PassedPointer| {
            let same = original.pointers.iter().find(|it| it.operand == passed.operand)?;
            passed.permission.claim_against(same.permission)
        };
        self.elsewhere
            .claim_against(original.elsewhere)
            .or_else(|| self.pointers.iter().find_map(against))
    }

    /// The pointer operands that the callee may use in this way, each with its position.
    pub(crate) fn passed(&self, abilities: Abilities) -> impl Iterator<Item = (usize, Pointer)> {
        let usable = self.pointers.iter().filter(move |it| it.permission.allows(abilities));
        usable.filter_map(|it| Some((it.operand, self.event.operands[it.operand].as_pointer()?)))
    }
}
