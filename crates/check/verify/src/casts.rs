//! Which types each conversion connects.

use gyre_ir::{CastOp, Compound, FloatKind, Type};

use crate::walk::Checker;

impl Checker<'_> {
    pub(crate) fn can_cast(&self, op: CastOp, from: Type, to: Type) -> bool {
        let (source, target) = (self.types.scalar(from), self.types.scalar(to));
        let ints = source.int_width().zip(target.int_width());
        let floats = || {
            source.float_kind().map(FloatKind::width).zip(target.float_kind().map(FloatKind::width))
        };
        let fits = match op {
            CastOp::BitCast => return self.can_bitcast(from, to),
            CastOp::Trunc => ints.is_some_and(|(source, target)| source > target),
            CastOp::ZExt | CastOp::SExt => ints.is_some_and(|(source, target)| source < target),
            CastOp::FpTrunc => floats().is_some_and(|(source, target)| source > target),
            CastOp::FpExt => floats().is_some_and(|(source, target)| source < target),
            CastOp::FpToUi | CastOp::FpToSi => source.is_float() && target.is_int(),
            CastOp::UiToFp | CastOp::SiToFp => source.is_int() && target.is_float(),
            CastOp::PtrToInt => source.is_pointer() && target.is_int(),
            CastOp::PtrToAddr => {
                source.address_space().zip(target.int_width()).is_some_and(|(space, width)| {
                    self.function.module().layout().is_none_or(|it| it.index_width(space) == width)
                })
            }
            CastOp::IntToPtr => source.is_int() && target.is_pointer(),
            CastOp::AddrSpaceCast => source.is_pointer() && target.is_pointer() && source != target,
        };
        fits && self.lanes(from) == self.lanes(to)
    }

    fn can_bitcast(&self, from: Type, to: Type) -> bool {
        let lanes = |ty| self.lanes(ty).unwrap_or((1, false));
        if self.has_pointers(from) || self.has_pointers(to) {
            return self.types.scalar(from) == self.types.scalar(to) && lanes(from) == lanes(to);
        }
        let size =
            |ty| Some((u64::from(self.lane_bits(ty)?) * u64::from(lanes(ty).0), lanes(ty).1));
        size(from).is_some() && size(from) == size(to)
    }

    /// The bits in each lane of a type that is no pointer or aggregate. An opaque one has none.
    fn lane_bits(&self, ty: Type) -> Option<u32> {
        match self.types.scalar(ty) {
            Type::X86_AMX => Some(8192),
            Type::TOKEN => Some(0),
            lane if matches!(self.types.compound(lane), Some(Compound::Target { .. })) => Some(0),
            lane => lane.int_width().or(lane.float_kind().map(FloatKind::width)),
        }
    }
}
