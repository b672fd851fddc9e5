//! Operations on constants.

mod aggregate;
mod cast;
mod float;
mod int;
mod load;
mod pointer;

use gyre_conditions::checked_op;
use gyre_ir::{
    Attribute, BinaryOp, CastOp, Constant, ConstantExpr, ConstantKind, Flags, Function, Inst,
    Intrinsic, Module, Op, Type,
};
use smallvec::SmallVec;

pub use aggregate::splat;
pub(crate) use aggregate::{splat_int, uniform_lane};
pub use int::min_max_predicate;
pub(crate) use pointer::compare_offsets;

use float::FloatMode;

/// Computes instructions whose operands are all constants.
///
/// ```
/// use gyre_fold::Folder;
/// use gyre_ir::*;
///
/// let module = Module::default();
/// let hundred = Constant::int(Int::new(8, 100));
/// let sum = |flags| Folder::new(&module).fold(Op::Binary(BinaryOp::Add), flags, Type::I8, &[&hundred; 2]);
/// assert_eq!(sum(Flags::NUW), Some(Constant::int(Int::new(8, 200))));
/// assert_eq!(sum(Flags::NSW), Some(Constant::poison(Type::I8)));
/// ```
#[derive(Clone, Copy)]
pub struct Folder<'m> {
    module: &'m Module,
    floats: FloatMode,
    null_is_valid: bool,
    /// Whether memory that is `undef` may be read as zero, which is right only if the load is replaced.
    may_choose: bool,
}

impl<'m> Folder<'m> {
    /// Folds as in a function without attributes. For an instruction, use [`Self::for_function`].
    pub fn new(module: &'m Module) -> Self {
        Self { module, floats: FloatMode::Ieee, null_is_valid: false, may_choose: true }
    }

    /// Folds under the function's floating-point mode and its view of `null`.
    pub fn for_function(function: &Function<'m>) -> Self {
        let attributes = function.attributes();
        Self {
            module: function.module(),
            floats: FloatMode::of(attributes),
            null_is_valid: attributes.has(Attribute::NullPointerIsValid),
            may_choose: true,
        }
    }

    /// The only result that `inst` can have on these operands, for an analysis that leaves it in place.
    ///
    /// Unlike [`Self::fold`], this makes no choice that the program leaves open: of a rounding under
    /// fast math, or of a value for `freeze` or `undef`.
    pub fn evaluate(
        function: &Function<'m>,
        inst: Inst,
        operands: &[&Constant],
    ) -> Option<Constant> {
        if !crate::is_deterministic(function, inst)
            || operands.iter().any(|it| has_undefined_part(it))
        {
            return None;
        }
        let folder = Self { may_choose: false, ..Self::for_function(function) };
        folder.fold(function.op(inst), function.flags(inst), function.ty(inst.value()), operands)
    }

    /// The result, of type `ty`, of an instruction with these operands. A call's first is its callee.
    ///
    /// A broken flag gives poison, and an `undef` operand may be given a value. The answer is
    /// `None` for undefined behaviour, such as a division by zero, and where the result is up to
    /// the target or the linker, such as the bits of a new NaN.
    pub fn fold(self, op: Op, flags: Flags, ty: Type, operands: &[&Constant]) -> Option<Constant> {
        if !operands.iter().any(|operand| integer_expression(operand).is_some()) {
            return self.compute(op, flags, ty, operands);
        }
        let evaluate = |&operand: &&Constant| {
            let value = integer_expression(operand).and_then(|expr| {
                let operands: SmallVec<[_; 3]> = expr.operands.iter().collect();
                self.fold(expr.op, expr.flags, operand.ty, &operands)
            });
            value.unwrap_or_else(|| operand.clone())
        };
        let values: SmallVec<[Constant; 3]> = operands.iter().map(evaluate).collect();
        self.compute(op, flags, ty, &values.iter().collect::<SmallVec<[_; 3]>>())
    }

    fn compute(self, op: Op, flags: Flags, ty: Type, operands: &[&Constant]) -> Option<Constant> {
        match (op, operands) {
            (Op::Select, &[condition, if_true, if_false]) if condition.ty == Type::I1 => {
                select(condition, if_true, if_false)
            }
            (Op::Cast(CastOp::BitCast), &[value]) => self.bitcast(value, ty),
            (Op::GetElementPtr(source), [base, indices @ ..]) => {
                self.gep(source, flags, ty, base, indices)
            }
            (Op::Load(access), &[address]) if access.is_unordered() => self.load(ty, address),
            (Op::Freeze, &[value]) if crate::facts::is_defined(value) => Some(value.clone()),
            (Op::ExtractElement, &[vector, index]) => self.extract_element(ty, vector, index),
            (Op::InsertElement, &[vector, lane, index]) => self.insert_element(vector, lane, index),
            (Op::ShuffleVector, &[left, right, mask]) => self.shuffle(ty, left, right, mask),
            (Op::ExtractValue(path), &[whole]) => self.extract(whole, self.module.indices(path)),
            (Op::InsertValue(path), &[whole, member]) => {
                self.insert(whole, member, self.module.indices(path))
            }
            (Op::Call(site), [callee, arguments @ ..]) => {
                let ConstantKind::Global(callee) = callee.kind else { return None };
                let intrinsic = self.module.global(callee).intrinsic()?;
                let has_bundles = !self.module.call_site(site).bundles.is_empty();
                if has_bundles { None } else { self.intrinsic(intrinsic, flags, ty, arguments) }
            }
            (Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_), _)
            | (Op::Select | Op::Freeze, _) => {
                self.by_lane(ty, operands, |ty, lanes| self.scalar(op, flags, ty, lanes))
            }
            _ => None,
        }
    }

    /// The result of a pure intrinsic. `llvm.expect` is never folded, since it carries a hint.
    pub fn intrinsic(
        self,
        intrinsic: Intrinsic,
        flags: Flags,
        ty: Type,
        arguments: &[&Constant],
    ) -> Option<Constant> {
        if let Some((op, signedness)) = checked_op(intrinsic) {
            let &[left, right] = arguments else { return None };
            return int::with_overflow(op, signedness, ty, left, right);
        }
        if let (Some(step), &[vector]) = (int::reduction_step(intrinsic), arguments) {
            return self.reduce(vector, step);
        }
        let is_float = float::is_foldable(intrinsic);
        if !is_float && !int::is_foldable(intrinsic) {
            return None;
        }
        self.by_lane(ty, arguments, |ty, lanes| {
            strictly(ty, lanes, |lanes| match is_float {
                true => float::intrinsic(self.floats, intrinsic, flags, ty, lanes),
                false => int::intrinsic(intrinsic, ty, lanes),
            })
        })
    }

    /// Whether floats behave as IEEE 754 has it by default, with no state to observe.
    pub fn has_default_floats(self) -> bool {
        self.floats == FloatMode::Ieee
    }

    fn scalar(self, op: Op, flags: Flags, ty: Type, operands: &[&Constant]) -> Option<Constant> {
        match (op, operands) {
            (Op::Select, &[condition, if_true, if_false]) => select(condition, if_true, if_false),
            (Op::Freeze, &[value]) if value.is_undefined() => {
                (ty.is_int() || ty.is_float() || ty.is_pointer()).then(|| Constant::zero(ty))
            }
            (Op::Freeze, &[value]) => crate::facts::is_defined(value).then(|| value.clone()),
            (Op::Binary(op), &[_, divisor])
                if op.is_division() && divisor.as_int().is_none_or(|it| it.is_zero()) =>
            {
                None
            }
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor), _)
            | (Op::Cast(CastOp::Trunc), _)
                if operands.iter().any(|it| it.is_undefined()) && !has_poison(operands) =>
            {
                Some(Constant::undef(ty))
            }
            _ => strictly(ty, operands, |operands| self.defined(op, flags, ty, operands)),
        }
    }

    fn defined(self, op: Op, flags: Flags, ty: Type, operands: &[&Constant]) -> Option<Constant> {
        match (op, operands) {
            (Op::Binary(op), &[left, right]) if !op.is_float() => {
                int::binary(op, flags, left.as_int()?, right.as_int()?)
            }
            (Op::ICmp(predicate), &[left, right]) => match (left.as_int(), right.as_int()) {
                (Some(left), Some(right)) => Some(int::compare(predicate, flags, left, right)),
                _ => self.compare_pointers(predicate, left, right).map(Constant::bool),
            },
            (Op::Cast(op), &[value]) => self.cast(op, flags, ty, value),
            _ => float::operation(self.floats, op, flags, operands),
        }
    }
}

fn select(condition: &Constant, if_true: &Constant, if_false: &Constant) -> Option<Constant> {
    Some(match &condition.kind {
        ConstantKind::Poison => Constant::poison(if_true.ty),
        ConstantKind::Undef => if_false.clone(),
        ConstantKind::Int(value) => if value.is_zero() { if_false } else { if_true }.clone(),
        _ => return None,
    })
}

/// An expression that may hide a plain number, as `ptrtoint` of `inttoptr` does.
fn integer_expression(constant: &Constant) -> Option<&ConstantExpr> {
    match &constant.kind {
        ConstantKind::Expr(expr) if constant.ty.is_int() => Some(expr),
        _ => None,
    }
}

fn has_undefined_part(constant: &Constant) -> bool {
    match &constant.kind {
        ConstantKind::Splat(lane) => has_undefined_part(lane),
        ConstantKind::Aggregate(parts) => parts.iter().any(has_undefined_part),
        ConstantKind::Expr(expr) => expr.operands.iter().any(has_undefined_part),
        _ => constant.is_undefined(),
    }
}

fn has_poison(operands: &[&Constant]) -> bool {
    operands.iter().any(|operand| operand.kind == ConstantKind::Poison)
}

/// Runs an operation that passes poison on. Each `undef` is taken to be zero.
fn strictly(
    ty: Type,
    operands: &[&Constant],
    compute: impl FnOnce(&[&Constant]) -> Option<Constant>,
) -> Option<Constant> {
    if !operands.iter().any(|operand| operand.is_undefined()) {
        return compute(operands);
    }
    if has_poison(operands) {
        return Some(Constant::poison(ty));
    }
    let choose =
        |&it: &&Constant| if it.is_undefined() { Constant::zero(it.ty) } else { it.clone() };
    let chosen: SmallVec<[Constant; 3]> = operands.iter().map(choose).collect();
    compute(&chosen.iter().collect::<SmallVec<[_; 3]>>())
}
