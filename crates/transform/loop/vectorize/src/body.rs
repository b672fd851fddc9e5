//! The blocks of an innermost loop as an acyclic graph, and the cheap tests that most loops fail.

use std::ops::Deref;

use gyre_ir::{Block, Effects, Function, Inst, Intrinsic, Op};
use gyre_loopinfo::{CanonicalLoop, LoopView};

use crate::Refusal;
use crate::lanewise::{classify, is_lane_type};

pub(crate) const MOST_BLOCKS: usize = 64;
pub(crate) const MOST_INSTS: usize = 1000;

/// Some blocks of the loop: one bit for each position in [`Body::blocks`].
pub(crate) type BlockSet = u64;

/// One iteration of a loop, without its exits and its back edge.
pub(crate) struct Body {
    canonical: CanonicalLoop,
    /// In reverse postorder, so the latch is last.
    pub(crate) blocks: Vec<Block>,
    successors: Vec<BlockSet>,
    /// Whether an iteration declares `noalias` scopes, which then hold within it only.
    pub(crate) declares_scopes: bool,
}

impl Deref for Body {
    type Target = CanonicalLoop;

    fn deref(&self) -> &CanonicalLoop {
        &self.canonical
    }
}

impl Body {
    /// Refuses a loop with an instruction that has no vector form.
    pub(crate) fn of(view: LoopView) -> Result<Self, Refusal> {
        let (function, mut declares_scopes, mut size) = (view.function, false, 0);
        for inst in view.insts() {
            size += weight(function, inst);
            if size > MOST_INSTS {
                return Err(Refusal::TooLarge(MOST_BLOCKS, MOST_INSTS));
            }
            screen(function, inst)?;
            declares_scopes |= function.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl);
        }
        let canonical = view.canonical().ok_or(Refusal::NotCanonical)?;
        let blocks = view.ordered_blocks();
        if blocks.len() > MOST_BLOCKS {
            return Err(Refusal::TooLarge(MOST_BLOCKS, MOST_INSTS));
        }
        let mut successors = vec![0; blocks.len()];
        for (from, &block) in blocks.iter().enumerate() {
            for target in function.successors(block) {
                match blocks.iter().position(|it| it == target) {
                    Some(to) if to > from => successors[from] |= 1 << to,
                    Some(1..) => return Err(Refusal::NotCanonical),
                    _ => {}
                }
            }
        }
        Ok(Self { canonical, blocks, successors, declares_scopes })
    }

    pub(crate) fn set_of(&self, block: Block) -> BlockSet {
        self.blocks.iter().position(|&it| it == block).map_or(0, |at| 1 << at)
    }

    /// The blocks that `from` leads to, itself included, without going on from one of `barrier`.
    fn reached(&self, from: Block, barrier: BlockSet) -> BlockSet {
        self.successors.iter().enumerate().fold(self.set_of(from), |reached, (at, successors)| {
            if (reached & !barrier) >> at & 1 == 1 { reached | successors } else { reached }
        })
    }

    /// Whether an iteration that passes `from`, and takes no exit, passes one of `blocks` too.
    pub(crate) fn always_passes(&self, from: Block, blocks: BlockSet) -> bool {
        self.reached(from, blocks) & !blocks & self.set_of(self.latch) == 0
    }

    /// Whether every iteration that takes no exit passes `block`.
    pub(crate) fn is_unconditional(&self, block: Block) -> bool {
        self.blocks.len() == 1 || self.always_passes(self.header, self.set_of(block))
    }

    /// Whether one iteration can pass `from` and then `to`.
    pub(crate) fn leads_to(&self, from: Block, to: Block) -> bool {
        self.reached(from, 0) & self.set_of(to) != 0
    }

    /// Whether every iteration passes `block` before it can take one of the exits in `exiting`.
    pub(crate) fn precedes_exits(&self, block: Block, exiting: BlockSet) -> bool {
        self.is_unconditional(block) && exiting & (self.set_of(block) - 1) == 0
    }
}

/// For how many instructions `inst` counts. A `switch` becomes a comparison for each case, and a phi
/// a select for each input but one.
fn weight(function: &Function, inst: Inst) -> usize {
    match function.op(inst) {
        Op::Phi | Op::Switch => function.operands(inst).len().max(2) - 1,
        _ => 1,
    }
}

fn screen(function: &Function, inst: Inst) -> Result<(), Refusal> {
    let (op, operands) = (function.op(inst), function.operands(inst));
    let are_lanes = |values: &[_]| values.iter().all(|&it| is_lane_type(function.ty(it)));
    let is_supported = match op {
        Op::Jump | Op::Branch | Op::Switch => true,
        Op::Load(access) | Op::Store(access) if !access.is_simple() => {
            return Err(Refusal::Ordered(inst));
        }
        Op::Load(_) => are_lanes(&[inst.value()]),
        Op::Store(_) => are_lanes(operands),
        Op::Call(_) if function.is_hint(inst) => true,
        Op::Call(_) | Op::Invoke(_) => {
            let is_known = function.intrinsic(inst).is_some_and(|it| classify(it).is_some());
            if !is_known || op.is_terminator() || !Effects::TRAP.contains(function.effects(inst)) {
                return Err(Refusal::Call(inst));
            }
            are_lanes(operands)
        }
        Op::ExtractValue(_) => gyre_scev::checked_arithmetic(function, operands[0]).is_some(),
        Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select => {
            are_lanes(operands) && are_lanes(&[inst.value()])
        }
        Op::Freeze | Op::Phi | Op::GetElementPtr(_) => are_lanes(operands),
        _ => false,
    };
    if is_supported { Ok(()) } else { Err(Refusal::Unsupported(op.keyword(), inst)) }
}
