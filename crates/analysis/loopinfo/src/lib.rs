//! The forest of natural loops.
