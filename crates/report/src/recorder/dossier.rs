//! What is gathered about one loop and its copies while the passes run.

use std::ops::Range;

use gyre_ir::hash::Map;
use gyre_ir::{Block, Md};
use gyre_loopinfo::Loop;

use super::Family;
use crate::camera::Snapshot;
use crate::outcome::PREPARING;
use crate::trips::{Count, Precision};
use crate::{Event, Kind, LoopStory, Trips};

pub(super) struct Dossier {
    pub(super) story: LoopStory,
    pub(super) parent: Option<Family>,
    /// Every loop that has been of the family. The first is the one that is counted.
    pub(super) members: Vec<Loop>,
    /// The header that it was met with.
    pub(super) header: Block,
    /// Where it was written.
    pub(super) location: Option<Md>,
    /// Whether another family's loop was met inside it.
    pub(super) is_nest: bool,
    /// Whether a pass has changed which iterations it does, so that it is not counted again.
    pub(super) is_reshaped: bool,
    pub(super) count: Option<Count>,
    /// Whether the count is that of a loop which tests at its end, so that no later one is better.
    is_count_final: bool,
    said: Vec<Said>,
    /// The indices of the values that passes made while they changed it.
    pub(super) made: Vec<Range<usize>>,
    pub(super) before: Option<Snapshot>,
}

/// An event, with the loop that it is about and the run of a pass that said it.
struct Said {
    id: Loop,
    run: usize,
    event: Event,
}

impl Dossier {
    pub(super) fn new(
        story: LoopStory,
        parent: Option<Family>,
        header: Block,
        location: Option<Md>,
    ) -> Self {
        let (members, count, said, made, before) = Default::default();
        let (is_nest, is_reshaped, is_count_final) = Default::default();
        Self {
            story,
            parent,
            members,
            header,
            location,
            is_nest,
            is_reshaped,
            count,
            is_count_final,
            said,
            made,
            before,
        }
    }

    pub(super) fn add(&mut self, id: Loop, run: usize, event: Event) {
        let is_change = event.kind == Kind::Passed && !event.is_aside;
        self.is_reshaped |= is_change && !PREPARING.contains(&event.pass);
        self.said.push(Said { id, run, event });
    }

    fn precision(&self) -> Option<Precision> {
        self.count.map(|it| it.precision)
    }

    /// Whether a later count could say more of the loop as it was written.
    pub(super) fn wants_count(&self) -> bool {
        // A copy may run less often than the loop that it specializes.
        let enough = if self.members.len() > 1 { Precision::Formula } else { Precision::Constant };
        let is_settled = self.is_count_final && self.precision() >= Some(enough);
        !is_settled && !self.is_reshaped
    }

    /// Takes a later count if it says more. Of two causes, the later is the one that passes met.
    pub(super) fn offer_count(
        &mut self,
        count: Count,
        tests_at_end: bool,
        words: impl FnOnce() -> Trips,
    ) {
        let (old, new) = (self.precision(), Some(count.precision));
        let is_exact = |precision| precision >= Some(Precision::Formula);
        if is_exact(new) && !is_exact(old) {
            let mut changes = self.said.iter().rev().filter(|it| it.event.kind == Kind::Passed);
            self.story.counted_after = changes.next().map(|it| it.event.pass);
        }
        let says_no_more = match count.precision {
            Precision::None => self.count.is_some_and(|it| it.cause == count.cause),
            _ => self.is_count_final,
        };
        if new < old || new == old && says_no_more {
            return;
        }
        // Passes lose names, so a formula is not given up for one that cannot be spelled.
        let trips = words();
        if trips != Trips::KnownOnEntry || !is_exact(old) {
            self.story.trips = trips;
        }
        (self.count, self.is_count_final) = (Some(count), tests_at_end);
    }

    /// The story, with like events merged, and without what a later run of its pass has outdated.
    pub(super) fn close(&mut self, survivors: usize) -> LoopStory {
        let last_runs: Map<_, _> =
            self.said.iter().map(|it| ((it.id, it.event.pass), it.run)).collect();
        let (mut events, mut places) = (Vec::<Event>::new(), Map::<_, usize>::default());
        for Said { id, run, event } in self.said.drain(..) {
            if event.kind != Kind::Passed && last_runs[&(id, event.pass)] != run {
                continue;
            }
            let subject = event.tally().map_or(&*event.message, |it| it.0).to_owned();
            let place = *places.entry((event.pass, subject)).or_insert(events.len());
            match events.get_mut(place) {
                Some(earlier) => merge(earlier, &event),
                None => events.push(event),
            }
        }
        // A refusal that two passes share is told once, by the later.
        let refusals = events.iter().filter(|it| it.kind == Kind::Missed);
        let tellers: Map<_, _> = refusals.map(|it| (it.message.clone(), it.pass)).collect();
        events.retain(|it| it.kind != Kind::Missed || tellers[&it.message] == it.pass);
        LoopStory {
            events,
            survivors,
            comparison: self.story.comparison.take(),
            ..self.story.clone()
        }
    }
}

fn merge(earlier: &mut Event, later: &Event) {
    earlier.is_aside &= later.is_aside;
    match earlier.tally().zip(later.tally()) {
        Some(((subject, first), (_, second))) => {
            earlier.message = format!("{subject}: {}", first + second)
        }
        None => earlier.times += usize::from(later.kind == Kind::Passed),
    }
}
