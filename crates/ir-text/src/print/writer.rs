//! Streams a whole module: printed functions, and the input's text between them.

use std::io::{self, Write};
use std::slice;

use super::Printed;
use super::joiner::Joiner;
use crate::Document;
use crate::scan::{Definition, Form, Item, Section};

/// Output is gathered up to this size, so the sink needs no buffer of its own.
const BATCH_BYTES: usize = 64 << 10;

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
        self.joiner.add_function(function);
        self.drain(BATCH_BYTES).map(drop)
    }

    /// Writes the rest, with what passes have added, and flushes. Panics if a function is missing.
    pub fn finish(mut self) -> io::Result<W> {
        assert!(self.definitions.next().is_none(), "every function is written");
        self.copy_to_definition()?;
        self.joiner.add_declarations();
        self.sink.write_all(&self.joiner.finish())?;
        self.sink.flush()?;
        Ok(self.sink)
    }

    fn copy_to_definition(&mut self) -> io::Result<()> {
        while let Some(item) = self.items.next() {
            let source = &self.document.text()[item.span.clone()];
            let previous = self.section.replace(item.section);
            let is_apart =
                previous.is_some_and(|it| it != item.section || it == Section::Definition);
            self.joiner.held.put_if(is_apart, "\n");
            match item.form {
                Form::Printed => break,
                Form::Triple => self.joiner.held.triple(self.document.module()),
                Form::Respaced => self.joiner.held.respace(source),
                Form::Verbatim if source.len() >= BATCH_BYTES && self.drain(0)? => {
                    self.sink.write_all(source)?
                }
                Form::Verbatim => self.joiner.held.put(source),
            }
            self.joiner.held.put("\n");
            self.drain(BATCH_BYTES)?;
        }
        Ok(())
    }

    /// Writes the held output if it has this size and is complete, and returns whether it did.
    fn drain(&mut self, least_bytes: usize) -> io::Result<bool> {
        let is_ready = self.joiner.held.bytes.len() >= least_bytes && self.joiner.settle();
        if is_ready {
            self.sink.write_all(&self.joiner.held.bytes)?;
            self.joiner.held.clear();
        }
        Ok(is_ready)
    }
}
