//! What is done to a loop, or why nothing is. Each displays as its remark.

use gyre_cost::Cost;
use gyre_edit::Unexpandable;
use gyre_loop_copy::Uncopyable;

use crate::remainder::Remainder;

#[derive(Clone, Debug, strum::AsRefStr, strum::Display)]
pub(crate) enum Plan {
    #[strum(to_string = "unrolled all {0} iterations")]
    FullyUnrolled(u64),
    #[strum(to_string = "unrolled all iterations, of which there are at most {0}")]
    UnrolledByBound(u64),
    #[strum(to_string = "unrolled by a factor of {0}")]
    PartiallyUnrolled(u32),
    #[strum(to_string = "unrolled by a factor of {0}, with {1}")]
    UnrolledAtRunTime(u32, Remainder),
    #[strum(transparent)]
    Peeled(gyre_loop_peel::Plan),
}

/// Why a loop is not unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum Refusal {
    #[error("the loop's metadata turns unrolling off")]
    Disabled,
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
    #[error("the nest has more blocks than the threshold of {0} allows instructions")]
    LargeNest(Cost),
    #[error("{count} is more than {flag}={limit}")]
    TooMany { count: u64, flag: &'static str, limit: u32 },
    #[error("a factor of {0} is asked for, which is left to loop-unroll")]
    OnlyFully(u64),
    #[error("a factor of one leaves the loop as it is")]
    FactorOfOne,
    #[error("the trip count is not a constant")]
    NotConstant,
    #[error("the trip count is not a constant, and run-time unrolling is off for this loop")]
    RuntimeOff,
    #[error("a factor of {0} needs a remainder, which -unroll-allow-remainder=false rules out")]
    RemainderOff(u64),
    #[error("a factor of {0} needs a remainder, which a convergent call rules out")]
    Convergent(u64),
    #[error("the loop runs at most {0} times, which is too few to gain from a remainder")]
    FewIterations(u64),
    #[error(
        "by the profile the loop runs about {0} times, which is too few to gain from a remainder"
    )]
    ShortByProfile(u64),
    #[error("no exit has a trip count that can be computed before the loop")]
    Uncounted,
    #[error("the loop has several exits, and -unroll-runtime-multi-exit is off")]
    SeveralExits,
    #[error("the trip count is not computed: {0}")]
    CostlyCount(#[from] Unexpandable),
}

/// A pragma that the loop does not get.
#[derive(Debug, strum::AsRefStr, strum::Display)]
pub(crate) enum Unmet {
    #[strum(to_string = "cannot unroll as the loop's pragma asks: {0}")]
    PragmaNotHonoured(Refusal),
}
