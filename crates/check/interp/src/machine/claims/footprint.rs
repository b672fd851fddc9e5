//! Which bytes a run has accessed, and how.

use gyre_ir::hash::Map;
use smallvec::SmallVec;

use crate::world::{Location, ObjectId, pieces};

/// The latest access of each class to each byte. Reads and writes are kept apart.
pub(super) struct Footprint<Class>(Map<(ObjectId, u64), SmallVec<[Visit<Class>; 2]>>);

#[derive(Clone, Copy)]
pub(super) struct Visit<Class> {
    pub(super) class: Class,
    pub(super) is_write: bool,
    /// When it happened, in units of fuel.
    pub(super) time: u64,
    /// One bit for each byte of a chunk.
    bytes: u8,
}

impl<Class> Default for Footprint<Class> {
    fn default() -> Self {
        Self(Map::default())
    }
}

impl<Class> Visit<Class> {
    pub(super) fn new(class: Class, is_write: bool, time: u64) -> Self {
        Self { class, is_write, time, bytes: 0 }
    }
}

impl<Class: Copy + PartialEq> Footprint<Class> {
    /// Records an access. `meet` is shown each earlier one that overlaps it, unless both only read.
    pub(super) fn visit(
        &mut self,
        location: Location,
        size: u64,
        visit: Visit<Class>,
        mut meet: impl FnMut(&Visit<Class>),
    ) {
        for (chunk, range) in pieces(location.offset, size) {
            let bytes = (((1_u16 << range.len()) - 1) << range.start) as u8;
            let visits = self.0.entry((location.object, chunk)).or_default();
            visits.retain(|earlier| {
                if earlier.bytes & bytes != 0 && (earlier.is_write || visit.is_write) {
                    meet(earlier);
                }
                if (earlier.class, earlier.is_write) == (visit.class, visit.is_write) {
                    earlier.bytes &= !bytes;
                }
                earlier.bytes != 0
            });
            visits.push(Visit { bytes, ..visit });
        }
    }

    /// Whether the byte at `location` was accessed.
    pub(super) fn contains(&self, location: Location) -> bool {
        pieces(location.offset, 1).any(|(chunk, range)| {
            let visits = self.0.get(&(location.object, chunk));
            visits.is_some_and(|visits| visits.iter().any(|it| it.bytes >> range.start & 1 == 1))
        })
    }
}
