//! Checks: branches and guards that a working program passes.

use gyre_conditions::{Split, split};
use gyre_edit::{BranchWeights, Edit, Reshape};
use gyre_ir::{Block, Edge, Function, Inst, Intrinsic, Op, Value};
use gyre_loopinfo::LoopView;
use smallvec::SmallVec;

use crate::widenable::is_fresh;

/// How many blocks may lie between a check and the end of the program, or the throw.
const LONGEST_FAILURE: usize = 16;
/// A branch that `llvm.expect` makes this much likelier to stay in its loop is a check.
const LEAST_ODDS: u64 = 64;
/// Into how many parts a condition is taken.
const MOST_PARTS: usize = 16;

/// A place where control goes on only if a condition has the right outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Check {
    /// The edge of a branch on which it has passed.
    Branch(Edge),
    /// A call of `llvm.experimental.guard`.
    Guard(Inst),
}

/// A boolean, and what it must be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) condition: Value,
    pub(crate) outcome: bool,
}

impl Check {
    /// The checks of a loop that are in no inner loop.
    pub(crate) fn all_in(view: LoopView, has_guards: bool) -> Vec<Self> {
        let mut checks = Vec::new();
        for block in view.blocks().filter(|&it| view.forest.loop_of(it) == Some(view.id)) {
            if has_guards {
                checks.extend(Self::guards_in(view.function, block));
            }
            checks.extend(Self::ending(view, block));
        }
        checks
    }

    pub(crate) fn guards_in(function: &Function, block: Block) -> impl Iterator<Item = Self> {
        let is_guard = |&inst: &Inst| function.intrinsic(inst) == Some(Intrinsic::Guard);
        function.insts(block).filter(is_guard).map(Self::Guard)
    }

    /// The check that ends `block`, if that may leave the loop only to fail.
    pub(crate) fn ending(view: LoopView, block: Block) -> Option<Self> {
        let function = view.function;
        let &[first, second] = function.successors(block) else { return None };
        let (stays, failure) = match (view.contains(first), view.contains(second)) {
            (true, false) => (0, second),
            (false, true) => (1, first),
            _ => return None,
        };
        let is_unlikely = || {
            let profile = BranchWeights::of(function, block).filter(|it| it.is_expected);
            view.latch() != Some(block)
                && profile.is_some_and(|it| it.weights[stays] >= LEAST_ODDS * it.weights[1 - stays])
        };
        let is_check = function.op(function.terminator(block)) == Op::Branch
            && (is_failure(function, failure) || is_unlikely());
        is_check.then(|| Self::Branch(Edge::new(block, stays)))
    }

    pub(crate) fn inst(self, function: &Function) -> Inst {
        match self {
            Self::Branch(edge) => function.terminator(edge.from),
            Self::Guard(call) => call,
        }
    }

    pub(crate) fn block(self, function: &Function) -> Block {
        function.block_of(self.inst(function))
    }

    /// Which operand of [`Self::inst`] is the condition.
    pub(crate) fn operand(self) -> usize {
        usize::from(matches!(self, Self::Guard(_)))
    }

    pub(crate) fn condition(self, function: &Function) -> Part {
        let condition = function.operands(self.inst(function))[self.operand()];
        Part { condition, outcome: !matches!(self, Self::Branch(Edge { index: 1, .. })) }
    }

    /// What must all be so for it to pass, in the order in which they are evaluated.
    pub(crate) fn parts(self, function: &Function) -> SmallVec<[Part; 4]> {
        Self::parts_of(function, self.condition(function))
    }

    /// [`Self::parts`], behind a [fresh](is_fresh) `freeze` that only this check uses. If those hold or
    /// are poison, the check may be taken to pass.
    pub(crate) fn unfrozen_parts(self, view: LoopView) -> SmallVec<[Part; 4]> {
        let (function, part) = (view.function, self.condition(view.function));
        match function.as_op(part.condition) {
            Some((Op::Freeze, &[condition]))
                if function.has_one_use(part.condition) && is_fresh(view, part.condition) =>
            {
                Self::parts_of(function, Part { condition, ..part })
            }
            _ => Self::parts_of(function, part),
        }
    }

    fn parts_of(function: &Function, whole: Part) -> SmallVec<[Part; 4]> {
        let mut pending = SmallVec::<[Part; 4]>::from_slice(&[whole]);
        let (mut parts, mut steps) = (SmallVec::new(), 0);
        while let Some(part @ Part { condition, outcome }) = pending.pop() {
            steps += 1;
            match split(function, condition, outcome).filter(|_| steps < MOST_PARTS) {
                Some(Split::Not(condition)) => pending.push(Part { condition, outcome: !outcome }),
                Some(Split::Both(first, second)) => {
                    pending.extend([second, first].map(|condition| Part { condition, outcome }));
                }
                _ => parts.push(part),
            }
        }
        parts
    }

    /// Lets control pass unconditionally. Returns the block to which a branch now jumps.
    pub(crate) fn remove(self, reshape: &mut Reshape) -> Option<Block> {
        let function = reshape.function();
        let widenable = self.widenable_condition(function).and_then(|it| function.as_inst(it));
        let passed = match self {
            Self::Branch(edge) => Some(reshape.fold_to(edge)),
            Self::Guard(call) => {
                let condition = self.condition(function).condition;
                reshape.erase(call);
                reshape.erase_if_dead(condition);
                None
            }
        };
        if let Some(call) = widenable.filter(|it| reshape.function().is_unused(it.value())) {
            reshape.erase(call);
        }
        passed.map(|edge| reshape.function().target(edge))
    }
}

/// Whether control that reaches `block` soon panics, throws, traps or deoptimizes, on every path.
///
/// It branches on the way where unswitching has taken one of several checks out of a loop.
pub fn is_failure(function: &Function, block: Block) -> bool {
    let mut pending = SmallVec::<[Block; 4]>::from_slice(&[block]);
    for _ in 0..LONGEST_FAILURE {
        let Some(block) = pending.pop() else { break };
        let end = function.terminator(block);
        let deoptimizes = |inst| function.intrinsic(inst) == Some(Intrinsic::Deoptimize);
        match (function.op(end), function.successors(block)) {
            (Op::Unreachable, _) => {}
            (Op::Jump | Op::Invoke(_), &[next, ..]) => pending.push(next),
            (Op::Branch, &[yes, no]) => {
                let is_end = |it| function.op(function.terminator(it)) == Op::Unreachable;
                let ends_soon =
                    |it| is_end(it) || matches!(*function.successors(it), [next] if is_end(next));
                if !ends_soon(yes) && !ends_soon(no) {
                    return false;
                }
                pending.extend([yes, no]);
            }
            (Op::Ret, _) if function.insts(block).any(deoptimizes) => {}
            _ => return false,
        }
    }
    pending.is_empty()
}
