//! Branches, returns and exception handling.

use gyre_ir::{Block, Compound, Inst, Op, Type, Value};

use super::BodyReader;
use crate::error::Parsed;

impl BodyReader<'_, '_> {
    #[inline(never)]
    fn terminate(&mut self, op: Op, operands: &[Value], successors: &[Block]) -> Inst {
        self.b.terminate(op, Type::VOID, operands, successors)
    }

    /// Appends a terminator whose operands and successors are in the buffers.
    pub(super) fn terminate_buffered(&mut self, op: Op, ty: Type) -> Inst {
        self.b.terminate(op, ty, &self.buffers.operands, &self.buffers.blocks)
    }

    /// Reads a label into the buffer.
    pub(super) fn buffer_label(&mut self) -> Parsed<()> {
        self.label().map(|block| self.buffers.blocks.push(block))
    }

    /// Reads `[label %a, label %b]` into the buffer.
    pub(super) fn buffer_labels(&mut self) -> Parsed<()> {
        self.p.expect(b'[')?;
        self.list(b']', Self::buffer_label)
    }

    /// Reads elements up to `close`, with commas between them. The opening bracket is passed.
    #[inline]
    pub(super) fn list(
        &mut self,
        close: u8,
        mut element: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        let mut is_first = true;
        while self.p.list_continues(std::mem::take(&mut is_first), close)? {
            element(self)?;
        }
        Ok(())
    }

    pub(super) fn ret(&mut self) -> Parsed<Inst> {
        let (start, ty) = (self.p.at, self.p.any_type()?);
        self.p.require_type(start, self.b.function_type().result, ty)?;
        let result = if ty == Type::VOID { None } else { Some(self.value(ty)?) };
        Ok(self.append(Op::Ret, Type::VOID, result.as_slice()))
    }

    pub(super) fn branch(&mut self) -> Parsed<Inst> {
        if self.p.eat_word("label") {
            let target = self.block_name()?;
            return Ok(self.terminate(Op::Jump, &[], &[target]));
        }
        let condition = self.typed_value()?;
        self.p.expect(b',')?;
        let if_true = self.label()?;
        self.p.expect(b',')?;
        let if_false = self.label()?;
        Ok(self.terminate(Op::Branch, &[condition], &[if_true, if_false]))
    }

    pub(super) fn switch(&mut self) -> Parsed<Inst> {
        self.buffers.blocks.clear();
        self.case()?;
        self.p.expect(b'[')?;
        while !self.p.eat(b']') {
            self.case()?;
        }
        Ok(self.terminate_buffered(Op::Switch, Type::VOID))
    }

    fn case(&mut self) -> Parsed<()> {
        self.buffer_typed_value()?;
        self.p.expect(b',')?;
        self.buffer_label()
    }

    pub(super) fn indirect_branch(&mut self) -> Parsed<Inst> {
        self.buffers.blocks.clear();
        self.buffer_typed_value()?;
        self.p.expect(b',')?;
        self.buffer_labels()?;
        Ok(self.terminate_buffered(Op::IndirectBr, Type::VOID))
    }

    pub(super) fn resume(&mut self) -> Parsed<Inst> {
        let exception = self.typed_value()?;
        Ok(self.append(Op::Resume, Type::VOID, &[exception]))
    }

    pub(super) fn landing_pad(&mut self) -> Parsed<Inst> {
        let (ty, cleanup) = (self.p.value_type()?, self.p.eat_word("cleanup"));
        loop {
            let (start, is_filter) = (self.p.at, self.p.eat_word("filter"));
            if !is_filter && !self.p.eat_word("catch") {
                return Ok(self.append_buffered(Op::LandingPad { cleanup }, ty));
            }
            let clause = self.p.typed_constant()?;
            if is_filter
                != matches!(self.b.types().compound(clause.ty), Some(Compound::Array { .. }))
            {
                return Err(self
                    .p
                    .invalid_since(start, "`filter` takes an array, and `catch` does not"));
            }
            self.buffers.operands.push(self.b.constant(clause));
        }
    }

    pub(super) fn pad(&mut self, op: Op) -> Parsed<Inst> {
        self.buffer_token("within")?;
        self.p.expect(b'[')?;
        self.list(b']', Self::buffer_extra_argument)?;
        Ok(self.append_buffered(op, Type::TOKEN))
    }

    pub(super) fn catch_switch(&mut self) -> Parsed<Inst> {
        self.buffer_token("within")?;
        let handlers = self.p.at;
        self.buffer_labels()?;
        if self.buffers.blocks.is_empty() {
            return Err(self.p.invalid_since(handlers, "a `catchswitch` needs a handler"));
        }
        let unwinds_to_caller = self.unwinds_to_caller()?;
        Ok(self.terminate_buffered(Op::CatchSwitch { unwinds_to_caller }, Type::TOKEN))
    }

    pub(super) fn catch_return(&mut self) -> Parsed<Inst> {
        self.buffer_token("from")?;
        self.p.expect_word("to")?;
        self.buffer_label()?;
        Ok(self.terminate_buffered(Op::CatchRet, Type::VOID))
    }

    pub(super) fn cleanup_return(&mut self) -> Parsed<Inst> {
        self.buffer_token("from")?;
        self.unwinds_to_caller()?;
        Ok(self.terminate_buffered(Op::CleanupRet, Type::VOID))
    }

    /// Starts the buffers with the pad in `within %pad` or `from %pad`.
    fn buffer_token(&mut self, keyword: &str) -> Parsed<()> {
        self.buffers.blocks.clear();
        self.p.expect_word(keyword)?;
        self.value(Type::TOKEN).map(|pad| self.buffers.operands.push(pad))
    }

    /// `unwind to caller`, or else `unwind label %target` into the buffer.
    fn unwinds_to_caller(&mut self) -> Parsed<bool> {
        self.p.expect_word("unwind")?;
        if self.p.eat_word("to") {
            return self.p.expect_word("caller").map(|()| true);
        }
        self.buffer_label().map(|()| false)
    }
}
