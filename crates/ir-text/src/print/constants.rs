//! Constants and metadata.

use gyre_ir::{
    Compound, Constant, ConstantExpr, ConstantKind, DebugLocation, GlobalId, Ident, Int, Md,
    MdNode, MdOperand, MdOrigin, Module, Op, Type,
};

use super::text::{Filler, Text};
use crate::{flags, float};

impl Text {
    pub(super) fn typed_constant(&mut self, module: &Module, constant: &Constant) {
        self.ty(module, constant.ty);
        self.put(" ");
        self.constant(module, constant);
    }

    pub(super) fn constant(&mut self, module: &Module, constant: &Constant) {
        let ty = constant.ty;
        match &constant.kind {
            ConstantKind::Int(value) => self.int(value),
            ConstantKind::Float(bits) => {
                float::write(bits, ty.float_kind().expect("a float's type"), &mut self.bytes);
            }
            ConstantKind::Zero if ty.is_pointer() => self.put("null"),
            ConstantKind::Zero if ty == Type::TOKEN => self.put("none"),
            ConstantKind::Zero => self.put("zeroinitializer"),
            ConstantKind::Undef => self.put("undef"),
            ConstantKind::Poison => self.put("poison"),
            ConstantKind::Global(id) => self.global(module, "", *id),
            ConstantKind::DsoLocalEquivalent(id) => {
                self.global(module, "dso_local_equivalent ", *id)
            }
            ConstantKind::NoCfi(id) => self.global(module, "no_cfi ", *id),
            ConstantKind::Aggregate(members) => {
                self.enclosed(module, brackets(module, ty), members)
            }
            ConstantKind::Bytes(bytes) => {
                self.put("c");
                self.quoted(bytes);
            }
            ConstantKind::Splat(lane) => {
                self.enclosed(module, ["splat (", ")"], std::slice::from_ref(lane))
            }
            ConstantKind::PtrAuth(operands) => self.enclosed(module, ["ptrauth (", ")"], operands),
            ConstantKind::Expr(expr) => self.expression(module, expr, ty),
            ConstantKind::BlockAddress(function, label) => {
                self.block_address(module, *function, label)
            }
            ConstantKind::InlineAsm(asm) => self.put(&asm.text),
            ConstantKind::Metadata(md) => self.md(module, *md),
        }
    }

    #[inline]
    fn int(&mut self, value: &Int) {
        match value.to_i64() {
            Some(bit) if value.width() == 1 => self.put(if bit == 0 { "false" } else { "true" }),
            Some(value) => self.signed(value),
            None => self.put(value.to_string()),
        }
    }

    #[inline]
    fn global(&mut self, module: &Module, prefix: &str, id: GlobalId) {
        self.put(prefix);
        self.ident(b'@', module.global(id).name());
    }

    fn enclosed(&mut self, module: &Module, [open, close]: [&str; 2], members: &[Constant]) {
        self.put(open);
        self.list(members, |out, member| out.typed_constant(module, member));
        self.put(close);
    }

    fn expression(&mut self, module: &Module, expr: &ConstantExpr, ty: Type) {
        self.put(expr.op.keyword());
        flags::write(expr.flags, &mut self.bytes);
        if let Some((start, end)) = expr.in_range {
            self.put(format!(" inrange({start}, {end})"));
        }
        self.put(" (");
        if let Op::GetElementPtr(source) = expr.op {
            self.ty(module, source);
            self.put(", ");
        }
        self.list(&expr.operands, |out, operand| out.typed_constant(module, operand));
        if let Op::Cast(_) = expr.op {
            self.put(" to ");
            self.ty(module, ty);
        }
        self.put(")");
    }

    fn block_address(&mut self, module: &Module, function: GlobalId, label: &Ident) {
        self.global(module, "blockaddress(", function);
        self.put(", ");
        let start = self.bytes.len();
        self.ident(b'%', label);
        if let Ident::Numbered(number) = *label {
            self.hole_since(start, Filler::Label(module.global(function).name().clone(), number));
        }
        self.put(")");
    }

    pub(super) fn md(&mut self, module: &Module, md: Md) {
        match md.origin() {
            MdOrigin::Numbered(number) => self.number_after("!", number),
            MdOrigin::Inline(symbol) => match module.symbol_text(symbol) {
                // Only these can hold a `blockaddress`, which needs a hole.
                text if !text.starts_with(b"!DIExpression") && text.contains(&b'%') => {
                    self.respace(text)
                }
                text => self.put(text),
            },
            MdOrigin::Fresh(index) => {
                self.put("!");
                self.hole_since(self.bytes.len(), Filler::Node(index));
            }
        }
    }

    /// [`Self::md`] after a short constant `prefix` that ends with the `!`.
    #[inline(always)]
    pub(super) fn md_after(&mut self, prefix: &str, module: &Module, md: Md) {
        if let MdOrigin::Numbered(number) = md.origin() {
            return self.number_after(prefix, number);
        }
        self.put(&prefix[..prefix.len() - 1]);
        self.md(module, md);
    }

    pub(super) fn node(&mut self, module: &Module, node: &MdNode) {
        match node {
            MdNode::Tuple { distinct, operands } => {
                self.put(if *distinct { "distinct !{" } else { "!{" });
                self.list(operands, |out, operand| {
                    out.put_if(matches!(operand, MdOperand::String(_)), "!");
                    out.md_operand(module, operand);
                });
                self.put("}");
            }
            MdNode::Location(location) => self.location(module, location),
            MdNode::Specialized { distinct, name, fields } => {
                self.put(if *distinct { "distinct !" } else { "!" });
                self.put(&**name);
                self.put("(");
                self.list(fields, |out, (label, value)| {
                    out.put(&**label);
                    out.put_if(!label.is_empty(), ": ");
                    out.md_operand(module, value);
                });
                self.put(")");
            }
        }
    }

    fn location(&mut self, module: &Module, location: &DebugLocation) {
        self.put_if(location.is_distinct, "distinct ");
        self.put("!DILocation(");
        self.number_after("line: ", location.line);
        if location.column != 0 {
            self.number_after(", column: ", location.column);
        }
        self.md_after(", scope: !", module, location.scope);
        if let Some(call) = location.inlined_at {
            self.md_after(", inlinedAt: !", module, call);
        }
        self.put_if(location.is_implicit, ", isImplicitCode: true");
        if location.atom_group != 0 {
            self.number_after(", atomGroup: ", location.atom_group);
            self.number_after(", atomRank: ", location.atom_rank);
        }
        self.put(")");
    }

    fn md_operand(&mut self, module: &Module, operand: &MdOperand) {
        match operand {
            MdOperand::Null => self.put("null"),
            MdOperand::Node(md) => self.md(module, *md),
            MdOperand::String(text) => self.quoted(text),
            MdOperand::Constant(constant) => self.typed_constant(module, constant),
            MdOperand::Literal(text) => self.put(&**text),
        }
    }
}

/// What stands around the members of a constant of this type.
fn brackets(module: &Module, ty: Type) -> [&'static str; 2] {
    match module.types().as_struct(ty).map(|body| (body.packed, body.fields.is_empty())) {
        Some((false, false)) => ["{ ", " }"],
        Some((false, true)) => ["{", "}"],
        Some((true, false)) => ["<{ ", " }>"],
        Some((true, true)) => ["<{", "}>"],
        None if matches!(module.types().compound(ty), Some(Compound::Array { .. })) => ["[", "]"],
        None => ["<", ">"],
    }
}
