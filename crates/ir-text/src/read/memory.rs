//! Instructions that allocate, read, write or order memory.

use gyre_ir::{Access, Align, Inst, Op, Ordering, RmwOp, Type};

use super::BodyReader;
use crate::cursor::unescape;
use crate::error::{ErrorKind, Limit, Parsed};

impl BodyReader<'_, '_> {
    pub(super) fn alloca(&mut self) -> Parsed<Inst> {
        let (inalloca, swifterror) = (self.p.eat_word("inalloca"), self.p.eat_word("swifterror"));
        let ty = self.p.value_type()?;
        let (mut align, mut space) = (None, None);
        while space.is_none() && self.p.eat_operand_comma() {
            if align.is_none() && self.p.eat_word("align") {
                align = Some(self.p.alignment()?);
            } else if let Some(stated) = self.p.address_space()? {
                space = Some(stated);
            } else if align.is_none() && self.buffers.operands.is_empty() {
                self.buffer_typed_value()?;
            } else {
                return Err(self.p.unexpected("`addrspace` or an attachment"));
            }
        }
        let op = Op::Alloca { ty, align, inalloca, swifterror };
        Ok(self.append_buffered(op, Type::pointer(space.unwrap_or_default())))
    }

    pub(super) fn load(&mut self) -> Parsed<Inst> {
        let (is_atomic, volatile) = (self.p.eat_word("atomic"), self.p.eat_word("volatile"));
        let ty = self.p.value_type()?;
        let address = self.next_typed_value()?;
        let access = self.access(is_atomic, volatile)?;
        Ok(self.append(Op::Load(access), ty, &[address]))
    }

    pub(super) fn store(&mut self) -> Parsed<Inst> {
        let (is_atomic, volatile) = (self.p.eat_word("atomic"), self.p.eat_word("volatile"));
        let operands = [self.typed_value()?, self.next_typed_value()?];
        let access = self.access(is_atomic, volatile)?;
        Ok(self.append(Op::Store(access), Type::VOID, &operands))
    }

    pub(super) fn fence(&mut self) -> Parsed<Inst> {
        let access = self.scope_and_ordering()?;
        Ok(self.append(Op::Fence(access), Type::VOID, &[]))
    }

    pub(super) fn compare_exchange(&mut self) -> Parsed<Inst> {
        let (weak, volatile) = (self.p.eat_word("weak"), self.p.eat_word("volatile"));
        let operands = [self.typed_value()?, self.next_typed_value()?, self.next_typed_value()?];
        let (success, failure) = (self.scope_and_ordering()?, self.ordering()?);
        let access = Access { align: self.stated_alignment()?, volatile, ..success };
        let ty = self.b.types().tuple(&[self.b.ty(operands[1]), Type::I1]);
        Ok(self.append(Op::CmpXchg { access, failure, weak }, ty, &operands))
    }

    pub(super) fn read_modify_write(&mut self) -> Parsed<Inst> {
        let volatile = self.p.eat_word("volatile");
        let op = self.p.keyword("an atomic operation", RmwOp::from_keyword)?;
        let operands = [self.typed_value()?, self.next_typed_value()?];
        let access = self.access(true, volatile)?;
        Ok(self.append(Op::AtomicRmw(op, access), self.b.ty(operands[1]), &operands))
    }

    /// What follows the operands.
    #[inline(always)]
    fn access(&mut self, is_atomic: bool, volatile: bool) -> Parsed<Access> {
        let access = if is_atomic { self.scope_and_ordering()? } else { Access::default() };
        Ok(Access { align: self.stated_alignment()?, volatile, ..access })
    }

    fn scope_and_ordering(&mut self) -> Parsed<Access> {
        let mut scope = None;
        if self.p.eat_word("syncscope") {
            let (at, name) = (self.p.at, unescape(self.p.parenthesized(|p| p.string())?));
            let too_many = || self.p.fault_at(at, ErrorKind::Limit(Limit::SyncScopes));
            scope = Some(self.p.module.sync_scope(&name).ok_or_else(too_many)?);
        }
        Ok(Access { scope, ordering: Some(self.ordering()?), ..Access::default() })
    }

    fn ordering(&mut self) -> Parsed<Ordering> {
        self.p.keyword("an ordering such as `seq_cst`", Ordering::from_keyword)
    }

    #[inline]
    fn stated_alignment(&mut self) -> Parsed<Option<Align>> {
        if !self.p.eat_operand_comma() {
            return Ok(None);
        }
        self.p.expect_word("align")?;
        self.p.alignment().map(Some)
    }
}
