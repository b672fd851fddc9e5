//! Folds a `br` or `switch` whose way is known: from its condition, or from the branches above it.

use gyre_conditions::Comparison;
use gyre_edit::Edit;
use gyre_fold::Simplifier;
use gyre_ir::{Block, Edge, Function, MdKind, Op, Value};
use gyre_pass::Statistic;

use crate::NAME;
use crate::emit::condition;
use crate::sweep::Sweeper;

static FOLDED: Statistic = Statistic { pass: NAME, description: "Branches folded" };

/// How many blocks with one way in are walked up.
const MOST_LEVELS: usize = 6;

impl Sweeper<'_, '_, '_> {
    pub(crate) fn fold_decided(&mut self, block: Block) -> bool {
        let Some(edge) = decided_edge(self.edit.function(), block) else { return false };
        self.fold_to(edge);
        true
    }

    /// Turns the terminator that `edge` starts at into a jump along it.
    pub(crate) fn fold_to(&mut self, edge: Edge) {
        let function = self.edit.function();
        let (terminator, target) = (function.terminator(edge.from), function.target(edge));
        self.work.release_successors(function, edge.from);
        self.edit.fold_to(edge);
        if !self.work.is_back_edge(edge.from, target) {
            self.edit.set_attachment(terminator, MdKind::Loop, None);
        }
        self.context.count(&FOLDED, 1);
    }
}

fn decided_edge(function: &Function, block: Block) -> Option<Edge> {
    let (test, successors) = (condition(function, block), function.successors(block));
    let constant = function.as_constant(test);
    if successors.iter().all(|&it| it == successors[0])
        || constant.is_some_and(|it| it.is_undefined())
    {
        return Some(Edge::new(block, 0));
    } else if constant.is_some() {
        return function.constant_edge(block);
    }
    let mut below = block;
    for _ in 0..MOST_LEVELS {
        let &[taken] = function.edges_into(below) else { break };
        if taken.from == block {
            break;
        } else if let Some(edge) = edge_after(function, taken, block, test) {
            return Some(edge);
        }
        below = taken.from;
    }
    None
}

/// The edge that `block` takes on `test`, if it follows from control having come along `taken`.
pub(crate) fn edge_after(
    function: &Function,
    taken: Edge,
    block: Block,
    test: Value,
) -> Option<Edge> {
    let (earlier, is_branch) =
        (function.terminator(taken.from), function.op(function.terminator(block)) == Op::Branch);
    let outcome = match (function.op(earlier), function.operands(earlier)) {
        (Op::Branch, &[fact]) if is_branch => {
            Simplifier::mid_edit(function).implied(fact, taken.index == 0, test)?
        }
        (Op::Switch, operands) if taken.index > 0 => {
            let (subject, case) = (operands[0], operands[taken.index as usize]);
            if subject == test {
                return function.edge_for(block, case);
            }
            let comparison =
                Comparison::of(function, test).filter(|it| is_branch && it.left == subject)?;
            comparison.predicate.holds(function.as_int(case)?, function.as_int(comparison.right)?)
        }
        _ => return None,
    };
    Some(Edge::new(block, usize::from(!outcome)))
}
