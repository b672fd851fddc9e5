//! The range of a value at a place: what its definition gives, within what its guards leave.
//!
//! `None` is every value. A pointer has a range of one bit, which is set if it is not null.

use gyre_conditions::checked_arithmetic;
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{BinaryOp, CastOp, ConstantKind, Flags, Inst, Int, IntPredicate, Op, Type, Value};

use super::guards::Guards;
use super::{LazyValues, Place};
use crate::facts::{Phis, Query, as_intrinsic};
use crate::{ConstantRange, Folder, min_max_predicate};

/// A phi with more inputs than this is not looked into.
const MOST_INPUTS: usize = 8;

fn boolean(value: bool) -> ConstantRange {
    ConstantRange::single(Int::from_bool(value))
}

impl LazyValues<'_> {
    pub(super) fn bounds(
        &mut self,
        value: Value,
        place: Place,
        depth: u32,
    ) -> Option<ConstantRange> {
        let ty = self.function.ty(value);
        if let Some(int) = self.function.as_int(value) {
            return Some(ConstantRange::single(int.clone()));
        } else if !(ty.is_pointer() || ty.int_width().is_some()) || !self.step() {
            return None;
        } else if ty == Type::I1 && self.function.as_constant(value).is_none() {
            let known = self.known_outcome(value, place).map(boolean);
            return known.or_else(|| self.defined_bounds(value, place, depth));
        }
        let guards = self.guards(value, place);
        self.bounds_within(guards, value, place, depth)
    }

    /// [`Self::bounds`], for a caller that has the guards already.
    pub(super) fn bounds_within(
        &mut self,
        guards: Guards,
        value: Value,
        place: Place,
        depth: u32,
    ) -> Option<ConstantRange> {
        let mut range = ConstantRange::both(self.defined_bounds(value, place, depth), guards.range);
        for (predicate, other) in guards.relations {
            let is_constant = self.function.as_constant(other).is_some();
            let allowed = if self.function.ty(value).is_pointer() {
                let is_null = self
                    .function
                    .as_constant(other)
                    .is_some_and(|it| it.kind == ConstantKind::Zero);
                (is_null && predicate.signedness().is_none())
                    .then(|| boolean(predicate == IntPredicate::Ne))
            } else if predicate == IntPredicate::Ne && !is_constant {
                None
            } else {
                let bound = if is_constant || depth > 1 {
                    self.bounds(other, place, depth / 2)
                } else {
                    None
                };
                let full = || Some(ConstantRange::full(self.function.ty(other).int_width()?));
                bound.or_else(full).and_then(|it| ConstantRange::allowed(predicate, &it))
            };
            range = ConstantRange::both(range, allowed);
        }
        range
    }

    fn defined_bounds(&mut self, value: Value, place: Place, depth: u32) -> Option<ConstantRange> {
        let function = self.function;
        if let Some(input) = self.input_on_the_way(value, place) {
            return self.bounds(input, place, depth);
        }
        let mut query = Query::new(function, Phis::Followed);
        let stated = match function.as_constant(value) {
            Some(constant) if let Some(int) = constant.as_int() => {
                Some(ConstantRange::single(int.clone()))
            }
            Some(constant) if constant.is_undefined() => None,
            Some(constant) if constant.kind == ConstantKind::Zero && constant.ty.is_pointer() => {
                Some(boolean(false))
            }
            _ => match function.ty(value).int_width() {
                Some(width) => query.stated_range(value, width),
                None => query.is_non_zero(value).then(|| boolean(true)),
            },
        };
        stated.or_else(|| {
            self.computed_bounds(function.as_inst(value)?, place, depth.checked_sub(1)?)
        })
    }

    fn computed_bounds(&mut self, inst: Inst, place: Place, depth: u32) -> Option<ConstantRange> {
        let function = self.function;
        let (flags, ty) = (function.flags(inst), function.ty(inst.value()));
        match (function.op(inst), function.operands(inst)) {
            (Op::ICmp(predicate), &[left, right]) => {
                self.decide(predicate, [left, right], place, depth).map(boolean)
            }
            (Op::Binary(op), &[left, right]) => {
                use BinaryOp::*;
                let full = ConstantRange::full(ty.int_width()?);
                // With an operand that can be anything, these give next to anything.
                let needs_both = matches!(op, Mul | Shl | Xor)
                    || matches!(op, Add | Sub) && !flags.contains(Flags::NUW);
                let mut bounds = |value| {
                    self.bounds(value, place, depth).or_else(|| (!needs_both).then(|| full.clone()))
                };
                let right = bounds(right)?;
                bounds(left)?.binary(op, flags, &right).filter(|it| !it.is_full())
            }
            (Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)), &[source]) => {
                let full = ConstantRange::full(function.ty(source).int_width()?);
                let signedness = if op == CastOp::SExt { Signed } else { Unsigned };
                Some(
                    self.bounds(source, place, depth)
                        .unwrap_or(full)
                        .extend(ty.int_width()?, signedness),
                )
            }
            (Op::Cast(CastOp::Trunc), &[source]) => {
                self.bounds(source, place, depth)?.truncate(ty.int_width()?)
            }
            (Op::Select, &[condition, yes, no]) => match self
                .bounds(condition, place, depth)
                .as_ref()
                .and_then(ConstantRange::as_single)
            {
                Some(outcome) => {
                    self.bounds(if outcome.is_zero() { no } else { yes }, place, depth)
                }
                None => {
                    Some(self.bounds(no, place, depth)?.union(&self.bounds(yes, place, depth)?))
                }
            },
            (Op::Phi, inputs) if inputs.len() <= MOST_INPUTS => self.phi_bounds(inst, depth.min(2)),
            (Op::GetElementPtr(_), &[base, ..]) => {
                let stays = flags.contains(Flags::INBOUNDS)
                    && Folder::for_function(function).null_is_invalid(ty);
                let base = (stays || flags.contains(Flags::NUW))
                    .then(|| self.bounds(base, place, depth))??;
                base.as_single().is_some_and(Int::is_one).then_some(base)
            }
            (Op::ExtractValue(path), &[pair]) => {
                let (op, signedness, operands) = checked_arithmetic(function, pair)?;
                let [left, right] = self.bounds_of_pair(operands, place, depth)?;
                let exact = left.exact(op, &right, signedness)?;
                Some(if function.module().indices(path) == [0] { exact } else { boolean(false) })
            }
            (Op::Call(_), _) => match as_intrinsic(function, inst.value())? {
                (intrinsic, &[left, right])
                    if let Some(predicate) = min_max_predicate(intrinsic) =>
                {
                    let [left, right] = self.bounds_of_pair([left, right], place, depth)?;
                    left.extremum(predicate, &right)
                }
                _ => Query::new(function, Phis::Followed).some_range(inst.value(), ty.int_width()?),
            },
            _ => None,
        }
    }

    fn bounds_of_pair(
        &mut self,
        pair: [Value; 2],
        place: Place,
        depth: u32,
    ) -> Option<[ConstantRange; 2]> {
        let width = self.function.ty(pair[0]).int_width()?;
        Some(
            pair.map(|it| {
                self.bounds(it, place, depth).unwrap_or_else(|| ConstantRange::full(width))
            }),
        )
    }

    /// The union of the inputs, each on its edge. A step that cannot wrap only opens one end.
    fn phi_bounds(&mut self, phi: Inst, depth: u32) -> Option<ConstantRange> {
        let function = self.function;
        let (mut range, mut growth) = (None::<ConstantRange>, None);
        for (edge, input) in function.phi_inputs(phi).filter(|it| it.1 != phi.value()) {
            if let Some((BinaryOp::Add, flags, step)) =
                Query::new(function, Phis::Followed).recurrence(phi, input)
                && let Some(step) =
                    function.as_int(step).filter(|_| flags.intersects(Flags::NUW | Flags::NSW))
                && !step.is_negative()
            {
                growth = Some(growth.unwrap_or(flags) & flags);
                continue;
            }
            let brought = self.bounds(input, Place::on(function, edge), depth)?;
            range = Some(range.map(|it| it.union(&brought)).unwrap_or(brought));
        }
        let Some(flags) = growth else { return range };
        let start = range?;
        let from_start = |flag, signedness| {
            let greatest = Int::max_value(start.first().width(), signedness);
            flags.contains(flag).then(|| ConstantRange::new(start.min(signedness), greatest))
        };
        ConstantRange::both(from_start(Flags::NSW, Signed), from_start(Flags::NUW, Unsigned))
    }
}
