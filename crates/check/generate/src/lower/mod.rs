//! Renders a description as LLVM assembly.

mod calls;
mod loops;
mod slots;
mod statements;
mod values;

use self::loops::{Induction, OpenLoop};
pub(crate) use self::values::nearest;
use crate::graph::{BlockId, Graph, VariableId};
use crate::module_text::ModuleText;
use crate::program::{Definition, Jump, Linkage, Passing, Program, Width};

/// Renders one function.
struct Lowering<'a> {
    program: &'a Program,
    /// The position of the function in the program.
    position: usize,
    module: &'a mut ModuleText,
    graph: Graph,
    width: Width,
    variables: [VariableId; 3],
    /// The loops around the current block, outermost first.
    open: Vec<OpenLoop>,
    finished: Vec<Induction>,
    /// Blocks that have been jumped to and are still empty, with the jump that each is to finish.
    detours: Vec<(BlockId, Jump)>,
    end: BlockId,
    trap: BlockId,
    /// The stack slots that have an `alloca`.
    slots: Vec<u8>,
    has_landing_pad: bool,
}

pub(crate) fn module(program: &Program) -> String {
    let mut module = ModuleText::default();
    for (position, definition) in program.functions.iter().enumerate() {
        let mut lowering = Lowering::new(program, position, &mut module);
        lowering.statements(&definition.body);
        lowering.finish(definition);
        lowering.define(definition);
    }
    module.render(program.target)
}

impl<'a> Lowering<'a> {
    fn new(program: &'a Program, position: usize, module: &'a mut ModuleText) -> Self {
        let (mut graph, width) = (Graph::new(program.functions[position].form), program.width);
        let variables = [("x", "0"), ("y", "1"), ("z", "%c")]
            .map(|(name, initial)| graph.variable(name.to_owned(), width, initial));
        let (end, trap) = (graph.block("end"), graph.block("trap"));
        let (open, finished, detours, slots, has_landing_pad) = Default::default();
        Self {
            program,
            position,
            module,
            graph,
            width,
            variables,
            open,
            finished,
            detours,
            end,
            trap,
            slots,
            has_landing_pad,
        }
    }

    fn finish(&mut self, definition: &Definition) {
        let width = self.width;
        self.start_if_targeted(self.end);
        let mut result = self.graph.read(self.variables[0]);
        for &operand in &definition.results {
            let value = self.operand(operand, width);
            result = self.graph.compute(format!("xor {width} {result}, {value}"));
        }
        self.leave(&result);
        if self.graph.is_targeted(self.trap) {
            self.graph.start(self.trap);
            self.module.declare("declare void @llvm.trap()".into());
            self.graph.emit("call void @llvm.trap()".into());
            self.graph.emit("unreachable".into());
        }
    }

    /// Returns `result` from the function.
    fn leave(&mut self, result: &str) {
        let width = self.width;
        self.end_lifetimes();
        if self.program.functions[self.position].passing == Passing::StructReturn {
            self.graph.emit(format!("store {width} {result}, ptr %p"));
            self.graph.emit("ret void".into());
        } else {
            self.graph.emit(format!("ret {width} {result}"));
        }
    }

    /// Adds the finished function to the module.
    fn define(mut self, definition: &Definition) {
        let (result, parameters) = self.signature(self.position, ["%a", "%b", "%c", "%p"]);
        let name = calls::function_name(self.position);
        let mut header = match definition.linkage {
            Linkage::External => format!("define {result} @{name}({parameters})"),
            linkage => format!("define {linkage} {result} @{name}({parameters})"),
        };
        if let Some(inlining) = definition.inlining {
            header += &format!(" {inlining}");
        }
        if definition.must_progress {
            header += " mustprogress";
        }
        if self.has_landing_pad {
            self.module.declare("declare i32 @__gxx_personality_v0(...)".into());
            header += " personality ptr @__gxx_personality_v0";
        }
        if self.program.has_debug_info {
            let subprogram = self.module.describe(&name, &mut self.graph, self.width);
            header += &format!(" !dbg {subprogram}");
        }
        self.module.define(&header, &self.graph);
    }

    /// Falls into a block that something jumps to. Otherwise the current block just goes on.
    fn start_if_targeted(&mut self, block: BlockId) {
        if self.graph.is_targeted(block) {
            self.graph.fall_into(block);
        }
    }
}
