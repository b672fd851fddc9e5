//! Whether a slot may be given back what was loaded from it.
//!
//! That is not always idle. A load spreads poison from one byte to all, and keeps neither the bits
//! beyond an `i1`, nor padding, nor the provenance of a pointer that it reads as an integer.

use gyre_alias::{Aliases, Location};
use gyre_ir::{Align, Function, Inst, ModRef, Op, Type, Value};
use smallvec::{SmallVec, smallvec};

/// How many uses of a slot are searched for its readers.
const MOST_USES: usize = 512;

/// Whether whatever reads any of `location`, a `ty` in the private `slot`, reads just that `ty`.
pub(crate) fn is_read_only_as(
    function: &Function,
    aliases: &mut Aliases,
    slot: Inst,
    (location, ty, align): (&Location, Type, Align),
) -> bool {
    let location = location.without_promises();
    // A variable index may have another value at the reader.
    let is_fixed = location.base == slot.value();
    let tiles =
        |align: Option<Align>| align.zip(location.size).is_some_and(|it| it.0.bytes() >= it.1);
    let mut is_alike = |load: Inst| {
        let Some(read) = Location::of(function, load) else { return false };
        let is_same = is_fixed && (read.base, read.offset) == (location.base, location.offset);
        let is_same_or_apart = is_same || tiles(Some(align)) && tiles(function.alignment(load));
        function.ty(load.value()) == ty && is_same_or_apart
            || is_fixed && !aliases.may_overlap(function, &location, &read)
    };
    let (mut pointers, mut budget): (SmallVec<[Value; 8]>, _) =
        (smallvec![slot.value()], MOST_USES);
    while let Some(pointer) = pointers.pop() {
        for site in function.uses(pointer) {
            let user = function.user(site);
            let is_harmless = match function.op(user) {
                Op::GetElementPtr(_) => {
                    pointers.push(user.value());
                    true
                }
                Op::Load(_) => is_alike(user),
                Op::Store(_) | Op::ICmp(_) => true,
                _ if function.is_lifetime_marker(user) => true,
                _ => function.as_call(user).is_some_and(|call| {
                    !call.access_through(function.operand_index(site) - 1).contains(ModRef::READ)
                }),
            };
            budget -= 1;
            if !is_harmless || budget == 0 {
                return false;
            }
        }
    }
    true
}
