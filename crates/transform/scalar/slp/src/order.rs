//! Whether the accesses of a bundle may wait for the last of them.

use gyre_alias::{Aliases, Location, ModRefInfo};
use gyre_ir::{Effects, Function, Inst, Intrinsic, Op};
use smallvec::SmallVec;

use crate::place::Place;

/// How many instructions an access may be delayed past.
const FARTHEST: usize = 400;

/// The last of some instructions of one block.
pub(crate) fn last(function: &Function, insts: impl Iterator<Item = Inst>) -> Inst {
    insts.max_by(|&a, &b| function.order_in_block(a, b)).expect("a bundle has lanes")
}

/// Whether `accesses` may all be done where the last is. The stores in `delayed` will come later still.
pub(crate) fn may_wait(
    function: &Function,
    aliases: &mut Aliases,
    accesses: &[Inst],
    delayed: &[Inst],
) -> bool {
    let are_stores = matches!(function.op(accesses[0]), Op::Store(_));
    let relevant = if are_stores {
        Effects::READ | Effects::CLOBBER | Effects::INTERRUPT
    } else {
        Effects::CLOBBER
    };
    let end = last(function, accesses.iter().copied());
    let first = accesses.iter().copied().min_by(|&a, &b| function.order_in_block(a, b));
    let between =
        std::iter::successors(first, |&it| function.next_inst(it)).take_while(|&it| it != end);
    let mut waiting: SmallVec<[(Location, Place); 8]> = SmallVec::new();
    for (count, inst) in between.filter(|&it| !function.op(it).is_debug()).enumerate() {
        let effects = function.effects(inst);
        if count == FARTHEST {
            return false;
        } else if accesses.contains(&inst) {
            let Some(own) = Location::of(function, inst).zip(Place::of(function, inst)) else {
                return false;
            };
            waiting.push(own);
        } else if effects.intersects(relevant) && !delayed.contains(&inst) {
            let is_barrier = are_stores && effects.intersects(Effects::INTERRUPT)
                || function.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl)
                    && waiting.iter().any(|it| it.0.has_scopes());
            let (place, info) = (Place::of(function, inst), ModRefInfo::of(function, inst));
            let mut meets = |(location, own): &(Location, Place)| match &place {
                Some(other) if other.row == own.row => {
                    other.offset < own.offset + own.size && own.offset < other.offset + other.size
                }
                _ if are_stores => aliases.may_touch(function, &info, location),
                _ => aliases.may_write(function, &info, location),
            };
            if is_barrier || waiting.iter().any(&mut meets) {
                return false;
            }
        }
    }
    true
}

/// Whether a scalar store has just written part of what a vector load would read, which stalls it.
pub(crate) fn follows_narrow_store(
    function: &Function,
    loads: &[Inst],
    lowest: &Place,
    delayed: &[Inst],
) -> bool {
    let end = last(function, loads.iter().copied());
    let earlier = std::iter::successors(Some(end), |&it| function.previous_inst(it));
    let bytes = lowest.offset..lowest.offset + lowest.size * loads.len() as i64;
    let nearby = earlier.filter(|&it| !function.op(it).is_debug()).take(48);
    let stores =
        nearby.filter(|it| matches!(function.op(*it), Op::Store(_)) && !delayed.contains(it));
    stores
        .filter_map(|it| Place::of(function, it))
        .any(|it| it.row == lowest.row && bytes.contains(&it.offset))
}
