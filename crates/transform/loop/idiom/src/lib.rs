//! The loop-idiom pass: replaces loops by fills, copies and bit counts.
