//! The order of blocks in a function, and of instructions in a block.

use std::iter;

use super::{Block, BlockData, Function, Inst, Value};
use crate::Op;
use crate::entity::known;

/// The gap that appending leaves between sequence numbers.
pub(super) const STRIDE: u32 = 16;

/// A place between two instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Directly before this instruction, and so after any debug records that precede it.
    Before(Inst),
    /// Directly after this instruction.
    After(Inst),
    /// Before everything in the block.
    Start(Block),
    /// After everything in the block.
    End(Block),
}

/// Blocks.
impl Function<'_> {
    /// One more than the greatest index of a block, for sizing side tables.
    #[inline]
    pub fn block_capacity(&self) -> usize {
        self.blocks.len()
    }

    /// The block where execution starts. Panics if there are no blocks yet.
    #[inline]
    pub fn entry(&self) -> Block {
        known(self.first_block)
    }

    /// The blocks, in the order in which they are printed.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Block> + Clone {
        iter::successors(self.first_block, |&block| self.next_block(block))
    }

    /// The block that is printed after `block`.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next
    }

    /// Whether `block` is part of the body: placed, and not removed since.
    #[inline]
    pub fn has_block(&self, block: Block) -> bool {
        self.blocks[block].is_placed
    }

    /// Makes an empty block that is not placed yet.
    #[inline]
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// Places `block` before `next`, or last. A block that is already placed moves.
    pub fn place_block(&mut self, block: Block, next: Option<Block>) {
        debug_assert_ne!(Some(block), next);
        if self.has_block(block) {
            self.unplace_block(block);
        }
        let previous = next.map_or(self.last_block, |next| self.blocks[next].previous);
        self.join_blocks(previous, Some(block));
        self.join_blocks(Some(block), next);
        self.blocks[block].is_placed = true;
    }

    /// Removes a block that has no instructions and no edges.
    pub fn remove_block(&mut self, block: Block) {
        let data = &self.blocks[block];
        assert!(data.first.is_none() && data.incoming.is_empty() && data.successors.is_empty());
        assert!(!data.is_address_taken, "removing a block whose address is taken");
        self.unplace_block(block);
    }

    fn unplace_block(&mut self, block: Block) {
        self.join_blocks(self.blocks[block].previous, self.blocks[block].next);
        self.blocks[block].is_placed = false;
    }

    #[inline]
    fn join_blocks(&mut self, previous: Option<Block>, next: Option<Block>) {
        *previous.map_or(&mut self.first_block, |block| &mut self.blocks[block].next) = next;
        *next.map_or(&mut self.last_block, |block| &mut self.blocks[block].previous) = previous;
    }
}

/// Instructions.
impl Function<'_> {
    /// The block that holds `inst`. Panics if it was erased.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        known(self.defining_block(inst.value()))
    }

    /// The block that defines `value`; `None` for a constant, an argument or an erased instruction.
    #[inline]
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        self.values[value].block
    }

    /// Whether `inst` is part of the body: inserted, and not erased since.
    #[inline]
    pub fn has_inst(&self, inst: Inst) -> bool {
        self.defining_block(inst.value()).is_some()
    }

    /// The instructions of `block`, without debug records.
    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        self.insts_and_records(block).filter(|&inst| !self.op(inst).is_debug())
    }

    /// The instructions and debug records of `block`.
    #[inline]
    pub fn insts_and_records(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        iter::successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    /// The phis at the start of `block`.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        self.insts_and_records(block).take_while(|&inst| self.is_phi(inst))
    }

    /// Whether `inst` is a phi.
    #[inline]
    pub fn is_phi(&self, inst: Inst) -> bool {
        matches!(self.op(inst), Op::Phi)
    }

    /// The first instruction or debug record of `block`.
    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].first
    }

    /// The last instruction or debug record of `block`.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last
    }

    /// The instruction or debug record after `inst`, or that was after it when it was erased.
    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.values[inst.value()].next
    }

    /// The instruction or debug record before `inst`.
    #[inline]
    pub fn previous_inst(&self, inst: Inst) -> Option<Inst> {
        self.values[inst.value()].previous
    }

    /// The instruction that ends `block`. Panics if the block is empty.
    #[inline]
    pub fn terminator(&self, block: Block) -> Inst {
        known(self.last_inst(block))
    }

    /// The first instruction of `block` that is no phi or debug record.
    pub fn first_non_phi(&self, block: Block) -> Inst {
        let mut rest = self.after_phis(block);
        rest.find(|&inst| !self.op(inst).is_debug()).expect("a block ends with a terminator")
    }

    fn after_phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        let start = self.blocks[block].last_phi.or(self.first_inst(block));
        iter::successors(start, |&inst| self.next_inst(inst)).skip_while(|&inst| self.is_phi(inst))
    }

    /// The first place in `block` for an ordinary instruction. A `catchswitch` block has none.
    pub fn insertion_point(&self, block: Block) -> Option<Position> {
        let first = self.first_non_phi(block);
        match self.op(first) {
            Op::CatchSwitch { .. } => None,
            op if op.is_pad() => Some(Position::After(first)),
            _ => self.after_phis(block).next().map(Position::Before),
        }
    }

    /// The block that `position` is in.
    #[inline]
    pub fn block_at(&self, position: Position) -> Block {
        match position {
            Position::Before(inst) | Position::After(inst) => self.block_of(inst),
            Position::Start(block) | Position::End(block) => block,
        }
    }

    /// Whether `first` comes before `second`, which is in the same block. Constant time.
    #[inline]
    pub fn precedes(&self, first: Inst, second: Inst) -> bool {
        self.order_in_block(first, second).is_lt()
    }

    /// [`Self::precedes`] as an order to sort by.
    #[inline]
    pub fn order_in_block(&self, first: Inst, second: Inst) -> std::cmp::Ordering {
        debug_assert_eq!(self.block_of(first), self.block_of(second));
        self.values[first.value()].sequence.cmp(&self.values[second.value()].sequence)
    }

    /// Puts `inst` at `position`. An instruction that is already in a block moves.
    #[inline]
    pub fn insert(&mut self, inst: Inst, position: Position) {
        let block = self.block_at(position);
        self.detach(inst);
        let next = match position {
            Position::Before(next) => Some(next),
            Position::After(previous) => self.next_inst(previous),
            Position::Start(block) => self.first_inst(block),
            Position::End(_) => None,
        };
        match next {
            Some(next) => self.insert_before(inst, next, block),
            None => self.append(inst, block),
        }
    }

    fn insert_before(&mut self, inst: Inst, next: Inst, block: Block) {
        let (previous, next) = (self.previous_inst(next), Some(next));
        debug_assert!(previous != Some(inst) && next != Some(inst));
        self.values[inst.value()].block = Some(block);
        self.join_insts(block, previous, Some(inst));
        self.join_insts(block, Some(inst), next);
        if self.is_phi(inst) && previous == self.blocks[block].last_phi {
            self.blocks[block].last_phi = Some(inst);
        }
        let floor = previous.map_or(0, |previous| self.values[previous.value()].sequence);
        self.renumber_from(inst, floor);
    }

    /// [`Self::insert`] at the end of `block`, for an instruction that is in none.
    #[inline]
    fn append(&mut self, inst: Inst, block: Block) {
        let (previous, sequence) = self.link_last(inst, self.is_phi(inst), block);
        let own = &mut self.values[inst.value()];
        debug_assert!(own.block.is_none());
        (own.block, own.previous, own.next, own.sequence) = (Some(block), previous, None, sequence);
    }

    /// Makes `block` end with `inst`, and returns what precedes it and its sequence number.
    #[inline(always)]
    pub(super) fn link_last(
        &mut self,
        inst: Inst,
        is_phi: bool,
        block: Block,
    ) -> (Option<Inst>, u32) {
        let data = &mut self.blocks[block];
        let (previous, mut floor) = (data.last.replace(inst), 0);
        if is_phi && previous == data.last_phi {
            data.last_phi = Some(inst);
        }
        match previous.map(|it| &mut self.values[it.value()]) {
            Some(previous) => (floor, previous.next) = (previous.sequence, Some(inst)),
            None => data.first = Some(inst),
        }
        (previous, floor + STRIDE)
    }

    #[inline]
    pub(super) fn detach(&mut self, inst: Inst) {
        if let Some(block) = self.values[inst.value()].block.take() {
            self.join_insts(block, self.previous_inst(inst), self.next_inst(inst));
            if self.blocks[block].last_phi == Some(inst) {
                self.blocks[block].last_phi =
                    self.previous_inst(inst).filter(|&it| self.is_phi(it));
            }
        }
    }

    #[inline]
    fn join_insts(&mut self, block: Block, previous: Option<Inst>, next: Option<Inst>) {
        match previous {
            Some(previous) => self.values[previous.value()].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.values[next.value()].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// Numbers `first` above `floor`, spreading out the shortest run after it that has room.
    ///
    /// Longer runs must be sparser, which keeps repeated insertion at one place cheap.
    fn renumber_from(&mut self, first: Inst, floor: u32) {
        let (mut count, mut step) = (1u32, STRIDE);
        let mut next = self.next_inst(first);
        while let Some(inst) = next {
            let spacing = (self.values[inst.value()].sequence - floor) / (count + 1);
            if spacing > count.ilog2() / 2 {
                step = spacing;
                break;
            }
            count += 1;
            next = self.next_inst(inst);
        }
        let mut inst = first;
        for position in 1..=count {
            self.values[inst.value()].sequence = floor + position * step;
            inst = self.next_inst(inst).unwrap_or(inst);
        }
    }
}
