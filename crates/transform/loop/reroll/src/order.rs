//! Whether the effects may run copy by copy, each copy in the order of the first.

use gyre_alias::{Aliases, Location};
use gyre_ir::{Effects, Inst};
use gyre_scev::Scev;

use crate::body::Body;
use crate::rows::Match;

/// How many pairs that change places are examined, for each instruction of the body.
const PAIRS_EACH: usize = 128;

pub(crate) fn is_legal(scev: &mut Scev, body: &Body, found: &Match, factor: usize) -> bool {
    let function = scev.function;
    let mut rows: Vec<_> = found.inst_rows().collect();
    rows.sort_unstable_by_key(|row| body.position(row[0]));
    let new_order =
        (0..factor).flat_map(|copy| rows.iter().filter_map(move |row| function.as_inst(row[copy])));
    let (mut aliases, mut budget) = (Aliases::default(), PAIRS_EACH * body.insts.len());
    // Sorting back into the old order meets exactly the pairs that change places.
    let mut sorted = Vec::<Inst>::new();
    for inst in new_order.filter(|&inst| !function.effects(inst).is_empty()) {
        let index =
            sorted.partition_point(|it| body.position(it.value()) < body.position(inst.value()));
        let Some(left) = budget.checked_sub(sorted.len() - index) else { return false };
        if !sorted[index..].iter().all(|&other| commute(scev, &mut aliases, inst, other)) {
            return false;
        }
        budget = left;
        sorted.insert(index, inst);
    }
    true
}

fn commute(scev: &mut Scev, aliases: &mut Aliases, a: Inst, b: Inst) -> bool {
    let function = scev.function;
    let effects = [a, b].map(|inst| function.effects(inst));
    let either = effects[0] | effects[1];
    if either.intersects(Effects::INTERRUPT) {
        return false;
    }
    if !either.intersects(Effects::CLOBBER)
        || !effects.iter().all(|it| it.intersects(Effects::READ | Effects::WRITE))
    {
        return true;
    }
    let Some((first, second)) = Location::of(function, a).zip(Location::of(function, b)) else {
        return false;
    };
    let is_apart = |distance: i64| {
        let lower = if distance < 0 { second } else { first };
        lower.size.is_some_and(|size| size <= distance.unsigned_abs())
    };
    distance(scev, a, b).is_some_and(is_apart) || !aliases.may_overlap(function, &first, &second)
}

/// How many bytes the address of `b` is past that of `a`.
fn distance(scev: &mut Scev, a: Inst, b: Inst) -> Option<i64> {
    let function = scev.function;
    let (&a, &b) = function.operands(a).last().zip(function.operands(b).last())?;
    if function.ty(a) != function.ty(b) {
        return None;
    }
    let (a, b) = (scev.expr(a)?, scev.expr(b)?);
    let difference = scev.sub(b, a);
    scev.as_constant(difference)?.to_i64()
}
