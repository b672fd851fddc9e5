//! A dominator tree that is updated in place.
