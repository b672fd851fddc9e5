//! Constant expressions, and what they share with instructions: flags and result types.

use std::sync::Arc;

use gyre_ir::{
    BinaryOp, CastOp, Compound, Constant, ConstantExpr, ConstantKind, Flags, Op, Type, Types,
};

use super::Parser;
use crate::error::Parsed;
use crate::flags;

impl Parser<'_> {
    /// Passes flags for as long as they are among `allowed`.
    #[inline(always)]
    pub(crate) fn flags(&mut self, allowed: Flags) -> Flags {
        if self.may_be_at_flag() { self.some_flags(allowed) } else { Flags::empty() }
    }

    #[inline(always)]
    fn may_be_at_flag(&self) -> bool {
        self.peek().is_ascii_lowercase() && !self.at_plain_type()
    }

    fn some_flags(&mut self, allowed: Flags) -> Flags {
        let mut found = Flags::empty();
        while self.may_be_at_flag()
            && let Some(flag) =
                self.eat_keyword(|word| flags::parse(word).filter(|&it| allowed.contains(it)))
        {
            found |= flag;
        }
        found
    }

    /// The type that a vector instruction or `getelementptr` gives for operands of these types.
    #[inline]
    pub(crate) fn result_type(
        &self,
        start: usize,
        op: Op,
        mut operands: impl DoubleEndedIterator<Item = Type>,
    ) -> Parsed<Type> {
        let types = self.module.types();
        let first = operands.next().unwrap_or(Type::VOID);
        let result = match op {
            Op::GetElementPtr(_) if first.is_pointer() => Some(
                operands.find(|ty| !ty.is_int()).map_or(first, |ty| types.with_scalar(ty, first)),
            ),
            _ if !types.is_vector(first) => None,
            Op::ExtractElement => Some(types.scalar(first)),
            Op::ShuffleVector => {
                operands.next_back().map(|mask| types.with_scalar(mask, types.scalar(first)))
            }
            _ => Some(first),
        };
        result.ok_or_else(|| match op {
            Op::GetElementPtr(_) => {
                self.invalid_since(start, "the base must be a pointer or a vector of them")
            }
            _ => self.invalid_since(start, "the first operand must be a vector"),
        })
    }

    pub(super) fn expression(&mut self) -> Parsed<Constant> {
        let start = self.at;
        let mut op = self.keyword("a constant", expression_op)?;
        let flags = self.flags(op.allowed_flags());
        let has_range = matches!(op, Op::GetElementPtr(_)) && self.eat_word("inrange");
        let in_range = has_range.then(|| self.parenthesized(Self::bounds)).transpose()?;
        self.expect(b'(')?;
        if let Op::GetElementPtr(source) = &mut op {
            *source = self.any_type()?;
            let types = self.module.types();
            if matches!(types.compound(*source), Some(Compound::Named(_) | Compound::Function(_)))
                && types.as_struct(*source).is_none()
            {
                return Err(self.invalid_since(start, "the element type must have a size"));
            }
            self.expect(b',')?;
        }
        let (mut operands, ty) = self.operands_and_type(start, op)?;
        if !suits(self.module.types(), op, &operands, ty) {
            return Err(self.invalid_since(start, "these operands do not suit the operation"));
        }
        // Typed pointers leave many of these behind.
        if op == Op::Cast(CastOp::BitCast) && operands[0].ty == ty {
            return Ok(operands.remove(0));
        }
        let expr = ConstantExpr { op, flags, operands: operands.into(), in_range };
        Ok(Constant { ty, kind: ConstantKind::Expr(Arc::new(expr)) })
    }

    fn operands_and_type(&mut self, start: usize, op: Op) -> Parsed<(Vec<Constant>, Type)> {
        if let Op::Cast(_) = op {
            let operand = self.typed_constant()?;
            self.expect_word("to")?;
            let ty = self.value_type()?;
            self.expect(b')')?;
            return Ok((vec![operand], ty));
        }
        let operands = self.constant_operands()?;
        let ty = match (op, operands.first()) {
            (Op::Binary(_), Some(first)) => first.ty,
            _ => self.result_type(start, op, operands.iter().map(|operand| operand.ty))?,
        };
        Ok((operands, ty))
    }

    fn bounds(&mut self) -> Parsed<(i64, i64)> {
        let start = self.bound()?;
        self.expect(b',')?;
        Ok((start, self.bound()?))
    }

    fn bound(&mut self) -> Parsed<i64> {
        let at = self.at;
        let bound = self.constant(Type::I64)?.as_int().and_then(|bound| bound.to_i64());
        bound.ok_or_else(|| self.invalid_at(at, "a bound is an integer"))
    }
}

/// The operations that LLVM still has as constants.
fn expression_op(word: &[u8]) -> Option<Op> {
    Some(match word {
        b"getelementptr" => Op::GetElementPtr(Type::VOID),
        b"extractelement" => Op::ExtractElement,
        b"insertelement" => Op::InsertElement,
        b"shufflevector" => Op::ShuffleVector,
        b"add" | b"sub" | b"xor" => Op::Binary(BinaryOp::from_keyword(word)?),
        b"trunc" | b"ptrtoint" | b"ptrtoaddr" | b"inttoptr" | b"bitcast" | b"addrspacecast" => {
            Op::Cast(CastOp::from_keyword(word)?)
        }
        _ => return None,
    })
}

/// The type rules of expressions, which are checked here because the verifier sees no initializer.
fn suits(types: &Types, op: Op, operands: &[Constant], result: Type) -> bool {
    let is_int = |operand: &Constant| types.scalar(operand.ty).is_int();
    match (op, operands) {
        (Op::Binary(_), [left, right]) => left.ty == right.ty && is_int(left),
        (Op::Cast(cast), [operand]) => casts(types, cast, operand.ty, result),
        (Op::ExtractElement, [_, index]) => index.ty.is_int(),
        (Op::InsertElement, [_, lane, index]) => {
            lane.ty == types.scalar(result) && index.ty.is_int()
        }
        (Op::ShuffleVector, [left, right, mask]) => {
            left.ty == right.ty
                && mask.ty == types.with_scalar(result, Type::I32)
                && types.is_vector(mask.ty)
        }
        (Op::GetElementPtr(source), [base, indices @ ..]) => {
            let step = |ty: Type, index: &Constant| match types.as_struct(ty) {
                Some(_) => types.member(ty, field_number(types, index)?),
                None => types.member(ty, 0),
            };
            types.scalar(base.ty).is_pointer()
                && indices.iter().all(is_int)
                && indices.iter().skip(1).try_fold(source, step).is_some()
        }
        _ => false,
    }
}

fn field_number(types: &Types, index: &Constant) -> Option<u64> {
    match &index.kind {
        ConstantKind::Int(number) => number.to_u64(),
        // The scan builds no lanes, and must take a vector on trust.
        _ if types.is_vector(index.ty) => {
            Some(index.member(types, 0).and_then(|lane| lane.as_int()?.to_u64()).unwrap_or(0))
        }
        _ => None,
    }
}

fn casts(types: &Types, cast: CastOp, from: Type, to: Type) -> bool {
    let (source, target) = (types.scalar(from), types.scalar(to));
    let has_same_lanes = types.with_scalar(from, target) == to;
    let bits = |ty: Type| {
        let lane = types.scalar(ty);
        let width = u64::from(lane.int_width().or(lane.float_kind().map(|kind| kind.width()))?);
        Some(match types.compound(ty) {
            Some(&Compound::Vector { len, scalable, .. }) => (width * u64::from(len), scalable),
            _ => (width, false),
        })
    };
    match cast {
        CastOp::BitCast if source.is_pointer() => source == target,
        CastOp::BitCast => bits(from).is_some() && bits(from) == bits(to),
        _ if !has_same_lanes => false,
        CastOp::Trunc => target.is_int() && source.int_width() > target.int_width(),
        CastOp::IntToPtr => source.is_int() && target.is_pointer(),
        CastOp::AddrSpaceCast => source.is_pointer() && target.is_pointer() && source != target,
        _ => source.is_pointer() && target.is_int(),
    }
}
