//! A schedule that has been found legal, with all that its emission needs from the analyses.

use gyre_dependence::{Access, Assumptions};
use gyre_edit::{Edit, Editor, Expander, Part, Recipe, RuntimeTest};
use gyre_ir::IntPredicate::{Uge, Ult};
use gyre_ir::Signedness::Unsigned;
use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{Function, Inst, Int, Op, Position, Type, Value};
use gyre_loop_copy::Properties;
use gyre_loop_vectorize::lanewise::{Machine, classify, is_scalar_argument};
use gyre_loopinfo::Loop;
use gyre_scev::{Division, Expr, MinMax, Scev};

use crate::demand::Demand;
use crate::emit::Emitter;
use crate::legality::{Accumulator, Legality};
use crate::model::{Dimension, Model};
use crate::pack::Packing;
use crate::refusal::Refusal;
use crate::schedule::{Block, Schedule};

/// The property of a loop that is not to be reordered, or not again.
pub(crate) const KEEPS_ORDER: &str = "llvm.loop.unroll_and_jam.disable";
const BUDGET: u32 = 600;
/// An inner loop shorter than this costs more to start than interchange gains.
const SHORTEST_STRIP: u32 = 8;

/// Invariants that new loops need, and the test under which those loops run.
pub(crate) struct Setup {
    test: RuntimeTest,
    recipe: Recipe,
    exprs: Vec<Expr>,
    parts: Vec<Part>,
}

impl Setup {
    /// Plans for the preheader of the first of `dimensions`, each of which runs at least so often.
    pub(crate) fn plan(
        scev: &mut Scev,
        dimensions: &[(&Dimension, u32)],
        mut assumptions: Assumptions,
        mut exprs: Vec<Expr>,
    ) -> Result<Self, Refusal> {
        for &(dimension, least) in dimensions {
            exprs.extend(dimension.counters.iter().map(|it| it.step).chain([dimension.last]));
            let [least, most] =
                [u64::from(least) - 1, 1 << 62].map(|it| scev.constant(Int::new(64, it)));
            assumptions.require(scev, Ult, dimension.last, most).ok_or(Refusal::Uncounted)?;
            if !scev.is_zero(least) {
                assumptions.require(scev, Uge, dimension.last, least).ok_or(Refusal::NoGain)?;
            }
        }
        let first = dimensions[0].0.canonical;
        let test = RuntimeTest::plan(scev, first.id, assumptions.as_slice(), BUDGET)?;
        let end = Position::Before(scev.function.terminator(first.preheader));
        let mut expander = Expander::new(scev, end, BUDGET);
        let parts = exprs.iter().map(|&it| expander.integer(it)).collect::<Result<_, _>>()?;
        Ok(Self { test, recipe: expander.finish(), exprs, parts })
    }

    /// Inserts it. Returns the outcome of the test, and the value of each expression.
    pub(crate) fn emit(&self, editor: &mut Editor) -> (Value, Map<Expr, Value>) {
        let values = editor.expand_all(&self.recipe, &self.parts);
        (self.test.emit(editor), self.exprs.iter().copied().zip(values).collect())
    }
}

/// How far an access moves on each iteration of a dimension.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stride {
    None,
    /// To the element after.
    Next(Expr),
    Other(Expr),
}

/// What the emitter works from.
pub(crate) struct Blueprint {
    pub(crate) schedule: Schedule,
    /// The outer comes first.
    pub(crate) dimensions: Vec<Dimension>,
    pub(crate) demand: Demand,
    /// For each access, its stride in each dimension.
    pub(crate) strides: Map<Inst, [Stride; 2]>,
    pub(crate) accumulators: Vec<Accumulator>,
    /// How many iterations of the second dimension run for all of the first before any others do.
    pub(crate) tile: Option<Expr>,
    pub(crate) packing: Option<Packing>,
    pub(crate) declares_scopes: bool,
}

pub(crate) struct Plan {
    pub(crate) blueprint: Blueprint,
    setup: Setup,
    loops: Vec<Loop>,
}

impl Plan {
    /// Checks a schedule for dimensions that have passed [`Dimension::check_lockstep`].
    pub(crate) fn of(
        scev: &mut Scev,
        machine: &Machine,
        model: &Model,
        dimensions: Vec<Dimension>,
        schedule: Schedule,
        max_pack: u32,
    ) -> Result<Self, Refusal> {
        let demand = Demand::of(scev.function, model, &dimensions);
        check_types(scev.function, model, &dimensions, &demand, schedule)?;
        let legality = Legality::of(scev, model, &demand, schedule, dimensions.len())?;
        let (mut accumulators, mut tile, mut least) = (Vec::new(), None, [1; 2]);
        let mut packing = None;
        match schedule {
            Schedule::Interchanged => least[0] = SHORTEST_STRIP,
            Schedule::Jammed(_) | Schedule::HeadStart(_) => {}
            Schedule::Blocked(block) => {
                least[block.along] = block.columns();
                accumulators = legality.accumulators(scev, model, &demand);
                tile = tile_size(scev, machine, model, &dimensions, &demand, &legality, block);
                packing = tile.and(dimensions.as_array()).and_then(|both| {
                    Packing::of(scev, machine, model, both, &legality, (block, max_pack))
                });
            }
        }
        let strides = strides_of(scev, model, &dimensions);
        let exprs = strides.iter().flat_map(|it| it.1).filter_map(Stride::expr).chain(tile);
        let exprs = exprs.chain(packing.iter().flat_map(Packing::exprs)).collect();
        let counted: Vec<_> = dimensions.iter().zip(least).collect();
        let setup = Setup::plan(scev, &counted, legality.assumptions, exprs)?;
        let (strides, declares_scopes) = (strides.into_iter().collect(), model.declares_scopes);
        let blueprint = Blueprint {
            schedule,
            dimensions,
            demand,
            strides,
            accumulators,
            tile,
            packing,
            declares_scopes,
        };
        Ok(Self { blueprint, setup, loops: model.loops.clone() })
    }

    pub(crate) fn apply(&self, editor: &mut Editor) {
        let (blueprint, first_new) = (&self.blueprint, editor.loops().capacity());
        let (test, invariants) = self.setup.emit(editor);
        editor.bypass_loops(self.loops[0], blueprint.dimensions[0].exit, test, |reshape, start| {
            Emitter::new(reshape, blueprint, &invariants, start).nest()
        });
        for id in self.loops.iter().copied().chain(new_loops(editor, first_new)) {
            if !editor.loops().exists(id) {
                continue;
            } else if matches!(blueprint.schedule, Schedule::Blocked(_))
                && !self.loops.contains(&id)
            {
                editor.mark_slow_path(id);
            } else if !editor.view(id).is_innermost() {
                keep_order(editor, id);
            } else if matches!(blueprint.schedule, Schedule::Blocked(_)) {
                keep_rolled(editor, id);
            }
        }
    }
}

/// Each access, with its stride in each dimension.
pub(crate) fn strides_of(
    scev: &Scev,
    model: &Model,
    dimensions: &[Dimension],
) -> Vec<(Inst, [Stride; 2])> {
    let stride = |access: &Access, dimension: Option<&Dimension>| {
        let stride = dimension
            .zip(access.address.as_ref())
            .and_then(|(it, address)| address.stride(it.id()));
        stride.map_or(Stride::None, |it| match scev.as_constant(it).and_then(Int::to_u64) {
            Some(bytes) if bytes == access.size => Stride::Next(it),
            _ => Stride::Other(it),
        })
    };
    let of_access =
        |access: &Access| (access.inst, [0, 1].map(|it| stride(access, dimensions.get(it))));
    model.nest.accesses.iter().map(of_access).collect()
}

/// Marks a loop as one that has been reordered.
pub(crate) fn keep_order(editor: &mut Editor, id: Loop) {
    let properties =
        Properties::of(editor.view(id)).without(editor.function(), "llvm.loop.unroll_and_jam.");
    properties.with(editor, KEEPS_ORDER, None).attach(editor, id);
}

/// Marks an original loop that is left with few iterations, or with arrays that overlap.
pub(crate) fn keep_rolled(editor: &mut Editor, id: Loop) {
    let properties = Properties::of(editor.view(id));
    properties.with(editor, "llvm.loop.unroll.runtime.disable", None).attach(editor, id);
}

/// The loops that were made since the forest had this capacity.
pub(crate) fn new_loops(editor: &Editor, first: usize) -> impl Iterator<Item = Loop> + use<> {
    (first..editor.loops().capacity()).map(Loop::from_index)
}

impl Stride {
    pub(crate) fn expr(self) -> Option<Expr> {
        if let Self::Next(expr) | Self::Other(expr) = self { Some(expr) } else { None }
    }
}

fn bits(ty: Type) -> Option<u32> {
    ty.int_width().or(ty.float_kind().map(|it| it.width()))
}

/// Whether a vector of this type lies in memory as an array of it does.
pub(crate) fn is_element(ty: Type) -> bool {
    matches!(bits(ty), Some(8 | 16 | 32 | 64))
}

/// Checks that each iteration's values fit a lane of a vector, or an element of an array.
pub(crate) fn check_types(
    function: &Function,
    model: &Model,
    dimensions: &[Dimension],
    demand: &Demand,
    schedule: Schedule,
) -> Result<(), Refusal> {
    let along = match schedule {
        Schedule::Jammed(_) => return Ok(()),
        Schedule::Interchanged => None,
        Schedule::Blocked(block) | Schedule::HeadStart(block) => Some(&dimensions[block.along]),
    };
    let is_lane = |value: Value| bits(function.ty(value)).is_some_and(|it| it <= 64);
    let fits = |inst: Inst| {
        let (value, operands) = (inst.value(), function.operands(inst));
        let Some(along) = along else {
            let ty = function.ty(value);
            return ty == Type::VOID || ty.is_pointer() || is_lane(value);
        };
        !along.varies(value)
            || match function.op(inst) {
                Op::Load(_) => is_element(function.ty(value)),
                Op::Store(_) => is_element(function.ty(operands[0])),
                Op::Call(_) => function.intrinsic(inst).is_some_and(|intrinsic| {
                    let mut arguments = operands[1..].iter().enumerate();
                    classify(intrinsic).is_some()
                        && is_lane(value)
                        && arguments.all(|(index, &it)| {
                            is_lane(it)
                                && !(is_scalar_argument(intrinsic, index) && along.varies(it))
                        })
                }),
                Op::Phi
                | Op::Binary(_)
                | Op::FNeg
                | Op::Cast(_)
                | Op::ICmp(_)
                | Op::FCmp(_)
                | Op::Select
                | Op::Freeze => is_lane(value) && operands.iter().all(|&it| is_lane(it)),
                _ => false,
            }
    };
    let misfit = model.insts.iter().find(|&&it| demand.each.contains(&it.value()) && !fits(it));
    misfit.map_or(Ok(()), |&inst| Err(Refusal::NoVector(inst)))
}

/// How many iterations of the inner dimension keep what the outer one reads again in half of the second cache.
///
/// `None` if nothing is read again, or if the outer loop does work of its own that must not be repeated.
fn tile_size(
    scev: &mut Scev,
    machine: &Machine,
    model: &Model,
    dimensions: &[Dimension],
    demand: &Demand,
    legality: &Legality,
    block: Block,
) -> Option<Expr> {
    let ([outer, inner], function) = (dimensions.as_array()?, scev.function);
    let (view, mut bytes) = (scev.view(inner.id()), None);
    if demand.unrepeatable_outside(model, view).is_some() {
        return None;
    }
    for access in &model.nest.accesses {
        if !view.contains(function.block_of(access.inst)) {
            if access.is_write || !legality.is_independent(access.inst) {
                return None;
            }
        } else if inner.varies(access.pointer) && !outer.varies(access.pointer) {
            let mut own = scev.constant(Int::new(64, access.size));
            let strides = access.address.iter().flat_map(|it| &it.strides);
            for &(id, _) in strides.filter(|it| it.0 != inner.id()) {
                let last =
                    scev.counts(id).total.max().filter(|&it| scev.is_invariant(it, outer.id()))?;
                let last = scev.resize(last, 64, Unsigned);
                let trips = scev.offset(last, 1);
                own = scev.mul(own, trips);
            }
            bytes = Some(bytes.map_or(own, |it| scev.add(it, own)));
        }
    }
    let width = u64::from(block.widths()[1]);
    let [room, width, one] = [u64::from(machine.target.caches.second / 2) / width, width, 1]
        .map(|it| scev.constant(Int::new(64, it)));
    let blocks = scev.divide(Division::Quotient, room, bytes?);
    let blocks = scev.min_max(MinMax::Max(Unsigned), blocks, one);
    Some(scev.mul(blocks, width))
}
