//! Splits a loop that may end early, for which a test of all its iterations would ask too much.
//!
//! ```text
//!   for i in 0..n {                    for i in 0..min(n, len) { if a[i] == x { return i } }
//!       check(i < len)        =>       the loop as it was, from there on
//!       if a[i] == x { return i }
//!   }
//! ```

use gyre_edit::{Edit, Editor, Expander};
use gyre_ir::{Edge, IntPredicate, Op, Position, Type};
use gyre_loop_copy::{CopyableLoop, Guard, Split, TripCounter, split};
use gyre_loopinfo::Loop;
use gyre_scev::MinMax;

use crate::check::Check;

const BUDGET: u32 = 40;

/// Whether the loop has an exit that is no check, and whose iteration is not known.
pub(crate) fn may_end_early(editor: &mut Editor, id: Loop) -> bool {
    let mut scev = editor.scev();
    let view = scev.view(id);
    let mut others = view.exiting_blocks().filter(|&it| Check::ending(view, it).is_none());
    others.any(|block| scev.exit_count(id, block).exact().is_none())
}

/// Runs the iterations before the first counted exit in a copy that has none of those exits.
///
/// Returns that copy and how many checks it lost, if it loses one and another exit besides.
pub(crate) fn split_before_checks(
    editor: &mut Editor,
    copyable: &CopyableLoop,
) -> Option<(Loop, usize)> {
    let (id, mut scev) = (copyable.id, editor.scev());
    let (function, view) = (scev.function, scev.view(id));
    let (mut stays, mut length) = (Vec::<Edge>::new(), None);
    for &(block, count) in &scev.counts(id).exits {
        let is_passed = function.op(function.terminator(block)) == Op::Branch
            && scev.dominators.dominates(block, copyable.latch);
        let Some(count) = count.exact().filter(|_| is_passed) else { continue };
        stays.extend(function.edges_from(block).find(|&it| view.contains(function.target(it))));
        let (earlier, count) = scev.widen_pair(length.unwrap_or(count), count);
        length = Some(scev.min_max(MinMax::SequentialMin, earlier, count));
    }
    let checks = stays.iter().filter(|it| Check::ending(view, it.from).is_some()).count();
    let length = length.filter(|&it| checks > 0 && stays.len() > 1 && !scev.is_zero(it))?;
    let zero = scev.constant_like(length, 0);
    let mut expander =
        Expander::new(&mut scev, Position::Before(function.terminator(copyable.preheader)), BUDGET);
    let operands = [expander.integer(length).ok()?, expander.integer(zero).ok()?];
    let enters = expander.operation(Op::ICmp(IntPredicate::Ne), Type::I1, &operands).ok()?;
    let recipe = expander.finish();
    let [length, condition] = editor.expand(&recipe, [&operands[0], &enters]);
    let at = Split {
        stay: stays[0],
        enters: Guard { condition, weights: None },
        length,
        trip_counter: TripCounter::UpFrom(0),
        continues: None,
        suffix: ".safe",
    };
    let halves = split(editor, copyable, at, |reshape, copies| {
        for stay in &stays[1..] {
            let function = reshape.function();
            let branching = copies
                .block(stay.from)
                .filter(|&it| function.op(function.terminator(it)) == Op::Branch);
            if let Some(from) = branching {
                reshape.fold_to(Edge { from, ..*stay });
            }
        }
    });
    if let Some(back) = halves.back {
        editor.mark_slow_path(back);
    }
    Some((halves.front?, checks))
}
