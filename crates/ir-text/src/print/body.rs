//! Blocks, and the instructions that are no call, record or terminator.

use gyre_ir::{Access, Align, Block, Function, Indices, Inst, Module, Op, Type, Value};

use super::Names;
use super::text::Text;
use crate::flags;

/// Prints parts of one function. It prints a broken one too, as far as that can be spelled.
pub(super) struct BodyPrinter<'a> {
    pub(super) function: &'a Function<'a>,
    pub(super) module: &'a Module,
    pub(super) names: &'a Names,
    pub(super) out: &'a mut Text,
}

impl<'a> BodyPrinter<'a> {
    pub(super) fn new(function: &'a Function<'a>, names: &'a Names, out: &'a mut Text) -> Self {
        Self { function, module: function.module(), names, out }
    }

    /// From ` {` to `}` and its line's end.
    pub(super) fn body(&mut self) {
        self.out.put(" {");
        for (position, block) in self.function.blocks().enumerate() {
            let label = &self.names.block_bytes(block)[1..];
            if position > 0 || !label[0].is_ascii_digit() {
                self.out.put_padded(b"\n\n", if position > 0 { 2 } else { 1 });
                self.out.put(label);
                self.out.put(":");
            }
            for inst in self.function.insts_and_records(block) {
                let indent = if self.function.op(inst).is_debug() { 5 } else { 3 };
                self.out.put_padded(b"\n       ", indent);
                self.inst(inst);
            }
        }
        self.out.put("\n}\n");
    }

    #[inline]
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
        if let Op::Call(site) = op
            && let Some(tail) = self.module.call_site(site).tail
        {
            self.out.put(tail.keyword());
            self.out.put(" ");
        }
        self.out.put(op.keyword());
        if !flags.is_empty() {
            flags::write(flags, &mut self.out.bytes);
        }
        self.after_opcode(inst, op, ty, operands);
        if let Some(location) = location {
            self.out.put(", !dbg ");
            self.out.md(self.module, location);
        }
        for attachment in attachments {
            self.out.put(", !");
            self.out.put(self.module.md_kind_name(attachment.kind));
            self.out.put(" ");
            self.out.md(self.module, attachment.node);
        }
    }

    #[inline(always)]
    fn after_opcode(&mut self, inst: Inst, op: Op, ty: Type, operands: &[Value]) {
        match op {
            Op::Binary(_) => self.pair(operands),
            Op::ICmp(predicate) => self.word(predicate.keyword()).pair(operands),
            Op::FCmp(predicate) => self.word(predicate.keyword()).pair(operands),
            Op::Cast(_) => self.operands(operands).word("to").spaced_type(ty),
            Op::Phi => self.phi(inst, ty),
            Op::GetElementPtr(source) => {
                self.spaced_type(source);
                self.more_operands(operands);
            }
            Op::Alloca { ty: element, align, inalloca, swifterror } => {
                self.out.put_if(inalloca, " inalloca");
                self.out.put_if(swifterror, " swifterror");
                self.spaced_type(element);
                self.more_operands(operands).align(align);
                if let Some(space) = ty.address_space().filter(|space| space.0 != 0) {
                    self.out.put(format!(", addrspace({})", space.0));
                }
            }
            Op::Load(access) => {
                self.markers(access).spaced_type(ty);
                self.more_operands(operands).ordering(access).align(access.align);
            }
            Op::Store(access) => {
                self.markers(access).operands(operands).ordering(access).align(access.align)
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
            Op::Call(site) => self.call(self.module.call_site(site), operands),
            _ => self.control(inst, op, ty),
        }
    }

    #[inline]
    pub(super) fn word(&mut self, word: &str) -> &mut Self {
        self.out.put(" ");
        self.out.put(word);
        self
    }

    #[inline]
    pub(super) fn spaced_type(&mut self, ty: Type) {
        self.out.put(" ");
        self.out.ty(self.module, ty);
    }

    #[inline]
    pub(super) fn value(&mut self, value: Value) {
        self.names.put_value(self.function, value, self.out);
    }

    #[inline]
    pub(super) fn block(&mut self, block: Block) {
        self.names.put_block(block, self.out);
    }

    #[inline]
    pub(super) fn typed_value(&mut self, value: Value) {
        self.names.put_typed_value(self.function, value, self.out);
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
    #[inline]
    pub(super) fn operands(&mut self, operands: &[Value]) -> &mut Self {
        self.out.put(" ");
        self.typed_values(operands);
        self
    }

    /// `, i32 %a, i64 %b`
    #[inline]
    fn more_operands(&mut self, operands: &[Value]) -> &mut Self {
        self.out.put_if(!operands.is_empty(), ", ");
        self.typed_values(operands);
        self
    }

    /// ` i32 %a, %b`
    fn pair(&mut self, operands: &[Value]) {
        if let Some(&first) = operands.first() {
            self.spaced_type(self.function.ty(first));
            self.out.put(" ");
        }
        self.list(operands, |printer, &operand| printer.value(operand));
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

    #[inline]
    fn markers(&mut self, access: Access) -> &mut Self {
        self.out.put_if(access.ordering.is_some(), " atomic");
        self.out.put_if(access.volatile, " volatile");
        self
    }

    #[inline]
    fn ordering(&mut self, access: Access) -> &mut Self {
        let Some(ordering) = access.ordering else { return self };
        if let Some(scope) = access.scope {
            self.out.put(" syncscope(");
            self.out.quoted(self.module.symbol_text(scope));
            self.out.put(")");
        }
        self.word(ordering.keyword())
    }

    #[inline]
    fn align(&mut self, align: Option<Align>) {
        if let Some(align) = align {
            self.out.put(", align ");
            self.out.number(align.bytes());
        }
    }
}
