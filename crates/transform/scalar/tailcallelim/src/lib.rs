//! The tailcallelim pass: turns recursion into loops.
