//! Memoization for questions that depend on each other in circles.
//!
//! A trip count needs ranges, and a range needs the trip count. A question that meets itself gets
//! a safe fallback. Answers that rested on that fallback are true but may be weak, so they are kept
//! only until the question that began the circle has its own answer.

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Inst, Signedness, Value};
use gyre_loopinfo::Loop;

use crate::{Cache, Expr, Scev};

/// How many questions may be open at once.
const DEEPEST: u32 = 96;
/// How many weak answers one outermost question may throw away. After that they are kept.
const MOST_RETRIES: u32 = 64;
/// How many searches may be open at once, and how many steps all may take for one outermost question.
const MOST_SEARCHES: u32 = 4;
const MOST_STEPS: u32 = 768;

enum Slot<V> {
    Open { depth: u32 },
    Weak { answer: V, depth: u32, round: u32 },
    Final(V),
}

/// What a question is about.
pub(crate) trait Key: Copy + Eq {
    /// A small number that few other keys share.
    fn place(self) -> usize;
}

macro_rules! keys_by_index {
    ($($entity:ty),*) => {$(
        impl Key for $entity {
            #[inline]
            fn place(self) -> usize {
                self.index()
            }
        }
    )*};
}
keys_by_index!(Block, Expr, Inst, Loop, Value);

impl Key for (Expr, Signedness) {
    #[inline]
    fn place(self) -> usize {
        2 * self.0.index() + self.1 as usize
    }
}

impl Key for (Loop, Block) {
    #[inline]
    fn place(self) -> usize {
        self.1.index()
    }
}

struct Entry<K, V> {
    key: K,
    /// The entry before it with the same place, if this is in range.
    earlier: u32,
    slot: Slot<V>,
}

/// A map that needs no hashing, and whose clearing costs only its entries.
pub(crate) struct Memo<K, V> {
    /// The last entry of each place. One that has another place is left over, and means none.
    latest: Vec<u32>,
    entries: Vec<Entry<K, V>>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { latest: Vec::new(), entries: Vec::new() }
    }
}

impl<K: Key, V> Memo<K, V> {
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }

    pub(crate) fn answers(&self) -> impl Iterator<Item = (K, &V)> {
        self.entries.iter().filter_map(|entry| match &entry.slot {
            Slot::Final(answer) => Some((entry.key, answer)),
            _ => None,
        })
    }

    /// The answer, if it is final.
    #[inline]
    pub(crate) fn answer(&self, key: K) -> Option<&V> {
        match &self.entries[self.find(key)?].slot {
            Slot::Final(answer) => Some(answer),
            _ => None,
        }
    }

    #[inline]
    fn find(&self, key: K) -> Option<usize> {
        let mut at = *self.latest.get(key.place())? as usize;
        loop {
            match self.entries.get(at)? {
                entry if entry.key == key => return Some(at),
                entry if entry.key.place() == key.place() => at = entry.earlier as usize,
                _ => return None,
            }
        }
    }

    /// Adds a key that is not there yet.
    fn push(&mut self, key: K, slot: Slot<V>) -> usize {
        let (place, at) = (key.place(), self.entries.len());
        if place >= self.latest.len() {
            self.latest.resize(2 * place + 64, u32::MAX);
        }
        let old = std::mem::replace(&mut self.latest[place], at as u32);
        let shares = self.entries.get(old as usize).is_some_and(|it| it.key.place() == place);
        self.entries.push(Entry { key, earlier: if shares { old } else { u32::MAX }, slot });
        at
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

    /// Whether a failure now would also be one with a fresh budget and no question open.
    pub(crate) fn is_unhindered(&self) -> bool {
        self.leaned_on.is_none() && self.steps < MOST_STEPS && self.searches < MOST_SEARCHES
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
    pub(crate) fn remember<K: Key, V: Clone>(
        &mut self,
        table: impl Fn(&mut Cache) -> &mut Memo<K, V>,
        key: K,
        compute: impl FnOnce(&mut Self) -> V,
    ) -> Option<V> {
        match table(self.cache).answer(key) {
            Some(answer) => Some(answer.clone()),
            None => self.work_out(table, key, compute),
        }
    }

    #[inline(never)]
    fn work_out<K: Key, V: Clone>(
        &mut self,
        table: impl Fn(&mut Cache) -> &mut Memo<K, V>,
        key: K,
        compute: impl FnOnce(&mut Self) -> V,
    ) -> Option<V> {
        let Progress { depth, round: this_round, .. } = self.cache.progress;
        let memo = table(self.cache);
        let found = memo.find(key);
        let pending = match found.map(|at| &memo.entries[at].slot) {
            Some(&Slot::Open { depth }) => Some((depth, None)),
            Some(&Slot::Weak { ref answer, depth, round }) if round == this_round => {
                Some((depth, Some(answer.clone())))
            }
            _ if depth == DEEPEST => return None,
            _ => None,
        };
        if let Some((depth, answer)) = pending {
            self.cache.progress.lean_on(depth);
            return answer;
        }
        let at = found.unwrap_or_else(|| memo.push(key, Slot::Open { depth }));
        memo.entries[at].slot = Slot::Open { depth };
        let outer = self.cache.progress.leaned_on.take();
        self.cache.progress.depth += 1;
        let answer = compute(self);
        let slot = self.cache.progress.close(depth, outer, answer.clone());
        table(self.cache).entries[at].slot = slot;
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
