//! A set for the blocks or values of one part of a function, whose ids are mostly close together.

use std::hash::Hash;

use crate::entity::Entity;
use crate::hash::Set;

const WORDS: usize = 16;
/// How many ids have a bit.
const WINDOW: usize = WORDS * u64::BITS as usize;

/// A set that costs nothing to make, and neither hashes nor allocates for ids near its first one.
#[derive(Clone, Debug)]
pub struct IdSet<K> {
    /// The index of the id that the first bit stands for. The first insertion decides it.
    start: Option<usize>,
    near: [u64; WORDS],
    far: Set<K>,
}

impl<K> Default for IdSet<K> {
    #[inline]
    fn default() -> Self {
        Self { start: None, near: [0; WORDS], far: Set::default() }
    }
}

impl<K: Entity + Hash> IdSet<K> {
    /// Adds `id`, and returns whether it is new.
    #[inline]
    pub fn insert(&mut self, id: K) -> bool {
        let start = *self.start.get_or_insert(id.index().saturating_sub(WINDOW / 2));
        let (word, bit) = place(id, start);
        match self.near.get_mut(word) {
            Some(word) => std::mem::replace(word, *word | bit) & bit == 0,
            None => self.far.insert(id),
        }
    }

    /// Whether `id` has been added.
    #[inline]
    pub fn contains(&self, id: K) -> bool {
        let (word, bit) = place(id, self.start.unwrap_or(0));
        self.near.get(word).map_or_else(|| self.far.contains(&id), |word| word & bit != 0)
    }
}

/// The word and the bit of an id. One below `start` gets a word far past the last.
#[inline]
fn place(id: impl Entity, start: usize) -> (usize, u64) {
    let offset = id.index().wrapping_sub(start);
    (offset / 64, 1 << (offset % 64))
}

impl<K: Entity + Hash> FromIterator<K> for IdSet<K> {
    fn from_iter<I: IntoIterator<Item = K>>(ids: I) -> Self {
        let mut set = Self::default();
        for id in ids {
            set.insert(id);
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Block;

    #[test]
    fn holds_ids_on_both_sides_of_its_window() {
        let members = [2000, 0, 1487, 1488, 2511, 2512, 90_000].map(Block::from_index);
        let mut set = IdSet::default();
        assert!(members.iter().all(|&it| set.insert(it) && !set.insert(it)));
        let found = (0..100_000).map(Block::from_index).filter(|&it| set.contains(it));
        assert_eq!(found.collect::<Set<_>>(), members.into_iter().collect());
    }
}
