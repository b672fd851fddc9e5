//! The options, and what they come to for one loop.

use gyre_cost::Cost;
use gyre_ir::Function;
use gyre_loop_copy::{Pragma, Subject};
use gyre_loop_peel::LoopPeel;
use gyre_pass::SizeGoal;
use gyre_target::Target;

/// The size of the test and the branch that close a loop. Unrolling does not repeat them.
pub(crate) const BACK_EDGE: Cost = Cost(2);

/// The options of both passes. One that is `None` is left to the target, the level or the loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnrollOptions {
    /// `-unroll-count`: the factor for every loop.
    pub count: Option<u32>,
    /// `-unroll-threshold`: the limit on the size of a fully unrolled or peeled loop.
    pub threshold: Option<Cost>,
    /// `-unroll-threshold-default`: that limit up to `O2`.
    pub default_threshold: Cost,
    /// `-unroll-threshold-aggressive`: that limit at `O3`.
    pub aggressive_threshold: Cost,
    /// Whether the level is `O3`.
    pub is_aggressive: bool,
    /// `-unroll-partial-threshold`: the limit on the size of an unrolled loop that is still a loop.
    pub partial_threshold: Option<Cost>,
    /// `-pragma-unroll-threshold`: the limit for a loop that asks to be unrolled.
    pub pragma_threshold: Cost,
    /// `-unroll-max-percent-threshold-boost`: how far folding may raise the threshold.
    pub max_boost_percent: Option<u32>,
    /// `-unroll-max-iteration-count-to-analyze`: the most iterations to try out for what folds.
    pub max_iterations_to_analyze: u32,
    /// `-unroll-max-count`: the greatest factor for partial and run-time unrolling.
    pub max_count: u32,
    /// `-unroll-full-max-count`: the most iterations to unroll fully.
    pub full_max_count: u32,
    /// `-unroll-max-upperbound`: the most iterations to unroll by an upper bound.
    pub max_upper_bound: u32,
    /// `loop-unroll<upperbound>`: whether to unroll by an upper bound.
    pub upper_bound: Option<bool>,
    /// `-unroll-allow-partial`: whether to unroll by a factor when the count is a constant.
    pub partial: Option<bool>,
    /// `-unroll-runtime`: whether to unroll with a remainder when it is not.
    pub runtime: Option<bool>,
    /// `-unroll-allow-remainder`: whether the factor need not divide the count.
    pub allows_remainder: bool,
    /// `-unroll-runtime-epilog`: whether the remainder comes after the loop, or before.
    pub epilogue: Option<bool>,
    /// `-unroll-runtime-multi-exit`: whether a loop with several exits may get a remainder.
    pub multi_exit: Option<bool>,
    /// `-unroll-remainder`: whether to unroll the remainder fully.
    pub unrolls_remainder: bool,
    /// `-unroll-add-parallel-reductions`: whether copies keep running totals of their own.
    pub splits_reductions: bool,
    /// `-unroll-peel-count`: peel this many iterations instead of unrolling.
    pub peel_count: Option<u32>,
    /// For loops that are not unrolled fully. Its threshold is replaced by the one here, and its
    /// budget is also that for trip counts.
    pub peel: LoopPeel,
    /// `-target-file`: the target, instead of the one that the module's triple names.
    pub target: Option<Target>,
}

impl Default for UnrollOptions {
    fn default() -> Self {
        Self {
            count: None,
            threshold: None,
            default_threshold: Cost(150),
            aggressive_threshold: Cost(300),
            is_aggressive: false,
            partial_threshold: None,
            pragma_threshold: Cost(16 * 1024),
            max_boost_percent: None,
            max_iterations_to_analyze: 10,
            max_count: u32::MAX,
            full_max_count: u32::MAX,
            max_upper_bound: 8,
            upper_bound: None,
            partial: None,
            runtime: None,
            allows_remainder: true,
            epilogue: None,
            multi_exit: None,
            unrolls_remainder: false,
            splits_reductions: false,
            peel_count: None,
            peel: LoopPeel::default(),
            target: None,
        }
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
        self.threshold_for_speed().max(partial)
    }

    pub(crate) fn limits(&self, function: &Function, subject: &Subject, goal: SizeGoal) -> Limits {
        let tuning = self.target(function).tuning(subject.summary.calls() > 0);
        let size = subject.summary.size().max(BACK_EDGE + Cost::BASIC);
        let (threshold, partial_threshold, boost) = match goal {
            SizeGoal::Speed => (self.threshold_for_speed(), Cost(tuning.partial_threshold), 400),
            // Only what makes the code no larger.
            _ => (self.threshold.unwrap_or_default().max(size + Cost::BASIC), Cost::FREE, 100),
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
            allows_remainder: self.allows_remainder && !subject.summary.is_convergent(),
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
