//! The types and operations that work lane by lane. `slp-vectorizer` and `loop-nest` share this.

use gyre_ir::{BinaryOp, Constant, ConstantKind, Flags, FloatKind, Function, Int, Intrinsic, Type};
use gyre_target::Operation;
use smallvec::{SmallVec, smallvec};

use crate::machine::Price;

/// Whether a vector can have lanes of this type.
pub fn is_lane_type(ty: Type) -> bool {
    ty.is_int() || ty.is_float() || ty.is_pointer()
}

/// The bytes of a lane of this type, if a vector of them lies in memory as an array does.
pub fn dense_size(function: &Function, ty: Type) -> Option<u64> {
    let layout = function.module().layout().filter(|_| is_lane_type(ty))?;
    layout.alloc_size(ty).filter(|size| layout.size_in_bits(ty) == Some(8 * size))
}

/// [`dense_size`], if it is one that vector units have.
pub fn element_size(function: &Function, ty: Type) -> Option<u64> {
    dense_size(function, ty).filter(|size| matches!(size, 1 | 2 | 4 | 8))
}

/// The price of an intrinsic that has a vector form, which does the same in each lane.
pub fn classify(intrinsic: Intrinsic) -> Option<Price> {
    use Intrinsic::*;
    Some(match intrinsic {
        Abs | SMax | SMin | UMax | UMin => Price::Of(Operation::MinMax, 1),
        SCmp | UCmp | IsFpClass => Price::Of(Operation::Compare, 3),
        SAddWithOverflow | UAddWithOverflow | SSubWithOverflow | USubWithOverflow => {
            Price::Of(Operation::Compare, 2)
        }
        SMulWithOverflow | UMulWithOverflow => Price::Of(Operation::Multiply, 3),
        SAddSat | UAddSat | SSubSat | USubSat => Price::Of(Operation::Saturate, 1),
        BitReverse | CtPop | Ctlz | Cttz => Price::Of(Operation::BitCount, 1),
        BSwap => Price::Of(Operation::Shuffle, 1),
        FShl | FShr | SShlSat | UShlSat => Price::Of(Operation::VariableShift, 2),
        FAbs => Price::Of(Operation::Add, 1),
        CopySign => Price::Of(Operation::Add, 3),
        Sqrt => Price::Of(Operation::FloatDivide, 1),
        Fma => Price::Of(Operation::Fused, 1),
        FMulAdd => Price::Of(Operation::MultiplyAdd, 1),
        Floor | Ceil | Trunc | Rint | NearbyInt | RoundEven => Price::Of(Operation::Round, 1),
        Round => Price::Of(Operation::Round, 2),
        MinNum | MaxNum => Price::Of(Operation::Float, 3),
        Minimum | Maximum => Price::Of(Operation::Float, 6),
        Sin | Cos | Pow | Exp | Exp2 | Log | Log2 | Log10 | FpToSiSat | FpToUiSat => Price::Call,
        _ => return None,
    })
}

/// Whether this argument of a [classified](classify) intrinsic stays a scalar in its vector form.
pub fn is_scalar_argument(intrinsic: Intrinsic, index: usize) -> bool {
    use Intrinsic::*;
    index == 1 && matches!(intrinsic, Abs | Ctlz | Cttz | IsFpClass)
}

/// The types in the name of a [classified](classify) intrinsic, given those of its result and first argument.
pub fn overloads(intrinsic: Intrinsic, result: Type, first: Type) -> SmallVec<[Type; 2]> {
    use Intrinsic::*;
    match intrinsic {
        SCmp | UCmp | FpToSiSat | FpToUiSat => smallvec![result, first],
        _ => smallvec![first],
    }
}

/// An associative and commutative operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// A sum, a product or a bitwise operation.
    Binary(BinaryOp),
    /// A minimum or a maximum.
    Extremum(Intrinsic),
}

impl Combine {
    /// The value that changes nothing. An extremum needs none, since its start may be repeated.
    pub fn identity(self, ty: Type, flags: Flags) -> Option<Constant> {
        let Self::Binary(op) = self else { return None };
        let float = |single: f32| {
            let bits = match ty.float_kind()? {
                FloatKind::Float => Int::new(32, single.to_bits().into()),
                FloatKind::Double => Int::new(64, f64::from(single).to_bits()),
                _ => return None,
            };
            Some(Constant { ty, kind: ConstantKind::Float(bits) })
        };
        match op {
            BinaryOp::FAdd => float(if flags.contains(Flags::NSZ) { 0.0 } else { -0.0 }),
            BinaryOp::FMul => float(1.0),
            BinaryOp::Mul => Some(Constant::int(Int::one(ty.int_width()?))),
            BinaryOp::And => Some(Constant::int(Int::all_ones(ty.int_width()?))),
            _ => Some(Constant::zero(ty)),
        }
    }
}
