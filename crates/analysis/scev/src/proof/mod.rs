//! Proofs of comparisons.
//!
//! A comparison becomes "this [`Linear`] form is at least zero", over true integers. Wrapping is
//! confined to its atoms: one stands for the number that an expression is under one signedness, and is
//! replaced by the expression's arithmetic only as far as that is proven not to wrap.

mod bounds;
mod facts;
mod failed_goals;
mod forms;
mod induction;
mod linear;
mod range;
mod search;
mod sources;

use std::cmp::Ordering;

use gyre_conditions::Conditions;
use gyre_ir::IntPredicate::{self, Eq};
use gyre_ir::{
    BinaryOp, Block, CastOp, Edge, Flags, Function, Inst, Int, Op, Position, Signedness, Value,
};
use gyre_loopinfo::Loop;

pub(crate) use bounds::{AtomBounds, Side};
pub(crate) use facts::{Bound, ConditionSource, Inequalities};
pub(crate) use failed_goals::FailedGoals;
pub(crate) use linear::{Atom, Linear, gcd};
pub use range::Interval;
pub use search::Effort;
pub(crate) use sources::MaskedSource;

use crate::budget;
use crate::{Expr, Scev};

/// Where something is to hold. Conditions that lead there may be used to show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramPoint {
    /// Between two instructions.
    At(Position),
    /// While control takes an edge.
    Along(Edge),
}

impl ProgramPoint {
    pub(crate) fn block(self, function: &Function) -> Block {
        match self {
            Self::At(position) => function.block_at(position),
            Self::Along(edge) => edge.from,
        }
    }
}

/// One side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// A value, whose flags may be trusted: what is shown holds unless that value is poison.
    Value(Value),
    /// An expression.
    Expr(Expr),
}

/// A comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    /// How they compare.
    pub predicate: IntPredicate,
    /// The left side.
    pub left: Term,
    /// The right side.
    pub right: Term,
}

impl Claim {
    /// A comparison of two values.
    pub fn values(predicate: IntPredicate, left: Value, right: Value) -> Self {
        Self { predicate, left: Term::Value(left), right: Term::Value(right) }
    }

    /// A comparison of two expressions.
    pub fn exprs(predicate: IntPredicate, left: Expr, right: Expr) -> Self {
        Self { predicate, left: Term::Expr(left), right: Term::Expr(right) }
    }

    /// The claim that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        Self { predicate: self.predicate.inverse(), ..self }
    }
}

/// What a proof may take for granted, and how hard to look for one.
#[derive(Clone, Copy)]
pub(crate) struct Premises<'a> {
    pub(crate) point: ProgramPoint,
    pub(crate) assumed: &'a [Bound],
    pub(crate) effort: Effort,
}

impl Premises<'_> {
    pub(crate) fn full(point: ProgramPoint) -> Self {
        Self { point, assumed: &[], effort: Effort::Full }
    }

    pub(crate) fn minimal(point: ProgramPoint) -> Self {
        Self { point, assumed: &[], effort: Effort::Minimal }
    }

    pub(crate) fn quick(point: ProgramPoint) -> Self {
        Self { point, assumed: &[], effort: Effort::Quick }
    }
}

impl Scev<'_> {
    /// The program point where a loop is entered.
    pub fn entry_of(&self, id: Loop) -> ProgramPoint {
        ProgramPoint::At(Position::Start(self.loops.header(id)))
    }

    /// Whether `claim` always holds at `place`.
    pub fn proves(&mut self, claim: Claim, point: ProgramPoint) -> bool {
        self.proves_assuming(claim, point, None)
    }

    /// [`Self::proves`] with a far shorter search, for what is seldom so and asked of every loop.
    pub fn is_evident(&mut self, claim: Claim, point: ProgramPoint) -> bool {
        self.proves_in(claim, &Conditions::default(), Premises::minimal(point))
    }

    /// Whether `claim` holds at `place` whenever `premise` does.
    pub fn proves_assuming(
        &mut self,
        claim: Claim,
        point: ProgramPoint,
        premise: Option<Claim>,
    ) -> bool {
        let (conditions, mut assumed) = (&Conditions::default(), Vec::new());
        if let Some(premise) = premise {
            self.add_bounds(premise, conditions, &mut assumed);
        }
        self.proves_in(claim, conditions, Premises { assumed: &assumed, ..Premises::full(point) })
    }

    /// The outcome that `claim` always has at `place`.
    pub fn decide(&mut self, claim: Claim, point: ProgramPoint) -> Option<bool> {
        [true, false].into_iter().find(|&holds| {
            let claim = if holds { claim } else { claim.inverse() };
            self.proves_in(claim, &Conditions::default(), Premises::quick(point))
        })
    }

    /// Whether `value` is never negative at `place`, unless it is poison.
    pub fn is_non_negative(&mut self, value: Value, point: ProgramPoint) -> bool {
        let form = self.form(Term::Value(value), Signedness::Signed, &Conditions::default());
        form.is_some_and(|form| self.is_at_least_zero(&form, Premises::quick(point)))
    }

    /// Whether an addition, subtraction, multiplication or left shift at `place` never wraps.
    pub fn never_wraps(
        &mut self,
        op: BinaryOp,
        signedness: Signedness,
        operands: [Value; 2],
        point: ProgramPoint,
        effort: Effort,
    ) -> bool {
        let premises = Premises { effort, ..Premises::full(point) };
        let margins = self.margins(op, signedness, operands, &Conditions::default());
        margins
            .is_some_and(|both| both.iter().all(|margin| self.is_at_least_zero(margin, premises)))
    }

    /// The greatest that `expr` can be at `place`, unsigned.
    pub fn greatest(&mut self, expr: Expr, point: ProgramPoint) -> Option<i128> {
        let negated = self.linear(expr, Signedness::Unsigned)?.times(-1)?;
        let plain = self.range(expr, Signedness::Unsigned)?.high;
        Some(
            self.within_budget(|scev| {
                scev.search_least(&negated, i128::MAX, Premises::full(point))
            })
            .flatten()
            .map_or(plain, |least| plain.min(-least))
            .max(0),
        )
    }

    pub(crate) fn proves_in(
        &mut self,
        claim: Claim,
        conditions: &Conditions,
        premises: Premises,
    ) -> bool {
        if claim.predicate.signedness().is_some() {
            return self
                .gap(claim, conditions)
                .is_some_and(|it| self.is_at_least_zero(&it, premises));
        } else if let Some(is_equal) = self.is_plainly_equal(claim, conditions, premises.point) {
            return is_equal == (claim.predicate == Eq);
        }
        // An equality takes several searches, so each gets less.
        let most = if claim.predicate == Eq { Effort::Minimal } else { Effort::Quick };
        let (premises, mut tried) =
            (Premises { effort: premises.effort.min(most), ..premises }, None);
        let signednesses = if claim.predicate == Eq {
            &[Signedness::Unsigned]
        } else {
            self.signednesses_of(claim)
        };
        signednesses.iter().any(|&signedness| {
            let difference = self.difference_of(claim, signedness, conditions);
            let Some(difference) =
                difference.filter(|&difference| tried.replace(difference) != Some(difference))
            else {
                return false;
            };
            let mut holds = |sign, margin: i128| {
                let gap = difference.times(sign).and_then(|gap| gap.offset(-margin));
                gap.is_some_and(|gap| self.is_at_least_zero(&gap, premises))
            };
            match claim.predicate {
                Eq => holds(-1, 0) && holds(1, 0),
                _ => holds(1, 1) || holds(-1, 1),
            }
        })
    }

    /// The signednesses worth trying for an equality. What is known of a signed number shows in the
    /// instructions around it.
    pub(crate) fn signednesses_of(&self, claim: Claim) -> &'static [Signedness] {
        let function = self.function;
        let reads_signed = |inst: Inst| match function.op(inst) {
            Op::ICmp(predicate) => predicate.signedness() == Some(Signedness::Signed),
            Op::Cast(CastOp::SExt) | Op::Binary(BinaryOp::SDiv | BinaryOp::AShr) => true,
            _ => function.flags(inst) & (Flags::NSW | Flags::NUW) == Flags::NSW,
        };
        let is_signed = |term| match term {
            Term::Value(it) if function.ty(it).is_pointer() => false,
            Term::Value(it) => function
                .as_inst(it)
                .into_iter()
                .chain(function.users(it).take(budget::SIGNED_USERS))
                .any(reads_signed),
            Term::Expr(it) => self.as_constant(it).is_none_or(Int::is_negative),
        };
        match is_signed(claim.left) || is_signed(claim.right) {
            true => &Signedness::ALL,
            false => &[Signedness::Unsigned],
        }
    }

    /// For `==` and `!=`, the answer if the sides differ by a constant.
    fn is_plainly_equal(
        &mut self,
        claim: Claim,
        conditions: &Conditions,
        point: ProgramPoint,
    ) -> Option<bool> {
        let block = point.block(self.function);
        let mut expr = |term| match term {
            Term::Value(value) => self.expr_given(value, block, conditions),
            Term::Expr(expr) => Some(expr),
        };
        let (left, right) = (expr(claim.left)?, expr(claim.right)?);
        let difference = self.sub(left, right);
        self.as_constant(difference).map(|it| it.is_zero())
    }

    /// The right side less the left.
    pub(crate) fn difference_of(
        &mut self,
        claim: Claim,
        signedness: Signedness,
        conditions: &Conditions,
    ) -> Option<Linear> {
        let left = self.form(claim.left, signedness, conditions)?;
        self.form(claim.right, signedness, conditions)?.minus(&left)
    }

    /// The form that is at least zero exactly when an ordering holds.
    pub(crate) fn gap(&mut self, claim: Claim, conditions: &Conditions) -> Option<Linear> {
        let predicate = claim.predicate;
        let difference = self.difference_of(claim, predicate.signedness()?, conditions)?;
        let gap =
            if predicate.accepts(Ordering::Less) { difference } else { difference.times(-1)? };
        gap.offset(if predicate.accepts(Ordering::Equal) { 0 } else { -1 })
    }

    /// How far the true result of an operation is above the least value and below the greatest.
    pub(crate) fn margins(
        &mut self,
        op: BinaryOp,
        signedness: Signedness,
        operands: [Value; 2],
        conditions: &Conditions,
    ) -> Option<[Linear; 2]> {
        let limits = Interval::of_type(self.function.ty(operands[0]).int_width()?, signedness)?;
        let left = self.form(Term::Value(operands[0]), signedness, conditions)?;
        let right = self.form(Term::Value(operands[1]), signedness, conditions)?;
        let result = left.combine(op, &right)?;
        Some([result.offset(-limits.low)?, result.times(-1)?.offset(limits.high)?])
    }

    pub(crate) fn is_at_least_zero(&mut self, goal: &Linear, premises: Premises) -> bool {
        let search = |scev: &mut Self| {
            scev.search_least(goal, 0, premises) >= Some(0)
                || premises.effort > Effort::Minimal && scev.by_induction(goal, premises)
        };
        match goal.as_constant() {
            Some(constant) => constant >= 0,
            None => self.within_budget(search) == Some(true),
        }
    }
}
