//! A function's control-flow graph for Graphviz.

use std::fmt::{self, Write};

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Function, Op};
use gyre_ir_text::Names;
use gyre_loopinfo::LoopForest;

use crate::Symbol;

/// Graphviz reads no string of 16 KB, so a longer label is a sum of strings of this many characters.
const PIECE: usize = 1000;

/// What a block shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Its name.
    Names,
    /// Its name and its instructions.
    Instructions,
}

/// The graph in DOT. Loop headers are filled, and back edges dashed.
pub fn dot_graph(function: &Function, loops: &LoopForest, detail: Detail) -> String {
    let mut graph = DotWriter { function, loops, names: Names::new(function), text: String::new() };
    _ = graph.write(detail);
    graph.text
}

struct DotWriter<'a> {
    function: &'a Function<'a>,
    loops: &'a LoopForest,
    names: Names,
    text: String,
}

impl DotWriter<'_> {
    fn write(&mut self, detail: Detail) -> fmt::Result {
        let function = self.function;
        let title = quoted(&format!("CFG for {}", Symbol::of(function).readable()));
        writeln!(self.text, "digraph {title} {{\n  label={title};")?;
        writeln!(self.text, "  node [shape=box, fontname=monospace];")?;
        for block in function.blocks() {
            self.node(block, detail)?;
            self.edges(block)?;
        }
        writeln!(self.text, "}}")
    }

    fn node(&mut self, block: Block, detail: Detail) -> fmt::Result {
        let mut label = self.names.block(block);
        if detail == Detail::Instructions {
            label += ":\n";
            for inst in self.function.insts(block) {
                writeln!(label, "  {}", self.names.inst(self.function, inst))?;
            }
        }
        let fill =
            self.loops.headed_by(block).map_or("", |_| ", style=filled, fillcolor=lightblue");
        writeln!(self.text, "  b{} [label={}{fill}];", block.index(), quoted(&label))
    }

    fn edges(&mut self, block: Block) -> fmt::Result {
        let (function, loops) = (self.function, self.loops);
        let terminator = function.terminator(block);
        for (index, &target) in function.successors(block).iter().enumerate() {
            let label = match (function.op(terminator), index) {
                (Op::Branch, 0) => "T".to_owned(),
                (Op::Branch, _) => "F".to_owned(),
                (Op::Switch, 0) => "default".to_owned(),
                (Op::Switch, _) => self.names.value(function, function.operands(terminator)[index]),
                (Op::Invoke(_), 1) => "unwind".to_owned(),
                _ => String::new(),
            };
            let is_back = loops.is_back_edge(block, target);
            let (from, to, style) =
                (block.index(), target.index(), if is_back { ", style=dashed" } else { "" });
            writeln!(self.text, "  b{from} -> b{to} [label={}{style}];", quoted(&label))?;
        }
        Ok(())
    }
}

/// A label that shows `text`, flush left. Graphviz expands escapes and HTML entities in any label.
fn quoted(text: &str) -> String {
    let mut label = String::from('"');
    for (index, character) in text.chars().enumerate() {
        if index % PIECE == PIECE - 1 {
            label += "\" + \"";
        }
        match character {
            '"' | '\\' => label.extend(['\\', character]),
            '&' => label += "&amp;",
            '\n' => label += "\\l",
            _ => label.push(character),
        }
    }
    label + "\""
}
