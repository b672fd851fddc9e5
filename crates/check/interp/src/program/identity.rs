//! Which globals of the two modules are the same object.
//!
//! They are matched by name, and constants whose address does not matter by their contents.

use gyre_ir::{Constant, ConstantKind, Global, GlobalId, Module};

use crate::world::derive_key;

/// Through how many pointers the contents of constants are compared.
const DEEPEST: u32 = 2;

#[derive(Clone, Copy)]
pub(crate) struct Identity {
    /// The key of the global's object.
    pub(crate) key: u64,
    /// For a constant, a hash of what it holds.
    pub(crate) contents: Option<u64>,
}

impl Identity {
    pub(super) fn of(module: &Module, id: GlobalId, peer: &Module) -> Self {
        let global = module.global(id);
        let twin = peer.find_global(global.name());
        // An optimizer may find that the address of a local constant is never compared.
        let is_unnamed = |it: &Global| it.unnamed_addr.is_some() && it.linkage.is_local();
        let is_mergeable = is_unnamed(global)
            || twin.map_or(global.linkage.is_local(), |it| is_unnamed(peer.global(it)));
        let contents_in = |module: &Module, id| {
            Some(contents_key(module, module.constant_contents(id)?, DEEPEST))
        };
        // A constant that the optimizer has rewritten, or has made of a variable, is still itself.
        let is_renumbered = global.name().as_bytes().is_none();
        let contents = contents_in(module, id).filter(|&own| {
            is_renumbered || twin.is_none_or(|it| contents_in(peer, it) == Some(own))
        });
        let key = contents.filter(|_| is_mergeable).unwrap_or_else(|| derive_key(2, global.name()));
        Self { key, contents }
    }
}

/// A hash of a constant that is the same in every module.
fn contents_key(module: &Module, constant: &Constant, depth: u32) -> u64 {
    let size = module.layout().and_then(|layout| layout.alloc_size(constant.ty));
    let parts = |parts: &[Constant]| {
        parts.iter().fold(0, |key, it| derive_key(key, contents_key(module, it, depth)))
    };
    let key = match &constant.kind {
        ConstantKind::Aggregate(members) => parts(members),
        ConstantKind::Expr(expr) => derive_key(parts(&expr.operands), expr.op.keyword()),
        &ConstantKind::Global(id) => {
            match module.constant_contents(id).filter(|_| module.global(id).linkage.is_local()) {
                Some(contents) => {
                    depth.checked_sub(1).map_or(0, |depth| contents_key(module, contents, depth))
                }
                None => derive_key(2, module.global(id).name()),
            }
        }
        other => derive_key(1, other),
    };
    derive_key(key, size)
}
