//! Streams a whole module: printed functions, and the input's text between them.

use std::io::{self, Write};
use std::slice;

use super::Printed;
use super::joiner::{BATCH_BYTES, Joiner};
use crate::Document;
use crate::scan::{Definition, Form, Item, Section};

/// Writes a [`Document`] with new bodies. The bytes depend on the functions alone.
///
/// Output is held back from a `blockaddress` with a numbered label until its function has come.
pub struct Writer<'d, W> {
    document: &'d Document,
    sink: W,
    joiner: Joiner<'d>,
    items: slice::Iter<'d, Item>,
    definitions: slice::Iter<'d, Definition>,
    section: Option<Section>,
}

impl<'d, W: Write> Writer<'d, W> {
    pub(crate) fn new(document: &'d Document, sink: W) -> Self {
        let outline = document.outline();
        Self {
            document,
            sink,
            joiner: Joiner::new(document.module()),
            items: outline.items.iter(),
            definitions: outline.definitions.iter(),
            section: None,
        }
    }

    /// Writes the next function, and what precedes it.
    ///
    /// Panics unless it is called for each of [`Document::definitions`] in turn.
    pub fn write(&mut self, function: &Printed) -> io::Result<()> {
        let next = self.definitions.next().map(|definition| definition.id);
        assert!(next.is_some() && next == function.id, "functions are written in input order");
        self.copy_to_definition()?;
        self.joiner.pass_function(function, &mut self.sink)
    }

    /// Writes the rest, with what passes have added, and flushes. Panics if a function is missing.
    pub fn finish(mut self) -> io::Result<W> {
        assert!(self.definitions.next().is_none(), "every function is written");
        self.copy_to_definition()?;
        self.joiner.add_declarations();
        self.joiner.finish(&mut self.sink)?;
        self.sink.flush()?;
        Ok(self.sink)
    }

    fn copy_to_definition(&mut self) -> io::Result<()> {
        for item in self.items.by_ref() {
            let source = &self.document.text()[item.span.clone()];
            let previous = self.section.replace(item.section);
            let is_apart =
                previous.is_some_and(|it| it != item.section || it == Section::Definition);
            self.joiner.held.put_if(is_apart, "\n");
            match item.form {
                Form::Printed => break,
                Form::Triple => self.joiner.held.triple(self.document.module()),
                Form::Respaced => self.joiner.held.respace(source),
                Form::Verbatim
                    if source.len() >= BATCH_BYTES && self.joiner.drain(0, &mut self.sink)? =>
                {
                    self.sink.write_all(source)?
                }
                Form::Verbatim => self.joiner.held.put(source),
            }
            self.joiner.held.put("\n");
            self.joiner.drain(BATCH_BYTES, &mut self.sink)?;
        }
        Ok(())
    }
}
