//! Phis that are irregular only on the first few iterations.
//!
//! ```text
//!   a = phi [x, entry], [b, latch]      invariant from iteration 2
//!   b = phi [y, entry], [5, latch]      invariant from iteration 1
//!   c = phi [z, entry], [i, latch]      a counter from iteration 1, if i is one
//! ```

use gyre_ir::hash::{Map, roomy_map};
use gyre_ir::{BinaryOp, CastOp, Inst, Op, Value};
use gyre_loop_copy::Subject;
use gyre_scev::Scev;

/// How many instructions deep a value is traced.
const DEPTH: u32 = 32;

/// What a value becomes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Habit {
    Invariant,
    Counter,
}

/// A value has `habit` from iteration `after` on.
#[derive(Clone, Copy)]
struct Settling {
    after: u32,
    habit: Habit,
}

/// The fewest iterations, up to `most`, that settle all the phis which so many can.
pub(crate) fn iterations_to_settle(scev: &mut Scev, subject: &Subject, most: u32) -> u32 {
    let (function, view) = (scev.function, scev.view(subject.id));
    let mut tracer = Tracer { scev, subject, known: roomy_map() };
    let is_used_inside =
        |phi: Inst| function.users(phi.value()).any(|user| view.contains(function.block_of(user)));
    let counts = function.phis(subject.header).filter_map(|phi| {
        let Settling { after, habit } = tracer.trace(phi.value(), DEPTH)?;
        let is_worthwhile = habit == Habit::Invariant || is_used_inside(phi);
        (after <= most && is_worthwhile && !function.is_unused(phi.value())).then_some(after)
    });
    counts.max().unwrap_or(0)
}

struct Tracer<'s, 'a> {
    scev: &'s mut Scev<'a>,
    subject: &'s Subject,
    known: Map<Value, Option<Settling>>,
}

impl Tracer<'_, '_> {
    fn trace(&mut self, value: Value, depth: u32) -> Option<Settling> {
        if self.scev.view(self.subject.id).is_invariant(value) {
            return Some(Settling { after: 0, habit: Habit::Invariant });
        } else if let Some(&known) = self.known.get(&value) {
            return known;
        }
        // A value that depends on itself never settles.
        self.known.insert(value, None);
        let settling = self.trace_inst(self.scev.function.as_inst(value)?, depth.checked_sub(1)?);
        self.known.insert(value, settling);
        settling
    }

    fn trace_inst(&mut self, inst: Inst, depth: u32) -> Option<Settling> {
        let function = self.scev.function;
        if function.is_phi(inst) {
            return self.trace_phi(inst, depth);
        } else if !function.effects(inst).is_empty() && !matches!(function.op(inst), Op::Binary(_))
        {
            return None;
        }
        let keeps_counters = match function.op(inst) {
            Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Cast(CastOp::Trunc) => true,
            Op::GetElementPtr(_) => true,
            Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::FNeg => {
                false
            }
            _ => return None,
        };
        let mut all = Settling { after: 0, habit: Habit::Invariant };
        for &operand in function.operands(inst) {
            let one = self.trace(operand, depth)?;
            all = Settling { after: all.after.max(one.after), habit: all.habit.max(one.habit) };
        }
        (all.habit == Habit::Invariant || keeps_counters).then_some(all)
    }

    fn trace_phi(&mut self, phi: Inst, depth: u32) -> Option<Settling> {
        let (function, Subject { id, header, entering, back, .. }) =
            (self.scev.function, self.subject);
        if function.block_of(phi) != *header {
            return None;
        } else if let Some(counter) = self.scev.counter(phi) {
            let is_affine = self.scev.is_invariant(counter.step, *id);
            return is_affine.then_some(Settling { after: 0, habit: Habit::Counter });
        }
        let next = function.phi_input(phi, *back);
        let Settling { after, habit } = self.trace(next, depth)?;
        let start = function.phi_input(phi, *entering);
        let is_in_step =
            after == 0 && (next == start || self.comes_before(start, next) == Some(true));
        Some(Settling { after: after + u32::from(!is_in_step), habit })
    }

    /// Whether `start` is what the counter `next` would have been one iteration before its first.
    fn comes_before(&mut self, start: Value, next: Value) -> Option<bool> {
        let (scev, header) = (&mut *self.scev, self.subject.header);
        let (start, next) = (scev.expr_in(start, header)?, scev.expr_in(next, header)?);
        let next = scev.as_affine(next, self.subject.id)?;
        Some(scev.add(start, next.step) == next.start)
    }
}
