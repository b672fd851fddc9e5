//! The final names of one function's values and blocks.

use std::ops::Range;

use gyre_ir::entity::SideTable;
use gyre_ir::hash::hash_bytes;
use gyre_ir::{Block, ConstantKind, Function, Ident, Name, Type, Value, write_name};
use hashbrown::hash_table::{Entry, HashTable};

use super::text::Text;
use crate::cursor::window;

/// How the printer spells each value and block of a function, as that function is now.
///
/// What has no name is numbered. A name from the input is kept, and so is the label by which
/// `blockaddress` knows a block. A derived name gets a number appended if it is taken.
#[derive(Default)]
pub struct Names {
    /// Every spelling, with its sigil. That of a value may follow its type and a space.
    text: Text,
    values: SideTable<Value, Spelling>,
    blocks: SideTable<Block, Spelling>,
    /// What has a derived name. These are spelled last, when all other names are known.
    derived: Vec<(Local, Name)>,
    /// The spellings of the names from the input.
    named: Vec<Spelling>,
}

/// A range of [`Names::text`]. The default is [`DETACHED`].
#[derive(Clone, Copy)]
struct Spelling {
    start: u32,
    len: u32,
    /// How many bytes before `start` hold the type and a space. Zero if they are not kept.
    type_len: u32,
}

/// What stands for a value or block that is not in the body, as only a broken one can mention.
const DETACHED: &str = "%<detached>";
/// A spelling up to this long is copied with one fixed-size move.
const SHORT: usize = 32;

impl Default for Spelling {
    fn default() -> Self {
        Self { start: 0, len: DETACHED.len() as u32, type_len: 0 }
    }
}

#[derive(Clone, Copy)]
enum Local {
    Value(Value),
    Block(Block),
}

impl Names {
    /// Names everything in `function`, in time that is linear in its size.
    pub fn new(function: &Function) -> Self {
        let mut names = Self::default();
        names.assign(function);
        names
    }

    /// A value of that function as an operand, without its type: `%5`, `@g` or `42`.
    pub fn value(&self, function: &Function, value: Value) -> String {
        let mut out = Text::default();
        self.put_value(function, value, &mut out);
        Text::string(out.bytes)
    }

    /// A block as an operand: `%for.body` or `%5`.
    pub fn block(&self, block: Block) -> String {
        Text::string(self.block_bytes(block).to_vec())
    }

    pub(super) fn assign(&mut self, function: &Function) {
        self.text.clear();
        self.text.put(DETACHED);
        self.values.reset(function.value_capacity());
        self.blocks.reset(function.block_capacity());
        self.derived.clear();
        self.named.clear();
        for (label, block) in function.address_labels() {
            if let Ident::Named(_) = label {
                let spelling =
                    self.spell(function, Local::Block(*block), |text| text.ident(b'%', label));
                self.named.push(spelling);
            }
        }
        let mut next_number = 0;
        for argument in function.arguments() {
            self.name(function, Local::Value(argument), function.name(argument), &mut next_number);
        }
        for block in function.blocks() {
            if self.blocks[block].start == 0 {
                self.name(
                    function,
                    Local::Block(block),
                    function.block_name(block),
                    &mut next_number,
                );
            }
            for value in function.insts_and_records(block).map(|inst| inst.value()) {
                if function.ty(value) != Type::VOID {
                    self.name(
                        function,
                        Local::Value(value),
                        function.name(value),
                        &mut next_number,
                    );
                }
            }
        }
        self.spell_constants(function);
        if !self.derived.is_empty() {
            self.name_derived(function);
        }
        self.text.put([0; SHORT]);
    }

    #[inline(always)]
    fn name(
        &mut self,
        function: &Function,
        local: Local,
        name: Option<Name>,
        next_number: &mut u32,
    ) {
        match name.filter(|&name| !function.name_text(name).is_empty()) {
            Some(name) if name.is_derived() => self.derived.push((local, name)),
            Some(name) => {
                let spelling =
                    self.spell(function, local, |text| put_name(function.name_text(name), text));
                self.named.push(spelling);
            }
            None => {
                let number = std::mem::replace(next_number, *next_number + 1);
                self.spell(
                    function,
                    local,
                    #[inline(always)]
                    |text| text.number_after("%", number),
                );
            }
        }
    }

    #[inline(always)]
    fn spell(
        &mut self,
        function: &Function,
        local: Local,
        put: impl FnOnce(&mut Text),
    ) -> Spelling {
        let type_len = match local {
            Local::Value(value) => self.text.common_type_and_space(function.ty(value)),
            Local::Block(_) => 0,
        };
        let start = self.text.bytes.len();
        put(&mut self.text);
        let spelling = Spelling {
            start: start as u32,
            len: (self.text.bytes.len() - start) as u32,
            type_len: type_len as u32,
        };
        match local {
            Local::Value(value) => self.values[value] = spelling,
            Local::Block(block) => self.blocks[block] = spelling,
        }
        spelling
    }

    /// Spells the constants that are short and hold no hole, since most are used several times.
    fn spell_constants(&mut self, function: &Function) {
        for (value, constant) in function.constants() {
            if let ConstantKind::Int(_) | ConstantKind::Zero | ConstantKind::Global(_) =
                constant.kind
            {
                self.spell(function, Local::Value(value), |text| {
                    text.constant(function.module(), constant)
                });
            }
        }
    }

    fn name_derived(&mut self, function: &Function) {
        // A name from the input matters only if a derived one may become it.
        let mut stems = [false; 256];
        for &(_, name) in &self.derived {
            stems[stem_class(function.name_text(name))] = true;
        }
        self.named.retain(|it| match &self.text.bytes[it.range()][1..] {
            [b'"', ..] => true,
            name => stems[stem_class(name)],
        });
        let mut taken = Taken(HashTable::with_capacity(self.named.len() + self.derived.len()));
        for spelling in &self.named {
            taken.insert(&self.text.bytes, spelling.range());
        }
        // One counter serves all names, so that many copies of one name stay linear.
        let (mut candidate, mut counter) = (Vec::new(), 0u64);
        for position in 0..self.derived.len() {
            let (local, name) = self.derived[position];
            let base = function.name_text(name);
            base.clone_into(&mut candidate);
            self.spell(function, local, |text| {
                let start = text.bytes.len();
                put_name(&candidate, text);
                while !taken.insert(&text.bytes, start..text.bytes.len()) {
                    counter += 1;
                    candidate.truncate(base.len());
                    candidate.extend_from_slice(itoa::Buffer::new().format(counter).as_bytes());
                    text.bytes.truncate(start);
                    put_name(&candidate, text);
                }
            });
        }
    }

    #[inline(always)]
    pub(super) fn put_value(&self, function: &Function, value: Value, out: &mut Text) {
        match self.values[value] {
            Spelling { start: 0, .. } => put_unspelled(function, value, out),
            Spelling { start, len, .. } => self.put(start, len, out),
        }
    }

    #[inline(always)]
    pub(super) fn put_typed_value(&self, function: &Function, value: Value, out: &mut Text) {
        match self.values[value] {
            Spelling { type_len: 0, .. } => self.put_rarely_typed_value(function, value, out),
            Spelling { start, len, type_len } => self.put(start - type_len, type_len + len, out),
        }
    }

    #[inline(never)]
    fn put_rarely_typed_value(&self, function: &Function, value: Value, out: &mut Text) {
        out.ty(function.module(), function.ty(value));
        out.put(" ");
        self.put_value(function, value, out);
    }

    /// A block's name without its sigil.
    #[inline(always)]
    pub(super) fn put_label(&self, block: Block, out: &mut Text) {
        self.put(self.blocks[block].start + 1, self.blocks[block].len - 1, out);
    }

    #[inline(always)]
    pub(super) fn put_block(&self, block: Block, out: &mut Text) {
        self.put(self.blocks[block].start, self.blocks[block].len, out);
    }

    #[inline(always)]
    fn put(&self, start: u32, len: u32, out: &mut Text) {
        let (start, len) = (start as usize, len as usize);
        match window::<SHORT>(&self.text.bytes, start) {
            Some(short) if len <= SHORT => out.put_padded(short, len),
            _ => put_long(&self.text.bytes, start..start + len, out),
        }
    }

    pub(super) fn block_bytes(&self, block: Block) -> &[u8] {
        &self.text.bytes[self.blocks[block].range()]
    }
}

impl Spelling {
    fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[cold]
fn put_long(text: &[u8], range: Range<usize>, out: &mut Text) {
    out.put(&text[range]);
}

#[inline(never)]
fn put_unspelled(function: &Function, value: Value, out: &mut Text) {
    match function.as_constant(value) {
        Some(constant) => out.constant(function.module(), constant),
        None => out.put(DETACHED),
    }
}

fn put_name(name: &[u8], text: &mut Text) {
    text.put("%");
    write_name(name, &mut text.bytes);
}

/// A number below 256 that stays the same when digits are appended to `name`.
fn stem_class(name: &[u8]) -> usize {
    let last = name.iter().rposition(|byte| !byte.is_ascii_digit());
    last.map_or(0, |last| (last * 31 + usize::from(name[last])) % 256)
}

/// The names that are in use, as ranges of the text of all spellings.
struct Taken(HashTable<Range<usize>>);

impl Taken {
    /// Returns whether the name is new.
    fn insert(&mut self, text: &[u8], range: Range<usize>) -> bool {
        let of = |range: &Range<usize>| &text[range.clone()];
        let entry = self.0.entry(
            hash_bytes(of(&range)),
            |it| of(it) == of(&range),
            |it| hash_bytes(of(it)),
        );
        let is_new = matches!(entry, Entry::Vacant(_));
        entry.or_insert(range);
        is_new
    }
}
