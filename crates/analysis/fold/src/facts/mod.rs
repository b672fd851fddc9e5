//! What a value can be, judged by how it is computed.
//!
//! A fact holds wherever the value is available, for each value that `undef` may take, and *unless
//! the value is poison*. For a vector it holds in every lane. Branches and `llvm.assume` are not
//! consulted.

mod bits;
mod determinism;
mod non_zero;
mod poison;
mod ranges;

use gyre_ir::{
    AttributeSet, BinaryOp, Def, Flags, Function, Inst, Int, Intrinsic, Op, Signedness, Value,
};

pub use determinism::is_deterministic;
pub(crate) use poison::{Undefined, is_defined};

use crate::constant::splat_int;
use crate::{ConstantRange, KnownBits};

/// How many definitions deep a query looks.
const MAX_DEPTH: u32 = 6;
/// How many definitions a query looks at in all.
const MAX_STEPS: u32 = 48;

/// The known bits of an integer or pointer. `None` for another type or an unknown layout.
pub fn known_bits(function: &Function<'_>, value: Value) -> Option<KnownBits> {
    let mut query = Query::new(function, Phis::Followed);
    Some(query.bits(value, query.width(value)?))
}

/// A range that holds an integer. `None` for another type.
pub fn known_range(function: &Function<'_>, value: Value) -> Option<ConstantRange> {
    let width = function.types().scalar(function.ty(value)).int_width()?;
    let range = Query::new(function, Phis::Followed).range(value, width);
    // The bits of a load come from its stated range.
    if matches!(function.as_op(value), Some((Op::Load(_), _))) {
        return Some(range);
    }
    let bits = known_bits(function, value)?;
    Some(range.or_smaller(ConstantRange::of_bits(&bits, Signedness::Unsigned)))
}

/// The only integer that the `range` attribute of an argument or a call allows, if there is one.
pub fn stated_constant(function: &Function<'_>, value: Value) -> Option<Int> {
    let width = function.ty(value).int_width()?;
    Query::new(function, Phis::Followed).stated_range(value, width)?.as_single().cloned()
}

/// How many top bits of an integer equal its sign, itself included. `None` for another type.
pub fn sign_bits(function: &Function<'_>, value: Value) -> Option<u32> {
    let width = function.types().scalar(function.ty(value)).int_width()?;
    Some(Query::new(function, Phis::Followed).sign_bits(value, width))
}

/// Whether an integer is not zero, or a pointer not null. It may still be poison.
pub fn is_known_non_zero(function: &Function<'_>, value: Value) -> bool {
    Query::new(function, Phis::Followed).is_non_zero(value)
}

/// Whether no part of `value` is ever poison. It may be `undef`.
pub fn is_never_poison(function: &Function<'_>, value: Value) -> bool {
    Query::new(function, Phis::Followed).is_never(Undefined::Poison, value)
}

/// Whether no part of `value` is ever `undef`. It may be poison.
pub fn is_never_undef(function: &Function<'_>, value: Value) -> bool {
    Query::new(function, Phis::Followed).is_never(Undefined::Undef, value)
}

/// Whether no part of `value` is ever `undef` or poison, so that freezing it changes nothing.
pub fn is_never_undef_or_poison(function: &Function<'_>, value: Value) -> bool {
    Query::new(function, Phis::Followed).is_never(Undefined::UndefOrPoison, value)
}

/// Whether the inputs of a phi are all there, and so may be reasoned from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phis {
    Followed,
    Opaque,
}

/// One question, with what is left of its budget.
pub(crate) struct Query<'f> {
    function: &'f Function<'f>,
    phis: Phis,
    depth: u32,
    steps: u32,
}

impl<'f> Query<'f> {
    #[inline]
    pub(crate) fn new(function: &'f Function<'f>, phis: Phis) -> Self {
        Self { function, phis, depth: MAX_DEPTH, steps: MAX_STEPS }
    }

    /// The same question, for which no instruction is looked into.
    #[inline]
    pub(crate) fn of_constants_only(self) -> Self {
        Self { depth: 0, ..self }
    }

    /// The bits in each lane of an integer or pointer.
    #[inline]
    pub(crate) fn width(&self, value: Value) -> Option<u32> {
        let ty = self.function.types().scalar(self.function.ty(value));
        let pointer = || Some(self.function.module().layout()?.pointer_width(ty.address_space()?));
        ty.int_width().or_else(pointer)
    }

    /// Runs `look` on the instruction that defines `value`, if there is one and the budget allows.
    #[inline]
    fn descend<T>(
        &mut self,
        value: Value,
        look: impl FnOnce(&mut Self, Inst) -> Option<T>,
    ) -> Option<T> {
        let inst = self.function.as_inst(value).filter(|_| self.depth > 0 && self.steps > 0)?;
        let depth = self.depth;
        self.depth -= 1;
        if self.function.is_phi(inst) {
            if self.phis == Phis::Opaque || self.function.operands(inst).len() > self.steps as usize
            {
                self.depth = depth;
                return None;
            }
            // Phis fan out and lead in circles, and seldom repay a deep look.
            self.depth = self.depth.min(2);
        }
        self.steps -= 1;
        let result = look(self, inst);
        self.depth = depth;
        result
    }

    /// The attributes that describe an argument or the result of a call.
    #[inline]
    fn attributes(&self, value: Value) -> impl Iterator<Item = &'f AttributeSet> + use<'f> {
        let function = self.function;
        let (own, declared) = match function.def(value) {
            Def::Argument(index) => (Some(function.argument_attributes(index)), None),
            Def::Inst(inst) if let Some(call) = function.as_call(inst) => {
                // What the callee states holds only if it is called as what it is.
                let [own, declared] = call.result_attributes();
                let callee = call.direct_callee().map(|id| function.module().global(id));
                let matches = callee.is_some_and(|it| it.value_type == call.site.function_type);
                (Some(own), matches.then_some(declared))
            }
            _ => (None, None),
        };
        own.into_iter().chain(declared)
    }

    /// If `input` is `phi op step`: the operation, its flags and the step.
    pub(crate) fn recurrence(&self, phi: Inst, input: Value) -> Option<(BinaryOp, Flags, Value)> {
        let inst = self.function.as_inst(input)?;
        let (Op::Binary(op), &[left, right]) = self.function.as_op(input)? else { return None };
        let step = if left == phi.value() {
            right
        } else if right == phi.value() && op.is_commutative() {
            left
        } else {
            return None;
        };
        Some((op, self.function.flags(inst), step))
    }
}

/// The value of an integer constant, or of every lane of one.
#[inline]
pub(crate) fn int_of(function: &Function<'_>, value: Value) -> Option<Int> {
    splat_int(function.types(), function.as_constant(value)?)
}

/// The intrinsic whose result `value` is, with its arguments.
#[inline]
pub(crate) fn as_intrinsic<'f>(
    function: &'f Function<'f>,
    value: Value,
) -> Option<(Intrinsic, &'f [Value])> {
    let call = function.as_call(function.as_inst(value)?)?;
    Some((call.intrinsic()?, call.arguments()))
}
