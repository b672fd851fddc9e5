//! The size of the tiles of a register block.

use gyre_ir::Int;
use gyre_ir::Signedness::Unsigned;
use gyre_loop_vectorize::machine::Machine;
use gyre_scev::{Division, Expr, MinMax, Scev};

use crate::demand::Demand;
use crate::legality::Legality;
use crate::model::{Dimension, Model};
use crate::schedule::Block;

/// How many iterations of the inner dimension keep what the outer one reads again in half of the second cache.
///
/// `None` if nothing is read again, or if the outer loop does work of its own that must not be repeated.
pub(crate) fn tile_size(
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
