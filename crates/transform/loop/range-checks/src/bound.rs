//! Inequalities between expressions, and those that make a check pass.

use std::cmp::Ordering;

use gyre_conditions::{Comparison, Split, checked_arithmetic, split};
use gyre_edit::Condition;
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Block, Int, IntPredicate};
use gyre_loopinfo::Loop;
use gyre_scev::{Claim, Expr, Scev};

use crate::check::Part;

/// Indices that are further apart than this are not merged into one bound.
const FARTHEST_NEIGHBOUR: i64 = 1 << 20;

/// `low < high` or `low <= high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bound {
    pub(crate) low: Expr,
    pub(crate) high: Expr,
    pub(crate) signedness: Signedness,
    pub(crate) is_strict: bool,
}

impl Bound {
    pub(crate) fn at_most(signedness: Signedness, low: Expr, high: Expr) -> Self {
        Self { low, high, signedness, is_strict: false }
    }

    fn below(signedness: Signedness, low: Expr, high: Expr) -> Self {
        Self { low, high, signedness, is_strict: true }
    }

    pub(crate) fn predicate(self) -> IntPredicate {
        let unsigned = if self.is_strict { IntPredicate::Ult } else { IntPredicate::Ule };
        unsigned.with_signedness(self.signedness)
    }

    pub(crate) fn claim(self) -> Claim {
        Claim::exprs(self.predicate(), self.low, self.high)
    }

    pub(crate) fn condition(self) -> Condition {
        Condition::Compare(self.predicate(), self.low, self.high)
    }

    /// Its outcome, if that is the same for any values at all.
    pub(crate) fn outcome(self, scev: &Scev) -> Option<bool> {
        let (width, signedness) = (scev.width(self.low), self.signedness);
        match (scev.as_constant(self.low), scev.as_constant(self.high)) {
            (Some(low), Some(high)) => Some(self.predicate().holds(low, high)),
            _ if self.low == self.high => Some(!self.is_strict),
            (Some(low), _) if *low == Int::min_value(width, signedness) && !self.is_strict => {
                Some(true)
            }
            (_, Some(high)) if *high == Int::max_value(width, signedness) && !self.is_strict => {
                Some(true)
            }
            _ => None,
        }
    }
}

/// Adds bounds that are enough for `part`, which is tested in `block` of a loop.
pub(crate) fn add_sufficient(
    scev: &mut Scev,
    id: Loop,
    block: Block,
    part: Part,
    bounds: &mut Vec<Bound>,
) -> Option<()> {
    let function = scev.function;
    match split(function, part.condition, part.outcome) {
        Some(Split::Compare(Comparison { predicate, left, right })) => {
            let sides = [scev.expr_in(left, block)?, scev.expr_in(right, block)?];
            add_comparison(scev, id, predicate, sides, bounds);
        }
        Some(Split::NoOverflow(call)) => {
            let (op, signedness, [left, right]) = checked_arithmetic(function, call.value())?;
            let operands = [scev.expr_in(left, block)?, scev.expr_in(right, block)?];
            add_no_overflow(scev, op, signedness, operands, bounds)?;
        }
        _ => {
            let flag =
                scev.expr_in(part.condition, block).filter(|&it| scev.is_invariant(it, id))?;
            let wanted = scev.constant(Int::from_bool(part.outcome));
            add_comparison(scev, id, IntPredicate::Eq, [flag, wanted], bounds);
        }
    }
    Some(())
}

fn add_comparison(
    scev: &mut Scev,
    id: Loop,
    predicate: IntPredicate,
    [left, right]: [Expr; 2],
    bounds: &mut Vec<Bound>,
) {
    match predicate.signedness() {
        Some(signedness) => {
            let (low, high) =
                if predicate.accepts(Ordering::Less) { (left, right) } else { (right, left) };
            bounds.push(Bound {
                low,
                high,
                signedness,
                is_strict: !predicate.accepts(Ordering::Equal),
            });
        }
        None if predicate == IntPredicate::Eq => {
            bounds.extend([
                Bound::at_most(Unsigned, left, right),
                Bound::at_most(Unsigned, right, left),
            ]);
        }
        // Two values differ if their difference is above zero, whichever way it runs.
        None => {
            let (counter, end) =
                if scev.is_invariant(left, id) { (right, left) } else { (left, right) };
            let (distance, zero) = (scev.sub(end, counter), scev.constant_like(end, 0));
            bounds.push(Bound::below(Unsigned, zero, distance));
        }
    }
}

fn add_no_overflow(
    scev: &mut Scev,
    op: BinaryOp,
    signedness: Signedness,
    [left, right]: [Expr; 2],
    bounds: &mut Vec<Bound>,
) -> Option<()> {
    let width = scev.width(left);
    if op == BinaryOp::Mul {
        if signedness == Signed {
            // Factors that are not negative, and whose unsigned product is not either.
            let (product, most) =
                (scev.mul(left, right), scev.constant(Int::max_value(width, Signed)));
            bounds.extend([left, right, product].map(|it| Bound::at_most(Unsigned, it, most)));
        }
        return add_product_fits(scev, left, right, bounds);
    }
    let result = if op == BinaryOp::Add { scev.add(left, right) } else { scev.sub(left, right) };
    let is_negative = signedness == Signed && scev.as_constant(right).is_some_and(Int::is_negative);
    if signedness == Signed && !is_negative {
        bounds.push(Bound::at_most(Signed, scev.constant_like(right, 0), right));
    }
    bounds.push(match (op, signedness) {
        (BinaryOp::Sub, Unsigned) => Bound::at_most(Unsigned, right, left),
        _ if (op == BinaryOp::Add) != is_negative => Bound::at_most(signedness, left, result),
        _ => Bound::at_most(signedness, result, left),
    });
    Some(())
}

/// Adds bounds that are enough for the unsigned product of two expressions not to wrap.
pub(crate) fn add_product_fits(
    scev: &mut Scev,
    left: Expr,
    right: Expr,
    bounds: &mut Vec<Bound>,
) -> Option<()> {
    let width = scev.width(left);
    let most = u64::MAX >> 64u32.checked_sub(width)?;
    let (left, right) =
        if scev.as_constant(left).is_some() { (right, left) } else { (left, right) };
    let mut limit = |scev: &mut Scev, expr, most| {
        let most = scev.constant(Int::new(scev.width(expr), most));
        bounds.push(Bound::at_most(Unsigned, expr, most));
    };
    if let Some(factor) = scev.as_constant(right).and_then(Int::to_u64) {
        limit(scev, left, most / factor.max(1));
    } else if width <= 32 {
        let [left, right] = [left, right].map(|it| scev.resize(it, 64, Unsigned));
        let product = scev.mul(left, right);
        limit(scev, product, most);
    } else {
        for factor in [left, right] {
            limit(scev, factor, (1 << (width / 2)) - 1);
        }
    }
    Some(())
}

/// Fewer bounds that are enough for all of `bounds`.
///
/// Of `i < n`, `i + 1 < n` and `i + 2 < n`, there remain `i + 2 < n` and `i <= i + 2`.
pub(crate) fn merge_neighbours(scev: &mut Scev, bounds: &[Bound]) -> Vec<Bound> {
    // The first bound of each group, and how far below and above its low side the others are.
    let mut groups: Vec<(Bound, i64, i64)> = Vec::new();
    'bounds: for &bound in bounds {
        for (first, least, greatest) in &mut groups {
            if (Bound { low: first.low, ..bound }) != *first {
                continue;
            }
            let distance = scev.sub(bound.low, first.low);
            // The whole group must span less than half of the type.
            let farthest =
                FARTHEST_NEIGHBOUR.min(1 << scev.width(distance).saturating_sub(3).min(32));
            let offset = scev.as_constant(distance).and_then(Int::to_i64);
            if let Some(offset) = offset.filter(|it| it.unsigned_abs() < farthest as u64) {
                (*least, *greatest) = (offset.min(*least), offset.max(*greatest));
                continue 'bounds;
            }
        }
        groups.push((bound, 0, 0));
    }
    let mut merged = Vec::new();
    for (first, least, greatest) in groups {
        let [lowest, highest] = [least, greatest].map(|it| scev.offset(first.low, it));
        for bound in
            [Bound { low: highest, ..first }, Bound::at_most(first.signedness, lowest, highest)]
        {
            if bound.outcome(scev) != Some(true) && !merged.contains(&bound) {
                merged.push(bound);
            }
        }
    }
    merged
}
