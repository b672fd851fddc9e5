//! Memoization for questions that depend on each other in circles.
//!
//! A trip count needs ranges, and a range needs the trip count. A question that meets itself gets
//! a safe fallback. Answers that rested on that fallback are true but may be weak, so they are kept
//! only until the question that began the circle has its own answer.

use std::hash::Hash;

use gyre_ir::hash::Map;

use crate::{Cache, Scev};

/// How many questions may be open at once.
const DEEPEST: u32 = 96;
/// How many weak answers one outermost question may throw away. After that they are kept.
const MOST_RETRIES: u32 = 64;
/// How many searches may be open at once, and how many steps all may take for one outermost question.
const MOST_SEARCHES: u32 = 4;
const MOST_STEPS: u32 = 768;

#[derive(Clone)]
enum Slot<V> {
    Open { depth: u32 },
    Weak { answer: V, depth: u32, round: u32 },
    Final(V),
}

pub(crate) struct Memo<K, V>(Map<K, Slot<V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Map::default())
    }
}

impl<K: Copy + Eq + Hash, V> Memo<K, V> {
    /// Costs the entries, not the capacity that some huge loop once needed.
    pub(crate) fn clear(&mut self) {
        if self.0.capacity() > 256 { self.0 = Map::default() } else { self.0.clear() }
    }

    pub(crate) fn answers(&self) -> impl Iterator<Item = (K, &V)> {
        self.0.iter().filter_map(|(key, slot)| match slot {
            Slot::Final(answer) => Some((*key, answer)),
            _ => None,
        })
    }
}

#[derive(Default)]
pub(crate) struct Progress {
    depth: u32,
    /// The outermost open question that the current one has leaned on.
    leaned_on: Option<u32>,
    /// Weak answers from an earlier round are void.
    round: u32,
    retries: u32,
    /// How many searches for a proof are open.
    searches: u32,
    /// The steps that searches have taken since the outermost question was asked.
    steps: u32,
}

impl Progress {
    /// Counts one step of a search, and returns whether the budget allows it.
    pub(crate) fn take_step(&mut self) -> bool {
        self.steps += 1;
        self.steps <= MOST_STEPS
    }

    fn renew_if_idle(&mut self) {
        if self.depth == 0 && self.searches == 0 {
            (self.retries, self.steps) = (0, 0);
        }
    }

    fn lean_on(&mut self, depth: u32) {
        self.leaned_on = Some(self.leaned_on.map_or(depth, |other| other.min(depth)));
    }
}

impl Scev<'_> {
    /// Runs a search for a proof, unless too many are waiting on each other already.
    pub(crate) fn within_budget<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let progress = &mut self.cache.progress;
        if progress.searches == MOST_SEARCHES || progress.steps >= MOST_STEPS {
            return None;
        }
        progress.searches += 1;
        let answer = search(self);
        self.cache.progress.searches -= 1;
        self.cache.progress.renew_if_idle();
        Some(answer)
    }

    /// The remembered answer, or else `compute`'s. `None` if the question is open or too deep.
    #[inline]
    pub(crate) fn remember<K: Copy + Eq + Hash, V: Clone>(
        &mut self,
        table: impl Fn(&mut Cache) -> &mut Memo<K, V>,
        key: K,
        compute: impl FnOnce(&mut Self) -> V,
    ) -> Option<V> {
        let slot = table(self.cache).0.get(&key).cloned();
        let progress = &mut self.cache.progress;
        match slot {
            Some(Slot::Final(answer)) => return Some(answer),
            Some(Slot::Open { depth }) => {
                progress.lean_on(depth);
                return None;
            }
            Some(Slot::Weak { answer, depth, round }) if round == progress.round => {
                progress.lean_on(depth);
                return Some(answer);
            }
            _ if progress.depth == DEEPEST => return None,
            _ => {}
        }
        let (depth, outer) = (progress.depth, progress.leaned_on.take());
        progress.depth += 1;
        table(self.cache).0.insert(key, Slot::Open { depth });
        let answer = compute(self);
        let slot = self.cache.progress.close(depth, outer, answer.clone());
        table(self.cache).0.insert(key, slot);
        Some(answer)
    }
}

impl Progress {
    fn close<V>(&mut self, depth: u32, outer: Option<u32>, answer: V) -> Slot<V> {
        let leaned_on = std::mem::replace(&mut self.leaned_on, outer);
        self.depth = depth;
        self.renew_if_idle();
        match leaned_on {
            Some(open) if open < depth && self.retries < MOST_RETRIES => {
                self.retries += 1;
                self.lean_on(open);
                Slot::Weak { answer, depth: open, round: self.round }
            }
            _ => {
                self.round += u32::from(leaned_on == Some(depth));
                Slot::Final(answer)
            }
        }
    }
}
