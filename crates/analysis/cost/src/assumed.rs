//! Instructions that only feed `llvm.assume`, and so leave no code behind.

use gyre_ir::hash::{Map, Set};
use gyre_ir::{Block, Function, Inst};

/// The instructions of `blocks` whose every use leads to one of `assumes` and nowhere else.
pub(crate) fn only_assumed(
    function: &Function<'_>,
    blocks: &Set<Block>,
    assumes: &[Inst],
) -> Vec<Inst> {
    let mut found = Vec::new();
    let mut pending = assumes.to_vec();
    // For each candidate, the uses that are still to be accounted for. Advancing through its list
    // one step for each use found costs the uses found, however many it has elsewhere.
    let mut unexplained = Map::default();
    while let Some(user) = pending.pop() {
        for inst in function.operands(user).iter().filter_map(|&it| function.as_inst(it)) {
            let is_candidate = blocks.contains(&function.block_of(inst))
                && !function.is_phi(inst)
                && function.is_removable(inst);
            let rest = || function.uses(inst.value()).skip(1);
            if is_candidate && unexplained.entry(inst).or_insert_with(rest).next().is_none() {
                found.push(inst);
                pending.push(inst);
            }
        }
    }
    found
}
