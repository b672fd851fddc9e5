//! Lifts a bound out of a loop: finds invariant bounds that make it hold on every iteration.
//!
//! An expression that moves by a fixed step and does not wrap lies between its first value and its
//! last. Whether it wraps is two more bounds: `step * last` fits, and `first <= last`. The results
//! are bounds again, so the loop around can lift them in turn, which decides a whole nest.
//!
//! # Example
//!
//! `i * w + j < len`, for `j` in `0..=J` and `i` in `0..=I`, in wrapping arithmetic:
//!
//! | lifted out of | bounds |
//! |---|---|
//! | `j` | `i*w <= i*w + J`, and `i*w + J < len` |
//! | `i` | `w * I` fits, `0 <= J`, `J <= I*w + J`, and `I*w + J < len` |

use gyre_edit::Span;
use gyre_fold::is_never_poison;
use gyre_ir::Signedness::{self, Unsigned};
use gyre_ir::{Block, Int};
use gyre_loopinfo::Loop;
use gyre_scev::{Affine, Division, Expr, MinMax, Node, Scev};

use crate::bound::{Bound, add_product_fits};
use crate::check::Check;

/// The iterations of a loop on which some block may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Iterations {
    id: Loop,
    /// The number of the last, counting from zero at the first.
    last: Expr,
    /// How many of the loop's iterations come before the first.
    skipped: u32,
}

/// The values that an expression takes in a loop, if it does not wrap.
#[derive(Clone, Copy)]
struct Course {
    first: Expr,
    last: Expr,
    rises: bool,
}

impl Course {
    fn least(self) -> Expr {
        if self.rises { self.first } else { self.last }
    }

    fn greatest(self) -> Expr {
        if self.rises { self.last } else { self.first }
    }
}

impl Iterations {
    /// The iterations that reach `block`, by the exits that are no checks.
    pub(crate) fn reaching(scev: &mut Scev, id: Loop, block: Block) -> Option<Self> {
        let (view, mut last) = (scev.view(id), None);
        let above = scev.dominators.ancestors(view.latch()?).take_while(|&it| view.contains(it));
        let mut exiting: Vec<Block> =
            above.filter(|&it| view.is_exiting(it) && Check::ending(view, it).is_none()).collect();
        exiting.reverse();
        for exit in exiting {
            let Some(mut count) = scev.exit_count(id, exit).max() else { continue };
            // If the count is zero this wraps, and then the block never runs.
            if exit != block && scev.dominators.dominates(exit, block) {
                count = scev.offset(count, -1);
            }
            last = Some(match last {
                Some(earlier) => {
                    let (earlier, count) = scev.widen_pair(earlier, count);
                    scev.min_max(MinMax::SequentialMin, earlier, count)
                }
                None => count,
            });
        }
        Some(Self { id, last: last?, skipped: 0 })
    }

    /// These iterations without the first or the last, if `difference` is zero on that one.
    pub(crate) fn without_zero_of(self, scev: &mut Scev, difference: Expr) -> Option<Self> {
        let Affine { start, step } = self.counter(scev, difference)?;
        let steps = scev.resize(self.last, scev.width(step), Unsigned);
        let gained = scev.mul(step, steps);
        let (at_last, last) = (scev.add(start, gained), scev.offset(self.last, -1));
        // If that leaves none, the count wraps, and the bounds ask for more than is needed.
        if scev.is_zero(start) {
            Some(Self { last, skipped: self.skipped + 1, ..self })
        } else {
            scev.is_zero(at_last).then_some(Self { last, ..self })
        }
    }

    /// Whether there are as many on each iteration of the loop around.
    pub(crate) fn is_rectangular(self, scev: &Scev) -> bool {
        scev.loops.parent(self.id).is_none_or(|it| scev.is_invariant(self.last, it))
    }

    /// An affine recurrence of the loop, from the first of these iterations on.
    fn counter(self, scev: &mut Scev, expr: Expr) -> Option<Affine> {
        let Affine { mut start, step } = scev.as_affine(expr, self.id)?;
        for _ in 0..self.skipped {
            start = scev.add(start, step);
        }
        Some(Affine { start, step })
    }

    /// Invariant bounds that are enough for all of `bounds` on each of these iterations.
    pub(crate) fn lift(self, scev: &mut Scev, bounds: &[Bound]) -> Option<Vec<Bound>> {
        let mut lifter = Lifter { scev, over: self, bounds: Vec::new() };
        for &bound in bounds {
            lifter.bound(bound)?;
        }
        lifter.finish()
    }

    /// The bytes that accesses of `size` at `address` cover, with the bounds that this rests on.
    pub(crate) fn span(
        self,
        scev: &mut Scev,
        address: Expr,
        size: u32,
    ) -> Option<(Span, Vec<Bound>)> {
        let mut lifter = Lifter { scev, over: self, bounds: Vec::new() };
        let course = lifter.course(address, Unsigned)?;
        let end = lifter.scev.offset(course.greatest(), size.into());
        lifter.bounds.push(Bound::at_most(Unsigned, course.greatest(), end));
        Some((Span { start: course.least(), end }, lifter.finish()?))
    }
}

struct Lifter<'s, 'a> {
    scev: &'s mut Scev<'a>,
    over: Iterations,
    bounds: Vec<Bound>,
}

impl Lifter<'_, '_> {
    /// `None` if some bound can never hold.
    fn finish(self) -> Option<Vec<Bound>> {
        let mut needed = Vec::new();
        for bound in self.bounds {
            match bound.outcome(self.scev) {
                Some(false) => return None,
                None if !needed.contains(&bound) => needed.push(bound),
                _ => {}
            }
        }
        Some(needed)
    }

    fn is_invariant(&self, expr: Expr) -> bool {
        self.scev.is_invariant(expr, self.over.id)
    }

    fn bound(&mut self, bound: Bound) -> Option<()> {
        let Bound { low, high, signedness, .. } = bound;
        let (low, high) = match (self.is_invariant(low), self.is_invariant(high)) {
            (true, true) => (low, high),
            (false, true) => (self.course(low, signedness)?.greatest(), high),
            (true, false) => (low, self.course(high, signedness)?.least()),
            (false, false) => {
                let (low, high) = (self.affine(low)?, self.affine(high)?);
                if low.step == high.step {
                    // They keep their distance, so the one behind wraps only if the one ahead does.
                    let ahead = if self.stride(low.step).1 { high } else { low };
                    self.run(ahead, signedness)?;
                } else {
                    let (low, high) = (self.run(low, signedness)?, self.run(high, signedness)?);
                    self.bounds.push(Bound { low: low.last, high: high.last, ..bound });
                }
                (low.start, high.start)
            }
        };
        self.bounds.push(Bound { low, high, ..bound });
        Some(())
    }

    /// The course of an expression that only rises or only falls.
    fn course(&mut self, expr: Expr, signedness: Signedness) -> Option<Course> {
        match *self.scev.node(expr) {
            Node::Divide(Division::Quotient, dividend, divisor)
                if signedness == Unsigned && self.is_invariant(divisor) =>
            {
                let course = self.course(dividend, Unsigned)?;
                let [first, last] = [course.first, course.last]
                    .map(|it| self.scev.divide(Division::Quotient, it, divisor));
                Some(Course { first, last, ..course })
            }
            _ => {
                let affine = self.affine(expr)?;
                self.run(affine, signedness)
            }
        }
    }

    /// The size of a step, and whether it is taken to go up. The bounds test that guess.
    fn stride(&mut self, step: Expr) -> (Expr, bool) {
        let falls = match self.scev.as_constant(step) {
            Some(step) => step.is_negative(),
            None => self.scev.split_factor(step).1.is_negative(),
        };
        (if falls { self.scev.neg(step) } else { step }, !falls)
    }

    /// The course of an affine expression. Adds the bounds under which it does not wrap.
    fn run(&mut self, Affine { start, step }: Affine, signedness: Signedness) -> Option<Course> {
        if self.scev.is_zero(step) {
            return Some(Course { first: start, last: start, rises: true });
        }
        let (width, mut count) = (self.scev.width(start), self.over.last);
        let first_new = self.bounds.len();
        if self.scev.width(count) > width {
            let most = Int::max_value(width, Unsigned).resize(self.scev.width(count), Unsigned);
            self.bounds.push(Bound::at_most(Unsigned, count, self.scev.constant(most)));
        }
        count = self.scev.resize(count, width, Unsigned);
        let (stride, rises) = self.stride(step);
        add_product_fits(self.scev, count, stride, &mut self.bounds)?;
        let distance = self.scev.mul(step, count);
        let course = Course { first: start, last: self.scev.add(start, distance), rises };
        self.bounds.push(Bound::at_most(signedness, course.least(), course.greatest()));
        self.drop_evident(first_new);
        Some(course)
    }

    /// What is known of a value is lost when the test freezes it, so only sure values count.
    fn drop_evident(&mut self, first: usize) {
        let (function, entry) = (self.scev.function, self.scev.entry_of(self.over.id));
        for bound in self.bounds.split_off(first) {
            let may_be_poison = &mut |node: &Node| matches!(*node, Node::Unknown(it) if !is_never_poison(function, it));
            let is_evident = bound.outcome(self.scev).is_none()
                && ![bound.low, bound.high].iter().any(|&it| self.scev.any_node(it, may_be_poison))
                && self.scev.is_evident(bound.claim(), entry);
            self.bounds.extend((!is_evident).then_some(bound));
        }
    }

    /// `expr` as a start and a step. An extension is one if what it extends does not wrap.
    fn affine(&mut self, expr: Expr) -> Option<Affine> {
        if self.is_invariant(expr) {
            return Some(Affine { start: expr, step: self.scev.constant_like(expr, 0) });
        }
        let width = self.scev.width(expr);
        match self.scev.node(expr).clone() {
            Node::Recurrence { .. } => self.over.counter(self.scev, expr),
            Node::Sum(terms) => {
                let terms: Vec<Affine> =
                    terms.iter().map(|&it| self.affine(it)).collect::<Option<_>>()?;
                let (starts, steps): (Vec<_>, Vec<_>) =
                    terms.iter().map(|it| (it.start, it.step)).unzip();
                Some(Affine { start: self.scev.sum(&starts), step: self.scev.sum(&steps) })
            }
            Node::Product(factors) => {
                let (fixed, varying): (Vec<Expr>, Vec<Expr>) =
                    factors.iter().partition(|&&it| self.is_invariant(it));
                let &[varying] = &varying[..] else { return None };
                let (Affine { start, step }, factor) =
                    (self.affine(varying)?, self.scev.product(&fixed));
                Some(Affine {
                    start: self.scev.mul(factor, start),
                    step: self.scev.mul(factor, step),
                })
            }
            Node::Truncate(inner) => {
                let Affine { start, step } = self.affine(inner)?;
                let [start, step] = [start, step].map(|it| self.scev.resize(it, width, Unsigned));
                Some(Affine { start, step })
            }
            Node::Extend(signedness, inner) => {
                let narrow = self.affine(inner)?;
                self.run(narrow, signedness)?;
                let (stride, rises) = self.stride(narrow.step);
                let stride = self.scev.resize(stride, width, Unsigned);
                let step = if rises { stride } else { self.scev.neg(stride) };
                Some(Affine { start: self.scev.resize(narrow.start, width, signedness), step })
            }
            _ => None,
        }
    }
}
