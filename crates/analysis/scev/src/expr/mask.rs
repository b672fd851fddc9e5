//! Bloom filters of the values and loops that something mentions.

use gyre_ir::Value;
use gyre_ir::entity::Entity;
use gyre_loopinfo::Loop;

/// One bit for each of some values and loops. Several share each bit.
pub(crate) type Mask = u128;

#[inline]
pub(crate) fn value_bit(value: Value) -> Mask {
    1 << (value.index() % 109)
}

#[inline]
pub(crate) fn loop_bit(id: Loop) -> Mask {
    1 << (112 + id.index() % 16)
}
