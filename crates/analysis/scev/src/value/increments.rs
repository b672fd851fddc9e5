//! The ways in which a header phi's next value comes from its present one.

use gyre_conditions::Conditions;
use gyre_fold::{known_range, split_gep};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, CastOp, Flags, Inst, Int, Op, Value};
use smallvec::{SmallVec, smallvec};

use super::operation::as_binary;
use crate::budget;
use crate::{Expr, Scev};

bitflags::bitflags! {
    /// The signednesses under which adding a step is exact, or else poison.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct NoWrap: u8 {
        /// A signed value and a signed step, as for `nsw`.
        const SIGNED = 1;
        /// An unsigned value and an unsigned step, as for `nuw`.
        const UNSIGNED = 2;
        /// An unsigned value and a signed step, as for `inbounds`.
        const MIXED = 4;
    }
}

impl NoWrap {
    /// Whether it covers these signednesses of the value and of the step.
    pub fn covers(self, value: Signedness, step: Signedness) -> bool {
        match (value, step) {
            (Signed, Signed) => self.contains(Self::SIGNED),
            (Unsigned, Unsigned) => self.contains(Self::UNSIGNED),
            (Unsigned, Signed) => self.contains(Self::MIXED),
            (Signed, Unsigned) => false,
        }
    }
}

/// What one way round the loop adds to the phi.
#[derive(Clone)]
pub(crate) struct Increment {
    constant: Int,
    /// Values, each sign-extended or truncated, with their factors.
    terms: SmallVec<[(Value, Int); 1]>,
    pub(crate) no_wrap: NoWrap,
}

pub(crate) type Increments = SmallVec<[Increment; 2]>;

impl Increment {
    fn then(&mut self, next: &Self) {
        let is_nothing = |it: &Self| it.terms.is_empty() && it.constant.is_zero();
        // Two exact additions are one only if their sum is exact too.
        let is_constant = self.terms.is_empty() && next.terms.is_empty();
        self.no_wrap &= next.no_wrap;
        if !is_nothing(self) && !is_nothing(next) {
            let fits = |signedness| {
                is_constant && self.constant.checked_add(&next.constant, signedness).is_some()
            };
            self.no_wrap &= match (fits(Signed), fits(Unsigned)) {
                (true, true) => NoWrap::all(),
                (true, false) => NoWrap::SIGNED | NoWrap::MIXED,
                (false, _) => NoWrap::empty(),
            };
        }
        self.constant = self.constant.add(&next.constant);
        self.terms.extend(next.terms.iter().cloned());
    }
}

struct Walk<'a> {
    scev: &'a Scev<'a>,
    conditions: &'a Conditions,
    phi: Inst,
    width: u32,
    steps: u32,
}

impl Scev<'_> {
    /// Every way back from the phi's back edges to the phi, if all are additions.
    pub(crate) fn increments(&self, phi: Inst, conditions: &Conditions) -> Option<Increments> {
        let (function, id) = (self.function, self.loops.headed_by(self.function.block_of(phi))?);
        let width = self.width_of(function.ty(phi.value()))?;
        let inputs = self.view(id).back_edges().map(|edge| function.phi_input(phi, edge));
        Walk { scev: self, conditions, phi, width, steps: 0 }.merge(inputs)
    }

    pub(crate) fn step_of(
        &mut self,
        increment: &Increment,
        phi: Inst,
        conditions: &Conditions,
    ) -> Option<Expr> {
        let mut terms: SmallVec<[Expr; 2]> = smallvec![self.constant(increment.constant.clone())];
        for (value, factor) in &increment.terms {
            let expr = self.expr_given(*value, self.function.block_of(phi), conditions)?;
            let resized = self.resize(expr, factor.width(), Signed);
            terms.push(self.scale(resized, factor.clone()));
        }
        Some(self.sum(&terms))
    }
}

impl Walk<'_> {
    fn merge(&mut self, values: impl Iterator<Item = Value>) -> Option<Increments> {
        let (mut all, mut seen) = (Increments::new(), SmallVec::<[Value; 4]>::new());
        for value in values {
            if !seen.contains(&value) {
                seen.push(value);
                all.extend(self.from(value)?);
            }
        }
        Some(all)
    }

    fn from(&mut self, value: Value) -> Option<Increments> {
        let (function, loops) = (self.scev.function, self.scev.loops);
        let inst = function.as_inst(self.conditions.resolve(function, value))?;
        if inst == self.phi {
            return Some(smallvec![self.constant(Int::zero(self.width), NoWrap::all())]);
        }
        self.steps += 1;
        let home = loops.loop_of(function.block_of(inst));
        let width = self.scev.width_of(function.ty(inst.value()))?;
        if self.steps >= budget::INCREMENT_INSTS
            || home != loops.loop_of(function.block_of(self.phi))
            || width < self.width
        {
            return None;
        }
        let (mut ways, mut last) =
            match (as_binary(function, inst), function.op(inst), function.operands(inst)) {
                (Some((BinaryOp::Add, flags, [left, right])), ..) => match self.from(left) {
                    Some(ways) => (ways, self.addition(right, flags)),
                    None => (self.from(right)?, self.addition(left, flags)),
                },
                (Some((BinaryOp::Sub, flags, [left, right])), ..) => {
                    (self.from(left)?, self.subtraction(right, flags)?)
                }
                (_, Op::GetElementPtr(source), operands) => {
                    let offset = split_gep(function, source, operands)?;
                    let terms =
                        offset.terms.into_iter().map(|term| (term.index, term.scale)).collect();
                    let mut no_wrap = NoWrap::empty();
                    no_wrap.set(NoWrap::MIXED, function.flags(inst).contains(Flags::NUSW));
                    no_wrap.set(NoWrap::UNSIGNED, function.flags(inst).contains(Flags::NUW));
                    (
                        self.from(operands[0])?,
                        Increment { constant: offset.constant, terms, no_wrap },
                    )
                }
                (_, Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt), &[source]) => {
                    (self.from(source)?, self.constant(Int::zero(self.width), NoWrap::empty()))
                }
                (_, Op::Select, [_, arms @ ..]) => return self.merge(arms.iter().copied()),
                (_, Op::Phi, inputs) if loops.headed_by(function.block_of(inst)).is_none() => {
                    return self.merge(inputs.iter().copied());
                }
                _ => return None,
            };
        if last.terms.is_empty()
            && !last.constant.is_negative()
            && last.no_wrap.intersects(NoWrap::UNSIGNED | NoWrap::MIXED)
        {
            last.no_wrap |= NoWrap::UNSIGNED | NoWrap::MIXED;
        }
        for way in ways.iter_mut() {
            way.then(&last);
        }
        Some(ways)
    }

    fn constant(&self, constant: Int, no_wrap: NoWrap) -> Increment {
        Increment { constant: constant.resize(self.width, Signed), terms: SmallVec::new(), no_wrap }
    }

    fn term(&self, value: Value, factor: i64, no_wrap: NoWrap) -> Increment {
        let factor = Int::from_i64(self.width, factor);
        match self.scev.function.as_int(value) {
            Some(constant) => {
                self.constant(constant.resize(self.width, Signed).mul(&factor), no_wrap)
            }
            None => Increment {
                constant: Int::zero(self.width),
                terms: smallvec![(value, factor)],
                no_wrap,
            },
        }
    }

    fn addition(&self, amount: Value, flags: Flags) -> Increment {
        let mut no_wrap = NoWrap::empty();
        no_wrap.set(NoWrap::SIGNED, flags.contains(Flags::NSW));
        no_wrap.set(NoWrap::UNSIGNED, flags.contains(Flags::NUW));
        self.term(amount, 1, no_wrap)
    }

    /// The step is the negated amount, so that negation must be exact as well.
    fn subtraction(&self, amount: Value, flags: Flags) -> Option<Increment> {
        let least = known_range(self.scev.function, amount)?.min(Signed);
        let mut no_wrap = NoWrap::empty();
        no_wrap.set(
            NoWrap::SIGNED,
            flags.contains(Flags::NSW) && least != Int::min_value(least.width(), Signed),
        );
        no_wrap.set(NoWrap::MIXED, flags.contains(Flags::NUW) && !least.is_negative());
        Some(self.term(amount, -1, no_wrap))
    }
}
