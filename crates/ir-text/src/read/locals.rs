//! The names of values and blocks, which share one namespace and one counter, and operands.

use gyre_ir::hash::{hash_bytes, hash_of};
use gyre_ir::{Block, Name, Type, Value};
use hashbrown::HashTable;

use super::BodyReader;
use crate::cursor::{RawName, unescape};
use crate::error::{ErrorKind, Parsed};
use crate::tables::NumberMap;

/// What a name stands for so far.
#[derive(Clone, Copy, Default)]
enum Local {
    #[default]
    Unseen,
    Value(Value),
    Block(Block),
    /// Used and not yet defined. The value is a placeholder.
    AwaitedValue(Value),
    AwaitedBlock(Block),
}

/// A name that has been looked up.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Number(u32),
    /// A position in [`Locals::named`].
    Named(u32),
}

/// All of a name below 16 bytes, with its length, or else the hash of a longer one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Fingerprint([u64; 2]);

impl Fingerprint {
    const LONG: usize = 16;

    /// For the first `length` bytes of `text`. This is quickest if the text goes on after them.
    #[inline(always)]
    fn new(text: &[u8], length: usize) -> Self {
        if length >= Self::LONG {
            return Self([hash_bytes(&text[..length]), u64::MAX]);
        }
        let bytes = text.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; Self::LONG];
            padded[..length].copy_from_slice(&text[..length]);
            padded
        });
        let name = u128::from_le_bytes(bytes) & ((1 << (8 * length)) - 1);
        Self([name as u64, (name >> 64) as u64 | (length as u64) << 56])
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        // Names differ in any byte, and a product's high bits are the ones that depend on all of them.
        let hash = hash_of(&(self.0[0], self.0[1]));
        hash_of(&(hash ^ hash >> 32))
    }
}

struct Named {
    fingerprint: Fingerprint,
    name: Name,
    local: Local,
}

#[derive(Default)]
pub(super) struct Locals {
    numbered: NumberMap<Local>,
    named: Vec<Named>,
    /// Positions in `named`.
    by_text: HashTable<u32>,
    next_number: u64,
    /// Each name that was used before its definition, with the offset of its first use.
    early_uses: Vec<(Key, usize)>,
}

impl Locals {
    pub(super) fn reset(&mut self, body_bytes: usize) {
        self.numbered.reset(body_bytes);
        self.named.clear();
        // Clearing a hash table costs its capacity, which one huge body must not set for all.
        if self.by_text.capacity() > body_bytes {
            self.by_text = HashTable::new();
        }
        self.by_text.clear();
        self.next_number = 0;
        self.early_uses.clear();
    }

    #[inline(always)]
    fn entry(&mut self, key: Key) -> &mut Local {
        match key {
            Key::Number(number) => self.numbered.entry(number),
            Key::Named(position) => &mut self.named[position as usize].local,
        }
    }

    #[inline]
    fn name(&self, key: Key) -> Option<Name> {
        match key {
            Key::Number(_) => None,
            Key::Named(position) => Some(self.named[position as usize].name),
        }
    }
}

/// Operands.
impl BodyReader<'_, '_> {
    #[inline(always)]
    pub(super) fn typed_value(&mut self) -> Parsed<Value> {
        let ty = self.p.value_type()?;
        self.value(ty)
    }

    /// A comma and a typed value.
    #[inline(always)]
    pub(super) fn next_typed_value(&mut self) -> Parsed<Value> {
        self.p.expect(b',')?;
        self.typed_value()
    }

    #[inline(always)]
    pub(super) fn value(&mut self, ty: Type) -> Parsed<Value> {
        if self.p.peek() == b'%' { self.local_value(ty) } else { self.constant(ty) }
    }

    #[inline(never)]
    fn local_value(&mut self, ty: Type) -> Parsed<Value> {
        let (at, key) = (self.p.at, self.local_name()?);
        match *self.buffers.locals.entry(key) {
            Local::Value(value) | Local::AwaitedValue(value) => {
                self.p.require_type(at, ty, self.b.ty(value)).map(|()| value)
            }
            Local::Unseen => Ok(self.await_value(at, key, ty)),
            Local::Block(_) | Local::AwaitedBlock(_) => Err(self.p.invalid_at(at, IS_BLOCK)),
        }
    }

    #[inline(never)]
    fn await_value(&mut self, at: usize, key: Key, ty: Type) -> Value {
        let placeholder = self.b.placeholder(ty);
        *self.buffers.locals.entry(key) = Local::AwaitedValue(placeholder);
        self.buffers.locals.early_uses.push((key, at));
        placeholder
    }

    /// `label %name`
    #[inline]
    pub(super) fn label(&mut self) -> Parsed<Block> {
        self.p.expect_word("label")?;
        self.block_name()
    }

    pub(super) fn block_name(&mut self) -> Parsed<Block> {
        let (at, key) = (self.p.at, self.local_name()?);
        match *self.buffers.locals.entry(key) {
            Local::Block(block) | Local::AwaitedBlock(block) => Ok(block),
            Local::Unseen => Ok(self.await_block(at, key)),
            Local::Value(_) | Local::AwaitedValue(_) => Err(self.p.invalid_at(at, IS_VALUE)),
        }
    }

    #[inline(never)]
    fn await_block(&mut self, at: usize, key: Key) -> Block {
        let block = self.b.create_block();
        *self.buffers.locals.entry(key) = Local::AwaitedBlock(block);
        self.buffers.locals.early_uses.push((key, at));
        block
    }

    /// The block whose name stands at `at`, anywhere in the text, once the body is read.
    pub(super) fn defined_block(&mut self, at: usize) -> Parsed<Block> {
        self.p.seek(at);
        let key = self.local_name()?;
        match *self.buffers.locals.entry(key) {
            Local::Block(block) => Ok(block),
            Local::Value(_) => Err(self.p.invalid_at(at, IS_VALUE)),
            _ => Err(self.p.undefined(at)),
        }
    }

    #[inline(always)]
    fn local_name(&mut self) -> Parsed<Key> {
        let name = self.p.name(b'%')?;
        Ok(self.key(name))
    }

    #[inline(always)]
    fn key(&mut self, name: RawName) -> Key {
        match name {
            RawName::Number(number) => Key::Number(number),
            RawName::Plain(text) => self.named_key(text),
            RawName::Quoted(text) => self.named_key(&unescape(text)),
        }
    }

    #[inline(never)]
    fn named_key(&mut self, name: &[u8]) -> Key {
        Key::Named(self.position_of_name(name, name.len()))
    }

    /// Where the first `length` bytes of `text` stand in [`Locals::named`]. A new name is added.
    #[inline(always)]
    pub(super) fn position_of_name(&mut self, text: &[u8], length: usize) -> u32 {
        let Locals { named, by_text, .. } = &self.buffers.locals;
        let fingerprint = Fingerprint::new(text, length);
        let known = by_text.find(fingerprint.hash(), |&position| {
            let known = &named[position as usize];
            known.fingerprint == fingerprint
                && (length < Fingerprint::LONG || self.is_spelled(known.name, text, length))
        });
        known.copied().unwrap_or_else(|| self.add_name(&text[..length], fingerprint))
    }

    #[inline(never)]
    fn is_spelled(&self, name: Name, text: &[u8], length: usize) -> bool {
        self.b.name_text(name) == &text[..length]
    }

    #[inline(never)]
    fn add_name(&mut self, text: &[u8], fingerprint: Fingerprint) -> u32 {
        let Locals { named, by_text, .. } = &mut self.buffers.locals;
        let position = named.len() as u32;
        named.push(Named { fingerprint, name: self.b.unique_name(text), local: Local::Unseen });
        by_text.insert_unique(fingerprint.hash(), position, |&it| {
            named[it as usize].fingerprint.hash()
        });
        position
    }
}

/// Definitions.
impl BodyReader<'_, '_> {
    /// The name that an instruction or parameter is given, if any. An empty one is none.
    pub(super) fn eat_defined_name(&mut self) -> Parsed<Option<Key>> {
        if self.p.peek() != b'%' {
            return Ok(None);
        }
        let name = self.p.name(b'%')?;
        Ok(self.defined_key(name))
    }

    #[inline(always)]
    fn defined_key(&mut self, name: RawName) -> Option<Key> {
        if matches!(name, RawName::Quoted([])) { None } else { Some(self.key(name)) }
    }

    /// The key of a definition. Numbers may be skipped; what has no name takes the next one.
    #[inline(always)]
    fn claim(&mut self, at: usize, key: Option<Key>) -> Parsed<Key> {
        let least = self.buffers.locals.next_number;
        let number = match key {
            Some(Key::Number(number)) => number,
            Some(named) => return Ok(named),
            None => least as u32,
        };
        if u64::from(number) < least {
            return Err(self.p.fault_at(at, ErrorKind::OutOfOrder(least)));
        }
        self.buffers.locals.next_number = u64::from(number) + 1;
        Ok(Key::Number(number))
    }

    #[inline(always)]
    pub(super) fn define_value(&mut self, at: usize, key: Option<Key>, value: Value) -> Parsed<()> {
        let key = self.claim(at, key)?;
        match std::mem::replace(self.buffers.locals.entry(key), Local::Value(value)) {
            Local::Unseen => {}
            Local::AwaitedValue(placeholder) => self.resolve(at, placeholder, value)?,
            Local::AwaitedBlock(_) => return Err(self.p.invalid_at(at, IS_BLOCK)),
            Local::Value(_) | Local::Block(_) => return Err(self.p.redefined(at)),
        }
        if let Some(name) = self.buffers.locals.name(key) {
            self.b.set_name(value, Some(name));
        }
        Ok(())
    }

    #[inline(never)]
    fn resolve(&mut self, at: usize, placeholder: Value, value: Value) -> Parsed<()> {
        self.p.require_type(at, self.b.ty(placeholder), self.b.ty(value))?;
        self.b.replace_all_uses(placeholder, value);
        Ok(())
    }

    /// The block that starts here, with or without a label.
    pub(super) fn define_block(&mut self) -> Parsed<Block> {
        let at = self.p.at;
        let key = match self.plainly(
            #[inline(always)]
            |line| line.label(),
        ) {
            Some(key) => Some(key),
            None => self.p.eat_label()?.and_then(|name| self.defined_key(name)),
        };
        let key = self.claim(at, key)?;
        let local = self.buffers.locals.entry(key);
        let block = match *local {
            Local::Unseen => self.b.create_block(),
            Local::AwaitedBlock(block) => block,
            Local::AwaitedValue(_) => return Err(self.p.invalid_at(at, IS_VALUE)),
            Local::Value(_) | Local::Block(_) => return Err(self.p.redefined(at)),
        };
        *local = Local::Block(block);
        self.b.set_block_name(block, self.buffers.locals.name(key));
        Ok(block)
    }

    pub(super) fn check_all_defined(&mut self) -> Parsed<()> {
        let locals = &mut self.buffers.locals;
        for position in 0..locals.early_uses.len() {
            let (key, at) = locals.early_uses[position];
            if let Local::AwaitedValue(_) | Local::AwaitedBlock(_) = locals.entry(key) {
                return Err(self.p.undefined(at));
            }
        }
        Ok(())
    }
}

const IS_BLOCK: &str = "this name is used for a block elsewhere";
const IS_VALUE: &str = "this name is used for a value elsewhere";
