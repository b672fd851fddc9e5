//! The loops and statements of a kernel.

use super::{Arithmetic, Item, Level, Lowering, Term};
use crate::graph::{BlockId, VariableId};
use crate::lower::nearest;

#[derive(Clone, Copy)]
pub(super) struct OpenLoop {
    pub(super) induction: VariableId,
    exit: BlockId,
}

impl Lowering {
    pub(super) fn items(&mut self, items: &[Item]) {
        for item in items {
            self.item(item);
        }
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Store(reference, value) => {
                let (value, address) = (self.term(value), self.address(reference));
                self.store(&value, &address);
            }
            Item::Update(reference, op, value) => {
                let (value, address) = (self.term(value), self.address(reference));
                let old = self.load(&address);
                let new = self.arithmetic(*op, &old, &value);
                self.store(&new, &address);
            }
            Item::Reduce(accumulator, op, value) => {
                let value = self.term(value);
                self.accumulate(self.accumulators[*accumulator as usize], *op, &value);
            }
            Item::Assign(accumulator, value) => {
                let value = self.term(value);
                self.graph.write(self.accumulators[*accumulator as usize], value);
            }
            Item::IfLess(operands, body) => {
                let condition = self.is_less(&operands[0], &operands[1]);
                let [then, join] = ["then", "join"].map(|role| self.graph.block(role));
                self.graph.branch(&condition, [then, join], "");
                self.graph.start(then);
                self.items(body);
                self.graph.fall_into(join);
            }
            Item::BreakIfLess(operands, distance) => {
                let Some(&OpenLoop { exit, .. }) = nearest(&self.open, *distance) else { return };
                let condition = self.is_less(&operands[0], &operands[1]);
                let next = self.graph.block("next");
                self.graph.branch(&condition, [exit, next], "");
                self.graph.start(next);
            }
            Item::Seek(goal, step) => self.seek(goal, *step),
            Item::Loop(level, body) => self.level(*level, body),
        }
    }

    fn accumulate(&mut self, accumulator: VariableId, op: Arithmetic, value: &str) {
        let old = self.graph.read(accumulator);
        let new = self.arithmetic(op, &old, value);
        self.graph.write(accumulator, new);
    }

    fn level(&mut self, level: Level, body: &[Item]) {
        let (index, step) = (self.index, i16::from(level.step));
        let [start, end] = [level.start, level.end].map(|extent| self.extent(extent));
        let (first, step, predicate, bound) = if level.is_descending {
            (self.graph.compute(format!("add nsw {index} {end}, -1")), -step, "sge", start)
        } else {
            (start, step, "slt", end)
        };
        let induction = self.graph.variable(format!("i{}", self.graph.blocks.len()), index, "0");
        let [header, inside, exit] = ["header", "body", "exit"].map(|it| self.graph.block(it));
        let test = |this: &mut Self| {
            let value = this.graph.read(induction);
            let stays = this.graph.compute(format!("icmp {predicate} {index} {value}, {bound}"));
            this.graph.branch(&stays, [inside, exit], "");
        };
        self.graph.write(induction, first);
        if !level.is_rotated {
            self.graph.fall_into(header);
        }
        test(self);
        self.graph.start(inside);
        self.open.push(OpenLoop { induction, exit });
        self.items(body);
        self.open.pop();
        let old = self.graph.read(induction);
        let new = self.graph.compute(format!("add nsw {index} {old}, {step}"));
        self.graph.write(induction, new);
        if level.is_rotated {
            test(self);
        } else {
            self.graph.jump(header, "");
        }
        self.graph.start(exit);
    }

    fn seek(&mut self, goal: &Term, step: u8) {
        let goal = self.term(goal);
        let goal = self.low_bits(&goal);
        let cursor = self.graph.variable(format!("k{}", self.graph.blocks.len()), "i3", "0");
        let [header, exit] = ["seek", "found"].map(|role| self.graph.block(role));
        self.graph.write(cursor, "0".into());
        self.graph.fall_into(header);
        let old = self.graph.read(cursor);
        let new = self.graph.compute(format!("add i3 {old}, {step}"));
        self.graph.write(cursor, new);
        let is_found = self.graph.compute(format!("icmp eq i3 {old}, {goal}"));
        self.graph.branch(&is_found, [exit, header], "");
        self.graph.start(exit);
    }
}
