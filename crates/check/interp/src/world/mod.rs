//! Everything outside the function: which objects exist, and what they held before it ran.
//!
//! Nothing is invented until it is read, and the first read's type decides what it is: a pointer
//! to a fresh object, or a plausible number. Both sides of a check share one world, so they see the
//! same objects at the same addresses with the same bytes, in whatever order they look.

mod bytes;
mod describe;
mod invent;
mod memory;
mod respond;
mod style;

use std::cell::{Cell, Ref, RefCell};

use gyre_ir::Ident;
use gyre_ir::entity::Table;
use gyre_ir::hash::Map;

pub(crate) use bytes::{Byte, Bytes, decode, encode, member_offset};
pub(crate) use invent::Room;
pub(crate) use memory::{CHUNK, ChunkBytes, Fill, Location, Memory, pieces};
pub(crate) use respond::{Response, respond};
pub(crate) use style::{Constraints, Rng, Style, Traits, derive_key};

use crate::machine::Callees;
use crate::{Datum, Input, Pointer, Unsupported};

/// The least alignment of an object, and the least distance between two.
const SPACING: u64 = 1 << 8;
const FIRST_ADDRESS: u64 = 1 << 12;

gyre_ir::entity! {
    /// An [`Object`] of a world.
    pub(crate) struct ObjectId;
}

/// Where an object comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Global(Ident),
    /// The block with this label.
    Label(Ident),
    Stack,
    /// An allocator that the run followed.
    Heap,
    /// Some other part of the program made it.
    Invented,
}

/// Who else can reach an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exposure {
    /// No one: a stack object or fresh allocation that has not escaped.
    Hidden,
    /// Only the caller, after the return: the object of a `noalias` argument.
    Caller,
    /// Any unknown function.
    Shared,
}

/// An allocation.
pub(crate) struct Object {
    pub(crate) origin: Origin,
    /// Decides its contents. It does not depend on the order in which objects were found.
    pub(crate) key: u64,
    pub(crate) base: u64,
    pub(crate) size: u64,
    /// Where the first pointer to it points, from `base`.
    pub(crate) anchor: u64,
    pub(crate) is_constant: bool,
    /// For a constant, a hash of what it holds. It is its key too, if its address does not matter.
    pub(crate) contents: Option<u64>,
    /// How it started out. [`World::exposure`] says how it is now.
    pub(crate) exposure: Exposure,
    /// The least and the greatest offset from `base` that the original has needed.
    pub(crate) needed: Cell<Option<(u64, u64)>>,
}

impl Origin {
    /// Whether the run itself allocates such objects, so that the two sides may have different ones.
    pub(crate) fn is_allocated(&self) -> bool {
        matches!(self, Self::Stack | Self::Heap)
    }
}

/// How the address of an object is aligned, in bytes.
#[derive(Clone, Copy)]
pub(crate) enum Alignment {
    AtLeast(u64),
    /// To this and no more, so that an access which assumes more is misaligned.
    Exactly(u64),
}

/// What is the same for all inputs of a search.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub(crate) callees: Callees,
    /// Whether either function has alias scopes, which let calls move past stores.
    pub(crate) has_scopes: bool,
    /// Zero for the usual addresses. Any other number moves every object.
    pub(crate) shift: u64,
}

impl Object {
    pub(crate) fn new(origin: Origin, key: u64, size: u64, exposure: Exposure) -> Self {
        Self {
            origin,
            key,
            base: 0,
            size,
            anchor: 0,
            is_constant: false,
            contents: None,
            exposure,
            needed: Cell::new(None),
        }
    }
}

pub(crate) struct World<'i> {
    pub(crate) input: &'i Input,
    pub(crate) rules: Rules,
    objects: RefCell<Table<ObjectId, Object>>,
    by_key: RefCell<Map<u64, ObjectId>>,
    /// The bytes invented so far, by the key of their [`Fill`] and their chunk.
    contents: RefCell<Map<(u64, u64), ChunkBytes>>,
    /// The pointers invented so far, by key.
    pointers: RefCell<Map<u64, Pointer>>,
    /// The last two of them that point to objects of their own and may be overlapped.
    recent: Cell<[Option<Pointer>; 2]>,
    /// Each object that the original let escape, and the new function's counterpart of it.
    escaped: RefCell<Map<ObjectId, ObjectId>>,
    /// The key of each value that was asked for, in order.
    pub(crate) invented: RefCell<Vec<u64>>,
    replies: Cell<u64>,
    /// The number of the last event at which the callee could have ended the run.
    pub(crate) last_way_out: Cell<Option<u64>>,
    clobbers: Cell<u64>,
    notes: RefCell<Vec<(Pointer, Datum)>>,
}

impl<'i> World<'i> {
    pub(crate) fn new(input: &'i Input, rules: Rules) -> Self {
        Self {
            input,
            rules,
            objects: RefCell::default(),
            by_key: RefCell::default(),
            contents: RefCell::default(),
            pointers: RefCell::default(),
            recent: Cell::default(),
            escaped: RefCell::default(),
            invented: RefCell::default(),
            replies: Cell::new(0),
            last_way_out: Cell::new(None),
            clobbers: Cell::new(0),
            notes: RefCell::default(),
        }
    }

    pub(crate) fn style(&self) -> &'i Style {
        &self.input.style
    }

    pub(crate) fn rng(&self, key: u64) -> Rng {
        Rng::new(self.style().seed, key)
    }

    /// How many events have been answered.
    pub(crate) fn replies(&self) -> u64 {
        self.replies.get()
    }

    /// How many of them changed shared memory at large.
    pub(crate) fn clobbers(&self) -> u64 {
        self.clobbers.get()
    }

    pub(crate) fn object(&self, id: ObjectId) -> Ref<'_, Object> {
        Ref::map(self.objects.borrow(), |objects| &objects[id])
    }

    /// Gives `object` an address, unless one with its key has one, and points at its anchor.
    pub(crate) fn place(
        &self,
        mut object: Object,
        alignment: Alignment,
    ) -> Result<Pointer, Unsupported> {
        let (mut objects, mut by_key) = (self.objects.borrow_mut(), self.by_key.borrow_mut());
        let id = match by_key.get(&object.key) {
            Some(&id) => id,
            None => {
                let (last, shift) =
                    (objects.keys().next_back().map(|last| &objects[last]), self.rules.shift);
                let free = last.map_or(FIRST_ADDRESS + shift * 0x0101_0100, |last| {
                    last.base + last.size + SPACING * (1 + shift)
                });
                let (multiple, skew) = match alignment {
                    Alignment::Exactly(align) if shift % 2 == 0 => (2 * align, align),
                    Alignment::Exactly(align) | Alignment::AtLeast(align) => (align, 0),
                };
                let anchor = (free + object.anchor).next_multiple_of(multiple.max(SPACING)) + skew;
                object.base = anchor - object.anchor;
                if object.size.saturating_add(object.base) >= 1 << 46 {
                    return Err(Unsupported::AddressSpace);
                }
                *by_key.entry(object.key).or_insert(objects.push(object))
            }
        };
        Ok(Pointer::in_object(id, objects[id].base + objects[id].anchor))
    }

    /// The object that `pointer` may reach.
    pub(crate) fn target(&self, pointer: Pointer) -> Option<ObjectId> {
        pointer.object.or_else(|| {
            let objects = self.objects.borrow();
            let id = objects.keys().rfind(|&id| objects[id].base <= pointer.address)?;
            (pointer.address - objects[id].base <= objects[id].size).then_some(id)
        })
    }

    pub(crate) fn is_stack(&self, pointer: Pointer) -> bool {
        pointer.object.is_some_and(|id| self.object(id).origin == Origin::Stack)
    }

    /// Whether `pointer` is into an object that the run has allocated.
    pub(crate) fn is_allocated(&self, pointer: Pointer) -> bool {
        pointer.object.is_some_and(|id| self.object(id).origin.is_allocated())
    }

    /// For the key of each invented object, the bytes around its anchor that the original needed.
    pub(crate) fn needed_room(&self) -> Map<u64, Room> {
        let objects = self.objects.borrow();
        let invented =
            objects.keys().map(|id| &objects[id]).filter(|it| it.origin == Origin::Invented);
        let room = |object: &Object| {
            let (start, end) = object.needed.get()?;
            let (before, after) =
                (object.anchor.saturating_sub(start), end.saturating_sub(object.anchor));
            Some((object.key, Room { before, after }))
        };
        invented.filter_map(room).collect()
    }

    pub(crate) fn exposure(&self, id: ObjectId) -> Exposure {
        match self.object(id).exposure {
            Exposure::Shared => Exposure::Shared,
            _ if self.escaped.borrow().contains_key(&id) => Exposure::Shared,
            at_first => at_first,
        }
    }

    /// Lets unknown code reach `id` from now on, and `counterpart` in the new function.
    pub(crate) fn escape(&self, id: ObjectId, counterpart: ObjectId) {
        if self.object(id).exposure != Exposure::Shared {
            self.escaped.borrow_mut().insert(id, counterpart);
        }
    }

    /// The new function's object for the original's `id`, if that has escaped.
    pub(crate) fn counterpart(&self, id: ObjectId) -> Option<ObjectId> {
        self.escaped.borrow().get(&id).copied()
    }

    /// Replaces the unread bytes that have been decided.
    pub(crate) fn resolve(&self, bytes: &mut [Byte]) {
        let (contents, mut last) = (self.contents.borrow(), None);
        for byte in bytes {
            let Byte::Unread { fill, offset } = *byte else { continue };
            let key = (fill, u64::from(offset) / CHUNK as u64);
            last.take_if(|(known, _)| *known != key);
            if let (_, Some(chunk)) = *last.get_or_insert_with(|| (key, contents.get(&key))) {
                *byte = chunk[offset as usize % CHUNK].unwrap_or(*byte);
            }
        }
    }

    /// What an unread byte is, deciding for `proposal` if it is still open.
    pub(crate) fn settle(&self, byte: Byte, proposal: Byte) -> Byte {
        let Byte::Unread { fill, offset } = byte else { return byte };
        let (chunk, index) = (u64::from(offset) / CHUNK as u64, offset as usize % CHUNK);
        *self.contents.borrow_mut().entry((fill, chunk)).or_default()[index].get_or_insert(proposal)
    }

    /// [`Self::settle`] for each byte.
    pub(crate) fn settle_all(&self, bytes: &mut [Byte], proposals: &[Byte]) {
        for (byte, &proposal) in bytes.iter_mut().zip(proposals) {
            *byte = self.settle(*byte, proposal);
        }
    }

    /// [`Self::settle`] where no type suggests anything.
    pub(crate) fn force(&self, byte: Byte) -> Byte {
        let Byte::Unread { fill, offset } = byte else { return byte };
        self.settle(byte, Byte::exactly(self.rng(derive_key(fill, offset)).word() as u8))
    }
}
