//! Reads one body into a [`Function`].
//!
//! The reader checks what it needs to build the IR: names resolve, each operand has the type that
//! is stated for it, blocks end in one terminator, phis match predecessors, and arguments match the
//! call's function type. The other type rules, and dominance, are the verifier's.

mod calls;
mod control;
mod debug;
mod instructions;
mod integers;
mod locals;
mod memory;

use std::ops::Range;

use gyre_ir::{Attachment, Block, Builder, Function, GlobalId, Inst, MdKind, Op, Type, Value};

use crate::cursor::{Class, unescape};
use crate::error::{ErrorKind, Fault, Limit, Parsed};
use crate::limits::MAX_ATTACHMENTS;
use crate::parse::Parser;
use crate::scan::Definition;
use crate::{Document, ParseError};

/// Reads the bodies of one [`Document`]. Keep one for each thread: it holds buffers and caches.
pub struct Reader<'d> {
    document: &'d Document,
    /// A [`Body`] has these while it is read.
    tools: Option<(Parser<'d>, Buffers)>,
}

#[derive(Default)]
struct Buffers {
    locals: locals::Locals,
    integers: Box<integers::Integers>,
    operands: Vec<Value>,
    /// The successors of a terminator, or the sources of a phi.
    blocks: Vec<Block>,
    attachments: Vec<Attachment>,
    /// Where each instruction starts and ends, in the order of their ids.
    spans: Vec<(Inst, u32, u32)>,
}

impl<'d> Reader<'d> {
    pub(crate) fn new(document: &'d Document) -> Self {
        Self { document, tools: None }
    }

    /// Replaces `function`, which belongs to the document's module, with the body of `id`.
    ///
    /// After an error, `function` is only fit to be read into again.
    /// Panics unless `id` is one of [`Document::definitions`].
    pub fn read(&mut self, id: GlobalId, function: &mut Function<'d>) -> Result<(), ParseError> {
        assert!(
            std::ptr::eq(function.module(), self.document.module()),
            "another module's function"
        );
        let definition = self.document.definition(id);
        function.reset(id);
        let (p, mut buffers) =
            self.tools.take().unwrap_or_else(|| (self.document.parser(), Buffers::default()));
        buffers.locals.reset(definition.body.len());
        buffers.integers.reset();
        buffers.spans.clear();
        let mut body = Body { p, b: Builder::new(function), buffers };
        let result = body.read(self.document, definition);
        let Body { p, b, buffers } = body;
        let result = result.and_then(|()| {
            b.finish().map_err(|mismatch| {
                let span = buffers.span_of(mismatch.0).expect("the phi was read");
                Box::new(Fault { kind: ErrorKind::Phi(mismatch), span })
            })
        });
        self.tools = Some((p, buffers));
        result.map_err(|fault| self.document.error(fault))
    }

    /// The bytes of [`Document::text`] from which an instruction of the last body was read.
    pub fn span_of(&self, inst: Inst) -> Option<Range<usize>> {
        self.tools.as_ref()?.1.span_of(inst)
    }
}

impl Buffers {
    fn span_of(&self, inst: Inst) -> Option<Range<usize>> {
        let (_, start, end) = self.spans[self.spans.binary_search_by_key(&inst, |it| it.0).ok()?];
        Some(start as usize..end as usize)
    }
}

/// The state of reading one body. It owns what it can, so that the cursor stays in registers.
struct Body<'r, 'd> {
    p: Parser<'d>,
    b: Builder<'r, 'd>,
    buffers: Buffers,
}

impl Body<'_, '_> {
    fn read(&mut self, document: &Document, definition: &Definition) -> Parsed<()> {
        let outline = document.outline();
        let names = &outline.parameter_names[definition.first_parameter..];
        for (argument, name_at) in self.b.arguments().zip(names) {
            self.p.seek(name_at.map_or(definition.head.end, |at| at.get() as usize));
            let (at, key) = (self.p.at, self.eat_defined_name()?);
            self.define_value(at, key, argument)?;
        }
        self.p.seek(definition.body.start + 1);
        self.block()?;
        while !self.at_end_of_blocks() {
            self.block()?;
        }
        self.use_list_orders()?;
        self.p.expect(b'}')?;
        self.check_all_defined()?;
        for (label, at) in outline.taken_labels.get(&definition.id).into_iter().flatten() {
            let block = self.defined_block(*at)?;
            self.b.take_address(block, label.clone());
        }
        Ok(())
    }

    fn at_end_of_blocks(&self) -> bool {
        let mut ahead = *self.p;
        ahead.peek() == b'}'
            || ahead.eat_word("uselistorder") && Class::Gap.has(ahead.byte(ahead.passed))
    }

    fn use_list_orders(&mut self) -> Parsed<()> {
        while self.p.eat_word("uselistorder") {
            if self.p.word() == b"label" {
                self.label()?;
            } else {
                self.typed_value()?;
            }
            self.p.use_list_indices()?;
        }
        Ok(())
    }

    fn block(&mut self) -> Parsed<()> {
        let block = self.define_block()?;
        self.b.start_block(block);
        while !self.statement()?.is_terminator() {}
        Ok(())
    }

    /// An instruction, with its name and attachments, or a debug record.
    #[inline]
    fn statement(&mut self) -> Parsed<Op> {
        let (start, has_name) = (self.p.at, self.p.peek() == b'%');
        let key = self.eat_defined_name()?;
        if has_name {
            self.p.expect(b'=')?;
        }
        self.buffers.operands.clear();
        let inst = self.instruction()?;
        if self.p.peek() == b',' {
            self.attachments(inst)?;
        }
        if self.b.ty(inst.value()) != Type::VOID {
            self.define_value(start, key, inst.value())?;
        } else if has_name {
            return Err(self.p.invalid_at(start, "this instruction has no result to name"));
        }
        self.buffers.spans.push((inst, start as u32, self.p.passed as u32));
        Ok(self.b.op(inst))
    }

    fn attachments(&mut self, inst: Inst) -> Parsed<()> {
        self.buffers.attachments.clear();
        while self.p.peek() == b',' {
            let at = self.p.at;
            if self.p.eat_before_digit(b", !dbg !") {
                let location = self.p.node_reference(self.p.at - 1)?;
                self.b.set_location(inst, Some(location));
            } else if self.p.eat_before_digit(b", !tbaa !") {
                let node = self.p.node_reference(self.p.at - 1)?;
                self.buffer_attachment(at, Attachment { kind: MdKind::Tbaa, node })?;
            } else {
                self.any_attachment(inst)?;
            }
        }
        if !self.buffers.attachments.is_empty() {
            self.b.set_attachments(inst, &self.buffers.attachments);
        }
        Ok(())
    }

    fn any_attachment(&mut self, inst: Inst) -> Parsed<()> {
        self.p.expect(b',')?;
        let (at, written) = (self.p.at, self.p.metadata_name()?);
        let node = self.p.node()?;
        // A name is kept as it is written, unless it has escapes that it does not need.
        let is_plain = |name: &[u8]| name.iter().all(|&byte| Class::Name.has(byte));
        let decoded = (!is_plain(written)).then(|| unescape(written));
        let decoded = decoded.as_deref().filter(|name| is_plain(name) && !name[0].is_ascii_digit());
        match decoded.unwrap_or(written) {
            b"dbg" => self.b.set_location(inst, Some(node)),
            name => {
                self.buffer_attachment(at, Attachment { kind: self.p.module.md_kind(name), node })?
            }
        }
        Ok(())
    }

    /// The last of a kind wins.
    #[inline]
    fn buffer_attachment(&mut self, at: usize, attachment: Attachment) -> Parsed<()> {
        let attachments = &mut self.buffers.attachments;
        match attachments.iter().position(|it| it.kind == attachment.kind) {
            Some(earlier) => attachments[earlier] = attachment,
            None if attachments.len() < MAX_ATTACHMENTS => attachments.push(attachment),
            None => return Err(self.p.fault_at(at, ErrorKind::Limit(Limit::Attachments))),
        }
        Ok(())
    }
}
