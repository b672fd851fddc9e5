//! Walks down from a write, along every path, through the accesses that may see it.

use gyre_ir::{Block, Function, Inst};
use smallvec::SmallVec;

use crate::MemorySsa;

/// How many accesses and edges a walk passes.
const MOST_STEPS: usize = 96;

/// What a walk down meets.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// An instruction that may touch memory, unwind or not return.
    Access(Inst),
    /// An edge from the first block to the second.
    Edge(Block, Block),
    /// A terminator with no successors.
    End(Inst),
}

/// What the visitor makes of a [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// The path goes on.
    Continue,
    /// The path is of no more interest.
    Done,
    /// The whole walk fails.
    Fail,
}

impl MemorySsa {
    /// Whether `visit` fails on no path that starts after `start`, and the steps suffice to see that.
    ///
    /// No block is entered twice, so what `visit` says must not depend on the path.
    pub fn all_paths(
        &mut self,
        function: &Function,
        start: Inst,
        mut visit: impl FnMut(&mut Self, Step) -> Visit,
    ) -> bool {
        self.visited.clear();
        let mut pending = SmallVec::<[_; 8]>::new();
        pending.push((function.block_of(start), function.next_inst(start)));
        let mut steps = 0;
        let mut visit = |this: &mut Self, step| {
            steps += 1;
            if steps > MOST_STEPS { Visit::Fail } else { visit(this, step) }
        };
        'paths: while let Some((block, mut next)) = pending.pop() {
            while let Some(access) = self.links.access_from(function, next) {
                match visit(self, Step::Access(access)) {
                    Visit::Continue => next = function.next_inst(access),
                    Visit::Done => continue 'paths,
                    Visit::Fail => return false,
                }
            }
            let successors = function.successors(block);
            if successors.is_empty()
                && visit(self, Step::End(function.terminator(block))) == Visit::Fail
            {
                return false;
            }
            for &to in successors {
                match visit(self, Step::Edge(block, to)) {
                    Visit::Continue if self.visited.insert(to) => {
                        pending.push((to, function.first_inst(to)))
                    }
                    Visit::Fail => return false,
                    _ => {}
                }
            }
        }
        true
    }
}
