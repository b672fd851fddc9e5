//! Reads one body into a [`Function`].
//!
//! The reader checks what it needs to build the IR: names resolve, each operand has the type that
//! is stated for it, blocks end in one terminator, phis match predecessors, and arguments match the
//! call's function type. The other type rules, and dominance, are the verifier's.

mod calls;
mod control;
mod debug;
mod instructions;
mod line;
mod literals;
mod locals;
mod memory;
mod plain;
mod repeats;

use std::ops::Range;

use gyre_ir::{Attachment, Block, BuildError, Builder, Function, GlobalId, Inst, Type, Value};

use crate::cursor::{Class, unescape};
use crate::error::{ErrorKind, Fault, Limit, Parsed};
use crate::limits::MAX_ATTACHMENTS;
use crate::parse::Parser;
use crate::scan::Definition;
use crate::{Document, ParseError};

/// Reads the bodies of one [`Document`]. Keep one for each thread: it holds buffers and caches.
pub struct Reader<'d> {
    document: &'d Document,
    /// A [`BodyReader`] has these while it is read.
    tools: Option<(Parser<'d>, Buffers)>,
}

#[derive(Default)]
struct Buffers {
    locals: locals::Locals,
    visit: Visit,
    literals: Box<literals::Literals>,
    repeats: repeats::Repeats,
    operands: Vec<Value>,
    /// The successors of a terminator, or the sources of a phi.
    blocks: Vec<Block>,
    attachments: Vec<Attachment>,
    /// Where each instruction starts and ends, in the order of their ids.
    spans: Vec<(Inst, u32, u32)>,
}

/// Counts the bodies that a reader has read. A cached value holds only for its own visit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Visit(u64);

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
            function.module().shares_ids_with(self.document.module()),
            "another module's function"
        );
        let definition = self.document.definition(id);
        function.reset(id);
        let (p, mut buffers) =
            self.tools.take().unwrap_or_else(|| (self.document.parser(), Buffers::default()));
        buffers.locals.reset(definition.body.len());
        buffers.visit.0 += 1;
        buffers.spans.clear();
        let mut body = BodyReader { p, b: Builder::new(function), buffers };
        let result = body.read(self.document, definition);
        let BodyReader { p, b, buffers } = body;
        let result = result.and_then(|()| {
            b.finish().map_err(|mismatch| {
                let (BuildError::PhiMismatch(inst) | BuildError::Placeholder(inst)) = mismatch;
                let span = buffers.span_of(inst).expect("the instruction was read");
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
struct BodyReader<'r, 'd> {
    p: Parser<'d>,
    b: Builder<'r, 'd>,
    buffers: Buffers,
}

impl BodyReader<'_, '_> {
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

    #[inline(never)]
    fn block(&mut self) -> Parsed<()> {
        let block = self.define_block()?;
        self.b.start_block(block);
        while !self.statement()? {}
        Ok(())
    }

    /// An instruction, with its name and attachments, or a debug record.
    /// Returns whether it ends its block.
    #[inline(always)]
    fn statement(&mut self) -> Parsed<bool> {
        let (start, has_name) = (self.p.at, self.p.peek() == b'%');
        let key = if has_name { self.result_name()? } else { None };
        let inst = self.instruction()?;
        if self.p.peek() == b',' {
            self.attachments(inst)?;
        }
        let is_terminator = self.b.op(inst).is_terminator();
        if self.b.ty(inst.value()) != Type::VOID {
            self.define_value(start, key, inst.value())?;
        } else if has_name {
            return Err(self.p.invalid_at(start, "this instruction has no result to name"));
        }
        self.buffers.spans.push((inst, start as u32, self.p.passed as u32));
        Ok(is_terminator)
    }

    /// `%name =`
    #[inline(always)]
    fn result_name(&mut self) -> Parsed<Option<locals::Key>> {
        if let Some(key) = self.plainly(
            #[inline(always)]
            |line| line.result_name(),
        ) {
            return Ok(Some(key));
        }
        let key = self.eat_defined_name()?;
        self.p.expect(b'=').map(|()| key)
    }

    #[inline(always)]
    fn attachments(&mut self, inst: Inst) -> Parsed<()> {
        self.buffers.attachments.clear();
        self.plainly(
            #[inline(always)]
            |line| line.attachments(inst),
        );
        while self.p.peek() == b',' {
            self.any_attachment(inst)?;
        }
        if !self.buffers.attachments.is_empty() {
            self.b.set_attachments(inst, &self.buffers.attachments);
        }
        Ok(())
    }

    #[inline(never)]
    fn any_attachment(&mut self, inst: Inst) -> Parsed<()> {
        self.p.expect(b',')?;
        let (name_at, written) = (self.p.at, self.p.metadata_name()?);
        let node = self.p.node()?;
        // A name is kept as it is written, unless it has escapes that it does not need.
        let is_plain = |name: &[u8]| name.iter().all(|&byte| Class::Name.has(byte));
        let decoded = (!is_plain(written)).then(|| unescape(written));
        let decoded = decoded.as_deref().filter(|name| is_plain(name) && !name[0].is_ascii_digit());
        match decoded.unwrap_or(written) {
            b"dbg" => self.b.set_location(inst, Some(node)),
            name => {
                let attachment = Attachment { kind: self.p.module.md_kind(name), node };
                let too_many = ErrorKind::Limit(Limit::Attachments);
                self.buffer_attachment(attachment)
                    .ok_or_else(|| self.p.fault_at(name_at, too_many))?
            }
        }
        Ok(())
    }

    /// The last of a kind wins. `None` if there are too many kinds.
    #[inline(always)]
    fn buffer_attachment(&mut self, attachment: Attachment) -> Option<()> {
        let attachments = &mut self.buffers.attachments;
        match attachments.iter().position(|it| it.kind == attachment.kind) {
            Some(earlier) => attachments[earlier] = attachment,
            None if attachments.len() < MAX_ATTACHMENTS => attachments.push(attachment),
            None => return None,
        }
        Some(())
    }
}
