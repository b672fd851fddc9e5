//! Streams a whole module: printed functions, and the input's text between them.

use std::io::{self, Write};
use std::slice;

use gyre_ir::hash::Set;
use gyre_ir::{GlobalId, Ident, Module};

use super::Printed;
use super::joiner::{BATCH_BYTES, Joiner};
use crate::Document;
use crate::cursor::Cursor;
use crate::scan::{Form, Item, Section};

/// Writes a [`Document`] with new bodies. The bytes depend on the functions alone.
///
/// Output is held back from a `blockaddress` with a numbered label until its function has come.
pub struct Writer<'d, W> {
    document: &'d Document,
    sink: W,
    joiner: Joiner<'d>,
    items: slice::Iter<'d, Item>,
    module: &'d Module,
    /// The comdats that have lost every member.
    emptied_comdats: Set<&'d Ident>,
    section: Option<Section>,
}

impl<'d, W: Write> Writer<'d, W> {
    pub(crate) fn new(document: &'d Document, module: &'d Module, sink: W) -> Self {
        let outline = document.outline();
        Self {
            document,
            sink,
            joiner: Joiner::new(module),
            items: outline.items.iter(),
            module,
            emptied_comdats: emptied_comdats(document.module(), module),
            section: None,
        }
    }

    /// Writes the next function, and what precedes it.
    ///
    /// Panics unless it is called in turn for each of [`Document::definitions`] that is still defined.
    pub fn write(&mut self, function: &Printed) -> io::Result<()> {
        let next = self.copy_to_definition()?;
        assert!(next.is_some() && next == function.id, "functions are written in input order");
        self.joiner.pass_function(function, &mut self.sink)
    }

    /// Writes the rest, with what passes have added, and flushes. Panics if a function is missing.
    pub fn finish(mut self) -> io::Result<W> {
        assert!(self.copy_to_definition()?.is_none(), "every function is written");
        self.joiner.add_declarations();
        self.joiner.finish(&mut self.sink)?;
        self.sink.flush()?;
        Ok(self.sink)
    }

    fn is_gone(&self, item: &Item) -> bool {
        if item.section == Section::Comdats && !self.emptied_comdats.is_empty() {
            let name = Cursor::new(self.document.text(), item.span.start).name(b'$');
            return name.is_ok_and(|name| self.emptied_comdats.contains(&name.to_ident()));
        }
        item.global.is_some_and(|id| self.module.global(id).is_removed())
    }

    /// Writes what precedes the next function that has a body, and returns that function.
    fn copy_to_definition(&mut self) -> io::Result<Option<GlobalId>> {
        while let Some(item) = self.items.next() {
            if self.is_gone(item) {
                continue;
            }
            let source = &self.document.text()[item.span.clone()];
            let previous = self.section.replace(item.section);
            let is_apart =
                previous.is_some_and(|it| it != item.section || it == Section::Definition);
            self.joiner.held.put_if(is_apart, "\n");
            if let Some(id) = item.global {
                let global = self.module.global(id);
                if item.form == Form::Printed && global.is_definition {
                    return Ok(Some(id));
                } else if global.is_changed() {
                    self.joiner.add_global(id);
                    continue;
                }
            }
            match item.form {
                Form::Printed => unreachable!("a function loses its body only by a change"),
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
        Ok(None)
    }
}

/// The comdats that have members in `input`, and none in `output`.
fn emptied_comdats<'d>(input: &'d Module, output: &Module) -> Set<&'d Ident> {
    let changed = output.global_ids().filter(|&id| output.global(id).is_changed());
    let mut emptied: Set<&Ident> =
        changed.filter_map(|id| input.global(id).placement.comdat.as_ref()).collect();
    if !emptied.is_empty() {
        let kept = output.global_ids().map(|id| output.global(id)).filter(|it| !it.is_removed());
        for comdat in kept.filter_map(|global| global.placement.comdat.as_ref()) {
            emptied.remove(comdat);
        }
    }
    emptied
}
