//! One function's body.
//!
//! Storage is flat: every value, instruction or not, is one row of one table, and operands live
//! in one pool. Each submodule adds one concern to [`Function`].
//!
//! The `&mut` methods keep the body consistent with itself (use lists, edges, phis) and know
//! nothing of analyses. They are for [`Builder`] and `gyre-edit`; a pass never gets to call them.

mod annotations;
mod builder;
mod cfg;
mod mentions;
mod order;
mod packed;
mod shorthands;
mod uses;
mod values;

use hashbrown::HashTable;
use smallvec::SmallVec;

pub use annotations::Name;
pub use builder::{BuildError, Builder, PhiMismatch};
pub use cfg::Edge;
pub use order::Position;
pub use packed::{PackedFunction, Packer};
pub use uses::Use;
pub use values::Def;

use crate::effects::KnownEffects;
use crate::entity::Table;
use crate::hash::Map;
use crate::{
    Attachment, Attribute, AttributeSet, Constant, DebugRecord, Flags, FunctionType, Global,
    GlobalId, Ident, Intrinsic, Md, MdNode, Module, Op, RecordId, Signature, Type, Types,
};

crate::entity! {
    /// An argument, a constant or the result of an instruction. Equal scalar constants are `==`.
    pub struct Value;
}

crate::entity! {
    /// An instruction. It has the same index as its [`Value`].
    pub struct Inst;
}

crate::entity! {
    /// A basic block.
    pub struct Block;
}

impl Inst {
    /// The instruction's result.
    #[inline]
    pub fn value(self) -> Value {
        Value(self.0)
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Inst(Op),
    Argument(u32),
    /// Its place among the constants, and the intrinsic that it is the address of.
    Constant(Unaligned, Option<Intrinsic>),
    Placeholder,
}

/// An index that needs no padding, so that a [`Kind`] is no larger than an [`Op`].
#[derive(Clone, Copy)]
#[repr(Rust, packed)]
struct Unaligned(u32);

#[derive(Clone)]
struct ValueData {
    kind: Kind,
    ty: Type,
    name: Option<Name>,
    first_use: Option<Use>,
    first_debug_use: Option<Use>,
    // The rest is for instructions only.
    flags: Flags,
    effects: KnownEffects,
    attachment_count: u16,
    first_attachment: u32,
    location: Option<Md>,
    first_operand: u32,
    operand_count: u32,
    block: Option<Block>,
    previous: Option<Inst>,
    next: Option<Inst>,
    /// Increases along a block, debug records included.
    sequence: u32,
}

#[derive(Clone, Default)]
struct BlockData {
    name: Option<Name>,
    first: Option<Inst>,
    /// The last of the phis that the block starts with.
    last_phi: Option<Inst>,
    last: Option<Inst>,
    previous: Option<Block>,
    next: Option<Block>,
    is_placed: bool,
    is_address_taken: bool,
    successors: SmallVec<[Block; 4]>,
    /// For each successor, where the edge stands in that block's `incoming`.
    slots: SmallVec<[u32; 4]>,
    incoming: SmallVec<[Edge; 2]>,
}

/// The body of a function. Ids stay valid, and are never reused, until [`Self::reset`].
// It has no cell of its own, so that the compiler may keep its tables in registers behind a `&`.
#[derive(Clone)]
pub struct Function<'m> {
    module: &'m Module,
    id: GlobalId,
    /// Its signature, if that is no longer its global's.
    own_signature: Option<Box<Signature>>,
    /// Its global's rank; zero if that has none.
    rank: u32,
    argument_count: usize,
    insts_made: usize,
    values: Table<Value, ValueData>,
    constants: Vec<Constant>,
    /// The value of each constant.
    constant_order: Vec<Value>,
    constant_values: HashTable<Value>,
    /// The operand pool. A link threads its operand into its value's use list.
    operands: Table<Use, Value>,
    links: Table<Use, uses::Link>,
    blocks: Table<Block, BlockData>,
    first_block: Option<Block>,
    last_block: Option<Block>,
    names: Vec<u8>,
    attachments: Vec<Attachment>,
    records: Table<RecordId, DebugRecord>,
    fresh_nodes: Vec<MdNode>,
    address_labels: Vec<(Ident, Block)>,
    /// The order in which a phi's inputs were written, where it is not its block's.
    written_orders: Map<Inst, Box<[u32]>>,
}

impl<'m> Function<'m> {
    /// A body for the function `id`, with its arguments and no blocks.
    pub fn new(module: &'m Module, id: GlobalId) -> Self {
        let mut function = Self::without_arguments(module, id);
        function.reset(id);
        function
    }

    fn without_arguments(module: &'m Module, id: GlobalId) -> Self {
        Self {
            module,
            id,
            own_signature: None,
            rank: 0,
            argument_count: 0,
            insts_made: 0,
            values: Table::default(),
            constants: Vec::new(),
            constant_order: Vec::new(),
            constant_values: HashTable::new(),
            operands: Table::default(),
            links: Table::default(),
            blocks: Table::default(),
            first_block: None,
            last_block: None,
            names: Vec::new(),
            attachments: Vec::new(),
            records: Table::default(),
            fresh_nodes: Vec::new(),
            address_labels: Vec::new(),
            written_orders: Map::default(),
        }
    }

    /// Starts over as [`Self::new`] does, keeping the buffers.
    pub fn reset(&mut self, id: GlobalId) {
        (self.id, self.own_signature, self.insts_made) = (id, None, 0);
        self.values.clear();
        self.move_to(self.module);
        self.constants.clear();
        self.constant_order.clear();
        self.constant_values.clear();
        // Clearing a hash table costs its capacity, which one huge function must not set for all.
        self.constant_values.shrink_to(4096, |_| unreachable!("the table is empty"));
        self.operands.clear();
        self.links.clear();
        self.blocks.clear();
        (self.first_block, self.last_block) = (None, None);
        self.names.clear();
        self.attachments.clear();
        self.records.clear();
        self.fresh_nodes.clear();
        self.address_labels.clear();
        self.written_orders = Map::default();
        let params = &self.function_type().params;
        self.argument_count = params.len();
        for (index, &ty) in (0..).zip(params) {
            self.push_value(Kind::Argument(index), ty);
        }
    }

    /// Makes it belong to a [fork](Module::fork) of its module.
    pub fn move_to(&mut self, module: &'m Module) {
        assert!(self.module.shares_ids_with(module), "another module's function");
        self.module = module;
        self.rank = module.rank_of(self.id).unwrap_or(0);
        self.forget_effects();
    }

    /// The module that it belongs to.
    #[inline]
    pub fn module(&self) -> &'m Module {
        self.module
    }

    /// The module's types.
    #[inline]
    pub fn types(&self) -> &'m Types {
        self.module.types()
    }

    /// Which of the module's globals it is the body of.
    #[inline]
    pub fn id(&self) -> GlobalId {
        self.id
    }

    /// That global.
    #[inline]
    pub fn global(&self) -> &'m Global {
        self.module.global(self.id)
    }

    /// Its result and parameter types.
    pub fn function_type(&self) -> &'m FunctionType {
        self.types().as_function(self.global().value_type).expect("a function has a function type")
    }

    /// Its signature, which passes may have made stronger than its global's.
    #[inline]
    pub fn signature(&self) -> &Signature {
        let declared = || self.global().signature().expect("only a function has a body");
        self.own_signature.as_deref().unwrap_or_else(declared)
    }

    /// Whether [`Self::signature`] is no longer its global's.
    pub fn has_own_signature(&self) -> bool {
        self.own_signature.is_some()
    }

    /// Replaces its signature.
    pub fn set_signature(&mut self, signature: Signature) {
        let is_declared = self.global().signature() == Some(&signature);
        self.own_signature = (!is_declared).then(|| Box::new(signature));
        self.forget_effects();
    }

    /// What a call may do depends on the signatures of its caller and its callee.
    fn forget_effects(&mut self) {
        for value in self.values.keys() {
            self.values[value].effects = KnownEffects::default();
        }
    }

    /// Whether `other` comes before this function in a bottom-up run. See [`Module::rank`].
    #[inline]
    pub fn follows(&self, other: GlobalId) -> bool {
        self.module.rank_of(other).is_some_and(|rank| rank < self.rank)
    }

    /// The signature of a function that this one calls, as far as this one may know it.
    #[inline]
    pub fn signature_of(&self, callee: GlobalId) -> Option<&'m Signature> {
        self.module.signature_seen_from(self.rank, callee)
    }

    /// Its function attributes.
    #[inline]
    pub fn attributes(&self) -> &'m AttributeSet {
        self.module.attributes(self.signature().function)
    }

    /// The attributes of its result.
    pub fn result_attributes(&self) -> &'m AttributeSet {
        self.module.attributes(self.signature().result)
    }

    /// The attributes of one of its parameters.
    #[inline]
    pub fn argument_attributes(&self, index: usize) -> &'m AttributeSet {
        self.module.attributes(self.signature().param(index))
    }

    /// Whether it has this function attribute.
    #[inline]
    pub fn has(&self, attribute: Attribute) -> bool {
        self.attributes().has(attribute)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_fills_one_cache_line() {
        assert_eq!(size_of::<Op>(), 8);
        assert_eq!(size_of::<ValueData>(), 64);
    }
}
