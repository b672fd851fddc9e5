//! Splits a loop that, once it has taken some way, takes that way in every later iteration.
//!
//! ```text
//!       header <-----+               header' <--+
//!      /      \      |               /    \     |
//!   early     late   |      =>   early'    \    |          late <--+
//!      \      /      |              |       +---|------->   |      |
//!       latch -------+            latch' -------+         latch    |
//!                                                           |      |
//!                                                         header --+
//! ```
//!
//! The first loop is a copy without that way. It leaves into the middle of the original, whose
//! branches from the header to there are then known, and whose header is now `late`.

use gyre_cleanup::simplify_insts;
use gyre_edit::{CopyEntry, CopyPlan, Edit, Editor, Scope, declared_scopes};
use gyre_ir::hash::Set;
use gyre_ir::{Block, Edge, Inst, MdKind, Op};
use gyre_jump_threading::Repair;
use gyre_loopinfo::{CanonicalLoop, Loop, LoopView, marks_parallel_access};
use smallvec::SmallVec;

use super::next_iteration::NextIteration;
use crate::only_way_on;

/// How many blocks an iteration is followed through.
const MOST_BLOCKS: usize = 8;
/// A loop of more blocks is too large to copy anyway.
const MOST_LOOP_BLOCKS: usize = 48;

pub(super) struct Plan {
    canonical: CanonicalLoop,
    /// The edges that begin the second phase. They share a target.
    late: SmallVec<[Edge; 2]>,
    /// The edges that lead there from the header in the second phase.
    known: SmallVec<[Edge; 4]>,
}

pub(super) fn plan(editor: &Editor, canonical: CanonicalLoop) -> Option<Plan> {
    let (function, view) = (editor.function(), editor.view(canonical.id));
    let blocks = view.forest.own_blocks(view.id).len();
    if !(3..=MOST_LOOP_BLOCKS).contains(&blocks) || view.forest.may_be_irreducible() {
        return None;
    }
    let way = std::iter::successors(Some(canonical.header), |&it| {
        only_way_on(view, it).filter(|&it| it != canonical.header)
    });
    let fork = way.take(MOST_BLOCKS).last().filter(|&it| only_way_on(view, it).is_none())?;
    let (Op::Branch, &[condition]) = function.as_op(function.terminator(fork).value())? else {
        return None;
    };
    // An invariant test is for unswitching.
    if view.is_invariant(condition) {
        return None;
    }
    function.edges_from(fork).find_map(|edge| {
        let join = function.target(edge);
        let all = function.edges_into(join);
        let is_avoidable = all.len() > 1 && !editor.dominators().dominates(join, canonical.latch);
        let is_plain = |edge: &Edge| {
            matches!(function.op(function.terminator(edge.from)), Op::Jump | Op::Branch)
        };
        let ways = [(is_avoidable && all.iter().all(is_plain)).then_some(all), Some(&[edge][..])];
        ways.into_iter().flatten().filter(|_| join != canonical.header).find_map(|late| {
            let known = way_back(&NextIteration::after(editor, canonical, late), view, late)?;
            Some(Plan { canonical, late: SmallVec::from_slice(late), known })
        })
    })
}

/// The decided edges by which the next iteration gets to one of `late`, unless it leaves the loop.
fn way_back(next: &NextIteration, view: LoopView, late: &[Edge]) -> Option<SmallVec<[Edge; 4]>> {
    let (function, mut block, mut known) = (view.function, view.header(), SmallVec::new());
    for _ in 0..MOST_BLOCKS {
        let edge = match only_way_on(view, block) {
            Some(target) => function.edges_from(block).find(|&it| function.target(it) == target)?,
            None => {
                known.push(next.edge_from(block)?);
                known[known.len() - 1]
            }
        };
        if late.contains(&edge) {
            return Some(known);
        }
        block = Some(function.target(edge)).filter(|&it| it != view.header())?;
    }
    None
}

/// Returns the headers of the two loops.
pub(super) fn apply(editor: &mut Editor, id: Loop, plan: &Plan) -> [Block; 2] {
    let CanonicalLoop { header, entering, latch, .. } = plan.canonical;
    let (function, view) = (editor.function(), editor.view(id));
    let (mut blocks, mut early) = (view.ordered_blocks(), Set::from_iter([header]));
    blocks.retain(|&block| {
        let is_early = |edge: &Edge| early.contains(&edge.from) && !plan.late.contains(edge);
        block == header || function.edges_into(block).iter().any(is_early) && early.insert(block)
    });
    let (changed, headers) = editor.reshape(Scope::Loop(id), |edit| {
        let late = edit.split_edges(&plan.late, ".late");
        let repair = Repair::before_copying(edit.function(), &blocks);
        let plan_of_copy = CopyPlan {
            blocks: &blocks,
            entry: CopyEntry::Loop,
            known_edge: &|_| None,
            suffix: ".early",
            before: Some(header),
        };
        let copies = edit.copy_blocks(plan_of_copy);
        edit.enter_copy(entering, &copies);
        // The edge to the header is no longer the one that closes the loop.
        edit.set_attachment(edit.function().terminator(latch), MdKind::Loop, None);
        let headers = [copies.entry(), late];
        let repaired = repair.finish(edit, [copies]);
        for &edge in &plan.known {
            edit.fold_to(edge);
        }
        (repaired.changed, headers)
    });
    let function = editor.function();
    let phis = function.has_block(header).then(|| function.phis(header)).into_iter().flatten();
    simplify_insts(editor, phis.chain(changed).collect());
    if let Some(second) = editor.loops().headed_by(headers[1]) {
        drop_promises_of_iteration(editor, second, header);
    }
    headers
}

/// The blocks from the old `header` on now end the iteration before their own. What their accesses
/// promised about the others of one iteration, or about other iterations, is no longer true.
fn drop_promises_of_iteration(editor: &mut Editor, id: Loop, header: Block) {
    let (function, view) = (editor.function(), editor.view(id));
    let is_moved =
        |&block: &Block| function.has_block(header) && editor.dominators().dominates(header, block);
    let moved: Vec<Inst> =
        view.blocks().filter(is_moved).flat_map(|block| function.insts(block)).collect();
    let declares_scopes = moved.iter().any(|&it| declared_scopes(function, it).is_some());
    for inst in moved {
        editor.retain_attachments(inst, |kind| match kind {
            MdKind::AliasScope | MdKind::NoAlias => !declares_scopes,
            _ => !marks_parallel_access(kind),
        });
    }
}
