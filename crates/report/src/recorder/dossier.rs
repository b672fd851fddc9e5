//! What is gathered about one loop and its copies while the passes run.

use std::ops::Range;

use gyre_ir::Block;
use gyre_ir::hash::Map;
use gyre_loopinfo::Loop;

use super::Family;
use crate::camera::Snapshot;
use crate::trips::Precision;
use crate::{Event, Kind, LoopStory, Trips};

pub(super) struct Dossier {
    pub(super) story: LoopStory,
    pub(super) parent: Option<Family>,
    /// The first loop of the family, which is the one that is counted.
    pub(super) first: Loop,
    /// The header that it was met with.
    pub(super) header: Block,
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
        first: Loop,
        header: Block,
    ) -> Self {
        let (said, made, before) = Default::default();
        Self { story, parent, first, header, is_count_final: false, said, made, before }
    }

    pub(super) fn add(&mut self, id: Loop, run: usize, event: Event) {
        self.said.push(Said { id, run, event });
    }

    pub(super) fn wants_count(&self) -> bool {
        !(self.is_count_final && self.story.trips.precision() == Precision::Exact)
    }

    /// Takes a later count if it says more. Of two causes, the later is the one that passes met.
    pub(super) fn offer_count(&mut self, trips: Trips, tests_at_end: bool) {
        let (old, new) = (self.story.trips.precision(), trips.precision());
        if new > old && matches!(trips, Trips::Exactly(_)) {
            let mut changes = self.said.iter().rev().filter(|it| it.event.kind == Kind::Passed);
            self.story.counted_after = changes.next().map(|it| it.event.pass);
        }
        if new > old || new == old && (new == Precision::None || !self.is_count_final) {
            (self.story.trips, self.is_count_final) = (trips, tests_at_end);
        }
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
    match earlier.tally().zip(later.tally()) {
        Some(((subject, first), (_, second))) => {
            earlier.message = format!("{subject}: {}", first + second)
        }
        None => earlier.times += usize::from(later.kind == Kind::Passed),
    }
}
