//! Triangular nests: the inner iterations that a block of outer ones have in common run ahead.
//!
//! ```text
//!   for j {                              for j {
//!       s = a[j]                             if j % 8 == 0 { c = j - 1;  t[0..8] = the sums up to c, in vectors }
//!       for k in 0..j { s -= f(k, j) }   =>  s = t[j % 8]
//!       a[j] = s                             for k in c..j { s -= f(k, j) }
//!   }                                        a[j] = s
//!                                        }
//! ```
//!
//! The original loop stays, and does all its stores in their order. So `f(k, j)` may read the `a[k]`
//! of an earlier iteration, as in a triangular solve: those of the same block lie beyond `c`.
//!
//! - What runs ahead only loads and computes, and only what each iteration would, behind its guards.
//! - No store that it overtakes may write what it loads, and no load may miss a store that is skipped.
//! - Each iteration still runs its inner loop at least once, which leaves the last value in any one
//!   address that the loop keeps storing to.

use gyre_alias::Aliases;
use gyre_dependence::{Access, Assumptions, Direction};
use gyre_edit::Editor;
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Block, Edge, Inst, Value};
use gyre_loop_vectorize::machine::Machine;
use gyre_loopinfo::{CanonicalLoop, Loop};
use gyre_scev::{Affine, Expr, Node, Scev};

use crate::blueprint::{Blueprint, strides_of};
use crate::cost::CostModel;
use crate::demand::Demand;
use crate::emit::run_ahead;
use crate::lane_types::{check_types, is_element};
use crate::legality::Accumulator;
use crate::marks::{keep_order, keep_rolled, new_loops};
use crate::model::{Counter, Dimension, Model};
use crate::refusal::Refusal;
use crate::schedule::Schedule;
use crate::setup::Setup;

/// A wider block leaves each iteration too much to finish alone.
const MOST_VECTORS: u32 = 4;
/// How much the inner count may change from one outer iteration to the next.
const STEEPEST: u64 = 4;
const MOST_PAIRS: usize = 64;

/// An inner loop of one block, whose count is affine in the loop around it.
pub(crate) struct Triangle {
    pub(crate) inner: CanonicalLoop,
    /// From the outer header to the inner preheader: each block's instructions, and its edge onward.
    pub(crate) approach: Vec<(Vec<Inst>, Edge)>,
    /// The number of the last inner iteration, by the outer iteration. It is unsigned.
    pub(crate) last: Affine,
    pub(crate) is_growing: bool,
    pub(crate) counters: Vec<Counter>,
    pub(crate) totals: Vec<Total>,
}

/// What the inner loop carries from one iteration to the next, beside its counters.
#[derive(Clone, Copy)]
pub(crate) struct Total {
    /// A phi, or a load of one address.
    pub(crate) current: Inst,
    pub(crate) next: Value,
    /// The store of the next value, if it is in memory.
    pub(crate) store: Option<Inst>,
}

pub(crate) struct HeadStart {
    pub(crate) blueprint: Blueprint,
    triangle: Triangle,
    setup: Setup,
}

impl HeadStart {
    /// The plan, with the time that it saves. `pays` judges the old time and the new.
    pub(crate) fn of(
        scev: &mut Scev,
        machine: Machine,
        model: &Model,
        outer: Dimension,
        pays: impl Fn(f32, f32) -> bool,
    ) -> Result<(Self, f32), Refusal> {
        let triangle = Triangle::of(scev, model, &outer).ok_or(Refusal::Divergent)?;
        let (function, dimensions) = (scev.function, vec![outer]);
        let guards = triangle.approach.iter().map(|it| function.terminator(it.1.from));
        let roots = guards.flat_map(|it| function.operands(it).first().copied());
        let roots =
            roots.chain(triangle.totals.iter().flat_map(|it| [it.current.value(), it.next]));
        let demand = Demand::for_each(function, model, &dimensions, roots);
        let costs = CostModel::new(scev, machine, model);
        let original = costs.original();
        let best = costs.best_block(&dimensions, 0, &demand, MOST_VECTORS);
        let (block, time) = best.filter(|it| pays(original, it.1)).ok_or(Refusal::NoGain)?;
        let schedule = Schedule::HeadStart(block);
        check_types(function, model, &dimensions, &demand, schedule)?;
        if let Some(inst) = demand.unrepeatable_outside(model, scev.view(triangle.inner.id)) {
            return Err(Refusal::Unrepeatable(inst));
        }
        let assumptions = triangle.check_order(scev, model, &demand)?;
        if !scev.is_finite(model.root()) {
            return Err(Refusal::Endless);
        }
        let strides = strides_of(scev, model, &dimensions);
        let exprs = strides.iter().filter_map(|it| it.1[0].expr());
        let exprs = exprs.chain(triangle.exprs()).collect();
        let setup = Setup::plan(scev, &[(&dimensions[0], block.columns())], assumptions, exprs)?;
        let blueprint = Blueprint {
            schedule,
            dimensions,
            demand,
            strides: strides.into_iter().collect(),
            accumulators: triangle.totals.iter().filter_map(Total::accumulator).collect(),
            tile: None,
            packing: None,
            declares_scopes: model.nest.declares_scopes,
        };
        Ok((Self { blueprint, triangle, setup }, original - time))
    }

    pub(crate) fn apply(&self, editor: &mut Editor) {
        let (root, first_new) = (self.blueprint.dimensions[0].id(), editor.loops().capacity());
        let (test, invariants) = self.setup.emit(editor);
        run_ahead(editor, &self.blueprint, &self.triangle, &invariants, test);
        for id in new_loops(editor, first_new) {
            if editor.loops().exists(id) && editor.view(id).is_innermost() {
                editor.mark_slow_path(id);
            }
        }
        keep_order(editor, root);
        keep_rolled(editor, self.triangle.inner.id);
    }
}

impl Triangle {
    fn of(scev: &mut Scev, model: &Model, outer: &Dimension) -> Option<Self> {
        let (function, &[root, id]) = (scev.function, &model.loops[..]) else { return None };
        let inner = scev.view(id).canonical().filter(|it| it.header == it.latch)?;
        let mut count = scev.counts(id).total.exact()?;
        if let Node::Extend(Unsigned, narrow) = *scev.node(count) {
            count = narrow;
        }
        let last =
            scev.as_affine(count, root).filter(|_| (16..=64).contains(&scev.width(count)))?;
        let slope = scev.as_constant(last.step)?.to_i64()?;
        let (mut counters, mut totals) = (Vec::new(), Vec::new());
        for phi in function.phis(inner.header) {
            match Counter::of(scev, root, inner, phi) {
                Some(counter) => counters.push(counter),
                None => {
                    let next = function.phi_input(phi, inner.back_edge);
                    totals.push(Total { current: phi, next, store: None });
                }
            }
        }
        totals.extend(Total::in_memory(scev, model, id));
        // The lanes of a vector are stored as the elements of an array.
        let fits = |it: &Total| {
            outer.varies(it.current.value()) && is_element(function, function.ty(it.next))
        };
        let approach = approach(scev, model, outer.canonical.header, inner.entering)?;
        (slope.unsigned_abs() <= STEEPEST && !totals.is_empty() && totals.iter().all(fits))
            .then_some(Self { inner, approach, last, is_growing: slope > 0, counters, totals })
    }

    fn exprs(&self) -> impl Iterator<Item = Expr> {
        self.counters.iter().map(|it| it.step).chain([self.last.start, self.last.step])
    }

    /// What must hold for the loads in `demand` to run ahead.
    fn check_order(
        &self,
        scev: &mut Scev,
        model: &Model,
        demand: &Demand,
    ) -> Result<Assumptions, Refusal> {
        let (mut assumptions, mut aliases) = (Assumptions::default(), Aliases::default());
        let (view, id) = (scev.view(self.inner.id), self.inner.id);
        let numbered = || model.nest.accesses.iter().enumerate();
        let runs_ahead = |it: &(usize, &Access)| demand.contains(it.1.inst);
        for (_, load) in numbered().filter(runs_ahead) {
            load.address.as_ref().ok_or(Refusal::Irregular(load.inst))?;
            assumptions.merge(&load.assumptions);
        }
        let mut pairs = 0;
        for (store_place, store) in numbered().filter(|it| it.1.is_write) {
            if store.innermost == id && !view.is_invariant(store.pointer) {
                return Err(Refusal::Divergent);
            }
            for (load_place, load) in numbered().filter(runs_ahead) {
                pairs += 1;
                if pairs > MOST_PAIRS {
                    return Err(Refusal::UnknownDependence(store.inst));
                }
                let mut exclude = |direction, early| {
                    let dependence = (model.nest)
                        .early_dependence(scev, &mut aliases, [store, load], early)
                        .ok_or(Refusal::UnknownDependence(store.inst))?;
                    assumptions.merge(&dependence.assumptions);
                    match dependence.vectors.iter().any(|it| it[0].direction == direction) {
                        true => Err(Refusal::Dependence(store.inst)),
                        false => Ok(()),
                    }
                };
                let is_inner = load.innermost == id;
                let early = (is_inner && self.is_growing).then_some(id);
                exclude(Direction::Less, early)?;
                let total = self.totals.iter().find(|it| it.store == Some(store.inst));
                if is_inner && store.innermost == id && total.is_none() {
                    // Nothing makes up for the skipped stores, so even the last load would miss them.
                    exclude(Direction::Equal, None)?;
                } else if store_place < load_place
                    || is_inner && total.is_some_and(|it| it.current != load.inst)
                {
                    exclude(Direction::Equal, early)?;
                }
            }
        }
        // A load that stays behind in the inner loop might miss a store that is skipped.
        let inner = || model.nest.accesses.iter().filter(|it| it.innermost == id);
        let stays_behind = |it: &Access| !it.is_write && !demand.contains(it.inst);
        match inner().find(|it| it.is_write).filter(|_| inner().any(stays_behind)) {
            Some(store) => Err(Refusal::Dependence(store.inst)),
            None => Ok(assumptions),
        }
    }
}

impl Total {
    /// The addresses that loop `id` loads once, and then stores to once.
    fn in_memory(scev: &Scev, model: &Model, id: Loop) -> Vec<Self> {
        let (function, view) = (scev.function, scev.view(id));
        let fixed = || {
            let accesses = model.nest.accesses.iter();
            accesses.filter(|it| it.innermost == id && view.is_invariant(it.pointer))
        };
        let total = |store: &Access| {
            let mut same = fixed().filter(|it| it.pointer == store.pointer);
            let load = same.next().filter(|it| !it.is_write && it.ty == store.ty)?;
            let next = function.operands(store.inst)[0];
            (same.count() == 1).then_some(Self {
                current: load.inst,
                next,
                store: Some(store.inst),
            })
        };
        fixed().filter(|it| it.is_write).filter_map(total).collect()
    }

    fn accumulator(&self) -> Option<Accumulator> {
        self.store.map(|store| Accumulator { load: Some(self.current), store })
    }
}

/// The blocks from `header` to the edge `last`, if nothing joins them on the way.
fn approach(
    scev: &Scev,
    model: &Model,
    header: Block,
    last: Edge,
) -> Option<Vec<(Vec<Inst>, Edge)>> {
    let (function, mut edges) = (scev.function, vec![last]);
    while edges[0].from != header {
        let &[edge] = function.edges_into(edges[0].from) else { return None };
        if function.phis(edges[0].from).next().is_some() {
            return None;
        }
        edges.insert(0, edge);
    }
    let plain = |block| {
        let is_plain = |&it: &Inst| !function.is_phi(it) && !function.op(it).is_terminator();
        model
            .insts
            .iter()
            .copied()
            .filter(|&it| function.block_of(it) == block)
            .filter(is_plain)
            .collect()
    };
    Some(edges.into_iter().map(|edge| (plain(edge.from), edge)).collect())
}
