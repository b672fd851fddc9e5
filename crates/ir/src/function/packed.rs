//! A body at rest: its instructions in order, without use lists, links or what edits have left behind.
//!
//! It takes about a quarter of the memory of a [`Function`], so that a whole module can wait in
//! this form between the stages of a pipeline.

use super::{Block, Edge, Function, Inst, Kind, Name, Value, ValueData};
use crate::entity::{Entity, SideTable};
use crate::{
    Attachment, Constant, DebugRecord, Flags, GlobalId, Ident, Md, MdNode, Mention, Op, RecordId,
    Signature, Type,
};

/// A body that is not being worked on. See [`Packer::pack`] and [`Function::unpack`].
///
/// Its values are numbered afresh: the arguments, then the instructions, then the constants.
pub struct PackedFunction {
    id: GlobalId,
    own_signature: Option<Box<Signature>>,
    argument_count: usize,
    blocks: Vec<PackedBlock>,
    /// Each block's successors, with the place of the edge among those into its target.
    edges: Vec<(Block, u32)>,
    insts: Vec<PackedInst>,
    operands: Vec<Value>,
    constants: Vec<Constant>,
    attachments: Vec<Attachment>,
    /// One for each instruction, unless none has a location.
    locations: Vec<Option<Md>>,
    /// The values that have names.
    value_names: Vec<(Value, Name)>,
    names: Vec<u8>,
    records: Vec<DebugRecord>,
    fresh_nodes: Vec<MdNode>,
    address_labels: Vec<(Ident, Block)>,
}

struct PackedBlock {
    name: Option<Name>,
    insts: u32,
    successors: u32,
    predecessors: u32,
}

struct PackedInst {
    op: Op,
    ty: Type,
    flags: Flags,
    attachments: u16,
    operands: u32,
}

/// The new number of each value and block. Keep one for many functions: it holds buffers.
#[derive(Default)]
pub struct Packer {
    values: SideTable<Value, Option<Value>>,
    blocks: SideTable<Block, Option<Block>>,
    order: Vec<Inst>,
    /// The lists whose length is not known beforehand. They are copied out at their final size.
    constants: Vec<Constant>,
    value_names: Vec<(Value, Name)>,
    names: Vec<u8>,
    records: Vec<DebugRecord>,
}

impl Packer {
    /// The body of `function`, at rest.
    pub fn pack(&mut self, function: &Function) -> PackedFunction {
        let mut packed = self.number(function);
        for block in function.blocks() {
            let data = &function.blocks[block];
            let targets = data.successors.iter().map(|&it| self.blocks[it].expect("it is placed"));
            packed.edges.extend(targets.zip(data.slots.iter().copied()));
        }
        for argument in function.arguments() {
            self.add_name(function, argument, argument);
        }
        for index in 0..self.order.len() {
            self.add_inst(function, self.order[index], &mut packed);
        }
        if self.order.iter().any(|&inst| function.location(inst).is_some()) {
            packed.locations = self.order.iter().map(|&inst| function.location(inst)).collect();
        }
        let labels = function.address_labels.iter();
        packed.address_labels =
            labels.map(|it| (it.0.clone(), self.blocks[it.1].expect("it is pinned"))).collect();
        packed.constants = self.constants.drain(..).collect();
        packed.value_names = self.value_names.drain(..).collect();
        packed.names = self.names.drain(..).collect();
        packed.records = self.records.drain(..).collect();
        packed
    }

    /// Numbers the blocks and instructions, and returns a body that has the blocks alone.
    fn number(&mut self, function: &Function) -> PackedFunction {
        self.values.reset(function.value_capacity());
        self.blocks.reset(function.block_capacity());
        self.order.clear();
        for argument in function.arguments() {
            self.values[argument] = Some(argument);
        }
        let mut blocks = Vec::with_capacity(function.blocks().count());
        let (mut operands, mut edges, mut attachments) = (0, 0, 0);
        for block in function.blocks() {
            let (data, first) = (&function.blocks[block], self.order.len());
            for inst in function.insts_and_records(block) {
                self.values[inst.value()] =
                    Some(Value::from_index(function.argument_count + self.order.len()));
                self.order.push(inst);
                operands += function.operands(inst).len();
                attachments += function.attachments(inst).len();
            }
            edges += data.successors.len();
            self.blocks[block] = Some(Block::from_index(blocks.len()));
            blocks.push(PackedBlock {
                name: data.name.map(|name| function.copy_name(name, &mut self.names)),
                insts: (self.order.len() - first) as u32,
                successors: data.successors.len() as u32,
                predecessors: data.incoming.len() as u32,
            });
        }
        PackedFunction {
            id: function.id,
            own_signature: function.own_signature.clone(),
            argument_count: function.argument_count,
            blocks,
            edges: Vec::with_capacity(edges),
            insts: Vec::with_capacity(self.order.len()),
            operands: Vec::with_capacity(operands),
            constants: Vec::new(),
            attachments: Vec::with_capacity(attachments),
            locations: Vec::new(),
            value_names: Vec::new(),
            names: Vec::new(),
            records: Vec::new(),
            fresh_nodes: function.fresh_nodes.clone(),
            address_labels: Vec::new(),
        }
    }

    #[inline]
    fn add_name(&mut self, function: &Function, old: Value, new: Value) {
        if let Some(name) = function.name(old) {
            self.value_names.push((new, function.copy_name(name, &mut self.names)));
        }
    }

    #[inline]
    fn add_inst(&mut self, function: &Function, inst: Inst, packed: &mut PackedFunction) {
        let data = &function.values[inst.value()];
        let op = match function.op(inst) {
            Op::Debug(record) => {
                self.records.push(*function.record(record));
                Op::Debug(RecordId::from_index(self.records.len() - 1))
            }
            op => op,
        };
        self.add_name(
            function,
            inst.value(),
            Value::from_index(packed.argument_count + packed.insts.len()),
        );
        let (attachments, operands) = (data.attachment_count, data.operand_count);
        packed.insts.push(PackedInst { op, ty: data.ty, flags: data.flags, attachments, operands });
        if attachments > 0 {
            packed.attachments.extend_from_slice(function.attachments(inst));
        }
        for &operand in function.operands(inst) {
            packed.operands.push(*self.values[operand].get_or_insert_with(|| {
                let constant = function.as_constant(operand).expect("it is in no block");
                self.constants.push(constant.clone());
                Value::from_index(
                    function.argument_count + self.order.len() + self.constants.len() - 1,
                )
            }));
        }
    }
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

impl Function<'_> {
    /// Starts over with a body of the same module, or of a fork of it, keeping the buffers.
    pub fn unpack(&mut self, packed: &PackedFunction) {
        self.reset(packed.id);
        self.own_signature.clone_from(&packed.own_signature);
        self.names.extend_from_slice(&packed.names);
        self.attachments.extend_from_slice(&packed.attachments);
        self.fresh_nodes.extend_from_slice(&packed.fresh_nodes);
        for &record in &packed.records {
            self.records.push(record);
        }
        self.values.reserve(packed.insts.len() + packed.constants.len());
        self.unpack_blocks(packed);
        self.add_distinct_constants(&packed.constants);
        self.operands.reserve(packed.operands.len());
        self.links.reserve(packed.operands.len());
        let mut operands = &packed.operands[..];
        for (index, inst) in (self.argument_count..).zip(&packed.insts) {
            let own = operands.split_off(..inst.operands as usize).expect("each has its operands");
            self.pool_operands(Inst::from_index(index), inst.op.is_debug(), own);
        }
        for &(value, name) in &packed.value_names {
            self.set_name(value, Some(name));
        }
        for (label, block) in &packed.address_labels {
            self.take_address(*block, label.clone());
        }
    }

    /// Adds the blocks with their edges, and the instructions without their operands.
    fn unpack_blocks(&mut self, packed: &PackedFunction) {
        self.blocks.reserve(packed.blocks.len());
        let (mut insts, mut locations) = (packed.insts.iter(), packed.locations.iter());
        let (mut first_operand, mut first_attachment) = (0, 0);
        for data in &packed.blocks {
            let block = self.create_block();
            self.place_block(block, None);
            self.blocks[block].name = data.name;
            self.blocks[block].incoming.resize(data.predecessors as usize, Edge::new(block, 0));
            for inst in insts.by_ref().take(data.insts as usize) {
                let id = Inst::from_index(self.values.len());
                let (previous, sequence) = self.link_last(id, matches!(inst.op, Op::Phi), block);
                self.values.push(ValueData {
                    flags: inst.flags,
                    location: locations.next().copied().flatten(),
                    first_attachment,
                    attachment_count: inst.attachments,
                    first_operand,
                    operand_count: inst.operands,
                    block: Some(block),
                    previous,
                    sequence,
                    ..ValueData::new(Kind::Inst(inst.op), inst.ty)
                });
                first_operand += inst.operands;
                first_attachment += u32::from(inst.attachments);
            }
        }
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
