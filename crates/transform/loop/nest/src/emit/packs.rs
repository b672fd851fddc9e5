//! Emits the packed copies of a tile's operands.
//!
//! One kernel serves all sizes. It reads each operand through a cursor, whose start and step are
//! those of the copy if a test of the sizes says so, and else those of the original. The copies are
//! on the stack only while the nest runs, and are empty if the test fails.

use gyre_ir::{
    Access, BinaryOp, Block, CastOp, Edge, Flags, Inst, IntPredicate, Intrinsic, Op, Type, Value,
};

use super::{Emitter, Values};
use crate::pack::{Operand, Packing};

/// The alignment of a copy, so that no vector straddles two cache lines.
const ALIGNMENT: i64 = 64;

/// A packed operand, as it is in the code that is being emitted.
pub(super) struct Rows<'a> {
    operand: &'a Operand,
    /// Where its first row would be read, on the first iteration of the tiled loop.
    origin: Value,
    step: Value,
    /// Where it is read on the current iteration of its own loop.
    cursor: Option<Value>,
}

impl<'a> Emitter<'a, '_, '_> {
    /// Emits the tiles of a nest, each with its copies. `tile` is their size where nothing is packed.
    pub(super) fn packed_tiles(&mut self, packing: &'a Packing, tile: Value) {
        let (is_packed, size) = self.choose_packing(packing, tile);
        let ty = self.at.function().ty(packing.operands[0].base);
        let stack = self.at.writer().call(Intrinsic::StackSave, &[ty], Flags::empty(), ty, &[]);
        let buffers: Vec<[Value; 2]> =
            packing.operands.iter().map(|it| self.new_buffer(it, is_packed, size)).collect();
        self.tiles(size, |this, range| {
            let operands = packing.operands.iter().zip(buffers);
            this.rows = operands.map(|(it, to)| this.pack(it, is_packed, to, range)).collect();
        });
        let saved = [stack];
        self.at.writer().call(Intrinsic::StackRestore, &[ty], Flags::empty(), Type::VOID, &saved);
    }

    /// Whether the operands are packed, and the size of a tile.
    fn choose_packing(&mut self, packing: &Packing, tile: Value) -> (Value, Value) {
        let (most, width) = (self.at.index(packing.most_bytes), self.at.index(packing.width));
        let (mut bytes, mut extent) = (self.at.index(0), self.at.index(0));
        for operand in &packing.operands {
            // No more rows than this can fit, and no more may be counted without overflow.
            let last = self.invariants[&operand.last_row];
            let mut writer = self.at.writer();
            let fits = writer.compare(Op::ICmp(IntPredicate::Ult), last, most);
            let last = writer.select(fits, last, most);
            let rows = writer.binary_with(BinaryOp::Add, last, 1);
            let size = self.at.index(operand.size);
            bytes = self.at.advance(bytes, size, rows);
            extent = self.at.advance(extent, self.invariants[&operand.row_stride], rows);
        }
        let last = self.invariants[&self.blueprint.dimensions[0].last];
        let [room, least_extent, least_last] =
            [packing.most_bytes / packing.width, packing.least_extent, packing.fewest_trips - 1]
                .map(|it| self.at.index(it));
        let mut writer = self.at.writer();
        let [fits, is_spread, is_repeated] =
            [(room, bytes), (extent, least_extent), (last, least_last)]
                .map(|(left, right)| writer.compare(Op::ICmp(IntPredicate::Uge), left, right));
        let pays = writer.binary(BinaryOp::And, is_spread, is_repeated);
        let is_packed = writer.binary(BinaryOp::And, fits, pays);
        let blocks = writer.binary(BinaryOp::UDiv, room, bytes);
        let packed_tile = writer.binary(BinaryOp::Mul, blocks, width);
        (is_packed, writer.select(is_packed, packed_tile, tile))
    }

    /// Room for a tile of `size` iterations. Returns its address, and the bytes of one row.
    fn new_buffer(&mut self, operand: &Operand, is_packed: Value, size: Value) -> [Value; 2] {
        let (ty, zero) = (self.at.function().ty(operand.base), self.at.index(0));
        let (element, rows) = (self.at.index(operand.size), self.row_count(operand));
        let mut writer = self.at.writer();
        let row = writer.binary(BinaryOp::Mul, size, element);
        let bytes = writer.binary(BinaryOp::Mul, row, rows);
        let bytes = writer.binary_with(BinaryOp::Add, bytes, ALIGNMENT);
        let bytes = writer.select(is_packed, bytes, zero);
        // An `align` on it would cost the whole function a register.
        let op = Op::Alloca { ty: Type::I8, align: None, inalloca: false, swifterror: false };
        let slot = writer.inst(op, Flags::empty(), ty, &[bytes]).value();
        let address = writer.cast(CastOp::PtrToInt, slot, Type::I64);
        let negated = writer.binary(BinaryOp::Sub, zero, address);
        let padding = writer.binary_with(BinaryOp::And, negated, ALIGNMENT - 1);
        [writer.offset(slot, padding), row]
    }

    fn row_count(&mut self, operand: &Operand) -> Value {
        let last = self.invariants[&operand.last_row];
        self.at.writer().binary_with(BinaryOp::Add, last, 1)
    }

    /// Copies what a tile reads of an operand, if `is_packed` holds.
    fn pack(
        &mut self,
        operand: &'a Operand,
        is_packed: Value,
        [buffer, row]: [Value; 2],
        [from, to]: [Value; 2],
    ) -> Rows<'a> {
        let [offset, stride] = [operand.offset, operand.row_stride].map(|it| self.invariants[&it]);
        let [zero, one, element] = [0, 1, operand.size].map(|it| self.at.index(it));
        let rows = self.row_count(operand);
        let mut writer = self.at.writer();
        let (ty, original) = (writer.ty(buffer), writer.offset(operand.base, offset));
        let [skipped, end] = [from, to].map(|it| writer.binary(BinaryOp::Mul, it, element));
        let (source, len) =
            (writer.offset(original, skipped), writer.binary(BinaryOp::Sub, end, skipped));
        let (rows, is_volatile) = (writer.select(is_packed, rows, zero), writer.int(Type::I1, 0));
        let skip = self.at.open_guard(zero, rows);
        self.counted(zero, rows, one, |this, number| {
            let [to, from] = [(buffer, row), (source, stride)]
                .map(|(start, step)| this.at.advance(start, step, number));
            let (types, arguments) = ([ty, ty, Type::I64], [to, from, len, is_volatile]);
            this.at.writer().call(
                Intrinsic::MemCpy,
                &types,
                Flags::empty(),
                Type::VOID,
                &arguments,
            );
        });
        self.at.close_guard(skip, zero, zero);
        let mut writer = self.at.writer();
        let back = writer.binary(BinaryOp::Sub, zero, skipped);
        let copied = writer.offset(buffer, back);
        let origin = writer.select(is_packed, copied, original);
        Rows { operand, origin, step: writer.select(is_packed, row, stride), cursor: None }
    }

    /// Adds to the copy of a loop's header a phi for each packed operand of that loop.
    pub(super) fn cursor_phis(&mut self, original: Block, copy: Block) {
        for rows in self.rows.iter_mut().filter(|it| it.operand.header == original) {
            rows.cursor = Some(self.at.empty_phi(copy, self.at.function().ty(rows.origin)));
        }
    }

    /// Adds what an edge brings to the phis of [`Self::cursor_phis`].
    pub(super) fn cursor_inputs(&mut self, edge: Edge, inputs: &mut Values) {
        let target = self.at.function().target(edge);
        for rows in self.rows.iter().filter(|it| it.operand.header == target) {
            inputs.push(match edge == rows.operand.back_edge {
                true => self.at.writer().offset(rows.cursor.expect("it has a phi"), rows.step),
                false => {
                    let element = self.at.index(rows.operand.size);
                    let number = self.inner_iteration.expect("the tiled loop is around it");
                    self.at.advance(rows.origin, element, number)
                }
            });
        }
    }

    /// Where the first of the iterations in lockstep reads, if `access` is of a packed operand.
    pub(super) fn packed_address(&self, access: Inst) -> Option<Value> {
        self.rows_of(access)?.cursor
    }

    /// How `access` reads, if it is of a packed operand.
    pub(super) fn packed_access(&self, access: Inst) -> Option<Access> {
        let align = self.rows_of(access)?.operand.align.at(ALIGNMENT as u64);
        Some(Access { align: Some(align), ..Access::default() })
    }

    fn rows_of(&self, access: Inst) -> Option<&Rows<'a>> {
        self.rows.iter().find(|it| it.operand.load == access)
    }
}
