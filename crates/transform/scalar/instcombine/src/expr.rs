//! What a rule answers with: a tree of instructions that do not exist yet.

use gyre_fold::{ConstantRange, Simplified};
use gyre_ir::{
    Access, Align, BinaryOp, Block, CastOp, Constant, Flags, Inst, Int, IntPredicate, Intrinsic,
    Op, Position, Signedness, Type, Use, Value,
};

use crate::pattern::Node;

/// What is to be done about the instruction that a rule was given, its *root*.
pub(crate) enum Rewrite {
    /// Replace the root.
    Root(Expr),
    /// Replace an instruction that the root uses.
    Other(Inst, Expr),
    /// Give the root these operands.
    Operands(Vec<Expr>),
    /// Give each of these uses a value that exists, or a constant.
    Uses(Vec<(Use, Expr)>),
    /// Have the root branch the other way on this condition.
    SwapSuccessors(Value),
    /// Erase these, which nothing else uses.
    Erase(Vec<Inst>),
}

impl From<Expr> for Rewrite {
    fn from(expr: Expr) -> Self {
        Self::Root(expr)
    }
}

/// A value to be computed.
pub(crate) struct Expr {
    pub(crate) ty: Type,
    pub(crate) kind: Kind,
}

pub(crate) enum Kind {
    Value(Value),
    Constant(Constant),
    Op(Op, Flags, Vec<Expr>),
    Call(Intrinsic, Vec<Expr>),
    /// The inputs follow the edges into the block. Each is computed at the end of its predecessor.
    Phi(Block, Vec<Expr>),
    /// Computed at another place than the root's.
    At(Position, Box<Expr>),
    /// The first for its effect, then the second for its value.
    Then(Box<[Expr; 2]>),
}

impl Expr {
    pub(crate) fn new(op: Op, ty: Type, operands: Vec<Self>) -> Self {
        Self { ty, kind: Kind::Op(op, Flags::empty(), operands) }
    }

    pub(crate) fn simplified(ty: Type, simplified: Simplified) -> Self {
        match simplified {
            Simplified::Value(value) => Self { ty, kind: Kind::Value(value) },
            Simplified::Constant(constant) => constant.into(),
        }
    }

    /// Gives a new instruction those of `flags` that its operation can have.
    pub(crate) fn with(mut self, flags: Flags) -> Self {
        if let Kind::Op(op, own, _) = &mut self.kind {
            *own |= flags & op.allowed_flags();
        }
        self
    }

    pub(crate) fn at(self, position: Position) -> Self {
        Self { ty: self.ty, kind: Kind::At(position, Box::new(self)) }
    }

    pub(crate) fn then(self, value: impl Into<Self>) -> Self {
        let value = value.into();
        Self { ty: value.ty, kind: Kind::Then(Box::new([self, value])) }
    }
}

impl From<Node<'_>> for Expr {
    fn from(node: Node) -> Self {
        Self { ty: node.ty(), kind: Kind::Value(node.value) }
    }
}

impl From<Constant> for Expr {
    fn from(constant: Constant) -> Self {
        Self { ty: constant.ty, kind: Kind::Constant(constant) }
    }
}

impl From<Int> for Expr {
    fn from(value: Int) -> Self {
        Constant::int(value).into()
    }
}

impl From<&Int> for Expr {
    fn from(value: &Int) -> Self {
        value.clone().into()
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Self {
        Constant::bool(value).into()
    }
}

pub(crate) fn binary(op: BinaryOp, x: impl Into<Expr>, y: impl Into<Expr>) -> Expr {
    let x = x.into();
    Expr::new(Op::Binary(op), x.ty, vec![x, y.into()])
}

/// `x op C`, for a constant that fits in a word.
pub(crate) fn with_small(op: BinaryOp, x: impl Into<Expr>, value: impl Into<i64>) -> Expr {
    let x = x.into();
    let value = Int::from_i64(width(x.ty), value.into());
    binary(op, x, value)
}

pub(crate) fn not(x: impl Into<Expr>) -> Expr {
    with_small(BinaryOp::Xor, x, -1)
}

pub(crate) fn neg(x: impl Into<Expr>) -> Expr {
    let x = x.into();
    binary(BinaryOp::Sub, Constant::zero(x.ty), x)
}

pub(crate) fn cast(op: CastOp, x: impl Into<Expr>, ty: Type) -> Expr {
    Expr::new(Op::Cast(op), ty, vec![x.into()])
}

/// The integer `x`, truncated or extended to `ty` if it has another type. A cast gets `flags`.
pub(crate) fn resize(x: impl Into<Expr>, ty: Type, signedness: Signedness, flags: Flags) -> Expr {
    let x = x.into();
    let op = match signedness {
        _ if x.ty == ty => return x,
        _ if width(x.ty) > width(ty) => CastOp::Trunc,
        Signedness::Unsigned => CastOp::ZExt,
        Signedness::Signed => CastOp::SExt,
    };
    cast(op, x, ty).with(flags)
}

pub(crate) fn icmp(predicate: IntPredicate, x: impl Into<Expr>, y: impl Into<Expr>) -> Expr {
    Expr::new(Op::ICmp(predicate), Type::I1, vec![x.into(), y.into()])
}

/// Whether `x` is in `range`.
pub(crate) fn in_range(x: impl Into<Expr>, range: &ConstantRange) -> Expr {
    if range.is_full() {
        return true.into();
    }
    match range.as_comparison() {
        Some((predicate, bound)) => icmp(predicate, x, bound),
        None => {
            let offset = range.first().neg();
            in_range(binary(BinaryOp::Add, x, &offset), &range.shifted(&offset))
        }
    }
}

pub(crate) fn select(c: impl Into<Expr>, x: impl Into<Expr>, y: impl Into<Expr>) -> Expr {
    let x = x.into();
    Expr::new(Op::Select, x.ty, vec![c.into(), x, y.into()])
}

/// A call to an intrinsic whose result has the type of its first argument.
pub(crate) fn call<const N: usize>(intrinsic: Intrinsic, arguments: [Expr; N]) -> Expr {
    Expr { ty: arguments[0].ty, kind: Kind::Call(intrinsic, arguments.into()) }
}

pub(crate) fn phi(block: Block, ty: Type, inputs: Vec<Expr>) -> Expr {
    Expr { ty, kind: Kind::Phi(block, inputs) }
}

/// `getelementptr i8, base, offset`
pub(crate) fn byte_gep(base: Node, offset: impl Into<Expr>) -> Expr {
    Expr::new(Op::GetElementPtr(Type::I8), base.ty(), vec![base.into(), offset.into()])
}

pub(crate) fn load(ty: Type, address: impl Into<Expr>, align: Align) -> Expr {
    let access = Access { align: Some(align), ..Access::default() };
    Expr::new(Op::Load(access), ty, vec![address.into()])
}

pub(crate) fn store(value: impl Into<Expr>, address: impl Into<Expr>, align: Align) -> Expr {
    let access = Access { align: Some(align), ..Access::default() };
    Expr::new(Op::Store(access), Type::VOID, vec![value.into(), address.into()])
}

/// The operation of `like`, without its flags, with `operand` in place of the one at `index`.
pub(crate) fn rebuilt(like: Node, index: usize, operand: impl Into<Expr>) -> Expr {
    let mut operands: Vec<Expr> = like.operands().map(Expr::from).collect();
    operands[index] = operand.into();
    Expr::new(like.op().expect("it has operands"), like.ty(), operands)
}

fn width(ty: Type) -> u32 {
    ty.int_width().expect("rules compute with scalar integers")
}
