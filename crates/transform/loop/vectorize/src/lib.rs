//! The loop-vectorize pass.
