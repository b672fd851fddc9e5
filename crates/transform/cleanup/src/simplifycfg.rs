//! `simplifycfg`: folds branches, merges blocks, bypasses empty ones and drops unreachable ones.
//!
//! It never speculates an instruction, and never adds an edge to a loop's header.

use gyre_edit::{Edit, Editor, Reshape, Scope};
use gyre_fold::Simplifier;
use gyre_ir::hash::Set;
use gyre_ir::{Block, Edge, Op};
use gyre_loopinfo::reverse_postorder;
use gyre_pass::{Context, Counter, FunctionPass};

use crate::bypass::bypass;

const NAME: &str = "simplifycfg";
static FOLDED: Counter = Counter { pass: NAME, description: "Branches folded" };
static MERGED: Counter = Counter { pass: NAME, description: "Blocks merged" };
static BYPASSED: Counter = Counter { pass: NAME, description: "Edges led past a block" };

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
        for _ in 0..MOST_ROUNDS {
            let (before, function, loops) = (editor.revision(), editor.function(), editor.loops());
            let order = reverse_postorder(function, function.entry(), |_| true);
            let headers: Set<Block> = loops.iter().map(|id| loops.header(id)).collect();
            editor.reshape(Scope::Function, |reshape| round(reshape, &order, &headers, context));
            if editor.revision() == before {
                break;
            }
        }
    }
}

fn round(reshape: &mut Reshape, order: &[Block], headers: &Set<Block>, context: &mut Context) {
    // Backward, so that each edge into a chain of empty blocks moves only once.
    for &block in order.iter().rev() {
        context.count(&BYPASSED, bypass(reshape, block, headers));
    }
    for &block in order {
        if abandon_if_orphaned(reshape, block) {
            continue;
        }
        reshape.fold_phis(block);
        context.count(&FOLDED, fold_terminator(reshape, block).into());
        context.count(&MERGED, reshape.merge_into_predecessor(block).is_some().into());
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

fn fold_terminator(reshape: &mut Reshape, block: Block) -> bool {
    let terminator = reshape.function().terminator(block);
    match reshape.function().op(terminator) {
        Op::Branch => {}
        Op::Switch => {
            let default = reshape.function().successors(block)[0];
            reshape.remove_cases(block, |function, edge| function.target(edge) == default);
        }
        _ => return false,
    }
    let function = reshape.function();
    if let Some(condition) = function.as_inst(function.operands(terminator)[0])
        && let Some(simplified) = Simplifier::mid_edit(function).inst(condition)
    {
        let value = reshape.materialize(simplified);
        reshape.replace_all_uses(condition.value(), value);
        reshape.erase_if_dead(condition.value());
    }
    let (function, successors) = (reshape.function(), reshape.function().successors(block));
    let only = successors.iter().all(|&it| it == successors[0]).then_some(Edge::new(block, 0));
    only.or_else(|| function.constant_edge(block)).map(|edge| reshape.fold_to(edge)).is_some()
}
