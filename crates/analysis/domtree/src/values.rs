//! Dominance of edges and values, on top of the dominance of blocks.

use gyre_ir::{Block, Edge, Function, Inst, Op, Position, Use, Value};

use crate::DomTree;

impl DomTree {
    /// Whether every path from the entry to `block` takes `edge`.
    pub(crate) fn edge_dominates(&self, function: &Function, edge: Edge, block: Block) -> bool {
        let target = function.target(edge);
        let comes_back = |other: &Edge| *other == edge || self.dominates(target, other.from);
        !self.is_reachable(block)
            || self.dominates(target, block) && function.edges_into(target).iter().all(comes_back)
    }

    /// Whether the value of `site` is always defined by the time of that use.
    #[inline]
    pub fn dominates_use(&self, function: &Function, site: Use) -> bool {
        let (value, user) = (function.used_value(site), function.user(site));
        if !function.is_phi(user) {
            return self.is_available_at(function, value, Position::Before(user));
        }
        let edge = function.edges_into(function.block_of(user))[function.operand_index(site)];
        self.is_available_along(function, value, edge)
    }

    /// Whether `value` is always defined when control takes `edge`.
    pub fn is_available_along(&self, function: &Function, value: Value, edge: Edge) -> bool {
        let is_returned =
            |inst| is_invoke(function, inst) && edge == Edge::new(function.block_of(inst), 0);
        function.as_inst(value).is_some_and(is_returned)
            || self.is_available_at(function, value, Position::End(edge.from))
    }

    /// Whether `value` is always defined at `position`. In unreachable code everything is.
    #[inline]
    pub fn is_available_at(&self, function: &Function, value: Value, position: Position) -> bool {
        let Some(def) = function.as_inst(value) else { return true };
        let (home, block) = (function.block_of(def), function.block_at(position));
        if is_invoke(function, def) {
            return self.edge_dominates(function, Edge::new(home, 0), block);
        }
        if home != block {
            return self.dominates(home, block);
        }
        let is_earlier = match position {
            Position::Before(inst) => function.precedes(def, inst),
            Position::After(inst) => !function.precedes(inst, def),
            Position::Start(_) => false,
            Position::End(_) => true,
        };
        is_earlier || !self.is_reachable(block)
    }
}

/// The result of an `invoke` exists only along its normal edge.
#[inline]
fn is_invoke(function: &Function, inst: Inst) -> bool {
    matches!(function.op(inst), Op::Invoke(_))
}
