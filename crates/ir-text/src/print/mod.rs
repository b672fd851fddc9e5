//! Turns functions into text.
//!
//! Each function is printed on its own, by any thread, into a [`Printed`]. What depends on other
//! functions is left as a hole, which the one [`Writer`] fills in input order.

mod attributes;
mod body;
mod calls;
mod constants;
mod control;
mod globals;
mod joiner;
mod keyword;
mod names;
mod respace;
mod text;
mod writer;

use std::collections::BTreeSet;
use std::fmt;

use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{Function, GlobalId, Ident, Inst, Module, Value};

pub use names::Names;
pub(crate) use respace::respaced;
pub(crate) use text::Text;
pub use writer::Writer;

use self::body::BodyPrinter;
use self::joiner::Joiner;
use self::text::{Filler, Hole};
use crate::Document;

/// About how much text a value comes to, counting those that have been erased.
const BYTES_PER_VALUE: usize = 32;

/// Prints the functions of one [`Document`]. Keep one for each thread: it holds buffers.
#[derive(Default)]
pub struct Printer<'d> {
    /// Where the headers that have not changed are copied from.
    document: Option<&'d Document>,
    names: Names,
}

/// The text of one function, on its way to a [`Writer`]. It can be printed into again.
#[derive(Default)]
pub struct Printed {
    id: Option<GlobalId>,
    definition: Text,
    /// The fresh nodes that the definition reaches. The holes of both texts count these from zero.
    nodes: Text,
    node_count: usize,
    /// The new spelling of each label that `blockaddress` knows by a number.
    labels: Vec<(u32, Box<[u8]>)>,
    /// The globals that passes have added and that the definition names.
    added_globals: Vec<GlobalId>,
}

impl<'d> Printer<'d> {
    pub(crate) fn new(document: &'d Document) -> Self {
        Self { document: Some(document), names: Names::default() }
    }

    /// Replaces `printed` with the text of `function`.
    pub fn print(&mut self, function: &Function, printed: &mut Printed) {
        printed.id = Some(function.id());
        printed.definition.clear();
        printed.definition.bytes.reserve(BYTES_PER_VALUE * function.value_capacity());
        self.names.assign(function);
        self.header(function, &mut printed.definition);
        let header = std::mem::take(&mut printed.definition);
        printed.definition = BodyPrinter::new(function, &self.names, header).body();
        printed.print_fresh_nodes(function);
        printed.added_globals.clear();
        function.visit_added_globals(|id| printed.added_globals.push(id));
        printed.labels.clear();
        for (label, block) in function.address_labels() {
            if let Ident::Numbered(number) = *label {
                printed.labels.push((number, self.names.block_bytes(*block).into()));
            }
        }
    }

    fn header(&self, function: &Function, out: &mut Text) {
        let (module, global) = (function.module(), function.global());
        let signature = function.signature();
        let document =
            self.document.filter(|_| !global.is_changed() && !function.has_own_signature());
        let written = document.map(|it| (it.text(), it.definition(function.id())));
        match written {
            Some((text, definition)) => out.respace(&text[definition.head.clone()]),
            None => out.header_head(module, global, signature),
        }
        out.parameters(module, global, signature, |out, position| {
            out.put(" ");
            self.names.put_value(function, Value::from_index(position), out);
        });
        match written {
            Some((text, definition)) => {
                out.put_if(!definition.tail.is_empty(), " ");
                out.respace(&text[definition.tail.clone()]);
            }
            None => out.header_tail(module, global, signature),
        }
    }
}

impl Printed {
    /// The size of the definition's text, in bytes.
    pub fn size(&self) -> usize {
        self.definition.bytes.len()
    }

    /// Numbers the fresh nodes in the order in which they are first mentioned, and prints them.
    fn print_fresh_nodes(&mut self, function: &Function) {
        let (mut numbers, mut reached) = (vec![None; function.fresh_nodes().len()], Vec::new());
        let mut renumber = |holes: &mut [Hole], reached: &mut Vec<usize>| {
            for hole in holes {
                if let Filler::Node(index) = &mut hole.filler {
                    *index = *numbers[*index].get_or_insert_with(|| {
                        reached.push(*index);
                        reached.len() - 1
                    });
                }
            }
        };
        renumber(&mut self.definition.holes, &mut reached);
        self.nodes.clear();
        self.node_count = 0;
        while let Some(&index) = reached.get(self.node_count) {
            let nodes = &mut self.nodes;
            nodes.put("!");
            nodes.hole_since(nodes.bytes.len(), Filler::Node(self.node_count));
            nodes.put(" = ");
            let first_hole = nodes.holes.len();
            nodes.node(function.module(), &function.fresh_nodes()[index]);
            nodes.put("\n");
            renumber(&mut nodes.holes[first_hole..], &mut reached);
            self.node_count += 1;
        }
    }
}

/// The definition of one function, followed by the metadata that passes added to it.
pub fn function_text(function: &Function) -> String {
    let mut printed = Printed::default();
    Printer::default().print(function, &mut printed);
    let mut joiner = Joiner::new(function.module());
    joiner.add_function(&printed);
    joiner.into_string()
}

/// Lets a [`Function`], whose crate knows no text, be formatted.
pub trait Print {
    /// Its LLVM assembly, as [`function_text`] gives it.
    fn display(&self) -> impl fmt::Display;
}

impl Print for Function<'_> {
    fn display(&self) -> impl fmt::Display {
        function_text(self)
    }
}

/// One instruction, without indentation or line's end.
///
/// It costs the size of the function; for many instructions, use [`Names::inst`].
pub fn inst_text(function: &Function, inst: Inst) -> String {
    Names::new(function).inst(function, inst)
}

impl Names {
    /// An instruction of that function. Metadata that a pass added shows as a bare `!`.
    pub fn inst(&self, function: &Function, inst: Inst) -> String {
        let mut printer = BodyPrinter::new(function, self, Text::default());
        printer.inst(inst);
        Text::string(printer.out.bytes)
    }
}

/// A module that was built in memory. A function that is not among `functions` is declared.
pub fn module_text(module: &Module, functions: &[Function]) -> String {
    let bodies: Map<_, _> = functions.iter().map(|it| (it.id(), it)).collect();
    let (mut printer, mut printed) = (Printer::default(), Printed::default());
    let (mut joiner, mut follows_body) = (Joiner::new(module), false);
    joiner.held.preamble(module);
    let kept = || module.global_ids().filter(|&id| !module.global(id).is_removed());
    let comdats = kept().filter_map(|id| module.global(id).placement.comdat.as_ref());
    for comdat in comdats.collect::<BTreeSet<_>>() {
        joiner.held.ident(b'$', comdat);
        joiner.held.put(" = comdat any\n");
    }
    for id in kept() {
        let body = bodies.get(&id);
        joiner.held.put_if((follows_body || body.is_some()) && !joiner.held.bytes.is_empty(), "\n");
        follows_body = body.is_some();
        match body {
            Some(function) => {
                printer.print(function, &mut printed);
                joiner.add_function(&printed);
            }
            None => joiner.add_global(id),
        }
    }
    joiner.add_declarations();
    joiner.into_string()
}
