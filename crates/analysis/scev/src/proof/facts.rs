//! The inequalities that a branch, an assumption or a guard establishes.

use std::rc::Rc;

use gyre_conditions::{Conditions, Fact};
use gyre_fold::ConstantRange;
use gyre_ir::IntPredicate::{Eq, Ne};
use gyre_ir::entity::Entity;
use gyre_ir::{BinaryOp, Edge, Op, Signedness, Value};
use smallvec::SmallVec;

use super::{Atom, Claim, Interval, Linear, ProgramPoint, Term};
use crate::budget;
use crate::memo::Key;
use crate::simplify::Multiples;
use crate::{Expr, Scev, checked_arithmetic};

/// A form that is at least zero, provided that another is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bound {
    pub(crate) form: Linear,
    pub(crate) precondition: Option<Linear>,
    /// An expression that must not be poison for the bound to hold. The bound may then eliminate
    /// that expression from a goal, but never bring it into one.
    pub(crate) subject: Option<Expr>,
}

impl From<Linear> for Bound {
    fn from(form: Linear) -> Self {
        Self { form: form.tightened(), precondition: None, subject: None }
    }
}

/// A taken edge, or a boolean with its outcome, as from `llvm.assume` or an arm of a select.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ConditionSource {
    Edge(Edge),
    Condition(Value, bool),
}

/// What one source establishes.
pub(crate) struct Inequalities {
    /// The [`Self::bit`] of each atom in the bounds.
    pub(crate) atoms: u64,
    pub(crate) bounds: Vec<Bound>,
    /// The facts that the bounds were made from, by which a check tells that they are stale.
    pub(crate) facts: SmallVec<[Fact; 4]>,
}

impl Inequalities {
    /// The bit of an atom in a Bloom filter. Both signednesses of an expression share one.
    #[inline]
    pub(crate) fn bit(atom: Atom) -> u64 {
        1 << (atom.code() / 2 % 61)
    }
}

impl Key for ConditionSource {
    #[inline]
    fn bucket(self) -> usize {
        match self {
            Self::Edge(edge) => 2 * edge.from.index() + edge.index as usize,
            Self::Condition(condition, _) => condition.index(),
        }
    }
}

impl Scev<'_> {
    pub(crate) fn conditions_of(&self, source: ConditionSource) -> Conditions {
        let mut collector = self.collector();
        match source {
            ConditionSource::Edge(edge) => collector.edge(edge),
            ConditionSource::Condition(condition, outcome) => {
                collector.condition(condition, outcome)
            }
        }
        collector.finish()
    }

    pub(crate) fn inequalities(&mut self, source: ConditionSource) -> Option<Rc<Inequalities>> {
        self.remember(
            |cache| &mut cache.inequalities,
            source,
            |scev| {
                let conditions = scev.conditions_of(source);
                let mut bounds = scev.bounds_of(&conditions);
                bounds.retain_mut(|bound| scev.is_of_use(bound));
                let atoms = bounds.iter().flat_map(|bound| bound.form.atoms());
                Rc::new(Inequalities {
                    atoms: atoms.fold(0, |all, it| all | Inequalities::bit(it)),
                    bounds,
                    facts: conditions.facts,
                })
            },
        )
    }

    /// Drops a precondition that ranges show, and returns whether the bound could add anything to them.
    ///
    /// Nothing is asked of iterations, since that would count their loops.
    pub(super) fn is_of_use(&mut self, bound: &mut Bound) -> bool {
        let mut always = |form: &Linear, is_non_negative: bool| {
            let is_plain =
                |(atom, factor)| (factor > 0) == is_non_negative || matches!(atom, Atom::Value(..));
            form.terms().all(is_plain)
                && if is_non_negative {
                    self.least(form) >= Some(0)
                } else {
                    self.most(form).is_some_and(|it| it < 0)
                }
        };
        bound.precondition.take_if(|precondition| always(precondition, true));
        !always(&bound.form, true)
            && !bound.precondition.as_ref().is_some_and(|it| always(it, false))
    }

    pub(crate) fn bounds_of(&mut self, conditions: &Conditions) -> Vec<Bound> {
        let (function, mut bounds) = (self.function, Vec::new());
        for test in &conditions.facts {
            self.add_test(test, conditions, &mut bounds);
        }
        for way in conditions.incoming_edges() {
            for phi in function.phis(function.target(way)).take(budget::JOIN_PHIS) {
                // Nothing says that these are not poison, so their flags must not be read.
                let mut expr = |value| self.expr(value).filter(|&it| self.width(it) > 1);
                if let Some((own, input)) =
                    expr(phi.value()).zip(expr(function.phi_input(phi, way)))
                {
                    let first = bounds.len();
                    self.add_bounds(Claim::exprs(Eq, own, input), conditions, &mut bounds);
                    for bound in bounds[first..].iter_mut() {
                        bound.subject = Some(own);
                    }
                }
            }
        }
        bounds
    }

    fn add_test(
        &mut self,
        test: &Fact,
        conditions: &Conditions,
        bounds: &mut Vec<Bound>,
    ) -> Option<()> {
        if let Fact::NoOverflow(call) = *test {
            let (op, signedness, operands) = checked_arithmetic(self.function, call.value())?;
            bounds.extend(self.margins(op, signedness, operands, conditions)?.map(Bound::from));
            return Some(());
        }
        let claim = self.claim_of(test)?;
        self.add_bounds(claim, conditions, bounds)
    }

    pub(crate) fn claim_of(&mut self, test: &Fact) -> Option<Claim> {
        match *test {
            Fact::Compare(predicate, left, right) => Some(Claim::values(predicate, left, right)),
            Fact::CompareConstant(predicate, left, ref right) => Some(Claim {
                predicate,
                left: Term::Value(left),
                right: Term::Expr(self.constant(right.clone())),
            }),
            Fact::NoOverflow(_) | Fact::False => None,
        }
    }

    pub(crate) fn add_bounds(
        &mut self,
        claim: Claim,
        conditions: &Conditions,
        bounds: &mut Vec<Bound>,
    ) -> Option<()> {
        if claim.predicate.signedness().is_some() {
            bounds.push(self.gap(claim, conditions)?.into());
            return self.add_window(claim, conditions, bounds);
        }
        for &signedness in self.signednesses_of(claim) {
            let difference = self.difference_of(claim, signedness, conditions)?;
            for gap in [difference, difference.times(-1)?] {
                let bound = match claim.predicate {
                    // Two that differ, of which one is not the greater, are at least one apart.
                    Ne => Bound { precondition: Some(gap), ..gap.offset(-1)?.into() },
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
        conditions: &Conditions,
        bounds: &mut Vec<Bound>,
    ) -> Option<()> {
        let (Term::Value(sum), Term::Expr(limit)) = (claim.left, claim.right) else { return None };
        let (Op::Binary(BinaryOp::Add), &[value, amount]) = self.function.as_op(sum)? else {
            return None;
        };
        let allowed = ConstantRange::satisfying(claim.predicate, self.as_constant(limit)?)?;
        let allowed = allowed.shifted(&self.function.as_int(amount)?.neg());
        for signedness in Signedness::ALL {
            let form = self.form(Term::Value(value), signedness, conditions)?;
            let (low, high) = (
                allowed.min(signedness).to_i128(signedness)?,
                allowed.max(signedness).to_i128(signedness)?,
            );
            if Interval::of_type(self.width(limit), signedness)? != (Interval { low, high }) {
                bounds.extend([form.offset(-low)?, form.times(-1)?.offset(high)?].map(Bound::from));
            }
        }
        Some(())
    }

    /// Runs `ask` with what the conditions at `place` say about the divisibility of parts of `expr`.
    pub(crate) fn with_multiples<T>(
        &mut self,
        expr: Expr,
        point: ProgramPoint,
        ask: impl FnOnce(&mut Self, Multiples) -> T,
    ) -> T {
        let mut multiples = Vec::new();
        let above = self.sources_above(point.block(self.function));
        for &(mentioned, source) in self.sources_within(point).iter().chain(&*above) {
            if mentioned & self.mask(expr) == 0 {
                continue;
            }
            multiples.extend(
                self.conditions_of(source).facts.iter().filter_map(|test| self.multiple_of(test)),
            );
        }
        ask(self, &multiples)
    }

    fn multiple_of(&mut self, test: &Fact) -> Option<(Expr, u64)> {
        let Fact::CompareConstant(Eq, remainder, zero) = test else { return None };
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
