//! Branch weights of exits. They are read as a mean: weights of 99 to 1 say that a loop runs about
//! 100 times, and each change keeps the total over all copies at that.

use gyre_edit::{BranchWeights, Edit};
use gyre_ir::{Edge, Function};
use gyre_loopinfo::LoopView;

use crate::{Exit, integer_property};

pub(crate) const ESTIMATE: &str = "llvm.loop.estimated_trip_count";

/// How often a two-way exit stays in its loop, and how often it leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExitWeights {
    stays: u64,
    leaves: u64,
    is_expected: bool,
}

impl ExitWeights {
    /// The weights of the exit whose edge into the loop is `stay`.
    pub fn of(function: &Function, stay: Edge) -> Option<Self> {
        let BranchWeights { weights, is_expected } = BranchWeights::of(function, stay.from)?;
        let (&[_, _], index) = (&weights[..], stay.index as usize) else { return None };
        Some(Self { stays: weights[index], leaves: weights[1 - index], is_expected })
    }

    /// The weights if the exit is tested only once in `period` iterations.
    pub(crate) fn grouped(self, period: u32) -> Self {
        let leaves = self.leaves * u64::from(period);
        Self { stays: (self.stays + self.leaves).saturating_sub(leaves), leaves, ..self }
            .still_repeating(self)
    }

    /// The weights once `count` iterations have been taken out of the loop.
    pub fn shortened(self, count: u32) -> Self {
        Self { stays: self.stays.saturating_sub(self.leaves * u64::from(count)), ..self }
            .still_repeating(self)
    }

    /// The weights in a loop that runs from one to `most` iterations, each as likely.
    pub fn at_most(self, most: u32) -> Self {
        Self { stays: u64::from(most) - 1, leaves: 2, ..self }
    }

    /// The weights that the loop gets as far as `trips` iterations.
    pub fn of_reaching(self, trips: u32) -> Self {
        Self { leaves: self.leaves * u64::from(trips - 1), ..self }
    }

    /// The weights that the trip count is no multiple of `factor`.
    pub fn of_missing_one_in(self, factor: u32) -> Self {
        Self { stays: u64::from(factor) - 1, leaves: 1, ..self }
    }

    /// A mean does not say that no run is longer, so a loop that repeated must not look as if it
    /// never did.
    fn still_repeating(self, before: Self) -> Self {
        Self { stays: self.stays.max(before.stays.min(before.leaves)), ..self }
    }

    /// Writes them on the two-way exit whose edge into the loop is `stay`.
    pub fn apply<'m>(self, edit: &mut impl Edit<'m>, stay: Edge) {
        let mut weights = [self.stays, self.leaves];
        weights.rotate_left(stay.index as usize);
        let weights = BranchWeights { weights: weights.into(), is_expected: self.is_expected };
        edit.set_branch_weights(edit.function().terminator(stay.from), &weights);
    }
}

/// How often the header runs each time that the loop is entered, by a measured profile.
pub fn estimated_trips(view: LoopView) -> Option<u64> {
    view.function.global().attachment(gyre_ir::MdKind::Prof)?;
    integer_property(view, ESTIMATE).filter(|&trips| trips > 0).or_else(|| {
        let weights = ExitWeights::of(view.function, Exit::uncounted(view, view.latch()?).stay?)?;
        Some((weights.stays + weights.leaves / 2).checked_div(weights.leaves)? + 1)
    })
}
