//! The flags of unrolling and peeling.

use std::fs;

use clap::Args;
use gyre_cost::Cost;
use gyre_loop_peel::LoopPeel;
use gyre_loop_unroll::{Target, UnrollOptions};

#[derive(Args)]
#[command(next_help_heading = "Unrolling")]
pub(crate) struct UnrollFlags {
    /// Unroll every loop by this factor
    #[arg(long, value_name = "N")]
    unroll_count: Option<u32>,
    /// The size limit for full unrolling and peeling [default: by the level]
    #[arg(long, value_name = "SIZE")]
    unroll_threshold: Option<u32>,
    /// That limit up to O2 [default: 150]
    #[arg(long, value_name = "SIZE")]
    unroll_threshold_default: Option<u32>,
    /// That limit at O3 [default: 300]
    #[arg(long, value_name = "SIZE")]
    unroll_threshold_aggressive: Option<u32>,
    /// The size limit for partial and run-time unrolling [default: by the target]
    #[arg(long, value_name = "SIZE")]
    unroll_partial_threshold: Option<u32>,
    /// The size limit for what a pragma or -unroll-count asks [default: 16384]
    #[arg(long, value_name = "SIZE")]
    pragma_unroll_threshold: Option<u32>,
    /// How far folding may raise the limit for full unrolling [default: 400]
    #[arg(long, value_name = "PERCENT")]
    unroll_max_percent_threshold_boost: Option<u32>,
    /// The most iterations to try out for what folds [default: 10]
    #[arg(long, value_name = "N")]
    unroll_max_iteration_count_to_analyze: Option<u32>,
    /// The greatest factor for partial and run-time unrolling
    #[arg(long, value_name = "N")]
    unroll_max_count: Option<u32>,
    /// The most iterations to unroll fully
    #[arg(long, value_name = "N")]
    unroll_full_max_count: Option<u32>,
    /// The most iterations to unroll by an upper bound [default: 8]
    #[arg(long, value_name = "N")]
    unroll_max_upperbound: Option<u32>,
    /// Unroll by a factor when the trip count is a constant [default: by the target]
    #[arg(long)]
    unroll_allow_partial: Option<bool>,
    /// Allow a factor that does not divide the trip count [default: true]
    #[arg(long)]
    unroll_allow_remainder: Option<bool>,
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
    #[arg(long)]
    unroll_remainder: bool,
    /// Let the copies keep running totals of their own
    #[arg(long)]
    unroll_add_parallel_reductions: bool,
    /// A target in RON, instead of the one that the triple names
    #[arg(long, value_name = "FILE", value_parser = target)]
    target_file: Option<Target>,
    #[command(flatten)]
    peeling: PeelFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Peeling")]
struct PeelFlags {
    /// Peel this many iterations, instead of unrolling
    #[arg(long, value_name = "N", conflicts_with = "unroll_count")]
    unroll_peel_count: Option<u32>,
    /// Peel this many iterations off each loop that is not unrolled fully
    #[arg(long, value_name = "N")]
    unroll_force_peel_count: Option<u32>,
    /// The most iterations to peel off one loop [default: 7]
    #[arg(long, value_name = "N")]
    unroll_peel_max_count: Option<u32>,
    /// Peel where that simplifies a loop [default: true]
    #[arg(long)]
    unroll_allow_peeling: Option<bool>,
    /// Peel loops with loops inside too
    #[arg(long)]
    unroll_allow_loop_nests_peeling: bool,
}

fn target(path: &str) -> Result<Target, String> {
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
    Target::from_ron(&text).map_err(|error| format!("{path}:{error}"))
}

impl UnrollFlags {
    /// `budget` is what computing a trip count may cost.
    pub(crate) fn options(&self, budget: u32) -> UnrollOptions {
        let usual = UnrollOptions::default();
        let size = |flag: Option<u32>, usual: Cost| flag.map_or(usual, Cost);
        let to_analyze = self.unroll_max_iteration_count_to_analyze;
        UnrollOptions {
            count: self.unroll_count,
            threshold: self.unroll_threshold.map(Cost),
            default_threshold: size(self.unroll_threshold_default, usual.default_threshold),
            aggressive_threshold: size(
                self.unroll_threshold_aggressive,
                usual.aggressive_threshold,
            ),
            partial_threshold: self.unroll_partial_threshold.map(Cost),
            pragma_threshold: size(self.pragma_unroll_threshold, usual.pragma_threshold),
            max_boost_percent: self.unroll_max_percent_threshold_boost,
            max_iterations_to_analyze: to_analyze.unwrap_or(usual.max_iterations_to_analyze),
            max_count: self.unroll_max_count.unwrap_or(usual.max_count),
            full_max_count: self.unroll_full_max_count.unwrap_or(usual.full_max_count),
            max_upper_bound: self.unroll_max_upperbound.unwrap_or(usual.max_upper_bound),
            partial: self.unroll_allow_partial,
            runtime: self.unroll_runtime,
            allows_remainder: self.unroll_allow_remainder.unwrap_or(usual.allows_remainder),
            epilogue: self.unroll_runtime_epilog,
            multi_exit: self.unroll_runtime_multi_exit,
            unrolls_remainder: self.unroll_remainder,
            splits_reductions: self.unroll_add_parallel_reductions,
            peel_count: self.peeling.unroll_peel_count,
            peel: LoopPeel { budget, ..self.peeling.options() },
            target: self.target_file.clone(),
            ..usual
        }
    }
}

impl PeelFlags {
    fn options(&self) -> LoopPeel {
        let usual = LoopPeel::default();
        LoopPeel {
            forced_count: self.unroll_force_peel_count,
            is_allowed: self.unroll_allow_peeling.unwrap_or(usual.is_allowed),
            allows_nests: self.unroll_allow_loop_nests_peeling,
            max_count: self.unroll_peel_max_count.unwrap_or(usual.max_count),
            ..usual
        }
    }
}
