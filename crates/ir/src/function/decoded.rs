//! The nodes from the input that one body has asked for. Passes ask for the same few many times.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::{Md, MdNode, MdOrigin, Module};

const SLOTS: usize = 128;

/// The first node that falls into a slot keeps it, so memory is bounded.
#[derive(Clone, Default)]
pub(super) struct Decoded(OnceLock<Box<[Slot; SLOTS]>>);

type Slot = OnceLock<Box<(Md, Option<MdNode>)>>;

impl Decoded {
    pub(super) fn node(&self, module: &Module, md: Md) -> Option<Cow<'_, MdNode>> {
        if let MdOrigin::Numbered(number) = md.origin() {
            let slots = self.0.get_or_init(|| Box::new([const { OnceLock::new() }; SLOTS]));
            let (owner, node) =
                &**slots[number as usize % SLOTS].get_or_init(|| Box::new((md, module.node(md))));
            if *owner == md {
                return node.as_ref().map(Cow::Borrowed);
            }
        }
        module.node(md).map(Cow::Owned)
    }
}
