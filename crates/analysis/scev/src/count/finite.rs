//! Whether a loop, with everything inside it, is sure to end.

use gyre_ir::Block;
use gyre_ir::hash::Map;
use gyre_loopinfo::Loop;

use crate::Scev;

impl Scev<'_> {
    /// Whether control cannot go round in the loop, or in any cycle inside it, forever.
    ///
    /// A call that never returns is not considered.
    pub fn is_finite(&mut self, id: Loop) -> bool {
        let mut pending = vec![id];
        while let Some(inner) = pending.pop() {
            if self.loop_effects(inner).must_end {
                continue;
            } else if self.counts(inner).total.max().is_none()
                || inner == id && self.has_irreducible_cycle(id)
            {
                return false;
            }
            pending.extend(self.loops.children(Some(inner)));
        }
        true
    }

    /// Whether no cycle inside the loop can go on forever.
    pub(super) fn has_finite_iterations(&mut self, id: Loop) -> bool {
        let loops = self.loops;
        !self.has_irreducible_cycle(id)
            && loops.children(Some(id)).iter().all(|&inner| self.is_finite(inner))
    }

    fn has_irreducible_cycle(&self, id: Loop) -> bool {
        self.loops.may_be_irreducible() && {
            let order: Map<Block, usize> =
                self.view(id).ordered_blocks().into_iter().zip(0..).collect();
            order.iter().any(|(&from, position)| {
                let mut earlier = self
                    .function
                    .successors(from)
                    .iter()
                    .filter(|to| order.get(to).is_some_and(|it| it <= position));
                earlier.any(|&to| !self.dominators.dominates(to, from))
            })
        }
    }
}
