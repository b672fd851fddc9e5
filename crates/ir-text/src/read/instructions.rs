//! The dispatch on opcodes, and the instructions that only compute a value.

use gyre_ir::{
    BinaryOp, CastOp, Flags, FloatPredicate, Indices, Inst, IntPredicate, Op, TailKind, Type, Value,
};
use smallvec::SmallVec;

use super::BodyReader;
use crate::error::{Fault, Parsed};

impl BodyReader<'_, '_> {
    #[inline]
    pub(super) fn instruction(&mut self) -> Parsed<Inst> {
        self.buffers.operands.clear();
        let (start, word) = (self.p.at, self.p.word());
        if word.is_empty() {
            return if self.p.peek() == b'#' {
                self.debug_record()
            } else {
                Err(self.no_opcode(start))
            };
        }
        self.p.skip(word.len());
        match word {
            b"load" => self.load(),
            b"store" => self.store(),
            b"alloca" => self.alloca(),
            b"fence" => self.fence(),
            b"cmpxchg" => self.compare_exchange(),
            b"atomicrmw" => self.read_modify_write(),
            b"getelementptr" => self.get_element_ptr(start),
            b"call" => self.call(None),
            b"tail" => self.tail_call(TailKind::Tail),
            b"musttail" => self.tail_call(TailKind::MustTail),
            b"notail" => self.tail_call(TailKind::NoTail),
            b"invoke" => self.invoke(),
            b"callbr" => self.call_branch(),
            b"br" => self.branch(),
            b"ret" => self.ret(),
            b"switch" => self.switch(),
            b"indirectbr" => self.indirect_branch(),
            b"unreachable" => Ok(self.append(Op::Unreachable, Type::VOID, &[])),
            b"resume" => self.resume(),
            b"landingpad" => self.landing_pad(),
            b"catchpad" => self.pad(Op::CatchPad),
            b"cleanuppad" => self.pad(Op::CleanupPad),
            b"catchswitch" => self.catch_switch(),
            b"catchret" => self.catch_return(),
            b"cleanupret" => self.cleanup_return(),
            b"phi" => self.phi(),
            b"icmp" => {
                self.compare(Flags::SAMESIGN, |word| IntPredicate::from_keyword(word).map(Op::ICmp))
            }
            b"fcmp" => {
                self.compare(Flags::FAST, |word| FloatPredicate::from_keyword(word).map(Op::FCmp))
            }
            b"select" => self.select(),
            b"fneg" => self.unary(Op::FNeg),
            b"freeze" => self.unary(Op::Freeze),
            b"extractelement" => self.vector_operation(start, Op::ExtractElement, 2),
            b"insertelement" => self.vector_operation(start, Op::InsertElement, 3),
            b"shufflevector" => self.vector_operation(start, Op::ShuffleVector, 3),
            b"extractvalue" => self.extract_value(),
            b"insertvalue" => self.insert_value(),
            b"va_arg" => self.va_arg(),
            _ => match (BinaryOp::from_keyword(word), CastOp::from_keyword(word)) {
                (Some(op), _) => self.binary(Op::Binary(op)),
                (_, Some(op)) => self.cast(Op::Cast(op)),
                _ => Err(self.no_opcode(start)),
            },
        }
    }

    #[cold]
    fn no_opcode(&mut self, at: usize) -> Box<Fault> {
        self.p.seek(at);
        if self.p.peek() == b'}' || matches!(self.p.eat_label(), Ok(Some(_))) {
            return self.p.invalid_at(at, "the block before this has no terminator");
        }
        self.p.seek(at);
        self.p.unexpected("an instruction")
    }

    /// One copy of the builder's code serves every instruction.
    #[inline(never)]
    pub(super) fn append(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        self.b.append(op, ty, operands)
    }

    /// Appends an instruction whose operands are in the buffer.
    pub(super) fn append_buffered(&mut self, op: Op, ty: Type) -> Inst {
        self.b.append(op, ty, &self.buffers.operands)
    }

    #[inline]
    pub(super) fn flagged(&mut self, inst: Inst, flags: Flags) -> Parsed<Inst> {
        self.b.set_flags(inst, flags);
        Ok(inst)
    }

    /// Reads a typed value into the buffer.
    #[inline]
    pub(super) fn buffer_typed_value(&mut self) -> Parsed<()> {
        self.typed_value().map(|value| self.buffers.operands.push(value))
    }

    /// `i32 %a, %b`
    #[inline]
    fn pair(&mut self) -> Parsed<(Type, [Value; 2])> {
        let ty = self.p.value_type()?;
        let left = self.value(ty)?;
        self.p.expect(b',')?;
        Ok((ty, [left, self.value(ty)?]))
    }

    fn unary(&mut self, op: Op) -> Parsed<Inst> {
        let (flags, operand) = (self.p.flags(op.allowed_flags()), self.typed_value()?);
        let inst = self.append(op, self.b.ty(operand), &[operand]);
        self.flagged(inst, flags)
    }

    fn binary(&mut self, op: Op) -> Parsed<Inst> {
        let (flags, (ty, operands)) = (self.p.flags(op.allowed_flags()), self.pair()?);
        let inst = self.append(op, ty, &operands);
        self.flagged(inst, flags)
    }

    fn cast(&mut self, op: Op) -> Parsed<Inst> {
        let (flags, operand) = (self.p.flags(op.allowed_flags()), self.typed_value()?);
        self.p.expect_word("to")?;
        let ty = self.p.value_type()?;
        let inst = self.append(op, ty, &[operand]);
        self.flagged(inst, flags)
    }

    fn compare(&mut self, allowed: Flags, predicate: impl Fn(&[u8]) -> Option<Op>) -> Parsed<Inst> {
        let (flags, op) = (self.p.flags(allowed), self.p.keyword("a predicate", predicate)?);
        let (ty, operands) = self.pair()?;
        let inst = self.append(op, self.b.types().with_scalar(ty, Type::I1), &operands);
        self.flagged(inst, flags)
    }

    fn select(&mut self) -> Parsed<Inst> {
        let flags = self.p.flags(Flags::FAST);
        let operands = [self.typed_value()?, self.next_typed_value()?, self.next_typed_value()?];
        let inst = self.append(Op::Select, self.b.ty(operands[1]), &operands);
        self.flagged(inst, flags)
    }

    fn phi(&mut self) -> Parsed<Inst> {
        let (flags, ty) = (self.p.flags(Flags::FAST), self.p.value_type()?);
        self.buffers.blocks.clear();
        let mut has_more = self.p.peek() == b'[';
        while has_more {
            self.p.expect(b'[')?;
            let input = self.value(ty)?;
            self.p.expect(b',')?;
            let source = self.block_name()?;
            self.p.expect(b']')?;
            self.buffers.operands.push(input);
            self.buffers.blocks.push(source);
            has_more = self.p.eat_operand_comma();
        }
        let inst = self.b.phi(ty, &self.buffers.operands, &self.buffers.blocks);
        self.flagged(inst, flags)
    }

    fn get_element_ptr(&mut self, start: usize) -> Parsed<Inst> {
        let flags = self.p.flags(Op::GetElementPtr(Type::VOID).allowed_flags());
        let op = Op::GetElementPtr(self.p.any_type()?);
        self.p.expect(b',')?;
        self.buffer_typed_value()?;
        while self.p.eat_operand_comma() {
            self.buffer_typed_value()?;
        }
        let inst = self.append_with_derived_type(start, op)?;
        self.flagged(inst, flags)
    }

    fn vector_operation(&mut self, start: usize, op: Op, operand_count: usize) -> Parsed<Inst> {
        self.buffer_typed_value()?;
        for _ in 1..operand_count {
            self.p.expect(b',')?;
            self.buffer_typed_value()?;
        }
        self.append_with_derived_type(start, op)
    }

    #[inline]
    fn append_with_derived_type(&mut self, start: usize, op: Op) -> Parsed<Inst> {
        let types = self.buffers.operands.iter().map(|&operand| self.b.ty(operand));
        let ty = self.p.result_type(start, op, types)?;
        Ok(self.append_buffered(op, ty))
    }

    fn extract_value(&mut self) -> Parsed<Inst> {
        let aggregate = self.typed_value()?;
        let (path, member) = self.path(self.b.ty(aggregate))?;
        Ok(self.append(Op::ExtractValue(path), member, &[aggregate]))
    }

    fn insert_value(&mut self) -> Parsed<Inst> {
        let operands = [self.typed_value()?, self.next_typed_value()?];
        let ty = self.b.ty(operands[0]);
        let (path, _) = self.path(ty)?;
        Ok(self.append(Op::InsertValue(path), ty, &operands))
    }

    /// `, 0, 1` into an aggregate of type `ty`, and the type of the member there.
    fn path(&mut self, mut ty: Type) -> Parsed<(Indices, Type)> {
        let (types, mut path) = (self.b.types(), SmallVec::<[u32; 4]>::new());
        self.p.expect(b',')?;
        while path.is_empty() || self.p.eat_operand_comma() {
            let (at, index) = (self.p.at, self.p.number::<u32>()?);
            let exists = !types.is_vector(ty) && Some(index.into()) < types.member_count(ty);
            let member = types.member(ty, index.into()).filter(|_| exists);
            ty = member.ok_or_else(|| self.p.invalid_at(at, "the aggregate has no such member"))?;
            path.push(index);
        }
        Ok((self.p.module.intern_indices(&path), ty))
    }

    fn va_arg(&mut self) -> Parsed<Inst> {
        let list = self.typed_value()?;
        self.p.expect(b',')?;
        let ty = self.p.value_type()?;
        Ok(self.append(Op::VaArg, ty, &[list]))
    }
}
