//! Bounds that known bits cannot express, such as those of a remainder or a `!range`.

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{BinaryOp, CastOp, Inst, Int, Intrinsic, MdKind, Op, Value};

use super::{Query, as_intrinsic, int_of};
use crate::ConstantRange;
use crate::constant::min_max_predicate;

impl Query<'_> {
    /// A range that holds the integer `value`, whose lanes have `width` bits.
    #[inline]
    pub(crate) fn range(&mut self, value: Value, width: u32) -> ConstantRange {
        self.some_range(value, width).unwrap_or_else(|| ConstantRange::full(width))
    }

    /// [`Self::range`], or `None` if there is nothing to go by.
    pub(crate) fn some_range(&mut self, value: Value, width: u32) -> Option<ConstantRange> {
        if let Some(constant) = int_of(self.function, value) {
            return Some(ConstantRange::single(constant));
        }
        let stated = self.stated_range(value, width);
        stated.or_else(|| self.descend(value, |it, inst| it.computed_range(inst, width)))
    }

    /// What a `range` attribute or `!range` promises.
    #[inline(always)]
    pub(crate) fn stated_range(&self, value: Value, width: u32) -> Option<ConstantRange> {
        let function = self.function;
        let is_bare = |inst| {
            function.op(inst).call_site().is_none()
                && function.attachment(inst, MdKind::Range).is_none()
        };
        if function.as_inst(value).is_some_and(is_bare) {
            None
        } else {
            self.read_range(value, width)
        }
    }

    #[inline(never)]
    fn read_range(&self, value: Value, width: u32) -> Option<ConstantRange> {
        let range = |start: &Int, end: &Int| {
            (start.width() == width && end.width() == width)
                .then(|| ConstantRange::half_open(start, end))
        };
        if let Some((start, end)) = self.attributes(value).find_map(|set| set.range.as_ref()) {
            return range(start, end);
        }
        let node = self.function.attachment(self.function.as_inst(value)?, MdKind::Range)?;
        let node = self.function.node(node)?;
        let mut pairs =
            node.operands().chunks(2).map(|pair| range(pair[0].as_int()?, pair.get(1)?.as_int()?));
        let first = pairs.next()??;
        pairs.try_fold(first, |all, pair| Some(all.hull(&pair?)))
    }

    #[inline]
    fn computed_range(&mut self, inst: Inst, width: u32) -> Option<ConstantRange> {
        match (self.function.op(inst), self.function.operands(inst)) {
            (Op::Binary(op), &[left, right]) => {
                use BinaryOp::*;
                let right = ConstantRange::single(int_of(self.function, right)?);
                let left = match op {
                    Add | UDiv | SDiv | LShr | AShr => self.range(left, width),
                    And | Or | URem | SRem => ConstantRange::full(width),
                    _ => return None,
                };
                left.binary(op, self.function.flags(inst), &right)
            }
            (Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)), &[source]) => {
                let signedness = if op == CastOp::SExt { Signed } else { Unsigned };
                Some(self.range(source, self.width(source)?).extend(width, signedness))
            }
            (Op::Select, [_, inputs @ ..]) | (Op::Phi, inputs) => {
                let (&first, rest) = inputs.split_first()?;
                rest.iter().try_fold(self.some_range(first, width)?, |all, &input| {
                    if all.is_full() {
                        return None;
                    }
                    Some(all.hull(&self.some_range(input, width)?))
                })
            }
            (Op::Call(_), _) => self.intrinsic_range(inst, width),
            _ => None,
        }
    }

    fn intrinsic_range(&mut self, inst: Inst, width: u32) -> Option<ConstantRange> {
        use Intrinsic::*;
        match as_intrinsic(self.function, inst.value())? {
            (CtPop | Ctlz | Cttz, _) => {
                Some(ConstantRange::new(Int::zero(width), Int::new(width, width.into())))
            }
            (SCmp | UCmp, _) => Some(ConstantRange::new(Int::all_ones(width), Int::one(width))),
            (Abs, _) => Some(ConstantRange::new(Int::zero(width), Int::min_value(width, Signed))),
            (intrinsic, &[left, right]) => {
                let predicate = min_max_predicate(intrinsic)?;
                self.range(left, width).extremum(predicate, &self.range(right, width))
            }
            _ => None,
        }
    }
}
