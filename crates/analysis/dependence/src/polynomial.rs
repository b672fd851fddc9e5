//! Polynomials over true integers, whose atoms are never negative.

use gyre_ir::Int;
use gyre_ir::Signedness::Unsigned;
use gyre_loopinfo::Loop;
use gyre_scev::{Expr, Scev};
use smallvec::{SmallVec, smallvec};

const MOST_TERMS: usize = 32;
const MOST_FACTORS: usize = 4;

/// Which of two accesses an iteration belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    First,
    Second,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Atom {
    /// An expression that does not change in the nest. It is assumed to be small and not negative.
    Symbol(Expr),
    /// The number of an iteration.
    Iteration(Loop, Side),
}

/// A sorted product of atoms. The empty one is the number one.
pub(crate) type Monomial = SmallVec<[Atom; 2]>;

/// A sum of monomials, sorted, each with a coefficient that is not zero.
///
/// An operation gives `None` if a coefficient overflows or the result grows large.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Polynomial(SmallVec<[(Monomial, i64); 3]>);

impl From<i64> for Polynomial {
    fn from(value: i64) -> Self {
        Self::term(Monomial::new(), value)
    }
}

impl From<Atom> for Polynomial {
    fn from(atom: Atom) -> Self {
        Self::term(smallvec![atom], 1)
    }
}

impl Polynomial {
    pub(crate) fn term(monomial: Monomial, coefficient: i64) -> Self {
        if coefficient == 0 { Self::default() } else { Self(smallvec![(monomial, coefficient)]) }
    }

    pub(crate) fn terms(&self) -> &[(Monomial, i64)] {
        &self.0
    }

    pub(crate) fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.0.iter().flat_map(|term| term.0.iter().copied())
    }

    pub(crate) fn coefficient(&self, monomial: &[Atom]) -> i64 {
        self.0.iter().find(|term| term.0[..] == *monomial).map_or(0, |term| term.1)
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        self.atoms().next().is_none().then(|| self.coefficient(&[]))
    }

    /// The terms that have `atom`, divided by it.
    pub(crate) fn factor_of(&self, atom: Atom) -> Option<Self> {
        let mut factor = Self::default();
        for (monomial, coefficient) in &self.0 {
            if let Some(position) = monomial.iter().position(|&it| it == atom) {
                let mut rest = monomial.clone();
                rest.remove(position);
                factor.add_term(rest, *coefficient)?;
            }
        }
        Some(factor)
    }

    pub(crate) fn add_term(&mut self, monomial: Monomial, coefficient: i64) -> Option<()> {
        match self.0.binary_search_by(|term| term.0.cmp(&monomial)) {
            Ok(at) => match self.0[at].1.checked_add(coefficient)? {
                0 => _ = self.0.remove(at),
                total => self.0[at].1 = total,
            },
            Err(_) if coefficient == 0 => {}
            Err(_) if self.0.len() == MOST_TERMS => return None,
            Err(at) => self.0.insert(at, (monomial, coefficient)),
        }
        Some(())
    }

    /// `self + factor · other`
    pub(crate) fn plus_times(mut self, other: &Self, factor: i64) -> Option<Self> {
        for (monomial, coefficient) in &other.0 {
            self.add_term(monomial.clone(), coefficient.checked_mul(factor)?)?;
        }
        Some(self)
    }

    pub(crate) fn plus(self, other: &Self) -> Option<Self> {
        self.plus_times(other, 1)
    }

    pub(crate) fn minus(self, other: &Self) -> Option<Self> {
        self.plus_times(other, -1)
    }

    pub(crate) fn negated(&self) -> Option<Self> {
        Self::default().minus(self)
    }

    pub(crate) fn times(&self, other: &Self) -> Option<Self> {
        let mut product = Self::default();
        for (left, a) in &self.0 {
            for (right, b) in &other.0 {
                if left.len() + right.len() > MOST_FACTORS {
                    return None;
                }
                let mut monomial: Monomial = left.iter().chain(right).copied().collect();
                monomial.sort_unstable();
                product.add_term(monomial, a.checked_mul(*b)?)?;
            }
        }
        Some(product)
    }

    /// Its value modulo two to the `width`. It must mention no iteration.
    pub(crate) fn to_expr(&self, scev: &mut Scev, width: u32) -> Expr {
        let mut total = scev.constant(Int::zero(width));
        for (monomial, coefficient) in &self.0 {
            let mut term = scev.constant(Int::from_i64(width, *coefficient));
            for &atom in monomial {
                let Atom::Symbol(symbol) = atom else {
                    unreachable!("iterations are bounded first")
                };
                let factor = scev.resize(symbol, width, Unsigned);
                term = scev.mul(term, factor);
            }
            total = scev.add(total, term);
        }
        total
    }
}
