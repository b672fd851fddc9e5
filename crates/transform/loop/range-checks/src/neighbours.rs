//! Merges the checks of neighbouring elements, where no test before the loop can decide them.
//!
//! ```text
//!   check(i < len);      x = a[i]              if i < usub.sat(len, 2) {
//!   check(i + 1 < len);  y = a[i + 1]    =>        x = a[i];  y = a[i + 1];  z = a[i + 2]
//!   check(i + 2 < len);  z = a[i + 2]          } else { a copy, up to the last check }
//! ```
//!
//! The merged test fails exactly if one of the checks would. So the copy, which has the same effects
//! in the same order, never comes back to the loop: if it gets as far as the last check, that fails.

use gyre_conditions::{Comparison, Split, split};
use gyre_cost::{Cost, Summary};
use gyre_edit::{CopyEntry, CopyPlan, Edit, Editor, Scope};
use gyre_fold::is_never_undef;
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{
    BinaryOp, Block, Constant, Edge, Flags, Int, IntPredicate, Intrinsic, Op, Position, Type, Value,
};
use gyre_loopinfo::{Loop, LoopView};
use gyre_scev::Scev;

use crate::check::Check;

/// How many blocks after a check are searched for its neighbours.
const MOST_BLOCKS: usize = 32;
/// How far an index may be from the first.
const FARTHEST: u64 = 64;
/// How many instructions may be copied for each check that goes.
const SIZE_PER_CHECK: u32 = 24;

/// A check that `index < length`, unsigned.
#[derive(Clone, Copy)]
struct IndexCheck {
    passed: Edge,
    index: Value,
    length: Value,
}

impl IndexCheck {
    fn ending(view: LoopView, block: Block) -> Option<Self> {
        let check @ Check::Branch(passed) = Check::ending(view, block)? else { return None };
        let part = check.condition(view.function);
        let Split::Compare(comparison) = split(view.function, part.condition, part.outcome)? else {
            return None;
        };
        let Comparison { left: index, right: length, .. } = [comparison, comparison.swapped()]
            .into_iter()
            .find(|it| it.predicate == IntPredicate::Ult)?;
        view.function.ty(index).is_int().then_some(Self { passed, index, length })
    }
}

/// Checks against one length, in the order in which they run.
struct Group {
    checks: Vec<IndexCheck>,
    /// From the block of the first to that of the last.
    blocks: Vec<Block>,
    /// How far the lowest index is from the first, and the highest from the lowest.
    lowest: i64,
    span: i64,
}

/// Copies at most `budget` instructions. Returns by how many checks the loop is shorter.
pub(crate) fn merge(editor: &mut Editor, id: Loop, mut budget: Cost) -> usize {
    let mut removed = 0;
    let mut pending = editor.view(id).ordered_blocks();
    pending.reverse();
    while let Some(block) = pending.pop() {
        let view = editor.view(id);
        let is_there = view.function.has_block(block) && view.contains(block);
        let Some(first) = is_there.then(|| IndexCheck::ending(view, block)).flatten() else {
            continue;
        };
        let Some(group) = Group::from(&mut editor.scev(), id, first) else { continue };
        let summary = Summary::of(editor.function(), group.blocks[1..].iter().copied());
        let gain = group.checks.len() - 1;
        if summary.obstacle().is_none()
            && !summary.is_convergent()
            && summary.calls() == 0
            && summary.size() <= budget.min(Cost(SIZE_PER_CHECK).times(gain as u64))
        {
            budget = Cost(budget.0 - summary.size().0);
            pending.push(group.apply(editor, id));
            removed += gain;
        }
    }
    removed
}

impl Group {
    /// `first`, with its neighbours in the straight line of blocks after it.
    fn from(scev: &mut Scev, id: Loop, first: IndexCheck) -> Option<Self> {
        let view = scev.view(id);
        let mut blocks: Vec<Block> =
            std::iter::successors(Some(first.passed.from), |&it| next_in_line(view, it))
                .take(MOST_BLOCKS)
                .collect();
        let (mut checks, mut offsets, mut end) = (vec![first], vec![0], 0);
        for (position, &block) in blocks.iter().enumerate().skip(1) {
            let check = IndexCheck::ending(view, block).filter(|it| it.length == first.length);
            let Some(check) = check else { continue };
            let (from, to) = (scev.expr(first.index)?, scev.expr(check.index)?);
            let distance = scev.sub(to, from);
            let offset = scev.as_constant(distance).and_then(Int::to_i64);
            if let Some(offset) = offset.filter(|it| it.unsigned_abs() <= FARTHEST) {
                checks.push(check);
                offsets.push(offset);
                end = position;
            }
        }
        // A length that changes costs the merged test as much as one more check.
        if checks.len() < if view.is_invariant(first.length) { 2 } else { 3 } {
            return None;
        }
        blocks.truncate(end + 1);
        offsets.sort_unstable();
        let (lowest, span) = (offsets[0], offsets[offsets.len() - 1] - offsets[0]);
        let widest = offsets.windows(2).map(|pair| pair[1] - pair[0]).max()?;
        // No index below the length may wrap on its way to the next, or all could pass.
        let length = scev.expr(first.length)?;
        let most = 1i128 << scev.width(length).min(126);
        let is_exact = i128::from(span) < most
            && scev.range(length, Unsigned)?.high + i128::from(widest) <= most;
        is_exact.then_some(Self { checks, blocks, lowest, span })
    }

    /// Returns the block that follows the merged test.
    fn apply(&self, editor: &mut Editor, id: Loop) -> Block {
        let (first, last) = (self.checks[0], self.checks[self.checks.len() - 1]);
        let (test, head) = (self.test(editor, id), first.passed.from);
        let failed = Edge::new(last.passed.from, 1 - last.passed.index as usize);
        editor.reshape(Scope::Loop(id), |reshape| {
            let branch = reshape.function().terminator(head);
            let tail = reshape.split_block(branch, ".checked");
            let blocks = [&[tail], &self.blocks[1..]].concat();
            let copies = reshape.copy_blocks(CopyPlan {
                blocks: &blocks,
                entry: CopyEntry::Along(Edge::new(head, 0)),
                known_edge: &|block| (block == failed.from).then_some(failed),
                suffix: ".slow",
                before: None,
            });
            reshape.branch_unless(head, test, copies.entry());
            reshape.sweep(copies);
            let later = self.checks[1..].iter().map(|it| it.passed);
            let passed: Vec<Block> = later
                .chain([Edge { from: tail, ..first.passed }])
                .filter_map(|it| Check::Branch(it).remove(reshape))
                .collect();
            for block in passed {
                reshape.merge_into_predecessor(block);
            }
        });
        editor.expect_to_pass(head);
        editor.function().successors(head)[0]
    }

    /// Inserts the merged test before the first check.
    fn test(&self, editor: &mut Editor, id: Loop) -> Value {
        let (IndexCheck { passed, mut index, length }, view) = (self.checks[0], editor.view(id));
        let (function, ty) = (view.function, view.function.ty(index));
        let here = Position::Before(function.terminator(passed.from));
        let preheader = view.preheader().filter(|_| view.is_invariant(length));
        let early = preheader.map_or(here, |it| Position::Before(function.terminator(it)));
        let width = ty.int_width().expect("it is an integer");
        let [lowest, span] = [self.lowest, self.span]
            .map(|it| editor.constant(Constant::int(Int::from_i128(width, it.into()))));
        if self.lowest != 0 {
            let add = Op::Binary(BinaryOp::Add);
            index = editor.insert(here, add, Flags::empty(), ty, &[index, lowest]).value();
        }
        let limit = editor.insert_intrinsic(early, Intrinsic::USubSat, &[ty], ty, &[length, span]);
        let operands = [index, limit.expect("it is an integer").value()];
        let below = Op::ICmp(IntPredicate::Ult);
        let test = editor.insert(here, below, Flags::empty(), Type::I1, &operands).value();
        // With `undef` bits, the first check may have one outcome and a later one, never reached, either.
        if is_never_undef(editor.function(), test) {
            return test;
        }
        editor.insert(here, Op::Freeze, Flags::empty(), Type::I1, &[test]).value()
    }
}

/// The only block of the loop that follows `block`, if nothing else leads there.
fn next_in_line(view: LoopView, block: Block) -> Option<Block> {
    let function = view.function;
    let mut inside = function.successors(block).iter().copied().filter(|&it| view.contains(it));
    inside.next().filter(|&it| inside.next().is_none() && function.edges_into(it).len() == 1)
}
