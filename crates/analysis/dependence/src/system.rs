//! Fourier-Motzkin elimination, on inequalities whose variables are the monomials of polynomials.
//!
//! Each inequality is divided by the common factor of its coefficients, with its constant rounded
//! down. So `2x >= 1` and `2x <= 1` become `x >= 1` and `x <= 0`, which no integer satisfies.
//! An inequality that overflows or finds no room is dropped, which can only admit more solutions.

use smallvec::{SmallVec, smallvec};

use crate::polynomial::{Monomial, Polynomial};

const MOST_ROWS: usize = 96;

/// `row[0] + Σ row[v]·x[v] >= 0`
type Row = SmallVec<[i64; 12]>;

/// The variable that stands for the polynomial whose bounds are asked for.
const GOAL: usize = 1;

/// The least and the greatest that something can be, as far as there are such.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) low: Option<i64>,
    pub(crate) high: Option<i64>,
}

/// Bounds on `goal` where no constraint and no monomial is negative. `None` if that is nowhere.
pub(crate) fn bounds(constraints: &[Polynomial], goal: &Polynomial) -> Option<Bounds> {
    let mut variables: Vec<&Monomial> = Vec::new();
    for (monomial, _) in constraints.iter().chain([goal]).flat_map(|it| it.terms()) {
        if !monomial.is_empty() && !variables.contains(&monomial) {
            variables.push(monomial);
        }
    }
    let len = GOAL + 1 + variables.len();
    let row_of = |polynomial: &Polynomial, goal: i64| -> Row {
        let coefficients = variables.iter().map(|it| polynomial.coefficient(it));
        [polynomial.coefficient(&[]), goal].into_iter().chain(coefficients).collect()
    };
    let mut rows = Vec::new();
    for constraint in constraints {
        insert(&mut rows, row_of(constraint, 0))?;
    }
    insert(&mut rows, row_of(goal, -1))?;
    if let Some(negated) = goal.negated() {
        insert(&mut rows, row_of(&negated, 1))?;
    }
    for variable in GOAL + 1..len {
        let mut row: Row = smallvec![0; len];
        row[variable] = 1;
        insert(&mut rows, row)?;
    }
    let mut left: Vec<usize> = (GOAL + 1..len).collect();
    while let Some(next) = (0..left.len()).min_by_key(|&at| growth(&rows, left[at])) {
        rows = eliminate(rows, left.swap_remove(next))?;
    }
    let constant = |sign: i64| rows.iter().find(|row| row[GOAL] == sign).map(|row| row[0]);
    let (low, high) = (constant(1).and_then(i64::checked_neg), constant(-1));
    low.zip(high).is_none_or(|(low, high)| low <= high).then_some(Bounds { low, high })
}

/// How many more rows there would be without `variable`.
fn growth(rows: &[Row], variable: usize) -> isize {
    let count = |sign| rows.iter().filter(|row| row[variable].signum() == sign).count() as isize;
    count(1) * count(-1) - count(1) - count(-1)
}

fn eliminate(rows: Vec<Row>, variable: usize) -> Option<Vec<Row>> {
    let (mut kept, bounding): (Vec<Row>, Vec<Row>) =
        rows.into_iter().partition(|row| row[variable] == 0);
    for lower in bounding.iter().filter(|row| row[variable] > 0) {
        for upper in bounding.iter().filter(|row| row[variable] < 0) {
            let combine = |(a, b): (&i64, &i64)| {
                b.checked_mul(lower[variable])?.checked_sub(a.checked_mul(upper[variable])?)
            };
            if let Some(row) = lower.iter().zip(upper).map(combine).collect() {
                insert(&mut kept, row)?;
            }
        }
    }
    Some(kept)
}

/// Adds a row in its tightest form. `None` if nothing satisfies it.
fn insert(rows: &mut Vec<Row>, mut row: Row) -> Option<()> {
    let divisor = row[1..].iter().fold(0, |all, it| gcd(all, it.unsigned_abs()));
    let Ok(divisor) = i64::try_from(divisor) else { return Some(()) };
    if divisor == 0 {
        return (row[0] >= 0).then_some(());
    }
    for number in &mut row {
        *number = number.div_euclid(divisor);
    }
    if let Some(parallel) = rows.iter_mut().find(|it| it[1..] == row[1..]) {
        parallel[0] = parallel[0].min(row[0]);
    } else if rows.len() < MOST_ROWS {
        rows.push(row);
    }
    Some(())
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
