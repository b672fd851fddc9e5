//! The inequalities that a branch, an assumption or a guard establishes.

use std::rc::Rc;

use gyre_fold::Range;
use gyre_ir::IntPredicate::{Eq, Ne};
use gyre_ir::entity::Entity;
use gyre_ir::{BinaryOp, Edge, Op, Signedness, Value};

use super::{Atom, Claim, Interval, Linear, Place, Term};
use crate::conditions::{Knowledge, Test};
use crate::expr::Multiples;
use crate::memo::Key;
use crate::{Expr, Scev, checked_arithmetic};

/// A form that is at least zero, provided that another is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bound {
    pub(crate) form: Linear,
    pub(crate) proviso: Option<Linear>,
    /// It holds only if this is not poison, so it may eliminate this and must not bring it in.
    pub(crate) subject: Option<Expr>,
}

impl From<Linear> for Bound {
    fn from(form: Linear) -> Self {
        Self { form: form.tightened(), proviso: None, subject: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Edge(Edge),
    Condition(Value, bool),
}

/// What one source establishes.
pub(crate) struct Facts {
    /// The [`Self::bit`] of each atom in the bounds.
    pub(crate) atoms: u64,
    pub(crate) bounds: Vec<Bound>,
}

impl Facts {
    /// An atom shares its bit with its twin, and with some others.
    #[inline]
    pub(crate) fn bit(atom: Atom) -> u64 {
        1 << (atom.code() / 2 % 61)
    }
}

impl Key for Source {
    #[inline]
    fn place(self) -> usize {
        match self {
            Self::Edge(edge) => 2 * edge.from.index() + edge.index as usize,
            Self::Condition(condition, _) => condition.index(),
        }
    }
}

impl Scev<'_> {
    fn knowledge_of(&self, source: Source) -> Knowledge {
        let mut learner = self.learner();
        match source {
            Source::Edge(edge) => learner.edge(edge),
            Source::Condition(condition, outcome) => learner.condition(condition, outcome),
        }
        learner.knowledge
    }

    pub(crate) fn facts(&mut self, source: Source) -> Option<Rc<Facts>> {
        self.remember(
            |cache| &mut cache.facts,
            source,
            |scev| {
                let mut bounds = scev.bounds_of(&scev.knowledge_of(source));
                bounds.retain_mut(|bound| scev.is_of_use(bound));
                let atoms = bounds.iter().flat_map(|bound| bound.form.atoms());
                Rc::new(Facts { atoms: atoms.fold(0, |all, it| all | Facts::bit(it)), bounds })
            },
        )
    }

    /// Drops a proviso that ranges show, and returns whether the bound could add anything to them.
    ///
    /// Nothing is asked of iterations, since that would count their loops.
    pub(super) fn is_of_use(&mut self, bound: &mut Bound) -> bool {
        let mut always = |form: &Linear, is_natural: bool| {
            let is_plain =
                |(atom, factor)| (factor > 0) == is_natural || matches!(atom, Atom::Value(..));
            form.terms().all(is_plain)
                && if is_natural {
                    self.least(form) >= Some(0)
                } else {
                    self.most(form).is_some_and(|it| it < 0)
                }
        };
        bound.proviso.take_if(|proviso| always(proviso, true));
        !always(&bound.form, true) && !bound.proviso.as_ref().is_some_and(|it| always(it, false))
    }

    pub(crate) fn bounds_of(&mut self, knowledge: &Knowledge) -> Vec<Bound> {
        let (function, mut bounds) = (self.function, Vec::new());
        for test in &knowledge.tests {
            self.add_test(test, knowledge, &mut bounds);
        }
        for way in knowledge.ways() {
            for phi in function.phis(function.target(way)).take(8) {
                // Nothing says that these are not poison, so their flags must not be read.
                let mut expr = |value| self.expr(value).filter(|&it| self.width(it) > 1);
                if let Some((own, input)) =
                    expr(phi.value()).zip(expr(function.phi_input(phi, way)))
                {
                    let first = bounds.len();
                    self.add_bounds(Claim::exprs(Eq, own, input), knowledge, &mut bounds);
                    bounds[first..].iter_mut().for_each(|bound| bound.subject = Some(own));
                }
            }
        }
        bounds
    }

    fn add_test(
        &mut self,
        test: &Test,
        knowledge: &Knowledge,
        bounds: &mut Vec<Bound>,
    ) -> Option<()> {
        if let Test::Fits(call) = *test {
            let (op, reading, operands) = checked_arithmetic(self.function, call.value())?;
            bounds.extend(self.margins(op, reading, operands, knowledge)?.map(Bound::from));
            return Some(());
        }
        let claim = self.claim_of(test)?;
        self.add_bounds(claim, knowledge, bounds)
    }

    pub(crate) fn claim_of(&mut self, test: &Test) -> Option<Claim> {
        match *test {
            Test::Compare(predicate, left, right) => Some(Claim::values(predicate, left, right)),
            Test::CompareConstant(predicate, left, ref right) => Some(Claim {
                predicate,
                left: Term::Value(left),
                right: Term::Expr(self.constant(right.clone())),
            }),
            Test::Fits(_) | Test::False => None,
        }
    }

    pub(crate) fn add_bounds(
        &mut self,
        claim: Claim,
        knowledge: &Knowledge,
        bounds: &mut Vec<Bound>,
    ) -> Option<()> {
        if claim.predicate.signedness().is_some() {
            bounds.push(self.gap(claim, knowledge)?.into());
            return self.add_window(claim, knowledge, bounds);
        }
        for &reading in self.readings_of(claim) {
            let rise = self.rise(claim, reading, knowledge)?;
            for gap in [rise, rise.times(-1)?] {
                let bound = match claim.predicate {
                    // Two that differ, of which one is not the greater, are at least one apart.
                    Ne => Bound { proviso: Some(gap), ..gap.offset(-1)?.into() },
                    _ => gap.into(),
                };
                if !bounds.contains(&bound) {
                    bounds.push(bound);
                }
            }
        }
        Some(())
    }

    /// `x + c <u k` is how a range check `-c <= x < k - c` is usually written.
    fn add_window(
        &mut self,
        claim: Claim,
        knowledge: &Knowledge,
        bounds: &mut Vec<Bound>,
    ) -> Option<()> {
        let (Term::Value(sum), Term::Expr(limit)) = (claim.left, claim.right) else { return None };
        let (Op::Binary(BinaryOp::Add), &[value, amount]) = self.function.as_op(sum)? else {
            return None;
        };
        let allowed = Range::satisfying(claim.predicate, self.as_constant(limit)?)?;
        let allowed = allowed.shifted(&self.function.as_int(amount)?.neg());
        for reading in Signedness::ALL {
            let form = self.form(Term::Value(value), reading, knowledge)?;
            let (low, high) =
                (allowed.min(reading).to_i128(reading)?, allowed.max(reading).to_i128(reading)?);
            if Interval::of_type(self.width(limit), reading)? != (Interval { low, high }) {
                bounds.extend([form.offset(-low)?, form.times(-1)?.offset(high)?].map(Bound::from));
            }
        }
        Some(())
    }

    /// Runs `ask` with what the conditions at `place` say about divisibility.
    pub(crate) fn with_multiples<T>(
        &mut self,
        place: Place,
        ask: impl FnOnce(&mut Self, Multiples) -> T,
    ) -> T {
        let mut multiples = Vec::new();
        let above = self.sources_above(place.block(self.function));
        for &(_, source) in self.sources_within(place).iter().chain(&*above) {
            multiples.extend(
                self.knowledge_of(source).tests.iter().filter_map(|test| self.multiple_of(test)),
            );
        }
        ask(self, &multiples)
    }

    fn multiple_of(&mut self, test: &Test) -> Option<(Expr, u64)> {
        let Test::CompareConstant(Eq, remainder, zero) = test else { return None };
        let (Op::Binary(op), &[value, constant]) = self.function.as_op(*remainder)? else {
            return None;
        };
        let constant = self.function.as_int(constant).filter(|_| zero.is_zero())?;
        let divisor = match op {
            BinaryOp::URem => constant.to_u64()?,
            BinaryOp::SRem => 1u64.checked_shl(constant.trailing_zeros())?,
            BinaryOp::And => 1u64.checked_shl(constant.not().trailing_zeros())?,
            _ => return None,
        };
        Some((self.expr(value).filter(|_| divisor > 1)?, divisor))
    }
}
