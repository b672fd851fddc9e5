//! What operations make of ranges. A result holds unless the operation gives poison or traps.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Flags, Int, IntPredicate};

use crate::ConstantRange;

impl ConstantRange {
    /// A range that holds `x op y` for every `x` here and `y` in `right`. `None` if nothing is known.
    pub fn binary(&self, op: BinaryOp, flags: Flags, right: &Self) -> Option<Self> {
        use BinaryOp::*;
        let width = self.first().width();
        let (zero, one) = (Int::zero(width), Int::one(width));
        let smaller = |a, b| pick(IntPredicate::Ult, a, b);
        Some(match op {
            Add | Sub => self.sum(op, flags, right),
            Mul => self.exact(op, right, Unsigned).or_else(|| self.exact(op, right, Signed))?,
            Shl => {
                let factor = one.shl(right.as_single()?.to_u64()?.try_into().ok()?);
                self.exact(Mul, &Self::single(factor), Unsigned)?
            }
            And | Or | Xor if let (Some(a), Some(b)) = (self.as_single(), right.as_single()) => {
                Self::single(match op {
                    And => a.and(b),
                    Or => a.or(b),
                    _ => a.xor(b),
                })
            }
            And => Self::new(zero, smaller(self.max(Unsigned), right.max(Unsigned))),
            Or | Xor => {
                let unused = self.max(Unsigned).or(&right.max(Unsigned)).leading_zeros();
                let least = pick(IntPredicate::Ugt, self.min(Unsigned), right.min(Unsigned));
                let greatest = Int::all_ones(width).shr(unused, Unsigned);
                Self::new(if op == Or { least } else { zero }, greatest)
            }
            URem => Self::new(zero, smaller(self.max(Unsigned), right.max(Unsigned).sub(&one))),
            SRem => {
                let greatest = right.as_single().filter(|it| !it.is_zero())?.abs().sub(&one);
                Self::new(if self.is_non_negative() { zero } else { greatest.neg() }, greatest)
            }
            UDiv => {
                let least_divisor = pick(IntPredicate::Ugt, right.min(Unsigned), one);
                Self::new(
                    self.min(Unsigned).checked_div(&right.max(Unsigned), Unsigned)?,
                    self.max(Unsigned).checked_div(&least_divisor, Unsigned)?,
                )
            }
            SDiv => {
                let divisor = right.as_single().filter(|it| !it.is_negative())?;
                let divide = |bound: Int| bound.checked_div(divisor, Signed);
                Self::new(divide(self.min(Signed))?, divide(self.max(Signed))?)
            }
            LShr | AShr => {
                let signedness = if op == AShr { Signed } else { Unsigned };
                let Some(amount) = right.as_single() else {
                    return (op == LShr).then(|| Self::new(zero, self.max(Unsigned)));
                };
                let amount = amount.to_u64()?.try_into().ok()?;
                let shift = |bound: Int| bound.shr(amount, signedness);
                Self::new(shift(self.min(signedness)), shift(self.max(signedness)))
            }
            FAdd | FSub | FMul | FDiv | FRem => return None,
        })
    }

    /// The range of a sum, difference or product, if no two members make it overflow.
    pub fn exact(&self, op: BinaryOp, right: &Self, signedness: Signedness) -> Option<Self> {
        if op != BinaryOp::Mul {
            let (least, greatest) = self.ends_of_sum(op, right, signedness);
            return Some(Self::new(least?, greatest?));
        }
        let corner = |a: Int, b: Int| a.checked_mul(&b, signedness);
        let corners = [
            corner(self.max(signedness), right.max(signedness))?,
            corner(self.max(signedness), right.min(signedness))?,
            corner(self.min(signedness), right.max(signedness))?,
            corner(self.min(signedness), right.min(signedness))?,
        ];
        let order = |a: &&Int, b: &&Int| a.compare(b, signedness);
        Some(Self::new(
            corners.iter().min_by(order)?.clone(),
            corners.iter().max_by(order)?.clone(),
        ))
    }

    /// The range of a minimum or maximum, which gives its first operand if `predicate` holds.
    pub(crate) fn extremum(&self, predicate: IntPredicate, right: &Self) -> Option<Self> {
        let signedness = predicate.signedness()?;
        Some(Self::new(
            pick(predicate, self.min(signedness), right.min(signedness)),
            pick(predicate, self.max(signedness), right.max(signedness)),
        ))
    }

    /// A range that holds the low `width` bits of each member.
    pub(crate) fn truncate(&self, width: u32) -> Option<Self> {
        let span = self.span();
        let fits = span.width() - span.leading_zeros() <= width;
        let cut = |bound: &Int| bound.resize(width, Unsigned);
        fits.then(|| Self::new(cut(self.first()), cut(self.last())))
    }

    fn sum(&self, op: BinaryOp, flags: Flags, right: &Self) -> Self {
        let width = self.first().width();
        let wrapping = match self.span().checked_add(&right.span(), Unsigned) {
            None => Self::full(width),
            Some(_) if op == BinaryOp::Add => {
                Self::new(self.first().add(right.first()), self.last().add(right.last()))
            }
            Some(_) => Self::new(self.first().sub(right.last()), self.last().sub(right.first())),
        };
        let promised = [(Flags::NUW, Unsigned), (Flags::NSW, Signed)].into_iter();
        promised.filter(|it| flags.contains(it.0)).fold(wrapping, |range, (_, signedness)| {
            let (least, greatest) = self.ends_of_sum(op, right, signedness);
            range.narrowed(&Self::new(
                least.unwrap_or_else(|| Int::min_value(width, signedness)),
                greatest.unwrap_or_else(|| Int::max_value(width, signedness)),
            ))
        })
    }

    /// The least and the greatest sum or difference, each unless it overflows.
    fn ends_of_sum(
        &self,
        op: BinaryOp,
        right: &Self,
        signedness: Signedness,
    ) -> (Option<Int>, Option<Int>) {
        let (least, greatest) = (self.min(signedness), self.max(signedness));
        let (low, high) = (right.min(signedness), right.max(signedness));
        if op == BinaryOp::Add {
            (least.checked_add(&low, signedness), greatest.checked_add(&high, signedness))
        } else {
            (least.checked_sub(&high, signedness), greatest.checked_sub(&low, signedness))
        }
    }
}

fn pick(predicate: IntPredicate, first: Int, second: Int) -> Int {
    if predicate.holds(&first, &second) { first } else { second }
}

#[cfg(test)]
mod tests {
    use gyre_ir::{Constant, Module, Op};

    use super::*;
    use crate::Folder;

    const WIDTH: u32 = 3;

    fn ints() -> impl Iterator<Item = Int> + Clone {
        (0..1 << WIDTH).map(|it| Int::new(WIDTH, it))
    }

    fn ranges() -> impl Iterator<Item = ConstantRange> + Clone {
        ints().flat_map(|first| ints().map(move |last| ConstantRange::new(first.clone(), last)))
    }

    /// Calls `check` with each two ranges, and the pairs of their members.
    fn for_all(mut check: impl FnMut(&ConstantRange, &ConstantRange, &[(Int, Int)])) {
        let pairs: Vec<_> = ints().flat_map(|a| ints().map(move |b| (a.clone(), b))).collect();
        for left in ranges() {
            for right in ranges() {
                let is_member = |it: &&(Int, Int)| left.contains(&it.0) && right.contains(&it.1);
                check(&left, &right, &pairs.iter().filter(is_member).cloned().collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn a_result_is_in_its_range() {
        let module = Module::default();
        let ops = BinaryOp::ALL.iter().filter(|op| !op.is_float());
        let flagged = [Flags::NUW, Flags::NSW, Flags::NUW | Flags::NSW]
            .into_iter()
            .flat_map(|flags| [(BinaryOp::Add, flags), (BinaryOp::Sub, flags)]);
        let cases: Vec<_> = ops.map(|&op| (op, Flags::empty())).chain(flagged).collect();
        for_all(|left, right, pairs| {
            for &(op, flags) in &cases {
                let Some(range) = left.binary(op, flags, right) else { continue };
                for (a, b) in pairs {
                    let (a, b) = (Constant::int(a.clone()), Constant::int(b.clone()));
                    let result = Folder::new(&module).fold(Op::Binary(op), flags, a.ty, &[&a, &b]);
                    let result = result.as_ref().and_then(Constant::as_int);
                    assert!(
                        result.is_none_or(|it| range.contains(it)),
                        "{op:?} {left:?} {right:?}"
                    );
                }
            }
        });
    }

    #[test]
    fn narrowing_and_truncating_lose_no_member() {
        for_all(|left, right, pairs| {
            for (a, b) in pairs {
                assert!(a != b || left.narrowed(right).contains(a));
                assert!(left.truncate(2).is_none_or(|it| it.contains(&a.resize(2, Unsigned))));
                for &predicate in IntPredicate::ALL.iter().filter(|it| it.holds(a, b)) {
                    assert!(
                        ConstantRange::allowed(predicate, right).is_none_or(|it| it.contains(a))
                    );
                }
            }
        });
    }
}
