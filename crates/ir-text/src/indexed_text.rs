//! A module's text, with the index by which any part of it can be decoded later.

use std::sync::Arc;

use bytes::Bytes;
use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{
    AttributeSet, Constant, Decoder, GlobalId, Ident, Md, MdNode, MdOrigin, Module, Type,
};

use crate::parse::Parser;
use crate::tables::NumberMap;

/// What the scan learned about the names in a text.
#[derive(Clone, Default)]
pub(crate) struct Index {
    /// Named structs and type aliases.
    pub(crate) types: Map<Ident, Type>,
    pub(crate) attribute_groups: Map<u32, AttributeSet>,
    /// The nodes in `!llvm.module.flags`.
    pub(crate) flags: Vec<Md>,
    pub(crate) nodes: NumberMap<NodeState>,
    /// One more than the greatest `N` in `!N`.
    pub(crate) first_free_node: u32,
    /// Every node below this is defined. In what LLVM prints, that is all of them.
    pub(crate) defined_below: u32,
    /// Where the type and then the value of each global's initializer start.
    pub(crate) initializers: Vec<Option<u32>>,
}

impl Index {
    #[inline(always)]
    pub(crate) fn has_node(&self, number: u32) -> bool {
        number < self.defined_below || matches!(self.nodes.get(number), NodeState::Defined(_))
    }

    /// Notes that `!number` stands at `body`. `None` if it has been defined before.
    #[inline]
    pub(crate) fn define_node(&mut self, number: u32, body: usize) -> Option<()> {
        self.first_free_node = self.first_free_node.max(number + 1);
        self.defined_below += u32::from(number == self.defined_below);
        match std::mem::replace(self.nodes.entry(number), NodeState::Defined(body as u32)) {
            NodeState::Defined(_) => None,
            _ => Some(()),
        }
    }
}

/// What is known of one `!N`, with an offset into the text.
#[derive(Clone, Copy, Default)]
pub(crate) enum NodeState {
    #[default]
    Unseen,
    /// The scan has met this first use, and no definition yet.
    Used(u32),
    /// The node stands here, after the `=`.
    Defined(u32),
}

impl NodeState {
    #[inline]
    pub(crate) fn note_use(&mut self, at: usize) {
        if let Self::Unseen = self {
            *self = Self::Used(at as u32);
        }
    }
}

#[derive(Clone)]
pub(crate) struct IndexedText {
    pub(crate) text: Bytes,
    pub(crate) index: Arc<Index>,
}

/// The scan has checked everything that is decoded here, so a fault means "nothing of that kind".
impl Decoder for IndexedText {
    fn node(&self, module: &Module, md: Md) -> Option<MdNode> {
        let (text, at) = match md.origin() {
            MdOrigin::Numbered(number) => match self.index.nodes.get(number) {
                NodeState::Defined(at) => (&self.text[..], at as usize),
                _ => return None,
            },
            MdOrigin::Inline(symbol) => (module.symbol_text(symbol), 0),
            MdOrigin::Fresh(_) => return None,
        };
        Parser::new(text, at, module, &self.index).node_definition().ok()
    }

    fn initializer(&self, module: &Module, global: GlobalId) -> Option<Constant> {
        let at = (*self.index.initializers.get(global.index())?)?;
        Parser::new(&self.text, at as usize, module, &self.index).initializer().ok()
    }

    fn first_free_node(&self) -> u32 {
        self.index.first_free_node
    }

    fn first_free_group(&self) -> u32 {
        self.index.attribute_groups.keys().max().map_or(0, |last| last.saturating_add(1))
    }
}
