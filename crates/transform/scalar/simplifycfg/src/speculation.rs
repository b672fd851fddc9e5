//! Which instructions are cheap and safe enough to run on paths that did not need them.

use gyre_alias::readable;
use gyre_cost::{Cost, size};
use gyre_edit::{BranchWeights, Edit};
use gyre_ir::{BinaryOp, Block, Function, Inst, Intrinsic, Op, Position};
use smallvec::SmallVec;

use crate::debug::Records;
use crate::sweep::Sweeper;

/// A block with more instructions is not speculated, even if they are free.
const MOST_INSTS: usize = 12;
/// A branch that goes one way less often than once in so many times is predictable.
const RARELY: u64 = 100;

/// Whether the branch is clearly expected to take successor `index`.
pub(crate) fn is_likely(profile: &BranchWeights, index: usize) -> bool {
    let total: u64 = profile.weights.iter().sum();
    (total - profile.weights[index]) * RARELY < total
}

/// Whether `block` has one way in, and is free to be folded into the block there.
pub(crate) fn is_arm(function: &Function, block: Block) -> bool {
    function.edges_into(block).len() == 1
        && !function.is_address_taken(block)
        && function.phis(block).next().is_none()
}

/// The cost of running at the end of `head` what `arm` has before `end`, if that is safe and within `limit`.
pub(crate) fn cost(
    function: &Function,
    arm: Block,
    end: Inst,
    head: Block,
    limit: Cost,
) -> Option<Cost> {
    let mut total = Cost::FREE;
    for (count, inst) in function.insts(arm).take_while(|&it| it != end).enumerate() {
        total += cost_of(function, inst)?;
        if total > limit || count == MOST_INSTS {
            return None;
        }
    }
    let is_safe =
        |inst| !matches!(function.op(inst), Op::Load(_)) || can_load(function, inst, head);
    function.insts(arm).take_while(|&it| it != end).all(is_safe).then_some(total)
}

fn cost_of(function: &Function, inst: Inst) -> Option<Cost> {
    use Intrinsic::*;
    let is_cheap = match function.op(inst) {
        Op::Load(access) => return access.is_simple().then_some(Cost::BASIC),
        Op::Binary(BinaryOp::FDiv | BinaryOp::FRem) => false,
        Op::Call(_) => match function.intrinsic(inst)? {
            Assume => return Some(Cost::FREE),
            Abs | SMax | SMin | UMax | UMin | BSwap | FShl | FShr | FAbs | CopySign | FMulAdd
            | UAddSat | USubSat | SCmp | UCmp => true,
            _ => false,
        },
        _ => true,
    };
    (is_cheap && function.effects(inst).is_empty()).then(|| size(function, inst))
}

fn can_load(function: &Function, load: Inst, head: Block) -> bool {
    let bytes = function.module().layout().and_then(|it| it.store_size(function.ty(load.value())));
    let (pointer, at) = (function.operands(load)[0], function.terminator(head));
    bytes.is_some_and(|bytes| readable(function, pointer, bytes, at) >= function.alignment(load))
}

impl Sweeper<'_, '_, '_> {
    /// Moves what `arm` has before `end` to the end of `head`. Assumptions are dropped.
    pub(crate) fn speculate(&mut self, arm: Block, end: Inst, head: Block) {
        let function = self.edit.function();
        let at = Position::Before(function.terminator(head));
        let insts: SmallVec<[Inst; MOST_INSTS]> =
            function.insts(arm).take_while(|&it| it != end).collect();
        for inst in insts {
            let function = self.edit.function();
            if function.intrinsic(inst) == Some(Intrinsic::Assume) {
                self.edit.erase(inst);
                continue;
            } else if let (Op::Load(_), &[pointer]) = (function.op(inst), function.operands(inst)) {
                self.edit.drop_address_flags(pointer);
            }
            self.edit.speculate(inst, at);
            // A debugger must not step to a line that the program would not have reached.
            self.edit.set_location(inst, None);
        }
        Records::of(self.edit.function(), arm).fold_into(self.edit, head);
    }
}
