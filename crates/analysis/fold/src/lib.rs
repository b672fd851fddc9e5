//! Constant folding, facts about values, and instruction simplification.
//!
//! Nothing here changes the IR, and every walk is bounded, so a query takes constant time even in
//! the cycles that unreachable code may have. The input must have passed the verifier.
//!
//! - A [`Folder`] computes operations on constants, and loads from constant globals.
//! - [`split_gep`] and [`strip_offsets`] turn address arithmetic into bytes.
//! - [`known_bits`], [`known_range`], [`is_never_poison`] and their like say what a value can be.
//! - [`LazyValues`] says what it can be at one [`Place`], given the branches on the way there.
//! - A [`Simplifier`] finds an existing value or a constant that can replace an instruction.
//!
//! A replacement always *refines* the original: it may be defined where the original was poison or
//! undefined behaviour, and may fix a choice that `undef` left open, but never the reverse.

mod address;
mod constant;
mod facts;
mod known_bits;
mod lazy;
mod range;
mod range_arithmetic;
mod simplify;

pub use address::{
    GepOffset, ScaledIndex, StrippedPointer, base_and_offset, gep_offset, split_gep,
    strip_constant_offsets, strip_offsets,
};
pub use constant::{Folder, min_max_predicate, splat};
pub use facts::{
    is_deterministic, is_known_non_zero, is_never_poison, is_never_undef, is_never_undef_or_poison,
    known_bits, known_range, sign_bits, stated_constant,
};
pub use gyre_conditions::checked_op;
pub use known_bits::KnownBits;
pub use lazy::{LazyValues, Place};
pub use range::ConstantRange;
pub use simplify::{Simplified, Simplifier};
