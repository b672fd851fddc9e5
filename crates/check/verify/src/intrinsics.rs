//! The types with which each known intrinsic can be called.

use gyre_ir::Intrinsic::{self, *};
use gyre_ir::{ConstantKind, FloatKind, FunctionType, Inst, Op, Type, Value};

use crate::Problem;
use crate::error::{Check, require};
use crate::walk::Checker;

impl Checker<'_> {
    pub(crate) fn intrinsic(
        &self,
        inst: Inst,
        intrinsic: Intrinsic,
        name: &'static str,
        ty: &FunctionType,
        arguments: &[Value],
    ) -> Check {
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
        self.intrinsic_arguments(inst, intrinsic, name, arguments)
    }

    /// The rules beyond types, which `arguments` are known to have.
    fn intrinsic_arguments(
        &self,
        inst: Inst,
        intrinsic: Intrinsic,
        name: &'static str,
        arguments: &[Value],
    ) -> Check {
        /// One bit for each of the ten classes of floating-point values.
        const ALL_CLASSES: u64 = 0x3FF;
        let function = self.function;
        let are_ints = |options: &[Value]| options.iter().all(|&it| function.as_int(it).is_some());
        let kind = |value| function.as_constant(value).map(|constant| &constant.kind);
        let are_options_valid = match (intrinsic, arguments) {
            (Abs | Ctlz | Cttz | ObjectSize, [_, options @ ..]) => are_ints(options),
            (MemCpy | MemMove | MemSet | UbsanTrap, &[.., option]) => are_ints(&[option]),
            (IsFpClass, &[_, mask]) => {
                function.as_int(mask).and_then(|it| it.to_u64()).is_some_and(|it| it <= ALL_CLASSES)
            }
            (ExpectWithProbability, &[.., odds]) => kind(odds).is_some(),
            (LifetimeStart | LifetimeEnd, &[pointer]) => {
                let op = function.as_inst(pointer).map(|it| function.op(it));
                let is_slot = matches!(op, Some(Op::Alloca { .. }))
                    || matches!(kind(pointer), Some(ConstantKind::Poison));
                return require(is_slot, Problem::LifetimeOperand(name));
            }
            (Deoptimize | Guard, _) => {
                let bundles = &function.as_call(inst).expect("it is a call").site.bundles;
                let states =
                    bundles.iter().filter(|it| function.module().symbol_text(it.tag) == b"deopt");
                return require(states.count() == 1, Problem::DeoptBundle(name));
            }
            _ => true,
        };
        require(are_options_valid, Problem::IntrinsicOption(name))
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
            (ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum, &[vector]) => {
                result.is_float() && is_lane(vector)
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
                let space = self.types.scalar(result).address_space();
                let index_width = self.function.module().layout().zip(space);
                let index_width = index_width.map(|(layout, space)| layout.index_width(space));
                let is_index =
                    index_width.is_none_or(|it| self.types.scalar(mask) == Type::int(it));
                pointer == result && space.is_some() && ints_like(mask, result) && is_index
            }
            (VScale, []) => self.has_ints(result),
            (ObjectSize, [pointer, flags @ ..]) => {
                let are_flags =
                    (1..=3).contains(&flags.len()) && flags.iter().all(|&it| it == Type::I1);
                result.is_int() && pointer.is_pointer() && are_flags
            }
            (WidenableCondition, []) => result == Type::I1,
            (StackSave, []) => result.is_pointer(),
            (IsConstant, [_]) => result == Type::I1,
            // There is no wildcard, so that a new intrinsic does not compile without its rule.
            (Abs | SCmp | UCmp | PowI | FpToSiSat | FpToUiSat | IsFpClass | IsConstant, _)
            | (SAddWithOverflow | SSubWithOverflow | SMulWithOverflow, _)
            | (UAddWithOverflow | USubWithOverflow | UMulWithOverflow, _)
            | (ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor | ReduceFAdd, _)
            | (ReduceFMul | ReduceSMax | ReduceSMin | ReduceUMax | ReduceUMin, _)
            | (ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum, _)
            | (ExpectWithProbability | PtrMask | VScale | ObjectSize | WidenableCondition, _)
            | (StackSave | StackRestore | VaStart | VaEnd | VaCopy | LifetimeStart, _)
            | (LifetimeEnd | MemCpy | MemMove | MemSet | Assume | Guard | Deoptimize, _)
            | (DoNothing | SideEffect | Trap | UbsanTrap | NoAliasScopeDecl | PseudoProbe, _)
            | (Unknown, _) => false,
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
        (VaCopy, [to, from]) => to.is_pointer() && from == to,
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
