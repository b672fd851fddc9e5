//! Finds the declarations of `noalias` scopes that no longer tell two accesses apart.
//!
//! The inliner leaves one for each `noalias` argument, and `sroa` then removes most of the accesses.

use gyre_edit::declared_scopes;
use gyre_ir::hash::Set;
use gyre_ir::{Block, Function, Inst, Md, MdKind, MdOperand};

/// Those of `declarations` whose scope is not both in an `!alias.scope` and in a `!noalias`.
pub(crate) fn idle(function: &Function, blocks: &[Block], declarations: &[Inst]) -> Vec<Inst> {
    let (mut inside, mut outside) = (Set::default(), Set::default());
    for inst in blocks.iter().flat_map(|&block| function.insts(block)) {
        for attachment in function.attachments(inst) {
            match attachment.kind {
                MdKind::AliasScope => inside.insert(attachment.node),
                MdKind::NoAlias => outside.insert(attachment.node),
                _ => false,
            };
        }
    }
    if inside.is_empty() || outside.is_empty() {
        return declarations.to_vec();
    }
    let (inside, outside) = (members(function, inside), members(function, outside));
    let is_idle = |&inst: &Inst| {
        let scopes = members(function, declared_scopes(function, inst));
        !scopes.iter().any(|scope| inside.contains(scope) && outside.contains(scope))
    };
    declarations.iter().copied().filter(is_idle).collect()
}

fn members(function: &Function, lists: impl IntoIterator<Item = Md>) -> Set<Md> {
    let mut scopes = Set::default();
    for list in lists.into_iter().filter_map(|list| function.node(list)) {
        scopes.extend(list.operands().iter().filter_map(MdOperand::as_node));
    }
    scopes
}
