//! The intervals that expressions stay within, wherever they are evaluated.

use gyre_fold::{is_known_non_zero, known_range};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::Value;
use gyre_loopinfo::Loop;

use super::linear::{Atom, Linear, multiply};
use crate::budget;
use crate::expr::Exprs;
use crate::{Division, Expr, Node, Scev};

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The least.
    pub low: i128,
    /// The greatest.
    pub high: i128,
}

impl Interval {
    /// Every value of a type, unless it is wider than proofs can handle.
    #[inline]
    pub fn of_type(width: u32, signedness: Signedness) -> Option<Self> {
        let count = (width <= budget::PROOF_WIDTH).then(|| 1i128 << width)?;
        let low = if signedness == Signed { -(count >> 1) } else { 0 };
        Some(Self { low, high: low + count - 1 })
    }

    /// The multiple of the size of `window` that moves all of this into it, if one does.
    pub(crate) fn shift_into(self, window: Self) -> Option<i128> {
        // The size is a power of two.
        let shift = -(self.low.checked_sub(window.low)? & !(window.high - window.low));
        (self.high.checked_add(shift)? <= window.high).then_some(shift)
    }

    /// Intervals that do not meet describe code that never runs, of which either is true.
    fn meet(self, other: Self) -> Self {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        if low <= high { Self { low, high } } else { self }
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn times(self, other: Self) -> Option<Self> {
        let corner = |a, b| multiply(a, b).map(|product| Self { low: product, high: product });
        let row = |a| Some(corner(a, other.low)?.hull(corner(a, other.high)?));
        Some(row(self.low)?.hull(row(self.high)?))
    }
}

impl Scev<'_> {
    /// What `expr` can be under a signedness. `None` if it is wider than 100 bits.
    #[inline]
    pub fn range(&mut self, expr: Expr, signedness: Signedness) -> Option<Interval> {
        match self.cache.ranges.answer(expr) {
            Some(both) => Some(both[signedness as usize]),
            None => self.find_range(expr, signedness),
        }
    }

    fn find_range(&mut self, expr: Expr, signedness: Signedness) -> Option<Interval> {
        let width = self.width(expr);
        let full = [Interval::of_type(width, Unsigned)?, Interval::of_type(width, Signed)?];
        if let Some(constant) = self.as_constant(expr) {
            return constant.to_i128(signedness).map(|it| Interval { low: it, high: it });
        }
        let both =
            self.remember(|cache| &mut cache.ranges, expr, |scev| scev.find_ranges(expr, full));
        Some(both.unwrap_or(full)[signedness as usize])
    }

    fn find_ranges(&mut self, expr: Expr, full: [Interval; 2]) -> [Interval; 2] {
        let mut both = full;
        let found = match *self.node(expr) {
            Node::Unknown(value) => self.intervals_of_unknown(value, full[0]),
            Node::Extend(..) | Node::Divide(..) => [self.congruent_interval(expr, Unsigned), None],
            _ => Signedness::ALL.map(|signedness| self.congruent_interval(expr, signedness)),
        };
        for found in found.into_iter().flatten() {
            for (range, window) in both.iter_mut().zip(full) {
                if let Some(shift) = found.shift_into(window) {
                    *range =
                        range.meet(Interval { low: found.low + shift, high: found.high + shift });
                }
            }
        }
        both
    }

    /// An interval that holds a number with the same low bits as `expr`.
    fn congruent_interval(&mut self, expr: Expr, signedness: Signedness) -> Option<Interval> {
        let one = |low, high| Some(Interval { low, high });
        match *self.node(expr) {
            Node::Extend(own, inner) => self.range(inner, own),
            Node::Product(ref factors) => {
                let factors = Exprs::from_slice(factors);
                factors.iter().try_fold(Interval { low: 1, high: 1 }, |all, &factor| {
                    let signedness =
                        if self.as_constant(factor).is_some() { Signed } else { signedness };
                    all.times(self.range(factor, signedness)?)
                })
            }
            Node::Divide(kind, dividend, divisor) => {
                let (dividend, divisor) =
                    (self.range(dividend, Unsigned)?, self.range(divisor, Unsigned)?);
                match kind {
                    Division::Quotient => {
                        one(dividend.low / divisor.high.max(1), dividend.high / divisor.low.max(1))
                    }
                    Division::Remainder => one(0, dividend.high.min(divisor.high.max(1) - 1)),
                }
            }
            Node::MinMax(kind, left, right) => {
                match (self.range(left, signedness)?, self.range(right, signedness)?) {
                    (left, right) if kind.signedness() != signedness => Some(left.hull(right)),
                    (left, right) if kind.is_max() => {
                        one(left.low.max(right.low), left.high.max(right.high))
                    }
                    (left, right) => one(left.low.min(right.low), left.high.min(right.high)),
                }
            }
            Node::Recurrence { id, .. } => self.interval_of_recurrence(expr, id, signedness),
            _ => {
                let form = self.congruent(expr, signedness)?;
                self.interval(&form)
            }
        }
    }

    fn intervals_of_unknown(&self, value: Value, all: Interval) -> [Option<Interval>; 2] {
        if self.function.ty(value).is_pointer() {
            let is_valid = is_known_non_zero(self.function, value);
            return [is_valid.then_some(Interval { low: 1, ..all }), None];
        }
        let range = known_range(self.function, value).filter(|range| !range.is_full());
        Signedness::ALL.map(|signedness| {
            let (low, high) = range.as_ref().map(|it| (it.min(signedness), it.max(signedness)))?;
            Some(Interval { low: low.to_i128(signedness)?, high: high.to_i128(signedness)? })
        })
    }

    fn interval_of_recurrence(
        &mut self,
        expr: Expr,
        id: Loop,
        signedness: Signedness,
    ) -> Option<Interval> {
        let affine = self.as_affine(expr, id)?;
        let (start, step) =
            (self.range(affine.start, signedness)?, self.range(affine.step, Signed)?);
        let moved = step.times(Interval { low: 0, high: self.most_iterations(id)? })?;
        Some(Interval {
            low: start.low.checked_add(moved.low)?,
            high: start.high.checked_add(moved.high)?,
        })
    }

    #[inline]
    fn most_iterations(&mut self, id: Loop) -> Option<i128> {
        let compute = |scev: &mut Self| {
            let bounds = scev.iteration_bounds(id);
            bounds.iter().filter_map(|&bound| Some(scev.range(bound, Unsigned)?.high)).min()
        };
        self.remember(|cache| &mut cache.most_iterations, id, compute)?
    }

    /// The least that `atom` can be, or else the greatest.
    #[inline]
    pub(super) fn end_of(&mut self, atom: Atom, is_least: bool) -> Option<i128> {
        match atom {
            Atom::Iteration(_) if is_least => Some(0),
            Atom::Iteration(id) => self.most_iterations(id),
            Atom::Value(expr, signedness) => {
                self.range(expr, signedness).map(|it| if is_least { it.low } else { it.high })
            }
        }
    }

    /// The least that `form` can be, by the ranges of its atoms.
    pub(crate) fn least(&mut self, form: &Linear) -> Option<i128> {
        self.extreme(form, |factor| factor > 0)
    }

    pub(crate) fn most(&mut self, form: &Linear) -> Option<i128> {
        self.extreme(form, |factor| factor < 0)
    }

    #[inline]
    fn extreme(&mut self, form: &Linear, takes_low: impl Fn(i128) -> bool) -> Option<i128> {
        form.terms().try_fold(form.constant, |total, (atom, factor)| {
            total.checked_add(multiply(self.end_of(atom, takes_low(factor))?, factor)?)
        })
    }

    /// What `form` can be, by the ranges of its atoms.
    #[inline]
    pub(crate) fn interval(&mut self, form: &Linear) -> Option<Interval> {
        let (mut low, mut high) = (form.constant, form.constant);
        for (atom, factor) in form.terms() {
            let range = match atom {
                Atom::Iteration(id) => Interval { low: 0, high: self.most_iterations(id)? },
                Atom::Value(expr, signedness) => self.range(expr, signedness)?,
            };
            let (first, second) = match factor {
                1 => (range.low, range.high),
                -1 => (-range.high, -range.low),
                ..=0 => (multiply(range.high, factor)?, multiply(range.low, factor)?),
                _ => (multiply(range.low, factor)?, multiply(range.high, factor)?),
            };
            (low, high) = (low.checked_add(first)?, high.checked_add(second)?);
        }
        Some(Interval { low, high })
    }
}
