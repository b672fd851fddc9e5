//! What a body carries besides its meaning: names, block labels, locations and metadata.

use std::borrow::Cow;
use std::num::NonZeroU32;

use super::{Block, Function, Inst, Value};
use crate::entity::known;
use crate::{
    Attachment, DebugLocation, DebugRecord, Ident, Md, MdKind, MdNode, MdOrigin, Op, RecordId,
};

/// The name of a value or block. See [`Function::name_text`].
///
/// Names given by the input are unique in their function. One derived by a pass is a wish: the
/// printer adds a number where it would clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name(NonZeroU32);

/// A name is stored as four bytes of length, then its text. It is known by the offset of the text.
const LENGTH_BYTES: usize = 4;
/// A derived name keeps at most this much of its base, so that copies of copies stay short.
const LONGEST_BASE: usize = 64;

impl Name {
    /// Whether a pass made it, so that it may not be unique.
    #[inline]
    pub fn is_derived(self) -> bool {
        self.0.get() & 1 == 1
    }
}

/// Adds the length of a name to `pool`. Its text must follow.
#[inline]
fn start_name(pool: &mut Vec<u8>, length: usize, is_derived: bool) -> Name {
    let bytes: [u8; LENGTH_BYTES] = (length as u32).to_ne_bytes();
    pool.extend_from_slice(&bytes);
    let packed = u32::try_from(pool.len() << 1 | usize::from(is_derived));
    Name(packed.ok().and_then(NonZeroU32::new).expect("names take less than 2 GiB"))
}

/// Names.
impl Function<'_> {
    /// The name of an instruction or argument. One without a name is numbered on output.
    #[inline]
    pub fn name(&self, value: Value) -> Option<Name> {
        self.values[value].name
    }

    /// The name of a block.
    #[inline]
    pub fn block_name(&self, block: Block) -> Option<Name> {
        self.blocks[block].name
    }

    /// The bytes of a name, without quotes or escapes.
    #[inline]
    pub fn name_text(&self, name: Name) -> &[u8] {
        let (before, text) = self.names.split_at(name.0.get() as usize >> 1);
        let length = before.last_chunk().expect("the length stands before the text");
        &text[..u32::from_ne_bytes(*length) as usize]
    }

    /// Stores a name that nothing else in the function has.
    #[inline]
    pub fn unique_name(&mut self, text: &[u8]) -> Name {
        let name = start_name(&mut self.names, text.len(), false);
        self.names.extend_from_slice(text);
        name
    }

    /// Stores a name that something else in the function may have.
    pub fn loose_name(&mut self, text: &str) -> Name {
        let name = start_name(&mut self.names, text.len(), true);
        self.names.extend_from_slice(text.as_bytes());
        name
    }

    /// Stores `base` followed by `suffix`. What derives from something unnamed is unnamed.
    pub fn derived_name(&mut self, base: Option<Name>, suffix: &str) -> Option<Name> {
        let (start, length) =
            (base?.0.get() as usize >> 1, self.name_text(base?).len().min(LONGEST_BASE));
        let name = start_name(&mut self.names, length + suffix.len(), true);
        self.names.extend_from_within(start..start + length);
        self.names.extend_from_slice(suffix.as_bytes());
        Some(name)
    }

    /// Stores a name at the end of another pool.
    #[inline]
    pub(super) fn copy_name(&self, name: Name, pool: &mut Vec<u8>) -> Name {
        let text = self.name_text(name);
        let copy = start_name(pool, text.len(), name.is_derived());
        pool.extend_from_slice(text);
        copy
    }

    /// Stores a name of another function, which something in this one may have too.
    pub fn imported_name(&mut self, source: &Self, name: Option<Name>) -> Option<Name> {
        let text = source.name_text(name?);
        let text = &text[..text.len().min(LONGEST_BASE)];
        let copy = start_name(&mut self.names, text.len(), true);
        self.names.extend_from_slice(text);
        Some(copy)
    }

    /// Names an instruction or argument.
    #[inline]
    pub fn set_name(&mut self, value: Value, name: Option<Name>) {
        self.values[value].name = name;
    }

    /// Names a block.
    #[inline]
    pub fn set_block_name(&mut self, block: Block, name: Option<Name>) {
        self.blocks[block].name = name;
    }
}

/// Blocks whose address is taken. They are pinned: never removed, merged away or copied.
impl Function<'_> {
    /// Whether a `blockaddress` anywhere in the module names `block`.
    #[inline]
    pub fn is_address_taken(&self, block: Block) -> bool {
        self.blocks[block].is_address_taken
    }

    /// Each pinned block, with the label by which `blockaddress` constants know it.
    ///
    /// That label is the one in the input, whatever number the block has by now.
    pub fn address_labels(&self) -> &[(Ident, Block)] {
        &self.address_labels
    }

    /// The block that `blockaddress` constants know by this label.
    pub fn block_with_label(&self, label: &Ident) -> Option<Block> {
        self.address_labels.iter().find(|entry| entry.0 == *label).map(|entry| entry.1)
    }

    /// Pins `block`, which `blockaddress` constants know by `label`.
    pub fn take_address(&mut self, block: Block, label: Ident) {
        self.blocks[block].is_address_taken = true;
        self.address_labels.push((label, block));
    }
}

/// Metadata.
impl Function<'_> {
    /// The `!dbg` location of an instruction or debug record.
    #[inline]
    pub fn location(&self, inst: Inst) -> Option<Md> {
        self.values[inst.value()].location
    }

    /// The other metadata on `inst`.
    #[inline]
    pub fn attachments(&self, inst: Inst) -> &[Attachment] {
        let data = &self.values[inst.value()];
        let first = data.first_attachment as usize;
        known(self.attachments.get(first..first + usize::from(data.attachment_count)))
    }

    /// The metadata of one kind on `inst`.
    #[inline]
    pub fn attachment(&self, inst: Inst, kind: MdKind) -> Option<Md> {
        self.attachments(inst).iter().find(|it| it.kind == kind).map(|it| it.node)
    }

    /// The node behind `md`. One from the input is decoded on demand, and usually kept.
    pub fn node(&self, md: Md) -> Option<Cow<'_, MdNode>> {
        match md.origin() {
            MdOrigin::Fresh(index) => Some(Cow::Borrowed(&self.fresh_nodes[index])),
            _ => self.module.kept_node(md),
        }
    }

    /// What `md` says, if it is a `DILocation`.
    pub fn debug_location(&self, md: Md) -> Option<DebugLocation> {
        match md.origin() {
            MdOrigin::Fresh(index) => self.fresh_nodes[index].as_location(),
            _ => self.module.node(md)?.as_location(),
        }
    }

    /// The nodes that were added to this function, used or not.
    pub fn fresh_nodes(&self) -> &[MdNode] {
        &self.fresh_nodes
    }

    /// The debug record behind an id.
    #[inline]
    pub fn record(&self, id: RecordId) -> &DebugRecord {
        &self.records[id]
    }

    /// Sets the `!dbg` location.
    #[inline]
    pub fn set_location(&mut self, inst: Inst, location: Option<Md>) {
        self.values[inst.value()].location = location;
    }

    /// Replaces the metadata on `inst`. Panics if there are more than `u16::MAX` attachments.
    #[inline]
    pub fn set_attachments(&mut self, inst: Inst, attachments: &[Attachment]) {
        let data = &mut self.values[inst.value()];
        data.first_attachment = self.attachments.len() as u32;
        data.attachment_count = attachments.len().try_into().expect("few attachments");
        for &attachment in attachments {
            self.attachments.push(attachment);
        }
    }

    /// Sets or removes the metadata of one kind on `inst`.
    pub fn set_attachment(&mut self, inst: Inst, kind: MdKind, node: Option<Md>) {
        if self.attachment(inst, kind) != node {
            let others = self.attachments(inst).iter().copied().filter(|it| it.kind != kind);
            let all = others.chain(node.map(|node| Attachment { kind, node }));
            self.set_attachments(inst, &all.collect::<smallvec::SmallVec<[_; 4]>>());
        }
    }

    /// Adds a node. `make` is given the node's own reference, since a loop's id names itself.
    pub fn add_node(&mut self, make: impl FnOnce(Md) -> MdNode) -> Md {
        let md = Md::new(MdOrigin::Fresh(self.fresh_nodes.len()));
        self.fresh_nodes.push(make(md));
        md
    }

    /// Replaces a node that [`Self::add_node`] gave, so that nodes can refer to each other.
    pub fn set_fresh_node(&mut self, md: Md, node: MdNode) {
        let MdOrigin::Fresh(index) = md.origin() else { panic!("only a fresh node can change") };
        self.fresh_nodes[index] = node;
    }

    /// Stores a debug record, and returns the operation of an instruction that stands for it.
    #[inline]
    pub fn add_record(&mut self, record: DebugRecord) -> Op {
        Op::Debug(self.records.push(record))
    }
}
