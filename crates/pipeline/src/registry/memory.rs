//! The passes that remove redundant values, loads, stores and copies.

use crate::pipeline::Entry;

pub(super) const PASSES: &[Entry] = &[];
