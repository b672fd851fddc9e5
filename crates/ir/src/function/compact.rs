//! A copy of a body without what edits have left behind.

use super::{Block, BlockData, Edge, Function, Inst, Kind, Value, ValueData};
use crate::Op;
use crate::entity::SideTable;

impl Function<'_> {
    /// The same body with new ids, in no more memory than it needs.
    pub fn compact(&self) -> Self {
        let mut copy = Self::new(self.module, self.id);
        copy.own_signature.clone_from(&self.own_signature);
        copy.fresh_nodes.clone_from(&self.fresh_nodes);
        let mut blocks = SideTable::<Block, Option<Block>>::default();
        blocks.reset(self.block_capacity());
        let (mut block_count, mut inst_count, mut operand_count) = (0, 0, 0);
        for block in self.blocks() {
            block_count += 1;
            for inst in self.insts_and_records(block) {
                inst_count += 1;
                operand_count += self.operands(inst).len();
            }
        }
        copy.blocks.reserve(block_count);
        copy.values.reserve(inst_count + self.constants.len().min(operand_count));
        copy.operands.reserve_exact(operand_count);
        copy.links.reserve_exact(operand_count);

        let mut values = SideTable::<Value, Option<Value>>::default();
        values.reset(self.value_capacity());
        for argument in self.arguments() {
            values[argument] = Some(argument);
            copy.values[argument].name = copy.name_from(self, self.name(argument));
        }
        for block in self.blocks() {
            let new = copy.create_block();
            blocks[block] = Some(new);
            copy.place_block(new, None);
            for inst in self.insts_and_records(block) {
                values[inst.value()] = Some(copy.append_row(self, inst, new));
            }
        }
        let new_block = |block| blocks[block].expect("an edge joins placed blocks");
        let mut operands = Vec::new();
        for block in self.blocks() {
            copy.copy_edges(self, block, new_block);
            for inst in self.insts_and_records(block) {
                operands.clear();
                for &operand in self.operands(inst) {
                    operands.push(*values[operand].get_or_insert_with(|| {
                        copy.constant(self.as_constant(operand).expect("it is in no block").clone())
                    }));
                }
                let new = values[inst.value()].expect("it has a row");
                copy.allocate_operands(Inst(new.0), &operands);
            }
        }
        for (label, block) in &self.address_labels {
            copy.take_address(new_block(*block), label.clone());
        }
        copy
    }

    /// Appends all of an instruction of `source` but its operands.
    #[inline]
    fn append_row(&mut self, source: &Self, inst: Inst, block: Block) -> Value {
        let original = &source.values[inst.value()];
        let op = match source.op(inst) {
            Op::Debug(record) => self.add_record(*source.record(record)),
            op => op,
        };
        let new = Inst(self.values.next_key().0);
        let (previous, sequence) = self.link_last(new, matches!(op, Op::Phi), block);
        let first_attachment = self.attachments.len() as u32;
        self.attachments.extend_from_slice(source.attachments(inst));
        let name = self.name_from(source, original.name);
        self.values.push(ValueData {
            name,
            flags: original.flags,
            location: original.location,
            first_attachment,
            attachment_count: original.attachment_count,
            block: Some(block),
            previous,
            sequence,
            ..ValueData::new(Kind::Inst(op), original.ty)
        })
    }

    fn copy_edges(&mut self, source: &Self, block: Block, new_block: impl Fn(Block) -> Block) {
        let BlockData { name, successors, slots, incoming, .. } = &source.blocks[block];
        let name = self.name_from(source, *name);
        let data = &mut self.blocks[new_block(block)];
        data.name = name;
        data.successors.extend(successors.iter().map(|&to| new_block(to)));
        data.slots.extend_from_slice(slots);
        data.incoming
            .extend(incoming.iter().map(|&edge| Edge { from: new_block(edge.from), ..edge }));
    }
}
