//! The options, and what they come to for one loop.

use gyre_cost::Cost;
use gyre_ir::Function;
use gyre_loop_copy::{CopyableLoop, Pragma};
use gyre_loop_peel::LoopPeel;
use gyre_options::options;
use gyre_pass::SizeGoal;
use gyre_target::Target;

/// The size of the test and the branch that close a loop. Unrolling does not repeat them.
pub(crate) const BACK_EDGE: Cost = Cost(2);

options! {
    /// The options of both passes. One that is `None` is left to the target, the level or the loop.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct UnrollOptions in "Unrolling" {
        /// Unroll every loop by this factor.
        pub count: Option<u32> = None => flag("unroll-count"),
        /// The size limit for full unrolling and peeling, instead of the level's.
        pub threshold: Option<Cost> = None => flag("unroll-threshold"),
        /// The size limit for full unrolling and peeling up to O2.
        pub default_threshold: Cost = Cost(150) => flag("unroll-threshold-default"),
        /// The size limit for full unrolling and peeling at O3.
        pub aggressive_threshold: Cost = Cost(300) => flag("unroll-threshold-aggressive"),
        /// Whether the level is `O3`.
        pub is_aggressive: bool = false,
        /// The size limit for every kind of unrolling under `optsize` and `minsize`.
        pub optsize_threshold: Cost = Cost::FREE => flag("unroll-optsize-threshold"),
        /// The size limit for partial and run-time unrolling, instead of the target's.
        pub partial_threshold: Option<Cost> = None => flag("unroll-partial-threshold"),
        /// The size limit for what a pragma or `-unroll-count` asks.
        pub pragma_threshold: Cost = Cost(16 * 1024) => flag("pragma-unroll-threshold"),
        /// To what percentage folding may raise the limit for full unrolling, instead of 400.
        pub max_boost_percent: Option<u32> = None => flag("unroll-max-percent-threshold-boost"),
        /// The most iterations to try out for what folds.
        pub max_iterations_to_analyze: u32 = 10 => flag("unroll-max-iteration-count-to-analyze"),
        /// The greatest factor for partial and run-time unrolling.
        pub max_count: Option<u32> = None => flag("unroll-max-count"),
        /// The most iterations to unroll fully.
        pub full_max_count: Option<u32> = None
            => flag("unroll-full-max-count").parameter("full-unroll-max"),
        /// The most iterations to unroll by an upper bound.
        pub max_upper_bound: u32 = 8 => flag("unroll-max-upperbound"),
        /// Unroll by an upper bound. Unless this is set, the target decides.
        pub upper_bound: Option<bool> = None => parameter("upperbound"),
        /// Unroll by a factor when the trip count is a constant. Unless this is set, the target decides.
        pub partial: Option<bool> = None => flag("unroll-allow-partial").parameter("partial"),
        /// Allow a factor that does not divide the trip count.
        pub allows_remainder: bool = true => flag("unroll-allow-remainder"),
        /// Unroll with a remainder when the trip count is not a constant. Unless this is set, the
        /// target decides.
        pub runtime: Option<bool> = None => flag("unroll-runtime").parameter("runtime"),
        /// Put the remainder after the loop, not before. Unless this is set, the loop decides.
        pub epilogue: Option<bool> = None => flag("unroll-runtime-epilog"),
        /// Give a remainder to loops with several exits. Unless this is set, the loop decides.
        pub multi_exit: Option<bool> = None => flag("unroll-runtime-multi-exit"),
        /// Unroll the remainder fully.
        pub unrolls_remainder: bool = false => flag("unroll-remainder"),
        /// Let the copies keep running totals of their own.
        pub splits_reductions: bool = false => flag("unroll-add-parallel-reductions"),
        /// Have the unroller leave alone every loop without a pragma that asks for unrolling.
        pub needs_pragma: bool = false => flag("disable-loop-unrolling"),
        /// Peel this many iterations, instead of unrolling.
        pub peel_count: Option<u32> = None => flag("unroll-peel-count").section("Peeling"),
        /// For loops that are not unrolled fully. Its threshold is replaced by the one here, and its
        /// budget is also that for trip counts.
        pub peel: LoopPeel,
        /// The target, instead of the one that the module's triple names.
        pub target: Option<Target> = None,
    }
}

/// What the options, the target and the size goal allow for one loop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The size of the loop, which is taken to be more than that of its back edge.
    pub(crate) size: Cost,
    pub(crate) threshold: Cost,
    pub(crate) partial_threshold: Cost,
    pub(crate) max_boost_percent: u32,
    pub(crate) runtime_count: u32,
    pub(crate) upper_bound: bool,
    pub(crate) partial: bool,
    pub(crate) runtime: bool,
    pub(crate) search_loops: bool,
    pub(crate) allows_remainder: bool,
}

impl UnrollOptions {
    /// The options of `loop-peel` as a pass of its own.
    pub fn peeling(&self) -> LoopPeel {
        let peel = LoopPeel { threshold: self.threshold_for_speed(), ..self.peel };
        match self.peel_count {
            forced_count @ Some(1..) => LoopPeel { forced_count, allows_nests: true, ..peel },
            _ => peel,
        }
    }

    /// Whether a flag or `pragma` asks for unrolling or peeling that the usual limits might refuse.
    pub(crate) fn is_directed(&self, pragma: Pragma) -> bool {
        pragma != Pragma::Absent
            || self.count.or(self.peel_count).or(self.peel.forced_count).is_some()
    }

    fn threshold_for_speed(&self) -> Cost {
        let by_level =
            if self.is_aggressive { self.aggressive_threshold } else { self.default_threshold };
        self.threshold.unwrap_or(by_level)
    }

    fn target(&self, function: &Function) -> &Target {
        self.target.as_ref().unwrap_or_else(|| Target::of_triple(function.module().triple()))
    }

    /// No loop of this size or more is copied unless it folds, or is asked to be.
    pub(crate) fn greatest_threshold(&self, function: &Function) -> Cost {
        let by_target = |has_calls| Cost(self.target(function).tuning(has_calls).partial_threshold);
        let partial =
            self.partial_threshold.unwrap_or_else(|| by_target(true).max(by_target(false)));
        self.threshold_for_speed().max(partial).max(self.optsize_threshold)
    }

    pub(crate) fn limits(
        &self,
        function: &Function,
        copyable: &CopyableLoop,
        goal: SizeGoal,
    ) -> Limits {
        let tuning = self.target(function).tuning(copyable.summary.calls() > 0);
        let size = copyable.summary.size().max(BACK_EDGE + Cost::BASIC);
        let (threshold, partial_threshold, boost) = match goal {
            SizeGoal::Speed => (self.threshold_for_speed(), Cost(tuning.partial_threshold), 400),
            // Unless a flag allows more, only what makes the code no larger.
            _ => {
                let threshold = self.threshold.unwrap_or(self.optsize_threshold);
                (threshold.max(size + Cost::BASIC), self.optsize_threshold, 100)
            }
        };
        Limits {
            size,
            threshold,
            partial_threshold: self.partial_threshold.unwrap_or(partial_threshold),
            max_boost_percent: self.max_boost_percent.unwrap_or(boost),
            runtime_count: tuning.runtime_count,
            upper_bound: self.upper_bound.unwrap_or(tuning.upper_bound),
            partial: self.partial.unwrap_or(tuning.partial),
            runtime: self.runtime.unwrap_or(tuning.runtime),
            search_loops: tuning.search_loops,
            allows_remainder: self.allows_remainder && !copyable.summary.is_convergent(),
        }
    }
}

impl Limits {
    /// The size of `count` copies of the body with one back edge.
    pub(crate) fn size_of(&self, count: u64) -> Cost {
        Cost(self.size.0 - BACK_EDGE.0).times(count) + BACK_EDGE
    }

    /// The most copies whose size is within `threshold`.
    pub(crate) fn copies_within(&self, threshold: Cost) -> u32 {
        threshold.0.saturating_sub(BACK_EDGE.0) / (self.size.0 - BACK_EDGE.0)
    }
}
