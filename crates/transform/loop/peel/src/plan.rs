//! Decides how much to peel, without changing anything.

use std::fmt;

use gyre_cost::Cost;
use gyre_loop_copy::{CopyableLoop, Exits, Pending, Uncopyable, estimated_trips, integer_property};
use gyre_loopinfo::LoopView;
use gyre_scev::Scev;

use crate::comparison::{self, Comparison};
use crate::{LoopPeel, PEELED_COUNT, last, loads, phis};

/// Why the first iterations are peeled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Motive {
    /// A flag gave the count.
    #[strum(to_string = "as a flag asked")]
    Forced,
    /// The profile says that few runs are longer.
    #[strum(to_string = "which by the profile is all that usually runs")]
    Profile,
    /// The first iteration shows that an invariant load cannot trap.
    #[strum(to_string = "to make an invariant load safe to hoist")]
    Load,
    /// A phi is invariant or an induction variable from then on.
    #[strum(to_string = "after which a variable is fixed or a counter")]
    Phi,
    /// A comparison, minimum or maximum has one outcome from then on.
    #[strum(to_string = "to settle a comparison")]
    Comparison,
}

/// Why a loop is not peeled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
pub enum Refusal {
    /// Its metadata says so.
    #[error("the loop's metadata turns peeling off")]
    Disabled,
    /// Another transform is to have the loop first.
    #[error("the loop's metadata asks for {0} first, which has not been done")]
    Deferred(Pending),
    /// An option says so.
    #[error("peeling is turned off, by -unroll-allow-peeling=false or -unroll-peel-max-count=0")]
    TurnedOff,
    /// It must not be copied, or not so often.
    #[error(transparent)]
    Uncopyable(#[from] Uncopyable),
    /// Threads that meet in one call would reach different copies of it.
    #[error("the loop has a convergent call")]
    Convergent,
    /// It is not innermost.
    #[error("the loop has loops inside, and -unroll-allow-loop-nests-peeling is off")]
    Nest,
    /// Not even one more copy fits.
    #[error("twice the loop's size of {size} is over -unroll-threshold={threshold}")]
    TooLarge {
        /// The loop's size.
        size: Cost,
        /// The limit.
        threshold: Cost,
    },
    /// Any copy would make the function larger.
    #[error("the function is optimized for size; -unroll-force-peel-count overrides this")]
    ForSize,
    /// Earlier runs have peeled all that is allowed.
    #[error(
        "{already} iterations have been peeled already, and -unroll-peel-max-count={limit} allows no more"
    )]
    AlreadyPeeled {
        /// The iterations that they peeled.
        already: u64,
        /// The limit.
        limit: u32,
    },
    /// There is no [`Motive`].
    #[error(
        "no phi, comparison or load would become simpler; -unroll-force-peel-count overrides this"
    )]
    NoMotive,
}

/// What to peel. It displays as a remark.
#[derive(Clone, Debug)]
pub struct Plan(pub(crate) Peeling);

#[derive(Clone, Debug, strum::AsRefStr)]
pub(crate) enum Peeling {
    #[strum(serialize = "Peeled")]
    First { count: u32, motive: Motive, comparisons: Vec<Comparison> },
    #[strum(serialize = "PeeledLast")]
    Last(last::Plan),
}

impl AsRef<str> for Plan {
    fn as_ref(&self) -> &str {
        self.0.as_ref()
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Peeling::First { count: 1, motive, .. } => write!(f, "peeled 1 iteration, {motive}"),
            Peeling::First { count, motive, .. } => {
                write!(f, "peeled {count} iterations, {motive}")
            }
            Peeling::Last(_) => write!(f, "peeled the last iteration, {}", Motive::Comparison),
        }
    }
}

impl LoopPeel {
    /// Decides what the pass would do to a loop whose metadata allows it.
    pub fn plan(
        &self,
        scev: &mut Scev,
        copyable: &CopyableLoop,
        exits: &Exits,
    ) -> Result<Plan, Refusal> {
        let view = scev.view(copyable.id);
        self.check_allowed(view)?;
        if copyable.summary.is_convergent() {
            return Err(Refusal::Convergent);
        }
        let mut peeling = match self.forced_count.filter(|&count| count > 0) {
            Some(count) => {
                Peeling::First { count, motive: Motive::Forced, comparisons: Vec::new() }
            }
            None => self.choose(scev, copyable, exits)?,
        };
        let copies = match &mut peeling {
            Peeling::First { count, .. } => {
                let most = exits.most_trips().and_then(|trips| trips.try_into().ok());
                *count = most.map_or(*count, |most: u32| most.min(*count));
                u64::from(*count)
            }
            Peeling::Last(_) => 1,
        };
        CopyableLoop::check_room(view, copies)?;
        Ok(Plan(peeling))
    }

    /// Whether the options let this loop be peeled at all.
    pub fn check_allowed(&self, view: LoopView) -> Result<(), Refusal> {
        match self.forced_count {
            None | Some(0) if !self.is_allowed => Err(Refusal::TurnedOff),
            _ if !self.allows_nests && !view.is_innermost() => Err(Refusal::Nest),
            _ => Ok(()),
        }
    }

    fn choose(
        &self,
        scev: &mut Scev,
        copyable: &CopyableLoop,
        exits: &Exits,
    ) -> Result<Peeling, Refusal> {
        let view = scev.view(copyable.id);
        let most =
            self.most_to_peel(copyable, integer_property(view, PEELED_COUNT).unwrap_or(0))?;
        // To leave one iteration or none would be full unrolling, which has its own limits.
        let spare = exits.most_trips().map_or(u64::MAX, |trips| trips.saturating_sub(2));
        let most_to_settle = spare.min(most.into()) as u32;
        let (counts, rest): (Vec<_>, Vec<_>) = comparison::find(scev, copyable)
            .into_iter()
            .map(|mut it| (it.iterations_to_settle(scev, copyable.id, most_to_settle), it))
            .partition(|it| it.0.is_some());
        let by_comparisons = counts.iter().filter_map(|it| it.0).max().unwrap_or(0);
        let by_phis = phis::iterations_to_settle(scev, copyable, most);
        tracing::debug!(most, by_comparisons, by_phis, "iterations to peel:");
        let comparisons = counts.into_iter().map(|it| it.1).collect();
        let (count, motive) = (by_comparisons, Motive::Comparison).max((by_phis, Motive::Phi));
        if count > 0 {
            return Ok(Peeling::First { count, motive, comparisons });
        } else if loads::would_be_safe(scev, copyable) {
            return Ok(Peeling::First { count: 1, motive: Motive::Load, comparisons });
        }
        let rest = rest.into_iter().map(|it| it.1).filter(|_| most_to_settle > 0);
        if let Some(plan) = last::plan(scev, copyable, exits, rest, self.budget) {
            return Ok(Peeling::Last(plan));
        }
        let estimate =
            (self.uses_profile && exits.trips().is_none()).then(|| estimated_trips(view));
        let count = estimate.flatten().filter(|&it| it <= most.into()).ok_or(Refusal::NoMotive)?;
        Ok(Peeling::First { count: count as u32, motive: Motive::Profile, comparisons })
    }

    fn most_to_peel(&self, copyable: &CopyableLoop, already: u64) -> Result<u32, Refusal> {
        let (size, threshold) = (copyable.summary.size(), self.threshold);
        let by_size = (threshold.0 / size.0.max(1)).saturating_sub(1);
        match u64::from(self.max_count).saturating_sub(already) as u32 {
            _ if by_size == 0 => Err(Refusal::TooLarge { size, threshold }),
            0 if already == 0 => Err(Refusal::TurnedOff),
            0 => Err(Refusal::AlreadyPeeled { already, limit: self.max_count }),
            by_count => Ok(by_count.min(by_size)),
        }
    }
}
