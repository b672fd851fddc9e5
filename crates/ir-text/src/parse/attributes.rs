//! Attributes and calling conventions.
//!
//! A run of attributes is first skipped, which is cheap, and decoded only if its text is new.

use gyre_ir::{Attribute, AttributeSet, Attributes, Int, MemoryEffects, ModRef};

use super::Parser;
use super::vocabulary::{Argument, argument_of, is_convention};
use crate::cursor::unescape;
use crate::error::Parsed;
use crate::print::respaced;

/// What one run or group of attributes states.
#[derive(Clone, Default)]
pub(crate) struct AttributeList {
    set: AttributeSet,
    /// From `memory(...)`.
    memory: Option<MemoryEffects>,
    /// From `readonly` and its like, each of which narrows it.
    old_memory: Option<MemoryEffects>,
}

impl AttributeList {
    /// LLVM lets one statement about memory override the others. Their union is right either way.
    fn all_memory(&self) -> Option<MemoryEffects> {
        self.memory.into_iter().chain(self.old_memory).reduce(MemoryEffects::union)
    }

    fn allow_memory(&mut self, memory: MemoryEffects) {
        self.memory = Some(self.memory.map_or(memory, |known| known.union(memory)));
    }

    fn include(&mut self, group: &Self) {
        for &attribute in Attribute::ALL.iter().filter(|&&it| group.set.has(it)) {
            self.set.note(attribute);
        }
        self.set.flushes_denormals |= group.set.flushes_denormals;
        if let Some(memory) = group.all_memory() {
            self.allow_memory(memory);
        }
    }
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
                match self.eat_keyword(argument_of) {
                    None => break,
                    Some(Argument::None) => {}
                    Some(_) if self.peek() == b'(' => self.skip_parentheses()?,
                    Some(Argument::Alignment) => drop(self.alignment()?),
                    Some(_) => {}
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn decode_run(&mut self, start: usize, run: &'a [u8]) -> Parsed<Attributes> {
        let mut list = AttributeList::default();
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
            if let Some(group) = self.index.attribute_groups.get(&number) {
                list.include(group);
            }
        }
        let memory = list.all_memory().unwrap_or_default();
        list.set.memory = memory;
        list.set.text = respaced(run).into();
        let attributes = self.module.intern_attributes(&list.set);
        self.attribute_runs.insert(run, attributes);
        Ok(attributes)
    }

    /// `#0 = { ... }`. A second definition adds to the first.
    pub(crate) fn attribute_group(&mut self) -> Parsed<()> {
        if !self.at_numbered(b'#') {
            return Err(self.unexpected("a group such as `#0`"));
        }
        let (number, mut list) =
            (self.cursor.number_at(self.cursor.at + 1)?, AttributeList::default());
        self.expect(b'=')?;
        self.expect(b'{')?;
        while !self.eat(b'}') {
            self.attribute(&mut list)?;
        }
        self.index.to_mut().attribute_groups.entry(number).or_default().include(&list);
        Ok(())
    }

    fn attribute(&mut self, list: &mut AttributeList) -> Parsed<()> {
        let set = &mut list.set;
        if self.peek() == b'"' {
            let (key, value) = self.string_attribute()?;
            set.flushes_denormals |= unescape(key).starts_with(b"denormal-fp-math")
                && !matches!(value, b"ieee" | b"ieee,ieee");
            return Ok(());
        }
        let word = self.word();
        let argument = self.keyword("an attribute", argument_of)?;
        if let Some(attribute) = Attribute::from_keyword(word) {
            set.note(attribute);
        }
        match argument {
            Argument::None => {
                if let Some(memory) = old_memory_effects(word) {
                    list.old_memory =
                        Some(list.old_memory.unwrap_or_default().intersection(memory));
                }
            }
            Argument::Type => set.pointee = Some(self.parenthesized(Self::any_type)?),
            Argument::Alignment => {
                let align = match self.peek() {
                    b'(' => self.parenthesized(Self::alignment)?,
                    _ => {
                        self.eat(b'=');
                        self.alignment()?
                    }
                };
                set.align = Some(align).filter(|_| word == b"align").or(set.align);
            }
            Argument::Optional if self.peek() != b'(' => {}
            Argument::Optional | Argument::Other => self.attribute_argument(word, list)?,
        }
        Ok(())
    }

    fn attribute_argument(&mut self, word: &[u8], list: &mut AttributeList) -> Parsed<()> {
        match word {
            b"memory" => list.allow_memory(self.memory_effects()?),
            b"range" => list.set.range = Some(self.parenthesized(Self::range)?),
            b"dereferenceable" => list.set.dereferenceable = self.parenthesized(|p| p.number())?,
            b"dereferenceable_or_null" => {
                list.set.dereferenceable_or_null = self.parenthesized(|p| p.number())?;
            }
            _ => {
                let mut ahead = self.cursor;
                if word == b"captures"
                    && ahead.eat(b'(')
                    && ahead.eat_word("none")
                    && ahead.eat(b')')
                {
                    list.set.note(Attribute::NoCapture);
                }
                self.skip_plain_parentheses()?;
            }
        }
        Ok(())
    }

    fn string_attribute(&mut self) -> Parsed<(&'a [u8], &'a [u8])> {
        Ok((self.string()?, if self.eat(b'=') { self.string()? } else { b"" }))
    }

    fn range(&mut self) -> Parsed<(Int, Int)> {
        let at = self.at;
        let start = self.typed_constant()?;
        self.expect(b',')?;
        let end = self.constant(start.ty)?;
        let bounds = start.as_int().cloned().zip(end.as_int().cloned());
        bounds.ok_or_else(|| self.invalid_since(at, "a range has two integers"))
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
            let access = p.keyword("`none`, `read`, `write` or `readwrite`", access_of)?;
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

fn access_of(word: &[u8]) -> Option<ModRef> {
    match word {
        b"none" => Some(ModRef::empty()),
        b"read" => Some(ModRef::READ),
        b"write" => Some(ModRef::WRITE),
        b"readwrite" => Some(ModRef::all()),
        _ => None,
    }
}

fn old_memory_effects(word: &[u8]) -> Option<MemoryEffects> {
    let (none, all) = (MemoryEffects::NONE, ModRef::all());
    Some(match word {
        b"readnone" => none,
        b"readonly" => MemoryEffects::everywhere(ModRef::READ),
        b"writeonly" => MemoryEffects::everywhere(ModRef::WRITE),
        b"argmemonly" => MemoryEffects { arguments: all, ..none },
        b"inaccessiblememonly" => MemoryEffects { inaccessible: all, ..none },
        b"inaccessiblemem_or_argmemonly" => {
            MemoryEffects { arguments: all, inaccessible: all, ..none }
        }
        _ => return None,
    })
}
