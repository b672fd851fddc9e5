//! Whether a slot may be written where the program did not write it.

use gyre_ir::{Block, Function, Inst, Intrinsic};
use smallvec::{SmallVec, smallvec};

/// How many blocks are searched for the start of a lifetime.
const MOST_BLOCKS: usize = 128;
/// How many uses of a slot are searched for its markers.
const MOST_USES: usize = 512;

/// Whether every way to the end of `block` has started the lifetime of `slot`, and not ended it.
pub(crate) fn is_alive_after(function: &Function, slot: Inst, block: Block) -> bool {
    let users = function.users(slot.value());
    if users.clone().nth(MOST_USES).is_some() {
        return false;
    }
    let markers: SmallVec<[Inst; 4]> =
        users.filter(|&it| function.is_lifetime_marker(it)).collect();
    let (mut blocks, mut next): (SmallVec<[Block; 16]>, _) = (smallvec![block], 0);
    while let Some(&block) = blocks.get(next).filter(|_| !markers.is_empty()) {
        next += 1;
        let here = markers.iter().copied().filter(|&it| function.block_of(it) == block);
        match here.max_by(|&a, &b| function.order_in_block(a, b)) {
            Some(last) if function.intrinsic(last) == Some(Intrinsic::LifetimeStart) => continue,
            None if block != function.entry() => {}
            _ => return false,
        }
        for source in function.predecessors(block) {
            if blocks.len() > MOST_BLOCKS {
                return false;
            } else if !blocks.contains(&source) {
                blocks.push(source);
            }
        }
    }
    true
}
