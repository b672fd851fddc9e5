//! The instructions that wait for a visit, and the budget that ends a sweep.
//!
//! A visit costs an instruction's operands. So a wide one, such as a phi of a thousand inputs, is not
//! visited again for each operand that changes, but once when nothing else is left.

use gyre_ir::entity::SideTable;
use gyre_ir::{Function, Inst, Value};

/// How many steps a sweep may take for each instruction. A step is a visit or a look at one user.
const STEPS_PER_INST: usize = 64;
/// An instruction with more operands is wide, and visiting it again takes a step for each so many.
const MOST_OPERANDS: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    /// Never to be visited. Such code may define a value by itself.
    #[default]
    Unreachable,
    Queued,
    Visited,
}

#[derive(Default)]
pub(crate) struct Queue {
    /// The next to be visited is last.
    stack: Vec<Inst>,
    /// The wide instructions that wait for `stack` to be empty.
    deferred: Vec<Inst>,
    states: SideTable<Inst, State>,
    /// What is left of the budget.
    steps: usize,
}

impl Queue {
    pub(crate) fn reset(&mut self, function: &Function) {
        self.stack.clear();
        self.deferred.clear();
        self.states.reset(function.value_capacity());
    }

    /// Sets the budget from what has been queued so far.
    pub(crate) fn set_budget(&mut self, block_count: usize) {
        self.steps = STEPS_PER_INST * (self.stack.len() + block_count + 16);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.stack.is_empty() && self.deferred.is_empty()
    }

    /// The next to be visited, which may have been erased. `None` once there is none, or no step is left.
    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Inst> {
        self.steps = self.steps.checked_sub(1)?;
        if self.stack.is_empty() {
            self.stack.append(&mut self.deferred);
        }
        let inst = self.stack.pop()?;
        self.mark_visited(inst);
        Some(inst)
    }

    /// Lets a later change queue `inst`.
    #[inline]
    pub(crate) fn mark_visited(&mut self, inst: Inst) {
        self.states[inst] = State::Visited;
    }

    /// Queues an instruction for its first visit.
    #[inline]
    pub(crate) fn push_new(&mut self, inst: Inst) {
        self.states[inst] = State::Queued;
        self.stack.push(inst);
    }

    /// Queues `inst` again, unless it is waiting already or cannot run.
    #[inline]
    pub(crate) fn push(&mut self, function: &Function, inst: Inst) {
        if self.states[inst] != State::Visited {
            return;
        }
        self.states[inst] = State::Queued;
        let width = function.operands(inst).len();
        if width > MOST_OPERANDS {
            self.steps = self.steps.saturating_sub(width / MOST_OPERANDS);
            self.deferred.push(inst);
        } else {
            self.stack.push(inst);
        }
    }

    pub(crate) fn push_users(&mut self, function: &Function, value: Value) {
        for user in function.users(value) {
            self.steps = self.steps.saturating_sub(1);
            self.push(function, user);
        }
    }
}
