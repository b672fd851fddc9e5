//! What one machine has written.

use std::ops::Range;

use gyre_ir::entity::SideTable;
use gyre_ir::hash::Map;

use super::{Byte, ObjectId};

/// Memory is held in pieces of this many bytes.
pub(crate) const CHUNK: usize = 8;

/// The bytes of a piece, as far as it has any yet.
pub(crate) type ChunkBytes = [Option<Byte>; CHUNK];

/// A byte of an object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Location {
    pub(crate) object: ObjectId,
    pub(crate) offset: u64,
}

impl Location {
    pub(crate) fn plus(self, offset: u64) -> Self {
        Self { offset: self.offset + offset, ..self }
    }
}

/// The chunks that `size` bytes at `offset` lie in, each with the range of them that it holds.
pub(crate) fn pieces(offset: u64, size: u64) -> impl Iterator<Item = (u64, Range<usize>)> {
    let (chunk, end) = (CHUNK as u64, offset + size);
    let indices = offset / chunk..if size == 0 { 0 } else { end.div_ceil(chunk) };
    indices.map(move |index| {
        let start = index * chunk;
        (index, offset.saturating_sub(start) as usize..(end - start).min(chunk) as usize)
    })
}

/// What an object holds where the machine has not written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Fill {
    /// Its initializer, or what the world invents under the object's own key.
    #[default]
    Original,
    /// What the world invents under this key, since unknown code has written the object.
    Rewritten(u64),
    Undef,
    Zero,
    /// Nothing: its life has ended.
    Dead,
}

#[derive(Clone, Default)]
struct Contents {
    fill: Fill,
    chunks: Map<u64, Chunk>,
    /// The chunks that were written since they were last compared.
    fresh: Vec<u64>,
    is_listed: bool,
    /// How often it was written or refilled.
    writes: u64,
    /// When this machine allocated it, in units of fuel. Zero if it was there before.
    birth: u64,
}

#[derive(Clone, Default)]
struct Chunk {
    bytes: ChunkBytes,
    is_fresh: bool,
}

#[derive(Default)]
pub(crate) struct Memory {
    objects: SideTable<ObjectId, Contents>,
    written: Vec<ObjectId>,
    /// Grows whenever the contents may have changed.
    version: u64,
}

impl Memory {
    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    pub(crate) fn fill(&self, object: ObjectId) -> Fill {
        self.objects[object].fill
    }

    /// Forgets what was written to `object`.
    pub(crate) fn refill(&mut self, object: ObjectId, fill: Fill) {
        let contents = &mut self.objects[object];
        self.version += u64::from(contents.fill != fill || !contents.chunks.is_empty());
        contents.fill = fill;
        contents.writes += 1;
        contents.chunks.clear();
        contents.fresh.clear();
    }

    /// What was written to one chunk of `object`.
    pub(crate) fn chunk(&self, object: ObjectId, index: u64) -> &ChunkBytes {
        self.objects[object].chunks.get(&index).map_or(&[None; CHUNK], |chunk| &chunk.bytes)
    }

    /// What was written at `location`.
    pub(crate) fn byte(&self, location: Location) -> Option<Byte> {
        self.chunk(location.object, location.offset / CHUNK as u64)
            [location.offset as usize % CHUNK]
    }

    pub(crate) fn writes(&self, object: ObjectId) -> u64 {
        self.objects[object].writes
    }

    pub(crate) fn birth(&self, object: ObjectId) -> u64 {
        self.objects[object].birth
    }

    pub(crate) fn set_birth(&mut self, object: ObjectId, time: u64) {
        self.objects[object].birth = time;
    }

    /// The chunks of `object` that were written, in no order.
    pub(crate) fn chunks(&self, object: ObjectId) -> impl Iterator<Item = u64> {
        self.objects[object].chunks.keys().copied()
    }

    pub(crate) fn write(&mut self, location: Location, mut bytes: &[Byte]) {
        let contents = &mut self.objects[location.object];
        if !std::mem::replace(&mut contents.is_listed, true) {
            self.written.push(location.object);
        }
        contents.writes += 1;
        for (index, range) in pieces(location.offset, bytes.len() as u64) {
            let chunk = contents.chunks.entry(index).or_default();
            if !std::mem::replace(&mut chunk.is_fresh, true) {
                contents.fresh.push(index);
            }
            let part;
            (part, bytes) = bytes.split_at(range.len());
            for (slot, &byte) in chunk.bytes[range].iter_mut().zip(part) {
                self.version += u64::from(slot.replace(byte) != Some(byte));
            }
        }
    }

    /// The objects that were ever written, in the order of their first writes.
    pub(crate) fn written(&self) -> &[ObjectId] {
        &self.written
    }

    pub(crate) fn has_fresh(&self, object: ObjectId) -> bool {
        !self.objects[object].fresh.is_empty()
    }

    /// The chunks of `object` that were written since this was last asked.
    pub(crate) fn take_fresh(&mut self, object: ObjectId) -> Vec<u64> {
        let contents = &mut self.objects[object];
        for index in &contents.fresh {
            contents.chunks.entry(*index).and_modify(|chunk| chunk.is_fresh = false);
        }
        std::mem::take(&mut contents.fresh)
    }
}
