//! Joins printed functions in order, and fills their holes.

use std::io::{self, BufWriter, Write};

use gyre_ir::hash::{Map, Set};
use gyre_ir::{Attributes, GlobalId, Ident, Module};

use super::Printed;
use super::text::{Filler, Text};

/// Output is gathered up to this size, so the sink needs no buffer of its own.
pub(super) const BATCH_BYTES: usize = 64 << 10;

/// Inlining with debug information makes more nodes than are worth keeping until the end.
const MOST_WAITING_NODE_BYTES: usize = 256 << 10;

pub(super) struct Joiner<'m> {
    module: &'m Module,
    /// Output that has not been taken yet. Its only holes are labels.
    pub(super) held: Text,
    /// How many of those holes, from the first, are known to have their label by now.
    known_holes: usize,
    /// The fresh nodes that are not written yet. They end the output, unless they are many.
    nodes: Text,
    next_node: u64,
    labels: Map<Ident, Map<u32, Box<[u8]>>>,
    /// The number of each new attribute group.
    groups: Map<Attributes, u64>,
    /// The definitions of those groups.
    group_text: Text,
    first_group: u64,
    added_globals: Set<GlobalId>,
}

impl<'m> Joiner<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self {
            module,
            held: Text::default(),
            known_holes: 0,
            nodes: Text::default(),
            next_node: module.first_free_node().into(),
            labels: Map::default(),
            groups: Map::default(),
            group_text: Text::default(),
            first_group: module.first_free_group().into(),
            added_globals: Set::default(),
        }
    }

    /// Adds a function to the held output.
    pub(super) fn add_function(&mut self, printed: &Printed) {
        self.hold(&printed.definition);
        self.note(printed);
    }

    /// Adds the line of a global that has no body to the held output.
    pub(super) fn add_global(&mut self, id: GlobalId) {
        let mut line = Text::default();
        line.global_line(self.module, id);
        self.hold(&line);
    }

    fn hold(&mut self, text: &Text) {
        self.number_groups(text);
        append(text, self.next_node, &self.groups, &mut self.held);
    }

    fn number_groups(&mut self, text: &Text) {
        for hole in &text.holes {
            let Filler::Group(set) = hole.filler else { continue };
            let next = self.first_group + self.groups.len() as u64;
            if *self.groups.entry(set).or_insert(next) == next {
                self.group_text.attribute_group(self.module, next, set);
            }
        }
    }

    /// [`Self::add_function`], but a large one goes straight to `sink` if it can.
    pub(super) fn pass_function(
        &mut self,
        printed: &Printed,
        sink: &mut impl Write,
    ) -> io::Result<()> {
        let has_labels =
            || printed.definition.holes.iter().any(|it| matches!(it.filler, Filler::Label(..)));
        if printed.size() >= BATCH_BYTES && !has_labels() && self.drain(0, sink)? {
            self.number_groups(&printed.definition);
            self.write(&printed.definition, sink)?;
            self.note(printed);
            return Ok(());
        }
        self.add_function(printed);
        self.drain(BATCH_BYTES, sink).map(drop)
    }

    /// Keeps what other output needs from a function: its labels, added globals and fresh nodes.
    fn note(&mut self, printed: &Printed) {
        if let Some(id) = printed.id.filter(|_| !printed.labels.is_empty()) {
            let name = self.module.global(id).name().clone();
            self.labels.insert(name, printed.labels.iter().cloned().collect());
        }
        self.added_globals.extend(&printed.added_globals);
        append(&printed.nodes, self.next_node, &self.groups, &mut self.nodes);
        self.next_node += printed.node_count as u64;
        if self.nodes.bytes.len() >= MOST_WAITING_NODE_BYTES {
            self.held.put("\n");
            append(&self.nodes, self.next_node, &self.groups, &mut self.held);
            self.nodes.clear();
        }
    }

    /// Adds the intrinsics and tables that passes have made the functions so far refer to.
    pub(super) fn add_declarations(&mut self) {
        let mut added: Vec<GlobalId> = self.added_globals.drain().collect();
        added.sort_unstable_by_key(|&id| self.module.global(id).name());
        self.held.put_if(!added.is_empty(), "\n");
        for id in added {
            self.add_global(id);
        }
    }

    /// Writes the held output if it has this size and names no function that is still to come.
    /// Returns whether it did.
    pub(super) fn drain(&mut self, least_bytes: usize, sink: &mut impl Write) -> io::Result<bool> {
        if self.held.bytes.len() < least_bytes {
            return Ok(false);
        }
        while let Some(hole) = self.held.holes.get(self.known_holes) {
            if self.label(&hole.filler).is_none() {
                return Ok(false);
            }
            self.known_holes += 1;
        }
        self.write(&self.held, sink)?;
        self.held.clear();
        self.known_holes = 0;
        Ok(true)
    }

    /// Writes the rest of the output. A label in a function that never came stays as it was.
    pub(super) fn finish(mut self, sink: &mut impl Write) -> io::Result<()> {
        self.held.put_if(!self.groups.is_empty(), "\n");
        self.held.put(&self.group_text.bytes);
        self.held.put_if(!self.nodes.bytes.is_empty(), "\n");
        self.write(&self.held, sink)?;
        self.write(&self.nodes, sink)
    }

    /// [`Self::finish`] into a string.
    pub(super) fn into_string(self) -> String {
        let mut bytes = Vec::new();
        self.finish(&mut bytes).expect("a vector takes any write");
        Text::string(bytes)
    }

    fn label(&self, filler: &Filler) -> Option<&[u8]> {
        let Filler::Label(function, number) = filler else { return None };
        Some(self.labels.get(function)?.get(number)?)
    }

    /// Writes `text` with its holes filled.
    fn write(&self, text: &Text, sink: &mut impl Write) -> io::Result<()> {
        if text.holes.is_empty() {
            return sink.write_all(&text.bytes);
        }
        let (mut sink, mut copied) = (BufWriter::with_capacity(BATCH_BYTES, sink), 0);
        for hole in &text.holes {
            sink.write_all(&text.bytes[copied..hole.span.start])?;
            match hole.filler {
                Filler::Node(index) => sink.write_all(
                    itoa::Buffer::new().format(self.next_node + index as u64).as_bytes(),
                )?,
                Filler::Group(set) => write!(sink, "{}", self.groups[&set])?,
                Filler::Label(..) => sink.write_all(
                    self.label(&hole.filler).unwrap_or(&text.bytes[hole.span.clone()]),
                )?,
            }
            copied = hole.span.end;
        }
        sink.write_all(&text.bytes[copied..])?;
        sink.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
    }
}

/// Appends `text` to `out`, numbering its nodes from `first_node`. Labels stay holes.
fn append(text: &Text, first_node: u64, groups: &Map<Attributes, u64>, out: &mut Text) {
    let mut copied = 0;
    for hole in &text.holes {
        out.put(&text.bytes[copied..hole.span.end]);
        copied = hole.span.end;
        match hole.filler {
            Filler::Node(index) => out.number(first_node + index as u64),
            Filler::Group(set) => out.number(groups[&set]),
            Filler::Label(..) => {
                out.hole_since(out.bytes.len() - hole.span.len(), hole.filler.clone())
            }
        }
    }
    out.put(&text.bytes[copied..]);
}
