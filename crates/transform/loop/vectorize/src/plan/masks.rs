//! If-conversion: the lanes on which a block runs, and the selects that stand for a phi.
//!
//! Exits are taken never to happen here. The vector loop stops short of any iteration that has one.

use gyre_ir::{Block, Edge, Inst, IntPredicate, Op};

use super::Planner;
use super::graph::NodeId;

impl Planner<'_, '_, '_> {
    /// The lanes on which `block` runs.
    pub(super) fn mask(&mut self, block: Block) -> NodeId {
        self.mask_below(self.body.header, block)
    }

    /// The lanes that take `edge`.
    pub(super) fn edge_mask(&mut self, edge: Edge) -> NodeId {
        self.edge_mask_below(self.body.header, edge)
    }

    /// The mask of `block`, which is right on the lanes that pass its dominator `top`.
    fn mask_below(&mut self, top: Block, block: Block) -> NodeId {
        let own = self.body.set_of(block);
        if self.body.always_passes(top, own) {
            return self.plan.graph.bool(true);
        } else if let Some(&known) = self.masks.get(&(top, block)) {
            return known;
        }
        let above = self.scev.dominators.idom(block).expect("the header is above it");
        let mut mask = self.plan.graph.bool(false);
        if self.body.always_passes(above, own) {
            mask = self.mask_below(top, above);
        } else {
            for &edge in self.function.edges_into(block) {
                let taken = self.edge_mask_below(top, edge);
                mask = self.plan.graph.or(mask, taken);
            }
        }
        self.masks.insert((top, block), mask);
        mask
    }

    fn edge_mask_below(&mut self, top: Block, edge: Edge) -> NodeId {
        let (reached, chosen) = (self.mask_below(top, edge.from), self.edge_condition(edge));
        self.plan.graph.and(reached, chosen)
    }

    fn edge_condition(&mut self, edge: Edge) -> NodeId {
        let (function, target) = (self.function, self.function.target(edge));
        let terminator = function.terminator(edge.from);
        let stays = |block| self.body.set_of(block) != 0;
        let is_only_way = |&other: &Block| other == target || !stays(other);
        if stays(target) && function.successors(edge.from).iter().all(is_only_way) {
            return self.plan.graph.bool(true);
        }
        let operands = function.operands(terminator);
        let condition = self.node(operands[0]);
        if function.op(terminator) == Op::Branch {
            return if edge.index == 0 { condition } else { self.plan.graph.not(condition) };
        }
        let index = edge.index as usize;
        let mut matches = self.plan.graph.bool(false);
        for &case in if index == 0 { &operands[1..] } else { &operands[index..=index] } {
            let case = self.node(case);
            let is_case = self.plan.graph.compare(IntPredicate::Eq, [condition, case]);
            matches = self.plan.graph.or(matches, is_case);
        }
        if index == 0 { self.plan.graph.not(matches) } else { matches }
    }

    /// A phi that is not the header's, as selects. Its commonest input needs no mask.
    pub(super) fn blend(&mut self, phi: Inst) -> NodeId {
        let (function, inputs) = (self.function, self.function.operands(phi));
        let top =
            self.scev.dominators.idom(function.block_of(phi)).expect("the header is above it");
        let count = |value: &&_| inputs.iter().filter(|it| it == value).count();
        let usual = *inputs.iter().max_by_key(count).expect("a phi has an input");
        let mut blend = self.node(usual);
        for (edge, input) in function.phi_inputs(phi).filter(|it| it.1 != usual) {
            let (mask, input) = (self.edge_mask_below(top, edge), self.node(input));
            blend = self.plan.graph.select(mask, input, blend);
        }
        self.plan.graph.as_clamp(blend).unwrap_or(blend)
    }
}
