//! Where a module's items are in its text, for reading bodies and for writing the rest out again.

use std::num::NonZeroU32;
use std::ops::Range;

use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{GlobalId, Ident};

#[derive(Default)]
pub(crate) struct Outline {
    /// Everything that is kept, in input order.
    pub(crate) items: Vec<Item>,
    /// For each global, the index of its item.
    global_items: Vec<usize>,
    /// In input order, which is also the order of their ids.
    pub(crate) definitions: Vec<Definition>,
    /// The offset of the name of each parameter of each definition, if it has one.
    pub(crate) parameter_names: Vec<Option<NonZeroU32>>,
    /// The labels that `blockaddress` names in each function, sorted, each with one use's offset.
    pub(crate) taken_labels: Map<GlobalId, Vec<(Ident, usize)>>,
}

pub(crate) struct Item {
    pub(crate) section: Section,
    pub(crate) form: Form,
    pub(crate) span: Range<usize>,
    /// The global that it declares or defines.
    pub(crate) global: Option<GlobalId>,
}

/// The kind of an item. A blank line is written where it changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Target,
    Assembly,
    Types,
    Comdats,
    Variables,
    Declarations,
    Definition,
    Attributes,
    Metadata,
}

/// How an item is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// Byte for byte: one or more lines that are known to be spaced as LLVM does it.
    Verbatim,
    /// Token by token.
    Respaced,
    /// From the module's triple, which options may override.
    Triple,
    /// From the IR of the next definition.
    Printed,
}

pub(crate) struct Definition {
    pub(crate) id: GlobalId,
    /// From `define` to the end of the name.
    pub(crate) head: Range<usize>,
    /// The index of its first entry in [`Outline::parameter_names`].
    pub(crate) first_parameter: usize,
    /// Between the parameters and the body.
    pub(crate) tail: Range<usize>,
    /// With its braces.
    pub(crate) body: Range<usize>,
}

impl Outline {
    pub(super) fn add(&mut self, section: Section, form: Form, span: Range<usize>) {
        self.items.push(Item { section, form, span, global: None });
    }

    /// Adds the item of the next global.
    pub(super) fn add_global(&mut self, section: Section, form: Form, span: Range<usize>) {
        let global = Some(GlobalId::from_index(self.global_items.len()));
        self.global_items.push(self.items.len());
        self.items.push(Item { section, form, span, global });
    }

    /// The text that declares or defines a global of the input.
    pub(crate) fn span_of(&self, id: GlobalId) -> Range<usize> {
        self.items[self.global_items[id.index()]].span.clone()
    }

    pub(crate) fn definition(&self, id: GlobalId) -> Option<&Definition> {
        let position = self.definitions.binary_search_by_key(&id, |definition| definition.id);
        position.ok().map(|position| &self.definitions[position])
    }
}
