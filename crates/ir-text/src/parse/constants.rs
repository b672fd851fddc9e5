//! Constants other than expressions.

use std::sync::Arc;

use gyre_ir::{Compound, Constant, ConstantKind, GlobalId, Int, Type};
use num_bigint::{BigInt, BigUint};

use super::{Forward, Parser};
use crate::cursor::{Class, digits, unescape};
use crate::error::{ErrorKind, Fault, Limit, Parsed};
use crate::float;
use crate::limits::MAX_CONSTANT_BITS;

/// What the scan gets for a constant that it has only checked.
const UNBUILT: ConstantKind = ConstantKind::Poison;

impl Parser<'_> {
    /// A type and a constant of that type.
    pub(crate) fn typed_constant(&mut self) -> Parsed<Constant> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    /// A variable's initializer, or an alias's target, whose expression may leave its type out.
    pub(crate) fn initializer(&mut self) -> Parsed<Constant> {
        match self.word() {
            b"bitcast" | b"getelementptr" | b"addrspacecast" | b"inttoptr" => self.expression(),
            _ => self.typed_constant(),
        }
    }

    #[inline]
    pub(crate) fn constant(&mut self, ty: Type) -> Parsed<Constant> {
        let kind = match self.peek() {
            b'0'..=b'9' | b'-' | b'+' => self.literal(ty)?,
            b'@' => self.global_address(ty)?.map_or(UNBUILT, ConstantKind::Global),
            b'[' | b'{' | b'<' => self.nested(|p| p.aggregate(ty))?,
            _ => return self.keyword_constant(ty),
        };
        Ok(Constant { ty, kind })
    }

    fn keyword_constant(&mut self, ty: Type) -> Parsed<Constant> {
        let (start, word) = (self.at, self.word());
        let (constant, fits) = match word {
            b"null" => (Constant::zero(ty), ty.is_pointer()),
            b"true" | b"false" => (Constant::bool(word == b"true"), ty == Type::I1),
            b"none" => (Constant::zero(ty), ty == Type::TOKEN),
            b"zeroinitializer" => (Constant::zero(ty), true),
            b"undef" => (Constant::undef(ty), true),
            b"poison" => (Constant::poison(ty), true),
            [b'u' | b's', b'0', b'x', ..] => return Ok(Constant { ty, kind: self.literal(ty)? }),
            _ => return self.nested(|p| p.compound_constant(ty)),
        };
        self.skip(word.len());
        if fits { Ok(constant) } else { Err(self.bad_constant(start, ty)) }
    }

    fn compound_constant(&mut self, ty: Type) -> Parsed<Constant> {
        let start = self.at;
        let kind = if self.eat_word("c") {
            self.bytes(start, ty)?
        } else if self.eat_word("splat") {
            let lane = self.parenthesized(Self::typed_constant)?;
            if lane.ty == ty || self.module.types().scalar(ty) != lane.ty {
                return Err(self.bad_constant(start, ty));
            }
            ConstantKind::Splat(Arc::new(lane))
        } else if self.eat_word("blockaddress") {
            self.parenthesized(|p| p.block_address(ty))?
        } else if self.eat_word("dso_local_equivalent") {
            self.global_address(ty)?.map_or(UNBUILT, ConstantKind::DsoLocalEquivalent)
        } else if self.eat_word("no_cfi") {
            self.global_address(ty)?.map_or(UNBUILT, ConstantKind::NoCfi)
        } else if self.eat_word("ptrauth") {
            self.expect(b'(')?;
            let operands = self.constant_operands()?;
            if !(2..=5).contains(&operands.len()) || operands[0].ty != ty || !ty.is_pointer() {
                return Err(self.bad_constant(start, ty));
            }
            ConstantKind::PtrAuth(operands.into())
        } else {
            let constant = self.expression()?;
            self.require_type(start, ty, constant.ty)?;
            constant.kind
        };
        Ok(Constant { ty, kind })
    }

    /// Typed constants up to a `)`.
    pub(super) fn constant_operands(&mut self) -> Parsed<Vec<Constant>> {
        let mut operands = Vec::new();
        self.list(b')', |p| p.typed_constant().map(|operand| operands.push(operand)))?;
        Ok(operands)
    }

    #[cold]
    fn bad_constant(&self, start: usize, ty: Type) -> Box<Fault> {
        self.fault_since(start, ErrorKind::BadConstant(self.type_excerpt(ty)))
    }

    /// A number. As in LLVM, an integer that is too large for its type wraps.
    #[inline]
    fn literal(&mut self, ty: Type) -> Parsed<ConstantKind> {
        let is_negative = self.peek() == b'-';
        if let Some(width @ ..=64) = ty.int_width()
            && let Some((value, end)) = digits(self.text, self.at + usize::from(is_negative))
            && !Class::Token.has(self.byte(end))
        {
            self.seek(end);
            let value = if is_negative { value.wrapping_neg() } else { value };
            return Ok(ConstantKind::Int(Int::new(width, value)));
        }
        self.rarer_literal(ty)
    }

    fn rarer_literal(&mut self, ty: Type) -> Parsed<ConstantKind> {
        let (start, literal) = (self.at, self.token());
        let Some(width) = ty.int_width() else {
            let bits = ty.float_kind().and_then(|kind| float::parse(literal, kind));
            return bits.map(ConstantKind::Float).ok_or_else(|| self.bad_constant(start, ty));
        };
        // No digit holds less than three bits, and reading them takes quadratic time.
        if literal.len() <= MAX_CONSTANT_BITS as usize / 3 {
            let value = big_integer(literal).ok_or_else(|| self.bad_constant(start, ty))?;
            let bits = if value < BigInt::ZERO { width.into() } else { value.bits() };
            if bits <= MAX_CONSTANT_BITS.into() {
                return Ok(ConstantKind::Int(Int::from_big(width, value)));
            }
        }
        Err(self.fault_since(start, ErrorKind::Limit(Limit::ConstantSize)))
    }

    /// `@name`, whose type is stated to be `ty`. The scan gets `None`.
    #[inline]
    pub(crate) fn global_address(&mut self, ty: Type) -> Parsed<Option<GlobalId>> {
        let start = self.at;
        let name = self.name(b'@')?;
        if let Some(forward) = &mut self.forward {
            forward.push(Forward::Global(start, ty));
            return Ok(None);
        }
        let id = name.find_in(self.module).ok_or_else(|| self.undefined(start))?;
        self.require_type(start, ty, Type::pointer(self.module.global(id).address_space))?;
        Ok(Some(id))
    }

    /// The inside of `blockaddress(...)`. The label is checked when its function is read.
    fn block_address(&mut self, ty: Type) -> Parsed<ConstantKind> {
        let function = self.global_address(ty)?;
        self.expect(b',')?;
        let label = Arc::new(self.name(b'%')?.to_ident());
        Ok(function.map_or(UNBUILT, |function| ConstantKind::BlockAddress(function, label)))
    }

    fn bytes(&mut self, start: usize, ty: Type) -> Parsed<ConstantKind> {
        let bytes = unescape(self.string()?);
        let array = Compound::Array { element: Type::I8, len: bytes.len() as u64 };
        if self.module.types().compound(ty) != Some(&array) {
            self.require_type(start, ty, self.module.types().intern(&array))?;
        }
        Ok(if self.forward.is_some() { UNBUILT } else { ConstantKind::Bytes(bytes.into()) })
    }

    fn aggregate(&mut self, ty: Type) -> Parsed<ConstantKind> {
        let (start, types) = (self.at, self.module.types());
        let (open, close): (&[u8], &[u8]) = match (types.compound(ty), types.as_struct(ty)) {
            (_, Some(body)) if body.packed => (b"<{", b"}>"),
            (_, Some(_)) => (b"{", b"}"),
            (Some(Compound::Array { .. }), _) => (b"[", b"]"),
            (Some(Compound::Vector { scalable: false, .. }), _) => (b"<", b">"),
            _ => {
                self.token();
                return Err(self.bad_constant(start, ty));
            }
        };
        open.iter().try_for_each(|&bracket| self.expect(bracket))?;
        let (mut members, mut count) = (Vec::new(), 0);
        self.list(close[0], |p| {
            let (start, stated) = (p.at, p.value_type()?);
            p.require_type(start, types.member(ty, count).unwrap_or(stated), stated)?;
            let member = p.constant(stated)?;
            if p.forward.is_none() {
                members.push(member);
            }
            count += 1;
            Ok(())
        })?;
        close[1..].iter().try_for_each(|&bracket| self.expect(bracket))?;
        if types.member_count(ty) != Some(count) {
            return Err(
                self.invalid_since(start, "this has a different number of members than its type")
            );
        }
        Ok(if self.forward.is_some() { UNBUILT } else { ConstantKind::Aggregate(members.into()) })
    }
}

fn big_integer(literal: &[u8]) -> Option<BigInt> {
    let magnitude = |digits: &[u8], radix| {
        let is_plain = digits.iter().all(u8::is_ascii_hexdigit);
        BigUint::parse_bytes(digits, radix).filter(|_| is_plain).map(BigInt::from)
    };
    match literal {
        [b'u', b'0', b'x', digits @ ..] => magnitude(digits, 16),
        // The highest set bit is the sign.
        [b's', b'0', b'x', digits @ ..] => magnitude(digits, 16).map(|value| match value.bits() {
            0 => value,
            bits => value - (BigInt::from(1) << bits),
        }),
        [b'-', digits @ ..] => magnitude(digits, 10).map(|value| -value),
        digits => magnitude(digits, 10),
    }
}
