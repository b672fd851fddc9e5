//! The simple-loop-unswitch pass: takes decisions out of loops.
