//! Depth-first walks over part of a function.

use gyre_ir::hash::roomy_set;
use gyre_ir::{Block, Function};

/// The blocks that `entry` reaches through blocks that are `inside`, each before its successors
/// except along an edge that closes a cycle. Costs those blocks only.
pub fn reverse_postorder(
    function: &Function,
    entry: Block,
    inside: impl Fn(Block) -> bool,
) -> Vec<Block> {
    let mut seen = roomy_set();
    let mut order = Vec::with_capacity(16);
    let enter = |block| inside(block) && seen.insert(block);
    postorder(function, entry, &mut Vec::with_capacity(16), enter, |block| order.push(block));
    order.reverse();
    order
}

/// Walks depth first into each block for which `enter` says yes, which it must do at most once.
#[inline]
pub(crate) fn postorder(
    function: &Function,
    entry: Block,
    stack: &mut Vec<(Block, u32)>,
    mut enter: impl FnMut(Block) -> bool,
    mut finish: impl FnMut(Block),
) {
    stack.extend(enter(entry).then_some((entry, 0)));
    while let Some((block, taken)) = stack.last_mut() {
        match function.successors(*block).get(*taken as usize) {
            Some(&successor) => {
                *taken += 1;
                stack.extend(enter(successor).then_some((successor, 0)));
            }
            None => {
                finish(*block);
                stack.pop();
            }
        }
    }
}
