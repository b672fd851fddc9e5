//! The metadata that says that a loop's iterations do not depend on each other through memory.
//!
//! It is about accesses of *different* iterations, so it is false once an access changes iteration.

use gyre_ir::{Function, Md, MdKind};

use crate::LoopView;

/// Loop metadata with more nodes than this is taken to list parallel accesses.
const MOST_NODES: u32 = 256;

/// Whether metadata of this kind makes an access part of a parallel loop.
pub fn marks_parallel_access(kind: MdKind) -> bool {
    matches!(kind, MdKind::AccessGroup | MdKind::ParallelLoopAccess)
}

impl LoopView<'_> {
    /// Whether an access with metadata of this kind may be declared independent of other iterations
    /// of this loop, or of a loop that a later transform makes of it.
    pub fn may_be_parallel_by(self, kind: MdKind) -> bool {
        self.metadata().is_some_and(|list| match kind {
            MdKind::AccessGroup => lists_parallel_accesses(self.function, list),
            _ => kind == MdKind::ParallelLoopAccess,
        })
    }
}

/// Looks into follow-up attributes too.
fn lists_parallel_accesses(function: &Function, list: Md) -> bool {
    let (mut pending, mut steps) = (vec![list], 0);
    while let Some(next) = pending.pop() {
        steps += 1;
        let Some(node) = function.node(next) else { continue };
        if steps > MOST_NODES || node.tag() == Some(b"llvm.loop.parallel_accesses") {
            return true;
        }
        // The first operand is the name of a property, or a loop's reference to itself.
        pending.extend(node.operands().iter().skip(1).filter_map(|it| it.as_node()));
    }
    false
}
