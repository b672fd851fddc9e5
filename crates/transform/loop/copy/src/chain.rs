//! Copies of single iterations, each of which runs into the next.

use gyre_cleanup::simplify_insts;
use gyre_edit::{CopyEntry, CopyPlan, Edit, Editor, Reshape, Scope};
use gyre_ir::hash::Map;
use gyre_ir::{Block, Edge, Function, MdKind};
use gyre_loopinfo::LoopView;
use smallvec::{SmallVec, smallvec};

use crate::tidy::tidy;
use crate::{CopyableLoop, ExitPeriod, ExitWeights, Exits};

/// What becomes of a loop after its first iterations are copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// It runs the other iterations.
    Kept,
    /// There are no others, so it goes.
    Unreachable,
}

pub(crate) type Edges = SmallVec<[Edge; 2]>;

/// Puts copies of the first `count` iterations before the loop.
///
/// Copying stops early at an iteration that is sure to leave, and then the loop goes.
pub fn peel_iterations(
    editor: &mut Editor,
    copyable: &CopyableLoop,
    exits: &Exits,
    count: u64,
    rest: Rest,
) {
    let view = editor.view(copyable.id);
    let exit_blocks: SmallVec<[Block; 4]> = view.exit_blocks().collect();
    let mut chain = Chain::new(view, copyable, Some(copyable.header));
    editor.reshape(Scope::Loop(copyable.id), |reshape| {
        let mut edges: Edges = smallvec![copyable.entering];
        for iteration in 0..count {
            let Some(&edge) = edges.first() else { break };
            let suffix = match rest {
                Rest::Kept => ".peel".to_owned(),
                Rest::Unreachable => format!(".{iteration}"),
            };
            let known_edge = |block| exits.edge_on(iteration, block);
            let (entry, onward) = chain.copy(reshape, edge, &known_edge, &suffix);
            redirect_all(reshape, &std::mem::replace(&mut edges, onward), entry);
        }
        if let Some(edge) = edges.first().filter(|_| rest == Rest::Unreachable) {
            reshape.cut_edges(edge.from, copyable.header);
        }
        tidy(reshape, &chain.made);
    });
    if !editor.loops().exists(copyable.id) {
        let function = editor.function();
        let left = exit_blocks.into_iter().filter(|&block| function.has_block(block));
        let phis = left.flat_map(|block| function.phis(block)).collect();
        simplify_insts(editor, phis);
    }
}

/// Makes each trip of the loop run `factor` iterations. The original blocks run the first.
pub fn unroll_by(
    editor: &mut Editor,
    copyable: &CopyableLoop,
    factor: u32,
    exit_periods: &[ExitPeriod],
) {
    let (view, function) = (editor.view(copyable.id), editor.function());
    let (metadata, back_edges) = (view.metadata(), view.back_edges().collect::<Edges>());
    let weights_of =
        |it: &ExitPeriod| Some((it.stay, ExitWeights::of(function, it.stay)?.grouped(it.period)));
    let weights: Vec<_> = exit_periods.iter().filter_map(weights_of).collect();
    let by_block: Map<Block, ExitPeriod> =
        exit_periods.iter().map(|it| (it.stay.from, *it)).collect();
    let mut chain = Chain::new(view, copyable, function.next_block(copyable.latch));
    chain.made.extend(&chain.blocks);
    editor.reshape(Scope::Loop(copyable.id), |reshape| {
        for (stay, weights) in weights {
            weights.apply(reshape, stay);
        }
        reshape.set_attachment(reshape.function().terminator(copyable.latch), MdKind::Loop, None);
        let (mut edges, mut second) = (back_edges.clone(), None);
        for copy in 1..factor {
            let Some(&edge) = edges.first() else { break };
            let known_edge =
                |block| by_block.get(&block).filter(|it| it.stays_in(copy)).map(|it| it.stay);
            let (entry, onward) = chain.copy(reshape, edge, &known_edge, &format!(".{copy}"));
            let previous = std::mem::replace(&mut edges, onward);
            // The original is the pattern for every copy, so its own edges change last.
            match second {
                None => second = Some(entry),
                Some(_) => redirect_all(reshape, &previous, entry),
            }
        }
        if let Some(edge) = edges.first() {
            reshape.set_attachment(
                reshape.function().terminator(edge.from),
                MdKind::Loop,
                metadata,
            );
        }
        // The original may no longer be the last iteration to run.
        reshape.renew_scopes(&chain.blocks);
        if let Some(entry) = second {
            redirect_all(reshape, &back_edges, entry);
        }
        for it in exit_periods.iter().filter(|it| it.stays_in(0)) {
            reshape.fold_to(it.stay);
        }
        tidy(reshape, &chain.made);
    });
}

struct Chain {
    /// The loop's blocks, in reverse postorder.
    blocks: Vec<Block>,
    latch: Block,
    /// The block before which copies are printed.
    before: Option<Block>,
    /// The blocks of the chain, with definitions before their uses.
    made: Vec<Block>,
}

impl Chain {
    fn new(view: LoopView, copyable: &CopyableLoop, before: Option<Block>) -> Self {
        Self { blocks: view.ordered_blocks(), latch: copyable.latch, before, made: Vec::new() }
    }

    /// Copies the iteration that `edge` leads to. Returns its entry and its edges to the header.
    fn copy(
        &mut self,
        reshape: &mut Reshape,
        edge: Edge,
        known_edge: &dyn Fn(Block) -> Option<Edge>,
        suffix: &str,
    ) -> (Block, Edges) {
        let (blocks, entry, before) = (&self.blocks, CopyEntry::Along(edge), self.before);
        let copies = reshape.copy_blocks(CopyPlan { blocks, entry, known_edge, suffix, before });
        self.made.extend(blocks.iter().filter_map(|&block| copies.block(block)));
        (copies.entry(), edges_between(reshape.function(), copies.block(self.latch), blocks[0]))
    }
}

pub(crate) fn edges_between(function: &Function, from: Option<Block>, to: Block) -> Edges {
    let edges = from.into_iter().flat_map(|from| function.edges_from(from));
    edges.filter(|&edge| function.target(edge) == to).collect()
}

/// Makes `edges` lead to a block without phis.
pub(crate) fn redirect_all(reshape: &mut Reshape, edges: &[Edge], to: Block) {
    for &edge in edges {
        reshape.redirect(edge, to, |_, _| unreachable!("the block has no phis"));
    }
}
