//! Whether running iterations in lockstep keeps every dependence in its order.
//!
//! Take two accesses of one byte, of which the *source* runs first. If they belong to different
//! iterations that now run together, then what orders them is the loops further in, and last their
//! places in the body. With `(j, k)` as the distances in the outer loop and the inner one:
//!
//! | distance | in lockstep |
//! |---|---|
//! | `(0, any)` | one iteration, whose order is kept |
//! | `(+, +)` | the source has the earlier `k` |
//! | `(+, 0)` | the source must come first in the body |
//! | `(+, -)` | the source would come last |

use gyre_alias::Aliases;
use gyre_dependence::{Access, Assumptions, Direction, Distance};
use gyre_ir::{Inst, Op};
use gyre_scev::Scev;

use crate::demand::Demand;
use crate::model::Model;
use crate::refusal::Refusal;
use crate::schedule::Schedule;

const MOST_PAIRS: usize = 256;

/// What the dependences of a nest allow.
pub(crate) struct Legality {
    pub(crate) assumptions: Assumptions,
    /// The pairs of different accesses that may touch the same byte.
    related: Vec<[Inst; 2]>,
}

/// A load, if there is one, and a later store, which alone touch one address throughout a loop of one block.
#[derive(Clone, Copy)]
pub(crate) struct Accumulator {
    pub(crate) load: Option<Inst>,
    pub(crate) store: Inst,
}

impl Legality {
    /// Checks the schedule for the outermost `depth` loops of the nest.
    pub(crate) fn of(
        scev: &mut Scev,
        model: &Model,
        demand: &Demand,
        schedule: Schedule,
        depth: usize,
    ) -> Result<Self, Refusal> {
        let (function, accesses, mut aliases) =
            (scev.function, &model.nest.accesses, Aliases::default());
        let (mut assumptions, mut related, mut pairs) = (Assumptions::default(), Vec::new(), 0);
        for (index, first) in accesses.iter().enumerate() {
            assumptions.merge(&first.assumptions);
            for second in accesses[index..].iter().filter(|it| first.is_write || it.is_write) {
                let store = if first.is_write { first.inst } else { second.inst };
                pairs += 1;
                let dependence = (pairs <= MOST_PAIRS)
                    .then(|| model.nest.dependence(scev, &mut aliases, first, second));
                let dependence = dependence.flatten().ok_or(Refusal::UnknownDependence(store))?;
                let is_block_whole = schedule.keeps_blocks_whole()
                    && function.block_of(first.inst) == function.block_of(second.inst);
                let pair = Pair { first, second, demand, is_block_whole };
                if !dependence.vectors.iter().all(|it| pair.keeps_order(it, depth)) {
                    return Err(Refusal::Dependence(store));
                }
                assumptions.merge(&dependence.assumptions);
                if !dependence.vectors.is_empty() && first.inst != second.inst {
                    related.push([first.inst, second.inst]);
                }
            }
        }
        Ok(Self { assumptions, related })
    }

    pub(crate) fn is_independent(&self, access: Inst) -> bool {
        !self.related.iter().any(|pair| pair.contains(&access))
    }

    /// The addresses that can stay in registers while an innermost loop runs.
    pub(crate) fn accumulators(
        &self,
        scev: &Scev,
        model: &Model,
        demand: &Demand,
    ) -> Vec<Accumulator> {
        let function = scev.function;
        let accumulator = |store: &Access| {
            let (view, block) = (scev.view(store.innermost), function.block_of(store.inst));
            if view.header() != block
                || view.latch() != Some(block)
                || !view.is_invariant(store.pointer)
            {
                return None;
            }
            let with_store =
                self.related.iter().filter(|pair| pair.contains(&store.inst)).flatten();
            let mut others =
                with_store.filter(|&&it| it != store.inst && function.block_of(it) == block);
            let load = others.next().copied();
            let is_own =
                |load: Inst| {
                    matches!(function.op(load), Op::Load(_))
                        && (function.operands(load)[0], function.ty(load.value()))
                            == (store.pointer, store.ty)
                        && function.precedes(load, store.inst)
                        && !demand.first.contains(&load.value())
                        && self.related.iter().filter(|pair| pair.contains(&load)).flatten().all(
                            |&it| it == load || it == store.inst || function.block_of(it) != block,
                        )
                };
            (others.next().is_none() && load.is_none_or(is_own)).then(|| Accumulator {
                load: load.filter(|it| demand.each.contains(&it.value())),
                store: store.inst,
            })
        };
        model.nest.accesses.iter().filter(|it| it.is_write).filter_map(accumulator).collect()
    }
}

/// Two accesses in the order of the body.
struct Pair<'a> {
    first: &'a Access,
    second: &'a Access,
    demand: &'a Demand,
    /// Whether both are in one block, which an iteration gets through before the next begins it.
    is_block_whole: bool,
}

impl Pair<'_> {
    fn keeps_order(&self, distances: &[Distance], depth: usize) -> bool {
        let leading = |part: &[Distance]| {
            part.iter().map(|it| it.direction).find(|&it| it != Direction::Equal)
        };
        let (outer, inner) = distances.split_at(depth.min(distances.len()));
        let forwards = leading(distances).unwrap_or(Direction::Less);
        if outer.iter().any(|it| it.direction != Direction::Equal && it.direction != forwards) {
            return false;
        }
        if let Some(direction) = leading(inner) {
            return direction == forwards;
        }
        let sink = if forwards == Direction::Less { self.second } else { self.first };
        if self.is_block_whole {
            // What is loaded once for all iterations is loaded at the top of the block.
            return !self.demand.first.contains(&sink.inst.value());
        }
        leading(outer).is_none()
            || forwards == Direction::Less && self.first.inst != self.second.inst
    }
}
