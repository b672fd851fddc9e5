//! The options of unrolling and peeling.

use clap::{ArgAction::Set, Args};
use gyre_cost::Cost;
use gyre_loop_peel::LoopPeel;
use gyre_loop_unroll::UnrollOptions;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Unrolling")]
#[group(skip)]
pub(super) struct Unrolling {
    /// Unroll every loop by this factor
    #[arg(long, value_name = "N")]
    unroll_count: Option<u32>,
    /// The size limit for full unrolling and peeling [default: by the level]
    #[arg(long, value_name = "SIZE")]
    unroll_threshold: Option<u32>,
    /// That limit up to O2 [default: 150]
    #[arg(long, value_name = "SIZE")]
    unroll_threshold_default: u32,
    /// That limit at O3 [default: 300]
    #[arg(long, value_name = "SIZE")]
    unroll_threshold_aggressive: u32,
    /// The size limit for partial and run-time unrolling [default: by the target]
    #[arg(long, value_name = "SIZE")]
    unroll_partial_threshold: Option<u32>,
    /// The size limit for what a pragma or -unroll-count asks [default: 16384]
    #[arg(long, value_name = "SIZE")]
    pragma_unroll_threshold: u32,
    /// How far folding may raise the limit for full unrolling [default: 400]
    #[arg(long, value_name = "PERCENT")]
    unroll_max_percent_threshold_boost: Option<u32>,
    /// The most iterations to try out for what folds [default: 10]
    #[arg(long, value_name = "N")]
    unroll_max_iteration_count_to_analyze: u32,
    /// The greatest factor for partial and run-time unrolling
    #[arg(long, value_name = "N")]
    unroll_max_count: Option<u32>,
    /// The most iterations to unroll fully
    #[arg(long, value_name = "N")]
    unroll_full_max_count: Option<u32>,
    /// The most iterations to unroll by an upper bound [default: 8]
    #[arg(long, value_name = "N")]
    unroll_max_upperbound: u32,
    /// Unroll by a factor when the trip count is a constant [default: by the target]
    #[arg(long)]
    unroll_allow_partial: Option<bool>,
    /// Allow a factor that does not divide the trip count [default: true]
    #[arg(long, action = Set)]
    unroll_allow_remainder: bool,
    /// Unroll with a remainder when the trip count is not a constant [default: by the target]
    #[arg(long)]
    unroll_runtime: Option<bool>,
    /// Put the remainder after the loop, not before [default: by the loop]
    #[arg(long)]
    unroll_runtime_epilog: Option<bool>,
    /// Give a remainder to loops with several exits [default: by the loop]
    #[arg(long)]
    unroll_runtime_multi_exit: Option<bool>,
    /// Unroll the remainder fully
    #[arg(long, action = Set)]
    unroll_remainder: bool,
    /// Let the copies keep running totals of their own
    #[arg(long, action = Set)]
    unroll_add_parallel_reductions: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Peeling")]
#[group(skip)]
pub(super) struct Peeling {
    /// Peel this many iterations, instead of unrolling
    #[arg(long, value_name = "N", conflicts_with = "unroll_count")]
    pub(super) unroll_peel_count: Option<u32>,
    /// Peel this many iterations off each loop that is not unrolled fully
    #[arg(long, value_name = "N")]
    unroll_force_peel_count: Option<u32>,
    /// The most iterations to peel off one loop [default: 7]
    #[arg(long, value_name = "N")]
    unroll_peel_max_count: u32,
    /// Peel where that simplifies a loop [default: true]
    #[arg(long, action = Set)]
    unroll_allow_peeling: bool,
    /// Peel loops with loops inside too
    #[arg(long, action = Set)]
    unroll_allow_loop_nests_peeling: bool,
}

impl Default for Unrolling {
    fn default() -> Self {
        let usual = UnrollOptions::default();
        Self {
            unroll_count: None,
            unroll_threshold: None,
            unroll_threshold_default: usual.default_threshold.0,
            unroll_threshold_aggressive: usual.aggressive_threshold.0,
            unroll_partial_threshold: None,
            pragma_unroll_threshold: usual.pragma_threshold.0,
            unroll_max_percent_threshold_boost: None,
            unroll_max_iteration_count_to_analyze: usual.max_iterations_to_analyze,
            unroll_max_count: None,
            unroll_full_max_count: None,
            unroll_max_upperbound: usual.max_upper_bound,
            unroll_allow_partial: None,
            unroll_allow_remainder: usual.allows_remainder,
            unroll_runtime: None,
            unroll_runtime_epilog: None,
            unroll_runtime_multi_exit: None,
            unroll_remainder: usual.unrolls_remainder,
            unroll_add_parallel_reductions: usual.splits_reductions,
        }
    }
}

impl Unrolling {
    pub(super) fn options(&self) -> UnrollOptions {
        let usual = UnrollOptions::default();
        UnrollOptions {
            count: self.unroll_count,
            threshold: self.unroll_threshold.map(Cost),
            default_threshold: Cost(self.unroll_threshold_default),
            aggressive_threshold: Cost(self.unroll_threshold_aggressive),
            partial_threshold: self.unroll_partial_threshold.map(Cost),
            pragma_threshold: Cost(self.pragma_unroll_threshold),
            max_boost_percent: self.unroll_max_percent_threshold_boost,
            max_iterations_to_analyze: self.unroll_max_iteration_count_to_analyze,
            max_count: self.unroll_max_count.unwrap_or(usual.max_count),
            full_max_count: self.unroll_full_max_count.unwrap_or(usual.full_max_count),
            max_upper_bound: self.unroll_max_upperbound,
            partial: self.unroll_allow_partial,
            runtime: self.unroll_runtime,
            allows_remainder: self.unroll_allow_remainder,
            epilogue: self.unroll_runtime_epilog,
            multi_exit: self.unroll_runtime_multi_exit,
            unrolls_remainder: self.unroll_remainder,
            splits_reductions: self.unroll_add_parallel_reductions,
            ..usual
        }
    }
}

impl Default for Peeling {
    fn default() -> Self {
        let usual = LoopPeel::default();
        Self {
            unroll_peel_count: None,
            unroll_force_peel_count: None,
            unroll_peel_max_count: usual.max_count,
            unroll_allow_peeling: usual.is_allowed,
            unroll_allow_loop_nests_peeling: usual.allows_nests,
        }
    }
}

impl Peeling {
    /// `budget` is what computing a trip count may cost.
    pub(super) fn options(&self, budget: u32) -> LoopPeel {
        LoopPeel {
            forced_count: self.unroll_force_peel_count,
            is_allowed: self.unroll_allow_peeling,
            allows_nests: self.unroll_allow_loop_nests_peeling,
            max_count: self.unroll_peel_max_count,
            budget,
            ..LoopPeel::default()
        }
    }
}
