//! Linear forms over the integers. Arithmetic that would not fit 128 bits gives `None`.

use gyre_ir::{BinaryOp, Signedness};
use gyre_loopinfo::Loop;
use smallvec::{SmallVec, smallvec};

use crate::Expr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Atom {
    /// How many back edges the loop has taken since it was last entered.
    Iteration(Loop),
    /// The number that an expression is, under a reading.
    Value(Expr, Signedness),
}

impl Atom {
    /// The same expression under the other reading.
    pub(crate) fn twin(self) -> Option<Self> {
        match self {
            Self::Iteration(_) => None,
            Self::Value(expr, reading) => Some(Self::Value(expr, reading.other())),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Linear {
    pub(crate) constant: i128,
    /// Sorted by atom, with no factor of zero.
    pub(crate) terms: SmallVec<[(Atom, i128); 3]>,
}

impl From<i128> for Linear {
    fn from(constant: i128) -> Self {
        Self { constant, terms: SmallVec::new() }
    }
}

impl From<Atom> for Linear {
    fn from(atom: Atom) -> Self {
        Self { constant: 0, terms: smallvec![(atom, 1)] }
    }
}

impl Linear {
    pub(crate) fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(crate) fn factor(&self, atom: Atom) -> i128 {
        self.terms.iter().find(|term| term.0 == atom).map_or(0, |term| term.1)
    }

    pub(crate) fn is_opposite(&self, other: &Self) -> bool {
        self.constant == -other.constant
            && self.terms.iter().map(|term| (term.0, -term.1)).eq(other.terms.iter().copied())
    }

    pub(crate) fn offset(&self, amount: i128) -> Option<Self> {
        Some(Self {
            constant: self.constant.checked_add(amount)?,
            terms: SmallVec::from_slice(&self.terms),
        })
    }

    pub(crate) fn times(&self, factor: i128) -> Option<Self> {
        Self::default().plus_times(self, factor)
    }

    pub(crate) fn plus(&self, other: &Self) -> Option<Self> {
        self.plus_times(other, 1)
    }

    pub(crate) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus_times(other, -1)
    }

    /// `self + factor * other`
    pub(crate) fn plus_times(&self, other: &Self, factor: i128) -> Option<Self> {
        let constant = self.constant.checked_add(multiply(other.constant, factor)?)?;
        let (mut terms, mut own) = (SmallVec::new(), self.terms.iter().copied().peekable());
        for &(atom, theirs) in &other.terms {
            while let Some(earlier) = own.next_if(|term| term.0 < atom) {
                terms.push(earlier);
            }
            let same = own.next_if(|term| term.0 == atom).map_or(0, |term| term.1);
            match same.checked_add(multiply(theirs, factor)?)? {
                0 => {}
                total => terms.push((atom, total)),
            }
        }
        own.for_each(|later| terms.push(later));
        Some(Self { constant, terms })
    }

    /// With `replacement` in place of `atom`.
    pub(crate) fn substitute(&self, atom: Atom, replacement: &Self) -> Option<Self> {
        self.plus_times(&replacement.minus(&atom.into())?, self.factor(atom))
    }

    /// The true result of an operation, if that is linear.
    pub(crate) fn combine(&self, op: BinaryOp, other: &Self) -> Option<Self> {
        match (op, self.as_constant(), other.as_constant()) {
            (BinaryOp::Add, ..) => self.plus(other),
            (BinaryOp::Sub, ..) => self.minus(other),
            (BinaryOp::Mul, _, Some(factor)) => self.times(factor),
            (BinaryOp::Mul, Some(factor), _) => other.times(factor),
            (BinaryOp::Shl, _, Some(amount @ 0..64)) => self.times(1 << amount),
            _ => None,
        }
    }

    /// An equivalent of "this is at least zero" whose factors have no common divisor.
    pub(crate) fn tightened(mut self) -> Self {
        let divisor = self.terms.iter().fold(0, |divisor, term| gcd(term.1.abs(), divisor));
        if divisor > 1 {
            self.terms.iter_mut().for_each(|term| term.1 /= divisor);
            self.constant = self.constant.div_euclid(divisor);
        }
        self
    }
}

/// Leaves some bits spare, so that a few products can be added or negated without checks.
#[inline]
pub(crate) fn multiply(left: i128, right: i128) -> Option<i128> {
    let product = match right {
        1 => left,
        -1 => left.checked_neg()?,
        _ => left.checked_mul(right)?,
    };
    (product.unsigned_abs() < 1 << 120).then_some(product)
}

pub(crate) fn gcd(mut a: i128, mut b: i128) -> i128 {
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    a
}
