//! Delinearization: splits the gap between two flat addresses into one equation for each dimension.
//!
//! The accesses overlap if their gap `E` lies in a small window around zero. For a candidate row
//! size `D`, which is one of the strides, `E = D·Q + R`. If `R` can never make up for a whole row,
//! then overlap means that `Q = 0` and that `R` lies in the window, and `R` is split in turn.
//!
//! ```text
//!   E = 8n·i + 8j - 8n·i' - 8j' + 8n - 8       D = 8n
//!   Q = i - i' + 1        R = 8j - 8j' - 8     assumed: 8n + R >= 8  and  R - 8n <= -8
//! ```

use gyre_scev::Scev;

use crate::bounds::Domain;
use crate::polynomial::{Atom, Monomial, Polynomial};

const MOST_DIMENSIONS: usize = 4;
/// A shorter constant stride, as in `a[2*i]`, is seldom a row that the other subscripts stay within.
const SHORTEST_ROW: i64 = 64;

/// The gaps at which two accesses share a byte, both ends included.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

/// Polynomials that are all at least zero whenever `gap` lies in `window`.
pub(crate) fn constraints(
    scev: &mut Scev,
    domain: &mut Domain,
    mut gap: Polynomial,
    window: Window,
) -> Option<Vec<Polynomial>> {
    let mut constraints = Vec::new();
    for _ in 0..MOST_DIMENSIONS {
        let split = row_sizes(&gap).iter().find_map(|row| {
            let (subscript, rest) = divide(&gap, row)?;
            let mut attempt = domain.clone();
            let above = row.clone().plus(&rest)?.minus(&(window.high + 1).into())?;
            let below = row.clone().minus(&rest)?.plus(&(window.low - 1).into())?;
            for polynomial in [row, &above, &below] {
                attempt.require(scev, polynomial)?;
            }
            Some((attempt, subscript, rest))
        });
        let Some((attempt, subscript, rest)) = split else { break };
        constraints.extend([subscript.negated()?, subscript]);
        (*domain, gap) = (attempt, rest);
    }
    constraints.push(Polynomial::from(window.high).minus(&gap)?);
    constraints.push(gap.minus(&window.low.into())?);
    Some(constraints)
}

/// The strides that may be the size of a row, largest first.
fn row_sizes(gap: &Polynomial) -> Vec<Polynomial> {
    let mut sizes = Vec::new();
    for atom in gap.atoms().filter(|atom| matches!(atom, Atom::Iteration(..))) {
        let Some(stride) = gap.factor_of(atom) else { continue };
        let size = if leading(&stride).1 < 0 { stride.negated() } else { Some(stride) };
        sizes.extend(size.filter(|size| !sizes.contains(size)));
    }
    sizes.sort_by_key(|size| {
        let (monomial, coefficient) = leading(size);
        std::cmp::Reverse((monomial.len(), *coefficient))
    });
    // The smallest constant stride steps over elements, which the window already covers.
    sizes.pop_if(|size| size.as_constant().is_some());
    sizes.retain(|size| size.as_constant().is_none_or(|bytes| bytes >= SHORTEST_ROW));
    sizes
}

/// The term of the highest degree of a polynomial that is not zero.
fn leading(polynomial: &Polynomial) -> &(Monomial, i64) {
    polynomial.terms().iter().max_by_key(|term| term.0.len()).expect("a stride is not zero")
}

/// `Q` and `R` with `gap = row·Q + R`. Coefficients are rounded to the nearest, to keep `R` small.
fn divide(gap: &Polynomial, row: &Polynomial) -> Option<(Polynomial, Polynomial)> {
    let (divisor, scale) = leading(row);
    let mut quotient = Polynomial::default();
    for (monomial, coefficient) in gap.terms() {
        let mut rest = monomial.clone();
        let divides = divisor.iter().all(|atom| {
            rest.iter().position(|it| it == atom).map(|position| rest.remove(position)).is_some()
        });
        if divides {
            let nearest = coefficient.checked_add(coefficient.signum() * ((scale - 1) / 2))?;
            quotient.add_term(rest, nearest / scale)?;
        }
    }
    let rest = gap.clone().minus(&row.times(&quotient)?)?;
    Some((quotient, rest))
}
