//! The instructions of a loop that are computed from its header phis.

use gyre_ir::{IdSet, Inst, Op};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::Scev;

/// How many instructions away from a phi they may be.
const FARTHEST: u32 = 8;

/// The users of the loop's integer phis and pointer induction variables, then their users, and so on.
pub(crate) fn of_phis(scev: &mut Scev, canonical: CanonicalLoop) -> Vec<Inst> {
    let (function, view) = (scev.function, scev.view(canonical.id));
    let is_followed =
        |&phi: &Inst| function.ty(phi.value()).is_int() || scev.induction_variable(phi).is_some();
    let mut found = Vec::with_capacity(32);
    found.extend(function.phis(canonical.header).filter(is_followed).map(|phi| (phi, 0)));
    let mut seen: IdSet<Inst> = found.iter().map(|it| it.0).collect();
    let mut next = 0;
    while let Some(&(inst, distance)) = found.get(next) {
        next += 1;
        let is_arithmetic = |&user: &Inst| match function.op(user) {
            Op::Binary(_)
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::GetElementPtr(_)
            | Op::Select
            | Op::ExtractValue(_) => true,
            Op::Phi => scev.loops.headed_by(function.block_of(user)).is_none(),
            Op::Call(_) => function.intrinsic(user).is_some() && function.is_removable(user),
            _ => false,
        };
        for user in function.users(inst.value()).filter(is_arithmetic) {
            if distance < FARTHEST && view.contains(function.block_of(user)) && seen.insert(user) {
                found.push((user, distance + 1));
            }
        }
    }
    found.into_iter().map(|it| it.0).collect()
}
