//! The passes that take range checks out of loops.

use crate::pipeline::Entry;

pub(super) const PASSES: &[Entry] = &[];
