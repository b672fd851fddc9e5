//! Attributes and calling conventions.
//!
//! A run of attributes is first skipped, which is cheap, and decoded only if its text is new.

use std::borrow::Cow;

use gyre_ir::{
    Attribute, AttributeArgument, AttributeSet, Attributes, Captured, Captures, MemoryEffects,
    ModRef,
};

use super::Parser;
use super::vocabulary::is_convention;
use crate::cursor::unescape;
use crate::error::Parsed;
use crate::print::respaced;

/// The names in `captures(...)`, each before those that it includes.
pub(crate) const CAPTURED: [(&str, Captured); 4] = [
    ("address", Captured::ADDRESS),
    ("address_is_null", Captured::ADDRESS_IS_NULL),
    ("provenance", Captured::PROVENANCE),
    ("read_provenance", Captured::READ_PROVENANCE),
];

/// The names in `nofpclass(...)`, each before those that it includes.
#[rustfmt::skip]
pub(crate) const FLOAT_CLASSES: [(&str, u16); 16] = [
    ("all", 0x3FF), ("nan", 0x3), ("inf", 0x204), ("norm", 0x108), ("sub", 0x90), ("zero", 0x60),
    ("snan", 0x1), ("qnan", 0x2), ("ninf", 0x4), ("nnorm", 0x8), ("nsub", 0x10), ("nzero", 0x20),
    ("pzero", 0x40), ("psub", 0x80), ("pnorm", 0x100), ("pinf", 0x200),
];

/// The names of the kinds of access in `memory(...)`.
pub(crate) const ACCESSES: [(&str, ModRef); 4] = [
    ("none", ModRef::empty()),
    ("read", ModRef::READ),
    ("write", ModRef::WRITE),
    ("readwrite", ModRef::all()),
];

fn look_up<T: Copy>(table: &[(&str, T)], word: &[u8]) -> Option<T> {
    table.iter().find(|row| row.0.as_bytes() == word).map(|row| row.1)
}

/// Adds an entry. LLVM lets one `memory(...)` override another, and their union is right either way.
fn merge(set: &mut AttributeSet, attribute: Attribute, mut argument: AttributeArgument) {
    if let (AttributeArgument::Memory(new), Some(&AttributeArgument::Memory(old))) =
        (&mut argument, set.argument(attribute))
    {
        *new = new.union(old);
    }
    match argument {
        AttributeArgument::None => set.add(attribute),
        _ => set.set(attribute, argument),
    }
}

fn include(set: &mut AttributeSet, group: &AttributeSet) {
    if set.is_empty() {
        return set.clone_from(group);
    }
    for (attribute, argument) in group.keywords() {
        merge(set, *attribute, argument.clone());
    }
    for (key, value) in group.strings() {
        set.set_string(key, value);
    }
}

fn takes_parentheses(attribute: Attribute) -> bool {
    use Attribute::*;
    matches!(
        attribute,
        Align
            | AlignStack
            | AllocKind
            | AllocSize
            | ByRef
            | ByVal
            | Captures
            | Dereferenceable
            | DereferenceableOrNull
            | ElementType
            | InAlloca
            | Initializes
            | Memory
            | NoFpClass
            | Preallocated
            | Range
            | StructRet
            | UwTable
            | VScaleRange
    )
}

impl<'a> Parser<'a> {
    /// The run of attributes that comes next, which may be empty.
    #[inline]
    pub(crate) fn attributes(&mut self) -> Parsed<Attributes> {
        if !self.may_be_at_attribute() {
            return Ok(Attributes::NONE);
        }
        let start = self.at;
        self.skip_attributes()?;
        match self.since(start) {
            [] => Ok(Attributes::NONE),
            run => self.attribute_runs.get(run).map_or_else(|| self.decode_run(start, run), Ok),
        }
    }

    #[inline(always)]
    fn may_be_at_attribute(&self) -> bool {
        matches!(self.peek(), b'a'..=b'z' | b'"' | b'#') && !self.at_plain_type()
    }

    pub(crate) fn skip_attributes(&mut self) -> Parsed<()> {
        while self.may_be_at_attribute() {
            if self.at_numbered(b'#') {
                self.name(b'#')?;
            } else if self.peek() == b'"' {
                self.string_attribute()?;
            } else {
                match self.eat_keyword(Attribute::from_keyword) {
                    None => break,
                    Some(it) if self.peek() == b'(' && takes_parentheses(it) => {
                        self.skip_parentheses()?
                    }
                    Some(Attribute::Align | Attribute::AlignStack) => drop(self.alignment()?),
                    Some(_) => {}
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn decode_run(&mut self, start: usize, run: &'a [u8]) -> Parsed<Attributes> {
        let (mut list, mut keeps_spelling) = (AttributeSet::default(), true);
        self.seek(start);
        while self.at < start + run.len() {
            if self.peek() != b'#' {
                self.attribute(&mut list)?;
                continue;
            } else if self.forward.is_some() {
                return Err(self.invalid_at(self.at, "only a function takes an attribute group"));
            }
            // As in LLVM, a group that is not defined is empty.
            let number = self.cursor.number_at(self.cursor.at + 1)?;
            match (self.index.attribute_groups.get(&number).cloned(), &mut self.index) {
                (Some(group), _) => include(&mut list, &group),
                // Its number must not go to a new group while the output still has it.
                (None, Cow::Owned(index)) => _ = index.attribute_groups.entry(number).or_default(),
                (None, Cow::Borrowed(_)) => keeps_spelling = false,
            }
        }
        if keeps_spelling {
            list.set_spelling(respaced(run).into());
        }
        let attributes = self.module.intern_attributes(&list);
        self.attribute_runs.insert(run, attributes);
        Ok(attributes)
    }

    /// `#0 = { ... }`. A second definition adds to the first.
    pub(crate) fn attribute_group(&mut self) -> Parsed<()> {
        if !self.at_numbered(b'#') {
            return Err(self.unexpected("a group such as `#0`"));
        }
        let (number, mut list) =
            (self.cursor.number_at(self.cursor.at + 1)?, AttributeSet::default());
        self.expect(b'=')?;
        self.expect(b'{')?;
        while !self.eat(b'}') {
            self.attribute(&mut list)?;
        }
        include(self.index.to_mut().attribute_groups.entry(number).or_default(), &list);
        Ok(())
    }

    fn attribute(&mut self, set: &mut AttributeSet) -> Parsed<()> {
        if self.peek() == b'"' {
            let (key, value) = self.string_attribute()?;
            set.set_string(&unescape(key), &unescape(value));
        } else {
            let attribute = self.keyword("an attribute", Attribute::from_keyword)?;
            merge(set, attribute, self.attribute_argument(attribute)?);
        }
        Ok(())
    }

    fn attribute_argument(&mut self, attribute: Attribute) -> Parsed<AttributeArgument> {
        use Attribute::*;
        use AttributeArgument as Argument;
        Ok(match attribute {
            Align | AlignStack if self.peek() == b'(' => {
                Argument::Align(self.parenthesized(Self::alignment)?)
            }
            Align | AlignStack => {
                self.eat(b'=');
                Argument::Align(self.alignment()?)
            }
            ByRef | ByVal | ElementType | InAlloca | Preallocated | StructRet => {
                Argument::Type(self.parenthesized(Self::any_type)?)
            }
            Dereferenceable | DereferenceableOrNull => {
                Argument::Bytes(self.parenthesized(|p| p.number())?)
            }
            Memory => Argument::Memory(self.memory_effects()?),
            Captures => Argument::Captures(self.captures()?),
            Range => self.parenthesized(Self::range)?,
            NoFpClass => Argument::FloatClasses(self.parenthesized(Self::float_classes)?),
            Initializes => Argument::ByteRanges(self.byte_ranges()?.into()),
            UwTable if self.peek() != b'(' => Argument::None,
            _ if takes_parentheses(attribute) => {
                let start = self.at;
                self.skip_plain_parentheses()?;
                Argument::Text(respaced(self.since(start)).into())
            }
            _ => Argument::None,
        })
    }

    fn captures(&mut self) -> Parsed<Captures> {
        let (mut other, mut result) = (Captured::empty(), None);
        self.expect(b'(')?;
        self.list(b')', |p| {
            if p.eat_word("ret") {
                p.expect(b':')?;
                result = Some(Captured::empty());
            }
            if !p.eat_word("none") {
                *result.as_mut().unwrap_or(&mut other) |=
                    p.keyword("a part of a pointer", |word| look_up(&CAPTURED, word))?;
            }
            Ok(())
        })?;
        Ok(Captures { result: result.unwrap_or(other), other })
    }

    fn float_classes(&mut self) -> Parsed<u16> {
        if self.peek().is_ascii_digit() {
            return self.number::<u32>().map(|classes| classes as u16 & 0x3FF);
        }
        let mut classes = 0;
        while classes == 0 || self.peek() != b')' {
            classes |= self.keyword("a class of floats", |word| look_up(&FLOAT_CLASSES, word))?;
        }
        Ok(classes)
    }

    fn byte_ranges(&mut self) -> Parsed<Vec<(i64, i64)>> {
        let offset = |p: &mut Self| {
            let bound = p.constant(gyre_ir::Type::I64)?;
            let bound = bound.as_int().and_then(gyre_ir::Int::to_i64);
            bound.ok_or_else(|| p.unexpected("an offset"))
        };
        let mut ranges = Vec::new();
        self.expect(b'(')?;
        self.list(b')', |p| {
            p.expect(b'(')?;
            let start = offset(p)?;
            p.expect(b',')?;
            ranges.push((start, offset(p)?));
            p.expect(b')')
        })?;
        Ok(ranges)
    }

    fn string_attribute(&mut self) -> Parsed<(&'a [u8], &'a [u8])> {
        Ok((self.string()?, if self.eat(b'=') { self.string()? } else { b"" }))
    }

    fn range(&mut self) -> Parsed<AttributeArgument> {
        let at = self.at;
        let start = self.typed_constant()?;
        self.expect(b',')?;
        let end = self.constant(start.ty)?;
        let bounds = start.as_int().cloned().zip(end.as_int().cloned());
        let range = bounds.map(|(start, end)| AttributeArgument::Range(start, end));
        range.ok_or_else(|| self.invalid_since(at, "a range has two integers"))
    }

    fn memory_effects(&mut self) -> Parsed<MemoryEffects> {
        const PLACES: [&[u8]; 5] =
            [b"argmem", b"errnomem", b"inaccessiblemem", b"target_mem0", b"target_mem1"];
        let (mut default, mut stated) = (ModRef::empty(), [None; PLACES.len()]);
        self.expect(b'(')?;
        self.list(b')', |p| {
            let place = p.eat_keyword(|word| PLACES.iter().position(|&place| place == word));
            if place.is_some() {
                p.expect(b':')?;
            }
            let access = p.keyword("`none`, `read`, `write` or `readwrite`", |word| {
                look_up(&ACCESSES, word)
            })?;
            match place {
                Some(place) => stated[place] = Some(access),
                None => default = access,
            }
            Ok(())
        })?;
        let [arguments, errno, hidden, target0, target1] = stated.map(|it| it.unwrap_or(default));
        Ok(MemoryEffects {
            arguments,
            inaccessible: hidden | target0 | target1,
            other: default | errno,
        })
    }

    /// The text of a calling convention, if one comes next.
    #[inline]
    pub(crate) fn convention(&mut self) -> Parsed<Option<&'a [u8]>> {
        if self.at_plain_type() {
            return Ok(None);
        }
        let (start, word) = (self.at, self.word());
        if !is_convention(word) {
            return Ok(None);
        }
        self.skip(word.len());
        match word {
            b"cc" => drop(self.number::<u32>()?),
            b"riscv_vls_cc" if self.peek() == b'(' => {
                _ = self.parenthesized(|p| p.number::<u32>())?
            }
            _ => {}
        }
        Ok(Some(self.since(start)))
    }
}
