//! Bloom filters of the values and loops that something mentions.

use std::cell::RefCell;

use gyre_ir::Value;
use gyre_ir::entity::{Entity, Scratch};
use gyre_loopinfo::Loop;

/// One bit for each of some values and loops. Several share each bit.
pub(crate) type Mask = u128;

/// Deals bits to values in the order in which they are first asked for.
///
/// Sharing a bit can bring a fact into a proof. So a bit must not come from a value's index, which
/// debug records shift.
#[derive(Clone, Default)]
pub(crate) struct ValueBits(RefCell<Scratch<Value>>);

impl ValueBits {
    #[inline]
    pub(crate) fn of(&self, value: Value) -> Mask {
        let mut dealt = self.0.borrow_mut();
        let position = dealt.position(value).unwrap_or_else(|| {
            dealt.insert(value);
            dealt.keys().len() - 1
        });
        1 << (position % 109)
    }

    pub(crate) fn clear(&mut self) {
        self.0.get_mut().clear();
    }
}

#[inline]
pub(crate) fn loop_bit(id: Loop) -> Mask {
    1 << (112 + id.index() % 16)
}
