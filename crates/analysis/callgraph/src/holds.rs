//! Counts what still names each function during a bottom-up run, so that one which has been
//! inlined everywhere can be freed at once.

use std::sync::atomic::{AtomicU32, Ordering};

use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{GlobalId, Ident, Module};

use crate::Mentions;

/// A function is held by each mention of it, and by itself until it is done.
pub struct Holds {
    /// What each global named when the run began.
    first_mentions: Vec<Box<[GlobalId]>>,
    /// `None` for a global that stays in any case.
    counts: Vec<Option<AtomicU32>>,
}

impl Holds {
    /// `mentions` has a list for each global of the module.
    pub fn new(module: &Module, mentions: &[Mentions]) -> Self {
        let (mut counts, mut comdat_sizes) =
            (vec![0; mentions.len()], Map::<&Ident, u32>::default());
        for &(id, _) in mentions.iter().flatten().filter(|it| it.0.index() < mentions.len()) {
            counts[id.index()] += 1;
        }
        for comdat in
            module.global_ids().filter_map(|id| module.global(id).placement.comdat.as_ref())
        {
            *comdat_sizes.entry(comdat).or_default() += 1;
        }
        // What nothing named in the first place is for `globaldce` to remove.
        let may_go = |id: GlobalId| {
            let global = module.global(id);
            counts[id.index()] > 0
                && global.is_definition
                && global.signature().is_some()
                && global.linkage.is_discardable()
                && global.placement.comdat.as_ref().is_none_or(|it| comdat_sizes[it] == 1)
        };
        let counts: Vec<_> = module
            .global_ids()
            .map(|id| may_go(id).then(|| AtomicU32::new(counts[id.index()] + 1)))
            .collect();
        let counted = |list: &Mentions| {
            list.iter()
                .map(|it| it.0)
                .filter(|id| counts.get(id.index()).is_some_and(Option::is_some))
                .collect()
        };
        Self { first_mentions: mentions.iter().map(counted).collect(), counts }
    }

    /// The holds that a function gives up when it is done.
    pub fn of_unfinished(&self, id: GlobalId) -> impl Iterator<Item = GlobalId> {
        self.first_mentions[id.index()].iter().copied().chain([id])
    }

    /// Adds a hold on a global that is held already.
    pub fn add(&self, id: GlobalId) {
        if let Some(Some(count)) = self.counts.get(id.index()) {
            count.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Gives up a hold, and returns whether it was the last on a function that may go.
    pub fn release(&self, id: GlobalId) -> bool {
        let count = self.counts.get(id.index()).and_then(Option::as_ref);
        count.is_some_and(|count| count.fetch_sub(1, Ordering::AcqRel) == 1)
    }
}
