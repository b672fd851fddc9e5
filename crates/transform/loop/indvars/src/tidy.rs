//! Clears away what the other steps leave behind.

use gyre_edit::{Edit, Editor, Scope};
use gyre_ir::{Edge, Function, Inst};
use gyre_loopinfo::CanonicalLoop;
use smallvec::SmallVec;

/// A phi with more transitive users than this is taken to be alive.
const MOST_USERS: usize = 32;

/// Erases the header phis that feed nothing but themselves.
pub(crate) fn erase_dead_phis(editor: &mut Editor, canonical: CanonicalLoop) {
    for phi in editor.function().phis(canonical.header).collect::<SmallVec<[_; 8]>>() {
        let function = editor.function();
        let Some(cycle) = function.has_inst(phi).then(|| dead_cycle(function, phi)).flatten()
        else {
            continue;
        };
        let operands: Vec<_> =
            cycle.iter().flat_map(|&inst| function.operands(inst)).copied().collect();
        editor.erase_all(&cycle);
        for operand in operands {
            editor.erase_if_dead(operand);
        }
    }
}

fn dead_cycle(function: &Function, phi: Inst) -> Option<Vec<Inst>> {
    let (mut cycle, mut next) = (SmallVec::<[Inst; MOST_USERS]>::from_slice(&[phi]), 0);
    while let Some(&inst) = cycle.get(next) {
        next += 1;
        for user in function.users(inst.value()) {
            if !cycle.contains(&user) {
                (function.is_removable(user) && cycle.len() < MOST_USERS)
                    .then(|| cycle.push(user))?;
            }
        }
    }
    Some(cycle.into_vec())
}

/// Removes the edges that can no longer be taken. The loop itself may go with them.
pub(crate) fn fold_constant_branches(editor: &mut Editor, canonical: CanonicalLoop) {
    let function = editor.function();
    let edges: Vec<Edge> = editor
        .loops()
        .blocks(canonical.id)
        .filter_map(|block| function.constant_edge(block))
        .collect();
    if !edges.is_empty() {
        editor.reshape(Scope::Loop(canonical.id), |reshape| {
            for edge in edges {
                reshape.fold_to(edge);
            }
        });
    }
}
