//! Typed 32-bit indices, and the tables that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A typed index. Define one with [`entity!`](crate::entity!).
pub trait Entity: Copy + Eq {
    /// The entity at this position of its table.
    fn from_index(index: usize) -> Self;
    /// The position in its table.
    fn index(self) -> usize;
}

/// Defines a four-byte [`Entity`] whose `Option` is four bytes too.
#[macro_export]
macro_rules! entity {
    ($(#[$meta:meta])* $vis:vis struct $name:ident;) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(::std::num::NonZeroU32);

        impl $crate::entity::Entity for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                assert!(index < u32::MAX as usize, "a table holds fewer than 2^32 entries");
                Self(::std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(f, "{}{}", stringify!($name), $crate::entity::Entity::index(*self))
            }
        }
    };
}

/// What an id has led to. Panics if it led nowhere.
///
/// Indexing would pass its index, length and place to the panic, at each of thousands of sites.
#[inline(always)]
pub(crate) fn known<T>(found: Option<T>) -> T {
    match found {
        Some(found) => found,
        None => stale_id(),
    }
}

#[cold]
#[inline(never)]
fn stale_id() -> ! {
    panic!("an id names nothing of its kind: it is stale, or belongs to another function")
}

/// The vector that owns the entities of one kind.
#[derive(Clone, Debug)]
pub struct Table<K, V> {
    items: Vec<V>,
    key: PhantomData<K>,
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { items: Vec::new(), key: PhantomData }
    }
}

impl<K: Entity, V> Table<K, V> {
    /// Adds an item and returns its key.
    #[inline(always)]
    pub fn push(&mut self, item: V) -> K {
        let key = K::from_index(self.items.len());
        self.items.push(item);
        key
    }

    /// How many keys have been handed out.
    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether no key has been handed out.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Every key, oldest first.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K> + ExactSizeIterator + use<K, V> {
        (0..self.items.len()).map(K::from_index)
    }

    /// Removes every item and keeps the memory.
    pub fn clear(&mut self) {
        self.items.clear();
    }
}

impl<K: Entity, V> Table<K, V> {
    /// Makes room for this many more items.
    pub fn reserve(&mut self, more: usize) {
        self.items.reserve(more);
    }

    /// `count` items in a row, from the one at index `first`.
    #[inline]
    pub(crate) fn run(&self, first: u32, count: u32) -> &[V] {
        known(self.items.get(first as usize..first as usize + count as usize))
    }

    /// Adds copies of `item` until there are `len` items.
    pub(crate) fn fill_to(&mut self, len: usize, item: V)
    where
        V: Clone,
    {
        self.items.resize(len, item);
    }

    /// The item of `key`, if that has been handed out.
    pub(crate) fn get(&self, key: K) -> Option<&V> {
        self.items.get(key.index())
    }

    /// The items, by the indices of their keys.
    pub(crate) fn as_mut_slice(&mut self) -> &mut [V] {
        &mut self.items
    }
}

impl<K: Entity, V> Extend<V> for Table<K, V> {
    #[inline]
    fn extend<I: IntoIterator<Item = V>>(&mut self, items: I) {
        self.items.extend(items);
    }
}

impl<K: Entity, V> Index<K> for Table<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        known(self.items.get(key.index()))
    }
}

impl<K: Entity, V> IndexMut<K> for Table<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        known(self.items.get_mut(key.index()))
    }
}

/// A fact about each entity, which is `V::default()` until it is written.
///
/// The first write costs the key's index, so keep one for a whole function. Work that should
/// cost only one loop uses a [`Map`](crate::hash::Map) or a reused [`Scratch`].
#[derive(Clone, Debug)]
pub struct SideTable<K, V> {
    items: Vec<V>,
    default: V,
    key: PhantomData<K>,
}

impl<K, V: Default> Default for SideTable<K, V> {
    fn default() -> Self {
        Self { items: Vec::new(), default: V::default(), key: PhantomData }
    }
}

impl<K: Entity, V: Clone> SideTable<K, V> {
    /// Forgets every fact, and makes room for `len` entities.
    pub fn reset(&mut self, len: usize) {
        self.items.clear();
        self.items.resize(len, self.default.clone());
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        // Most tables are written in rising order, and would otherwise come here for each key.
        self.items.resize(len + 32, self.default.clone());
    }
}

impl<K: Entity, V> Index<K> for SideTable<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        self.items.get(key.index()).unwrap_or(&self.default)
    }
}

impl<K: Entity, V: Clone> IndexMut<K> for SideTable<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        if key.index() >= self.items.len() {
            self.grow(key.index() + 1);
        }
        known(self.items.get_mut(key.index()))
    }
}

/// A map from entities that remembers insertion order and is cleared in constant time.
#[derive(Clone, Debug)]
pub struct Scratch<K, V = ()> {
    /// A position counts only if `keys` holds that key there, so stale ones need no erasing.
    positions: SideTable<K, u32>,
    keys: Vec<K>,
    values: Vec<V>,
}

impl<K, V> Default for Scratch<K, V> {
    fn default() -> Self {
        Self { positions: SideTable::default(), keys: Vec::new(), values: Vec::new() }
    }
}

impl<K: Entity, V: Copy> Scratch<K, V> {
    /// Where `key` stands in [`Self::keys`].
    #[inline]
    pub fn position(&self, key: K) -> Option<usize> {
        let position = self.positions[key] as usize;
        (self.keys.get(position) == Some(&key)).then_some(position)
    }

    /// Whether `key` is present.
    #[inline]
    pub fn contains(&self, key: K) -> bool {
        self.position(key).is_some()
    }

    /// The value of `key`.
    #[inline]
    pub fn get(&self, key: K) -> Option<V> {
        self.values.get(self.position(key)?).copied()
    }

    /// Sets the value of `key`, and returns whether the key is new.
    #[inline]
    pub fn set(&mut self, key: K, value: V) -> bool {
        if let Some(position) = self.position(key) {
            self.values[position] = value;
            return false;
        }
        self.positions[key] = self.keys.len() as u32;
        self.keys.push(key);
        self.values.push(value);
        true
    }

    /// Replaces the contents by `keys`, which differ, each with `value`. Their indices are below `len`.
    pub fn refill(&mut self, len: usize, keys: impl Iterator<Item = K>, value: V) {
        self.clear();
        self.keys.extend(keys);
        self.values.resize(self.keys.len(), value);
        if self.positions.items.len() < len {
            self.positions.grow(len);
        }
        for (position, key) in (0..).zip(&self.keys) {
            self.positions.items[key.index()] = position;
        }
    }

    /// The keys, in the order of their first insertion.
    #[inline]
    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    /// Removes every key.
    pub fn clear(&mut self) {
        self.keys.clear();
        self.values.clear();
    }
}

impl<K: Entity> Scratch<K> {
    /// Adds `key` to the set, and returns whether it is new.
    #[inline]
    pub fn insert(&mut self, key: K) -> bool {
        self.set(key, ())
    }
}
