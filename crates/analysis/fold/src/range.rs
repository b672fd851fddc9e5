//! Intervals of integers, which may wrap around.

use std::cmp::{max_by, min_by};

use gyre_ir::Signedness::{self, Unsigned};
use gyre_ir::{Int, IntPredicate};

use crate::KnownBits;

/// The integers met when counting up from `first` to `last`, both included. It is never empty.
#[derive(Clone, Debug)]
pub struct ConstantRange {
    first: Int,
    last: Int,
}

impl ConstantRange {
    /// From `first` up to and including `last`.
    #[inline]
    pub fn new(first: Int, last: Int) -> Self {
        Self { first, last }
    }

    /// Every integer of this width.
    #[inline]
    pub fn full(width: u32) -> Self {
        Self::new(Int::zero(width), Int::all_ones(width))
    }

    /// One integer.
    #[inline]
    pub fn single(value: Int) -> Self {
        Self::new(value.clone(), value)
    }

    /// From `start` up to but without `end`, as `!range` has it. Equal ends give every integer.
    #[inline]
    pub(crate) fn half_open(start: &Int, end: &Int) -> Self {
        Self::new(start.clone(), end.sub(&Int::one(end.width())))
    }

    /// From the least to the greatest integer that has these bits.
    #[inline]
    pub(crate) fn of_bits(bits: &KnownBits, signedness: Signedness) -> Self {
        Self::new(bits.min(signedness), bits.max(signedness))
    }

    /// Exactly the `x` for which `x predicate bound` holds; `None` if there are none.
    pub fn satisfying(predicate: IntPredicate, bound: &Int) -> Option<Self> {
        use IntPredicate::*;
        let (width, signedness) = (bound.width(), predicate.signedness().unwrap_or(Unsigned));
        let (min, max) = (Int::min_value(width, signedness), Int::max_value(width, signedness));
        let above = bound.add(&Int::one(width));
        match predicate {
            Eq => Some(Self::single(bound.clone())),
            Ne => Some(Self::half_open(&above, bound)),
            Ult | Slt => (*bound != min).then(|| Self::half_open(&min, bound)),
            Ule | Sle => Some(Self::new(min, bound.clone())),
            Ugt | Sgt => (*bound != max).then(|| Self::new(above, max)),
            Uge | Sge => Some(Self::new(bound.clone(), max)),
        }
    }

    /// A range of the `x` for which `x predicate y` holds for some `y` in `bounds`.
    pub(crate) fn allowed(predicate: IntPredicate, bounds: &Self) -> Option<Self> {
        use IntPredicate::*;
        let signedness = predicate.signedness().unwrap_or(Unsigned);
        match predicate {
            Eq => Some(bounds.clone()),
            Ne => Self::satisfying(Ne, bounds.as_single()?),
            Ult | Ule | Slt | Sle => Self::satisfying(predicate, &bounds.max(signedness)),
            Ugt | Uge | Sgt | Sge => Self::satisfying(predicate, &bounds.min(signedness)),
        }
    }

    /// The comparison with a constant that holds for just these integers, if there is one.
    ///
    /// It is an equality where it can be, and strict otherwise.
    pub fn as_comparison(&self) -> Option<(IntPredicate, Int)> {
        use IntPredicate::*;
        let rest = self.inverse()?;
        if self.first == self.last {
            return Some((Eq, self.first.clone()));
        } else if rest.first == rest.last {
            return Some((Ne, rest.first));
        }
        let width = self.first.width();
        let starts = |range: &Self, signedness| range.first == Int::min_value(width, signedness);
        [Signedness::Signed, Unsigned].into_iter().find_map(|signedness| match self {
            _ if starts(self, signedness) => {
                Some((Ult.with_signedness(signedness), rest.first.clone()))
            }
            _ if starts(&rest, signedness) => {
                Some((Ugt.with_signedness(signedness), rest.last.clone()))
            }
            _ => None,
        })
    }

    /// The member from which the range counts up.
    #[inline]
    pub fn first(&self) -> &Int {
        &self.first
    }

    /// The member at which the range ends.
    #[inline]
    pub fn last(&self) -> &Int {
        &self.last
    }

    /// Its member, if it has only one.
    #[inline]
    pub fn as_single(&self) -> Option<&Int> {
        Some(&self.first).filter(|_| self.first == self.last)
    }

    /// Whether no member has its sign bit set.
    #[inline]
    pub fn is_non_negative(&self) -> bool {
        !self.max(Unsigned).is_negative()
    }

    /// All other integers; `None` if there are none.
    pub fn inverse(&self) -> Option<Self> {
        let after = self.last.add(&Int::one(self.last.width()));
        (after != self.first).then(|| Self::half_open(&after, &self.first))
    }

    /// The members of both and no others, if the two overlap or touch.
    pub fn exact_union(&self, other: &Self) -> Option<Self> {
        [(self, other), (other, self)].into_iter().find_map(|(low, high)| {
            let Some(gap) = low.inverse() else { return Some(low.clone()) };
            if !low.contains(&high.first) && high.first != gap.first {
                return None;
            }
            Some(match high.contains(&gap.first) {
                false => low.clone(),
                true if Self::new(gap.first, high.last.clone()).contains(&gap.last) => {
                    Self::full(low.first.width())
                }
                true => Self::new(low.first.clone(), high.last.clone()),
            })
        })
    }

    /// A range that holds the members of both, and no others if one can.
    pub fn union(&self, other: &Self) -> Self {
        self.exact_union(other).unwrap_or_else(|| self.hull(other))
    }

    /// A range that holds the members that are in `other` too. If there are none, any would do.
    pub(crate) fn narrowed(&self, other: &Self) -> Self {
        let overlap = |low: &Self, high: &Self| {
            Self::new(high.first.clone(), low.last.clone()).or_smaller(high.clone())
        };
        match (self.contains(&other.first), other.contains(&self.first)) {
            (true, false) => overlap(self, other),
            (false, true) => overlap(other, self),
            _ => self.clone().or_smaller(other.clone()),
        }
    }

    /// [`Self::narrowed`], where `None` is every integer.
    #[inline]
    pub(crate) fn both(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        match (first, second) {
            (Some(first), Some(second)) => Some(first.narrowed(&second)),
            (first, second) => first.or(second),
        }
    }

    /// Whether it holds every integer of its width.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.span().is_all_ones()
    }

    /// Whether it holds `value`.
    #[inline]
    pub fn contains(&self, value: &Int) -> bool {
        value.sub(&self.first).compare(&self.span(), Unsigned).is_le()
    }

    /// Whether no integer is in both.
    pub(crate) fn is_disjoint(&self, other: &Self) -> bool {
        !self.contains(&other.first) && !other.contains(&self.first)
    }

    /// The least member.
    #[inline]
    pub fn min(&self, signedness: Signedness) -> Int {
        let least = || Int::min_value(self.first.width(), signedness);
        if self.wraps(signedness) { least() } else { self.first.clone() }
    }

    /// The greatest member.
    #[inline]
    pub fn max(&self, signedness: Signedness) -> Int {
        let greatest = || Int::max_value(self.first.width(), signedness);
        if self.wraps(signedness) { greatest() } else { self.last.clone() }
    }

    /// Whether it passes from the greatest integer to the least.
    #[inline]
    fn wraps(&self, signedness: Signedness) -> bool {
        self.first.compare(&self.last, signedness).is_gt()
    }

    /// The bits that all members share.
    pub fn bits(&self) -> KnownBits {
        KnownBits::between(&self.min(Unsigned), &self.max(Unsigned))
    }

    /// Each member plus `amount`, wrapping.
    pub fn shifted(&self, amount: &Int) -> Self {
        Self::new(self.first.add(amount), self.last.add(amount))
    }

    /// A range that holds each member, extended to `width` bits.
    pub fn extend(&self, width: u32, signedness: Signedness) -> Self {
        let extend = |bound: Int| bound.resize(width, signedness);
        Self::new(extend(self.min(signedness)), extend(self.max(signedness)))
    }

    /// A range that holds the members of both.
    pub fn hull(&self, other: &Self) -> Self {
        let within = |signedness| {
            if self.wraps(signedness) || other.wraps(signedness) {
                let width = self.first.width();
                return Self::new(
                    Int::min_value(width, signedness),
                    Int::max_value(width, signedness),
                );
            }
            let order = |left: &&Int, right: &&Int| left.compare(right, signedness);
            let first = min_by(&self.first, &other.first, order).clone();
            Self::new(first, max_by(&self.last, &other.last, order).clone())
        };
        within(Unsigned).or_smaller(within(Signedness::Signed))
    }

    /// Whichever has fewer members.
    pub(crate) fn or_smaller(self, other: Self) -> Self {
        if other.span().compare(&self.span(), Unsigned).is_lt() { other } else { self }
    }

    /// The outcome of `x predicate y`, if it is the same for every `x` here and `y` in `right`.
    pub fn compare(&self, predicate: IntPredicate, right: &Self) -> Option<bool> {
        let Some(signedness) = predicate.signedness() else {
            let is_equal =
                self.span().is_zero() && right.span().is_zero() && self.first == right.first;
            let is_decided = is_equal || self.is_disjoint(right);
            return is_decided.then_some(is_equal == (predicate == IntPredicate::Eq));
        };
        let at_lowest = predicate.holds(&self.min(signedness), &right.max(signedness));
        let at_highest = predicate.holds(&self.max(signedness), &right.min(signedness));
        (at_lowest == at_highest).then_some(at_lowest)
    }

    /// One less than the number of members.
    #[inline]
    pub(crate) fn span(&self) -> Int {
        self.last.sub(&self.first)
    }
}
