//! The instructions for each kind of expression.

use gyre_fold::{is_never_undef, is_never_undef_or_poison};
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{BinaryOp, CastOp, Int, Intrinsic, Op, Position, Type, Value};
use gyre_loopinfo::Loop;
use gyre_scev::{Division, Expr, MinMax, Node};
use smallvec::SmallVec;

use super::{Action, Expander, Part, PartOrigin, Unexpandable};

const DIVISION_COST: u32 = 4;
/// How many phis of a header are tried before a new counter is made.
const MOST_PHIS: usize = 16;

type Planned = Result<Part, Unexpandable>;

fn constant(value: Int) -> Part {
    Part(PartOrigin::Constant(value))
}

impl Expander<'_, '_> {
    pub(super) fn part(&mut self, expr: Expr) -> Planned {
        if let Some(part) = self.made.get(&(expr, self.before)) {
            return Ok(part.clone());
        }
        let part = self.reusable(expr).map_or_else(|| self.make(expr), |value| Ok(value.into()))?;
        self.made.insert((expr, self.before), part.clone());
        Ok(part)
    }

    pub(super) fn is_available(&self, value: Value) -> bool {
        self.scev.dominators.is_available_at(
            self.scev.function,
            value,
            Position::Before(self.before),
        )
    }

    /// Whether `value` is no more often `undef` or poison than the result may be.
    fn is_trusted(&mut self, value: Value) -> bool {
        let function = self.scev.function;
        self.inherited.contains(&value)
            || self.is_branched_on(value) && is_never_undef(function, value)
            || is_never_undef_or_poison(function, value)
    }

    /// An integer that is `expr` already. One from a loop that has ended would keep that loop alive.
    fn reusable(&mut self, expr: Expr) -> Option<Value> {
        let (function, loops) = (self.scev.function, self.scev.loops);
        let is_current = |value| {
            let home = function.defining_block(value).and_then(|block| loops.loop_of(block));
            home.is_none_or(|home| loops.contains(home, function.block_of(self.before)))
        };
        if self.scev.as_constant(expr).is_some() {
            return None;
        }
        let is_usable =
            |&it: &Value| function.ty(it).is_int() && is_current(it) && self.is_available(it);
        let values: SmallVec<[Value; 4]> = self.scev.values_of(expr).filter(is_usable).collect();
        values.into_iter().find(|&it| self.is_trusted(it))
    }

    fn make(&mut self, expr: Expr) -> Planned {
        let ty = self.scev.int_type(expr);
        let cast = |this: &mut Self, op, inner, cost| {
            let inner = this.part(inner)?;
            this.step(Action::Op(Op::Cast(op)), ty, &[inner], cost)
        };
        match self.scev.node(expr).clone() {
            Node::Constant(value) => Ok(constant(value)),
            Node::Unknown(value) => self.leaf(value, ty),
            Node::Truncate(inner) => cast(self, CastOp::Trunc, inner, 0),
            Node::Extend(Unsigned, inner) => cast(self, CastOp::ZExt, inner, 0),
            Node::Extend(Signed, inner) => cast(self, CastOp::SExt, inner, 1),
            Node::Sum(terms) => self.sum(&terms, ty),
            Node::Product(factors) => self.product(&factors, ty),
            Node::Divide(kind, dividend, divisor) => self.division(kind, dividend, divisor, ty),
            Node::MinMax(kind, left, right) => {
                let operands = [self.part(right)?, self.part(left)?];
                self.choice(kind, ty, &operands)
            }
            Node::Recurrence { id, .. } => self.counter(expr, id, ty),
        }
    }

    fn binary(&mut self, op: BinaryOp, ty: Type, left: Part, right: Part) -> Planned {
        self.step(
            Action::Op(Op::Binary(op)),
            ty,
            &[left, right],
            if op.is_division() { DIVISION_COST } else { 1 },
        )
    }

    fn leaf(&mut self, value: Value, ty: Type) -> Planned {
        let (function, mut part) = (self.scev.function, Part::from(value));
        if !self.is_available(value) {
            return Err(Unexpandable::Unavailable);
        }
        if let Some(space) = function.ty(value).address_space() {
            function
                .module()
                .layout()
                .filter(|layout| layout.is_integral(space))
                .ok_or(Unexpandable::NonIntegral)?;
            part = self.step(Action::Op(Op::Cast(CastOp::PtrToInt)), ty, &[part], 0)?;
        }
        if self.allows_undef && self.is_branched_on(value) || self.is_trusted(value) {
            Ok(part)
        } else if self.scev.may_freeze(value) || self.is_branched_on(value) {
            self.step(Action::Op(Op::Freeze), ty, &[part], 0)
        } else {
            Err(Unexpandable::MayBePoison)
        }
    }

    /// Adds the plain terms, subtracts the negated ones, and leaves the constant for last.
    fn sum(&mut self, terms: &[Expr], ty: Type) -> Planned {
        let mut signed: Vec<(bool, bool, Expr)> = Vec::new();
        for &term in terms {
            let is_negated = self.scev.split_factor(term).1.is_negative() && ty != Type::I1;
            signed.push((self.scev.as_constant(term).is_some(), is_negated, term));
        }
        // With nothing else to subtract from, the constant comes first instead.
        let has_plain = signed.iter().any(|it| !it.0 && !it.1);
        signed.sort_by_key(|it| (it.0 == has_plain, it.1));
        let mut total = self.part(signed[0].2)?;
        for &(_, is_negated, term) in &signed[1..] {
            let (op, term) = if is_negated {
                (BinaryOp::Sub, self.scev.neg(term))
            } else {
                (BinaryOp::Add, term)
            };
            let term = self.part(term)?;
            total = self.binary(op, ty, total, term)?;
        }
        Ok(total)
    }

    fn product(&mut self, factors: &[Expr], ty: Type) -> Planned {
        let mut total = self.part(factors[factors.len() - 1])?;
        for &factor in factors.iter().rev().skip(1) {
            total = match self.scev.as_constant(factor).cloned() {
                Some(it) if it.is_all_ones() => {
                    self.binary(BinaryOp::Sub, ty, constant(Int::zero(it.width())), total)?
                }
                Some(it) if it.is_power_of_two() => {
                    self.binary(BinaryOp::Shl, ty, total, logarithm(&it))?
                }
                _ => {
                    let factor = self.part(factor)?;
                    self.binary(BinaryOp::Mul, ty, total, factor)?
                }
            };
        }
        Ok(total)
    }

    fn division(&mut self, kind: Division, dividend: Expr, divisor: Expr, ty: Type) -> Planned {
        let (dividend, one) = (self.part(dividend)?, constant(Int::one(self.scev.width(divisor))));
        let divisor = match self.scev.as_constant(divisor).cloned() {
            Some(it) if it.is_power_of_two() && kind == Division::Quotient => {
                return self.binary(BinaryOp::LShr, ty, dividend, logarithm(&it));
            }
            Some(it) if !it.is_zero() => constant(it),
            _ => {
                let divisor = self.part(divisor)?;
                let frozen = self.step(Action::Op(Op::Freeze), ty, &[divisor], 0)?;
                self.choice(MinMax::Max(Unsigned), ty, &[frozen, one])?
            }
        };
        self.binary(
            if kind == Division::Quotient { BinaryOp::UDiv } else { BinaryOp::URem },
            ty,
            dividend,
            divisor,
        )
    }

    /// Whatever might have been poison is frozen, so a sequential minimum is a plain one.
    fn choice(&mut self, kind: MinMax, ty: Type, operands: &[Part]) -> Planned {
        let intrinsic = match (kind.is_max(), kind.signedness()) {
            (true, Signed) => Intrinsic::SMax,
            (true, Unsigned) => Intrinsic::UMax,
            (false, Signed) => Intrinsic::SMin,
            (false, Unsigned) => Intrinsic::UMin,
        };
        self.step(Action::Call(intrinsic), ty, operands, 1)
    }

    /// A recurrence of a loop around the insertion point: an offset from a counter that it has, or a new one.
    fn counter(&mut self, expr: Expr, id: Loop, ty: Type) -> Planned {
        let (function, view) = (self.scev.function, self.scev.view(id));
        let ends = view.preheader().zip(view.latch());
        let ends = ends.filter(|_| view.contains(function.block_of(self.before)));
        let (Some((preheader, latch)), &Node::Recurrence { start, step, .. }) =
            (ends, self.scev.node(expr))
        else {
            return Err(Unexpandable::Unavailable);
        };
        for phi in function
            .phis(view.header())
            .take(MOST_PHIS)
            .filter(|phi| function.ty(phi.value()) == ty)
        {
            let Some(own) =
                self.scev.induction_variable(phi).filter(|_| self.is_trusted(phi.value()))
            else {
                continue;
            };
            for (op, rest) in [
                (BinaryOp::Add, self.scev.sub(expr, own.recurrence)),
                (BinaryOp::Sub, self.scev.add(expr, own.recurrence)),
            ] {
                if self.scev.is_invariant(rest, id) {
                    let rest = self.part(rest)?;
                    return self.binary(op, ty, rest, phi.value().into());
                }
            }
        }
        let inside = std::mem::replace(&mut self.before, function.terminator(preheader));
        let operands = self.part(start).and_then(|start| {
            // The step of a square, as in `i * i`, is itself a counter.
            if !self.scev.is_invariant(step, id) {
                self.before = function.terminator(latch);
            }
            Ok([start, self.part(step)?])
        });
        self.before = inside;
        self.step(Action::InductionVariable(id), ty, &operands?, 2)
    }
}

fn logarithm(power_of_two: &Int) -> Part {
    constant(Int::new(power_of_two.width(), power_of_two.trailing_zeros().into()))
}
