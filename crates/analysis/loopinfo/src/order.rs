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

/// [`Function::postorder`], reversed.
pub(crate) fn reverse_postorder_from(
    function: &Function,
    entry: Block,
    enter: impl FnMut(Block) -> bool,
) -> Vec<Block> {
    let mut order = Vec::with_capacity(32);
    function.postorder(entry, &mut Vec::with_capacity(32), enter, |block| order.push(block));
    order.reverse();
    order
}
