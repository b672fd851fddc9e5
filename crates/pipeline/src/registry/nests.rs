//! The passes that reorder the iterations of a nest.

use crate::pipeline::Entry;

pub(super) const PASSES: &[Entry] = &[];
