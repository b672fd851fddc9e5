//! A body at rest: its instructions in order, without use lists, links or what edits have left behind.
//!
//! It takes about a quarter of the memory of a [`Function`], so that a whole module can wait in
//! this form between the stages of a pipeline.

use smallvec::smallvec;

use super::order::STRIDE;
use super::{Block, BlockData, Edge, Function, Inst, Kind, Name, Value, ValueData};
use crate::entity::{Entity, SideTable};
use crate::{
    Attachment, Constant, DebugRecord, Flags, GlobalId, Ident, Md, MdNode, Mention, Module, Op,
    RecordId, Signature, Type,
};

/// A body that is not being worked on. See [`Packer::pack`] and [`Function::unpack`].
///
/// Its values are numbered afresh: the arguments, then the instructions, then the constants.
pub struct PackedFunction {
    id: GlobalId,
    own_signature: Option<Box<Signature>>,
    argument_count: usize,
    blocks: Box<[PackedBlock]>,
    /// Each block's successors, with the place of the edge among those into its target.
    edges: Box<[(Block, u32)]>,
    insts: Box<[PackedInst]>,
    operands: Box<[Value]>,
    constants: Box<[Constant]>,
    attachments: Box<[Attachment]>,
    /// One for each instruction, unless none has a location.
    locations: Box<[Option<Md>]>,
    /// The values that have names.
    value_names: Box<[(Value, Name)]>,
    names: Box<[u8]>,
    records: Box<[DebugRecord]>,
    fresh_nodes: Box<[MdNode]>,
    address_labels: Box<[(Ident, Block)]>,
}

#[derive(Clone, Copy)]
struct PackedBlock {
    name: Option<Name>,
    insts: u32,
    successors: u32,
    predecessors: u32,
}

#[derive(Clone, Copy)]
struct PackedInst {
    op: Op,
    ty: Type,
    flags: Flags,
    attachments: u16,
    operands: u32,
}

/// Packs one function after another. Keep it for many: it holds buffers.
#[derive(Default)]
pub struct Packer {
    /// The new number of each value and block.
    new_values: Vec<Option<Value>>,
    new_blocks: SideTable<Block, Option<Block>>,
    /// The lists of the body. They are copied out at their final size.
    blocks: Vec<PackedBlock>,
    edges: Vec<(Block, u32)>,
    insts: Vec<PackedInst>,
    operands: Vec<Value>,
    constants: Vec<Constant>,
    attachments: Vec<Attachment>,
    locations: Vec<Option<Md>>,
    value_names: Vec<(Value, Name)>,
    names: Vec<u8>,
    records: Vec<DebugRecord>,
}

impl Packer {
    /// The body of `function`, at rest.
    pub fn pack(&mut self, function: &Function) -> PackedFunction {
        self.new_values.clear();
        self.new_values.resize(function.value_capacity(), None);
        self.new_blocks.reset(function.block_capacity());
        for argument in function.arguments() {
            self.add_value(function, argument, argument);
        }
        for block in function.blocks() {
            self.add_block(function, block);
        }
        self.renumber(function);
        if self.locations.iter().all(Option::is_none) {
            self.locations.clear();
        }
        let new_block = |block| self.new_blocks[block].expect("it is pinned");
        let labels = function.address_labels.iter().map(|it| (it.0.clone(), new_block(it.1)));
        PackedFunction {
            id: function.id,
            own_signature: function.own_signature.clone(),
            argument_count: function.argument_count,
            address_labels: labels.collect(),
            blocks: copy_out(&mut self.blocks),
            edges: copy_out(&mut self.edges),
            insts: copy_out(&mut self.insts),
            operands: copy_out(&mut self.operands),
            constants: self.constants.drain(..).collect(),
            attachments: copy_out(&mut self.attachments),
            locations: copy_out(&mut self.locations),
            value_names: copy_out(&mut self.value_names),
            names: copy_out(&mut self.names),
            records: copy_out(&mut self.records),
            fresh_nodes: function.fresh_nodes[..].into(),
        }
    }

    /// Adds a block whose operands and edges still have their old numbers.
    #[inline]
    fn add_block(&mut self, function: &Function, block: Block) {
        let (data, first) = (&function.blocks[block], self.insts.len());
        for inst in function.insts_and_records(block) {
            self.add_inst(function, inst);
        }
        self.edges.extend(data.successors.iter().copied().zip(data.slots.iter().copied()));
        self.new_blocks[block] = Some(Block::from_index(self.blocks.len()));
        self.blocks.push(PackedBlock {
            name: data.name.map(|name| function.copy_name(name, &mut self.names)),
            insts: (self.insts.len() - first) as u32,
            successors: data.successors.len() as u32,
            predecessors: data.incoming.len() as u32,
        });
    }

    #[inline(always)]
    fn add_value(&mut self, function: &Function, old: Value, new: Value) {
        self.new_values[old.index()] = Some(new);
        if let Some(name) = function.name(old) {
            self.value_names.push((new, function.copy_name(name, &mut self.names)));
        }
    }

    #[inline(always)]
    fn add_inst(&mut self, function: &Function, inst: Inst) {
        let (data, mut op) = (&function.values[inst.value()], function.op(inst));
        if let Op::Debug(record) = op {
            op = Op::Debug(RecordId::from_index(self.records.len()));
            self.records.push(*function.record(record));
        }
        let new = Value::from_index(function.argument_count + self.insts.len());
        self.add_value(function, inst.value(), new);
        let (attachments, operands) = (data.attachment_count, data.operand_count);
        self.insts.push(PackedInst { op, ty: data.ty, flags: data.flags, attachments, operands });
        self.locations.push(data.location);
        if attachments > 0 {
            self.attachments.extend_from_slice(function.attachments(inst));
        }
        for &operand in function.operands(inst) {
            self.operands.push(operand);
        }
    }

    /// Gives operands and edges their new numbers, and collects the constants.
    fn renumber(&mut self, function: &Function) {
        let first_constant = function.argument_count + self.insts.len();
        for operand in &mut self.operands {
            *operand = *self.new_values[operand.index()].get_or_insert_with(|| {
                let constant = function.as_constant(*operand).expect("it is in no block");
                self.constants.push(constant.clone());
                Value::from_index(first_constant + self.constants.len() - 1)
            });
        }
        for (target, _) in &mut self.edges {
            *target = self.new_blocks[*target].expect("it is placed");
        }
    }
}

/// Empties a buffer into an allocation of the right size.
fn copy_out<T: Copy>(buffer: &mut Vec<T>) -> Box<[T]> {
    let items = buffer[..].into();
    buffer.clear();
    items
}

impl PackedFunction {
    /// Which global it is the body of.
    pub fn id(&self) -> GlobalId {
        self.id
    }

    /// How many instructions and debug records it has.
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// Its signature, if that is no longer its global's.
    pub fn own_signature(&self) -> Option<&Signature> {
        self.own_signature.as_deref()
    }

    /// Gives up its own signature, for its global to take over.
    pub fn take_own_signature(&mut self) -> Option<Signature> {
        self.own_signature.take().map(|signature| *signature)
    }

    /// Whether a `blockaddress` names one of its blocks.
    pub fn has_address_labels(&self) -> bool {
        !self.address_labels.is_empty()
    }

    /// Each constant that it uses, once.
    pub fn constants(&self) -> &[Constant] {
        &self.constants
    }

    /// Calls `visit` for each mention of a global by an instruction or a debug record.
    pub fn visit_mentions(&self, mut visit: impl FnMut(GlobalId, Mention)) {
        let (first_constant, mut operands) =
            (self.argument_count + self.insts.len(), self.operands.iter());
        for inst in &self.insts {
            for (index, operand) in operands.by_ref().take(inst.operands as usize).enumerate() {
                let Some(position) = operand.index().checked_sub(first_constant) else { continue };
                let constant = &self.constants[position];
                let is_callee = index == 0
                    && inst.op.call_site().is_some()
                    && matches!(constant.kind, crate::ConstantKind::Global(_));
                let mention = if is_callee { Mention::Call } else { Mention::Address };
                constant.visit_globals(&mut |id| visit(id, mention));
            }
        }
    }
}

impl<'m> Function<'m> {
    /// A body of `module`, or of a fork of it, to work on.
    pub fn unpacked(module: &'m Module, packed: &PackedFunction) -> Self {
        let mut function = Self::without_arguments(module, packed.id);
        function.unpack(packed);
        function
    }

    /// Starts over with a body of the same module, or of a fork of it, keeping the buffers.
    pub fn unpack(&mut self, packed: &PackedFunction) {
        self.values.clear();
        self.values.reserve(packed.argument_count + packed.insts.len() + packed.constants.len());
        self.reset(packed.id);
        self.own_signature.clone_from(&packed.own_signature);
        self.names.extend_from_slice(&packed.names);
        self.attachments.extend_from_slice(&packed.attachments);
        self.fresh_nodes.extend_from_slice(&packed.fresh_nodes);
        for &record in &packed.records {
            self.records.push(record);
        }
        self.insts_made = packed.insts.len() - packed.records.len();
        self.unpack_blocks(packed);
        self.unpack_edges(packed);
        self.fill_pool(self.argument_count, &packed.operands);
        self.add_distinct_constants(&packed.constants);
        for (index, &location) in (self.argument_count..).zip(&packed.locations) {
            self.set_location(Inst::from_index(index), location);
        }
        for &(value, name) in &packed.value_names {
            self.set_name(value, Some(name));
        }
        for (label, block) in &packed.address_labels {
            self.take_address(*block, label.clone());
        }
    }

    /// Adds the blocks without their edges, and the instructions without their operands.
    fn unpack_blocks(&mut self, packed: &PackedFunction) {
        self.blocks.reserve(packed.blocks.len());
        let (mut insts, mut first_operand, mut first_attachment) = (&packed.insts[..], 0, 0);
        for (index, data) in packed.blocks.iter().enumerate() {
            let own = insts.split_off(..data.insts as usize).expect("each has its instructions");
            let (block, start) = (Block::from_index(index), self.values.len());
            let nth = |n: usize| (n < own.len()).then(|| Inst::from_index(start + n));
            self.values.extend(own.iter().enumerate().map(|(n, inst)| ValueData {
                flags: inst.flags,
                first_attachment: advance(&mut first_attachment, inst.attachments.into()),
                attachment_count: inst.attachments,
                first_operand: advance(&mut first_operand, inst.operands),
                operand_count: inst.operands,
                block: Some(block),
                previous: nth(n.wrapping_sub(1)),
                next: nth(n + 1),
                sequence: (n as u32 + 1) * STRIDE,
                ..ValueData::new(Kind::Inst(inst.op), inst.ty)
            }));
            let phis = own.iter().take_while(|inst| matches!(inst.op, Op::Phi)).count();
            self.blocks.push(BlockData {
                name: data.name,
                first: nth(0),
                last_phi: nth(phis.wrapping_sub(1)),
                last: nth(own.len().wrapping_sub(1)),
                previous: self.last_block.replace(block),
                next: (index + 1 < packed.blocks.len()).then(|| Block::from_index(index + 1)),
                is_placed: true,
                incoming: smallvec![Edge::new(block, 0); data.predecessors as usize],
                ..BlockData::default()
            });
        }
        self.first_block = self.blocks.keys().next();
    }

    fn unpack_edges(&mut self, packed: &PackedFunction) {
        let mut edges = packed.edges.iter();
        for (from, data) in self.blocks.keys().zip(&packed.blocks) {
            for (index, &(to, slot)) in edges.by_ref().take(data.successors as usize).enumerate() {
                self.blocks[from].successors.push(to);
                self.blocks[from].slots.push(slot);
                self.blocks[to].incoming[slot as usize] = Edge::new(from, index);
            }
        }
    }
}

/// Moves `position` on, and returns where it was.
#[inline]
fn advance(position: &mut u32, count: u32) -> u32 {
    std::mem::replace(position, *position + count)
}
