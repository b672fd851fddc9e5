//! Debug records, and the `llvm.dbg.*` calls that they replaced.

use gyre_ir::{
    DebugAssign, DebugKind, DebugPlace, DebugRecord, Inst, Md, MdNode, MdOperand, MdOrigin, Type,
};

use super::BodyReader;
use crate::error::Parsed;

/// How the fields of a record are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Record,
    /// Each after `metadata`.
    Call,
}

impl BodyReader<'_, '_> {
    /// `#dbg_value(...)` and its like.
    pub(super) fn debug_record(&mut self) -> Parsed<Inst> {
        self.p.at += 1;
        let kind =
            self.p.keyword("a debug record such as `#dbg_value`", DebugKind::from_keyword)?;
        self.p.expect(b'(')?;
        let (record, _) = self.record_fields(kind, Syntax::Record)?;
        let location = self.next_node(Syntax::Record)?;
        self.p.expect(b')')?;
        let inst = self.append_record(record);
        self.b.set_location(inst, Some(location));
        Ok(inst)
    }

    fn append_record(&mut self, record: DebugRecord) -> Inst {
        let op = self.b.add_record(record);
        self.append_buffered(op, Type::VOID)
    }

    /// The rest of `call void @llvm.dbg.value(...)` or its like, if that comes next.
    #[inline]
    pub(super) fn eat_debug_intrinsic(&mut self) -> Parsed<Option<Inst>> {
        const PREFIX: &[u8] = b"@llvm.dbg.";
        let mut ahead = *self.p;
        if ahead.peek() == b'a' && ahead.eat_word("addrspace") {
            ahead.skip_parentheses()?;
        }
        if !ahead.eat_word("void") {
            return Ok(None);
        } else if ahead.peek() == b'(' {
            ahead.skip_parentheses()?;
        }
        if !ahead.text[ahead.at..].starts_with(PREFIX) {
            return Ok(None);
        }
        let name = &ahead.token()[PREFIX.len()..];
        let kind = match name {
            b"value" | b"addr" => DebugKind::Value,
            b"declare" => DebugKind::Declare,
            b"assign" => DebugKind::Assign,
            b"label" => DebugKind::Label,
            _ => return Ok(None),
        };
        *self.p = ahead;
        self.p.expect(b'(')?;
        let (mut record, has_offset) = self.record_fields(kind, Syntax::Call)?;
        self.p.expect(b')')?;
        self.p.attributes()?;
        if name == b"addr" {
            record.place =
                record.place.map(|(place, expression)| (place, self.dereferenced(expression)));
        }
        let inst = self.append_record(record);
        // No record has an offset, so LLVM too drops such a call.
        if has_offset {
            self.b.erase(inst);
        }
        Ok(Some(inst))
    }

    /// Everything but the location, and whether there is an offset other than zero.
    fn record_fields(&mut self, kind: DebugKind, syntax: Syntax) -> Parsed<(DebugRecord, bool)> {
        self.field_prefix(syntax)?;
        if kind == DebugKind::Label {
            let subject = self.p.node()?;
            return Ok((DebugRecord { kind, subject, place: None, assign: None }, false));
        }
        let place = self.place()?;
        let has_offset = syntax == Syntax::Call && self.old_offset()? != 0;
        let (subject, expression) = (self.next_node(syntax)?, self.next_node(syntax)?);
        let assign = (kind == DebugKind::Assign).then(|| self.assign_fields(syntax)).transpose()?;
        Ok((DebugRecord { kind, subject, place: Some((place, expression)), assign }, has_offset))
    }

    /// `llvm.dbg.value` once had an offset as its second argument.
    fn old_offset(&mut self) -> Parsed<u64> {
        let mut ahead = *self.p;
        if !(ahead.eat(b',') && ahead.eat_word("i64")) {
            return Ok(0);
        }
        *self.p = ahead;
        self.p.number()
    }

    fn assign_fields(&mut self, syntax: Syntax) -> Parsed<DebugAssign> {
        let id = self.next_node(syntax)?;
        self.p.expect(b',')?;
        self.field_prefix(syntax)?;
        let (start, address) = (self.p.at, self.place()?);
        if address == DebugPlace::List {
            return Err(self.p.invalid_since(start, "an address is one value"));
        }
        Ok(DebugAssign { id, address, expression: self.next_node(syntax)? })
    }

    #[inline]
    fn field_prefix(&mut self, syntax: Syntax) -> Parsed<()> {
        if syntax == Syntax::Call { self.p.expect_word("metadata") } else { Ok(()) }
    }

    fn next_node(&mut self, syntax: Syntax) -> Parsed<Md> {
        self.p.expect(b',')?;
        self.field_prefix(syntax)?;
        self.p.node()
    }

    /// Reads any operands into the buffer.
    fn place(&mut self) -> Parsed<DebugPlace> {
        if self.p.peek() != b'!' {
            self.buffer_typed_value().map(|()| DebugPlace::Operand)
        } else if self.p.eat_word("!DIArgList") {
            self.p.expect(b'(')?;
            self.list(b')', Self::buffer_typed_value).map(|()| DebugPlace::List)
        } else {
            self.p.node_or_string().map(DebugPlace::Node)
        }
    }

    /// `expression` with a `DW_OP_deref` at its end, which is what `llvm.dbg.addr` means.
    fn dereferenced(&self, expression: Md) -> Md {
        let Some(MdNode::Specialized { fields, .. }) = self.p.module.node(expression) else {
            return expression;
        };
        let words = fields.iter().filter_map(|field| match &field.1 {
            MdOperand::Literal(word) => Some(&**word),
            _ => None,
        });
        let mut words: Vec<&str> = words.collect();
        let trailer = words
            .iter()
            .position(|word| matches!(*word, "DW_OP_stack_value" | "DW_OP_LLVM_fragment"));
        words.insert(trailer.unwrap_or(words.len()), "DW_OP_deref");
        let text = format!("!DIExpression({})", words.join(", "));
        Md::new(MdOrigin::Inline(self.p.module.symbol(text.as_bytes())))
    }
}
