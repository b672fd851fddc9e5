//! The passes that take range checks out of loops.
