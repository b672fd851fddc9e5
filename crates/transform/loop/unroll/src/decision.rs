//! What is done to a loop, or why nothing is. Each displays as its remark.

use std::fmt;

use gyre_cost::Cost;
use gyre_edit::Unexpandable;
use gyre_loop_copy::{Pending, Uncopyable};

use crate::remainder::Remainder;

#[derive(Clone, Debug, strum::AsRefStr)]
pub(crate) enum Plan {
    /// A loop that tests at its start has one more copy than iterations, for its last test.
    FullyUnrolled {
        copies: u64,
        iterations: u64,
    },
    UnrolledByBound(u64),
    PartiallyUnrolled(u32),
    UnrolledAtRunTime(u32, Remainder),
    #[strum(transparent)]
    Peeled(gyre_loop_peel::Plan),
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FullyUnrolled { iterations, .. } => {
                write!(f, "unrolled all {iterations} iterations")
            }
            Self::UnrolledByBound(most) => {
                write!(f, "unrolled all iterations, of which there are at most {most}")
            }
            Self::PartiallyUnrolled(factor) => write!(f, "unrolled by a factor of {factor}"),
            Self::UnrolledAtRunTime(factor, rest) => {
                write!(f, "unrolled by a factor of {factor}, with {rest}")
            }
            Self::Peeled(plan) => plan.fmt(f),
        }
    }
}

/// Why a loop is not unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
pub(crate) enum Refusal {
    #[error(
        "the loop's metadata turns unrolling off, after a pragma, clang's -O1 or -fno-unroll-loops, or earlier unrolling or vectorizing"
    )]
    Disabled,
    #[error("-disable-loop-unrolling is given, and no pragma asks for unrolling")]
    DisabledByFlag,
    #[error("the loop's metadata asks for {0} first, which has not been done")]
    Deferred(Pending),
    #[error(transparent)]
    Uncopyable(#[from] Uncopyable),
    #[error(transparent)]
    NotPeeled(#[from] gyre_loop_peel::Refusal),
    #[error("{count} copies would have a size of {size}, which {flag}={threshold} does not allow")]
    TooLarge { count: u64, size: Cost, flag: &'static str, threshold: Cost },
    #[error(
        "the loop has a size of {size} as it is, which -unroll-threshold={threshold} does not allow"
    )]
    LargeAlready { size: Cost, threshold: Cost },
    #[error(
        "the nest has over {0} instructions, which neither -unroll-threshold nor -unroll-partial-threshold allows"
    )]
    LargeNest(Cost),
    #[error("{count} copies are more than {flag}={limit} allows")]
    TooMany { count: u64, flag: &'static str, limit: u32 },
    #[error("a factor of {0} is asked for, which is left to loop-unroll")]
    OnlyFully(u64),
    #[error("a factor of one leaves the loop as it is")]
    FactorOfOne,
    #[error("the trip count is not a constant")]
    NotConstant,
    #[error(
        "only a bound of {0} iterations is known, and unrolling by a bound is off: {1}; loop-unroll<upperbound> turns it on"
    )]
    BoundOff(u64, Off),
    #[error(
        "unrolling by a factor is off: {0}; -unroll-allow-partial or loop-unroll<partial> turns it on"
    )]
    PartialOff(Off),
    #[error(
        "the trip count is not a constant, and run-time unrolling is off: {0}; -unroll-runtime or loop-unroll<runtime> turns it on"
    )]
    RuntimeOff(Off),
    #[error("unrolling by a factor is off, and would start with the loops inside this one")]
    NestOff,
    #[error(
        "the trip count is not a constant, and the loop's metadata turns run-time unrolling off"
    )]
    RuntimeDisabled,
    #[error("a factor of {0} needs a remainder, which -unroll-allow-remainder=false rules out")]
    RemainderOff(u64),
    #[error("a factor of {0} needs a remainder, which a convergent call rules out")]
    Convergent(u64),
    #[error(
        "the loop runs at most {most} times, which by -unroll-max-upperbound={limit} is too few to gain from a remainder"
    )]
    FewIterations { most: u64, limit: u32 },
    #[error(
        "by the profile the loop runs about {0} times, which is too few to gain from a remainder; -unroll-count overrides this"
    )]
    ShortByProfile(u64),
    #[error("the loop seems to do only what a loop of vectors beside it leaves over")]
    Leftover,
    #[error("no exit has a trip count that can be computed before the loop")]
    Uncounted,
    #[error("the loop has several exits, and -unroll-runtime-multi-exit is off")]
    SeveralExits,
    #[error("the trip count is not computed: {}", .0.naming_flag())]
    CostlyCount(#[from] Unexpandable),
}

/// What keeps one kind of unrolling off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Off {
    /// An option. A pass's parameters, such as those of `-O1`, override the flags.
    #[strum(to_string = "-O1, a flag or a parameter says so")]
    Option,
    /// The target's default for loops without calls.
    #[strum(to_string = "the target does not ask for it")]
    Target,
    /// The target's default for loops with calls.
    #[strum(to_string = "the loop has a call")]
    Calls,
}

/// A refusal with what the user must know to make sense of it.
#[derive(Debug, thiserror::Error, strum::AsRefStr)]
pub(crate) enum Unmet {
    #[error("cannot unroll as the loop's pragma asks: {0}")]
    PragmaNotHonoured(Refusal),
    #[error("{0}, and the limit is that low because the function is optimized for size")]
    TooLargeForSize(Refusal),
}
