//! Which instructions are needed once for all iterations in lockstep, and which for each.
//!
//! The first iteration's copy of the loop steers the others and gives them their addresses, which
//! lie at fixed distances from its own. So only the data on its way to a store is computed for each.

use gyre_fold::is_deterministic;
use gyre_ir::hash::Set;
use gyre_ir::{Function, Inst, Op, Value};
use gyre_loopinfo::LoopView;

use crate::model::{Dimension, Model};

#[derive(Clone, Default)]
pub(crate) struct Demand {
    /// What is computed as on the first of the iterations.
    pub(crate) first: Set<Value>,
    /// What is computed for each of them.
    pub(crate) each: Set<Value>,
}

#[derive(Clone, Copy, PartialEq)]
enum Need {
    First,
    Each,
}

impl Demand {
    /// The demand when the iterations of `dimensions` run in lockstep.
    pub(crate) fn of(function: &Function, model: &Model, dimensions: &[Dimension]) -> Self {
        let is_replaced =
            |inst| dimensions.iter().any(|it| function.terminator(it.canonical.latch) == inst);
        let mut pending: Vec<(Value, Need)> = Vec::new();
        for &inst in &model.insts {
            match function.op(inst) {
                Op::Store(_) => pending.push((inst.value(), Need::Each)),
                Op::Branch if !is_replaced(inst) => {
                    pending.push((function.operands(inst)[0], Need::First))
                }
                _ => {}
            }
        }
        Self::spread(function, model, dimensions, pending)
    }

    /// The demand when only `values` are wanted, for each of the iterations.
    pub(crate) fn for_each(
        function: &Function,
        model: &Model,
        dimensions: &[Dimension],
        values: impl Iterator<Item = Value>,
    ) -> Self {
        Self::spread(function, model, dimensions, values.map(|it| (it, Need::Each)).collect())
    }

    /// All that `pending` is computed from.
    fn spread(
        function: &Function,
        model: &Model,
        dimensions: &[Dimension],
        mut pending: Vec<(Value, Need)>,
    ) -> Self {
        let own: Set<Inst> = model.insts.iter().copied().collect();
        let mut demand = Self::default();
        while let Some((value, need)) = pending.pop() {
            let Some(inst) = function.as_inst(value).filter(|it| own.contains(it)) else {
                continue;
            };
            let need =
                if dimensions.iter().any(|it| it.varies(value)) { need } else { Need::First };
            let set = if need == Need::Each { &mut demand.each } else { &mut demand.first };
            if !set.insert(value) {
                continue;
            }
            let counter = dimensions.iter().flat_map(|it| &it.counters).find(|it| it.phi == inst);
            match (function.op(inst), function.operands(inst), counter) {
                (.., Some(counter)) => pending.push((counter.start, need)),
                (Op::Load(_), &[pointer], _) => pending.push((pointer, Need::First)),
                (Op::Store(_), &[stored, pointer], _) => {
                    pending.extend([(stored, need), (pointer, Need::First)])
                }
                (_, operands, _) => pending.extend(operands.iter().map(|&it| (it, need))),
            }
        }
        demand
    }

    pub(crate) fn contains(&self, inst: Inst) -> bool {
        self.first.contains(&inst.value()) || self.each.contains(&inst.value())
    }

    /// An instruction that is needed outside loop `inner`, and whose results could disagree if it ran twice.
    pub(crate) fn unrepeatable_outside(&self, model: &Model, inner: LoopView) -> Option<Inst> {
        model.insts.iter().copied().find(|&it| {
            !is_deterministic(inner.function, it)
                && self.contains(it)
                && inner.is_invariant(it.value())
        })
    }

    /// The demand of a plain copy.
    pub(crate) fn everything(insts: impl Iterator<Item = Inst>) -> Self {
        Self { first: insts.map(Inst::value).collect(), each: Set::default() }
    }
}
