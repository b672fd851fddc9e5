//! Saturation: selects that clamp a value, and clamped sums that have an instruction of their own.
//!
//! A clamp is written in many ways, and earlier passes make more. So no shape is matched: a tree of
//! selects on one value `x` is tried on both sides of every number at which a comparison can flip.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, CastOp, Constant, Flags, Int, Intrinsic, Op, Type};

use super::graph::{Graph, NodeId, Recipe};

const DEEPEST: u32 = 3;

/// What a tree of selects gives for some `x`.
enum Arm {
    Constant(Int),
    /// `x`, or its low bits.
    Value,
}

impl Graph {
    /// A select as a minimum and a maximum, if it clamps a value between two constants.
    pub(crate) fn as_clamp(&mut self, select: NodeId) -> Option<NodeId> {
        let (Op::Select, &[mask, ..]) = self.as_op(select)? else { return None };
        let (x, bits) = (self.comparison(mask)?.0, self[select].ty.int_width()?);
        let width = self[x].ty.int_width().filter(|it| (bits.max(8)..=64).contains(it))?;
        let mut points = vec![Int::min_value(width, Signed), Int::max_value(width, Signed)];
        let (Arm::Constant(low), Arm::Constant(high)) =
            (self.arm(select, x, &points[0], DEEPEST)?, self.arm(select, x, &points[1], DEEPEST)?)
        else {
            return None;
        };
        let reading = if low.compare(&high, Signed).is_lt() { Signed } else { Unsigned };
        let [low, high] = [low, high].map(|it| it.resize(width, reading));
        points.extend([low.clone(), high.clone()]);
        self.turning_points(select, &mut points, DEEPEST);
        let around = |it: &Int| [-1, 0, 1].map(|step| it.add(&Int::from_i64(width, step)));
        let is_clamp = points.iter().flat_map(around).all(|point| {
            let is_below = |a: &Int, b: &Int| a.compare(b, Signed).is_lt();
            let clamped = if is_below(&point, &low) {
                &low
            } else if is_below(&high, &point) {
                &high
            } else {
                &point
            };
            match self.arm(select, x, &point, DEEPEST) {
                Some(Arm::Value) => *clamped == point,
                Some(Arm::Constant(it)) => {
                    (*clamped == low || *clamped == high) && it == clamped.resize(bits, Signed)
                }
                None => false,
            }
        });
        let bounds = [(Intrinsic::SMax, low), (Intrinsic::SMin, high)];
        let clamp =
            Some(bounds).filter(|it| is_clamp && it[0].1.compare(&it[1].1, Signed).is_lt())?;
        let clamp = clamp.into_iter().fold(x, |value, (extremum, bound)| {
            let bound = self.constant(Constant::int(bound));
            self.add(Recipe::Call(extremum), self[x].ty, Flags::empty(), &[value, bound])
        });
        Some(self.truncate(clamp, bits))
    }

    /// A mask as `x + addend predicate limit`: `x`, the addend and the limit.
    fn comparison(&self, mask: NodeId) -> Option<(NodeId, Int, &Int)> {
        let (Op::ICmp(_), &[left, limit]) = self.as_op(mask)? else { return None };
        let limit = self.as_int(limit)?;
        Some(match self.as_op(left) {
            Some((Op::Binary(BinaryOp::Add), &[x, addend])) if self.as_int(addend).is_some() => {
                (x, self.as_int(addend)?.clone(), limit)
            }
            _ => (left, Int::zero(limit.width()), limit),
        })
    }

    fn turning_points(&self, id: NodeId, points: &mut Vec<Int>, depth: u32) {
        let (node, width) = (&self[id], points[0].width());
        if let Some((_, addend, limit)) = self.comparison(id).filter(|it| it.1.width() == width) {
            let edges = [limit.clone(), Int::zero(width), Int::min_value(width, Signed)];
            points.extend(edges.map(|it| it.sub(&addend)));
        }
        points.extend(self.as_int(id).filter(|it| it.width() == width).cloned());
        for &operand in node.operands.iter().filter(|_| depth > 0) {
            self.turning_points(operand, points, depth - 1);
        }
    }

    /// What `id` is where `x` is `point`. Only [`Self::turning_points`] can change the arm that is taken.
    fn arm(&self, id: NodeId, x: NodeId, point: &Int, depth: u32) -> Option<Arm> {
        if id == x {
            return Some(Arm::Value);
        } else if let Some(constant) = self.as_int(id) {
            return Some(Arm::Constant(constant.clone()));
        }
        let inner = |id| self.arm(id, x, point, depth.checked_sub(1)?);
        match (&self[id].recipe, &self[id].operands[..]) {
            (Recipe::Op(Op::Select), &[mask, yes, no]) => {
                let (_, addend, limit) = self.comparison(mask).filter(|it| it.0 == x)?;
                let (Op::ICmp(predicate), _) = self.as_op(mask)? else { return None };
                inner(if predicate.holds(&point.add(&addend), limit) { yes } else { no })
            }
            (&Recipe::Call(extremum @ (Intrinsic::SMin | Intrinsic::SMax)), &[value, bound])
                if value == x && depth > 0 =>
            {
                let bound = self.as_int(bound)?;
                let is_kept = point.compare(bound, Signed).is_lt() == (extremum == Intrinsic::SMin);
                Some(if is_kept { Arm::Value } else { Arm::Constant(bound.clone()) })
            }
            _ => match self.truncations.get(&(x, self[id].ty.int_width()?)) {
                Some(&low_bits) if low_bits == id => Some(Arm::Value),
                _ => match (self.as_op(id)?, inner(*self[id].operands.first()?)?) {
                    ((Op::Cast(CastOp::Trunc), _), Arm::Constant(it)) => {
                        Some(Arm::Constant(it.resize(self[id].ty.int_width()?, Signed)))
                    }
                    ((Op::Cast(CastOp::Trunc), _), Arm::Value) => Some(Arm::Value),
                    _ => None,
                },
            },
        }
    }

    /// The low `bits` of a sum or difference that is clamped to their range, as one saturating operation.
    pub(super) fn saturated(&mut self, id: NodeId, bits: u32) -> Option<NodeId> {
        use Intrinsic::*;
        let (mut sum, mut bounds) = (id, Vec::new());
        while let (&Recipe::Call(extremum @ (SMin | SMax | UMin)), &[value, bound]) =
            (&self[sum].recipe, &self[sum].operands[..])
        {
            let is_signed = extremum != UMin || self[value].magnitude.fits(64, Unsigned);
            bounds.push((
                extremum == SMax,
                self.as_int(bound).filter(|_| is_signed)?.to_i128(Signed)?,
            ));
            sum = value;
        }
        let (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)), &[a, b]) = self.as_op(sum)? else {
            return None;
        };
        let has_room = self[id].ty.int_width()? > bits + 1 && !bounds.is_empty() && bits <= 32;
        let reading = Signedness::ALL.into_iter().filter(|_| has_room).find(|&reading| {
            let limit = |is_low| {
                if is_low { Int::min_value(bits, reading) } else { Int::max_value(bits, reading) }
            };
            bounds.iter().all(|&(is_low, bound)| limit(is_low).to_i128(reading) == Some(bound))
                && [id, a, b].iter().all(|&it| self[it].magnitude.fits(bits, reading))
        })?;
        let intrinsic = match (op == BinaryOp::Add, reading) {
            (true, Signed) => SAddSat,
            (true, Unsigned) => UAddSat,
            (false, Signed) => SSubSat,
            (false, Unsigned) => USubSat,
        };
        let operands = [a, b].map(|it| self.truncate(it, bits));
        Some(self.add(Recipe::Call(intrinsic), Type::int(bits), Flags::empty(), &operands))
    }
}
