//! From wrapping expressions to polynomials over true integers, and bounds on those over a nest.
//!
//! An expression and its polynomial agree modulo the width of the expression. They are equal where
//! the polynomial is small, which follows once each symbol is assumed to be below a power of two.
//!
//! An upper bound replaces iterations from the innermost loop out: by the loop's count in a term
//! that is added, and by zero in one that is subtracted. For `j` in `0..=n-1-i` and `i` in `0..=n-1`:
//!
//! ```text
//!   8n·i + 8i + 8j   <=   8n·i + 8i + 8(n - 1 - i)  =  8n·i + 8n - 8   <=   8n² - 8
//! ```

use gyre_ir::Int;
use gyre_ir::IntPredicate::{Ne, Sge, Ult};
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_loopinfo::Loop;
use gyre_scev::{Claim, Expr, Interval, Node, Scev};

use crate::polynomial::{Atom, Polynomial, Side};
use crate::{AffineForm, Assumptions};

/// The bits that a symbol may be allowed. There are few choices, so that answers share their tests.
const SYMBOL_BITS: [u32; 8] = [40, 24, 16, 12, 10, 7, 5, 3];

/// What becomes of a count that does not change in the nest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counts {
    /// One symbol, which needs the fewest assumptions.
    Whole,
    /// A polynomial, so that `n - 1` can be compared with a stride of `n`.
    Expanded,
}

/// The iterations of two accesses, with what has been assumed of their symbols so far.
#[derive(Clone)]
pub(crate) struct Domain {
    /// The outermost loop of the nest of each [`Side`].
    roots: [Loop; 2],
    width: u32,
    counts: Counts,
    /// The last iteration of each loop that has been asked about.
    pub(crate) lasts: Vec<(Atom, Polynomial)>,
    /// Polynomials in symbols that must not be negative.
    required: Vec<Polynomial>,
    /// Polynomials in symbols that must stay within a quarter of the type.
    small: Vec<Polynomial>,
}

impl Domain {
    pub(crate) fn new(roots: [Loop; 2], width: u32, counts: Counts) -> Self {
        Self { roots, width, counts, lasts: Vec::new(), required: Vec::new(), small: Vec::new() }
    }

    fn root(&self, side: Side) -> Loop {
        self.roots[side as usize]
    }

    /// What `form` has gained since its start.
    pub(crate) fn offset(
        &mut self,
        scev: &mut Scev,
        form: &AffineForm,
        side: Side,
    ) -> Option<Polynomial> {
        let mut total = Polynomial::default();
        for &(id, stride) in &form.strides {
            let stride = self.polynomial(scev, stride, side)?;
            total = total.plus(&stride.times(&Atom::Iteration(id, side).into())?)?;
        }
        Some(total)
    }

    pub(crate) fn polynomial(
        &mut self,
        scev: &mut Scev,
        expr: Expr,
        side: Side,
    ) -> Option<Polynomial> {
        let root = self.root(side);
        match scev.node(expr).clone() {
            Node::Constant(value) => Some(value.to_i64()?.into()),
            Node::Sum(terms) => terms.iter().try_fold(Polynomial::default(), |total, &term| {
                total.plus(&self.polynomial(scev, term, side)?)
            }),
            Node::Product(factors) => {
                factors.iter().try_fold(1.into(), |total: Polynomial, &it| {
                    total.times(&self.polynomial(scev, it, side)?)
                })
            }
            Node::Extend(signedness, inner) => {
                let narrow = self.polynomial(scev, inner, side)?;
                let fits = Interval::of_type(scev.width(inner), signedness)?;
                let [low, high] = [fits.low, fits.high].map(|it| i64::try_from(it).ok());
                self.require(scev, &narrow.clone().minus(&low?.into())?)?;
                self.require(scev, &Polynomial::from(high?).minus(&narrow)?)?;
                Some(narrow)
            }
            Node::Recurrence { id, start, step } if scev.loops.contains_loop(root, id) => {
                let step = Some(step).filter(|&step| scev.is_invariant(step, root))?;
                let gained = self.polynomial(scev, step, side)?;
                let gained = gained.times(&Atom::Iteration(id, side).into())?;
                self.polynomial(scev, start, side)?.plus(&gained)
            }
            // The counters of a loop around the nest, at any width, share one symbol.
            Node::Recurrence { id, start, step }
                if scev.width(expr) <= 64
                    && scev.is_invariant(step, id)
                    && scev.is_invariant(expr, root) =>
            {
                let [zero, one] = [0, 1].map(|it| scev.constant(Int::new(64, it)));
                let iteration = Atom::Symbol(scev.recurrence(id, zero, one)).into();
                let gained = self.polynomial(scev, step, side)?.times(&iteration)?;
                self.polynomial(scev, start, side)?.plus(&gained)
            }
            _ => scev.is_invariant(expr, root).then(|| Atom::Symbol(expr).into()),
        }
    }

    /// A bound on the number of the last iteration of a loop.
    pub(crate) fn last(&mut self, scev: &mut Scev, id: Loop, side: Side) -> Option<Polynomial> {
        let atom = Atom::Iteration(id, side);
        if let Some((_, last)) = self.lasts.iter().find(|it| it.0 == atom) {
            return Some(last.clone());
        }
        let count = scev.counts(id).total.max()?;
        let mut attempt = self.clone();
        let last = match attempt.count_polynomial(scev, id, count, side) {
            Some(last) => {
                *self = attempt;
                last
            }
            None => i64::try_from(scev.constant_max(id, count).to_u64()?).ok()?.into(),
        };
        self.lasts.push((atom, last.clone()));
        Some(last)
    }

    /// A count is at most its polynomial, provided that this is not negative when the loop is entered.
    fn count_polynomial(
        &mut self,
        scev: &mut Scev,
        id: Loop,
        mut count: Expr,
        side: Side,
    ) -> Option<Polynomial> {
        if let Some(constant) = scev.as_constant(count) {
            return Some(i64::try_from(constant.to_u64()?).ok()?.into());
        }
        let is_invariant = scev.is_invariant(count, self.root(side));
        if is_invariant && self.counts == Counts::Whole {
            let width = scev.width(count).max(self.width);
            return Some(Atom::Symbol(scev.resize(count, width, Unsigned)).into());
        }
        if let Node::Extend(Unsigned, inner) = *scev.node(count) {
            count = inner;
        }
        let last = self.polynomial(scev, count, side)?;
        let least = if is_invariant { 0 } else { self.least_count(scev, id, count, &last)? };
        self.require(scev, &last.clone().minus(&least.into())?)?;
        Some(last)
    }

    /// How low the polynomial of a triangular loop's count may go, given that a guard then skips the loop.
    fn least_count(
        &self,
        scev: &mut Scev,
        id: Loop,
        count: Expr,
        last: &Polynomial,
    ) -> Option<i64> {
        let (entry, width) = (scev.entry_of(id), scev.width(count));
        // A guard compares the start with the limit, so the claim is put in those terms.
        let mut limit = Polynomial::default();
        for (monomial, coefficient) in last.terms() {
            if matches!(monomial[..], [.., Atom::Symbol(_)]) {
                limit.add_term(monomial.clone(), *coefficient)?;
            }
        }
        let (limit, trips) = (limit.to_expr(scev, width), scev.offset(count, 1));
        let (start, zero) = (scev.sub(limit, trips), scev.constant_like(count, 0));
        if scev.proves(Claim::exprs(Sge, count, zero), entry) {
            Int::min_value(width.min(self.width / 2), Signed).to_i64()
        } else {
            let sides = if scev.is_zero(limit) { (trips, zero) } else { (start, limit) };
            Some(-i64::from(scev.proves(Claim::exprs(Ne, sides.0, sides.1), entry)))
        }
    }

    /// A polynomial in symbols that is at least `polynomial` on every iteration.
    pub(crate) fn upper(&mut self, scev: &mut Scev, polynomial: &Polynomial) -> Option<Polynomial> {
        let mut bound = polynomial.clone();
        loop {
            let iterations = bound.atoms().filter_map(|atom| match atom {
                Atom::Iteration(id, side) => Some((scev.loops.depth(id), id, side)),
                Atom::Symbol(_) => None,
            });
            let Some((_, id, side)) = iterations.max() else { return Some(bound) };
            let (atom, last) = (Atom::Iteration(id, side), self.last(scev, id, side)?);
            let factor = bound.factor_of(atom)?;
            if factor.atoms().any(|it| matches!(it, Atom::Iteration(..))) {
                return None;
            }
            bound = bound.minus(&factor.times(&atom.into())?)?;
            for (monomial, coefficient) in factor.terms().iter().filter(|term| term.1 > 0) {
                bound =
                    bound.plus(&Polynomial::term(monomial.clone(), *coefficient).times(&last)?)?;
            }
        }
    }

    /// A polynomial in symbols that is at most `polynomial` on every iteration.
    pub(crate) fn lower(&mut self, scev: &mut Scev, polynomial: &Polynomial) -> Option<Polynomial> {
        self.upper(scev, &polynomial.negated()?)?.negated()
    }

    /// Assumes that `polynomial` is negative on no iteration. `None` if that could seldom be so.
    pub(crate) fn require(&mut self, scev: &mut Scev, polynomial: &Polynomial) -> Option<()> {
        let least = self.lower(scev, polynomial)?;
        let is_hopeless = least.terms().iter().all(|term| term.1 < 0);
        if is_hopeless && !least.terms().is_empty() {
            return None;
        }
        if !self.required.contains(&least) {
            self.required.push(least);
        }
        Some(())
    }

    /// Assumes that a polynomial in symbols stays within a quarter of the type.
    pub(crate) fn keep_small(&mut self, polynomial: &Polynomial) {
        self.small.push(polynomial.clone());
    }

    /// Turns all that has been assumed into conditions.
    pub(crate) fn assume(&self, scev: &mut Scev, assumptions: &mut Assumptions) -> Option<()> {
        let lasts = self.lasts.iter().map(|it| &it.1);
        let mut symbols: Vec<(Expr, u32)> = Vec::new();
        for atom in self.required.iter().chain(&self.small).chain(lasts).flat_map(|it| it.atoms()) {
            if let Atom::Symbol(symbol) = atom
                && symbols.iter().all(|it| it.0 != symbol)
            {
                symbols.push((symbol, scev.width(symbol) - 1));
            }
        }
        let quarter = 1i128 << (self.width.clamp(2, 64) - 2);
        let bits = SYMBOL_BITS.into_iter().find(|&bits| {
            let is_small = |it| magnitude(it, &symbols, bits, |_| true) < quarter;
            self.required.iter().chain(&self.small).all(is_small)
        })?;
        for &(symbol, own) in &symbols {
            let limit = scev.constant(Int::one(own + 1).shl(own.min(bits)));
            assumptions.require(scev, Ult, symbol, limit)?;
        }
        for polynomial in &self.required {
            let constant = polynomial.coefficient(&[]);
            if constant < 0 || magnitude(polynomial, &symbols, bits, |it| it < 0) > constant.into()
            {
                let value = polynomial.to_expr(scev, self.width);
                let zero = scev.constant_like(value, 0);
                assumptions.require(scev, Sge, value, zero)?;
            }
        }
        Some(())
    }
}

/// The most that the magnitudes of the chosen terms add up to, if no symbol has more than `bits` bits.
fn magnitude(
    polynomial: &Polynomial,
    symbols: &[(Expr, u32)],
    bits: u32,
    is_chosen: impl Fn(i64) -> bool,
) -> i128 {
    let greatest = |atom: &Atom| {
        let own = symbols.iter().find(|it| Atom::Symbol(it.0) == *atom).map_or(bits, |it| it.1);
        (1i128 << own.min(bits)) - 1
    };
    let chosen = polynomial.terms().iter().filter(|term| is_chosen(term.1));
    chosen.fold(0, |total: i128, (monomial, coefficient)| {
        let factors = monomial.iter().map(greatest);
        total.saturating_add(factors.fold(i128::from(*coefficient).abs(), i128::saturating_mul))
    })
}
