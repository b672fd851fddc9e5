//! The hash maps of the whole workspace. This is the only module that names the hash function.
//!
//! Output must never depend on the order in which one of these is iterated.

use std::hash::Hash;

/// A fast hash map.
pub type Map<K, V> = fxhash::FxHashMap<K, V>;

/// A fast hash set.
pub type Set<K> = fxhash::FxHashSet<K>;

/// The hash of `value`, with its best bits at the low end, where tables look first.
#[inline]
pub fn hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    fxhash::hash64(value).rotate_left(26)
}
