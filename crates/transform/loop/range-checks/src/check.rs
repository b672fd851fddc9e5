//! Checks: branches and guards that a working program passes.

use gyre_conditions::{Split, split};
use gyre_edit::{BranchWeights, Edit, Editor, Reshape};
use gyre_ir::{
    BinaryOp, Block, Constant, Edge, Flags, Function, Inst, Int, Intrinsic, Op, Position, Type,
    Value,
};
use gyre_loopinfo::{LoopForest, LoopView};
use smallvec::SmallVec;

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

impl Part {
    /// Whether it is `llvm.experimental.widenable.condition`, which may be taken to be either.
    pub(crate) fn is_widenable(self, function: &Function) -> bool {
        let call = function.as_inst(self.condition);
        self.outcome
            && call.is_some_and(|it| function.intrinsic(it) == Some(Intrinsic::WidenableCondition))
    }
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

    fn guards_in(function: &Function, block: Block) -> impl Iterator<Item = Self> {
        let is_guard = |&inst: &Inst| function.intrinsic(inst) == Some(Intrinsic::Guard);
        function.insts(block).filter(is_guard).map(Self::Guard)
    }

    /// The guards and the widenable branch of a block, in order.
    pub(crate) fn widenable_in(function: &Function, block: Block) -> SmallVec<[Self; 2]> {
        Self::guards_in(function, block).chain(Self::widenable_branch(function, block)).collect()
    }

    /// The branch that ends a block, if it is widenable.
    pub(crate) fn widenable_branch(function: &Function, block: Block) -> Option<Self> {
        let branch = Self::Branch(Edge::new(block, 0));
        let is_widenable = function.op(function.terminator(block)) == Op::Branch
            && branch.widenable_condition(function).is_some();
        is_widenable.then_some(branch)
    }

    /// The widenable condition that this check alone depends on.
    pub(crate) fn widenable_condition(self, function: &Function) -> Option<Value> {
        let parts = self.parts(function);
        let found = parts.iter().find(|it| it.is_widenable(function))?.condition;
        let condition = self.condition(function).condition;
        let is_own = function
            .users(found)
            .all(|user| user.value() == condition || user == self.inst(function))
            && function.has_one_use(condition);
        is_own.then_some(found)
    }

    /// [`Self::widenable_condition`], if it may be taken to be either each time that a loop is entered.
    pub(crate) fn fresh_widenable_condition(self, view: LoopView) -> Option<Value> {
        self.widenable_condition(view.function).filter(|&it| is_fresh(view, it))
    }

    /// Whether it may fail before it has to on one entry to a loop, whatever it does on others.
    pub(crate) fn may_widen_in(self, view: LoopView) -> bool {
        matches!(self, Self::Guard(_)) || self.fresh_widenable_condition(view).is_some()
    }

    /// Whether it may fail before it has to on one of its runs, whatever it does on others.
    pub(crate) fn may_widen(self, function: &Function, loops: &LoopForest) -> bool {
        let is_anew = |it| runs_before_each(function, loops, it, self.block(function));
        matches!(self, Self::Guard(_)) || self.widenable_condition(function).is_some_and(is_anew)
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

    /// Makes it pass if `first` holds, and then each of `rest`.
    pub(crate) fn replace_condition(self, editor: &mut Editor, first: Value, rest: &[Part]) {
        let function = editor.function();
        let (inst, old) = (self.inst(function), self.condition(function).condition);
        let (widenable, plain): (Vec<Part>, Vec<Part>) =
            rest.iter().partition(|it| it.is_widenable(function));
        let [no, yes] = [false, true].map(|it| editor.constant(Constant::int(Int::from_bool(it))));
        let mut add = |op, operands: &[Value]| {
            editor.insert(Position::Before(inst), op, Flags::empty(), Type::I1, operands).value()
        };
        let mut all = first;
        for Part { condition, outcome } in plain {
            let holds =
                if outcome { condition } else { add(Op::Binary(BinaryOp::Xor), &[condition, yes]) };
            // A later part may be poison where an earlier one fails.
            all = if all == yes { holds } else { add(Op::Select, &[all, holds, no]) };
        }
        for part in widenable {
            all = add(Op::Binary(BinaryOp::And), &[all, part.condition]);
        }
        editor.set_operand(inst, self.operand(), all);
        editor.erase_if_dead(old);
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

/// Whether a `freeze` or a widenable condition makes its choice anew whenever a loop is entered.
///
/// If not, one entry might take a check to pass, and the next find that it fails.
fn is_fresh(view: LoopView, choice: Value) -> bool {
    !view.is_invariant(choice)
        || view
            .preheader()
            .is_some_and(|it| runs_before_each(view.function, view.forest, choice, it))
}

/// Whether the instruction of `value`, which dominates the end of `block`, runs for each run of that.
fn runs_before_each(function: &Function, loops: &LoopForest, value: Value, block: Block) -> bool {
    function.defining_block(value).is_some_and(|own| {
        own == block
            || !loops.may_be_irreducible()
                && loops.loop_of(block).is_none_or(|id| loops.contains(id, own))
    })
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
