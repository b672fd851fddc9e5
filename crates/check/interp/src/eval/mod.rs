//! Operations that only compute: they need no memory and no control flow.

mod cast;
pub(crate) mod float;
pub(crate) mod integer;
mod intrinsic;
mod undef;
mod vector;

use std::cell::Cell;

use gyre_ir::{Flags, Int, Module, Op, Type};
use smallvec::SmallVec;

pub(crate) use cast::bitcast;
pub(crate) use vector::VectorIntrinsic;

use crate::datum::{layout_of, low_word, scalar_width};
use crate::{Datum, End, Unsupported};

/// One instruction or constant expression, apart from its operands' values.
#[derive(Clone, Copy)]
pub(crate) struct Operation<'a> {
    pub(crate) module: &'a Module,
    pub(crate) flags: Flags,
    /// The type of the result.
    pub(crate) ty: Type,
    /// The type of the first operand.
    pub(crate) operand_ty: Type,
    /// Set when the result is only one of several that the language allows, such as a NaN.
    pub(crate) is_nondeterministic: &'a Cell<bool>,
}

impl Operation<'_> {
    /// The result of `op`, which is no `getelementptr`, `freeze`, call or memory access.
    pub(crate) fn compute(self, op: Op, operands: &[&Datum]) -> Result<Datum, End> {
        match (op, operands) {
            (Op::Cast(gyre_ir::CastOp::BitCast), [value]) => {
                Ok(bitcast(self.module, value, self.operand_ty, self.ty)?)
            }
            (Op::Select, [condition, ..]) if !matches!(condition, Datum::Members(_)) => {
                self.scalar(op, operands)
            }
            (Op::ExtractElement, [vector, index]) => {
                Ok(lane_index(vector, index)
                    .map_or(Datum::Poison, |at| vector.members()[at].clone()))
            }
            (Op::InsertElement, [vector, lane, index]) => Ok(match lane_index(vector, index) {
                Some(at) => insert(vector, &[at as u32], lane),
                None => Datum::poison(self.module, self.ty)?,
            }),
            (Op::ShuffleVector, [left, right, mask]) => Ok(shuffle(left, right, mask)),
            (Op::ExtractValue(path), [aggregate]) => {
                let path = self.module.indices(path).iter();
                Ok(path.fold(*aggregate, |outer, &at| &outer.members()[at as usize]).clone())
            }
            (Op::InsertValue(path), [aggregate, member]) => {
                Ok(insert(aggregate, self.module.indices(path), member))
            }
            _ => self.each_lane(operands, |lane, operands| lane.scalar(op, operands)),
        }
    }

    /// Applies `scalar` to each lane of the vector operands. Scalar operands serve every lane.
    pub(crate) fn each_lane(
        self,
        operands: &[&Datum],
        mut scalar: impl FnMut(Self, &[&Datum]) -> Result<Datum, End>,
    ) -> Result<Datum, End> {
        let Some(vector) = operands.iter().find(|it| matches!(it, Datum::Members(_))) else {
            return scalar(self, operands);
        };
        let types = self.module.types();
        let lane =
            Self { ty: types.scalar(self.ty), operand_ty: types.scalar(self.operand_ty), ..self };
        let lanes = (0..vector.members().len()).map(|index| {
            let pick = operands.iter().map(|&it| it.members().get(index).unwrap_or(it));
            scalar(lane, &pick.collect::<SmallVec<[_; 4]>>())
        });
        lanes.collect::<Result<_, _>>().map(Datum::Members)
    }

    fn scalar(self, op: Op, operands: &[&Datum]) -> Result<Datum, End> {
        Ok(match (op, operands) {
            (Op::Binary(op), [left, right]) if !op.is_float() => {
                integer::binary(op, self.flags, left, right)?
            }
            (Op::ICmp(predicate), [left, right]) => integer::compare(
                predicate,
                self.flags,
                self.width_of(self.operand_ty)?,
                left,
                right,
            ),
            (Op::Binary(_) | Op::FCmp(_) | Op::FNeg, _) => {
                self.when_defined(operands, |bits| float::operation(self, op, bits))?
            }
            (Op::Cast(op), [value]) => cast::convert(self, op, value)?,
            (Op::Select, [condition, on_true, on_false]) => {
                let chosen = match condition {
                    Datum::Bits(bit) => {
                        Datum::clone(if bit.is_zero() { on_false } else { on_true })
                    }
                    Datum::Poison => Datum::poison(self.module, self.ty)?,
                    _ => self.either(self.ty, on_true, on_false)?,
                };
                float::apply_flags(self, chosen)
            }
            _ => return Err(Unsupported::Operation(op.keyword()).into()),
        })
    }

    fn width_of(self, ty: Type) -> Result<u32, Unsupported> {
        Ok(scalar_width(layout_of(self.module)?, ty))
    }

    /// Computes a scalar that is poison if an operand is, and else wholly `undef` if any bit of one is.
    fn when_defined(
        self,
        operands: &[&Datum],
        compute: impl FnOnce(&[&Int]) -> Result<Datum, Unsupported>,
    ) -> Result<Datum, Unsupported> {
        match operands.iter().map(|it| it.as_int()).collect::<Option<SmallVec<[_; 4]>>>() {
            Some(bits) => compute(&bits),
            None if operands.contains(&&Datum::Poison) => Ok(Datum::Poison),
            None => Ok(Datum::undef(self.width_of(self.ty)?)),
        }
    }

    /// A value that may be either of two.
    fn either(self, ty: Type, first: &Datum, second: &Datum) -> Result<Datum, Unsupported> {
        if first == second {
            return Ok(first.clone());
        }
        if let Datum::Members(members) = first {
            let merged = (0..).zip(members.iter().zip(second.members())).map(|(index, pair)| {
                let ty = self.module.types().member(ty, index).ok_or(Unsupported::Type)?;
                self.either(ty, pair.0, pair.1)
            });
            return merged.collect::<Result<_, _>>().map(Datum::Members);
        }
        let width = self.width_of(ty)?;
        let both = first.partial(width).zip(second.partial(width));
        Ok(both.map_or(Datum::Poison, |both| Datum::from_bits(ty, undef::either(&both.0, &both.1))))
    }
}

fn lane_index(vector: &Datum, index: &Datum) -> Option<usize> {
    usize::try_from(index.as_int()?.to_u64()?).ok().filter(|&at| at < vector.members().len())
}

fn insert(aggregate: &Datum, path: &[u32], member: &Datum) -> Datum {
    let Some((&at, rest)) = path.split_first() else { return member.clone() };
    let mut members = aggregate.members().to_vec();
    members[at as usize] = insert(&members[at as usize], rest, member);
    Datum::Members(members.into())
}

fn shuffle(left: &Datum, right: &Datum, mask: &Datum) -> Datum {
    let lane = |index: &Datum| {
        let mut lanes = left.members().iter().chain(right.members());
        lanes.nth(low_word(index.as_int()?) as usize).cloned()
    };
    Datum::Members(mask.members().iter().map(|it| lane(it).unwrap_or(Datum::Poison)).collect())
}
