//! The types with which each known intrinsic can be called.

use gyre_ir::Intrinsic::{self, *};
use gyre_ir::{FloatKind, FunctionType, Inst, Op, Type, Value};

use crate::Problem;
use crate::error::{Check, require};
use crate::walk::Checker;

impl Checker<'_> {
    pub(crate) fn intrinsic(
        &self,
        inst: Inst,
        intrinsic: Intrinsic,
        ty: &FunctionType,
        arguments: &[Value],
    ) -> Check {
        let Some(name) = intrinsic.stem() else { return Ok(()) };
        let is_call = matches!(self.function.op(inst), Op::Call(_));
        require(is_call || intrinsic == DoNothing, Problem::IntrinsicInvoked(name))?;
        let (result, params) = (ty.result, ty.params.as_slice());
        let fits = match intrinsic {
            Deoptimize => params.is_empty(),
            _ if result == Type::VOID => fits_statement(intrinsic, params),
            _ => self.fits_function(intrinsic, result, params),
        };
        require(
            fits && ty.variadic == matches!(intrinsic, Deoptimize | Guard),
            Problem::IntrinsicType(name),
        )?;
        let first_option = match intrinsic {
            Abs | Ctlz | Cttz | IsFpClass | ObjectSize => 1,
            MemCpy | MemMove | MemSet => arguments.len() - 1,
            UbsanTrap => 0,
            _ => return Ok(()),
        };
        let are_constant =
            arguments[first_option..].iter().all(|&it| self.function.as_int(it).is_some());
        require(are_constant, Problem::IntrinsicOption(name))
    }

    /// The intrinsics that have a result.
    fn fits_function(&self, intrinsic: Intrinsic, result: Type, params: &[Type]) -> bool {
        let is_uniform = |count| params.len() == count && params.iter().all(|&it| it == result);
        let ints = |count| self.has_ints(result) && is_uniform(count);
        let floats = |count| self.has_floats(result) && is_uniform(count);
        let ints_like = |ty, shape| self.has_ints(ty) && self.lanes(ty) == self.lanes(shape);
        let is_lane = |vector| self.types.is_vector(vector) && self.types.scalar(vector) == result;
        let width = self.types.scalar(result).int_width().unwrap_or(0);
        match (intrinsic, params) {
            (Abs | Ctlz | Cttz, &[value, Type::I1]) => value == result && self.has_ints(value),
            (BitReverse | CtPop | Ctlz | Cttz, _) => ints(1),
            (BSwap, _) => ints(1) && width.is_multiple_of(16),
            (SMax | SMin | UMax | UMin | Expect, _)
            | (SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat, _) => ints(2),
            (FShl | FShr, _) => ints(3),
            (SCmp | UCmp, &[left, right]) => left == right && ints_like(left, result) && width >= 2,
            (SAddWithOverflow | SSubWithOverflow | SMulWithOverflow, &[left, right])
            | (UAddWithOverflow | USubWithOverflow | UMulWithOverflow, &[left, right]) => {
                let is_pair =
                    |[value, flag]: [Type; 2]| value == left && self.is_mask_of(flag, left);
                left == right && self.has_ints(left) && self.as_pair(result).is_some_and(is_pair)
            }
            (FAbs | Sqrt | Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven, _)
            | (Sin | Cos | Exp | Exp2 | Log | Log2 | Log10, _) => floats(1),
            (CopySign | MinNum | MaxNum | Minimum | Maximum | Pow, _) => floats(2),
            (Fma | FMulAdd, _) => floats(3),
            (PowI, &[base, power]) => {
                base == result && self.has_floats(base) && self.has_ints(power)
            }
            (FpToSiSat | FpToUiSat, &[value]) => self.has_floats(value) && ints_like(result, value),
            (IsFpClass, &[value, Type::I32]) => {
                self.has_floats(value) && self.is_mask_of(result, value)
            }
            (ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor, &[vector])
            | (ReduceSMax | ReduceSMin | ReduceUMax | ReduceUMin, &[vector]) => {
                result.is_int() && is_lane(vector)
            }
            (ReduceFAdd | ReduceFMul, &[start, vector]) => {
                start == result && result.is_float() && is_lane(vector)
            }
            (ExpectWithProbability, &[value, expected, odds]) => {
                [value, expected] == [result; 2]
                    && self.has_ints(result)
                    && odds == Type::float(FloatKind::Double)
            }
            (PtrMask, &[pointer, mask]) => {
                pointer == result && self.has_pointers(result) && ints_like(mask, result)
            }
            (VScale, []) => result.is_int(),
            (ObjectSize, [pointer, flags @ ..]) => {
                let are_flags =
                    (1..=3).contains(&flags.len()) && flags.iter().all(|&it| it == Type::I1);
                result.is_int() && pointer.is_pointer() && are_flags
            }
            (WidenableCondition, []) => result == Type::I1,
            (StackSave, []) => result.is_pointer(),
            _ => false,
        }
    }
}

/// The intrinsics that return `void`.
fn fits_statement(intrinsic: Intrinsic, params: &[Type]) -> bool {
    match (intrinsic, params) {
        (DoNothing | SideEffect | Trap, [])
        | (Assume | Guard, [Type::I1])
        | (UbsanTrap, [Type::I8])
        | (NoAliasScopeDecl, [Type::METADATA])
        | (PseudoProbe, [Type::I64, Type::I64, Type::I32, Type::I64]) => true,
        (StackRestore | VaStart | VaEnd, [pointer])
        | (LifetimeStart | LifetimeEnd, [pointer] | [Type::I64, pointer]) => pointer.is_pointer(),
        (VaCopy, [to, from]) => to.is_pointer() && from.is_pointer(),
        (
            MemCpy | MemMove | MemSet,
            [to, from, len, Type::I1] | [to, from, len, Type::I32, Type::I1],
        ) => {
            let is_source = if intrinsic == MemSet { *from == Type::I8 } else { from.is_pointer() };
            to.is_pointer() && is_source && len.is_int()
        }
        _ => false,
    }
}
