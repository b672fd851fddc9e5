//! What holds whenever a loop repeats.

use std::rc::Rc;

use gyre_conditions::{Collector, Conditions, Fact};
use gyre_ir::{Block, Edge, Inst};
use gyre_loopinfo::Loop;

use crate::Scev;

/// The conditions on the way from a loop's header round to it again.
#[derive(Default)]
pub(crate) struct BackEdge {
    pub(crate) conditions: Conditions,
    /// The test of a flag that the previous iteration sets, as in `while (!done)`, and what more
    /// holds on the back edge if the next iteration is going to pass that test.
    pub(crate) flag: Option<(Fact, Conditions)>,
}

impl<'a> Scev<'a> {
    pub(crate) fn collector(&self) -> Collector<'a> {
        Collector::new(self.function, self.dominators, self.loops)
    }

    pub(crate) fn back_edge(&mut self, id: Loop) -> Rc<BackEdge> {
        self.remember(|cache| &mut cache.back_edges, id, |scev| Rc::new(scev.find_back_edge(id)))
            .unwrap_or_default()
    }

    /// The phi of the loop's header that `test` compares with a constant, if it is such a test.
    pub(crate) fn tested_phi(&self, test: &Fact, id: Loop) -> Option<Inst> {
        let (function, &Fact::CompareConstant(_, value, _)) = (self.function, test) else {
            return None;
        };
        function
            .as_inst(value)
            .filter(|&it| function.is_phi(it) && function.block_of(it) == self.loops.header(id))
    }

    /// The last block that every iteration passes on its way to a back edge.
    pub(crate) fn common_latch(&self, id: Loop) -> Block {
        let latches = self.view(id).back_edges().map(|edge| edge.from);
        latches
            .reduce(|a, b| self.dominators.common_dominator(a, b))
            .expect("a loop has a back edge")
    }

    pub(crate) fn find_back_edge(&self, id: Loop) -> BackEdge {
        let (view, mut collector) = (self.view(id), self.collector());
        collector.path(view.header(), self.common_latch(id));
        let mut edges = view.back_edges();
        let Some(edge) = edges.next().filter(|_| edges.next().is_none()) else {
            return BackEdge { conditions: collector.finish(), flag: None };
        };
        collector.edge(edge);
        let conditions = collector.finish();
        let flag = conditions.facts.iter().find_map(|test| {
            Some((test.clone(), self.flag_conditions(test, id, edge, &conditions)?))
        });
        BackEdge { conditions, flag }
    }

    /// If `test` is of a flag that starts out passing it: what holds on `back_edge` when the flag's
    /// next value passes too, provided that this is more than `conditions`.
    fn flag_conditions(
        &self,
        test: &Fact,
        id: Loop,
        back_edge: Edge,
        conditions: &Conditions,
    ) -> Option<Conditions> {
        let Fact::CompareConstant(predicate, _, constant) = test else { return None };
        let (function, phi) = (self.function, self.tested_phi(test, id)?);
        let passes = |edge| {
            function
                .as_int(function.phi_input(phi, edge))
                .is_some_and(|it| predicate.holds(it, constant))
        };
        if !self.view(id).entering_edges().all(passes) {
            return None;
        }
        let mut collector = self.collector().after(conditions.clone());
        collector.begin_group();
        collector.compare(*predicate, function.phi_input(phi, back_edge), constant.clone());
        Some(collector.finish()).filter(|next| next.outcome_count() > conditions.outcome_count())
    }
}
