//! Metadata. A specialized node is read as a list of fields, whatever its kind.

use gyre_ir::{Constant, DebugLocation, Md, MdNode, MdOperand, MdOrigin};

use super::{Forward, Parser, is_node_name};
use crate::cursor::{Class, Cursor, unescape};
use crate::error::{ErrorKind, Limit, Parsed};
use crate::limits::MAX_METADATA_NUMBER;
use crate::print::respaced;

impl<'a> Parser<'a> {
    /// `!7`, or a node that is written in place.
    #[inline]
    pub(crate) fn node(&mut self) -> Parsed<Md> {
        if !self.at_numbered(b'!') {
            return self.rarer_node();
        }
        self.at += 1;
        self.node_reference(self.at - 1)
    }

    fn rarer_node(&mut self) -> Parsed<Md> {
        let mut ahead = self.cursor;
        if ahead.eat(b'!') && ahead.peek().is_ascii_digit() {
            let start = std::mem::replace(&mut self.cursor, ahead).at;
            return self.node_reference(start);
        }
        // An expression holds no parentheses, so a known one is found without parsing it.
        let (start, rest) = (self.at, &self.text[self.at..]);
        if rest.starts_with(b"!DIExpression(")
            && let Some(close) = memchr::memchr(b')', rest)
            && let Some(md) = self.inline_nodes.get(&rest[..=close])
        {
            self.skip(close + 1);
            return Ok(md);
        }
        self.nested(|p| p.node_body(false))?;
        Ok(self.inline_since(start))
    }

    /// A node, or `!"text"`.
    pub(crate) fn node_or_string(&mut self) -> Parsed<Md> {
        let start = self.at;
        match self.eat_metadata_string()? {
            Some(_) => Ok(self.inline_since(start)),
            None => self.node(),
        }
    }

    /// The metadata that was passed since `start`, kept as text.
    pub(crate) fn inline_since(&mut self, start: usize) -> Md {
        // The scan keeps no node, and an enclosing node keeps its own text. Both discard this.
        if self.forward.is_some() || self.depth > 0 {
            return Md::new(MdOrigin::Numbered(0));
        }
        let text = self.since(start);
        self.inline_nodes.get(text).unwrap_or_else(|| {
            let md = Md::new(MdOrigin::Inline(self.module.symbol(&respaced(text))));
            self.inline_nodes.insert(text, md);
            md
        })
    }

    fn eat_metadata_string(&mut self) -> Parsed<Option<&'a [u8]>> {
        let mut ahead = self.cursor;
        if !(ahead.eat(b'!') && ahead.peek() == b'"') {
            return Ok(None);
        }
        self.cursor = ahead;
        self.string().map(Some)
    }

    /// The `N` of the `!N` that starts at `start`. The `!` is passed.
    #[inline(always)]
    pub(crate) fn node_number(&mut self, start: usize) -> Parsed<u32> {
        match self.number::<u64>()? {
            number if number <= MAX_METADATA_NUMBER.into() => Ok(number as u32),
            _ => Err(self.fault_since(start, ErrorKind::Limit(Limit::MetadataNumber))),
        }
    }

    /// The rest of a use of the `!N` that starts at `start`.
    fn node_reference(&mut self, start: usize) -> Parsed<Md> {
        let number = self.node_number(start)?;
        if !self.index.has_node(number) {
            if self.forward.is_none() {
                return Err(self.undefined(start));
            }
            self.index.to_mut().nodes.entry(number).note_use(start);
        }
        Ok(Md::new(MdOrigin::Numbered(number)))
    }

    /// What follows `!7 =`.
    pub(crate) fn node_definition(&mut self) -> Parsed<MdNode> {
        let distinct = self.eat_word("distinct");
        self.node_body(distinct)
    }

    fn node_body(&mut self, distinct: bool) -> Parsed<MdNode> {
        let start = self.at;
        if !self.eat(b'!') {
            return Err(self.unexpected("a metadata node"));
        } else if self.eat(b'{') {
            let mut operands = Vec::new();
            self.list(b'}', |p| p.tuple_operand().map(|operand| operands.push(operand)))?;
            return Ok(MdNode::Tuple { distinct, operands });
        }
        let name = self.word();
        if !is_node_name(name) || self.at != start + 1 {
            self.seek(start);
            return Err(self.unexpected("a metadata node"));
        }
        self.skip(name.len());
        self.expect(b'(')?;
        if name == b"DILocation" {
            return self.location(start, distinct).map(MdNode::Location);
        }
        let has_labels = !matches!(name, b"DIExpression" | b"DIArgList");
        let mut fields = Vec::new();
        self.list(b')', |p| {
            let label = if has_labels { p.field_label()? } else { b"" };
            fields.push((String::from_utf8_lossy(label).into(), p.field_value(label)?));
            Ok(())
        })?;
        Ok(MdNode::Specialized { distinct, name: String::from_utf8_lossy(name).into(), fields })
    }

    /// The fields of the `DILocation` at `start`, and its closing parenthesis.
    fn location(&mut self, start: usize, is_distinct: bool) -> Parsed<DebugLocation> {
        let unset = DebugLocation::in_scope(Md::new(MdOrigin::Numbered(0)));
        let (mut location, mut scope) = (DebugLocation { is_distinct, ..unset }, None);
        self.list(b')', |p| {
            let at = p.at;
            match p.field_label()? {
                b"line" => location.line = p.number()?,
                b"column" => location.column = p.number()?,
                b"scope" => scope = Some(p.node()?),
                b"inlinedAt" if p.eat_word("null") => {}
                b"inlinedAt" => location.inlined_at = Some(p.node()?),
                b"isImplicitCode" if p.eat_word("false") => {}
                b"isImplicitCode" => location.is_implicit = p.expect_word("true").map(|()| true)?,
                b"atomGroup" => location.atom_group = p.number()?,
                b"atomRank" => location.atom_rank = p.number::<u32>()? as u8,
                _ => return Err(p.invalid_at(at, "a location has no such field")),
            }
            Ok(())
        })?;
        let scope = scope.ok_or_else(|| self.invalid_since(start, "a location needs a scope"))?;
        Ok(DebugLocation { scope, ..location })
    }

    fn tuple_operand(&mut self) -> Parsed<MdOperand> {
        if let Some(text) = self.eat_metadata_string()? {
            Ok(MdOperand::String(unescape(text).into()))
        } else if self.peek() == b'!' {
            self.node().map(MdOperand::Node)
        } else if self.eat_word("null") {
            Ok(MdOperand::Null)
        } else {
            self.constant_in_metadata().map(MdOperand::Constant)
        }
    }

    /// A constant in a node. The globals that it names are noted, since nothing may remove them.
    pub(crate) fn constant_in_metadata(&mut self) -> Parsed<Constant> {
        let (start, noted) = (self.at, self.forward.as_ref().map_or(0, Vec::len));
        let constant = self.typed_constant()?;
        match &mut self.forward {
            Some(forward) if forward.len() > noted => {
                forward.push(Forward::ConstantInMetadata(start))
            }
            Some(_) => {}
            None => constant.visit_globals(&mut |id| self.module.note_named_by_metadata(id)),
        }
        Ok(constant)
    }

    fn field_label(&mut self) -> Parsed<&'a [u8]> {
        let label = self.word();
        if label.is_empty() {
            return Err(self.unexpected("a field's label"));
        }
        self.skip(label.len());
        self.expect(b':')?;
        Ok(label)
    }

    fn field_value(&mut self, label: &[u8]) -> Parsed<MdOperand> {
        let start = self.at;
        match self.peek() {
            b'!' => return self.node_or_string().map(MdOperand::Node),
            b'"' => return Ok(MdOperand::String(unescape(self.string()?).into())),
            b'{' if label == b"operands" => {
                self.skip(1);
                self.list(b'}', |p| p.tuple_operand().map(drop))?;
            }
            _ if self.at_type() || self.word() == b"null" => return self.tuple_operand(),
            _ => literals(self)?,
        }
        Ok(MdOperand::Literal(String::from_utf8_lossy(&respaced(self.since(start))).into()))
    }

    /// The name of an attachment or of named metadata, with its escapes.
    #[inline]
    pub(crate) fn metadata_name(&mut self) -> Parsed<&'a [u8]> {
        let start = self.at + 1;
        let end = Class::Token.run_end(self.text, start);
        if self.peek() != b'!' || end == start || self.byte(start).is_ascii_digit() {
            return Err(self.unexpected("a metadata name such as `!dbg`"));
        }
        self.seek(end);
        Ok(&self.text[start..end])
    }
}

/// Numbers and keywords, joined by `|`.
fn literals(cursor: &mut Cursor) -> Parsed<()> {
    loop {
        let start = cursor.at + usize::from(cursor.peek() == b'-');
        let end = Class::Word.run_end(cursor.text, start);
        if end == start {
            return Err(cursor.unexpected("a field's value"));
        }
        cursor.seek(end);
        if !cursor.eat(b'|') {
            return Ok(());
        }
    }
}
