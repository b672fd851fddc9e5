//! A map from ids that costs what it holds, or is a plain vector where it will hold nearly all of them.

use gyre_ir::entity::Entity;
use gyre_ir::hash::{Map, roomy_map};
use std::hash::Hash;

pub(crate) enum IdMap<K, V> {
    Sparse(Map<K, V>),
    Dense(Vec<Option<V>>),
}

impl<K, V> Default for IdMap<K, V> {
    fn default() -> Self {
        Self::Dense(Vec::new())
    }
}

impl<K: Entity + Hash + Eq, V: Copy> IdMap<K, V> {
    pub(crate) fn sparse() -> Self {
        Self::Sparse(roomy_map())
    }

    /// For the ids below `count`. It takes over the memory of `old`.
    pub(crate) fn dense(count: usize, old: &mut Self) -> Self {
        let mut items = match std::mem::take(old) {
            Self::Dense(items) => items,
            Self::Sparse(_) => Vec::new(),
        };
        items.clear();
        items.resize(count, None);
        Self::Dense(items)
    }

    #[inline]
    pub(crate) fn get(&self, key: K) -> Option<V> {
        match self {
            Self::Sparse(map) => map.get(&key).copied(),
            Self::Dense(items) => items[key.index()],
        }
    }

    #[inline]
    pub(crate) fn insert(&mut self, key: K, value: V) {
        match self {
            Self::Sparse(map) => _ = map.insert(key, value),
            Self::Dense(items) => items[key.index()] = Some(value),
        }
    }
}
