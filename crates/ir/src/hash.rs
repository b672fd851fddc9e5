//! The hash maps of the whole workspace. This is the only module that names the hash function.
//!
//! Output must never depend on the order in which one of these is iterated.

use std::hash::{Hash, Hasher};

/// A fast hash map.
pub type Map<K, V> = fxhash::FxHashMap<K, V>;

/// A fast hash set.
pub type Set<K> = fxhash::FxHashSet<K>;

/// An empty map with room for what one loop usually needs, since growing costs more than filling.
#[inline]
pub fn roomy_map<K, V>() -> Map<K, V> {
    Map::with_capacity_and_hasher(ROOM, Default::default())
}

/// [`roomy_map`] for a set.
#[inline]
pub fn roomy_set<K>() -> Set<K> {
    Set::with_capacity_and_hasher(ROOM, Default::default())
}

const ROOM: usize = 28;

/// The hash of `value`, with its best bits at the low end, where tables look first.
#[inline]
pub fn hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    fxhash::hash64(value).rotate_left(26)
}

/// A hash for names. It reads whole words, which may overlap, where [`hash_of`] reads single bytes.
#[inline]
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = fxhash::FxHasher64::default();
    hasher.write_usize(bytes.len());
    if let Some(&last) = bytes.last_chunk() {
        let (words, _) = bytes[..bytes.len() - 1].as_chunks();
        for &word in words {
            hasher.write_u64(u64::from_le_bytes(word));
        }
        hasher.write_u64(u64::from_be_bytes(last));
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        hasher.write_u32(u32::from_le_bytes(first));
        hasher.write_u32(u32::from_be_bytes(last));
    } else {
        for &byte in bytes {
            hasher.write_u8(byte);
        }
    }
    // Names differ in any byte, and a product's high bits are the ones that depend on all of them.
    let hash = hasher.finish();
    hash_of(&(hash ^ hash >> 32))
}
