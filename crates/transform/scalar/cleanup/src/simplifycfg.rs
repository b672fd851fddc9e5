//! `simplifycfg`: folds branches, merges blocks, bypasses empty ones and drops unreachable ones.
//!
//! It never speculates an instruction, and never adds an edge to a loop's header.

use gyre_edit::{Edit, Editor, Reshape, Scope};
use gyre_fold::Simplifier;
use gyre_ir::hash::Set;
use gyre_ir::{Block, Edge, Op};
use gyre_loopinfo::reverse_postorder;
use gyre_pass::{Context, FunctionPass, Statistic};

use crate::bypass::bypass;

const NAME: &str = "simplifycfg";
static FOLDED: Statistic = Statistic { pass: NAME, description: "Branches folded" };
static MERGED: Statistic = Statistic { pass: NAME, description: "Blocks merged" };
static BYPASSED: Statistic = Statistic { pass: NAME, description: "Edges led past a block" };

/// Each round follows changes forward through the whole function, so few are ever needed.
const MOST_ROUNDS: usize = 8;

/// The pass.
pub struct SimplifyCfg;

impl FunctionPass for SimplifyCfg {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        editor.remove_unreachable_blocks();
        if editor.function().successors(editor.function().entry()).is_empty() {
            return;
        }
        let mut work = Work { is_next_stale: true, ..Work::default() };
        for _ in 0..MOST_ROUNDS {
            let (before, function, loops) = (editor.revision(), editor.function(), editor.loops());
            let order = reverse_postorder(function);
            let headers: Set<Block> = loops.iter().map(|id| loops.header(id)).collect();
            editor.reshape(Scope::Function, |reshape| work.round(reshape, &order, &headers));
            if editor.revision() == before {
                break;
            }
        }
        context.count(&BYPASSED, work.bypassed);
        context.count(&FOLDED, work.folded);
        context.count(&MERGED, work.merged);
    }
}

#[derive(Default)]
struct Work {
    bypassed: usize,
    folded: usize,
    merged: usize,
    /// Whether a value may have been replaced since the conditions ahead were last simplified.
    is_stale: bool,
    /// The same for those behind, which the next round comes to.
    is_next_stale: bool,
}

impl Work {
    fn round(&mut self, reshape: &mut Reshape, order: &[Block], headers: &Set<Block>) {
        self.is_stale = std::mem::take(&mut self.is_next_stale);
        // Backward, so that each edge into a chain of empty blocks moves only once.
        for &block in order.iter().rev() {
            self.bypassed += bypass(reshape, block, headers);
        }
        for &block in order {
            if !abandon_if_orphaned(reshape, block) {
                self.visit(reshape, block);
            }
        }
    }

    fn visit(&mut self, reshape: &mut Reshape, block: Block) {
        let has_phi = |reshape: &Reshape| reshape.function().phis(block).next().is_some();
        if has_phi(reshape) {
            reshape.fold_phis(block);
            self.is_stale |= !has_phi(reshape);
        }
        let mut replaced = false;
        if prune_choice(reshape, block) {
            replaced = self.is_stale && simplify_condition(reshape, block);
            self.folded += usize::from(fold_choice(reshape, block));
        }
        let had_phi = has_phi(reshape);
        if reshape.merge_into_predecessor(block).is_some() {
            self.merged += 1;
            replaced |= had_phi;
        }
        self.is_stale |= replaced;
        self.is_next_stale |= replaced;
    }
}

/// Cuts the edges of a block that nothing leads to, so that its successors see it in this round.
fn abandon_if_orphaned(reshape: &mut Reshape, block: Block) -> bool {
    let is_orphan =
        block != reshape.function().entry() && reshape.function().edges_into(block).is_empty();
    if is_orphan {
        reshape.terminate(block, Op::Unreachable, &[]);
    }
    is_orphan
}

/// Removes the cases that do what the default does. Returns whether `block` ends in a choice.
fn prune_choice(reshape: &mut Reshape, block: Block) -> bool {
    let op = reshape.function().op(reshape.function().terminator(block));
    if matches!(op, Op::Switch) {
        let default = reshape.function().successors(block)[0];
        reshape.remove_cases(block, |function, edge| function.target(edge) == default);
    }
    matches!(op, Op::Branch | Op::Switch)
}

/// Returns whether the condition was replaced.
fn simplify_condition(reshape: &mut Reshape, block: Block) -> bool {
    let function = reshape.function();
    let condition = function.operands(function.terminator(block))[0];
    let simplify = |inst| Simplifier::mid_edit(function).inst(inst);
    let Some(simplified) = function.as_inst(condition).and_then(simplify) else { return false };
    let value = reshape.materialize(simplified);
    reshape.replace_all_uses(condition, value);
    reshape.erase_if_dead(condition);
    true
}

fn fold_choice(reshape: &mut Reshape, block: Block) -> bool {
    let (function, successors) = (reshape.function(), reshape.function().successors(block));
    let only = successors.iter().all(|&it| it == successors[0]).then_some(Edge::new(block, 0));
    only.or_else(|| function.constant_edge(block)).map(|edge| reshape.fold_to(edge)).is_some()
}
