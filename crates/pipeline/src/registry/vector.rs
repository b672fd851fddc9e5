//! The vectorizers.

use crate::pipeline::Entry;

pub(super) const PASSES: &[Entry] = &[];
