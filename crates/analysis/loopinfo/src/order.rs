//! Depth-first walks over part of a function.

use std::mem;

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Function};

/// The reachable blocks, each before its successors except along an edge that closes a cycle.
pub fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut is_seen = vec![false; function.block_capacity()];
    let enter = |block: Block| !mem::replace(&mut is_seen[block.index()], true);
    reverse_postorder_from(function, function.entry(), enter)
}

/// [`postorder`], reversed.
pub(crate) fn reverse_postorder_from(
    function: &Function,
    entry: Block,
    enter: impl FnMut(Block) -> bool,
) -> Vec<Block> {
    let mut order = Vec::with_capacity(32);
    postorder(function, entry, &mut Vec::with_capacity(32), enter, |block| order.push(block));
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
