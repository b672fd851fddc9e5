//! Finds what keeps a loop from having a trip count.
//!
//! It takes the first exit that has none, and follows its test back through the loop to something
//! that scalar evolution cannot see through.

use std::collections::VecDeque;

use gyre_ir::hash::Set;
use gyre_ir::{Block, Inst, Op, Value};
use gyre_loopinfo::Loop;
use gyre_scev::{ExitCount, LoopCounts, Scev};

use crate::names::InputNames;

/// How many instructions behind a test are looked at.
const MOST_STEPS: usize = 64;

/// What hides a trip count. A place reads ` at a.c:3:5` or ` in %block`.
#[derive(Debug, thiserror::Error)]
pub(super) enum Hidden {
    #[error("the exit test reads a local variable from memory; run sroa or mem2reg first")]
    Variable,
    #[error("an exit depends on a load{0} that has not been moved out of the loop")]
    InvariantLoad(String),
    #[error("an exit depends on memory that is read{0}")]
    Load(String),
    #[error("an exit depends on the result of {callee}{place}")]
    Call { callee: String, place: String },
    #[error("the call{0} may unwind")]
    Unwinds(String),
    #[error("the exit{0} compares floating-point values")]
    Float(String),
    #[error("an exit depends on {0}, which is not known to change by a fixed step")]
    Irregular(String),
    #[error("the exit{0} tests a value that an inner loop computes")]
    InnerLoop(String),
    #[error("the exit{0} tests a value that depends on the path through the loop")]
    Chosen(String),
    #[error("the exit{0} is not tested on every iteration")]
    Conditional(String),
    #[error("the test of the exit{0} is the same on every iteration")]
    Invariant(String),
    #[error("the exit{0} is a jump to a computed address")]
    Computed(String),
    #[error(
        "no proof was found that the counter reaches the exit{0} without wrapping or stepping past it"
    )]
    Unproven(String),
    #[error("the loop is too complex for the budget of scalar evolution")]
    Budget,
}

pub(super) fn cause(scev: &mut Scev, id: Loop, counts: &LoopCounts, names: &InputNames) -> Hidden {
    let first = |is_open: fn(ExitCount) -> bool| counts.exits.iter().find(|it| is_open(it.1));
    let exit =
        first(|it| it == ExitCount::Unknown).or(first(|it| matches!(it, ExitCount::AtMost(_))));
    exit.map_or(Hidden::Budget, |exit| Search { scev, id, names }.exit(exit.0))
}

struct Search<'a, 's> {
    scev: &'a mut Scev<'s>,
    id: Loop,
    names: &'a InputNames,
}

impl Search<'_, '_> {
    fn exit(&mut self, block: Block) -> Hidden {
        let (function, view) = (self.scev.function, self.scev.view(self.id));
        let terminator = function.terminator(block);
        let place = self.names.place(function, terminator);
        let test = match function.op(terminator) {
            Op::Branch | Op::Switch => function.operands(terminator)[0],
            Op::IndirectBr | Op::CallBr(_) => return Hidden::Computed(place),
            _ => return Hidden::Unwinds(place),
        };
        let is_always_tested =
            view.back_edges().all(|it| self.scev.dominators.dominates(block, it.from));
        match self.behind(test, &place) {
            Ok(cause) => cause,
            Err(_) if !is_always_tested => Hidden::Conditional(place),
            Err(Harmless::Invariants) => Hidden::Invariant(place),
            Err(Harmless::Choices) => Hidden::Chosen(place),
            Err(Harmless::Counters) => Hidden::Unproven(place),
        }
    }

    /// The nearest opaque thing that `test` is computed from.
    fn behind(&mut self, test: Value, place: &str) -> Result<Hidden, Harmless> {
        let (function, view) = (self.scev.function, self.scev.view(self.id));
        let (mut pending, mut seen) = (VecDeque::from([test]), Set::default());
        let (mut harmless, mut irregular) = (Harmless::Invariants, None);
        while let Some(value) = pending.pop_front() {
            let Some(inst) = function.as_inst(value).filter(|_| !view.is_invariant(value)) else {
                continue;
            };
            if seen.len() == MOST_STEPS {
                return Ok(Hidden::Budget);
            } else if !seen.insert(inst) {
                continue;
            }
            match function.op(inst) {
                Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => return Ok(self.load(inst)),
                Op::FCmp(_) => return Ok(Hidden::Float(place.to_owned())),
                Op::Phi if function.block_of(inst) == view.header() && self.is_counter(value) => {
                    harmless = harmless.max(Harmless::Counters);
                }
                Op::Phi if self.scev.loops.headed_by(function.block_of(inst)).is_none() => {
                    // As in `a && b`, the branches that choose its input are part of the test.
                    let branches = function.predecessors(function.block_of(inst));
                    let tests = branches
                        .filter_map(|it| function.operands(function.terminator(it)).first());
                    pending.extend(tests.chain(function.operands(inst)).take(MOST_STEPS));
                    harmless = Harmless::Choices;
                }
                // What it carries may be opaque in itself, as a character that was read ahead is.
                Op::Phi if function.block_of(inst) == view.header() => {
                    pending.extend(function.operands(inst));
                    irregular.get_or_insert(value);
                }
                Op::Phi => return Ok(Hidden::InnerLoop(place.to_owned())),
                _ => match function.as_call(inst).filter(|call| call.intrinsic().is_none()) {
                    Some(call) => return Ok(self.call(inst, call.callee())),
                    None => pending.extend(function.operands(inst)),
                },
            }
        }
        let name = |phi| self.names.value(function, phi).unwrap_or("a variable".to_owned());
        irregular.map(|phi| Hidden::Irregular(name(phi))).ok_or(harmless)
    }

    fn is_counter(&mut self, phi: Value) -> bool {
        self.scev.expr(phi).is_some_and(|expr| self.scev.as_affine(expr, self.id).is_some())
    }

    fn load(&self, inst: Inst) -> Hidden {
        let function = self.scev.function;
        let (address, place) = (function.operands(inst)[0], self.names.place(function, inst));
        let is_variable = matches!(function.as_op(address), Some((Op::Alloca { .. }, _)))
            && function.uses(address).take(MOST_STEPS).all(|site| {
                match function.op(function.user(site)) {
                    Op::Load(access) => !access.volatile,
                    Op::Store(access) => !access.volatile && function.operand_index(site) == 1,
                    _ => function.intrinsic(function.user(site)).is_some(),
                }
            });
        match self.scev.view(self.id).is_invariant(address) {
            _ if is_variable => Hidden::Variable,
            true => Hidden::InvariantLoad(place),
            false => Hidden::Load(place),
        }
    }

    fn call(&self, inst: Inst, callee: Value) -> Hidden {
        let function = self.scev.function;
        let name = function.as_global(callee).and_then(|_| self.names.value(function, callee));
        let callee = name.unwrap_or("a call".to_owned());
        Hidden::Call { callee, place: self.names.place(function, inst) }
    }
}

/// All that a test is computed from, if none of it is opaque.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Harmless {
    Invariants,
    Counters,
    Choices,
}
