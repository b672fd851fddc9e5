//! A scanned module, from which bodies are read and output is written.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use gyre_ir::{Bodies, Function, GlobalId, Inst, Md, MdOperand, Mention, Module};

use crate::error::Fault;
use crate::indexed_text::IndexedText;
use crate::parse::Parser;
use crate::print::Text;
use crate::scan::{Definition, Outline, mentions, scan};
use crate::{ParseError, Printed, Printer, Reader, Writer};

/// How a module is read.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Replaces the module's target triple, in the output too.
    pub triple: Option<String>,
}

/// A module's text and its [`Module`]. Everything but the bodies has been checked.
pub struct Document {
    module: Module,
    source: IndexedText,
    outline: Outline,
}

/// Reading.
impl Document {
    /// Scans a module. A fault in a body is found when that body is read.
    pub fn parse(text: impl Into<Vec<u8>>) -> Result<Self, ParseError> {
        Self::parse_with(text, &Options::default())
    }

    /// [`Self::parse`] with options.
    pub fn parse_with(text: impl Into<Vec<u8>>, options: &Options) -> Result<Self, ParseError> {
        Self::parse_in_place(text.into(), options)
    }

    /// [`Self::parse_with`] for text that is not to be copied, such as a mapped file.
    pub fn parse_in_place(
        text: impl AsRef<[u8]> + Send + 'static,
        options: &Options,
    ) -> Result<Self, ParseError> {
        let text = Bytes::from_owner(text);
        let (mut module, index, outline) =
            scan(&text, options).map_err(|it| ParseError::new(it, &text))?;
        let source = IndexedText { text, index: Arc::new(index) };
        module.set_decoder(Box::new(source.clone()));
        if has_flag(&module, &source.index.flags, b"SemanticInterposition") {
            module.allow_interposition();
        }
        Ok(Self { module, source, outline })
    }

    /// What its functions share.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// [`Self::module`], to change before any body is read. Changed globals are written from the IR.
    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.module
    }

    /// The input.
    pub fn text(&self) -> &[u8] {
        &self.source.text
    }

    /// The functions that have bodies, in input order.
    pub fn definitions(
        &self,
    ) -> impl ExactSizeIterator<Item = GlobalId> + DoubleEndedIterator + Clone {
        self.outline.definitions.iter().map(|definition| definition.id)
    }

    /// A reader for many bodies.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }

    /// Reads one body. Panics unless `id` is one of [`Self::definitions`].
    pub fn function(&self, id: GlobalId) -> Result<Function<'_>, ParseError> {
        let mut function = Function::new(&self.module, id);
        self.reader().read(id, &mut function).map(|()| function)
    }

    /// Reads every body, in input order.
    pub fn functions(&self) -> Result<Vec<Function<'_>>, ParseError> {
        let mut reader = self.reader();
        let read = |id| {
            let mut function = Function::new(&self.module, id);
            reader.read(id, &mut function).map(|()| function)
        };
        self.definitions().map(read).collect()
    }

    /// The bytes of [`Self::text`] that hold a definition, from `define` to `}`.
    ///
    /// Panics unless `id` is one of [`Self::definitions`].
    pub fn span(&self, id: GlobalId) -> Range<usize> {
        let definition = self.definition(id);
        definition.head.start..definition.body.end
    }

    /// The bytes of [`Self::text`] that hold an instruction of `id`; `None` for one that a pass made.
    ///
    /// This reads the body again. Panics unless `id` is one of [`Self::definitions`].
    pub fn locate(&self, id: GlobalId, inst: Inst) -> Option<Range<usize>> {
        let mut reader = self.reader();
        reader.read(id, &mut Function::new(&self.module, id)).ok()?;
        reader.span_of(inst)
    }

    /// Calls `visit` for each mention of a global in the text of `id`, after its own name.
    ///
    /// No body is read for this, and what is not defined is left for the reader to report.
    pub fn visit_mentions(&self, id: GlobalId, visit: impl FnMut(GlobalId, Mention)) {
        mentions::visit(self.text(), self.outline.span_of(id), &self.module, visit);
    }

    pub(crate) fn outline(&self) -> &Outline {
        &self.outline
    }

    pub(crate) fn definition(&self, id: GlobalId) -> &Definition {
        self.outline.definition(id).expect("the document has a body for this global")
    }

    pub(crate) fn parser(&self) -> Parser<'_> {
        Parser::new(self.text(), self.text().len(), &self.module, &self.source.index)
    }

    pub(crate) fn error(&self, fault: Box<Fault>) -> ParseError {
        ParseError::new(fault, &self.source.text)
    }
}

/// Writing.
impl Document {
    /// A printer for many functions.
    pub fn printer(&self) -> Printer<'_> {
        Printer::new(self)
    }

    /// A writer of the whole module to `sink`.
    pub fn writer<W: Write>(&self, sink: W) -> Writer<'_, W> {
        self.writer_of(&self.module, sink)
    }

    /// A writer of a [fork](Module::fork) of the module, whose globals may have changed or gone.
    pub fn writer_of<'d, W: Write>(&'d self, module: &'d Module, sink: W) -> Writer<'d, W> {
        assert!(module.shares_ids_with(&self.module), "another document's module");
        Writer::new(self, module, sink)
    }

    /// The whole module with these bodies. Panics unless they are all that their module defines, in order.
    pub fn to_text(&self, functions: &[Function]) -> String {
        let (mut printer, mut printed) = (self.printer(), Printed::default());
        let module = functions.first().map_or(&self.module, Function::module);
        let mut writer = self.writer_of(module, Vec::new());
        let written = functions.iter().try_for_each(|function| {
            printer.print(function, &mut printed);
            writer.write(&printed)
        });
        Text::string(written.and_then(|()| writer.finish()).expect("a vector takes any write"))
    }
}

/// Whether one of the module flags has this name and is not zero.
fn has_flag(module: &Module, flags: &[Md], name: &[u8]) -> bool {
    flags.iter().filter_map(|&flag| module.node(flag)).any(|flag| match flag.operands() {
        [_, MdOperand::String(key), value] => {
            **key == *name && value.as_int().is_some_and(|value| !value.is_zero())
        }
        _ => false,
    })
}

impl<'d> Bodies<'d> for &'d Document {
    fn body(&self, global: GlobalId) -> Option<Function<'d>> {
        self.outline.definition(global).and_then(|_| self.function(global).ok())
    }
}
