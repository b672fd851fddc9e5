//! Which operands of a tiled register block are worth a contiguous copy.
//!
//! ```text
//!   for each tile of j {
//!       for k { copy[k][..] = b[k][tile] }
//!       for i, for j in the tile, for k { ... copy[k][j - start of the tile] ... }
//!   }
//! ```
//!
//! A narrow strip of a large matrix has a page for each row, and if the rows are a power of two apart
//! they all compete for a few sets of each cache. The copy has neither fault.
//!
//! Only a load that nothing in the nest writes to is packed, and only if it runs on every iteration,
//! so the copy reads the bytes that the nest would.

use std::fmt;

use gyre_dependence::Access;
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Align, Block, Edge, Inst, Int, Value};
use gyre_loop_vectorize::machine::Machine;
use gyre_scev::{Expr, Scev};

use crate::legality::Legality;
use crate::model::{Dimension, Model};
use crate::schedule;

/// A copy pays once it is read for this many blocks of the outer loop.
const FEWEST_READINGS: u64 = 8;

/// The operands to pack, and the run-time sizes for which that is done.
pub(crate) struct Packing {
    pub(crate) operands: Vec<Operand>,
    /// How many iterations of the tiled loop make a register block.
    pub(crate) width: u64,
    /// The most that the copies take of the stack.
    pub(crate) most_bytes: u64,
    /// Rows that lie within fewer bytes than this stay in the caches as they are.
    pub(crate) least_extent: u64,
    /// How often the outer loop must run.
    pub(crate) fewest_trips: u64,
}

/// A load of adjacent elements in the tiled loop, and of a new row in each iteration of its own loop.
pub(crate) struct Operand {
    pub(crate) load: Inst,
    /// The header and the back edge of its loop.
    pub(crate) header: Block,
    pub(crate) back_edge: Edge,
    /// Its first address is `offset` bytes from `base`.
    pub(crate) base: Value,
    pub(crate) offset: Expr,
    pub(crate) size: u64,
    /// The alignment of its elements, both where they are and in a copy, whose rows have no padding.
    pub(crate) align: Align,
    pub(crate) row_stride: Expr,
    /// The number of its last row, in 64 bits.
    pub(crate) last_row: Expr,
}

impl Packing {
    /// Plans for a block that is tiled. `None` if no size that the nest can have is worth it.
    pub(crate) fn of(
        scev: &mut Scev,
        machine: &Machine,
        model: &Model,
        dimensions: &[Dimension; 2],
        legality: &Legality,
        (block, most_bytes): (schedule::Block, u32),
    ) -> Option<Self> {
        let [outer_width, width] = block.widths().map(u64::from);
        let mut packing = Self {
            operands: Vec::new(),
            width,
            most_bytes: most_bytes.into(),
            least_extent: machine.target.caches.second.into(),
            fewest_trips: FEWEST_READINGS * outer_width,
        };
        let loads = model.nest.accesses.iter().filter(|it| !it.is_write);
        for access in loads.filter(|it| legality.is_independent(it.inst)) {
            let operand = Operand::of(scev, dimensions, access);
            packing.operands.extend(operand.filter(|it| packing.may_pay(scev, it)));
        }
        let is_repeated =
            number(scev, dimensions[0].last).is_none_or(|last| last >= packing.fewest_trips - 1);
        (is_repeated && !packing.operands.is_empty()).then_some(packing)
    }

    fn may_pay(&self, scev: &Scev, operand: &Operand) -> bool {
        let rows = number(scev, operand.last_row).map(|it| it.saturating_add(1));
        let extent = rows.zip(number(scev, operand.row_stride)).map(|it| it.0.saturating_mul(it.1));
        rows.unwrap_or(1).saturating_mul(self.width * operand.size) <= self.most_bytes
            && extent.is_none_or(|it| it >= self.least_extent)
    }

    /// The invariants that the copies need.
    pub(crate) fn exprs(&self) -> impl Iterator<Item = Expr> {
        self.operands.iter().flat_map(|it| [it.offset, it.row_stride, it.last_row])
    }
}

impl fmt::Display for Packing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, bytes) = (self.operands.len(), self.most_bytes);
        write!(
            f,
            "operands that are packed at large sizes, in up to {bytes} bytes of stack: {count}"
        )
    }
}

impl AsRef<str> for Packing {
    fn as_ref(&self) -> &str {
        "Packed"
    }
}

impl Operand {
    fn of(scev: &mut Scev, [outer, inner]: &[Dimension; 2], access: &Access) -> Option<Self> {
        let (function, address, id) = (scev.function, access.address.as_ref()?, access.innermost);
        let (own, row_stride) = (scev.view(id).canonical()?, address.stride(id)?);
        let is_adjacent =
            address.constant_stride(scev, inner.id()) == i64::try_from(access.size).ok();
        let block = function.block_of(access.inst);
        let always_runs = [own.latch, inner.canonical.latch, outer.canonical.latch]
            .into_iter()
            .all(|latch| scev.dominators.dominates(block, latch));
        let stack_space = function.module().data_layout().map(|it| it.alloca_space());
        let is_candidate = address.strides.len() == 2
            && scev.loops.parent(id) == Some(inner.id())
            && !outer.varies(access.pointer)
            && function.ty(access.pointer).address_space() == stack_space
            && scev.width(row_stride) == 64;
        if !(is_candidate && is_adjacent && always_runs) {
            return None;
        }
        let last = scev.counts(id).total.exact();
        let last = last.filter(|&it| scev.is_invariant(it, outer.id()) && scev.width(it) <= 64)?;
        let base = scev.pointer_base(access.pointer, outer.id())?;
        let origin = scev.expr_in(base, outer.canonical.header)?;
        Some(Self {
            load: access.inst,
            header: own.header,
            back_edge: own.back_edge,
            base,
            offset: scev.sub(address.start, origin),
            size: access.size,
            align: function.alignment(access.inst)?.at(access.size),
            row_stride,
            last_row: scev.resize(last, 64, Unsigned),
        })
    }
}

fn number(scev: &Scev, expr: Expr) -> Option<u64> {
    scev.as_constant(expr).and_then(Int::to_u64)
}
