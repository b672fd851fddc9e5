//! Which stack slots can be promoted.

use gyre_ir::{Function, Inst, Op, Type};

/// The one type with which a slot is accessed, if its address is used for nothing else.
pub(crate) fn promotable_type(function: &Function, alloca: Inst) -> Option<Type> {
    let Op::Alloca { ty: allocated, inalloca: false, .. } = function.op(alloca) else {
        return None;
    };
    let mut accessed = None;
    for site in function.uses(alloca.value()) {
        let user = function.user(site);
        let ty = match function.op(user) {
            Op::Load(access) if !access.volatile => function.ty(user.value()),
            Op::Store(access) if !access.volatile && function.operand_index(site) == 1 => {
                function.ty(function.operands(user)[0])
            }
            Op::Call(_) if function.is_lifetime_marker(user) => continue,
            _ => return None,
        };
        if accessed.replace(ty).is_some_and(|other| other != ty) {
            return None;
        }
    }
    function.has_inst(alloca).then_some(accessed.unwrap_or(allocated))
}

/// The slots of the entry block whose addresses are stored in `alloca`.
#[inline]
pub(crate) fn slots_stored_in(function: &Function, alloca: Inst) -> impl Iterator<Item = Inst> {
    function.users(alloca.value()).filter_map(|user| {
        if !matches!(function.op(user), Op::Store(_)) {
            return None;
        }
        let stored = function.as_inst(function.operands(user)[0])?;
        let is_slot = matches!(function.op(stored), Op::Alloca { .. });
        (is_slot && function.block_of(stored) == function.entry()).then_some(stored)
    })
}
