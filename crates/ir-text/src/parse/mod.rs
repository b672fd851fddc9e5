//! The grammar that top-level items and bodies share: types, constants, attributes and metadata.

mod attributes;
mod constants;
mod expressions;
mod metadata;
mod types;
mod vocabulary;

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use gyre_ir::{Align, Attributes, Md, Module, Type};

pub(crate) use attributes::{ACCESSES, CAPTURED, FLOAT_CLASSES};
pub(crate) use vocabulary::is_node_name;

use crate::cursor::Cursor;
use crate::error::{ErrorKind, Fault, Limit, Parsed, excerpt};
use crate::indexed_text::Index;
use crate::limits::MAX_NESTING;
use crate::tables::TextMap;
use crate::target::Spaces;

/// A [`Cursor`], which it dereferences to, that knows what names mean.
pub(crate) struct Parser<'a> {
    cursor: Cursor<'a>,
    pub(crate) module: &'a Module,
    pub(crate) spaces: Spaces,
    /// The scan owns the index while it fills it.
    pub(crate) index: Cow<'a, Index>,
    /// Present during the scan, when names may be defined later and constants are only checked.
    pub(crate) forward: Option<Vec<Forward>>,
    depth: usize,
    named_types: TextMap<'a, Type>,
    attribute_runs: TextMap<'a, Attributes>,
    inline_nodes: TextMap<'a, Md>,
}

/// The use of a name, at this offset, that the scan checks once it has seen every definition.
#[derive(Clone, Copy)]
pub(crate) enum Forward {
    Type(usize),
    /// With the type that is stated for its address.
    Global(usize, Type),
    /// An operand of a node that names something.
    ConstantInMetadata(usize),
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a [u8], at: usize, module: &'a Module, index: &'a Index) -> Self {
        Self {
            cursor: Cursor::new(text, at),
            module,
            spaces: Spaces::of(module),
            index: Cow::Borrowed(index),
            forward: None,
            depth: 0,
            named_types: TextMap::default(),
            attribute_runs: TextMap::default(),
            inline_nodes: TextMap::default(),
        }
    }

    /// Runs `parse` one level deeper. Every recursion of the grammar goes through here.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return Err(self.fault_at(self.at, ErrorKind::Limit(Limit::Nesting)));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Reads elements up to `close`, with commas between them. The opening bracket is passed.
    #[inline]
    pub(crate) fn list(
        &mut self,
        close: u8,
        mut element: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        let mut is_first = true;
        while self.list_continues(std::mem::take(&mut is_first), close)? {
            element(self)?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn parenthesized<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.expect(b'(')?;
        let inside = parse(self)?;
        self.expect(b')')?;
        Ok(inside)
    }

    /// The number after `align`.
    #[inline(always)]
    pub(crate) fn alignment(&mut self) -> Parsed<Align> {
        let at = self.at;
        let align = Align::from_bytes(self.number()?).filter(|align| align.bytes() <= 1 << 32);
        align.ok_or_else(|| self.invalid_at(at, "an alignment is a power of two, up to 2^32"))
    }

    /// Checks the type of what was passed since `start`.
    #[inline(always)]
    pub(crate) fn require_type(&self, start: usize, expected: Type, found: Type) -> Parsed<()> {
        if expected == found { Ok(()) } else { Err(self.mismatch(start, expected, found)) }
    }

    #[cold]
    fn mismatch(&self, start: usize, expected: Type, found: Type) -> Box<Fault> {
        let [expected, found] = [expected, found].map(|ty| self.type_excerpt(ty));
        self.fault_since(start, ErrorKind::TypeMismatch { expected, found })
    }

    fn type_excerpt(&self, ty: Type) -> String {
        excerpt(self.module.types().spelling(ty).as_bytes())
    }

    /// `{ 1, 0, 2 }` after `uselistorder` and its subject. Nothing is kept of it.
    pub(crate) fn use_list_indices(&mut self) -> Parsed<()> {
        self.expect(b',')?;
        self.expect(b'{')?;
        self.list(b'}', |p| p.number::<u32>().map(drop))
    }
}

impl<'a> Deref for Parser<'a> {
    type Target = Cursor<'a>;

    #[inline(always)]
    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl DerefMut for Parser<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}
