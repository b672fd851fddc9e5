//! The ways in which a run ends.

use thiserror::Error;

use crate::Datum;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// The function returned, with its result unless that is `void`.
    Returned(Option<Datum>),
    /// An exception left the function.
    Unwound,
    /// The last event was a trap, or a call that never returns.
    Exited,
    /// The last event was a deoptimization.
    Deoptimized,
    /// It repeated its state, and may do so forever.
    Forever,
    /// It used all its fuel, or would have, in a cycle that may or may not be legal.
    OutOfFuel,
    /// Its behaviour is undefined.
    Undefined(Undefined),
    /// It did something that the interpreter cannot follow.
    Unsupported(Unsupported),
}

impl End {
    /// Whether the language reference says what the whole run does.
    pub fn is_decisive(&self) -> bool {
        !matches!(self, Self::OutOfFuel | Self::Undefined(_) | Self::Unsupported(_))
    }
}

/// A kind of undefined behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum Undefined {
    #[error("a branch on poison or undef")]
    Branch,
    #[error("a division by zero, poison or undef, or one that overflows")]
    Division,
    #[error("reaching `unreachable`")]
    Unreachable,
    #[error("an address that is poison or undef")]
    Address,
    #[error("an access outside any object")]
    OutOfBounds,
    #[error("a misaligned access")]
    Misaligned,
    #[error("a write to a constant, or to an object whose life has ended")]
    NotWritable,
    #[error("a `memcpy` between ranges that overlap")]
    Overlap,
    #[error("a size that is poison or undef")]
    Size,
    #[error("poison or undef where `noundef` was promised")]
    NoUndef,
    #[error("a pointer that is not `dereferenceable` as promised")]
    NotDereferenceable,
    #[error("an `llvm.assume` that does not hold")]
    Assumption,
    #[error("a call or jump to something that is no such target")]
    Target,
    #[error("a return from a `noreturn` function, or an exception from a `nounwind` one")]
    Exit,
    #[error("an endless loop where progress was promised")]
    NoProgress,
    #[error("freeing what is no live allocation")]
    Free,
    #[error("a breach of {0}")]
    Claim(#[from] Claim),
}

/// What an attribute or metadata claims of a function's behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum Claim {
    #[error("`noalias`")]
    NoAlias,
    #[error("`!alias.scope` and `!noalias`")]
    Scopes,
    #[error("`!tbaa`")]
    Types,
    #[error("`memory(...)`, `readonly`, `writeonly` or `readnone`")]
    Memory,
    #[error("`captures(...)`")]
    Captures,
    #[error("`nofree`")]
    NoFree,
    #[error("`nosync`")]
    NoSync,
    #[error("`norecurse`")]
    NoRecurse,
    #[error("`willreturn`")]
    WillReturn,
    #[error("`returned`")]
    Returned,
}

/// Something that the interpreter cannot follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum Unsupported {
    #[error("a target whose data layout is unknown")]
    Layout,
    #[error("a scalable, target-specific or very large type")]
    Type,
    #[error("this arithmetic on this floating-point format")]
    Float,
    #[error("`{0}`")]
    Operation(&'static str),
    #[error("one of its intrinsics")]
    Intrinsic,
    #[error("unnamed globals that were renumbered")]
    Renumbered,
    #[error("a call to an `available_externally` function whose body was dropped")]
    DroppedBody,
    #[error("more memory than its pointers can address")]
    AddressSpace,
}

impl From<Undefined> for End {
    fn from(kind: Undefined) -> Self {
        Self::Undefined(kind)
    }
}

impl From<Unsupported> for End {
    fn from(kind: Unsupported) -> Self {
        Self::Unsupported(kind)
    }
}
