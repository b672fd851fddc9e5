//! Why a loop is not vectorized.

use std::fmt;

use gyre_edit::Unexpandable;
use gyre_ir::Inst;

/// Why a loop stays scalar. A sentence whose variant holds an instruction ends with its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
pub(crate) enum Refusal {
    #[error("the loop is vectorized already, or is a slow path")]
    Finished,
    #[error("the loop's metadata turns vectorization off")]
    Disabled,
    #[error("only loops with a pragma are vectorized")]
    NotForced,
    #[error("only innermost loops are vectorized")]
    NotInnermost,
    #[error("the pragma is not followed, since only innermost loops are vectorized")]
    OuterPragma,
    #[error("the function's target has no vector registers; -mtriple or -mattr can name some")]
    NoVectorUnit,
    #[error("the loop has no preheader, an irreducible cycle, or a terminator that is no branch")]
    NotCanonical,
    #[error("the loop has more than {0} blocks or carried values, or {1} instructions")]
    TooLarge(usize, usize),
    #[error("the loop has more than {0} loads and stores")]
    TooManyAccesses(usize),
    #[error("there is no vector form of the call of")]
    Call(Inst),
    #[error("there is no vector form of the call through a pointer")]
    IndirectCall(Inst),
    #[error("there is no vector form of the inline assembly")]
    Assembly(Inst),
    #[error("there is no vector form of the copy or fill of a whole struct or array")]
    BlockCopy(Inst),
    #[error("a variable of the loop's body is kept in memory")]
    LocalInMemory(Inst),
    #[error("`errno` may be set by the call of")]
    SetsErrno(Inst),
    #[error("each iteration must make its own volatile or atomic access to")]
    Ordered(Inst),
    #[error("there is no vector form of the `{0}`")]
    Unsupported(&'static str, Inst),
    #[error("the loop has no counter or pointer that changes by a fixed step")]
    NoCounter,
    #[error("how often the loop runs is not known when it starts")]
    Uncounted,
    #[error("the loop runs at most {0} times, which is too few")]
    TooShort(u64),
    #[error("the loop seems to do only what a loop of vectors beside it leaves over")]
    Leftover,
    #[error("each iteration needs the one before it, to compute")]
    Recurrence(Inst),
    #[error("another order of the floating-point operations would change")]
    StrictReduction(Inst),
    #[error("an exit or a store needs each intermediate state of")]
    PartialResult(Inst),
    #[error("an iteration depends on the one before it, through")]
    Dependence([Inst; 2]),
    #[error("a vector loop would swap two accesses of one iteration to")]
    Overtakes([Inst; 2]),
    #[error("every iteration updates the same place in")]
    SamePlace([Inst; 2]),
    #[error("no test before the loop can tell whether another access overlaps")]
    MayOverlap([Inst; 2]),
    #[error("two iterations may use the same element of")]
    MayCollide([Inst; 2]),
    #[error("a vector loop cannot make the conditional access to")]
    ConditionalAccess(Inst),
    #[error("the loop may stop early, and it may not be safe to read ahead in")]
    ReadAhead(Inst),
    #[error("the tests for overlap are more than -runtime-memory-check-threshold={0} allows")]
    TooManyChecks(u32),
    #[error("the loop cannot be set up: {0}")]
    NotExpanded(#[from] Unexpandable),
    #[error("a vector loop would need tests or a remainder, which -Os, -Oz and optsize forbid")]
    Grows,
    #[error("{0}")]
    Unprofitable(Estimate),
    #[error("{0}")]
    Gaps(Estimate),
}

impl Refusal {
    /// Two accesses that are known to meet too soon.
    pub(crate) fn dependent_pair(self) -> Option<[Inst; 2]> {
        match self {
            Self::Dependence(pair) | Self::Overtakes(pair) | Self::SamePlace(pair) => Some(pair),
            _ => None,
        }
    }
}

/// The costs of the best vector loop, which does not pay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Estimate {
    pub(crate) lanes: u32,
    pub(crate) vector: u32,
    /// The cost of as many scalar iterations.
    pub(crate) scalar: u32,
    /// What is most to blame, if something stands out and somebody asks.
    pub(crate) burden: Option<(Burden, Inst)>,
    pub(crate) splits_records: bool,
}

/// Something that costs more in a vector than lane by lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Burden {
    #[strum(to_string = "the gaps between the accesses to")]
    Gaps,
    #[strum(to_string = "the scattered accesses to")]
    Scattered,
    #[strum(to_string = "the conditional access to")]
    Masked,
    #[strum(to_string = "the operation")]
    Operation,
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} lanes are estimated to ", self.lanes)?;
        match 100 * u64::from(self.vector) / u64::from(self.scalar) {
            percent @ ..100 => write!(f, "save only {}% of the time", 100 - percent)?,
            100..110 => write!(f, "save no time")?,
            percent => write!(f, "take {}.{} times as long", percent / 100, percent % 100 / 10)?,
        }
        self.burden.map_or(Ok(()), |(burden, _)| write!(f, ", mostly because of {burden}"))
    }
}
