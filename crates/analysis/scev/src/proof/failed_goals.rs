//! The goals that searches have failed to reach, so that none is tried twice.
//!
//! A goal is known by a hash alone. Mistaking one for another can lose a proof, but not make one.

use crate::budget;

/// A goal, and how far a search for it may go.
#[derive(Clone, Copy, Default)]
pub(super) struct Attempt {
    /// The hash of its terms and of all that may be taken for granted.
    pub(super) key: u64,
    /// What the terms must add up to at least.
    pub(super) need: i128,
    pub(super) depth: u32,
}

pub(crate) struct FailedGoals {
    slots: Vec<Attempt>,
    /// Is part of every key, so that changing it empties the table.
    salt: u64,
}

impl Default for FailedGoals {
    fn default() -> Self {
        Self { slots: Vec::new(), salt: 1 }
    }
}

impl FailedGoals {
    pub(crate) fn clear(&mut self) {
        self.salt = self.salt.wrapping_add(0x9e37_79b9_7f4a_7c15);
    }

    /// The depth to which `attempt` or an easier one has failed, if that is at least its own.
    #[inline]
    pub(super) fn failed_to(&self, attempt: Attempt) -> Option<u32> {
        let known = self.slots.get(attempt.key as usize % budget::FAILED_GOALS)?;
        let covers = known.need <= attempt.need && known.depth >= attempt.depth;
        (known.key == attempt.key ^ self.salt && covers).then_some(known.depth)
    }

    #[inline]
    pub(super) fn add(&mut self, attempt: Attempt) {
        self.slots.resize(budget::FAILED_GOALS, Attempt::default());
        self.slots[attempt.key as usize % budget::FAILED_GOALS] =
            Attempt { key: attempt.key ^ self.salt, ..attempt };
    }
}
