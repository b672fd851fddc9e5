//! Merges a branch into the one above it, if they have a destination in common.
//!
//! ```text
//!   head: br a, next, shared                head: b = n < 9
//!   next: b = n < 9                   =>          c = select a, b, false
//!         br b, other, shared                     br c, other, shared
//! ```
//!
//! A select joins the conditions, since the second may be poison where the first decides. The exits
//! of a loop stay apart, so that each can be counted alone.

use gyre_cost::{Cost, size};
use gyre_edit::{BranchWeights, Edit};
use gyre_ir::{BinaryOp, Block, Constant, Edge, Op, Type, Value};
use gyre_pass::Statistic;
use smallvec::smallvec;

use crate::NAME;
use crate::emit::{Destination, condition, loop_id};
use crate::speculation::{cost, is_arm, is_likely};
use crate::sweep::Sweeper;

static MERGED: Statistic = Statistic { pass: NAME, description: "Conditions merged" };

/// The edges of the two branches that lead to the same block.
#[derive(Clone, Copy)]
struct Shared {
    first: Edge,
    second: Edge,
}

fn opposite(edge: Edge) -> Edge {
    Edge { index: 1 - edge.index, ..edge }
}

impl Sweeper<'_, '_, '_> {
    pub(crate) fn merge_conditions(&mut self, head: Block) -> bool {
        let found =
            self.edit.function().edges_from(head).find_map(|it| self.shared_destination(it));
        let Some(shared) = found.filter(|_| !self.work.postpones(head)) else { return false };
        self.merge_branches(shared);
        self.context.count(&MERGED, 1);
        true
    }

    fn shared_destination(&self, first: Edge) -> Option<Shared> {
        let function = self.edit.function();
        let (head, next, target) =
            (first.from, function.target(opposite(first)), function.target(first));
        let branch = function.terminator(next);
        if function.op(branch) != Op::Branch || !is_arm(function, next) {
            return None;
        }
        let second = function.edges_from(next).find(|&it| function.target(it) == target)?;
        if function.target(opposite(second)) == target
            || next == head
            || self.work.is_exit(head, target)
            || self.work.is_header(function, target)
            || loop_id(function, next).is_some()
        {
            return None;
        }
        let test =
            function.as_inst(condition(function, next)).filter(|&it| function.block_of(it) == next);
        let limit = Cost(self.options.bonus_threshold)
            + test.map_or(Cost::FREE, |it| size(function, it).min(Cost::BASIC));
        let differs = |&phi: &_| function.phi_input(phi, first) != function.phi_input(phi, second);
        let selects = Cost::BASIC.times(function.phis(target).filter(differs).count() as u64);
        let is_cheap = cost(function, next, branch, head, limit)? + selects <= limit;
        let is_skipped = || {
            BranchWeights::of(function, head).is_some_and(|it| is_likely(&it, first.index as usize))
        };
        (is_cheap && !is_skipped()).then_some(Shared { first, second })
    }

    fn merge_branches(&mut self, Shared { first, second }: Shared) {
        let (function, head, next) = (self.edit.function(), first.from, second.from);
        let profile =
            merged_weights([first, second].map(|it| (BranchWeights::of(function, it.from), it)));
        let (mut shared, later) =
            (Destination::of(function, first), Destination::of(function, second));
        let other = Destination::of(function, opposite(second));
        self.speculate(next, function.terminator(next), head);
        for (input, late) in shared.inputs.iter_mut().zip(later.inputs) {
            *input = self
                .emit_select(head, if first.index == 0 { [*input, late] } else { [late, *input] });
        }
        let [mut a, b] = [head, next].map(|it| condition(self.edit.function(), it));
        if first.index != second.index {
            a = self.invert(head, a);
        }
        let is_or = second.index == 0;
        let decided = self.edit.constant(Constant::bool(is_or));
        let (operands, to) = match is_or {
            true => ([a, decided, b], [shared, other]),
            false => ([a, b, decided], [other, shared]),
        };
        let test = self.emit(head, Op::Select, Type::I1, &operands);
        self.branch(head, test, to, profile);
    }

    /// The opposite of the condition of `head`, whose branch is about to go.
    fn invert(&mut self, head: Block, test: Value) -> Value {
        let function = self.edit.function();
        if let Some((Op::ICmp(predicate), &[left, right])) = function.as_op(test)
            && function.has_one_use(test)
        {
            return self.emit(head, Op::ICmp(predicate.inverse()), Type::I1, &[left, right]);
        }
        let all = self.edit.constant(Constant::bool(true));
        self.emit(head, Op::Binary(BinaryOp::Xor), Type::I1, &[test, all])
    }
}

/// The weights of the merged branch, in the order of the second. One without weights counts as even.
fn merged_weights(branches: [(Option<BranchWeights>, Edge); 2]) -> Option<BranchWeights> {
    let is_expected = branches.iter().find_map(|it| it.0.as_ref())?.is_expected;
    let [[shared, onward], [later, other]] = branches.each_ref().map(|(profile, edge)| {
        let weight = |edge: Edge| profile.as_ref().map_or(1, |it| it.weights[edge.index as usize]);
        [weight(*edge), weight(opposite(*edge))]
    });
    let to_shared = shared.saturating_mul(later + other).saturating_add(onward * later);
    let mut weights = smallvec![to_shared, onward * other];
    if branches[1].1.index == 1 {
        weights = smallvec![onward * other, to_shared];
    }
    Some(BranchWeights { weights, is_expected })
}
