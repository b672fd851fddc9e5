//! Phis that are irregular only on the first few iterations.
//!
//! ```text
//!   a = phi [x, entry], [b, latch]      invariant from iteration 2
//!   b = phi [y, entry], [5, latch]      invariant from iteration 1
//!   c = phi [z, entry], [i, latch]      an induction variable from iteration 1, if i is one
//! ```

use gyre_ir::hash::{Map, roomy_map};
use gyre_ir::{BinaryOp, CastOp, Inst, Op, Value};
use gyre_loop_copy::CopyableLoop;
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::Scev;

/// How many instructions deep a value is traced.
const DEPTH: u32 = 32;

/// What a value becomes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evolution {
    Invariant,
    InductionVariable,
}

/// A value has `habit` from iteration `after` on.
#[derive(Clone, Copy)]
struct Settling {
    after: u32,
    evolution: Evolution,
}

/// The fewest iterations, up to `most`, that settle all the phis which so many can.
pub(crate) fn iterations_to_settle(scev: &mut Scev, copyable: &CopyableLoop, most: u32) -> u32 {
    let (function, view) = (scev.function, scev.view(copyable.id));
    let mut tracer = Tracer { scev, copyable, known: roomy_map() };
    let is_used_inside =
        |phi: Inst| function.users(phi.value()).any(|user| view.contains(function.block_of(user)));
    // A phi that feeds its own next value is an induction variable from the start, or never settles.
    let feeds_itself = |phi: Inst| {
        let next = function.as_op(function.phi_input(phi, copyable.back_edge));
        next.is_some_and(|(_, operands)| operands.contains(&phi.value()))
    };
    let counts =
        function.phis(copyable.header).filter(|&phi| !feeds_itself(phi)).filter_map(|phi| {
            let Settling { after, evolution } = tracer.trace(phi.value(), DEPTH)?;
            let is_worthwhile = evolution == Evolution::Invariant || is_used_inside(phi);
            (after <= most && is_worthwhile && !function.is_unused(phi.value())).then_some(after)
        });
    counts.max().unwrap_or(0)
}

struct Tracer<'s, 'a> {
    scev: &'s mut Scev<'a>,
    copyable: &'s CopyableLoop,
    known: Map<Value, Option<Settling>>,
}

impl Tracer<'_, '_> {
    fn trace(&mut self, value: Value, depth: u32) -> Option<Settling> {
        if self.scev.view(self.copyable.id).is_invariant(value) {
            return Some(Settling { after: 0, evolution: Evolution::Invariant });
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
        let keeps_ivs = match function.op(inst) {
            Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Cast(CastOp::Trunc) => true,
            Op::GetElementPtr(_) => true,
            Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::FNeg => {
                false
            }
            _ => return None,
        };
        let mut all = Settling { after: 0, evolution: Evolution::Invariant };
        for &operand in function.operands(inst) {
            let one = self.trace(operand, depth)?;
            all = Settling {
                after: all.after.max(one.after),
                evolution: all.evolution.max(one.evolution),
            };
        }
        (all.evolution == Evolution::Invariant || keeps_ivs).then_some(all)
    }

    fn trace_phi(&mut self, phi: Inst, depth: u32) -> Option<Settling> {
        let (function, CanonicalLoop { id, header, entering, back_edge, .. }) =
            (self.scev.function, **self.copyable);
        if function.block_of(phi) != header {
            return None;
        } else if let Some(iv) = self.scev.induction_variable(phi) {
            let is_affine = self.scev.is_invariant(iv.step, id);
            return is_affine
                .then_some(Settling { after: 0, evolution: Evolution::InductionVariable });
        }
        let next = function.phi_input(phi, back_edge);
        let Settling { after, evolution } = self.trace(next, depth)?;
        let start = function.phi_input(phi, entering);
        let is_in_step =
            after == 0 && (next == start || self.comes_before(start, next) == Some(true));
        Some(Settling { after: after + u32::from(!is_in_step), evolution })
    }

    /// Whether `start` is what the induction variable `next` would have been one iteration before
    /// its first.
    fn comes_before(&mut self, start: Value, next: Value) -> Option<bool> {
        let (scev, header) = (&mut *self.scev, self.copyable.header);
        let (start, next) = (scev.expr_in(start, header)?, scev.expr_in(next, header)?);
        let next = scev.as_affine(next, self.copyable.id)?;
        Some(scev.add(start, next.step) == next.start)
    }
}
