//! An append-only table, shared between threads, that stores each distinct item once.
//!
//! Which index an item gets depends on how threads interleave, so indices are never ordered
//! or printed.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use hashbrown::HashTable;

use crate::entity::known;
use crate::hash::hash_of;

const RECENT_SLOTS: usize = 2048;

pub(crate) struct Interner<T> {
    items: boxcar::Vec<T>,
    indices: Mutex<HashTable<u32>>,
    /// The last index seen for each hash, which answers most lookups without the lock.
    recent: Box<[AtomicU32]>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self {
            items: boxcar::Vec::new(),
            indices: Mutex::default(),
            recent: (0..RECENT_SLOTS).map(|_| AtomicU32::new(0)).collect(),
        }
    }
}

impl<T> Interner<T> {
    /// The index of the item equal to `key`. `make` builds that item if there is none yet.
    #[inline]
    pub(crate) fn intern<Q>(&self, key: &Q, make: impl FnOnce() -> T) -> usize
    where
        T: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let hash = hash_of(key);
        let slot = &self.recent[hash as usize % RECENT_SLOTS];
        let holds_key = |index: u32| self.items.get(index as usize).map(T::borrow) == Some(key);
        let guess = slot.load(Ordering::Relaxed);
        if holds_key(guess) {
            return guess as usize;
        }
        let rehash = |&index: &u32| hash_of::<Q>(self.get(index as usize).borrow());
        let mut indices = self.indices.lock().expect("interning does not panic");
        let entry = indices.entry(hash, |&index| holds_key(index), rehash);
        let index = *entry.or_insert_with(|| self.items.push(make()) as u32).get();
        slot.store(index, Ordering::Relaxed);
        index as usize
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &T {
        known(self.items.get(index))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.items.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_agree_on_indices() {
        let interner = Interner::<u64>::default();
        let all = || (0..10_000).map(|n| interner.intern(&n, || n)).collect::<Vec<_>>();
        let (first, second) = std::thread::scope(|scope| {
            let other = scope.spawn(all);
            (all(), other.join().unwrap())
        });
        assert_eq!(first, second);
        assert!(first.iter().zip(0..).all(|(&index, n)| *interner.get(index) == n));
    }
}
