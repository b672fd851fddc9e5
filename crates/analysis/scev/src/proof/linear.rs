//! Linear forms over the integers. Arithmetic whose result would not fit gives `None`.

use gyre_ir::entity::Entity;
use gyre_ir::hash::hash_of;
use gyre_ir::{BinaryOp, Signedness};
use gyre_loopinfo::Loop;

use crate::Expr;

/// A form has room for this many atoms, so that it never allocates.
const MOST_TERMS: usize = 4;

/// An unknown of a linear form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atom {
    /// How many back edges the loop has taken since it was last entered.
    Iteration(Loop),
    /// The number that an expression is, under a signedness.
    Value(Expr, Signedness),
}

impl Atom {
    /// The same expression under the other signedness.
    pub(crate) fn other_signedness(self) -> Option<Self> {
        match self {
            Self::Iteration(_) => None,
            Self::Value(expr, signedness) => Some(Self::Value(expr, signedness.other())),
        }
    }

    /// A small number that is different for each atom, and never zero.
    #[inline]
    pub(crate) fn code(self) -> u32 {
        match self {
            Self::Iteration(id) => (id.index() as u32) << 2 | 1,
            Self::Value(expr, signedness) => (expr.index() as u32) << 2 | 2 | signedness as u32,
        }
    }

    #[inline]
    fn of_code(code: u32) -> Self {
        let index = code as usize >> 2;
        match code & 2 {
            0 => Self::Iteration(Loop::from_index(index)),
            _ => Self::Value(Expr::from_index(index), Signedness::ALL[code as usize & 1]),
        }
    }
}

/// A constant plus a multiple of each of some atoms, over the true integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Linear {
    pub(crate) constant: i128,
    /// In rising order, with factors other than zero. Spare places come last, and are all zero.
    codes: [u32; MOST_TERMS],
    factors: [i64; MOST_TERMS],
}

impl From<i128> for Linear {
    #[inline]
    fn from(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl From<Atom> for Linear {
    #[inline]
    fn from(atom: Atom) -> Self {
        let mut form = Self::default();
        (form.codes[0], form.factors[0]) = (atom.code(), 1);
        form
    }
}

impl Linear {
    #[inline]
    pub(crate) fn as_constant(&self) -> Option<i128> {
        (self.codes[0] == 0).then_some(self.constant)
    }

    #[inline]
    fn coded_terms(&self) -> impl Iterator<Item = (u32, i64)> {
        (0..MOST_TERMS).map(|at| (self.codes[at], self.factors[at])).take_while(|term| term.0 != 0)
    }

    /// Each atom with its factor.
    #[inline]
    pub(crate) fn terms(&self) -> impl Iterator<Item = (Atom, i128)> {
        self.coded_terms().map(|(code, factor)| (Atom::of_code(code), factor.into()))
    }

    #[inline]
    pub(crate) fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms().map(|term| term.0)
    }

    #[inline]
    pub(crate) fn factor(&self, atom: Atom) -> i64 {
        let code = atom.code();
        self.codes.iter().position(|&own| own == code).map_or(0, |at| self.factors[at])
    }

    /// A hash of the terms, which is negated with them.
    #[inline]
    pub(crate) fn hash_of_terms(&self) -> i64 {
        // Squaring keeps atoms whose codes are equally far apart from cancelling alike.
        let scatter = |code: u32| (hash_of(&code) as i64).wrapping_pow(2);
        let add = |sum: i64, (code, factor)| sum.wrapping_add(scatter(code).wrapping_mul(factor));
        self.coded_terms().fold(0, add)
    }

    /// A hash that a form shares with its negation.
    #[inline]
    pub(crate) fn fingerprint(&self) -> u64 {
        self.hash_of_terms().wrapping_add(self.constant as i64).unsigned_abs()
    }

    #[inline]
    pub(crate) fn offset(&self, amount: i128) -> Option<Self> {
        Some(Self { constant: self.constant.checked_add(amount)?, ..*self })
    }

    #[inline]
    pub(crate) fn times(&self, factor: i128) -> Option<Self> {
        if factor == 0 {
            return Some(Self::default());
        }
        let mut product = Self { constant: multiply(self.constant, factor)?, ..*self };
        for own in product.factors.iter_mut().take_while(|own| **own != 0) {
            *own = own.checked_mul(factor.try_into().ok()?)?;
        }
        Some(product)
    }

    #[inline]
    pub(crate) fn plus(&self, other: &Self) -> Option<Self> {
        self.plus_times(other, 1)
    }

    #[inline]
    pub(crate) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus_times(other, -1)
    }

    /// `self + factor * other`
    #[inline]
    pub(crate) fn plus_times(&self, other: &Self, factor: i128) -> Option<Self> {
        let mut sum = *self;
        sum.add_times(other, factor).map(|()| sum)
    }

    /// [`Self::plus_times`] in place. After `None`, the form is of no use.
    pub(crate) fn add_times(&mut self, other: &Self, factor: i128) -> Option<()> {
        if other.constant != 0 {
            self.constant = self.constant.checked_add(multiply(other.constant, factor)?)?;
        }
        for (code, theirs) in other.coded_terms() {
            self.add_term(code, theirs.checked_mul(factor.try_into().ok()?)?)?;
        }
        Some(())
    }

    /// Takes `atom` out, and returns its factor.
    #[inline]
    pub(crate) fn remove(&mut self, atom: Atom) -> i64 {
        let Some(at) = self.codes.iter().position(|&own| own == atom.code()) else { return 0 };
        let factor = self.factors[at];
        self.remove_at(at);
        factor
    }

    #[inline]
    fn remove_at(&mut self, at: usize) {
        for from in (1..MOST_TERMS).filter(|&from| from > at) {
            self.move_term(from, from - 1);
        }
        (self.codes[MOST_TERMS - 1], self.factors[MOST_TERMS - 1]) = (0, 0);
    }

    #[inline]
    fn add_term(&mut self, code: u32, factor: i64) -> Option<()> {
        let at = self.codes.iter().position(|&own| own >= code || own == 0)?;
        if self.codes[at] == code {
            self.factors[at] = self.factors[at].checked_add(factor)?;
            if self.factors[at] == 0 {
                self.remove_at(at);
            }
        } else if factor != 0 {
            if self.codes[MOST_TERMS - 1] != 0 {
                return None;
            }
            for to in (1..MOST_TERMS).rev().filter(|&to| to > at) {
                self.move_term(to - 1, to);
            }
            (self.codes[at], self.factors[at]) = (code, factor);
        }
        Some(())
    }

    #[inline]
    fn move_term(&mut self, from: usize, to: usize) {
        (self.codes[to], self.factors[to]) = (self.codes[from], self.factors[from]);
    }

    /// With `replacement` in place of `atom`.
    #[inline]
    pub(crate) fn substitute(&self, atom: Atom, replacement: &Self) -> Option<Self> {
        let mut rest = *self;
        let factor = rest.remove(atom);
        rest.add_times(replacement, factor.into()).map(|()| rest)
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

    /// The quotient, rounded down, if the positive `divisor` divides every factor.
    pub(crate) fn divided(mut self, divisor: i128) -> Option<Self> {
        for factor in self.factors.iter_mut().take_while(|factor| **factor != 0) {
            let divisor = i64::try_from(divisor).ok().filter(|it| *factor % it == 0)?;
            *factor /= divisor;
        }
        Some(Self { constant: self.constant.div_euclid(divisor), ..self })
    }

    /// An equivalent of "this is at least zero" whose factors have no common divisor.
    #[inline]
    pub(crate) fn tightened(self) -> Self {
        match self.coded_terms().fold(0, |divisor, term| gcd(term.1.unsigned_abs(), divisor)) {
            0 | 1 => self,
            divisor => self.divided(divisor.into()).unwrap_or(self),
        }
    }
}

/// Leaves some bits spare, so that a few products can be added or negated without checks.
#[inline]
pub(crate) fn multiply(left: i128, right: i128) -> Option<i128> {
    let (own, other) = (left.unsigned_abs(), right.unsigned_abs());
    if own >> 88 == 0 && other >> 32 == 0 {
        return Some(left.wrapping_mul(right));
    }
    multiply_large(left, right)
}

#[cold]
fn multiply_large(left: i128, right: i128) -> Option<i128> {
    left.checked_mul(right).filter(|product| product.unsigned_abs() < 1 << 120)
}

#[inline]
pub(crate) fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    a
}
