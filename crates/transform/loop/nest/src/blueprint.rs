//! What the emitter is told of a nest, since it cannot ask the analyses.

use gyre_dependence::Access;
use gyre_ir::hash::Map;
use gyre_ir::{Inst, Int};
use gyre_scev::{Expr, Scev};

use crate::demand::Demand;
use crate::legality::Accumulator;
use crate::model::{Dimension, Model};
use crate::pack::Packing;
use crate::schedule::Schedule;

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
    /// The loops that get new counters, outermost first.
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

impl Stride {
    pub(crate) fn expr(self) -> Option<Expr> {
        if let Self::Next(expr) | Self::Other(expr) = self { Some(expr) } else { None }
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
