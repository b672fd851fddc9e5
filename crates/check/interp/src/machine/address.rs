//! Address arithmetic, and what a run learns about where its objects lie.

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{Flags, Int, Op, Type};

use super::Machine;
use crate::datum::{low_word, scalar_width};
use crate::eval::Operation;
use crate::{Datum, Pointer, Unsupported};

impl Machine<'_> {
    /// One lane of a `getelementptr`.
    pub(super) fn element(
        &self,
        lane: Operation,
        source: Type,
        operands: &[&Datum],
    ) -> Result<Datum, Unsupported> {
        if operands.contains(&&Datum::Poison) {
            return Ok(Datum::Poison);
        }
        let (flags, width) = (lane.flags, scalar_width(self.layout, lane.ty));
        let indices = operands[1..].iter().map(|index| index.as_int());
        let (Some(base), true) = (operands[0].as_pointer(), indices.clone().all(|it| it.is_some()))
        else {
            // Some choice of the open bits breaks any promise.
            return Ok(if flags.is_empty() { Datum::undef(width) } else { Datum::Poison });
        };
        let index_width =
            self.layout.index_width(lane.ty.address_space().ok_or(Unsupported::Type)?);
        let start = Int::new(index_width.min(64), base.address);
        let mut sum = Sum { flags, total: Int::zero(start.width()), address: start.clone() };
        let mut ty = None;
        for index in indices.flatten() {
            let (next, count, size) = self.step_into(ty, source, index)?;
            ty = Some(next);
            let is_kept = sum.add(&count, size).is_some()
                && (!flags.contains(Flags::INBOUNDS)
                    || index.is_zero()
                    || self.is_in_bounds(base, &sum.total));
            if !is_kept {
                return Ok(Datum::Poison);
            }
        }
        let address = base.address - low_word(&start) + low_word(&sum.address);
        Ok(Datum::Pointer(Pointer { address, ..base }))
    }

    /// What `index` selects in `outer`: its type, and its offset as a count times a size.
    fn step_into(
        &self,
        outer: Option<Type>,
        source: Type,
        index: &Int,
    ) -> Result<(Type, Int, u64), Unsupported> {
        let at = low_word(index);
        let ty = outer.map_or(Some(source), |outer| self.module.types().member(outer, at));
        let ty = ty.ok_or(Unsupported::Type)?;
        match outer.and_then(|outer| self.layout.field_offsets(outer)) {
            Some(offsets) => Ok((ty, Int::one(64), offsets[at as usize])),
            None => Ok((ty, index.clone(), self.layout.alloc_size(ty).ok_or(Unsupported::Type)?)),
        }
    }

    /// Whether `base` and the address `offset` bytes further are both in, or just past, its object.
    fn is_in_bounds(&self, base: Pointer, offset: &Int) -> bool {
        let offset = low_word(&offset.resize(64, Signed));
        let Some(id) = self.world.target(base) else {
            // Memory that the run knows nothing of may still be allocated, but not at null.
            return base.address != 0 || offset == 0 || self.allows_null();
        };
        let object = self.world.object(id);
        [base, base.plus(offset)]
            .iter()
            .all(|it| it.address.wrapping_sub(object.base) <= object.size)
    }

    fn allows_null(&self) -> bool {
        let (function, inst) = self.position();
        let ty = self.module.types().scalar(function.ty(inst.value()));
        function.has(gyre_ir::Attribute::NullPointerIsValid) || ty.is_pointer() && ty != Type::PTR
    }

    /// The address of `pointer` becomes a number.
    pub(super) fn expose_address(&self, pointer: Pointer) {
        if self.world.is_allocated(pointer) {
            self.exposes_address.set(true);
        }
    }

    /// Ordering pointers into two objects shows where those lie.
    pub(super) fn note_comparison(&self, op: Op, left: Pointer, right: Pointer) {
        if left.object != right.object
            && matches!(op, Op::ICmp(it) if it.signedness().is_some())
            && (self.world.is_allocated(left) || self.world.is_allocated(right))
        {
            self.orders_objects.set(true);
        }
    }
}

/// The offsets of a `getelementptr` so far, and the address that they lead to.
struct Sum {
    flags: Flags,
    total: Int,
    address: Int,
}

impl Sum {
    /// Adds `count * size`. `None` if that breaks `nusw` or `nuw`.
    fn add(&mut self, count: &Int, size: u64) -> Option<()> {
        let width = self.total.width();
        let (index, size) = (count.resize(width, Signed), Int::new(width, size));
        let offset = index.mul(&size);
        let address = self.address.add(&offset);
        for (flag, signedness) in [(Flags::NUSW, Signed), (Flags::NUW, Unsigned)] {
            if self.flags.contains(flag) {
                self.total.checked_add(&index.checked_mul(&size, signedness)?, signedness)?;
                let is_whole =
                    count.width() <= width || index.resize(count.width(), signedness) == *count;
                let goes_down = signedness == Signed && offset.is_negative();
                if !is_whole || address.compare(&self.address, Unsigned).is_lt() != goes_down {
                    return None;
                }
            }
        }
        (self.total, self.address) = (self.total.add(&offset), address);
        Some(())
    }
}
