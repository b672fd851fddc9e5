//! Renders a description as LLVM assembly.

mod loops;
mod statements;
mod values;

use std::collections::BTreeSet;

use self::loops::{Counter, OpenLoop};
use crate::graph::{BlockId, Graph, VariableId};
use crate::program::{Jump, Program, Target, Width};

struct Lowering {
    graph: Graph,
    width: Width,
    variables: [VariableId; 3],
    /// The loops around the current block, outermost first.
    open: Vec<OpenLoop>,
    finished: Vec<Counter>,
    /// Blocks that have been jumped to and are still empty, with the jump that each is to finish.
    detours: Vec<(BlockId, Jump)>,
    end: BlockId,
    trap: BlockId,
    /// The globals and declarations in use.
    globals: BTreeSet<String>,
    metadata: Vec<String>,
}

pub(crate) fn module(program: &Program) -> String {
    let width = program.width;
    let mut lowering = Lowering::new(program);
    lowering.statements(&program.body);
    lowering.finish(program);

    let Lowering { graph, globals, metadata, .. } = lowering;
    let progress = if program.must_progress { " mustprogress" } else { "" };
    let mut text = String::from(header(program.target));
    text.extend(globals.iter().map(|global| format!("{global}\n")));
    text +=
        &format!("define {width} @f(i4 %a, i8 %b, {width} %c, ptr %p){progress} {{\n{graph}}}\n");
    text.extend(metadata.iter().enumerate().map(|(index, node)| format!("!{index} = {node}\n")));
    text
}

fn header(target: Target) -> &'static str {
    match target {
        Target::Native64 => "target datalayout = \"e-i64:64-n8:16:32:64\"\n",
        Target::X86_64 => {
            "target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-\
             f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"\n"
        }
        Target::Native32 => "target datalayout = \"e-p:32:32-n8:16:32\"\n",
        Target::Unstated => "",
    }
}

impl Lowering {
    fn new(program: &Program) -> Self {
        let (mut graph, width) = (Graph::new(program.form), program.width);
        let variables = [("x", "0"), ("y", "1"), ("z", "%c")]
            .map(|(name, initial)| graph.variable(name.to_owned(), width, initial));
        let (end, trap) = (graph.block("end"), graph.block("trap"));
        let (open, finished, detours, globals, metadata) = Default::default();
        Self { graph, width, variables, open, finished, detours, end, trap, globals, metadata }
    }

    fn finish(&mut self, program: &Program) {
        let width = self.width;
        self.start_if_targeted(self.end);
        let mut result = self.graph.read(self.variables[0]);
        for &operand in &program.results {
            let value = self.operand(operand, width);
            result = self.graph.compute(format!("xor {width} {result}, {value}"));
        }
        self.graph.emit(format!("ret {width} {result}"));
        if self.graph.is_targeted(self.trap) {
            self.graph.start(self.trap);
            self.globals.insert("declare void @llvm.trap()".into());
            self.graph.emit("call void @llvm.trap()".into());
            self.graph.emit("unreachable".into());
        }
    }

    /// Falls into a block that something jumps to. Otherwise the current block just goes on.
    fn start_if_targeted(&mut self, block: BlockId) {
        if self.graph.is_targeted(block) {
            self.graph.fall_into(block);
        }
    }

    /// Adds a node, which is given its own name, and returns that name.
    fn node(&mut self, text: impl FnOnce(&str) -> String) -> String {
        let name = format!("!{}", self.metadata.len());
        self.metadata.push(text(&name));
        name
    }
}
