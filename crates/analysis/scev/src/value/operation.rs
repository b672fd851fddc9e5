//! The expression of each kind of instruction.

use gyre_conditions::checked_arithmetic;
use gyre_fold::{known_bits, split_gep, strip_constant_offsets};
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{
    BinaryOp, Block, CastOp, Flags, Function, Inst, Int, Intrinsic, Op, Position, Type, Value,
};

use crate::expr::Exprs;
use crate::{Division, Expr, MinMax, Node, ProgramPoint, Scev};

/// `inst` as a binary operation with flags, under whatever name it has.
pub(super) fn as_binary(function: &Function, inst: Inst) -> Option<(BinaryOp, Flags, [Value; 2])> {
    let flags = function.flags(inst);
    match (function.op(inst), function.operands(inst)) {
        (Op::Binary(BinaryOp::Or), &[left, right]) if flags.contains(Flags::DISJOINT) => {
            Some((BinaryOp::Add, Flags::NUW | Flags::NSW, [left, right]))
        }
        (Op::Binary(op), &[left, right]) => Some((op, flags, [left, right])),
        (Op::ExtractValue(path), &[pair]) if function.module().indices(path) == [0] => {
            checked_arithmetic(function, pair)
                .map(|(op, _, operands)| (op, Flags::empty(), operands))
        }
        _ => None,
    }
}

impl Scev<'_> {
    pub(super) fn build(&mut self, value: Value, width: u32) -> Option<Expr> {
        let function = self.function;
        let Some(inst) = function.as_inst(value) else { return self.build_constant(value) };
        let block = Some(function.block_of(inst)).filter(|&it| self.dominators.is_reachable(it))?;
        if let Some((op, _, [left, right])) = as_binary(function, inst) {
            return self.build_binary(op, [left, right], block);
        }
        match (function.op(inst), function.operands(inst)) {
            (Op::Cast(op), &[source]) => {
                self.build_cast(op, function.flags(inst), source, width, block)
            }
            (Op::GetElementPtr(source), operands) => self.build_address(source, operands, block),
            (Op::Phi, _) => self.build_phi(inst),
            (Op::Select, &[condition, yes, no]) if function.ty(value).is_int() => {
                self.build_select(condition, [yes, no], block)
            }
            (Op::Call(_), [_, arguments @ ..]) => {
                self.build_intrinsic(function.intrinsic(inst)?, arguments, block)
            }
            _ => None,
        }
    }

    /// An offset from a global is relative to that global, if the function names it.
    fn build_constant(&mut self, value: Value) -> Option<Expr> {
        let stripped =
            strip_constant_offsets(self.function.module(), self.function.as_constant(value)?)?;
        let base = self.function.find_constant(stripped.base).filter(|&base| base != value)?;
        let (base, offset) = (self.expr(base)?, self.constant(stripped.offset));
        Some(self.add(base, offset))
    }

    fn build_binary(&mut self, op: BinaryOp, operands: [Value; 2], block: Block) -> Option<Expr> {
        use BinaryOp::*;
        let (function, constant) = (self.function, self.function.as_int(operands[1]));
        let is_non_negative =
            |value| known_bits(function, value).is_some_and(|bits| bits.is_non_negative());
        let fills_zeros = |mask: &Int| {
            let needed = mask.width() - mask.leading_zeros();
            known_bits(function, operands[0]).is_some_and(|bits| bits.trailing_zeros() >= needed)
        };
        // Decide before looking at the operands, since most bit operations have no expression.
        match op {
            Add | Sub | Mul | UDiv | URem => {}
            Shl | LShr | AShr | And | Xor if constant.is_some() => {}
            And | Or | Xor if function.ty(operands[0]) == Type::I1 => {}
            Or if constant.is_some_and(fills_zeros) => {
                return self.build_binary(Add, operands, block);
            }
            SDiv | SRem if operands.into_iter().all(is_non_negative) => {}
            _ => return None,
        }
        let (left, right) = (self.expr_in(operands[0], block)?, self.expr_in(operands[1], block)?);
        let width = self.width(left);
        let amount =
            constant.and_then(Int::to_u64).filter(|&it| it < width.into()).map(|it| it as u32);
        Some(match op {
            Add => self.add(left, right),
            Sub => self.sub(left, right),
            Mul => self.mul(left, right),
            UDiv | SDiv => self.divide(Division::Quotient, left, right),
            URem | SRem => self.divide(Division::Remainder, left, right),
            Shl => self.scale(left, Int::one(width).shl(amount?)),
            LShr => self.shift_right(left, amount?),
            AShr => self.build_ashr(left, amount?)?,
            Xor if width == 1 => self.add(left, right),
            And if width == 1 => self.min_max(MinMax::Min(Unsigned), left, right),
            Or => self.min_max(MinMax::Max(Unsigned), left, right),
            And => self.build_mask(left, constant?)?,
            _ if constant?.is_all_ones() => self.not(left),
            _ if *constant? == Int::min_value(width, Signed) => self.add(left, right),
            _ => return None,
        })
    }

    fn shift_right(&mut self, expr: Expr, amount: u32) -> Expr {
        let divisor = self.constant(Int::one(self.width(expr)).shl(amount));
        self.quotient(expr, divisor)
    }

    /// A right shift that drops only zeros sign-extends what is left. It undoes a left shift.
    fn build_ashr(&mut self, expr: Expr, amount: u32) -> Option<Expr> {
        let width = self.width(expr);
        let shifted = self.without_low_zeros(expr, amount)?;
        let kept = self.resize(shifted, width - amount, Unsigned);
        Some(self.resize(kept, width, Signed))
    }

    /// Something that gives `expr` when shifted left by `amount`, if its constants show one.
    fn without_low_zeros(&mut self, expr: Expr, amount: u32) -> Option<Expr> {
        let node = self.node(expr).clone();
        let mut operands = node.operands();
        let scaled = match &node {
            Node::Constant(it) if it.trailing_zeros() >= amount => {
                return Some(self.constant(it.shr(amount, Signed)));
            }
            Node::Sum(_) | Node::Recurrence { .. } => &mut operands[..],
            Node::Product(_) => &mut operands[..1],
            _ => return None,
        };
        for operand in scaled {
            *operand = self.without_low_zeros(*operand, amount)?;
        }
        Some(self.rebuild(&node, self.width(expr), &operands))
    }

    /// `expr & mask`, for a mask that is one run of ones.
    fn build_mask(&mut self, expr: Expr, mask: &Int) -> Option<Expr> {
        let (width, low, ones) = (mask.width(), mask.trailing_zeros(), mask.count_ones());
        if ones == 0 || mask.leading_zeros() + ones + low != width {
            return None;
        }
        let mut kept = self.resize(expr, low + ones, Unsigned);
        if self.trailing_zeros(kept, &[]) >= low {
            return Some(self.resize(kept, width, Unsigned));
        }
        kept = self.resize(kept, width, Unsigned);
        let high = self.shift_right(kept, low);
        Some(self.scale(high, Int::one(width).shl(low)))
    }

    fn build_cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        source: Value,
        width: u32,
        block: Block,
    ) -> Option<Expr> {
        match op {
            CastOp::SExt => self.extended(source, width, Signed, block),
            CastOp::ZExt => {
                let plain = self.extended(source, width, Unsigned, block)?;
                let is_opaque = matches!(*self.node(plain), Node::Extend(_, inner) if self.has_recurrence(inner));
                let is_non_negative = flags.contains(Flags::NNEG)
                    || is_opaque
                        && self.is_non_negative(source, ProgramPoint::At(Position::Start(block)));
                if is_opaque && is_non_negative {
                    self.extended(source, width, Signed, block)
                } else {
                    Some(plain)
                }
            }
            CastOp::Trunc | CastOp::BitCast | CastOp::PtrToInt | CastOp::PtrToAddr => {
                let space = self.function.ty(source).address_space();
                let layout = self.function.module().layout();
                let is_unstable =
                    layout.zip(space).is_some_and(|(layout, space)| !layout.is_integral(space));
                let expr = self
                    .expr_in(source, block)
                    .filter(|_| !is_unstable || op == CastOp::BitCast)?;
                Some(self.resize(expr, width, Unsigned))
            }
            _ => None,
        }
    }

    fn build_address(&mut self, source: Type, operands: &[Value], block: Block) -> Option<Expr> {
        let offset = split_gep(self.function, source, operands)?;
        let width = offset.constant.width();
        let base = self.expr_in(operands[0], block)?;
        let mut terms = Exprs::from_slice(&[base, self.constant(offset.constant)]);
        for term in offset.terms {
            let index = self.extended(term.index, width, Signed, block)?;
            terms.push(self.scale(index, term.scale));
        }
        Some(self.sum(&terms))
    }

    fn build_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Value],
        block: Block,
    ) -> Option<Expr> {
        use Intrinsic::*;
        let (SMax | SMin | UMax | UMin | USubSat | UAddSat | Abs | Expect, &[left, right]) =
            (intrinsic, arguments)
        else {
            return None;
        };
        let (left, right) = (self.expr_in(left, block)?, self.expr_in(right, block)?);
        Some(match intrinsic {
            SMax => self.min_max(MinMax::Max(Signed), left, right),
            SMin => self.min_max(MinMax::Min(Signed), left, right),
            UMax => self.min_max(MinMax::Max(Unsigned), left, right),
            UMin => self.min_max(MinMax::Min(Unsigned), left, right),
            USubSat => {
                let greater = self.min_max(MinMax::Max(Unsigned), left, right);
                self.sub(greater, right)
            }
            UAddSat => {
                let room = self.not(right);
                let capped = self.min_max(MinMax::Min(Unsigned), left, room);
                self.add(capped, right)
            }
            Abs => {
                let negated = self.neg(left);
                self.min_max(MinMax::Max(Signed), left, negated)
            }
            _ => left,
        })
    }
}
