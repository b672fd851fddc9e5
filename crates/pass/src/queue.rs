//! The order in which loop passes meet loops.

use gyre_ir::entity::Entity;
use gyre_loopinfo::{Loop, LoopForest};

/// Hands out each loop once: inner loops before the loop around them, and siblings oldest first.
///
/// Loops that appear on the way come next, and loops that vanish are skipped.
#[derive(Default)]
pub struct LoopQueue {
    /// The next loop is the last.
    pending: Vec<Loop>,
    /// The loops with smaller indices have been queued.
    known: usize,
}

impl LoopQueue {
    /// The next loop of `forest`, which must be the same forest each time.
    pub fn next(&mut self, forest: &LoopForest) -> Option<Loop> {
        self.add_new_loops(forest);
        std::iter::from_fn(|| self.pending.pop()).find(|&id| forest.exists(id))
    }

    fn add_new_loops(&mut self, forest: &LoopForest) {
        let known = std::mem::replace(&mut self.known, forest.capacity());
        let is_new = |id: &Loop| id.index() >= known;
        let new = (known..self.known).map(Loop::from_index).filter(|&id| forest.exists(id));
        let mut stack: Vec<Loop> =
            new.filter(|&id| !forest.parent(id).as_ref().is_some_and(is_new)).collect();
        while let Some(id) = stack.pop() {
            self.pending.push(id);
            let first_child = stack.len();
            stack.extend(forest.children(Some(id)).iter().copied().filter(is_new));
            stack[first_child..].sort_unstable();
        }
    }
}
