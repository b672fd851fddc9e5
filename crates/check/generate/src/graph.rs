//! A function under construction: blocks of text, and variables that may be assigned many times.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use crate::program::Form;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BlockId(pub(crate) usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct VariableId(pub(crate) usize);

pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) ty: String,
}

#[derive(Default)]
pub(crate) struct Block {
    pub(crate) label: String,
    pub(crate) lines: Vec<String>,
    /// One for each edge.
    pub(crate) predecessors: Vec<BlockId>,
    /// The latest value of each variable that the block assigns.
    pub(crate) assigned: BTreeMap<VariableId, String>,
}

pub(crate) struct Graph {
    pub(crate) form: Form,
    pub(crate) blocks: Vec<Block>,
    /// The blocks that have been started, in that order. The last is being written.
    pub(crate) order: Vec<BlockId>,
    pub(crate) variables: Vec<Variable>,
    /// The variables that blocks read before assigning them.
    pub(crate) live_in: Vec<(BlockId, VariableId)>,
    temporaries: usize,
}

impl Graph {
    pub(crate) fn new(form: Form) -> Self {
        let blocks = vec![Block { label: "entry".into(), ..Block::default() }];
        let (variables, live_in, temporaries) = Default::default();
        Self { form, blocks, order: vec![BlockId(0)], variables, live_in, temporaries }
    }

    pub(crate) fn block(&mut self, role: &str) -> BlockId {
        let label = format!("{role}{}", self.blocks.len());
        self.blocks.push(Block { label, ..Block::default() });
        BlockId(self.blocks.len() - 1)
    }

    pub(crate) fn start(&mut self, block: BlockId) {
        self.order.push(block);
    }

    pub(crate) fn is_targeted(&self, block: BlockId) -> bool {
        !self.blocks[block.0].predecessors.is_empty()
    }

    fn current(&self) -> BlockId {
        self.order[self.order.len() - 1]
    }

    /// Appends an instruction that has no result.
    pub(crate) fn emit(&mut self, line: String) {
        let current = self.current();
        self.blocks[current.0].lines.push(line);
    }

    /// Appends an instruction, and returns the name of its result.
    pub(crate) fn compute(&mut self, instruction: String) -> String {
        let name = self.temporary();
        self.emit(format!("{name} = {instruction}"));
        name
    }

    /// A name that no value has yet.
    pub(crate) fn temporary(&mut self) -> String {
        self.temporaries += 1;
        format!("%t{}", self.temporaries)
    }

    /// Puts instructions at the start of the entry block.
    pub(crate) fn prepend(&mut self, lines: impl IntoIterator<Item = String>) {
        self.blocks[0].lines.splice(0..0, lines);
    }

    /// Records an edge from the current block, and returns the operand for its terminator.
    pub(crate) fn edge(&mut self, target: BlockId) -> String {
        let current = self.current();
        self.blocks[target.0].predecessors.push(current);
        format!("label %{}", self.blocks[target.0].label)
    }

    pub(crate) fn jump(&mut self, target: BlockId, attachments: &str) {
        let target = self.edge(target);
        self.emit(format!("br {target}{attachments}"));
    }

    pub(crate) fn branch(&mut self, condition: &str, targets: [BlockId; 2], attachments: &str) {
        let [yes, no] = targets.map(|target| self.edge(target));
        self.emit(format!("br i1 {condition}, {yes}, {no}{attachments}"));
    }

    /// Jumps to a block and goes on there.
    pub(crate) fn fall_into(&mut self, block: BlockId) {
        self.jump(block, "");
        self.start(block);
    }

    /// A new variable, which holds `initial` from the function's entry on.
    pub(crate) fn variable(&mut self, name: String, ty: impl Display, initial: &str) -> VariableId {
        let (id, entry) = (VariableId(self.variables.len()), &mut self.blocks[0]);
        if self.form == Form::Allocas {
            let lines =
                [format!("%{name} = alloca {ty}"), format!("store {ty} {initial}, ptr %{name}")];
            entry.lines.splice(0..0, lines);
        }
        entry.assigned.insert(id, initial.to_owned());
        self.variables.push(Variable { name, ty: ty.to_string() });
        id
    }

    pub(crate) fn read(&mut self, variable: VariableId) -> String {
        let (block, Variable { name, ty }) = (self.current(), &self.variables[variable.0]);
        if self.form == Form::Allocas {
            return self.compute(format!("load {ty}, ptr %{name}"));
        }
        self.blocks[block.0].assigned.get(&variable).cloned().unwrap_or_else(|| {
            self.live_in.push((block, variable));
            self.phi_name(block, variable)
        })
    }

    pub(crate) fn write(&mut self, variable: VariableId, value: String) {
        let (block, Variable { name, ty }) = (self.current(), &self.variables[variable.0]);
        if self.form == Form::Allocas {
            self.emit(format!("store {ty} {value}, ptr %{name}"));
        } else {
            self.blocks[block.0].assigned.insert(variable, value);
        }
    }

    /// What a variable's value on entry to a block is called.
    pub(crate) fn phi_name(&self, block: BlockId, variable: VariableId) -> String {
        format!("%{}.{}", self.variables[variable.0].name, self.blocks[block.0].label)
    }
}

impl Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phis = crate::ssa::Phis::place(self);
        for &id in &self.order {
            let block = &self.blocks[id.0];
            writeln!(f, "{}:", block.label)?;
            for line in phis.lines(self, id).chain(block.lines.iter().cloned()) {
                writeln!(f, "  {}", phis.substitute(&line))?;
            }
        }
        Ok(())
    }
}
