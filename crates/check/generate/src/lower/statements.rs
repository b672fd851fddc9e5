//! Statements other than loops, and jumps.

use std::collections::BTreeMap;

use super::Lowering;
use super::values::nearest;
use crate::graph::BlockId;
use crate::program::{Arm, Callee, Condition, Jump, Number, Operand, Statement};

impl Lowering<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let width = self.width;
        match statement {
            Statement::Assign(slot, expression) => {
                let variable = self.variables[*slot as usize];
                let value = self.expression(variable, expression);
                self.graph.write(variable, value);
            }
            Statement::Store(element, value) => {
                let (address, value) = (self.address(element), self.operand(*value, width));
                self.graph.emit(format!("store {width} {value}, ptr {address}"));
            }
            Statement::Call(callee, argument) => self.call(*callee, *argument),
            Statement::InternalCall(call) => self.internal_call(call),
            Statement::Transfer(transfer) => self.transfer(transfer),
            Statement::Assume(condition) => {
                let condition = self.condition(condition);
                self.module.declare("declare void @llvm.assume(i1)".into());
                self.graph.emit(format!("call void @llvm.assume(i1 {condition})"));
            }
            Statement::JumpIf(condition, jump) => {
                let condition = self.condition(condition);
                self.jump_when(&condition, true, *jump);
            }
            Statement::JumpUnless(condition, jump) => {
                let condition = self.condition(condition);
                self.jump_when(&condition, false, *jump);
            }
            Statement::If(condition, yes, no) => self.choose(condition, [yes, no]),
            Statement::Switch(value, cases) => self.switch(*value, cases),
            Statement::Loop(description) => self.whole_loop(description),
        }
    }

    pub(super) fn call(&mut self, callee: Callee, argument: Operand) {
        let attributes = match callee {
            Callee::Observe => "",
            Callee::ObserveOnce => " noduplicate",
            Callee::ObserveTogether => " convergent",
        };
        let (argument, width) = (self.operand(argument, self.width), self.width);
        self.module.declare(format!("declare void @{callee}({width}){attributes}"));
        self.graph.emit(format!("call void @{callee}({width} {argument})"));
    }

    fn choose(&mut self, condition: &Condition, arms: [&[Statement]; 2]) {
        let (condition, join) = (self.condition(condition), self.graph.block("join"));
        let blocks = arms.map(|arm| self.arm_block(arm, join));
        self.graph.branch(&condition, blocks, "");
        for (block, arm) in blocks.into_iter().zip(arms) {
            self.arm(block, arm, join);
        }
        self.graph.start(join);
    }

    fn switch(&mut self, value: Operand, cases: &[(Number, Arm)]) {
        let (width, join) = (self.width_of(value.0), self.graph.block("join"));
        let cases: BTreeMap<_, _> = cases.iter().map(|(it, arm)| (it.at(width), arm)).collect();
        let value = self.operand(value, width);
        let mut line = format!("switch {width} {value}, {} [", self.graph.edge(join));
        let mut arms = Vec::new();
        for (number, arm) in cases {
            let block = match arm {
                Arm::Jump(jump) => self.target(*jump),
                Arm::Run(statements) => {
                    let block = self.arm_block(statements, join);
                    arms.push((block, statements));
                    block
                }
            };
            line += &format!(" {width} {number}, {}", self.graph.edge(block));
        }
        self.graph.emit(line + " ]");
        self.fill_detours();
        for (block, statements) in arms {
            self.arm(block, statements, join);
        }
        self.graph.start(join);
    }

    /// An empty arm is an edge straight to the join.
    fn arm_block(&mut self, arm: &[Statement], join: BlockId) -> BlockId {
        if arm.is_empty() { join } else { self.graph.block("arm") }
    }

    fn arm(&mut self, block: BlockId, statements: &[Statement], join: BlockId) {
        if block != join {
            self.graph.start(block);
            self.statements(statements);
            self.graph.jump(join, "");
        }
    }

    pub(super) fn jump_when(&mut self, condition: &str, outcome: bool, jump: Jump) {
        let (away, next) = (self.target(jump), self.graph.block("next"));
        self.graph.branch(condition, if outcome { [away, next] } else { [next, away] }, "");
        self.fill_detours();
        self.graph.start(next);
    }

    /// The block that a jump goes to. [`Self::fill_detours`] must follow the terminator.
    fn target(&mut self, jump: Jump) -> BlockId {
        match jump {
            Jump::Break(distance) => nearest(&self.open, distance).map_or(self.end, |it| it.exit),
            Jump::Continue(distance) => {
                nearest(&self.open, distance).map_or(self.end, |it| it.latch)
            }
            Jump::End => self.end,
            Jump::Trap => self.trap,
            Jump::Repeat(_) | Jump::Return(_) | Jump::Unreachable | Jump::Deoptimize(_) => {
                let block = self.graph.block("away");
                self.detours.push((block, jump));
                block
            }
        }
    }

    fn fill_detours(&mut self) {
        let width = self.width;
        for (block, jump) in std::mem::take(&mut self.detours) {
            self.graph.start(block);
            match jump {
                Jump::Repeat(distance) => match nearest(&self.open, distance).cloned() {
                    Some(open) => self.latch(&open),
                    None => self.graph.jump(self.end, ""),
                },
                Jump::Return(value) => {
                    let value = self.operand(value, width);
                    self.leave(&value);
                }
                Jump::Deoptimize(state) => {
                    let state = self.operand(state, width);
                    let callee = format!("@llvm.experimental.deoptimize.{width}");
                    self.module.declare(format!("declare {width} {callee}(...)"));
                    let call =
                        format!("call {width} (...) {callee}() [ \"deopt\"({width} {state}) ]");
                    let result = self.graph.compute(call);
                    self.graph.emit(format!("ret {width} {result}"));
                }
                _ => self.graph.emit("unreachable".into()),
            }
        }
    }
}
