//! Leads edges past a block that has only phis and a jump.
//!
//! ```text
//!   a:     br c, empty, b                 a:  br c, next, b
//!   empty: br next                  =>
//! ```

use gyre_edit::Edit;
use gyre_ir::{Block, Edge, Function, Inst, MdKind, Op, Value};
use gyre_pass::Statistic;
use smallvec::SmallVec;

use crate::NAME;
use crate::debug::Records;
use crate::emit::loop_id;
use crate::sweep::Sweeper;
use crate::values::translate;

static BYPASSED: Statistic = Statistic { pass: NAME, description: "Edges led past a block" };

/// How many edges are searched for another between the same two blocks.
const MOST_SIBLINGS: usize = 64;

impl Sweeper<'_, '_, '_> {
    pub(crate) fn bypass(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let &[target] = function.successors(block) else { return false };
        if !only_jumps(function, block)
            || function.edges_into(block).is_empty()
            || target == block
            || !self.may_bypass(block, target)
        {
            return false;
        }
        // One edge takes the place of the block's own. Each other adds an input to every phi.
        let added = function.edges_into(block).len() - 1;
        if added > 0 && !self.work.spend_phi_inputs(added * function.phis(target).count()) {
            return false;
        }
        let (onward, id) = (Edge::new(block, 0), loop_id(function, block));
        let is_latch = self.work.is_back_edge(block, target);
        let mut records = Records::of(function, block);
        let mut count = 0;
        for edge in SmallVec::<[Edge; 8]>::from_slice(function.edges_into(block)) {
            let function = self.edit.function();
            let input = |it: &Function, phi| translate(it, it.phi_input(phi, onward), edge);
            if !can_lead(function, edge, target, input) || is_latch && !self.can_be_latch(edge.from)
            {
                continue;
            }
            records.carry(self.edit, edge, target);
            self.edit.redirect(edge, target, input);
            if is_latch {
                self.edit.set_attachment(
                    self.edit.function().terminator(edge.from),
                    MdKind::Loop,
                    id,
                );
            }
            self.work.changed(self.edit.function(), edge.from);
            count += 1;
        }
        if count > 0 {
            self.work.released.push(block);
            self.context.count(&BYPASSED, count);
        }
        count > 0
    }

    fn may_bypass(&self, block: Block, target: Block) -> bool {
        let function = self.edit.function();
        let only_source = match function.edges_into(block) {
            [only] => Some(function.op(function.terminator(only.from))),
            _ => None,
        };
        // Merging does as much, and keeps the debug records as they are.
        if only_source == Some(Op::Jump) && !function.is_address_taken(block)
            || self.work.is_header(function, block)
        {
            return false;
        }
        !self.options.keeps_loops
            || !self.work.is_header(function, target)
            || only_source.is_some() && self.work.is_back_edge(block, target)
    }

    /// A terminator has one `!llvm.loop`, and only a `br` makes a latch that loop passes can use.
    fn can_be_latch(&self, block: Block) -> bool {
        let function = self.edit.function();
        matches!(function.op(function.terminator(block)), Op::Jump | Op::Branch)
            && !self.work.is_latch(function, block)
    }
}

/// Whether `block` has only a jump, and phis that nothing beyond its edge uses.
fn only_jumps(function: &Function, block: Block) -> bool {
    let is_local = |phi: Inst| function.uses(phi.value()).all(|it| function.use_block(it) == block);
    function.op(function.first_non_phi(block)) == Op::Jump && function.phis(block).all(is_local)
}

/// Whether `edge` can lead to `target`. Two edges between the same blocks must bring equal values.
fn can_lead(
    function: &Function,
    edge: Edge,
    target: Block,
    input: impl Fn(&Function, Inst) -> Value,
) -> bool {
    let op = function.op(function.terminator(edge.from));
    if !matches!(op, Op::Jump | Op::Branch | Op::Switch | Op::Invoke(_)) {
        return false;
    } else if function.phis(target).next().is_none() {
        return true;
    }
    let sibling = if function.successors(edge.from).len() <= MOST_SIBLINGS {
        function.edges_from(edge.from).find(|&it| function.target(it) == target)
    } else if function.edges_into(target).len() <= MOST_SIBLINGS {
        function.edges_into(target).iter().copied().find(|it| it.from == edge.from)
    } else {
        return false;
    };
    sibling.is_none_or(|other| {
        function.phis(target).all(|phi| function.phi_input(phi, other) == input(function, phi))
    })
}
