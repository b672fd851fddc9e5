//! Constant folding, known bits and instruction simplification.
