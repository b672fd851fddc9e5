//! Maps whose keys come straight from the text.

use gyre_ir::hash::{Map, hash_bytes};
use hashbrown::HashTable;

/// A map from numbers such as the `5` of `%5`. An absent number has the default value.
///
/// Numbers that a text of the given size could plausibly count up to are kept in a vector. The
/// rest are hashed, so that `%4000000000` allocates nothing to speak of.
#[derive(Clone, Default)]
pub(crate) struct NumberMap<V> {
    dense: Vec<V>,
    dense_limit: usize,
    sparse: Map<u32, V>,
}

impl<V: Copy + Default> NumberMap<V> {
    /// Empties the map, for the numbers in a text of this size.
    pub(crate) fn reset(&mut self, text_bytes: usize) {
        self.dense.clear();
        self.dense_limit = 64 + text_bytes / 8;
        self.sparse = Map::default();
    }

    #[inline]
    pub(crate) fn get(&self, number: u32) -> V {
        let known = self.dense.get(number as usize).or_else(|| self.sparse.get(&number));
        known.copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn entry(&mut self, number: u32) -> &mut V {
        let index = number as usize;
        if index < self.dense.len() { &mut self.dense[index] } else { self.add(number) }
    }

    #[cold]
    fn add(&mut self, number: u32) -> &mut V {
        let index = number as usize;
        if index >= self.dense_limit {
            return self.sparse.entry(number).or_default();
        }
        self.dense.resize((index + index / 4 + 64).min(self.dense_limit), V::default());
        &mut self.dense[index]
    }

    /// Every value, defaults among them, in no particular order.
    pub(crate) fn values(&self) -> impl Iterator<Item = V> {
        self.dense.iter().chain(self.sparse.values()).copied()
    }
}

/// What was made of each piece of text, so that a repeated one is decoded once.
pub(crate) struct TextMap<'a, V>(HashTable<(&'a [u8], V)>);

impl<V> Default for TextMap<'_, V> {
    fn default() -> Self {
        Self(HashTable::new())
    }
}

impl<'a, V: Copy> TextMap<'a, V> {
    #[inline]
    pub(crate) fn get(&self, text: &[u8]) -> Option<V> {
        self.0.find(hash_bytes(text), |entry| entry.0 == text).map(|entry| entry.1)
    }

    /// Adds a text that is absent.
    pub(crate) fn insert(&mut self, text: &'a [u8], value: V) {
        self.0.insert_unique(hash_bytes(text), (text, value), |entry| hash_bytes(entry.0));
    }
}
