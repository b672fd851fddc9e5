//! Everything outside the function: which objects exist, and what they held before it ran.
//!
//! Nothing is invented until it is read, and the first read's type decides what it is: a pointer
//! to a fresh object, or a plausible number. Both sides of a check share one world, so they see the
//! same objects at the same addresses with the same bytes, in whatever order they look.

mod bytes;
mod memory;
mod respond;
mod style;

use std::cell::{Cell, Ref, RefCell};

use gyre_ir::entity::{Entity, Table};
use gyre_ir::hash::Map;
use gyre_ir::{Ident, Module, Type};

pub(crate) use bytes::{Byte, Bytes, decode, encode, member_offset};
pub(crate) use memory::{CHUNK, ChunkBytes, Fill, Memory, Place};
pub(crate) use respond::{Response, respond};
pub(crate) use style::{Dice, Habits, Style, Wish, derive_key};

use crate::eval::float;
use crate::machine::Callees;
use crate::{Datum, Input, Pointer, Unsupported};

/// The bytes before and after an invented pointer that may be accessed.
const ROOM_BEFORE: u64 = 1 << 10;
const ROOM_AFTER: u64 = 1 << 16;
/// The least alignment of an object, and the least distance between two.
const SPACING: u64 = 1 << 8;
const FIRST_ADDRESS: u64 = 1 << 12;
/// How many invented values are remembered for a report.
const NOTES: usize = 12;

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
    /// How it started out. [`World::exposure`] says how it is now.
    pub(crate) exposure: Exposure,
}

impl Object {
    pub(crate) fn new(origin: Origin, key: u64, size: u64, exposure: Exposure) -> Self {
        Self { origin, key, base: 0, size, anchor: 0, is_constant: false, exposure }
    }
}

pub(crate) struct World<'i> {
    pub(crate) input: &'i Input,
    pub(crate) callees: Callees,
    objects: RefCell<Table<ObjectId, Object>>,
    by_key: RefCell<Map<u64, ObjectId>>,
    /// The bytes invented so far, by the key of their [`Fill`] and their chunk.
    contents: RefCell<Map<(u64, u64), ChunkBytes>>,
    /// The pointers invented so far, by key.
    pointers: RefCell<Map<u64, Pointer>>,
    last_shared: Cell<Option<Pointer>>,
    /// Each object that the original let escape, and the new function's counterpart of it.
    escaped: RefCell<Map<ObjectId, ObjectId>>,
    /// The key of each value that was asked for, in order.
    pub(crate) invented: RefCell<Vec<u64>>,
    replies: Cell<u64>,
    clobbers: Cell<u64>,
    notes: RefCell<Vec<(Pointer, Datum)>>,
}

impl<'i> World<'i> {
    pub(crate) fn new(input: &'i Input, callees: Callees) -> Self {
        Self {
            input,
            callees,
            objects: RefCell::default(),
            by_key: RefCell::default(),
            contents: RefCell::default(),
            pointers: RefCell::default(),
            last_shared: Cell::new(None),
            escaped: RefCell::default(),
            invented: RefCell::default(),
            replies: Cell::new(0),
            clobbers: Cell::new(0),
            notes: RefCell::default(),
        }
    }

    pub(crate) fn style(&self) -> &'i Style {
        &self.input.style
    }

    pub(crate) fn dice(&self, key: u64) -> Dice {
        Dice::new(self.style().seed, key)
    }

    /// How many events have been answered.
    pub(crate) fn replies(&self) -> u64 {
        self.replies.get()
    }

    /// How many of them changed shared memory at large.
    pub(crate) fn clobbers(&self) -> u64 {
        self.clobbers.get()
    }

    pub(crate) fn make_constant(&self, id: ObjectId) {
        self.objects.borrow_mut()[id].is_constant = true;
    }

    pub(crate) fn object(&self, id: ObjectId) -> Ref<'_, Object> {
        Ref::map(self.objects.borrow(), |objects| &objects[id])
    }

    /// Gives `object` an address, unless one with its key has one, and points at its anchor.
    pub(crate) fn place(&self, mut object: Object, align: u64) -> Result<Pointer, Unsupported> {
        let (mut objects, mut by_key) = (self.objects.borrow_mut(), self.by_key.borrow_mut());
        let id = match by_key.get(&object.key) {
            Some(&id) => id,
            None => {
                let last = objects.keys().next_back().map(|last| &objects[last]);
                let free = last.map_or(FIRST_ADDRESS, |last| last.base + last.size + SPACING);
                let anchor = (free + object.anchor).next_multiple_of(align.max(SPACING));
                object.base = anchor - object.anchor;
                if object.size.saturating_add(object.base) >= 1 << 46 {
                    return Err(Unsupported::AddressSpace);
                }
                *by_key.entry(object.key).or_insert(objects.push(object))
            }
        };
        Ok(Pointer { address: objects[id].base + objects[id].anchor, object: Some(id) })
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

    /// The value of type `ty` that belongs to `key`. A unique pointer's object gets `exposure`.
    pub(crate) fn invent(
        &self,
        module: &Module,
        ty: Type,
        key: u64,
        wish: &Wish,
        exposure: Exposure,
    ) -> Result<Datum, Unsupported> {
        self.invented.borrow_mut().push(key);
        let other = self.input.second_thoughts.get(&key).map(|&seed| self.style().reseeded(seed));
        let style = other.as_ref().unwrap_or(self.style());
        let mut dice = Dice::new(style.seed, key);
        Datum::build(module, ty, &mut |ty, width| {
            Ok(if ty.is_pointer() {
                Datum::Pointer(self.invent_pointer(style, dice.word(), wish, exposure)?)
            } else if let Some(kind) = ty.float_kind() {
                Datum::Bits(float::from_host(kind, style.float(&mut dice))?)
            } else {
                Datum::Bits(style.integer(&mut dice, width, wish))
            })
        })
    }

    fn invent_pointer(
        &self,
        style: &Style,
        key: u64,
        wish: &Wish,
        unique: Exposure,
    ) -> Result<Pointer, Unsupported> {
        if let Some(&pointer) = self.pointers.borrow().get(&key) {
            return Ok(pointer);
        }
        let mut dice = self.dice(key);
        let may_overlap = !wish.is_unique && !self.style().is_cramped && wish.size < ROOM_AFTER / 2;
        let pointer = match self.last_shared.get() {
            _ if !wish.is_non_null && dice.chance(style.null) => Pointer::NULL,
            Some(last) if may_overlap && wish.align <= SPACING && dice.chance(style.overlap) => {
                let stride = dice.pick(&[4, 8, 8, 16]).max(wish.align);
                last.plus(dice.pick(&[0, 0, 1, 1, 2, 3, 4, 6, -1i64 as u64]).wrapping_mul(stride))
            }
            _ => {
                let cramped = (0, dice.pick(&[0, 1, 4, 8, 16, 24, 64]));
                let (anchor, room) =
                    if style.is_cramped { cramped } else { (ROOM_BEFORE, ROOM_AFTER) };
                let exposure = if wish.is_unique { unique } else { Exposure::Shared };
                let size = room.max(wish.size).saturating_add(anchor);
                let object =
                    Object { anchor, ..Object::new(Origin::Invented, key, size, exposure) };
                let pointer = self.place(object, wish.align)?;
                if !wish.is_unique {
                    self.last_shared.set(Some(pointer));
                }
                pointer
            }
        };
        self.pointers.borrow_mut().insert(key, pointer);
        Ok(pointer)
    }

    /// What an unread byte is, if that has been decided. Any other byte is itself.
    pub(crate) fn peek(&self, byte: Byte) -> Byte {
        let Byte::Unread { fill, offset } = byte else { return byte };
        let (chunk, index) = (u64::from(offset) / CHUNK as u64, offset as usize % CHUNK);
        self.contents.borrow().get(&(fill, chunk)).and_then(|chunk| chunk[index]).unwrap_or(byte)
    }

    /// What an unread byte is, deciding for `proposal` if it is still open.
    pub(crate) fn settle(&self, byte: Byte, proposal: Byte) -> Byte {
        let Byte::Unread { fill, offset } = byte else { return byte };
        let (chunk, index) = (u64::from(offset) / CHUNK as u64, offset as usize % CHUNK);
        *self.contents.borrow_mut().entry((fill, chunk)).or_default()[index].get_or_insert(proposal)
    }

    /// [`Self::settle`] where no type suggests anything.
    pub(crate) fn force(&self, byte: Byte) -> Byte {
        let Byte::Unread { fill, offset } = byte else { return byte };
        self.settle(byte, Byte::exactly(self.dice(derive_key(fill, offset)).word() as u8))
    }

    /// Remembers that `datum` was invented for the memory at `pointer`.
    pub(crate) fn note(&self, pointer: Pointer, datum: &Datum) {
        let mut notes = self.notes.borrow_mut();
        if notes.len() < NOTES {
            notes.push((pointer, datum.clone()));
        }
    }

    /// The first values that were invented for memory, for a person to read.
    pub(crate) fn describe_memory(&self) -> Vec<String> {
        let describe = |(pointer, datum): &(Pointer, Datum)| {
            format!("[{}] = {}", self.describe(&Datum::Pointer(*pointer)), self.describe(datum))
        };
        self.notes.borrow().iter().map(describe).collect()
    }

    /// A value, with each pointer as the name of an object and an offset.
    pub(crate) fn describe(&self, datum: &Datum) -> String {
        if let Datum::Members(members) = datum {
            let members: Vec<String> = members.iter().map(|it| self.describe(it)).collect();
            return format!("{{{}}}", members.join(", "));
        }
        let target = datum.as_pointer().and_then(|it| Some((it.address, self.target(it)?)));
        let Some((address, id)) = target else { return datum.to_string() };
        let object = self.object(id);
        let name = match &object.origin {
            Origin::Global(name) => format!("@{name}"),
            Origin::Label(name) => format!("label %{name}"),
            Origin::Stack => format!("stack{}", id.index()),
            Origin::Invented => format!("object{}", id.index()),
        };
        match address.wrapping_sub(object.base + object.anchor) as i64 {
            0 => name,
            offset => format!("{name}{offset:+}"),
        }
    }
}
