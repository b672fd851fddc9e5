//! Attributes: sorted entries, and the facts that passes read from them.

mod keyword;
mod memory;

pub use keyword::Attribute;
pub use memory::{Captured, Captures, MemoryEffects, ModRef};

use crate::{Align, Int, Type};

crate::entity! {
    /// An interned [`AttributeSet`]. See [`Module::attributes`](crate::Module::attributes).
    pub struct Attributes;
}

impl Attributes {
    /// The empty set, which every module interns first.
    pub const NONE: Self = Self(std::num::NonZeroU32::MIN);
}

/// What follows an [`Attribute`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttributeArgument {
    /// Nothing.
    None,
    /// Of `align` and `alignstack`.
    Align(Align),
    /// Of `dereferenceable` and `dereferenceable_or_null`.
    Bytes(u64),
    /// Of `byval`, `sret` and their like.
    Type(Type),
    /// Of `memory`.
    Memory(MemoryEffects),
    /// Of `captures`.
    Captures(Captures),
    /// Of `range`: half-open, and it may wrap.
    Range(Int, Int),
    /// Of `nofpclass`, with the bits of `llvm.is.fpclass`.
    FloatClasses(u16),
    /// Of `initializes`: half-open ranges of bytes.
    ByteRanges(Box<[(i64, i64)]>),
    /// Of any other attribute: its parentheses and what is in them.
    Text(Box<[u8]>),
}

/// The key and value of a string attribute.
type StringEntry = (Box<[u8]>, Box<[u8]>);

/// The attributes of a function, a result or one parameter, with groups (`#0`) resolved.
///
/// The public fields repeat entries for quick reading. Change a set only through its methods.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttributeSet {
    keywords: Vec<(Attribute, AttributeArgument)>,
    strings: Vec<StringEntry>,
    spelling: Option<Box<[u8]>>,
    /// One bit for each [`Attribute`].
    present: u128,
    /// What a function may touch, from `memory(...)` and the older keywords.
    pub memory: MemoryEffects,
    /// From `align N`.
    pub align: Option<Align>,
    /// From `dereferenceable(N)`.
    pub dereferenceable: u64,
    /// From `dereferenceable_or_null(N)`.
    pub dereferenceable_or_null: u64,
    /// From `range(iN start, end)`: half-open, and it may wrap.
    pub range: Option<(Int, Int)>,
    /// The type in `byval(T)`, `sret(T)` and their like.
    pub pointee: Option<Type>,
    /// From `captures(...)`.
    pub captures: Captures,
    /// From `nofpclass(...)`, with the bits of `llvm.is.fpclass`.
    pub nofpclass: u16,
    /// From `initializes(...)`: half-open ranges of bytes.
    pub initializes: Box<[(i64, i64)]>,
    /// Whether a `"denormal-fp-math"` attribute asks for anything but IEEE's treatment.
    pub flushes_denormals: bool,
}

/// Reading.
impl AttributeSet {
    /// Whether `attribute` is present. `captures(none)` counts as [`Attribute::NoCapture`].
    #[inline]
    pub fn has(&self, attribute: Attribute) -> bool {
        self.present >> attribute as u32 & 1 == 1
    }

    /// Whether it states nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.present == 0 && self.strings.is_empty()
    }

    /// What follows `attribute`, if that is present.
    pub fn argument(&self, attribute: Attribute) -> Option<&AttributeArgument> {
        self.position(attribute).ok().map(|position| &self.keywords[position].1)
    }

    /// The value of a string attribute. One without a value has the empty string.
    pub fn string(&self, key: &[u8]) -> Option<&[u8]> {
        self.string_position(key).ok().map(|position| &*self.strings[position].1)
    }

    /// The attributes that are keywords, in the order of [`Attribute`].
    pub fn keywords(&self) -> &[(Attribute, AttributeArgument)] {
        &self.keywords
    }

    /// The key and value of each string attribute, sorted by key.
    pub fn strings(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.strings.iter().map(|(key, value)| (&**key, &**value))
    }

    /// How the input spelled the set, such as `noundef align 8` or `#3`, unless it has changed.
    #[inline]
    pub fn spelling(&self) -> Option<&[u8]> {
        self.spelling.as_deref()
    }

    /// Whether both have the same entries, however they were spelled.
    pub fn states_same(&self, other: &Self) -> bool {
        self.keywords == other.keywords && self.strings == other.strings
    }

    /// Whether a sanitizer checks the function's accesses.
    pub fn is_sanitized(&self) -> bool {
        Attribute::SANITIZERS.iter().any(|&sanitizer| self.has(sanitizer))
    }

    fn position(&self, attribute: Attribute) -> Result<usize, usize> {
        self.keywords.binary_search_by_key(&(attribute as u32), |entry| entry.0 as u32)
    }

    fn string_position(&self, key: &[u8]) -> Result<usize, usize> {
        self.strings.binary_search_by_key(&key, |entry| &entry.0)
    }
}

/// Changing.
impl AttributeSet {
    /// A set of attributes that take no argument.
    pub fn of(attributes: &[Attribute]) -> Self {
        let mut set = Self::default();
        for &attribute in attributes {
            set.add(attribute);
        }
        set
    }

    /// Adds an attribute that takes no argument.
    pub fn add(&mut self, attribute: Attribute) {
        match attribute {
            Attribute::NoCapture => {
                self.set(Attribute::Captures, AttributeArgument::Captures(Captures::NONE));
            }
            _ => self.set(attribute, AttributeArgument::None),
        }
    }

    /// Adds an attribute, or replaces its argument.
    pub fn set(&mut self, attribute: Attribute, argument: AttributeArgument) {
        match self.position(attribute) {
            Ok(position) if self.keywords[position].1 == argument => return,
            Ok(position) => self.keywords[position].1 = argument,
            Err(position) => self.keywords.insert(position, (attribute, argument)),
        }
        self.refresh();
    }

    /// States all that a function may touch, in place of `memory(...)` and the older keywords.
    pub fn set_memory(&mut self, memory: MemoryEffects) {
        if memory != self.memory {
            self.retain(|it| it != Attribute::Memory && old_memory_effects(it).is_none());
            if memory != MemoryEffects::default() {
                self.set(Attribute::Memory, AttributeArgument::Memory(memory));
            }
        }
    }

    /// Adds a string attribute, or replaces its value.
    pub fn set_string(&mut self, key: &[u8], value: &[u8]) {
        match self.string_position(key) {
            Ok(position) if *self.strings[position].1 == *value => return,
            Ok(position) => self.strings[position].1 = value.into(),
            Err(position) => self.strings.insert(position, (key.into(), value.into())),
        }
        self.refresh_strings();
    }

    /// Removes an attribute, if it is present.
    pub fn remove(&mut self, attribute: Attribute) {
        self.retain(|other| other != attribute);
    }

    /// Removes a string attribute, if it is present.
    pub fn remove_string(&mut self, key: &[u8]) {
        if let Ok(position) = self.string_position(key) {
            self.strings.remove(position);
            self.refresh_strings();
        }
    }

    /// Removes the keywords for which `keeps` is false.
    pub fn retain(&mut self, keeps: impl Fn(Attribute) -> bool) {
        let before = self.keywords.len();
        self.keywords.retain(|entry| keeps(entry.0));
        if self.keywords.len() != before {
            self.refresh();
        }
    }

    /// Records the text that means exactly this set. The next change forgets it.
    pub fn set_spelling(&mut self, spelling: Box<[u8]>) {
        self.spelling = Some(spelling);
    }

    fn refresh_strings(&mut self) {
        self.spelling = None;
        let flushes = |key: &[u8]| {
            self.string(key).is_some_and(|value| !matches!(value, b"ieee" | b"ieee,ieee"))
        };
        self.flushes_denormals = flushes(b"denormal-fp-math") || flushes(b"denormal-fp-math-f32");
    }

    /// Works out the public fields from the keywords.
    fn refresh(&mut self) {
        let keywords = std::mem::take(&mut self.keywords);
        let (strings, flushes_denormals) =
            (std::mem::take(&mut self.strings), self.flushes_denormals);
        *self = Self { strings, flushes_denormals, ..Self::default() };
        for (attribute, argument) in &keywords {
            self.note(*attribute, argument);
        }
        let old = keywords.iter().filter_map(|entry| old_memory_effects(entry.0));
        if let Some(old) = old.reduce(MemoryEffects::intersection) {
            // LLVM lets one statement about memory override the others. Their union is right either way.
            self.memory = if self.has(Attribute::Memory) { self.memory.union(old) } else { old };
        }
        self.present |= u128::from(self.captures == Captures::NONE) << Attribute::NoCapture as u32;
        self.keywords = keywords;
    }

    fn note(&mut self, attribute: Attribute, argument: &AttributeArgument) {
        use AttributeArgument::*;
        self.present |= 1 << attribute as u32;
        match (attribute, argument) {
            (Attribute::Align, &Align(align)) => self.align = Some(align),
            (Attribute::Dereferenceable, &Bytes(bytes)) => self.dereferenceable = bytes,
            (_, &Bytes(bytes)) => self.dereferenceable_or_null = bytes,
            (_, &Type(ty)) => self.pointee = Some(ty),
            (_, &Memory(memory)) => self.memory = memory,
            (_, &Captures(captures)) => self.captures = captures,
            (_, Range(start, end)) => self.range = Some((start.clone(), end.clone())),
            (_, &FloatClasses(classes)) => self.nofpclass = classes,
            (_, ByteRanges(ranges)) => self.initializes = ranges.clone(),
            (_, None | Align(_) | Text(_)) => {}
        }
    }
}

/// What a keyword from before `memory(...)` allows a function.
fn old_memory_effects(attribute: Attribute) -> Option<MemoryEffects> {
    let (none, all) = (MemoryEffects::NONE, ModRef::all());
    Some(match attribute {
        Attribute::ReadNone => none,
        Attribute::ReadOnly => MemoryEffects::everywhere(ModRef::READ),
        Attribute::WriteOnly => MemoryEffects::everywhere(ModRef::WRITE),
        Attribute::ArgMemOnly => MemoryEffects { arguments: all, ..none },
        Attribute::InaccessibleMemOnly => MemoryEffects { inaccessible: all, ..none },
        Attribute::InaccessibleMemOrArgMemOnly => {
            MemoryEffects { arguments: all, inaccessible: all, ..none }
        }
        _ => return None,
    })
}

const _: () = assert!(Attribute::ALL.len() <= u128::BITS as usize);
