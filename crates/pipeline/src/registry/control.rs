//! The passes that decide branches, or move them.

use crate::pipeline::Entry;

pub(super) const PASSES: &[Entry] = &[];
