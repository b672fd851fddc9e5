//! Joins printed functions in order, and fills their holes.

use gyre_ir::hash::Map;
use gyre_ir::{Ident, Module};

use super::Printed;
use super::text::{Filler, Text};

pub(super) struct Joiner<'m> {
    module: &'m Module,
    /// Output that has not been taken yet. Its only holes are labels.
    pub(super) held: Text,
    /// How many of those holes, from the first, are known to have their label by now.
    known_holes: usize,
    /// The fresh nodes so far, which end the output.
    nodes: Text,
    next_node: u64,
    labels: Map<Ident, Map<u32, Box<[u8]>>>,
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
        }
    }

    pub(super) fn add_function(&mut self, printed: &Printed) {
        if let Some(id) = printed.id.filter(|_| !printed.labels.is_empty()) {
            let name = self.module.global(id).name().clone();
            self.labels.insert(name, printed.labels.iter().cloned().collect());
        }
        append(&printed.definition, self.next_node, &mut self.held);
        append(&printed.nodes, self.next_node, &mut self.nodes);
        self.next_node += printed.node_count as u64;
    }

    /// Declares the intrinsics that passes have added calls to.
    pub(super) fn add_declarations(&mut self) {
        for (position, global) in self.module.added_declarations().into_iter().enumerate() {
            self.held.put_if(position == 0, "\n");
            self.held.declaration(self.module, global);
        }
    }

    /// Fills the holes of the held output, unless one names a function that is still to come.
    pub(super) fn settle(&mut self) -> bool {
        while let Some(hole) = self.held.holes.get(self.known_holes) {
            if self.label(&hole.filler).is_none() {
                return false;
            }
            self.known_holes += 1;
        }
        self.fill_labels();
        true
    }

    /// The rest of the output. A label in a function that never came stays as it was.
    pub(super) fn finish(mut self) -> Vec<u8> {
        self.held.put_if(!self.nodes.bytes.is_empty(), "\n");
        append(&self.nodes, 0, &mut self.held);
        self.fill_labels();
        self.held.bytes
    }

    fn label(&self, filler: &Filler) -> Option<&[u8]> {
        let Filler::Label(function, number) = filler else { return None };
        Some(self.labels.get(function)?.get(number)?)
    }

    fn fill_labels(&mut self) {
        if self.held.holes.is_empty() {
            return;
        }
        let (held, mut copied) = (std::mem::take(&mut self.held), 0);
        let mut bytes = Vec::with_capacity(held.bytes.len());
        for hole in &held.holes {
            bytes.extend_from_slice(&held.bytes[copied..hole.span.start]);
            bytes.extend_from_slice(
                self.label(&hole.filler).unwrap_or(&held.bytes[hole.span.clone()]),
            );
            copied = hole.span.end;
        }
        bytes.extend_from_slice(&held.bytes[copied..]);
        (self.held.bytes, self.known_holes) = (bytes, 0);
    }
}

/// Appends `text` to `out`, numbering its nodes from `first_node`. Labels stay holes.
fn append(text: &Text, first_node: u64, out: &mut Text) {
    let mut copied = 0;
    for hole in &text.holes {
        out.put(&text.bytes[copied..hole.span.end]);
        copied = hole.span.end;
        match hole.filler {
            Filler::Node(index) => out.number(first_node + index as u64),
            Filler::Label(..) => {
                out.hole_since(out.bytes.len() - hole.span.len(), hole.filler.clone())
            }
        }
    }
    out.put(&text.bytes[copied..]);
}
