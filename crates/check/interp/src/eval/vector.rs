//! The intrinsics that move or count the lanes of fixed vectors.

use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Int, Intrinsic};

use super::Operation;
use crate::datum::member_count;
use crate::{Datum, End, Unsupported};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VectorIntrinsic {
    /// Combines the lanes with this minimum or maximum.
    Reduce(Intrinsic),
    Reverse,
    /// With an offset that counts from the end if it is negative.
    Splice,
    SpliceLeft,
    SpliceRight,
    Extract,
    Insert,
    Interleave,
    Deinterleave,
    Step,
    ActiveLaneMask,
    /// `llvm.experimental.cttz.elts`
    FirstActive,
    LastActive,
}

impl Operation<'_> {
    pub(crate) fn on_vectors(
        self,
        which: VectorIntrinsic,
        operands: &[Datum],
    ) -> Result<Datum, End> {
        use VectorIntrinsic::*;
        Ok(match (which, operands) {
            (Reduce(combine), [vector]) => {
                self.reduce(&[vector], |lane, pair| lane.intrinsic(combine, pair))?
            }
            (FirstActive, [mask, is_zero_poison]) => {
                match active_lanes(mask).map(|it| it.first().copied()) {
                    Some(None) if *is_zero_poison == Datum::bool(true) => Datum::Poison,
                    Some(first) => Datum::Bits(Int::new(
                        self.width_of(self.ty)?,
                        first.unwrap_or(mask.members().len()) as u64,
                    )),
                    None => Datum::Poison,
                }
            }
            (LastActive, [vector, mask, otherwise]) => match active_lanes(mask) {
                Some(active) => {
                    active.last().map_or(otherwise, |&last| &vector.members()[last]).clone()
                }
                None => Datum::Poison,
            },
            (Deinterleave, [vector]) => {
                let factor = member_count(self.module, self.ty)? as usize;
                let part = |first| {
                    Datum::Members(
                        vector.members().iter().skip(first).step_by(factor).cloned().collect(),
                    )
                };
                Datum::Members((0..factor).map(part).collect())
            }
            _ => {
                let count = member_count(self.module, self.ty)? as usize;
                let lanes = (0..count).map(|index| self.lane_of(which, operands, index, count));
                Datum::Members(lanes.collect::<Result<_, _>>()?)
            }
        })
    }

    /// Lane `index` of a result that has `count`.
    fn lane_of(
        self,
        which: VectorIntrinsic,
        operands: &[Datum],
        index: usize,
        count: usize,
    ) -> Result<Datum, Unsupported> {
        use VectorIntrinsic::*;
        let at = |vector: &Datum, index: usize| {
            vector.members().get(index).cloned().unwrap_or(Datum::Poison)
        };
        let number = |datum: &Datum| {
            datum.as_int().and_then(Int::to_i64).and_then(|it| i32::try_from(it).ok())
        };
        Ok(match (which, operands) {
            (Reverse, [vector]) => at(vector, count - 1 - index),
            (Splice | SpliceLeft | SpliceRight, [first, second, offset]) => {
                let start = number(offset).and_then(|offset| match which {
                    SpliceRight => count.checked_sub(offset as usize),
                    Splice if offset < 0 => count.checked_add_signed(offset as isize),
                    _ => usize::try_from(offset).ok(),
                });
                match start.map(|start| start + index) {
                    Some(position) if position < count => at(first, position),
                    Some(position) => at(second, position - count),
                    None => Datum::Poison,
                }
            }
            (Extract, [vector, start]) => number(start)
                .map_or(Datum::Poison, |it| at(vector, index.saturating_add(it as usize))),
            (Insert, [vector, part, start]) => {
                let inside = number(start)
                    .and_then(|it| part.members().get(index.checked_sub(it as usize)?));
                inside.cloned().unwrap_or_else(|| at(vector, index))
            }
            (Interleave, [_, ..]) => at(&operands[index % operands.len()], index / operands.len()),
            (Step, []) => Datum::Bits(Int::new(
                self.width_of(self.module.types().scalar(self.ty))?,
                index as u64,
            )),
            (ActiveLaneMask, [Datum::Bits(base), Datum::Bits(end)]) => {
                let left = end.checked_sub(base, Unsigned);
                Datum::bool(
                    left.is_some_and(|left| left.to_u64().is_none_or(|left| (index as u64) < left)),
                )
            }
            (ActiveLaneMask, [_, _]) => Datum::Poison,
            _ => return Err(Unsupported::Intrinsic),
        })
    }
}

/// The indices of the lanes that are not zero, if all are defined.
fn active_lanes(mask: &Datum) -> Option<Vec<usize>> {
    let lanes: Vec<&Int> = mask.members().iter().map(Datum::as_int).collect::<Option<_>>()?;
    Some((0..lanes.len()).filter(|&index| !lanes[index].is_zero()).collect())
}
