//! Dependences between the accesses of a loop or a nest.
