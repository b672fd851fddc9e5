//! Whether a local object can be reached other than by pointers that visibly come from it.

use gyre_ir::hash::Set;
use gyre_ir::{Attribute, Function, Intrinsic, Op, Use, Value};

use crate::object::sources;

/// How many pointers that come from one object are followed through phis and selects.
const MOST_CHOICES: usize = 64;

pub(crate) fn escapes(function: &Function, root: Value) -> bool {
    let (mut pending, mut choices) = (vec![root], Set::default());
    while let Some(pointer) = pending.pop() {
        for site in function.uses(pointer) {
            let user = function.user(site).value();
            match sources(function, user) {
                [] if !only_accesses(function, site) => return true,
                [] => {}
                [_] => pending.push(user),
                _ if choices.len() == MOST_CHOICES => return true,
                _ => pending.extend(choices.insert(user).then_some(user)),
            }
        }
    }
    false
}

/// Whether the user leaves no copy of the pointer behind.
fn only_accesses(function: &Function, site: Use) -> bool {
    use Intrinsic::*;
    let (user, index) = (function.user(site), function.operand_index(site));
    match (function.op(user), function.as_call(user)) {
        (Op::Load(access), _) => !access.volatile,
        (Op::Store(access), _) => !access.volatile && index == 1,
        (Op::ICmp(_), _) => true,
        (_, Some(call)) if !call.is_volatile() => {
            // The callee is the first operand.
            let Some(index) = index.checked_sub(1).filter(|&it| it < call.arguments().len()) else {
                return false;
            };
            let has =
                |attribute| call.argument_attributes(index).iter().any(|it| it.has(attribute));
            matches!(
                call.intrinsic(),
                Some(MemCpy | MemMove | MemSet | LifetimeStart | LifetimeEnd)
            ) || has(Attribute::NoCapture) && !has(Attribute::Returned)
        }
        _ => false,
    }
}
