//! Divides the header's branch weights between the guard and the new latch.
//!
//! Say the header left `exits` times and stayed `stays` times, and of those exits `skips` came
//! before any iteration. Then the totals are kept by:
//!
//! ```text
//!            leaves            stays
//!   guard    skips             exits - skips
//!   latch    exits - skips     stays - (exits - skips)
//! ```
//!
//! A profile does not give `skips`, so it is estimated.

use gyre_edit::BranchWeights;

/// Where the profile allows, one run in this many is taken to skip the loop.
const RUNS_PER_SKIP: u64 = 128;

/// What became of the copied test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guard {
    Tested,
    /// The loop is always entered.
    Folded,
}

/// The weights of the guard and the latch. `stays` tells which edges lead into the loop.
pub(crate) fn divide(
    old: &BranchWeights,
    stays: &[bool],
    guard: Guard,
) -> Option<(BranchWeights, BranchWeights)> {
    let edges = || old.weights.iter().copied().zip(stays.iter().copied());
    let total = |side: bool| edges().filter(|edge| edge.1 == side).map(|edge| edge.0).sum::<u64>();
    let (old_exits, old_stays) = (total(false), total(true));
    if old_exits + old_stays == 0 {
        return None;
    }
    let [at_guard, at_latch] = divide_totals(old_exits, old_stays, guard);
    // The edges on one side of a `switch` keep their proportions.
    let spread = |(exits, stays): (u64, u64)| {
        let share = |(weight, is_staying): (u64, bool)| {
            let (new, old) = if is_staying { (stays, old_stays) } else { (exits, old_exits) };
            let scaled = u128::from(weight) * u128::from(new);
            if old == 0 { new } else { scaled.div_ceil(old.into()) as u64 }
        };
        BranchWeights { weights: edges().map(share).collect(), is_expected: old.is_expected }
    };
    Some((spread(at_guard), spread(at_latch)))
}

/// The table above, as (leaves, stays) for the guard and then the latch.
fn divide_totals(mut exits: u64, mut stays: u64, guard: Guard) -> [(u64, u64); 2] {
    if exits == 0 {
        return [(0, 1), (0, stays)];
    }
    let skips = match guard {
        Guard::Folded => 0,
        Guard::Tested if stays == 0 => return [(1, 0), (1, 0)],
        Guard::Tested if stays < exits => exits - stays,
        Guard::Tested => {
            let scale = RUNS_PER_SKIP.div_ceil(exits).next_power_of_two();
            (exits, stays) = (exits * scale, stays * scale);
            1
        }
    };
    let entries = exits - skips;
    [(skips, entries), (entries, stays.saturating_sub(entries))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_guard_and_latch_add_up_to_the_header() {
        for (exits, stays) in (1..200).flat_map(|exits| (1..200).map(move |stays| (exits, stays))) {
            let [guard, latch] = divide_totals(exits, stays, Guard::Tested);
            assert_eq!(guard.1, latch.0, "what enters the loop leaves it");
            assert_eq!((guard.0 + latch.0) * stays, (guard.1 + latch.1) * exits);
        }
    }

    #[test]
    fn a_folded_guard_takes_one_iteration_from_each_run() {
        assert_eq!(divide_totals(10, 1000, Guard::Folded)[1], (10, 990));
    }
}
