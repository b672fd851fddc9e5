//! What one machine has written.

use gyre_ir::entity::SideTable;
use gyre_ir::hash::Map;

use super::{Byte, ObjectId};

/// Memory is held in pieces of this many bytes.
pub(crate) const CHUNK: usize = 8;

/// The bytes of a piece, as far as it has any yet.
pub(crate) type ChunkBytes = [Option<Byte>; CHUNK];

/// A byte of an object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) object: ObjectId,
    pub(crate) offset: u64,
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
        contents.chunks.clear();
        contents.fresh.clear();
    }

    /// What was written to one chunk of `object`.
    pub(crate) fn chunk(&self, object: ObjectId, index: u64) -> ChunkBytes {
        self.objects[object].chunks.get(&index).map_or([None; CHUNK], |chunk| chunk.bytes)
    }

    /// The chunks of `object` that were written, in no order.
    pub(crate) fn chunks(&self, object: ObjectId) -> impl Iterator<Item = u64> {
        self.objects[object].chunks.keys().copied()
    }

    pub(crate) fn write(&mut self, place: Place, mut bytes: &[Byte]) {
        let contents = &mut self.objects[place.object];
        if !std::mem::replace(&mut contents.is_listed, true) {
            self.written.push(place.object);
        }
        let (mut index, mut start) = (place.offset / CHUNK as u64, place.offset as usize % CHUNK);
        while !bytes.is_empty() {
            let chunk = contents.chunks.entry(index).or_default();
            if !std::mem::replace(&mut chunk.is_fresh, true) {
                contents.fresh.push(index);
            }
            let (part, rest) = bytes.split_at(bytes.len().min(CHUNK - start));
            for (slot, &byte) in chunk.bytes[start..].iter_mut().zip(part) {
                self.version += u64::from(slot.replace(byte) != Some(byte));
            }
            (index, start, bytes) = (index + 1, 0, rest);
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
