//! Visits each instruction once, in order, and again whenever something near it has changed.

use gyre_edit::{Edit, Editor};
use gyre_fold::Simplifier;
use gyre_ir::entity::SideTable;
use gyre_ir::{Block, Inst, Op, Type, Value};
use gyre_loopinfo::reverse_postorder;
use smallvec::SmallVec;

use crate::emit::Emitter;
use crate::expr::Rewrite;
use crate::pattern::Node;
use crate::{rules, sink, slots};

/// How many steps a sweep may take for each instruction. A step is a visit or a look at one user.
const STEPS_PER_INST: usize = 64;

/// What one sweep did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// How many instructions were simplified or rewritten.
    pub combined: usize,
    /// How many were moved toward their users.
    pub sunk: usize,
    /// Whether it ran out of steps. The function is right all the same.
    pub is_exhausted: bool,
}

/// Sweeps over the function once. `observer` is told the name of each rule that fires.
pub fn combine(editor: &mut Editor, observer: &mut dyn FnMut(&'static str)) -> Outcome {
    let blocks = reverse_postorder(editor.function());
    let mut states = SideTable::default();
    states.reset(editor.function().value_capacity());
    let stack = Vec::with_capacity(editor.function().value_capacity());
    let mut worklist = Worklist { editor, observer, stack, states, steps: 0, combined: 0 };
    let allocas = worklist.fill(&blocks);
    worklist.drain();
    for slot in allocas {
        if worklist.editor.function().has_inst(slot) {
            worklist.remove_slot(slot);
        }
    }
    worklist.drain();
    let (combined, is_exhausted) = (worklist.combined, !worklist.stack.is_empty());
    Outcome { combined, is_exhausted, sunk: sink::sink_all(editor, &blocks) }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    /// Never to be visited. Such code may define a value by itself.
    #[default]
    Unreachable,
    Queued,
    Visited,
}

struct Worklist<'e, 'm> {
    editor: &'e mut Editor<'m>,
    observer: &'e mut dyn FnMut(&'static str),
    /// The next to be visited is last.
    stack: Vec<Inst>,
    states: SideTable<Inst, State>,
    /// What is left of the budget.
    steps: usize,
    combined: usize,
}

impl Worklist<'_, '_> {
    /// Queues what is live, and returns the allocas. Dead users would hide that a value has one use.
    fn fill(&mut self, blocks: &[Block]) -> Vec<Inst> {
        let mut allocas = Vec::new();
        for &block in blocks.iter().rev() {
            let mut next = self.editor.function().last_inst(block);
            while let Some(inst) = next {
                let function = self.editor.function();
                next = function.previous_inst(inst);
                match function.op(inst) {
                    Op::Jump | Op::Ret | Op::Debug(_) => {}
                    _ if self.is_dead(inst) => self.editor.erase(inst),
                    Op::Alloca { .. } => allocas.push(inst),
                    _ => self.push_new(inst),
                }
            }
        }
        self.steps = STEPS_PER_INST * (self.stack.len() + 16);
        allocas
    }

    fn is_dead(&self, inst: Inst) -> bool {
        let function = self.editor.function();
        function.is_unused(inst.value()) && function.is_removable(inst)
    }

    fn drain(&mut self) {
        while self.steps > 0
            && let Some(inst) = self.stack.pop()
        {
            self.steps -= 1;
            self.states[inst] = State::Visited;
            if self.editor.function().has_inst(inst) {
                self.visit(inst);
            }
        }
    }

    #[inline]
    fn visit(&mut self, inst: Inst) {
        let function = self.editor.function();
        if function.ty(inst.value()) != Type::VOID {
            if self.is_dead(inst) {
                return self.erase(&[inst]);
            }
            let tree = function.is_phi(inst).then(|| self.editor.dominators());
            if let Some(simplified) = Simplifier::new(function, tree).inst(inst) {
                self.combined += 1;
                let value = self.editor.materialize(simplified);
                return self.replace(inst, value);
            }
        }
        if let Some((name, rewrite)) = rules::find(Node::new(self.editor, inst.value())) {
            (self.observer)(name);
            self.combined += 1;
            self.apply(inst, rewrite);
        }
    }

    #[inline(never)]
    fn apply(&mut self, root: Inst, rewrite: Rewrite) {
        let root = if let Rewrite::Other(other, _) = rewrite { other } else { root };
        let operands = SmallVec::<[Value; 4]>::from_slice(self.editor.function().operands(root));
        let mut emitter = Emitter::new(self.editor, root);
        let value = match rewrite {
            Rewrite::Root(expr) | Rewrite::Other(_, expr) => emitter.replacement(expr),
            Rewrite::Operands(operands) => {
                emitter.set_operands(operands);
                root.value()
            }
            Rewrite::Erase(insts) => {
                drop(emitter);
                return self.erase(&insts);
            }
        };
        let made = emitter.made;
        if value == root.value() {
            self.push_users(value);
            self.push(root);
            self.release(operands);
        } else {
            self.replace(root, value);
        }
        for &inst in made.iter().rev() {
            self.push_new(inst);
        }
    }

    fn remove_slot(&mut self, slot: Inst) {
        let Some(removal) = slots::plan(Node::new(self.editor, slot.value())) else { return };
        self.combined += 1;
        self.erase(&removal.writes);
        if let Some(source) = removal.source.filter(|_| self.editor.function().has_inst(slot)) {
            self.replace(slot, source);
        }
    }

    fn replace(&mut self, inst: Inst, value: Value) {
        if self.editor.function().ty(inst.value()) != Type::VOID {
            self.push_users(inst.value());
            self.editor.replace_all_uses(inst.value(), value);
        }
        self.erase(&[inst]);
    }

    fn erase(&mut self, insts: &[Inst]) {
        let function = self.editor.function();
        let operands = insts.iter().flat_map(|&inst| function.operands(inst)).copied().collect();
        self.editor.erase_all(insts);
        self.release(operands);
    }

    /// Each of `values` has lost a use. It may be dead now, or its last user may absorb it.
    fn release(&mut self, mut values: SmallVec<[Value; 4]>) {
        while let Some(value) = values.pop() {
            let function = self.editor.function();
            let Some(inst) = function.as_inst(value).filter(|&it| function.has_inst(it)) else {
                continue;
            };
            if self.is_dead(inst) {
                values.extend_from_slice(function.operands(inst));
                self.editor.erase(inst);
            } else if function.has_one_use(value) {
                self.push_users(value);
            }
        }
    }

    fn push_users(&mut self, value: Value) {
        for user in self.editor.function().users(value) {
            self.steps = self.steps.saturating_sub(1);
            if self.states[user] == State::Visited {
                self.states[user] = State::Queued;
                self.stack.push(user);
            }
        }
    }

    fn push(&mut self, inst: Inst) {
        if self.states[inst] == State::Visited {
            self.push_new(inst);
        }
    }

    fn push_new(&mut self, inst: Inst) {
        self.states[inst] = State::Queued;
        self.stack.push(inst);
    }
}
