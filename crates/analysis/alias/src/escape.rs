//! Whether a local object can be reached other than by pointers that visibly come from it.

use gyre_ir::hash::Set;
use gyre_ir::{Function, Inst, Op, Use, Value};
use smallvec::SmallVec;

use crate::object::sources;

/// How many uses are followed behind phis and selects, where other objects have them too.
const MOST_SHARED_USES: usize = 512;

pub(crate) fn escapes(function: &Function, root: Value) -> bool {
    escapes_but_for(function, root, None)
}

/// Whether the function may leave a copy of `root` anywhere but in its own result.
pub fn escapes_other_than_by_return(function: &Function, root: Value) -> bool {
    escapes_but_for(function, root, Some(Op::Ret))
}

fn escapes_but_for(function: &Function, root: Value, allowed: Option<Op>) -> bool {
    !visit_captures(function, root, |user| Some(function.op(user)) == allowed)
}

/// Offers `accept` each instruction that may leave a copy of `root` behind. Returns whether all
/// were found and accepted.
pub fn visit_captures(
    function: &Function,
    root: Value,
    mut accept: impl FnMut(Inst) -> bool,
) -> bool {
    let mut pending = SmallVec::<[_; 8]>::from_slice(&[(root, false)]);
    let (mut choices, mut shared_uses) = (Set::default(), 0);
    while let Some((pointer, is_shared)) = pending.pop() {
        for site in function.uses(pointer) {
            shared_uses += usize::from(is_shared);
            if shared_uses > MOST_SHARED_USES {
                return false;
            }
            let user = function.user(site).value();
            match sources(function, user) {
                [] if only_accesses(function, site) || accept(function.user(site)) => {}
                [] => return false,
                [_] => pending.push((user, is_shared)),
                _ => pending.extend(choices.insert(user).then_some((user, true))),
            }
        }
    }
    true
}

/// Whether the user leaves no copy of the pointer behind.
fn only_accesses(function: &Function, site: Use) -> bool {
    let user = function.user(site);
    match function.op(user) {
        Op::Load(access) => !access.volatile,
        Op::Store(access) => !access.volatile && function.operand_index(site) == 1,
        Op::ICmp(_) => true,
        // The callee is the first operand.
        _ => function.as_call(user).zip(function.operand_index(site).checked_sub(1)).is_some_and(
            |(call, index)| {
                index < call.arguments().len() && !call.captures(index).keeps_provenance()
            },
        ),
    }
}
