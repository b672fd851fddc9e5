//! Calls between the functions of a module.

use super::Lowering;
use super::slots::CELLS;
use crate::graph::BlockId;
use crate::program::{Callee, Direction, Handler, InternalCall, Passing, Width};

const EXCEPTION: &str = "{ ptr, i32 }";

pub(super) fn function_name(position: usize) -> String {
    if position == 0 { "f".into() } else { format!("g{position}") }
}

impl Lowering<'_> {
    /// The result type of the function at `position`, and its parameters with these values.
    pub(super) fn signature(&self, position: usize, [a, b, c, p]: [&str; 4]) -> (String, String) {
        let width = self.width;
        let integers = format!("i4 {a}, i8 {b}, {width} {c}");
        let attribute = match self.program.functions[position].passing {
            Passing::Plain => String::new(),
            Passing::NoAlias => " noalias".into(),
            Passing::ByVal => format!(" byval([{CELLS} x {width}])"),
            Passing::StructReturn => {
                return ("void".into(), format!("ptr sret([{CELLS} x {width}]) {p}, {integers}"));
            }
        };
        (width.to_string(), format!("{integers}, ptr{attribute} {p}"))
    }

    pub(super) fn internal_call(&mut self, call: &InternalCall) {
        let later = self.program.functions.len() - 1 - self.position;
        match call.direction {
            Direction::Forward(_) if later == 0 => {}
            Direction::Forward(distance) => {
                self.call_function(self.position + 1 + distance.0 % later, "%a", call);
            }
            Direction::Backward(distance) => {
                let [recursion, join] = ["recursion", "join"].map(|role| self.graph.block(role));
                let goes_on = self.graph.compute("icmp ne i4 %a, 0".into());
                self.graph.branch(&goes_on, [recursion, join], "");
                self.graph.start(recursion);
                let half = self.graph.compute("lshr i4 %a, 1".into());
                self.call_function(self.position.saturating_sub(distance.0), &half, call);
                self.graph.fall_into(join);
            }
        }
    }

    fn call_function(&mut self, position: usize, depth: &str, call: &InternalCall) {
        let width = self.width;
        let b = self.operand(call.arguments[0], Width(8));
        let (c, pointer) = (self.operand(call.arguments[1], width), self.array(call.pointer));
        let (result, arguments) = self.signature(position, [depth, &b, &c, &pointer]);
        let mut callee = format!("@{}", function_name(position));
        if call.is_indirect {
            callee = self.through_memory(&callee);
        }
        let mut text = format!("{result} {callee}({arguments})");
        let unwinding = call
            .handler
            .map(|handler| (handler, ["returned", "pad"].map(|role| self.graph.block(role))));
        text = match unwinding {
            Some((_, blocks)) => {
                let [returned, pad] = blocks.map(|block| self.graph.edge(block));
                format!("invoke {text} to {returned} unwind {pad}")
            }
            None => format!("call {text}"),
        };
        let value = if result == "void" {
            self.graph.emit(text);
            None
        } else {
            Some(self.graph.compute(text))
        };
        if let Some((_, [returned, _])) = unwinding {
            self.graph.start(returned);
        }
        let value =
            value.unwrap_or_else(|| self.graph.compute(format!("load {width}, ptr {pointer}")));
        self.graph.write(self.variables[call.result as usize], value);
        if let Some((handler, [_, pad])) = unwinding {
            self.landing_pad(pad, handler, call);
        }
    }

    /// Ends the current block, fills `pad`, and goes on where the two join.
    fn landing_pad(&mut self, pad: BlockId, handler: Handler, call: &InternalCall) {
        let join = self.graph.block("join");
        self.has_landing_pad = true;
        self.graph.jump(join, "");
        self.graph.start(pad);
        match handler {
            Handler::Catch(value) => {
                self.graph.compute(format!("landingpad {EXCEPTION} catch ptr null"));
                let value = self.operand(value, self.width);
                self.graph.write(self.variables[call.result as usize], value);
                self.graph.jump(join, "");
            }
            Handler::Cleanup(value) => {
                let exception = self.graph.compute(format!("landingpad {EXCEPTION} cleanup"));
                self.call(Callee::Observe, value);
                self.graph.emit(format!("resume {EXCEPTION} {exception}"));
            }
        }
        self.graph.start(join);
    }

    /// Stores a pointer in a new stack slot, and loads it again.
    fn through_memory(&mut self, pointer: &str) -> String {
        let slot = self.graph.temporary();
        self.graph.prepend([format!("{slot} = alloca ptr")]);
        self.graph.emit(format!("store ptr {pointer}, ptr {slot}"));
        self.graph.compute(format!("load ptr, ptr {slot}"))
    }
}
