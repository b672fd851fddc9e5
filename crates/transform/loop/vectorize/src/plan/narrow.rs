//! Narrow lanes for narrow data: undoes the promotion of bytes and shorts to `int`.
//!
//! ```text
//!   trunc8((zext32(a) * 3 + zext32(b)) >> 2)    =>    trunc8((zext16(a) * 3 + zext16(b)) >> 2)
//! ```
//!
//! The low bits of a sum or product need only the low bits of its operands. A right shift, a
//! minimum or a comparison needs their values, so it gets the narrowest lanes that hold those.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, CastOp, Constant, Flags, Int, IntPredicate, Intrinsic, Op, Type};
use smallvec::SmallVec;

use super::graph::{Graph, NodeId, Recipe};

/// What is known of an integer node. No flag in the loop is trusted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Magnitude {
    /// Bounds on its signed value.
    low: i128,
    high: i128,
    /// The widest lanes among the loads, counters and accumulators that it is computed from.
    source_bits: u32,
    /// The widest lanes among its sources, counting those that reach it only through a comparison.
    pub(crate) loaded_bits: u32,
}

impl Magnitude {
    /// Notes that it lies between two signed numbers, unless it is poison.
    pub(crate) fn restrict(&mut self, low: &Int, high: &Int) {
        if let (Some(low), Some(high)) = (low.to_i64(), high.to_i64()) {
            (self.low, self.high) = (low.into(), high.into());
        }
    }

    pub(crate) fn fits(self, bits: u32, signedness: Signedness) -> bool {
        match signedness {
            Signed => -(1 << (bits - 1)) <= self.low && self.high < 1 << (bits - 1),
            Unsigned => 0 <= self.low && self.high < 1 << bits,
        }
    }
}

impl Graph {
    pub(super) fn magnitude(&self, recipe: &Recipe, ty: Type, operands: &[NodeId]) -> Magnitude {
        let bits = ty.int_width().unwrap_or(u32::MAX);
        let source_bits = match recipe {
            Recipe::Invariant(_) | Recipe::Constant(_) => 0,
            Recipe::Op(Op::ICmp(_) | Op::FCmp(_)) => 0,
            Recipe::Op(_) | Recipe::Call(_) => {
                operands.iter().map(|&it| self[it].magnitude.source_bits).max().unwrap_or(0)
            }
            _ => bits,
        };
        let half = 1i128 << (bits.min(65) - 1);
        let is_exact = |&(low, high): &_| bits <= 64 && -half <= low && high < half;
        let bounds = if bits <= 64 { self.bounds(recipe, operands) } else { None };
        let (low, high) = bounds.filter(is_exact).unwrap_or((-half, half - 1));
        let inherited = operands.iter().map(|&it| self[it].magnitude.loaded_bits).max();
        let loaded_bits = match recipe {
            Recipe::Op(_) | Recipe::Call(_) => inherited.unwrap_or(0),
            Recipe::Invariant(_) | Recipe::Constant(_) => 0,
            _ => ty.float_kind().map_or(bits, |it| it.width()),
        };
        Magnitude { low, high, source_bits, loaded_bits }
    }

    /// Bounds on the result of an operation, as if it could not wrap.
    fn bounds(&self, recipe: &Recipe, operands: &[NodeId]) -> Option<(i128, i128)> {
        use {BinaryOp::*, Intrinsic::*};
        let of =
            |at: usize| operands.get(at).map(|&it| self[it].magnitude).map(|it| (it.low, it.high));
        if let Recipe::Constant(constant) = recipe {
            return constant.as_int()?.to_i128(Signed).map(|it| (it, it));
        }
        let (a, b) = (of(0)?, of(1).unwrap_or_default());
        let width = self[operands[0]].ty.int_width().filter(|&it| it <= 64)?;
        let amount = Some(b.0).filter(|&it| it == b.1 && (0..width.into()).contains(&it));
        Some(match *recipe {
            Recipe::Op(Op::Cast(CastOp::ZExt)) if a.0 < 0 => (0, (1 << width) - 1),
            Recipe::Op(Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc)) => a,
            Recipe::Op(Op::Select) => (b.0.min(of(2)?.0), b.1.max(of(2)?.1)),
            Recipe::Op(Op::Binary(Add)) => (a.0 + b.0, a.1 + b.1),
            Recipe::Op(Op::Binary(Sub)) => (a.0 - b.1, a.1 - b.0),
            Recipe::Op(Op::Binary(Mul)) => {
                let corners = [a.0 * b.0, a.0 * b.1, a.1 * b.0, a.1 * b.1];
                (corners.into_iter().min()?, corners.into_iter().max()?)
            }
            Recipe::Op(Op::Binary(Shl)) => (a.0 << amount?, a.1 << amount?),
            Recipe::Op(Op::Binary(LShr)) if a.0 < 0 => (0, ((1 << width) - 1) >> amount?),
            Recipe::Op(Op::Binary(LShr | AShr)) => (a.0 >> amount?, a.1 >> amount?),
            Recipe::Op(Op::Binary(UDiv)) if a.0 >= 0 && b.0 > 0 => (0, a.1 / b.0),
            Recipe::Op(Op::Binary(And)) if a.0 >= 0 && b.0 >= 0 => (0, a.1.min(b.1)),
            Recipe::Op(Op::Binary(And)) if b.0 >= 0 => (0, b.1),
            Recipe::Op(Op::Binary(Or | Xor)) if a.0 >= 0 && b.0 >= 0 => {
                (0, ((a.1.max(b.1) + 1) as u128).next_power_of_two() as i128 - 1)
            }
            Recipe::Call(Abs) => (0, a.1.max(-a.0)),
            Recipe::Call(UMin | UMax) if a.0 < 0 || b.0 < 0 => return None,
            Recipe::Call(SMin | UMin) => (a.0.min(b.0), a.1.min(b.1)),
            Recipe::Call(SMax | UMax) => (a.0.max(b.0), a.1.max(b.1)),
            _ => return None,
        })
    }

    /// The narrowest lanes, of `least` bits or more, that hold the values of `operands` and are no
    /// narrower than their sources. With that comes the first of `readings` under which they do.
    pub(super) fn narrowest(
        &self,
        operands: &[NodeId],
        least: u32,
        readings: &[Signedness],
    ) -> Option<(u32, Signedness)> {
        let own = self[operands[0]].ty.int_width()?;
        let widths = [8, 16, 32].into_iter().filter(|bits| (least..own).contains(bits));
        widths.flat_map(|bits| readings.iter().map(move |&it| (bits, it))).find(
            |&(bits, reading)| {
                let holds = |it: Magnitude| it.fits(bits, reading) && it.source_bits <= bits;
                operands.iter().all(|&it| holds(self[it].magnitude))
            },
        )
    }

    /// Whether `value & mask` is `value`.
    pub(crate) fn masks_nothing(&self, value: NodeId, mask: NodeId) -> bool {
        let ones = self
            .as_int(mask)
            .and_then(Int::to_u64)
            .filter(|it| it.wrapping_add(1).is_power_of_two());
        ones.is_some_and(|it| self[value].magnitude.fits(it.count_ones(), Unsigned))
    }

    /// An integer comparison, in the narrowest lanes that give the same answer.
    pub(crate) fn compare(&mut self, predicate: IntPredicate, operands: [NodeId; 2]) -> NodeId {
        // Extending the sign keeps the unsigned order too.
        let Some((bits, reading)) = self.narrowest(&operands, 8, &[Signed, Unsigned]) else {
            let narrow = self.equality_with_invariant(predicate, operands);
            return narrow.unwrap_or_else(|| self.op(Op::ICmp(predicate), Type::I1, &operands));
        };
        let predicate =
            if reading == Unsigned { predicate.with_signedness(Unsigned) } else { predicate };
        let operands = operands.map(|it| self.truncate(it, bits));
        self.op(Op::ICmp(predicate), Type::I1, &operands)
    }

    /// `zext(a) == k` as `k fits && a == trunc(k)`, of which the first half is tested before the loop.
    fn equality_with_invariant(
        &mut self,
        predicate: IntPredicate,
        [a, b]: [NodeId; 2],
    ) -> Option<NodeId> {
        let (key, value) = if self[a].is_invariant { (a, b) } else { (b, a) };
        let (extend @ Op::Cast(CastOp::ZExt | CastOp::SExt), &[narrow]) = self.as_op(value)? else {
            return None;
        };
        let bits = self[narrow].ty.int_width().filter(|&it| it >= 8)?;
        if predicate.signedness().is_some() || !self[key].is_invariant || self[value].is_invariant {
            return None;
        }
        let key = self.freeze(key);
        let low = self.truncate(key, bits);
        let restored = self.op(extend, self[key].ty, &[low]);
        let [fits, matches] =
            [[restored, key], [narrow, low]].map(|it| self.op(Op::ICmp(predicate), Type::I1, &it));
        let both = if predicate == IntPredicate::Eq { BinaryOp::And } else { BinaryOp::Or };
        Some(self.binary(both, Flags::empty(), matches, fits))
    }

    /// The low `bits` of an integer node that has at least as many.
    pub(crate) fn truncate(&mut self, id: NodeId, bits: u32) -> NodeId {
        let ty = Type::int(bits);
        if self[id].ty == ty {
            return id;
        } else if let Some(&known) = self.truncations.get(&(id, bits)) {
            return known;
        }
        let narrow = self.narrowed(id, bits);
        let narrow = narrow.unwrap_or_else(|| self.op(Op::Cast(CastOp::Trunc), ty, &[id]));
        self.truncations.insert((id, bits), narrow);
        narrow
    }

    fn narrowed(&mut self, id: NodeId, bits: u32) -> Option<NodeId> {
        use {BinaryOp::*, Intrinsic::*};
        let ty = Type::int(bits);
        if let Some(constant) = self.as_int(id) {
            return Some(self.constant(Constant::int(constant.resize(bits, Unsigned))));
        }
        let (recipe, operands) = (self[id].recipe.clone(), self[id].operands.clone());
        let amount = operands.get(1).and_then(|&it| self.as_int(it)?.to_u64());
        if let Recipe::Op(op @ Op::Cast(CastOp::ZExt | CastOp::SExt)) = recipe {
            let is_wider = self[operands[0]].ty.int_width()? >= bits;
            return Some(if is_wider {
                self.truncate(operands[0], bits)
            } else {
                self.op(op, ty, &operands)
            });
        }
        // Wide sources would each need packing, and an accumulator must stay as it was recognised.
        let is_promoted = self[id].magnitude.source_bits < self[id].ty.int_width()?;
        if !is_promoted || self[id].carried != 0 || ![8, 16, 32].contains(&bits) {
            return None;
        }
        if let Some(saturated) = self.saturated(id, bits) {
            return Some(saturated);
        }
        let (values, width, recipe) = match recipe {
            Recipe::Op(Op::Binary(Add | Sub | Mul | And | Or | Xor)) => (0..2, bits, recipe),
            Recipe::Op(Op::Binary(Shl)) if amount? < bits.into() => (0..2, bits, recipe),
            Recipe::Op(Op::Select) => (1..3, bits, recipe),
            Recipe::Op(Op::Binary(op @ (LShr | AShr | UDiv))) => {
                let readings: &[_] = if op == AShr { &[Unsigned, Signed] } else { &[Unsigned] };
                let (width, reading) = self.narrowest(&operands, bits, readings)?;
                amount.filter(|&it| if op == UDiv { it > 0 } else { it < width.into() })?;
                let op = if op == AShr && reading == Unsigned { LShr } else { op };
                (0..2, width, Recipe::Op(Op::Binary(op)))
            }
            Recipe::Call(SMin | SMax) => {
                (0..2, self.narrowest(&operands, bits, &[Signed])?.0, recipe)
            }
            Recipe::Call(UMin | UMax) => {
                (0..2, self.narrowest(&operands, bits, &[Unsigned, Signed])?.0, recipe)
            }
            Recipe::Call(Abs) => {
                let (width, _) = self.narrowest(&[operands[0], id], bits, &[Signed])?;
                (0..1, width, recipe)
            }
            _ => return None,
        };
        let mut narrow: SmallVec<[NodeId; 3]> = operands;
        for at in values {
            narrow[at] = self.truncate(narrow[at], width);
        }
        let result = self.add(recipe, Type::int(width), Flags::empty(), &narrow);
        Some(if width == bits { result } else { self.op(Op::Cast(CastOp::Trunc), ty, &[result]) })
    }
}
