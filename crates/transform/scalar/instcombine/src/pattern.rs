//! The matchers that rules are written in. Each takes a value apart by one level, or gives `None`.
//!
//! A constant is only looked for on the right, where the canonical form has it.

use gyre_edit::{Edit, Editor};
use gyre_fold::{ConstantRange, Simplifier, known_bits, known_range, sign_bits};
use gyre_ir::BinaryOp::{self, *};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{
    Block, Call, CastOp, Constant, ConstantKind, Edge, Flags, Function, Inst, Int, IntPredicate,
    Intrinsic, Op, Type, Value,
};

use crate::expr::Expr;

/// A value, with the function that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Node<'f> {
    editor: &'f Editor<'f>,
    pub(crate) value: Value,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// What a value is.
impl<'f> Node<'f> {
    pub(crate) fn new(editor: &'f Editor<'f>, value: Value) -> Self {
        Self { editor, value }
    }

    /// Another value of the same function.
    pub(crate) fn at(self, value: Value) -> Self {
        Self { value, ..self }
    }

    pub(crate) fn function(self) -> &'f Function<'f> {
        self.editor.function()
    }

    pub(crate) fn ty(self) -> Type {
        self.function().ty(self.value)
    }

    /// The bits of a scalar integer, and zero for any other type.
    pub(crate) fn width(self) -> u32 {
        self.ty().int_width().unwrap_or(0)
    }

    pub(crate) fn inst(self) -> Option<Inst> {
        self.function().as_inst(self.value)
    }

    pub(crate) fn block(self) -> Option<Block> {
        self.function().defining_block(self.value)
    }

    pub(crate) fn op(self) -> Option<Op> {
        Some(self.function().op(self.inst()?))
    }

    pub(crate) fn flags(self) -> Flags {
        self.inst().map_or(Flags::empty(), |inst| self.function().flags(inst))
    }

    pub(crate) fn has(self, flags: Flags) -> bool {
        self.flags().contains(flags)
    }

    /// The operands of an instruction. Any other value has none.
    pub(crate) fn values(self) -> &'f [Value] {
        self.inst().map_or(&[], |inst| self.function().operands(inst))
    }

    pub(crate) fn operands(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.values().iter().map(move |&value| self.at(value))
    }

    pub(crate) fn operand(self, index: usize) -> Self {
        self.at(self.values()[index])
    }

    pub(crate) fn users(self) -> impl Iterator<Item = Self> {
        self.function().users(self.value).map(move |user| self.at(user.value()))
    }

    /// The instructions before this one in its block, nearest first.
    pub(crate) fn earlier(self) -> impl Iterator<Item = Self> {
        let function = self.function();
        let insts =
            std::iter::successors(self.inst(), move |&inst| function.previous_inst(inst)).skip(1);
        insts
            .filter(move |&inst| !function.op(inst).is_debug())
            .map(move |inst| self.at(inst.value()))
    }

    pub(crate) fn constant(self) -> Option<&'f Constant> {
        self.function().as_constant(self.value)
    }

    pub(crate) fn is_constant(self) -> bool {
        self.constant().is_some()
    }

    pub(crate) fn int(self) -> Option<&'f Int> {
        self.function().as_int(self.value)
    }

    pub(crate) fn is(self, test: impl FnOnce(&Int) -> bool) -> bool {
        self.int().is_some_and(test)
    }

    pub(crate) fn is_null(self) -> bool {
        self.constant().is_some_and(|it| matches!(it.kind, ConstantKind::Zero))
    }

    pub(crate) fn is_phi(self) -> bool {
        matches!(self.op(), Some(Op::Phi))
    }

    pub(crate) fn has_one_use(self) -> bool {
        self.function().has_one_use(self.value)
    }

    /// The value, if it goes away with its only user.
    pub(crate) fn once(self) -> Option<Self> {
        self.has_one_use().then_some(self)
    }

    /// A small constant of this value's integer type.
    pub(crate) fn small(self, value: i64) -> Int {
        Int::from_i64(self.width(), value)
    }
}

/// Single operations.
impl<'f> Node<'f> {
    pub(crate) fn any_binary(self) -> Option<(BinaryOp, Self, Self)> {
        let (Op::Binary(op), &[x, y]) = self.function().as_op(self.value)? else { return None };
        Some((op, self.at(x), self.at(y)))
    }

    /// `x op y`
    pub(crate) fn binary(self, op: BinaryOp) -> Option<(Self, Self)> {
        let (found, x, y) = self.any_binary()?;
        (found == op).then_some((x, y))
    }

    /// `x op C`
    pub(crate) fn with_int(self, op: BinaryOp) -> Option<(Self, &'f Int)> {
        let (x, y) = self.binary(op)?;
        Some((x, y.int()?))
    }

    /// The `y` of `known op y`, or of `y op known` if `op` commutes.
    pub(crate) fn beside(self, op: BinaryOp, known: Self) -> Option<Self> {
        match self.binary(op)? {
            (x, y) if x == known => Some(y),
            (x, y) if y == known && op.is_commutative() => Some(x),
            _ => None,
        }
    }

    /// A shift by a constant that is less than the width.
    pub(crate) fn shift(self, op: BinaryOp) -> Option<(Self, u32)> {
        let (x, amount) = self.with_int(op)?;
        let amount = amount.to_u64().filter(|&it| it < self.width().into())?;
        Some((x, amount as u32))
    }

    /// `~x`
    pub(crate) fn not(self) -> Option<Self> {
        self.with_int(Xor).filter(|it| it.1.is_all_ones()).map(|it| it.0)
    }

    /// `0 - x`
    pub(crate) fn negation(self) -> Option<Self> {
        self.binary(Sub).filter(|it| it.0.is(Int::is_zero)).map(|it| it.1)
    }

    pub(crate) fn cast(self, op: CastOp) -> Option<Self> {
        matches!(self.op()?, Op::Cast(found) if found == op).then(|| self.operand(0))
    }

    /// `zext x` or `sext x`
    pub(crate) fn extension(self) -> Option<(Signedness, Self)> {
        match self.op()? {
            Op::Cast(CastOp::ZExt) => Some((Unsigned, self.operand(0))),
            Op::Cast(CastOp::SExt) => Some((Signed, self.operand(0))),
            _ => None,
        }
    }

    /// The `x` that is extended with this signedness. `zext nneg` does for both.
    pub(crate) fn extended(self, signedness: Signedness) -> Option<Self> {
        self.extension().filter(|it| it.0 == signedness || self.has(Flags::NNEG)).map(|it| it.1)
    }

    pub(crate) fn icmp(self) -> Option<(IntPredicate, Self, Self)> {
        let (Op::ICmp(predicate), &[x, y]) = self.function().as_op(self.value)? else {
            return None;
        };
        Some((predicate, self.at(x), self.at(y)))
    }

    /// `icmp predicate x, C`
    pub(crate) fn icmp_int(self) -> Option<(IntPredicate, Self, &'f Int)> {
        let (predicate, x, y) = self.icmp()?;
        Some((predicate, x, y.int()?))
    }

    pub(crate) fn select(self) -> Option<(Self, Self, Self)> {
        let (Op::Select, &[c, x, y]) = self.function().as_op(self.value)? else { return None };
        Some((self.at(c), self.at(x), self.at(y)))
    }

    /// A `call` without operand bundles.
    pub(crate) fn call(self) -> Option<Call<'f>> {
        let Op::Call(_) = self.op()? else { return None };
        self.function().as_call(self.inst()?).filter(|call| call.site.bundles.is_empty())
    }

    /// A call with `N` arguments to an intrinsic.
    pub(crate) fn intrinsic<const N: usize>(self) -> Option<(Intrinsic, [Self; N])> {
        let call = self.call()?;
        let arguments: [Value; N] = call.arguments().try_into().ok()?;
        Some((call.intrinsic()?, arguments.map(|value| self.at(value))))
    }

    /// The aggregate from which `extractvalue` takes member `index`.
    pub(crate) fn member_of(self, index: u32) -> Option<Self> {
        let Op::ExtractValue(path) = self.op()? else { return None };
        (self.function().module().indices(path) == [index]).then(|| self.operand(0))
    }
}

/// Arithmetic that has several spellings.
impl<'f> Node<'f> {
    /// `x + C` or `x | C` of disjoint bits, with its flags as a sum.
    pub(crate) fn offset(self) -> Option<(Self, &'f Int, Flags)> {
        match self.any_binary()? {
            (Add, x, y) => Some((x, y.int()?, self.flags())),
            (Or, x, y) if self.has(Flags::DISJOINT) => Some((x, y.int()?, Flags::NUW | Flags::NSW)),
            _ => None,
        }
    }

    /// `x * C` or `x << k`, with its factor and its flags as a product.
    pub(crate) fn scaled(self) -> Option<(Self, Int, Flags)> {
        if let Some((x, factor)) = self.with_int(Mul) {
            return Some((x, factor.clone(), self.flags()));
        }
        let (x, amount) = self.shift(Shl)?;
        let factor = self.small(1).shl(amount);
        let flags = if factor.is_negative() { self.flags() - Flags::NSW } else { self.flags() };
        Some((x, factor, flags))
    }

    /// `x / C` or `x >> k`, with a divisor that is positive as a signed number.
    ///
    /// Unless it is `exact`, `ashr` rounds down where `sdiv` rounds toward zero.
    pub(crate) fn quotient(self) -> Option<(Signedness, Self, Int)> {
        let (op, x, y) = self.any_binary()?;
        let divisor = match op {
            UDiv | SDiv => y.int()?.clone(),
            LShr | AShr => self.small(1).shl(self.shift(op)?.1),
            _ => return None,
        };
        let signedness = if matches!(op, SDiv | AShr) { Signed } else { Unsigned };
        is_positive(&divisor).then_some((signedness, x, divisor))
    }
}

/// Facts, which cost far more than a match. Ask for them last.
impl Node<'_> {
    pub(crate) fn is_non_negative(self) -> bool {
        known_bits(self.function(), self.value).is_some_and(|bits| bits.is_non_negative())
    }

    /// Whether truncating to `width` bits and extending again gives the value back.
    pub(crate) fn fits(self, width: u32, signedness: Signedness) -> bool {
        let spare = match signedness {
            Unsigned => known_bits(self.function(), self.value).map(|bits| bits.leading_zeros()),
            Signed => sign_bits(self.function(), self.value).map(|count| count - 1),
        };
        spare.is_some_and(|spare| spare + width >= self.width())
    }

    pub(crate) fn range(self) -> Option<ConstantRange> {
        known_range(self.function(), self.value)
    }

    /// What this instruction would simplify to if its first operand were `first`.
    pub(crate) fn simplified_with(self, first: Self) -> Option<Expr> {
        let mut operands = smallvec::SmallVec::<[Value; 3]>::from_slice(self.values());
        operands[0] = first.value;
        let simplifier = Simplifier::new(self.function(), None);
        Some(Expr::simplified(self.ty(), simplifier.with_operands(self.inst()?, &operands)?))
    }

    /// Whether `block` is reachable, and only by way of `dominator`.
    pub(crate) fn dominates(self, dominator: Block, block: Block) -> bool {
        let tree = self.editor.dominators();
        tree.is_reachable(block) && tree.dominates(dominator, block)
    }

    /// Whether `block` is reachable. Code that is not may define a value by itself.
    pub(crate) fn can_run(self, block: Block) -> bool {
        self.editor.dominators().is_reachable(block)
    }

    /// Whether `edge` closes a loop, or comes from unreachable code.
    pub(crate) fn is_back_edge(self, edge: Edge) -> bool {
        let tree = self.editor.dominators();
        !tree.is_reachable(edge.from) || tree.dominates(self.function().target(edge), edge.from)
    }
}

pub(crate) fn is_positive(value: &Int) -> bool {
    !value.is_zero() && !value.is_negative()
}

/// `value` in `width` bits, if extending that gives it back.
pub(crate) fn narrowed_int(value: &Int, width: u32, signedness: Signedness) -> Option<Int> {
    Some(value.resize(width, signedness))
        .filter(|it| it.resize(value.width(), signedness) == *value)
}

/// The flag that rules out overflow with this signedness.
pub(crate) fn no_wrap(signedness: Signedness) -> Flags {
    if signedness == Signed { Flags::NSW } else { Flags::NUW }
}

/// Both orders of a pair, for the operands of an operation that commutes.
pub(crate) fn either_way<T: Copy>((x, y): (T, T)) -> [(T, T); 2] {
    [(x, y), (y, x)]
}
