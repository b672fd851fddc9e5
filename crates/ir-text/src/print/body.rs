//! Blocks, and the instructions that are no call, record or terminator.

use gyre_ir::{
    Access, Align, BinaryOp, Block, CastOp, Flags, Function, Indices, Inst, IntPredicate, MdKind,
    Module, Op, Type, Value,
};

use super::Names;
use super::keyword::padded;
use super::text::Text;
use crate::flags;

/// Prints parts of one function. It prints a broken one too, as far as that can be spelled.
pub(super) struct BodyPrinter<'a> {
    pub(super) function: &'a Function<'a>,
    pub(super) module: &'a Module,
    pub(super) names: &'a Names,
    /// Owning this lets the compiler keep its length in a register.
    pub(super) out: Text,
}

impl<'a> BodyPrinter<'a> {
    pub(super) fn new(function: &'a Function<'a>, names: &'a Names, out: Text) -> Self {
        Self { function, module: function.module(), names, out }
    }

    /// From ` {` to `}` and its line's end.
    pub(super) fn body(mut self) -> Text {
        self.out.put(" {");
        for (position, block) in self.function.blocks().enumerate() {
            if position > 0 || !self.names.block_bytes(block)[1].is_ascii_digit() {
                self.out.put_padded(b"\n\n", if position > 0 { 2 } else { 1 });
                self.names.put_label(block, &mut self.out);
                self.out.put(":");
            }
            for inst in self.function.insts_and_records(block) {
                let indent = if self.function.op(inst).is_debug() { 5 } else { 3 };
                self.out.put_padded(b"\n       ", indent);
                self.inst(inst);
            }
        }
        self.out.put("\n}\n");
        self.out
    }

    #[inline(always)]
    pub(super) fn inst(&mut self, inst: Inst) {
        // Reading everything before the first write lets one bounds check serve.
        let function = self.function;
        let (op, ty, flags) = (function.op(inst), function.ty(inst.value()), function.flags(inst));
        let (location, attachments) = (function.location(inst), function.attachments(inst));
        let operands = function.operands(inst);
        if let Op::Debug(record) = op {
            return self.record(inst, self.function.record(record));
        } else if ty != Type::VOID {
            self.value(inst.value());
            self.out.put(" = ");
        }
        self.operation(inst, op, flags, ty, operands);
        if let Some(location) = location {
            self.out.md_after(", !dbg !", self.module, location);
        }
        for attachment in attachments {
            if attachment.kind == MdKind::Tbaa {
                self.out.md_after(", !tbaa !", self.module, attachment.node);
                continue;
            }
            self.out.put(", !");
            self.out.put(self.module.md_kind_name(attachment.kind));
            self.out.md_after(" !", self.module, attachment.node);
        }
    }

    /// Each arm writes its own opcode, which is then a constant.
    #[inline(always)]
    fn operation(&mut self, inst: Inst, op: Op, flags: Flags, ty: Type, operands: &[Value]) {
        match op {
            Op::Binary(_) => self.opcode(op, flags).pair(operands),
            Op::ICmp(predicate) => {
                self.opcode(op, flags).out.put(" ");
                self.out.keyword(padded!(IntPredicate, predicate));
                self.pair(operands)
            }
            Op::Cast(_) => self.opcode(op, flags).operands(operands).word("to").spaced_type(ty),
            Op::Phi => self.opcode(op, flags).phi(inst, ty),
            Op::GetElementPtr(source) => {
                self.opcode(op, flags).spaced_type(source);
                self.more_operands(operands);
            }
            Op::Load(access) => {
                self.opcode(op, flags).markers(access).spaced_type(ty);
                self.more_operands(operands).ordering(access).align(access.align);
            }
            Op::Store(access) => {
                self.opcode(op, flags).markers(access).operands(operands);
                self.ordering(access).align(access.align)
            }
            Op::Jump | Op::Branch => self.opcode(op, flags).branch(inst, op, operands),
            Op::Call(site) => {
                let site = self.module.call_site(site);
                if let Some(tail) = site.tail {
                    self.out.put(tail.keyword());
                    self.out.put(" ");
                }
                self.opcode(op, flags).call(site, operands)
            }
            _ => self.opcode(op, flags).after_rarer_opcode(inst, op, ty, operands),
        }
    }

    #[inline(always)]
    fn opcode(&mut self, op: Op, flags: Flags) -> &mut Self {
        match op {
            Op::Binary(op) => self.out.keyword(padded!(BinaryOp, op)),
            Op::Cast(op) => self.out.keyword(padded!(CastOp, op)),
            _ => self.out.put(op.keyword()),
        }
        if !flags.is_empty() {
            flags::write(flags, &mut self.out.bytes);
        }
        self
    }

    #[inline(never)]
    fn after_rarer_opcode(&mut self, inst: Inst, op: Op, ty: Type, operands: &[Value]) {
        match op {
            Op::FCmp(predicate) => self.word(predicate.keyword()).pair(operands),
            Op::Alloca { ty: element, align, inalloca, swifterror } => {
                self.out.put_if(inalloca, " inalloca");
                self.out.put_if(swifterror, " swifterror");
                self.spaced_type(element);
                self.more_operands(operands).align(align);
                if let Some(space) = ty.address_space().filter(|space| space.0 != 0) {
                    self.out.put(format!(", addrspace({})", space.0));
                }
            }
            Op::Fence(access) => _ = self.ordering(access),
            Op::CmpXchg { access, failure, weak } => {
                self.out.put_if(weak, " weak");
                self.out.put_if(access.volatile, " volatile");
                self.operands(operands)
                    .ordering(access)
                    .word(failure.keyword())
                    .align(access.align);
            }
            Op::AtomicRmw(op, access) => {
                self.out.put_if(access.volatile, " volatile");
                self.word(op.keyword()).operands(operands).ordering(access).align(access.align);
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => self.operands(operands).path(path),
            Op::VaArg => {
                self.operands(operands).out.put(",");
                self.spaced_type(ty);
            }
            Op::FNeg | Op::Freeze | Op::Select => _ = self.operands(operands),
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => {
                _ = self.operands(operands)
            }
            _ => self.control(inst, op, ty),
        }
    }

    #[inline(always)]
    pub(super) fn word(&mut self, word: &str) -> &mut Self {
        self.out.put(" ");
        self.out.put(word);
        self
    }

    #[inline(always)]
    pub(super) fn spaced_type(&mut self, ty: Type) {
        self.out.put(" ");
        self.out.ty(self.module, ty);
    }

    #[inline(always)]
    pub(super) fn value(&mut self, value: Value) {
        self.names.put_value(self.function, value, &mut self.out);
    }

    #[inline(always)]
    pub(super) fn block(&mut self, block: Block) {
        self.names.put_block(block, &mut self.out);
    }

    #[inline(always)]
    pub(super) fn typed_value(&mut self, value: Value) {
        self.names.put_typed_value(self.function, value, &mut self.out);
    }

    /// Prints each item, with commas between them.
    #[inline]
    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut put: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            self.out.put_if(position > 0, ", ");
            put(self, item);
        }
    }

    pub(super) fn typed_values(&mut self, values: &[Value]) {
        self.list(values, |printer, &value| printer.typed_value(value));
    }

    /// ` i32 %a, i64 %b`
    #[inline(always)]
    pub(super) fn operands(&mut self, operands: &[Value]) -> &mut Self {
        self.out.put(" ");
        let Some((&first, rest)) = operands.split_first() else { return self };
        self.typed_value(first);
        self.more_operands(rest)
    }

    /// `, i32 %a, i64 %b`
    #[inline(always)]
    fn more_operands(&mut self, operands: &[Value]) -> &mut Self {
        for &operand in operands {
            self.out.put(", ");
            self.typed_value(operand);
        }
        self
    }

    /// ` i32 %a, %b`
    #[inline(always)]
    fn pair(&mut self, operands: &[Value]) {
        let Some((&first, rest)) = operands.split_first() else { return };
        self.operands(&[first]);
        for &operand in rest {
            self.out.put(", ");
            self.value(operand);
        }
    }

    fn phi(&mut self, phi: Inst, ty: Type) {
        self.spaced_type(ty);
        let edge_count =
            self.function.defining_block(phi.value()).map(|it| self.function.edges_into(it).len());
        if edge_count != Some(self.function.operands(phi).len()) {
            return self.out.put(" <inputs that match no edges>");
        }
        for (position, (edge, input)) in self.function.phi_inputs_as_written(phi).enumerate() {
            self.out.put_if(position > 0, ",");
            self.out.put(" [ ");
            self.value(input);
            self.out.put(", ");
            self.block(edge.from);
            self.out.put(" ]");
        }
    }

    fn path(&mut self, path: Indices) {
        for &index in self.module.indices(path) {
            self.out.put(", ");
            self.out.number(index);
        }
    }

    #[inline(always)]
    fn markers(&mut self, access: Access) -> &mut Self {
        self.out.put_if(access.ordering.is_some(), " atomic");
        self.out.put_if(access.volatile, " volatile");
        self
    }

    #[inline(always)]
    fn ordering(&mut self, access: Access) -> &mut Self {
        let Some(ordering) = access.ordering else { return self };
        if let Some(scope) = access.scope {
            self.out.put(" syncscope(");
            self.out.quoted(self.module.sync_scope_name(scope));
            self.out.put(")");
        }
        self.word(ordering.keyword())
    }

    #[inline(always)]
    fn align(&mut self, align: Option<Align>) {
        match align.map(Align::bytes) {
            Some(digit @ ..10) => {
                self.out.put(", align ");
                self.out.put([b'0' + digit as u8]);
            }
            Some(bytes) => self.out.number_after(", align ", bytes),
            None => {}
        }
    }
}
