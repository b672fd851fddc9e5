//! Memoization for questions that depend on each other in circles.
//!
//! A trip count needs ranges, and a range needs the trip count. A question that meets itself gets
//! a safe fallback. Answers that rested on that fallback are true but may be weak, so they are kept
//! only until the question that began the circle has its own answer.

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Inst, Signedness, Value};
use gyre_loopinfo::Loop;

use crate::budget;
use crate::{Cache, Expr, Scev};

enum State<V> {
    Open { depth: u32 },
    Provisional { answer: V, depth: u32, round: u32 },
    Final(V),
}

/// What a question is about.
pub(crate) trait Key: Copy + Eq {
    /// A small number that few other keys share.
    fn bucket(self) -> usize;
}

macro_rules! keys_by_index {
    ($($entity:ty),*) => {$(
        impl Key for $entity {
            #[inline]
            fn bucket(self) -> usize {
                self.index()
            }
        }
    )*};
}
keys_by_index!(Block, Expr, Inst, Loop, Value);

impl Key for (Expr, Signedness) {
    #[inline]
    fn bucket(self) -> usize {
        2 * self.0.index() + self.1 as usize
    }
}

impl Key for (Loop, Block) {
    #[inline]
    fn bucket(self) -> usize {
        self.1.index()
    }
}

struct Entry<K, V> {
    key: K,
    /// The entry before it with the same bucket, if this is in range.
    earlier: u32,
    state: State<V>,
}

/// A map that needs no hashing, and whose clearing costs only its entries.
pub(crate) struct Memo<K, V> {
    /// The last entry of each bucket. One that has another bucket is left over, and means none.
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

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn answers(&self) -> impl Iterator<Item = (K, &V)> {
        self.entries.iter().filter_map(|entry| match &entry.state {
            State::Final(answer) => Some((entry.key, answer)),
            _ => None,
        })
    }

    /// The answer, if it is final.
    #[inline]
    pub(crate) fn answer(&self, key: K) -> Option<&V> {
        match &self.entries[self.find(key)?].state {
            State::Final(answer) => Some(answer),
            _ => None,
        }
    }

    #[inline]
    fn find(&self, key: K) -> Option<usize> {
        let mut at = *self.latest.get(key.bucket())? as usize;
        loop {
            match self.entries.get(at)? {
                entry if entry.key == key => return Some(at),
                entry if entry.key.bucket() == key.bucket() => at = entry.earlier as usize,
                _ => return None,
            }
        }
    }

    /// Adds a key that is not there yet.
    fn push(&mut self, key: K, state: State<V>) -> usize {
        let (bucket, at) = (key.bucket(), self.entries.len());
        if bucket >= self.latest.len() {
            self.latest.resize(2 * bucket + 64, u32::MAX);
        }
        let old = std::mem::replace(&mut self.latest[bucket], at as u32);
        let shares = self.entries.get(old as usize).is_some_and(|it| it.key.bucket() == bucket);
        self.entries.push(Entry { key, earlier: if shares { old } else { u32::MAX }, state });
        at
    }
}

#[derive(Default)]
pub(crate) struct Progress {
    depth: u32,
    /// The outermost open question that the current one has depended on.
    depends_on: Option<u32>,
    /// Provisional answers from an earlier round are void.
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
        self.steps <= budget::SEARCH_STEPS
    }

    /// Whether a failure now would also be one with a fresh budget and no question open.
    pub(crate) fn is_unhindered(&self) -> bool {
        self.depends_on.is_none()
            && self.steps < budget::SEARCH_STEPS
            && self.searches < budget::OPEN_SEARCHES
    }

    fn renew_if_idle(&mut self) {
        if self.depth == 0 && self.searches == 0 {
            (self.retries, self.steps) = (0, 0);
        }
    }

    fn depend_on(&mut self, depth: u32) {
        self.depends_on = Some(self.depends_on.map_or(depth, |other| other.min(depth)));
    }
}

impl Scev<'_> {
    /// Runs a search for a proof, unless too many are waiting on each other already.
    pub(crate) fn within_budget<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let progress = &mut self.cache.progress;
        if progress.searches == budget::OPEN_SEARCHES || progress.steps >= budget::SEARCH_STEPS {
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
        let pending = match found.map(|at| &memo.entries[at].state) {
            Some(&State::Open { depth }) => Some((depth, None)),
            Some(&State::Provisional { ref answer, depth, round }) if round == this_round => {
                Some((depth, Some(answer.clone())))
            }
            _ if depth == budget::OPEN_QUESTIONS => return None,
            _ => None,
        };
        if let Some((depth, answer)) = pending {
            self.cache.progress.depend_on(depth);
            return answer;
        }
        let at = found.unwrap_or_else(|| memo.push(key, State::Open { depth }));
        memo.entries[at].state = State::Open { depth };
        let outer = self.cache.progress.depends_on.take();
        self.cache.progress.depth += 1;
        let answer = compute(self);
        let state = self.cache.progress.close(depth, outer, answer.clone());
        table(self.cache).entries[at].state = state;
        Some(answer)
    }
}

impl Progress {
    fn close<V>(&mut self, depth: u32, outer: Option<u32>, answer: V) -> State<V> {
        let depends_on = std::mem::replace(&mut self.depends_on, outer);
        self.depth = depth;
        self.renew_if_idle();
        match depends_on {
            Some(open) if open < depth && self.retries < budget::RETRIES => {
                self.retries += 1;
                self.depend_on(open);
                State::Provisional { answer, depth: open, round: self.round }
            }
            _ => {
                self.round += u32::from(depends_on == Some(depth));
                State::Final(answer)
            }
        }
    }
}
