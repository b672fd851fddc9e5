//! Leads edges through copies of the blocks whose branch they decide.
//!
//! `simplifycfg` threads with this too.

use gyre_cost::{Cost, Obstacle, Summary};
use gyre_edit::{Copies, CopyEntry, CopyPlan, Edit, Reshape};
use gyre_ir::{Block, Constant, Edge, Function, Inst, Op};
use smallvec::SmallVec;

use crate::{Repair, Repaired};

/// A block with more instructions and phis is not copied, even if they are free.
const MOST_INSTS: usize = 64;

/// The edges into a block after which control leaves by `onward`.
pub struct Group {
    /// An edge from the block, or from the last of several.
    pub onward: Edge,
    /// The edges in.
    pub edges: SmallVec<[Edge; 4]>,
}

impl Group {
    /// Adds `edge` to the group that goes on to the same block, or to a new one.
    pub fn join(groups: &mut SmallVec<[Self; 2]>, function: &Function, edge: Edge, onward: Edge) {
        match groups.iter_mut().find(|it| function.target(it.onward) == function.target(onward)) {
            Some(group) => group.edges.push(edge),
            None => groups.push(Self { onward, edges: SmallVec::from_slice(&[edge]) }),
        }
    }
}

/// Why a block is not copied for some of the edges into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Uncopyable {
    /// No pass may copy it.
    #[error(transparent)]
    Obstacle(Obstacle),
    /// The threads that come by different edges would no longer run it together.
    #[error("it has a convergent call")]
    Convergent,
    /// It has a landing pad or an `alloca`.
    #[error("it has an instruction that must stay where it is")]
    Pinned,
    /// It is too long to be worth measuring.
    #[error("it has more than {MOST_INSTS} instructions")]
    TooLong,
}

/// What [`thread`] did.
pub struct Threaded {
    /// The blocks that it made.
    pub blocks: SmallVec<[Block; 4]>,
    /// What became of the values.
    pub repaired: Repaired,
}

/// The size of `block`, with its terminator.
pub fn size_to_copy(function: &Function, block: Block) -> Result<Cost, Uncopyable> {
    for (index, inst) in function.insts(block).enumerate() {
        if index == MOST_INSTS {
            return Err(Uncopyable::TooLong);
        } else if function.op(inst).is_pad() || matches!(function.op(inst), Op::Alloca { .. }) {
            return Err(Uncopyable::Pinned);
        }
    }
    let summary = Summary::of(function, [block]);
    match summary.obstacle() {
        Some(obstacle) => Err(Uncopyable::Obstacle(obstacle)),
        None if summary.is_convergent() => Err(Uncopyable::Convergent),
        None => Ok(summary.size()),
    }
}

/// Whether `edge` may be given another target.
pub fn can_redirect(function: &Function, edge: Edge) -> bool {
    let source = function.op(function.terminator(edge.from));
    matches!(source, Op::Jump | Op::Branch | Op::Switch | Op::Invoke(_))
}

/// What it costs to repair the values of `block`: their uses, and the blocks on the way to them.
pub fn repair_steps(
    function: &Function,
    block: Block,
    copies: usize,
    distance: impl Fn(Block) -> usize,
) -> usize {
    let steps = |inst: Inst| {
        let distances = function.uses(inst.value()).map(|it| distance(function.use_block(it)));
        let (count, farthest) =
            distances.fold((0, 0), |(count, farthest), it| (count + 1, it.max(farthest)));
        copies + count + farthest
    };
    function.insts(block).map(steps).sum()
}

/// Gives each group a copy of `blocks`, which ends in a jump along the group's onward edge.
///
/// Each block leads to the next, and none heads a loop. If the edges that are left all go on by one
/// edge too, `keeper` is that edge.
pub fn thread(
    edit: &mut Reshape,
    blocks: &[Block],
    groups: &[Group],
    keeper: Option<Edge>,
) -> Threaded {
    let (function, last) = (edit.function(), blocks[blocks.len() - 1]);
    let repair = Repair::before_copying(function, blocks);
    let test = function.operands(function.terminator(last))[0];
    let mut made = SmallVec::new();
    let copies: SmallVec<[Copies; 2]> =
        groups.iter().map(|it| copy_for(edit, blocks, it, &mut made)).collect();
    if let Some(edge) = keeper {
        // Folding would erase what only the test uses so far, and a copy may stand on that.
        let unused = edit.constant(Constant::poison(edit.function().ty(test)));
        edit.set_operand(edit.function().terminator(last), 0, unused);
        edit.fold_to(edge);
    }
    let repaired = repair.finish(edit, copies);
    edit.erase_if_dead(test);
    Threaded { blocks: made, repaired }
}

fn copy_for(
    edit: &mut Reshape,
    blocks: &[Block],
    group: &Group,
    made: &mut SmallVec<[Block; 4]>,
) -> Copies {
    let mut edge = group.edges[0];
    if group.edges.len() > 1 {
        edge = Edge::new(edit.split_edges(&group.edges, ".thread"), 0);
        made.push(edge.from);
    }
    let copies = edit.copy_blocks(CopyPlan {
        blocks,
        entry: CopyEntry::Along(edge),
        known_edge: &|block| Some(group.onward).filter(|onward| onward.from == block),
        suffix: ".thread",
        before: Some(blocks[0]),
    });
    edit.enter_copy(edge, &copies);
    made.extend(blocks.iter().filter_map(|&block| copies.block(block)));
    copies
}
