//! Why an exit has no exact count.
//!
//! Counting keeps no reasons, so that it stays cheap. When one is asked for, the exit's tests are
//! counted again, and the cause is read from the expressions of the first test that has no count.

use std::collections::VecDeque;

use gyre_conditions::Fact;
use gyre_ir::hash::Set;
use gyre_ir::{Block, Effects, Inst, Op, Type, Value};
use gyre_loopinfo::{Loop, LoopView};

use super::ExitCount;
use crate::{Expr, Node, Scev};

/// How many instructions behind a test are looked at.
const MOST_STEPS: usize = 64;

/// Why an exit has no exact count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncounted {
    /// The test reads a stack slot that could be a register.
    StackSlot,
    /// The test depends on this load, from one address that the loop also stores to.
    UpdatedLoad(Inst),
    /// The test depends on this load, from one address that no store of the loop names.
    InvariantLoad(Inst),
    /// The test depends on this load.
    Load(Inst),
    /// The test depends on this call, which only reads and has the same arguments on every iteration.
    InvariantCall(Inst),
    /// The test depends on this call.
    Call(Inst),
    /// The test compares floating-point values.
    Float,
    /// The test depends on a value that an inner loop computes.
    InnerLoop,
    /// The test depends on this phi of the header, which has no closed form.
    Irregular(Inst),
    /// The test depends on a phi or select whose choice varies.
    Chosen,
    /// What is compared is a function of the counter, but does not change by a fixed step.
    Nonlinear,
    /// Some iterations go round without reaching the test.
    Conditional,
    /// The test has the same outcome on every iteration.
    Invariant,
    /// A counter is compared, but may wrap or step past its bound.
    MayMiss,
    /// The exit is that of a call which unwinds.
    Unwinds,
    /// The exit is a jump to a computed address.
    ComputedJump,
    /// The test is too large to take apart.
    TooComplex,
}

impl Scev<'_> {
    /// Why an exiting block has no exact count, unless it has one or never leaves.
    pub fn why_uncounted(&mut self, id: Loop, block: Block) -> Option<Uncounted> {
        if is_settled(self.exit_count(id, block)) {
            return None;
        }
        let (function, terminator) = (self.function, self.function.terminator(block));
        let condition = match function.op(terminator) {
            Op::Branch | Op::Switch => function.operands(terminator)[0],
            Op::IndirectBr | Op::CallBr(_) => return Some(Uncounted::ComputedJump),
            _ => return Some(Uncounted::Unwinds),
        };
        Some(if self.loops.loop_of(block) != Some(id) {
            self.opaque_source(id, vec![condition]).unwrap_or(Uncounted::InnerLoop)
        } else if !self.dominators.dominates(block, self.common_latch(id)) {
            self.opaque_source(id, vec![condition]).unwrap_or(Uncounted::Conditional)
        } else {
            self.why_test_is_open(id, block)
                .or_else(|| self.opaque_source(id, vec![condition]))
                .unwrap_or(Uncounted::TooComplex)
        })
    }

    /// The cause of the first test that has no count, unless all that were collected have one.
    fn why_test_is_open(&mut self, id: Loop, block: Block) -> Option<Uncounted> {
        let (conditions, first) = self.exit_tests(id, block);
        let counts = self.count_each_test(id, &conditions, first, Some(block));
        let position = first + counts.iter().position(|&count| !is_settled(count))?;
        let test = &conditions.facts[position];
        let Some(comparison) = self.comparison(test, id, &conditions.prefix(position)) else {
            let Fact::NoOverflow(call) = *test else { return None };
            return Some(self.opaque_source(id, vec![call.value()]).unwrap_or(Uncounted::MayMiss));
        };
        let sides = [comparison.left.expr, comparison.right.expr];
        let opaque: Vec<_> = sides.iter().flat_map(|&it| self.varying_values(it, id)).collect();
        let is_affine = |&side: &Expr| {
            let narrow = if let Node::Extend(_, inner) = *self.node(side) { inner } else { side };
            self.is_invariant(side, id) || self.as_affine(narrow, id).is_some()
        };
        Some(if !opaque.is_empty() {
            self.opaque_source(id, opaque).unwrap_or(Uncounted::Nonlinear)
        } else if sides.iter().all(|&side| self.is_invariant(side, id)) {
            Uncounted::Invariant
        } else if sides.iter().all(is_affine) {
            Uncounted::MayMiss
        } else {
            Uncounted::Nonlinear
        })
    }

    /// The values of the loop at which an expression stops.
    fn varying_values(&self, expr: Expr, id: Loop) -> Vec<Value> {
        let (view, mut values) = (self.view(id), Vec::new());
        self.any_node(expr, &mut |node| {
            if let Node::Unknown(value) = *node {
                values.extend(Some(value).filter(|&it| !view.is_invariant(it)));
            }
            false
        });
        values
    }

    /// What some values are computed from that has no closed form. Data comes before a variable that
    /// only carries it, as a character that was read ahead is carried to the next iteration.
    fn opaque_source(&mut self, id: Loop, values: Vec<Value>) -> Option<Uncounted> {
        let (function, view) = (self.function, self.view(id));
        let (mut pending, mut seen) = (VecDeque::from(values), Set::default());
        let (mut irregular, mut chosen) = (None, None);
        while let Some(value) = pending.pop_front().filter(|_| seen.len() < MOST_STEPS) {
            let inst = function.as_inst(value).filter(|_| !view.is_invariant(value));
            let Some(inst) = inst.filter(|&it| seen.insert(it)) else { continue };
            let block = function.block_of(inst);
            if let Some(cause) = data_source(view, inst) {
                return Some(cause);
            } else if function.op(inst) == Op::Phi && block == view.header() {
                if self.expr(value).is_some_and(|it| self.is_recurrence_of(it, id)) {
                    continue;
                }
                irregular.get_or_insert(Uncounted::Irregular(inst));
            } else if self.loops.loop_of(block) != Some(id) {
                return Some(Uncounted::InnerLoop);
            } else if function.op(inst) == Op::Phi && function.operands(inst).len() > 1 {
                // As in `a && b`, the branches that choose its input are part of the test.
                let branches = function.predecessors(block).map(|it| function.terminator(it));
                let branches = branches.filter(|&it| function.op(it) == Op::Branch);
                pending.extend(branches.map(|it| function.operands(it)[0]).take(MOST_STEPS));
                chosen = Some(Uncounted::Chosen);
            } else if function.op(inst) == Op::Select && function.ty(value) != Type::I1 {
                chosen = Some(Uncounted::Chosen);
            }
            pending.extend(function.operands(inst).iter().take(MOST_STEPS));
        }
        irregular.or(chosen).or((seen.len() == MOST_STEPS).then_some(Uncounted::TooComplex))
    }
}

fn is_settled(count: ExitCount) -> bool {
    matches!(count, ExitCount::Exactly(_) | ExitCount::Never)
}

/// The cause that `inst` is, if no expression can say what it gives.
fn data_source(view: LoopView, inst: Inst) -> Option<Uncounted> {
    let (function, operands) = (view.function, view.function.operands(inst));
    let is_invariant = operands.iter().all(|&it| view.is_invariant(it));
    match function.op(inst) {
        Op::Load(_) if is_plain_slot(view, operands[0]) => Some(Uncounted::StackSlot),
        Op::Load(access) if is_invariant && access.is_simple() => {
            let updates = |it| {
                matches!(function.op(it), Op::Store(_)) && function.operands(it)[1] == operands[0]
            };
            let cause = if view.insts().any(updates) {
                Uncounted::UpdatedLoad
            } else {
                Uncounted::InvariantLoad
            };
            Some(cause(inst))
        }
        Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => Some(Uncounted::Load(inst)),
        Op::FCmp(_) => Some(Uncounted::Float),
        _ if function.as_call(inst).is_none_or(|it| it.intrinsic().is_some()) => None,
        _ if is_invariant && !function.effects(inst).intersects(Effects::WRITE) => {
            Some(Uncounted::InvariantCall(inst))
        }
        _ => Some(Uncounted::Call(inst)),
    }
}

/// Whether `address` is a stack slot that is only loaded and stored.
fn is_plain_slot(view: LoopView, address: Value) -> bool {
    let function = view.function;
    matches!(function.as_op(address), Some((Op::Alloca { .. }, _)))
        && function.uses(address).take(MOST_STEPS).all(|site| {
            match function.op(function.user(site)) {
                Op::Load(access) => !access.volatile,
                Op::Store(access) => !access.volatile && function.operand_index(site) == 1,
                _ => function.intrinsic(function.user(site)).is_some(),
            }
        })
}
