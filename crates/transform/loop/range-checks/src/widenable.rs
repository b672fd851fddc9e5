//! Checks that may fail before they have to: guards, and branches on a widenable condition.

use gyre_edit::{Edit, Editor};
use gyre_ir::{
    BinaryOp, Block, Constant, Edge, Flags, Function, Int, Intrinsic, Op, Position, Type, Value,
};
use gyre_loopinfo::{LoopForest, LoopView};
use smallvec::SmallVec;

use crate::check::{Check, Part};

impl Part {
    /// Whether it is `llvm.experimental.widenable.condition`, which may be taken to be either.
    pub(crate) fn is_widenable(self, function: &Function) -> bool {
        let call = function.as_inst(self.condition);
        self.outcome
            && call.is_some_and(|it| function.intrinsic(it) == Some(Intrinsic::WidenableCondition))
    }
}

impl Check {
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
}

/// Whether a `freeze` or a widenable condition makes its choice anew whenever a loop is entered.
///
/// If not, one entry might take a check to pass, and the next find that it fails.
pub(crate) fn is_fresh(view: LoopView, choice: Value) -> bool {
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
