//! The nodes from the input that passes have asked for. They ask for the same few many times.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::{Md, MdNode, MdOrigin, Module};

const SLOTS: usize = 2048;

/// The first node that falls into a slot keeps it, so memory is bounded.
#[derive(Default)]
pub(crate) struct Decoded(OnceLock<Box<[Slot]>>);

type Slot = OnceLock<Box<(Md, Option<MdNode>)>>;

impl Decoded {
    pub(crate) fn node(&self, module: &Module, md: Md) -> Option<Cow<'_, MdNode>> {
        if let MdOrigin::Numbered(number) = md.origin() {
            let slots = self.0.get_or_init(|| (0..SLOTS).map(|_| OnceLock::new()).collect());
            let (owner, node) =
                &**slots[number as usize % SLOTS].get_or_init(|| Box::new((md, module.node(md))));
            if *owner == md {
                return node.as_ref().map(Cow::Borrowed);
            }
        }
        module.node(md).map(Cow::Owned)
    }
}
