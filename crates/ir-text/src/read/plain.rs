//! A quick reading of the commonest statements, where they are written as LLVM prints them.
//!
//! This accepts a subset of what the other modules do, which get every other statement and report
//! every fault. Nothing is appended before the end of the instruction has been seen.

use gyre_ir::{
    Access, Align, Attachment, BinaryOp, CastOp, DebugKind, DebugPlace, DebugRecord, Flags, Inst,
    IntPredicate, Md, MdKind, Op, Type, Value,
};

use super::line::Line;
use super::locals::Key;
use crate::cursor::{find, line_length, name_length};

impl Line<'_, '_, '_> {
    /// `name:`, and the comment that lists its predecessors.
    #[inline(always)]
    pub(super) fn label(&mut self) -> Option<Key> {
        let key = self.bare_name()?;
        self.pass(b":")?;
        self.skip(find(self.rest, |byte| byte != b' '))?;
        if self.pass(b";").is_some() {
            self.skip(line_length(self.rest))?;
        }
        self.leave();
        Some(key)
    }

    /// `%name =`
    #[inline(always)]
    pub(super) fn result_name(&mut self) -> Option<Key> {
        self.pass(b"%")?;
        let key = self.bare_name()?;
        self.pass(b" = ").filter(|()| self.rest.first().is_some_and(u8::is_ascii_lowercase))?;
        (self.body.p.passed, self.body.p.at) = (self.at() - 1, self.at());
        Some(key)
    }

    #[inline(always)]
    pub(super) fn instruction(&mut self) -> Option<Inst> {
        match self.rest.first_chunk()? {
            b"load" => self.load(),
            b"stor" => self.store(),
            b"gete" => self.get_element_ptr(),
            b"br l" => self.jump(),
            b"br i" => self.branch(),
            b"phi " => self.phi(),
            b"#dbg" => self.debug_value(),
            b"call" | b"tail" => None,
            b"icmp" => {
                self.pass(b"icmp ")?;
                let op = Op::ICmp(self.keyword(IntPredicate::from_keyword)?);
                self.pair(op, Flags::empty())
            }
            _ => {
                let op = self.keyword(|word| {
                    let binary = BinaryOp::from_keyword(word).map(Op::Binary);
                    binary.or_else(|| CastOp::from_keyword(word).map(Op::Cast))
                })?;
                let flags = self.flags(op.allowed_flags());
                if let Op::Cast(_) = op { self.cast(op, flags) } else { self.pair(op, flags) }
            }
        }
    }

    #[inline(always)]
    fn append(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Option<Inst> {
        self.end()?;
        Some(self.body.b.append_flagged(op, flags, ty, operands))
    }

    #[inline(always)]
    fn load(&mut self) -> Option<Inst> {
        self.pass(b"load ")?;
        let ty = self.ty()?;
        let (address, access) = self.address()?;
        self.append(Op::Load(access), Flags::empty(), ty, &[address])
    }

    #[inline(always)]
    fn store(&mut self) -> Option<Inst> {
        self.pass(b"store ")?;
        let (_, value) = self.typed_value()?;
        let (address, access) = self.address()?;
        self.append(Op::Store(access), Flags::empty(), Type::VOID, &[value, address])
    }

    #[inline(always)]
    fn address(&mut self) -> Option<(Value, Access)> {
        self.pass(b", ptr ")?;
        let address = self.value(Type::PTR)?;
        self.pass(b", align ")?;
        let bytes = match *self.rest.first_chunk()? {
            [digit @ b'0'..=b'9', ..b'0'] => self.skip(1).map(|()| u32::from(digit - b'0'))?,
            _ => self.number()?,
        };
        let align = Some(Align::from_bytes(bytes.into())?);
        Some((address, Access { align, ..Access::default() }))
    }

    #[inline(always)]
    fn get_element_ptr(&mut self) -> Option<Inst> {
        self.pass(b"getelementptr ")?;
        let mut flags = Flags::empty();
        flags.set(Flags::INBOUNDS, self.pass(b"inbounds ").is_some());
        flags.set(Flags::NUW, self.pass(b"nuw ").is_some());
        let op = Op::GetElementPtr(self.ty()?);
        self.pass(b", ptr ")?;
        let mut operands = [self.value(Type::PTR)?; 4];
        let mut count = 1;
        while !self.rest.starts_with(b", !") && self.pass(b", ").is_some() {
            *operands.get_mut(count)? = self.typed_value().filter(|it| it.0.is_int())?.1;
            count += 1;
        }
        self.append(op, flags, Type::PTR, operands.get(..count)?)
    }

    #[inline(always)]
    fn pair(&mut self, op: Op, flags: Flags) -> Option<Inst> {
        let (mut ty, left) = self.typed_value()?;
        self.pass(b", ")?;
        let right = self.value(ty)?;
        if let Op::ICmp(_) = op {
            ty = self.body.b.types().with_scalar(ty, Type::I1);
        }
        self.append(op, flags, ty, &[left, right])
    }

    #[inline(always)]
    fn cast(&mut self, op: Op, flags: Flags) -> Option<Inst> {
        let (_, operand) = self.typed_value()?;
        self.pass(b" to ")?;
        let ty = self.ty()?;
        self.append(op, flags, ty, &[operand])
    }

    #[inline(always)]
    fn jump(&mut self) -> Option<Inst> {
        self.pass(b"br label ")?;
        let target = self.block()?;
        self.leave();
        Some(self.body.b.jump(target))
    }

    #[inline(always)]
    fn branch(&mut self) -> Option<Inst> {
        self.pass(b"br i1 ")?;
        let condition = self.value(Type::I1)?;
        self.pass(b", label ")?;
        let if_true = self.block()?;
        self.pass(b", label ")?;
        let if_false = self.block()?;
        self.leave();
        Some(self.body.b.branch(condition, if_true, if_false))
    }

    #[inline(always)]
    fn phi(&mut self) -> Option<Inst> {
        self.pass(b"phi ")?;
        let ty = self.ty()?;
        self.pass(b" [ ")?;
        self.body.buffers.operands.clear();
        self.body.buffers.blocks.clear();
        loop {
            let input = self.value(ty)?;
            self.pass(b", ")?;
            let source = self.block()?;
            self.body.buffers.operands.push(input);
            self.body.buffers.blocks.push(source);
            if self.pass(b" ], [ ").is_none() {
                break;
            }
        }
        self.pass(b" ]")?;
        self.end()?;
        Some(self.body.b.phi(ty, &self.body.buffers.operands, &self.body.buffers.blocks))
    }

    #[inline(always)]
    fn debug_value(&mut self) -> Option<Inst> {
        self.pass(b"#dbg_value(").filter(|()| !self.rest.starts_with(b"!"))?;
        let (_, value) = self.typed_value()?;
        let (subject, expression) = (self.next_node()?, self.next_expression()?);
        let location = self.next_node()?;
        self.pass(b")")?;
        self.leave();
        let place = Some((DebugPlace::Operand, expression));
        let b = &mut self.body.b;
        let op = b.add_record(DebugRecord { kind: DebugKind::Value, subject, place, assign: None });
        let inst = b.append_flagged(op, Flags::empty(), Type::VOID, &[value]);
        b.set_location(inst, Some(location));
        Some(inst)
    }

    #[inline(always)]
    fn next_node(&mut self) -> Option<Md> {
        self.pass(b", !")?;
        self.node_number()
    }

    #[inline(always)]
    fn next_expression(&mut self) -> Option<Md> {
        const EMPTY: &[u8; 15] = b"!DIExpression()";
        self.pass(b", ")?;
        let is_empty = self.rest.starts_with(EMPTY);
        if let (true, Some(known)) = (is_empty, self.body.buffers.empty_expression) {
            return self.pass(EMPTY).map(|()| known);
        }
        let expression = self.generally(|body| body.p.node())?;
        if is_empty {
            self.body.buffers.empty_expression = Some(expression);
        }
        Some(expression)
    }

    /// Every attachment of `inst`. All but its location go into the buffer.
    #[inline(always)]
    pub(super) fn attachments(&mut self, inst: Inst) -> Option<()> {
        if self.pass(b", !dbg !").is_some() {
            let location = self.node_number()?;
            self.body.b.set_location(inst, Some(location));
        }
        while self.pass(b", !").is_some() {
            let attachment =
                Attachment { kind: self.attachment_kind()?, node: self.node_number()? };
            self.body.buffer_attachment(attachment)?;
        }
        self.leave();
        Some(())
    }

    /// `name !`
    #[inline(always)]
    fn attachment_kind(&mut self) -> Option<MdKind> {
        if self.pass(b"tbaa !").is_some() {
            return Some(MdKind::Tbaa);
        }
        let name = self.rest.get(..name_length(self.rest))?;
        self.skip(name.len())?;
        self.pass(b" !").filter(|()| !matches!(name, [] | [b'0'..=b'9', ..] | b"dbg"))?;
        Some(self.body.p.module.md_kind(name))
    }
}
